#include "compile/compile.h"

#include "author/builder.h"
#include "base/suggest.h"
#include "math/float_mode.h"
#include "processor/joint_limits.h"
#include "processor/names.h"
#include "processor/read.h"
#include "registry/tables.h"
#include "settings/key.h"
#include "spring/collider.h"

#include <string.h>

static bool read_tag(SinewRig *rig, const Value *tag, SinewError *error) {
    if (!sn_value_expect(tag, VALUE_TEXT, "a tag's joint", error))
        return false;
    int joint = sinew_skeleton_find(rig->skeleton, tag->text, error);
    if (joint < 0)
        return sn_error_prefix(error, "tag \"%s\"", tag->key) || sn_value_locate(tag, error);
    const char *name = sn_arena_text(&rig->arena, tag->key, strlen(tag->key));
    if (!name)
        return sn_fail_memory(error);
    rig->tags.tags[rig->tags.count++] = (Tag){name, joint};
    return true;
}

static bool read_tags(SinewRig *rig, const Value *tags, Faults *faults, SinewError *error) {
    rig->tags.tags = SN_NEW(&rig->arena, Tag, tags ? tags->count : 0);
    if (!rig->tags.tags)
        return sn_fail_memory(error);
    SN_EACH (tag, tags) {
        if (!read_tag(rig, tag, error) && !sn_tolerate(rig, faults, "tags", error))
            return false;
    }
    return true;
}

static Part *find_part(const Preparation *preparation, const Value *override) {
    const Processor *processor = preparation->processor;
    Suggestion suggestion = sn_suggestion(override->key);
    for (Part *part = processor->parts; part && part < processor->parts + processor->part_count; part++) {
        if (strcmp(part->name, override->key) == 0)
            return part;
        sn_suggestion_offer(&suggestion, part->name);
    }
    SinewError *error = preparation->error;
    sn_value_fail(override, error, "%s has no part \"%s\"", processor->key, override->key);
    for (int i = 0; processor->parts && i < processor->part_count && !suggestion.best; i++)
        sn_error_append(error, i ? ", %s" : "; its parts are %s", processor->parts[i].name);
    sn_suggestion_append(&suggestion, NULL, error);
    return NULL;
}

static bool apply_overrides(const Preparation *preparation) {
    const SettingTable *table = preparation->processor->type->settings;
    SN_EACH (override, preparation->processor->common.overrides) {
        Part *part = find_part(preparation, override);
        if (!part || !sn_check_part_keys(override, table, NULL, preparation->error) ||
            !sn_read_part(table, override, part, preparation->error))
            return false;
    }
    return true;
}

static bool read_processor(SinewRig *rig, Processor *processor, const Value *source, SinewError *error) {
    Arena *arena = &rig->arena;
    processor->type = sn_processor_type_of(source, error);
    const SettingTable *table = processor->type->settings;
    processor->key = sn_key_join(arena, rig->sets[processor->set].setup.name, sn_processor_name(source));
    processor->setup = sn_arena_allocate(arena, 1, table->setup_size);
    processor->initial_settings = sn_arena_allocate(arena, 1, table->live_size);
    if (!processor->key || !processor->setup || !processor->initial_settings)
        return sn_fail_memory(error);
    Reader reader = {rig, processor, error};
    const Value **overrides = &processor->common.overrides;
    return sn_check_keys(source, table, &sn_processor_table, error) &&
           sn_read_settings(&reader, &sn_processor_table, source, &processor->common, &processor->initial) &&
           (!*overrides || sn_value_expect(*overrides, VALUE_OBJECT, "overrides", error)) &&
           sn_read_settings(&reader, table, source, processor->setup, processor->initial_settings);
}

static bool add_processor(SinewRig *rig, int set, const Value *source, SinewError *error) {
    Processor *processor = &rig->processors[rig->processor_count];
    *processor = (Processor){.id = rig->processor_count++, .set = set};
    if (!read_processor(rig, processor, source, error))
        return false;
    Preparation preparation = {rig,
                               rig->skeleton,
                               &rig->arena,
                               processor,
                               source,
                               processor->setup,
                               processor->initial_settings,
                               .error = error};
    if (!processor->type->prepare(&preparation) || !apply_overrides(&preparation))
        return false;
    processor->state_size = preparation.state_size;
    rig->event_capacity += preparation.event_count;
    if (preparation.scratch_size > rig->processor_scratch)
        rig->processor_scratch = preparation.scratch_size;
    return true;
}

static bool read_set(SinewRig *rig, Set *set, const Value *source, SinewError *error) {
    if (!sn_check_keys(source, &sn_set_table, NULL, error) ||
        !sn_read_settings(&(Reader){rig, NULL, error}, &sn_set_table, source, &set->setup, &set->initial))
        return false;
    return sinew_rig_find(rig, SINEW_SET, set->setup.name, NULL) == rig->set_count - 1 ||
           sn_rig_warn(rig, error, "more than one set is called \"%s\"; the name finds the first",
                       set->setup.name);
}

