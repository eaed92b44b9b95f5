/* What a game does to a walker: a joystick, blows, hurt legs, and changes of rig. */
#include "support/trial.h"

#define DRIVEN ", 'control': 'velocity'"
#define FLOOR SWEPT({-30, 0}, {90, 0})

static void drive(const Trial *trial, Vec3 velocity) {
    int setting = scene_find(&trial->scene, SINEW_SETTING, "velocity");
    assert_true(sinew_character_set(trial->scene.character, setting, &velocity.x, 3, NULL));
}

TEST(it_goes_at_the_velocity_that_it_is_given_and_reports_the_root_motion) {
    static const Vec3 velocities[] = {{0, 0, 4}, {0, 0, -4}, {1, 0, 0}, {0, 0, 0}};
    for (Creature creature = HEXAPOD; creature <= QUADRUPED; creature++) {
        Trial trial;
        trial_begin(&trial, creature, FLOOR, DRIVEN);
        Vec3 travel = v3_zero();
        Quat turn = q_identity();
        for (int i = 0; i < SN_COUNT(velocities); i++) {
            drive(&trial, velocities[i]);
            for (int frame = 0; frame < 240; frame++) {
                trial_step(&trial, FRAME);
                travel = v3_add(travel, trial.body.root_motion);
                turn = q_mul(trial.body.root_turn, turn);
            }
            assert_vec3_near(v3_scale(trial.body.root_motion, 1 / FRAME), velocities[i], 0.02);
            assert_vec3_near(q_rotate(turn, v3(0, 0, 1)), v3_unit(velocities[i_min(i, 2)]), 0.05);
        }
        assert_vec3_near(
            travel, point_sub(sinew_character_root(trial.scene.character).position, (SinewPoint){0}), 1e-3);
        assert_true(trial.body.standing);
        assert_below(trial.figures.slip, 0.02);
        trial_end(&trial);
    }
}

TEST(driven_at_a_wall_it_slides_along_and_never_through) {
    Trial trial;
    trial_begin(&trial, BIPED, SWEPT({-5, 0}, {3, 0}, {3, 5}), DRIVEN);
    drive(&trial, v3(6, 0, 3));
    for (int frame = 0; frame < 180; frame++) {
        trial_step(&trial, FRAME);
        assert_below(trial.body.position.z, 2.75);
    }
    assert_above(trial.body.position.x, 10);
    trial_end(&trial);
}

TEST(it_ducks_under_a_low_ceiling_and_stops_at_a_lower_one) {
    for (int low = 0; low < 2; low++) {
        Trial trial;
        float ceiling = low ? 0.55f : 0.85f;
        trial_begin(
            &trial, BIPED,
            SWEPT({-5, 0}, {30, 0}, {NAN, 0}, {6, 9}, {6, ceiling + 0.6f}, {4, ceiling + 0.6f}, {4, 9}), "");
        scene_set_target(&trial.scene, "goal", v3(0, 0, 9));
        for (int frame = 0; frame < 720; frame++) {
            trial_step(&trial, FRAME);
            Vec3 head = trial_joint(&trial, "head");
            assert_true(head.z < 4 || head.z > 6 || head.y < ceiling + 0.6f);
        }
        assert_true(low ? trial.body.blocked : trial.body.position.z > 8.9 && trial.body.position.y > 0.97);
        trial_end(&trial);
    }
}

TEST(a_blow_makes_it_stagger_and_step_to_recover) {
    for (Creature creature = HEXAPOD; creature <= QUADRUPED; creature++) {
        for (int steers = 0; steers < 2; steers++) {
            Trial trial;
            trial_begin(&trial, creature, FLOOR, steers ? DRIVEN : "");
            trial_run(&trial, 1);
            float height = (float)trial.body.position.y, furthest = 0, lowest = height;
            assert_true(sinew_character_hit(trial.scene.character, 1, v3(6, 0, 0), NULL));
            for (int frame = 0; frame < 240; frame++) {
                trial_step(&trial, FRAME);
                furthest = f_max(furthest, (float)trial.body.position.x);
                lowest = f_min(lowest, (float)trial.body.position.y);
            }
            assert_above(furthest, 0.35);
            assert_above(lowest, height - 0.25);
            assert_above(trial.figures.footfalls[0] + trial.figures.footfalls[1], 2);
            assert_near(trial.body.position.x, steers ? furthest : 0, 0.05);
            assert_true(trial.body.standing);
            trial_end(&trial);
        }
    }
}

