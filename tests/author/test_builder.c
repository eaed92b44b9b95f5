#include "support/scene.h"

static const TestJoint arm[] = {
    {"shoulder", -1, {0, 1, 0}}, {"elbow", 0, {0.3f, 0, 0}}, {"wrist", 1, {0.3f, 0, 0}}};

static const char *refusal(const char *text) {
    static SinewError error;
    SinewSkeleton *skeleton = test_skeleton(arm, SN_COUNT(arm));
    assert_null(test_rig(skeleton, text, &error));
    sinew_skeleton_destroy(skeleton);
    return error.message;
}

#define ONE_PROCESSOR(text) "{'version': 1, 'sets': [{'name': 'A', 'processors': [\n{" text "}]}]}"

TEST(a_bad_rig_names_the_line_and_the_nearest_right_name) {
    assert_contains(refusal(ONE_PROCESSOR("'type': 'ofset'")),
                    "test.json, line 2: unknown processor type \"ofset\"; did you mean \"offset\"");
    assert_contains(refusal(ONE_PROCESSOR("'type': 'offset', 'joint': 'elbw'")), "did you mean \"elbow\"");
    assert_contains(refusal(ONE_PROCESSOR("'type': 'offset', 'joint': 'elbow', 'wieght': 1")), "\"weight\"");
    assert_contains(refusal(ONE_PROCESSOR("'type': 'offset', 'joint': 'elbow', 'weight': 2")),
                    "from 0 to 1, not 2");
    assert_contains(refusal(ONE_PROCESSOR("'type': 'offset'")), "\"joint\" is missing");
    assert_contains(refusal("{'version': 2}"), "version 2");
    assert_contains(refusal("{'version': 1, 'set': []}"), "did you mean \"sets\"");
}

static SinewBuilder *build_by_calls(const SinewAllocator *allocator, SinewError *error) {
    static const char tags[] = "{\"version\": 1, \"tags\": {\"tool\": \"wrist\"}}";
    SinewBuilder *builder = sinew_builder_create(allocator, error);
    if (builder && sinew_builder_read(builder, tags, sizeof tags - 1, "tags", error) &&
        sinew_builder_add(builder, "Lift", "offset", NULL, error) &&
        sinew_builder_set(builder, "joint", "tool", error) &&
        sinew_builder_set(builder, "offset.position", "0,2,0", error) &&
        sinew_builder_set(builder, "Lift.weight", "0.25", error))
        return builder;
    sinew_builder_destroy(builder);
    return NULL;
}

TEST(a_rig_built_by_calls_runs_from_the_text_that_it_writes) {
    SinewError error;
    SinewBuilder *builder = build_by_calls(NULL, &error);
    assert_done(builder, &error);
    assert_false(sinew_builder_set(builder, "weight", "1", &error));
    assert_contains(error.message, "could be \"Lift.weight\" or \"Lift.offset.weight\"");
    assert_false(sinew_builder_set(builder, "offset.positon", "1,1,1", &error));
    assert_contains(error.message, "did you mean \"offset.position\"");
    char text[512];
    assert_int_equal(sinew_builder_write(builder, NULL, 0), sinew_builder_write(builder, text, sizeof text));
    sinew_builder_destroy(builder);

    SinewSkeleton *skeleton = test_skeleton(arm, SN_COUNT(arm));
    Scene scene = scene_create(skeleton, text);
    scene_update(&scene, 0);
    assert_vec3_near(scene_position(&scene, "wrist"), v3(0.6f, 1.5f, 0), 1e-6);
    scene_set(&scene, "Lift.weight", 0);
    scene_update(&scene, 0);
    assert_memory_equal(scene.pose, scene.input, SN_COUNT(arm) * sizeof(Transform));
    assert_near(scene_get(&scene, "joint"), 2, 0);
    scene_destroy(&scene);
    sinew_skeleton_destroy(skeleton);
}

TEST(each_failed_allocation_is_reported_and_leaks_nothing) {
    SinewSkeleton *skeleton = test_skeleton(arm, SN_COUNT(arm));
    for (int fail_at = 1, done = false; !done; fail_at++) {
        CountingAllocator allocator;
        counting_allocator_init(&allocator);
        allocator.fail_at = fail_at;
        SinewError error = {0};
        SinewBuilder *builder = build_by_calls(&allocator.hooks, &error);
        SinewRig *rig = builder ? sinew_rig_create(builder, skeleton, &error) : NULL;
        SinewCharacter *character = rig ? sinew_character_create(rig, &error) : NULL;
        done = allocator.allocations < fail_at;
        assert_true(done ? character != NULL : error.status == SINEW_ERROR_MEMORY);
        sinew_character_destroy(character);
        sinew_rig_destroy(rig);
        sinew_builder_destroy(builder);
        assert_int_equal(allocator.live, 0);
    }
    sinew_skeleton_destroy(skeleton);
}

TEST_MAIN(cmocka_unit_test(a_bad_rig_names_the_line_and_the_nearest_right_name),
          cmocka_unit_test(a_rig_built_by_calls_runs_from_the_text_that_it_writes),
          cmocka_unit_test(each_failed_allocation_is_reported_and_leaks_nothing))
