/* Where an attempt starts from. Which of a chain's many solutions it finds, and so whether it moves smoothly
 * with its goal, is decided here. */
#include "chain/chain_work.h"

#include "math/random.h"

#define FULL_CURL                                                                                      \
    1.2f           /* radians over a whole run: far enough from straight for the solver to go on alone \
                    */
#define PACE 0.35f /* radians, or chain lengths, that a waypoint goes in an iteration */

static WQuat start_rotation(const ChainWork *work, int j, WQuat given) {
    const WChainOptions *options = work->options;
    const JointLimit *limit = &work->chain->limits[j];
    if (options->start == SINEW_START_PREVIOUS && options->previous)
        return options->previous[j].rotation;
    if (options->start == SINEW_START_MEAN)
        return wlimit_blend(limit, given, wq_splat(limit->preferred), wf_splat(0.5f));
    return options->start == SINEW_START_PREFERRED ? wq_splat(limit->preferred) : given;
}

/* The joints from a goal's base to its own. */
typedef struct Run {
    WVec3 base, span;
    WVec3 along; /* unit */
    WVec3 bulge; /* the side that the joints lie to, in chain lengths */
    WVec3 hinge; /* the sum of the axes that its hinges would rather bend about */
    Wide length;
    float mobility; /* of the joints between its ends */
} Run;

static Run survey(const ChainWork *work, const ChainGoal *goal) {
    const Chain *chain = work->chain;
    Run run = {.base = work_place(work, goal->base)};
    run.span = wv3_sub(work_place(work, goal->joint), run.base);
    run.along = wv3_unit_or(run.span, wv3_splat(v3(0, 1, 0)));
    float share = 1; /* unequal, so that the halves of an even S do not cancel */
    for (int j = goal->joint; j != goal->base; j = chain->parents[j]) {
        run.length += wv3_distance(work_place(work, j), work_place(work, chain->parents[j]));
        if (j == goal->joint)
            continue;
        WVec3 offset = wv3_reject(wv3_sub(work_place(work, j), run.base), run.along);
        run.bulge = wv3_add_scaled(run.bulge, offset, work->per_length * share);
        share += 0.03f;
        const JointLimit *limit = &chain->limits[j];
        run.mobility += limit->mobility;
        if (limit->kind == JOINT_HINGE) {
            Vec3 axis = v3_scale(limit->outer_axis, limit->side * limit->mobility);
            run.hinge = wv3_add(run.hinge, work_axis(work, j, wv3_splat(axis)));
        }
    }
    return run;
}

/* The side that a run bends to: its own, or its hinges', or for a straight one that of `lean`. */
static WVec3 bend_side(const ChainWork *work, const ChainGoal *goal, const Run *run, WVec3 lean) {
    const WMatrix *axes = &work->joints[goal->base].model;
    WVec3 side =
        waim_across(axes->x, run->along, waim_across(axes->z, run->along, wv3_perpendicular(run->along)));
    for (int j = goal->joint; j != goal->base; j = work->chain->parents[j]) {
        const JointLimit *limit = &work->chain->limits[j];
        if (limit->kind == JOINT_HINGE && j != goal->joint) {
            WVec3 across = wv3_cross(run->along, work_axis(work, j, wv3_splat(limit->outer_axis)));
            side = wv3_select(wv3_dot(across, across) > 0.01f, wv3_unit(across), side);
        }
    }
    side = waim_across(lean, run->along, side);
    WVec3 hinged = wv3_cross(run->along, run->hinge);
    WideMask elbows = wv3_dot(hinged, hinged) > 1e-4f;
    side = wv3_select(elbows, wv3_unit(hinged), side);
    /* Hinges overrule a slight bend the wrong way. */
    WideMask bent = wv3_dot(run->bulge, run->bulge) > wf_select(elbows, wf_splat(4e-3f), wf_splat(1e-8f));
    return wv3_select(bent, wv3_unit(run->bulge), side);
}

/* The total turn of an even arc with this chord. */
SN_INLINE Wide arc_of(Wide chord, Wide length) {
    return wf_safe_sqrt(24.0f * (1.0f - chord / wf_max(length, wf_splat(1e-18f))));
}

/* No small turn shortens a straight run, so bend one about as far as its goal needs. `strain` is the least.
 */
