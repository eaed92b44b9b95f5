/* Recording a run and saving it, through the public API. */
#include "bake/demo/models.h"
#include "support/scene.h"

#include <sinew/io.h>

#define OUTPUT BUILD_DIR "/tests/recording"
#define RECORDING(...) (&(SinewRecordingDef){.size = sizeof(SinewRecordingDef), __VA_ARGS__})

enum { FRAMES = 90, FPS = 30, MOST_JOINTS = 128 };
static SinewError error;

static SinewModel *load(const char *path) {
    SinewModel *model = sinew_model_load(path, NULL, &error);
    assert_done(model, &error);
    return model;
}

/* Saves an animation of `frames` frames at rest, and loads the result in place of the model. */
static SinewModel *add_still(SinewModel *model, const char *name, int frames) {
    SinewSkeleton *skeleton = sinew_model_create_skeleton(model, &error);
    SinewRecording *recording = sinew_recording_create(RECORDING(.skeleton = skeleton, .name = name), &error);
    assert_done(recording, &error);
    for (int frame = 0; frame < frames; frame++)
        assert_done(sinew_recording_add(recording, frame, sinew_skeleton_rest(skeleton), NULL, &error),
                    &error);
    assert_done(sinew_model_save(model, recording, OUTPUT "-still.glb", &error), &error);
    sinew_recording_destroy(recording);
    sinew_skeleton_destroy(skeleton);
    sinew_model_destroy(model);
    return load(OUTPUT "-still.glb");
}

TEST(a_walk_is_played_back_where_it_was_solved) {
    static Vec3 solved[FRAMES][MOST_JOINTS];
    SinewModel *model = sn_demo_creature_model(NULL, &error);
    SinewSkeleton *skeleton = sinew_model_create_skeleton(model, &error);
    int joints = sinew_skeleton_joint_count(skeleton);
    assert_below(joints, MOST_JOINTS);
    Scene scene =
        scene_create(skeleton, "{'version': 1, 'sets': [{'name': 'A', 'processors': [{'type': 'walker'}]}]}");
    SinewPlacement root = {{3, 1, 0}, q_unit((Quat){0, 0.5f, 0, 1}), 2};
    assert_done(sinew_character_teleport(scene.character, &root, &error), &error);
    scene_set_target(&scene, "goal", v3(3, 1, 20));
    SinewRecording *recording =
        sinew_recording_create(RECORDING(.skeleton = skeleton, .name = "Stroll"), &error);
    for (int frame = 0; frame < FRAMES; frame++) {
        scene_update(&scene, 1.0f / FPS);
        root = sinew_character_root(scene.character);
        assert_done(sinew_recording_add(recording, (double)frame / FPS, scene.pose, &root, &error), &error);
        Vec3 at = v3((float)root.position.x, (float)root.position.y, (float)root.position.z);
        for (int joint = 0; joint < joints; joint++)
            solved[frame][joint] =
                v3_add(at, v3_scale(q_rotate(root.rotation, scene.matrices[joint].origin), 2));
    }
    assert_above(root.position.z, 1);
    assert_done(sinew_model_save(model, recording, OUTPUT ".glb", &error), &error);
    assert_int_equal(sinew_model_clip_count(model), 0);

    SinewModel *saved = load(OUTPUT ".glb");
    SinewClip *clip = sinew_model_create_clip(saved, skeleton, "Stroll", &error);
    assert_done(clip, &error);
    for (int frame = 0; frame < FRAMES; frame++) {
        sinew_clip_sample(clip, (float)frame / FPS, scene.pose);
        sinew_pose_matrices(skeleton, scene.pose, scene.matrices);
        for (int joint = 0; joint < joints; joint++)
            assert_vec3_near(scene.matrices[joint].origin, solved[frame][joint], 1e-4);
    }
    sinew_clip_destroy(clip);
    sinew_model_destroy(saved);
    sinew_recording_destroy(recording);
    scene_destroy(&scene);
    sinew_skeleton_destroy(skeleton);
    sinew_model_destroy(model);
}

