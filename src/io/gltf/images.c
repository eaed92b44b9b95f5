#include "io/files.h"
#include "io/gltf/draft.h"
#include "io/uri.h"

#include <string.h>

const char *sn_image_type(Bytes bytes) {
    static const struct {
        size_t offset;
        const char *mark, *type;
    } marks[] = {{0, "\x89PNG", "image/png"},
                 {0, "\xff\xd8\xff", "image/jpeg"},
                 {8, "WEBP", "image/webp"},
                 {1, "KTX 20", "image/ktx2"},
                 {4, "ftypavif", "image/avif"}};
    for (int i = 0; i < SN_COUNT(marks) && bytes.size >= 12; i++) {
        if (memcmp(bytes.data + marks[i].offset, marks[i].mark, strlen(marks[i].mark)) == 0)
            return marks[i].type;
    }
    return NULL;
}

bool sn_embed_image(SinewModel *model, json_t *image, Bytes bytes, SinewError *error) {
    int view = sn_add_view(model, bytes, error);
    json_object_del(image, "uri");
    return (view >= 0 && sn_json_set_size(image, "bufferView", (size_t)view) &&
            sn_json_set(image, "mimeType", json_string(sn_image_type(bytes)))) ||
           sn_fail_memory(error);
}

static bool point_from(const char *folder, const SinewModel *source, json_t *image, Arena *arena) {
    const char *name = sn_uri_to_path(sn_json_text(image, "uri"), arena);
    const char *path = name ? sn_join_path(source->folder, name, arena) : NULL;
    const char *relative = path ? sn_relative_path(folder, path, arena) : NULL;
    return relative && sn_json_set(image, "uri", json_string(sn_path_to_uri(relative, arena)));
}

bool sn_draft_image(SinewModel *draft, const SinewModel *source, json_t *image, const char *folder,
                    SinewError *error) {
    const char *uri = sn_json_text(image, "uri");
    if (!uri[0] || sn_uri_is_data(uri) || sn_uri_is_remote(uri))
        return true;
    size_t room = draft->own_bytes < SINEW_MAX_FILE_BYTES ? SINEW_MAX_FILE_BYTES - draft->own_bytes : 0;
    SinewError cause;
    Bytes bytes;
    if (sn_uri_read(source, uri, room, &draft->arena, &bytes, &cause)) {
        if (sn_image_type(bytes))
            return sn_embed_image(draft, image, bytes, error);
        draft->own_bytes += bytes.size; /* it was read all the same */
        sn_fail(&cause, SINEW_ERROR_INPUT, "\"%.150s\" is not PNG, JPEG, WebP, KTX2 or AVIF", uri);
    }
    if (cause.status == SINEW_ERROR_MEMORY)
        return sn_fail_memory(error);
    sn_model_warn(source, "a texture is linked, not embedded: %s", cause.message);
    return !folder || !source->folder || point_from(folder, source, image, &draft->arena) ||
           sn_fail_memory(error);
}
