#include "processor/compiled.h"
#include "sets/figure.h"

#define MOVE(name, joint, more) "{'type': 'offset', 'name': '" name "', 'joint': '" joint "'" more "}"
#define COPY(name, joint, from, more)                                                                 \
    "{'type': 'copy_transform', 'name': '" name "', 'joint': '" joint "', 'target': {'joint': '" from \
    "'}" more "}"

/* The processors' one-letter names in the order that they run, then the first warning. */
static void expect_order(const char *rig, const char *order, const char *warning) {
    Scene scene = figure_scene(rig);
    char found[16] = {0};
    for (int place = 0; place < scene.rig->processor_count; place++)
        found[place] = scene.rig->processors[scene.rig->schedule[place]].common.name[0];
    assert_string_equal(found, order);
    if (warning)
        assert_contains(sinew_rig_warning(scene.rig, 0), warning);
    else
        assert_null(sinew_rig_warning(scene.rig, 0));
    figure_destroy(&scene);
}

TEST(unrelated_processors_and_those_on_one_joint_keep_list_order) {
    expect_order(ONE(MOVE("a", "left_hand", "") "," MOVE("b", "head", "") "," MOVE("c", "left_hand", "")),
                 "abc", NULL);
}

TEST(ancestors_and_target_joints_move_first_across_sets) {
    expect_order(ONE(MOVE("a", "left_hand", "") "," MOVE("b", "chest", "") "," MOVE("c", "hips", "")), "cba",
                 NULL);
    expect_order(RIG("{'name': 'A', 'processors': [" COPY(
                     "a", "prop", "left_hand",
                     "") "]}, {'name': 'B', 'processors': [" MOVE("b", "left_upper_arm", "") "]}"),
                 "ba", NULL);
}

TEST(depth_comes_before_dependency_with_a_warning) {
    expect_order(ONE(MOVE("a", "head", ", 'depth': 1") "," MOVE("b", "left_hand", "")), "ba", NULL);
    expect_order(ONE(MOVE("a", "chest", ", 'depth': 1") "," MOVE("b", "head", "")), "ba",
                 "A.b depends on A.a");
}

TEST(stages_come_before_depth_and_can_run_in_separate_calls) {
    const char *rig = ONE("{'type': 'spring', 'name': 'a', 'root': 'right_upper_arm', 'depth': -5}," MOVE(
        "b", "chest", ", 'position': [0, 0, 1]"));
    expect_order(rig, "ba", NULL);
    Scene scene = figure_scene(rig);
    for (scene.frame.stages = SINEW_STAGE_BODY; scene.frame.stages <= SINEW_STAGE_SECONDARY;
         scene.frame.stages *= 2) {
        scene_update(&scene, 0.01f);
        memcpy(scene.input, scene.pose, sizeof(Transform) * SN_COUNT(figure_joints));
        assert_near(scene_position(&scene, "chest").z, scene.frame.stages >= SINEW_STAGE_IK, 1e-6);
        assert_near(sinew_character_outcome(scene.character, 0).weight,
                    scene.frame.stages == SINEW_STAGE_SECONDARY, 0);
    }
    figure_destroy(&scene);
}

TEST(a_cycle_is_an_error_within_a_set_and_a_warning_between_sets) {
    assert_contains(figure_refusal(ONE(MOVE("c", "prop", "") "," COPY(
                        "a", "left_hand", "right_hand", "") "," COPY("b", "right_hand", "left_hand", ""))),
                    "cycle: A.a, A.b");
    expect_order(RIG("{'name': 'A', 'processors': [" COPY(
                     "a", "left_hand", "right_hand",
                     "") "]}, {'name': 'B', 'processors': [" COPY("b", "right_hand", "left_hand", "") "]}"),
                 "ab", "cycle: A.a, B.b");
}

TEST_MAIN(cmocka_unit_test(unrelated_processors_and_those_on_one_joint_keep_list_order),
          cmocka_unit_test(ancestors_and_target_joints_move_first_across_sets),
          cmocka_unit_test(depth_comes_before_dependency_with_a_warning),
          cmocka_unit_test(stages_come_before_depth_and_can_run_in_separate_calls),
          cmocka_unit_test(a_cycle_is_an_error_within_a_set_and_a_warning_between_sets))
