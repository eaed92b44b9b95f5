#include "io/gltf/build.h"

#include "io/gltf/scene.h"
#include "math/placement.h"

#include <string.h>

static int out_of_memory(SinewError *error) {
    sn_fail_memory(error);
    return -1;
}

int sn_add_item(SinewModel *model, const char *list, const char *name, json_t *item, SinewError *error) {
    if (!sn_json_append(model->root, list, item) ||
        (name && name[0] && !sn_json_set(item, "name", sn_json_string(name, &model->arena))))
        return out_of_memory(error);
    return sn_json_count(model->root, list) - 1;
}

static bool set_transform(json_t *node, const Transform *t) {
    Transform identity = transform_identity();
    const char *const keys[] = {"translation", "rotation", "scale"};
    const void *parts[] = {&t->translation, &t->rotation, &t->scale};
    const void *plain[] = {&identity.translation, &identity.rotation, &identity.scale};
    for (int path = 0; path < 3; path++) {
        int width = path == SINEW_ROTATION ? 4 : 3;
        float values[4];
        memcpy(values, parts[path], (size_t)width * sizeof(float));
        if (memcmp(parts[path], plain[path], (size_t)width * sizeof(float)) != 0 &&
            !sn_json_set(node, keys[path], sn_json_floats(values, width)))
            return false;
    }
    return true;
}

/* A document that lists no nodes in a scene shows them all, so a new scene starts with those that it had. */
static json_t *default_scene(SinewModel *model, SinewError *error) {
    json_t *root = model->root;
    if (sn_json_count(root, "scenes") == 0 && (sn_add_item(model, "scenes", NULL, json_object(), error) < 0 ||
                                               !sn_json_set_size(root, "scene", 0))) {
        sn_fail_memory(error);
        return NULL;
    }
    int index = sn_json_as_index(json_object_get(root, "scene"), sn_json_count(root, "scenes"));
    json_t *listed = sn_json_item(root, "scenes", i_max(index, 0));
    if (sn_json_count(listed, "nodes") > 0)
        return listed;
    Reader reader;
    Scene scene = {0};
    bool done = sn_reader_begin(&reader, model, error) && sn_read_scene(&reader, &scene);
    for (int node = 0; done && node < scene.count; node++)
        done = scene.parents[node] >= 0 || sn_json_append(listed, "nodes", json_integer(node)) ||
               sn_fail_memory(error);
    return sn_reader_end(&reader, done) ? listed : NULL;
}

int sn_add_node(SinewModel *model, const char *name, int parent, const Transform *transform,
                SinewError *error) {
    if (parent >= sn_json_count(model->root, "nodes") || (transform && !transform_finite(transform))) {
        sn_fail(error, SINEW_ERROR_INPUT, "node \"%s\" has no such parent, or a transform that is not finite",
                name ? name : "");
        return -1;
    }
    json_t *holder = parent < 0 ? default_scene(model, error) : sn_json_item(model->root, "nodes", parent);
    int node = holder ? sn_add_item(model, "nodes", name, json_object(), error) : -1;
    if (node < 0)
        return -1;
    if (!sn_json_append(holder, parent < 0 ? "nodes" : "children", json_integer(node)) ||
        (transform && !set_transform(sn_json_item(model->root, "nodes", node), transform)))
        return out_of_memory(error);
    return node;
}

int sn_add_material(SinewModel *model, const MaterialDef *def, SinewError *error) {
    const float *c = def->colour, *e = def->emissive;
    json_t *material = json_pack("{s{s[ffff]sfsf}s[fff]sbss}", "pbrMetallicRoughness", "baseColorFactor",
                                 c[0], c[1], c[2], c[3], "metallicFactor", def->metallic, "roughnessFactor",
                                 def->roughness, "emissiveFactor", e[0], e[1], e[2], "doubleSided",
                                 def->two_sided, "alphaMode", c[3] > 0 && c[3] < 1 ? "BLEND" : "OPAQUE");
    return sn_add_item(model, "materials", def->name, material, error);
}

