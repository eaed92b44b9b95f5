/* Keeps feet and body in their places in the world when the frame that they are kept in changes. */
#include "math/placement.h"
#include "walk/slither/slither.h"

static void carry_foothold(Foothold *foothold, const Matrix *change, Quat turn) {
    foothold->point = m_point(change, foothold->point);
    foothold->normal = v3_unit(q_rotate(turn, foothold->normal));
    foothold->up = v3_unit(q_rotate(turn, foothold->up));
    foothold->rotation = q_unit(q_mul(turn, foothold->rotation));
}

/* From anchor space as it would be had it ridden with the foot, to anchor space as it is. */
static void carry_foot(Foot *foot, const SinewPlacement *ridden, const SinewPlacement *anchor) {
    Matrix change = placement_between(ridden, anchor);
    Quat turn = q_mul(q_inverse(anchor->rotation), ridden->rotation);
    carry_foothold(&foot->step.foothold, &change, turn);
    carry_foothold(&foot->step.swing.from, &change, turn);
    foot->step.target = m_point(&change, foot->step.target);
    foot->step.target_forward = v3_unit(q_rotate(turn, foot->step.target_forward));
    foot->pose.roll.rotation = q_unit(q_mul(turn, foot->pose.roll.rotation));
    foot->pose.roll.drift = q_rotate(turn, foot->pose.roll.drift);
    foot->pose.roll.offset = q_rotate(turn, foot->pose.roll.offset);
    foot->pose.roll.lowest = q_rotate(turn, foot->pose.roll.lowest);
}

void sn_ride_surfaces(const Walk *walk, WalkerState *state) {
    MoverState *mover = &state->mover;
    SinewPlacement before = mover->anchor.placement;
    sn_anchor_ride(&walk->mover, &mover->anchor, &mover->support);
    for (Foot *foot = state->feet; foot < state->feet + walk->physique->leg_count; foot++) {
        Foothold *foothold = &foot->step.foothold;
        if (foothold->surface == SINEW_STATIC_SURFACE && mover->support.surface == SINEW_STATIC_SURFACE)
            continue;
        SinewPlacement ridden = before;
        if (!sn_ride_surface(&walk->mover, foothold->surface, &foot->step.surface_was, &ridden)) {
            foothold->surface = SINEW_STATIC_SURFACE;
            foothold->grounded = false;
        }
        /* On the anchor's own surface it is still, to the bit. */
        if (foothold->surface != mover->support.surface || ridden.scale != before.scale)
            carry_foot(foot, &ridden, &mover->anchor.placement);
    }
}

static void take(Vec3 *point, Vec3 shift) {
    *point = v3_sub(*point, shift);
}

void sn_recentre(const Walk *walk, WalkerState *state) {
    Vec3 shift;
    if (!sn_anchor_recentre(&state->mover, &shift))
        return;
    if (slithers(walk->walker))
        sn_shift_trail(sn_trail_of(state), shift);
    take(&state->clock.parked_at, shift);
    take(&state->body.position.value, shift);
    take(&state->body.root.value, shift);
    for (Foot *foot = state->feet; foot < state->feet + walk->physique->leg_count; foot++) {
        take(&foot->pose.goal.point, shift);
        take(&foot->pose.footbase, shift);
        take(&foot->step.foothold.point, shift);
        take(&foot->step.swing.from.point, shift);
        take(&foot->step.target, shift);
    }
}

/* The feet's targets lie in the base's plane, and the body's least height is measured from it. */
void sn_follow_support(const Walk *walk, const SupportChange *change, WalkerState *state) {
    state->clearance.least_height -= v3_dot(change->shift, state->body.lift_axis);
    for (const PlaneChange *plane = change->planes; plane < change->planes + change->plane_count; plane++) {
        for (int leg = 0; leg < walk->physique->leg_count; leg++) {
            Footstep *step = &state->feet[leg].step;
            Vec3 offset = v3_reject(v3_sub(step->target, plane->pivot), plane->old_up);
            step->target = v3_add(plane->pivot, q_rotate(plane->turn, offset));
            step->target_forward = q_rotate(plane->turn, step->target_forward);
        }
    }
}
