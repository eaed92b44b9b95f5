/* Where the pelvis and the spine must be for a humanoid to meet its goals, on its feet and in balance. */
#ifndef SN_BODY_POSTURE_H
#define SN_BODY_POSTURE_H

#include "body/poser.h"

/* The ends of the limbs come first, by LimbId. */
enum { GOAL_HEAD = LIMB_COUNT, GOAL_HIPS, BODY_GOAL_COUNT };

/* In model space. */
typedef struct WBodyGoal {
    WVec3 position; /* a foot's is already blended by its weight */
    WQuat change;
    Wide weight, turning;
} WBodyGoal;

typedef struct WPostureTask {
    WBodyGoal goals[BODY_GOAL_COUNT];
    WLimbPose limbs[LIMB_COUNT]; /* as they came in */
    Wide squat, balance;         /* the processor's settings */
    Wide weight;
} WPostureTask;

/* Moves the pelvis, the spine and the head, and leaves the limbs to follow. Has no state, and is continuous
 * in the goals and the pose. */
void WIDE(sn_posture_solve)(const Poser *poser, const WPostureTask *task);

#endif