TEST(a_push_of_the_root_does_not_flatten_it) {
    Trial trial;
    trial_begin(&trial, QUADRUPED, FLOOR, DRIVEN);
    for (int frame = 0; frame < 240; frame++) {
        SinewPlacement root = sinew_character_root(trial.scene.character);
        root.position.x += frame >= 60 && frame < 70 ? 0.12 : 0;
        assert_true(sinew_character_set_root(trial.scene.character, &root, NULL));
        trial_step(&trial, FRAME);
        assert_above(trial.body.position.y, 0.75);
    }
    assert_near(trial.body.position.x, 1.2, 0.25);
    trial_end(&trial);
}

TEST(a_leg_limps_leaves_the_gait_and_comes_back) {
    static const float weights[] = {0.55f, 0, 1};
    Trial trial;
    trial_begin(&trial, QUADRUPED, FLOOR, DRIVEN ", 'velocity': [0, 0, 1]");
    Quat raised = q_about(v3(1, 0, 0), -1.5f);
    int thigh = scene_find(&trial.scene, SINEW_JOINT, "thigh_front_l");
    trial.scene.input[thigh].rotation = raised;
    for (int i = 0; i < SN_COUNT(weights); i++) {
        scene_set(&trial.scene, "left_front.leg_weight", weights[i]);
        trial_run(&trial, 2);
        trial_reset_figures(&trial);
        trial_run(&trial, 8);
        const int *aloft = trial.figures.airborne_frames;
        if (weights[i] == 0) {
            assert_int_equal(trial.figures.footfalls[0], 0);
            assert_near(q_dot(trial.scene.pose[thigh].rotation, raised), 1, 1e-5);
            assert_below(f_abs((float)trial.feet[1].position.x), 0.08);
        } else {
            assert_near((float)aloft[0] / (float)aloft[1], weights[i] < 1 ? 2 : 1,
                        weights[i] < 1 ? 0.5 : 0.15);
            assert_below(trial.figures.slip, 0.01);
        }
        assert_near(trial.body.velocity.z, 1, 0.15);
        assert_above(trial.body.position.y, 0.85);
    }
    trial_end(&trial);
}

TEST(legs_do_not_cross_in_a_strafe_or_a_turn_on_the_spot) {
    for (int motion = 0; motion < 6; motion++) {
        Trial trial;
        trial_begin(&trial, motion % 2 ? QUADRUPED : BIPED, NULL, "");
        for (int frame = 0; frame < 400; frame++) {
            float time = FRAME * (float)frame, way = time < 1 ? 0.5f * time * time : time - 0.5f;
            trial_set_root(&trial, v3(motion < 4 ? (motion < 2 ? 0.7f : -1.5f) * way : 0, 0, 0),
                           motion < 4 ? 0 : 90 * way);
            trial_step(&trial, FRAME);
            for (int leg = 0; leg < trial.leg_count; leg += 2) {
                Vec3 apart = point_sub(trial.feet[leg].position, trial.feet[leg + 1].position);
                assert_above(v3_dot(apart, trial_axis(&trial, v3(1, 0, 0))), 0.03);
            }
        }
        trial_end(&trial);
    }
}

TEST(a_rebind_keeps_its_speed) {
    Trial trial;
    trial_begin(&trial, BIPED, FLOOR, ", 'speed': 9");
    scene_set_target(&trial.scene, "goal", v3(0, 0, 80));
    trial_run(&trial, 3);
    SinewRig *rig = test_rig(trial.skeleton, walker_text(", 'speed': 9, 'gestures': false").text, NULL);
    SinewCharacter *next = sinew_character_rebind(trial.scene.character, rig, NULL);
    sinew_character_destroy(trial.scene.character);
    sinew_rig_destroy(trial.scene.rig);
    trial.scene.character = next;
    trial.scene.rig = rig;
    for (int frame = 0; frame < 60; frame++) {
        trial_step(&trial, FRAME);
        assert_near(trial.body.velocity.z, 9, 0.3);
        assert_above(trial.body.position.y, 0.7);
    }
    trial_end(&trial);
}

