/* Turns that point one direction along another, and the blending of what they give. */
#ifndef SN_SOLVE_AIM_H
#define SN_SOLVE_AIM_H

#include "math/wide.h"

/* The shortest turn between two vectors of any length, or none when either is zero. Opposites get a half turn
 * about the part of `spare` that is at right angles to them, which keeps a flat chain in its plane. */
static inline WQuat waim(WVec3 from, WVec3 to, WVec3 spare) {
    WideMask both = (wv3_dot(from, from) > SN_TINY) & (wv3_dot(to, to) > SN_TINY);
    WVec3 start = wv3_unit(from), half = wv3_add(start, wv3_unit(to));
    Wide squared = wv3_dot(half, half);
    WQuat arc = wq_unit(wq_make(wv3_cross(start, half), squared * 0.5f));
    WideMask opposite = squared < 1e-10f;
    if (wf_any(opposite)) {
        WVec3 axis = wv3_unit_or(wv3_reject(spare, start), wv3_perpendicular(start));
        arc = wq_select(opposite, wq_make(axis, wf_splat(0)), arc);
    }
    return wq_select(both, arc, wq_identity());
}

/* Where the shortest turn between two unit vectors takes `side`, which is at right angles to the first. A
 * half turn goes about `side` cross `from`. */
SN_INLINE WVec3 waim_carry(WVec3 side, WVec3 from, WVec3 to) {
    WVec3 half = wv3_add(from, to);
    Wide squared = wv3_dot(half, half);
    Wide along = -2.0f * wv3_dot(half, side) / wf_max(squared, wf_splat(1e-10f));
    return wv3_select(squared > 1e-10f, wv3_add_scaled(side, half, along), wv3_negate(side));
}

/* The direction of the part of `a` at right angles to a unit axis; `fallback` where rounding would decide it.
 */
SN_INLINE WVec3 waim_across(WVec3 a, WVec3 axis, WVec3 fallback) {
    WVec3 across = wv3_reject(a, axis);
    WideMask clear = wv3_dot(across, across) > wf_max(wv3_dot(a, a) * 1e-9f, wf_splat(SN_TINY));
    return wv3_select(clear, wv3_unit(wv3_reject(across, axis)), fallback);
}

/* `yes` or `no` by arithmetic. At width 1 a select is a branch, and these cannot be predicted. */
SN_INLINE WQuat wq_pick(WideMask mask, WQuat yes, WQuat no) {
    int32_t bits[SN_WIDTH];
    Wide one;
    memcpy(bits, &mask, sizeof bits);
    for (int lane = 0; lane < SN_WIDTH; lane++)
        bits[lane] = -(bits[lane] & 1) & 0x3f800000; /* 1.0f */
    memcpy(&one, bits, sizeof one);
    return wq_add(wq_scale(yes, one), wq_scale(no, 1.0f - one));
}

/* The turn that takes one pair of unit vectors at right angles to another. Its length is from 2 to 4. */
SN_INLINE WQuat waim_frame(WVec3 from, WVec3 from_side, WVec3 to, WVec3 to_side) {
    WVec3 third = wv3_cross(from, from_side);
    WMatrix onto = {to, to_side, wv3_cross(to, to_side), wv3_zero()};
    WVec3 x = wm_vector(&onto, wv3(from.x, from_side.x, third.x));
    WVec3 y = wm_vector(&onto, wv3(from.y, from_side.y, third.y));
    WVec3 z = wm_vector(&onto, wv3(from.z, from_side.z, third.z));
    /* As in q_from_axes. */
    WQuat by_w = {y.z - z.y, z.x - x.z, x.y - y.x, 1.0f + x.x + y.y + z.z};
    WQuat by_x = {1.0f + x.x - y.y - z.z, x.y + y.x, z.x + x.z, by_w.x};
    WQuat by_y = {by_x.y, 1.0f - x.x + y.y - z.z, y.z + z.y, by_w.y};
    WQuat by_z = {by_x.z, by_y.z, 1.0f - x.x - y.y + z.z, by_w.z};
    return wq_pick(z.z < 0.0f, wq_pick(x.x > y.y, by_x, by_y), wq_pick(x.x < -y.y, by_z, by_w));
}

/* A slerp that gives `from` at weight 0 and `to` at weight 1, bit for bit. */
static inline WQuat wq_blend(WQuat from, WQuat to, Wide weight) {
    WideMask partial = (weight > 0.0f) & (weight < 1.0f);
    WQuat end = wq_select(weight > 0.0f, to, from);
    return wf_any(partial) ? wq_select(partial, wq_slerp(from, to, weight), end) : end;
}

SN_INLINE WVec3 wv3_blend(WVec3 from, WVec3 to, Wide weight) {
    return wv3_select(weight >= 1.0f, to, wv3_select(weight > 0.0f, wv3_lerp(from, to, weight), from));
}

/* Radians, 0 to pi. */
static inline Wide wq_angle_between(WQuat a, WQuat b) {
    WQuat turn = wq_mul(wq_inverse(a), b);
    return 2.0f * wf_atan2(wv3_length(wq_vector(turn)), wf_abs(turn.w));
}

/* The rotation that a child of `parent` needs to show `rotation`, as m_rotation measures it. Exact under
 * mirrors and uneven scale. Takes the parent's inverse. */
static inline WQuat waim_rotation_within(const WMatrix *inverse, WQuat rotation) {
    WMatrix wanted = wm_rigid(rotation, wv3_zero());
    WMatrix local = wm_mul(inverse, &wanted);
    return wm_rotation(&local);
}

/* The local rotation that gives a joint with this scale `rotation`, in the space that `parent` leads to. */
static inline WQuat waim_orient(const WMatrix *parent, WVec3 scale, WQuat rotation) {
    WMatrix inverse = wm_inverse(parent);
    WQuat local = waim_rotation_within(&inverse, rotation);
    WideMask mirrored = (scale.x < 0.0f) | (scale.y < 0.0f) | (scale.z < 0.0f);
    if (!wf_any(mirrored))
        return local;
    WMatrix own = wm_from_transform(&(WTransform){wv3_zero(), wq_identity(), scale});
    return wq_select(mirrored, wq_mul(local, wq_inverse(wm_rotation(&own))), local);
}

#endif
