/* What a host can read back from a walker. */
#include "walk/query.h"

#include "math/placement.h"

#include <sinew/walker.h>
#include <string.h>

bool sn_find_walk(Walk *walk, const SinewCharacter *character, int id, SinewError *error) {
    const SinewRig *rig = character->rig;
    if (id < 0 || id >= rig->processor_count || rig->processors[id].type->settings != &sn_walker_table) {
        sn_fail(error, SINEW_ERROR_INPUT, "processor %d is not a walker; take its id from sinew_rig_find",
                id);
        return false;
    }
    *walk = sn_walk(character, &rig->processors[id], NULL);
    return true;
}

bool sn_check_leg(const Walk *walk, int leg, SinewError *error) {
    return (leg >= 0 && leg < walk->physique->leg_count) ||
           sn_fail(error, SINEW_ERROR_INPUT, "the walker has %d legs, and no leg %d",
                   walk->physique->leg_count, leg);
}

/* Before its first update, a walker is where its root is. */
static SinewPlacement anchor_of(const Walk *walk, const SinewCharacter *character) {
    return walk->state->started ? walk->state->mover.anchor.placement
                                : sn_root_anchor(walk->physique, &character->root);
}

static Quat from_rest(const Walk *walk, const SinewPlacement *anchor, Quat rotation) {
    return q_mul(q_mul(anchor->rotation, q_unit(rotation)), q_inverse(walk->physique->space.axes));
}

bool sinew_walker_body(const SinewCharacter *character, int walker, SinewBody *out, SinewError *error) {
    Walk walk;
    SinewBody body;
    if (!sn_find_walk(&walk, character, walker, error) ||
        !sn_read_sized(&body, sizeof body, out, SN_SIZE_THROUGH(SinewBody, blocked), "SinewBody", error))
        return false;
    const WalkerState *state = walk.state;
    SinewPlacement anchor = anchor_of(&walk, character);
    body.position = placement_to_world(&anchor, state->posture.position);
    body.rotation = from_rest(&walk, &anchor, state->posture.rotation);
    body.velocity = v3_scale(q_rotate(anchor.rotation, state->body.position.rate), anchor.scale);
    body.ground = placement_to_world(&anchor, walk.base->position);
    body.leg_length = anchor.scale;
    body.phase = state->clock.shown;
    body.leg_count = walk.physique->leg_count;
    body.standing = sn_is_standing(&walk);
    body.blocked = walk.base->blocked;
    body.airborne = state->mover.flight.active;
    body.root_motion = state->root_move;
    body.root_turn = state->started ? q_unit(state->root_turn) : q_identity();
    memcpy(out, &body, body.size);
    return true;
}

bool sinew_walker_set_velocity(SinewCharacter *character, int walker, SinewVec3 velocity, SinewError *error) {
    Walk walk;
    if (!sn_find_walk(&walk, character, walker, error))
        return false;
    if (!v3_finite(velocity))
        return sn_fail(error, SINEW_ERROR_INPUT, "the velocity is not finite");
    WalkerState *state = sn_character_at(character, character->rig->processors[walker].state_at);
    state->requests.has_velocity = true;
    state->requests.velocity = velocity;
    return true;
}

bool sinew_walker_foot(const SinewCharacter *character, int walker, int leg, SinewFoot *out,
                       SinewError *error) {
    Walk walk;
    SinewFoot foot;
    if (!sn_find_walk(&walk, character, walker, error) ||
        !sn_read_sized(&foot, sizeof foot, out, SN_SIZE_THROUGH(SinewFoot, reach), "SinewFoot", error))
        return false;
    if (!sn_check_leg(&walk, leg, error))
        return false;
    const Leg *geometry = &walk.physique->legs[leg];
    const FootPose *pose = &walk.state->feet[leg].pose;
    const Footstep *step = step_of(&walk, leg);
    SinewPlacement anchor = anchor_of(&walk, character);
    Vec3 centre = v3_add(pose->goal.point, pose->roll.offset);
    Vec3 from_end =
        v3_sub(sn_rest_point(&walk.physique->space, character->rig->skeleton, geometry->foot), geometry->end);
    foot.name = geometry->name;
    foot.hip = geometry->joints[0].joint;
    foot.joint = geometry->foot;
    foot.planted = is_planted(step) && step->foothold.grounded;
    foot.contact = placement_to_world(&anchor, v3_add(centre, pose->roll.lowest));
    foot.normal = q_rotate(anchor.rotation, step->foothold.normal);
    foot.surface = step->foothold.surface;
    foot.position = placement_to_world(
        &anchor, v3_add(v3_add(centre, pose->goal.to_end), q_rotate(pose->roll.rotation, from_end)));
    foot.rotation =
        from_rest(&walk, &anchor, q_mul(pose->roll.rotation, q_about(AXIS_SIDE, pose->goal.toe_bend)));
    foot.swing_phase = is_planted(step) ? 0 : f_saturate(step->swing.progress);
    foot.reach = walk.state->feet[leg].reach.stretch;
    memcpy(out, &foot, foot.size);
    return true;
}
