/* Walking in the style of clips. */
#include "support/cycles.h"

#define AUTO ", 'styles': 'auto'"
#define TEST_CROUCH \
    { "low", 0.6f, 1.2f, 0.65f, .crouch = 0.25f }
#define TEST_STRAFE \
    { "aside", 0.5f, 0.8f, 0.6f, SN_PI / 2 }

static float weight_of(const Trial *trial, const char *name) {
    SinewStyle style = {sizeof style};
    for (int i = 0; sinew_walker_style(trial->scene.character, trial->walker, i, &style, NULL); i++) {
        if (strcmp(style.name, name) == 0)
            return style.weight;
    }
    fail_msg("no style is called %s", name);
    return 0;
}

static void head_for(const Trial *trial, Vec3 goal, float speed) {
    scene_set_target(&trial->scene, "goal", goal);
    if (speed >= 0)
        scene_set(&trial->scene, "speed", speed);
}

static void assert_planted(const Trial *trial) {
    assert_below(trial->figures.slip, 0.01);
    assert_below(trial->figures.sink, 0.02);
    assert_below(trial->figures.miss, 0.015);
}

/* The distance of the pose from the nearest of the clip's: the worst joint's, with the hips at one place. */
static float distance_from_clip(const Trial *trial, const SinewClip *clip) {
    Transform pose[MOST_TEST_JOINTS];
    Matrix theirs[MOST_TEST_JOINTS];
    const Matrix *ours = trial->scene.matrices;
    float nearest = INFINITY;
    for (int i = 0; i < 400; i++) {
        sinew_clip_sample(clip, sinew_clip_duration(clip) * (float)i / 400, pose);
        sinew_pose_matrices(trial->skeleton, pose, theirs);
        float worst = 0;
        for (int joint = 1; joint < sinew_skeleton_joint_count(trial->skeleton); joint++)
            worst = f_max(worst, v3_distance(v3_sub(ours[joint].origin, ours[1].origin),
                                             v3_sub(theirs[joint].origin, theirs[1].origin)));
        nearest = f_min(nearest, worst);
    }
    return nearest;
}

TEST(on_the_level_it_is_the_clip_at_its_own_speed) {
    for (int variant = 0; variant < 8; variant++) {
        TestCycle cycle = variant & 1 ? (TestCycle)TEST_RUN : (TestCycle)TEST_WALK;
        cycle.travels = variant & 4;
        cycle.strides = variant & 4 ? 2 : 1;
        Trial trial;
        trial_begin_cycles(&trial, variant & 2 ? QUADRUPED : BIPED, NULL, CYCLES(cycle), ", 'styles': '#0'");
        SinewClip *clip = cycle_clip(trial.skeleton, cycle);
        head_for(&trial, v3(0, 0, 100), -1);
        trial_run(&trial, 4);
        float distance = 0;
        for (int frame = 0; frame < 90; frame++) {
            trial_step(&trial, FRAME);
            distance += distance_from_clip(&trial, clip) / 90;
        }
        assert_below(distance, 0.05);
        assert_near(v3_length(trial.body.velocity), cycle.speed, 0.04 * cycle.speed);
        assert_planted(&trial);
        sinew_clip_destroy(clip);
        trial_end(&trial);
    }
}

TEST(stride_and_cadence_share_a_change_of_speed) {
    Trial trial;
    trial_begin_cycles(&trial, BIPED, NULL, CYCLES(TEST_WALK), AUTO);
    head_for(&trial, v3(0, 0, 100), 0.64f);
    trial_run(&trial, 2);
    trial_reset_figures(&trial);
    trial_run(&trial, 22);
    assert_near(trial.figures.footfalls[0], 0.8 * 22 / 1.1, 1);
    assert_planted(&trial);
    trial_end(&trial);
}

TEST(speed_chooses_the_style_and_feet_stay_planted_between) {
    static const struct {
        float speed;
        const char *style;
    } stages[] = {{0, "idle"}, {1, "walk"}, {3.5f, "run"}, {1, "walk"}, {0, "idle"}};
    for (Creature creature = BIPED; creature <= QUADRUPED; creature++) {
        Trial trial;
        trial_begin_cycles(&trial, creature, NULL, CYCLES(TEST_RUN, TEST_IDLE, TEST_WALK), AUTO);
        for (int i = 0; i < SN_COUNT(stages); i++) {
            head_for(&trial, v3(0, 0, 100), stages[i].speed);
            trial_run(&trial, 4);
            assert_above(weight_of(&trial, stages[i].style), 0.98);
        }
        assert_true(trial.body.standing);
        assert_planted(&trial);
        assert_below(trial.figures.jolt, 0.02);
        trial_end(&trial);
    }
}

