#ifndef SN_POSE_CLIP_H
#define SN_POSE_CLIP_H

#include "pose/skeleton.h"

/* Channels that share their key times, their interpolation and their kind of value, so that one search serves
 * them all. */
typedef struct ClipTrack {
    SinewInterpolation interpolation;
    bool rotations; /* else translations and scales */
    int key_count;
    float *times;
    float key_rate; /* keys a second, were they evenly spaced */
    int count;
    /* Linear rotations fill lanes: `padded` is a multiple of `width`, and spare lanes repeat the last
     * channel. */
    int width, padded;
    uint32_t *offsets;        /* of each channel in a pose, in bytes */
    uint32_t *packed_offsets; /* rotations: the same in an array of rotations alone */
    /* A row for each key. Linear rotations: every x, every y, every z, every w, with signs chosen so that the
     * next row is near. Others: one channel after another. */
    float *rows;
    size_t row_size;
    uint8_t *terms; /* linear rotations: how much of the slerp series each key needs */
} ClipTrack;

enum { SN_MAX_SLERP_TERMS = 22 };

struct SinewClip {
    Arena arena;
    const SinewSkeleton *skeleton;
    float duration;
    Transform *base; /* the rest pose with the channels that never change */
    int track_count;
    ClipTrack *tracks;
    int widest;
    /* Joints whose translation or scale is not always that at rest. Those in which it changes come first. */
    int displaced_count, moving_count, *displaced;
    int still_count, *still; /* joints whose rotation has no track */
};

/* Whether a joint's rotation changes in it. */
static inline bool sn_clip_turns(const SinewClip *clip, int joint) {
    for (int i = 0; i < clip->still_count; i++) {
        if (clip->still[i] == joint)
            return false;
    }
    return true;
}

/* Where samples go: into `pose`, but for the rotations when those have an array of their own. */
typedef struct ClipOutput {
    Transform *pose;
    Quat *rotations;
} ClipOutput;

/* sinew_clip_sample for a caller that has entered the float mode. Every width gives the same bits. */
void sn_clip_sample(const SinewClip *clip, float time, Transform *pose, int widest);
/* The same without the copy of `base`, so it writes only what has a track. */
void sn_clip_sample_tracks(const SinewClip *clip, float time, ClipOutput output, int widest);

/* The place of each channel of a track. */
typedef struct TrackOutput {
    char *start;
    const uint32_t *offsets;
} TrackOutput;

/* Writes a track's linear rotations at `t`, from 0 to 1, past a key. */
typedef void ClipSlerp(const ClipTrack *track, int key, float t, TrackOutput output);

#endif
