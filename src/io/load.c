/* Tells a file's format and hands it to its reader. */
#include "io/files.h"
#include "io/gltf/parse.h"
#include "math/float_mode.h"

#include <string.h>

static bool parse(SinewModel *model, Bytes file, SinewError *error) {
    if (file.size == 0)
        return sn_fail(error, SINEW_ERROR_INPUT, "the file is empty; copy or export it again");
    return sn_gltf_parse(model, file, error);
}

/* Reads bytes that live in the model's arena. NULL bytes mean that there is already an error. */
static SinewModel *finish(SinewModel *model, Bytes file, SinewError *error) {
    FloatMode host = sn_float_mode_enter();
    bool done = file.data && parse(model, file, error);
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
