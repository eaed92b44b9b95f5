/* Seeded routes and chases over awkward ground and the sample levels, at 0.2 to 10 leg lengths a second, with
 * and without styles. SINEW_SOAK gives the number of runs. */
#include "io/model.h"
#include "math/placement.h"
#include "math/random.h"
#include "pose/skeleton.h"
#include "support/trial.h"
#include "walk/walker.h"

#include <stdio.h>
#include <stdlib.h>

#define USUAL_RUNS 400
#define SECONDS 12
#define MOST_VERTICES 4096
#define MOST_CLIPS 128
/* Leg lengths. */
#define TOUCHING 0.05f /* of a foot's skin, from the ground */
#define BENT 0.03f     /* a joint that is this far off its line at rest has a side */
#define FLIPPED 0.05f  /* and has flipped when it is this far off on the other */
#define WRUNG 0.15f
#define LEVEL_LEG 0.6f /* in the levels' metres */

static const char *const models[] = {"creatures/m2m_horse.glb",
                                     "creatures/quaternius_wolf.glb",
                                     "creatures/m2m_spider.glb",
                                     "characters/m2m_human_male.glb",
                                     "characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf",
                                     "creatures/ant.glb",
                                     "creatures/quaternius_trex.glb",
                                     "conformance/Fox/glTF/Fox.gltf"};
static const char *const levels[] = {"levels/zdm2.glb", "levels/truck_town/town_model.gltf"};
enum { STAIRS, SPIRAL, BEAMS, HOLES, FIRST_LEVEL, GROUNDS = FIRST_LEVEL + SN_COUNT(levels) };

typedef struct Faults {
    int through, hovering, flipped, wrung;
} Faults;

typedef struct Solid {
    int count;
    Vec3 vertices[MOST_VERTICES];
} Solid;

/* A prism under four corners, which go anticlockwise seen from above. */
static void add_block(Solid *solid, const Vec3 top[4], float depth) {
    Vec3 low[4];
    for (int i = 0; i < 4; i++)
        low[i] = v3(top[i].x, top[i].y - depth, top[i].z);
    Vec3 faces[6][4] = {{top[0], top[1], top[2], top[3]}, {low[3], low[2], low[1], low[0]}};
    for (int i = 0; i < 4; i++)
        memcpy(faces[2 + i], (Vec3[]){top[i], low[i], low[(i + 1) % 4], top[(i + 1) % 4]}, sizeof faces[0]);
    for (int i = 0; i < 36; i++)
        solid->vertices[solid->count++] = faces[i / 6][(const int[]){0, 1, 2, 0, 2, 3}[i % 6]];
}

static void add_box(Solid *solid, float x, float z, float width, float length, float top, float depth) {
    add_block(solid,
              (Vec3[]){{x, top, z}, {x, top, z + length}, {x + width, top, z + length}, {x + width, top, z}},
              depth);
}

static Vec3 round_point(float radius, float angle, float height) {
    return v3(radius * f_sin(angle), height, radius * f_cos(angle));
}

/* In leg lengths. */
static void build(Solid *solid, int kind, Random *random) {
    float rise = random_between(random, 0.12f, 0.22f), run = random_between(random, 0.3f, 0.5f);
    solid->count = 0;
    add_box(solid, -14, -14, 28, 28, kind == BEAMS || kind == HOLES ? -3 : 0, 1);
    for (int i = 0; i < 14 && kind == STAIRS; i++)
        add_box(solid, -3, -7 + run * (float)i, 6, 14 - 2 * run * (float)i, rise * (float)(i + 1), rise);
    for (int i = 0; i < 28 && kind == SPIRAL; i++) {
        float angle = run * (float)i / 2.5f, next = run * (float)(i + 1) / 2.5f, top = rise * (float)(i + 1);
        add_block(solid,
                  (Vec3[]){round_point(1, angle, top), round_point(4.5f, angle, top),
                           round_point(4.5f, next, top), round_point(1, next, top)},
                  2 * rise);
    }
    for (int i = 0; i < 5 && kind == BEAMS; i++) {
        add_box(solid, 4 * (float)i - 9, -6, random_between(random, 0.4f, 1.6f), 12, 0, 0.4f);
        add_box(solid, -10, i % 2 ? 6 : -10, 20, 4, 0, 0.4f);
    }
    for (int i = 0; i < 64 && kind == HOLES; i++) {
        int row = i / 8;
        float gap = random_between(random, 0, 1);
        add_box(solid, 2.5f * (float)(i % 8) - 10, 2.5f * (float)row - 10, 2.5f - gap * gap, 2.5f - gap * gap,
                random_between(random, 0, rise), 3);
    }
}

typedef struct Stage {
    SinewMesh *mesh;
    Triangles triangles;
} Stage;

