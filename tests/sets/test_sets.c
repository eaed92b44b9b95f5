#include "sets/figure.h"

#define SET(settings) RIG("{'name': 'A', " settings ", 'processors': [" LIFT "]}")
#define GATED(gates) SET("'gates': [" gates "]")

static float lift(Scene *scene, float seconds) {
    scene_update(scene, seconds);
    return scene_position(scene, "prop").y;
}

static void turn(const Scene *scene, const char *sets, SinewSwitch change) {
    SinewError error;
    assert_done(sinew_character_switch(scene->character, sets, change, &error), &error);
}

static SinewSetStatus status_of(const Scene *scene, int set) {
    SinewSetStatus status = {sizeof status};
    assert_true(sinew_character_status_of_set(scene->character, set, &status, NULL));
    return status;
}

static float lift_with(Scene *scene, float parameter) {
    assert_true(sinew_character_set_parameter(scene->character, scene_find(scene, SINEW_PARAMETER, "p"),
                                              parameter, NULL));
    return lift(scene, 0.1f);
}

static float gate_gives(const char *rig, float parameter) {
    Scene scene = figure_scene(rig);
    float weight = lift_with(&scene, parameter);
    figure_destroy(&scene);
    return weight;
}

TEST(every_term_of_the_pipeline_multiplies) {
    Scene scene = figure_scene(RIG(
        "{'name': 'A', 'weight': 0.9, 'gates': [{'type': 'parameter', 'name': 'p'}, {'type': 'parameter', "
        "'name': 'p', 'norm': 2}], 'processors': [{'type': 'offset', 'joint': 'prop', 'position': [0, 1, 0], "
        "'weight': 0.7, 'parameter': 'p'}]}"));
    assert_true(sinew_character_set_weight(scene.character, 0.8f, NULL));
    assert_false(sinew_character_set_weight(scene.character, NAN, NULL));
    assert_near(lift_with(&scene, 0.5f), 0.9 * 0.8 * 0.5 * 0.25 * 0.7 * 0.5, 1e-6);
    assert_near(status_of(&scene, 0).final_weight, 0.9 * 0.8 * 0.5 * 0.25, 1e-6);
    assert_int_equal(status_of(&scene, 0).gate, 1);
    assert_near(lift_with(&scene, 0), 0, 0);
    assert_int_equal(status_of(&scene, 0).gate, 0);
    assert_string_equal(status_of(&scene, 0).gate_type, "parameter");
    assert_near(sinew_character_outcome(scene.character, 0).weight, 0, 0);
    assert_memory_equal(scene.pose, scene.input, sizeof(Transform) * SN_COUNT(figure_joints));
    assert_above(lift_with(&scene, 2), 0.5);
    assert_int_equal(status_of(&scene, 0).gate, -1);
    scene_set(&scene, "offset.active", 0);
    assert_near(lift(&scene, 0.1f), 0, 0);
    figure_destroy(&scene);
}

TEST(gates_on_parameters) {
    assert_near(gate_gives(GATED("{'type': 'parameter', 'name': 'p', 'norm': 4, 'invert': true}"), 1), 0.75,
                1e-6);
    assert_near(gate_gives(GATED("{'type': 'parameter', 'name': 'p', 'curve': [0, 1, 0]}"), 0.75f), 0.5,
                1e-6);
    assert_near(gate_gives(GATED("{'type': 'parameter', 'name': 'p'}"), 7), 1, 0);
    assert_near(gate_gives(GATED("{'type': 'compare', 'name': 'p', 'value': 2}"), 2), 0, 0);
    assert_near(gate_gives(GATED("{'type': 'compare', 'name': 'p', 'is': '>=', 'value': 2}"), 2), 1, 0);
    assert_near(gate_gives(GATED("{'type': 'compare', 'name': 'p', 'is': '<', 'value': 2}"), 1), 1, 0);
    assert_near(
        gate_gives(GATED("{'type': 'compare', 'name': 'p', 'is': '!=', 'value': 'run'}"), sinew_label("run")),
        0, 0);
    const char *including =
        GATED("{'type': 'list', 'name': 'p', 'include': ['idle', 3, 'run'], 'exclude': 'run'}");
    assert_near(gate_gives(including, sinew_label("idle")), 1, 0);
    assert_near(gate_gives(including, 3), 1, 0);
    assert_near(gate_gives(including, sinew_label("run")), 0, 0);
    assert_near(gate_gives(including, sinew_label("swim")), 0, 0);
    assert_near(gate_gives(GATED("{'type': 'list', 'name': 'p', 'exclude': ['swim']}"), sinew_label("idle")),
                1, 0);
}

