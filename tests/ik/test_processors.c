/* two_bone and chain inside a rig. */
#include "ik/bones.h"
#include "support/scene.h"

#include <stdio.h>

#define RIG(limits, processors) \
    "{'version': 1, 'limits': {" limits "}, 'sets': [{'name': 'IK', 'processors': [" processors "]}]}"
#define LIMB(more) "{'type': 'two_bone', 'root': 'hip', 'tip': 'ankle', 'target': 'foot'" more "}"
#define CHAIN(more) "{'type': 'chain', 'root': 'hip', 'tip': 'ankle', 'target': 'foot'" more "}"
#define POLE ", 'pole': 'ahead'"

enum { PELVIS, HIP, KNEE, ANKLE, TAIL };
static const Vec3 X = {1, 0, 0}, Z = {0, 0, 1}, CROUCH = {0, 0.2f, 0}, AHEAD = {0, 0.5f, 1};
static const TestJoint leg_joints[] = {{"pelvis", -1, {0, 1, 0}},
                                       {"hip", PELVIS, {0, 0, 0}},
                                       {"knee", HIP, {0, -0.5f, 0}},
                                       {"ankle", KNEE, {0, -0.5f, 0}},
                                       {"tail", PELVIS, {0, 0, -0.5f}}};

static Scene leg_scene(const char *rig) {
    Scene scene = scene_create(test_skeleton(leg_joints, SN_COUNT(leg_joints)), rig);
    scene_set_target(&scene, "foot", CROUCH);
    if (strstr(rig, "ahead"))
        scene_set_target(&scene, "ahead", AHEAD);
    return scene;
}

static void finish(Scene *scene) {
    scene_destroy(scene);
    sinew_skeleton_destroy((SinewSkeleton *)scene->skeleton);
}

static SinewOutcome outcome_of(const Scene *scene) {
    return sinew_character_outcome(scene->character, 0);
}

TEST(weights_blend_rotations_and_zero_changes_no_bit) {
    const char *const rigs[] = {
        RIG("", LIMB(POLE)),
        RIG("'knee': {'type': 'hinge', 'axis': [1, 0, 0], 'min': 0, 'max': 150}", CHAIN(""))};
    for (int i = 0; i < 2; i++) {
        Scene scene = leg_scene(rigs[i]);
        scene_set(&scene, "IK.weight", 0);
        scene_update(&scene, 0);
        assert_memory_equal(scene.pose, scene.input, SN_COUNT(leg_joints) * sizeof(Transform));
        scene_set(&scene, "IK.weight", 0.5f);
        scene_update(&scene, 0);
        assert_quat_near(scene.pose[KNEE].rotation, about(X, 36.87f), 0.05);
        assert_vec3_near(scene_position(&scene, "ankle"), v3(0, 0.0513f, 0), 1e-4);
        assert_near(outcome_of(&scene).miss, 0.1487, 1e-4);
        finish(&scene);
    }
}

TEST(the_tip_arrives_whatever_came_before_it_in_the_frame) {
    Scene scene =
        leg_scene(RIG("", LIMB(POLE) ", {'type': 'offset', 'joint': 'pelvis', 'position': [0, -0.1, 0]}"));
    for (int change = 0; change < 3; change++) {
        if (change == 1)
            scene.input[KNEE].translation.y = -0.6f;
        for (int j = HIP; j <= ANKLE && change == 2; j++)
            scene.input[j].rotation = q_nlerp(about(X, 25.0f * (float)j), about(Z, -40), 0.5f);
        scene_update(&scene, 0);
        assert_near(scene_position(&scene, "hip").y, 0.9, 1e-6);
        assert_vec3_near(scene_position(&scene, "ankle"), CROUCH, 1e-4);
    }
    finish(&scene);
}

TEST(of_two_layers_the_later_wins) {
    Scene scene =
        leg_scene(RIG("", LIMB("") ", {'type': 'chain', 'root': 'hip', 'tip': 'ankle', 'target': 'step'}"));
    scene_update(&scene, 0);
    assert_vec3_near(scene_position(&scene, "ankle"), CROUCH, 1e-4);
    assert_near(sinew_character_outcome(scene.character, 1).weight, 0, 0);
    scene_set_target(&scene, "step", v3(0.2f, 0.4f, 0.3f));
    scene_update(&scene, 0);
    assert_vec3_near(scene_position(&scene, "ankle"), v3(0.2f, 0.4f, 0.3f), 1e-4);
    finish(&scene);
}

