/* Gathers a document's buffers into one. Compressed data stays compressed. */
#include "io/gltf/draft.h"
#include "io/gltf/parse.h"

#include <stdlib.h>
#include <string.h>

/* A view, or its meshopt extension. */
typedef struct Holder {
    json_t *object;
    BufferRange range;
} Holder;

/* Holders that tie are treated alike, so their order does not matter. */
static int compare_holders(const void *first, const void *second) {
    const BufferRange *a = &((const Holder *)first)->range, *b = &((const Holder *)second)->range;
    return a->buffer != b->buffer ? a->buffer - b->buffer : (a->offset > b->offset) - (a->offset < b->offset);
}

bool sn_list_extension(json_t *root, const char *list, const char *name) {
    for (int i = 0; i < sn_json_count(root, list); i++) {
        const char *listed = json_string_value(sn_json_item(root, list, i));
        if (listed && strcmp(listed, name) == 0)
            return true;
    }
    return sn_json_append(root, list, json_string(name));
}

/* Overlapping views share a piece, and every offset keeps its remainder by four. */
static bool place_stored(const SinewModel *draft, const Holder *holder, const Holder *previous,
                         Packed *packed) {
    const uint8_t *start = draft->buffers[holder->range.buffer].data + holder->range.offset;
    Piece *piece = &packed->pieces[packed->count > 0 ? packed->count - 1 : 0];
    if (!previous || previous->range.buffer != holder->range.buffer ||
        start >= piece->bytes.data + piece->bytes.size) {
        piece = &packed->pieces[packed->count++];
        *piece = (Piece){{start, 0}, sn_align(packed->size, 4) + holder->range.offset % 4};
    }
    size_t within = (size_t)(start - piece->bytes.data);
    if (within + holder->range.size > piece->bytes.size)
        piece->bytes.size = within + holder->range.size;
    packed->size = piece->offset + piece->bytes.size;
    return sn_json_set_size(holder->object, "buffer", 0) &&
           sn_json_set_size(holder->object, "byteOffset", piece->offset + within);
}

/* A meshopt fallback buffer has a size and no bytes, so readers must have the extension. */
static bool place_fallback(const SinewModel *draft, const Holder *holder, const Holder *previous,
                           json_t *buffers) {
    const char *name = sn_json_extension(holder->object, "EXT_meshopt_compression")
                           ? "EXT_meshopt_compression"
                           : "KHR_meshopt_compression";
    if ((!previous || previous->range.buffer != holder->range.buffer) &&
        (json_array_append_new(buffers, json_pack("{sIs{s{sb}}}", "byteLength",
                                                  (json_int_t)draft->buffers[holder->range.buffer].size,
                                                  "extensions", name, "fallback", true)) != 0 ||
         !sn_list_extension(draft->root, "extensionsRequired", name)))
        return false;
    return sn_json_set_size(holder->object, "buffer", json_array_size(buffers) - 1);
}

static bool place_all(SinewModel *draft, const Holder *holders, size_t count, Packed *packed) {
    json_t *first = draft->buffer_count > 0 && draft->buffers[0].data
                        ? json_incref(sn_json_item(draft->root, "buffers", 0))
                        : json_object();
    json_object_del(draft->root, "buffers");
    if (count == 0) {
        json_decref(first);
        return true;
    }
    if (!sn_json_append(draft->root, "buffers", first))
        return false;
    for (size_t i = 0; i < count; i++) {
        const Holder *previous = i > 0 ? &holders[i - 1] : NULL;
        if (draft->buffers[holders[i].range.buffer].data
                ? !place_stored(draft, &holders[i], previous, packed)
                : !place_fallback(draft, &holders[i], previous, json_object_get(draft->root, "buffers")))
            return false;
    }
    packed->size = sn_align(packed->size > 0 ? packed->size : 1, 4);
    return sn_json_set_size(first, "byteLength", packed->size);
}

bool sn_draft_pack(SinewModel *draft, Packed *packed, SinewError *error) {
    size_t views = (size_t)sn_json_count(draft->root, "bufferViews"), count = 0;
    Holder *holders = SN_NEW(&draft->arena, Holder, 2 * views);
    *packed = (Packed){SN_NEW(&draft->arena, Piece, 2 * views)};
    if (!holders || !packed->pieces)
        return sn_fail_memory(error);
    for (size_t i = 0; i < 2 * views; i++) {
        json_t *view = sn_json_item(draft->root, "bufferViews", (int)(i / 2));
        holders[count].object = i % 2 ? sn_gltf_meshopt(view) : view;
        if (!holders[count].object)
            continue;
        if (!sn_gltf_range(draft, holders[count].object, &holders[count].range, error))
            return false;
        count++;
    }
    qsort(holders, count, sizeof *holders, compare_holders);
    return place_all(draft, holders, count, packed) || sn_fail_memory(error);
}
