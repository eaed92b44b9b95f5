/* Jumps, falls and landings. */
#include "support/cycles.h"

#define GAP SWEPT({-5, 0}, {8, 0}, {8, -9}, {10, -9}, {10, 0}, {30, 0})
#define CLIFF SWEPT({-5, 0}, {8, 0}, {8, -3}, {30, -3})

/* What one flight was like. */
typedef struct Flown {
    int takeoffs, landings, frames;
    float landing_speed, deepest_crouch;
    float worst_fall; /* how far the hips' acceleration in mid-air is from gravity's, as a share */
    float least_speed;
} Flown;

static void watch(Trial *trial, Flown *flown) {
    float rate = trial->body.velocity.y;
    trial_step(trial, FRAME);
    flown->takeoffs += trial->figures.takeoffs;
    flown->landings += trial->figures.landings;
    trial->figures.takeoffs = trial->figures.landings = 0;
    flown->landing_speed = trial->landing_speed;
    flown->frames += trial->body.airborne;
    if (!trial->body.airborne && flown->takeoffs == 0)
        flown->deepest_crouch = f_min(flown->deepest_crouch, rate);
    if (trial->body.airborne && flown->frames > 15)
        flown->worst_fall =
            f_max(flown->worst_fall,
                  f_abs((rate - trial->body.velocity.y) / (FRAME * 12 * trial->body.leg_length) - 1));
    if (flown->takeoffs > 0 && trial->body.position.z < 16)
        flown->least_speed = f_min(flown->least_speed, trial->body.velocity.z);
}

static Flown run_to(Trial *trial, Vec3 goal) {
    Flown flown = {.least_speed = INFINITY};
    scene_set_target(&trial->scene, "goal", goal);
    for (int frame = 0; frame < 600; frame++)
        watch(trial, &flown);
    return flown;
}

TEST(it_stops_at_an_edge_from_any_speed_unless_it_may_jump) {
    for (Creature creature = HEXAPOD; creature <= QUADRUPED; creature++) {
        for (int speed = 2; speed <= 10; speed += 4) {
            Trial trial;
            trial_begin(&trial, creature, speed == 6 ? GAP : CLIFF, ", 'climb': 'off', 'max_jump': 1");
            scene_set(&trial.scene, "speed", (float)speed);
            assert_int_equal(run_to(&trial, v3(0, 0, 20)).takeoffs, 0);
            assert_true(trial.body.blocked && trial.body.standing);
            assert_near(trial.body.position.z, 7.1, 0.7);
            trial_end(&trial);
        }
    }
}

TEST(it_crouches_flies_and_lands_without_losing_speed) {
    for (Creature creature = HEXAPOD; creature <= QUADRUPED; creature++) {
        for (int cliff = 0; cliff < 2; cliff++) {
            Trial trial;
            trial_begin(&trial, creature, cliff ? CLIFF : GAP, ", 'climb': 'off', 'max_jump': 5, 'speed': 4");
            Flown flown = run_to(&trial, v3(0, 0, 20));
            assert_int_equal(flown.takeoffs, 1);
            assert_int_equal(flown.landings, 1);
            assert_below(flown.worst_fall, 0.1);
            assert_above(flown.least_speed, 3.8);
            assert_below(flown.deepest_crouch, cliff ? 0 : -0.2);
            assert_above(flown.landing_speed, f_sqrt(2 * 12 * trial.body.leg_length * (cliff ? 3 : 0.3f)));
            assert_near(trial.body.ground.y, -3 * cliff, 1e-3);
            assert_near(trial.body.position.z, 20, 0.1);
            assert_below(trial.figures.sink, 0.03);
            assert_below(trial.figures.jolt, 0.06);
            trial_end(&trial);
        }
    }
}

TEST(it_jumps_across_a_shallow_gap_unless_its_target_is_in_it) {
    for (int inside = 0; inside < 2; inside++) {
        Trial trial;
        trial_begin(&trial, BIPED, SWEPT({-5, 0}, {8, 0}, {8, -2}, {12, -2}, {12, 0}, {30, 0}),
                    ", 'max_jump': 5, 'speed': 3");
        Vec3 goal = inside ? v3(0, -2, 10.5f) : v3(0, 0, 20);
        assert_int_equal(run_to(&trial, goal).landings, 1);
        assert_near(trial.body.ground.y, goal.y, 1e-3);
        assert_near(trial.body.position.z, goal.z, 0.1);
        trial_end(&trial);
    }
}

TEST(a_slow_walker_gathers_speed_for_a_gap) {
    Trial trial;
    trial_begin(&trial, BIPED, SWEPT({-5, 0}, {4, 0}, {4, -9}, {6, -9}, {6, 0}, {30, 0}), ", 'max_jump': 3");
    assert_int_equal(run_to(&trial, v3(0, 0, 9)).landings, 1);
    assert_near(trial.body.position.z, 9, 0.1);
    trial_end(&trial);
}

