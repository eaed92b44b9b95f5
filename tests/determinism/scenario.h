/* A crowd that uses every part of the core, and a hash of all that it does. It needs the public API alone, so
 * that it runs wherever the core does. */
#ifndef TESTS_DETERMINISM_SCENARIO_H
#define TESTS_DETERMINISM_SCENARIO_H

#include <sinew/sinew.h>

#define SCENARIO_CHARACTERS 46
#define SCENARIO_RIGS 4

/* Runs one frame's jobs, in any slices, in any order and on any threads. */
typedef bool ScenarioUpdate(void *context, const SinewFrame *frame, const SinewJob *jobs, int count,
                            SinewError *error);

typedef struct ScenarioOptions {
    int lane_width;         /* as in SinewFrame */
    ScenarioUpdate *update; /* NULL is one call of sinew_update */
    void *context;
    const SinewAllocator *allocator;
} ScenarioOptions;

/* Hashes every frame's poses, matrices, roots and events. Returns 0 on an error, and when a processor never
 * ran, since the hash would then say nothing about it. */
uint64_t scenario_hash(const ScenarioOptions *options, SinewError *error);

/* The rig files, in which ' stands for ". */
extern const char *const scenario_rigs[SCENARIO_RIGS];

#endif
