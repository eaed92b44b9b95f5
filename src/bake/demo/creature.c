/* The lantern strider: a plated body slung low between eight legs, and a light at the end of its tail. */
#include "bake/demo/shapes.h"
#include "base/error.h"

#include <stdio.h>

enum {
    ROOT,
    BODY,
    CHEST,
    NECK,
    HEAD,
    TAIL,
    TAIL_JOINTS = 8,
    LANTERN = TAIL + TAIL_JOINTS,
    JAWS,
    ANTENNAE = JAWS + 2,
    ANTENNA_JOINTS = 4,
    LEGS = ANTENNAE + 2 * ANTENNA_JOINTS,
    LEG_JOINTS = 4,
    LEG_ROWS = 4
};
_Static_assert(LEGS + 2 * LEG_ROWS * LEG_JOINTS == SN_DEMO_JOINTS, "every joint is accounted for");

#define SHELL sn_demo_colour(0x149c9a)
#define SHELL_EDGE sn_demo_colour(0x6fe0c8)
#define SHADE sn_demo_colour(0x17395c)
#define INK sn_demo_colour(0x151a2b)
#define AMBER sn_demo_colour(0xf58a2c)
#define CREAM sn_demo_colour(0xf6e7c1)
#define LIGHT sn_demo_colour(0xffd35c)

static const char *const side_names[2] = {"l", "r"};

/* Side 0 is the left, +X. */
static Vec3 on_side(Vec3 left, int side) {
    return v3(side ? -left.x : left.x, left.y, left.z);
}

static void add_joint(DemoCreature *creature, int joint, int parent, Vec3 position, const char *format, ...)
    SN_PRINTF(5);
static void add_joint(DemoCreature *creature, int joint, int parent, Vec3 position, const char *format, ...) {
    char name[32];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    creature->names[joint] = sn_arena_text(creature->mesh.arena, name, (size_t)length);
    creature->mesh.failed |= !creature->names[joint];
    creature->parents[joint] = parent;
    creature->positions[joint] = position;
    creature->rest[joint] = transform_identity();
    creature->rest[joint].translation = parent < 0 ? position : v3_sub(position, creature->positions[parent]);
}

static void add_trunk_joints(DemoCreature *creature) {
    static const Vec3 tail[TAIL_JOINTS] = {{0, 0.66f, -0.50f}, {0, 0.72f, -0.78f}, {0, 0.87f, -1.01f},
                                           {0, 1.09f, -1.15f}, {0, 1.33f, -1.17f}, {0, 1.54f, -1.07f},
                                           {0, 1.67f, -0.89f}, {0, 1.69f, -0.68f}};
    add_joint(creature, ROOT, -1, v3_zero(), "root");
    add_joint(creature, BODY, ROOT, v3(0, 0.64f, -0.16f), "body");
    add_joint(creature, CHEST, BODY, v3(0, 0.64f, 0.16f), "chest");
    add_joint(creature, NECK, CHEST, v3(0, 0.68f, 0.50f), "neck");
    add_joint(creature, HEAD, NECK, v3(0, 0.76f, 0.68f), "head");
    for (int i = 0; i < TAIL_JOINTS; i++)
        add_joint(creature, TAIL + i, i ? TAIL + i - 1 : BODY, tail[i], "tail_%d", i + 1);
}

