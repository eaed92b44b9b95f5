/* A model's animations as clips. Channels that move no joint, such as morph weights, only count for the
 * length. */
#include "io/gltf/clips.h"

#include "base/suggest.h"
#include "pose/clip.h"

#include <stdlib.h>
#include <string.h>

enum { LISTED_CLIPS = 8 };

int sinew_model_clip_count(const SinewModel *model) {
    return sn_json_count(model->root, "animations");
}

const char *sinew_model_clip_name(const SinewModel *model, int clip) {
    const json_t *animation = sn_json_item(model->root, "animations", clip);
    return animation ? sn_json_text(animation, "name") : NULL;
}

/* The number in "#2", or -1. */
static int clip_number(const char *name) {
    size_t digits = name[0] == '#' ? strspn(name + 1, "0123456789") : 0;
    if (digits == 0 || digits > 9 || name[1 + digits])
        return -1;
    int number = 0;
    for (size_t i = 1; i <= digits; i++)
        number = number * 10 + (name[i] - '0');
    return number;
}

/* Blender's FBX files call a clip "Armature|Walk". */
static const char *short_name(const char *name) {
    const char *bar = strrchr(name, '|');
    return bar ? bar + 1 : name;
}

static void fail_to_find(const SinewModel *model, const char *name, SinewError *error) {
    int count = sinew_model_clip_count(model);
    Suggestion suggestion = sn_suggestion(name);
    for (int clip = 0; clip < count; clip++) {
        sn_suggestion_offer(&suggestion, short_name(sinew_model_clip_name(model, clip)));
        sn_suggestion_offer(&suggestion, sinew_model_clip_name(model, clip));
    }
    sn_fail(error, SINEW_ERROR_INPUT, "%s: there is no clip \"%s\"", model->name, name);
    if (suggestion.best || count == 0 || count > LISTED_CLIPS) {
        sn_suggestion_append(&suggestion, count ? "`sinew inspect` lists the clips" : "the file has no clips",
                             error);
        return;
    }
    for (int clip = 0; clip < count; clip++) {
        const char *own = sinew_model_clip_name(model, clip), *before = clip ? "," : "; it has";
        if (own[0])
            sn_error_append(error, "%s \"%s\"", before, own);
        else
            sn_error_append(error, "%s \"#%d\"", before, clip);
    }
}

int sn_model_find_clip(const SinewModel *model, const char *name, SinewError *error) {
    int count = sinew_model_clip_count(model), number = clip_number(name);
    if (number >= 0 && number < count)
        return number;
    for (int shortened = 0; shortened < 2 && name[0]; shortened++) {
        int found = -1;
        for (int clip = 0; clip < count; clip++) {
            const char *own = sinew_model_clip_name(model, clip);
            if (strcmp(shortened ? short_name(own) : own, name) != 0)
                continue;
            if (found >= 0) {
                sn_fail(error, SINEW_ERROR_INPUT,
                        "%s: several clips are called \"%s\"; write \"#%d\" or \"#%d\" instead", model->name,
                        name, found, clip);
                return -1;
            }
            found = clip;
        }
        if (found >= 0)
            return found;
    }
    fail_to_find(model, name, error);
    return -1;
}

static int index_of(const char *name, const char *const *names, int count) {
    while (--count >= 0 && strcmp(names[count], name) != 0)
        continue;
    return count;
}

