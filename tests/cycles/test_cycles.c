/* Loops of the test creatures: their seams, lengths and speeds, and what is refused. */
#include "pose/skeleton.h"
#include "support/cycles.h"

#include <sinew/cycles.h>

#define SPRUNG_TAIL "}, {'type': 'spring', 'root': 'tail_1', 'damping': 0.2"

static SinewCycle *make(const Trial *trial, SinewCycleDef def, SinewError *error) {
    def.size = sizeof def;
    def.character = trial->scene.character;
    def.walker = trial->walker;
    return sinew_cycle_create(&def, error);
}

/* In the world, on any frame of the cycle laid end to end. */
static Vec3 joint_at(const Trial *trial, const SinewCycle *cycle, int joint, int frame) {
    Matrix matrices[MOST_TEST_JOINTS];
    int own = frame % cycle->frames;
    sinew_pose_matrices(trial->skeleton,
                        cycle->poses + (ptrdiff_t)own * sinew_skeleton_joint_count(trial->skeleton),
                        matrices);
    Vec3 point = point_sub(placement_to_world(&cycle->roots[own], matrices[joint].origin), (SinewPoint){0});
    for (int lap = 0; lap < frame / cycle->frames; lap++)
        point = point_sub(placement_to_world(&cycle->roots[cycle->frames], point), (SinewPoint){0});
    return point;
}

static float jolt_at(const Trial *trial, const SinewCycle *cycle, int joint, int frame) {
    Vec3 ends = v3_add(joint_at(trial, cycle, joint, frame - 1), joint_at(trial, cycle, joint, frame + 1));
    return v3_distance(ends, v3_scale(joint_at(trial, cycle, joint, frame), 2));
}

static bool is_in_leg(const Trial *trial, int joint) {
    for (int leg = 0; leg < trial->leg_count; leg++) {
        SinewFoot foot = {sizeof foot};
        if (sinew_walker_foot(trial->scene.character, trial->walker, leg, &foot, NULL) &&
            sn_in_subtree(trial->skeleton, foot.hip, joint))
            return true;
    }
    return false;
}

/* The ends are equal, each foot stands still under the root motion, and the rest of the body goes from one
 * lap to the next as smoothly as within one. A leg is left out of that, since the lap starts as it lifts. */
static void assert_seamless(const Trial *trial, const SinewCycle *cycle) {
    int joints = sinew_skeleton_joint_count(trial->skeleton);
    assert_string_equal(cycle->warning ? cycle->warning : "", "");
    assert_memory_equal(cycle->poses, cycle->poses + (ptrdiff_t)cycle->frames * joints,
                        (size_t)joints * sizeof(Transform));
    for (int leg = 0; leg < trial->leg_count; leg++) {
        int still = 0;
        for (int frame = 0; frame < cycle->frames; frame++)
            still += v3_distance(joint_at(trial, cycle, trial->tips[leg], frame),
                                 joint_at(trial, cycle, trial->tips[leg], frame + 1)) < 0.002f;
        assert_above(still, 0.1 * cycle->frames);
    }
    for (int joint = 0; joint < joints; joint++) {
        float roughest = 0;
        for (int frame = 1; frame < cycle->frames; frame++)
            roughest = f_max(roughest, jolt_at(trial, cycle, joint, frame));
        if (!is_in_leg(trial, joint))
            assert_below(jolt_at(trial, cycle, joint, cycle->frames), 2 * roughest + 1e-4);
    }
}

static int footfalls_of(const SinewCycle *cycle, int leg) {
    int count = 0;
    for (int frame = 1; frame <= cycle->frames; frame++)
        count += (int)(cycle->footfalls[frame] >> leg & 1);
    return count;
}

TEST(each_kind_loops_and_goes_its_way_with_a_step_of_each_leg) {
    static const Vec3 ways[] = {{0}, {0, 0, 1}, {0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}};
    for (Creature creature = HEXAPOD; creature <= QUADRUPED; creature++) {
        Trial trial;
        trial_begin(&trial, creature, NULL, creature == QUADRUPED ? SPRUNG_TAIL : "");
        trial_set_root(&trial, v3(5, 1, 2), 70);
        trial_run(&trial, 0.5f);
        assert_true(
            sinew_walker_direct_foot(trial.scene.character, trial.walker, 0, &(SinewPoint){0}, 14, NULL));
        for (int kind = 0; sinew_cycle_name(kind); kind++) {
            SinewError error;
            SinewCycle *cycle = make(&trial, (SinewCycleDef){.kind = (SinewCycleKind)kind}, &error);
            assert_done(cycle, &error);
            assert_seamless(&trial, cycle);
            const SinewPlacement *end = &cycle->roots[cycle->frames];
            float gone = cycle->speed * (float)cycle->frames / 60;
            if (kind < SN_COUNT(ways))
                assert_vec3_near(point_sub(end->position, (SinewPoint){0}), v3_scale(ways[kind], gone), 1e-4);
            else
                assert_quat_near(end->rotation,
                                 q_about(v3(0, kind == SINEW_CYCLE_TURN_LEFT ? 1 : -1, 0), gone * SN_RADIANS),
                                 0.1);
            assert_true((gone > 0.1f) == (kind != SINEW_CYCLE_IDLE));
            for (int leg = 0; leg < trial.leg_count; leg++)
                assert_int_equal(footfalls_of(cycle, leg), footfalls_of(cycle, 0));
            assert_in_range(footfalls_of(cycle, 0), kind != SINEW_CYCLE_IDLE,
                            kind == SINEW_CYCLE_IDLE ? 0 : 2);
            sinew_cycle_destroy(cycle);
        }
        trial_end(&trial);
    }
}