static Vec3 corner(const Stage *stage, int triangle, int index) {
    const Triangles *all = &stage->triangles;
    return all->vertices[all->indices ? (int)all->indices[3 * triangle + index] : 3 * triangle + index];
}

static bool meets(const Stage *stage, SinewPoint from, Vec3 line, SinewHit *hit) {
    const SinewGround *ground = sinew_mesh_ground(stage->mesh);
    ground->cast(ground->context, &(SinewRay){from, v3_unit_or(line, v3(0, 1, 0)), v3_length(line)}, hit, 1);
    return hit->distance >= 0;
}

/* On a floor that has room over it, within `range` of a point; or else that point. */
static SinewPoint random_floor(const Stage *stage, SinewPoint near, float range, float leg, Random *random) {
    const SinewGround *ground = sinew_mesh_ground(stage->mesh);
    for (int tries = 0; tries < 1000000; tries++) {
        int triangle = (int)(random_bits(random) % (uint64_t)stage->triangles.triangle_count);
        Vec3 a = corner(stage, triangle, 0), b = corner(stage, triangle, 1), c = corner(stage, triangle, 2);
        Vec3 across = v3_lerp(b, c, random_between(random, 0.2f, 0.8f));
        Vec3 at = v3_lerp(a, across, random_between(random, 0.4f, 0.8f));
        SinewPoint point = point_add(stage->triangles.origin, at),
                   above = point_add(point, v3(0, 1.5f * leg, 0));
        SinewNearest nearest;
        SinewHit hit;
        if (v3_unit(v3_cross(v3_sub(b, a), v3_sub(c, a))).y < 0.9f ||
            v3_length(point_sub(point, near)) > range)
            continue;
        ground->nearest(ground->context, &(SinewSphere){above, 1.2f * leg}, &nearest, 1);
        if (nearest.hit.distance < 0 && !meets(stage, above, v3(0, -1.49f * leg, 0), &hit) &&
            !meets(stage, above, v3(0, 2 * leg, 0), &hit))
            return point;
    }
    assert_true(range < INFINITY);
    return near;
}

static Vec3 off_line(const Matrix *joints, const int *chain) {
    Vec3 line = v3_unit(v3_sub(joints[chain[2]].origin, joints[chain[0]].origin));
    return v3_reject(v3_sub(joints[chain[1]].origin, joints[chain[0]].origin), line);
}

/* How far any bent joint has passed to the wrong side of its leg, in model units. The side turns with the
 * leg's line, so a leg that is held out level still has one. */
static float wrong_side(const Scene *scene, const Matrix *rest, const SinewFoot *foot, float leg) {
    float worst = 0;
    int girdle = sinew_skeleton_parent(scene->skeleton, foot->hip),
        chain[3] = {foot->hip, foot->hip + 1, foot->hip + 2};
    Matrix from_rest = m_inverse(&rest[girdle]), turn = m_mul(&scene->matrices[girdle], &from_rest);
    for (int joint = foot->joint; joint >= 0 && joint != foot->hip; joint = chain[1]) {
        chain[2] = joint;
        chain[1] = sinew_skeleton_parent(scene->skeleton, joint);
        chain[0] =
            chain[1] < 0 || chain[1] == foot->hip ? -1 : sinew_skeleton_parent(scene->skeleton, chain[1]);
        if (chain[0] < 0 || v3_length(off_line(rest, chain)) < BENT * leg)
            continue;
        Vec3 was = m_vector(&turn, v3_sub(rest[chain[2]].origin, rest[chain[0]].origin));
        Vec3 now = v3_sub(scene->matrices[chain[2]].origin, scene->matrices[chain[0]].origin);
        Vec3 side =
            q_rotate(q_arc(v3_unit(was), v3_unit(now)), v3_unit(m_vector(&turn, off_line(rest, chain))));
        worst = f_max(worst, -v3_dot(off_line(scene->matrices, chain), side));
    }
    return worst;
}

/* The same about each joint's hinge, which turns with the line of the whole leg. Unlike the line between a
 * joint's neighbours, that is sure however tightly the joint folds. */
