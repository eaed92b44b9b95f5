#include "support/creatures.h"

#include <stdio.h>
#include <stdlib.h>

static int add(Joints *joints, const char *name, const char *suffix, int parent, Vec3 translation) {
    snprintf(joints->names[joints->count], sizeof joints->names[0], "%s%s", name, suffix);
    joints->joints[joints->count] = (TestJoint){joints->names[joints->count], parent, translation};
    return joints->count++;
}

static void add_hexapod(Joints *joints) {
    static const char *const suffixes[] = {"_l1", "_r1", "_l2", "_r2", "_l3", "_r3"};
    int body = add(joints, "body", "", add(joints, "root", "", -1, v3_zero()), v3(0, 0.4f, 0));
    add(joints, "head", "", body, v3(0, 0.05f, 0.65f));
    for (int leg = 0; leg < 6; leg++) {
        int row = leg / 2;
        float side = leg % 2 ? -1 : 1;
        int hip = add(joints, "hip", suffixes[leg], body, v3(0.2f * side, 0, 0.45f - 0.45f * (float)row));
        int knee = add(joints, "knee", suffixes[leg], hip, v3(0.48992f * side, 0.0999f, 0));
        add(joints, "tip", suffixes[leg], knee, v3(0.01008f * side, -0.4999f, 0));
    }
}

static void add_upright_leg(Joints *joints, const char *suffix, int parent, float x, float knee) {
    int hip = add(joints, "thigh", suffix, parent, v3(x, 0, 0));
    int shin = add(joints, "shin", suffix, hip, v3(0, -0.45f, knee));
    int foot = add(joints, "foot", suffix, shin, v3(0, -0.45f, -knee));
    add(joints, "toe_end", suffix, add(joints, "toe", suffix, foot, v3(0, -0.1f, 0.11f)), v3(0, 0, 0.06f));
}

static void add_biped(Joints *joints) {
    int pelvis = add(joints, "pelvis", "", add(joints, "root", "", -1, v3_zero()), v3(0, 1, 0));
    int chest = add(joints, "chest", "", add(joints, "spine", "", pelvis, v3(0, 0.15f, 0)), v3(0, 0.3f, 0));
    add(joints, "head", "", add(joints, "neck", "", chest, v3(0, 0.12f, 0)), v3(0, 0.12f, 0.01f));
    for (int right = 0; right < 2; right++) {
        const char *suffix = right ? "_r" : "_l";
        float side = right ? -1 : 1;
        add_upright_leg(joints, suffix, pelvis, 0.1f * side, 0.015f);
        int arm = add(joints, "upper_arm", suffix, chest, v3(0.18f * side, 0.05f, 0));
        add(joints, "hand", suffix, add(joints, "forearm", suffix, arm, v3(0.28f * side, 0, 0)),
            v3(0.26f * side, 0, 0));
    }
}

static void add_quadruped(Joints *joints) {
    int pelvis = add(joints, "pelvis", "", add(joints, "root", "", -1, v3_zero()), v3(0, 1, -0.55f));
    int chest =
        add(joints, "chest", "", add(joints, "spine", "", pelvis, v3(0, 0.03f, 0.55f)), v3(0, -0.03f, 0.55f));
    add(joints, "head", "", add(joints, "neck", "", chest, v3(0, 0.15f, 0.15f)), v3(0, 0.3f, 0.3f));
    int tail =
        add(joints, "tail_2", "", add(joints, "tail_1", "", pelvis, v3(0, 0, -0.15f)), v3(0, -0.3f, -0.4f));
    add(joints, "tail_4", "", add(joints, "tail_3", "", tail, v3(0, -0.3f, -0.4f)), v3(0, -0.22f, -0.4f));
    add_upright_leg(joints, "_front_l", chest, 0.15f, -0.07f);
    add_upright_leg(joints, "_front_r", chest, -0.15f, -0.07f);
    add_upright_leg(joints, "_back_l", pelvis, 0.15f, 0.1f);
    add_upright_leg(joints, "_back_r", pelvis, -0.15f, 0.1f);
}

void creature_joints(Joints *joints, Creature creature) {
    joints->count = 0;
    (creature == HEXAPOD ? add_hexapod : creature == BIPED ? add_biped : add_quadruped)(joints);
}

SinewSkeleton *creature_skeleton(Creature creature) {
    Joints joints;
    creature_joints(&joints, creature);
    return test_skeleton(joints.joints, joints.count);
}

static Vec3 *add_quad(Vec3 *vertices, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    memcpy(vertices, (Vec3[]){a, b, c, a, c, d}, 6 * sizeof(Vec3));
    return vertices + 6;
}

static SinewMesh *mesh_of(const Vec3 *vertices, const Vec3 *end, SinewPoint origin, bool reversed) {
    SinewError error;
    int count = (int)(end - vertices);
    SinewMesh *mesh = sinew_mesh_create(
        &(SinewMeshDef){sizeof(SinewMeshDef), count, vertices, count / 3, NULL, origin, reversed}, &error);
    assert_done(mesh, &error);
    return mesh;
}

SinewMesh *swept_ground(const float (*outline)[2], int count) {
    Vec3 *vertices = calloc(6 * (size_t)count, sizeof *vertices), *end = vertices;
    for (const float(*a)[2] = outline, (*b)[2] = outline + 1; b < outline + count; a++, b++) {
        if (!isnan((*a)[0]) && !isnan((*b)[0]))
            end = add_quad(end, v3(-30, (*a)[1], (*a)[0]), v3(-30, (*b)[1], (*b)[0]),
                           v3(30, (*b)[1], (*b)[0]), v3(30, (*a)[1], (*a)[0]));
    }
    SinewMesh *mesh = mesh_of(vertices, end, (SinewPoint){0}, false);
    free(vertices);
    return mesh;
}

static Vec3 bump(int column, int row, float height) {
    float x = 0.2f * (float)column, z = 0.2f * (float)row;
    return v3(x, 0.5f * height * f_sin(3.1f * x + 0.4f) * f_sin(2.7f * z + 1.2f), z);
}

SinewMesh *bumpy_ground(float height, Vec3 (*convert)(Vec3), SinewPoint origin, bool reversed) {
    enum { HALF_WIDTH = 40, BACK = 40, FRONT = 100 };
    Vec3 *vertices = calloc((size_t)12 * HALF_WIDTH * (BACK + FRONT), sizeof *vertices), *end = vertices;
    for (int x = -HALF_WIDTH; x < HALF_WIDTH; x++) {
        for (int z = -BACK; z < FRONT; z++)
            end = add_quad(end, bump(x, z, height), bump(x, z + 1, height), bump(x + 1, z + 1, height),
                           bump(x + 1, z, height));
    }
    for (Vec3 *vertex = vertices; vertex < end && convert; vertex++)
        *vertex = convert(*vertex);
    SinewMesh *mesh = mesh_of(vertices, end, origin, reversed);
    free(vertices);
    return mesh;
}
