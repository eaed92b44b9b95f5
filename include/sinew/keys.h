/* Thinning a baked animation down to the keys that it needs. */
#ifndef SINEW_KEYS_H
#define SINEW_KEYS_H

#include "pose.h"

/* One property over time, such as a joint's rotation. The host owns it and its arrays. */
typedef struct SinewKeys {
    size_t size;
    int count;
    int width;           /* floats in a value: 1 to 4 */
    bool rotation;       /* the values are unit quaternions, each with the sign that is nearer the last */
    const float *times;  /* rising */
    const float *values; /* one for each time */
    float tolerance;     /* a distance between values, or for rotations degrees */
    bool *kept;          /* for each key: set those that must stay, and the others that are needed get set */
    /* With NULL, the kept keys are to be joined as SINEW_LINEAR does. Otherwise they are to be joined by
     * cubic curves, and this gets their slopes, laid out as `values`. A slope beside a hold is zero. */
    float *slopes;
} SinewKeys;

/* Keeps the ends, and enough between them that the curve passes within the tolerance of every key. Returns
 * how many are kept, or -1. */
SINEW_API int sinew_keys_reduce(const SinewKeys *keys, SinewError *error);

/* Shares a distance in model units among a skeleton's channels, so that while each stays within its own
 * tolerance no joint or skin strays by more. Both arrays have channel P of joint J at 3 * J + P, for each
 * SinewChannelPath; `moving` marks those that will be reduced. The bones are taken to keep their rest
 * lengths. */
SINEW_API bool sinew_keys_tolerances(const SinewSkeleton *skeleton, const bool *moving, float distance,
                                     float *tolerances, SinewError *error);

#endif
