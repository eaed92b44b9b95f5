/* A whole chain solve: the goals' weights, the cap on speed, and the misses. */
#include "chain/chain_work.h"
#include "solve/limb.h"

static WideMask is_uneven(WVec3 scale) {
    Wide x = wf_abs(scale.x);
    return wf_abs(wf_abs(scale.y) - x) + wf_abs(wf_abs(scale.z) - x) > 0.01f * x;
}

/* The chain's length is its longest way from the root to a goal. */
static void measure_chain(ChainWork *work, const WTransform *given) {
    const Chain *chain = work->chain;
    for (int j = 1; j < chain->joint_count; j++)
        work->scaled |=
            wf_any((given[j].scale.x != 1.0f) | (given[j].scale.y != 1.0f) | (given[j].scale.z != 1.0f));
    WIDE(sn_chain_place)(work, given);
    work->uneven = no_lanes();
    work->joints[0].axis_scale = wf_splat(1);
    for (int j = 1; j < chain->joint_count; j++) {
        const WMatrix *parent = &work->joints[chain->parents[j]].model;
        Wide squared =
            wv3_dot(parent->x, parent->x) + wv3_dot(parent->y, parent->y) + wv3_dot(parent->z, parent->z);
        work->joints[j].axis_scale =
            wf_sign(wm_determinant(parent)) / wf_sqrt(wf_max(squared / 3.0f, wf_splat(SN_TINY)));
        work->uneven |= is_uneven(given[chain->parents[j]].scale);
    }
    Wide length = wf_splat(0);
    for (int g = 0; g < chain->goal_count; g++) {
        Wide reach = wf_splat(0);
        for (int j = chain->goals[g].joint; j > 0; j = chain->parents[j])
            reach += wv3_distance(work_place(work, j), work_place(work, chain->parents[j]));
        length = wf_max(length, reach);
    }
    work->length = wf_select(length > 1e-12f, length, wf_splat(1));
    work->per_length = 1.0f / work->length;
}

static void blend_poses(const Chain *chain, WTransform *out, const WTransform *from, const WTransform *to,
                        Wide weight) {
    out[0].translation = wv3_blend(from[0].translation, to[0].translation, weight);
    for (int j = 0; j < chain->joint_count; j++)
        if (joint_turns(chain, j))
            out[j].rotation = wlimit_blend(&chain->limits[j], from[j].rotation, to[j].rotation, weight);
}

/* Turns on the goals heavier than `floor`. Returns the lightest of them, or 2 where there is none. */
static Wide choose_goals(ChainWork *work, const WChainGoal *goals, Wide floor) {
    Wide lightest = wf_splat(2);
    for (int g = 0; g < work->chain->goal_count; g++) {
        WorkGoal *goal = &work->goals[g];
        goal->wanted = goals[g];
        goal->on = work->chain->goals[g].direct ? no_lanes() : goals[g].weight > floor;
        lightest = wf_select(goal->on, wf_min(lightest, goals[g].weight), lightest);
    }
    return lightest;
}

static WChainGoal achieved(const ChainWork *work, int g) {
    const WMatrix *model = &work->joints[work->chain->goals[g].joint].model;
    return (WChainGoal){model->origin, wm_rotation(model)};
}

/* `result` was solved with lighter goals too. Blends it with a solve without them, by `share`. A blend of
 * rotations leaves the paths of the joints curved, so the remaining goals are then put back where they
 * belong. */
static void fade_lighter_goals(ChainWork *work, const WTransform *given, Wide share, WideMask lanes) {
    const Chain *chain = work->chain;
    WIDE(sn_chain_place)(work, work->result);
    for (int g = 0; g < chain->goal_count; g++)
        work->goals[g].kept = achieved(work, g);
    WIDE(sn_chain_meet)(work, given, lanes);
    for (int g = 0; g < chain->goal_count; g++) {
        WorkGoal *goal = &work->goals[g];
        WChainGoal now = achieved(work, g);
        if (chain->goals[g].type == SINEW_GOAL_POSITION)
            goal->wanted.position = wv3_lerp(now.position, goal->kept.position, share);
        goal->wanted.rotation = wq_nlerp(now.rotation, goal->kept.rotation, share);
    }
    memcpy(work->before, work->result, (size_t)chain->joint_count * sizeof *work->before);
    blend_poses(chain, work->before, work->pose, work->result, share);
    WIDE(sn_chain_polish)(work, work->before, lanes);
    blend_poses(chain, work->result, work->result, work->pose, wf_select(lanes, wf_splat(1), wf_splat(0)));
}