TEST(gates_on_targets) {
    Scene scene = figure_scene(
        GATED("{'type': 'look_range', 'target': 't', 'inner': 30, 'outer': 90, 'joint': 'head'}"));
    assert_near(lift(&scene, 0), 0, 0);
    scene_set_target(&scene, "t", v3(1, 1.6f, 1));
    assert_near(lift(&scene, 0), 0.75, 1e-5);
    SinewPlacement root = {{5, 0, 0}, q_about(v3(0, 1, 0), SN_PI / 2), 1};
    assert_true(sinew_character_set_root(scene.character, &root, NULL));
    assert_true(sinew_character_set_aim(scene.character, 0, v3(2, 0, 0), NULL));
    assert_near(lift(&scene, 0), 1, 0);
    assert_false(sinew_character_set_aim(scene.character, 0, v3(0, 0, 0), NULL));
    figure_destroy(&scene);
    scene = figure_scene(GATED("{'type': 'target', 'target': 't'}, {'type': 'distance', 'target': 't', "
                               "'inner': 1, 'outer': 3, 'level': true}"));
    assert_near(lift(&scene, 0), 0, 0);
    assert_string_equal(status_of(&scene, 0).gate_type, "target");
    scene_set_target(&scene, "t", v3(0, 9, 2.5f));
    assert_near(lift(&scene, 0), 0.25, 1e-6);
    figure_destroy(&scene);
}

TEST(bad_gates_are_refused) {
    assert_contains(figure_refusal(GATED("{'type': 'paramter', 'name': 'p'}")), "did you mean \"parameter\"");
    assert_contains(figure_refusal(GATED("{'type': 'parameter', 'name': 'p', 'norm': 0}")), "norm is 0");
    assert_contains(figure_refusal(GATED("{'type': 'parameter', 'name': 'p', 'inner': 0}")), "unknown key");
    assert_contains(figure_refusal(GATED("{'type': 'distance', 'target': 't', 'inner': 2, 'outer': 1}")),
                    "inner is above");
    assert_contains(figure_refusal(GATED("{'type': 'list', 'name': 'p'}")), "\"include\"");
    assert_contains(figure_refusal(GATED("{'type': 'compare', 'name': 'p', 'value': 'run'}")), "no order");
}

TEST(fades_are_linear_and_reverse_without_a_jump) {
    Scene scene = figure_scene(SET("'active': false, 'enable_time': 1, 'disable_time': 2"));
    assert_near(lift(&scene, 1), 0, 0);
    turn(&scene, "A", SINEW_ENABLE);
    assert_near(lift(&scene, 0.25f), 0.25, 1e-6);
    turn(&scene, "A", SINEW_ENABLE);
    assert_near(lift(&scene, 0.25f), 0.5, 1e-6);
    turn(&scene, "A", SINEW_DISABLE);
    assert_near(lift(&scene, 0.5f), 0.25, 1e-6);
    turn(&scene, "A", SINEW_ENABLE);
    assert_near(lift(&scene, 0.5f), 0.75, 1e-6);
    assert_near(lift(&scene, 0.25f), 1, 0);
    scene_set(&scene, "A.active", 0);
    assert_near(lift(&scene, 0), 0, 0);
    scene_set(&scene, "A.active", 1);
    assert_near(lift(&scene, 0), 1, 0);
    figure_destroy(&scene);
}