/* One piece of armour, which swells from a dark waist to a pale rim that overlaps the next piece. */
static void add_plate(DemoMesh *mesh, Vec3 from, Vec3 to, float radius, float width, int joint) {
    Vec3 belly = CREAM;
    DemoSection sections[] = {{v3_lerp(from, to, -0.35f), 0, SHADE, joint},
                              {v3_lerp(from, to, -0.15f), 0.66f * radius, SHADE, joint},
                              {v3_lerp(from, to, 0.25f), 0.92f * radius, v3_lerp(SHADE, SHELL, 0.5f), joint},
                              {v3_lerp(from, to, 0.68f), radius, SHELL, joint},
                              {v3_lerp(from, to, 1.00f), 0.90f * radius, SHELL_EDGE, joint},
                              {v3_lerp(from, to, 1.14f), 0.55f * radius, SHADE, joint},
                              {v3_lerp(from, to, 1.22f), 0, SHADE, joint}};
    sn_demo_loft(mesh, &(DemoLoft){{1, 0, 0}, width, radius > 0.15f ? 20 : 12, 2, &belly}, sections,
                 SN_COUNT(sections));

    Vec3 along = v3_unit(v3_sub(to, from)), back = v3_cross(v3(1, 0, 0), along);
    Vec3 base = v3_add_scaled(v3_lerp(from, to, 0.5f), back, 0.8f * radius);
    DemoSection fin[] = {
        {base, 0, AMBER, joint},
        {v3_add_scaled(base, back, 0.15f * radius), 0.3f * radius, AMBER, joint},
        {v3_add_scaled(v3_add_scaled(base, back, 0.45f * radius), along, 0.12f * radius), 0.17f * radius,
         AMBER, joint},
        {v3_add_scaled(v3_add_scaled(base, back, 0.8f * radius), along, 0.5f * radius), 0, CREAM, joint}};
    sn_demo_loft(mesh, &(DemoLoft){{1, 0, 0}, 0.45f, 6, 2}, fin, SN_COUNT(fin));
}

static void add_trunk(DemoCreature *creature) {
    DemoMesh *mesh = &creature->mesh;
    const Vec3 *at = creature->positions;
    add_plate(mesh, v3(0, 0.74f, 0.66f), v3(0, 0.68f, 0.46f), 0.14f, 1.15f, NECK);
    add_plate(mesh, v3(0, 0.68f, 0.48f), v3(0, 0.68f, 0.22f), 0.21f, 1.25f, CHEST);
    add_plate(mesh, v3(0, 0.68f, 0.24f), v3(0, 0.68f, -0.02f), 0.24f, 1.25f, CHEST);
    add_plate(mesh, v3(0, 0.68f, 0), v3(0, 0.67f, -0.26f), 0.23f, 1.25f, BODY);
    add_plate(mesh, v3(0, 0.67f, -0.24f), at[TAIL], 0.195f, 1.25f, BODY);
    for (int i = 0; i + 1 < TAIL_JOINTS; i++)
        add_plate(mesh, at[TAIL + i], at[TAIL + i + 1], 0.15f / (1 + 0.33f * (float)i), 1.1f, TAIL + i);
}

static void add_antenna(DemoCreature *creature, int side) {
    static const Vec3 points[ANTENNA_JOINTS] = {
        {0.06f, 0.92f, 0.86f}, {0.12f, 1.13f, 0.93f}, {0.22f, 1.28f, 1.08f}, {0.34f, 1.32f, 1.28f}};
    int first = ANTENNAE + side * ANTENNA_JOINTS;
    DemoSection sections[ANTENNA_JOINTS + 2] = {{on_side(v3(0.05f, 0.84f, 0.85f), side), 0, SHADE, HEAD}};
    for (int i = 0; i < ANTENNA_JOINTS; i++) {
        Vec3 point = on_side(points[i], side);
        add_joint(creature, first + i, i ? first + i - 1 : HEAD, point, "antenna_%d_%s", i + 1,
                  side_names[side]);
        sections[i + 1] = (DemoSection){point, 0.02f - 0.004f * (float)i, i < 3 ? SHADE : AMBER, first + i};
    }
    sections[ANTENNA_JOINTS + 1] =
        (DemoSection){on_side(v3(0.355f, 1.315f, 1.305f), side), 0, AMBER, first + ANTENNA_JOINTS - 1};
    sn_demo_loft(&creature->mesh, &(DemoLoft){{1, 0, 0}, 1, 6, 3}, sections, SN_COUNT(sections));
}