static void curl(ChainWork *work, int g, Wide strain, WideMask lanes, WideMask poled) {
    const Chain *chain = work->chain;
    const ChainGoal *goal = &chain->goals[g];
    Run run = survey(work, goal);
    WVec3 toward = wv3_sub(work->goals[g].wanted.position, run.base);
    Wide needed = wf_min(wf_max(arc_of(wv3_length(toward), run.length), strain), wf_splat(FULL_CURL));
    Wide extra = needed - arc_of(wv3_length(run.span), run.length);
    lanes &= extra > 0.0f;
    if (run.mobility == 0 || !wf_any(lanes))
        return;
    /* Curling towards the goal keeps a straight chain in the goal's plane. A pole picks the plane later. */
    WVec3 lean = wv3_select(poled, wv3_zero(), wv3_negate(toward));
    WVec3 axis = wv3_cross(bend_side(work, goal, &run, lean), run.along);
    for (int j = chain->parents[goal->joint]; j != goal->base; j = chain->parents[j]) {
        if (!joint_turns(chain, j))
            continue;
        const WMatrix *parent = &work->joints[chain->parents[j]].model;
        WVec3 local = wv3(wv3_dot(parent->x, axis), wv3_dot(parent->y, axis), wv3_dot(parent->z, axis));
        Wide angle =
            extra * wf_sign(work->joints[j].axis_scale) * (chain->limits[j].mobility / (run.mobility + 0.7f));
        work_set_rotation(work, j, wq_mul(wq_about(wv3_unit(local), angle), work->pose[j].rotation), lanes);
    }
    WIDE(sn_chain_place)(work, work->pose);
}

/* Small steps are slow to pull the last kinks out of a long run, so flatten one that has to be nearly
 * straight. */
static void uncurl(ChainWork *work, int g, WideMask lanes) {
    const Chain *chain = work->chain;
    const ChainGoal *goal = &chain->goals[g];
    Run run = survey(work, goal);
    Wide now = wf_min(arc_of(wv3_length(run.span), run.length), wf_splat(FULL_CURL));
    Wide needed = arc_of(wv3_distance(work->goals[g].wanted.position, run.base), run.length);
    lanes &= (needed < now) & (work->options->root_mobility == 0.0f);
    if (goal->joint == goal->base || !wf_any(lanes))
        return;
    Wide share = wf_select(lanes, 1.0f - needed / now, wf_splat(0));
    for (int child = goal->joint, j = chain->parents[child]; j != goal->base;
         child = j, j = chain->parents[j]) {
        const WTransform *joint = &work->pose[j];
        if (!joint_turns(chain, j) || chain->limits[j].kind != JOINT_FREE)
            continue;
        WVec3 bone = wq_rotate(joint->rotation, wv3_mul(joint->scale, work->pose[child].translation));
        WVec3 turn = wv3_scale(wq_to_turn(waim(bone, joint->translation, wv3_zero())),
                               share * chain->limits[j].mobility);
        work_set_rotation(work, j, wq_mul(wq_from_turn(turn), joint->rotation), lanes);
    }
    WIDE(sn_chain_place)(work, work->pose);
}

/* Likewise, the nearer a goal is to full reach, the more of the turn to it has to be the root's. */
static void point_root(ChainWork *work, int g, WideMask lanes) {
    const Chain *chain = work->chain;
    Run run = survey(work, &chain->goals[g]);
    WVec3 toward = wv3_sub(work->goals[g].wanted.position, run.base);
    Wide share = 1.0f - arc_of(wv3_length(toward), run.length) * (1 / FULL_CURL);
    lanes &= (share > 0.0f) & (work->options->root_mobility == 0.0f);
    if (!wf_any(lanes))
        return;
    WVec3 turn = wq_to_turn(waim(run.span, toward, wv3_cross(run.bulge, run.along)));
    turn = wv3_scale(turn, share * chain->limits[0].mobility);
    work_set_rotation(work, 0, wq_mul(wq_from_turn(turn), work->pose[0].rotation), lanes);
    WIDE(sn_chain_place)(work, work->pose);
}

/* Turns the whole chain to its goal and its pole. `before` is the run as it stood before any curl. */
static void swivel(ChainWork *work, const Run *before, WVec3 side_before, WideMask lanes) {
    const ChainGoal *goal = &work->chain->goals[work->chain->lead];
    WTransform *root = &work->pose[0];
    WVec3 aim =
        wv3_unit_or(wv3_sub(work->goals[work->chain->lead].wanted.position, before->base), before->along);
    WVec3 side = wpole_swivel(&work->options->pole, root, before->along, side_before, aim);
    WVec3 along = wv3_unit_or(wv3_sub(work_place(work, goal->joint), before->base), before->along);
    WVec3 side_now = wv3_unit(wv3_reject(waim_carry(side_before, before->along, along), along));
    work_set_rotation(work, 0, wq_unit(wq_mul(waim_frame(along, side_now, aim, side), root->rotation)),
                      lanes);
    WIDE(sn_chain_place)(work, work->pose);
}

/* A waypoint goes from the joint to its goal round the base, its distance changing one way only. Following
 * it, a chain never has to pass through straight, and so keeps the side that it bends to. */