TEST(a_length_keeps_the_stride_and_a_speed_changes_it) {
    Trial trial;
    trial_begin(&trial, BIPED, NULL, "");
    SinewCycle *own = make(&trial, (SinewCycleDef){.kind = SINEW_CYCLE_WALK, .fps = 24}, NULL);
    SinewCycleDef def = {.kind = SINEW_CYCLE_WALK, .fps = 24, .frames = 2 * own->frames};
    SinewCycle *slow = make(&trial, def, NULL);
    assert_int_equal(slow->frames, def.frames);
    assert_near(slow->speed, own->speed / 2, 0.01);
    assert_seamless(&trial, slow);

    def.speed = own->speed;
    SinewCycle *impossible = make(&trial, def, NULL);
    assert_contains(impossible->warning, "no stride fits");
    assert_below(impossible->speed, 0.9 * def.speed);

    def.frames = own->frames - 3;
    SinewCycle *brisk = make(&trial, def, NULL);
    assert_int_equal(brisk->frames, def.frames);
    assert_near(brisk->speed, def.speed, 0.005);
    assert_seamless(&trial, brisk);
    SinewCycle *all[] = {own, slow, impossible, brisk};
    for (int i = 0; i < SN_COUNT(all); i++)
        sinew_cycle_destroy(all[i]);
    trial_end(&trial);
}

TEST(styles_give_their_own_speeds_and_lengths) {
    static const struct {
        float speed;
        int frames;
    } wanted[] = {{0, 120}, {1, 132}, {3.5f, 42}};
    TestCycle two_strides = TEST_WALK;
    two_strides.strides = 2;
    Trial trial;
    trial_begin_cycles(&trial, BIPED, NULL, CYCLES(two_strides, TEST_RUN, TEST_IDLE),
                       ", 'sway': 1, 'styles': 'auto'");
    SinewStyle walk = {sizeof walk};
    assert_true(sinew_walker_style(trial.scene.character, trial.walker, 0, &walk, NULL));
    for (int kind = 0; sinew_cycle_name(kind); kind++) {
        SinewCycle *cycle = make(&trial, (SinewCycleDef){.kind = (SinewCycleKind)kind}, NULL);
        assert_seamless(&trial, cycle);
        if (kind < SN_COUNT(wanted)) {
            assert_near(cycle->speed, wanted[kind].speed, 0.05 * wanted[kind].speed);
            assert_near(cycle->frames, kind == SINEW_CYCLE_WALK ? 66 * walk.strides : wanted[kind].frames, 3);
        }
        sinew_cycle_destroy(cycle);
    }
    trial_end(&trial);
}

TEST(what_cannot_loop_is_refused_with_its_cause) {
    static const struct {
        const char *settings;
        SinewCycleDef def;
        const char *cause;
    } cases[] = {{"", {.kind = (SinewCycleKind)8}, "SinewCycleKind"},
                 {"", {.fps = NAN}, "fps"},
                 {"", {.frames = 1}, "from 2"},
                 {"", {.speed = 1}, "an idle has no speed"},
                 {"", {.kind = SINEW_CYCLE_RUN, .speed = -1}, "above 0"},
                 {", 'time_scale': 0", {0}, "over the limit"},
                 {", 'gait': 'reactive'", {.kind = SINEW_CYCLE_WALK}, "reactive"},
                 {", 'speed': 0", {.kind = SINEW_CYCLE_WALK}, "speed above 0"},
                 {", 'weight': 0", {.kind = SINEW_CYCLE_WALK}, "must be active"}};
    for (int i = 0; i < SN_COUNT(cases); i++) {
        Trial trial;
        SinewError error;
        trial_begin(&trial, BIPED, NULL, cases[i].settings);
        assert_null(make(&trial, cases[i].def, &error));
        assert_contains(error.message, cases[i].cause);
        trial_end(&trial);
    }
}

TEST(no_failed_allocation_leaks) {
    CountingAllocator heap;
    counting_allocator_init(&heap);
    SinewSkeleton *skeleton = creature_skeleton(BIPED);
    SinewBuilder *builder = sinew_builder_create(&heap.hooks, NULL);
    assert_true(sinew_builder_add(builder, "Walk", "walker", NULL, NULL));
    SinewRig *rig = sinew_rig_create(builder, skeleton, NULL);
    SinewCycleDef def = {sizeof def, sinew_character_create(rig, NULL), 0, SINEW_CYCLE_RUN};
    SinewCycle *cycle = NULL;
    int live = heap.live, failures = 0;
    for (; !cycle; failures += !cycle) {
        SinewError error = {SINEW_ERROR_MEMORY};
        heap.fail_at = heap.allocations + failures + 1;
        cycle = sinew_cycle_create(&def, &error);
        assert_int_equal(error.status, SINEW_ERROR_MEMORY);
        sinew_cycle_destroy(cycle);
        assert_int_equal(heap.live, live);
    }
    assert_above(failures, 2);
    sinew_character_destroy((SinewCharacter *)def.character);
    sinew_rig_destroy(rig);
    sinew_builder_destroy(builder);
    sinew_skeleton_destroy(skeleton);
}

TEST_MAIN(cmocka_unit_test(each_kind_loops_and_goes_its_way_with_a_step_of_each_leg),
          cmocka_unit_test(a_length_keeps_the_stride_and_a_speed_changes_it),
          cmocka_unit_test(styles_give_their_own_speeds_and_lengths),
          cmocka_unit_test(what_cannot_loop_is_refused_with_its_cause),
          cmocka_unit_test(no_failed_allocation_leaks))
