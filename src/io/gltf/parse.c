/* From the bytes of a .glb or .gltf to a document and its buffers. */
#include "io/gltf/parse.h"

#include "io/files.h"
#include "io/gltf/fields.h"
#include "io/uri.h"

#include <string.h>

static uint32_t word_at(Bytes bytes, size_t offset) {
    const uint8_t *b = bytes.data + offset;
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

static bool fail_cut_short(size_t has, size_t needs, SinewError *error) {
    return sn_fail(error, SINEW_ERROR_INPUT,
                   "cut short: it has %zu bytes of %zu; copy or export the file again", has, needs);
}

static bool fail_version(SinewError *error) {
    return sn_fail(error, SINEW_ERROR_INPUT, "this is not version 2 of glTF; export it as glTF 2.0");
}

static bool split_glb(Bytes file, Bytes *text, Bytes *binary, SinewError *error) {
    if (file.size < 20)
        return fail_cut_short(file.size, 20, error);
    if (word_at(file, 4) != 2)
        return fail_version(error);
    size_t end = word_at(file, 8);
    if (end > file.size)
        return fail_cut_short(file.size, end, error);
    *text = (Bytes){0};
    for (size_t at = 12; at + 8 <= end;) {
        Bytes chunk = {file.data + at + 8, word_at(file, at)};
        if (chunk.size > end - at - 8)
            return fail_cut_short(end, at + 8 + chunk.size, error);
        if (word_at(file, at + 4) == GLB_JSON && !text->data)
            *text = chunk;
        if (word_at(file, at + 4) == GLB_BIN && !binary->data)
            *binary = chunk;
        at += 8 + chunk.size;
    }
    return text->data || sn_fail(error, SINEW_ERROR_INPUT, "it has no JSON chunk; export the file again");
}

/* At least as many as the text has values. */
static size_t count_values(Bytes text) {
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == ',' || text.data[i] == '[' || text.data[i] == '{';
    return count;
}

static bool parse_json(SinewModel *model, Bytes text, SinewError *error) {
    if (text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0)
        text = (Bytes){text.data + 3, text.size - 3};
    while (text.size > 0 && text.data[text.size - 1] == 0)
        text.size--;
    if (text.size > SN_MAX_JSON_VALUES && count_values(text) > SN_MAX_JSON_VALUES)
        return sn_fail(error, SINEW_ERROR_LIMIT, "its JSON is over the limit of %d values",
                       SN_MAX_JSON_VALUES);
    json_error_t fault;
    json_t *root = json_loadb((const char *)text.data, text.size, JSON_ALLOW_NUL, &fault);
    if (root) {
        json_decref(model->root);
        model->root = root;
        return true;
    }
    if (!fault.text[0] || json_error_code(&fault) == json_error_out_of_memory)
        return sn_fail_memory(error);
    if (json_error_code(&fault) == json_error_stack_overflow)
        return sn_fail(error, SINEW_ERROR_LIMIT, "line %d: its JSON is nested deeper than the limit of %d",
                       fault.line, JSON_PARSER_MAX_DEPTH);
    if (json_error_code(&fault) == json_error_premature_end_of_input)
        return sn_fail(error, SINEW_ERROR_INPUT, "cut short at line %d; copy or export the file again",
                       fault.line);
    return sn_fail(error, SINEW_ERROR_INPUT, "line %d, column %d: %s; glTF must be strict JSON in UTF-8",
                   fault.line, fault.column, fault.text);
}

/* After this, every item of these lists is an object. */
static bool check_lists(const json_t *root, SinewError *error) {
    static const char *const lists[] = {"accessors", "animations", "buffers", "bufferViews",
                                        "images",    "materials",  "meshes",  "nodes",
                                        "samplers",  "scenes",     "skins",   "textures"};
    for (int i = 0; i < SN_COUNT(lists); i++) {
        const json_t *list = json_object_get(root, lists[i]);
        bool good = !list || json_is_array(list);
        for (size_t item = 0; item < json_array_size(list); item++)
            good = good && json_is_object(json_array_get(list, item));
        if (!good)
            return sn_fail(error, SINEW_ERROR_INPUT,
                           "\"%s\" must be a list of objects; export the file again", lists[i]);
    }
    if (sn_json_count(root, "nodes") > SINEW_MAX_NODES)
        return sn_fail(error, SINEW_ERROR_LIMIT, "it has %d nodes; the limit is %d",
                       sn_json_count(root, "nodes"), SINEW_MAX_NODES);
    return true;
}

static bool check_version(const json_t *root, SinewError *error) {
    const json_t *asset = json_object_get(root, "asset");
    if (!asset)
        return sn_fail(error, SINEW_ERROR_INPUT, "this is JSON, but not a glTF model: it has no \"asset\"");
    const json_t *version = json_object_get(asset, "version");
    return sn_json_text(asset, "version")[0] == '2' || json_number_value(version) == 2 || fail_version(error);
}

json_t *sn_gltf_meshopt(const json_t *object) {
    json_t *extension = sn_json_extension(object, "EXT_meshopt_compression");
    return extension ? extension : sn_json_extension(object, "KHR_meshopt_compression");
}

static bool load_buffer(SinewModel *model, int index, Bytes binary, SinewError *error) {
    const json_t *buffer = sn_json_item(model->root, "buffers", index);
    const char *uri = sn_json_text(buffer, "uri");
    size_t size, limit = SINEW_MAX_FILE_BYTES - model->own_bytes;
    Bytes bytes = binary;
    if (!sn_json_size(buffer, "byteLength", SN_REQUIRED, &size, error))
        return false;
    if (json_is_true(json_object_get(sn_gltf_meshopt(buffer), "fallback")) || (!uri[0] && index > 0)) {
        model->buffers[index] = (Bytes){NULL, size};
        return true;
    }
    if (uri[0] && !sn_uri_read(model, uri, limit, &model->arena, &bytes, error))
        return false;
    if (bytes.size < size)
        return fail_cut_short(bytes.size, size, error);
    if (bytes.size > limit)
        return sn_fail(error, SINEW_ERROR_LIMIT, "the buffers are over the limit of %d bytes",
                       SINEW_MAX_FILE_BYTES);
    model->buffers[index] = (Bytes){bytes.data, size};
    model->own_bytes += bytes.size;
    /* The bytes are kept, so their text can go. */
    json_object_del(sn_json_item(model->root, "buffers", index), "uri");
    return true;
}

bool sn_gltf_range(const SinewModel *model, const json_t *view, BufferRange *range, SinewError *error) {
    if (!sn_json_index(model->root, "buffers", view, "buffer", true, &range->buffer, error) ||
        !sn_json_size(view, "byteOffset", 0, &range->offset, error) ||
        !sn_json_size(view, "byteLength", SN_REQUIRED, &range->size, error))
        return false;
    size_t size = model->buffers[range->buffer].size;
    if (range->offset > size || range->size > size - range->offset)
        return sn_fail(error, SINEW_ERROR_INPUT, "it runs past the end of buffer %d; export the file again",
                       range->buffer);
    return true;
}

static bool check_view(const SinewModel *model, const json_t *view, SinewError *error) {
    const json_t *packed = sn_gltf_meshopt(view);
    BufferRange range;
    if (!sn_gltf_range(model, view, &range, error) ||
        (packed && !sn_gltf_range(model, packed, &range, error)))
        return false;
    return model->buffers[range.buffer].data ||
           sn_fail(error, SINEW_ERROR_INPUT, "buffer %d has no data; export the file again", range.buffer);
}

static bool load_buffers(SinewModel *model, Bytes binary, SinewError *error) {
    for (int index = 0; index < sn_json_count(model->root, "buffers"); index++) {
        model->buffers = sn_arena_grow(&model->arena, model->buffers, (size_t)index, sizeof(Bytes));
        if (!model->buffers)
            return sn_fail_memory(error);
        if (!load_buffer(model, model->buffer_count++, binary, error))
            return sn_error_prefix(error, "buffers[%d]", index);
    }
    for (int index = 0; index < sn_json_count(model->root, "bufferViews"); index++) {
        if (!check_view(model, sn_json_item(model->root, "bufferViews", index), error))
            return sn_error_prefix(error, "bufferViews[%d]", index);
    }
    return true;
}

static bool note_companions(SinewModel *model, const char *list, SinewError *error) {
    for (int i = 0; i < sn_json_count(model->root, list); i++) {
        const char *uri = sn_json_text(sn_json_item(model->root, list, i), "uri");
        if (!uri[0] || sn_uri_is_data(uri) || sn_uri_is_remote(uri))
            continue;
        const char *path = sn_uri_to_path(uri, &model->arena);
        if (!path || !sn_note_companion(model, path, error))
            return sn_fail_memory(error);
    }
    return true;
}

bool sn_gltf_parse(SinewModel *model, Bytes file, SinewError *error) {
    Bytes text = file, binary = {0};
    if (file.size >= 4 && word_at(file, 0) == GLB_MAGIC && !split_glb(file, &text, &binary, error))
        return false;
    return parse_json(model, text, error) && check_version(model->root, error) &&
           check_lists(model->root, error) && note_companions(model, "buffers", error) &&
           note_companions(model, "images", error) && load_buffers(model, binary, error);
}
