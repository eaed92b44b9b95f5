/* A walker with no legs. Its head winds along the course and leaves a trail, which the rest of it follows, so
 * no part slips sideways. Its "leg length" is a quarter of its own length. */
#ifndef SN_WALK_SLITHER_H
#define SN_WALK_SLITHER_H

#include "walk/walk.h"

#define SN_SERPENT_LENGTH 4.0f
#define SN_TRAIL_MARKS 56

/* Of its belly. */
typedef struct TrailMark {
    Vec3 point, up;
} TrailMark;

typedef struct BonePose {
    Vec3 position;
    Quat rotation; /* from rest, in character axes */
} BonePose;

/* It takes the place of the feet in the state. */
typedef struct Trail {
    TrailMark head;
    TrailMark marks[SN_TRAIL_MARKS]; /* evenly spaced, newest first */
    Vec3 base_was;
    Vec3 side;  /* that it winds to, smoothed */
    float lift; /* of the head, above the base */
    BonePose bones[];
} Trail;

static inline Trail *sn_trail_of(WalkerState *state) {
    return (Trail *)(void *)state->feet;
}

/* serpent.c: prepares the whole walker. */
bool sn_serpent_prepare(Preparation *preparation);

/* trail.c */
/* Takes the place of every stage from the gait on. */
void sn_slither(const Walk *walk, WalkerState *state);
void sn_shift_trail(Trail *trail, Vec3 shift);

#endif
