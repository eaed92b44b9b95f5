/* IK for a chain or a tree of joints, in the space of the first joint's parent. */
#ifndef SN_CHAIN_CHAIN_H
#define SN_CHAIN_CHAIN_H

#include "solve/limit.h"
#include "solve/pole.h"

#define SN_CHAIN_ITERATIONS 64
#define SN_CHAIN_TOLERANCE 1e-5f
#define SN_CHAIN_MOST_TRIES 10000 /* iterations, and restarts */

/* Bit g stands for goal g. */
typedef uint32_t GoalSet;

SN_INLINE bool goal_in(GoalSet set, int goal) {
    return (set >> goal) & 1;
}

typedef struct ChainGoal {
    SinewGoalType type;
    int joint;
    Vec3 axis; /* of a look-at */
    float pull;
    /* sn_chain_plan fills in the rest. */
    int base;         /* the top of the unbranched run that the goal is on */
    int partner;      /* for a goal that turns its joint, a position goal on that joint, or -1 */
    bool direct;      /* a rotation that its own joint can meet alone, afterwards */
    GoalSet superior; /* the goals on joints below its own */
} ChainGoal;

typedef struct Chain {
    int joint_count, goal_count;
    const int *parents; /* -1, then each below its own index */
    const JointLimit *limits;
    ChainGoal *goals;
    GoalSet
        *serves;    /* for each joint, the goals that turning it helps; sn_chain_plan fills in from here on */
    int lead;       /* the position goal that a pole serves, or -1 */
    bool ranked;    /* some goal outranks another */
    bool partnered; /* some joint has to trade its rotation against its position */
    bool branches;
    uint8_t deepest_first[SINEW_MAX_GOALS];
} Chain;

void sn_chain_plan(Chain *chain);
bool sn_chain_takes_pole(const Chain *chain, SinewError *error);
/* Bytes of work memory for one lane. */
size_t sn_chain_work_size(int joint_count, int goal_count);

/* Whether a solve may change a joint's rotation. */
static inline bool chain_turns(const Chain *chain, int joint) {
    bool turns = chain->serves[joint] && chain->limits[joint].mobility > 0;
    for (int g = 0; g < chain->goal_count; g++)
        turns |= chain->goals[g].direct && chain->goals[g].joint == joint;
    return turns;
}

typedef struct WChainGoal {
    WVec3 position;
    WQuat rotation;
    Wide weight;
} WChainGoal;

typedef struct WChainOptions {
    WPole pole;
    Wide tolerance, root_mobility;
    Wide max_turn; /* radians from `previous`; negative for any */

    const WTransform *previous; /* may be NULL */
    SinewStart start;
    int iterations, restarts;
} WChainOptions;

typedef struct WChainMiss {
    Wide distance, angle; /* radians */
    WideMask reached;
} WChainMiss;

/* `memory` is aligned for lanes and has sn_chain_work_size bytes for each. Fills in `misses`, unless NULL,
 * and returns the iterations that each lane took. */
Wide WIDE(sn_chain_solve)(const Chain *chain, WTransform *joints, const WChainGoal *goals,
                          const WChainOptions *options, WChainMiss *misses, void *memory);

#endif
