/* Sorts a clip's channels into tracks. */
#include "pose/clip.h"

#include "base/error.h"
#include "base/hash.h"
#include "math/float_mode.h"
#include "math/widths.h"

#include <string.h>

/* The product of two such numbers is still finite. */
#define LARGEST 1e18f
/* Exporters leave this much noise, relative to its size, in a value that does not change. */
#define NOISE 1e-6f

typedef struct Builder {
    SinewClip *clip;
    const SinewClipDef *def;
    Arena scratch;
    int *owners;   /* for each path of each joint, 1 + the last channel that drives it */
    int *track_of; /* for each channel, or -1 */
    int *slots;    /* a hash table of 1 + track, by key times */
    size_t slot_count;
} Builder;

static size_t value_size(const SinewChannel *channel) {
    return channel->path == SINEW_ROTATION ? 4 : 3;
}

static size_t key_size(const SinewChannel *channel) {
    return value_size(channel) * (channel->interpolation == SINEW_CUBIC ? 3 : 1);
}

static const float *value_at(const SinewChannel *channel, int key) {
    size_t tangent = channel->interpolation == SINEW_CUBIC ? value_size(channel) : 0;
    return channel->values + (size_t)key * key_size(channel) + tangent;
}

static Quat rotation_at(const SinewChannel *channel, int key) {
    Quat q;
    memcpy(&q, value_at(channel, key), sizeof q);
    return f_abs(q_dot(q, q) - 1) > 3e-7f ? q_unit(q) : q;
}

static uint32_t pose_offset(const SinewChannel *channel) {
    static const size_t members[] = {offsetof(Transform, translation), offsetof(Transform, rotation),
                                     offsetof(Transform, scale)};
    return (uint32_t)((size_t)channel->joint * sizeof(Transform) + members[channel->path]);
}

static bool check_channel(const SinewChannel *channel, SinewError *error) {
    if ((unsigned)channel->path > SINEW_SCALE || (unsigned)channel->interpolation > SINEW_CUBIC)
        return sn_fail(error, SINEW_ERROR_INPUT, "its path or interpolation is not one that exists");
    if (channel->key_count < 1 || !channel->times || !channel->values)
        return sn_fail(error, SINEW_ERROR_INPUT, "it needs keys, with their times and values");
    size_t size = key_size(channel);
    for (int key = 0; key < channel->key_count; key++) {
        if (!(f_abs(channel->times[key]) < LARGEST))
            return sn_fail(error, SINEW_ERROR_INPUT, "the time of key %d is not finite, or is vast", key);
        if (key > 0 && channel->times[key] < channel->times[key - 1])
            return sn_fail(error, SINEW_ERROR_INPUT, "key %d is earlier than the key before it", key);
        for (size_t i = 0; i < size; i++) {
            if (!(f_abs(channel->values[(size_t)key * size + i]) < LARGEST))
                return sn_fail(error, SINEW_ERROR_INPUT, "the value of key %d is not finite, or is vast",
                               key);
        }
    }
    return true;
}

static bool check_def(const SinewClipDef *def, SinewError *error) {
    if (!def->skeleton || def->channel_count < 0 || (def->channel_count > 0 && !def->channels))
        return sn_fail(error, SINEW_ERROR_INPUT, "a clip needs a skeleton and an array of its channels");
    for (int index = 0; index < def->channel_count; index++) {
        const SinewChannel *channel = &def->channels[index];
        if (channel->joint < 0 || channel->joint >= def->skeleton->joint_count)
            return sn_fail(error, SINEW_ERROR_INPUT, "channel %d moves joint #%d, which does not exist",
                           index, channel->joint);
        JointLabel spare;
        if (!check_channel(channel, error))
            return sn_error_prefix(error, "channel %d, of joint \"%s\"", index,
                                   sn_joint_label(def->skeleton, channel->joint, &spare));
    }
    return true;
}

