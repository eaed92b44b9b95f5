/* One step of damped least squares within the joints' limits. */
#include "chain/chain_work.h"

#define LEAST_DAMPING 1e-5f /* keeps the system within a float's accuracy */
#define LARGEST_ERROR 0.5f
#define LIMIT_PASSES 8

void WIDE(sn_chain_place)(ChainWork *work, const WTransform *pose) {
    const int *parents = work->chain->parents, count = work->chain->joint_count;
    WorkJoint *joints = work->joints;
    joints[0].model = wm_from_transform(&pose[0]);
    for (int j = 1; j < count; j++) {
        WMatrix local = wm_rigid(pose[j].rotation, pose[j].translation);
        if (work->scaled)
            local = wm_from_transform(&pose[j]);
        joints[j].model = wm_mul(&joints[parents[j]].model, &local);
    }
}

void WIDE(sn_chain_measure)(ChainWork *work, int g) {
    const ChainGoal *plan = &work->chain->goals[g];
    const WMatrix *model = &work->joints[plan->joint].model;
    WorkGoal *goal = &work->goals[g];
    if (plan->type == SINEW_GOAL_POSITION) {
        goal->error = wv3_scale(wv3_sub(goal->waypoint, model->origin), work->per_length);
    } else {
        WQuat turn;
        if (plan->type == SINEW_GOAL_ROTATION) {
            turn = wq_mul(goal->wanted.rotation, wq_inverse(wm_rotation(model)));
        } else {
            goal->facing = wv3_unit(wm_vector(model, wv3_splat(plan->axis)));
            turn = waim(goal->facing, wv3_sub(goal->wanted.position, model->origin), wv3_splat(v3(0, 1, 0)));
        }
        goal->error = wv3_scale(wq_vector(turn), 2.0f * wf_sign(turn.w));
    }
    goal->size = wv3_length(goal->error);
}

SN_INLINE void add_freedom(ChainWork *work, int j, WVec3 axis, Wide low, Wide high) {
    Freedom *freedom = &work->freedoms[work->freedom_count];
    work->owners[work->freedom_count++] = j;
    freedom->axis = axis;
    freedom->spin = work_axis(work, j, axis);
    freedom->low = low;
    freedom->high = high;
    freedom->held = no_lanes();
    freedom->given = wf_splat(0);
}

/* Each of a ball's three freedoms changes one measure alone: the twist, the swing, or the swing's direction.
 */
static void add_ball(ChainWork *work, int j) {
    const JointLimit *limit = &work->chain->limits[j];
    const WAngles *angles = &work->joints[j].angles;
    const WRange *range = &work->joints[j].range;
    WVec3 outward = wq_rotate(wq_splat(limit->rest), angles->swing_axis);
    WVec3 bone = wq_rotate(work->pose[j].rotation, wv3_splat(limit->axis));
    WVec3 around = wv3_unit_or(wv3_cross(outward, wv3_add(wv3_splat(limit->outer_axis), bone)),
                               wv3_cross(outward, bone));
    Wide sideways = wf_select(range->cone < 1.0f, 2.0f * range->cone, wf_splat(SN_NO_LIMIT));
    add_freedom(work, j, bone, range->low - angles->twist, range->high - angles->twist);
    add_freedom(work, j, outward, -range->cone - angles->swing, range->cone - angles->swing);
    add_freedom(work, j, around, -sideways, sideways);
}

static void add_unlimited(ChainWork *work, int j) {
    WMatrix axes = wm_identity();
    add_freedom(work, j, axes.x, wf_splat(-SN_NO_LIMIT), wf_splat(SN_NO_LIMIT));
    add_freedom(work, j, axes.y, wf_splat(-SN_NO_LIMIT), wf_splat(SN_NO_LIMIT));
    add_freedom(work, j, axes.z, wf_splat(-SN_NO_LIMIT), wf_splat(SN_NO_LIMIT));
}

static void list_freedoms(ChainWork *work) {
    const Chain *chain = work->chain;
    work->freedom_count = 0;
    for (int j = 0; j < chain->joint_count; j++) {
        const JointLimit *limit = &chain->limits[j];
        const WorkJoint *joint = &work->joints[j];
        if (!joint_turns(chain, j))
            continue;
        if (limit->kind == JOINT_HINGE)
            add_freedom(work, j, wv3_splat(limit->outer_axis), joint->range.low - joint->angles.twist,
                        joint->range.high - joint->angles.twist);
        else if (limit->kind == JOINT_BALL)
            add_ball(work, j);
        else
            add_unlimited(work, j);
    }
}

