/* The tree of nodes. */
#include "io/gltf/scene.h"

#include "math/placement.h"

static Vec3 vector_of(const double *numbers) {
    return v3((float)numbers[0], (float)numbers[1], (float)numbers[2]);
}

Transform sn_matrix_transform(const Matrix *m) {
    float side = f_sign(m_determinant(m));
    Vec3 scale = v3(side * v3_length(m->x), v3_length(m->y), v3_length(m->z));
    /* An axis that is scaled to nothing takes its direction from the other two. */
    Vec3 x = v3_unit(v3_scale(m->x, side)), y = v3_unit(m->y), z = v3_unit(m->z);
    Matrix axes = {v3_unit_or(x, v3_cross(y, z)), v3_unit_or(y, v3_cross(z, x)),
                   v3_unit_or(z, v3_cross(x, y))};
    return (Transform){m->origin, m_rotation(&axes), scale};
}

bool sn_node_transform(const json_t *node, Transform *transform, NodeSpace *exact, SinewError *error) {
    double m[16] = {0}, r[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1}, *t = m + 12;
    Matrix matrix;
    /* Some exporters write an identity matrix beside the real transform. */
    if (json_object_get(node, "matrix") && !json_object_get(node, "translation") &&
        !json_object_get(node, "rotation") && !json_object_get(node, "scale")) {
        if (!sn_json_numbers(node, "matrix", 16, m, error))
            return false;
        matrix = (Matrix){vector_of(m), vector_of(m + 4), vector_of(m + 8), vector_of(t)};
        *transform = sn_matrix_transform(&matrix);
    } else {
        if (!sn_json_numbers(node, "translation", 3, t, error) ||
            !sn_json_numbers(node, "rotation", 4, r, error) || !sn_json_numbers(node, "scale", 3, s, error))
            return false;
        Quat q = q_make(vector_of(r), (float)r[3]);
        *transform = (Transform){vector_of(t), f_abs(q_dot(q, q) - 1) <= 1e-6f ? q : q_unit(q), vector_of(s)};
        matrix = m_from_transform(transform);
    }
    if (exact)
        *exact = (NodeSpace){{matrix.x, matrix.y, matrix.z, v3_zero()}, {t[0], t[1], t[2]}};
    return transform_finite(transform) ||
           sn_fail(error, SINEW_ERROR_INPUT, "its scale overflows a float; export the file again");
}

static NodeSpace space_within(const NodeSpace *parent, const NodeSpace *local) {
    const Matrix *m = &parent->axes;
    SinewPoint p = local->origin, o = parent->origin;
    return (NodeSpace){m_mul(m, &local->axes),
                       {o.x + m->x.x * p.x + m->y.x * p.y + m->z.x * p.z,
                        o.y + m->x.y * p.x + m->y.y * p.y + m->z.y * p.z,
                        o.z + m->x.z * p.x + m->y.z * p.y + m->z.z * p.z}};
}

static bool read_node(Reader *reader, Scene *scene, int index) {
    const json_t *node = sn_json_item(reader->root, "nodes", index);
    for (int i = 0; i < sn_json_count(node, "children"); i++) {
        int child = sn_json_as_index(sn_json_item(node, "children", i), scene->count);
        if (child < 0)
            return sn_fail(reader->error, SINEW_ERROR_INPUT,
                           "children[%d] is not a node of the file; export the file again", i);
        if (scene->parents[child] >= 0 && scene->parents[child] != index)
            return sn_fail(reader->error, SINEW_ERROR_INPUT,
                           "its child #%d is also a child of #%d; export the file again", child,
                           scene->parents[child]);
        scene->parents[child] = index;
    }
    return sn_node_transform(node, &scene->locals[index], &scene->spaces[index], reader->error);
}

/* Climbs from each node to one that is placed, and places that path from the top. */
static bool order_nodes(Reader *reader, Scene *scene) {
    int *reached_from = sn_reader_allocate(reader, (size_t)scene->count, sizeof(int));
    if (!reached_from)
        return false;
    for (int start = 0, placed = 0; start < scene->count; start++) {
        int node = start, length = 0;
        for (; node >= 0 && !reached_from[node]; node = scene->parents[node], length++)
            reached_from[node] = start + 1;
        if (length > 0 && node >= 0 && reached_from[node] == start + 1)
            return sn_fail(reader->error, SINEW_ERROR_INPUT,
                           "nodes[%d] is its own ancestor; export the file again", node);
        node = start;
        for (int i = length - 1; i >= 0; i--, node = scene->parents[node])
            scene->order[placed + i] = node;
        placed += length;
    }
    return true;
}

static void place_nodes(const json_t *root, Scene *scene) {
    int chosen = sn_json_as_index(json_object_get(root, "scene"), sn_json_count(root, "scenes"));
    const json_t *listed = sn_json_item(root, "scenes", i_max(chosen, 0));
    for (int i = 0; i < sn_json_count(listed, "nodes"); i++) {
        int node = sn_json_as_index(sn_json_item(listed, "nodes", i), scene->count);
        if (node >= 0)
            scene->shown[node] = true;
    }
    for (int rank = 0; rank < scene->count; rank++) {
        int node = scene->order[rank], parent = scene->parents[node];
        scene->shown[node] |= parent < 0 ? sn_json_count(listed, "nodes") == 0 : scene->shown[parent];
        if (parent >= 0)
            scene->spaces[node] = space_within(&scene->spaces[parent], &scene->spaces[node]);
    }
}

bool sn_read_scene(Reader *reader, Scene *scene) {
    Arena *arena = &reader->arena;
    int count = sn_json_count(reader->root, "nodes");
    *scene = (Scene){.count = count};
    scene->parents = SN_NEW(arena, int, count);
    scene->order = SN_NEW(arena, int, count);
    scene->shown = SN_NEW(arena, bool, count);
    scene->locals = SN_NEW(arena, Transform, count);
    scene->spaces = SN_NEW(arena, NodeSpace, count);
    scene->skins = SN_NEW(arena, Matrix *, sn_json_count(reader->root, "skins"));
    if (!scene->parents || !scene->order || !scene->shown || !scene->locals || !scene->spaces ||
        !scene->skins)
        return sn_fail_memory(reader->error);
    for (int node = 0; node < count; node++)
        scene->parents[node] = -1;
    for (int node = 0; node < count; node++) {
        if (!read_node(reader, scene, node))
            return sn_error_prefix(reader->error, "nodes[%d]", node);
    }
    if (!order_nodes(reader, scene))
        return false;
    place_nodes(reader->root, scene);
    return true;
}
