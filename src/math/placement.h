/* Between the world's doubles and floats relative to a placement. */
#ifndef SN_MATH_PLACEMENT_H
#define SN_MATH_PLACEMENT_H

#include "math/geometry.h"

SN_INLINE Vec3 point_sub(SinewPoint a, SinewPoint b) {
    return v3((float)(a.x - b.x), (float)(a.y - b.y), (float)(a.z - b.z));
}

SN_INLINE SinewPoint point_add(SinewPoint a, Vec3 b) {
    return (SinewPoint){a.x + (double)b.x, a.y + (double)b.y, a.z + (double)b.z};
}

SN_INLINE bool point_finite(SinewPoint a) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

SN_INLINE SinewPlacement placement_identity(void) {
    return (SinewPlacement){.rotation = {0, 0, 0, 1}, .scale = 1};
}

/* Leaves the padding alone, which an assignment would fill from the stack. Snapshots are compared by byte. */
SN_INLINE void placement_store(SinewPlacement *to, SinewPlacement from) {
    to->position = from.position;
    to->rotation = from.rotation;
    to->scale = from.scale;
}

SN_INLINE bool placement_valid(const SinewPlacement *p) {
    return point_finite(p->position) && q_finite(p->rotation) && q_dot(p->rotation, p->rotation) > SN_TINY &&
           isfinite(p->scale) && p->scale > 0;
}

SN_INLINE SinewPoint placement_to_world(const SinewPlacement *p, Vec3 local) {
    return point_add(p->position, v3_scale(q_rotate(p->rotation, local), p->scale));
}

SN_INLINE Vec3 placement_to_local(const SinewPlacement *p, SinewPoint world) {
    return v3_scale(q_unrotate(p->rotation, point_sub(world, p->position)), 1 / p->scale);
}

/* The matrix from the space of `from` to the space of `to`. */
static inline Matrix placement_between(const SinewPlacement *from, const SinewPlacement *to) {
    float scale = from->scale / to->scale;
    Transform relative = {placement_to_local(to, from->position),
                          q_mul(q_inverse(to->rotation), from->rotation), v3(scale, scale, scale)};
    return m_from_transform(&relative);
}

/* Where `rider` ends up when what it rides on moves from `from` to `to`. */
static inline SinewPlacement placement_carry(const SinewPlacement *rider, const SinewPlacement *from,
                                             const SinewPlacement *to) {
    Quat turn = q_mul(to->rotation, q_inverse(from->rotation));
    return (SinewPlacement){placement_to_world(to, placement_to_local(from, rider->position)),
                            q_unit(q_mul(turn, rider->rotation)), rider->scale * to->scale / from->scale};
}

#endif
