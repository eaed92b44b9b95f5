/* The walker in the spaces, and with the habits, of different hosts. */
#include "support/trial.h"

#define FAR 20000.0

static Vec3 to_z_up_centimetres(Vec3 v) {
    return v3(100 * v.z, -100 * v.x, 100 * v.y); /* +X forward, +Y right: a mirror image */
}

static SinewSkeleton *z_up_skeleton(Creature creature) {
    Joints joints;
    creature_joints(&joints, creature);
    int parents[MOST_TEST_JOINTS];
    Transform rest[MOST_TEST_JOINTS];
    const char *names[MOST_TEST_JOINTS];
    for (int joint = 0; joint < joints.count; joint++) {
        parents[joint] = joints.joints[joint].parent;
        names[joint] = joints.joints[joint].name;
        rest[joint] = transform_identity();
        rest[joint].translation = to_z_up_centimetres(joints.joints[joint].translation);
    }
    return sinew_skeleton_create(&(SinewSkeletonDef){sizeof(SinewSkeletonDef), joints.count, parents, rest,
                                                     names, .up = {0, 0, 1}, .forward = {1, 0, 0},
                                                     .left_handed = true},
                                 NULL);
}

static Vec3 unchanged(Vec3 v) {
    return v;
}

/* Steers both through a turn and a stop, and compares every joint in every frame. */
static void assert_same_walk(Trial *plain, Trial *other, Vec3 (*convert)(Vec3), SinewPoint origin,
                             float tolerance) {
    SinewPlacement root = {origin, q_identity(), 1};
    assert_true(sinew_character_teleport(other->scene.character, &root, NULL));
    for (int frame = 0; frame < 780; frame++) {
        Vec3 target = frame < 240 ? v3(0, 0, 9) : v3(-3, 0, 6);
        SinewPoint there = point_add(origin, convert(target));
        scene_set_target(&plain->scene, "goal", target);
        sinew_character_set_target(other->scene.character, 0, &there, NULL, NULL);
        trial_step(plain, FRAME);
        trial_step(other, FRAME);
        SinewPlacement roots[] = {sinew_character_root(plain->scene.character),
                                  sinew_character_root(other->scene.character)};
        for (int joint = 0; joint < sinew_skeleton_joint_count(plain->skeleton); joint++) {
            Vec3 expected = point_sub(placement_to_world(&roots[0], plain->scene.matrices[joint].origin),
                                      (SinewPoint){0});
            assert_vec3_near(
                point_sub(placement_to_world(&roots[1], other->scene.matrices[joint].origin), origin),
                convert(expected), tolerance);
        }
    }
    assert_above(plain->figures.footfalls[0], 6);
    trial_end(plain);
    trial_end(other);
}

TEST(the_walk_is_the_same_twenty_kilometres_from_the_origin) {
    for (Creature creature = HEXAPOD; creature <= QUADRUPED; creature++) {
        Trial near, far;
        SinewPoint origin = {FAR, -FAR / 10, FAR};
        trial_begin(&near, creature, bumpy_ground(0.1f, NULL, (SinewPoint){0}, false), "");
        trial_begin(&far, creature, bumpy_ground(0.1f, NULL, origin, false), "");
        assert_same_walk(&near, &far, unchanged, origin, 1e-4f);
    }
}

TEST(the_walk_is_the_same_for_a_z_up_left_handed_host_in_centimetres) {
    for (Creature creature = HEXAPOD; creature <= QUADRUPED; creature++) {
        Trial plain, other;
        trial_begin(&plain, creature, bumpy_ground(0.1f, NULL, (SinewPoint){0}, false), "");
        trial_begin_with(&other, z_up_skeleton(creature),
                         bumpy_ground(0.1f, to_z_up_centimetres, (SinewPoint){0}, true), "");
        assert_same_walk(&plain, &other, to_z_up_centimetres, (SinewPoint){0}, 0.1f);
    }
}

TEST(a_teleport_leaves_the_pose_as_it_was) {
    Trial stays, goes;
    trial_begin(&stays, QUADRUPED, NULL, "");
    trial_begin(&goes, QUADRUPED, NULL, "");
    for (int frame = 0; frame < 200; frame++) {
        float along = 0.015f * (float)frame;
        SinewPlacement away = {{100, 5, 0.015 - along}, q_about(v3(0, 1, 0), SN_PI), 1};
        if (frame == 100)
            assert_true(sinew_character_teleport(goes.scene.character, &away, NULL));
        trial_set_root(&stays, v3(0, 0, along), 0);
        trial_set_root(&goes, frame < 100 ? v3(0, 0, along) : v3(100, 5, -along), frame < 100 ? 0 : 180);
        trial_step(&stays, FRAME);
        trial_step(&goes, FRAME);
        for (int joint = 0; joint < sinew_skeleton_joint_count(stays.skeleton); joint++)
            assert_quat_near(goes.scene.pose[joint].rotation, stays.scene.pose[joint].rotation, 0.1);
    }
    trial_end(&stays);
    trial_end(&goes);
}

