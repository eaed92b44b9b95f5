/* Assimp's materials: colour, and the colour and normal textures. */
#include "io/assimp/assimp.h"

#ifdef SN_WITH_ASSIMP

#include "io/files.h"
#include "io/gltf/draft.h"

#include <string.h>

static const char *last_part(const char *path) {
    for (const char *c = path; *c; c++)
        path = *c == '/' || *c == '\\' ? c + 1 : path;
    return path;
}

static Bytes embedded(const struct aiScene *scene, const char *path) {
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const struct aiTexture *texture = scene->mTextures[i];
        char number[16];
        snprintf(number, sizeof number, "*%u", i);
        if (texture->mHeight == 0 &&
            (strcmp(path, number) == 0 || strcmp(last_part(path), last_part(texture->mFilename.data)) == 0))
            return (Bytes){(const uint8_t *)texture->pcData, texture->mWidth};
    }
    return (Bytes){0};
}

/* Leaves the bytes empty when there is no image that glTF can hold. A path from the artist's machine is
 * looked for beside the model. */
static bool find_image(Import *import, const char *path, Bytes *bytes) {
    SinewModel *model = import->model;
    SinewError cause = {SINEW_OK, "it is not PNG or JPEG"};
    *bytes = embedded(import->scene, path);
    if (bytes->data) {
        bytes->data = sn_arena_copy(&model->arena, bytes->data, bytes->size, 1);
        cause.status = bytes->data ? SINEW_OK : SINEW_ERROR_MEMORY;
    } else {
        size_t room = model->own_bytes < SINEW_MAX_FILE_BYTES ? SINEW_MAX_FILE_BYTES - model->own_bytes : 0;
        if (!sn_read_companion(model, path, room, &model->arena, bytes, &cause) &&
            cause.status != SINEW_ERROR_MEMORY)
            sn_read_companion(model, last_part(path), room, &model->arena, bytes, NULL);
    }
    if (cause.status == SINEW_ERROR_MEMORY)
        return sn_fail_memory(import->error);
    const char *type = sn_image_type(*bytes);
    if (!type || (strcmp(type, "image/png") != 0 && strcmp(type, "image/jpeg") != 0)) {
        sn_model_warn(model, "the texture \"%.150s\" is left out: %s", path, cause.message);
        *bytes = (Bytes){0};
    }
    return true;
}

/* `known` has the texture of each path that was met, or -1. */
static bool add_texture(Import *import, json_t *known, const char *path) {
    SinewModel *model = import->model;
    Bytes bytes;
    int texture = -1;
    if (!find_image(import, path, &bytes))
        return false;
    if (bytes.data) {
        int image = sn_add_item(model, "images", NULL, json_object(), import->error);
        if (image >= 0 &&
            sn_embed_image(model, sn_json_item(model->root, "images", image), bytes, import->error))
            texture = sn_add_item(model, "textures", NULL, json_pack("{si}", "source", image), import->error);
        if (texture < 0)
            return false;
    }
    return json_object_set_new_nocheck(known, path, json_integer(texture)) == 0 ||
           sn_fail_memory(import->error);
}

static bool set_texture(Import *import, json_t *known, const struct aiMaterial *source,
                        enum aiTextureType type, json_t *holder, const char *key) {
    struct aiString path;
    if (aiGetMaterialTexture(source, type, 0, &path, NULL, NULL, NULL, NULL, NULL, NULL) != aiReturn_SUCCESS)
        return true;
    if (!json_object_get(known, path.data) && !add_texture(import, known, path.data))
        return false;
    int texture = sn_json_as_index(json_object_get(known, path.data), INT32_MAX);
    return texture < 0 || sn_json_set(holder, key, json_pack("{si}", "index", texture)) ||
           sn_fail_memory(import->error);
}

static bool add_material(Import *import, json_t *known, const struct aiMaterial *source) {
    struct aiString name = {0};
    struct aiColor4D colour = {0.8f, 0.8f, 0.8f, 1};
    aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &colour);
    MaterialDef def = {
        name.data, {f_saturate(colour.r), f_saturate(colour.g), f_saturate(colour.b), 1}, .roughness = 0.8f};
    int index = sn_add_material(import->model, &def, import->error);
    json_t *material = sn_json_item(import->model->root, "materials", index);
    json_t *surface = json_object_get(material, "pbrMetallicRoughness");
    if (index < 0 || !set_texture(import, known, source, aiTextureType_DIFFUSE, surface, "baseColorTexture"))
        return false;
    /* In these formats a texture takes the colour's place; in glTF it would be tinted by it. */
    if (json_object_get(surface, "baseColorTexture"))
        json_object_del(surface, "baseColorFactor");
    return set_texture(import, known, source, aiTextureType_NORMALS, material, "normalTexture");
}

bool sn_import_materials(Import *import) {
    json_t *known = json_object();
    bool done = true;
    for (unsigned i = 0; done && i < import->scene->mNumMaterials; i++)
        done = add_material(import, known, import->scene->mMaterials[i]);
    json_decref(known);
    return done;
}

#endif
