#include "io/materials.h"

#include "io/files.h"
#include "io/gltf/draft.h"

#include <stdio.h>
#include <string.h>

enum { NO_TEXTURE = -1, NOT_TRIED = -2 };

typedef struct ImportedImage {
    Bytes bytes;
    int texture;
} ImportedImage;

static const char *last_part(const char *path) {
    for (const char *c = path; *c; c++)
        path = *c == '/' || *c == '\\' ? c + 1 : path;
    return path;
}

static ImportedImage *known_image(const Importer *importer, const char *path) {
    int index = sn_json_as_index(json_object_get(importer->known, path), importer->image_count);
    return index < 0 ? NULL : &importer->images[index];
}

static ImportedImage *add_image(Importer *importer, const char *path, Bytes bytes) {
    importer->known = importer->known ? importer->known : json_object();
    importer->images = sn_arena_grow(importer->scratch, importer->images, (size_t)importer->image_count,
                                     sizeof(ImportedImage));
    if (!importer->images ||
        json_object_set_new_nocheck(importer->known, path, json_integer(importer->image_count)) != 0) {
        sn_fail_memory(importer->error);
        return NULL;
    }
    importer->images[importer->image_count] = (ImportedImage){bytes, NOT_TRIED};
    return &importer->images[importer->image_count++];
}

bool sn_offer_image(Importer *importer, const char *path, Bytes bytes) {
    return bytes.size == 0 || known_image(importer, path) || add_image(importer, path, bytes);
}

/* A path from the artist's machine is looked for beside the model, and in the folders that exporters make. */
static void read_image(SinewModel *model, const char *path, Bytes *bytes, SinewError *cause) {
    size_t room = model->own_bytes < SINEW_MAX_FILE_BYTES ? SINEW_MAX_FILE_BYTES - model->own_bytes : 0;
    const char *stem = last_part(model->name), *dot = strrchr(stem, '.');
    char own_folder[256], tried[512];
    /* Blender writes "." for an image that was packed in its own file. */
    if (last_part(path)[strspn(last_part(path), ".")] == '\0') {
        sn_fail(cause, SINEW_ERROR_FILE, "it names a folder; save the image as a file, and export again");
        return;
    }
    snprintf(own_folder, sizeof own_folder, "%.*s.fbm/", i_min(dot ? (int)(dot - stem) : 0, 240), stem);
    const char *const folders[] = {"", own_folder, "textures/", "Textures/"};
    if (sn_read_companion(model, path, room, &model->arena, bytes, cause)) {
        sn_note_companion(model, path, cause);
        return;
    }
    for (int i = 0; i < SN_COUNT(folders) && cause->status != SINEW_ERROR_MEMORY; i++) {
        snprintf(tried, sizeof tried, "%s%.250s", folders[i], last_part(path));
        if (sn_read_companion(model, tried, room, &model->arena, bytes, NULL)) {
            sn_note_companion(model, tried, cause);
            return;
        }
    }
}

/* The image, with its texture made where it can be. NULL on failure. */
static const ImportedImage *use_image(Importer *importer, const char *path) {
    SinewModel *model = importer->model;
    ImportedImage *image = known_image(importer, path);
    image = image ? image : add_image(importer, path, (Bytes){0});
    if (!image || image->texture != NOT_TRIED)
        return image;
    SinewError cause = {SINEW_OK};
    if (!image->bytes.data)
        read_image(model, path, &image->bytes, &cause);
    if (cause.status == SINEW_ERROR_MEMORY) {
        sn_fail_memory(importer->error);
        return NULL;
    }
    const char *type = sn_image_type(image->bytes);
    image->texture = NO_TEXTURE;
    if (!type || (strcmp(type, "image/png") != 0 && strcmp(type, "image/jpeg") != 0)) {
        sn_model_warn(model, "the texture \"%.150s\" is left out: %s", path,
                      image->bytes.data ? "it is not PNG or JPEG" : cause.message);
        return image;
    }
    int index = sn_add_item(model, "images", NULL, json_object(), importer->error);
    if (index >= 0 &&
        sn_embed_image(model, sn_json_item(model->root, "images", index), image->bytes, importer->error))
        image->texture =
            sn_add_item(model, "textures", NULL, json_pack("{si}", "source", index), importer->error);
    return image->texture >= 0 ? image : NULL;
}

