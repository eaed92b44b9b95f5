/* The chains that the spring tests swing. */
#ifndef TESTS_SPRING_TAIL_H
#define TESTS_SPRING_TAIL_H

#include "math/placement.h"
#include "support/scene.h"

#include <stdio.h>

#define FRAME (1.0f / 60)

/* Five bones of 0.1 that hang from (0, 1, 0), and a joint that colliders can ride on. */
static inline SinewSkeleton *tail_skeleton(void) {
    static const TestJoint joints[] = {{"body", -1},
                                       {"t0", 0, {0, 1, 0}},
                                       {"t1", 1, {0, -0.1f, 0}},
                                       {"t2", 2, {0, -0.1f, 0}},
                                       {"t3", 3, {0, -0.1f, 0}},
                                       {"t4", 4, {0, -0.1f, 0}},
                                       {"end", 5, {0, -0.1f, 0}},
                                       {"ball", -1}};
    return test_skeleton(joints, SN_COUNT(joints));
}

/* One bone from the origin to (0, -0.4, 0). */
static inline SinewSkeleton *bone_skeleton(void) {
    static const TestJoint joints[] = {{"body", -1}, {"t0", 0}, {"end", 1, {0, -0.4f, 0}}, {"ball", -1}};
    return test_skeleton(joints, SN_COUNT(joints));
}

/* A spring from "t0" with these further keys. The scene owns the skeleton. */
static inline Scene spring_scene(SinewSkeleton *skeleton, const char *colliders, const char *keys) {
    char text[2048];
    snprintf(text, sizeof text,
             "{'version': 1, 'colliders': [%s], 'sets': [{'name': 'S', 'processors': "
             "[{'type': 'spring', 'root': 't0', %s}]}]}",
             colliders, keys);
    return scene_create(skeleton, text);
}

static inline void spring_scene_destroy(Scene *scene) {
    scene_destroy(scene);
    sinew_skeleton_destroy((SinewSkeleton *)scene->skeleton);
}

static inline void place_root(const Scene *scene, double x, double y, double z, float scale) {
    assert_true(
        sinew_character_set_root(scene->character, &(SinewPlacement){{x, y, z}, {0, 0, 0, 1}, scale}, NULL));
}

static inline double sway(double time) {
    return 0.2 * sin(2 * 3.14159265358979323846 * time);
}

static inline void run_frames(Scene *scene, int count) {
    for (int frame = 0; frame < count; frame++)
        scene_update(scene, FRAME);
}

/* Sways the root at 60 Hz, from the start. */
static inline void run_swaying(Scene *scene, int frames) {
    for (int frame = 0; frame <= frames; frame++) {
        place_root(scene, sway(frame / 60.0), 0, 0, 1);
        scene_update(scene, frame ? FRAME : 0);
    }
}

/* Degrees from straight down towards +X. */
static inline float lean(const Scene *scene) {
    Vec3 span = v3_sub(scene_position(scene, "end"), scene_position(scene, "t0"));
    return f_atan2(span.x, -span.y) * SN_DEGREES;
}

#endif
