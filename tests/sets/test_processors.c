#include "sets/figure.h"

static const Vec3 X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1};

/* Turns a joint of the incoming pose about an axis of model space at rest. */
static void pose_joint(Scene *scene, int joint, Vec3 axis, float degrees) {
    Matrix rest[64];
    sinew_pose_matrices(scene->skeleton, sinew_skeleton_rest(scene->skeleton), rest);
    Quat turn = q_about(q_unrotate(m_rotation(&rest[joint]), axis), degrees * SN_RADIANS);
    scene->input[joint].rotation = q_mul(scene->input[joint].rotation, turn);
}

TEST(an_offset_in_the_characters_axes_ignores_bone_axes) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        Scene scene = scene_create(figure_with(seed, v3(seed == 3 ? -1 : 1, 1, 1)),
                                   ONE("{'type': 'offset', 'joint': 'neck', 'space': 'character', "
                                       "'position': [0, 0, 0.1], 'angles': [90, 0, 0]}"));
        scene_update(&scene, 0);
        assert_vec3_near(scene_position(&scene, "head"), v3(0, 1.5f, 0.168f + 0.1f), 1e-5);
        figure_destroy(&scene);
    }
}

TEST(copy_transform_matches_follows_and_repeats) {
    Scene scene =
        scene_create(figure_with(5, v3(1, 1, 1)),
                     ONE("{'type': 'copy_transform', 'joint': 'prop', 'target': {'joint': 'left_hand'}},"
                         "{'type': 'copy_transform', 'name': 'b', 'joint': 'head', 'target': {'joint': "
                         "'left_upper_arm'}, 'mode': 'follow'},"
                         "{'type': 'copy_transform', 'name': 'c', 'joint': 'right_upper_arm', 'target': "
                         "{'joint': 'left_upper_arm'}, 'mode': 'local', 'rotation_weight': 0.5}"));
    pose_joint(&scene, 6, Y, 90);
    scene_update(&scene, 0);
    assert_vec3_near(scene_position(&scene, "prop"), v3(0.2f, 1.45f, -0.6f), 1e-5);
    assert_quat_near(m_rotation(&scene.matrices[13]), m_rotation(&scene.matrices[8]), 0.01);
    assert_vec3_near(scene_position(&scene, "head"), v3(0.2f, 1.6f, 0.2f), 1e-5);
    assert_vec3_near(carried_direction(&scene, "head", Z), X, 1e-5);
    assert_vec3_near(carried_direction(&scene, "right_hand", Z), v3_unit(v3(1, 0, 1)), 1e-5);
    figure_destroy(&scene);
    assert_contains(
        figure_refusal(ONE("{'type': 'copy_transform', 'joint': 'prop', 'target': 't', 'mode': 'local'}")),
        "from a joint");
}

TEST(twist_spreads_from_either_end_and_leaves_the_hand) {
    for (uint64_t seed = 0; seed < 3; seed++) {
        Scene scene = scene_create(figure_with(seed, v3(1, 1, 1)),
                                   ONE("{'type': 'twist', 'root': 'left_lower_arm', 'tip': 'left_hand'},"
                                       "{'type': 'twist', 'name': 'b', 'root': 'right_upper_arm', 'tip': "
                                       "'right_hand', 'from': 'root', 'share': 0.25}"));
        pose_joint(&scene, 8, X, 90);
        pose_joint(&scene, 8, Z, 30);
        pose_joint(&scene, 9, X, 120);
        scene_update(&scene, 0);
        assert_vec3_near(carried_direction(&scene, "left_twist", Y), v3_unit(v3(0, 1, 1)), 1e-5);
        assert_near(v3_angle_about(Y, carried_direction(&scene, "right_lower_arm", Y), X) * SN_DEGREES, 30,
                    0.01);
        assert_near(v3_angle_about(Y, carried_direction(&scene, "right_hand", Y), X) * SN_DEGREES, 120, 0.01);
        assert_vec3_near(scene_position(&scene, "right_hand"), v3(-0.8f, 1.45f, 0), 1e-5);
        figure_destroy(&scene);
    }
}

