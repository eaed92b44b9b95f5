#include "processor/names.h"
#include "processor/processor.h"
#include "processor/read.h"

#include <string.h>

bool sn_prepare_writes(Preparation *preparation, int joint) {
    return sn_int_list_add(&preparation->processor->writes, joint, preparation->arena, preparation->error);
}

bool sn_prepare_reads(Preparation *preparation, int joint) {
    return sn_int_list_add(&preparation->processor->reads, joint, preparation->arena, preparation->error);
}

bool sn_prepare_measures(Preparation *preparation, int joint) {
    return sn_int_list_add(&preparation->processor->measured, joint, preparation->arena, preparation->error);
}

bool sn_prepare_part(Preparation *preparation, const char *name, const Value *source) {
    Processor *processor = preparation->processor;
    const SettingTable *table = processor->type->settings;
    Arena *arena = preparation->arena;
    Part part = {sn_arena_text(arena, name, strlen(name))};
    part.initial = sn_arena_copy(arena, preparation->settings, 1, table->part_size);
    Part *parts = sn_arena_grow(arena, processor->parts, (size_t)processor->part_count, sizeof *parts);
    if (!parts || !part.name || !part.initial)
        return sn_fail_memory(preparation->error);
    processor->parts = parts;
    parts[processor->part_count] = part;
    return sn_read_part(table, source, &parts[processor->part_count++], preparation->error);
}

bool sn_prepare_fail(const Preparation *preparation, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sn_fail_list(preparation->error, SINEW_ERROR_INPUT, format, arguments);
    va_end(arguments);
    const Value *place = key ? sn_value_get(preparation->source, key) : NULL;
    sn_error_prefix(preparation->error, "%s", preparation->processor->key);
    return sn_value_locate(place ? place : preparation->source, preparation->error);
}

bool sn_prepare_warn(const Preparation *preparation, const char *format, ...) {
    SinewError warning;
    va_list arguments;
    va_start(arguments, format);
    sn_fail_list(&warning, SINEW_OK, format, arguments);
    va_end(arguments);
    return sn_rig_warn(preparation->rig, preparation->error, "%s: %s", preparation->processor->key,
                       warning.message);
}

bool sn_prepare_expect_below(const Preparation *preparation, const char *key, int root, int tip) {
    const SinewSkeleton *skeleton = preparation->skeleton;
    if (root != tip && sn_in_subtree(skeleton, root, tip))
        return true;
    JointLabel root_label, tip_label;
    return sn_prepare_fail(
        preparation, key, "\"%s\" is not below \"%s\" in the skeleton; %s",
        sn_joint_label(skeleton, tip, &tip_label), sn_joint_label(skeleton, root, &root_label),
        root != tip && sn_in_subtree(skeleton, tip, root) ? "swap them" : "`sinew inspect` shows the tree");
}
