#include "support/check.h"

#include "bake/demo/demo.h"
#include "bake/route.h"
#include "math/placement.h"
#include "pose/skeleton.h"

typedef struct Level {
    int count;
    Vec3 vertices[120];
} Level;

static void add_quad(Level *level, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    memcpy(level->vertices + level->count, (Vec3[]){a, b, c, a, c, d}, 6 * sizeof(Vec3));
    level->count += 6;
}

static void add_floor(Level *level, float x0, float z0, float x1, float z1, float y) {
    add_quad(level, v3(x0, y, z0), v3(x0, y, z1), v3(x1, y, z1), v3(x1, y, z0));
}

/* For legs of length 1. */
static bool find_route(const Level *level, SinewRoute *route, Arena *arena, SinewError *error) {
    SinewMeshDef def = {.size = sizeof def,
                        .vertex_count = level->count,
                        .vertices = level->vertices,
                        .triangle_count = level->count / 3};
    SinewMesh *mesh = sinew_mesh_create(&def, error);
    assert_done(mesh, error);
    Vec3 low = level->vertices[0], high = low;
    for (const Vec3 *p = level->vertices; p < level->vertices + level->count; p++) {
        low = v3(f_min(low.x, p->x), f_min(low.y, p->y), f_min(low.z, p->z));
        high = v3(f_max(high.x, p->x), f_max(high.y, p->y), f_max(high.z, p->z));
    }
    bool found = sn_route_find(route, sinew_mesh_ground(mesh), (SinewPoint){low.x, low.y, low.z},
                               (SinewPoint){high.x, high.y, high.z}, 1, arena, error);
    sinew_mesh_destroy(mesh);
    return found;
}

/* Checks that the route is long enough and stays within a rectangle of floor. */
static void check_route(const Level *level, float least_length, Vec3 low, Vec3 high) {
    Arena arena = sn_arena(NULL);
    SinewRoute route;
    SinewError error;
    assert_done(find_route(level, &route, &arena, &error), &error);
    float length = 0;
    for (int i = 0; i < route.count; i++) {
        assert_between(route.points[i].x, low.x, high.x);
        assert_near(route.points[i].y, low.y, 1e-3);
        assert_between(route.points[i].z, low.z, high.z);
        length += i ? v3_length(point_sub(route.points[i], route.points[i - 1])) : 0;
    }
    assert_between(length, least_length, 16);
    sn_arena_release(arena);
}

TEST(takes_the_larger_island_and_keeps_from_its_edge) {
    Level level = {0};
    add_floor(&level, -4, -4, 4, 4, 0);
    add_floor(&level, 10, 0, 40, 8, 3);
    check_route(&level, 12, v3(11, 3, 1), v3(39, 3, 7));
}

TEST(finds_the_floor_under_a_roof) {
    Level level = {0};
    add_floor(&level, 0, 0, 8, 30, 0);
    add_floor(&level, 8, 0, 0, 30, 4);
    add_floor(&level, 0, 8, 8, 22, 4.2f);
    check_route(&level, 12, v3(1, 0, 1), v3(7, 0, 29));
}

TEST(does_not_cross_a_wall) {
    Level level = {0};
    add_floor(&level, 0, 0, 6, 20, 0);
    add_quad(&level, v3(0, 0, 8), v3(6, 0, 8), v3(6, 3, 8), v3(0, 3, 8));
    check_route(&level, 6, v3(1, 0, 9), v3(5, 0, 19));
}

TEST(suits_grounds_both_vast_and_cramped) {
    Level vast = {0}, cramped = {0};
    add_floor(&vast, -20000, -20000, 20000, 20000, 0);
    check_route(&vast, 12, v3(-19999, 0, -19999), v3(19999, 0, 19999));
    add_floor(&cramped, 0, 0, 1, 4, 0);
    check_route(&cramped, 2, v3(0, 0, 0), v3(1, 0, 4));
}

TEST(says_when_the_faces_point_down) {
    Level level = {0};
    add_floor(&level, 9, 0, 0, 9, 0);
    Arena arena = sn_arena(NULL);
    SinewRoute route;
    SinewError error;
    assert_false(find_route(&level, &route, &arena, &error));
    assert_contains(error.message, "faces point up");
    sn_arena_release(arena);
}

TEST(the_demo_route_lies_on_its_course) {
    Arena arena = sn_arena(NULL);
    SinewError error;
    DemoCourse course;
    SinewMesh *mesh = sn_demo_ground(&error);
    assert_done(mesh && sn_demo_course(&course, &arena, &error), &error);
    const SinewGround *ground = sinew_mesh_ground(mesh);
    for (int i = 0; i < SN_DEMO_ROUTE_POINTS; i++) {
        SinewNearest found;
        ground->nearest(ground->context, &(SinewSphere){course.route[i], 1}, &found, 1);
        assert_between(found.hit.distance, 0, 0.01);
    }
    sinew_mesh_destroy(mesh);
    sn_arena_release(arena);
}

TEST(the_demo_creature_stands_on_eight_points) {
    SinewError error;
    SinewSkeleton *skeleton = sn_demo_skeleton(&error);
    assert_done(skeleton, &error);
    assert_int_equal(skeleton->joint_count, 56);
    int standing = 0;
    for (int i = 0; i < skeleton->vertex_count; i++) {
        assert_above(skeleton->vertices[i].position.y, -1e-6);
        standing += skeleton->vertices[i].position.y < 1e-6f;
    }
    assert_int_equal(standing, 8);
    sinew_skeleton_destroy(skeleton);
}

TEST_MAIN(cmocka_unit_test(takes_the_larger_island_and_keeps_from_its_edge),
          cmocka_unit_test(finds_the_floor_under_a_roof), cmocka_unit_test(does_not_cross_a_wall),
          cmocka_unit_test(suits_grounds_both_vast_and_cramped),
          cmocka_unit_test(says_when_the_faces_point_down),
          cmocka_unit_test(the_demo_route_lies_on_its_course),
          cmocka_unit_test(the_demo_creature_stands_on_eight_points))