static bool add_set(SinewRig *rig, const Value *source, Faults *faults, SinewError *error) {
    int id = rig->set_count++, first_processor = rig->processor_count;
    Set *set = &rig->sets[id];
    const char *name = sn_value_get_text(source, "name", "");
    if (!read_set(rig, set, source, error)) {
        set->setup = (SetSetup){name};
        if (!sn_tolerate(rig, faults, name, error))
            return false;
    }
    SN_EACH (processor, sn_value_get(source, "processors")) {
        if (!add_processor(rig, id, processor, error) &&
            !sn_tolerate(rig, faults, rig->processors[--rig->processor_count].key, error))
            return false;
    }
    return sn_finish_set(rig, set, first_processor, error) || sn_tolerate(rig, faults, name, error);
}

static bool read_sets(SinewRig *rig, const Value *sets, Faults *faults, SinewError *error) {
    size_t processor_count = 0;
    SN_EACH (set, sets) {
        const Value *processors = sn_value_get(set, "processors");
        processor_count += processors ? (size_t)processors->count : 0;
    }
    if (processor_count > SINEW_MAX_PROCESSORS)
        return sn_fail(error, SINEW_ERROR_LIMIT, "the rig has %zu processors; the limit is %d",
                       processor_count, SINEW_MAX_PROCESSORS);
    rig->sets = SN_NEW(&rig->arena, Set, sets ? sets->count : 0);
    rig->processors = SN_NEW(&rig->arena, Processor, processor_count);
    if (!rig->sets || !rig->processors)
        return sn_fail_memory(error);
    SN_EACH (set, sets) {
        if (!add_set(rig, set, faults, error))
            return false;
    }
    return true;
}

/* The longest side of the box around the joints. */
static float skeleton_size(const SinewSkeleton *skeleton) {
    Vec3 low = sn_rest_position(skeleton, 0), high = low;
    for (int joint = 1; joint < skeleton->joint_count; joint++) {
        Vec3 at = sn_rest_position(skeleton, joint);
        low = v3(f_min(low.x, at.x), f_min(low.y, at.y), f_min(low.z, at.z));
        high = v3(f_max(high.x, at.x), f_max(high.y, at.y), f_max(high.z, at.z));
    }
    float size = f_max(high.x - low.x, f_max(high.y - low.y, high.z - low.z));
    return size > 0 ? size : 1;
}

static bool note_cycle(SinewRig *rig, Faults *faults, const SinewError *error) {
    if (faults && error->status == SINEW_ERROR_INPUT)
        faults->cycle = sn_arena_text(&rig->arena, error->message, strlen(error->message));
    return faults && faults->cycle;
}

static bool compile(SinewRig *rig, const Value *document, Faults *faults, SinewError *error) {
    rig->size = skeleton_size(rig->skeleton);
    rig->fingerprint = sn_fingerprint(document, rig->skeleton);
    return sn_anatomy_find(&rig->anatomy, rig->skeleton, NULL, 0, &rig->arena, error) &&
           sn_anatomy_tags(&rig->guessed_tags, rig->skeleton, &rig->anatomy, &rig->arena, error) &&
           read_tags(rig, sn_value_get(document, "tags"), faults, error) &&
           (sn_read_limits(rig, sn_value_get(document, "limits"), error) ||
            sn_tolerate(rig, faults, "limits", error)) &&
           (sn_read_colliders(rig, sn_value_get(document, "colliders"), error) ||
            sn_tolerate(rig, faults, "colliders", error)) &&
           (sn_read_soles(rig, sn_value_get(document, "soles"), error) ||
            sn_tolerate(rig, faults, "soles", error)) &&
           read_sets(rig, sn_value_get(document, "sets"), faults, error) &&
           (sn_schedule(rig, error) || note_cycle(rig, faults, error)) && sn_lay_out(rig, error) &&
           sn_index_settings(rig, error);
}

SinewRig *sn_compile(const SinewBuilder *builder, const SinewSkeleton *skeleton, Faults *faults,
                     SinewError *error) {
    if (!builder || !skeleton) {
        sn_fail(error, SINEW_ERROR_INPUT, "a rig needs a builder and a skeleton");
        return NULL;
    }
    Arena arena = sn_arena(&builder->arena.allocator);
    SinewRig *rig = SN_NEW(&arena, SinewRig, 1);
    if (!rig) {
        sn_fail_memory(error);
        return NULL;
    }
    rig->arena = arena;
    rig->skeleton = skeleton;
    rig->clips = &builder->clips;
    FloatMode host = sn_float_mode_enter();
    bool compiled = compile(rig, builder->document, faults, error);
    sn_float_mode_leave(host);
    rig->clips = NULL;
    if (compiled)
        return rig;
    sinew_rig_destroy(rig);
    return NULL;
}

SinewRig *sinew_rig_create(const SinewBuilder *builder, const SinewSkeleton *skeleton, SinewError *error) {
    return sn_compile(builder, skeleton, NULL, error);
}

void sinew_rig_destroy(SinewRig *rig) {
    if (rig)
        sn_arena_release(rig->arena);
}