static void add_face(DemoCreature *creature, int side) {
    DemoMesh *mesh = &creature->mesh;
    Vec3 eye = on_side(v3(0.125f, 0.84f, 0.93f), side), gaze = v3_unit(on_side(v3(0.45f, 0.1f, 1), side));
    sn_demo_ball(mesh, eye, 0.088f, CREAM, HEAD);
    DemoSection pupil[] = {{v3_add_scaled(eye, gaze, 0.050f), 0, INK, HEAD},
                           {v3_add_scaled(eye, gaze, 0.068f), 0.058f, INK, HEAD},
                           {v3_add_scaled(eye, gaze, 0.087f), 0.036f, INK, HEAD},
                           {v3_add_scaled(eye, gaze, 0.096f), 0, INK, HEAD}};
    sn_demo_loft(mesh, &(DemoLoft){{0, 1, 0}, 1, 18, 2}, pupil, SN_COUNT(pupil));
    sn_demo_ball(mesh, v3_add(v3_add_scaled(eye, gaze, 0.082f), v3(0.012f, 0.026f, 0)), 0.014f, v3(1, 1, 1),
                 HEAD);

    int jaw = JAWS + side;
    add_joint(creature, jaw, HEAD, on_side(v3(0.09f, 0.70f, 0.95f), side), "jaw_%s", side_names[side]);
    DemoSection sections[] = {{on_side(v3(0.06f, 0.71f, 0.90f), side), 0, AMBER, jaw},
                              {on_side(v3(0.10f, 0.69f, 0.97f), side), 0.038f, AMBER, jaw},
                              {on_side(v3(0.10f, 0.66f, 1.08f), side), 0.026f, AMBER, jaw},
                              {on_side(v3(0.025f, 0.64f, 1.16f), side), 0, CREAM, jaw}};
    sn_demo_loft(mesh, &(DemoLoft){{0, 1, 0}, 0.8f, 8, 3}, sections, SN_COUNT(sections));
    add_antenna(creature, side);
}

static void add_head(DemoCreature *creature) {
    Vec3 belly = CREAM;
    DemoSection sections[] = {
        {{0, 0.79f, 0.62f}, 0, SHADE, HEAD},      {{0, 0.79f, 0.66f}, 0.12f, SHELL_EDGE, HEAD},
        {{0, 0.79f, 0.76f}, 0.168f, SHELL, HEAD}, {{0, 0.78f, 0.89f}, 0.152f, SHELL, HEAD},
        {{0, 0.76f, 1.00f}, 0.095f, SHELL, HEAD}, {{0, 0.75f, 1.05f}, 0, SHELL_EDGE, HEAD}};
    sn_demo_loft(&creature->mesh, &(DemoLoft){{1, 0, 0}, 1.2f, 20, 3, &belly}, sections, SN_COUNT(sections));
    add_face(creature, 0);
    add_face(creature, 1);
}

/* The three bones of a leg: where along each its sections lie, and how thick and what colour they are. */
static void add_leg_bone(DemoCreature *creature, int joint, int bone, Vec3 across) {
    static const float shares[6] = {0, 0.1f, 0.36f, 0.66f, 0.9f, 1};
    static const float radii[3][6] = {{0, 0.042f, 0.062f, 0.074f, 0.046f, 0},
                                      {0, 0.040f, 0.060f, 0.044f, 0.030f, 0},
                                      {0, 0.032f, 0.044f, 0.028f, 0.010f, 0}};
    static const uint32_t colours[3][6] = {{0x17395c, 0x17395c, 0x157486, 0x149c9a, 0x6fe0c8, 0x6fe0c8},
                                           {0x6fe0c8, 0x3cc0b0, 0x149c9a, 0x157486, 0x17395c, 0x17395c},
                                           {0x17395c, 0x17395c, 0x17395c, 0x1c2c4c, 0xf58a2c, 0xf6e7c1}};
    Vec3 from = creature->positions[joint], to = creature->positions[joint + 1];
    DemoSection sections[6];
    for (int i = 0; i < 6; i++)
        sections[i] = (DemoSection){v3_lerp(from, to, shares[i]), radii[bone][i],
                                    sn_demo_colour(colours[bone][i]), joint};
    sn_demo_loft(&creature->mesh, &(DemoLoft){across, 0.75f, 10, 2}, sections, 6);
    sn_demo_ball(&creature->mesh, from, 0.07f - 0.015f * (float)bone, AMBER, joint);
}

