#include "io/recording.h"

#include <string.h>

enum { LEAST_CAPACITY = 64 };

static size_t width_of(int channel) {
    return channel % 3 == SINEW_ROTATION ? 4 : 3;
}

const float *sn_recorded_value(const Recording *recording, int channel, int frame) {
    const RecordedChannel *own = &recording->channels[channel];
    return own->values ? own->values + (size_t)frame * width_of(channel) : own->first;
}

static size_t offset_of(int channel) {
    static const size_t members[] = {offsetof(Transform, translation), offsetof(Transform, rotation),
                                     offsetof(Transform, scale)};
    return (size_t)(channel / 3) * sizeof(Transform) + members[channel % 3];
}

static bool same(const float *a, const float *b, size_t width) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && (width == 3 || a[3] == b[3]);
}

Recording *sn_recording_create(const SinewSkeleton *skeleton, int expected_frames,
                               const SinewAllocator *given, SinewError *error) {
    SinewAllocator allocator = sn_allocator(given);
    size_t count = 3 * (size_t)skeleton->joint_count;
    Recording *recording = sn_allocate(&allocator, 1, sizeof *recording);
    if (recording) {
        int capacity = i_min(i_max(expected_frames, LEAST_CAPACITY), SINEW_MAX_FRAMES);
        *recording = (Recording){.allocator = allocator,
                                 .skeleton = skeleton,
                                 .capacity = capacity,
                                 .expected_frames = expected_frames};
        recording->times = sn_allocate(&allocator, (size_t)capacity, sizeof(float));
        recording->channels =
            recording->times ? sn_allocate(&allocator, count, sizeof(RecordedChannel)) : NULL;
    }
    if (!recording || !recording->channels) {
        sn_recording_destroy(recording);
        sn_fail_memory(error);
        return NULL;
    }
    for (int channel = 0; channel < (int)count; channel++) {
        recording->channels[channel] = (RecordedChannel){0};
        memcpy(recording->channels[channel].first, (const char *)skeleton->rest + offset_of(channel),
               width_of(channel) * sizeof(float));
    }
    return recording;
}

void sn_recording_destroy(Recording *recording) {
    if (!recording)
        return;
    SinewAllocator allocator = recording->allocator;
    for (int channel = 0; recording->channels && channel < 3 * recording->skeleton->joint_count; channel++)
        sn_release(&allocator, recording->channels[channel].values);
    sn_release(&allocator, recording->channels);
    sn_release(&allocator, recording->times);
    sn_release(&allocator, recording->name);
    sn_release(&allocator, recording->world_pose);
    sn_release(&allocator, recording);
}

static bool enlarge(Recording *recording, float **values, size_t width, int capacity) {
    float *larger = sn_allocate(&recording->allocator, (size_t)capacity, width * sizeof(float));
    if (!larger)
        return false;
    memcpy(larger, *values, (size_t)recording->frame_count * width * sizeof(float));
    sn_release(&recording->allocator, *values);
    *values = larger;
    return true;
}

static bool make_room(Recording *recording) {
    if (recording->frame_count < recording->capacity)
        return true;
    int capacity = recording->capacity + recording->capacity / 2;
    for (int channel = 0; channel < 3 * recording->skeleton->joint_count; channel++) {
        float **values = &recording->channels[channel].values;
        if (*values && !enlarge(recording, values, width_of(channel), capacity))
            return false;
    }
    if (!enlarge(recording, &recording->times, 1, capacity))
        return false;
    recording->capacity = capacity;
    return true;
}

static bool record(Recording *recording, int channel, const Transform *pose) {
    RecordedChannel *own = &recording->channels[channel];
    size_t width = width_of(channel), bytes = width * sizeof(float), frame = (size_t)recording->frame_count;
    const float *previous = sn_recorded_value(recording, channel, i_max(recording->frame_count - 1, 0));
    float value[4] = {0};
    memcpy(value, (const char *)pose + offset_of(channel), bytes);
    if (width == 4) {
        Quat q = pose[channel / 3].rotation;
        q = f_abs(q_dot(q, q) - 1) > 2e-6f ? q_unit(q) : q;
        q = q_scale(q, f_sign(q_dot(q, (Quat){previous[0], previous[1], previous[2], previous[3]})));
        memcpy(value, &q, sizeof q);
    }
    if (frame == 0)
        memcpy(own->first, value, bytes);
    if (!own->values && !same(value, own->first, width)) {
        own->values = sn_allocate(&recording->allocator, (size_t)recording->capacity, bytes);
        if (!own->values)
            return false;
        for (size_t earlier = 0; earlier < frame; earlier++)
            memcpy(own->values + earlier * width, own->first, bytes);
        recording->frame_bytes += bytes;
    }
    if (own->values)
        memcpy(own->values + frame * width, value, bytes);
    return true;
}

/* Counts the frames that are expected too, so as to refuse before the work. */
static bool check_size(const Recording *recording, SinewError *error) {
    uint64_t frames = (uint64_t)i_max(recording->frame_count, recording->expected_frames);
    return (recording->frame_count < SINEW_MAX_FRAMES &&
            frames * recording->frame_bytes <= SINEW_MAX_FILE_BYTES) ||
           sn_fail(
               error, SINEW_ERROR_LIMIT,
               "the animation is over the limit of %d frames or %d bytes; shorten it or lower its frame rate",
               SINEW_MAX_FRAMES, SINEW_MAX_FILE_BYTES);
}

bool sn_recording_add(Recording *recording, double time, const Transform *pose, SinewError *error) {
    const SinewSkeleton *skeleton = recording->skeleton;
    int frame = recording->frame_count;
    if (!check_size(recording, error))
        return false;
    if (!(time >= 0 && time < 1e18) || (frame > 0 && (float)time <= recording->times[frame - 1]))
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "frame %d is not later than the one before it; lower the frame rate", frame);
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        JointLabel spare;
        if (!transform_finite(&pose[joint]))
            return sn_fail(error, SINEW_ERROR_INPUT, "the pose of joint \"%s\" is not finite in frame %d",
                           sn_joint_label(skeleton, joint, &spare), frame);
    }
    if (!make_room(recording))
        return sn_fail_memory(error);
    for (int channel = 0; channel < 3 * skeleton->joint_count; channel++) {
        size_t before = recording->frame_bytes;
        if (!record(recording, channel, pose))
            return sn_fail_memory(error);
        if (recording->frame_bytes != before && !check_size(recording, error))
            return false;
    }
    recording->times[recording->frame_count++] = (float)time;
    return true;
}

void sn_recording_pose(const Recording *recording, int frame, Transform *pose) {
    for (int channel = 0; channel < 3 * recording->skeleton->joint_count; channel++)
        memcpy((char *)pose + offset_of(channel), sn_recorded_value(recording, channel, frame),
               width_of(channel) * sizeof(float));
}

bool sn_recorded_at_rest(const Recording *recording, int channel) {
    float rest[4] = {0};
    memcpy(rest, (const char *)recording->skeleton->rest + offset_of(channel),
           width_of(channel) * sizeof(float));
    return !recording->channels[channel].values &&
           same(recording->channels[channel].first, rest, width_of(channel));
}
