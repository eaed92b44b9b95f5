#include "math/placement.h"
#include "support/scene.h"

enum { JOINTS = 4 };
static const TestJoint joints[JOINTS] = {{"hips", -1, {0, 1, 0}},
                                         {"chest", 0, {0, 0.3f, 0}},
                                         {"hand", 1, {0.5f, 0, 0}},
                                         {"foot", -1, {0.1f, 0, 0}}};
static const Vec3 up = {0, 1, 0}, side = {1, 0, 0};

typedef struct Pose {
    Transform joints[JOINTS];
} Pose;

static Pose turned(const SinewSkeleton *skeleton, Vec3 axis, float degrees) {
    Pose pose;
    memcpy(pose.joints, sinew_skeleton_rest(skeleton), sizeof pose);
    for (int joint = 0; joint < JOINTS; joint++)
        pose.joints[joint].rotation = q_about(axis, degrees * SN_RADIANS);
    return pose;
}

static Matrix matrix_of(const SinewSkeleton *skeleton, const Pose *pose, int joint) {
    Matrix matrices[JOINTS];
    sinew_pose_matrices(skeleton, pose->joints, matrices);
    return matrices[joint];
}

TEST(a_mask_limits_a_blend_and_a_layer_ignores_the_joints_above) {
    SinewSkeleton *skeleton = test_skeleton(joints, JOINTS);
    Pose pose = turned(skeleton, up, 20), other = turned(skeleton, up, 60);
    float mask[JOINTS] = {0};
    SinewError error;
    assert_true(sinew_mask_fill(skeleton, mask, 1, 1, NULL) &&
                sinew_mask_fill(skeleton, mask, 2, 0.5f, NULL));
    assert_true(sinew_pose_blend(skeleton, pose.joints, other.joints, 1, mask, NULL));
    for (int joint = 0; joint < JOINTS; joint++)
        assert_quat_near(pose.joints[joint].rotation, q_about(up, (20 + 40 * mask[joint]) * SN_RADIANS),
                         0.01);
    assert_near(mask[1] + mask[2], 1.5, 0);

    pose = turned(skeleton, side, 35);
    assert_true(sinew_pose_layer(skeleton, pose.joints, other.joints, 1, 1, NULL));
    assert_vec3_near(matrix_of(skeleton, &pose, 2).x, matrix_of(skeleton, &other, 2).x, 1e-5);
    assert_quat_near(pose.joints[0].rotation, q_about(side, 35 * SN_RADIANS), 0.01);

    mask[2] = NAN;
    assert_false(sinew_pose_blend(skeleton, pose.joints, other.joints, 1, mask, &error));
    assert_contains(error.message, "\"hand\" (#2) of the mask");
    assert_false(sinew_pose_layer(skeleton, pose.joints, other.joints, 1, JOINTS, &error));
    assert_contains(error.message, "no joint 4");
    sinew_skeleton_destroy(skeleton);
}

TEST(an_additive_layer_adds_its_difference) {
    SinewSkeleton *skeleton = test_skeleton(joints, JOINTS);
    Pose pose = turned(skeleton, side, 30), layer = turned(skeleton, up, 50),
         reference = turned(skeleton, up, 10);
    layer.joints[0].translation.y += 0.2f;
    layer.joints[0].scale.x = 2;
    assert_true(sinew_pose_add(skeleton, pose.joints, layer.joints, reference.joints, 1.5f, NULL, NULL));
    assert_quat_near(pose.joints[0].rotation,
                     q_mul(q_about(side, 30 * SN_RADIANS), q_about(up, 60 * SN_RADIANS)), 0.01);
    assert_near(pose.joints[0].translation.y, 1.3, 1e-6);
    assert_near(pose.joints[0].scale.x, 2.5, 1e-6);
    assert_false(sinew_pose_add(skeleton, pose.joints, layer.joints, NULL, INFINITY, NULL, NULL));
    sinew_skeleton_destroy(skeleton);
}

