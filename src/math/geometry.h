/* Maths on plain floats: f_ numbers, v3_ vectors, q_ quaternions, m_ matrices. wide.h has the same for lanes.
 */
#ifndef SN_MATH_GEOMETRY_H
#define SN_MATH_GEOMETRY_H

#include "math/scalar.h"

#include <sinew/base.h>

typedef SinewVec3 Vec3;
typedef SinewQuat Quat;
typedef SinewTransform Transform;
typedef SinewMatrix Matrix;

#define Real float
#define Mask int
#define M(function) function
#define T(type) type
#include "math/functions.inl"
#include "math/geometry.inl"
#undef Real
#undef Mask
#undef M
#undef T

SN_INLINE Transform transform_identity(void) {
    return (Transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
}

SN_INLINE bool v3_finite(Vec3 a) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

SN_INLINE bool q_finite(Quat q) {
    return v3_finite(q_vector(q)) && isfinite(q.w);
}

SN_INLINE bool transform_finite(const Transform *t) {
    return v3_finite(t->translation) && q_finite(t->rotation) && v3_finite(t->scale);
}

#endif