/* How a goal's error falls as its joint moves and spins. */
SN_INLINE WVec3 effect(const ChainWork *work, int g, SinewGoalType type, WVec3 move, WVec3 spin) {
    const ChainGoal *plan = &work->chain->goals[g];
    const WorkGoal *goal = &work->goals[g];
    if (type == SINEW_GOAL_POSITION)
        return wv3_scale(move, work->per_length * goal->strength);
    if (type == SINEW_GOAL_LOOK_AT) {
        WVec3 sight = wv3_sub(goal->wanted.position, work_place(work, plan->joint));
        Wide squared = wf_max(wv3_dot(sight, sight), 0.01f * work->length * work->length);
        spin = wv3_reject(wv3_add_scaled(spin, wv3_cross(sight, move), 1.0f / squared), goal->facing);
    }
    return wv3_scale(spin, SN_TURN_LEVER * goal->strength);
}

SN_INLINE void put_rows(Wide *rows, int goal, WVec3 value) {
    rows[3 * goal] = value.x;
    rows[3 * goal + 1] = value.y;
    rows[3 * goal + 2] = value.z;
}

/* Under uneven scale a joint's turn is no rotation of the chain's space, so go through its parent's. */
static WVec3 uneven_move(const ChainWork *work, int j, WVec3 axis, WVec3 lever) {
    const WMatrix *parent = &work->joints[work->chain->parents[j]].model;
    WMatrix inverse = wm_inverse(parent);
    return wm_vector(parent, wv3_cross(axis, wm_vector(&inverse, lever)));
}

/* Fills in a goal's rows of every column. Returns the sum of its levers, each counted by its joint's
 * mobility. */
SN_INLINE Wide fill_rows(const ChainWork *work, int g, const SinewGoalType type) {
    const Chain *chain = work->chain;
    const Freedom *freedoms = work->freedoms;
    const int *owners = work->owners, rows = 3 * chain->goal_count, count = work->freedom_count;
    const bool uneven = type != SINEW_GOAL_ROTATION && wf_any(work->uneven);
    const WVec3 end = work_place(work, chain->goals[g].joint);
    Wide *column = work->columns, levers = wf_splat(0);
    for (int f = 0, last = -1; f < count; last = owners[f++], column += rows) {
        int j = owners[f];
        if (!goal_in(chain->serves[j], g)) {
            put_rows(column, g, wv3_zero());
            continue;
        }
        WVec3 lever = wv3_sub(end, work_place(work, j)), move = wv3_cross(freedoms[f].spin, lever);
        if (j != last)
            levers +=
                chain->limits[j].mobility * (type == SINEW_GOAL_POSITION ? wv3_length(lever) : wf_splat(1));
        if (uneven && j > 0)
            move = wv3_select(work->uneven, uneven_move(work, j, freedoms[f].axis, lever), move);
        put_rows(column, g, effect(work, g, type, move, freedoms[f].spin));
    }
    return levers * (type == SINEW_GOAL_POSITION ? work->per_length : wf_splat(SN_TURN_LEVER));
}

/* The root's travel: three freedoms after all the others, in chain lengths. */
static void add_travel(ChainWork *work, const Wide *pulls) {
    const Chain *chain = work->chain;
    Wide damping = wf_splat(LEAST_DAMPING);
    for (int g = 0; g < chain->goal_count; g++)
        damping += pulls[g];
    add_unlimited(work, 0);
    for (int f = work->freedom_count - 3; f < work->freedom_count; f++) {
        work->freedoms[f].weight = work->options->root_mobility / damping;
        WVec3 move = wv3_scale(work->freedoms[f].axis, work->length);
        for (int g = 0; g < chain->goal_count; g++)
            put_rows(work->columns + f * 3 * chain->goal_count, g,
                     effect(work, g, chain->goals[g].type, move, wv3_zero()));
    }
}

/* A chain folded on itself, and pressed further in, has over twice the curvature for its levers. */
static Wide folding(const ChainWork *work, int g) {
    const ChainGoal *plan = &work->chain->goals[g];
    const WorkGoal *goal = &work->goals[g];

    WVec3 span =
        wv3_scale(wv3_sub(work_place(work, plan->joint), work_place(work, plan->base)), work->per_length);
    Wide reach = wv3_length(span),
         inward = -wv3_dot(span, goal->error) / wf_max(reach * goal->size, wf_splat(1e-18f));
    return 1.0f + 1.7f * wf_saturate(inward) * wf_saturate(3.0f - 4.0f * reach);
}