static bool is_constant(const SinewChannel *channel) {
    size_t size = value_size(channel);
    const float *first = value_at(channel, 0);
    float tolerance = 0;
    for (size_t i = 0; i < size; i++)
        tolerance = f_max(tolerance, NOISE * f_abs(first[i]));
    for (int key = 0; key < channel->key_count && channel->key_count > 1; key++) {
        const float *value = value_at(channel, key);
        for (size_t i = 0; i < size; i++) {
            if (f_abs(value[i] - first[i]) > tolerance)
                return false;
            if (channel->interpolation == SINEW_CUBIC && ((value - size)[i] != 0 || value[size + i] != 0))
                return false;
        }
    }
    return true;
}

static void fold(SinewClip *clip, const SinewChannel *channel) {
    if (channel->path == SINEW_ROTATION)
        clip->base[channel->joint].rotation = rotation_at(channel, 0);
    else
        memcpy((char *)clip->base + pose_offset(channel), value_at(channel, 0), sizeof(Vec3));
}

/* The track that a channel belongs in, made if there is none. -1 when memory runs out. */
static int find_track(Builder *builder, const SinewChannel *channel) {
    SinewClip *clip = builder->clip;
    size_t bytes = (size_t)channel->key_count * sizeof(float);
    size_t slot = (size_t)(sn_hash(SN_HASH_START, channel->times, bytes) % builder->slot_count);
    bool rotations = channel->path == SINEW_ROTATION;
    float *times = NULL;
    for (; builder->slots[slot]; slot = (slot + 1) % builder->slot_count) {
        const ClipTrack *track = &clip->tracks[builder->slots[slot] - 1];
        if (track->key_count != channel->key_count || memcmp(track->times, channel->times, bytes) != 0)
            continue;
        if (track->rotations == rotations && track->interpolation == channel->interpolation)
            return builder->slots[slot] - 1;
        times = track->times;
    }
    times = times ? times : sn_arena_copy(&clip->arena, channel->times, bytes, 1);
    if (!times)
        return -1;
    float span = f_max(times[channel->key_count - 1] - times[0], 1e-9f);
    clip->tracks[clip->track_count] = (ClipTrack){.interpolation = channel->interpolation,
                                                  .rotations = rotations,
                                                  .key_count = channel->key_count,
                                                  .times = times,
                                                  .key_rate = (float)(channel->key_count - 1) / span,
                                                  .row_size = key_size(channel)};
    builder->slots[slot] = ++clip->track_count;
    return clip->track_count - 1;
}

static bool assign_tracks(Builder *builder) {
    const SinewClipDef *def = builder->def;
    SinewClip *clip = builder->clip;
    for (int index = 0; index < def->channel_count; index++)
        builder->owners[3 * def->channels[index].joint + (int)def->channels[index].path] = index + 1;
    for (int index = 0; index < def->channel_count; index++) {
        const SinewChannel *channel = &def->channels[index];
        clip->duration = f_max(clip->duration, channel->times[channel->key_count - 1]);
        builder->track_of[index] = -1;
        if (builder->owners[3 * channel->joint + (int)channel->path] != index + 1)
            continue;
        fold(clip, channel);
        if (is_constant(channel))
            continue;
        builder->track_of[index] = find_track(builder, channel);
        if (builder->track_of[index] < 0)
            return false;
        clip->tracks[builder->track_of[index]].count++;
    }
    return true;
}

/* Leaves `count` at zero, for the channels to count themselves in. */
static bool allocate_track(Arena *arena, ClipTrack *track) {
    bool in_lanes = track->rotations && track->interpolation == SINEW_LINEAR;
    track->width = in_lanes ? sn_width_for(track->count, SN_MAX_WIDTH) : 1;
    track->padded = (int)sn_align((size_t)track->count, (size_t)track->width);
    track->row_size *= (size_t)track->padded;
    track->count = 0;
    track->offsets = SN_NEW(arena, uint32_t, track->padded);
    /* A spare row lets them start on a cache line, so that no load of lanes straddles two. */
    size_t spare = track->width > 4 ? 64 : 0;
    char *rows =
        sn_arena_allocate(arena, (size_t)track->key_count + (spare > 0), track->row_size * sizeof(float));
    if (rows && spare)
        rows += sn_align((uintptr_t)rows, spare) - (uintptr_t)rows;
    track->rows = (float *)rows;
    if (in_lanes)
        track->terms = SN_NEW(arena, uint8_t, track->key_count);
    return track->offsets && track->rows && (track->terms || !in_lanes);
}

