/* The frame that a mover's state is kept in. */
#include "locomotion/mover.h"
#include "math/placement.h"
#include "processor/query.h"

/* Leg lengths from the anchor, at which a float still resolves a millionth of one. */
#define FURTHEST 8.0f

SinewPlacement sn_root_anchor(const Physique *physique, const SinewPlacement *root) {
    const CharacterSpace *space = &physique->space;
    return (SinewPlacement){placement_to_world(root, space->origin),
                            q_unit(q_mul(root->rotation, space->axes)), root->scale * space->length};
}

static bool place_surface(const Mover *mover, uint32_t surface, SinewPlacement *placement) {
    if (!sn_place_surface(mover->ground, surface, placement))
        return false;
    placement->rotation = q_unit(placement->rotation);
    return true;
}

void sn_watch_surface(const Mover *mover, uint32_t surface, SinewPlacement *was) {
    SinewPlacement now = placement_identity();
    if (place_surface(mover, surface, &now))
        placement_store(was, now);
    else if (surface != SINEW_STATIC_SURFACE)
        was->scale = 0;
}

bool sn_ride_surface(const Mover *mover, uint32_t surface, SinewPlacement *was, SinewPlacement *rider) {
    SinewPlacement now = placement_identity();
    if (surface == SINEW_STATIC_SURFACE || was->scale == 0) {
        sn_watch_surface(mover, surface, was);
        return true;
    }
    if (!place_surface(mover, surface, &now))
        return false;
    placement_store(rider, placement_carry(rider, was, &now));
    placement_store(was, now);
    return true;
}

void sn_anchor_ride(const Mover *mover, Anchor *anchor, Support *support) {
    if (support->surface == SINEW_STATIC_SURFACE)
        return;
    SinewPlacement before = anchor->placement;
    if (!sn_ride_surface(mover, support->surface, &anchor->surface_was, &anchor->placement))
        support->surface = SINEW_STATIC_SURFACE;
    anchor->placement.scale = before.scale;
    anchor->gravity_up =
        v3_unit(q_unrotate(anchor->placement.rotation, q_rotate(before.rotation, anchor->gravity_up)));
}

bool sn_anchor_recentre(MoverState *state, Vec3 *shift) {
    *shift = state->base.position;
    if (v3_dot(*shift, *shift) < FURTHEST * FURTHEST)
        return false;
    state->anchor.placement.position = placement_to_world(&state->anchor.placement, *shift);
    state->base.position = v3_zero();
    state->support.position = v3_sub(state->support.position, *shift);
    state->support.edge_point = v3_sub(state->support.edge_point, *shift);
    state->lookout.origin = v3_sub(state->lookout.origin, *shift);
    state->flight.landing = v3_sub(state->flight.landing, *shift);
    return true;
}