TEST(a_root_that_jumps_or_stalls_leaves_the_feet_under_the_body) {
    Trial trial;
    trial_begin(&trial, BIPED, SWEPT({-5, 0}, {5, 0}, {5, 7}, {25, 7}), "");
    trial_run(&trial, 0.2f);
    trial_set_root(&trial, v3(2, 7, 12), 90);
    trial_step(&trial, FRAME);
    assert_vec3_near(trial_joint(&trial, "foot_l"), v3(2, 7.1f, 11.93f), 0.05);
    scene_set_target(&trial.scene, "goal", v3(20, 7, 12));
    trial_run(&trial, 2);
    trial_step(&trial, 30);
    assert_below(trial.body.position.x, 5);
    assert_below(trial.figures.miss, 1e-3);
    trial_end(&trial);
}

TEST(a_scaled_root_walks_as_a_larger_creature) {
    Trial trial;
    trial_begin(&trial, BIPED, NULL, "");
    assert_true(
        sinew_character_set_root(trial.scene.character, &(SinewPlacement){{0}, q_identity(), 3}, NULL));
    assert_true(FOLLOW(&trial, {0, 0, 0}, {0, 0, 18}));
    assert_near(trial.body.position.y, 3, 0.06);
    assert_between(trial.figures.footfalls[0], 5, 8);
    assert_below(trial.figures.slip, 3e-3);
    trial_end(&trial);
}

TEST(a_weight_blends_with_the_incoming_pose) {
    Trial full, half;
    trial_begin(&full, BIPED, NULL, "");
    trial_begin(&half, BIPED, NULL, ", 'weight': 0.5");
    scene_set_target(&full.scene, "goal", v3(0, 0, 9));
    scene_set_target(&half.scene, "goal", v3(0, 0, 9));
    trial_run(&full, 2);
    trial_run(&half, 2);
    int shin = scene_find(&full.scene, SINEW_JOINT, "shin_l");
    assert_above(degrees_between(full.scene.pose[shin].rotation, q_identity()), 5);
    assert_quat_near(half.scene.pose[shin].rotation,
                     q_slerp(q_identity(), full.scene.pose[shin].rotation, 0.5f), 0.05);
    trial_end(&full);
    trial_end(&half);
}

TEST(a_clip_keeps_the_arms_and_loses_the_legs) {
    Trial trial;
    trial_begin(&trial, BIPED, NULL, "");
    Quat wave = q_about(v3(0, 0, 1), 1);
    int arm = scene_find(&trial.scene, SINEW_JOINT, "upper_arm_l");
    trial.scene.input[arm].rotation =
        trial.scene.input[scene_find(&trial.scene, SINEW_JOINT, "thigh_l")].rotation = wave;
    trial.scene.input[scene_find(&trial.scene, SINEW_JOINT, "shin_r")].translation.y = -0.6f;
    assert_true(FOLLOW(&trial, {0, 0, 0}, {0, 0, 4}));
    assert_quat_near(trial.scene.pose[arm].rotation, wave, 0.01);
    assert_below(trial.figures.slip, 1e-3);
    assert_below(trial.figures.sink, 1e-3);
    trial_end(&trial);
}

TEST(goals_only_leaves_the_legs_and_gives_where_the_feet_belong) {
    Trial solved, goals;
    trial_begin(&solved, BIPED, NULL, "");
    trial_begin(&goals, BIPED, NULL, ", 'goals_only': true");
    scene_set_target(&solved.scene, "goal", v3(2, 0, 9));
    scene_set_target(&goals.scene, "goal", v3(2, 0, 9));
    int foot = scene_find(&solved.scene, SINEW_JOINT, "foot_l"),
        shin = scene_find(&solved.scene, SINEW_JOINT, "shin_l");
    for (int frame = 0; frame < 200; frame++) {
        trial_step(&solved, FRAME);
        trial_step(&goals, FRAME);
        assert_memory_equal(&goals.scene.pose[shin], &goals.scene.input[shin], sizeof(Transform));
        assert_vec3_near(trial_joint(&goals, "pelvis"), trial_joint(&solved, "pelvis"), 1e-3);
        assert_vec3_near(point_sub(goals.feet[0].position, (SinewPoint){0}), trial_joint(&solved, "foot_l"),
                         2e-3);
        Quat root = sinew_character_root(solved.scene.character).rotation;
        assert_quat_near(goals.feet[0].rotation, q_mul(root, m_rotation(&solved.scene.matrices[foot])), 0.1);
    }
    trial_end(&solved);
    trial_end(&goals);
}

