#include "support/trial.h"

#include <stdio.h>

static SinewMesh *bumps(float height) {
    return bumpy_ground(height, NULL, (SinewPoint){0}, false);
}

/* Speeds up to 3 m/s in 5 s, turns right round on an arc that takes `turn_time`, and stops in `stop_time`. */
static void ramp_turn_and_stop(Trial *trial, float turn_time, float stop_time, float delta_time) {
    Vec3 position = v3_zero();
    float end = 5.5f + turn_time + stop_time;
    while (trial->time < end) {
        float time = trial->time, degrees = 180 * f_saturate((time - 5) / turn_time);
        float speed = 3 * f_min(time / 5, f_saturate((end - time) / stop_time));
        position = v3_add_scaled(position, v3(f_sin(degrees * SN_RADIANS), 0, f_cos(degrees * SN_RADIANS)),
                                 speed * delta_time);
        trial_set_root(trial, position, degrees);
        trial_step(trial, delta_time);
    }
    trial_run(trial, 3);
    assert_below(trial->figures.last_footfall, end + 1);
}

TEST(six_legs_keep_their_footing_while_a_host_speeds_up_turns_and_stops) {
    static const float cases[][3] = {
        {2, 1, FRAME}, {1, 0.3f, FRAME}, {3, 0.02f, FRAME}, {2, 1, 1.0f / 30}, {2, 1, 1.0f / 144}};
    for (int i = 0; i < SN_COUNT(cases); i++) {
        Trial trial;
        trial_begin(&trial, HEXAPOD, bumps(0.1f), "");
        ramp_turn_and_stop(&trial, cases[i][0], cases[i][1], cases[i][2]);
        assert_above(trial.figures.fewest_down, 3);
        assert_below(trial.figures.slip, 1e-3);
        assert_below(trial.figures.miss, 1e-4);
        assert_below(trial.figures.sink, 1e-3);
        trial_end(&trial);
    }
}

TEST(six_legs_keep_their_footing_while_steering_themselves_there_and_back) {
    Trial trial;
    trial_begin(&trial, HEXAPOD, bumps(0.1f), ", 'speed': 3, 'acceleration': 0.94");
    assert_true(FOLLOW(&trial, {0, 0, 0}, {0, 0, 16}, {0, 0, 8}));
    assert_above(trial.figures.fewest_down, 3);
    assert_below(trial.figures.slip, 1e-3);
    assert_below(trial.figures.miss, 1e-4);
    assert_below(trial.figures.sink, 1e-3);
    trial_end(&trial);
}

TEST(upright_walkers_keep_their_footing_under_the_same_host) {
    for (Creature creature = BIPED; creature <= QUADRUPED; creature++) {
        Trial trial;
        trial_begin(&trial, creature, bumps(0.1f), "");
        ramp_turn_and_stop(&trial, 2, 1, FRAME);
        assert_below(trial.figures.slip, 0.01);
        assert_below(trial.figures.miss, 0.01);
        assert_below(trial.figures.sink, 0.02);
        assert_below(trial.figures.jolt, 0.025);
        trial_end(&trial);
    }
}

TEST(four_legs_stay_upright_through_a_sharp_turn_at_any_point_of_their_stride) {
    for (int i = 0; i < 6; i++) {
        Trial trial;
        trial_begin(&trial, QUADRUPED, NULL, "");
        scene_set_target(&trial.scene, "goal", v3(0, 0, 50));
        trial_run(&trial, 3 + 0.19f * (float)i);
        float walking = trial_hips(&trial).y, lowest = walking;
        scene_set_target(&trial.scene, "goal", v3(10, 0, -50));
        for (int frame = 0; frame < 300; frame++) {
            trial_step(&trial, FRAME);
            lowest = f_min(lowest, trial_hips(&trial).y);
        }
        assert_below(trial_axis(&trial, v3(0, 0, 1)).z, -0.9);
        assert_below(walking - lowest, 0.08);
        assert_below(trial.figures.jolt, 0.008);
        trial_end(&trial);
    }
}