int sn_add_buffer(SinewModel *model, Bytes bytes, SinewError *error) {
    Bytes *buffers = sn_arena_grow(&model->arena, model->buffers, (size_t)model->buffer_count, sizeof(Bytes));
    if (!buffers)
        return out_of_memory(error);
    model->buffers = buffers;
    model->buffers[model->buffer_count++] = bytes;
    model->own_bytes += bytes.data ? bytes.size : 0;
    return sn_add_item(model, "buffers", NULL, json_pack("{sI}", "byteLength", (json_int_t)bytes.size),
                       error);
}

int sn_add_view(SinewModel *model, Bytes bytes, SinewError *error) {
    int buffer = sn_add_buffer(model, bytes, error);
    if (buffer < 0)
        return -1;
    return sn_add_item(model, "bufferViews", NULL,
                       json_pack("{sisI}", "buffer", buffer, "byteLength", (json_int_t)bytes.size), error);
}

static bool set_bounds(json_t *accessor, const AccessorDef *def, bool with_zero, SinewError *error) {
    const float *values = def->values;
    float low[16] = {0}, high[16] = {0};
    for (size_t i = 0, width = (size_t)def->width; i < def->count * width; i++) {
        if (!isfinite(values[i]))
            return sn_fail(error, SINEW_ERROR_INPUT, "a position or a time is not finite");
        low[i % width] = i < width && !with_zero ? values[i] : f_min(low[i % width], values[i]);
        high[i % width] = i < width && !with_zero ? values[i] : f_max(high[i % width], values[i]);
    }
    return (sn_json_set(accessor, "min", sn_json_floats(low, def->width)) &&
            sn_json_set(accessor, "max", sn_json_floats(high, def->width))) ||
           sn_fail_memory(error);
}

int sn_add_accessor(SinewModel *model, const AccessorDef *def, SinewError *error) {
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    size_t element = (size_t)def->width * (def->component_type == GLTF_UNSIGNED_BYTE    ? 1
                                           : def->component_type == GLTF_UNSIGNED_SHORT ? 2
                                                                                        : 4);
    const void *data =
        def->borrowed ? def->values : sn_arena_copy(&model->arena, def->values, def->count, element);
    int view = data ? sn_add_view(model, (Bytes){data, def->count * element}, error) : -1;
    if (view < 0 ||
        (def->use && !sn_json_set_size(sn_json_item(model->root, "bufferViews", view), "target", def->use)))
        return out_of_memory(error);
    json_t *accessor = json_pack("{sisisIss}", "bufferView", view, "componentType", def->component_type,
                                 "count", (json_int_t)def->count, "type", types[def->width]);
    int index = sn_add_item(model, "accessors", NULL, accessor, error);
    return index >= 0 && def->bounded && def->count > 0 && !set_bounds(accessor, def, false, error) ? -1
                                                                                                    : index;
}

static int add_copied_view(SinewModel *model, const void *items, size_t count, size_t size,
                           SinewError *error) {
    const uint8_t *copy = sn_arena_copy(&model->arena, items, count, size);
    return copy ? sn_add_view(model, (Bytes){copy, count * size}, error) : out_of_memory(error);
}

int sn_add_sparse_positions(SinewModel *model, size_t count, const uint32_t *places, const Vec3 *values,
                            size_t moved, SinewError *error) {
    json_t *accessor =
        json_pack("{sisIss}", "componentType", GLTF_FLOAT, "count", (json_int_t)count, "type", "VEC3");
    int index = sn_add_item(model, "accessors", NULL, accessor, error);
    if (index < 0 || !set_bounds(accessor, &(AccessorDef){values, moved, 3}, moved < count, error))
        return -1;
    if (moved == 0)
        return index;
    int place_view = add_copied_view(model, places, moved, sizeof *places, error);
    int value_view = place_view < 0 ? -1 : add_copied_view(model, values, moved, sizeof *values, error);
    if (value_view < 0 || !sn_json_set(accessor, "sparse",
                                       json_pack("{sIs{sisi}s{si}}", "count", (json_int_t)moved, "indices",
                                                 "bufferView", place_view, "componentType", GLTF_UNSIGNED_INT,
                                                 "values", "bufferView", value_view)))
        return out_of_memory(error);
    return index;
}

