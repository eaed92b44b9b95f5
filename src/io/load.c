/* Tells a file's format and hands it to its reader. */
#include "io/assimp/assimp.h"
#include "io/bvh/bvh.h"
#include "io/fbx/fbx.h"
#include "io/files.h"
#include "io/gltf/parse.h"
#include "io/gltf/unpose.h"
#include "math/float_mode.h"
#include "text/encoding.h"

#include <string.h>

/* After any byte-order mark and spaces. Files end with a zero byte. */
static bool starts_with(Bytes file, const char *start) {
    const char *text = (const char *)file.data;
    return strncmp(text + strspn(text, "\xef\xbb\xbf \t\r\n"), start, strlen(start)) == 0;
}

/* Editors on Windows save text as UTF-16. */
static bool to_utf8(SinewModel *model, Bytes *file, SinewError *error) {
    if (file->size < 2 || (memcmp(file->data, "\xff\xfe", 2) != 0 && memcmp(file->data, "\xfe\xff", 2) != 0))
        return true;
    int line = 1;
    char *text = sn_decode_text(model->options.allocator, file->data, file->size, &line, error);
    if (!text)
        return sn_error_prefix(error, "line %d", line);
    *file = (Bytes){(const uint8_t *)sn_arena_text(&model->arena, text, strlen(text)), strlen(text)};
    sn_release(model->options.allocator, text);
    return file->data || sn_fail_memory(error);
}

static bool parse(SinewModel *model, Bytes file, SinewError *error) {
    if (file.size == 0)
        return sn_fail(error, SINEW_ERROR_INPUT, "the file is empty; copy or export it again");
    if (starts_with(file, "version https://git-lfs"))
        return sn_fail(error, SINEW_ERROR_INPUT, "this is only a Git LFS pointer; run `git lfs pull`");
    if (starts_with(file, "glTF") || starts_with(file, "{"))
        return sn_gltf_parse(model, file, error);
    if (starts_with(file, "HIERARCHY") || sn_has_ending(model->name, ".bvh"))
        return sn_bvh_parse(model, file, error);
    if (starts_with(file, "Kaydara FBX") || starts_with(file, "; FBX") || sn_has_ending(model->name, ".fbx"))
        return sn_fbx_parse(model, file, error) && sn_model_unpose(model, error);
    static const char *const endings[] = {".dae", ".obj", ".stl", ".ply"};
    for (int i = 0; i < SN_COUNT(endings); i++) {
        if (sn_has_ending(model->name, endings[i]))
            return sn_assimp_parse(model, file, endings[i], error) && sn_model_unpose(model, error);
    }
    return sn_fail(
        error, SINEW_ERROR_INPUT,
        "this is not a model that Sinew reads; export it as glTF, FBX, COLLADA, BVH, OBJ, STL or PLY");
}

/* Reads bytes that live in the model's arena. NULL bytes mean that there is already an error. */
static SinewModel *finish(SinewModel *model, Bytes file, SinewError *error) {
    FloatMode host = sn_float_mode_enter();
    bool done = file.data && to_utf8(model, &file, error) && parse(model, file, error);
    sn_float_mode_leave(host);
    if (done)
        return model;
    sn_error_prefix(error, "%s", model->name);
    sinew_model_destroy(model);
    return NULL;
}

SinewModel *sinew_model_load(const char *path, const SinewModelOptions *options, SinewError *error) {
    SinewModel *model = sn_model_create(path ? path : "", options, error);
    if (!model)
        return NULL;
    Bytes file = {0};
    if (sn_read_file(model->name, SINEW_MAX_FILE_BYTES, &model->arena, &file, error))
        model->folder = sn_folder_of(model->name, &model->arena, error);
    return finish(model, model->folder ? file : (Bytes){0}, error);
}

SinewModel *sinew_model_load_memory(const void *bytes, size_t size, const char *name,
                                    const SinewModelOptions *options, SinewError *error) {
    SinewModel *model = sn_model_create(name ? name : "the model", options, error);
    if (!model)
        return NULL;
    Bytes file = {NULL, bytes ? size : 0};
    if (size > SINEW_MAX_FILE_BYTES) {
        sn_fail(error, SINEW_ERROR_LIMIT, "larger than the limit of %d bytes", SINEW_MAX_FILE_BYTES);
    } else {
        file.data = (const uint8_t *)sn_arena_text(&model->arena, bytes, file.size);
        if (!file.data)
            sn_fail_memory(error);
    }
    return finish(model, file, error);
}
