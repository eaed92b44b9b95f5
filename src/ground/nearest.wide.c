/* The point of the mesh that is nearest to a sphere's centre. */
#include "ground/traverse.h"
#include "math/float_mode.h"

/* Of two faces seen as squarely, as the sides of a thin sheet are, the one seen from its front wins. */
#define BACK_FACE_HANDICAP 0.999
/* Marks a Visit's target as a quad. */
#define VISIT_QUAD 0x80000000u

typedef struct Search {
    Exact centre;
    float low[3], high[3]; /* floats on either side of the centre */
    /* The best so far. `reach` starts as the radius. */
    float reach;
    double squareness;
    uint32_t triangle;
    Exact offset, normal;
} Search;

static bool comes_before(Exact a, Exact b) {
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

/* The point nearest to the origin, with the same bits for both triangles that share the edge. */
static Exact nearest_on_edge(Exact one, Exact other) {
    bool ordered = comes_before(one, other);
    Exact a = ordered ? one : other, b = ordered ? other : one, back = exact_sub(a, b);
    double along = exact_dot(a, back), whole = exact_dot(back, back);
    return along <= 0 ? a : along >= whole ? b : exact_sub(a, exact_scale(back, along / whole));
}

static Exact nearest_on_triangle(const Exact corners[3], Exact face) {
    Exact nearest = exact_scale(face, exact_dot(corners[0], face) / exact_dot(face, face));
    double least = HUGE_VAL;
    for (int i = 0; i < 3; i++) {
        Exact from = corners[i], to = corners[(i + 1) % 3];
        if (exact_dot(exact_cross(from, exact_sub(to, from)), face) > 0)
            continue;
        Exact on_edge = nearest_on_edge(from, to);
        if (exact_dot(on_edge, on_edge) < least) {
            least = exact_dot(on_edge, on_edge);
            nearest = on_edge;
        }
    }
    return nearest;
}

static void test_triangle(const SinewMesh *mesh, Search *search, uint32_t triangle, float box_distance) {
    Exact face = triangle_face(mesh, triangle), corners[3];
    if (exact_dot(face, face) == 0)
        return;
    for (uint32_t i = 0; i < 3; i++)
        corners[i] =
            exact_sub(quad_vertex(&mesh->quads[triangle / 2], i ? i + triangle % 2 : 0), search->centre);
    Exact offset = nearest_on_triangle(corners, face);
    float distance = f_max((float)sqrt(exact_dot(offset, offset)), box_distance);
    if (distance > search->reach)
        return;
    Exact normal = exact_unit(face);
    double squareness = -exact_dot(normal, offset);
    if (squareness < 0) {
        squareness *= mesh->two_sided ? -1 : -BACK_FACE_HANDICAP;
        normal = exact_scale(normal, mesh->two_sided ? -1 : 1);
    }
    bool wins_tie =
        squareness > search->squareness || (squareness == search->squareness && triangle < search->triangle);
    if (distance == search->reach && !wins_tie)
        return;
    search->reach = distance;
    search->squareness = squareness;
    search->triangle = triangle;
    search->offset = offset;
    search->normal = normal;
}

static uint32_t child_target(const MeshNode *node, unsigned slot) {
    uint32_t as_node = (node->nodes >> MESH_COUNT_BITS) + slot;
    uint32_t as_quad = VISIT_QUAD + (node->quads >> MESH_COUNT_BITS) + slot - count_in(node->nodes);
    return slot < count_in(node->nodes) ? as_node : as_quad;
}

/* Returns how many visits it added. */
static int open_node(const MeshNode *node, const Search *search, Visit *added) {
    float distances[MESH_BRANCHES];
    unsigned met = 0;
    for (int slot = 0; slot < MESH_BRANCHES; slot += SN_WIDTH) {
        Wide squared = wf_splat(0);
        for (int axis = 0; axis < 3; axis++) {
            Wide gap =
                wf_max(gap_to_boxes(node, slot, axis, search->low[axis], search->high[axis]), wf_splat(0));
            squared += gap * gap;
        }
        Wide distance = wf_sqrt(squared) * BOX_SLACK;
        wf_store(&distances[slot], distance);
        met |= bits_at_most(distance, wf_splat(search->reach)) << slot;
    }
    int count = 0;
    for (met &= filled_slots(node); met; met &= met - 1) {
        unsigned slot = lowest_bit(met);
        added[count++] = (Visit){.target = child_target(node, slot), .distance = distances[slot]};
    }
    sort_farthest_first(added, count);
    return count;
}

static void search_tree(const SinewMesh *mesh, Search *search) {
    Visit waiting[MESH_MAX_DEPTH * MESH_BRANCHES];
    waiting[0] = (Visit){0};
    for (int top = 1; top > 0;) {
        Visit visit = waiting[--top];
        if (visit.distance > search->reach)
            continue;
        if (visit.target & VISIT_QUAD) {
            for (uint32_t second = 0; second < 2; second++)
                test_triangle(mesh, search, 2 * (visit.target & ~VISIT_QUAD) + second, visit.distance);
        } else {
            top += open_node(&mesh->nodes[visit.target], search, &waiting[top]);
        }
    }
}

static SinewNearest nearest_to(const SinewMesh *mesh, const SinewSphere *sphere) {
    Search search = {.centre = exact_sub(sphere->centre, mesh->origin),
                     .reach = sphere->radius,
                     .squareness = -1,
                     .triangle = NO_TRIANGLE};
    if (exact_within(search.centre, MESH_FARTHEST_QUERY) && isfinite(sphere->radius)) {
        float centre[3] = {(float)search.centre.x, (float)search.centre.y, (float)search.centre.z};
        for (int axis = 0; axis < 3; axis++) {
            search.low[axis] = centre[axis] - f_abs(centre[axis]) * POSITION_SLACK;
            search.high[axis] = centre[axis] + f_abs(centre[axis]) * POSITION_SLACK;
        }
        search_tree(mesh, &search);
    }
    if (search.triangle == NO_TRIANGLE)
        return (SinewNearest){.hit.distance = -1};
    return (SinewNearest){{search.reach, exact_rounded(search.normal), SINEW_STATIC_SURFACE},
                          exact_rounded(search.offset)};
}

void WIDE(sn_mesh_nearest)(void *mesh, const SinewSphere *spheres, SinewNearest *found, int count) {
    FloatMode host = sn_float_mode_enter();
    for (int i = 0; i < count; i++)
        found[i] = nearest_to(mesh, &spheres[i]);
    sn_float_mode_leave(host);
}