/* Each term of the series is at most half the gap times the one before. */
static uint8_t terms_for(float gap) {
    uint8_t terms = 2;
    for (float next = 0.025f * gap * gap * gap; next > 2e-7f && terms < SN_MAX_SLERP_TERMS; next *= gap / 2)
        terms++;
    return terms;
}

static void fill_lane(ClipTrack *track, const SinewChannel *channel, size_t lane) {
    size_t padded = (size_t)track->padded;
    Quat previous = rotation_at(channel, 0);
    track->offsets[lane] = pose_offset(channel);
    for (int key = 0; key < track->key_count; key++) {
        Quat q = rotation_at(channel, key);
        q = q_scale(q, f_sign(q_dot(q, previous)));
        float *row = track->rows + (size_t)key * track->row_size + lane;
        row[0] = q.x;
        row[padded] = q.y;
        row[2 * padded] = q.z;
        row[3 * padded] = q.w;
        uint8_t *terms = &track->terms[i_max(key - 1, 0)];
        *terms = (uint8_t)i_max(*terms, terms_for(1 - q_dot(q, previous)));
        previous = q;
    }
}

static void pad_lanes(ClipTrack *track) {
    size_t padded = (size_t)track->padded, count = (size_t)track->count;
    for (size_t lane = count; lane < padded; lane++) {
        track->offsets[lane] = track->offsets[count - 1];
        for (size_t plane = 0; plane < 4 * (size_t)track->key_count; plane++)
            track->rows[plane * padded + lane] = track->rows[plane * padded + count - 1];
    }
}

static void add_channel(ClipTrack *track, const SinewChannel *channel) {
    size_t place = (size_t)track->count++, size = key_size(channel);
    if (track->terms) {
        fill_lane(track, channel, place);
        return;
    }
    track->offsets[place] = pose_offset(channel);
    for (int key = 0; key < track->key_count; key++) {
        float *to = track->rows + (size_t)key * track->row_size + place * size;
        memcpy(to, channel->values + (size_t)key * size, size * sizeof(float));
        if (track->rotations && track->interpolation == SINEW_STEP) {
            Quat unit = rotation_at(channel, key);
            memcpy(to, &unit, sizeof unit);
        }
    }
}

static bool list_packed_offsets(Arena *arena, ClipTrack *track) {
    track->packed_offsets = SN_NEW(arena, uint32_t, track->padded);
    for (int i = 0; i < track->padded && track->packed_offsets; i++)
        track->packed_offsets[i] = (uint32_t)(track->offsets[i] / sizeof(Transform) * sizeof(Quat));
    return track->packed_offsets != NULL;
}

static bool has_track(const Builder *builder, int joint, SinewChannelPath path) {
    int owner = builder->owners[3 * joint + (int)path];
    return owner > 0 && builder->track_of[owner - 1] >= 0;
}

static bool is_moving(const Builder *builder, int joint) {
    return has_track(builder, joint, SINEW_TRANSLATION) || has_track(builder, joint, SINEW_SCALE);
}

/* Bit for bit, so that a zero keeps its sign. */
static bool same_vector(Vec3 a, Vec3 b) {
    uint32_t bits[2][3];
    memcpy(bits[0], &a, sizeof a);
    memcpy(bits[1], &b, sizeof b);
    return memcmp(bits[0], bits[1], sizeof a) == 0;
}

