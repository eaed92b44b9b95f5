/* What the built-in gaits look like: the body's rhythm, the manners, standing, and bodies of other shapes. */
#include "support/cycles.h"

#include <stdio.h>

typedef struct Range {
    float low, high;
} Range;

/* Of a steady walk. */
typedef struct Look {
    Range hips, side, head, tail, pitch, back, lift;
    float stride, duties[2];
} Look;

static void take(Range *range, float value, bool first) {
    *range = first ? (Range){value, value} : (Range){f_min(range->low, value), f_max(range->high, value)};
}

static float size_of(Range range) {
    return range.high - range.low;
}

static Look look_at(Trial *trial, const char *tail) {
    Look look = {0};
    scene_set_target(&trial->scene, "goal", v3(0, 0, 500));
    trial_run(trial, 4);
    trial_reset_figures(trial);
    float from = trial_hips(trial).z;
    for (int frame = 0; frame < 900; frame++) {
        trial_step(trial, FRAME);
        Vec3 hips = trial_hips(trial);
        take(&look.hips, hips.y, frame == 0);
        take(&look.side, hips.x, frame == 0);
        take(&look.head, trial_joint(trial, "head").y, frame == 0);
        take(&look.tail, trial_joint(trial, tail).y, frame == 0);
        take(&look.pitch, trial_axis(trial, v3(0, 0, 1)).y * SN_DEGREES, frame == 0);
        Quat spine = trial->scene.pose[scene_find(&trial->scene, SINEW_JOINT, "spine")].rotation;
        take(&look.back, 2 * spine.x * SN_DEGREES, frame == 0);
        take(&look.lift, (float)trial->feet[0].contact.y, frame == 0);
    }
    look.stride = (trial_hips(trial).z - from) / (float)trial->figures.footfalls[0];
    for (int end = 0; end < 2; end++)
        look.duties[end] = 1 - (float)trial->figures.airborne_frames[end * (trial->leg_count - 1)] / 900;
    assert_below(trial->figures.slip, 0.02);
    assert_below(trial->figures.miss, 0.01);
    assert_below(trial->figures.sink, 0.02);
    trial_end(trial);
    return look;
}

static Look look_of(Creature creature, const char *before, const char *settings) {
    Trial trial;
    char both[256];
    snprintf(both, sizeof both, "%s%s", before, settings);
    trial_begin_cycles(&trial, creature, NULL, CYCLES(TEST_WALK), both);
    return look_at(&trial, creature == QUADRUPED ? "tail_4" : "head");
}

TEST(a_walk_vaults_and_a_gallop_rocks_and_flexes) {
    Look walk = look_of(BIPED, "", ", 'speed': 1.5"), glide = look_of(BIPED, "", ", 'speed': 1.5, 'bob': 0");
    assert_between(size_of(walk.hips), 0.03, 0.09);
    assert_above(walk.hips.high, 0.97);
    assert_below(size_of(glide.hips), 0.01);
    Look trot = look_of(QUADRUPED, "", ", 'speed': 2.6"), gallop = look_of(QUADRUPED, "", ", 'speed': 6");
    assert_below(size_of(trot.pitch), 4);
    assert_above(size_of(gallop.pitch), 15);
    assert_below(size_of(trot.back), 4);
    assert_above(size_of(gallop.back), 15);
}

TEST(each_manner_shows_on_a_built_in_gait_and_on_a_clip) {
    static const char *const bases[] = {", 'speed': 1", ", 'speed': 1, 'styles': 'walk'"};
    for (int i = 0; i < SN_COUNT(bases); i++) {
        Look plain = look_of(BIPED, bases[i], ""), heavy = look_of(BIPED, bases[i], ", 'heavy': 1");
        assert_above(size_of(heavy.side), size_of(plain.side) + 0.06);
        assert_below(heavy.hips.low, plain.hips.low - 0.03);
        Look bouncy = look_of(BIPED, bases[i], ", 'bouncy': 1");
        assert_above(size_of(bouncy.hips), size_of(plain.hips) + 0.02);
        assert_above(bouncy.lift.high, plain.lift.high + 0.05);
        assert_below(look_of(BIPED, bases[i], ", 'sneaking': 1").head.high, plain.head.low - 0.15);
        Look tired = look_of(BIPED, bases[i], ", 'tired': 1");
        assert_below(tired.stride, 0.85 * plain.stride);
        assert_above(tired.back.low, plain.back.high + 8);
        assert_below(look_of(BIPED, bases[i], ", 'proud': 1").back.high, plain.back.low - 4);
        Look limp = look_of(BIPED, bases[i], ", 'overrides': {'left': {'limp': 1}}");
        assert_below(limp.duties[0], limp.duties[1] - 0.2);
        assert_above(size_of(limp.hips), size_of(plain.hips) + 0.02);
    }
}

TEST(four_legs_show_a_manner_in_their_head_and_tail) {
    Look plain = look_of(QUADRUPED, "", ""), tired = look_of(QUADRUPED, "", ", 'tired': 1");
    assert_below(tired.head.high, plain.head.low - 0.1);
    assert_above(look_of(QUADRUPED, "", ", 'proud': 1").head.low, plain.head.high + 0.02);
}

