/* A copy of a character under a root that moves or turns evenly. It is put back before each tick, so its
 * targets and its wind travel with it. */
#ifndef SN_CYCLES_TREADMILL_H
#define SN_CYCLES_TREADMILL_H

#include "walk/walk.h"

#include <sinew/cycles.h>

typedef struct Treadmill {
    SinewCharacter *character;
    Walk walk;
    WalkerSettings *settings; /* of that walk */
    SinewFrame frame;
    const Transform *input;
    Transform *pose;
    Matrix *matrices;
    Vec3 way;           /* its velocity in model space, for a speed of 1 */
    float spin;         /* radians a second about up, likewise */
    float speed;        /* as a SinewCycleDef has it */
    double strides;     /* taken so far */
    uint64_t footfalls; /* a bit for each leg that has landed since this was cleared */
} Treadmill;

/* It stands still until it is given a `way` or a `spin`. */
bool sn_treadmill_start(Treadmill *mill, const SinewCycleDef *def, Arena *arena, SinewError *error);
bool sn_treadmill_run(Treadmill *mill, float seconds, int ticks, SinewError *error);
/* Plays the same motion so many times faster. Springs keep their own time. */
void sn_treadmill_hasten(Treadmill *mill, float ratio);
/* Where the root is some seconds after it was at the origin. */
SinewPlacement sn_treadmill_root(const Treadmill *mill, float seconds);

#endif
