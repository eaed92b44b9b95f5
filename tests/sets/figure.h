/* A small humanoid for the tests of sets, with the tags that the library needs. */
#ifndef TESTS_MANAGER_FIGURE_H
#define TESTS_MANAGER_FIGURE_H

#include "support/scene.h"

static const TestJoint figure_joints[] = {{"hips", -1, {0, 1, 0}},
                                          {"spine", 0, {0, 0.1f, 0}},
                                          {"chest", 1, {0, 0.2f, 0}},
                                          {"neck", 2, {0, 0.2f, 0}},
                                          {"head", 3, {0, 0.1f, 0}},
                                          {"left_eye", 4, {0.03f, 0.08f, 0.08f}},
                                          {"left_upper_arm", 2, {0.2f, 0.15f, 0}},
                                          {"left_lower_arm", 6, {0.3f, 0, 0}},
                                          {"left_hand", 7, {0.3f, 0, 0}},
                                          {"right_upper_arm", 2, {-0.2f, 0.15f, 0}},
                                          {"right_lower_arm", 9, {-0.3f, 0, 0}},
                                          {"right_hand", 10, {-0.3f, 0, 0}},
                                          {"left_twist", 7, {0.15f, 0, 0}},
                                          {"prop", -1, {0, 0, 0}}};

/* The same joint positions for any seed; 0 leaves the joints unturned. `top` scales the hips. */
static inline SinewSkeleton *figure_with(uint64_t seed, Vec3 top) {
    enum { COUNT = SN_COUNT(figure_joints) };
    Random random = {seed};
    int parents[COUNT];
    const char *names[COUNT];
    Transform rest[COUNT];
    Quat turns[COUNT];
    for (int joint = 0; joint < COUNT; joint++) {
        int parent = parents[joint] = figure_joints[joint].parent;
        Quat back = parent < 0 ? q_identity() : q_inverse(turns[parent]);
        names[joint] = figure_joints[joint].name;
        turns[joint] = seed && parent >= 0 ? random_rotation(&random) : q_identity();
        rest[joint] = (Transform){q_rotate(back, figure_joints[joint].translation), q_mul(back, turns[joint]),
                                  joint == 0 ? top : v3(1, 1, 1)};
    }
    SinewError error;
    SinewSkeleton *skeleton = sinew_skeleton_create(
        &(SinewSkeletonDef){sizeof(SinewSkeletonDef), COUNT, parents, rest, names, .forward = {0, 0, 1}},
        &error);
    assert_done(skeleton, &error);
    return skeleton;
}

static inline Scene figure_scene(const char *rig) {
    return scene_create(figure_with(0, v3(1, 1, 1)), rig);
}

static inline void figure_destroy(Scene *scene) {
    scene_destroy(scene);
    sinew_skeleton_destroy((SinewSkeleton *)scene->skeleton);
}

static inline const char *figure_refusal(const char *rig) {
    static SinewError error;
    SinewSkeleton *skeleton = figure_with(0, v3(1, 1, 1));
    assert_null(test_rig(skeleton, rig, &error));
    sinew_skeleton_destroy(skeleton);
    return error.message;
}

/* Where a direction that a joint had at rest points now. */
static inline Vec3 carried_direction(const Scene *scene, const char *name, Vec3 direction) {
    int joint = scene_find(scene, SINEW_JOINT, name);
    Matrix rest[64];
    sinew_pose_matrices(scene->skeleton, sinew_skeleton_rest(scene->skeleton), rest);
    Matrix inward = m_inverse(&rest[joint]);
    return v3_unit(m_vector(&scene->matrices[joint], m_vector(&inward, direction)));
}

static inline void run_for(Scene *scene, float seconds, int rate) {
    for (int frame = 0; frame < (int)(seconds * (float)rate + 0.5f); frame++)
        scene_update(scene, 1 / (float)rate);
}

#define RIG(sets) "{'version': 1, 'sets': [" sets "]}"
#define ONE(processors) RIG("{'name': 'A', 'processors': [" processors "]}")
/* Raises the prop by the weight that it runs with. */
#define LIFT "{'type': 'offset', 'joint': 'prop', 'position': [0, 1, 0]}"

#endif