static void plan_waypoint(ChainWork *work, int g) {
    const ChainGoal *plan = &work->chain->goals[g];
    WorkGoal *goal = &work->goals[g];
    Run run = survey(work, plan);
    WVec3 toward = wv3_sub(goal->wanted.position, run.base);
    goal->centre = run.base;
    goal->from = wv3_unit_or(run.span, wv3_unit(toward));
    goal->turn = wq_to_turn(waim(goal->from, toward, wv3_cross(run.bulge, run.along)));
    goal->from_radius = wv3_length(run.span);
    goal->to_radius = wf_min(wv3_length(toward), 1.5f * work->length);
    Wide radial = (goal->to_radius - goal->from_radius) * work->per_length;
    goal->pace = PACE / wf_sqrt(wv3_dot(goal->turn, goal->turn) + radial * radial + 1e-6f);
}

static void load_start(ChainWork *work, const WTransform *given, WideMask lanes) {
    const Chain *chain = work->chain;
    const WChainOptions *options = work->options;
    for (int j = 0; j < chain->joint_count; j++) {
        work->pose[j] = given[j];
        work->joints[j].range = wlimit_range(&chain->limits[j], 2 * chain->limits[j].soft);
        work->joints[j].angles = (WAngles){0};
        if (joint_turns(chain, j))
            work_set_rotation(work, j, start_rotation(work, j, given[j].rotation),
                              lanes & work->joints[j].used);
    }
    if (options->start == SINEW_START_PREVIOUS && options->previous)
        work->pose[0].translation =
            wv3_select(options->root_mobility > 0.0f, options->previous[0].translation, given[0].translation);
    WIDE(sn_chain_place)(work, work->pose);
}

/* Where the base of a run can move, its goal's distance does not say whether it must bend. */
static Wide strain_of(ChainWork *work) {
    Wide strain = wf_splat(0);
    for (int g = 0; g < work->chain->goal_count && work->chain->branches; g++) {
        WIDE(sn_chain_measure)(work, g);
        strain = wf_max(strain, wf_select(work->goals[g].on, 2.0f * work->goals[g].size, wf_splat(0)));
    }
    return wf_min(strain, wf_splat(0.4f));
}

void WIDE(sn_chain_start)(ChainWork *work, const WTransform *given, WideMask lanes) {
    const Chain *chain = work->chain;
    load_start(work, given, lanes);
    WideMask swivels = no_lanes();
    if (chain->lead >= 0)
        swivels = lanes & work->options->pole.present & work->goals[chain->lead].on;
    Run before = {0};
    WVec3 side = wv3_zero();
    if (wf_any(swivels)) {
        before = survey(work, &chain->goals[chain->lead]);
        side = bend_side(work, &chain->goals[chain->lead], &before, wv3_zero());
    }
    Wide strain = strain_of(work);
    for (int g = 0; g < chain->goal_count; g++) {
        if (chain->goals[g].type != SINEW_GOAL_POSITION)
            continue;
        curl(work, g, strain, lanes & work->goals[g].top, g == chain->lead ? swivels : no_lanes());
        if (chain->branches || !joint_turns(chain, 0) || chain->limits[0].kind != JOINT_FREE)
            continue;
        uncurl(work, g, lanes & work->goals[g].top);
        point_root(work, g, lanes & work->goals[g].top & wf_not(swivels));
    }
    if (wf_any(swivels))
        swivel(work, &before, side, swivels);
    for (int g = 0; g < chain->goal_count; g++)
        if (chain->goals[g].type == SINEW_GOAL_POSITION)
            plan_waypoint(work, g);
}

static Quat random_rotation_within(const JointLimit *limit, Random *random) {
    float twist = random_between(random, f_max(limit->low, -2 * SN_PI), f_min(limit->high, 2 * SN_PI));
    Quat turn = q_about(limit->axis, twist);
    if (limit->kind != JOINT_HINGE) {
        float swing = f_min(limit->cone, 2) * f_sqrt(random_between(random, 0, 1));
        Quat around = q_about(limit->axis, random_between(random, -SN_PI, SN_PI));
        turn = q_mul(q_about(q_rotate(around, v3_perpendicular(limit->axis)), swing), turn);
    }
    return q_mul(limit->rest, turn);
}

void WIDE(sn_chain_restart)(ChainWork *work, const WTransform *given, int attempt, WideMask lanes) {
    const Chain *chain = work->chain;
    Random random = {(uint64_t)attempt};
    work->pose[0].translation = wv3_select(lanes, given[0].translation, work->pose[0].translation);
    for (int j = 0; j < chain->joint_count; j++)
        if (joint_turns(chain, j))
            work_set_rotation(work, j, wq_splat(random_rotation_within(&chain->limits[j], &random)),
                              lanes & work->joints[j].used);
    WIDE(sn_chain_place)(work, work->pose);
}
