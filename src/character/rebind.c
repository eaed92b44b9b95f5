/* Carrying a character's state over to another rig, by name. */
#include "character/weights.h"
#include "compile/compile.h"
#include "processor/names.h"
#include "processor/read.h"
#include "registry/tables.h"

#include <string.h>

/* The id in `other` of what has the same name. Those that share a name pair off in order. */
static int counterpart(const SinewRig *rig, SinewKind kind, int id, const SinewRig *other) {
    const char *name = sinew_rig_name(rig, kind, id);
    int namesakes = 0;
    for (int i = 0; i < id; i++)
        namesakes += strcmp(sinew_rig_name(rig, kind, i), name) == 0;
    for (int i = 0; i < sinew_rig_count(other, kind); i++) {
        if (strcmp(sinew_rig_name(other, kind, i), name) == 0 && namesakes-- == 0)
            return i;
    }
    return -1;
}

static void carry_inputs(SinewCharacter *to, const SinewCharacter *from) {
    const SinewRig *rig = to->rig;
    to->root = from->root;
    to->filter = from->filter;
    to->weight = from->weight;
    to->has_aims = from->has_aims;
    to->missed_time = from->missed_time;
    to->late_time = from->late_time;
    memcpy(sn_character_at(to, rig->playheads_at), sn_character_at(from, from->rig->playheads_at),
           SINEW_MAX_LAYERS * sizeof(Playhead));
    for (int id = 0; id < rig->targets.count; id++) {
        int old = sn_name_index(&from->rig->targets, rig->targets.names[id]);
        if (old >= 0)
            sn_targets(to)[id] = sn_targets(from)[old];
    }
    for (int id = 0; id < rig->parameters.count; id++) {
        int old = sn_name_index(&from->rig->parameters, rig->parameters.names[id]);
        if (old >= 0)
            sn_parameters(to)[id] = sn_parameters(from)[old];
    }
}

static void carry_events(SinewCharacter *to, const SinewCharacter *from) {
    for (int i = 0; i < from->event_count; i++) {
        const SinewEventInfo *info = sn_queued_event(from, i);
        const SinewEvent *event = &info->event;
        SinewKind kind = event->type == SINEW_EVENT_FOOTFALL || event->type >= SINEW_EVENT_TAKEOFF
                             ? SINEW_PROCESSOR
                             : SINEW_SET;
        int source = counterpart(from->rig, kind, event->source, to->rig);
        if (source < 0)
            continue;
        SinewEventInfo *copy = sn_post_event_info(to, event->type, source);
        memcpy(copy, info, sizeof *copy);
        copy->event.source = source;
    }
}

/* Copies the live settings that differ from the old rig's, which are those that the host changed. The offsets
 * are of the struct that the table fills. */
static void carry_changes(SinewCharacter *to, size_t at, const SinewCharacter *from, size_t old_at,
                          const SettingTable *table, SettingHome first, SettingHome last) {
    for (const Setting *setting = table->rows; setting < table->rows + table->count; setting++) {
        if (setting->home < first || setting->home > last)
            continue;
        size_t size = (size_t)sn_setting_floats(setting) * sizeof(float);
        const void *value = sn_character_at(from, old_at + setting->offset);
        if (memcmp(value, sn_character_at(from->rig->initial, old_at + setting->offset), size) != 0)
            memcpy(sn_character_at(to, at + setting->offset), value, size);
    }
}

static void carry_set(SinewCharacter *to, int id, const SinewCharacter *from, int old) {
    const Set *set = &to->rig->sets[id], *old_set = &from->rig->sets[old];
    SetState *state = &sn_set_states(to)[id];
    const SetState *old_state = &sn_set_states(from)[old];
    carry_changes(to, to->rig->sets_at + (size_t)id * sizeof(SetState), from,
                  from->rig->sets_at + (size_t)old * sizeof(SetState), &sn_set_table, HOME_LIVE, HOME_LIVE);
    state->active = old_state->active;
    memcpy(&state->final_weight, &old_state->final_weight, sizeof *state - offsetof(SetState, final_weight));
    state->gate = -1;
    for (int i = 0; i < set->targets.count; i++) {
        int target = sn_name_index(&from->rig->targets, to->rig->targets.names[set->targets.items[i]]);
        int own = sn_own_target(old_set, target);
        if (own >= 0)
            sn_targets(to)[set->first_target + i] = sn_targets(from)[own];
    }
    if (set->initial.active != old_set->initial.active)
        sn_switch_set(to, id, set->initial.active != 0 ? SINEW_ENABLE : SINEW_DISABLE);
}

