#include "bake/demo/shapes.h"

Vec3 sn_demo_colour(uint32_t code) {
    Vec3 c = v3_scale(v3((float)(code >> 16), (float)(code >> 8 & 255), (float)(code & 255)), 1.0f / 255);
    Vec3 square = v3_mul(c, c);
    return v3_lerp(square, v3_mul(square, c), 0.25f);
}

void sn_demo_vertex(DemoMesh *mesh, Vec3 position, Vec3 colour, int joint) {
    DemoVertex *grown = sn_arena_grow(mesh->arena, mesh->vertices, (size_t)mesh->vertex_count, sizeof *grown);
    mesh->failed |= !grown;
    if (mesh->failed)
        return;
    mesh->vertices = grown;
    grown[mesh->vertex_count++] =
        (DemoVertex){.position = position, .colour = colour, .joints = {(uint16_t)joint}, .weights = {1}};
}

void sn_demo_triangle(DemoMesh *mesh, int a, int b, int c) {
    DemoTriangle *grown =
        sn_arena_grow(mesh->arena, mesh->triangles, (size_t)mesh->triangle_count, sizeof *grown);
    mesh->failed |= !grown;
    if (mesh->failed)
        return;
    mesh->triangles = grown;
    grown[mesh->triangle_count++] = (DemoTriangle){{(uint32_t)a, (uint32_t)b, (uint32_t)c}};
}

void sn_demo_facet(DemoMesh *mesh, Vec3 a, Vec3 b, Vec3 c, Vec3 colour) {
    int first = mesh->vertex_count;
    sn_demo_vertex(mesh, a, colour, 0);
    sn_demo_vertex(mesh, b, colour, 0);
    sn_demo_vertex(mesh, c, colour, 0);
    sn_demo_triangle(mesh, first, first + 1, first + 2);
}

void sn_demo_find_normals(DemoMesh *mesh) {
    DemoVertex *vertices = mesh->vertices;
    for (int i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i].corners;
        Vec3 a = vertices[corners[0]].position;
        Vec3 area =
            v3_cross(v3_sub(vertices[corners[1]].position, a), v3_sub(vertices[corners[2]].position, a));
        for (int k = 0; k < 3; k++)
            vertices[corners[k]].normal = v3_add(vertices[corners[k]].normal, area);
    }
    for (int i = 0; i < mesh->vertex_count; i++)
        vertices[i].normal = v3_unit_or(vertices[i].normal, v3(0, 1, 0));
}

/* A Catmull-Rom curve from b to c. */
static Vec3 curve(Vec3 a, Vec3 b, Vec3 c, Vec3 d, float t) {
    float u = 1 - t;
    Vec3 point = v3_lerp(b, c, f_smoothstep(t));
    point = v3_add_scaled(point, v3_sub(c, a), 0.5f * t * u * u);
    return v3_add_scaled(point, v3_sub(d, b), -0.5f * t * t * u);
}

typedef struct Ring {
    Vec3 centre, direction, colour;
    float radius, blend;
    int joint, next_joint;
} Ring;

/* `t` is the share of the way from section `i` to the next. */
static Ring ring_at(const DemoSection *sections, int count, int i, float t) {
    const DemoSection *a = &sections[i_max(i - 1, 0)], *b = &sections[i], *c = &sections[i + 1];
    const DemoSection *d = &sections[i_min(i + 2, count - 1)];
    Vec3 before = curve(a->centre, b->centre, c->centre, d->centre, t - 0.01f);
    Vec3 after = curve(a->centre, b->centre, c->centre, d->centre, t + 0.01f);
    Vec3 radius =
        curve(v3(a->radius, 0, 0), v3(b->radius, 0, 0), v3(c->radius, 0, 0), v3(d->radius, 0, 0), t);
    return (Ring){.centre = curve(a->centre, b->centre, c->centre, d->centre, t),
                  .direction = v3_unit(v3_sub(after, before)),
                  .colour = v3_lerp(b->colour, c->colour, t),
                  .radius = f_max(radius.x, 0),
                  .blend = f_smoothstep(t),
                  .joint = t < 1 ? b->joint : c->joint,
                  .next_joint = c->joint};
}

static void add_ring(DemoMesh *mesh, const DemoLoft *loft, const Ring *ring, int sides) {
    Vec3 side = v3_unit(v3_reject(loft->side, ring->direction)), top = v3_cross(ring->direction, side);
    for (int k = 0; k < sides; k++) {
        float sine, cosine;
        f_sincos(2 * SN_PI * (float)k / (float)sides, &sine, &cosine);
        Vec3 out = v3_add_scaled(v3_scale(side, cosine * loft->width), top, sine), colour = ring->colour;
        if (loft->belly)
            colour = v3_lerp(colour, *loft->belly, f_smoothstep(f_saturate(-2.2f * out.y - 0.3f)));
        sn_demo_vertex(mesh, v3_add_scaled(ring->centre, out, ring->radius), colour, ring->joint);
        if (mesh->failed || ring->joint == ring->next_joint || ring->blend == 0)
            continue;
        DemoVertex *vertex = &mesh->vertices[mesh->vertex_count - 1];
        vertex->joints[1] = (uint16_t)ring->next_joint;
        vertex->weights[0] = 1 - ring->blend;
        vertex->weights[1] = ring->blend;
    }
}

/* Joins rings of vertices that lie between two single poles, the first of them at `pole`. */
static void stitch(DemoMesh *mesh, int pole, int rings, int sides) {
    int last = pole + 1 + (rings - 1) * sides;
    for (int k = 0; k < sides; k++) {
        int next = (k + 1) % sides;
        sn_demo_triangle(mesh, pole, pole + 1 + next, pole + 1 + k);
        for (int ring = pole + 1; ring < last; ring += sides) {
            sn_demo_triangle(mesh, ring + k, ring + next, ring + sides + next);
            sn_demo_triangle(mesh, ring + k, ring + sides + next, ring + sides + k);
        }
        sn_demo_triangle(mesh, last + k, last + next, last + sides);
    }
}

void sn_demo_loft(DemoMesh *mesh, const DemoLoft *loft, const DemoSection *sections, int count) {
    int pole = mesh->vertex_count, steps = (count - 1) * loft->divisions;
    for (int step = 0; step <= steps; step++) {
        int i = i_min(step / loft->divisions, count - 2);
        Ring ring = ring_at(sections, count, i, (float)(step - i * loft->divisions) / (float)loft->divisions);
        add_ring(mesh, loft, &ring, step == 0 || step == steps ? 1 : loft->sides);
    }
    stitch(mesh, pole, steps - 1, loft->sides);
}

void sn_demo_ball(DemoMesh *mesh, Vec3 centre, float radius, Vec3 colour, int joint) {
    DemoLoft loft = {.side = {1, 0, 0}, .width = 1, .sides = radius > 0.06f ? 18 : 10};
    int pole = mesh->vertex_count, steps = loft.sides / 2 + 1;
    for (int step = 0; step <= steps; step++) {
        float sine, cosine;
        f_sincos(SN_PI * (float)step / (float)steps, &sine, &cosine);
        Ring ring = {
            v3_add(centre, v3(0, 0, -radius * cosine)), {0, 0, 1}, colour, radius * sine, 0, joint, joint};
        add_ring(mesh, &loft, &ring, step == 0 || step == steps ? 1 : loft.sides);
    }
    stitch(mesh, pole, steps - 1, loft.sides);
}
