/* Rays against the mesh. The rays of a batch go down the tree together, a level at a time, so that one's wait
 * for memory is spent on the others. */
#include "ground/traverse.h"
#include "math/float_mode.h"

enum {
    GROUP = 32, /* rays in flight */
    /* With more visits waiting than this they are taken singly, which is depth first and so bounded. */
    CROWDED = 4 * GROUP,
    MOST_VISITS = CROWDED + (GROUP + MESH_MAX_DEPTH) * MESH_BRANCHES
};

/* Stands in for a direction's zeros, so that a box test never meets infinity times zero. */
#define LEAST_SLOPE 1e-18f

typedef struct Probe {
    /* For boxes. The origin is moved forward for the planes that it enters, and back for those it leaves. */
    float entry_origin[3], exit_origin[3], inverse[3];
    uint8_t entry_row[3], exit_row[3];
    /* For triangles: the axes, with the ray's main one last, and the shear that lays it along that one. */
    uint8_t axes[3];
    double origin[3], shear[3];
    float reach; /* the ray's length, then the distance of the best hit */
    uint32_t triangle;
} Probe;

SN_INLINE void aim_at_boxes(Probe *probe, const double origin[3], const float direction[3]) {
    for (int axis = 0; axis < 3; axis++) {
        float slope = copysignf(f_max(f_abs(direction[axis]), LEAST_SLOPE), direction[axis]);
        float rounded = (float)origin[axis], slack = copysignf(rounded * POSITION_SLACK, slope);
        int backward = slope < 0;
        probe->entry_origin[axis] = rounded + slack;
        probe->exit_origin[axis] = rounded - slack;
        probe->inverse[axis] = 1 / slope;
        probe->entry_row[axis] = (uint8_t)(axis + 3 * backward);
        probe->exit_row[axis] = (uint8_t)(axis + 3 - 3 * backward);
    }
}

SN_INLINE void aim_at_triangles(Probe *probe, const double origin[3], const float direction[3]) {
    /* By main axis and by whether the ray runs down it: orders in which a front face winds anticlockwise. */
    static const uint8_t orders[3][2][3] = {
        {{2, 1, 0}, {1, 2, 0}}, {{0, 2, 1}, {2, 0, 1}}, {{1, 0, 2}, {0, 1, 2}}};
    int longest = f_abs(direction[1]) > f_abs(direction[0]);
    longest = f_abs(direction[2]) > f_abs(direction[longest]) ? 2 : longest;
    const uint8_t *axes = orders[longest][direction[longest] < 0];
    probe->shear[2] = 1 / (double)direction[longest];
    for (int i = 0; i < 2; i++)
        probe->shear[i] = direction[axes[i]] * probe->shear[2];
    for (int i = 0; i < 3; i++) {
        probe->axes[i] = axes[i];
        probe->origin[i] = origin[axes[i]];
    }
}

/* False for a ray that can hit nothing. */
SN_INLINE bool aim(Probe *probe, const SinewMesh *mesh, const SinewRay *ray) {
    Exact from = exact_sub(ray->origin, mesh->origin);
    float squared = v3_dot(ray->direction, ray->direction);
    probe->reach = ray->length;
    probe->triangle = NO_TRIANGLE;
    if (!exact_within(from, MESH_FARTHEST_QUERY) || !isfinite(squared) || squared < SN_TINY ||
        !isfinite(ray->length))
        return false;
    double origin[3] = {from.x, from.y, from.z};
    float direction[3] = {ray->direction.x, ray->direction.y, ray->direction.z};
    aim_at_boxes(probe, origin, direction);
    aim_at_triangles(probe, origin, direction);
    return true;
}

/* The slots whose boxes the ray passes through, and where it enters each: never before `entered`. */
SN_INLINE unsigned boxes_met(const MeshNode *node, const Probe *probe, float entered,
                             float entries[MESH_BRANCHES]) {
    unsigned met = 0;
    for (int slot = 0; slot < MESH_BRANCHES; slot += SN_WIDTH) {
        Wide entry[3], leave[3];
        for (int axis = 0; axis < 3; axis++) {
            const uint8_t *near = &node->planes[probe->entry_row[axis]][slot];
            const uint8_t *far = &node->planes[probe->exit_row[axis]][slot];
            entry[axis] = planes_from(node, near, axis, probe->entry_origin[axis]) * probe->inverse[axis];
            leave[axis] = planes_from(node, far, axis, probe->exit_origin[axis]) * probe->inverse[axis];
        }
        Wide in = wf_max(wf_max(wf_max(entry[0], entry[1]), entry[2]) * BOX_SLACK, wf_splat(entered));
        Wide out = wf_min(wf_min(leave[0], leave[1]), wf_min(leave[2], wf_splat(probe->reach)));
        wf_store(&entries[slot], in);
        met |= wf_bits(in <= out) << slot;
    }
    return met & filled_slots(node);
}

SN_INLINE void prefetch(const SinewMesh *mesh, uint32_t target) {
#ifdef __GNUC__
    bool quad = target & VISIT_QUAD;
    size_t size = quad ? sizeof(MeshQuad) : sizeof(MeshNode);
    const char *start = (quad ? (const char *)mesh->quads : (const char *)mesh->nodes);
    start += (target & ~VISIT_QUAD) * size;
    __builtin_prefetch(start);
    __builtin_prefetch(start + size - 1);
#else
    (void)mesh, (void)target;
#endif
}

