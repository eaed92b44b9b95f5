#include "determinism/scenario.h"
#include "support/check.h"

#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

static uint64_t hash_with(ScenarioOptions options) {
    SinewError error;
    uint64_t hash = scenario_hash(&options, &error);
    assert_done(hash, &error);
    return hash;
}

static uint64_t expected(void) {
    static uint64_t hash;
    if (!hash)
        hash = hash_with((ScenarioOptions){.lane_width = 1});
    return hash;
}

TEST(the_scenario_has_every_type_of_processor) {
    static const char *const types[] = {
#define PROCESSOR(type) "{'type': '" #type "'",
#include "processors/list.h"
#undef PROCESSOR
    };
    for (int type = 0; type < SN_COUNT(types); type++) {
        bool found = false;
        for (int rig = 0; rig < SCENARIO_RIGS; rig++)
            found |= strstr(scenario_rigs[rig], types[type]) != NULL;
        if (!found)
            fail_msg("add %s} to a rig in scenario.c", types[type]);
    }
}

TEST(every_width_gives_the_same_bits) {
    for (int width = 4; width <= 16; width *= 2)
        assert_int_equal(hash_with((ScenarioOptions){.lane_width = width}), expected());
}

/* Other slices in each frame, last to first, with other rubbish in the scratch. */
static bool update_in_slices(void *random, const SinewFrame *frame, const SinewJob *jobs, int count,
                             SinewError *error) {
    memset(frame->scratch, (int)(random_bits(random) & 0xff), frame->scratch_size);
    while (count > 0) {
        int slice = i_min(count, 1 + (int)(random_bits(random) % 20));
        count -= slice;
        if (!sinew_update(frame, jobs + count, slice, error))
            return false;
    }
    return true;
}

TEST(any_slicing_gives_the_same_bits) {
    Random random = {1};
    assert_int_equal(hash_with((ScenarioOptions){.update = update_in_slices, .context = &random}),
                     expected());
}

enum { MOST_THREADS = 5 };

typedef struct Slice {
    SinewFrame frame;
    const SinewJob *jobs;
    int count;
    bool done;
    SinewError error;
} Slice;

static void *update_slice(void *context) {
    Slice *slice = context;
    slice->done = sinew_update(&slice->frame, slice->jobs, slice->count, &slice->error);
    return NULL;
}

static bool update_on_threads(void *context, const SinewFrame *frame, const SinewJob *jobs, int count,
                              SinewError *error) {
    int thread_count = *(int *)context;
    Slice slices[MOST_THREADS];
    pthread_t threads[MOST_THREADS];
    (void)error;
    for (int i = 0; i < thread_count; i++) {
        int first = count * i / thread_count;
        slices[i] = (Slice){*frame, jobs + first, count * (i + 1) / thread_count - first};
        slices[i].frame.scratch = malloc(frame->scratch_size);
        assert_int_equal(pthread_create(&threads[i], NULL, update_slice, &slices[i]), 0);
    }
    for (int i = 0; i < thread_count; i++) {
        pthread_join(threads[i], NULL);
        free(slices[i].frame.scratch);
    }
    for (int i = 0; i < thread_count; i++)
        assert_done(slices[i].done, &slices[i].error);
    return true;
}

TEST(any_number_of_threads_gives_the_same_bits) {
    for (int count = 2; count <= MOST_THREADS; count += 3)
        assert_int_equal(hash_with((ScenarioOptions){.update = update_on_threads, .context = &count}),
                         expected());
}

TEST(the_hosts_rounding_and_denormal_mode_change_nothing) {
    uint64_t wanted = expected();
    fenv_t saved;
    fegetenv(&saved);
    fesetround(FE_UPWARD);
#ifdef __SSE2__
    _mm_setcsr(_mm_getcsr() | 0x8040); /* flush to zero, and denormals are zero */
#endif
    SinewError error;
    uint64_t hash = scenario_hash(&(ScenarioOptions){0}, &error);
    int rounding = fegetround();
    fesetenv(&saved);
    assert_done(hash, &error);
    assert_int_equal(hash, wanted);
    assert_int_equal(rounding, FE_UPWARD);
}

static bool update_counting(void *context, const SinewFrame *frame, const SinewJob *jobs, int count,
                            SinewError *error) {
    const CountingAllocator *allocator = context;
    int before = allocator->allocations;
    bool done = sinew_update(frame, jobs, count, error);
    assert_int_equal(allocator->allocations, before);
    return done;
}

TEST(an_update_allocates_nothing) {
    CountingAllocator allocator;
    counting_allocator_init(&allocator);
    hash_with((ScenarioOptions){0, update_counting, &allocator, &allocator.hooks});
    assert_true(allocator.allocations > SCENARIO_CHARACTERS);
    assert_int_equal(allocator.live, 0);
}

TEST_MAIN(cmocka_unit_test(the_scenario_has_every_type_of_processor),
          cmocka_unit_test(every_width_gives_the_same_bits),
          cmocka_unit_test(any_slicing_gives_the_same_bits),
          cmocka_unit_test(any_number_of_threads_gives_the_same_bits),
          cmocka_unit_test(the_hosts_rounding_and_denormal_mode_change_nothing),
          cmocka_unit_test(an_update_allocates_nothing))