TEST(arms_stay_down_as_a_clip_fades_to_rest) {
    Trial trial;
    trial_begin(&trial, BIPED, NULL, "");
    for (int frame = 0; frame < 150; frame++) {
        float angle = 1.3f * f_saturate(4 - (float)frame / 20);
        trial.scene.input[scene_find(&trial.scene, SINEW_JOINT, "upper_arm_l")].rotation =
            q_about(v3(0, 0, 1), -angle);
        trial_step(&trial, FRAME);
        assert_below(trial_joint(&trial, "hand_l").y - trial_joint(&trial, "upper_arm_l").y, -0.25);
    }
    trial_end(&trial);
}

TEST(a_change_of_control_is_walked_out) {
    Trial trial;
    trial_begin(&trial, HEXAPOD, FLOOR, ", 'direct_control': 0.3");
    scene_set_target(&trial.scene, "goal", v3(0, 0, 8));
    trial_run(&trial, 5);
    scene_set(&trial.scene, "direct_control", 0);
    for (int frame = 0; frame < 900; frame++) {
        trial_step(&trial, FRAME);
        assert_below(v3_length(trial.body.velocity), 3);
    }
    assert_near(trial.body.position.z, 8, 0.1);
    trial_end(&trial);
}

TEST(a_huge_time_step_does_not_freeze_it) {
    Trial trial;
    trial_begin(&trial, BIPED, FLOOR, "");
    scene_set_target(&trial.scene, "goal", v3(0, 0, 3));
    scene_update(&trial.scene, 1e30f);
    trial_run(&trial, 6);
    assert_near(trial.body.position.z, 3, 0.1);
    trial_end(&trial);
}

TEST(a_root_stays_on_the_floor_over_a_narrow_pit) {
    Trial trial;
    trial_begin(&trial, QUADRUPED, SWEPT({-5, 0}, {2, 0}, {2, -0.55f}, {2.4f, -0.55f}, {2.4f, 0}, {9, 0}),
                "");
    scene_set_target(&trial.scene, "goal", v3(0, 0, 2.2f));
    trial_run(&trial, 6);
    assert_near(trial.body.position.z, 2.2, 0.1);
    assert_near(sinew_character_root(trial.scene.character).position.y, 0, 0.02);
    trial_end(&trial);
}

/* Leaves a pattern where the next call's locals will be. */
static __attribute__((noinline)) void soil_stack(int pattern) {
    volatile unsigned char stack[32768];
    for (int i = 0; i < SN_COUNT(stack); i++)
        stack[i] = (unsigned char)pattern;
}

TEST(a_snapshot_has_no_stray_bytes) {
    unsigned char snapshots[2][16384];
    for (int run = 0; run < 2; run++) {
        Trial trial;
        trial_begin(&trial, HEXAPOD, SWEPT({-5, 0}, {2, 0}, {2, 2}, {9, 2}), "");
        scene_set_target(&trial.scene, "goal", v3(1, 2, 5));
        for (int frame = 0; frame < 400; frame++) {
            memset(trial.scene.frame.scratch, 0x55 * (run + 1), trial.scene.frame.scratch_size);
            soil_stack(0x55 * (run + 1));
            trial_step(&trial, FRAME);
        }
        memset(snapshots[run], 0, sizeof snapshots[run]);
        assert_true(sinew_character_save(trial.scene.character, snapshots[run], sizeof snapshots[run], NULL));
        trial_end(&trial);
    }
    assert_memory_equal(snapshots[0], snapshots[1], sizeof snapshots[0]);
}

TEST_MAIN(cmocka_unit_test(it_goes_at_the_velocity_that_it_is_given_and_reports_the_root_motion),
          cmocka_unit_test(driven_at_a_wall_it_slides_along_and_never_through),
          cmocka_unit_test(it_ducks_under_a_low_ceiling_and_stops_at_a_lower_one),
          cmocka_unit_test(a_blow_makes_it_stagger_and_step_to_recover),
          cmocka_unit_test(a_push_of_the_root_does_not_flatten_it),
          cmocka_unit_test(a_leg_limps_leaves_the_gait_and_comes_back),
          cmocka_unit_test(legs_do_not_cross_in_a_strafe_or_a_turn_on_the_spot),
          cmocka_unit_test(a_rebind_keeps_its_speed),
          cmocka_unit_test(arms_stay_down_as_a_clip_fades_to_rest),
          cmocka_unit_test(a_change_of_control_is_walked_out),
          cmocka_unit_test(a_huge_time_step_does_not_freeze_it),
          cmocka_unit_test(a_root_stays_on_the_floor_over_a_narrow_pit),
          cmocka_unit_test(a_snapshot_has_no_stray_bytes))