TEST(two_walkers_share_one_skeleton) {
    static const TestJoint pair[] = {
        {"scene", -1, {0, 0, 0}},      {"a", 0, {-1, 1, 0}},           {"a_hip_l", 1, {0.1f, 0, 0}},
        {"", 2, {0, -0.5f, 0.05f}},    {"a_l", 3, {0, -0.5f, -0.05f}}, {"a_hip_r", 1, {-0.1f, 0, 0}},
        {"", 5, {0, -0.5f, 0.05f}},    {"a_r", 6, {0, -0.5f, -0.05f}}, {"b", 0, {1, 1, 0}},
        {"b_hip_l", 8, {0.1f, 0, 0}},  {"", 9, {0, -0.5f, 0.05f}},     {"b_l", 10, {0, -0.5f, -0.05f}},
        {"b_hip_r", 8, {-0.1f, 0, 0}}, {"", 12, {0, -0.5f, 0.05f}},    {"b_r", 13, {0, -0.5f, -0.05f}}};
#define WALKER(body)                                                                                         \
    "{'type': 'walker', 'name': '" body "', 'body': '" body "', 'target': '" body "', 'moves_root': false, " \
    "'legs': [{'root': '" body "_hip_l', 'tip': '" body "_l'}, {'root': '" body "_hip_r', 'tip': '" body     \
    "_r'}]}"
    SinewSkeleton *skeleton = test_skeleton(pair, SN_COUNT(pair));
    Scene scene = scene_create(skeleton, "{'version': 1, 'sets': [{'name': 'Walk', 'processors': [" WALKER(
                                             "a") ", " WALKER("b") "]}]}");
    scene_set_target(&scene, "a", v3(-4, 0, 3));
    scene_set_target(&scene, "b", v3(2, 0, -3));
    for (int frame = 0; frame < 540; frame++)
        scene_update(&scene, FRAME);
    assert_vec3_near(scene_position(&scene, "a"), v3(-4, 1, 3), 0.06);
    assert_vec3_near(scene_position(&scene, "b"), v3(2, 1, -3), 0.06);
    assert_vec3_near(scene_position(&scene, "b_l"), v3(2, 0, -3), 0.2);
    assert_near(scene_position(&scene, "a_r").y, 0, 1e-3);
    scene_destroy(&scene);
    sinew_skeleton_destroy(skeleton);
}

TEST(a_skeleton_without_legs_and_a_path_off_the_ground_are_refused) {
    SinewError error;
    SinewSkeleton *stick = test_skeleton((TestJoint[]){{"a", -1, {0, 0, 0}}, {"b", 0, {0, 0, 1}}}, 2);
    assert_null(test_rig(stick, "{'version': 1, 'sets': [{'name': 'W', 'processors': [{'type': 'walker'}]}]}",
                         &error));
    assert_contains(error.message, "found no legs");
    sinew_skeleton_destroy(stick);
    Trial trial;
    trial_begin(&trial, BIPED, SWEPT({-5, 0}, {5, 0}), "");
    SinewRoute route = {sizeof route, (SinewPoint[]){{0, 50, 0}, {0, 0, 40}}, 2};
    assert_false(sinew_walker_start(trial.scene.character, 0, trial.scene.frame.ground, &route, &error));
    assert_contains(error.message, "point 2 of the path is off the ground");
    trial_end(&trial);
}

TEST_MAIN(cmocka_unit_test(the_walk_is_the_same_twenty_kilometres_from_the_origin),
          cmocka_unit_test(the_walk_is_the_same_for_a_z_up_left_handed_host_in_centimetres),
          cmocka_unit_test(a_teleport_leaves_the_pose_as_it_was),
          cmocka_unit_test(a_root_that_jumps_or_stalls_leaves_the_feet_under_the_body),
          cmocka_unit_test(a_scaled_root_walks_as_a_larger_creature),
          cmocka_unit_test(a_weight_blends_with_the_incoming_pose),
          cmocka_unit_test(a_clip_keeps_the_arms_and_loses_the_legs),
          cmocka_unit_test(goals_only_leaves_the_legs_and_gives_where_the_feet_belong),
          cmocka_unit_test(two_walkers_share_one_skeleton),
          cmocka_unit_test(a_skeleton_without_legs_and_a_path_off_the_ground_are_refused))