/* Sets a member to a new accessor, unless there are no values. */
static bool set_accessor(SinewModel *model, json_t *object, const char *key, AccessorDef def,
                         SinewError *error) {
    if (!def.values)
        return true;
    int index = sn_add_accessor(model, &def, error);
    return index >= 0 && (sn_json_set_size(object, key, (size_t)index) || sn_fail_memory(error));
}

static bool add_primitive(SinewModel *model, json_t *mesh, const PrimitiveDef *def, SinewError *error) {
    json_t *primitive = json_pack("{s{}}", "attributes");
    if (!sn_json_append(mesh, "primitives", primitive) ||
        (def->material >= 0 && !sn_json_set_size(primitive, "material", (size_t)def->material)))
        return sn_fail_memory(error);
    const struct {
        const char *key;
        const void *values;
        int width, type;
    } attributes[] = {
        {"POSITION", def->positions, 3, GLTF_FLOAT},       {"NORMAL", def->normals, 3, GLTF_FLOAT},
        {"COLOR_0", def->colours, 3, GLTF_FLOAT},          {"TEXCOORD_0", def->texcoords, 2, GLTF_FLOAT},
        {"JOINTS_0", def->joints, 4, GLTF_UNSIGNED_SHORT}, {"WEIGHTS_0", def->weights, 4, GLTF_FLOAT}};
    for (int i = 0; i < SN_COUNT(attributes); i++) {
        AccessorDef accessor = {attributes[i].values, (size_t)def->vertex_count, attributes[i].width,
                                attributes[i].type,   ACCESSOR_VERTICES,         i == 0};
        if (!set_accessor(model, json_object_get(primitive, "attributes"), attributes[i].key, accessor,
                          error))
            return false;
    }
    AccessorDef indices = {def->indices, (size_t)def->index_count, 1, GLTF_UNSIGNED_INT, ACCESSOR_INDICES};
    return set_accessor(model, primitive, "indices", indices, error);
}

int sn_add_mesh(SinewModel *model, const char *name, const PrimitiveDef *primitives, int count,
                SinewError *error) {
    int mesh = sn_add_item(model, "meshes", name, json_object(), error);
    for (int i = 0; mesh >= 0 && i < count; i++) {
        if (!add_primitive(model, sn_json_item(model->root, "meshes", mesh), &primitives[i], error))
            return -1;
    }
    return mesh;
}

static void put_columns(float *out, const Matrix *m) {
    const Vec3 columns[] = {m->x, m->y, m->z, m->origin};
    for (size_t i = 0; i < 4; i++)
        memcpy(out + 4 * i, &columns[i], sizeof(Vec3));
    out[15] = 1;
}

static bool bind_as_posed(const SinewModel *model, const int *joints, int count, float *binds,
                          SinewError *error) {
    Reader reader;
    Scene scene = {0};
    bool done = sn_reader_begin(&reader, model, error) && sn_read_scene(&reader, &scene);
    for (size_t i = 0; done && i < (size_t)count; i++) {
        Matrix posed = scene.spaces[joints[i]].axes;
        posed.origin = point_sub(scene.spaces[joints[i]].origin, (SinewPoint){0});
        Matrix inverse = m_inverse(&posed);
        put_columns(binds + 16 * i, &inverse);
    }
    return sn_reader_end(&reader, done);
}

int sn_add_skin(SinewModel *model, const int *joints, const Matrix *inverse_binds, int count,
                SinewError *error) {
    float *binds = SN_NEW(&model->arena, float, 16 * (size_t)count);
    int index = binds ? sn_add_item(model, "skins", NULL, json_object(), error) : -1;
    if (index < 0)
        return out_of_memory(error);
    json_t *skin = sn_json_item(model->root, "skins", index);
    for (size_t i = 0; i < (size_t)count; i++) {
        if (!sn_json_append(skin, "joints", json_integer(joints[i])))
            return out_of_memory(error);
        if (inverse_binds)
            put_columns(binds + 16 * i, &inverse_binds[i]);
    }
    if (!inverse_binds && !bind_as_posed(model, joints, count, binds, error))
        return -1;
    AccessorDef def = {binds, (size_t)count, 16, GLTF_FLOAT, .borrowed = true};
    return set_accessor(model, skin, "inverseBindMatrices", def, error) ? index : -1;
}

