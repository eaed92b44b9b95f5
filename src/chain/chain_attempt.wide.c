/* Meeting one set of goals: iterations, ranks, restarts and soft limits. */
#include "chain/chain_work.h"

#define STEADY_DAMPING                                                                  \
    0.15f /* with less, a chain folded or stretched at a goal out of reach would shiver \
           */
#define BOLD_DAMPING 0.008f
#define STALLED 0.85f /* an attempt that may be restarted ends when an iteration leaves more of its cost */

typedef struct Attempt {
    WideMask lanes;
    bool guided;    /* position goals are approached by their waypoints */
    bool impatient; /* it ends at a stall */
} Attempt;

/* Ranks take twice as long: half to meet every goal if that can be done, and half to settle who gives way. */
static int iteration_count(const ChainWork *work) {
    return work->options->iterations * (work->chain->ranked ? 2 : 1);
}

/* Goals that are outranked pull as equals at first, then fade, and let go for the last eighth. A fading goal
 * can only use the freedom that the others leave, since their errors damp it as soon as it disturbs them. */
static void set_strengths(ChainWork *work, int iteration) {
    const Chain *chain = work->chain;
    float left = f_saturate(1.75f - 2 * (float)iteration / (float)iteration_count(work));
    bool closing = 8 * iteration >= 7 * iteration_count(work);
    Wide rank[SINEW_MAX_GOALS];
    for (int i = 0; i < chain->goal_count; i++) {
        int g = chain->deepest_first[i];
        const ChainGoal *plan = &chain->goals[g];
        rank[g] = wf_splat(1);
        for (int o = 0; o < chain->goal_count && plan->superior; o++)
            if (goal_in(plan->superior, o))
                rank[g] = wf_select(work->goals[o].on, wf_min(rank[g], rank[o] * left * left), rank[g]);
        WideMask on = work->goals[g].on;
        /* Where a joint cannot have both its position and its rotation, the position wins. */
        if (closing && plan->partner >= 0)
            on &= wf_not(work->goals[plan->partner].on);
        work->goals[g].strength = wf_select(on, rank[g] * f_sqrt(plan->pull), wf_splat(0));
    }
}

/* Returns the lanes in which every waypoint has come to its goal. */
static WideMask move_waypoints(ChainWork *work, int iteration, bool guided) {
    WideMask arrived = wf_not(no_lanes());
    float least = (float)(iteration + 1) * 4 / (float)work->options->iterations;
    for (int g = 0; g < work->chain->goal_count; g++) {
        WorkGoal *goal = &work->goals[g];
        goal->waypoint = goal->wanted.position;
        if (!guided || work->chain->goals[g].type != SINEW_GOAL_POSITION)
            continue;
        Wide progress = wf_max(goal->pace * (float)(iteration + 1), wf_splat(least));
        WideMask travelling = goal->on & (progress < 1.0f);
        if (!wf_any(travelling))
            continue;
        WVec3 direction = wq_rotate(wq_from_turn(wv3_scale(goal->turn, progress)), goal->from);
        WVec3 point =
            wv3_add_scaled(goal->centre, direction, wf_lerp(goal->from_radius, goal->to_radius, progress));
        goal->waypoint = wv3_select(travelling, point, goal->waypoint);
        arrived &= wf_not(travelling);
    }
    return arrived;
}

typedef struct Standing {
    Wide cost;        /* of the goals that nothing outranks */
    WideMask met;     /* those are within the tolerance */
    WideMask all_met; /* so is every goal that still pulls */
} Standing;

static Standing take_stock(ChainWork *work) {
    Standing standing = {wf_splat(0), wf_not(no_lanes()), wf_not(no_lanes())};
    for (int g = 0; g < work->chain->goal_count; g++) {
        const ChainGoal *plan = &work->chain->goals[g];
        const WorkGoal *goal = &work->goals[g];
        WIDE(sn_chain_measure)(work, g);
        WideMask near = goal->size <= work->options->tolerance;
        Wide size = goal->size * (plan->type == SINEW_GOAL_POSITION ? 1 : SN_TURN_LEVER);
        standing.cost += wf_select(goal->top, size * size * plan->pull, wf_splat(0));
        standing.met &= near | wf_not(goal->top);
        standing.all_met &= near | (goal->strength == 0.0f);
    }
    return standing;
}

/* Starts and ends with the joints' matrices up to date. */
static Standing iterate(ChainWork *work, Attempt attempt) {
    WideMask lanes = attempt.lanes;
    Wide last_cost = wf_splat(HUGE_VALF), moved = wf_splat(1);
    work->damping = attempt.impatient ? BOLD_DAMPING : STEADY_DAMPING;
    for (int iteration = 0;; iteration++) {
        set_strengths(work, iteration);
        bool last = iteration == iteration_count(work);
        WideMask arrived = move_waypoints(work, iteration, attempt.guided && !last);
        Standing standing = take_stock(work);
        WideMask ended = standing.all_met;
        if (attempt.impatient)
            ended |= (standing.cost > STALLED * last_cost) & wf_not(standing.met);
        else if (!work->chain->ranked && !work->chain->partnered)
            ended |= moved < 1e-13f;
        lanes &= wf_not(ended & arrived);
        if (last || !wf_any(lanes))
            return standing;
        last_cost = wf_select(arrived, standing.cost, last_cost);
        moved = wf_select(arrived, WIDE(sn_chain_step)(work, lanes), wf_splat(1));
        work->iterations += wf_select(lanes, wf_splat(1), wf_splat(0));
        WIDE(sn_chain_place)(work, work->pose);
    }
}