TEST(a_manner_that_is_switched_in_mid_stride_eases_in) {
    static const char *const manners[] = {"heavy", "bouncy", "sneaking", "tired", "proud"};
    for (Creature creature = HEXAPOD; creature <= QUADRUPED; creature++) {
        Trial trial;
        trial_begin(&trial, creature, bumpy_ground(0.06f, NULL, (SinewPoint){0}, false), "");
        scene_set_target(&trial.scene, "goal", v3(0, 0, 18));
        /* All of them at once, and then none. */
        for (int i = 0; i < 2 * SN_COUNT(manners); i++) {
            trial_run(&trial, 1.3f);
            scene_set(&trial.scene, manners[i % SN_COUNT(manners)], i < SN_COUNT(manners) ? 1 : 0);
        }
        assert_below(trial.figures.jolt, 0.015);
        assert_below(trial.figures.slip, 0.01);
        assert_below(trial.figures.sink, 0.02);
        trial_end(&trial);
    }
}

TEST(standing_stirs_on_still_feet_and_repeats_in_its_period) {
    for (Creature creature = HEXAPOD; creature <= QUADRUPED; creature++) {
        Trial trial;
        trial_begin(&trial, creature, NULL, ", 'idle_period': 5");
        trial_run(&trial, 5);
        Vec3 head = trial_joint(&trial, "head");
        Range side = {0};
        for (int frame = 0; frame < 300; frame++) {
            trial_step(&trial, FRAME);
            take(&side, trial_hips(&trial).x / trial.body.leg_length, frame == 0);
            assert_true(trial.body.standing);
        }
        assert_between(size_of(side), 0.02, 0.08);
        assert_vec3_near(trial_joint(&trial, "head"), head, 1e-3);
        assert_int_equal(trial.figures.fewest_down, trial.leg_count);
        assert_below(trial.figures.slip, 1e-3);
        assert_below(trial.figures.jolt, 1e-3);
        trial_end(&trial);
    }
}

TEST(short_front_legs_stand_for_less_of_a_stride_that_suits_the_rest) {
    Joints joints;
    creature_joints(&joints, QUADRUPED);
    for (int i = 0; i < joints.count; i++) {
        if (strstr(joints.names[i], "_front") && strncmp(joints.names[i], "toe", 3) != 0)
            joints.joints[i].translation.y *= 0.5f;
        if (strcmp(joints.names[i], "chest") == 0)
            joints.joints[i].translation.y -= 0.45f;
    }
    Trial trial;
    trial_begin_with(&trial, test_skeleton(joints.joints, joints.count), NULL, ", 'speed': 1");
    float leg = trial.body.leg_length;
    Look look = look_at(&trial, "tail_4");
    assert_below(look.duties[0], look.duties[1] - 0.08);
    assert_above(look.stride * look.duties[1], 0.75 * leg);
}

/* A head, and then segments 0.5 apart, each with the hexapod's legs. */
static SinewSkeleton *centipede(int rows) {
    static char names[MOST_TEST_JOINTS][24];
    TestJoint joints[MOST_TEST_JOINTS] = {
        {"root", -1}, {"body", 0, {0, 0.4f, 0}}, {"head", 1, {0, 0.1f, 0.5f}}};
    int count = 3;
    for (int row = 0, segment = 1; row < rows; row++) {
        snprintf(names[count], sizeof names[0], "segment_%d", row);
        joints[count] = (TestJoint){names[count], segment, {0, 0, -0.75f}};
        segment = count++;
        for (int joint = 0; joint < 6; joint++, count++) {
            float side = joint < 3 ? 1 : -1;
            Vec3 bones[] = {{0.2f * side, 0, 0}, {0.49f * side, 0.1f, 0}, {0.01f * side, -0.5f, 0}};
            snprintf(names[count], sizeof names[0], "limb_%d_%d", row, joint);
            joints[count] = (TestJoint){names[count], joint % 3 ? count - 1 : segment, bones[joint % 3]};
        }
    }
    return test_skeleton(joints, count);
}

TEST(a_wave_runs_back_down_a_long_body) {
    Trial trial;
    trial_begin_with(&trial, centipede(4), NULL, "");
    scene_set_target(&trial.scene, "goal", v3(0, 0, 500));
    trial_run(&trial, 3);
    trial_reset_figures(&trial);
    Range bend = {0};
    float was = 0, lead = 0;
    for (int frame = 0; frame < 600; frame++) {
        trial_step(&trial, FRAME);
        Vec3 points[] = {trial_joint(&trial, "segment_1"), trial_joint(&trial, "segment_2"),
                         trial_joint(&trial, "segment_3")};
        float front = points[0].x - points[1].x, back = points[1].x - points[2].x;
        take(&bend, front - back, frame == 0);
        /* What the front does, the back is about to. */
        lead += frame > 0 ? front * (back - was) : 0;
        was = back;
    }
    assert_above(size_of(bend), 0.15);
    assert_above(lead, 0.05);
    assert_below(trial.figures.slip, 0.01);
    assert_below(trial.figures.miss, 0.01);
    trial_end(&trial);
}

TEST_MAIN(cmocka_unit_test(a_walk_vaults_and_a_gallop_rocks_and_flexes),
          cmocka_unit_test(each_manner_shows_on_a_built_in_gait_and_on_a_clip),
          cmocka_unit_test(four_legs_show_a_manner_in_their_head_and_tail),
          cmocka_unit_test(a_manner_that_is_switched_in_mid_stride_eases_in),
          cmocka_unit_test(standing_stirs_on_still_feet_and_repeats_in_its_period),
          cmocka_unit_test(short_front_legs_stand_for_less_of_a_stride_that_suits_the_rest),
          cmocka_unit_test(a_wave_runs_back_down_a_long_body))
