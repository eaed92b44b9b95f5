/* One character, with all that it needs to be updated. Every call fails the test on an error. */
#ifndef TESTS_SUPPORT_SCENE_H
#define TESTS_SUPPORT_SCENE_H

#include "support/check.h"

#include <sinew/sinew.h>

typedef struct TestJoint {
    const char *name;
    int parent;
    Vec3 translation;
} TestJoint;

/* Unturned and unscaled joints. */
SinewSkeleton *test_skeleton(const TestJoint *joints, int count);
/* Rig text in which ' stands for ". NULL, with the error, when it is refused. */
SinewBuilder *test_builder(const char *text, SinewError *error);
SinewRig *test_rig(const SinewSkeleton *skeleton, const char *text, SinewError *error);

typedef struct Scene {
    const SinewSkeleton *skeleton;
    SinewRig *rig;
    SinewCharacter *character;
    SinewFrame frame;
    Transform *input, *pose; /* the input starts as the rest pose */
    Matrix *matrices;
} Scene;

Scene scene_create(const SinewSkeleton *skeleton, const char *rig_text);
/* Takes the rig. */
Scene scene_of_rig(const SinewSkeleton *skeleton, SinewRig *rig);
void scene_destroy(Scene *scene);
void scene_update(Scene *scene, float delta_time);

int scene_find(const Scene *scene, SinewKind kind, const char *name);
void scene_set(const Scene *scene, const char *key, float value);
float scene_get(const Scene *scene, const char *key);
void scene_set_target(const Scene *scene, const char *name, Vec3 position);
/* In model space, after the last update. */
Vec3 scene_position(const Scene *scene, const char *joint);

#endif
