/* The stateless call for chains. */
#include "base/error.h"
#include "base/memory.h"
#include "chain/chain_work.h"
#include "math/float_mode.h"
#include "solve/narrow.h"

#include <sinew/pose.h>

typedef struct Request {
    SinewChain given;
    int *parents;
    JointLimit *limits;
    WTransform *joints, *previous;
    WChainGoal *goals;
    WChainMiss *misses;
    void *work;
    Chain chain;
} Request;

/* Every item is aligned as a float is. */
static size_t lay_out(Request *request, int joint_count, int goal_count, void *memory) {
    WorkCursor cursor = {memory, 0};
    size_t joints = (size_t)joint_count, goals = (size_t)goal_count;
    request->parents = work_take(&cursor, joints, sizeof(int));
    request->limits = work_take(&cursor, joints, sizeof(JointLimit));
    request->joints = work_take(&cursor, joints, sizeof(WTransform));
    request->previous = work_take(&cursor, joints, sizeof(WTransform));
    request->goals = work_take(&cursor, goals, sizeof(WChainGoal));
    request->misses = work_take(&cursor, goals, sizeof(WChainMiss));
    request->work = work_take(&cursor, 1, sn_chain_work_size(joint_count, goal_count));
    request->chain = (Chain){joint_count, goal_count, request->parents, request->limits};
    request->chain.goals = work_take(&cursor, goals, sizeof(ChainGoal));
    request->chain.serves = work_take(&cursor, joints, sizeof(GoalSet));
    return cursor.used;
}

size_t sinew_chain_scratch_size(int joint_count, int goal_count) {
    if (joint_count < 1 || joint_count > SINEW_MAX_JOINTS || goal_count < 1 || goal_count > SINEW_MAX_GOALS)
        return 0;
    Request request;
    return lay_out(&request, joint_count, goal_count, NULL) + sizeof(float);
}

static bool check_options(const SinewChain *given, SinewError *error) {
    size_t needed = sinew_chain_scratch_size(given->joint_count, given->goal_count);
    if (!needed || !given->goals)
        return sn_fail(error, SINEW_ERROR_INPUT, "a chain needs 1 to %d joints and 1 to %d goals",
                       SINEW_MAX_JOINTS, SINEW_MAX_GOALS);
    if (!given->scratch || given->scratch_size < needed)
        return sn_fail(error, SINEW_ERROR_MEMORY,
                       "the chain needs %lu bytes of scratch; see sinew_chain_scratch_size",
                       (unsigned long)needed);
    if ((unsigned)given->start > SINEW_START_PREVIOUS)
        return sn_fail(error, SINEW_ERROR_INPUT, "the chain's start is not a SinewStart");
    if ((unsigned)given->iterations > SN_CHAIN_MOST_TRIES || (unsigned)given->restarts > SN_CHAIN_MOST_TRIES)
        return sn_fail(error, SINEW_ERROR_LIMIT, "iterations and restarts must be from 0 to %d",
                       SN_CHAIN_MOST_TRIES);
    if (!(given->max_turn >= 0))
        return sn_fail(error, SINEW_ERROR_INPUT, "max_turn must be 0 or more degrees");
    return sn_check_share(given->tolerance, "tolerance", error) &&
           sn_check_share(given->root_mobility, "root_mobility", error) &&
           sn_check_pole(&given->pole, error) &&
           sn_check_joints(given->joints, given->joint_count, "joints", error) &&
           (!given->previous || sn_check_joints(given->previous, given->joint_count, "previous", error));
}

static bool read_joint(Request *request, int j, SinewError *error) {
    const SinewChain *given = &request->given;
    int parent = request->parents[j] = given->parents ? given->parents[j] : j - 1;
    if (parent >= j || (parent < 0 && j > 0) || parent < -1)
        return sn_fail(
            error, SINEW_ERROR_INPUT,
            "parents[%d] is %d; list the root first, with -1, and every other joint after its parent", j,
            parent);
    request->joints[j] = widen(&given->joints[j]);
    if (given->previous)
        request->previous[j] = widen(&given->previous[j]);
    if (!given->limits) {
        request->limits[j] = sn_limit_free(given->joints[j].rotation);
        return true;
    }
    return sn_limit_compile(&request->limits[j], &given->limits[j], error) ||
           sn_error_prefix(error, "limits[%d]", j);
}