TEST(a_straight_leg_with_no_usable_pole_bends_forwards_or_as_told) {
    Scene scene = leg_scene(RIG("", LIMB(POLE)));
    scene_set_target(&scene, "ahead", v3(0, -1, 0));
    scene_update(&scene, 0);
    assert_vec3_near(scene_position(&scene, "knee"), v3(0, 0.6f, 0.3f), 1e-4);
    finish(&scene);
    scene = leg_scene(RIG("", LIMB(", 'bend': [-1, 0, 0]")));
    scene_update(&scene, 0);
    assert_vec3_near(scene_position(&scene, "knee"), v3(-0.3f, 0.6f, 0), 1e-4);
    finish(&scene);
}

static SinewSkeleton *skeleton_of(const Bones *bones) {
    SinewError error;
    SinewSkeleton *skeleton = sinew_skeleton_create(
        &(SinewSkeletonDef){sizeof(SinewSkeletonDef), bones->count, bones->parents, bones->joints}, &error);
    assert_done(skeleton, &error);
    return skeleton;
}

TEST(a_told_side_overrules_an_accidental_bend_at_rest) {
    const TestJoint joints[] = {
        {"hip", -1, {0, 1, 0}}, {"knee", 0, {0.015f, -0.5f, 0}}, {"ankle", 1, {-0.015f, -0.5f, 0}}};
    for (int told = 0; told < 2; told++) {
        Scene scene = scene_create(test_skeleton(joints, 3),
                                   told ? RIG("", LIMB(", 'bend': [0, 0, 1]")) : RIG("", LIMB("")));
        scene_set_target(&scene, "foot", CROUCH);
        scene_update(&scene, 0);
        assert_vec3_near(scene_position(&scene, "ankle"), CROUCH, 1e-4);
        assert_vec3_near(scene_position(&scene, "knee"), told ? v3(0, 0.6f, 0.3f) : v3(0.3f, 0.6f, 0), 0.02);
        finish(&scene);
    }
}

static void set_pose_target(const Scene *scene, SinewCharacter *character, const char *name, Vec3 at,
                            Quat rotation) {
    assert_true(sinew_character_set_target(character, scene_find(scene, SINEW_TARGET, name),
                                           &(SinewPoint){at.x, at.y, at.z}, &rotation, NULL));
}

TEST(any_scale_above_the_root_is_exact) {
    const char *const rigs[] = {
        RIG("", "{'type': 'two_bone', 'root': '#2', 'tip': '#4', 'target': 't', 'pole': 'p'}"),
        RIG("",
            "{'type': 'chain', 'root': '#2', 'goals': [{'joint': '#4', 'target': 't', 'type': 'pose'}]}")};
    const float sizes[] = {1, 0.01f, 300};
    Random random = {30};
    for (int i = 0; i < 600; i++) {
        Bones bones = random_chain(&random, 5, MIRRORED);
        bones.joints[0].scale = v3_scale(random_scale(&random, UNEVEN), sizes[i % 3]);
        bones.joints[0].translation = v3_zero();
        bones.joints[1].scale = random_scale(&random, UNEVEN);
        Scene scene = scene_create(skeleton_of(&bones), rigs[i % 2]);
        for (int j = 2; j < 5; j++)
            bones.joints[j].rotation = random_rotation(&random);
        set_pose_target(&scene, scene.character, "t", tip_of(&bones), rotation_of(&bones, 4));
        scene_update(&scene, 0);
        assert_vec3_near(scene.matrices[4].origin, tip_of(&bones), 1e-4 * sizes[i % 3]);
        assert_quat_near(m_rotation(&scene.matrices[4]), rotation_of(&bones, 4), 0.05);
        assert_below(outcome_of(&scene).miss, 1e-4 * sizes[i % 3]);
        assert_below(outcome_of(&scene).turn_miss, 0.05);
        finish(&scene);
    }
}

