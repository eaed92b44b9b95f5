/* Moving whole sets between builders and library files. */
#include "author/builder.h"
#include "author/set_names.h"
#include "processor/names.h"

static Value *sets_of(const SinewBuilder *builder) {
    return sn_value_get(builder->document, "sets");
}

/* Takes the first set off a list of names, which is NULL after the last. */
static Value *take_set(const SinewBuilder *builder, const char **list, SinewError *error) {
    SN_EACH (set, sets_of(builder)) {
        if (strcmp(sn_value_get_text(set, "name", ""), *list) == 0) {
            *list = NULL;
            return set;
        }
    }
    SetNames names = {*list};
    sn_next_set_name(&names);
    *list = names.rest;
    SN_EACH (set, sets_of(builder)) {
        if (sn_is_set_name(&names, sn_value_get_text(set, "name", "")))
            return set;
    }
    sn_fail(error, SINEW_ERROR_INPUT, "there is no set \"%.*s\"",
            names.length < 200 ? (int)names.length : 200, names.name);
    SN_EACH (set, sets_of(builder))
        sn_error_append(error, set == sets_of(builder)->first ? "; there are %s" : ", %s",
                        sn_value_get_text(set, "name", ""));
    return NULL;
}

static Value *find_set(const SinewBuilder *builder, const char *name, SinewError *error) {
    const char *rest = name ? name : "";
    Value *set = take_set(builder, &rest, error);
    if (set && rest)
        sn_fail(error, SINEW_ERROR_INPUT, "\"%s\" names several sets; give one", name);
    return rest ? NULL : set;
}

static bool append_copy(Arena *arena, Value *list, const Value *item, SinewError *error) {
    return sn_value_append(list, sn_value_copy(arena, item)) || sn_fail_memory(error);
}

static bool append_copies(Arena *arena, Value *list, const Value *items, SinewError *error) {
    SN_EACH (item, items) {
        if (!append_copy(arena, list, item, error))
            return false;
    }
    return list || sn_fail_memory(error);
}

/* Allocates nothing, so it cannot stop midway. */
static void join(Value *object, const char *key, Value *items) {
    Value *list = sn_value_get(object, key);
    if (!list || list->kind != VALUE_LIST) {
        sn_value_put(object, key, items);
        return;
    }
    for (Value *item = items->first, *next; item; item = next) {
        next = item->next;
        sn_value_append(list, item);
    }
}

bool sinew_builder_copy(SinewBuilder *builder, const SinewBuilder *from, const char *sets,
                        SinewLibraryMode mode, SinewError *error) {
    if (!from || (mode != SINEW_LIBRARY_ADD && mode != SINEW_LIBRARY_OVERRIDE))
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "copying needs a builder to copy from, and a SinewLibraryMode");
    Arena *arena = &builder->arena;
    Value *copies = sn_value_new(arena, VALUE_LIST);
    if (!append_copies(arena, copies, sets ? NULL : sets_of(from), error))
        return false;
    while (sets) {
        const Value *set = take_set(from, &sets, error);
        if (!set || !append_copy(arena, copies, set, error))
            return false;
    }
    const Value *kept = mode == SINEW_LIBRARY_ADD ? sets_of(builder) : NULL;
    if (copies->count + (kept ? kept->count : 0) > SN_MAX_NAMES)
        return sn_fail(error, SINEW_ERROR_LIMIT, "there would be more than %d sets", SN_MAX_NAMES);
    if (kept)
        join(builder->document, "sets", copies);
    else
        sn_value_put(builder->document, "sets", copies);
    return true;
}

static bool check_only_sets(const SinewBuilder *library, SinewError *error) {
    SN_EACH (section, library->document) {
        if (section->count > 0 && strcmp(section->key, "sets") != 0)
            return sn_value_fail(
                section, error,
                "a library has only \"version\" and \"sets\"; \"%s\" belongs in the character's own rig",
                section->key);
    }
    return true;
}

bool sinew_builder_load(SinewBuilder *builder, const void *text, size_t size, const char *source,
                        SinewLibraryMode mode, SinewError *error) {
    SinewBuilder *library = sinew_builder_create(&builder->arena.allocator, error);
    bool loaded = library && sinew_builder_read(library, text, size, source, error) &&
                  check_only_sets(library, error) && sinew_builder_copy(builder, library, NULL, mode, error);
    sinew_builder_destroy(library);
    return loaded;
}

bool sinew_builder_paste(SinewBuilder *builder, const char *into, const SinewBuilder *from, const char *set,
                         SinewError *error) {
    if (!from)
        return sn_fail(error, SINEW_ERROR_INPUT, "pasting needs a builder to copy from");
    Value *destination = find_set(builder, into, error);
    const Value *source = destination ? find_set(from, set, error) : NULL;
    if (!source)
        return false;
    Arena *arena = &builder->arena;
    Value *gates = sn_value_new(arena, VALUE_LIST), *processors = sn_value_new(arena, VALUE_LIST);
    if (!append_copies(arena, gates, sn_value_get(source, "gates"), error) ||
        !append_copies(arena, processors, sn_value_get(source, "processors"), error))
        return false;
    if (gates->count > 0)
        join(destination, "gates", gates);
    join(destination, "processors", processors);
    return true;
}

bool sinew_builder_remove(SinewBuilder *builder, const char *sets, SinewError *error) {
    sets = sets ? sets : "";
    for (const char *rest = sets; rest;) {
        if (!take_set(builder, &rest, error))
            return false;
    }
    while (sets) {
        const Value *set = take_set(builder, &sets, NULL);
        if (set)
            sn_value_remove(sets_of(builder), set);
    }
    return true;
}
