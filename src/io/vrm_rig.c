/* The rig that a VRM avatar brings with it. */
#include "io/model.h"

#include <stdlib.h>
#include <string.h>

static bool has_vrm_extension(const json_t *object) {
    const char *name;
    json_t *extension;
    json_object_foreach(json_object_get(object, "extensions"), name, extension) {
        if (strncmp(name, "VRM", 3) == 0)
            return true;
    }
    return false;
}

/* Hands over only the nodes and extensions: the rest may hold whole buffers as text. */
bool sinew_model_add_rig(const SinewModel *model, const SinewSkeleton *skeleton, SinewBuilder *builder,
                         SinewError *error) {
    if (!model || !skeleton || !builder)
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "adding a model's rig needs the model, its skeleton and a builder");
    json_t *nodes = json_object_get(model->root, "nodes");
    bool found = has_vrm_extension(model->root);
    for (size_t i = 0; i < json_array_size(nodes) && !found; i++)
        found = has_vrm_extension(json_array_get(nodes, i));
    if (!found)
        return true;
    json_t *parts =
        json_pack("{sO*sO*}", "nodes", nodes, "extensions", json_object_get(model->root, "extensions"));
    char *text = parts ? json_dumps(parts, JSON_COMPACT) : NULL;
    bool done = text ? sinew_builder_read_vrm(builder, skeleton, text, strlen(text), model->name, error)
                     : sn_fail_memory(error);
    free(text);
    json_decref(parts);
    return done;
}