static bool set_texture(Importer *importer, json_t *holder, const char *key, const char *path) {
    const ImportedImage *image = path ? use_image(importer, path) : NULL;
    if (!image || image->texture < 0)
        return image || !path;
    return sn_json_set(holder, key, json_pack("{si}", "index", image->texture)) ||
           sn_fail_memory(importer->error);
}

/* A PNG has alpha in its colour type, or in a chunk before its pixels. */
static bool has_alpha(Bytes png) {
    if (png.size < 26 || png.data[1] != 'P')
        return false;
    for (size_t at = 8; at + 8 <= png.size && memcmp(png.data + at + 4, "IDAT", 4) != 0;) {
        if (memcmp(png.data + at + 4, "tRNS", 4) == 0)
            return true;
        at += 12 + ((size_t)png.data[at + 1] << 16 | (size_t)png.data[at + 2] << 8 | png.data[at + 3]);
    }
    return png.data[25] & 4;
}

/* glTF keeps opacity in the colour texture's alpha, and has no place for an image of its own. */
static bool set_opacity(Importer *importer, json_t *material, const ImportedMaterial *def) {
    const ImportedImage *image = def->colour_path ? known_image(importer, def->colour_path) : NULL;
    if (!def->opacity_path)
        return true;
    if (!def->colour_path || strcmp(last_part(def->colour_path), last_part(def->opacity_path)) != 0)
        sn_omit(importer->omissions, "opacity textures (put opacity in the colour texture's alpha)");
    if (!image || image->texture < 0 || !has_alpha(image->bytes))
        return true;
    json_object_del(json_object_get(material, "pbrMetallicRoughness"), "baseColorFactor");
    return (sn_json_set(material, "alphaMode", json_string("BLEND")) &&
            sn_json_set(material, "doubleSided", json_true())) ||
           sn_fail_memory(importer->error);
}

int sn_import_material(Importer *importer, const ImportedMaterial *def) {
    /* Exporters disagree about which end is clear, and no one means a material to be invisible. */
    float alpha = def->opacity > 0.01f && def->opacity < 0.99f ? def->opacity : 1;
    Vec3 c = def->colour, e = def->emissive;
    MaterialDef plain = {def->name,
                         {f_saturate(c.x), f_saturate(c.y), f_saturate(c.z), alpha},
                         .roughness = 0.8f,
                         .emissive = {f_saturate(e.x), f_saturate(e.y), f_saturate(e.z)}};
    int index = sn_add_material(importer->model, &plain, importer->error);
    json_t *material = sn_json_item(importer->model->root, "materials", index);
    json_t *surface = json_object_get(material, "pbrMetallicRoughness");
    if (index < 0 || !set_texture(importer, surface, "baseColorTexture", def->colour_path) ||
        !set_texture(importer, material, "normalTexture", def->normal_path) ||
        !set_texture(importer, material, "emissiveTexture", def->emissive_path))
        return -1;
    /* In these formats a texture takes the colour's place; in glTF it would be tinted by it. */
    const float white[] = {1, 1, 1, alpha};
    if ((json_object_get(surface, "baseColorTexture") &&
         !sn_json_set(surface, "baseColorFactor", sn_json_floats(white, 4))) ||
        (json_object_get(material, "emissiveTexture") &&
         !sn_json_set(material, "emissiveFactor", sn_json_floats(white, 3)))) {
        sn_fail_memory(importer->error);
        return -1;
    }
    return set_opacity(importer, material, def) ? index : -1;
}

void sn_importer_end(Importer *importer) {
    json_decref(importer->known);
}

int sn_usable_material(const SinewModel *model, int index, bool has_texcoords) {
    const json_t *material = sn_json_item(model->root, "materials", index);
    bool textured = json_object_get(material, "normalTexture") ||
                    json_object_get(material, "emissiveTexture") ||
                    json_object_get(json_object_get(material, "pbrMetallicRoughness"), "baseColorTexture");
    return material && (has_texcoords || !textured) ? index : -1;
}
