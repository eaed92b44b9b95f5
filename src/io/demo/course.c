/* A strip of meadow along +Z. A trail winds over its hills, up and down a stone terrace, and through rocks.
 */
#include "base/error.h"
#include "io/demo/shapes.h"
#include "math/random.h"

#define HALF_WIDTH 8.0f
#define FIRST_Z (-4.0f)
#define CELL 0.25f
#define COLUMNS 64
#define ROWS 140
#define ROUTE_LENGTH 27.0f
#define TERRACE_Z 14.0f
#define STEPS 4
#define STEP_RISE 0.17f
#define STEP_RUN 0.62f
#define TERRACE_HALF_LENGTH (1.1f + (STEPS - 1) * STEP_RUN)

/* 0 on the level ground round the terrace, rising to 1 away from it. */
static float wildness(float z) {
    return f_smoothstep(f_saturate((f_abs(z - TERRACE_Z) - TERRACE_HALF_LENGTH) / 3.5f));
}

static float trail_x(float z) {
    return 1.5f * wildness(z) * f_sin(0.36f * (z - TERRACE_Z));
}

static float height_at(float x, float z) {
    float hills = 0.42f * f_sin(0.72f * z - 1.6f + 0.25f * x) + 0.2f * f_sin(0.8f * x + 0.31f * z + 1) +
                  0.06f * f_sin(1.9f * x - 1.4f * z);
    float bank = f_smoothstep(f_saturate((f_abs(x - trail_x(z)) - 3) / 4.5f));
    return hills * f_max(wildness(z), bank) + bank * (0.75f + 0.45f * f_sin(0.45f * z + 0.3f * x));
}

static Vec3 grid_point(int column, int row) {
    float x = CELL * (float)column - HALF_WIDTH, z = FIRST_Z + CELL * (float)row;
    return v3(x, height_at(x, z), z);
}

static Vec3 meadow_colour(Vec3 at) {
    float patches = f_sin(1.3f * at.x + 2 * f_sin(0.9f * at.z)) * f_sin(1.1f * at.z + f_sin(1.7f * at.x));
    Vec3 grass = v3_lerp(sn_demo_colour(0x5f9150), sn_demo_colour(0xa3bd62),
                         f_saturate(0.35f + 0.35f * at.y + 0.2f * patches));
    Vec3 sand = v3_lerp(sn_demo_colour(0xd9b887), sn_demo_colour(0xe8d0a2), 0.5f + 0.5f * patches);
    float off_trail = f_abs(at.x - trail_x(at.z)) + 0.3f * patches;
    return v3_lerp(sand, grass, f_smoothstep(f_saturate((off_trail - 1.6f) / 0.7f)));
}

static void add_quad(DemoMesh *mesh, Vec3 a, Vec3 b, Vec3 c, Vec3 d, Vec3 colour) {
    sn_demo_facet(mesh, a, b, c, colour);
    sn_demo_facet(mesh, a, c, d, colour);
}

/* The cut face of the earth below an edge of the meadow. */
static void add_cliff(DemoMesh *mesh, Vec3 a, Vec3 b) {
    add_quad(mesh, a, b, v3(b.x, -1.3f, b.z), v3(a.x, -1.3f, a.z), sn_demo_colour(0x7a5a43));
}

static void add_meadow(DemoMesh *mesh) {
    for (int row = 0; row <= ROWS; row++)
        for (int column = 0; column <= COLUMNS; column++)
            sn_demo_vertex(mesh, grid_point(column, row), meadow_colour(grid_point(column, row)), 0);
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            int near = row * (COLUMNS + 1) + column, far = near + COLUMNS + 1;
            sn_demo_triangle(mesh, near, far, far + 1);
            sn_demo_triangle(mesh, near, far + 1, near + 1);
        }
        add_cliff(mesh, grid_point(0, row + 1), grid_point(0, row));
        add_cliff(mesh, grid_point(COLUMNS, row), grid_point(COLUMNS, row + 1));
    }
    for (int column = 0; column < COLUMNS; column++) {
        add_cliff(mesh, grid_point(column, 0), grid_point(column + 1, 0));
        add_cliff(mesh, grid_point(column + 1, ROWS), grid_point(column, ROWS));
    }
}

static void add_block(DemoMesh *mesh, Vec3 low, Vec3 high, Vec3 colour) {
    Vec3 top[4] = {{low.x, high.y, low.z}, {low.x, high.y, high.z}, high, {high.x, high.y, low.z}};
    add_quad(mesh, top[0], top[1], top[2], top[3], colour);
    for (int i = 0; i < 4; i++) {
        Vec3 a = top[(i + 1) % 4], b = top[i];
        add_quad(mesh, a, b, v3(b.x, low.y, b.z), v3(a.x, low.y, a.z), v3_scale(colour, 0.75f));
    }
}

static Vec3 stone_colour(Random *random) {
    return v3_lerp(sn_demo_colour(0x8f939c), sn_demo_colour(0xc4bdb2), random_between(random, 0, 1));
}