TEST(a_limb_under_a_joint_scaled_to_nothing_is_left_alone) {
    const char *const rigs[] = {RIG("", LIMB(POLE)), RIG("", CHAIN(POLE))};
    for (int i = 0; i < 2; i++) {
        Scene scene = leg_scene(rigs[i]);
        scene.input[PELVIS].scale = v3_zero();
        scene_update(&scene, 0);
        assert_memory_equal(scene.pose, scene.input, SN_COUNT(leg_joints) * sizeof(Transform));
        assert_near(outcome_of(&scene).miss, 0.8, 1e-6);
        finish(&scene);
    }
}

TEST(matched_targets_reproduce_any_pose) {
    const char *const options[] = {"", ", 'pole_angle': 70", ", 'pole_angle': 'rest'", ", 'soften': 0.2"};
    Random random = {31};
    for (int i = 0; i < 400; i++) {
        char rig[256];
        snprintf(rig, sizeof rig,
                 RIG("", "{'type': 'two_bone', 'root': '#1', 'tip': '#4', 'target': 't', 'pole': 'p'%s}"),
                 options[i % 4]);
        Bones bones = random_chain(&random, 5, (Scaling)(i % 3));
        Scene scene = scene_create(skeleton_of(&bones), rig);
        SinewPlacement root = {{20000, 5, -3}, random_rotation(&random), 2};
        assert_true(sinew_character_set_root(scene.character, &root, NULL));
        for (int j = 0; j < 5; j++)
            scene.input[j].rotation = bones.joints[j].rotation = random_rotation(&random);
        assert_true(sinew_character_match(scene.character, 0, scene.input, NULL));
        scene_update(&scene, 0);
        assert_near(outcome_of(&scene).weight, 1, 0);
        for (int j = 0; j < 5; j++) {
            assert_vec3_near(scene.matrices[j].origin, place_of(&bones, j), 1e-3);
            assert_quat_near(scene.pose[j].rotation, scene.input[j].rotation, 0.1);
        }
        finish(&scene);
    }
}

TEST(a_resting_angle_still_follows_its_pole) {
    Scene scene = leg_scene(RIG("", LIMB(POLE ", 'pole_angle': 'rest'")));
    scene_set_target(&scene, "ahead", v3(1, 0.5f, 0));
    scene_update(&scene, 0);
    assert_vec3_near(scene_position(&scene, "knee"), v3(0, 0.6f, 0.3f), 1e-4);
    scene_set_target(&scene, "ahead", AHEAD);
    scene_update(&scene, 0);
    assert_vec3_near(scene_position(&scene, "knee"), v3(-0.3f, 0.6f, 0), 1e-4);
    finish(&scene);
}

TEST(a_capped_chain_turns_no_faster_and_then_arrives) {
    Scene scene = leg_scene(RIG("", CHAIN(", 'start': 'previous', 'max_speed': 60")));
    scene_set_target(&scene, "foot", v3(0.5f, 0.6f, 0.3f));
    Quat last[2] = {q_identity(), q_identity()};
    for (int frame = 0; frame < 180; frame++) {
        scene_update(&scene, 1.0f / 60);
        for (int j = 0; j < 2; j++) {
            assert_between(degrees_between(scene.pose[HIP + j].rotation, last[j]), frame == 0 && j ? 0.99 : 0,
                           1.01);
            last[j] = scene.pose[HIP + j].rotation;
        }
    }
    assert_below(outcome_of(&scene).miss, 1e-4);
    scene_set(&scene, "IK.weight", 0);
    scene_update(&scene, 1.0f / 60);
    scene_set(&scene, "IK.weight", 1);
    scene_update(&scene, 1.0f / 60);
    assert_quat_near(scene.pose[KNEE].rotation, q_identity(), 1.01);
    finish(&scene);
}

