/* Godot's Transform3D, and the way between it and Sinew's types. Vector3 and Quaternion are laid out as
 * Sinew's. */
#ifndef GODOT_ENGINE_XFORM_H
#define GODOT_ENGINE_XFORM_H

#include <sinew/base.h>

typedef struct Xform {
    SinewVec3 rows[3], origin;
} Xform;

#define XFORM_IDENTITY ((Xform){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}})

static inline SinewVec3 to_vec3(SinewPoint point) {
    return (SinewVec3){(float)point.x, (float)point.y, (float)point.z};
}

static inline SinewPoint to_point(SinewVec3 vector) {
    return (SinewPoint){vector.x, vector.y, vector.z};
}

static inline float dot(SinewVec3 a, SinewVec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* a + b * scale */
static inline SinewVec3 along(SinewVec3 a, SinewVec3 b, float scale) {
    return (SinewVec3){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static inline SinewVec3 scaled(SinewVec3 vector, float scale) {
    return (SinewVec3){vector.x * scale, vector.y * scale, vector.z * scale};
}

float length_of(SinewVec3 vector);
float distance_between(SinewVec3 a, SinewVec3 b);
bool is_finite(SinewVec3 vector);

SinewVec3 xform_axis(const Xform *xform, int axis);
SinewVec3 xform_point(const Xform *xform, SinewVec3 point);
float xform_determinant(const Xform *xform);
/* First `inner`, then `outer`. */
Xform xform_product(Xform outer, Xform inner);
Xform xform_inverse(Xform xform);
/* Whether it scales every direction alike, to within a hundredth. */
bool xform_is_even(const Xform *xform);

Xform xform_of_transform(const SinewTransform *transform);
Xform xform_of_placement(const SinewPlacement *placement);
/* Both drop any shear. A mirror becomes a scale that is negative on every axis, as in Godot. */
SinewTransform transform_of_xform(const Xform *xform);
SinewPlacement placement_of_xform(const Xform *xform);

#endif