static void add_leg(DemoCreature *creature, int row, int side) {
    static const Vec3 hips[LEG_ROWS] = {
        {0.21f, 0.62f, 0.36f}, {0.27f, 0.61f, 0.12f}, {0.27f, 0.61f, -0.13f}, {0.20f, 0.61f, -0.37f}};
    static const float headings[LEG_ROWS] = {42, 75, 106, 140}; /* degrees from straight ahead */
    static const float spans[LEG_JOINTS] = {0, 0.40f, 0.86f, 1.00f};
    static const float heights[LEG_JOINTS] = {0, 1.10f, 0.68f, 0};
    static const char *const parts[LEG_JOINTS] = {"upper", "middle", "lower", "tip"};
    float sine, cosine;
    f_sincos(headings[row] * SN_RADIANS, &sine, &cosine);
    Vec3 out = on_side(v3(sine, 0, cosine), side);
    int hip = LEGS + (2 * row + side) * LEG_JOINTS, trunk = row < 2 ? CHEST : BODY;
    for (int i = 0; i < LEG_JOINTS; i++) {
        Vec3 point = v3_add_scaled(on_side(hips[row], side), out, spans[i]);
        point.y = i ? heights[i] : point.y;
        add_joint(creature, hip + i, i ? hip + i - 1 : trunk, point, "leg_%d_%s_%s", row + 1, parts[i],
                  side_names[side]);
    }
    for (int bone = 0; bone + 1 < LEG_JOINTS; bone++)
        add_leg_bone(creature, hip + bone, bone, v3_cross(out, v3(0, 1, 0)));
}

static void add_lights(DemoCreature *creature) {
    DemoMesh *mesh = &creature->mesh;
    creature->first_glowing = mesh->triangle_count;
    Vec3 centre = v3_add(creature->positions[LANTERN - 1], v3(0, -0.025f, 0.1f));
    add_joint(creature, LANTERN, LANTERN - 1, centre, "lantern");
    sn_demo_ball(mesh, centre, 0.115f, LIGHT, LANTERN);
    for (int side = 0; side < 2; side++) {
        int tip = ANTENNAE + (side + 1) * ANTENNA_JOINTS - 1;
        sn_demo_ball(mesh, v3_add(creature->positions[tip], on_side(v3(0.012f, 0, 0.02f), side)), 0.032f,
                     LIGHT, tip);
    }
}

bool sn_demo_creature(DemoCreature *creature, Arena *arena, SinewError *error) {
    *creature = (DemoCreature){.mesh = {.arena = arena}};
    add_trunk_joints(creature);
    add_trunk(creature);
    add_head(creature);
    for (int leg = 0; leg < 2 * LEG_ROWS; leg++)
        add_leg(creature, leg / 2, leg % 2);
    add_lights(creature);
    sn_demo_find_normals(&creature->mesh);
    return !creature->mesh.failed || sn_fail_memory(error);
}

static SinewSkeleton *make_skeleton(const DemoCreature *creature, Arena *arena, SinewError *error) {
    const DemoMesh *mesh = &creature->mesh;
    SinewSkinVertex *skin = SN_NEW(arena, SinewSkinVertex, mesh->vertex_count);
    if (!skin) {
        sn_fail_memory(error);
        return NULL;
    }
    for (int i = 0; i < mesh->vertex_count; i++) {
        const DemoVertex *v = &mesh->vertices[i];
        skin[i] =
            (SinewSkinVertex){v->position, {v->joints[0], v->joints[1]}, {v->weights[0], v->weights[1]}};
    }
    bool skinned[SN_DEMO_JOINTS];
    for (int joint = 0; joint < SN_DEMO_JOINTS; joint++)
        skinned[joint] = true;
    SinewSkeletonDef def = {.size = sizeof def,
                            .joint_count = SN_DEMO_JOINTS,
                            .parents = creature->parents,
                            .rest = creature->rest,
                            .names = creature->names,
                            .skinned = skinned,
                            .vertex_count = mesh->vertex_count,
                            .vertices = skin};
    return sinew_skeleton_create(&def, error);
}

SinewSkeleton *sn_demo_skeleton(SinewError *error) {
    Arena arena = sn_arena(NULL);
    DemoCreature creature;
    SinewSkeleton *skeleton =
        sn_demo_creature(&creature, &arena, error) ? make_skeleton(&creature, &arena, error) : NULL;
    sn_arena_release(arena);
    return skeleton;
}