TEST(a_chain_does_not_bend_at_a_twist_joint) {
    const TestJoint joints[] = {{"hip", -1, {0, 1, 0}},
                                {"thigh_twist", 0, {0, -0.25f, 0}},
                                {"knee", 1, {0, -0.25f, 0}},
                                {"ankle", 2, {0, -0.5f, 0}}};
    Scene scene = scene_create(test_skeleton(joints, 4), RIG("", CHAIN(POLE)));
    scene_set_target(&scene, "foot", CROUCH);
    scene_set_target(&scene, "ahead", AHEAD);
    scene_update(&scene, 0);
    assert_vec3_near(scene_position(&scene, "knee"), v3(0, 0.6f, 0.3f), 1e-4);
    finish(&scene);
}

TEST(something_else_may_turn_a_joint_inside_the_limb) {
    const TestJoint joints[] = {{"hip", -1, {0, 1, 0}},
                                {"twist", 0, {0, -0.25f, 0}},
                                {"knee", 1, {0, -0.25f, 0}},
                                {"ankle", 2, {0, -0.5f, 0}}};
#define TWIST "{'type': 'offset', 'joint': 'twist', 'rotation': [0, 0.6, 0, 0.8]}, "
    const char *const rigs[] = {RIG("", TWIST LIMB("")), RIG("", TWIST CHAIN(""))};
    for (int i = 0; i < 2; i++) {
        Scene scene = scene_create(test_skeleton(joints, 4), rigs[i]);
        scene_set_target(&scene, "foot", CROUCH);
        scene_update(&scene, 0);
        assert_null(sinew_rig_warning(scene.rig, 0));
        assert_vec3_near(scene_position(&scene, "ankle"), CROUCH, 1e-4);
        finish(&scene);
    }
}

TEST(a_chain_of_a_thousand_bones_arrives) {
    enum { COUNT = 1001 };
    static TestJoint joints[COUNT];
    for (int j = 0; j < COUNT; j++)
        joints[j] = (TestJoint){j == 0           ? "hip"
                                : j == COUNT - 1 ? "ankle"
                                                 : NULL,
                                j - 1,
                                {0, j ? 0.001f : 0, 0}};
    Scene scene = scene_create(test_skeleton(joints, COUNT), RIG("", CHAIN("")));
    Random random = {34};
    for (int i = 0; i < 40; i++) {
        Vec3 target = v3_scale(i % 4 ? random_direction(&random) : v3(0, 1, 0), 0.025f * (float)i);
        scene_set_target(&scene, "foot", target);
        scene_update(&scene, 0);
        assert_vec3_near(scene_position(&scene, "ankle"), target, 1e-4);
    }
    finish(&scene);
}

TEST(a_bad_set_up_names_its_joint) {
    const char *const cases[][2] = {
        {RIG("'knee': {'type': 'hinge', 'axis': [1, 0, 0], 'min': 9, 'max': 5}", ""),
         "limit of \"knee\": the limit's minimum is above"},
        {RIG("'knee': {'type': 'hinge', 'min': 0}", ""), "limit of \"knee\": the limit needs an \"axis\""},
        {RIG("'knee': {'min': 0}", ""), "need a \"type\""},
        {RIG("'knee': {'type': 'cone'}", ""), "needs an \"angle\""},
        {RIG("'knee': {'stifness': 1}", ""), "did you mean \"stiffness\""},
        {RIG("'kne': {}", ""), "did you mean \"knee\""},
        {RIG("", "{'type': 'two_bone', 'root': 'hip', 'tip': 'tail', 'target': 't'}"),
         "\"tail\" is not below \"hip\""},
        {RIG("", "{'type': 'two_bone', 'root': 'hip', 'tip': 'knee', 'target': 't'}"), "there are 2 joints"},
        {RIG("", LIMB(", 'middle': 'tail'")), "\"tail\" is not between"},
        {RIG("", LIMB(", 'pole': {'joint': 'pelvis'}, 'pole_angle': 'rest'")), "on the line"},
        {RIG("", "{'type': 'chain', 'root': 'hip', 'goals': [{'joint': 'tail', 'target': 't'}]}"),
         "\"tail\" is not below \"hip\""},
        {RIG("", "{'type': 'chain', 'root': 'hip', 'goals': []}"), "a chain needs"},
        {RIG("'hip': {'type': 'fixed'}", CHAIN(POLE)), "cannot turn"}};
    SinewSkeleton *skeleton = test_skeleton(leg_joints, SN_COUNT(leg_joints));
    for (int i = 0; i < SN_COUNT(cases); i++) {
        SinewError error;
        assert_null(test_rig(skeleton, cases[i][0], &error));
        assert_contains(error.message, "test.json, line 1");
        assert_contains(error.message, cases[i][1]);
    }
    sinew_skeleton_destroy(skeleton);
}

