/* What the parts of the chain solver share.
 *
 * The method is damped least squares whose damping follows the error. No step is ever rejected, so the result
 * is a continuous function of the goals. Lengths in errors and columns are shares of the chain's length. */
#ifndef SN_CHAIN_CHAIN_WORK_H
#define SN_CHAIN_CHAIN_WORK_H

#include "chain/chain.h"

#define SN_TURN_LEVER 0.3f /* the length that an error of one radian counts as */

typedef struct WorkJoint {
    WMatrix model;
    Wide axis_scale; /* makes an axis in the parent's space a unit one in the chain's, mirrors included */
    WideMask used;   /* it serves a goal that is on */
    WAngles angles;
    WRange range;
} WorkJoint;

typedef struct WorkGoal {
    WChainGoal wanted;
    WideMask on, top; /* `top`: on, and no goal that is on outranks it */
    WVec3 waypoint;   /* where a position goal is for now */
    Wide strength;    /* the factor of its rows */
    WVec3 error;      /* a vector, or a turn */
    Wide size;        /* of the error */
    WVec3 facing;     /* of a look-at */
    /* The waypoint's arc about the goal's base. */
    WVec3 centre, from, turn;
    Wide from_radius, to_radius, pace;
    WChainGoal kept; /* where an earlier solve left the joint */
} WorkGoal;

/* One way in which a joint can move. */
typedef struct Freedom {
    WVec3 axis, spin; /* in the parent's space, and in the chain's */
    Wide low, high;   /* the room that it has */
    Wide weight, step;
    WideMask held; /* on a limit, */
    Wide given;    /* which leaves it this step */
} Freedom;

typedef struct ChainWork {
    const Chain *chain;
    const WChainOptions *options;
    WTransform *pose; /* being solved */
    WTransform *best, *result, *before;
    WorkJoint *joints;
    WorkGoal *goals;
    Freedom *freedoms;
    int freedom_count, *owners; /* the joint of each */
    Wide *columns;              /* for each freedom, three rows a goal */
    Wide *system, *solution;
    Wide length, per_length;
    WideMask uneven; /* some joint with children has uneven scale */
    bool scaled;     /* some joint below the root has a scale, in some lane */
    Wide iterations;
    float damping; /* over the product of a goal's pull and its levers, which bounds the curvature left out */
} ChainWork;

typedef struct WorkCursor {
    char *memory; /* NULL only measures */
    size_t used;
} WorkCursor;

static inline void *work_take(WorkCursor *cursor, size_t count, size_t size) {
    void *items = cursor->memory ? cursor->memory + cursor->used : NULL;
    cursor->used += count * size;
    return items;
}

/* Returns the bytes that it used. All but the last array are made of lanes alone, so they stay aligned. */
static inline size_t work_lay_out(ChainWork *work, size_t joints, size_t goals, void *memory) {
    WorkCursor cursor = {memory, 0};
    size_t freedoms = 3 * joints + 3, rows = 3 * goals;
    work->pose = work_take(&cursor, joints, sizeof(WTransform));
    work->best = work_take(&cursor, joints, sizeof(WTransform));
    work->result = work_take(&cursor, joints, sizeof(WTransform));
    work->before = work_take(&cursor, joints, sizeof(WTransform));
    work->joints = work_take(&cursor, joints, sizeof(WorkJoint));
    work->goals = work_take(&cursor, goals, sizeof(WorkGoal));
    work->freedoms = work_take(&cursor, freedoms, sizeof(Freedom));
    work->columns = work_take(&cursor, freedoms * rows, sizeof(Wide));
    work->system = work_take(&cursor, rows * rows, sizeof(Wide));
    work->solution = work_take(&cursor, rows, sizeof(Wide));
    work->owners = work_take(&cursor, freedoms, sizeof(int));
    return cursor.used;
}

SN_INLINE WideMask no_lanes(void) {
    return wf_splat(0) > 0.0f;
}

SN_INLINE bool joint_turns(const Chain *chain, int joint) {
    return chain->serves[joint] && chain->limits[joint].mobility > 0;
}

SN_INLINE WVec3 work_place(const ChainWork *work, int joint) {
    return work->joints[joint].model.origin;
}

/* An axis of rotation, from the space of a joint's parent to the chain's. */
SN_INLINE WVec3 work_axis(const ChainWork *work, int joint, WVec3 axis) {
    if (joint == 0)
        return axis;
    const WMatrix *parent = &work->joints[work->chain->parents[joint]].model;
    return wv3_scale(wm_vector(parent, axis), work->joints[joint].axis_scale);
}

/* Gives a joint the nearest rotation within its range, in these lanes. */
static inline void work_set_rotation(ChainWork *work, int joint, WQuat rotation, WideMask lanes) {
    const JointLimit *limit = &work->chain->limits[joint];
    if (limit_bounds(limit)) {
        WAngles *kept = &work->joints[joint].angles;
        WAngles angles = wlimit_clamp(wlimit_measure(limit, rotation), &work->joints[joint].range);
        rotation = wlimit_rotation(limit, &angles);
        *kept = (WAngles){wf_select(lanes, angles.twist, kept->twist),
                          wf_select(lanes, angles.swing, kept->swing),
                          wv3_select(lanes, angles.swing_axis, kept->swing_axis)};
    }
    work->pose[joint].rotation = wq_select(lanes, rotation, work->pose[joint].rotation);
}

/* chain_step.wide.c */

/* Brings the joints' matrices up to date with a pose. */
void WIDE(sn_chain_place)(ChainWork *work, const WTransform *pose);
/* Sets a goal's error, from the joints' matrices. */
void WIDE(sn_chain_measure)(ChainWork *work, int goal);
/* Moves the pose once against the goals' errors, in these lanes. Returns the step's squared length. */
Wide WIDE(sn_chain_step)(ChainWork *work, WideMask lanes);

/* chain_start.wide.c. Each leaves the joints' matrices up to date. */

/* The pose that the options start from, turned to the pole, with straight runs curled and waypoints planned.
 */
void WIDE(sn_chain_start)(ChainWork *work, const WTransform *given, WideMask lanes);
/* The fixed pose of a later attempt. */
void WIDE(sn_chain_restart)(ChainWork *work, const WTransform *given, int attempt, WideMask lanes);

/* chain_attempt.wide.c. Each leaves its result in the work's pose. */

/* Meets the goals that are on, from the start that the options give. */
void WIDE(sn_chain_meet)(ChainWork *work, const WTransform *given, WideMask lanes);
/* Meets the same goals again, from a pose that nearly does. */
void WIDE(sn_chain_polish)(ChainWork *work, const WTransform *pose, WideMask lanes);

#endif
