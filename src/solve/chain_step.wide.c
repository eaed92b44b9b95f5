/* One step of damped least squares within the joints' limits. */
#include "solve/chain_work.h"

#define LEAST_DAMPING 1e-5f /* keeps the system within a float's accuracy */
#define LARGEST_ERROR 0.5f
#define LIMIT_PASSES 8

void WIDE(sn_chain_place)(ChainWork *work, const WTransform *pose) {
    work->joints[0].model = wm_from_transform(&pose[0]);
    for (int j = 1; j < work->chain->joint_count; j++) {
        WMatrix local = wm_from_transform(&pose[j]);
        work->joints[j].model = wm_mul(&work->joints[work->chain->parents[j]].model, &local);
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

static int list_freedoms(const ChainWork *work, int j, Freedom *freedoms) {
    const JointLimit *limit = &work->chain->limits[j];
    const WorkJoint *joint = &work->joints[j];
    Wide far = wf_splat(SN_NO_LIMIT);
    if (limit->kind == JOINT_FREE) {
        WMatrix axes = wm_identity();
        freedoms[0] = (Freedom){axes.x, -far, far};
        freedoms[1] = (Freedom){axes.y, -far, far};
        freedoms[2] = (Freedom){axes.z, -far, far};
        return 3;
    }
    WVec3 axis = wv3_splat(q_rotate(limit->rest, limit->axis));
    freedoms[0] =
        (Freedom){axis, joint->range.low - joint->angles.twist, joint->range.high - joint->angles.twist};
    if (limit->kind == JOINT_HINGE)
        return 1;
    /* Each of a ball's three changes one measure alone: the twist, the swing, and the swing's direction. */
    WVec3 outward = wq_rotate(wq_splat(limit->rest), joint->angles.swing_axis);
    WVec3 bone = wq_rotate(work->pose[j].rotation, wv3_splat(limit->axis));
    WVec3 around = wv3_unit_or(wv3_cross(outward, wv3_add(axis, bone)), wv3_cross(outward, bone));
    Wide sideways = wf_select(joint->range.cone < 1.0f, 2.0f * joint->range.cone, far);
    freedoms[0].axis = bone;
    freedoms[1] =
        (Freedom){outward, -joint->range.cone - joint->angles.swing, joint->range.cone - joint->angles.swing};
    freedoms[2] = (Freedom){around, -sideways, sideways};
    return 3;
}

/* How a goal's error falls as its joint moves and spins. */
SN_INLINE WVec3 effect(const ChainWork *work, int g, WVec3 move, WVec3 spin) {
    const ChainGoal *plan = &work->chain->goals[g];
    const WorkGoal *goal = &work->goals[g];
    if (plan->type == SINEW_GOAL_POSITION)
        return wv3_scale(move, work->per_length * goal->strength);
    if (plan->type == SINEW_GOAL_LOOK_AT) {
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

static void fill_columns(const ChainWork *work, int j, const Freedom *freedoms, int count, Wide *columns,
                         Wide *levers) {
    const Chain *chain = work->chain;
    int rows = 3 * chain->goal_count;
    WVec3 spins[3];
    for (int f = 0; f < count; f++)
        spins[f] = work_axis(work, j, freedoms[f].axis);
    bool uneven = j > 0 && wf_any(work->uneven);
    for (int g = 0; g < chain->goal_count; g++) {
        if (!goal_in(chain->serves[j], g)) {
            for (int f = 0; f < count; f++)
                put_rows(columns + f * rows, g, wv3_zero());
            continue;
        }
        WVec3 lever = wv3_sub(work_place(work, chain->goals[g].joint), work_place(work, j));
        bool positions = chain->goals[g].type == SINEW_GOAL_POSITION;
        levers[g] += chain->limits[j].mobility *
                     (positions ? wv3_length(lever) * work->per_length : wf_splat(SN_TURN_LEVER));
        for (int f = 0; f < count; f++) {
            WVec3 move = wv3_cross(spins[f], lever);
            if (uneven)
                move = wv3_select(work->uneven, uneven_move(work, j, freedoms[f].axis, lever), move);
            put_rows(columns + f * rows, g, effect(work, g, move, spins[f]));
        }
    }
}

/* The root's travel: three freedoms after all the others, in chain lengths. */
static void add_travel(ChainWork *work, int first, const Wide *pulls) {
    const Chain *chain = work->chain;
    WMatrix axes = wm_identity();
    const WVec3 directions[] = {axes.x, axes.y, axes.z};
    Wide damping = wf_splat(LEAST_DAMPING);
    for (int g = 0; g < chain->goal_count; g++)
        damping += pulls[g];
    for (int f = 0; f < 3; f++) {
        work->freedoms[first + f] = (Freedom){directions[f], wf_splat(-SN_NO_LIMIT), wf_splat(SN_NO_LIMIT),
                                              work->options->root_mobility / damping};
        for (int g = 0; g < chain->goal_count; g++)
            put_rows(work->columns + (first + f) * 3 * chain->goal_count, g,
                     effect(work, g, wv3_scale(directions[f], work->length), wv3_zero()));
    }
}

SN_INLINE int freedom_count(const Chain *chain, int j) {
    return !joint_turns(chain, j) ? 0 : chain->limits[j].kind == JOINT_HINGE ? 1 : 3;
}

/* A chain folded on itself, and pressed further in, has over twice the curvature for its levers. */
static Wide folding(const ChainWork *work, int g) {
    const ChainGoal *plan = &work->chain->goals[g];
    const WorkGoal *goal = &work->goals[g];
    if (plan->type != SINEW_GOAL_POSITION)
        return wf_splat(1);
    WVec3 span =
        wv3_scale(wv3_sub(work_place(work, plan->joint), work_place(work, plan->base)), work->per_length);
    Wide reach = wv3_length(span),
         inward = -wv3_dot(span, goal->error) / wf_max(reach * goal->size, wf_splat(1e-18f));
    return 1.0f + 1.7f * wf_saturate(inward) * wf_saturate(3.0f - 4.0f * reach);
}

/* Lists the freedoms with their columns and weights, and the errors to remove. Returns how many turn joints.
 */
static int linearise(ChainWork *work, Wide *errors, Wide *pulls) {
    const Chain *chain = work->chain;
    int count = 0;
    for (int g = 0; g < chain->goal_count; g++)
        pulls[g] = wf_splat(0);
    for (int j = 0; j < chain->joint_count; j++) {
        if (!joint_turns(chain, j))
            continue;
        int added = list_freedoms(work, j, work->freedoms + count);
        fill_columns(work, j, work->freedoms + count, added, work->columns + count * 3 * chain->goal_count,
                     pulls);
        count += added;
    }
    for (int g = 0; g < chain->goal_count; g++) {
        const WorkGoal *goal = &work->goals[g];
        Wide size = goal->size * (chain->goals[g].type == SINEW_GOAL_POSITION ? 1 : SN_TURN_LEVER);
        size = wf_min(size, wf_splat(LARGEST_ERROR)) * goal->strength;
        put_rows(errors, g, wv3_scale(goal->error, size / wf_max(goal->size, wf_splat(1e-18f))));
        pulls[g] *= work->damping * folding(work, g) * size * goal->strength;
    }
    /* Each joint is damped by its own goals, so that one out of reach does not slow another branch. */
    for (int j = 0, f = 0; j < chain->joint_count; j++) {
        Wide damping = wf_splat(LEAST_DAMPING);
        for (int g = 0; g < chain->goal_count; g++)
            if (goal_in(chain->serves[j], g))
                damping += pulls[g];
        for (int end = f + freedom_count(chain, j); f < end; f++)
            work->freedoms[f].weight = chain->limits[j].mobility / damping;
    }
    return count;
}

/* Solves (I + J W J') y = e by LDL', and sets each freedom's step to W J' y. */
SN_INLINE void solve_rows(ChainWork *work, int count, const Wide *errors, const int rows) {
    Wide *restrict system = work->system, *restrict y = work->solution;
    const Wide *restrict columns = work->columns;
    for (int r = 0; r < rows; r += 3)
        for (int c = 0; c <= r; c += 3) {
            WVec3 x = wv3_zero(), v = x, z = x;
            for (int f = 0; f < count; f++) {
                const Wide *column = columns + f * rows;
                Wide weight = wf_select(work->freedoms[f].held, wf_splat(0), work->freedoms[f].weight);
                WVec3 across = wv3_scale(wv3(column[c], column[c + 1], column[c + 2]), weight);
                x = wv3_add_scaled(x, across, column[r]);
                v = wv3_add_scaled(v, across, column[r + 1]);
                z = wv3_add_scaled(z, across, column[r + 2]);
            }
            put_rows(system + r * rows + c, 0, x);
            put_rows(system + (r + 1) * rows + c, 0, v);
            put_rows(system + (r + 2) * rows + c, 0, z);
        }
    /* Below the diagonal goes L, above it L D, and on it 1 / D. No true pivot is under 1. */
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
        memcpy(left, errors, (size_t)rows * sizeof *left);
        for (int f = 0; f < count; f++) {
            const Freedom *freedom = &work->freedoms[f];
            WideMask moves = freedom->given != 0.0f;
            for (int r = 0; r < rows && wf_any(moves); r++)
                left[r] = wf_select(moves, left[r] - work->columns[f * rows + r] * freedom->given, left[r]);
        }
        solve_steps(work, count, left);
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
        *rotation = wq_select(lanes, wlimit_rotation(limit, &joint->angles), *rotation);
        return;
    }
    WVec3 half = wv3_zero();
    for (int f = 0; f < 3; f++)
        half = wv3_add_scaled(half, freedoms[f].axis, 0.5f * freedoms[f].step);
    work_set_rotation(work, j, wq_unit(wq_mul(wq_make(half, wf_splat(1)), *rotation)), lanes);
}

Wide WIDE(sn_chain_step)(ChainWork *work, WideMask lanes) {
    const Chain *chain = work->chain;
    Wide errors[3 * SINEW_MAX_GOALS], pulls[SINEW_MAX_GOALS];
    int turning = linearise(work, errors, pulls), count = turning;
    WideMask travels = lanes & (work->options->root_mobility > 0.0f);
    if (wf_any(travels)) {
        add_travel(work, turning, pulls);
        count += 3;
    }
    Wide squared = solve_within_limits(work, count, errors, lanes);

    const Freedom *freedoms = work->freedoms;
    for (int j = 0; j < chain->joint_count; j++) {
        if (joint_turns(chain, j))
            turn_joint(work, j, freedoms, lanes & work->joints[j].used);
        freedoms += freedom_count(chain, j);
    }
    if (count > turning) {
        WVec3 *place = &work->pose[0].translation,
              travel = wv3(freedoms[0].step, freedoms[1].step, freedoms[2].step);
        *place = wv3_select(travels, wv3_add_scaled(*place, travel, work->length), *place);
    }
    return squared;
}