static float wrong_bend(const SinewSkeleton *skeleton, const Matrix *now, const Leg *geometry, float leg) {
    const Matrix *rest = skeleton->rest_model;
    int girdle = sinew_skeleton_parent(skeleton, geometry->joints[0].joint);
    Matrix from_rest = m_inverse(&rest[girdle]), turn = m_mul(&now[girdle], &from_rest);
    Vec3 was[SN_MAX_LEG_JOINTS + 1], is[SN_MAX_LEG_JOINTS + 1];
    for (int i = 0; i < geometry->count; i++) {
        was[i] = m_point(&turn, rest[geometry->joints[i].joint].origin);
        is[i] = now[geometry->joints[i].joint].origin;
    }
    was[geometry->count] = m_point(&turn, m_point(&rest[geometry->end_holder], geometry->held_end));
    is[geometry->count] = m_point(&now[geometry->end_holder], geometry->held_end);
    Quat swing =
        q_arc(v3_unit(v3_sub(was[geometry->count], was[0])), v3_unit(v3_sub(is[geometry->count], is[0])));
    float worst = 0;
    for (int i = 1; i < geometry->count; i++) {
        float span = v3_distance(was[i - 1], was[i]) + v3_distance(was[i], was[i + 1]);
        Vec3 hinge = v3_cross(v3_sub(was[i], was[i - 1]), v3_sub(was[i + 1], was[i]));
        Vec3 bend = v3_cross(v3_sub(is[i], is[i - 1]), v3_sub(is[i + 1], is[i]));
        if (v3_length(hinge) > BENT * leg * span)
            worst = f_max(worst, -v3_dot(bend, q_rotate(swing, v3_unit(hinge))) / span);
    }
    return worst;
}

static bool touches(const Scene *scene, const Stage *stage, const Matrix *rest, int foot, float within) {
    const SinewGround *ground = sinew_mesh_ground(stage->mesh);
    SinewPlacement root = sinew_character_root(scene->character);
    for (int i = 0; i < scene->skeleton->vertex_count; i++) {
        const SinewSkinVertex *vertex = &scene->skeleton->vertices[i];
        int joint = vertex->joints[0];
        if (!sn_in_subtree(scene->skeleton, foot, joint))
            continue;
        Matrix inward = m_inverse(&rest[joint]);
        SinewNearest nearest;
        SinewPoint point =
            placement_to_world(&root, m_point(&scene->matrices[joint], m_point(&inward, vertex->position)));
        ground->nearest(ground->context, &(SinewSphere){point, within}, &nearest, 1);
        if (nearest.hit.distance >= 0)
            return true;
    }
    return false;
}

/* Sets `touching` when a foot is at the ground. */
static void judge_feet(const Scene *scene, const Stage *stage, const Matrix *rest, const SinewBody *body,
                       bool *touching, Faults *faults) {
    float leg = body->leg_length / sinew_character_root(scene->character).scale;
    for (int index = 0; index < body->leg_count; index++) {
        SinewFoot foot = {sizeof foot};
        assert_true(sinew_walker_foot(scene->character, 0, index, &foot, NULL));
        *touching = *touching ||
                    (foot.planted && touches(scene, stage, rest, foot.joint, TOUCHING * body->leg_length));
        const Walker *walker = scene->rig->processors[0].setup;
        faults->flipped |=
            wrong_bend(scene->skeleton, scene->matrices, &walker->physique.legs[index], leg) > FLIPPED * leg;
        faults->wrung |= wrong_side(scene, rest, &foot, leg) > WRUNG * leg;
    }
}

static Faults run(Scene *scene, const Stage *stage, float leg, Random *random) {
    SinewBody body = {sizeof body};
    assert_true(sinew_walker_body(scene->character, 0, &body, NULL));
    assert_true(sinew_character_teleport(scene->character,
                                         &(SinewPlacement){{0}, q_identity(), leg / body.leg_length}, NULL));
    float share = random_between(random, 0, 1), speed = 0.2f + 9.8f * share * share;
    bool chases = random_bits(random) % 2;
    scene_set(scene, "speed", speed * leg);
    scene_set(scene, "max_jump", random_bits(random) % 3 ? 0 : 4);
    SinewPoint points[6] = {random_floor(stage, (SinewPoint){0}, INFINITY, leg, random)};
    for (int i = 1; i < SN_COUNT(points); i++)
        points[i] = random_floor(stage, points[0], 20 * leg, leg, random);
    SinewRoute route = {sizeof route, points, SN_COUNT(points)};
    scene->frame.ground = sinew_mesh_ground(stage->mesh);
    assert_true(sinew_walker_start(scene->character, 0, scene->frame.ground, &route, NULL));
    Matrix *rest = calloc((size_t)sinew_skeleton_joint_count(scene->skeleton), sizeof *rest);
    sinew_pose_matrices(scene->skeleton, sinew_skeleton_rest(scene->skeleton), rest);
    Faults faults = {0};
    for (int frame = 0, aloft = 0; frame < SECONDS * 60; frame++) {
        SinewPoint was = body.position;
        if (chases)
            sinew_character_set_target(scene->character, 0, &points[1 + frame / 150], NULL, NULL);
        else
            sinew_walker_follow(scene->character, 0, &route);
        scene_update(scene, FRAME);
        assert_true(sinew_walker_body(scene->character, 0, &body, NULL));
        bool touching = body.airborne && body.velocity.y > -20 * leg;
        judge_feet(scene, stage, rest, &body, &touching, &faults);
        aloft = touching ? 0 : aloft + 1;
        faults.hovering |= aloft > 60;
        faults.through |= frame > 0 && meets(stage, was, point_sub(body.position, was), &(SinewHit){0});
    }
    free(rest);
    return faults;
}