/* The hips bob and, with the detached foot, go `distance` along +Z while they turn about +Y. */
static SinewClip *travelling_clip(const SinewSkeleton *skeleton, float seconds, float distance,
                                  float degrees) {
    float times[] = {0, seconds / 2, seconds};
    Vec3 hips[] = {{0, 1, 0}, {0, 0.9f, distance / 2}, {0, 1, distance}},
         foot[] = {{0.1f, 0, 0}, {0.1f, 0, distance / 2}, {0.1f, 0, distance}};
    Quat turns[] = {q_identity(), q_about(up, degrees / 2 * SN_RADIANS), q_about(up, degrees * SN_RADIANS)};
    SinewChannel channels[] = {{0, SINEW_TRANSLATION, SINEW_LINEAR, 3, times, (const float *)hips},
                               {3, SINEW_TRANSLATION, SINEW_LINEAR, 3, times, (const float *)foot},
                               {0, SINEW_ROTATION, SINEW_LINEAR, 3, times, (const float *)turns}};
    SinewClip *clip = sinew_clip_create(&(SinewClipDef){sizeof(SinewClipDef), skeleton, 3, channels}, NULL);
    assert_non_null(clip);
    return clip;
}

TEST(a_blend_space_plays_its_clips_in_step) {
    SinewSkeleton *skeleton = test_skeleton(joints, JOINTS);
    SinewClip *clips[] = {travelling_clip(skeleton, 1, 1, 0), travelling_clip(skeleton, 0.5f, 3, 0)};
    float values[] = {1, 5};
    SinewBlendSpace space = {sizeof space, 2, (const SinewClip *const *)clips, values};
    Pose pose, spare;
    SinewError error;
    assert_true(sinew_blend_space_play(&space, 2, 0.4f, pose.joints, spare.joints, NULL));
    assert_near(space.phase, 0.5, 1e-6);
    assert_vec3_near(pose.joints[0].translation, v3(0, 0.9f, 0.75f), 1e-5);
    assert_true(sinew_blend_space_play(&space, 99, 0.375f, pose.joints, spare.joints, NULL));
    assert_near(pose.joints[0].translation.z, 0.75, 1e-5);
    values[1] = 1;
    assert_false(sinew_blend_space_play(&space, 2, 0.1f, pose.joints, spare.joints, &error));
    assert_contains(error.message, "value 1 of the blend space");
    sinew_clip_destroy(clips[0]);
    sinew_clip_destroy(clips[1]);
    sinew_skeleton_destroy(skeleton);
}

TEST(root_motion_moves_the_root_and_leaves_the_pose_in_place) {
    SinewSkeleton *skeleton = test_skeleton(joints, JOINTS);
    SinewClip *straight = travelling_clip(skeleton, 1, 2, 0), *curved = travelling_clip(skeleton, 1, 2, 90);
    SinewRootMotion motion = {sizeof motion, straight, 0};
    SinewPlacement root = {{0, 0, 0}, q_about(up, SN_PI / 2), 2};
    Pose pose;
    for (int frame = 0; frame < 35; frame++)
        assert_true(sinew_root_motion_play(&motion, 0.1f, &root, pose.joints, NULL));
    assert_near(root.position.x, 14, 1e-4);
    assert_vec3_near(pose.joints[0].translation, v3(0, 0.9f, 0), 1e-5);
    assert_vec3_near(pose.joints[3].translation, v3(0.1f, 0, 0), 1e-5);
    assert_true(sinew_root_motion_play(&motion, -3.5f, &root, pose.joints, NULL));
    assert_near(root.position.x, 0, 1e-4);

    /* Three sides of a square, in one step and in many. */
    for (int steps = 1; steps <= 30; steps += 29) {
        motion = (SinewRootMotion){sizeof motion, curved, 0, true};
        root = placement_identity();
        for (int step = 0; step < steps; step++)
            assert_true(sinew_root_motion_play(&motion, 3 / (float)steps, &root, pose.joints, NULL));
        assert_vec3_near(point_sub(root.position, (SinewPoint){0}), v3(2, 0, 0), 1e-4);
        assert_quat_near(root.rotation, q_about(up, -SN_PI / 2), 0.01);
        assert_quat_near(pose.joints[0].rotation, q_identity(), 0.01);
    }
    assert_false(sinew_root_motion_play(&motion, NAN, &root, pose.joints, NULL));
    sinew_clip_destroy(straight);
    sinew_clip_destroy(curved);
    sinew_skeleton_destroy(skeleton);
}

