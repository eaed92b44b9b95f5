#include "support/check.h"

#include <sinew/keys.h>

enum { COUNT = 200, HOLD = 80, RISE = 120 };

static float times[COUNT], values[COUNT], slopes[COUNT];
static bool kept[COUNT];

/* A wave that stops for a while. */
static SinewKeys wave(float tolerance, bool cubic) {
    for (int key = 0; key < COUNT; key++) {
        times[key] = (float)key / 60;
        values[key] = (float)cos(0.1 * (key < HOLD ? key : key < RISE ? HOLD : key - (RISE - HOLD)));
    }
    memset(kept, 0, sizeof kept);
    return (SinewKeys){sizeof(SinewKeys),    COUNT, 1, false, times, values, tolerance, kept,
                       cubic ? slopes : NULL};
}

/* Plays the kept keys as a clip. */
static float worst_miss(const SinewKeys *keys) {
    float kept_times[COUNT], worst = 0;
    Vec3 rows[3 * COUNT];
    int count = 0, row = 0, parent = -1;
    for (int key = 0; key < COUNT; key++) {
        if (!kept[key])
            continue;
        kept_times[count++] = times[key];
        for (int part = keys->slopes ? 0 : 1; part < (keys->slopes ? 3 : 2); part++)
            rows[row++] = v3(part == 1 ? values[key] : slopes[key], 0, 0);
    }
    Transform pose = transform_identity();
    SinewSkeleton *skeleton =
        sinew_skeleton_create(&(SinewSkeletonDef){sizeof(SinewSkeletonDef), 1, &parent, &pose}, NULL);
    SinewChannel channel = {0,     SINEW_TRANSLATION, keys->slopes ? SINEW_CUBIC : SINEW_LINEAR,
                            count, kept_times,        &rows[0].x};
    SinewClip *clip = sinew_clip_create(&(SinewClipDef){sizeof(SinewClipDef), skeleton, 1, &channel}, NULL);
    for (int key = 0; key < COUNT; key++) {
        sinew_clip_sample(clip, times[key], &pose);
        worst = f_max(worst, f_abs(pose.translation.x - values[key]));
    }
    sinew_clip_destroy(clip);
    sinew_skeleton_destroy(skeleton);
    return worst;
}

TEST(the_kept_keys_play_within_the_tolerance_and_curves_need_fewer) {
    int counts[2];
    for (int cubic = 0; cubic < 2; cubic++) {
        SinewKeys keys = wave(0.01f, cubic);
        counts[cubic] = sinew_keys_reduce(&keys, NULL);
        assert_true(worst_miss(&keys) <= 0.01001f);
    }
    assert_in_range(counts[0], 2, COUNT / 3);
    assert_in_range(counts[1], 2, counts[0] / 2);
}

TEST(keys_that_are_pinned_stay_and_keep_a_hold_flat) {
    SinewKeys keys = wave(0.05f, true);
    kept[HOLD] = kept[RISE] = true;
    assert_true(sinew_keys_reduce(&keys, NULL) > 0);
    for (int key = HOLD; key <= RISE; key++)
        assert_int_equal(kept[key], key == HOLD || key == RISE);
    assert_true(slopes[HOLD] == 0 && slopes[RISE] == 0);
}

TEST(a_steady_turn_needs_only_its_ends_and_a_tolerance_is_in_degrees) {
    static Quat turns[COUNT];
    SinewKeys keys = wave(1, false);
    keys.width = 4, keys.rotation = true, keys.values = &turns[0].x;
    for (int tenths = 9; tenths <= 11; tenths += 2) {
        for (int key = 0; key < COUNT; key++)
            turns[key] = q_about(v3(0, 1, 0),
                                 (0.5f * (float)key + (key == 50 ? 0.1f * (float)tenths : 0)) / SN_DEGREES);
        assert_int_equal(sinew_keys_reduce(&keys, NULL) == 2, tenths < 10);
    }
}

TEST(one_key_is_kept_and_bad_keys_are_refused) {
    SinewKeys keys = wave(0.01f, true);
    SinewError error;
    keys.count = 1;
    assert_int_equal(sinew_keys_reduce(&keys, &error), 1);
    keys.count = COUNT, times[7] = times[6];
    assert_int_equal(sinew_keys_reduce(&keys, &error), -1);
    assert_contains(error.message, "key 7 is not later");
    values[3] = NAN;
    assert_int_equal(sinew_keys_reduce(&keys, &error), -1);
    assert_contains(error.message, "key 3 is not finite");
    keys = wave(-1, false);
    assert_int_equal(sinew_keys_reduce(&keys, &error), -1);
    keys = wave(1, false), keys.rotation = true;
    assert_int_equal(sinew_keys_reduce(&keys, &error), -1);
}

TEST(a_tip_strays_by_the_distance_when_every_channel_errs_the_same_way) {
    enum { JOINTS = 4 };
    const int parents[JOINTS] = {-1, 0, 1, 2};
    Transform pose[JOINTS] = {transform_identity(), transform_identity(), transform_identity(),
                              transform_identity()};
    pose[0].scale = v3(0.01f, 0.01f, 0.01f);
    pose[2].translation = pose[3].translation = v3(100, 0, 0);
    const SinewSkinVertex tip = {{3, 0, 0}, {3}, {1}};
    SinewSkeletonDef def = {sizeof def, JOINTS, parents, pose, .vertex_count = 1, .vertices = &tip};
    SinewSkeleton *skeleton = sinew_skeleton_create(&def, NULL);
    const bool moving[3 * JOINTS] = {[3] = true, [4] = true, [7] = true, [10] = true};
    float tolerances[3 * JOINTS];
    assert_true(sinew_keys_tolerances(skeleton, moving, 0.01f, tolerances, NULL));
    pose[1].translation.y += tolerances[3];
    for (int joint = 1; joint < JOINTS; joint++)
        pose[joint].rotation = q_about(v3(0, 0, 1), tolerances[3 * joint + SINEW_ROTATION] / SN_DEGREES);
    Matrix matrices[JOINTS];
    sinew_pose_matrices(skeleton, pose, matrices);
    assert_near(v3_distance(m_point(&matrices[3], v3(100, 0, 0)), tip.position), 0.01, 1e-5);
    assert_false(sinew_keys_tolerances(skeleton, moving, NAN, tolerances, NULL));
    sinew_skeleton_destroy(skeleton);
}

TEST_MAIN(cmocka_unit_test(the_kept_keys_play_within_the_tolerance_and_curves_need_fewer),
          cmocka_unit_test(keys_that_are_pinned_stay_and_keep_a_hold_flat),
          cmocka_unit_test(a_steady_turn_needs_only_its_ends_and_a_tolerance_is_in_degrees),
          cmocka_unit_test(one_key_is_kept_and_bad_keys_are_refused),
          cmocka_unit_test(a_tip_strays_by_the_distance_when_every_channel_errs_the_same_way))
