/* The main settings do what they say. */
#include "support/trial.h"

/* Heads up +Z and keeps the figures of `seconds` of steady walking. */
static void cruise(Trial *trial, Creature creature, const char *settings, float seconds) {
    trial_begin(trial, creature, NULL, settings);
    scene_set_target(&trial->scene, "goal", v3(0, 0, 500));
    trial_run(trial, 3);
    trial_reset_figures(trial);
    trial_run(trial, seconds);
}

static Figures figures_of(Creature creature, const char *settings) {
    Trial trial;
    cruise(&trial, creature, settings, 10);
    trial_end(&trial);
    return trial.figures;
}

TEST(speed_is_in_world_units_and_can_change_on_the_way) {
    Trial trial;
    cruise(&trial, HEXAPOD, ", 'speed': 1.5", 0);
    assert_near(trial.body.velocity.z, 1.5, 0.01);
    scene_set(&trial.scene, "speed", SINEW_WORD(0));
    trial_run(&trial, 3);
    assert_near(trial.body.velocity.z, trial.body.leg_length, 0.01);
    trial_end(&trial);
}

TEST(stride_duty_and_step_time_set_the_rhythm) {
    assert_near(figures_of(HEXAPOD, ", 'stride': 0.5").footfalls[0], 2 * figures_of(HEXAPOD, "").footfalls[0],
                2);
    assert_near(figures_of(QUADRUPED, ", 'duty': 0.8").airborne_frames[0], 0.2 * 600, 20);
    Figures timed = figures_of(HEXAPOD, ", 'step_time': 0.25");
    assert_near((float)timed.airborne_frames[0] / (float)timed.footfalls[0], 14, 1.5);
}

TEST(step_height_holds_for_all_legs_or_for_one) {
    Trial trial;
    cruise(&trial, HEXAPOD, ", 'step_height': 0.1, 'overrides': {'left_1': {'step_height': 0.4}}", 0);
    scene_set(&trial.scene, "step_height", 0.2f);
    trial_run(&trial, 1);
    float highest[2] = {0};
    for (int frame = 0; frame < 120; frame++) {
        trial_step(&trial, FRAME);
        for (int leg = 0; leg < 2; leg++)
            highest[leg] = f_max(highest[leg], (float)trial.feet[leg].contact.y / trial.body.leg_length);
    }
    assert_near(highest[0], 0.4, 0.01);
    assert_near(highest[1], 0.2, 0.01);
    assert_near(scene_get(&trial.scene, "right_1.step_height"), 0.2f, 0);
    trial_end(&trial);
}

TEST(the_limits_on_moving_feet_hold) {
    assert_int_equal(figures_of(HEXAPOD, ", 'gait': 'reactive', 'max_moving': 2, 'speed': 0.3").fewest_down,
                     4);
    Trial trial;
    cruise(&trial, HEXAPOD, ", 'gait': 'reactive', 'max_moving': 6, 'max_moving_neighbours': 0", 0);
    for (int frame = 0; frame < 300; frame++) {
        trial_step(&trial, FRAME);
        for (int leg = 0; leg < 6; leg++)
            assert_true(trial.feet[leg].planted ||
                        (trial.feet[leg ^ 1].planted && (leg > 3 || trial.feet[leg + 2].planted)));
    }
    assert_above(trial.figures.footfalls[5], 4);
    trial_end(&trial);
}

TEST(body_height_offset_and_stance_width_place_the_body_and_feet) {
    Trial trial;
    trial_begin(&trial, HEXAPOD, NULL,
                ", 'body_height': 0.8, 'body_offset': [0.1, 0, 0], 'stance_width': 0.9, 'idle': 0");
    trial_run(&trial, 1);
    assert_vec3_near(trial_hips(&trial), v3_scale(v3(0.1f, 0.8f, 0), trial.body.leg_length), 1e-3);
    assert_near(trial.feet[0].contact.x, 0.9 * 0.7, 1e-3);
    trial_end(&trial);
}

TEST(turn_speed_and_stop_distance_bound_the_steering) {
    Trial trial;
    trial_begin(&trial, BIPED, NULL, ", 'turn_speed': 30, 'stop_distance': 2");
    scene_set_target(&trial.scene, "goal", v3(6, 0, 0));
    trial_run(&trial, 1.5f);
    Vec3 facing = q_rotate(sinew_character_root(trial.scene.character).rotation, v3(0, 0, 1));
    assert_between(f_atan2(facing.x, facing.z) * SN_DEGREES, 40, 45);
    trial_run(&trial, 9);
    assert_near(hypot(trial.body.ground.x - 6, trial.body.ground.z), 2 * trial.body.leg_length, 0.03);
    trial_end(&trial);
}

TEST(direct_control_blends_the_hosts_root_with_steering) {
    Trial trial;
    trial_begin(&trial, HEXAPOD, NULL, ", 'direct_control': 0");
    scene_set_target(&trial.scene, "goal", v3(0, 0, 4));
    for (int frame = 0; frame < 720; frame++) {
        scene_set(&trial.scene, "direct_control", 0.25f * f_smoothstep((float)(frame - 120) / 120));
        trial_set_root(&trial, v3(f_min(0.01f * (float)frame, 2), 0, 0), 0);
        trial_step(&trial, FRAME);
    }
    assert_vec3_near(trial_hips(&trial), v3(0.5f, 0.4f, 3), 0.03);
    assert_below(trial.figures.jolt, 0.005);
    assert_below(trial.figures.slip, 1e-3);
    trial_end(&trial);
}