static void start_set(SinewCharacter *character, int id) {
    SetState *state = &sn_set_states(character)[id];
    if (state->active == 0)
        return;
    state->enabled = state->level = state->unsmoothed = 0;
    sn_switch_set(character, id, SINEW_ENABLE);
}

static void carry_part(SinewCharacter *to, const Processor *processor, int part, const SinewCharacter *from,
                       const Processor *old, int old_part) {
    uint64_t *overridden = (uint64_t *)sn_character_at(to, processor->overridden_at) + part;
    uint64_t by_host =
        old_part < 0 ? 0 : ((const uint64_t *)sn_character_at(from, old->overridden_at))[old_part];
    const SettingTable *table = processor->type->settings;
    for (const Setting *setting = table->rows; setting < table->rows + table->count; setting++) {
        if (setting->home < HOME_PART)
            continue;
        uint64_t bit = sn_override_bit(setting);
        if ((*overridden & bit) && !(by_host & bit))
            continue;
        SettingTable one = {.rows = setting, .count = 1};
        size_t old_at = old->settings_at + (by_host & bit ? sn_part_offset(old, old_part) : 0);
        carry_changes(to, processor->settings_at + sn_part_offset(processor, part), from, old_at, &one,
                      HOME_PART, HOME_PART_ONLY);
    }
    if (old_part >= 0)
        *overridden |= by_host & ~old->parts[old_part].overridden;
}

static int part_named(const Processor *processor, const char *name, int likely) {
    for (int i = 0; i < processor->part_count; i++) {
        int part = (likely + i) % processor->part_count;
        if (strcmp(processor->parts[part].name, name) == 0)
            return part;
    }
    return -1;
}

static bool same_joints(const IntList *a, const IntList *b) {
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->items, b->items, (size_t)a->count * sizeof(int)) == 0);
}

static void carry_processor(SinewCharacter *to, const Processor *processor, const SinewCharacter *from,
                            const Processor *old, bool same_skeleton) {
    bool same_layout = same_skeleton && processor->state_size == old->state_size &&
                       processor->part_count == old->part_count &&
                       same_joints(&processor->writes, &old->writes);
    carry_changes(to, processor->common_at, from, old->common_at, &sn_processor_table, HOME_LIVE, HOME_LIVE);
    carry_changes(to, processor->settings_at, from, old->settings_at, processor->type->settings, HOME_LIVE,
                  HOME_PART);
    for (int part = 0; part < processor->part_count; part++) {
        int old_part = part_named(old, processor->parts[part].name, part);
        same_layout &= old_part == part;
        carry_part(to, processor, part, from, old, old_part);
    }
    if (!same_layout && processor->type->inherit)
        processor->type->inherit(sn_character_at(to, processor->state_at),
                                 sn_character_at(from, old->state_at));
    if (!same_layout)
        return;
    sn_processor_state(to, processor)->outcome = sn_processor_state(from, old)->outcome;
    memcpy(sn_character_at(to, processor->state_at), sn_character_at(from, old->state_at), old->state_size);
}

SinewCharacter *sinew_character_rebind(const SinewCharacter *character, const SinewRig *rig,
                                       SinewError *error) {
    if (!character) {
        sn_fail(error, SINEW_ERROR_INPUT, "there is no character to rebind");
        return NULL;
    }
    SinewCharacter *next = sinew_character_create(rig, error);
    if (!next)
        return NULL;
    const SinewRig *old_rig = character->rig;
    carry_inputs(next, character);
    carry_events(next, character);
    for (int id = 0; id < rig->set_count; id++) {
        int old = counterpart(rig, SINEW_SET, id, old_rig);
        if (old >= 0)
            carry_set(next, id, character, old);
        else
            start_set(next, id);
    }
    bool same_skeleton = rig->skeleton == old_rig->skeleton ||
                         sn_fingerprint(NULL, rig->skeleton) == sn_fingerprint(NULL, old_rig->skeleton);
    for (int id = 0; id < rig->processor_count; id++) {
        int old = counterpart(rig, SINEW_PROCESSOR, id, old_rig);
        if (old >= 0 && old_rig->processors[old].type == rig->processors[id].type)
            carry_processor(next, &rig->processors[id], character, &old_rig->processors[old], same_skeleton);
    }
    return next;
}
