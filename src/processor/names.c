#include "processor/names.h"

#include "base/suggest.h"

#include <string.h>

static int tagged_joint(const TagList *list, const char *name) {
    for (int i = 0; i < list->count; i++) {
        if (strcmp(list->tags[i].name, name) == 0)
            return list->tags[i].joint;
    }
    return -1;
}

static void fail_unknown_joint(const SinewRig *rig, const char *name, SinewError *error) {
    Suggestion suggestion = sn_suggestion(name);
    for (int joint = 0; joint < rig->skeleton->joint_count; joint++)
        sn_suggestion_offer(&suggestion, rig->skeleton->names[joint]);
    for (int i = 0; i < rig->tags.count; i++)
        sn_suggestion_offer(&suggestion, rig->tags.tags[i].name);
    for (int i = 0; i < rig->guessed_tags.count; i++)
        sn_suggestion_offer(&suggestion, rig->guessed_tags.tags[i].name);
    sn_fail(error, SINEW_ERROR_INPUT, "there is no joint or tag \"%s\"", name);
    sn_suggestion_append(&suggestion, "`sinew inspect` lists them, and a rig's \"tags\" can add one", error);
}

int sn_find_joint(const SinewRig *rig, const char *name, SinewError *error) {
    int joint = name[0] == '#' ? -1 : tagged_joint(&rig->tags, name);
    if (joint >= 0)
        return joint;
    if (name[0] == '#' || sn_next_named(rig->skeleton, name, -1) >= 0)
        return sinew_skeleton_find(rig->skeleton, name, error);
    joint = tagged_joint(&rig->guessed_tags, name);
    if (joint < 0 && error)
        fail_unknown_joint(rig, name, error);
    return joint;
}

int sn_name_index(const NameList *list, const char *name) {
    for (int i = 0; i < list->count; i++) {
        if (strcmp(list->names[i], name) == 0)
            return i;
    }
    return -1;
}

int sn_intern_name(NameList *list, const char *name, Arena *arena, SinewError *error) {
    int index = sn_name_index(list, name);
    if (index >= 0)
        return index;
    if (list->count == SN_MAX_NAMES) {
        sn_fail(error, SINEW_ERROR_LIMIT, "\"%s\" is beyond the limit of %d names of a kind", name,
                SN_MAX_NAMES);
        return -1;
    }
    const char **names = sn_arena_grow(arena, list->names, (size_t)list->count, sizeof *names);
    const char *copy = sn_arena_text(arena, name, strlen(name));
    if (!names || !copy) {
        sn_fail_memory(error);
        return -1;
    }
    list->names = names;
    names[list->count] = copy;
    return list->count++;
}

bool sn_int_list_add(IntList *list, int item, Arena *arena, SinewError *error) {
    for (int i = 0; i < list->count; i++) {
        if (list->items[i] == item)
            return true;
    }
    int *items = sn_arena_grow(arena, list->items, (size_t)list->count, sizeof *items);
    if (!items)
        return sn_fail_memory(error);
    list->items = items;
    items[list->count++] = item;
    return true;
}

bool sn_rig_warn(SinewRig *rig, SinewError *error, const char *format, ...) {
    SinewError warning;
    va_list arguments;
    va_start(arguments, format);
    sn_fail_list(&warning, SINEW_OK, format, arguments);
    va_end(arguments);
    return rig->warnings.count == SN_MAX_NAMES ||
           sn_intern_name(&rig->warnings, warning.message, &rig->arena, error) >= 0;
}