static SinewModel *load(const char *name) {
    char path[256];
    SinewError error;
    snprintf(path, sizeof path, "assets/%s", name);
    SinewModel *model = sinew_model_load(shared_path(path), NULL, &error);
    assert_done(model, &error);
    return model;
}

static SinewRig *make_rig(const SinewModel *model, const SinewSkeleton *skeleton, bool styled) {
    SinewError error;
    SinewClip *clips[MOST_CLIPS];
    SinewBuilder *builder = test_builder(walker_text(styled ? ", 'styles': 'auto'" : "").text, &error);
    int count = styled ? i_min(sinew_model_clip_count(model), MOST_CLIPS) : 0;
    for (int i = 0; i < count; i++) {
        clips[i] = sinew_model_create_clip(model, skeleton, sinew_model_clip_name(model, i), &error);
        assert_done(clips[i] &&
                        sinew_builder_add_clip(builder, sinew_model_clip_name(model, i), clips[i], &error),
                    &error);
    }
    SinewRig *rig = sinew_rig_create(builder, skeleton, &error);
    assert_done(rig, &error);
    sinew_builder_destroy(builder);
    while (count > 0)
        sinew_clip_destroy(clips[--count]);
    return rig;
}

static Faults run_seed(Scene *scene, const Stage *stages, int kind, int seed) {
    static Solid solid;
    Random random = {(uint64_t)seed};
    sinew_character_destroy(scene->character);
    scene->character = sinew_character_create(scene->rig, NULL);
    if (kind >= FIRST_LEVEL)
        return run(scene, &stages[kind - FIRST_LEVEL], LEVEL_LEG, &random);
    build(&solid, kind, &random);
    Stage stage = {.triangles = {.vertices = solid.vertices,
                                 .vertex_count = solid.count,
                                 .triangle_count = solid.count / 3}};
    stage.mesh = sn_triangles_mesh(&stage.triangles, NULL, NULL);
    Faults faults = run(scene, &stage, 1, &random);
    sinew_mesh_destroy(stage.mesh);
    return faults;
}

TEST(no_body_hovers_or_goes_through_a_surface_and_no_knee_flips) {
    const char *wanted = getenv("SINEW_SOAK");
    int runs = wanted ? atoi(wanted) : USUAL_RUNS, rigs = 2 * SN_COUNT(models);
    Arena arena = sn_arena(NULL);
    Stage stages[SN_COUNT(levels)];
    for (int i = 0; i < SN_COUNT(levels); i++) {
        SinewModel *level = load(levels[i]);
        assert_true(sn_model_triangles(level, NULL, &stages[i].triangles, &arena, NULL));
        stages[i].mesh = sn_triangles_mesh(&stages[i].triangles, NULL, NULL);
        sinew_model_destroy(level);
    }
    Faults total = {0};
    for (int index = 0; index < rigs; index++) {
        SinewModel *model = load(models[index / 2]);
        SinewSkeleton *skeleton = sinew_model_create_skeleton(model, NULL);
        Scene scene = scene_of_rig(skeleton, make_rig(model, skeleton, index % 2));
        for (int seed = index; seed < runs; seed += rigs) {
            int kind = (seed / rigs + index / 2 + 3 * index) % GROUNDS;
            Faults faults = run_seed(&scene, stages, kind, seed);
            if (faults.through || faults.hovering || faults.flipped || faults.wrung)
                print_message("seed %d, %s%s, ground %d:%s%s%s\n", seed, models[index / 2],
                              index % 2 ? " in style" : "", kind, faults.through ? " through" : "",
                              faults.hovering ? " hovers" : "",
                              faults.flipped || faults.wrung ? " flips" : "");
            total = (Faults){total.through + faults.through, total.hovering + faults.hovering,
                             total.flipped + faults.flipped, total.wrung + faults.wrung};
        }
        scene_destroy(&scene);
        sinew_skeleton_destroy(skeleton);
        sinew_model_destroy(model);
    }
    for (int i = 0; i < SN_COUNT(levels); i++)
        sinew_mesh_destroy(stages[i].mesh);
    sn_arena_release(arena);
    print_message("%d runs: %d through, %d hovering, %d flipped, %d wrung\n", runs, total.through,
                  total.hovering, total.flipped, total.wrung);
    assert_int_equal(total.through, 0);
    assert_int_equal(total.hovering, 0);
    assert_int_equal(total.flipped, 0);
    assert_int_equal(total.wrung, 0);
}

TEST_MAIN(cmocka_unit_test(no_body_hovers_or_goes_through_a_surface_and_no_knee_flips))
