#include "math/widths.h"
#include "pose/clip.h"
#include "support/check.h"

enum { JOINTS = 37, KEYS = 9 };

static SinewSkeleton *make_skeleton(void) {
    int parents[JOINTS];
    Transform rest[JOINTS];
    for (int joint = 0; joint < JOINTS; joint++) {
        parents[joint] = joint - 1;
        rest[joint] = transform_identity();
    }
    return sinew_skeleton_create(&(SinewSkeletonDef){sizeof(SinewSkeletonDef), JOINTS, parents, rest}, NULL);
}

static SinewClip *make_clip(const SinewSkeleton *skeleton, const SinewChannel *channels, int count,
                            SinewError *error) {
    return sinew_clip_create(&(SinewClipDef){sizeof(SinewClipDef), skeleton, count, channels}, error);
}

TEST(rotations_slerp_with_equal_bits_at_every_width) {
    static const float times[KEYS] = {0, 0.1f, 0.15f, 0.5f, 0.6f, 0.9f, 1.4f, 1.5f, 2};
    static Quat keys[JOINTS][KEYS];
    SinewChannel channels[JOINTS];
    Random random = {1};
    for (int joint = 0; joint < JOINTS; joint++) {
        for (int key = 0; key < KEYS; key++) {
            Quat far = random_rotation(&random);
            keys[joint][key] = key < 4 ? far : q_slerp(keys[joint][key - 1], far, 0.6f / (float)(key * key));
        }
        channels[joint] = (SinewChannel){joint, SINEW_ROTATION, SINEW_LINEAR, KEYS, times, &keys[joint][0].x};
    }
    SinewSkeleton *skeleton = make_skeleton();
    SinewClip *clip = make_clip(skeleton, channels, JOINTS, NULL);
    assert_int_equal(clip->track_count, 1);
    for (int i = 0; i < 400; i++) {
        int key = i % (KEYS - 1);
        float t = random_between(&random, 0, 1), time = f_lerp(times[key], times[key + 1], t);
        Transform pose[JOINTS], other[JOINTS];
        sinew_clip_sample(clip, time, pose);
        for (int joint = 0; joint < JOINTS; joint++) {
            assert_quat_near(pose[joint].rotation, q_slerp(keys[joint][key], keys[joint][key + 1], t),
                             0.002f);
            assert_near(q_dot(pose[joint].rotation, pose[joint].rotation), 1, 2e-6);
        }
        for (int width = 1; width <= sn_widest_width(); width *= width == 1 ? 4 : 2) {
            sn_clip_sample(clip, time, other, width);
            assert_memory_equal(pose, other, sizeof pose);
        }
    }
    sinew_clip_destroy(clip);
    sinew_skeleton_destroy(skeleton);
}

TEST(each_interpolation_holds_its_ends_and_constants_cost_nothing) {
    const float times[] = {1, 3}, line[] = {0, 0, 0, 4, 0, 0}, still[] = {2, 2, 2, 2, 2, 2};
    const float curve[] = {9, 9, 9, 0, 0, 0, 2, 0, 0, -2, 0, 0, 4, 0, 0, 9, 9, 9};
    const SinewChannel channels[] = {{0, SINEW_TRANSLATION, SINEW_LINEAR, 2, times, line},
                                     {1, SINEW_TRANSLATION, SINEW_STEP, 2, times, line},
                                     {2, SINEW_TRANSLATION, SINEW_CUBIC, 2, times, curve},
                                     {3, SINEW_SCALE, SINEW_LINEAR, 2, times, still}};
    const float cases[][4] = {{-1, 0, 0, 0}, {NAN, 0, 0, 0}, {2, 2, 0, 3}, {3, 4, 4, 4}, {INFINITY, 4, 4, 4}};
    SinewSkeleton *skeleton = make_skeleton();
    SinewClip *clip = make_clip(skeleton, channels, SN_COUNT(channels), NULL);
    assert_int_equal(clip->track_count, 3);
    assert_near(sinew_clip_duration(clip), 3, 0);
    for (int i = 0; i < SN_COUNT(cases); i++) {
        Transform pose[JOINTS];
        sinew_clip_sample(clip, cases[i][0], pose);
        for (int joint = 0; joint < 3; joint++)
            assert_near(pose[joint].translation.x, cases[i][1 + joint], 1e-6);
        assert_near(pose[3].scale.y, 2, 0);
        assert_memory_equal(&pose[4], &skeleton->rest[4], sizeof(Transform));
    }
    sinew_clip_destroy(clip);
    sinew_skeleton_destroy(skeleton);
}

TEST(bad_keys_are_named) {
    const float rising[] = {0, 1}, falling[] = {1, 0}, good[6] = {0}, bad[6] = {[4] = NAN};
    const SinewChannel channels[] = {
        {JOINTS, 0, 0, 2, rising, good}, {5, 0, 0, 2, falling, good}, {5, 0, 0, 2, rising, bad}};
    const char *const causes[] = {"does not exist", "\"#5\": key 1 is earlier", "key 1 is not finite"};
    SinewSkeleton *skeleton = make_skeleton();
    for (int i = 0; i < SN_COUNT(channels); i++) {
        SinewError error;
        assert_null(make_clip(skeleton, &channels[i], 1, &error));
        assert_contains(error.message, causes[i]);
    }
    sinew_skeleton_destroy(skeleton);
}

TEST_MAIN(cmocka_unit_test(rotations_slerp_with_equal_bits_at_every_width),
          cmocka_unit_test(each_interpolation_holds_its_ends_and_constants_cost_nothing),
          cmocka_unit_test(bad_keys_are_named))
