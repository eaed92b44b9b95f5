#include "bake/shot/track.h"

#include "math/geometry.h"

#include <sinew/character.h>
#include <string.h>

/* Beyond this, the square of a length no longer fits a float. */
#define LARGEST 1e15

static bool check_sizes(const Value *field, const double *values, int count, SinewError *error) {
    for (int i = 0; i < count; i++) {
        if (!(fabs(values[i]) <= LARGEST))
            return sn_value_fail(field, error, "\"%s\" has %g, which is beyond the limit of %g", field->key,
                                 values[i], LARGEST);
    }
    return true;
}

bool sn_read_key_position(const Value *field, double values[4], const void *context, SinewError *error) {
    (void)context;
    return sn_value_numbers(field, values, 3, "\"position\"", error) && check_sizes(field, values, 3, error);
}

bool sn_read_key_rotation(const Value *field, double values[4], const void *context, SinewError *error) {
    (void)context;
    if (!sn_value_numbers(field, values, 4, "\"rotation\", a quaternion [x, y, z, w],", error) ||
        !check_sizes(field, values, 4, error))
        return false;
    double length =
        sqrt(values[0] * values[0] + values[1] * values[1] + values[2] * values[2] + values[3] * values[3]);
    if (length < 1e-6)
        return sn_value_fail(field, error, "\"rotation\" is all zeros; for no rotation write [0, 0, 0, 1]");
    for (int i = 0; i < 4; i++)
        values[i] /= length;
    return true;
}

bool sn_read_key_number(const Value *field, double values[4], const void *context, SinewError *error) {
    (void)context;
    values[0] = field->number;
    if (field->kind != VALUE_BOOL && field->kind != VALUE_NUMBER)
        return sn_value_fail(field, error, "\"%s\" must be one number, without quotes", field->key);
    return check_sizes(field, values, 1, error);
}

bool sn_read_key_scale(const Value *field, double values[4], const void *context, SinewError *error) {
    return sn_read_key_number(field, values, context, error) &&
           (values[0] >= 1 / LARGEST || sn_value_fail(field, error, "\"scale\" must be above 0"));
}

static bool check_key(const Value *key, const char *const *fields, double *earlier, SinewError *error) {
    if (!sn_value_expect(key, VALUE_OBJECT, "a key", error) || !sn_value_check_keys(key, fields, error))
        return false;
    const Value *time = sn_value_get(key, "time");
    if (!time)
        return sn_value_fail(key, error, "this key has no \"time\"; give one in seconds");
    if (!sn_value_expect(time, VALUE_NUMBER, "\"time\"", error) ||
        !check_sizes(time, &time->number, 1, error))
        return false;
    if (time->number < *earlier)
        return sn_value_fail(time, error,
                             "the key at time %g comes after one at %g; put the keys in order of time",
                             time->number, *earlier);
    *earlier = time->number;
    return key->count > 1 ||
           sn_value_fail(key, error, "this key has only a time; give it a \"%s\"", fields[1]);
}

bool sn_track_check(const Value *keys, const char *const *fields, SinewError *error) {
    if (keys->kind != VALUE_LIST)
        return sn_value_fail(keys, error,
                             "\"%s\" must be a list of keys, such as [{\"time\": 0, \"%s\": ...}]", keys->key,
                             fields[1]);
    double earlier = -HUGE_VAL;
    SN_EACH (key, keys) {
        if (!check_key(key, fields, &earlier, error))
            return false;
    }
    return true;
}

bool sn_track_read(Track *track, const Value *keys, const char *field, TrackBlend blend, TrackReader *reader,
                   const void *context, Arena *arena, SinewError *error) {
    *track = (Track){.blend = blend, .keys = SN_NEW(arena, TrackKey, keys->count)};
    if (!track->keys)
        return sn_fail_memory(error);
    SN_EACH (key, keys) {
        const Value *given = sn_value_get(key, field);
        if (!given)
            continue;
        TrackKey *stored = &track->keys[track->count++];
        stored->time = sn_value_get(key, "time")->number;
        if (!reader(given, stored->values, context, error))
            return false;
    }
    return true;
}

static Quat rotation_of(const TrackKey *key) {
    return (Quat){(float)key->values[0], (float)key->values[1], (float)key->values[2], (float)key->values[3]};
}

/* A word such as "auto" has nothing between it and a number. */
static bool is_word(const TrackKey *key) {
    return key->values[0] >= (double)SINEW_WORD(0);
}

bool sn_track_sample(const Track *track, double time, double values[4]) {
    if (track->count == 0)
        return false;
    int low = 0, high = track->count;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        *(sn_time_reached(time, track->keys[middle].time) ? &low : &high) = middle;
    }
    const TrackKey *from = &track->keys[low], *to = from + 1;
    memcpy(values, from->values, sizeof from->values);
    if (high == track->count || time <= from->time || track->blend == BLEND_STEP || is_word(from) ||
        is_word(to))
        return true;
    double share = (time - from->time) / (to->time - from->time);
    if (track->blend == BLEND_ROTATION) {
        Quat q = q_slerp(rotation_of(from), rotation_of(to), (float)share);
        memcpy(values, (double[]){q.x, q.y, q.z, q.w}, sizeof from->values);
        return true;
    }
    for (int i = 0; i < 4; i++)
        values[i] += (to->values[i] - values[i]) * share;
    return true;
}

bool sn_read_seconds(const Value *field, double *seconds, SinewError *error) {
    if (!sn_value_expect(field, VALUE_NUMBER, field->key, error))
        return false;
    *seconds = field->number;
    return (*seconds >= 0 && *seconds <= 1e6) ||
           sn_value_fail(field, error, "%s is %g; give from 0 to 1000000 seconds", field->key, *seconds);
}