TEST(curves_shape_fades) {
    Scene scene = figure_scene(SET("'active': false, 'enable_time': 1, 'disable_time': 1, 'enter_curve': "
                                   "'ease_in', 'exit_curve': [1, 0.2, 0]"));
    turn(&scene, "A", SINEW_ENABLE);
    assert_near(lift(&scene, 0.5f), 0.25, 1e-6);
    turn(&scene, "A", SINEW_DISABLE);
    assert_near(lift(&scene, 0), 0.25, 1e-6);
    turn(&scene, "A", SINEW_ENABLE_NOW);
    turn(&scene, "A", SINEW_DISABLE);
    assert_near(lift(&scene, 0.5f), 0.2, 1e-6);
    figure_destroy(&scene);
}

TEST(smoothing_depends_on_neither_frame_rate_nor_processor_count) {
    const char *rigs[] = {
        SET("'active': false, 'lerp_weight': 3, 'enable_time': 0.5"),
        RIG("{'name': 'A', 'active': false, 'lerp_weight': 3, 'enable_time': 0.5, 'processors': [" LIFT
            "," LIFT "," LIFT "]}")};
    const int rates[] = {10, 30, 144, 1000};
    /* A ramp of slope 2 through a lag of 1/3 s, then half a second more of its end value. */
    double expected = 1 - 2.0 / 3 * (1 - exp(-1.5)) * exp(-1.5);
    for (int i = 0; i < 8; i++) {
        Scene scene = figure_scene(rigs[i % 2]);
        turn(&scene, "A", SINEW_ENABLE);
        run_for(&scene, 1, rates[i / 2]);
        assert_near(status_of(&scene, 0).final_weight, expected, 1e-4);
        run_for(&scene, 3, 10);
        assert_near(status_of(&scene, 0).final_weight, 1, 0);
        turn(&scene, "A", SINEW_DISABLE_NOW);
        assert_near(lift(&scene, 0.01f), 0, 0);
        figure_destroy(&scene);
    }
}

static void expect_event(const Scene *scene, SinewEventType type, int set) {
    SinewEvent event;
    assert_true(sinew_character_poll(scene->character, &event));
    assert_int_equal(event.type, type);
    assert_int_equal(event.source, set);
    if (type == SINEW_EVENT_WEIGHT_CHANGED)
        assert_near(event.weight, status_of(scene, set).final_weight, 0);
}

TEST(events_mark_the_start_of_a_fade_in_and_the_end_of_a_fade_out) {
    Scene scene = figure_scene(SET("'active': false, 'enable_time': 1, 'disable_time': 1"));
    SinewEvent event;
    turn(&scene, "A", SINEW_ENABLE);
    run_for(&scene, 2, 60);
    expect_event(&scene, SINEW_EVENT_ENABLED, 0);
    expect_event(&scene, SINEW_EVENT_WEIGHT_CHANGED, 0);
    scene_update(&scene, 1);
    turn(&scene, "A", SINEW_DISABLE);
    assert_false(sinew_character_poll(scene.character, &event));
    scene_update(&scene, 0.5f);
    expect_event(&scene, SINEW_EVENT_WEIGHT_CHANGED, 0);
    assert_false(sinew_character_poll(scene.character, &event));
    scene_update(&scene, 0.5f);
    expect_event(&scene, SINEW_EVENT_WEIGHT_CHANGED, 0);
    expect_event(&scene, SINEW_EVENT_DISABLED, 0);
    assert_near(scene_get(&scene, "A.active"), 0, 0);
    figure_destroy(&scene);
}

TEST(names_switch_several_sets_and_the_first_of_twins) {
    Scene scene = figure_scene(RIG("{'name': 'Aim Bow', 'active': false}, {'name': 'Grip', 'active': false}, "
                                   "{'name': 'Grip', 'active': false}"));
    SinewError error;
    assert_contains(sinew_rig_warning(scene.rig, 0), "more than one set is called \"Grip\"");
    assert_false(sinew_character_switch(scene.character, "Aim Bow, Grp", SINEW_ENABLE, &error));
    assert_contains(error.message, "did you mean \"Grip\"");
    assert_false(status_of(&scene, 0).enabled);
    turn(&scene, "Aim Bow , Grip", SINEW_ENABLE);
    assert_true(status_of(&scene, 0).enabled && status_of(&scene, 1).enabled &&
                !status_of(&scene, 2).enabled);
    figure_destroy(&scene);
}