TEST(a_grip_is_the_same_on_any_bone_axes) {
    for (uint64_t seed = 0; seed < 5; seed++) {
        Scene scene =
            scene_create(figure_with(seed, v3(1, 1, 1)),
                         ONE("{'type': 'grip', 'root': 'left_upper_arm', 'tip': 'left_hand', 'target': 't', "
                             "'offset': [0.25, 0, 0], 'palm': [-1, 0, 0]},"
                             "{'type': 'grip', 'name': 'b', 'root': 'right_upper_arm', 'tip': 'right_hand', "
                             "'target': 't', 'offset': [-0.25, 0, 0], 'palm': [1, 0, 0]}"));
        scene_set_target(&scene, "t", v3(0, 1.2f, 0.45f));
        scene_update(&scene, 0);
        assert_vec3_near(scene_position(&scene, "left_hand"), v3(0.174f, 1.2f, 0.378f), 1e-4);
        assert_vec3_near(scene_position(&scene, "right_hand"), v3(-0.174f, 1.2f, 0.378f), 1e-4);
        assert_vec3_near(carried_direction(&scene, "left_hand", v3(0, -1, 0)), v3(-1, 0, 0), 1e-4);
        assert_vec3_near(carried_direction(&scene, "right_hand", v3(0, -1, 0)), X, 1e-4);
        assert_vec3_near(carried_direction(&scene, "right_hand", Z), Y, 1e-4);
        assert_below(scene_position(&scene, "left_lower_arm").y, 1.25);
        figure_destroy(&scene);
    }
}

/* A wall across z = *context, on surface 1, which rises with it. */
static void cast_wall(void *context, const SinewRay *rays, SinewHit *hits, int count) {
    for (int i = 0; i < count; i++) {
        float distance = (((Vec3 *)context)->z - (float)rays[i].origin.z) / rays[i].direction.z;
        hits[i] = (SinewHit){distance <= rays[i].length ? distance : -1, {0, 0, -1}, 1};
    }
}

static bool place_wall(void *context, uint32_t surface, SinewPlacement *placement) {
    const Vec3 *at = context;
    *placement = (SinewPlacement){{at->x, at->y, at->z}, q_identity(), 1};
    return surface == 1;
}

TEST(a_reach_fades_onto_a_wall_holds_on_and_lets_go) {
    Scene scene =
        figure_scene(ONE("{'type': 'reach', 'root': 'left_upper_arm', 'tip': 'left_hand', 'hold': true}"));
    Vec3 wall = {0, 0, 2};
    scene.frame.ground = &(SinewGround){sizeof(SinewGround), &wall, cast_wall, .place = place_wall};
    run_for(&scene, 0.5f, 60);
    assert_memory_equal(scene.pose, scene.input, sizeof(Transform) * SN_COUNT(figure_joints));
    wall.z = 0.4f;
    scene_update(&scene, 1.0f / 60);
    assert_vec3_near(scene_position(&scene, "left_hand"), v3(0.8f, 1.45f, 0), 0.03);
    run_for(&scene, 0.5f, 60);
    assert_vec3_near(scene_position(&scene, "left_hand"), v3(0.2f, 1.378f, 0.376f), 1e-4);
    assert_vec3_near(carried_direction(&scene, "left_hand", v3(0, -1, 0)), Z, 1e-4);
    wall.y = 0.2f;
    scene_update(&scene, 1.0f / 60);
    assert_vec3_near(scene_position(&scene, "left_hand"), v3(0.2f, 1.578f, 0.376f), 1e-4);
    wall.z = 3;
    run_for(&scene, 0.5f, 60);
    assert_vec3_near(scene_position(&scene, "left_hand"), v3(0.8f, 1.45f, 0), 1e-6);
    figure_destroy(&scene);
}

TEST_MAIN(cmocka_unit_test(an_offset_in_the_characters_axes_ignores_bone_axes),
          cmocka_unit_test(copy_transform_matches_follows_and_repeats),
          cmocka_unit_test(twist_spreads_from_either_end_and_leaves_the_hand),
          cmocka_unit_test(a_grip_is_the_same_on_any_bone_axes),
          cmocka_unit_test(a_reach_fades_onto_a_wall_holds_on_and_lets_go))