static void note_limit(void *context, const SinewPoint *from, const SinewPoint *to, SinewLineKind kind) {
    (void)from;
    float *range = context, angle = (float)atan2(to->x, 0.5 - to->y) * SN_DEGREES;
    if (kind == SINEW_LINE_LIMIT) {
        range[0] = f_min(range[0], angle);
        range[1] = f_max(range[1], angle);
    }
}

TEST(the_drawn_limit_is_the_one_that_holds) {
    Scene scene = leg_scene(RIG("'knee': {'type': 'hinge', 'axis': [0, 0, 1], 'min': -45, 'max': 30}",
                                "{'type': 'chain', 'root': 'knee', 'tip': 'ankle', 'target': 'foot'}"));
    scene.input[KNEE].rotation = about(Z, 20);
    scene_set_target(&scene, "foot", v3(-1, 0.5f, 0));
    scene_update(&scene, 0);
    assert_quat_near(scene.pose[KNEE].rotation, about(Z, -45), 0.05);
    float range[] = {0, 0};
    sinew_character_draw(scene.character, scene.matrices, 0, note_limit, range);
    assert_near(range[0], -45, 0.05);
    assert_near(range[1], 30, 0.05);
    finish(&scene);
}

enum { CROWD = 37, CROWD_JOINTS = 12 };

static float random_share(Random *random) {
    return f_saturate(random_between(random, -0.4f, 1.6f));
}

static void stir(const Scene *scene, SinewCharacter *character, Transform *pose, Random *random) {
    static const char *const shares[] = {"limb.weight",   "limb.soften",        "limb.stretch",
                                         "tree.weight",   "tree.root_mobility", "tree.a.weight",
                                         "tree.b.weight", "tree.c.weight",      "arm.a.weight",
                                         "arm.b.weight",  "arm.rotation_weight"};
    for (int i = 0; i < SN_COUNT(shares); i++)
        assert_true(sinew_character_set(character, scene_find(scene, SINEW_SETTING, shares[i]),
                                        &(float){random_share(random)}, 1, NULL));
    for (int id = 0; id < sinew_rig_count(scene->rig, SINEW_TARGET); id++) {
        Vec3 at = random_vector(random, 2);
        set_pose_target(scene, character, sinew_rig_name(scene->rig, SINEW_TARGET, id), at,
                        random_rotation(random));
        if (random_bits(random) % 8 == 0)
            assert_true(sinew_character_set_target(character, id, NULL, NULL, NULL));
    }
    Scaling scaling = (Scaling)(random_bits(random) % SCALINGS);
    for (int j = 0; j < CROWD_JOINTS; j++) {
        pose[j] = scene->input[j];
        pose[j].rotation = q_mul(pose[j].rotation, q_from_turn(random_vector(random, 1)));
        pose[j].scale = random_scale(random, scaling);
    }
}

static void run_crowd(Scene *scene, int width, Transform poses[CROWD][CROWD_JOINTS]) {
    SinewJob jobs[CROWD];
    Random random = {33};
    for (int i = 0; i < CROWD; i++)
        jobs[i] = (SinewJob){.size = sizeof(SinewJob),
                             .character = sinew_character_create(scene->rig, NULL),
                             .delta_time = 0.1f,
                             .input = poses[i],
                             .pose = poses[i]};
    scene->frame.lane_width = width;
    memset(scene->frame.scratch, width == 1 ? 0 : 0xff, scene->frame.scratch_size);
    for (int frame = 0; frame < 3; frame++) {
        for (int i = 0; i < CROWD; i++)
            stir(scene, jobs[i].character, poses[i], &random);
        assert_true(sinew_update(&scene->frame, jobs, CROWD, NULL));
    }
    for (int i = 0; i < CROWD; i++) {
        for (int j = 0; j < CROWD_JOINTS; j++)
            assert_true(transform_finite(&poses[i][j]));
        sinew_character_destroy(jobs[i].character);
    }
}