TEST(a_set_has_its_own_targets_before_the_global_ones) {
    Scene scene = figure_scene(
        RIG("{'name': 'A', 'targets': ['spare', 't'], 'clear_targets': true, 'disable_time': 1, "
            "'processors': [{'type': 'copy_transform', 'joint': 'prop', 'target': 't'}]},"
            "{'name': 'B', 'processors': [{'type': 'copy_transform', 'joint': 'hips', 'target': 't'}]}"));
    SinewError error;
    scene_update(&scene, 0);
    assert_near(sinew_character_outcome(scene.character, 0).weight, 0, 0);
    assert_int_equal(sinew_rig_target_of_set(scene.rig, 0, 1), scene_find(&scene, SINEW_TARGET, "t"));
    SinewHandover rung = {.index = 1, .position = {0, 5, 0}};
    SinewAction action = {sizeof action, "A", SINEW_ENABLE, .target_count = 1, .targets = &rung};
    assert_done(sinew_character_act(scene.character, &action, &error), &error);
    scene_set_target(&scene, "t", v3(0, 3, 0));
    assert_near(lift(&scene, 0), 5, 1e-6);
    assert_near(scene_position(&scene, "hips").y, 3, 1e-6);
    turn(&scene, "A", SINEW_DISABLE);
    assert_near(lift(&scene, 0.5f), 2.5, 1e-6);
    scene_update(&scene, 0.5f);
    turn(&scene, "A", SINEW_ENABLE);
    assert_near(lift(&scene, 0), 3, 1e-6);
    rung.index = 2;
    assert_false(sinew_character_act(scene.character, &action, &error));
    assert_contains(error.message, "index 2");
    assert_false(sinew_character_give_target(scene.character, 1, scene_find(&scene, SINEW_TARGET, "spare"),
                                             &rung.position, NULL, NULL));
    assert_true(
        sinew_character_act(scene.character, &(SinewAction){sizeof action, .clear_targets = true}, NULL));
    assert_near(lift(&scene, 0), 0, 0);
    figure_destroy(&scene);
}

static const SinewAction enable = {sizeof enable, "A", SINEW_ENABLE},
                         disable = {sizeof disable, "A", SINEW_DISABLE};

static float play(Scene *scene, const char *state, double time, const SinewBehaviour *behaviours, int count) {
    SinewError error;
    assert_done(sinew_character_play(scene->character, 0, state, time, behaviours, count, &error), &error);
    return lift(scene, 0.01f);
}

TEST(behaviours_fire_on_entering_and_leaving) {
    Scene scene = figure_scene(SET("'active': false"));
    const SinewBehaviour list[] = {{sizeof *list, "hang", SINEW_ON_ENTER, &enable},
                                   {sizeof *list, "climb", SINEW_ON_ENTER, &enable},
                                   {sizeof *list, "climb", SINEW_ON_EXIT, &disable}};
    assert_near(play(&scene, "idle", 0, list, 3), 0, 0);
    assert_near(play(&scene, "climb", 0, list, 3), 1, 0);
    assert_near(play(&scene, "hang", 0, list, 3), 1, 0);
    turn(&scene, "A", SINEW_DISABLE);
    assert_near(play(&scene, "hang", 1.5, list, 3), 0, 0);
    assert_near(play(&scene, "climb", 0, list, 3), 1, 0);
    assert_near(play(&scene, NULL, 0, list, 3), 0, 0);
    figure_destroy(&scene);
}

static int count_enables(const Scene *scene) {
    int count = 0;
    for (SinewEvent event; sinew_character_poll(scene->character, &event);)
        count += event.type == SINEW_EVENT_ENABLED;
    return count;
}