TEST(a_short_body_stays_level_while_its_hind_feet_pass_its_front_ones) {
    Joints joints;
    creature_joints(&joints, QUADRUPED);
    for (int i = 0; i < joints.count; i++) {
        if (strcmp(joints.names[i], "spine") == 0 || strcmp(joints.names[i], "chest") == 0)
            joints.joints[i].translation.z = 0.35f;
    }
    Trial trial;
    trial_begin_with(&trial, test_skeleton(joints.joints, joints.count), NULL, ", 'speed': 6");
    scene_set_target(&trial.scene, "goal", v3(0, 0, 30));
    for (int frame = 0; frame < 420; frame++) {
        trial_step(&trial, FRAME);
        assert_above(trial_axis(&trial, v3(0, 1, 0)).y, 0.9);
    }
    assert_near(trial.body.position.z, 30, 0.1);
    trial_end(&trial);
}

/* When each leg lands in a steady walk, as a share of a stride after leg 0. */
static void landing_phases(Trial *trial, float *phases) {
    scene_set_target(&trial->scene, "goal", v3(0, 0, 500));
    trial_run(trial, 6);
    float landed[MOST_TEST_LEGS] = {0}, period = 0;
    trial_reset_figures(trial);
    while (trial->figures.footfalls[0] < 4) {
        Figures before = trial->figures;
        trial_step(trial, 1.0f / 240);
        for (int leg = 0; leg < trial->leg_count; leg++) {
            if (trial->figures.footfalls[leg] == before.footfalls[leg])
                continue;
            period = leg == 0 ? trial->time - landed[0] : period;
            landed[leg] = trial->time;
        }
        assert_below(trial->time, 30);
    }
    for (int leg = 0; leg < trial->leg_count; leg++)
        phases[leg] = (landed[leg] - landed[0]) / period;
}

TEST(each_gait_has_its_footfall_order_and_auto_picks_by_speed) {
    static const struct {
        Creature creature;
        const char *settings;
        float phases[6]; /* front to back, left before right */
        int fewest_down;
    } cases[] = {
        {BIPED, "'speed': 1", {0, 0.5f}, 1},
        {BIPED, "'speed': 3.5", {0, 0.5f}, 0},
        {BIPED, "'speed': 1.5, 'gait': 'run'", {0, 0.5f}, 0},
        {BIPED, "'overrides': {'right': {'phase': 0.08}}", {0, 0.58f}, 1},
        {QUADRUPED, "'speed': 1", {0, 0.5f, 0.75f, 0.25f}, 2},
        {QUADRUPED, "'speed': 2.8", {0, 0.5f, 0.5f, 0}, 0},
        {QUADRUPED, "'speed': 6", {0, 0.14f, 0.58f, 0.72f}, 0},
        {QUADRUPED, "'speed': 2, 'gait': 'pace'", {0, 0.5f, 0, 0.5f}, -1},
        {HEXAPOD, "'speed': 1", {0, 0.5f, 0.5f, 0, 0, 0.5f}, 3},
        {HEXAPOD, "'speed': 0.5, 'gait': 'ripple'", {0, 0.5f, 0.667f, 0.167f, 0.333f, 0.833f}, 4},
        {HEXAPOD, "'speed': 0.3, 'gait': 'wave'", {0, 0.5f, 0.833f, 0.333f, 0.667f, 0.167f}, 5},
    };
    for (int i = 0; i < SN_COUNT(cases); i++) {
        Trial trial;
        char settings[128];
        float phases[MOST_TEST_LEGS];
        snprintf(settings, sizeof settings, ", %s", cases[i].settings);
        trial_begin(&trial, cases[i].creature, NULL, settings);
        landing_phases(&trial, phases);
        for (int leg = 0; leg < trial.leg_count; leg++) {
            float error = phases[leg] - cases[i].phases[leg];
            assert_near(error - f_round(error), 0, 0.04);
        }
        if (cases[i].fewest_down >= 0)
            assert_int_equal(trial.figures.fewest_down, cases[i].fewest_down);
        assert_below(trial.figures.miss, 0.005);
        trial_end(&trial);
    }
}

