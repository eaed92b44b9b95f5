#include "math/placement.h"
#include "walk/walk.h"

/* Leg lengths from the anchor, at which a float still resolves a millionth of one. */
#define FURTHEST 8.0f

SinewPlacement sn_root_anchor(const Walk *walk) {
    const SinewPlacement *root = &walk->character->root;
    const StanceSpace *space = &walk->stance->space;
    return (SinewPlacement){placement_to_world(root, space->origin),
                            q_unit(q_mul(root->rotation, space->axes)), root->scale * space->length};
}

static bool place_surface(const Walk *walk, uint32_t surface, SinewPlacement *placement) {
    const SinewGround *ground = walk->ground;
    if (surface == SINEW_STATIC_SURFACE || !ground || !ground->place ||
        !ground->place(ground->context, surface, placement) || !placement_valid(placement))
        return false;
    placement->rotation = q_unit(placement->rotation);
    return true;
}

void sn_anchor_watch(const Walk *walk, uint32_t surface, SinewPlacement *was) {
    SinewPlacement now = placement_identity();
    if (place_surface(walk, surface, &now))
        *was = (SinewPlacement){now.position, now.rotation, now.scale};
    else if (surface != SINEW_STATIC_SURFACE)
        was->scale = 0;
}

/* Where a placement that rides on a surface is now. False when the surface is gone. */
static bool ride(const Walk *walk, uint32_t surface, SinewPlacement *was, SinewPlacement *rider) {
    SinewPlacement now = placement_identity();
    if (surface == SINEW_STATIC_SURFACE || was->scale == 0) {
        sn_anchor_watch(walk, surface, was);
        return true;
    }
    if (!place_surface(walk, surface, &now))
        return false;
    *rider = placement_carry(rider, was, &now);
    *was = (SinewPlacement){now.position, now.rotation, now.scale};
    return true;
}

static void carry_spot(Spot *spot, const Matrix *change, Quat turn) {
    spot->point = m_point(change, spot->point);
    spot->normal = v3_unit(q_rotate(turn, spot->normal));
    spot->up = v3_unit(q_rotate(turn, spot->up));
    spot->rotation = q_unit(q_mul(turn, spot->rotation));
}

/* From anchor space as it would be had it ridden with the foot, to anchor space as it is. */
static void carry_foot(Foot *foot, const SinewPlacement *ridden, const SinewPlacement *anchor) {
    Matrix change = placement_between(ridden, anchor);
    Quat turn = q_mul(q_inverse(anchor->rotation), ridden->rotation);
    carry_spot(&foot->spot, &change, turn);
    carry_spot(&foot->swing.from, &change, turn);
    foot->wish = m_point(&change, foot->wish);
    foot->wish_forward = v3_unit(q_rotate(turn, foot->wish_forward));
    foot->roll.rotation = q_unit(q_mul(turn, foot->roll.rotation));
    foot->roll.drift = q_rotate(turn, foot->roll.drift);
}

void sn_anchor_ride(const Walk *walk) {
    WalkerState *state = walk->state;
    SinewPlacement before = state->anchor;
    if (state->survey.surface != SINEW_STATIC_SURFACE) {
        if (!ride(walk, state->survey.surface, &state->surface_was, &state->anchor))
            state->survey.surface = SINEW_STATIC_SURFACE;
        state->anchor.scale = before.scale;
        state->gravity_up =
            v3_unit(q_unrotate(state->anchor.rotation, q_rotate(before.rotation, state->gravity_up)));
    }
    for (Foot *foot = state->feet; foot < state->feet + walk->stance->leg_count; foot++) {
        if (foot->spot.surface == SINEW_STATIC_SURFACE && state->survey.surface == SINEW_STATIC_SURFACE)
            continue;
        SinewPlacement ridden = before;
        if (!ride(walk, foot->spot.surface, &foot->surface_was, &ridden)) {
            foot->spot.surface = SINEW_STATIC_SURFACE;
            foot->spot.grounded = false;
        }
        /* On the anchor's own surface it is still, to the bit. */
        if (foot->spot.surface != state->survey.surface || ridden.scale != before.scale)
            carry_foot(foot, &ridden, &state->anchor);
    }
}

static void take(Vec3 *point, Vec3 shift) {
    *point = v3_sub(*point, shift);
}

void sn_anchor_follow(const Walk *walk) {
    WalkerState *state = walk->state;
    Vec3 shift = state->base.position;
    if (v3_dot(shift, shift) < FURTHEST * FURTHEST)
        return;
    state->anchor.position = placement_to_world(&state->anchor, shift);
    take(&state->base.position, shift);
    take(&state->gait.parked_at, shift);
    take(&state->survey.position, shift);
    take(&state->survey.fold_point, shift);
    take(&state->body.position.value, shift);
    take(&state->body.root.value, shift);
    take(&state->posture.position, shift);
    for (Foot *foot = state->feet; foot < state->feet + walk->stance->leg_count; foot++) {
        take(&foot->goal.point, shift);
        take(&foot->level, shift);
        take(&foot->spot.point, shift);
        take(&foot->swing.from.point, shift);
        take(&foot->wish, shift);
    }
}
