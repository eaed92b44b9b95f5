#include "math/float_mode.h"
#include "math/widths.h"
#include "pose/clip.h"

#include <string.h>

ClipSlerp SN_EACH_WIDTH(sn_clip_slerp);
static ClipSlerp *const slerps[] = {SN_EACH_WIDTH(sn_clip_slerp)};

/* The last key at or before a time within the track. */
static int search(const ClipTrack *track, float time) {
    const float *times = track->times;
    int low = 0, high = track->key_count - 1;
    int guess = (int)f_min((time - times[0]) * track->key_rate, (float)high);
    guess = i_min(guess, high - 1);
    if (times[guess] <= time && time < times[guess + 1])
        return guess;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        bool reached = times[middle] <= time;
        low = reached ? middle : low;
        high = reached ? high : middle;
    }
    return low;
}

/* The key in force, and how far the time is towards the next. NaN counts as before the start. */
static int locate(const ClipTrack *track, float time, float *t) {
    *t = 0;
    if (time >= track->times[track->key_count - 1])
        return track->key_count - 1;
    if (!(time >= track->times[0]))
        return 0;
    int key = search(track, time);
    *t = (time - track->times[key]) / (track->times[key + 1] - track->times[key]);
    return key;
}

static void sample_step(const ClipTrack *track, const float *row, TrackOutput output) {
    for (int i = 0; i < track->count; i++) {
        if (track->rotations)
            memcpy(output.start + output.offsets[i], row + 4 * (size_t)i, sizeof(Quat));
        else
            memcpy(output.start + output.offsets[i], row + 3 * (size_t)i, sizeof(Vec3));
    }
}

static void sample_linear(const ClipTrack *track, const float *from, const float *to, float t,
                          TrackOutput output) {
    for (int i = 0, count = track->count; i < count; i++, from += 3, to += 3) {
        float *value = (float *)(output.start + output.offsets[i]);
        for (int axis = 0; axis < 3; axis++)
            value[axis] = f_lerp(from[axis], to[axis], t);
    }
}

static void sample_cubic(const ClipTrack *track, const float *from, const float *to, float t, float span,
                         TrackOutput output) {
    size_t size = track->rotations ? 4 : 3;
    float to_weight = t * t * (3 - 2 * t), from_weight = 1 - to_weight;
    float out_weight = span * t * (1 - t) * (1 - t), in_weight = span * t * t * (t - 1);
    for (int i = 0; i < track->count; i++, from += 3 * size, to += 3 * size) {
        float value[4] = {0};
        for (size_t c = 0; c < size; c++)
            value[c] = (from[size + c] * from_weight + to[size + c] * to_weight) +
                       (from[2 * size + c] * out_weight + to[c] * in_weight);
        if (track->rotations) {
            Quat rotation = q_unit((Quat){value[0], value[1], value[2], value[3]});
            memcpy(output.start + output.offsets[i], &rotation, sizeof rotation);
        } else {
            memcpy(output.start + output.offsets[i], value, sizeof(Vec3));
        }
    }
}

void sn_clip_sample_tracks(const SinewClip *clip, float time, ClipOutput output, int widest) {
    int key = 0, next = 0;
    float t = 0;
    for (const ClipTrack *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        if (track == clip->tracks || track->times != track[-1].times) {
            key = locate(track, time, &t);
            next = i_min(key + 1, track->key_count - 1);
        }
        const float *from = track->rows + (size_t)key * track->row_size;
        const float *to = track->rows + (size_t)next * track->row_size;
        TrackOutput places = track->rotations && output.rotations
                                 ? (TrackOutput){(char *)output.rotations, track->packed_offsets}
                                 : (TrackOutput){(char *)output.pose, track->offsets};
        if (track->terms)
            slerps[sn_width_index(i_min(i_min(track->width, widest), SN_WIDEST))](track, key, t, places);
        else if (track->interpolation == SINEW_LINEAR)
            sample_linear(track, from, to, t, places);
        else if (track->interpolation == SINEW_STEP)
            sample_step(track, from, places);
        else
            sample_cubic(track, from, to, t, track->times[next] - track->times[key], places);
    }
}

void sn_clip_sample(const SinewClip *clip, float time, Transform *pose, int widest) {
    memcpy(pose, clip->base, (size_t)clip->skeleton->joint_count * sizeof *pose);
    sn_clip_sample_tracks(clip, time, (ClipOutput){pose}, widest);
}

void sinew_clip_sample(const SinewClip *clip, float time, SinewTransform *pose) {
    FloatMode host = sn_float_mode_enter();
    sn_clip_sample(clip, time, pose, clip->widest);
    sn_float_mode_leave(host);
}
