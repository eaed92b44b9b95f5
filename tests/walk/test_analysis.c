/* What a clip is found to be, and which clips are refused. */
#include "support/cycles.h"

static SinewStyle analyse(Creature creature, TestCycle cycle, SinewError *error) {
    Trial trial;
    trial_begin(&trial, creature, NULL, "");
    SinewClip *clip = cycle_clip(trial.skeleton, cycle);
    SinewStyle style = {sizeof style};
    if (!sinew_walker_analyse(trial.scene.rig, trial.walker, clip, &style, error))
        style.strides = -1;
    sinew_clip_destroy(clip);
    trial_end(&trial);
    return style;
}

static void assert_found(Creature creature, TestCycle cycle) {
    SinewError error;
    SinewStyle style = analyse(creature, cycle, &error);
    assert_done(style.strides >= 0, &error);
    assert_int_equal(style.strides, i_max(cycle.strides, 1));
    assert_near(style.speed, cycle.speed, 0.04 * cycle.speed);
    assert_near(style.duration, cycle.period * (float)style.strides, 1e-3);
    assert_near(f_cos(style.direction * SN_RADIANS - cycle.direction), 1, 1e-3);
    float lift = style.lift_time / cycle.period;
    assert_near(lift, f_round(lift), 0.06);
}

TEST(speed_and_timing_are_found_in_place_and_with_root_motion) {
    for (Creature creature = BIPED; creature <= QUADRUPED; creature++) {
        for (int variant = 0; variant < 8; variant++) {
            TestCycle cycle = variant & 1 ? (TestCycle)TEST_RUN : (TestCycle)TEST_WALK;
            cycle.travels = variant & 2;
            cycle.strides = variant & 4 ? 3 : 1;
            assert_found(creature, cycle);
        }
    }
}

TEST(so_is_any_direction) {
    for (int eighth = -3; eighth <= 4; eighth++)
        assert_found(BIPED, (TestCycle){"", 0.5f, 0.8f, 0.6f, SN_PI / 4 * (float)eighth});
}

TEST(feet_may_hover_or_dip) {
    for (int side = -1; side <= 1; side += 2)
        assert_found(BIPED, (TestCycle){"", 1, 1.1f, 0.62f, .floor = 0.08f * (float)side});
}

TEST(an_idle_has_no_strides) {
    SinewError error;
    assert_int_equal(analyse(QUADRUPED, (TestCycle)TEST_IDLE, &error).strides, 0);
}

static void assert_refused(const TestCycle *cycles, const char *settings, const char *message) {
    SinewError error;
    SinewSkeleton *skeleton = creature_skeleton(BIPED);
    assert_null(cycle_rig(skeleton, cycles, settings, &error));
    assert_contains(error.message, message);
    sinew_skeleton_destroy(skeleton);
}

TEST(a_refusal_gives_the_reason_and_names_the_cycles) {
    const TestCycle *cycles =
        CYCLES(TEST_IDLE, {"twitch", 0, 0.1f, 1}, {"hover", 0, 2, 1, .floor = 1}, TEST_WALK);
    assert_refused(cycles, ", 'styles': 'twitch'",
                   "\"twitch\" is no cycle: it is too short; the cycles are walk, idle");
    assert_refused(cycles, ", 'styles': 'hover'", "does not keep its feet on the ground");
    assert_refused(cycles, ", 'styles': 'wakl'", "did you mean \"walk\"");
    assert_refused(cycles, ", 'styles': [{'clip': 'walk', 'group': 'a'}]", "every style has a group");
    assert_refused((TestCycle[]){{NULL}}, ", 'styles': 'walk'", "sinew_builder_add_clip");
}

TEST(auto_without_a_cycle_warns_and_walks_by_itself) {
    Trial trial;
    trial_begin_cycles(&trial, BIPED, NULL, CYCLES(TEST_IDLE), ", 'styles': 'auto'");
    assert_contains(sinew_rig_warning(trial.scene.rig, 0), "the built-in gaits are used");
    assert_true(FOLLOW(&trial, {0, 0, 0}, {0, 0, 3}));
    trial_end(&trial);
}

TEST_MAIN(cmocka_unit_test(speed_and_timing_are_found_in_place_and_with_root_motion),
          cmocka_unit_test(so_is_any_direction), cmocka_unit_test(feet_may_hover_or_dip),
          cmocka_unit_test(an_idle_has_no_strides),
          cmocka_unit_test(a_refusal_gives_the_reason_and_names_the_cycles),
          cmocka_unit_test(auto_without_a_cycle_warns_and_walks_by_itself))
