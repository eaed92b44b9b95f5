/* The Franka Panda arm, from its modified Denavit-Hartenberg table: metres and radians. */
#ifndef TESTS_IK_PANDA_H
#define TESTS_IK_PANDA_H

#include "math/geometry.h"

#include <sinew/solve.h>

enum { PANDA_HINGES = 7, PANDA_JOINTS = 8 };

typedef struct PandaRow {
    float a, quarter_turns, d, min, max;
} PandaRow;

static const PandaRow panda_rows[PANDA_JOINTS] = {
    {0, 0, 0.333f, -2.8973f, 2.8973f},         {0, -1, 0, -1.7628f, 1.7628f},
    {0, 1, 0.316f, -2.8973f, 2.8973f},         {0.0825f, 1, 0, -3.0718f, -0.0698f},
    {-0.0825f, -1, 0.384f, -2.8973f, 2.8973f}, {0, 1, 0, -0.0175f, 3.7525f},
    {0.088f, 1, 0, -2.8973f, 2.8973f},         {0, 0, 0.107f, 0, 0}};

static inline void panda_turn(Transform *joints, const SinewLimit *limits, int j, float radians) {
    joints[j].rotation = q_mul(limits[j].rest, q_about(v3(0, 0, 1), radians));
}

/* Each joint stands at the middle of its range. */
static inline void panda_build(Transform *joints, SinewLimit *limits) {
    for (int j = 0; j < PANDA_JOINTS; j++) {
        const PandaRow *row = &panda_rows[j];
        Quat rest = q_about(v3(1, 0, 0), row->quarter_turns * SN_PI / 2);
        joints[j] = (Transform){q_rotate(rest, v3(row->a, 0, row->d)), rest, {1, 1, 1}};
        limits[j] = (SinewLimit){j < PANDA_HINGES ? SINEW_LIMIT_HINGE : SINEW_LIMIT_FIXED,
                                 rest,
                                 {0, 0, 1},
                                 row->min * SN_DEGREES,
                                 row->max * SN_DEGREES};
        panda_turn(joints, limits, j, (row->min + row->max) / 2);
    }
}

#endif