bool sn_read_interpolation(Reader *reader, const json_t *sampler, SinewInterpolation *interpolation) {
    static const char *const kinds[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    const char *kind = sn_json_text(sampler, "interpolation");
    int index = kind[0] ? index_of(kind, kinds, SN_COUNT(kinds)) : SINEW_LINEAR;
    *interpolation = (SinewInterpolation)i_max(index, 0);
    return index >= 0 || sn_fail(reader->error, SINEW_ERROR_INPUT,
                                 "its interpolation is \"%.40s\"; use LINEAR, STEP or CUBICSPLINE", kind);
}

/* The SinewChannelPath that a channel drives, or -1. A pointer such as "/nodes/3/rotation" also gives its
 * node. */
static int path_of(const json_t *channel, int *node) {
    static const char *const paths[] = {"translation", "rotation", "scale"};
    const json_t *target = json_object_get(channel, "target");
    const char *path = sn_json_text(target, "path");
    const char *pointer = sn_json_text(sn_json_extension(target, "KHR_animation_pointer"), "pointer");
    size_t digits = strncmp(pointer, "/nodes/", 7) == 0 ? strspn(pointer + 7, "0123456789") : 0;
    if (strcmp(path, "pointer") == 0 && digits > 0 && digits < 9 && pointer[7 + digits] == '/') {
        *node = (int)strtol(pointer + 7, NULL, 10);
        path = pointer + 8 + digits;
    }
    return index_of(path, paths, SN_COUNT(paths));
}

bool sn_moves_no_joint(const json_t *channel) {
    const char *path = sn_json_text(json_object_get(channel, "target"), "path");
    int node;
    return path_of(channel, &node) < 0 && (strcmp(path, "weights") == 0 || strcmp(path, "pointer") == 0);
}

bool sn_clip_has_more(const SinewModel *model, int clip) {
    const json_t *animation = sn_json_item(model->root, "animations", clip);
    for (int i = 0; i < sn_json_count(animation, "channels"); i++)
        if (sn_moves_no_joint(sn_json_item(animation, "channels", i)))
            return true;
    return false;
}

static bool read_keys(Reader *reader, const json_t *sampler, SinewChannel *channel) {
    SinewInterpolation interpolation;
    if (!sn_read_interpolation(reader, sampler, &interpolation))
        return false;
    const Accessor *times = sn_read_floats(reader, sampler, "input", 1);
    const Accessor *values =
        times ? sn_read_floats(reader, sampler, "output", channel->path == SINEW_ROTATION ? 4 : 3) : NULL;
    if (!values)
        return false;
    if (times->count > SINEW_MAX_FRAMES)
        return sn_fail(reader->error, SINEW_ERROR_LIMIT, "it has %zu keys; the limit is %d", times->count,
                       SINEW_MAX_FRAMES);
    if (values->count < times->count * (interpolation == SINEW_CUBIC ? 3 : 1))
        return sn_fail(reader->error, SINEW_ERROR_INPUT,
                       "it has %zu times but %zu values; export the file again", times->count, values->count);
    channel->interpolation = interpolation;
    channel->key_count = (int)times->count;
    channel->times = times->floats;
    channel->values = values->floats;
    return sn_reader_spend(reader, values->count, (size_t)values->width);
}

static bool read_end(Reader *reader, const json_t *animation, const json_t *channel, float *end) {
    int sampler;
    if (!sn_json_index(animation, "samplers", channel, "sampler", true, &sampler, reader->error))
        return false;
    const Accessor *times = sn_read_floats(reader, sn_json_item(animation, "samplers", sampler), "input", 1);
    if (times && times->count > 0 && isfinite(times->floats[times->count - 1]))
        *end = f_max(*end, times->floats[times->count - 1]);
    return times != NULL;
}

/* Leaves `key_count` at zero for a channel that is left out, and then raises `end` to its last key. */
static bool read_channel(Reader *reader, const json_t *animation, int index, SinewChannel *channel,
                         float *end) {
    const json_t *source = sn_json_item(animation, "channels", index),
                 *target = json_object_get(source, "target");
    *channel = (SinewChannel){0};
    if (!sn_json_index(reader->root, "nodes", target, "node", false, &channel->joint, reader->error))
        return false;
    int path = path_of(source, &channel->joint), sampler;
    if (sn_moves_no_joint(source))
        return read_end(reader, animation, source, end);
    if (path < 0 || channel->joint < 0)
        return true;
    channel->path = (SinewChannelPath)path;
    return sn_json_index(animation, "samplers", source, "sampler", true, &sampler, reader->error) &&
           read_keys(reader, sn_json_item(animation, "samplers", sampler), channel);
}

static SinewClip *read_clip(Reader *reader, const SinewSkeleton *skeleton, int index) {
    const json_t *animation = sn_json_item(reader->root, "animations", index);
    int count = sn_json_count(animation, "channels");
    SinewChannel *channels = sn_reader_allocate(reader, (size_t)count, sizeof *channels);
    if (!channels)
        return NULL;
    SinewClipDef def = {sizeof def, skeleton, 0, channels, reader->model->options.allocator};
    float end = 0;
    for (int i = 0; i < count; i++) {
        if (!read_channel(reader, animation, i, &channels[def.channel_count], &end)) {
            sn_error_prefix(reader->error, "animations[%d].channels[%d]", index, i);
            return NULL;
        }
        def.channel_count += channels[def.channel_count].key_count > 0;
    }
    SinewClip *clip = sinew_clip_create(&def, reader->error);
    if (!clip)
        sn_error_prefix(reader->error, "animations[%d]", index);
    else
        clip->duration = f_max(clip->duration, end);
    return clip;
}

SinewClip *sinew_model_create_clip(const SinewModel *model, const SinewSkeleton *skeleton, const char *name,
                                   SinewError *error) {
    int index = sn_model_find_clip(model, name ? name : "#0", error);
    if (index < 0)
        return NULL;
    Reader reader;
    SinewClip *clip = sn_reader_begin(&reader, model, error) ? read_clip(&reader, skeleton, index) : NULL;
    sn_reader_end(&reader, clip != NULL);
    return clip;
}
