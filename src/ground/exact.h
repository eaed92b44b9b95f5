/* Vectors of doubles, for what the ground must get right on a triangle kilometres wide. */
#ifndef SN_GROUND_EXACT_H
#define SN_GROUND_EXACT_H

#include "math/geometry.h"

typedef SinewPoint Exact;

SN_INLINE Exact exact_from(Vec3 a) {
    return (Exact){a.x, a.y, a.z};
}

SN_INLINE Vec3 exact_rounded(Exact a) {
    return v3((float)a.x, (float)a.y, (float)a.z);
}

SN_INLINE Exact exact_add(Exact a, Exact b) {
    return (Exact){a.x + b.x, a.y + b.y, a.z + b.z};
}

SN_INLINE Exact exact_sub(Exact a, Exact b) {
    return (Exact){a.x - b.x, a.y - b.y, a.z - b.z};
}

SN_INLINE Exact exact_scale(Exact a, double s) {
    return (Exact){a.x * s, a.y * s, a.z * s};
}

SN_INLINE double exact_dot(Exact a, Exact b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

SN_INLINE Exact exact_cross(Exact a, Exact b) {
    return (Exact){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Out of a triangle's front, and twice its area long. */
SN_INLINE Exact exact_face(Exact a, Exact b, Exact c) {
    return exact_cross(exact_sub(b, a), exact_sub(c, a));
}

SN_INLINE Exact exact_unit(Exact a) {
    return exact_scale(a, 1 / sqrt(exact_dot(a, a)));
}

/* False for NaN. */
SN_INLINE bool exact_within(Exact a, double limit) {
    return fabs(a.x) <= limit && fabs(a.y) <= limit && fabs(a.z) <= limit;
}

#endif
