#include "rig/weights.h"

void sn_advance_sets(SinewCharacter *character, float delta_time) {
    (void)delta_time;
    SetState *sets = sn_set_states(character);
    for (int id = 0; id < character->rig->set_count; id++)
        sets[id].final_weight = sets[id].active * sets[id].weight;
}

float sn_processor_weight(const SinewCharacter *character, const Processor *processor) {
    const ProcessorState *state = sn_processor_state(character, processor);
    float weight = sn_set_states(character)[processor->set].final_weight * state->active * state->weight;
    if (processor->common.parameter >= 0)
        weight *= f_saturate(sn_parameters(character)[processor->common.parameter]);
    for (int i = 0; i < processor->needed_targets.count && weight > 0; i++) {
        if (!sn_targets(character)[processor->needed_targets.items[i]].present)
            return 0;
    }
    return weight;
}
