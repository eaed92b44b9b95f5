#include "io/model.h"

#include <stdio.h>
#include <string.h>

static bool read_options(SinewModelOptions *options, const SinewModelOptions *given, SinewError *error) {
    if (given && !sn_read_sized(options, sizeof *options, given,
                                SN_SIZE_THROUGH(SinewModelOptions, allocator), "SinewModelOptions", error))
        return false;
    return (v3_finite(options->up) && v3_finite(options->forward)) ||
           sn_fail(error, SINEW_ERROR_INPUT, "the up or forward direction is not finite");
}

SinewModel *sn_model_create(const char *name, const SinewModelOptions *given, SinewError *error) {
    SinewModelOptions options = {.size = sizeof options};
    if (!read_options(&options, given, error))
        return NULL;
    Arena arena = sn_arena(options.allocator);
    SinewModel *model = SN_NEW(&arena, SinewModel, 1);
    if (model) {
        *model = (SinewModel){.arena = arena, .options = options};
        model->options.allocator = &model->arena.allocator;
        model->name = sn_arena_text(&model->arena, name, strlen(name));
        model->root = json_pack("{s{ssss}sis[{}]}", "asset", "version", "2.0", "generator",
                                "Sinew " SINEW_VERSION, "scene", 0, "scenes");
        if (model->name && model->root)
            return model;
    }
    sinew_model_destroy(model);
    sn_fail_memory(error);
    return NULL;
}

void sinew_model_destroy(SinewModel *model) {
    if (!model)
        return;
    json_decref(model->root);
    sn_arena_release(model->arena);
}

bool sn_has_ending(const char *name, const char *ending) {
    size_t length = strlen(name), count = strlen(ending);
    for (size_t i = 0; i < count && count <= length; i++) {
        char c = name[length - count + i];
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != ending[i])
            return false;
    }
    return count <= length;
}

void sn_model_warn(const SinewModel *model, const char *format, ...) {
    if (!model->options.warn)
        return;
    SinewError warning;
    va_list arguments;
    va_start(arguments, format);
    sn_fail_list(&warning, SINEW_OK, format, arguments);
    va_end(arguments);
    sn_error_prefix(&warning, "%s", model->name);
    model->options.warn(model->options.context, warning.message);
}

void sn_model_guard(const SinewModel *model, size_t bytes) {
    if (model->options.guard)
        model->options.guard(model->options.context, bytes ? model->name : NULL, bytes);
}

const char *sn_model_json(const SinewModel *model, Arena *arena, size_t *length, SinewError *error) {
    *length = json_dumpb(model->root, NULL, 0, JSON_COMPACT);
    char *text = *length ? SN_NEW(arena, char, *length + 1) : NULL;
    if (text && json_dumpb(model->root, text, *length, JSON_COMPACT) == *length)
        return text;
    sn_fail_memory(error);
    return NULL;
}

Quat sn_model_upright(const SinewModel *model) {
    Vec3 y = v3(0, 1, 0);
    return q_arc(v3_unit_or(model->options.up, y), y);
}