/* Returns how many visits it added. */
SN_INLINE int open_node(const SinewMesh *mesh, const Probe *probe, Visit visit, Visit *added) {
    const MeshNode *node = &mesh->nodes[visit.target];
    float entries[MESH_BRANCHES];
    int count = 0;
    for (unsigned met = boxes_met(node, probe, visit.distance, entries); met; met &= met - 1) {
        unsigned slot = lowest_bit(met);
        uint32_t target = child_target(node, slot);
        prefetch(mesh, target);
        added[count++] = (Visit){target, visit.query, entries[slot]};
    }
    if (count > 2)
        sort_farthest_first(added, count);
    return count;
}

/* Of two triangles hit at one distance, as on the edge of a stair, the one that faces the ray more wins. */
static bool wins_tie(const SinewMesh *mesh, Vec3 direction, uint32_t triangle, uint32_t holder) {
    if (holder == NO_TRIANGLE)
        return true;
    double own = fabs(exact_dot(exact_unit(triangle_face(mesh, triangle)), exact_from(direction)));
    double other = fabs(exact_dot(exact_unit(triangle_face(mesh, holder)), exact_from(direction)));
    return own > other || (own == other && triangle < holder);
}

/* The test of Woop, Benthin and Wald (2013). A vertex lands on the same point for every triangle that has it,
 * and an edge's value only changes sign with its direction, so no ray passes between two triangles. */
SN_INLINE void test_quad(const SinewMesh *mesh, Probe *probe, const SinewRay *ray, Visit visit) {
    uint32_t index = visit.target & ~VISIT_QUAD;
    const MeshQuad *quad = &mesh->quads[index];
    double x[4], y[4], z[4];
    for (int i = 0; i < 4; i++) {
        z[i] = quad->at[probe->axes[2]][i] - probe->origin[2];
        x[i] = quad->at[probe->axes[0]][i] - probe->origin[0] - probe->shear[0] * z[i];
        y[i] = quad->at[probe->axes[1]][i] - probe->origin[1] - probe->shear[1] * z[i];
    }
    for (uint32_t b = 1, c = 2; b < 3; b++, c++) {
        double u = x[b] * y[c] - y[b] * x[c], v = x[c] * y[0] - y[c] * x[0], w = x[0] * y[b] - y[0] * x[b];
        bool front = (u >= 0) & (v >= 0) & (w >= 0), back = (u <= 0) & (v <= 0) & (w <= 0);
        if (!((front != back) & (front | mesh->two_sided)))
            continue;
        double along = (u * z[0] + v * z[b] + w * z[c]) * probe->shear[2] / (u + v + w);
        /* Never before its box, or the order of visits could decide what a ray in its plane hits. */
        float distance = f_max((float)along, visit.distance);
        uint32_t triangle = 2 * index + b - 1;
        if (along < 0 || distance > probe->reach ||
            (distance == probe->reach && !wins_tie(mesh, ray->direction, triangle, probe->triangle)))
            continue;
        probe->reach = distance;
        probe->triangle = triangle;
    }
}

SN_INLINE SinewHit hit_of(const SinewMesh *mesh, const Probe *probe, const SinewRay *ray) {
    if (probe->triangle == NO_TRIANGLE)
        return (SinewHit){.distance = -1};
    Exact normal = exact_unit(triangle_face(mesh, probe->triangle));
    if (mesh->two_sided && exact_dot(normal, exact_from(ray->direction)) > 0)
        normal = exact_scale(normal, -1);
    return (SinewHit){probe->reach, exact_rounded(normal), SINEW_STATIC_SURFACE};
}

static void cast_group(const SinewMesh *mesh, const SinewRay *rays, SinewHit *hits, int count) {
    Probe probes[GROUP];
    Visit waiting[MOST_VISITS], round[GROUP];
    int top = 0;
    for (int i = 0; i < count; i++) {
        if (aim(&probes[i], mesh, &rays[i]))
            waiting[top++] = (Visit){.query = (uint32_t)i};
    }
    while (top > 0) {
        int taken = top > CROWDED ? 1 : i_min(top, count);
        top -= taken;
        memcpy(round, &waiting[top], (size_t)taken * sizeof *round);
        for (int i = 0; i < taken; i++) {
            Probe *probe = &probes[round[i].query];
            if (round[i].distance > probe->reach)
                continue;
            if (round[i].target & VISIT_QUAD)
                test_quad(mesh, probe, &rays[round[i].query], round[i]);
            else
                top += open_node(mesh, probe, round[i], &waiting[top]);
        }
    }
    for (int i = 0; i < count; i++)
        hits[i] = hit_of(mesh, &probes[i], &rays[i]);
}

void WIDE(sn_mesh_cast)(void *mesh, const SinewRay *rays, SinewHit *hits, int count) {
    FloatMode host = sn_float_mode_enter();
    for (int left = count; left > 0; left -= GROUP)
        cast_group(mesh, rays + (count - left), hits + (count - left), i_min(left, GROUP));
    sn_float_mode_leave(host);
}
