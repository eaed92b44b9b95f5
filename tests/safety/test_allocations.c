/* Fails each allocation in turn, from reading a shot to writing its result, and replays the fuzzers' seeds.
 */
#include "support/check.h"

#include <glob.h>
#include <stdlib.h>

static CountingAllocator heap;

static void *counted_allocate(size_t size) {
    return heap.hooks.allocate(heap.hooks.context, size);
}

static void counted_release(void *memory) {
    heap.hooks.release(heap.hooks.context, memory);
}

/* This copy takes the place of the library's. It has no blocks to hide an arena's allocations in. */
#define SN_ARENA_BLOCK_SIZE 0
#define malloc counted_allocate
#define free counted_release
#include "base/memory.c" /* NOLINT(bugprone-suspicious-include) */
#undef malloc
#undef free

#include "../../fuzz/scenes.h"
#include "io/files.h"

typedef bool Exercise(const void *data, size_t size, SinewError *error);

static size_t read_seed(const char *path, char *text, size_t capacity) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(text, 1, capacity, file);
    fclose(file);
    assert_true(size < capacity);
    return size;
}

static void fail_each(const char *path, Exercise *exercise) {
    char text[8192];
    size_t size = read_seed(path, text, sizeof text);
    SinewError error;
    counting_allocator_init(&heap);
    assert_done(exercise(text, size, &error), &error);
    int count = heap.allocations, faults = 0;
    print_message("%d allocations\n", count);
    for (int fail_at = 1; fail_at <= count; fail_at++) {
        counting_allocator_init(&heap);
        heap.fail_at = fail_at;
        error = (SinewError){0};
        if (exercise(text, size, &error) || error.status != SINEW_ERROR_MEMORY || heap.live != 0) {
            print_error("allocation %d: %d blocks left, \"%s\"\n", fail_at, heap.live, error.message);
            faults++;
        }
    }
    assert_int_equal(faults, 0);
}

TEST(a_shot_with_every_processor_and_cue) {
    fail_each(FUZZ_FILE("seeds/shot/cues.json"), fuzz_shot);
}

TEST(a_walk_with_a_proposed_rig_and_a_retargeted_clip) {
    fail_each(FUZZ_FILE("seeds/shot/auto.json"), fuzz_shot);
}

TEST(a_walk_that_finds_its_path_and_saves_its_ground) {
    fail_each(FUZZ_FILE("seeds/shot/inline.json"), fuzz_shot);
}

TEST(a_directed_walk) {
    fail_each(FUZZ_FILE("seeds/shot/directed.json"), fuzz_shot);
}

TEST(a_walk_in_a_style) {
    fail_each(FUZZ_FILE("seeds/shot/styles.json"), fuzz_shot);
}

static void replay(const char *pattern, Exercise *exercise) {
    glob_t seeds;
    assert_int_equal(glob(pattern, 0, NULL, &seeds), 0);
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        char text[16385];
        SinewError error = {0};
        counting_allocator_init(&heap);
        bool done = exercise(text, read_seed(seeds.gl_pathv[i], text, sizeof text), &error);
        /* A finding may be refused. */
        assert_done(done || (strstr(seeds.gl_pathv[i], "/found_") && error.message[0]), &error);
        assert_int_equal(heap.live, 0);
    }
    globfree(&seeds);
}

TEST(rig_and_shot_seeds_run_or_are_refused) {
    replay(FUZZ_FILE("seeds/rig/*"), fuzz_rig);
    replay(FUZZ_FILE("seeds/shot/*"), fuzz_shot);
}

TEST_MAIN(cmocka_unit_test(rig_and_shot_seeds_run_or_are_refused),
          cmocka_unit_test(a_shot_with_every_processor_and_cue),
          cmocka_unit_test(a_walk_with_a_proposed_rig_and_a_retargeted_clip),
          cmocka_unit_test(a_walk_in_a_style), cmocka_unit_test(a_directed_walk),
          cmocka_unit_test(a_walk_that_finds_its_path_and_saves_its_ground))
