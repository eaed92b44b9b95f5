/* Chooses the keys of a curve that are worth keeping. */
#include "base/error.h"
#include "math/float_mode.h"
#include "math/geometry.h"

#include <sinew/keys.h>

#define HOLD 0.01f /* of the tolerance: a value that changes by less from key to key is holding */
/* A span that fails may fit again when it is a little longer, so the search looks this many keys further. */
enum { PATIENCE = 8, LONGEST_CRAWL = 64 };

/* A value of any width, with zeros after it. */
static Quat value_at(const float *values, const SinewKeys *keys, int key) {
    float four[4] = {0};
    for (int i = 0; i < keys->width; i++)
        four[i] = values[(size_t)key * (size_t)keys->width + (size_t)i];
    return (Quat){four[0], four[1], four[2], four[3]};
}

static float distance_between(Quat a, Quat b) {
    Quat apart = q_add(a, q_scale(b, -1));
    return f_sqrt(q_dot(apart, apart));
}

/* Unit quaternions are apart by a little under half the angle between them. */
static float allowed(const SinewKeys *keys) {
    float sine, cosine;
    f_sincos(f_min(keys->tolerance, 180) / (4 * SN_DEGREES), &sine, &cosine);
    return keys->rotation ? 2 * sine : keys->tolerance;
}

static void find_slopes(const SinewKeys *keys) {
    float still = HOLD * allowed(keys);
    for (int key = 0; key < keys->count; key++) {
        int before = i_max(key - 1, 0), after = i_min(key + 1, keys->count - 1);
        Quat a = value_at(keys->values, keys, before), b = value_at(keys->values, keys, after),
             own = value_at(keys->values, keys, key);
        bool holds = before == after || (before < key && distance_between(a, own) <= still) ||
                     (key < after && distance_between(own, b) <= still);
        float rate = holds ? 0 : 1 / (keys->times[after] - keys->times[before]);
        const float slope[] = {b.x - a.x, b.y - a.y, b.z - a.z, b.w - a.w};
        for (int i = 0; i < keys->width; i++)
            keys->slopes[(size_t)key * (size_t)keys->width + (size_t)i] = slope[i] * rate;
    }
}

static Quat between(const SinewKeys *keys, int first, int last, int key) {
    Quat a = value_at(keys->values, keys, first), b = value_at(keys->values, keys, last);
    float span = keys->times[last] - keys->times[first], t = (keys->times[key] - keys->times[first]) / span,
          s = 1 - t;
    Quat change = q_add(b, q_scale(a, -1));
    if (!keys->slopes)
        return keys->rotation ? q_slerp(a, b, t) : q_add(a, q_scale(change, t));
    Quat bend = q_add(q_scale(value_at(keys->slopes, keys, first), s * s * t * span),
                      q_scale(value_at(keys->slopes, keys, last), -s * t * t * span));
    Quat value = q_add(q_add(a, q_scale(change, t * t * (1 + 2 * s))), bend);
    return keys->rotation ? q_unit(value) : value;
}

static bool spans(const SinewKeys *keys, int first, int last, float most) {
    for (int key = first + 1; key < last; key++) {
        if (!(distance_between(between(keys, first, last, key), value_at(keys->values, keys, key)) <= most))
            return false;
    }
    return true;
}

/* The furthest key, up to `limit`, that a curve from `first` reaches. Long spans grow by leaps, or a long
 * hold would take time by the square of its length. */
static int reach_from(const SinewKeys *keys, int first, int limit, float most) {
    int best = first + 1;
    for (int last = best, misses = 0; last < limit && misses < PATIENCE;) {
        last += i_min(1 + (last - first) / LONGEST_CRAWL * PATIENCE, limit - last);
        bool fits = spans(keys, first, last, most);
        best = fits ? last : best;
        misses = fits ? 0 : misses + 1;
    }
    return best;
}

static int reduce(const SinewKeys *keys) {
    if (keys->slopes)
        find_slopes(keys);
    keys->kept[0] = keys->kept[keys->count - 1] = true;
    float most = allowed(keys);
    int count = 1;
    for (int key = 0, pinned = 0; key < keys->count - 1; count++) {
        while (pinned <= key || !keys->kept[pinned])
            pinned++;
        key = reach_from(keys, key, pinned, most);
        keys->kept[key] = true;
    }
    return count;
}

static bool check(const SinewKeys *keys, SinewError *error) {
    if (keys->count < 1 || !keys->times || !keys->values || !keys->kept)
        return sn_fail(error, SINEW_ERROR_INPUT, "the keys need a count above 0, times, values and `kept`");
    if (keys->width < (keys->rotation ? 4 : 1) || keys->width > 4)
        return sn_fail(error, SINEW_ERROR_INPUT, "the keys' width is %d; give 1 to 4, and 4 for a rotation",
                       keys->width);
    if (!isfinite(keys->tolerance) || keys->tolerance < 0)
        return sn_fail(error, SINEW_ERROR_INPUT, "the tolerance must be finite and not negative");
    for (int key = 0; key < keys->count; key++) {
        if (!isfinite(keys->times[key]) || !q_finite(value_at(keys->values, keys, key)))
            return sn_fail(error, SINEW_ERROR_INPUT, "key %d is not finite", key);
        if (key > 0 && keys->times[key] <= keys->times[key - 1])
            return sn_fail(error, SINEW_ERROR_INPUT, "key %d is not later than the one before it", key);
    }
    return true;
}

int sinew_keys_reduce(const SinewKeys *given, SinewError *error) {
    SinewKeys keys = {0};
    if (!sn_read_sized(&keys, sizeof keys, given, SN_SIZE_THROUGH(SinewKeys, slopes), "SinewKeys", error) ||
        !check(&keys, error))
        return -1;
    FloatMode host = sn_float_mode_enter();
    int count = reduce(&keys);
    sn_float_mode_leave(host);
    return count;
}