bool sn_attach_mesh(SinewModel *model, int index, int mesh, int skin, SinewError *error) {
    json_t *node = sn_json_item(model->root, "nodes", index);
    return (sn_json_set_size(node, "mesh", (size_t)mesh) &&
            (skin < 0 || sn_json_set_size(node, "skin", (size_t)skin))) ||
           sn_fail_memory(error);
}

/* glTF does not let a node with a matrix be animated. */
static bool unfold_matrix(json_t *node, SinewError *error) {
    Transform transform;
    if (!json_object_get(node, "matrix"))
        return true;
    if (!sn_node_transform(node, &transform, NULL, error))
        return false;
    json_object_del(node, "matrix");
    return set_transform(node, &transform) || sn_fail_memory(error);
}

/* The accessor for a channel's times: that of one of the last two kinds, where they are the same array. */
typedef struct SharedTimes {
    const float *times[2];
    int counts[2], accessors[2], oldest;
} SharedTimes;

static int add_times(SinewModel *model, SharedTimes *shared, const SinewChannel *channel, SinewError *error) {
    for (int i = 0; i < 2; i++) {
        if (shared->times[i] == channel->times && shared->counts[i] == channel->key_count)
            return shared->accessors[i];
    }
    AccessorDef def = {channel->times, (size_t)channel->key_count, 1, GLTF_FLOAT, .bounded = true};
    int slot = shared->oldest;
    shared->oldest = 1 - slot;
    shared->times[slot] = channel->times;
    shared->counts[slot] = channel->key_count;
    return shared->accessors[slot] = sn_add_accessor(model, &def, error);
}

bool sn_add_channel(json_t *animation, json_t *target, int input, int output, const char *interpolation) {
    int sampler = sn_json_count(animation, "samplers");
    bool done =
        target &&
        sn_json_append(
            animation, "samplers",
            json_pack("{sisiss}", "input", input, "output", output, "interpolation", interpolation)) &&
        sn_json_append(animation, "channels", json_pack("{sisO}", "sampler", sampler, "target", target));
    json_decref(target);
    return done;
}

bool sn_add_weights_channel(SinewModel *model, int animation, int node, const float *times,
                            const float *weights, size_t count, size_t width, SinewError *error) {
    int input = sn_add_accessor(model, &(AccessorDef){times, count, 1, GLTF_FLOAT, .bounded = true}, error);
    int output =
        input < 0 ? -1 : sn_add_accessor(model, &(AccessorDef){weights, count * width, 1, GLTF_FLOAT}, error);
    return output >= 0 &&
           (sn_add_channel(sn_json_item(model->root, "animations", animation),
                           json_pack("{siss}", "node", node, "path", "weights"), input, output, "LINEAR") ||
            sn_fail_memory(error));
}

int sn_add_animation(SinewModel *model, const char *name, const SinewChannel *channels, int count,
                     SinewError *error) {
    static const char *const paths[] = {"translation", "rotation", "scale"};
    static const char *const kinds[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    int index = sn_add_item(model, "animations", name, json_object(), error);
    json_t *animation = sn_json_item(model->root, "animations", index);
    SharedTimes shared = {0};
    for (int i = 0; index >= 0 && i < count; i++) {
        const SinewChannel *channel = &channels[i];
        AccessorDef def = {channel->values,
                           (size_t)channel->key_count * (channel->interpolation == SINEW_CUBIC ? 3 : 1),
                           channel->path == SINEW_ROTATION ? 4 : 3, GLTF_FLOAT, .borrowed = true};
        int input = add_times(model, &shared, channel, error);
        int output = input >= 0 ? sn_add_accessor(model, &def, error) : -1;
        if (output < 0 || !unfold_matrix(sn_json_item(model->root, "nodes", channel->joint), error))
            return -1;
        if (!sn_add_channel(animation,
                            json_pack("{siss}", "node", channel->joint, "path", paths[channel->path]), input,
                            output, kinds[channel->interpolation]))
            return out_of_memory(error);
    }
    return index;
}