static void assert_sound_walk(const Trial *trial) {
    assert_below(trial->figures.slip, 0.01);
    assert_below(trial->figures.miss, 0.005);
    assert_below(trial->figures.sink, 0.02);
    assert_below(trial->figures.jolt, 0.015 * trial->body.leg_length);
    assert_above(2 * trial->figures.fewest_down, trial->leg_count);
}

TEST(every_creature_goes_sideways_backwards_and_without_a_clock) {
    static const struct {
        const char *settings;
        Vec3 facing;
    } cases[] = {{", 'speed': 0.5, 'facing_angle': 90", {1, 0, 0}},
                 {", 'speed': 0.7, 'facing_angle': 180", {0, 0, -1}},
                 {", 'speed': 0.7, 'gait': 'reactive'", {0, 0, 1}}};
    for (int i = 0; i < 3 * SN_COUNT(cases); i++) {
        Trial trial;
        trial_begin(&trial, (Creature)(i % 3), bumps(0.06f), cases[i / 3].settings);
        assert_true(FOLLOW(&trial, {0, 0, 0}, {0, 0, 5}));
        assert_near(trial.body.position.z, 5, 0.1);
        assert_above(v3_dot(trial_axis(&trial, v3(0, 0, 1)), cases[i / 3].facing), 0.97);
        assert_sound_walk(&trial);
        trial_end(&trial);
    }
}

TEST(every_creature_turns_on_the_spot_to_its_targets_heading) {
    for (Creature creature = HEXAPOD; creature <= QUADRUPED; creature++) {
        Trial trial;
        trial_begin(&trial, creature, NULL, "");
        Quat heading = q_about(v3(0, 1, 0), 170 * SN_RADIANS);
        sinew_character_set_target(trial.scene.character, 0, &(SinewPoint){0}, &heading, NULL);
        trial_run(&trial, 6);
        assert_true(trial.body.standing);
        assert_quat_near(trial.body.rotation, heading, 4);
        assert_below(hypot(trial.body.position.x, trial.body.position.z), 0.05);
        assert_above(trial.figures.footfalls[0], 2);
        assert_sound_walk(&trial);
        trial_end(&trial);
    }
}

TEST(a_walker_with_no_idle_stands_still) {
    for (Creature creature = HEXAPOD; creature <= QUADRUPED; creature++) {
        Trial trial;
        trial_begin(&trial, creature, bumps(0.1f), ", 'idle': 0");
        trial_run(&trial, 1);
        Vec3 hips = trial_hips(&trial);
        trial_run(&trial, 3);
        assert_int_equal(trial.figures.fewest_down, trial.leg_count);
        assert_vec3_near(trial_hips(&trial), hips, 1e-3);
        assert_below(trial.figures.jolt, 1e-3);
        trial_end(&trial);
    }
}

TEST_MAIN(cmocka_unit_test(six_legs_keep_their_footing_while_a_host_speeds_up_turns_and_stops),
          cmocka_unit_test(six_legs_keep_their_footing_while_steering_themselves_there_and_back),
          cmocka_unit_test(upright_walkers_keep_their_footing_under_the_same_host),
          cmocka_unit_test(four_legs_stay_upright_through_a_sharp_turn_at_any_point_of_their_stride),
          cmocka_unit_test(a_short_body_stays_level_while_its_hind_feet_pass_its_front_ones),
          cmocka_unit_test(each_gait_has_its_footfall_order_and_auto_picks_by_speed),
          cmocka_unit_test(every_creature_goes_sideways_backwards_and_without_a_clock),
          cmocka_unit_test(every_creature_turns_on_the_spot_to_its_targets_heading),
          cmocka_unit_test(a_walker_with_no_idle_stands_still))
