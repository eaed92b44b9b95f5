/* A miss is measured against the goal itself, on the pose that the update ends with. */
#include "sets/figure.h"
#include "support/creatures.h"

#include <stdio.h>

#define LEAN "{'type': 'offset', 'joint': 'spine', 'angles': [0, 25, 0], 'depth': 1}"

static SinewOutcome first_outcome(const Scene *scene) {
    return sinew_character_outcome(scene->character, 0);
}

TEST(a_look_that_a_limit_stops_reports_the_rest) {
    Scene scene = figure_scene(ONE("{'type': 'look_at', 'tip': 'head', 'target': 't', 'max_yaw': 60}"));
    scene_set_target(&scene, "t", v3(5, 1.6f, 0));
    scene_update(&scene, 0.1f);
    assert_near(first_outcome(&scene).turn_miss, 30, 0.01);
    figure_destroy(&scene);
}

TEST(a_later_processor_counts) {
    static const char *const rigs[] = {
        ONE("{'type': 'two_bone', 'root': 'left_upper_arm', 'tip': 'left_hand', 'target': 't'}," LEAN),
        ONE("{'type': 'chain', 'root': 'left_upper_arm', 'tip': 'left_hand', 'target': 't'}," LEAN),
        ONE("{'type': 'grip', 'root': 'left_upper_arm', 'tip': 'left_hand', 'target': 't', "
            "'rotation_weight': 0}," LEAN),
        ONE("{'type': 'full_body', 'left_hand': 't'}," LEAN)};
    Vec3 target = {0.3f, 1.3f, 0.3f};
    for (int i = 0; i < SN_COUNT(rigs); i++) {
        Scene scene = figure_scene(rigs[i]);
        scene_set_target(&scene, "t", target);
        scene_update(&scene, 0.1f);
        assert_above(first_outcome(&scene).miss, 0.15);
        assert_near(first_outcome(&scene).miss, v3_distance(scene_position(&scene, "left_hand"), target),
                    1e-5);
        scene_set(&scene, "offset.weight", 0);
        scene_update(&scene, 0.1f);
        assert_below(first_outcome(&scene).miss, 1e-3);
        figure_destroy(&scene);
    }
}

TEST(so_does_one_of_a_later_stage_in_a_later_call) {
    Scene scene =
        figure_scene(ONE("{'type': 'look_at', 'tip': 'head', 'target': 't'},"
                         "{'type': 'spring', 'root': 'neck', 'wind': [50, 0, 0], 'elasticity': 1}"));
    Vec3 target = {0, 1.6f, 5};
    scene_set_target(&scene, "t", target);
    for (int frame = 0; frame < 30; frame++) {
        for (unsigned stage = SINEW_STAGE_BODY; stage <= SINEW_STAGE_SECONDARY; stage *= 2) {
            scene.frame.stages = stage;
            SinewJob job = {
                sizeof job,         scene.character,           0.02f, .input = stage > 1 ? scene.pose : NULL,
                .pose = scene.pose, .matrices = scene.matrices};
            assert_true(sinew_update(&scene.frame, &job, 1, NULL));
        }
    }
    float off = v3_angle(carried_direction(&scene, "head", v3(0, 0, 1)),
                         v3_sub(target, scene_position(&scene, "head")));
    assert_above(off * SN_DEGREES, 0.5);
    assert_near(first_outcome(&scene).turn_miss, off * SN_DEGREES, 1e-2);
    figure_destroy(&scene);
}

TEST(a_foot_that_is_moved_after_it_was_planted_misses) {
    const char *const types[] = {"walker", "foot_placement"};
    for (int i = 0; i < SN_COUNT(types); i++) {
        char text[256];
        snprintf(
            text, sizeof text,
            ONE("{'type': '%s'}, {'type': 'offset', 'joint': 'thigh_l', 'angles': [20, 0, 0], 'depth': 1}"),
            types[i]);
        SinewSkeleton *skeleton = creature_skeleton(BIPED);
        Scene scene = scene_create(skeleton, text);
        scene_set(&scene, "offset.weight", 0);
        for (int frame = 0; frame < 30; frame++)
            scene_update(&scene, 0.1f);
        assert_below(first_outcome(&scene).miss, 0.005);
        Vec3 planted = scene_position(&scene, "foot_l");
        scene_set(&scene, "offset.weight", 1);
        scene_update(&scene, 0);
        float moved = v3_distance(scene_position(&scene, "foot_l"), planted);
        assert_above(moved, 0.25);
        assert_near(first_outcome(&scene).miss, moved, 0.005);
        scene_destroy(&scene);
        sinew_skeleton_destroy(skeleton);
    }
}

TEST(a_body_without_legs_is_warned_of) {
    Scene scene = figure_scene(ONE("{'type': 'full_body'}"));
    assert_contains(sinew_rig_warning(scene.rig, 0), "the hips and legs stay as they are");
    figure_destroy(&scene);
}

TEST_MAIN(cmocka_unit_test(a_look_that_a_limit_stops_reports_the_rest),
          cmocka_unit_test(a_later_processor_counts),
          cmocka_unit_test(so_does_one_of_a_later_stage_in_a_later_call),
          cmocka_unit_test(a_foot_that_is_moved_after_it_was_planted_misses),
          cmocka_unit_test(a_body_without_legs_is_warned_of))
