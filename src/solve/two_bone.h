/* The exact solution for two bones, on vectors alone. limb.h applies it to joints.
 *
 * `upper` runs from the root to the elbow and `lower` from the elbow to the tip. A hinge is a unit vector at
 * right angles to `upper`, about which a right-handed turn bends the elbow more. */
#ifndef SN_SOLVE_TWO_BONE_H
#define SN_SOLVE_TWO_BONE_H

#include "solve/pole.h"

#define SN_STRAIGHT_SINE 0.01f    /* under this bend, a pose says little about its hinge */
#define SN_OVERSTRETCH_SINE 0.26f /* 15 degrees: a bend the wrong way up to this is a locked joint */

typedef struct WBones {
    WVec3 upper, lower; /* unit */
    Wide upper_length, lower_length;
} WBones;

typedef struct WHinge {
    WVec3 axis;
    WideMask overstretched; /* the pose is bent a little against it */
} WHinge;

typedef struct WBend {
    WQuat turn;  /* of the lower bone; not of unit length */
    WVec3 chord; /* along the line from the root to the tip after it; never zero */
} WBend;

/* A bone of no length takes the other's direction. */
SN_INLINE WBones wbones(WVec3 upper, WVec3 lower) {
    WBones bones = {.upper_length = wv3_length(upper), .lower_length = wv3_length(lower)};
    bones.upper = wv3_scale(upper, 1.0f / bones.upper_length);
    bones.lower = wv3_scale(lower, 1.0f / bones.lower_length);
    WideMask no_upper = bones.upper_length < 1e-15f, no_lower = bones.lower_length < 1e-15f;
    if (wf_any(no_upper | no_lower)) {
        bones.upper =
            wv3_select(no_upper, wv3_select(no_lower, wv3_splat(v3(0, 1, 0)), bones.lower), bones.upper);
        bones.lower = wv3_select(no_lower, bones.upper, bones.lower);
    }
    return bones;
}

/* The pose's own hinge, fading into `hint` as the limb straightens. A `trusted` hint also tells a joint that
 * is locked just past straight from one that bends the other way. A bend whose sine is up to `ignored` counts
 * as none. */
SN_INLINE WHinge wbones_hinge(const WBones *bones, WVec3 hint, bool trusted, float ignored) {
    WVec3 own = wv3_cross(bones->upper, bones->lower);
    Wide sine = wv3_length(own);
    WHinge hinge = {wv3_scale(own, 1.0f / sine), sine < 0.0f};
    WideMask slight = sine < SN_OVERSTRETCH_SINE;
    if (wf_any(slight)) {
        hint = waim_across(hint, bones->upper, wv3_perpendicular(bones->upper));
        Wide agreement = wv3_dot(own, hint);
        if (trusted)
            hinge.overstretched =
                (agreement < -0.7f * sine) & (wv3_dot(bones->upper, bones->lower) > 0.0f) & slight;
        own = wv3_select(hinge.overstretched, wv3_negate(own), own);
        Wide kept = wf_max(sine - ignored, wf_splat(0));
        Wide doubt =
            wf_max((trusted ? SN_STRAIGHT_SINE : SN_STRAIGHT_SINE / 10) + ignored - kept, wf_splat(0));
        own = wv3_add_scaled(wv3_scale(own, kept / wf_max(sine, wf_splat(SN_TINY))), hint, doubt);
        hinge.axis = wv3_select(slight, waim_across(own, bones->upper, hint), hinge.axis);
    }

    return hinge;
}