/* Fills in the columns and the weights of the joints' freedoms, the errors to remove, and each goal's
 * damping. */
static void linearise(ChainWork *work, Wide *errors, Wide *pulls) {
    const Chain *chain = work->chain;
    for (int g = 0; g < chain->goal_count; g++) {
        const WorkGoal *goal = &work->goals[g];
        SinewGoalType type = chain->goals[g].type;
        Wide levers = type == SINEW_GOAL_POSITION ? fill_rows(work, g, SINEW_GOAL_POSITION) * folding(work, g)
                      : type == SINEW_GOAL_ROTATION ? fill_rows(work, g, SINEW_GOAL_ROTATION)
                                                    : fill_rows(work, g, SINEW_GOAL_LOOK_AT);
        Wide size = goal->size * (type == SINEW_GOAL_POSITION ? 1 : SN_TURN_LEVER);
        size = wf_min(size, wf_splat(LARGEST_ERROR)) * goal->strength;
        put_rows(errors, g, wv3_scale(goal->error, size / wf_max(goal->size, wf_splat(1e-18f))));
        pulls[g] = work->damping * levers * size * goal->strength;
    }
    /* Each joint is damped by its own goals, so that one out of reach does not slow another branch. */
    GoalSet served = 0;
    Wide ease = wf_splat(0);
    for (int f = 0; f < work->freedom_count; f++) {
        int j = work->owners[f];
        if (chain->serves[j] != served) {
            served = chain->serves[j];
            Wide damping = wf_splat(LEAST_DAMPING);
            for (int g = 0; g < chain->goal_count; g++)
                damping += goal_in(served, g) ? pulls[g] : wf_splat(0);
            ease = 1.0f / damping;
        }
        work->freedoms[f].weight = chain->limits[j].mobility * ease;
    }
}

/* The part of J W J' between two goals. Only what is on or below the diagonal is read. */
SN_INLINE void fill_block(ChainWork *work, int count, int rows, int r, int c, const bool diagonal) {
    WVec3 x = wv3_zero(), y = x, z = x;
    const Wide *column = work->columns;
    for (const Freedom *freedom = work->freedoms; freedom < work->freedoms + count;
         freedom++, column += rows) {
        Wide weight = wf_select(freedom->held, wf_splat(0), freedom->weight);
        WVec3 across = wv3_scale(wv3(column[c], column[c + 1], column[c + 2]), weight);
        x = wv3_add_scaled(x, across, column[r]);
        y = wv3_add_scaled(y, across, column[r + 1]);
        z = wv3_add_scaled(z, across, column[r + 2]);
    }
    put_rows(work->system + r * rows + c, 0, diagonal ? wv3(x.x, y.x, z.x) : x);
    put_rows(work->system + (r + 1) * rows + c, 0, diagonal ? wv3(y.x, y.y, z.y) : y);
    put_rows(work->system + (r + 2) * rows + c, 0, z);
}

/* Solves (I + J W J') y = e by LDL', and sets each freedom's step to W J' y. */
SN_INLINE void solve_rows(ChainWork *work, int count, const Wide *errors, const int rows) {
    Wide *system = work->system, *restrict y = work->solution;
    const Wide *columns = work->columns;
    for (int r = 0; r < rows; r += 3) {
        for (int c = 0; c < r; c += 3)
            fill_block(work, count, rows, r, c, false);
        fill_block(work, count, rows, r, r, true);
    }
    /* Below the diagonal goes L, above it L D, and on it 1 / D. No true pivot is under 1. */
#pragma GCC unroll 6
    for (int r = 0; r < rows; r++) {
        Wide *row = system + r * rows, pivot = row[r] + 1.0f, value = errors[r];
        for (int c = 0; c < r; c++) {
            Wide sum = row[c];
            for (int k = 0; k < c; k++)
                sum -= row[k] * system[k * rows + c];
            system[c * rows + r] = sum;
            row[c] = sum * system[c * rows + c];
            pivot -= row[c] * sum;
            value -= row[c] * y[c];
        }
        row[r] = 1.0f / wf_max(pivot, wf_splat(1));
        y[r] = value;
    }
#pragma GCC unroll 6
    for (int r = rows - 1; r >= 0; r--) {
        Wide value = y[r] * system[r * rows + r];
        for (int k = rows - 1; k > r; k--)
            value -= system[k * rows + r] * y[k];
        y[r] = value;
    }
    for (int f = 0; f < count; f++) {
        Wide sum = wf_splat(0);
        for (int r = 0; r < rows; r++)
            sum += columns[f * rows + r] * y[r];
        work->freedoms[f].step = sum * work->freedoms[f].weight;
    }
}

