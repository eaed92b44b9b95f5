/* A limb as two bones in the space of its elbow's parent, where the hinge and its limit stay still. */
#ifndef SN_SOLVE_LIMB_BONES_H
#define SN_SOLVE_LIMB_BONES_H

#include "solve/limb.h"
#include "solve/two_bone.h"

typedef struct WLimbBones {
    WMatrix outward; /* from that space to the root's parent's */
    WVec3 upper;
    WVec3 forearm; /* the lower bone before the elbow's rotation */
} WLimbBones;

SN_INLINE WLimbBones wlimb_bones(const Limb *limb, const WTransform *joints) {
    const WTransform *middle = &joints[limb->middle];
    WLimbBones bones = {wrun_matrix(joints, limb->middle), middle->translation,
                        wv3_mul(middle->scale, wrun_tip(middle + 1, limb->count - limb->middle - 1))};
    if (limb->middle > 1) {
        WMatrix inward = wm_inverse(&bones.outward);
        bones.upper =
            wv3_add(bones.upper, wm_vector(&inward, wv3_sub(bones.outward.origin, joints[0].translation)));
    }
    return bones;
}

SN_INLINE bool limb_is_hinged(const Limb *limb) {
    return limb->middle_limit && limb->middle_limit->kind == JOINT_HINGE;
}

/* The bones that the elbow's turn acts on, and its hinge. A limit's axis may be askew to the limb: then they
 * are the bones' shadows on its plane. */
SN_INLINE WHinge wlimb_hinge(const Limb *limb, WVec3 upper, WVec3 lower, WBones *bones) {
    WVec3 axis = wv3_splat(limb->hinge);
    if (!limb_is_hinged(limb)) {
        *bones = wbones(upper, lower);
        return wbones_hinge(bones, axis, limb->hinge_trusted, limb->ignored_sine);
    }
    *bones = wbones(wv3_reject(upper, axis), wv3_reject(lower, axis));
    WideMask against = wv3_dot(wv3_cross(bones->upper, bones->lower), axis) < -1e-3f;
    if (limb->two_way)
        return (WHinge){wv3_select(against, wv3_negate(axis), axis), bones->upper_length < 0.0f};
    return (WHinge){axis, against};
}

typedef struct WChord {
    WVec3 along; /* unit, from the root to the tip */
    WVec3 side;  /* unit, at right angles to it: where the elbow points */
} WChord;

/* A chord of any length but zero, from the root to the tip; a folded limb's is that which it would open
 * along. */
SN_INLINE WVec3 wlimb_span(WVec3 upper, WVec3 lower, const WBones *bones, WVec3 hinge) {
    WVec3 span = wv3_add(upper, lower);
    return wv3_select(wv3_dot(span, span) > SN_TINY, span, wv3_cross(hinge, bones->upper));
}

/* In the space of the root's parent. */
SN_INLINE WChord wlimb_chord(const WLimbBones *bones, WVec3 chord, WVec3 hinge) {
    WVec3 along = wm_vector(&bones->outward, chord),
          side = wm_vector(&bones->outward, wv3_cross(chord, hinge));
    Wide squared = wv3_dot(along, along);
    side = wv3_add_scaled(side, along, -wv3_dot(side, along) / squared);
    Wide side_squared = wv3_dot(side, side);
    WChord found = {wv3_scale(along, 1.0f / wf_sqrt(squared)), wv3_scale(side, 1.0f / wf_sqrt(side_squared))};
    WideMask lost = wf_not((squared > SN_TINY) & (side_squared > SN_TINY));
    if (wf_any(lost)) {
        found.along = wv3_select(squared > SN_TINY, found.along, wv3_splat(v3(0, 1, 0)));
        found.side = wv3_select(lost, wv3_perpendicular(found.along), found.side);
    }
    return found;
}

/* The square of the factor by which a chord grows on the way out. */
SN_INLINE Wide wlimb_squared_scale(const WLimbBones *bones, WVec3 chord) {
    WVec3 outer = wm_vector(&bones->outward, chord);
    return wv3_dot(outer, outer) / wv3_dot(chord, chord);
}

#endif