static bool list_joints(const Builder *builder) {
    SinewClip *clip = builder->clip;
    int count = clip->skeleton->joint_count;
    clip->displaced = SN_NEW(&clip->arena, int, count);
    clip->still = SN_NEW(&clip->arena, int, count);
    if (!clip->displaced || !clip->still)
        return false;
    for (int joint = 0; joint < count; joint++) {
        if (is_moving(builder, joint))
            clip->displaced[clip->moving_count++] = joint;
        if (!has_track(builder, joint, SINEW_ROTATION))
            clip->still[clip->still_count++] = joint;
    }
    clip->displaced_count = clip->moving_count;
    for (int joint = 0; joint < count; joint++) {
        const Transform *base = &clip->base[joint], *rest = &clip->skeleton->rest[joint];
        if (!is_moving(builder, joint) &&
            !(same_vector(base->translation, rest->translation) && same_vector(base->scale, rest->scale)))
            clip->displaced[clip->displaced_count++] = joint;
    }
    return true;
}

static bool build(Builder *builder) {
    const SinewClipDef *def = builder->def;
    SinewClip *clip = builder->clip;
    size_t joints = (size_t)def->skeleton->joint_count;
    builder->slot_count = 2 * (size_t)def->channel_count + 1;
    builder->owners = SN_NEW(&builder->scratch, int, 3 * joints);
    builder->track_of = SN_NEW(&builder->scratch, int, def->channel_count);
    builder->slots = SN_NEW(&builder->scratch, int, builder->slot_count);
    clip->tracks = SN_NEW(&builder->scratch, ClipTrack, def->channel_count);
    clip->base = sn_arena_copy(&clip->arena, def->skeleton->rest, joints, sizeof(Transform));
    if (!builder->owners || !builder->track_of || !builder->slots || !clip->tracks || !clip->base ||
        !assign_tracks(builder))
        return false;
    clip->tracks = sn_arena_copy(&clip->arena, clip->tracks, (size_t)clip->track_count, sizeof(ClipTrack));
    if (!clip->tracks)
        return false;
    for (int track = 0; track < clip->track_count; track++) {
        if (!allocate_track(&clip->arena, &clip->tracks[track]))
            return false;
    }
    for (int index = 0; index < def->channel_count; index++) {
        if (builder->track_of[index] >= 0)
            add_channel(&clip->tracks[builder->track_of[index]], &def->channels[index]);
    }
    for (ClipTrack *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        pad_lanes(track);
        if (track->rotations && !list_packed_offsets(&clip->arena, track))
            return false;
    }
    return list_joints(builder);
}

static SinewClip *create(const SinewClipDef *def, SinewError *error) {
    Arena arena = sn_arena(def->allocator);
    SinewClip *clip = SN_NEW(&arena, SinewClip, 1);
    if (clip) {
        *clip = (SinewClip){.arena = arena, .skeleton = def->skeleton, .widest = sn_widest_width()};
        Builder builder = {.clip = clip, .def = def, .scratch = sn_arena(def->allocator)};
        bool built = build(&builder);
        sn_arena_release(builder.scratch);
        if (built)
            return clip;
    }
    sinew_clip_destroy(clip);
    sn_fail_memory(error);
    return NULL;
}

SinewClip *sinew_clip_create(const SinewClipDef *given, SinewError *error) {
    SinewClipDef def = {0};
    if (!sn_read_sized(&def, sizeof def, given, SN_SIZE_THROUGH(SinewClipDef, allocator), "SinewClipDef",
                       error))
        return NULL;
    FloatMode host = sn_float_mode_enter();
    SinewClip *clip = check_def(&def, error) ? create(&def, error) : NULL;
    sn_float_mode_leave(host);
    return clip;
}

void sinew_clip_destroy(SinewClip *clip) {
    if (clip)
        sn_arena_release(clip->arena);
}

float sinew_clip_duration(const SinewClip *clip) {
    return clip->duration;
}
