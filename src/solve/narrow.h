/* Between plain values and lanes of one, for the files that call the solvers at width 1. */
#ifndef SN_SOLVE_NARROW_H
#define SN_SOLVE_NARROW_H

#include "solve/pole.h"

#include <sinew/solve.h>

_Static_assert(SN_WIDTH == 1 && sizeof(WTransform) == sizeof(Transform), "a lane of one is a plain float");

static inline WTransform widen(const Transform *t) {
    return (WTransform){wv3_splat(t->translation), wq_splat(t->rotation), wv3_splat(t->scale)};
}

static inline Transform narrow(const WTransform *t) {
    return (Transform){wv3_lane(t->translation, 0), wq_lane(t->rotation, 0), wv3_lane(t->scale, 0)};
}

static inline WPole widen_pole(const SinewPole *pole) {
    WVec3 facing = pole->mode == SINEW_POLE_ANGLE ? wpole_facing(pole->angle * SN_RADIANS) : wv3_zero();
    return (WPole){pole->mode != SINEW_POLE_NONE, wv3_splat(pole->position), facing};
}

/* Checks of a caller's input. Beyond SN_FARTHEST, squared lengths would overflow. */
#define SN_FARTHEST 1e15f
bool sn_check_joints(const Transform *joints, int count, const char *what, SinewError *error);
bool sn_check_point(Vec3 point, const char *what, SinewError *error);
bool sn_check_rotation(Quat rotation, const char *what, SinewError *error);
bool sn_check_share(float share, const char *what, SinewError *error);
bool sn_check_pole(const SinewPole *pole, SinewError *error);

#endif