/* Bends the elbow until the tip is `distance` from the root, or as near to that as it comes. */
SN_INLINE WBend wbones_bend(const WBones *bones, const WHinge *hinge, Wide distance) {
    /* The law of cosines for half the angle, in factors, is accurate both straight and folded. */
    Wide sum = bones->upper_length + bones->lower_length, gap = bones->upper_length - bones->lower_length;
    distance = wf_clamp(distance, wf_abs(gap), sum);
    Wide open = (sum - distance) * (sum + distance), shut = (distance - gap) * (distance + gap);
    WideMask bends = open + shut > SN_TINY;
    Wide scale = 1.0f / wf_max(open + shut, wf_splat(SN_TINY));
    Wide sine = wf_sqrt(open * scale), cosine = wf_select(bends, wf_sqrt(shut * scale), wf_splat(1));

    /* Straighten first, since the pose may be slightly out of the hinge's plane. */
    WVec3 half = wv3_add(bones->lower, bones->upper);
    Wide squared = wv3_dot(half, half);
    WQuat straighten = wq_select(squared > 1e-10f, wq_make(wv3_cross(bones->lower, half), squared * 0.5f),
                                 wq_make(hinge->axis, wf_splat(0)));
    if (wf_any(hinge->overstretched)) {
        /* A locked joint stays locked until it has to bend further than it is. */
        WideMask locked = hinge->overstretched & (sine < wv3_length(wq_vector(wq_unit(straighten))) + 1e-3f);
        sine = wf_select(locked, -sine, sine);
    }

    WVec3 inward = wv3_cross(hinge->axis, bones->upper);
    Wide twice = 2.0f * bones->lower_length * cosine;
    WVec3 chord = wv3_add_scaled(wv3_scale(bones->upper, gap + twice * cosine), inward, twice * sine);
    return (WBend){wq_mul(wq_make(wv3_scale(hinge->axis, sine), cosine), straighten),
                   wv3_select(wv3_dot(chord, chord) > 1e-12f * sum * sum + SN_TINY, chord, inward)};
}

/* Shortens a distance within the last `share` of the reach, so that the limb nears straight and never snaps.
 */
SN_INLINE Wide wbones_soften(Wide distance, Wide reach, Wide share) {
    Wide zone = reach * share, start = reach - zone;
    WideMask inside = (zone > 0.0f) & (distance > start);
    if (!wf_any(inside))
        return distance;
    Wide depth = wf_max(distance - start, wf_splat(0)) / wf_max(zone, wf_splat(SN_TINY));
    return wf_select(inside, start + zone * wf_approach(depth), distance);
}

typedef struct WTwoBoneTurns {
    WQuat middle; /* turns the lower bone about the elbow, first */
    WQuat root;   /* then turns both bones about the root */
} WTwoBoneTurns;

/* The whole solution in one rigid space, with the root at the origin. The elbow points at `pole`, or keeps
 * its plane when that is zero. `hint` is the hinge of a straight limb. The turns are not of unit length. */
SN_INLINE WTwoBoneTurns wtwo_bone(WVec3 upper, WVec3 lower, WVec3 target, WVec3 pole, WVec3 hint,
                                  bool trusted) {
    WBones bones = wbones(upper, lower);
    WHinge hinge = wbones_hinge(&bones, hint, trusted, 0);
    WBend bend = wbones_bend(&bones, &hinge, wv3_length(target));
    WVec3 bent = wv3_unit(bend.chord), aim = wv3_unit(target), side = waim_across(pole, aim, wv3_zero());
    /* The pose's own chord counts only where the target or the pole gives no direction. */
    if (wf_any(wf_not((wv3_dot(target, target) > SN_TINY) & (wv3_dot(side, side) > 0.5f)))) {
        WVec3 chord = wv3_unit_or(wv3_add(upper, lower), bent);
        WTransform root = {wv3_zero(), wq_identity(), wv3_splat(v3(1, 1, 1))};
        WPole toward = {wv3_dot(pole, pole) > 0.0f, pole, wv3_zero()};
        aim = wv3_unit_or(target, chord);
        side = wpole_swivel(&toward, &root, chord, wv3_unit(wv3_cross(chord, hinge.axis)), aim);
    }
    return (WTwoBoneTurns){bend.turn, waim_frame(bent, wv3_cross(bent, hinge.axis), aim, side)};
}

#endif
