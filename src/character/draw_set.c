#include "registry/gates.h"

void sinew_character_draw_set(const SinewCharacter *character, const SinewMatrix *matrices, int set,
                              SinewDrawLine *line, void *context) {
    const SinewRig *rig = character->rig;
    if (set < 0 || set >= rig->set_count)
        return;
    Drawing drawing = {.character = character, .model = matrices, .line = line, .context = context};
    for (int i = 0; i < rig->sets[set].gate_count; i++)
        sn_gate_draw(&rig->sets[set].gates[i], &drawing);
    for (int id = 0; id < rig->processor_count; id++) {
        if (rig->processors[id].set == set)
            sinew_character_draw(character, matrices, id, line, context);
    }
}
