/* Clips for the upright test creatures, made from figures that an analysis must find again. */
#ifndef TESTS_SUPPORT_CYCLES_H
#define TESTS_SUPPORT_CYCLES_H

#include "support/trial.h"

typedef struct TestCycle {
    const char *name;
    float speed, period, duty; /* metres a second, seconds a stride, and the share of that on the ground */
    float direction;           /* radians from forward, towards +X */
    float crouch;              /* metres, besides what the stride needs */
    float row_lag;             /* of the front legs behind the back, in strides */
    float floor;               /* where its feet stand */
    float arm;                 /* radians that the left arm is raised by, which tells the clips apart */
    int strides;               /* 0 is 1 */
    bool travels;              /* it has root motion */
} TestCycle;

#define TEST_IDLE \
    { "idle", 0, 2, 1, .arm = -0.2f }
#define TEST_WALK \
    { "walk", 1, 1.1f, 0.62f, .row_lag = 0.25f, .arm = -0.6f }
#define TEST_RUN \
    { "run", 3.5f, 0.7f, 0.34f, .row_lag = 0.5f, .arm = -1 }

SinewClip *cycle_clip(const SinewSkeleton *skeleton, TestCycle cycle);
/* Ends with a cycle that has no name. NULL, with the error, when the rig is refused. */
SinewRig *cycle_rig(const SinewSkeleton *skeleton, const TestCycle *cycles, const char *settings,
                    SinewError *error);
/* As trial_begin. */
void trial_begin_cycles(Trial *trial, Creature creature, SinewMesh *mesh, const TestCycle *cycles,
                        const char *settings);
#define CYCLES(...) ((const TestCycle[]){__VA_ARGS__, {NULL}})

#endif