/* One solve for each distinct weight, from all the goals down to the heaviest. */
static void solve_weighted(ChainWork *work, WTransform *joints, const WChainGoal *goals) {
    const Chain *chain = work->chain;
    Wide weight = choose_goals(work, goals, wf_splat(0));
    WideMask lanes = weight <= 1.0f;
    if (!wf_any(lanes))
        return;
    weight = wf_select(lanes, weight, wf_splat(0));
    WIDE(sn_chain_meet)(work, joints, lanes);
    memcpy(work->result, work->pose, (size_t)chain->joint_count * sizeof *work->result);
    for (;;) {
        Wide heavier = choose_goals(work, goals, weight);
        lanes = heavier <= 1.0f;
        if (!wf_any(lanes))
            break;
        fade_lighter_goals(work, joints, weight / heavier, lanes);
        weight = wf_select(lanes, heavier, weight);
    }
    blend_poses(chain, joints, joints, work->result, weight);
}

static void meet_direct_goals(ChainWork *work, WTransform *joints, const WChainGoal *goals) {
    const Chain *chain = work->chain;
    for (int g = 0; g < chain->goal_count; g++) {
        if (!chain->goals[g].direct || !wf_any(goals[g].weight > 0.0f))
            continue;
        int j = chain->goals[g].joint;
        WIDE(sn_chain_place)(work, joints);
        WMatrix parent = j > 0 ? work->joints[chain->parents[j]].model : wm_identity();
        joints[j].rotation = wq_blend(
            joints[j].rotation, waim_orient(&parent, joints[j].scale, goals[g].rotation), goals[g].weight);
    }
}

static void cap_turns(const Chain *chain, WTransform *joints, const WChainOptions *options) {
    WideMask capped = options->max_turn >= 0.0f;
    if (!options->previous || !wf_any(capped))
        return;
    for (int j = 0; j < chain->joint_count; j++) {
        if (!chain_turns(chain, j))
            continue;
        const JointLimit *limit = &chain->limits[j];
        WQuat before = options->previous[j].rotation;
        Wide angle = wq_angle_between(before, joints[j].rotation);
        if (limit_bounds(limit) && limit->high < SN_NO_LIMIT) {
            /* The way that the limit leaves open may be the long way round. */
            Wide twist =
                wf_abs(wlimit_measure(limit, before).twist - wlimit_measure(limit, joints[j].rotation).twist);
            angle = wf_select(twist > SN_PI, limit->kind == JOINT_HINGE ? twist : twist + angle, angle);
        }
        Wide share = wf_select(capped & (angle > options->max_turn), options->max_turn / angle, wf_splat(1));
        joints[j].rotation = wlimit_blend(limit, before, joints[j].rotation, share);
    }
}

static void measure_misses(ChainWork *work, const WTransform *joints, const WChainGoal *goals,
                           WChainMiss *misses) {
    Wide near = wf_max(1.01f * work->options->tolerance, wf_splat(SN_REACHED));
    WIDE(sn_chain_place)(work, joints);
    for (int g = 0; g < work->chain->goal_count; g++) {
        WorkGoal *goal = &work->goals[g];
        goal->wanted = goals[g];
        goal->waypoint = goals[g].position;
        WIDE(sn_chain_measure)(work, g);
        misses[g] = (WChainMiss){.reached = goal->size <= near};
        Wide sine = 0.5f * goal->size;
        if (work->chain->goals[g].type == SINEW_GOAL_POSITION)
            misses[g].distance = goal->size * work->length;
        else
            misses[g].angle = 2.0f * wf_atan2(sine, wf_safe_sqrt((1.0f - sine) * (1.0f + sine)));
    }
}

Wide WIDE(sn_chain_solve)(const Chain *chain, WTransform *joints, const WChainGoal *goals,
                          const WChainOptions *options, WChainMiss *misses, void *memory) {
    ChainWork work = {.chain = chain, .options = options};
    work_lay_out(&work, (size_t)chain->joint_count, (size_t)chain->goal_count, memory);
    measure_chain(&work, joints);
    solve_weighted(&work, joints, goals);
    meet_direct_goals(&work, joints, goals);
    cap_turns(chain, joints, options);
    if (misses)
        measure_misses(&work, joints, goals, misses);
    return work.iterations;
}