TEST(every_width_gives_the_same_bits) {
    Random random = {32};
    for (int round = 0; round < 6; round++) {
        Bones bones = random_chain(&random, CROWD_JOINTS, UNSCALED);
        bones.parents[7] = 1;
        Scene scene =
            scene_create(skeleton_of(&bones),
                         RIG("'#2': {'type': 'hinge', 'axis': [1, 2, 3], 'min': -60, 'max': 170, 'soft': 5, "
                             "'preferred': 30},"
                             "'#3': {'type': 'cone', 'angle': 50, 'min': -20, 'max': 20, 'soft': 8}, '#8': "
                             "{'type': 'twist', 'min': -170, 'max': 170},"
                             "'#9': {'type': 'hinge', 'axis': [0, 1, 0], 'min': -90, 'max': 90}",
                             "{'type': 'chain', 'name': 'tree', 'root': '#0', 'start': 'mean', 'iterations': "
                             "24, 'goals': [{'name': 'a', 'joint': '#6', 'target': 'a', 'type': 'pose'},"
                             " {'name': 'b', 'joint': '#11', 'target': 'b', 'type': 'look_at'}, {'name': "
                             "'c', 'joint': '#3', 'target': 'c'}]},"
                             "{'type': 'chain', 'name': 'arm', 'root': '#1', 'pole': 'b', 'pole_angle': "
                             "'rest', 'restarts': 3, 'start': 'previous', 'max_speed': 900,"
                             " 'goals': [{'name': 'a', 'joint': '#9', 'target': 'c', 'type': 'pose'}, "
                             "{'name': 'b', 'joint': '#9', 'target': 'a', 'type': 'look_at'}]},"
                             "{'type': 'chain', 'root': '#4', 'tip': '#6', 'target': 'b'},"
                             "{'type': 'two_bone', 'name': 'limb', 'root': '#7', 'tip': '#11', 'target': "
                             "'a', 'pole': 'c', 'pole_angle': 20},"
                             "{'type': 'two_bone', 'root': '#3', 'tip': '#5', 'target': 'c', 'pole': 'a'}"));
        static Transform alone[CROWD][CROWD_JOINTS], together[CROWD][CROWD_JOINTS];
        run_crowd(&scene, 1, alone);
        for (int width = 4; width <= 16; width *= 2) {
            run_crowd(&scene, width, together);
            assert_memory_equal(alone, together, sizeof alone);
        }
        finish(&scene);
    }
}

TEST_MAIN(cmocka_unit_test(weights_blend_rotations_and_zero_changes_no_bit),
          cmocka_unit_test(the_tip_arrives_whatever_came_before_it_in_the_frame),
          cmocka_unit_test(of_two_layers_the_later_wins),
          cmocka_unit_test(a_straight_leg_with_no_usable_pole_bends_forwards_or_as_told),
          cmocka_unit_test(a_told_side_overrules_an_accidental_bend_at_rest),
          cmocka_unit_test(any_scale_above_the_root_is_exact),
          cmocka_unit_test(a_limb_under_a_joint_scaled_to_nothing_is_left_alone),
          cmocka_unit_test(matched_targets_reproduce_any_pose),
          cmocka_unit_test(a_resting_angle_still_follows_its_pole),
          cmocka_unit_test(a_capped_chain_turns_no_faster_and_then_arrives),
          cmocka_unit_test(a_chain_does_not_bend_at_a_twist_joint),
          cmocka_unit_test(something_else_may_turn_a_joint_inside_the_limb),
          cmocka_unit_test(a_chain_of_a_thousand_bones_arrives),
          cmocka_unit_test(a_bad_set_up_names_its_joint),
          cmocka_unit_test(the_drawn_limit_is_the_one_that_holds),
          cmocka_unit_test(every_width_gives_the_same_bits))
