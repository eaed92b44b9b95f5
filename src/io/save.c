/* Saving. Both kinds of glTF hold their buffers and textures, so that the output is one file, which appears
 * at once and works in any folder. */
#include "io/atomic.h"
#include "io/bvh/bvh.h"
#include "io/files.h"
#include "io/gltf/clips.h"
#include "io/gltf/draft.h"
#include "io/humanoid.h"
#include "io/uri.h"
#include "io/vrma.h"

#include <string.h>

/* A file, or else memory that is large enough. */
typedef struct Sink {
    FILE *stream;
    uint8_t *memory;
    size_t size;
} Sink;

static void put(Sink *sink, const void *data, size_t size) {
    if (sink->stream)
        fwrite(data, 1, size, sink->stream);
    else
        memcpy(sink->memory + sink->size, data, size);
    sink->size += size;
}

static void put_words(Sink *sink, size_t first, size_t second) {
    uint8_t bytes[8];
    for (int i = 0; i < 8; i++)
        bytes[i] = (uint8_t)((i < 4 ? first : second) >> 8 * (i % 4));
    put(sink, bytes, sizeof bytes);
}

static void pad_to(Sink *sink, size_t size, char filler) {
    while (sink->size < size)
        put(sink, &filler, 1);
}

static void put_buffer(Sink *sink, const Packed *packed) {
    size_t start = sink->size;
    for (size_t i = 0; i < packed->count; i++) {
        pad_to(sink, start + packed->pieces[i].offset, 0);
        put(sink, packed->pieces[i].bytes.data, packed->pieces[i].bytes.size);
    }
    pad_to(sink, start + packed->size, 0);
}

typedef struct Output {
    SinewModel *draft;
    Packed packed;
    Bytes text;
} Output;

static size_t glb_size(const Output *output) {
    return 20 + sn_align(output->text.size, 4) + (output->packed.size ? 8 + output->packed.size : 0);
}

static void put_glb(Sink *sink, const Output *output) {
    size_t text_size = sn_align(output->text.size, 4);
    put(sink, "glTF", 4);
    put_words(sink, 2, glb_size(output));
    put_words(sink, text_size, GLB_JSON);
    put(sink, output->text.data, output->text.size);
    pad_to(sink, 20 + text_size, ' ');
    if (output->packed.size == 0)
        return;
    put_words(sink, output->packed.size, GLB_BIN);
    put_buffer(sink, &output->packed);
}

static bool embed_buffer(SinewModel *draft, const Packed *packed) {
    static const char start[] = "data:application/octet-stream;base64,";
    size_t length = sizeof start - 1 + sn_base64_length(packed->size);
    Arena arena = sn_arena(draft->options.allocator);
    Sink sink = {.memory = SN_NEW(&arena, uint8_t, packed->size)};
    char *uri = SN_NEW(&arena, char, length + 1);
    bool done = sink.memory && uri;
    if (done) {
        put_buffer(&sink, packed);
        memcpy(uri, start, sizeof start);
        sn_base64_encode(sink.memory, packed->size, uri + sizeof start - 1);
        done = sn_json_set(sn_json_item(draft->root, "buffers", 0), "uri", json_stringn_nocheck(uri, length));
    }
    sn_arena_release(arena);
    return done;
}

static bool copy_document(SinewModel *draft, const SinewModel *model) {
    json_decref(draft->root);
    draft->root = sn_json_copy(model->root);
    draft->own_bytes = model->own_bytes;
    for (int i = 0; i < model->buffer_count; i++) {
        draft->buffers = sn_arena_grow(&draft->arena, draft->buffers, (size_t)i, sizeof(Bytes));
        if (!draft->buffers)
            return false;
        draft->buffers[draft->buffer_count++] = model->buffers[i];
    }
    return draft->root != NULL;
}

