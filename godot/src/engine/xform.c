#include "engine/xform.h"

#include <math.h>

#define EVEN_ENOUGH 0.02f /* of a squared length */

float length_of(SinewVec3 vector) {
    return sqrtf(dot(vector, vector));
}

float distance_between(SinewVec3 a, SinewVec3 b) {
    return length_of(along(a, b, -1));
}

bool is_finite(SinewVec3 vector) {
    return isfinite(dot(vector, vector));
}

static SinewVec3 cross(SinewVec3 a, SinewVec3 b) {
    return (SinewVec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static SinewVec3 turned(const Xform *xform, SinewVec3 vector) {
    return (SinewVec3){dot(xform->rows[0], vector), dot(xform->rows[1], vector), dot(xform->rows[2], vector)};
}

static Xform with_axes(SinewVec3 x, SinewVec3 y, SinewVec3 z, SinewVec3 origin) {
    return (Xform){{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}, origin};
}

SinewVec3 xform_axis(const Xform *xform, int axis) {
    return turned(xform, (SinewVec3){axis == 0, axis == 1, axis == 2});
}

SinewVec3 xform_point(const Xform *xform, SinewVec3 point) {
    return along(xform->origin, turned(xform, point), 1);
}

float xform_determinant(const Xform *xform) {
    return dot(xform->rows[0], cross(xform->rows[1], xform->rows[2]));
}

Xform xform_product(Xform outer, Xform inner) {
    return with_axes(turned(&outer, xform_axis(&inner, 0)), turned(&outer, xform_axis(&inner, 1)),
                     turned(&outer, xform_axis(&inner, 2)), xform_point(&outer, inner.origin));
}

Xform xform_inverse(Xform xform) {
    const SinewVec3 *rows = xform.rows;
    float scale = 1 / xform_determinant(&xform);
    Xform inverse = with_axes(scaled(cross(rows[1], rows[2]), scale), scaled(cross(rows[2], rows[0]), scale),
                              scaled(cross(rows[0], rows[1]), scale), (SinewVec3){0});
    inverse.origin = scaled(turned(&inverse, xform.origin), -1);
    return inverse;
}

bool xform_is_even(const Xform *xform) {
    float square = dot(xform->rows[0], xform->rows[0]);
    for (int i = 0; i < 3; i++) {
        SinewVec3 row = xform->rows[i];
        if (!(fabsf(dot(row, row) - square) + fabsf(dot(row, xform->rows[(i + 1) % 3])) <=
              EVEN_ENOUGH * square))
            return false;
    }
    return true;
}

static SinewVec3 rotated(SinewQuat rotation, SinewVec3 vector) {
    SinewVec3 axis = {rotation.x, rotation.y, rotation.z};
    return along(vector, cross(axis, along(cross(axis, vector), vector, rotation.w)), 2);
}

Xform xform_of_transform(const SinewTransform *transform) {
    SinewQuat rotation = transform->rotation;
    SinewVec3 scale = transform->scale;
    return with_axes(rotated(rotation, (SinewVec3){scale.x, 0, 0}),
                     rotated(rotation, (SinewVec3){0, scale.y, 0}),
                     rotated(rotation, (SinewVec3){0, 0, scale.z}), transform->translation);
}

Xform xform_of_placement(const SinewPlacement *placement) {
    float scale = placement->scale;
    return xform_of_transform(
        &(SinewTransform){to_vec3(placement->position), placement->rotation, {scale, scale, scale}});
}

/* From unit axes at right angles. Each candidate is the answer times one of its own parts, so the longest is
 * the most exact. */
static SinewQuat rotation_of(SinewVec3 x, SinewVec3 y, SinewVec3 z) {
    SinewQuat candidates[] = {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                              {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                              {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                              {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    SinewQuat best = {0, 0, 0, 1};
    float longest = 0;
    for (int i = 0; i < 4; i++) {
        SinewQuat q = candidates[i];
        float length = sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
        if (length > longest) {
            longest = length;
            best = (SinewQuat){q.x / length, q.y / length, q.z / length, q.w / length};
        }
    }
    return best;
}

SinewTransform transform_of_xform(const Xform *xform) {
    SinewVec3 x = xform_axis(xform, 0), y = xform_axis(xform, 1), z = xform_axis(xform, 2);
    float sign = xform_determinant(xform) < 0 ? -1 : 1;
    SinewVec3 scale = scaled((SinewVec3){length_of(x), length_of(y), length_of(z)}, sign);
    x = scaled(x, 1 / scale.x);
    y = along(y, x, -dot(x, y));
    y = scaled(y, sign / length_of(y));
    return (SinewTransform){xform->origin, rotation_of(x, y, cross(x, y)), scale};
}

SinewPlacement placement_of_xform(const Xform *xform) {
    SinewTransform parts = transform_of_xform(xform);
    return (SinewPlacement){to_point(parts.translation), parts.rotation, parts.scale.y};
}
