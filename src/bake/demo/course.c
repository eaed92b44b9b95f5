/* A strip of meadow along +Z. A trail winds over its hills, up and down a stone terrace, and through rocks.
 */
#include "bake/demo/shapes.h"
#include "base/error.h"
#include "math/random.h"

#define HALF_WIDTH 8.0f
#define FIRST_Z (-4.0f)
#define CELL 0.25f
#define COLUMNS 64
#define ROWS 108
#define ROUTE_LENGTH 18.0f
#define TERRACE_Z 11.0f
#define STEPS 3
#define STEP_RISE 0.17f
#define STEP_RUN 0.62f
#define LANDING_ROWS 2 /* of paving stones, each side of the middle */
#define TERRACE_HALF_LENGTH ((LANDING_ROWS + STEPS - 1) * STEP_RUN)

/* 0 on the level ground round the terrace, rising to 1 away from it. */
static float wildness(float z) {
    return f_smoothstep(f_saturate((f_abs(z - TERRACE_Z) - TERRACE_HALF_LENGTH) / 2.8f));
}

static float trail_x(float z) {
    return 1.1f * wildness(z) * f_sin(0.4f * (z - TERRACE_Z));
}

static float height_at(float x, float z) {
    float hills = 0.36f * f_sin(0.8f * z - 1.6f + 0.25f * x) + 0.2f * f_sin(0.8f * x + 0.31f * z + 1) +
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

static Vec3 stone_colour(Random *random) {
    return v3_lerp(sn_demo_colour(0xa39f9c), sn_demo_colour(0xcbc1b0), random_between(random, 0, 1));
}

/* A riser of one course of stones, from `a` to `b` along its top. */
static void add_riser(DemoMesh *mesh, Random *random, Vec3 a, Vec3 b, float depth) {
    int stones = (int)(v3_distance(a, b) / STEP_RUN + 0.5f);
    for (int i = 0; i < stones; i++) {
        Vec3 from = v3_lerp(a, b, (float)i / (float)stones),
             to = v3_lerp(a, b, (float)(i + 1) / (float)stones);
        add_quad(mesh, from, to, v3(to.x, to.y - depth, to.z), v3(from.x, from.y - depth, from.z),
                 v3_scale(stone_colour(random), 0.85f));
    }
}

/* A corner of the paving stones, counted from the terrace's middle. */
static Vec3 paving_point(int column, int row, int step) {
    return v3(STEP_RUN * (float)column, STEP_RISE * (float)(step + 1), TERRACE_Z + STEP_RUN * (float)row);
}

static void add_terrace(DemoMesh *mesh, Random *random) {
    for (int step = 0; step < STEPS; step++) {
        int rows = LANDING_ROWS + STEPS - 1 - step, columns = rows + 1;
        for (int row = -rows; row < rows; row++)
            for (int column = -columns; column < columns; column++) {
                bool rim = row == -rows || row == rows - 1 || column == -columns || column == columns - 1;
                if (rim || step == STEPS - 1)
                    add_quad(mesh, paving_point(column, row, step), paving_point(column, row + 1, step),
                             paving_point(column + 1, row + 1, step), paving_point(column + 1, row, step),
                             stone_colour(random));
            }
        Vec3 corners[4] = {paving_point(-columns, -rows, step), paving_point(columns, -rows, step),
                           paving_point(columns, rows, step), paving_point(-columns, rows, step)};
        for (int i = 0; i < 4; i++)
            add_riser(mesh, random, corners[i], corners[(i + 1) % 4], step ? STEP_RISE : 3 * STEP_RISE);
    }
}

/* A faceted dome, half buried. */
static void add_rock(DemoMesh *mesh, Random *random, float x, float z, float radius, float height) {
    enum { SIDES = 7, RINGS = 3 };
    static const float spreads[RINGS] = {1.15f, 0.92f, 0.52f}, rises[RINGS] = {-1.3f, 0.3f, 0.9f};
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
    for (int i = 0; i < 72; i++) {
        bool boulder = i % 3 != 0;
        float z = boulder ? random_between(random, -2.5f, ROUTE_LENGTH + 3.5f)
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
