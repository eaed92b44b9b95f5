/* Small skeletons for the stateless solvers, and a measure of them that shares no code with the solvers. */
#ifndef TESTS_IK_BONES_H
#define TESTS_IK_BONES_H

#include "support/check.h"

#include <sinew/solve.h>
#include <stdlib.h>

enum { MOST_BONES = 40 };

typedef struct Bones {
    int count;
    Transform joints[MOST_BONES];
    int parents[MOST_BONES];
    SinewLimit limits[MOST_BONES];
} Bones;

static inline int add_joint(Bones *bones, int parent, Vec3 offset) {
    bones->joints[bones->count] = transform_identity();
    bones->joints[bones->count].translation = offset;
    bones->parents[bones->count] = parent;
    return bones->count++;
}

/* Returns the last joint. */
static inline int add_run(Bones *bones, int parent, int count, Vec3 offset) {
    for (int i = 0; i < count; i++)
        parent = add_joint(bones, parent, offset);
    return parent;
}

static inline Bones straight(Vec3 root, int count, Vec3 bone) {
    Bones bones = {0};
    add_run(&bones, add_joint(&bones, -1, root), count, bone);
    return bones;
}

/* Hip (0, 1, 0), knee (0, 0.5, 0), ankle at the origin. */
static inline Bones leg(void) {
    return straight(v3(0, 1, 0), 2, v3(0, -0.5f, 0));
}

static inline Matrix model_of(const Bones *bones, int joint) {
    Matrix local = m_from_transform(&bones->joints[joint]);
    if (bones->parents[joint] < 0)
        return local;
    Matrix parent = model_of(bones, bones->parents[joint]);
    return m_mul(&parent, &local);
}

static inline Vec3 place_of(const Bones *bones, int joint) {
    return model_of(bones, joint).origin;
}

static inline Vec3 tip_of(const Bones *bones) {
    return place_of(bones, bones->count - 1);
}

static inline Quat rotation_of(const Bones *bones, int joint) {
    Matrix model = model_of(bones, joint);
    return m_rotation(&model);
}

static inline float length_of(const Bones *bones) {
    float length = 0;
    for (int j = 1; j < bones->count; j++)
        length += v3_distance(place_of(bones, j), place_of(bones, j - 1));
    return length;
}

static inline Quat about(Vec3 axis, float degrees) {
    return q_about(axis, degrees * SN_RADIANS);
}

/* Degrees about an axis, for a rotation about that axis. */
static inline float angle_about(Quat rotation, Vec3 axis) {
    return (float)remainder(2 * atan2(v3_dot(q_vector(rotation), axis), rotation.w) * SN_DEGREES, 360);
}

typedef enum Scaling { UNSCALED, EVEN, MIRRORED, UNEVEN, SCALINGS } Scaling;

static inline Vec3 random_scale(Random *random, Scaling scaling) {
    float size = scaling == UNSCALED ? 1 : random_between(random, 0.7f, 1.4f);
    float scale[3] = {size, size, size};
    for (int i = 0; i < 3 && scaling >= MIRRORED; i++) {
        scale[i] *= random_bits(random) & 1 ? -1.0f : 1.0f;
        scale[i] *= scaling == UNEVEN ? random_between(random, 0.85f, 1.2f) : 1;
    }
    return v3(scale[0], scale[1], scale[2]);
}

/* A chain through these places, with random axes and scales. */
static inline Bones through(const Vec3 *places, int count, Random *random, Scaling scaling) {
    Bones bones = {0};
    for (int j = 0; j < count; j++) {
        Matrix parent = j ? model_of(&bones, j - 1) : m_identity(), inverse = m_inverse(&parent);
        add_joint(&bones, j - 1, m_point(&inverse, places[j]));
        bones.joints[j].rotation = random_rotation(random);
        bones.joints[j].scale = random_scale(random, scaling);
        bones.limits[j].rest = bones.joints[j].rotation;
    }
    return bones;
}

static inline Bones random_chain(Random *random, int count, Scaling scaling) {
    Vec3 places[MOST_BONES] = {random_vector(random, 1)};
    for (int j = 1; j < count; j++) {
        float length = random_between(random, 0.3f, 1);
        places[j] = v3_add_scaled(places[j - 1], random_direction(random), length);
    }
    return through(places, count, random, scaling);
}

/* The furthest that any joint is from its place in the other. */
static inline float gap_between(const Bones *a, const Bones *b) {
    float gap = 0;
    for (int j = 0; j < a->count; j++) {
        float distance = v3_distance(place_of(a, j), place_of(b, j));
        gap = distance <= gap ? gap : distance;
    }
    return gap;
}

static inline SinewGoal position_goal(int joint, Vec3 position) {
    return (SinewGoal){.type = SINEW_GOAL_POSITION, .joint = joint, .position = position, .weight = 1};
}

/* Fills in the chain's joints, limits and scratch. The scratch is exact, unaligned and dirty. */
static inline int try_chain(Bones *bones, SinewChain chain, SinewMiss *misses, SinewError *error) {
    chain.size = sizeof chain;
    chain.joints = bones->joints;
    chain.joint_count = bones->count;
    chain.parents = bones->parents;
    chain.limits = bones->limits;
    chain.scratch_size = sinew_chain_scratch_size(bones->count, chain.goal_count);
    char *memory = malloc(chain.scratch_size + 1);
    chain.scratch = memset(memory + 1, 0xff, chain.scratch_size);
    int iterations = sinew_chain_solve(&chain, misses, error);
    free(memory);
    return iterations;
}

static inline int solve_chain(Bones *bones, SinewChain chain, SinewMiss *misses) {
    SinewError error;
    int iterations = try_chain(bones, chain, misses, &error);
    assert_done(iterations >= 0, &error);
    return iterations;
}

static inline SinewMiss reach(Bones *bones, Vec3 target) {
    SinewGoal goal = position_goal(bones->count - 1, target);
    SinewMiss miss;
    solve_chain(bones, (SinewChain){.goals = &goal, .goal_count = 1}, &miss);
    return miss;
}

static inline SinewLimb limb_of(Bones *bones) {
    return (SinewLimb){.size = sizeof(SinewLimb), .joints = bones->joints, .joint_count = bones->count};
}

static inline SinewLimbGoal limb_goal(Vec3 target, Vec3 pole) {
    SinewLimbGoal goal = sinew_limb_goal_default();
    goal.target = target;
    goal.pole = (SinewPole){SINEW_POLE_POINT, pole};
    return goal;
}

static inline SinewMiss solve_limb(SinewLimb limb, SinewLimbGoal goal) {
    SinewError error;
    SinewMiss miss;
    assert_done(sinew_limb_solve(&limb, &goal, &miss, &error), &error);
    return miss;
}

#endif
