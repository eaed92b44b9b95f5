/* What a set needs besides its settings and processors. */
#include "compile/compile.h"
#include "processor/names.h"
#include "registry/gates.h"

static bool note_target(SinewRig *rig, Set *set, TargetRef target, SinewError *error) {
    return target.target < 0 || sn_int_list_add(&set->targets, target.target, &rig->arena, error);
}

/* Finds the targets in a set-up struct, and in the objects that it holds. */
static bool note_targets(SinewRig *rig, Set *set, const SettingTable *table, const void *setup,
                         SinewError *error) {
    for (const Setting *setting = table->rows; setting < table->rows + table->count; setting++) {
        if (setting->type != SETTING_TARGET && setting->type != SETTING_OBJECT)
            continue;
        const void *member = (const char *)setup + setting->offset;
        const SettingList *list = setting->list ? member : NULL;
        const char *items = list ? list->items : member;
        for (size_t i = 0; i < (list ? (size_t)list->count : 1); i++) {
            bool noted =
                setting->type == SETTING_TARGET
                    ? note_target(rig, set, ((const TargetRef *)items)[i], error)
                    : note_targets(rig, set, setting->table, items + i * setting->table->setup_size, error);
            if (!noted)
                return false;
        }
    }
    return true;
}

static bool note_listed_targets(SinewRig *rig, Set *set, SinewError *error) {
    const SettingList *listed = &set->setup.targets;
    for (int i = 0; i < listed->count; i++) {
        if (!note_target(rig, set, ((const TargetRef *)listed->items)[i], error))
            return false;
        if (set->targets.count != i + 1)
            return sn_value_fail(listed->sources[i], error, "a set's targets must be names, each given once");
    }
    return true;
}

static bool read_gates(SinewRig *rig, Set *set, SinewError *error) {
    const Value *gates = set->setup.gates;
    if (!gates)
        return true;
    if (!sn_value_expect(gates, VALUE_LIST, "gates", error))
        return false;
    if (gates->count > SINEW_MAX_PROCESSORS) {
        sn_fail(error, SINEW_ERROR_LIMIT, "a set has more than %d gates", SINEW_MAX_PROCESSORS);
        return sn_value_locate(gates, error);
    }
    set->gates = SN_NEW(&rig->arena, Gate, gates->count);
    if (!set->gates)
        return sn_fail_memory(error);
    SN_EACH (source, gates) {
        Gate *gate = &set->gates[set->gate_count++];
        if (!sn_gate_read(gate, rig, source, error) || !note_target(rig, set, gate->target, error))
            return false;
    }
    return true;
}

bool sn_finish_set(SinewRig *rig, Set *set, int first_processor, SinewError *error) {
    SetState *state = &set->initial;
    state->level = state->from = state->enabled = state->unsmoothed = state->active;
    state->gate = -1;
    if (!note_listed_targets(rig, set, error))
        return false;
    for (int id = first_processor; id < rig->processor_count; id++) {
        const Processor *processor = &rig->processors[id];
        if (!note_targets(rig, set, processor->type->settings, processor->setup, error))
            return false;
    }
    return read_gates(rig, set, error);
}
