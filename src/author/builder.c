#include "author/builder.h"

#include "processor/names.h"
#include "registry/tables.h"
#include "text/write.h"

#include <string.h>

/* A rig file's members besides its version. Objects merge by key, and lists are joined. */
static const struct {
    const char *key;
    ValueKind kind;
} sections[] = {{"tags", VALUE_OBJECT},
                {"limits", VALUE_OBJECT},
                {"colliders", VALUE_LIST},
                {"soles", VALUE_OBJECT},
                {"sets", VALUE_LIST}};

SinewBuilder *sinew_builder_create(const SinewAllocator *allocator, SinewError *error) {
    Arena arena = sn_arena(allocator);
    SinewBuilder *builder = SN_NEW(&arena, SinewBuilder, 1);
    Value *document = sn_value_new(&arena, VALUE_OBJECT);
    if (!builder || !sn_value_put(document, "version", sn_value_float(&arena, SN_RIG_VERSION))) {
        sn_arena_release(arena);
        sn_fail_memory(error);
        return NULL;
    }
    *builder = (SinewBuilder){arena, document};
    return builder;
}

void sinew_builder_destroy(SinewBuilder *builder) {
    if (builder)
        sn_arena_release(builder->arena);
}

bool sinew_builder_add_clip(SinewBuilder *builder, const char *name, const SinewClip *clip,
                            SinewError *error) {
    ClipList *clips = &builder->clips;
    if (!name || !name[0] || !clip)
        return sn_fail(error, SINEW_ERROR_INPUT, "a builder's clip needs a name and a clip");
    if (clips->count == SN_MAX_NAMES)
        return sn_fail(error, SINEW_ERROR_LIMIT, "there are more than the limit of %d clips", SN_MAX_NAMES);
    NamedClip named = {sn_arena_text(&builder->arena, name, strlen(name)), clip};
    NamedClip *items = sn_arena_grow(&builder->arena, clips->items, (size_t)clips->count, sizeof named);
    if (!items || !named.name)
        return sn_fail_memory(error);
    clips->items = items;
    items[clips->count++] = named;
    return true;
}

Value *sn_builder_member(SinewBuilder *builder, Value *object, const char *key, ValueKind kind) {
    Value *member = sn_value_get(object, key);
    if (!object || (member && member->kind == kind))
        return member;
    const char *copy = sn_arena_text(&builder->arena, key, strlen(key));
    return copy ? sn_value_put(object, copy, sn_value_new(&builder->arena, kind)) : NULL;
}

static bool check_version(const Value *rig, SinewError *error) {
    const Value *version = sn_value_get(rig, "version");
    if (!version)
        return sn_value_fail(rig, error, "a rig needs \"version\": %d", SN_RIG_VERSION);
    return sn_value_expect(version, VALUE_NUMBER, "version", error) &&
           (version->number == SN_RIG_VERSION ||
            sn_value_fail(version, error,
                          "this is a version %s rig, and Sinew " SINEW_VERSION " reads version %d",
                          version->text, SN_RIG_VERSION));
}

static bool check_set(const Value *set, SinewError *error) {
    if (!sn_value_expect(set, VALUE_OBJECT, "a set", error))
        return false;
    if (!sn_value_get_text(set, "name", "")[0])
        return sn_value_fail(set, error, "a set needs a \"name\" in quotes");
    const Value *processors = sn_value_get(set, "processors");
    if (processors && !sn_value_expect(processors, VALUE_LIST, "processors", error))
        return false;
    SN_EACH (processor, processors) {
        if (!sn_value_expect(processor, VALUE_OBJECT, "a processor", error) ||
            !sn_processor_type_of(processor, error))
            return false;
    }
    return true;
}

