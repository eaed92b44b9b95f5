/* A spring's work in lanes. Each lane holds one strand of one character, and a row is a bone of each. */
#ifndef SN_SPRING_LANES_H
#define SN_SPRING_LANES_H

#include "math/wide.h"
#include "spring/advance.h"

/* These three mirror Pass, SpringFeel and BoneShape. */
typedef struct WPass {
    WMatrix carry;
    WQuat from_world;
    Wide from, to, skips, fraction, travel, runs, restarts, keeps_step, keeps_carry, weight;
    Wide link_stretch, ground_level;
    WVec3 ground_normal, force, wind;
} WPass;

typedef struct WFeel {
    Wide damping, elasticity, stiffness, mass, gravity_multiply, radius, root_radius, angle_limit;
    WVec3 gravity;
    Wide center_weight;
} WFeel;

typedef struct WBoneShape {
    WQuat rest;
    WVec3 tip;
    Wide inverse_length, damping, elasticity, stiffness, mass, gravity, radius, head_radius, angle_limit;
    WVec3 hinge;
    Wide remeasure;
} WBoneShape;

/* A collider where it is in this pass. */
typedef struct WObstacle {
    WVec3 middle; /* with `bound`, a sphere round it */
    Wide bound;
    WideMask applies;
    WVec3 origin, x, y, z; /* as Collider.place; but a plane's `x` is its normal */
    Wide radius, tail_radius;
    Wide inverse_squared;   /* of a capsule's length */
    WVec3 motion, x_motion; /* in this pass */
    Wide speed;             /* the furthest that it moves */
} WObstacle;

_Static_assert(sizeof(WPass) == sizeof(Pass) * SN_WIDTH, "WPass must mirror Pass");
_Static_assert(sizeof(WFeel) == sizeof(SpringFeel) * SN_WIDTH, "WFeel must mirror SpringFeel");
_Static_assert(sizeof(WBoneShape) == sizeof(BoneShape) * SN_WIDTH, "WBoneShape must mirror BoneShape");
_Static_assert(sizeof(WObstacle) <= SN_OBSTACLE_SCRATCH, "an obstacle must fit its scratch");

/* The strands in hand, and what lasts from row to row. */
typedef struct Bundle {
    WPass pass;
    WFeel feel; /* its gravity is in model space, and multiplied */
    WMatrix anchor, to_anchor, parent;
    WMatrix carry_uncentered, carry_centered; /* from the state to the start of this pass */
    const WMatrix *carry_tip, *carry_motion;  /* each is one of those */
    WVec3 anchor_motion, head_motion;
    WVec3 clear_middle; /* with `clearance`, a sphere that holds no ground */
    Wide clearance;
    const SpringSetup *setup;
    const SinewGround *ground;
    WObstacle *obstacles;
    void *members[SN_WIDTH], *poses[SN_WIDTH], *states[SN_WIDTH], *settings[SN_WIDTH];
    const Strand *strands[SN_WIDTH];
    const SpringBone *bones[SN_WIDTH]; /* of this row; only the first when the lanes hold characters */
    int count;
    bool one_character, vrm, whole_bone, limited;
} Bundle;

/* One row while it is solved, in model space. */
typedef struct WBone {
    WVec3 head, tip;
    WVec3 goal;     /* from the head to where the pose has the tip */
    WVec3 last_tip; /* where the last step left it in the world */
    WVec3 coasting; /* where its speed alone takes it */
    WVec3 hinge;
    Wide length, scale, radius, head_radius;
    Wide half_cone; /* radians */
    WideMask moves, restarts;
} WBone;

SN_INLINE const SpringBone *bundle_bone(const Bundle *bundle, int lane) {
    return bundle->bones[bundle->one_character ? lane : 0];
}

/* The tip, at the bone's length from its head. */
SN_INLINE WVec3 bone_fitted(const WBone *bone, WVec3 tip) {
    WVec3 span = wv3_sub(tip, bone->head);
    Wide squared = wv3_dot(span, span);
    span = wv3_scale(span, bone->length / wf_sqrt(squared));
    WideMask lost = wf_not((squared > SN_TINY) & (squared < 1e36f));
    if (wf_any(lost))
        span = wv3_select(lost, bone->goal, span);
    return wv3_add(bone->head, span);
}

#endif
