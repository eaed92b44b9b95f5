#include "sets/figure.h"

#include <stdio.h>
#include <stdlib.h>

#define LOOK                                                                                          \
    "{'name': 'Look', 'active': false, 'enable_time': 1, 'processors': [{'type': 'look_at', 'root': " \
    "'neck', 'tip': 'head', 'target': 't', 'max_speed': 30}]}"
#define RAISE                                                                                             \
    "{'name': 'Raise', 'enable_time': 1, 'gates': [{'type': 'parameter', 'name': 'p', 'invert': true}], " \
    "'processors': [" LIFT "]}"

static const char *with_quotes(const char *text) {
    static char buffer[2048];
    size_t i = 0;
    for (; text[i]; i++)
        buffer[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    buffer[i] = 0;
    return buffer;
}

static SinewBuilder *builder_of(const char *text) {
    SinewError error;
    SinewBuilder *builder = sinew_builder_create(NULL, &error);
    assert_done(sinew_builder_read(builder, with_quotes(text), strlen(text), "rig.json", &error), &error);
    return builder;
}

static const char *text_of(const SinewBuilder *builder) {
    static char buffer[4096];
    assert_below(sinew_builder_write(builder, buffer, sizeof buffer), sizeof buffer - 1);
    return buffer;
}

static bool load(SinewBuilder *builder, const char *text, SinewLibraryMode mode, SinewError *error) {
    return sinew_builder_load(builder, with_quotes(text), strlen(text), "library.json", mode, error);
}

TEST(libraries_add_override_save_and_paste) {
    SinewBuilder *own = builder_of("{'version': 1, 'tags': {'tool': 'prop'}, 'sets': [{'name': 'Own'}]}"),
                 *saved = builder_of(RIG(""));
    SinewError error;
    assert_done(load(own, RIG(LOOK "," RAISE), SINEW_LIBRARY_ADD, &error), &error);
    assert_true(strstr(text_of(own), "Own") && strstr(text_of(own), "Raise"));
    assert_false(load(own, "{'version': 1, 'tags': {'a': 'b'}}", SINEW_LIBRARY_OVERRIDE, &error));
    assert_contains(error.message, "library.json, line 1: a library has only");
    assert_false(sinew_builder_copy(saved, own, "Raise, Lok", SINEW_LIBRARY_ADD, &error));
    assert_null(strstr(text_of(saved), "Raise"));
    assert_true(sinew_builder_copy(saved, own, "Raise", SINEW_LIBRARY_ADD, NULL));
    assert_true(strstr(text_of(saved), "Raise") && !strstr(text_of(saved), "Look") &&
                !strstr(text_of(saved), "tool"));
    assert_true(sinew_builder_remove(own, "Raise,Look", NULL));
    assert_true(sinew_builder_paste(own, "Own", saved, "Raise", NULL));
    sinew_builder_destroy(saved);
    assert_true(strstr(text_of(own), "invert") && strstr(text_of(own), "offset") &&
                !strstr(text_of(own), "Raise"));
    assert_true(load(own, RIG(LOOK), SINEW_LIBRARY_OVERRIDE, NULL));
    assert_true(strstr(text_of(own), "tool") && strstr(text_of(own), "Look") && !strstr(text_of(own), "Own"));
    sinew_builder_destroy(own);
}

static void start_looking(Scene *scene) {
    scene_set_target(scene, "t", v3(1, 1.6f, 0));
    scene_set(scene, "neck.share", 2);
    scene_set(scene, "max_yaw", 20);
    assert_true(sinew_character_switch(scene->character, "Look", SINEW_ENABLE, NULL));
    run_for(scene, 0.3f, 60);
}

TEST(a_rebound_character_goes_on_as_if_nothing_had_happened) {
    Scene old = figure_scene(RIG(LOOK)), swapped = scene_create(old.skeleton, RIG(RAISE "," LOOK));
    start_looking(&old);
    sinew_character_destroy(swapped.character);
    swapped.character = sinew_character_rebind(old.character, swapped.rig, NULL);
    SinewEvent event;
    assert_true(sinew_character_poll(swapped.character, &event));
    assert_true(event.type == SINEW_EVENT_ENABLED && event.source == 1);
    for (int frame = 1; frame <= 50; frame++) {
        scene_update(&old, 1.0f / 60);
        scene_update(&swapped, 1.0f / 60);
        assert_memory_equal(old.pose, swapped.pose, 13 * sizeof(Transform));
        assert_near(scene_position(&swapped, "prop").y, frame / 60.0, 1e-5);
    }
    scene_destroy(&swapped);
    figure_destroy(&old);
}

TEST(a_restored_snapshot_replays_to_the_bit) {
    Scene scene = figure_scene(RIG(LOOK "," RAISE)), twin = figure_scene(RIG(LOOK "," RAISE)),
          other = figure_scene(RIG(RAISE "," LOOK));
    SinewError error;
    size_t size = sinew_rig_snapshot_size(scene.rig);
    char *memory = malloc(size + 1), *snapshot = memory + 1;
    start_looking(&scene);
    assert_false(sinew_character_save(scene.character, snapshot, size - 1, NULL));
    assert_true(sinew_character_save(scene.character, snapshot, size, NULL));
    scene_set(&scene, "max_yaw", 80);
    run_for(&scene, 1, 60);
    assert_done(sinew_character_restore(scene.character, snapshot, size, &error), &error);
    assert_done(sinew_character_restore(twin.character, snapshot, size, &error), &error);
    Scene straight = figure_scene(RIG(LOOK "," RAISE));
    start_looking(&straight);
    Scene *all[] = {&straight, &scene, &twin};
    for (int frame = 0; frame < 3 * 60; frame++) {
        scene_update(all[frame % 3], 1.0f / 60);
        assert_memory_equal(all[frame % 3]->pose, straight.pose, 14 * sizeof(Transform));
    }
    assert_false(sinew_character_restore(other.character, snapshot, size, &error));
    assert_contains(error.message, "no snapshot of this rig");
    assert_false(sinew_character_restore(scene.character, snapshot, size - 1, NULL));
    snapshot[size / 2] ^= 1;
    assert_false(sinew_character_restore(scene.character, snapshot, size, &error));
    assert_contains(error.message, "damaged");
    free(memory);
    for (int i = 0; i < 3; i++)
        figure_destroy(all[i]);
    figure_destroy(&other);
}

static void note_verdict(void *text, const char *subject, SinewVerdict verdict, const char *message) {
    size_t used = strlen(text);
    snprintf((char *)text + used, 4096 - used, "%s=%d %s\n", subject, verdict, message);
}

TEST(verify_reports_every_fault_and_names_its_joint) {
    SinewSkeleton *skeleton = figure_with(0, v3(1, 1, 1));
    SinewBuilder *builder = builder_of(
        "{'version': 1, 'limits': {'left_lower_arm': {'type': 'hinge', 'axis': [0, 1, 0], 'min': 40, 'max': "
        "10}}, 'sets': [{'name': 'A', 'processors': ["
        "{'type': 'two_bone', 'name': 'a', 'root': 'left_uper_arm', 'tip': 'left_hand', 'target': 't'}," LIFT
        ","
        "{'type': 'two_bone', 'name': 'b', 'root': 'left_upper_arm', 'tip': 'right_hand', 'target': 't'},"
        "{'type': 'twist', 'root': 'neck', 'tip': 'head'}]}]}");
    char text[4096] = "";
    SinewError error;
    assert_false(sinew_builder_verify(builder, skeleton, note_verdict, text, &error));
    assert_contains(error.message, "left_lower_arm");
    const char *lines[] = {"limits=2",
                           "\nA.a=2",
                           "\"left_uper_arm\"; did you mean",
                           "\nA.offset=0 offset moves prop",
                           "\nA.b=2",
                           "\"right_hand\" is not below",
                           "\nA.twist=1"};
    const char *at = text;
    for (int i = 0; i < SN_COUNT(lines); i++) {
        assert_contains(at, lines[i]);
        at = strstr(at, lines[i]);
    }
    sinew_builder_destroy(builder);
    sinew_skeleton_destroy(skeleton);
}

TEST(each_failed_allocation_is_reported_and_leaks_nothing) {
    SinewSkeleton *skeleton = figure_with(0, v3(1, 1, 1));
    bool done = false;
    for (int fail_at = 1; !done; fail_at++) {
        CountingAllocator allocator;
        counting_allocator_init(&allocator);
        allocator.fail_at = fail_at;
        SinewError error;
        SinewBuilder *builder = sinew_builder_create(&allocator.hooks, &error);
        done = builder && load(builder, RIG(LOOK "," RAISE), SINEW_LIBRARY_ADD, &error) &&
               sinew_builder_verify(builder, skeleton, NULL, NULL, &error);
        assert_true(done || error.status == SINEW_ERROR_MEMORY);
        sinew_builder_destroy(builder);
        assert_int_equal(allocator.live, 0);
    }
    sinew_skeleton_destroy(skeleton);
}

TEST_MAIN(cmocka_unit_test(libraries_add_override_save_and_paste),
          cmocka_unit_test(a_rebound_character_goes_on_as_if_nothing_had_happened),
          cmocka_unit_test(a_restored_snapshot_replays_to_the_bit),
          cmocka_unit_test(verify_reports_every_fault_and_names_its_joint),
          cmocka_unit_test(each_failed_allocation_is_reported_and_leaks_nothing))