TEST(pausing_holds_the_pose_and_time_scale_slows_all_of_it) {
    Trial plain, slow;
    cruise(&plain, BIPED, "", 0);
    trial_begin(&slow, BIPED, NULL, ", 'time_scale': 0.5, 'end_time': 5.99");
    scene_set_target(&slow.scene, "goal", v3(0, 0, 500));
    for (int frame = 0; frame < 240; frame++)
        trial_step(&slow, 2 * FRAME);
    assert_vec3_near(trial_joint(&slow, "toe_l"), trial_joint(&plain, "toe_l"), 1e-5);
    Vec3 toe = trial_joint(&plain, "toe_r");
    scene_set(&plain.scene, "paused", 1);
    trial_run(&plain, 1);
    assert_vec3_near(trial_joint(&plain, "toe_r"), toe, 1e-5);
    trial_end(&plain);
    trial_end(&slow);
}

TEST(pitch_follow_tilts_the_body_with_a_slope) {
    static const char *const settings[] = {", 'pitch_follow': 0", ", 'pitch_follow': 0.5", ""};
    for (int i = 0; i < 3; i++) {
        Trial trial;
        trial_begin(&trial, HEXAPOD, SWEPT({-5, -1}, {5, 1}), settings[i]);
        trial_run(&trial, 1);
        assert_near(trial_axis(&trial, v3(0, 0, 1)).y, 0.196 * 0.5 * i, 0.003);
        trial_end(&trial);
    }
}

TEST(idle_steps_come_at_their_time_and_breath_has_its_size) {
    Trial trial;
    trial_begin(&trial, HEXAPOD, NULL, ", 'idle_step_time': 2, 'breath': 1, 'breath_size': 0.05");
    float low = 9, high = 0;
    for (int frame = 0; frame < 600; frame++) {
        trial_step(&trial, FRAME);
        assert_true(trial.time > 2 || trial.figures.fewest_down == 6);
        low = f_min(low, (float)trial.body.position.y);
        high = f_max(high, (float)trial.body.position.y);
    }
    assert_between(trial.figures.footfalls[0], 3, 4);
    assert_near((high - low) / trial.body.leg_length, 0.1, 0.01);
    trial_end(&trial);
}

TEST(a_biped_rolls_heel_to_toe_and_swings_lowered_arms_against_its_legs) {
    Trial trial;
    cruise(&trial, BIPED, "", 0);
    float opposed = 0, heel_up = 0, toe_up = 0, over_standing_foot = 0;
    for (int frame = 0; frame < 240; frame++) {
        trial_step(&trial, FRAME);
        Vec3 hand = trial_joint(&trial, "hand_l"), ankle = trial_joint(&trial, "foot_l");
        assert_below(hand.y, 1.1);
        opposed +=
            (hand.z - trial_joint(&trial, "hand_r").z) * (ankle.z - trial_joint(&trial, "foot_r").z) / 240;
        if (!trial.feet[0].planted)
            continue;
        heel_up = f_max(heel_up, ankle.y - 0.1f);
        toe_up = f_max(toe_up, trial_joint(&trial, "toe_end_l").y);
        over_standing_foot += trial.feet[1].planted ? 0 : (float)trial.body.position.x;
    }
    assert_below(opposed, -0.05);
    assert_above(heel_up, 0.025);
    assert_above(toe_up, 0.025);
    assert_above(over_standing_foot, 0.5);
    trial_end(&trial);
}

TEST(a_quadruped_bends_into_a_turn) {
    Trial trial;
    cruise(&trial, QUADRUPED, "", 0);
    scene_set_target(&trial.scene, "goal", v3(50, 0, 0));
    trial_run(&trial, 0.8f);
    Vec3 spine = trial_joint(&trial, "spine"), chest = trial_joint(&trial, "chest");
    Vec3 back = v3_sub(spine, trial_joint(&trial, "pelvis"));
    assert_above(v3_angle_about(back, v3_sub(chest, spine), v3(0, 1, 0)), 0.08);
    assert_above(
        v3_angle_about(back, v3_sub(trial_joint(&trial, "head"), trial_joint(&trial, "neck")), v3(0, 1, 0)),
        0.3);
    trial_end(&trial);
}

TEST_MAIN(cmocka_unit_test(speed_is_in_world_units_and_can_change_on_the_way),
          cmocka_unit_test(stride_duty_and_step_time_set_the_rhythm),
          cmocka_unit_test(step_height_holds_for_all_legs_or_for_one),
          cmocka_unit_test(the_limits_on_moving_feet_hold),
          cmocka_unit_test(body_height_offset_and_stance_width_place_the_body_and_feet),
          cmocka_unit_test(turn_speed_and_stop_distance_bound_the_steering),
          cmocka_unit_test(direct_control_blends_the_hosts_root_with_steering),
          cmocka_unit_test(pausing_holds_the_pose_and_time_scale_slows_all_of_it),
          cmocka_unit_test(pitch_follow_tilts_the_body_with_a_slope),
          cmocka_unit_test(idle_steps_come_at_their_time_and_breath_has_its_size),
          cmocka_unit_test(a_biped_rolls_heel_to_toe_and_swings_lowered_arms_against_its_legs),
          cmocka_unit_test(a_quadruped_bends_into_a_turn))