static void add_terrace(DemoMesh *mesh, Random *random) {
    for (int step = 0; step < STEPS; step++) {
        float length = TERRACE_HALF_LENGTH - STEP_RUN * (float)step, width = 3.1f - 0.22f * (float)step;
        float top = STEP_RISE * (float)(step + 1);
        add_block(mesh, v3(-width, step ? top - STEP_RISE : -0.3f, TERRACE_Z - length),
                  v3(width, top, TERRACE_Z + length), stone_colour(random));
    }
}

/* A faceted dome, half buried. */
static void add_rock(DemoMesh *mesh, Random *random, float x, float z, float radius, float height) {
    enum { SIDES = 7, RINGS = 3 };
    static const float spreads[RINGS] = {1, 0.92f, 0.52f}, rises[RINGS] = {-0.9f, 0.35f, 0.9f};
    Vec3 base = v3(x, height_at(x, z), z), colour = stone_colour(random), rings[RINGS][SIDES];
    float turn = random_between(random, 0, SN_PI);
    for (int ring = 0; ring < RINGS; ring++)
        for (int k = 0; k < SIDES; k++) {
            float angle = turn + 2 * SN_PI * ((float)k + 0.5f * (float)ring) / SIDES;
            float spread = radius * spreads[ring] * random_between(random, 0.82f, 1.15f);
            float rise = height * (rises[ring] + random_between(random, -0.1f, 0.1f));
            rings[ring][k] = v3_add(base, v3(spread * f_sin(angle), rise, spread * f_cos(angle)));
        }
    for (int k = 0; k < SIDES; k++) {
        int next = (k + 1) % SIDES;
        for (int ring = 0; ring + 1 < RINGS; ring++) {
            sn_demo_facet(mesh, rings[ring][k], rings[ring][next], rings[ring + 1][k], colour);
            sn_demo_facet(mesh, rings[ring][next], rings[ring + 1][next], rings[ring + 1][k], colour);
        }
        sn_demo_facet(mesh, rings[RINGS - 1][k], rings[RINGS - 1][next],
                      v3_add(base, v3(0, 1.05f * height, 0)), colour);
    }
}

/* Low ones lie on the trail, to be stepped on, and boulders stand clear of it. */
static void add_rocks(DemoMesh *mesh, Random *random) {
    for (int i = 0; i < 90; i++) {
        bool boulder = i % 3 != 0;
        float z = boulder ? random_between(random, -2.5f, 29.5f)
                          : random_between(random, 2.5f, ROUTE_LENGTH - 2.5f);
        float aside = boulder ? random_between(random, 3.1f, 5.5f) : random_between(random, 0.5f, 2.2f);
        float size = random_between(random, 0.3f, 1);
        if (wildness(z) < 0.03f)
            aside += boulder ? 1.3f : 3;
        float radius = boulder ? 0.15f + 0.75f * size * size * size : 0.45f * size;
        add_rock(mesh, random, trail_x(z) + (i % 2 ? aside : -aside), z, radius,
                 radius * (boulder ? 0.95f : 0.45f));
    }
}

static float terrace_height(float z) {
    float inside = TERRACE_HALF_LENGTH - f_abs(z - TERRACE_Z);
    return inside < 0 ? 0 : STEP_RISE * f_min(STEPS, 1 + f_floor(inside / STEP_RUN));
}

bool sn_demo_course(DemoCourse *course, Arena *arena, SinewError *error) {
    *course = (DemoCourse){.mesh = {.arena = arena}};
    Random random = {8};
    add_meadow(&course->mesh);
    add_terrace(&course->mesh, &random);
    add_rocks(&course->mesh, &random);
    sn_demo_find_normals(&course->mesh);
    for (int i = 0; i < SN_DEMO_ROUTE_POINTS; i++) {
        float z = ROUTE_LENGTH * (float)i / (SN_DEMO_ROUTE_POINTS - 1), x = trail_x(z);
        course->route[i] = (SinewPoint){x, height_at(x, z) + terrace_height(z), z};
    }
    return !course->mesh.failed || sn_fail_memory(error);
}

static SinewMesh *make_ground(const DemoMesh *mesh, Arena *arena, SinewError *error) {
    Vec3 *positions = SN_NEW(arena, Vec3, mesh->vertex_count);
    if (!positions) {
        sn_fail_memory(error);
        return NULL;
    }
    for (int i = 0; i < mesh->vertex_count; i++)
        positions[i] = mesh->vertices[i].position;
    SinewMeshDef def = {.size = sizeof def,
                        .vertex_count = mesh->vertex_count,
                        .vertices = positions,
                        .triangle_count = mesh->triangle_count,
                        .indices = (const uint32_t *)mesh->triangles};
    return sinew_mesh_create(&def, error);
}

SinewMesh *sn_demo_ground(SinewError *error) {
    Arena arena = sn_arena(NULL);
    DemoCourse course;
    SinewMesh *ground =
        sn_demo_course(&course, &arena, error) ? make_ground(&course.mesh, &arena, error) : NULL;
    sn_arena_release(arena);
    return ground;
}
