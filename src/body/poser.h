/* Moving a humanoid's parts within their ranges. Everything is in model space.
 *
 * No call takes a joint further past its range than it was, and one that asks for the pose that is there
 * leaves it so. The rig's own limits apply as well. */
#ifndef SN_BODY_POSER_H
#define SN_BODY_POSER_H

#include "body/humanoid.h"

typedef struct Poser {
    Tick *tick;
    const Humanoid *body;
    WideMask lanes; /* the others keep their bits */
} Poser;

/* Bounds on each part of a vector. */
typedef struct WBox {
    WVec3 low, high;
} WBox;

typedef struct WLimbPose {
    WVec3 root, middle, end;
    WVec3 hinge;
    WQuat change; /* of the end */
    Wide upper, lower;
    Wide shortest, longest; /* from the root to the end: folded, and straight enough not to snap */
} WLimbPose;

typedef struct WReach {
    WVec3 position;
    WVec3 hinge; /* the way that the middle's hinge should lie, */
    Wide swivel; /* and how far the limb turns to that, from 0 to 1 */
    Wide bound;  /* how far the root's range applies, likewise */
    Wide soften; /* how far it eases into straight, even if the pose is straight; likewise */
} WReach;

WQuat WIDE(sn_poser_change)(const Poser *poser, const BodyJoint *joint);
void WIDE(sn_poser_turn)(const Poser *poser, int joint, WQuat turn);
/* Turns the pelvis about `pivot`, and moves it. The legs go with it. */
void WIDE(sn_poser_move_pelvis)(const Poser *poser, WVec3 pivot, WQuat turn, WVec3 move);
/* The same with the feet left where they are, but for `strides`, one for each. The hips give way where a leg
 * would not reach. */
void WIDE(sn_poser_sway)(const Poser *poser, WQuat turn, WVec3 move, const WVec3 strides[2]);
/* The turns that the spine has left, as radians about the axes of the pelvis's frame. */
WBox WIDE(sn_poser_spine_room)(const Poser *poser);
/* Shares a turn, as axis times radians, among the joints of the spine. */
void WIDE(sn_poser_bend_spine)(const Poser *poser, WVec3 turn);
/* Takes the head towards a change, sharing the turn with the neck. */
void WIDE(sn_poser_turn_head)(const Poser *poser, WQuat change, Wide weight);

void WIDE(sn_poser_read_limb)(const Poser *poser, const BodyLimb *limb, WLimbPose *pose);
void WIDE(sn_poser_reach)(const Poser *poser, const BodyLimb *limb, const WReach *reach);
/* Takes a hand or a foot towards a change. A forearm takes half of its hand's twist. */
void WIDE(sn_poser_turn_end)(const Poser *poser, const BodyLimb *limb, WQuat change, Wide weight);
/* Brings a foot back within its ankle's range, by a share of the way. */
void WIDE(sn_poser_limit_ankle)(const Poser *poser, const BodyLimb *leg, Wide weight);
/* A share of the way from where a wrist is to `goal`. It goes round the shoulder, where a straight line would
 * fold the arm against it. */
WVec3 WIDE(sn_poser_wrist_path)(const Poser *poser, const BodyLimb *arm, WVec3 goal, Wide share);
/* Puts a wrist at `position` with the elbow where a person would have it, for a hand with that change. */
void WIDE(sn_poser_place_hand)(const Poser *poser, const BodyLimb *arm, WVec3 position, WQuat change,
                               Wide swivel, Wide turning);
/* Puts a foot at `position` with that change, whatever the ankle's range. `before` is the leg as it came in.
 */
void WIDE(sn_poser_place_foot)(const Poser *poser, const BodyLimb *leg, const WLimbPose *before,
                               WVec3 position, WQuat change, Wide bound);

SN_INLINE WVec3 poser_position(const Poser *poser, int joint) {
    return tick_model(poser->tick, joint)->origin;
}

SN_INLINE WQuat poser_change(const Poser *poser, const BodyJoint *joint) {
    return WIDE(sn_poser_change)(poser, joint);
}

/* The point between the roots of both arms, or with LEFT_LEG of both legs. */
SN_INLINE WVec3 poser_between(const Poser *poser, LimbId left) {
    const BodyLimb *pair = &poser->body->limbs[left];
    return wv3_lerp(poser_position(poser, pair[0].root.id), poser_position(poser, pair[1].root.id),
                    wf_splat(0.5f));
}

SN_INLINE WVec3 wbox_clamp(const WBox *box, WVec3 a) {
    return wv3(wf_clamp(a.x, box->low.x, box->high.x), wf_clamp(a.y, box->low.y, box->high.y),
               wf_clamp(a.z, box->low.z, box->high.z));
}

/* An angle from -pi to pi, kept within `most`. In the last 80 degrees before it would change sides it comes
 * back to zero, so that it never jumps. */
static inline Wide wf_fold_angle(Wide angle, Wide most) {
    Wide size = wf_abs(angle), zone = wf_clamp(SN_PI - most, wf_splat(1e-6f), wf_splat(80 * SN_RADIANS));
    return wf_select(size > most, wf_sign(angle) * most * wf_smoothstep((SN_PI - size) / zone), angle);
}

/* The turn about the unit axis `up` that a change makes, as -pi to pi. */
SN_INLINE Wide wq_yaw(WQuat change, WVec3 up) {
    return 2.0f * wf_atan2(wv3_dot(wq_vector(change), up) * wf_sign(change.w), wf_abs(change.w));
}

#endif
