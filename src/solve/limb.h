/* Two-bone IK on a run of joints, each the child of the one before, in the space of the first one's parent.
 */
#ifndef SN_SOLVE_LIMB_H
#define SN_SOLVE_LIMB_H

#include "solve/limit.h"
#include "solve/pole.h"

#define SN_LIMB_JOINTS 32 /* the most in a limb, twist joints and plain nodes included */
/* A miss below this share of the reach, or this many radians, is rounding. */
#define SN_REACHED 1e-4f

typedef struct Limb {
    int count, middle;
    Vec3 hinge;         /* that a straight limb bends about, in the space of the middle's parent */
    bool hinge_trusted; /* it comes from the rig, and is no guess */
    float ignored_sine; /* of a bend at rest that the hinge overrules */
    bool two_way;       /* a hinge limit lets the elbow bend to either side */
    const JointLimit *root_limit, *middle_limit, *tip_limit; /* each may be NULL */
} Limb;

typedef struct WLimbGoal {
    WVec3 target;
    WPole pole;
    WQuat rotation;
    Wide weight, rotation_weight, soften, stretch;
} WLimbGoal;

/* Changes the rotations of the root, the middle and the tip, and translations where it stretches. */
void WIDE(sn_limb_solve)(const Limb *limb, WTransform *joints, const WLimbGoal *goal);

/* Where the last of a run of joints is, in the space of the first one's parent. */
SN_INLINE WVec3 wrun_tip(const WTransform *joints, int count) {
    WVec3 tip = joints[count - 1].translation;
    for (int j = count - 2; j >= 0; j--)
        tip = wv3_add(joints[j].translation, wq_rotate(joints[j].rotation, wv3_mul(joints[j].scale, tip)));
    return tip;
}

/* The same as a matrix. */
SN_INLINE WMatrix wrun_matrix(const WTransform *joints, int count) {
    WMatrix matrix = wm_from_transform(&joints[0]);
    for (int j = 1; j < count; j++) {
        WMatrix local = wm_from_transform(&joints[j]);
        matrix = wm_mul(&matrix, &local);
    }
    return matrix;
}

/* Set-up, from a pose that is usually the rest pose. */

/* The elbow: the joint furthest from the line between the ends, or in a straight run the most central. */
int sn_limb_find_middle(const Transform *joints, int count);
/* The length of the run, bone by bone. */
float sn_run_length(const Transform *joints, int count);
/* Sets the hinge from the middle's limit or else the pose's bend. A limb with neither, or any that is `told`,
 * puts its elbow towards `side`, in the space of the root's parent. */
void sn_limb_find_hinge(Limb *limb, const Transform *joints, Vec3 side, bool told);

typedef struct LimbMatch {
    Vec3 target, pole;
} LimbMatch;

/* What leaves the limb as it is, under this softening and with a facing as in WPole. */
LimbMatch sn_limb_match(const Limb *limb, const Transform *joints, Vec3 facing, float soften);

#endif
