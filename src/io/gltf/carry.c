/* A clip's channels that move no joint, such as morph weights and animation pointers, go into the recording
 * of it. They are sampled at its frames, since the clip may loop or be cut short. */
#include "io/gltf/clips.h"
#include "io/gltf/draft.h"

#include <string.h>

typedef struct Carry {
    Reader reader;
    SinewModel *draft;
    const Recording *recording;
    json_t *animation; /* the recording's */
    int frames, ends;  /* accessors of times, or -1 until they are needed */
} Carry;

typedef struct Keys {
    SinewInterpolation interpolation;
    const Accessor *times, *values;
    size_t width; /* numbers in a key's value */
} Keys;

static bool read_keys(Reader *reader, const json_t *sampler, const json_t *output, Keys *keys) {
    const char *type = sn_json_text(output, "type");
    int width = strncmp(type, "VEC", 3) == 0 && type[3] >= '2' && type[3] <= '4' ? type[3] - '0' : 1;
    if (!sn_read_interpolation(reader, sampler, &keys->interpolation))
        return false;
    keys->times = sn_read_floats(reader, sampler, "input", 1);
    keys->values = keys->times ? sn_read_floats(reader, sampler, "output", width) : NULL;
    if (!keys->values)
        return false;
    size_t rows = keys->times->count * (keys->interpolation == SINEW_CUBIC ? 3 : 1);
    keys->width = rows ? keys->values->count / rows * (size_t)width : 0;
    return keys->width > 0 ||
           sn_fail(reader->error, SINEW_ERROR_INPUT, "it has too few values; export the file again");
}

static void sample(const Keys *keys, float time, float *value) {
    const float *times = keys->times->floats;
    size_t key = 0, width = keys->width, count = keys->times->count;
    for (size_t high = count; high - key > 1;) {
        size_t middle = key + (high - key) / 2;
        *(times[middle] <= time ? &key : &high) = middle;
    }
    bool cubic = keys->interpolation == SINEW_CUBIC;
    bool between = key + 1 < count && time > times[key] && keys->interpolation != SINEW_STEP;
    float span = between ? times[key + 1] - times[key] : 1, t = (time - times[key]) / span, s = 1 - t;
    const float *own = keys->values->floats + (cubic ? 3 * key + 1 : key) * width;
    for (size_t i = 0; i < width; i++, own++) {
        value[i] = !between ? *own
                   : cubic  ? s * s * ((1 + 2 * t) * *own + t * span * own[width]) +
                                 t * t * ((1 + 2 * s) * own[3 * width] - s * span * own[2 * width])
                           : f_lerp(*own, own[width], t);
        value[i] = isfinite(value[i]) ? value[i] : 0;
    }
}

static int add_times(Carry *carry, bool constant) {
    const Recording *recording = carry->recording;
    const float ends[] = {recording->times[0], recording->times[recording->frame_count - 1]};
    int *accessor = constant ? &carry->ends : &carry->frames;
    AccessorDef def = {constant ? ends : recording->times, constant ? 2 : (size_t)recording->frame_count, 1,
                       GLTF_FLOAT, .bounded = true};
    if (*accessor < 0)
        *accessor = sn_add_accessor(carry->draft, &def, carry->reader.error);
    return *accessor;
}

static bool carry_channel(Carry *carry, const json_t *clip, const json_t *channel) {
    Reader *reader = &carry->reader;
    const Recording *recording = carry->recording;
    int index, accessor;
    Keys keys;
    if (!sn_json_index(clip, "samplers", channel, "sampler", true, &index, reader->error))
        return false;
    const json_t *sampler = sn_json_item(clip, "samplers", index);
    if (!sn_json_index(reader->root, "accessors", sampler, "output", true, &accessor, reader->error))
        return false;
    const json_t *output = sn_json_item(reader->root, "accessors", accessor);
    if (!read_keys(reader, sampler, output, &keys))
        return false;
    size_t frames = (size_t)recording->frame_count, row = keys.width * sizeof(float);
    if (carry->draft->own_bytes + (uint64_t)frames * row > SINEW_MAX_FILE_BYTES)
        return sn_fail(reader->error, SINEW_ERROR_LIMIT,
                       "it would be over the limit of %d bytes; shorten the animation", SINEW_MAX_FILE_BYTES);
    Arena arena = sn_arena(&reader->arena.allocator);
    float *values = sn_arena_allocate(&arena, frames, row);
    bool constant = frames > 2;
    for (size_t frame = 0; values && frame < frames; frame++) {
        sample(&keys, sn_looped_time(recording->clip_length, recording->times[frame]),
               values + frame * keys.width);
        constant &= memcmp(values + frame * keys.width, values, row) == 0;
    }
    size_t count = (constant ? 2 : frames) * keys.width, width = (size_t)keys.values->width;
    AccessorDef def = {values, count / width, (int)width, GLTF_FLOAT};
    /* A switch, such as a node's visibility, must stay a byte. */
    if (json_integer_value(json_object_get(output, "componentType")) == GLTF_UNSIGNED_BYTE &&
        !json_is_true(json_object_get(output, "normalized"))) {
        def.component_type = GLTF_UNSIGNED_BYTE;
        for (size_t i = 0; values && i < count; i++)
            ((uint8_t *)values)[i] = (uint8_t)f_clamp(values[i], 0, 255);
    }
    int input = values ? add_times(carry, constant) : -1;
    int written = input >= 0 ? sn_add_accessor(carry->draft, &def, reader->error) : -1;
    sn_arena_release(arena);
    return (written >= 0 &&
            sn_add_channel(carry->animation, sn_json_copy(json_object_get(channel, "target")), input, written,
                           keys.interpolation == SINEW_STEP ? "STEP" : "LINEAR")) ||
           sn_fail_memory(reader->error);
}

bool sn_draft_carry(SinewModel *draft, const SinewModel *model, const Recording *recording,
                    SinewError *error) {
    const json_t *clip = sn_json_item(model->root, "animations", recording->clip - 1);
    if (!sn_clip_has_more(model, recording->clip - 1))
        return true;
    Carry carry = {.draft = draft, .recording = recording, .frames = -1, .ends = -1};
    carry.animation = sn_json_item(draft->root, "animations", sn_json_count(draft->root, "animations") - 1);
    bool done = sn_reader_begin(&carry.reader, model, error);
    for (int i = 0; done && i < sn_json_count(clip, "channels"); i++) {
        const json_t *channel = sn_json_item(clip, "channels", i);
        done = !sn_moves_no_joint(channel) || carry_channel(&carry, clip, channel) ||
               sn_error_prefix(error, "animations[%d].channels[%d]", recording->clip - 1, i);
    }
    return sn_reader_end(&carry.reader, done);
}
