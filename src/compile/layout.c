#include "compile/compile.h"

#include "registry/tables.h"
#include "settings/key.h"

#include <string.h>

#define LEAST_EVENTS 4
#define EVENTS_OF_A_SET 3 /* enabled, disabled and weight changed */

static size_t reserve(SinewRig *rig, size_t count, size_t size) {
    size_t at = rig->character_size;
    rig->character_size = sn_align(at + count * size, sizeof(double));
    return at;
}

static void place_members(SinewRig *rig) {
    reserve(rig, 1, sizeof(SinewCharacter));
    rig->sets_at = reserve(rig, (size_t)rig->set_count, sizeof(SetState));
    rig->parameters_at = reserve(rig, (size_t)rig->parameters.count, sizeof(float));
    rig->target_count = rig->targets.count;
    for (int id = 0; id < rig->set_count; id++) {
        rig->sets[id].first_target = rig->target_count;
        rig->target_count += rig->sets[id].targets.count;
    }
    rig->targets_at = reserve(rig, (size_t)rig->target_count, sizeof(Target));
    for (int id = 0; id < rig->processor_count; id++)
        rig->processors[id].common_at = reserve(rig, 1, sizeof(ProcessorState));
    for (int id = 0; id < rig->processor_count; id++) {
        Processor *processor = &rig->processors[id];
        processor->state_at = reserve(rig, 1, processor->state_size);
        processor->settings_at = reserve(rig, 1, sn_part_offset(processor, processor->part_count));
        processor->overridden_at = reserve(rig, (size_t)processor->part_count, sizeof(uint64_t));
    }
    rig->playheads_at = reserve(rig, SINEW_MAX_LAYERS, sizeof(Playhead));
    rig->event_capacity += LEAST_EVENTS + EVENTS_OF_A_SET * rig->set_count;
    rig->events_at = reserve(rig, (size_t)rig->event_capacity, sizeof(SinewEventInfo));
}

static void fill_initial(const SinewRig *rig, SinewCharacter *character) {
    character->rig = rig;
    character->root.rotation = q_identity();
    character->root.scale = 1;
    character->weight = 1;
    for (int id = 0; id < rig->set_count; id++)
        sn_set_states(character)[id] = rig->sets[id].initial;
    for (int id = 0; id < rig->processor_count; id++) {
        const Processor *processor = &rig->processors[id];
        const SettingTable *table = processor->type->settings;
        char *settings = sn_character_at(character, processor->settings_at);
        uint64_t *overridden = sn_character_at(character, processor->overridden_at);
        *sn_processor_state(character, processor) = processor->initial;
        memcpy(settings, processor->initial_settings, table->live_size);
        for (int part = 0; part < processor->part_count; part++) {
            memcpy(settings + sn_part_offset(processor, part), processor->parts[part].initial,
                   table->part_size);
            overridden[part] = processor->parts[part].overridden;
        }
    }
}

/* `owner` has the key, processor, part and addresses of the structs that the table fills. */
static bool add_slots(SinewRig *rig, const SettingTable *table, SettingSlot owner) {
    for (const Setting *setting = table->rows; setting < table->rows + table->count; setting++) {
        if (setting->type == SETTING_RAW ||
            (owner.part < 0 ? setting->home == HOME_PART_ONLY : setting->home < HOME_PART))
            continue;
        SettingSlot slot = {sn_key_join(&rig->arena, owner.key, setting->name), setting, owner.processor,
                            owner.part};
        if (setting->home == HOME_SETUP)
            slot.fixed = (const char *)owner.fixed + setting->offset;
        else
            slot.at = owner.at + setting->offset;
        rig->slots = sn_arena_grow(&rig->arena, rig->slots, (size_t)rig->slot_count, sizeof slot);
        if (!rig->slots || !slot.key)
            return false;
        rig->slots[rig->slot_count++] = slot;
    }
    return true;
}

static bool add_processor_slots(SinewRig *rig, const Processor *processor) {
    const SettingTable *table = processor->type->settings;
    SettingSlot common = {processor->key, NULL, processor, -1, processor->common_at, &processor->common};
    SettingSlot own = {processor->key, NULL, processor, -1, processor->settings_at, processor->setup};
    bool added = add_slots(rig, &sn_processor_table, common) && add_slots(rig, table, own);
    for (int part = 0; part < processor->part_count && added; part++) {
        const char *key = sn_key_join(&rig->arena, processor->key, processor->parts[part].name);
        added = add_slots(
            rig, table, (SettingSlot){key, NULL, processor, part, own.at + sn_part_offset(processor, part)});
    }
    return added;
}

static bool list_written(SinewRig *rig) {
    bool *listed = SN_NEW(&rig->arena, bool, rig->skeleton->joint_count);
    rig->written.items = SN_NEW(&rig->arena, int, rig->skeleton->joint_count);
    if (!listed || !rig->written.items)
        return false;
    for (int id = 0; id < rig->processor_count; id++) {
        for (int i = 0; i < rig->processors[id].writes.count; i++)
            listed[rig->processors[id].writes.items[i]] = true;
    }
    for (int joint = 0; joint < rig->skeleton->joint_count; joint++) {
        if (listed[joint])
            rig->written.items[rig->written.count++] = joint;
    }
    return true;
}

bool sn_lay_out(SinewRig *rig, SinewError *error) {
    place_members(rig);
    rig->initial = sn_arena_allocate(&rig->arena, 1, rig->character_size);
    bool done = rig->initial && list_written(rig);
    if (done)
        fill_initial(rig, rig->initial);
    for (int id = 0; id < rig->set_count && done; id++) {
        const SetSetup *setup = &rig->sets[id].setup;
        size_t at = rig->sets_at + (size_t)id * sizeof(SetState);
        done = add_slots(rig, &sn_set_table, (SettingSlot){setup->name, NULL, NULL, -1, at, setup});
    }
    for (int id = 0; id < rig->processor_count && done; id++)
        done = add_processor_slots(rig, &rig->processors[id]);
    return done || sn_fail_memory(error);
}