TEST(it_keeps_its_feet_over_bumps_and_stairs_at_any_frame_rate) {
    static const float rates[] = {30, 60, 144};
    for (int i = 0; i < 2 * SN_COUNT(rates); i++) {
        Trial trial;
        SinewMesh *mesh =
            i % 2 ? bumpy_ground(0.1f, NULL, (SinewPoint){0}, false)
                  : SWEPT({-5, 0}, {2, 0}, {2, 0.17f}, {2.45f, 0.17f}, {2.45f, 0.34f}, {2.9f, 0.34f},
                          {2.9f, 0.51f}, {5, 0.51f}, {5, 0.34f}, {5.45f, 0.34f}, {5.45f, 0.17f}, {20, 0.17f});
        trial_begin_cycles(&trial, BIPED, mesh, CYCLES(TEST_IDLE, TEST_WALK), AUTO);
        assert_true(
            trial_follow(&trial, (SinewPoint[]){{0, 0, 0}, {0, 0.2, 8}, {2, 0.2, 9}}, 3, 1 / rates[i / 2]));
        assert_below(trial.figures.slip, 0.015);
        assert_below(trial.figures.sink, 0.03);
        trial_end(&trial);
    }
}

TEST(a_group_is_switched_while_it_walks) {
    const char *const settings[] = {AUTO, ", 'styles': ['idle', 'walk', {'clip': 'low', 'group': 'crouch'}]"};
    for (int i = 0; i < SN_COUNT(settings); i++) {
        Trial trial;
        trial_begin_cycles(&trial, BIPED, NULL, CYCLES(TEST_CROUCH, TEST_IDLE, TEST_WALK), settings[i]);
        int crouch = scene_find(&trial.scene, SINEW_PARAMETER, "crouch");
        head_for(&trial, v3(0, 0, 100), -1);
        for (int stage = 0; stage < 3; stage++) {
            bool low = stage == 1;
            assert_true(sinew_character_set_parameter(trial.scene.character, crouch, low, NULL));
            trial_run(&trial, 3);
            assert_above(weight_of(&trial, low ? "low" : "walk"), 0.98);
            assert_near(v3_length(trial.body.velocity), low ? 0.6 : 1, 0.05);
            assert_true(low ? trial.body.position.y < 0.75 : trial.body.position.y > 0.85);
        }
        assert_planted(&trial);
        trial_end(&trial);
    }
}

TEST(every_direction_is_reached_without_crossing_the_legs) {
    for (int eighth = -3; eighth <= 4; eighth++) {
        Trial trial;
        trial_begin_cycles(&trial, BIPED, NULL, CYCLES(TEST_IDLE, TEST_WALK), AUTO);
        scene_set(&trial.scene, "facing_angle", 45 * (float)eighth);
        head_for(&trial, v3(0, 0, 100), 0.8f);
        trial_run(&trial, 4);
        for (int frame = 0; frame < 200; frame++) {
            trial_step(&trial, FRAME);
            Vec3 across = v3_unit(v3_sub(trial_joint(&trial, "thigh_l"), trial_joint(&trial, "thigh_r")));
            assert_above(v3_dot(v3_sub(trial_joint(&trial, "foot_l"), trial_joint(&trial, "foot_r")), across),
                         0.03);
        }
        Vec3 shoulders =
            v3_unit(v3_sub(trial_joint(&trial, "upper_arm_l"), trial_joint(&trial, "upper_arm_r")));
        assert_near(f_acos(shoulders.x) * SN_DEGREES, 45 * f_abs((float)eighth), 25);
        assert_near(trial.body.velocity.z, 0.8, 0.02);
        assert_planted(&trial);
        trial_end(&trial);
    }
}

