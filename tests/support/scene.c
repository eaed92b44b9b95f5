#include "support/scene.h"

#include <stdlib.h>

SinewSkeleton *test_skeleton(const TestJoint *joints, int count) {
    int *parents = calloc((size_t)count, sizeof *parents);
    Transform *rest = calloc((size_t)count, sizeof *rest);
    const char **names = calloc((size_t)count, sizeof *names);
    for (int joint = 0; joint < count; joint++) {
        parents[joint] = joints[joint].parent;
        names[joint] = joints[joint].name;
        rest[joint] = transform_identity();
        rest[joint].translation = joints[joint].translation;
    }
    SinewError error;
    SinewSkeleton *skeleton = sinew_skeleton_create(
        &(SinewSkeletonDef){sizeof(SinewSkeletonDef), count, parents, rest, names}, &error);
    free(parents);
    free(rest);
    free(names);
    assert_done(skeleton, &error);
    return skeleton;
}

SinewBuilder *test_builder(const char *text, SinewError *error) {
    size_t size = strlen(text);
    char *quoted = malloc(size + 1);
    for (size_t i = 0; i <= size; i++)
        quoted[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    SinewBuilder *builder = sinew_builder_create(NULL, error);
    bool read = sinew_builder_read(builder, quoted, size, "test.json", error);
    free(quoted);
    if (!read)
        sinew_builder_destroy(builder);
    return read ? builder : NULL;
}

SinewRig *test_rig(const SinewSkeleton *skeleton, const char *text, SinewError *error) {
    SinewBuilder *builder = test_builder(text, error);
    SinewRig *rig = builder ? sinew_rig_create(builder, skeleton, error) : NULL;
    sinew_builder_destroy(builder);
    return rig;
}

Scene scene_create(const SinewSkeleton *skeleton, const char *rig_text) {
    SinewError error;
    SinewRig *rig = test_rig(skeleton, rig_text, &error);
    assert_done(rig, &error);
    return scene_of_rig(skeleton, rig);
}

Scene scene_of_rig(const SinewSkeleton *skeleton, SinewRig *rig) {
    SinewError error;
    Scene scene = {skeleton, rig};
    scene.character = sinew_character_create(scene.rig, &error);
    assert_done(scene.character, &error);
    size_t count = (size_t)sinew_skeleton_joint_count(skeleton), scratch = sinew_rig_scratch_size(scene.rig);
    scene.frame = (SinewFrame){sizeof scene.frame, malloc(scratch), scratch};
    scene.input = calloc(count, sizeof(Transform));
    scene.pose = calloc(count, sizeof(Transform));
    scene.matrices = calloc(count, sizeof(Matrix));
    memcpy(scene.input, sinew_skeleton_rest(skeleton), count * sizeof(Transform));
    return scene;
}

void scene_destroy(Scene *scene) {
    sinew_character_destroy(scene->character);
    sinew_rig_destroy(scene->rig);
    free(scene->frame.scratch);
    free(scene->input);
    free(scene->pose);
    free(scene->matrices);
}

void scene_update(Scene *scene, float delta_time) {
    SinewError error;
    SinewJob job = {.size = sizeof job,
                    .character = scene->character,
                    .delta_time = delta_time,
                    .input = scene->input,
                    .pose = scene->pose,
                    .matrices = scene->matrices};
    assert_done(sinew_update(&scene->frame, &job, 1, &error), &error);
}

int scene_find(const Scene *scene, SinewKind kind, const char *name) {
    SinewError error;
    int id = sinew_rig_find(scene->rig, kind, name, &error);
    assert_done(id >= 0, &error);
    return id;
}

void scene_set(const Scene *scene, const char *key, float value) {
    SinewError error;
    assert_done(
        sinew_character_set(scene->character, scene_find(scene, SINEW_SETTING, key), &value, 1, &error),
        &error);
}

float scene_get(const Scene *scene, const char *key) {
    float values[4];
    assert_int_equal(sinew_character_get(scene->character, scene_find(scene, SINEW_SETTING, key), values), 1);
    return values[0];
}

void scene_set_target(const Scene *scene, const char *name, Vec3 position) {
    SinewError error;
    SinewPoint point = {position.x, position.y, position.z};
    assert_done(sinew_character_set_target(scene->character, scene_find(scene, SINEW_TARGET, name), &point,
                                           NULL, &error),
                &error);
}

Vec3 scene_position(const Scene *scene, const char *joint) {
    return scene->matrices[scene_find(scene, SINEW_JOINT, joint)].origin;
}