/* No pose helps with a goal beyond the length of the bones that lead to it. */
static WideMask out_of_reach(const ChainWork *work) {
    const Chain *chain = work->chain;
    WideMask beyond = no_lanes();
    for (int g = 0; g < chain->goal_count; g++) {
        if (chain->goals[g].type != SINEW_GOAL_POSITION)
            continue;
        Wide reach = wf_splat(0);
        for (int j = chain->goals[g].joint; j > 0; j = chain->parents[j])
            reach += wv3_distance(work_place(work, j), work_place(work, chain->parents[j]));
        beyond |=
            work->goals[g].top & (wv3_distance(work->goals[g].wanted.position, work_place(work, 0)) > reach);
    }
    return beyond & (work->options->root_mobility == 0.0f);
}

static void copy_lanes(const Chain *chain, WTransform *to, const WTransform *from, WideMask lanes) {
    to[0].translation = wv3_select(lanes, from[0].translation, to[0].translation);
    for (int j = 0; j < chain->joint_count; j++)
        to[j].rotation = wq_select(lanes, from[j].rotation, to[j].rotation);
}

/* Goes on from a pose, unguided and to the end. */
static void resume(ChainWork *work, const WTransform *pose, WideMask lanes) {
    work->pose[0].translation = wv3_select(lanes, pose[0].translation, work->pose[0].translation);
    for (int j = 0; j < work->chain->joint_count; j++) {
        work->pose[j].rotation = wq_select(lanes, pose[j].rotation, work->pose[j].rotation);
        if (joint_turns(work->chain, j))
            work_set_rotation(work, j, pose[j].rotation, lanes & work->joints[j].used);
    }
    WIDE(sn_chain_place)(work, work->pose);
    iterate(work, (Attempt){lanes});
}

static void restart_until_met(ChainWork *work, const WTransform *given, Standing first, WideMask lanes) {
    const Chain *chain = work->chain;
    WideMask unmet = lanes & wf_not(first.met);
    if (!wf_any(unmet))
        return;
    memcpy(work->best, work->pose, (size_t)chain->joint_count * sizeof *work->best);
    Wide least = first.cost;
    WideMask hopeless = out_of_reach(work);
    for (int attempt = 1; attempt <= work->options->restarts && wf_any(unmet & wf_not(hopeless)); attempt++) {
        WideMask trying = unmet & wf_not(hopeless);
        WIDE(sn_chain_restart)(work, given, attempt, trying);
        Standing standing = iterate(work, (Attempt){trying, .impatient = !chain->ranked});
        unmet &= wf_not(trying & standing.met);
        /* Only a clear gain is worth a jump. */
        WideMask better = trying & (standing.cost < 0.5f * least);
        copy_lanes(chain, work->best, work->pose, better);
        least = wf_select(better, standing.cost, least);
    }
    if (wf_any(unmet))
        resume(work, work->best, unmet);
}

/* The solve ran with twice each soft margin. Draw those joints back, and let the others make up for them. */
static void ease_soft_limits(ChainWork *work, WideMask lanes) {
    const Chain *chain = work->chain;
    WideMask eased = no_lanes();
    for (int j = 0; j < chain->joint_count; j++) {
        const JointLimit *limit = &chain->limits[j];
        WorkJoint *joint = &work->joints[j];
        if (limit->soft == 0 || !joint_turns(chain, j))
            continue;
        joint->range = wlimit_eased_range(limit, &joint->angles);
        eased |= joint->used & ((joint->angles.twist < limit->low) | (joint->angles.twist > limit->high) |
                                (joint->angles.swing > limit->cone));
    }
    if (wf_any(lanes & eased))
        resume(work, work->pose, lanes & eased);
}

static void take_roll(ChainWork *work) {
    const Chain *chain = work->chain;
    for (int j = 0; j < chain->joint_count; j++)
        work->joints[j].used = no_lanes();
    for (int g = 0; g < chain->goal_count; g++) {
        WorkGoal *goal = &work->goals[g];
        goal->top = goal->on;
        goal->waypoint = goal->wanted.position;
        for (int o = 0; o < chain->goal_count; o++)
            if (goal_in(chain->goals[g].superior, o))
                goal->top &= wf_not(work->goals[o].on);
        for (int j = 0; j < chain->joint_count; j++)
            if (goal_in(chain->serves[j], g))
                work->joints[j].used |= goal->on;
    }
}

void WIDE(sn_chain_meet)(ChainWork *work, const WTransform *given, WideMask lanes) {
    bool restarts = work->options->restarts > 0;
    take_roll(work);
    WIDE(sn_chain_start)(work, given, lanes);
    Standing first =
        iterate(work, (Attempt){lanes, .guided = true, .impatient = restarts && !work->chain->ranked});
    if (restarts)
        restart_until_met(work, given, first, lanes);
    ease_soft_limits(work, lanes);
}

void WIDE(sn_chain_polish)(ChainWork *work, const WTransform *pose, WideMask lanes) {
    const Chain *chain = work->chain;
    for (int j = 0; j < chain->joint_count; j++) {
        const JointLimit *limit = &chain->limits[j];
        if (limit->soft == 0)
            continue;
        /* A joint keeps the overshoot that it has, and gains none. */
        WRange widest = wlimit_range(limit, limit->soft), range = wlimit_range(limit, 0);
        WAngles angles = wlimit_clamp(wlimit_measure(limit, pose[j].rotation), &widest);
        work->joints[j].range = (WRange){wf_min(range.low, angles.twist), wf_max(range.high, angles.twist),
                                         wf_max(range.cone, angles.swing)};
    }
    resume(work, pose, lanes);
}
