/* How a creature stands: its legs, where its feet belong, how high it rides and what must clear the ground.
 */
#ifndef SN_FOOT_PHYSIQUE_H
#define SN_FOOT_PHYSIQUE_H

#include "foot/leg.h"
#include "processor/processor.h"

#define SN_MAX_HULL_POINTS 9
/* Leg lengths that the body keeps above the ground. */
#define SN_CLEARANCE 0.08f
/* A slope or a stair may meet what is lower than this, and than that much more for each leg length out. */
#define SN_LOW_POINT 0.45f
#define SN_LOW_POINT_RISE 0.3f
#define SN_UPRIGHT_STEP_LENGTH 0.85f /* leg lengths, for legs that have the room */
/* An upright leg has this many times more room fore and aft than sideways. */
#define SN_SIDESTEP_COST 2.2f

typedef enum BodyPlan {
    BODY_BIPED,
    BODY_QUADRUPED, /* or any larger number of upright legs */
    BODY_SPRAWLED   /* its feet stand about as far out from its hips as below them */
} BodyPlan;

/* Lengths are in character space. */
typedef struct Physique {
    CharacterSpace space;
    int leg_count, row_count;
    Leg *legs;
    Vec3 *neutrals;     /* the neutral positions of the soles' centres, at height 0 */
    float *step_shares; /* of each leg: the share of `step_length` that it has room for */
    Vec3 mean_neutral;
    float spread;              /* the sum of the squares of how far each neutral is ahead of that */
    BodyPlan plan;             /* for set-up alone: a frame reads the style */
    float left;                /* 1 when the creature's left is +x, or -1 */
    float wheelbase;           /* from the back hips to the front */
    float rest_height, height; /* of the middle of the hips: at rest, and standing */
    float step_length;         /* the furthest that a planted foot can pass under the body */
    float fold;                /* the least that any leg can shorten by */
    float radius;              /* to the furthest neutral */
    float turn_arm;            /* a turn of a radian a second asks as much of the legs as this speed does */
    float half_length;         /* to the body's furthest end */
    float front, back;         /* how far ahead and behind its soles reach, standing */
    float crown;               /* the height of the top of its trunk and head */
    float deepest_duck;        /* how much lower than standing it can go under a ceiling */
    int hull_count;
    Vec3 hull[SN_MAX_HULL_POINTS]; /* the underside of the body, from the middle of the hips */
} Physique;

/* Whether a point of an upright body, from the middle of the hips, is low enough for a slope or a stair to
 * meet. */
static inline bool sn_may_touch_ground(const Physique *physique, Vec3 point) {
    return point.y + physique->height <
           SN_LOW_POINT + SN_LOW_POINT_RISE * f_max(f_abs(point.x), f_abs(point.z));
}

/* The left hind leg, whose lift begins a stride. */
static inline int sn_leading_leg(const Physique *physique) {
    int leading = physique->leg_count - 1;
    for (int leg = 0; leg < physique->leg_count; leg++)
        leading = physique->legs[leg].row == physique->row_count - 1 && physique->legs[leg].side == SIDE_LEFT
                      ? leg
                      : leading;
    return leading;
}

/* The leg that a joint is part of, or -1. */
static inline int sn_leg_of(const Physique *physique, const SinewSkeleton *skeleton, int joint) {
    for (int index = 0; index < physique->leg_count; index++) {
        const Leg *leg = &physique->legs[index];
        if (sn_in_subtree(skeleton, leg->joints[0].joint, joint) || sn_in_subtree(skeleton, leg->foot, joint))
            return index;
    }
    return -1;
}

static inline bool sn_is_carried(const SinewSkeleton *skeleton, const JointChain *carriers, int joint) {
    for (int i = 0; i < carriers->count; i++) {
        if (sn_in_subtree(skeleton, carriers->joints[i], joint))
            return true;
    }
    return false;
}

bool sn_physique_prepare(Physique *physique, const Anatomy *anatomy, const Preparation *preparation);

#endif