static bool check_shape(const Value *rig, SinewError *error) {
    const char *keys[SN_COUNT(sections) + 2] = {"version"};
    for (int i = 0; i < SN_COUNT(sections); i++)
        keys[i + 1] = sections[i].key;
    if (rig->kind == VALUE_OBJECT && sn_value_get(rig, "model") && !sn_value_get(rig, "sets"))
        return sn_value_fail(rig, error,
                             "this has a \"model\", so it is a shot and not a rig; `sinew bake` runs it");
    if (!sn_value_expect(rig, VALUE_OBJECT, "a rig", error) || !check_version(rig, error) ||
        !sn_value_check_keys(rig, keys, error))
        return false;
    for (int i = 0; i < SN_COUNT(sections); i++) {
        const Value *section = sn_value_get(rig, sections[i].key);
        if (section && !sn_value_expect(section, sections[i].kind, sections[i].key, error))
            return false;
        if (section && section->count > SN_MAX_NAMES) {
            sn_fail(error, SINEW_ERROR_LIMIT, "there are more than %d %s", SN_MAX_NAMES, sections[i].key);
            return sn_value_locate(section, error);
        }
    }
    SN_EACH (set, sn_value_get(rig, "sets")) {
        if (!check_set(set, error))
            return false;
    }
    return true;
}

/* Moves the sections of a tree that is in the builder's arena. It allocates nothing, so it cannot stop
 * midway. */
static bool adopt(SinewBuilder *builder, Value *rig, SinewError *error) {
    if (!check_shape(rig, error))
        return false;
    for (int i = 0; i < SN_COUNT(sections); i++) {
        Value *section = sn_value_get(rig, sections[i].key);
        Value *own = sn_value_get(builder->document, sections[i].key);
        if (!section)
            continue;
        sn_value_remove(rig, section);
        if (!own)
            sn_value_put(builder->document, sections[i].key, section);
        for (Value *item = own ? section->first : NULL, *next; item; item = next) {
            next = item->next;
            if (own->kind == VALUE_LIST)
                sn_value_append(own, item);
            else
                sn_value_put(own, item->key, item);
        }
    }
    return true;
}

bool sn_builder_merge(SinewBuilder *builder, const Value *rig, SinewError *error) {
    Value *copy = sn_value_copy(&builder->arena, rig);
    return copy ? adopt(builder, copy, error) : sn_fail_memory(error);
}

bool sinew_builder_read(SinewBuilder *builder, const void *text, size_t size, const char *source,
                        SinewError *error) {
    Value *rig = sn_value_parse(&builder->arena, text, size, source, error);
    return rig && adopt(builder, rig, error);
}

static Value *find_or_add_set(SinewBuilder *builder, const char *name) {
    Value *sets = sn_builder_member(builder, builder->document, "sets", VALUE_LIST);
    SN_EACH (set, sets) {
        if (strcmp(sn_value_get_text(set, "name", ""), name) == 0)
            return set;
    }
    Value *set = sn_value_new(&builder->arena, VALUE_OBJECT);
    return sn_value_put(set, "name", sn_value_text(&builder->arena, name)) ? sn_value_append(sets, set)
                                                                           : NULL;
}

bool sinew_builder_add(SinewBuilder *builder, const char *set, const char *type, const char *name,
                       SinewError *error) {
    Arena *arena = &builder->arena;
    if (!set || !set[0] || !type)
        return sn_fail(error, SINEW_ERROR_INPUT, "a processor needs the name of its set, and its type");
    Value *processor = sn_value_new(arena, VALUE_OBJECT);
    if (!sn_value_put(processor, "type", sn_value_text(arena, type)) ||
        (name && !sn_value_put(processor, "name", sn_value_text(arena, name))))
        return sn_fail_memory(error);
    if (!sn_processor_type_of(processor, error))
        return false;
    Value *processors = sn_builder_member(builder, find_or_add_set(builder, set), "processors", VALUE_LIST);
    return sn_value_append(processors, processor) || sn_fail_memory(error);
}

size_t sinew_builder_write(const SinewBuilder *builder, char *buffer, size_t capacity) {
    Writer writer = sn_writer(buffer, capacity);
    sn_write_value(&writer, builder->document);
    return writer.length;
}
