/* Meshes and queries for the ground's tests. */
#ifndef TESTS_GROUND_SCENES_H
#define TESTS_GROUND_SCENES_H

#include "support/check.h"

#include "ground/exact.h"
#include "ground/mesh.h"
#include "math/placement.h"

enum { SOUP_CAPACITY = 60000 };

/* Vertices in threes. Large, so keep one in static storage. */
typedef struct Soup {
    Vec3 vertices[3 * SOUP_CAPACITY];
    int triangles;
} Soup;

SN_INLINE void add_triangle(Soup *soup, Vec3 a, Vec3 b, Vec3 c) {
    assert_true(soup->triangles < SOUP_CAPACITY);
    Vec3 corners[3] = {a, b, c};
    memcpy(&soup->vertices[3 * soup->triangles++], corners, sizeof corners);
}

SN_INLINE void add_quad(Soup *soup, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    add_triangle(soup, a, b, c);
    add_triangle(soup, a, c, d);
}

/* Level, facing +Y. */
SN_INLINE void add_floor(Soup *soup, float half, float y) {
    add_quad(soup, v3(-half, y, -half), v3(-half, y, half), v3(half, y, half), v3(half, y, -half));
}

SN_INLINE Vec3 grid_vertex(Vec3 corner, float cell, int x, int z) {
    Random random = {(uint64_t)x * 4096 + (uint64_t)z};
    return v3_add_scaled(corner, v3((float)x, random_between(&random, 0, 0.3f), (float)z), cell);
}

/* Bumps that face +Y, with slopes under 25 degrees. */
static inline void add_grid(Soup *soup, Vec3 corner, float cell, int cells) {
    for (int x = 0; x < cells; x++) {
        for (int z = 0; z < cells; z++)
            add_quad(soup, grid_vertex(corner, cell, x, z), grid_vertex(corner, cell, x, z + 1),
                     grid_vertex(corner, cell, x + 1, z + 1), grid_vertex(corner, cell, x + 1, z));
    }
}

/* A floor 2 km wide, a patch of bumps and loose triangles of every size, all about the origin. */
static inline void make_level(Soup *soup, Random *random, int loose) {
    soup->triangles = 0;
    add_floor(soup, 1000, -3);
    add_grid(soup, v3(-5, 0, -5), 0.5f, 20);
    for (int i = 0; i < loose; i++) {
        Vec3 a = random_vector(random, 6);
        float size = i % 100 == 0 ? 8 : i % 2 ? 0.7f : 0.05f;
        Vec3 b = v3_add(a, random_vector(random, size));
        add_triangle(soup, a, b, v3_add(a, random_vector(random, size)));
    }
}

SN_INLINE SinewMeshDef soup_def(const Soup *soup) {
    return (SinewMeshDef){.size = sizeof(SinewMeshDef),
                          .vertex_count = 3 * soup->triangles,
                          .vertices = soup->vertices,
                          .triangle_count = soup->triangles};
}

SN_INLINE SinewMesh *mesh_of(SinewMeshDef def) {
    SinewError error;
    SinewMesh *mesh = sinew_mesh_create(&def, &error);
    assert_done(mesh, &error);
    return mesh;
}

SN_INLINE SinewHit cast_one(const SinewMesh *mesh, SinewPoint origin, Vec3 direction, float length) {
    const SinewGround *ground = sinew_mesh_ground(mesh);
    SinewHit hit;
    ground->cast(ground->context, &(SinewRay){origin, direction, length, 0}, &hit, 1);
    return hit;
}

SN_INLINE SinewNearest nearest_one(const SinewMesh *mesh, SinewPoint centre, float radius) {
    const SinewGround *ground = sinew_mesh_ground(mesh);
    SinewNearest found;
    ground->nearest(ground->context, &(SinewSphere){centre, radius, 0}, &found, 1);
    return found;
}

/* Short and long, every third one straight down. */
static inline void make_rays(SinewRay *rays, int count, Random *random) {
    for (int i = 0; i < count; i++) {
        rays[i] = (SinewRay){.origin = exact_from(random_vector(random, 7)), .length = i % 2 ? 1.5f : 100};
        rays[i].direction = i % 3 ? random_direction(random) : v3(0, -1, 0);
    }
}

#endif