/* The common sizes are compiled apart, so that their loops unroll. */
static void solve_steps(ChainWork *work, int count, const Wide *errors) {
    int rows = 3 * work->chain->goal_count;
    if (rows == 3)
        solve_rows(work, count, errors, 3);
    else if (rows == 6)
        solve_rows(work, count, errors, 6);
    else
        solve_rows(work, count, errors, rows);
}

/* Holds each freedom that would pass its limit on that limit, and releases each that would leave it. Once
 * nothing changes, the step is the best within the limits, and so continuous in the goals. */
static bool hold_at_limits(ChainWork *work, int count, WideMask lanes) {
    WideMask changed = no_lanes();
    for (Freedom *freedom = work->freedoms; freedom < work->freedoms + count; freedom++) {
        Wide fits = wf_clamp(freedom->step, freedom->low, freedom->high);
        WideMask held = lanes & (fits != freedom->step);
        Wide given = wf_select(held, fits, wf_splat(0));
        changed |= (held ^ freedom->held) | (given != freedom->given);
        freedom->held = held;
        freedom->given = given;
    }
    return wf_any(changed);
}

/* Sets each freedom's step, and returns their squared length. */
static Wide solve_within_limits(ChainWork *work, int count, const Wide *errors, WideMask lanes) {
    int rows = 3 * work->chain->goal_count;
    solve_steps(work, count, errors);
    for (int pass = 0; pass < LIMIT_PASSES && hold_at_limits(work, count, lanes); pass++) {
        Wide left[3 * SINEW_MAX_GOALS];
        const Wide *rest = errors;
        for (int f = 0; f < count; f++) {
            const Freedom *freedom = &work->freedoms[f];
            WideMask moves = freedom->given != 0.0f;
            if (!wf_any(moves))
                continue;
            for (int r = 0; r < rows; r++)
                left[r] = wf_select(moves, rest[r] - work->columns[f * rows + r] * freedom->given, rest[r]);
            rest = left;
        }
        solve_steps(work, count, rest);
    }
    Wide squared = wf_splat(0);
    for (Freedom *freedom = work->freedoms; freedom < work->freedoms + count; freedom++) {
        freedom->step =
            wf_select(freedom->held, freedom->given, wf_clamp(freedom->step, freedom->low, freedom->high));
        squared += freedom->step * freedom->step;
    }
    return squared;
}

static void turn_joint(ChainWork *work, int j, const Freedom *freedoms, WideMask lanes) {
    const JointLimit *limit = &work->chain->limits[j];
    WorkJoint *joint = &work->joints[j];
    WQuat *rotation = &work->pose[j].rotation;
    if (limit->kind == JOINT_HINGE) {
        Wide twist = wf_clamp(joint->angles.twist + freedoms[0].step, joint->range.low, joint->range.high);
        joint->angles.twist = wf_select(lanes, twist, joint->angles.twist);
        *rotation = wq_select(lanes, wlimit_twisted(limit, joint->angles.twist), *rotation);
        return;
    }
    WVec3 half = wv3_zero();
    for (int f = 0; f < 3; f++)
        half = wv3_add_scaled(half, freedoms[f].axis, 0.5f * freedoms[f].step);
    work_set_rotation(work, j, wq_unit(wq_mul(wq_make(half, wf_splat(1)), *rotation)), lanes);
}

Wide WIDE(sn_chain_step)(ChainWork *work, WideMask lanes) {
    Wide errors[3 * SINEW_MAX_GOALS], pulls[SINEW_MAX_GOALS];
    list_freedoms(work);
    linearise(work, errors, pulls);
    int turning = work->freedom_count;
    WideMask travels = lanes & (work->options->root_mobility > 0.0f);
    if (wf_any(travels))
        add_travel(work, pulls);
    Wide squared = solve_within_limits(work, work->freedom_count, errors, lanes);

    for (int f = 0; f < turning;) {
        int j = work->owners[f];
        turn_joint(work, j, &work->freedoms[f], lanes & work->joints[j].used);
        f += work->chain->limits[j].kind == JOINT_HINGE ? 1 : 3;
    }
    if (wf_any(travels)) {
        const Freedom *travel = &work->freedoms[turning];
        WVec3 *place = &work->pose[0].translation, move = wv3(travel[0].step, travel[1].step, travel[2].step);
        *place = wv3_select(travels, wv3_add_scaled(*place, move, work->length), *place);
    }
    return squared;
}
