/* Values keyed over time. */
#ifndef SN_BAKE_SHOT_TRACK_H
#define SN_BAKE_SHOT_TRACK_H

#include "text/value.h"

typedef enum TrackBlend { BLEND_LINEAR, BLEND_ROTATION, BLEND_STEP } TrackBlend;

typedef struct TrackKey {
    double time;
    double values[4];
} TrackKey;

/* One field of a list of keys: only those keys that give it. */
typedef struct Track {
    TrackBlend blend;
    int count;
    TrackKey *keys;
} Track;

/* Turns one key's field into numbers. */
typedef bool TrackReader(const Value *field, double values[4], const void *context, SinewError *error);

TrackReader sn_read_key_position, sn_read_key_rotation, sn_read_key_scale, sn_read_key_number;

/* A member that is a time or a duration, and so not negative. */
bool sn_read_seconds(const Value *field, double *seconds, SinewError *error);

/* Checks a list of keys: each has a time, no earlier than the last, and some of `fields`, which start with
 * "time" and end with NULL. */
bool sn_track_check(const Value *keys, const char *const *fields, SinewError *error);
/* Gathers one field of a checked list. */
bool sn_track_read(Track *track, const Value *keys, const char *field, TrackBlend blend, TrackReader *reader,
                   const void *context, Arena *arena, SinewError *error);
/* False, with `values` untouched, when the track has no keys. Of keys at one time, the last holds from then.
 */
bool sn_track_sample(const Track *track, double time, double values[4]);

/* Whether something keyed at `when` has happened by `time`, allowing for the rounding of both. */
static inline bool sn_time_reached(double time, double when) {
    return when <= time + 1e-9;
}

#endif
