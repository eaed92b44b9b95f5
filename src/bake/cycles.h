/* Gives a scene's model its walker's cycles, each as an animation. */
#ifndef SN_BAKE_CYCLES_H
#define SN_BAKE_CYCLES_H

#include "bake/scene.h"
#include "io/recording.h"

#include <sinew/cycles.h>

#define SN_CYCLE_KINDS (SINEW_CYCLE_TURN_RIGHT + 1)

typedef struct CycleTake {
    bool wanted;
    int frames; /* these two are as asked, or 0; once it is baked, as they are */
    float speed;
    Recording *recording;
} CycleTake;

typedef struct CycleSet {
    bool in_place;
    CycleTake takes[SN_CYCLE_KINDS];
} CycleSet;

/* Each is named for the shot and its kind, as "sinew_walk". End the set even when this fails. */
bool sn_cycles_bake(CycleSet *set, const Scene *scene, SinewError *error);
bool sn_cycles_save(const CycleSet *set, const Scene *scene, const char *output, SinewError *error);
void sn_cycles_end(CycleSet *set);

#endif