static bool read_goal(Request *request, int g, SinewError *error) {
    const SinewGoal *goal = &request->given.goals[g];
    bool rotates = goal->type == SINEW_GOAL_ROTATION, looks = goal->type == SINEW_GOAL_LOOK_AT;
    if ((unsigned)goal->type > SINEW_GOAL_LOOK_AT)
        return sn_fail(error, SINEW_ERROR_INPUT, "its type is not a SinewGoalType");
    if (goal->joint < 0 || goal->joint >= request->given.joint_count)
        return sn_fail(error, SINEW_ERROR_INPUT, "its joint is %d, but the chain has %d", goal->joint,
                       request->given.joint_count);
    if (!(goal->pull >= 0 && goal->pull <= 1e6f))
        return sn_fail(error, SINEW_ERROR_INPUT, "pull must be from 0 to 1000000");
    if (looks && !(v3_finite(goal->axis) && v3_dot(goal->axis, goal->axis) > SN_TINY))
        return sn_fail(error, SINEW_ERROR_INPUT, "a look-at goal needs an axis that is finite and not zero");
    if (!sn_check_share(goal->weight, "weight", error) ||
        !(rotates ? sn_check_rotation(goal->rotation, "its rotation", error)
                  : sn_check_point(goal->position, "its position", error)))
        return false;
    request->chain.goals[g] = (ChainGoal){goal->type, goal->joint, looks ? v3_unit(goal->axis) : v3_zero(),
                                          goal->pull > 0 ? goal->pull : 1};
    request->goals[g] = (WChainGoal){wv3_splat(rotates ? v3_zero() : goal->position),
                                     wq_splat(rotates ? q_unit(goal->rotation) : q_identity()), goal->weight};
    return true;
}

static bool read_request(Request *request, const SinewChain *chain, SinewError *error) {
    SinewChain *given = &request->given;
    *given = (SinewChain){0};
    if (!sn_read_sized(given, sizeof *given, chain, SN_SIZE_THROUGH(SinewChain, scratch_size), "SinewChain",
                       error) ||
        !check_options(given, error))
        return false;
    size_t padding = sn_align((uintptr_t)given->scratch, sizeof(float)) - (uintptr_t)given->scratch;
    lay_out(request, given->joint_count, given->goal_count, (char *)given->scratch + padding);
    for (int j = 0; j < given->joint_count; j++)
        if (!read_joint(request, j, error))
            return false;
    for (int g = 0; g < given->goal_count; g++)
        if (!read_goal(request, g, error))
            return sn_error_prefix(error, "goals[%d]", g);
    sn_chain_plan(&request->chain);
    return given->pole.mode == SINEW_POLE_NONE || sn_chain_takes_pole(&request->chain, error);
}

static int solve(Request *request, SinewMiss *misses, SinewError *error) {
    const SinewChain *given = &request->given;
    WChainOptions options = {.pole = widen_pole(&given->pole),
                             .tolerance = given->tolerance > 0 ? given->tolerance : SN_CHAIN_TOLERANCE,
                             .root_mobility = given->root_mobility,
                             .max_turn = given->max_turn > 0 ? given->max_turn * SN_RADIANS : -1,

                             .previous = given->previous ? request->previous : NULL,
                             .start = given->start,
                             .iterations = given->iterations ? given->iterations : SN_CHAIN_ITERATIONS,
                             .restarts = given->restarts};
    float iterations = sn_chain_solve_w1(&request->chain, request->joints, request->goals, &options,
                                         request->misses, request->work);
    for (int g = 0; g < given->goal_count; g++) {
        const WChainMiss *miss = &request->misses[g];
        if (!isfinite(miss->distance + miss->angle)) {
            sn_fail(error, SINEW_ERROR_LIMIT, "the chain's scales multiply to more than a float holds");
            return -1;
        }
        if (misses)
            misses[g] = (SinewMiss){miss->distance, miss->angle * SN_DEGREES, miss->reached};
    }
    for (int j = 0; j < given->joint_count; j++)
        given->joints[j] = narrow(&request->joints[j]);
    return (int)iterations;
}

int sinew_chain_solve(const SinewChain *chain, SinewMiss *misses, SinewError *error) {
    FloatMode host = sn_float_mode_enter();
    Request request;
    int iterations = read_request(&request, chain, error) ? solve(&request, misses, error) : -1;
    sn_float_mode_leave(host);
    return iterations;
}