/* Images come before the animation, so that it is last and the next save can take it off whole. */
static bool prepare(Output *output, const SinewModel *model, const Recording *recording, const char *path,
                    SinewError *error) {
    SinewModel *draft = output->draft = sn_model_create(model->name, &model->options, error);
    if (!draft || !copy_document(draft, model))
        return sn_fail_memory(error);
    const char *folder = path ? sn_folder_of(path, &draft->arena, error) : NULL;
    if (path && !folder)
        return false;
    for (int i = 0; i < sn_json_count(draft->root, "images"); i++) {
        if (!sn_draft_image(draft, model, sn_json_item(draft->root, "images", i), folder, error))
            return false;
    }
    for (const Recording *each = recording; each; each = each->next) {
        if (!sn_draft_record(draft, each, error) || !sn_draft_carry(draft, model, each, error))
            return false;
    }
    /* Players take a .vrma's first animation. */
    json_t *animations = json_object_get(draft->root, "animations");
    while (recording && path && sn_has_ending(path, ".vrma") && json_array_size(animations) > 1)
        json_array_remove(animations, json_array_size(animations) - 2);
    if (!sn_draft_pack(draft, &output->packed, error))
        return false;
    if (path && sn_has_ending(path, ".gltf") && output->packed.size > 0 &&
        !embed_buffer(draft, &output->packed))
        return sn_fail_memory(error);
    output->text.data = (const uint8_t *)sn_model_json(draft, &draft->arena, &output->text.size, error);
    if (output->text.data && glb_size(output) > UINT32_MAX)
        return sn_fail(error, SINEW_ERROR_LIMIT,
                       "it would be over glTF's limit of 4 GB; shorten the animation");
    return output->text.data != NULL;
}

static bool write_gltf(const Output *output, const char *path, SinewError *error) {
    if (sn_has_ending(path, ".gltf"))
        return sn_write_file(path, output->text.data, output->text.size, error);
    AtomicFile file;
    if (!sn_atomic_open(&file, path, error))
        return false;
    put_glb(&(Sink){file.stream}, output);
    return sn_atomic_commit(&file, error);
}

bool sn_check_output_name(const char *path, SinewError *error) {
    static const char *const unwritten[] = {".fbx", ".dae",   ".obj", ".stl",
                                            ".ply", ".blend", ".usd", ".usdz"};
    for (int i = 0; i < SN_COUNT(unwritten); i++) {
        if (sn_has_ending(path, unwritten[i]))
            return sn_fail(error, SINEW_ERROR_INPUT,
                           "%s: Sinew does not write %s; use .glb, .gltf, .vrm, .vrma or .bvh", path,
                           unwritten[i]);
    }
    return true;
}

bool sn_holds_one_animation(const char *path) {
    return sn_has_ending(path, ".bvh") || sn_has_ending(path, ".vrma");
}

bool sn_model_save(const SinewModel *model, const Recording *recording, const char *path, SinewError *error) {
    if (!sn_check_output_name(path, error) || !sn_spare_companions(model, path, error))
        return false;
    if (recording && recording->next && sn_holds_one_animation(path))
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "%s can hold only one animation; choose one with --only, or use .glb", path);
    bool bvh = sn_has_ending(path, ".bvh"), new_vrma = sn_has_ending(path, ".vrma") && !sn_is_vrma(model);
    if ((bvh || new_vrma) && recording && sn_clip_has_more(model, recording->clip - 1))
        sn_model_warn(model, "the clip's morph weights and animation pointers are left out of %s; use .glb",
                      path);
    if (sn_has_ending(path, ".vrm") && !sn_is_vrm(model))
        sn_model_warn(
            model, "it is no VRM avatar, so %s is plain glTF, which VRM programs refuse; use .glb or .vrma",
            path);
    if (bvh)
        return sn_bvh_save(model, recording, path, error);
    SinewModel *vrma = new_vrma ? sn_vrma_create(model, recording, error) : NULL;
    Output output = {0};
    bool done =
        (vrma || !new_vrma) && prepare(&output, vrma ? vrma : model, vrma ? NULL : recording, path, error)
            ? write_gltf(&output, path, error)
            : sn_error_prefix(error, "%s", path);
    sinew_model_destroy(output.draft);
    sinew_model_destroy(vrma);
    return done;
}

bool sn_model_to_glb(const SinewModel *model, const Recording *recording, Arena *arena, Bytes *glb,
                     SinewError *error) {
    Output output = {0};
    Sink sink = {0};
    if (prepare(&output, model, recording, NULL, error)) {
        sink.memory = SN_NEW(arena, uint8_t, glb_size(&output));
        if (sink.memory)
            put_glb(&sink, &output);
        else
            sn_fail_memory(error);
    }
    sinew_model_destroy(output.draft);
    *glb = (Bytes){sink.memory, sink.size};
    return sink.memory != NULL;
}