TEST(a_timed_behaviour_fires_once_a_loop_and_restores) {
    const float ranges[][2] = {{0.2f, 0.6f}, {0.8f, 0.3f}, {0.41f, 0.42f}};
    for (int i = 0; i < 6; i++) {
        Scene scene = figure_scene(SET("'active': false"));
        SinewBehaviour timed = {sizeof timed, "swing",          SINEW_ON_TIME,
                                &enable,      ranges[i / 2][0], ranges[i / 2][1]};
        int fired = 0;
        for (int frame = 5; frame < 35; frame++) {
            double time = frame / 10.0 + 0.05, phase = time - floor(time);
            bool inside = timed.from < timed.to ? phase > timed.from && phase < timed.to
                                                : phase > timed.from || phase < timed.to;
            assert_near(play(&scene, "swing", i % 2 ? phase : time, &timed, 1), inside, 0);
            fired += count_enables(&scene);
        }
        assert_int_equal(fired, i < 2 ? 4 : 3);
        assert_near(play(&scene, "idle", 0, &timed, 1), 0, 0);
        turn(&scene, "A", SINEW_ENABLE);
        play(&scene, "swing", timed.from, &timed, 1);
        assert_near(play(&scene, "swing", 1.7, &timed, 1), 1, 0);
        figure_destroy(&scene);
    }
}

TEST(a_parameter_follows_a_curve) {
    Scene scene = figure_scene(GATED("{'type': 'parameter', 'name': 'p'}"));
    SinewBehaviour curve = {sizeof curve,     "wave",
                            SINEW_ON_CURVE,   .parameter = "p",
                            .point_count = 3, .curve = (const float[]){0, 0, 0.5f, 1, 1, 0}};
    assert_near(play(&scene, "wave", 2.25, &curve, 1), 0.5, 1e-6);
    assert_near(play(&scene, "idle", 0.5, &curve, 1), 0, 0);
    SinewError error;
    curve.parameter = "q";
    assert_false(sinew_character_play(scene.character, 0, "wave", 0, &curve, 1, &error));
    assert_contains(error.message, "behaviour 0: the rig has no parameter \"q\"");
    figure_destroy(&scene);
}

static void count_line(void *counts, const SinewPoint *from, const SinewPoint *to, SinewLineKind kind) {
    assert_true(isfinite(from->x + from->y + from->z + to->x + to->y + to->z));
    ((int *)counts)[kind]++;
}

TEST(a_set_draws_its_gates_and_processors) {
    Scene scene = figure_scene(RIG("{'name': 'A', 'gates': [{'type': 'look_range', 'target': 't'}], "
                                   "'processors': [{'type': 'look_at', 'tip': 'head', 'target': 't'}]}"));
    int counts[16] = {0};
    scene_set_target(&scene, "t", v3(0, 1, -1));
    scene_update(&scene, 0);
    sinew_character_draw_set(scene.character, scene.matrices, 0, count_line, counts);
    assert_true(counts[SINEW_LINE_GATE] && counts[SINEW_LINE_LIMIT] && counts[SINEW_LINE_GOAL]);
    figure_destroy(&scene);
}

TEST_MAIN(cmocka_unit_test(every_term_of_the_pipeline_multiplies), cmocka_unit_test(gates_on_parameters),
          cmocka_unit_test(gates_on_targets), cmocka_unit_test(bad_gates_are_refused),
          cmocka_unit_test(fades_are_linear_and_reverse_without_a_jump), cmocka_unit_test(curves_shape_fades),
          cmocka_unit_test(smoothing_depends_on_neither_frame_rate_nor_processor_count),
          cmocka_unit_test(events_mark_the_start_of_a_fade_in_and_the_end_of_a_fade_out),
          cmocka_unit_test(names_switch_several_sets_and_the_first_of_twins),
          cmocka_unit_test(a_set_has_its_own_targets_before_the_global_ones),
          cmocka_unit_test(behaviours_fire_on_entering_and_leaving),
          cmocka_unit_test(a_timed_behaviour_fires_once_a_loop_and_restores),
          cmocka_unit_test(a_parameter_follows_a_curve),
          cmocka_unit_test(a_set_draws_its_gates_and_processors))