TEST(a_transition_keeps_place_and_speed_and_ends_on_the_new_source) {
    SinewSkeleton *skeleton = test_skeleton(joints, JOINTS);
    SinewTransition *transition = sinew_transition_create(skeleton, NULL);
    float angles[200];
    /* The second cut interrupts the first. */
    for (int frame = 0; frame < 200; frame++) {
        float t = (float)frame / 240, given = frame < 40 ? 100 * t : frame < 70 ? 70 - 150 * t : -20;
        Pose pose = turned(skeleton, up, given), source = pose;
        if (frame == 40 || frame == 70)
            assert_true(sinew_transition_start(transition, 0.4f, NULL));
        assert_true(sinew_transition_apply(transition, pose.joints, 1.0f / 240, NULL));
        angles[frame] = q_to_turn(pose.joints[1].rotation).y * SN_DEGREES;
        if (frame > 1)
            assert_near(angles[frame] - angles[frame - 1], angles[frame - 1] - angles[frame - 2], 0.06);
        if (frame < 40 || frame > 170)
            assert_memory_equal(&pose, &source, sizeof pose);
    }
    SinewError error;
    assert_false(sinew_transition_start(transition, -1, &error));
    assert_contains(error.message, "not negative");
    sinew_transition_destroy(transition);
    sinew_skeleton_destroy(skeleton);
}

TEST(a_ragdoll_gets_placements_and_velocities_and_gives_a_pose_back) {
    SinewSkeleton *skeleton = test_skeleton(joints, JOINTS);
    SinewPlacement root = {{20000, 0, 0}, q_identity(), 2}, seen[2];
    for (int frame = 0; frame < 2; frame++) {
        Pose pose = turned(skeleton, up, 0.1f * (float)frame);
        Matrix hand = matrix_of(skeleton, &pose, 2);
        seen[frame] = sinew_joint_placement(&root, &hand);
    }
    SinewVelocity velocity = sinew_joint_velocity(&seen[0], &seen[1], 0.01f);
    assert_vec3_near(velocity.angular, v3(0, 30, 0), 0.01);
    assert_vec3_near(velocity.linear, v3(0, 0, -20 * SN_RADIANS), 1e-3);

    Pose fallen = turned(skeleton, side, 70), pose = turned(skeleton, up, 0);
    fallen.joints[1].scale = pose.joints[1].scale = v3(-3, 3, 3);
    root.rotation = q_about(up, 1);
    for (int joint = 0; joint < JOINTS; joint++) {
        Matrix wanted = matrix_of(skeleton, &fallen, joint);
        SinewPlacement body = sinew_joint_placement(&root, &wanted);
        assert_true(sinew_pose_place(skeleton, pose.joints, &root, joint, &body, NULL));
        assert_quat_near(pose.joints[joint].rotation, fallen.joints[joint].rotation, 0.01);
        assert_vec3_near(pose.joints[joint].translation, fallen.joints[joint].translation, 1e-5);
    }
    seen[0].position.x = NAN;
    assert_false(sinew_pose_place(skeleton, pose.joints, &root, 0, &seen[0], NULL));
    sinew_skeleton_destroy(skeleton);
}

TEST_MAIN(cmocka_unit_test(a_mask_limits_a_blend_and_a_layer_ignores_the_joints_above),
          cmocka_unit_test(an_additive_layer_adds_its_difference),
          cmocka_unit_test(a_blend_space_plays_its_clips_in_step),
          cmocka_unit_test(root_motion_moves_the_root_and_leaves_the_pose_in_place),
          cmocka_unit_test(a_transition_keeps_place_and_speed_and_ends_on_the_new_source),
          cmocka_unit_test(a_ragdoll_gets_placements_and_velocities_and_gives_a_pose_back))
