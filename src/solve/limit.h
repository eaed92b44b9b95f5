/* Joint limits in the form that solvers use. A rotation is rest * swing * twist, the twist being about
 * `axis`. */
#ifndef SN_SOLVE_LIMIT_H
#define SN_SOLVE_LIMIT_H

#include "solve/aim.h"

#include <sinew/solve.h>

#define SN_NO_LIMIT 1e6f /* radians */

typedef enum JointKind { JOINT_FREE, JOINT_HINGE, JOINT_BALL, JOINT_FIXED } JointKind;

/* Angles are in radians. */
typedef struct JointLimit {
    JointKind kind;
    Quat rest, preferred; /* local rotations */
    Vec3 axis;            /* unit, in the joint's own axes */
    Vec3 outer_axis;      /* the same in its parent's, at rest */
    Quat half_turned;     /* `rest`, turned half way round the axis */
    float low, high;      /* of the twist, which is a hinge's whole turn */
    float cone;           /* the largest swing */
    float soft;
    float mobility; /* 1 less the stiffness */
    float side;     /* the way that a hinge would rather bend: 1, -1, or 0 for either */
} JointLimit;

/* A joint with no limit. */
JointLimit sn_limit_free(Quat rest);
/* The error does not name the joint. */
bool sn_limit_compile(JointLimit *limit, const SinewLimit *given, SinewError *error);

typedef struct WAngles {
    Wide twist, swing;
    WVec3 swing_axis; /* unit, at right angles to the limit's axis */
} WAngles;

typedef struct WRange {
    Wide low, high, cone;
} WRange;

SN_INLINE bool limit_bounds(const JointLimit *limit) {
    return limit && (limit->kind == JOINT_HINGE || limit->kind == JOINT_BALL);
}

SN_INLINE WRange wlimit_range(const JointLimit *limit, float margin) {
    return (WRange){wf_splat(limit->low - margin), wf_splat(limit->high + margin),
                    wf_splat(limit->cone + margin)};
}

/* The twist is counted from the middle of its range, so that a joint outside goes to the nearer end. */
static inline WAngles wlimit_measure(const JointLimit *limit, WQuat rotation) {
    WVec3 axis = wv3_splat(limit->axis);
    WQuat turn = wq_mul(wq_splat(q_inverse(limit->rest)), rotation);
    Wide twist = 2.0f * wf_atan2(wv3_dot(wq_vector(turn), axis), turn.w);
    twist = twist - 2 * SN_PI * wf_round((twist - (limit->low + limit->high) / 2) * (0.5f / SN_PI));
    if (limit->kind == JOINT_HINGE)
        return (WAngles){twist, wf_splat(0), wv3_zero()};
    WVec3 swing = wv3_reject(wq_to_turn(wq_mul(turn, wq_inverse(wq_twist(turn, axis)))), axis);
    return (WAngles){twist, wv3_length(swing), waim_across(swing, axis, wv3_perpendicular(axis))};
}

SN_INLINE WQuat wlimit_twisted(const JointLimit *limit, Wide twist) {
    Wide sine, cosine;
    wf_sincos(0.5f * twist, &sine, &cosine);
    return wq_add(wq_scale(wq_splat(limit->rest), cosine), wq_scale(wq_splat(limit->half_turned), sine));
}

static inline WQuat wlimit_rotation(const JointLimit *limit, const WAngles *angles) {
    WQuat twisted = wlimit_twisted(limit, angles->twist);
    if (limit->kind == JOINT_HINGE)
        return twisted;
    return wq_mul(wq_about(wq_rotate(wq_splat(limit->rest), angles->swing_axis), angles->swing), twisted);
}

SN_INLINE WAngles wlimit_clamp(WAngles angles, const WRange *range) {
    angles.twist = wf_clamp(angles.twist, range->low, range->high);
    angles.swing = wf_min(angles.swing, range->cone);
    return angles;
}

/* How far a joint goes beyond a limit that it would pass by `excess`: level with it at first, and at rest at
 * `soft`, which an excess of twice that brings. */
SN_INLINE Wide wlimit_overshoot(Wide excess, float soft) {
    excess = wf_clamp(excess, wf_splat(0), wf_splat(2 * soft));
    return soft > 0 ? excess - excess * excess * (0.25f / soft) : excess;
}

/* The range, widened by as much of its softness as these angles earn. */
static inline WRange wlimit_eased_range(const JointLimit *limit, const WAngles *angles) {
    return (WRange){limit->low - wlimit_overshoot(limit->low - angles->twist, limit->soft),
                    limit->high + wlimit_overshoot(angles->twist - limit->high, limit->soft),
                    limit->cone + wlimit_overshoot(angles->swing - limit->cone, limit->soft)};
}

/* What a joint that stood at `before` makes of a new rotation. The limit may be NULL. */
static inline WQuat wlimit_apply(const JointLimit *limit, WQuat before, WQuat rotation) {
    if (!limit_bounds(limit))
        return limit && limit->kind == JOINT_FIXED ? before : rotation;
    WAngles angles = wlimit_measure(limit, rotation);
    WRange range = wlimit_eased_range(limit, &angles);
    angles = wlimit_clamp(angles, &range);
    return wlimit_rotation(limit, &angles);
}

/* A blend that stays inside a limit that both ends are inside, where a slerp could cut through the gap of a
 * wide hinge. Gives its ends bit for bit. */
static inline WQuat wlimit_blend(const JointLimit *limit, WQuat from, WQuat to, Wide weight) {
    WQuat blend = wq_blend(from, to, weight);
    WideMask partial = (weight > 0.0f) & (weight < 1.0f);
    if (!limit_bounds(limit) || limit->high >= SN_NO_LIMIT || !wf_any(partial))
        return blend;
    WAngles start = wlimit_measure(limit, from), angles = wlimit_measure(limit, to);
    WideMask long_way = partial & (wf_abs(angles.twist - start.twist) > SN_PI);
    WVec3 swing = wv3_lerp(wv3_scale(start.swing_axis, start.swing),
                           wv3_scale(angles.swing_axis, angles.swing), weight);
    angles = (WAngles){wf_lerp(start.twist, angles.twist, weight), wv3_length(swing), wv3_unit(swing)};
    return wq_select(long_way, wlimit_rotation(limit, &angles), blend);
}

#endif
