/* Runs the passes of a frame, at some width. */
#ifndef SN_SPRING_ADVANCE_H
#define SN_SPRING_ADVANCE_H

#include "spring/clock.h"

/* The bytes of scratch for each obstacle, at the widest width. */
#define SN_OBSTACLE_SCRATCH (32 * SN_MAX_WIDTH * sizeof(float))

/* With one member the lanes hold its strands; with more they hold the members, and spare ones the first. */
typedef struct SpringBatch {
    const SpringSetup *setup;
    const SinewGround *ground;
    void *const *members;
    int count;
    void *obstacles; /* scratch, aligned to 64 bytes */
} SpringBatch;

typedef void SpringAdvance(const SpringBatch *batch);
SpringAdvance SN_EACH_WIDTH(sn_spring_advance);

#endif
