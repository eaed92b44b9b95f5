/* Inverse kinematics on a caller's own arrays, with no rig, no memory of earlier calls and no allocation.
 *
 * Joints are local transforms. Positions and rotations in goals and results are in the space of the first
 * joint's parent. A call that fails leaves the joints alone. */
#ifndef SINEW_SOLVE_H
#define SINEW_SOLVE_H

#include "base.h"

#define SINEW_MAX_GOALS 32

typedef enum SinewLimitType {
    SINEW_LIMIT_FREE,
    SINEW_LIMIT_HINGE, /* turns only about `axis`, from `min` to `max` */
    SINEW_LIMIT_CONE,  /* `axis` leans by up to `angle`, and twists from `min` to `max` */
    SINEW_LIMIT_TWIST, /* leans freely, and twists about `axis` from `min` to `max` */
    SINEW_LIMIT_FIXED  /* keeps the rotation that it came with */
} SinewLimitType;

/* How a joint may turn, in degrees from its rest rotation and about its own axes. All zeros is a free joint.
 */
typedef struct SinewLimit {
    SinewLimitType type;
    SinewQuat rest; /* the joint's local rotation at rest; zero means none */
    SinewVec3 axis;
    float min, max;           /* within -360 to 360; a range of 360 or more is no limit */
    float angle;              /* 0 to 180 */
    float soft;               /* the joint eases to a stop this far beyond the limit */
    float stiffness;          /* 0 to 1: the joint takes less of a chain's turn, and at 1 none */
    float preferred;          /* the angle about `preferred_axis` that SINEW_START_PREFERRED starts from */
    SinewVec3 preferred_axis; /* zero means `axis` */
} SinewLimit;

typedef enum SinewPoleMode {
    SINEW_POLE_NONE,  /* the bend keeps its plane */
    SINEW_POLE_POINT, /* the bend points at the pole */
    SINEW_POLE_ANGLE  /* Blender's rule: the first joint's X axis faces the pole at 0, and its Z axis at 90 */
} SinewPoleMode;

typedef struct SinewPole {
    SinewPoleMode mode;
    SinewVec3 position;
    float angle; /* degrees */
} SinewPole;

/* Measured on the pose that is returned, after weights and limits. */
typedef struct SinewMiss {
    float distance; /* from the joint to a position goal */
    float angle;    /* degrees from a rotation or look-at goal */
    bool reached;
} SinewMiss;

/* An arm or a leg: each joint is the child of the one before. Those other than the first, the middle and the
 * last, such as twist joints, are carried along. */
typedef struct SinewLimb {
    size_t size;
    SinewTransform *joints;
    int joint_count; /* 3 to 32 */
    int middle;      /* the elbow's index; 0 means that Sinew finds it in this pose */
    /* The axis that the elbow bends about, right-handedly, in its parent's space. It decides the side when
     * the limb is straight or slightly overstretched. Zero means X, or Z for a bone along X, when straight.
     */
    SinewVec3 hinge;
    const SinewLimit *limits; /* optional, one for each joint */
} SinewLimb;

typedef struct SinewLimbGoal {
    size_t size;
    SinewVec3 target;
    SinewPole pole;
    SinewQuat rotation;    /* of the last joint */
    float weight;          /* 0 to 1, default 1; blends rotations */
    float rotation_weight; /* 0 to 1, default 0 */
    float soften;          /* 0 to 1, default 0: the last share of the reach, over which the limb slows */
    float stretch;         /* default 0: the share by which the bones may lengthen */
} SinewLimbGoal;

SINEW_API SinewLimbGoal sinew_limb_goal_default(void);
/* Exact, in one step. `miss` may be NULL. */
SINEW_API bool sinew_limb_solve(const SinewLimb *limb, const SinewLimbGoal *goal, SinewMiss *miss,
                                SinewError *error);
/* Sets the goal's target, rotation and pole position to those that leave the limb as it stands, so that a
 * switch from FK to IK does not pop. The pole lies one limb's length from the root-to-tip line, at the elbow.
 * Keeps the pole's angle and mode, except that none becomes SINEW_POLE_POINT. */
SINEW_API bool sinew_limb_match(const SinewLimb *limb, SinewLimbGoal *goal, SinewError *error);
/* The pole angle that leaves a run of two or more joints unmoved. Fails where no angle does. */
SINEW_API bool sinew_pole_angle(const SinewTransform *joints, int joint_count, SinewVec3 pole, float *degrees,
                                SinewError *error);

typedef enum SinewGoalType { SINEW_GOAL_POSITION, SINEW_GOAL_ROTATION, SINEW_GOAL_LOOK_AT } SinewGoalType;

/* A goal gives way to the goals on joints below its own. Goals on different branches share joints. */
typedef struct SinewGoal {
    SinewGoalType type;
    int joint;
    SinewVec3 position; /* to reach, or to look at */
    SinewQuat rotation;
    SinewVec3 axis; /* that looks, in the joint's own space */
    float weight;   /* 0 to 1: blends rotations between the solves without and with this goal */
    float pull;     /* its strength against goals on other branches; 0 means 1 */
} SinewGoal;

typedef enum SinewStart {
    SINEW_START_POSE,      /* the joints as they are given */
    SINEW_START_PREFERRED, /* the limits' preferred angles */
    SINEW_START_MEAN,      /* half way between those two */
    SINEW_START_PREVIOUS   /* the chain's `previous` */
} SinewStart;

/* A chain or a tree of joints. */
typedef struct SinewChain {
    size_t size;
    SinewTransform *joints;
    int joint_count;
    const int *parents;       /* -1, then each below its own index; NULL for a plain chain */
    const SinewLimit *limits; /* optional, one for each joint */
    const SinewGoal *goals;
    int goal_count; /* 1 to SINEW_MAX_GOALS */
    SinewPole pole; /* serves the position goal furthest from the root */
    SinewStart start;
    int iterations;      /* of one attempt; 0 means 64 */
    int restarts;        /* further attempts from fixed poses, which find more goals but can jump */
    float tolerance;     /* a share of the chain's length, and radians; 0 means 1e-5 */
    float root_mobility; /* 0 to 1: how readily the first joint leaves its place */
    const SinewTransform *previous; /* optional: the last result */
    float max_turn;                 /* degrees that a joint may turn from `previous`; 0 means any */
    void *scratch;                  /* sinew_chain_scratch_size bytes, of any alignment */
    size_t scratch_size;
} SinewChain;

/* 0 when a count is out of range. */
SINEW_API size_t sinew_chain_scratch_size(int joint_count, int goal_count);
/* Returns the iterations that it took, or -1. `misses` is NULL or has room for each goal. */
SINEW_API int sinew_chain_solve(const SinewChain *chain, SinewMiss *misses, SinewError *error);

#endif
