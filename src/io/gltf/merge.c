/* Copies a ground's scene into a model, moving every index past the model's own items. */
#include "io/gltf/draft.h"
#include "io/gltf/parse.h"
#include "io/gltf/scene.h"

#include <string.h>

typedef enum List {
    BUFFERS,
    VIEWS,
    ACCESSORS,
    IMAGES,
    SAMPLERS,
    TEXTURES,
    MATERIALS,
    MESHES,
    SKINS,
    NODES,
    LISTS
} List;
static const char *const list_names[] = {"buffers",  "bufferViews", "accessors", "images", "samplers",
                                         "textures", "materials",   "meshes",    "skins",  "nodes"};

/* Anywhere within an item of `holder`, every number under `key` is an index into `target`. */
static const struct {
    const char *key;
    List holder, target;
} references[] = {{"buffer", VIEWS, BUFFERS},
                  {"bufferView", ACCESSORS, VIEWS},
                  {"bufferView", IMAGES, VIEWS},
                  {"source", TEXTURES, IMAGES},
                  {"sampler", TEXTURES, SAMPLERS},
                  {"index", MATERIALS, TEXTURES},
                  {"attributes", MESHES, ACCESSORS},
                  {"targets", MESHES, ACCESSORS},
                  {"indices", MESHES, ACCESSORS},
                  {"material", MESHES, MATERIALS},
                  {"bufferView", MESHES, VIEWS},
                  {"inverseBindMatrices", SKINS, ACCESSORS},
                  {"joints", SKINS, NODES},
                  {"skeleton", SKINS, NODES},
                  {"children", NODES, NODES},
                  {"mesh", NODES, MESHES},
                  {"skin", NODES, SKINS},
                  {"attributes", NODES, ACCESSORS}};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The others lean on lists that are not copied: lights, variants, avatars and the unknown. */
static bool is_carried(const char *extension) {
    static const char *const starts[] = {"KHR_materials_",        "KHR_texture_",           "EXT_texture_",
                                         "KHR_mesh_quantization", "KHR_draco_mesh",         "EXT_meshopt_",
                                         "KHR_meshopt_",          "EXT_mesh_gpu_instancing"};
    for (int i = 0; i < SN_COUNT(starts); i++) {
        if (starts_with(extension, starts[i]))
            return !starts_with(extension, "KHR_materials_variants");
    }
    return false;
}

/* What to add to the numbers under a key. Draco's "attributes" are its own ids. */
static int shift_for(List holder, const char *outer, const char *key, const int *firsts, int shift) {
    if (strcmp(key, "extras") == 0)
        return -1;
    for (int i = 0; i < SN_COUNT(references) && shift == 0; i++) {
        if (references[i].holder == holder && strcmp(references[i].key, key) == 0)
            return starts_with(outer, "KHR_draco") && references[i].target == ACCESSORS
                       ? -1
                       : firsts[references[i].target];
    }
    return shift;
}

/* A copy with its indices moved. A negative shift leaves everything below as it is. */
static json_t *moved(json_t *value, List holder, const char *outer, const int *firsts, int shift) {
    int index = sn_json_as_index(value, INT32_MAX);
    if (index >= 0 && shift > 0)
        return json_integer((json_int_t)index + shift);
    if (shift < 0 || (!json_is_object(value) && !json_is_array(value)))
        return sn_json_copy(value);
    json_t *copy = json_is_object(value) ? json_object() : json_array(), *member;
    bool done = copy != NULL;
    const char *key;
    json_object_foreach(value, key, member) {
        bool dropped = strcmp(outer, "extensions") == 0 ? !is_carried(key)
                                                        : holder == NODES && strcmp(key, "camera") == 0;
        if (done && !dropped)
            done = sn_json_set(
                copy, key, moved(member, holder, key, firsts, shift_for(holder, outer, key, firsts, shift)));
    }
    for (size_t i = 0; done && i < json_array_size(value); i++)
        done = json_array_append_new(copy, moved(json_array_get(value, i), holder, "", firsts, shift)) == 0;
    if (done)
        return copy;
    json_decref(copy);
    return NULL;
}

static bool copy_lists(SinewModel *model, const SinewModel *ground, const int *firsts) {
    for (int i = 0; i < ground->buffer_count; i++) {
        Bytes bytes = ground->buffers[i];
        const uint8_t *copy = bytes.data ? sn_arena_copy(&model->arena, bytes.data, bytes.size, 1) : NULL;
        if ((bytes.data && !copy) || sn_add_buffer(model, (Bytes){copy, bytes.size}, NULL) < 0)
            return false;
    }
    for (List list = VIEWS; list < LISTS; list++) {
        for (int i = 0; i < sn_json_count(ground->root, list_names[list]); i++) {
            json_t *item = sn_json_item(ground->root, list_names[list], i);
            if (!sn_json_append(model->root, list_names[list], moved(item, list, "", firsts, 0)))
                return false;
        }
    }
    static const char *const kinds[] = {"extensionsUsed", "extensionsRequired"};
    for (int kind = 0; kind < SN_COUNT(kinds); kind++) {
        for (int i = 0; i < sn_json_count(ground->root, kinds[kind]); i++) {
            const char *name = json_string_value(sn_json_item(ground->root, kinds[kind], i));
            if (name && is_carried(name) && !sn_list_extension(model->root, kinds[kind], name))
                return false;
        }
    }
    return true;
}

static void hide_earlier(json_t *root) {
    for (int scene = 0; scene < sn_json_count(root, "scenes"); scene++) {
        json_t *listed = json_object_get(sn_json_item(root, "scenes", scene), "nodes");
        for (size_t i = json_array_size(listed); i-- > 0;) {
            int node = sn_json_as_index(json_array_get(listed, i), sn_json_count(root, "nodes"));
            if (sn_json_is_ground(sn_json_item(root, "nodes", node)))
                json_array_remove(listed, i);
        }
    }
}

static bool adopt_roots(json_t *top, const SinewModel *ground, int first, SinewError *error) {
    Reader reader;
    Scene scene = {0};
    bool done = sn_reader_begin(&reader, ground, error) && sn_read_scene(&reader, &scene);
    for (int node = 0; done && node < scene.count; node++) {
        if (scene.parents[node] < 0 && scene.shown[node])
            done = sn_json_append(top, "children", json_integer(first + node)) || sn_fail_memory(error);
    }
    return sn_reader_end(&reader, done);
}

int sn_add_ground(SinewModel *model, const SinewModel *ground, SinewError *error) {
    Transform upright = {v3_zero(), sn_model_upright(ground), v3(1, 1, 1)};
    int index = sn_add_node(model, "sinew_ground", -1, &upright, error), firsts[LISTS];
    if (index < 0)
        return -1;
    hide_earlier(model->root);
    for (List list = BUFFERS; list < LISTS; list++)
        firsts[list] = sn_json_count(model->root, list_names[list]);
    json_t *top = sn_json_item(model->root, "nodes", index);
    if (!sn_json_set(top, "extras", json_pack("{sb}", "sinew_ground", true)) ||
        !copy_lists(model, ground, firsts)) {
        sn_fail_memory(error);
        return -1;
    }
    for (int image = firsts[IMAGES]; image < sn_json_count(model->root, "images"); image++) {
        if (!sn_draft_image(model, ground, sn_json_item(model->root, "images", image), model->folder, error))
            return -1;
    }
    return adopt_roots(top, ground, firsts[NODES], error) ? index : -1;
}