TEST(only_the_animation_of_the_same_name_is_replaced) {
    SinewModel *model = add_still(sn_demo_creature_model(NULL, &error), "Caf\xc3\xa9", 2);
    model = add_still(add_still(model, NULL, 2), "Caf\xc3\xa9", 5);
    assert_int_equal(sinew_model_clip_count(model), 2);
    assert_string_equal(sinew_model_clip_name(model, 0), "sinew");
    assert_string_equal(sinew_model_clip_name(model, 1), "Caf\xc3\xa9");
    SinewSkeleton *skeleton = sinew_model_create_skeleton(model, &error);
    for (int i = 0; i < 2; i++) {
        SinewClip *clip = sinew_model_create_clip(model, skeleton, i ? "#1" : "#0", &error);
        assert_near(sinew_clip_duration(clip), i ? 4 : 1, 0);
        sinew_clip_destroy(clip);
    }
    sinew_skeleton_destroy(skeleton);
    sinew_model_destroy(model);
}

static void assert_refused(bool done, const char *cause) {
    assert_false(done);
    assert_contains(error.message, cause);
}

TEST(bad_input_is_refused_and_the_recording_goes_on) {
    SinewModel *model = sn_demo_creature_model(NULL, &error), *other = sn_demo_course_model(NULL, &error);
    SinewSkeleton *skeleton = sinew_model_create_skeleton(model, &error);
    const Transform *rest = sinew_skeleton_rest(skeleton);
    assert_refused(sinew_recording_create(&(SinewRecordingDef){0}, &error), "sizeof(SinewRecordingDef)");
    assert_refused(sinew_recording_create(RECORDING(.name = "A"), &error), "no skeleton");
    assert_refused(sinew_recording_create(RECORDING(.skeleton = skeleton, .name = ""), &error), "empty");
    assert_refused(sinew_recording_create(RECORDING(.skeleton = skeleton, .name = "a\xe9z"), &error),
                   "UTF-8");
    assert_refused(sinew_recording_create(RECORDING(.skeleton = skeleton, .expected_frames = -1), &error),
                   "negative");
    SinewRecording *recording = sinew_recording_create(RECORDING(.skeleton = skeleton), &error);
    assert_refused(sinew_model_save(model, recording, OUTPUT "-bad.glb", &error), "no frames");
    assert_refused(sinew_recording_add(recording, 0, NULL, NULL, &error), "NULL");
    assert_refused(sinew_recording_add(recording, -1, rest, NULL, &error), "not negative");
    assert_refused(sinew_recording_add(recording, 0, rest, &(SinewPlacement){0}, &error), "root of frame 0");
    const double times[] = {0, 0.1, 0.2, 3, 3.1};
    for (int i = 0; i < SN_COUNT(times); i++)
        assert_done(sinew_recording_add(recording, times[i], rest, NULL, &error), &error);
    assert_refused(sinew_recording_add(recording, 3, rest, NULL, &error), "not later");
    assert_refused(sinew_model_save(model, recording, OUTPUT "-bad.bvh", &error), "evenly spaced");
    assert_refused(sinew_model_save(model, recording, NULL, &error), "path");
    assert_refused(sinew_model_save(other, recording, OUTPUT "-bad.glb", &error), "not created from");
    assert_done(sinew_model_save(model, recording, OUTPUT "-bad.glb", &error), &error);
    sinew_recording_destroy(recording);
    sinew_skeleton_destroy(skeleton);
    sinew_model_destroy(other);
    sinew_model_destroy(model);
}

TEST_MAIN(cmocka_unit_test(a_walk_is_played_back_where_it_was_solved),
          cmocka_unit_test(only_the_animation_of_the_same_name_is_replaced),
          cmocka_unit_test(bad_input_is_refused_and_the_recording_goes_on))