TEST(a_strafe_is_used_for_its_direction) {
    Trial trial;
    trial_begin_cycles(&trial, BIPED, NULL, CYCLES(TEST_IDLE, TEST_WALK, TEST_STRAFE), AUTO);
    for (int frame = 0; frame < 240; frame++) {
        trial_set_root(&trial, v3(0.5f * FRAME * (float)frame, 0, 0), 0);
        trial_step(&trial, FRAME);
    }
    assert_above(weight_of(&trial, "aside"), 0.95);
    trial_end(&trial);
}

TEST(an_incoming_pose_takes_the_arm_that_it_moves) {
    Trial plain, layered;
    trial_begin_cycles(&plain, BIPED, NULL, CYCLES(TEST_WALK), AUTO);
    trial_begin_cycles(&layered, BIPED, NULL, CYCLES(TEST_WALK), AUTO);
    layered.scene.input[scene_find(&layered.scene, SINEW_JOINT, "upper_arm_l")].rotation =
        q_about(v3(0, 0, 1), 1.4f);
    for (Trial *trial = &plain; trial; trial = trial == &plain ? &layered : NULL) {
        head_for(trial, v3(0, 0, 100), -1);
        trial_run(trial, 3);
    }
    assert_above(trial_joint(&layered, "hand_l").y, trial_joint(&layered, "head").y + 0.2);
    assert_below(v3_distance(trial_joint(&layered, "hand_r"), trial_joint(&plain, "hand_r")), 0.01);
    assert_below(v3_distance(trial_joint(&layered, "foot_l"), trial_joint(&plain, "foot_l")), 0.01);
    trial_end(&plain);
    trial_end(&layered);
}

TEST(the_phase_stops_while_standing_and_never_jumps) {
    for (int styled = 0; styled < 2; styled++) {
        Trial trial;
        trial_begin_cycles(&trial, BIPED, NULL, CYCLES(TEST_IDLE, TEST_WALK), styled ? AUTO : "");
        float swung = 0;
        for (int frame = 0; frame < 900; frame++) {
            float phase = trial.body.phase, swing = trial.feet[0].swing_phase;
            bool stood = trial.body.standing;
            head_for(&trial, v3(0, 0, 100), frame / 180 % 2 ? 1 : 0);
            trial_step(&trial, FRAME);
            float gain = trial.body.phase - phase - f_floor(trial.body.phase - phase);
            assert_below(gain, stood && trial.body.standing ? 1e-6 : 0.08);
            assert_true(trial.feet[0].planted ? trial.feet[0].swing_phase == 0
                                              : trial.feet[0].swing_phase >= swing);
            swung = f_max(swung, trial.feet[0].swing_phase);
        }
        assert_near(swung, 0.95, 0.05);
        assert_true(trial.body.standing);
        trial_end(&trial);
    }
}

TEST(the_most_styles_fit_in_the_state) {
    TestCycle cycles[25] = {TEST_IDLE};
    char names[24][2] = {{0}};
    for (int i = 1; i < 24; i++) {
        names[i][0] = (char)('a' + i);
        cycles[i] = (TestCycle){names[i], 0.5f + 0.02f * (float)i, 1, 0.6f};
    }
    Trial trial;
    trial_begin_cycles(&trial, QUADRUPED, NULL, cycles, AUTO);
    assert_true(
        sinew_walker_style(trial.scene.character, trial.walker, 23, &(SinewStyle){sizeof(SinewStyle)}, NULL));
    assert_below(sinew_rig_snapshot_size(trial.scene.rig), 16 * 1024);
    trial_end(&trial);
}

TEST_MAIN(cmocka_unit_test(on_the_level_it_is_the_clip_at_its_own_speed),
          cmocka_unit_test(stride_and_cadence_share_a_change_of_speed),
          cmocka_unit_test(speed_chooses_the_style_and_feet_stay_planted_between),
          cmocka_unit_test(it_keeps_its_feet_over_bumps_and_stairs_at_any_frame_rate),
          cmocka_unit_test(a_group_is_switched_while_it_walks),
          cmocka_unit_test(every_direction_is_reached_without_crossing_the_legs),
          cmocka_unit_test(a_strafe_is_used_for_its_direction),
          cmocka_unit_test(an_incoming_pose_takes_the_arm_that_it_moves),
          cmocka_unit_test(the_phase_stops_while_standing_and_never_jumps),
          cmocka_unit_test(the_most_styles_fit_in_the_state))