TEST(it_follows_a_host_through_a_jump) {
    for (Creature creature = HEXAPOD; creature <= QUADRUPED; creature++) {
        Trial trial;
        Flown flown = {0};
        trial_begin(&trial, creature, SWEPT({-5, 0}, {30, 0}), "");
        float highest = 0;
        for (int frame = 0; frame < 240; frame++) {
            float time = FRAME * (float)(frame - 90), height = f_max(time * (5 - 6 * time), 0);
            scene_set(&trial.scene, "airborne", height > 0);
            trial_set_root(&trial, v3(0, height, 2 * FRAME * (float)frame), 0);
            watch(&trial, &flown);
            highest = f_max(highest, (float)trial.feet[0].position.y);
            assert_true(!trial.body.airborne || !trial.feet[0].planted);
        }
        assert_true(flown.takeoffs == 1 && flown.landings == 1);
        assert_near(flown.landing_speed, 5, 0.4);
        assert_above(highest, 1);
        assert_below(trial.figures.sink, 0.03);
        trial_end(&trial);
    }
}

TEST(a_rising_velocity_is_a_jump) {
    Trial trial;
    trial_begin(&trial, BIPED, SWEPT({-5, 0}, {30, 0}), ", 'control': 'velocity'");
    trial_run(&trial, 0.5f);
    assert_true(sinew_walker_set_velocity(trial.scene.character, trial.walker, v3(0, 6, 2), NULL));
    Flown flown = run_to(&trial, v3_zero());
    assert_near(flown.frames, 60, 2);
    assert_above(trial.body.position.z, 2);
    assert_true(trial.body.standing);
    assert_false(sinew_walker_set_velocity(trial.scene.character, trial.walker, v3(NAN, 0, 0), NULL));
    trial_end(&trial);
}

TEST(it_falls_when_the_ground_goes_but_waits_when_there_is_none) {
    for (int floor = 0; floor < 2; floor++) {
        Trial trial;
        trial_begin(&trial, QUADRUPED, SWEPT({-5, 0}, {5, 0}), "");
        run_to(&trial, v3_zero());
        sinew_mesh_destroy(trial.mesh);
        trial.mesh = floor ? SWEPT({-5, -4}, {5, -4}) : SWEPT({50, 0}, {55, 0});
        trial.scene.frame.ground = sinew_mesh_ground(trial.mesh);
        assert_int_equal(run_to(&trial, v3_zero()).landings, floor);
        assert_near(trial.body.position.y, 1 - 4 * floor, 0.15);
        trial_end(&trial);
    }
}

TEST(it_falls_when_it_is_pushed_off) {
    Trial trial;
    trial_begin(&trial, BIPED, SWEPT({-5, 0}, {0.6f, 0}, {0.6f, -3}, {30, -3}),
                ", 'control': 'velocity', 'stagger': 1");
    trial_run(&trial, 0.5f);
    assert_true(sinew_character_hit(trial.scene.character, 0, v3(0, 0, 5), NULL));
    assert_int_equal(run_to(&trial, v3_zero()).landings, 1);
    assert_near(trial.body.position.y, -2, 0.1);
    trial_end(&trial);
}

TEST(a_clip_for_the_air_plays_there) {
    const char *const settings[] = {", 'max_jump': 5, 'styles': 'auto'",
                                    ", 'max_jump': 5, 'styles': ['run', {'clip': 'Fall', 'air': true}]"};
    for (int i = 0; i < SN_COUNT(settings); i++) {
        Trial trial;
        trial_begin_cycles(&trial, BIPED, CLIFF, CYCLES(TEST_RUN, {"Fall", 0, 1, 1, .arm = 1.3f}),
                           settings[i]);
        scene_set_target(&trial.scene, "goal", v3(0, 0, 20));
        float raised[2] = {-1, -1};
        for (int frame = 0; frame < 600; frame++) {
            trial_step(&trial, FRAME);
            float *most = &raised[trial.body.airborne];
            *most = f_max(*most, trial_joint(&trial, "hand_l").y - trial_joint(&trial, "head").y);
        }
        assert_below(raised[0], 0);
        assert_above(raised[1], 0.2);
        trial_end(&trial);
    }
}

TEST_MAIN(cmocka_unit_test(it_stops_at_an_edge_from_any_speed_unless_it_may_jump),
          cmocka_unit_test(it_crouches_flies_and_lands_without_losing_speed),
          cmocka_unit_test(it_jumps_across_a_shallow_gap_unless_its_target_is_in_it),
          cmocka_unit_test(a_slow_walker_gathers_speed_for_a_gap),
          cmocka_unit_test(it_follows_a_host_through_a_jump), cmocka_unit_test(a_rising_velocity_is_a_jump),
          cmocka_unit_test(it_falls_when_the_ground_goes_but_waits_when_there_is_none),
          cmocka_unit_test(it_falls_when_it_is_pushed_off), cmocka_unit_test(a_clip_for_the_air_plays_there))
