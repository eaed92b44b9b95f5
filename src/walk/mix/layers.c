/* An incoming pose plays over the cycles, on the parts of the upper body that it moves. */
#include "walk/mix/mix.h"

/* Seconds. */
#define LAYER_LAG 0.1f
#define LAYER_HOLD 0.3f /* so that a clip which passes through rest does not flicker */

void sn_weigh_layers(const Walk *walk, const Transform *pose, Mix *mix) {
    const Repertoire *repertoire = &walk->walker->repertoire;
    Easing by = walk_easing(walk, LAYER_LAG);
    for (int layer = 0; layer < repertoire->layer_count; layer++) {
        float *held = &mix->layer_holds[layer];
        *held = sn_are_at_rest(&repertoire->layers[layer], pose, repertoire->rig.skeleton->rest)
                    ? f_max(*held - walk->mover.delta_time, 0)
                    : LAYER_HOLD;
        ease(&mix->layers[layer], or_auto(walk->settings->layer, *held > 0), by);
    }
}
