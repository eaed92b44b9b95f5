/* Meshes as a viewer shows them before any clip plays: morphed by their default weights, skinned, instanced.
 */
#include "io/gltf/scene.h"
#include "math/placement.h"

#include <stdio.h>
#include <string.h>

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };
enum { MAX_WEIGHT_SETS = 8 };
/* Draws of a primitive, so that empty ones cannot be repeated without end. */
enum { MAX_SURFACES = 10000000 };

static const char *const instance_keys[] = {"TRANSLATION", "ROTATION", "SCALE"};

/* One primitive of one node. */
typedef struct Drawing {
    Reader *reader;
    Scene *scene;
    Arena arena;
    int node, skin;
    const json_t *mesh, *primitive;
    size_t source_count;
    Vec3 *positions;   /* of the vertices that are drawn */
    uint32_t *sources; /* the place of each in the accessors */
    Surface surface;
} Drawing;

static const json_t *node_of(const Drawing *drawing) {
    return sn_json_item(drawing->reader->root, "nodes", drawing->node);
}

static const json_t *instances_of(const json_t *node) {
    return json_object_get(sn_json_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
}

/* The count of a member's accessor, or what it claims until it is decoded; 0 when there is none. */
static size_t claimed_count(const Reader *reader, const json_t *object, const char *key) {
    const json_t *root = reader->root;
    int index = sn_json_as_index(json_object_get(object, key), sn_json_count(root, "accessors"));
    if (index >= 0 && reader->accessors[index].width > 0)
        return reader->accessors[index].count;
    size_t count;
    return sn_json_size(sn_json_item(root, "accessors", index), "count", 0, &count, NULL) ? count : 0;
}

static size_t instance_count(const Reader *reader, const json_t *node) {
    for (int i = 0; i < SN_COUNT(instance_keys); i++) {
        if (json_object_get(instances_of(node), instance_keys[i]))
            return claimed_count(reader, instances_of(node), instance_keys[i]);
    }
    return 1;
}

static int mode_of(const json_t *primitive) {
    const json_t *mode = json_object_get(primitive, "mode");
    return mode ? sn_json_as_index(mode, MODE_FAN + 1) : MODE_TRIANGLES;
}

static size_t triangles_in(int mode, size_t corners) {
    if (mode == MODE_TRIANGLES)
        return corners / 3;
    return mode > MODE_TRIANGLES && corners > 2 ? corners - 2 : 0;
}

static bool find_mesh(Reader *reader, int node, int *mesh) {
    return sn_json_index(reader->root, "meshes", sn_json_item(reader->root, "nodes", node), "mesh", false,
                         mesh, reader->error) ||
           sn_error_prefix(reader->error, "nodes[%d]", node);
}

/* Draco may give more vertices than the accessors claim, so it is decoded before they are counted. */
static bool decompress(Reader *reader, const Scene *scene, const bool *chosen) {
    bool *seen = sn_reader_allocate(reader, (size_t)sn_json_count(reader->root, "meshes"), sizeof(bool));
    for (int node = 0; seen && node < scene->count; node++) {
        int index = -1;
        if (chosen[node] && !find_mesh(reader, node, &index))
            return false;
        if (index < 0 || seen[index])
            continue;
        seen[index] = true;
        const json_t *mesh = sn_json_item(reader->root, "meshes", index);
        for (int i = 0; i < sn_json_count(mesh, "primitives"); i++) {
            const json_t *primitive = sn_json_item(mesh, "primitives", i);
            const json_t *draco = sn_json_extension(primitive, "KHR_draco_mesh_compression");
            if (draco && !sn_draco_decode(reader, primitive, draco))
                return sn_error_prefix(reader->error, "meshes[%d].primitives[%d]", index, i);
        }
    }
    return seen != NULL;
}

bool sn_count_surfaces(Reader *reader, const Scene *scene, const bool *chosen, uint64_t *vertices,
                       uint64_t *triangles) {
    const json_t *root = reader->root;
    if (!decompress(reader, scene, chosen))
        return false;
    double vertex_sum = 0, triangle_sum = 0, surfaces = 0; /* doubles cannot overflow */
    for (int node = 0; node < scene->count; node++) {
        int index = -1;
        if (chosen[node] && !find_mesh(reader, node, &index))
            return false;
        const json_t *mesh = sn_json_item(root, "meshes", index);
        double instances = (double)instance_count(reader, sn_json_item(root, "nodes", node));
        surfaces += (instances > 1 ? instances : 1) * sn_json_count(mesh, "primitives");
        if (surfaces > MAX_SURFACES)
            return sn_fail(reader->error, SINEW_ERROR_LIMIT, "it draws more than the limit of %d primitives",
                           MAX_SURFACES);
        for (int i = 0; i < sn_json_count(mesh, "primitives"); i++) {
            const json_t *primitive = sn_json_item(mesh, "primitives", i);
            size_t count = claimed_count(reader, json_object_get(primitive, "attributes"), "POSITION");
            size_t corners =
                json_object_get(primitive, "indices") ? claimed_count(reader, primitive, "indices") : count;
            vertex_sum += instances * (double)(count < corners ? count : corners);
            triangle_sum += instances * (double)triangles_in(mode_of(primitive), corners);
        }
    }
    *vertices = (uint64_t)vertex_sum;
    *triangles = (uint64_t)triangle_sum;
    return true;
}

static void make_triangles(Surface *surface, int mode, const uint32_t *corners) {
    for (size_t i = 0; i < surface->triangle_count; i++) {
        uint32_t *triangle = surface->indices + 3 * i;
        size_t first = mode == MODE_TRIANGLES ? 3 * i : i, odd = mode == MODE_STRIP ? i % 2 : 0;
        triangle[0] = corners[mode == MODE_FAN ? 0 : first];
        triangle[1] = corners[first + 1 + odd];
        triangle[2] = corners[first + 2 - odd];
    }
}

/* Keeps only the vertices that are drawn, since primitives often share one accessor for a whole model. */
static bool gather(Drawing *drawing, const Accessor *positions, const Accessor *indices) {
    Surface *surface = &drawing->surface;
    Arena *arena = &drawing->arena;
    int mode = mode_of(drawing->primitive);
    size_t count = indices ? indices->count : positions->count;
    size_t most = count < positions->count ? count : positions->count;
    if (count < positions->count && !sn_reader_spend(drawing->reader, (positions->count - count) / 16, 1))
        return false;
    surface->triangle_count = triangles_in(mode, count);
    uint32_t *places = SN_NEW(arena, uint32_t, indices ? positions->count : 0);
    uint32_t *corners = SN_NEW(arena, uint32_t, count);
    drawing->source_count = positions->count;
    drawing->sources = SN_NEW(arena, uint32_t, most);
    drawing->positions = SN_NEW(arena, Vec3, most);
    surface->indices =
        mode == MODE_TRIANGLES ? corners : SN_NEW(arena, uint32_t, 3 * surface->triangle_count);
    if (!places || !corners || !drawing->sources || !drawing->positions || !surface->indices)
        return sn_fail_memory(drawing->reader->error);
    for (size_t i = 0; i < count; i++) {
        size_t source = indices ? indices->integers[i] : i;
        if (source >= positions->count)
            return sn_fail(drawing->reader->error, SINEW_ERROR_INPUT,
                           "index %zu is past the last vertex; export the file again", i);
        uint32_t fresh = 0, *place = indices ? &places[source] : &fresh;
        if (!*place) {
            drawing->sources[surface->vertex_count] = (uint32_t)source;
            memcpy(&drawing->positions[surface->vertex_count], positions->floats + 3 * source, sizeof(Vec3));
            *place = (uint32_t)++surface->vertex_count;
        }
        corners[i] = *place - 1;
    }
    make_triangles(surface, mode, corners);
    return true;
}

/* Passes on an accessor that has at least `count` elements. */
static const Accessor *at_least(Reader *reader, const Accessor *accessor, size_t count, const char *key) {
    if (!accessor || accessor->count >= count)
        return accessor;
    sn_fail(reader->error, SINEW_ERROR_INPUT, "%s has %zu elements of %zu; export the file again", key,
            accessor->count, count);
    return NULL;
}

static bool morph(Drawing *drawing) {
    Reader *reader = drawing->reader;
    const json_t *weighted = json_object_get(node_of(drawing), "weights") ? node_of(drawing) : drawing->mesh;
    int count = i_min(sn_json_count(weighted, "weights"), sn_json_count(drawing->primitive, "targets"));
    if (!sn_reader_spend(reader, (size_t)count, 1))
        return false;
    for (int index = 0; index < count; index++) {
        const json_t *target = sn_json_item(drawing->primitive, "targets", index);
        double weight = json_number_value(sn_json_item(weighted, "weights", index));
        if (weight == 0 || fabs(weight) > 1e30 || !json_object_get(target, "POSITION"))
            continue;
        const Accessor *moves = at_least(reader, sn_read_floats(reader, target, "POSITION", 3),
                                         drawing->source_count, "a morph target");
        if (!moves || !sn_reader_spend(reader, drawing->surface.vertex_count, 1))
            return false;
        for (size_t i = 0; i < drawing->surface.vertex_count; i++) {
            const float *move = moves->floats + 3 * (size_t)drawing->sources[i];
            drawing->positions[i] =
                v3_add_scaled(drawing->positions[i], v3(move[0], move[1], move[2]), (float)weight);
        }
    }
    return true;
}

static const Matrix *skin_matrices(Reader *reader, Scene *scene, int index) {
    if (scene->skins[index])
        return scene->skins[index];
    const json_t *skin = sn_json_item(reader->root, "skins", index);
    size_t count = (size_t)sn_json_count(skin, "joints");
    const char *key = "inverseBindMatrices";
    const Accessor *binds = NULL;
    if (json_object_get(skin, key)) {
        binds = at_least(reader, sn_read_floats(reader, skin, key, 16), count, key);
        if (!binds)
            return NULL;
    }
    Matrix *matrices = sn_reader_allocate(reader, count, sizeof(Matrix));
    for (size_t i = 0; matrices && i < count; i++) {
        int node = sn_json_as_index(sn_json_item(skin, "joints", (int)i), scene->count);
        if (node < 0) {
            sn_fail(reader->error, SINEW_ERROR_INPUT, "joints[%zu] is not a node; export the file again", i);
            return NULL;
        }
        matrices[i] = scene->spaces[node].axes;
        matrices[i].origin = point_sub(scene->spaces[node].origin, (SinewPoint){0});
        if (binds) {
            const float *m = binds->floats + 16 * i;
            Matrix bind = {
                {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
            matrices[i] = m_mul(&matrices[i], &bind);
        }
    }
    return scene->skins[index] = matrices;
}

/* Keeps the four heaviest. */
static void offer_weight(SinewSkinVertex *vertex, int node, float weight) {
    int lightest = 0;
    for (int i = 1; i < 4; i++)
        lightest = vertex->weights[i] < vertex->weights[lightest] ? i : lightest;
    if (weight > vertex->weights[lightest]) {
        vertex->weights[lightest] = weight;
        vertex->joints[lightest] = (uint16_t)node;
    }
}

static bool add_weights(Drawing *drawing, const Matrix *matrices, const Accessor *joints,
                        const Accessor *weights, float *totals) {
    const json_t *nodes =
        json_object_get(sn_json_item(drawing->reader->root, "skins", drawing->skin), "joints");
    size_t joint_count = json_array_size(nodes);
    for (size_t i = 0; i < drawing->surface.vertex_count; i++) {
        SinewSkinVertex *vertex = &drawing->surface.vertices[i];
        for (size_t at = 4 * (size_t)drawing->sources[i], end = at + 4; at < end; at++) {
            float weight = weights->floats[at];
            uint32_t joint = joints->integers[at];
            if (!(weight > 0))
                continue;
            if (joint >= joint_count)
                return sn_fail(drawing->reader->error, SINEW_ERROR_INPUT,
                               "vertex %zu uses joint %u, but its skin has %zu; export the file again",
                               at / 4, joint, joint_count);
            vertex->position =
                v3_add_scaled(vertex->position, m_point(&matrices[joint], drawing->positions[i]), weight);
            totals[i] += weight;
            offer_weight(vertex, (int)json_number_value(json_array_get(nodes, joint)), weight);
        }
    }
    return true;
}

static bool apply_skin(Drawing *drawing, const json_t *attributes) {
    Reader *reader = drawing->reader;
    const Matrix *matrices = skin_matrices(reader, drawing->scene, drawing->skin);
    if (!matrices)
        return sn_error_prefix(reader->error, "skins[%d]", drawing->skin);
    float *totals = SN_NEW(&drawing->arena, float, drawing->surface.vertex_count);
    drawing->surface.vertices = SN_NEW(&drawing->arena, SinewSkinVertex, drawing->surface.vertex_count);
    if (!totals || !drawing->surface.vertices)
        return sn_fail_memory(reader->error);
    for (int set = 0; set < MAX_WEIGHT_SETS; set++) {
        char joint_key[24], weight_key[24];
        snprintf(joint_key, sizeof joint_key, "JOINTS_%d", set);
        snprintf(weight_key, sizeof weight_key, "WEIGHTS_%d", set);
        if (!json_object_get(attributes, joint_key))
            break;
        size_t count = drawing->source_count;
        const Accessor *joints =
            at_least(reader, sn_read_integers(reader, attributes, joint_key, 4), count, joint_key);
        const Accessor *weights =
            joints ? at_least(reader, sn_read_floats(reader, attributes, weight_key, 4), count, weight_key)
                   : NULL;
        if (!weights || !add_weights(drawing, matrices, joints, weights, totals))
            return false;
    }
    /* A vertex without weights follows the first joint, as it does in three.js. */
    int first = sn_json_as_index(
        sn_json_item(sn_json_item(reader->root, "skins", drawing->skin), "joints", 0), drawing->scene->count);
    for (size_t i = 0; i < drawing->surface.vertex_count; i++) {
        SinewSkinVertex *vertex = &drawing->surface.vertices[i];
        if (totals[i] > 0)
            vertex->position = v3_scale(vertex->position, 1 / totals[i]);
        else
            *vertex = (SinewSkinVertex){m_point(matrices, drawing->positions[i]), {(uint16_t)first}, {1}};
    }
    return true;
}

static bool instance_matrix(Drawing *drawing, size_t instance, Matrix *matrix) {
    Reader *reader = drawing->reader;
    const json_t *attributes = instances_of(node_of(drawing));
    Transform transform = transform_identity();
    void *parts[] = {&transform.translation, &transform.rotation, &transform.scale};
    for (int i = 0; i < SN_COUNT(instance_keys); i++) {
        const char *key = instance_keys[i];
        size_t width = i == SINEW_ROTATION ? 4 : 3;
        if (!json_object_get(attributes, key))
            continue;
        const Accessor *values =
            at_least(reader, sn_read_floats(reader, attributes, key, (int)width), instance + 1, key);
        if (!values)
            return false;
        memcpy(parts[i], values->floats + instance * width, width * sizeof(float));
    }
    transform.rotation = q_unit(transform.rotation);
    Matrix local = m_from_transform(&transform);
    *matrix = m_mul(&drawing->scene->spaces[drawing->node].axes, &local);
    return true;
}

static void reverse_triangles(Surface *surface) {
    for (size_t i = 0; i < 3 * surface->triangle_count; i += 3) {
        uint32_t second = surface->indices[i + 1];
        surface->indices[i + 1] = surface->indices[i + 2];
        surface->indices[i + 2] = second;
    }
}

static bool hand_over(Drawing *drawing, SurfaceVisitor *visit, void *context) {
    const Surface *surface = &drawing->surface;
    for (size_t i = 0; i < surface->vertex_count; i++) {
        Vec3 position = sn_surface_vertex(surface, i).position;
        if (!isfinite(v3_dot(position, position)) || !point_finite(surface->origin) ||
            fabs(surface->origin.x) + fabs(surface->origin.y) + fabs(surface->origin.z) > 1e18)
            return sn_fail(drawing->reader->error, SINEW_ERROR_INPUT,
                           "the position of vertex %u is not finite; export the file again",
                           drawing->sources[i]);
    }
    return visit(context, surface);
}

static bool draw_rigid(Drawing *drawing, SurfaceVisitor *visit, void *context) {
    Surface *surface = &drawing->surface;
    surface->origin = drawing->scene->spaces[drawing->node].origin;
    surface->positions = drawing->positions;
    surface->node = drawing->node;
    size_t count = instance_count(drawing->reader, node_of(drawing));
    bool reversed = false;
    for (size_t instance = 0; instance < count; instance++) {
        Matrix matrix;
        if (!instance_matrix(drawing, instance, &matrix))
            return false;
        if ((m_determinant(&matrix) < 0) != reversed) {
            reverse_triangles(surface);
            reversed = !reversed;
        }
        surface->matrix = matrix;
        if (!hand_over(drawing, visit, context))
            return false;
    }
    return true;
}

static bool draw(Drawing *drawing, SurfaceVisitor *visit, void *context) {
    Reader *reader = drawing->reader;
    const json_t *primitive = drawing->primitive, *attributes = json_object_get(primitive, "attributes");
    if (!json_object_get(attributes, "POSITION") || instance_count(reader, node_of(drawing)) == 0)
        return true;
    bool indexed = json_object_get(primitive, "indices") != NULL;
    const Accessor *positions = sn_read_floats(reader, attributes, "POSITION", 3);
    const Accessor *indices = positions && indexed ? sn_read_integers(reader, primitive, "indices", 1) : NULL;
    if (!positions || (indexed && !indices) || !gather(drawing, positions, indices) || !morph(drawing) ||
        !sn_json_index(reader->root, "skins", node_of(drawing), "skin", false, &drawing->skin, reader->error))
        return false;
    if (sn_json_count(sn_json_item(reader->root, "skins", drawing->skin), "joints") == 0 ||
        !json_object_get(attributes, "JOINTS_0"))
        return draw_rigid(drawing, visit, context);
    return apply_skin(drawing, attributes) && hand_over(drawing, visit, context);
}

bool sn_visit_surfaces(Reader *reader, Scene *scene, const bool *chosen, SurfaceVisitor *visit,
                       void *context) {
    for (int node = 0; node < scene->count; node++) {
        int index = -1;
        if (chosen[node] && !find_mesh(reader, node, &index))
            return false;
        const json_t *mesh = sn_json_item(reader->root, "meshes", index);
        for (int i = 0; i < sn_json_count(mesh, "primitives"); i++) {
            Drawing drawing = {.reader = reader,
                               .scene = scene,
                               .arena = sn_arena(&reader->arena.allocator),
                               .node = node,
                               .mesh = mesh,
                               .primitive = sn_json_item(mesh, "primitives", i)};
            bool drawn = draw(&drawing, visit, context);
            sn_arena_release(drawing.arena);
            if (!drawn)
                return sn_error_prefix(reader->error, "meshes[%d].primitives[%d]", index, i);
        }
    }
    return true;
}
