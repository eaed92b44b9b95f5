/* Takes a host's footfalls, and tells it of those that were missed. */
#include "walk/directed/directed.h"
#include "walk/query.h"

#define PASSED 1e-4f /* seconds, for the rounding of a host's clock */
/* Leg lengths from a spot, within which a foot is on it. Its height need only choose the surface. */
#define REACHED 0.05f
#define SAME_SURFACE 0.5f

bool sinew_walker_direct_foot(SinewCharacter *character, int walker, int leg, const SinewPoint *position,
                              float seconds, SinewError *error) {
    Walk walk;
    if (!sn_find_walk(&walk, character, walker, error) || !sn_check_leg(&walk, leg, error))
        return false;
    if (position &&
        !(point_finite(*position) && fabs(position->x) + fabs(position->y) + fabs(position->z) < 1e15 &&
          seconds >= 0 && seconds < SN_HUGE))
        return sn_fail(error, SINEW_ERROR_INPUT, "a footfall needs a finite position, and 0 or more seconds");
    Spots *spots =
        sn_spots_of(walk.walker, sn_character_at(character, character->rig->processors[walker].state_at));
    Spot *spot = &spots->of[leg];
    spots->count += (position != NULL) - (spot->stage != SPOT_NONE);
    if (!position) {
        spot->stage = SPOT_NONE;
        return true;
    }
    /* A step that is under way goes on, and is aimed anew if its spot has moved. */
    if (spot->stage == SPOT_NONE || v3_length(point_sub(*position, spot->position)) > 0) {
        spot->stage = SPOT_WAITING;
        spot->shortfall = v3_zero();
    }
    spot->position = *position;
    spot->seconds = seconds;
    return true;
}

static bool is_reached(const Walk *walk, int leg) {
    const Footstep *step = step_of(walk, leg);
    Vec3 gap = v3_sub(step->foothold.point, spot_point(walk, leg));
    return is_planted(step) && step->foothold.grounded &&
           v3_length(v3_reject(gap, step->foothold.up)) < REACHED &&
           f_abs(v3_dot(gap, step->foothold.up)) < SAME_SURFACE;
}

void sn_pass_spots(const Walk *walk, SinewCharacter *character, const Processor *processor,
                   float delta_time) {
    WalkerState *state = sn_character_at(character, processor->state_at);
    const SinewPlacement *anchor = &state->mover.anchor.placement;
    Spots *spots = sn_spots_of(walk->walker, state);
    state->direction.elapsed = 0;
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        Spot *spot = &spots->of[leg];
        spot->seconds -= spot->stage == SPOT_NONE ? 0 : delta_time;
        if (spot->stage == SPOT_NONE || spot->seconds > PASSED)
            continue;
        spot->stage = SPOT_NONE;
        spots->count--;
        if (is_reached(walk, leg))
            continue;
        SinewEvent *event = sn_post_event(character, SINEW_EVENT_FOOTFALL_MISSED, processor->id);
        event->leg = leg;
        event->point = placement_to_world(anchor, step_of(walk, leg)->foothold.point);
    }
}

void sn_carry_spots(const Walker *walker, void *state, const SinewPlacement *from, const SinewPlacement *to) {
    Spots *spots = sn_spots_of(walker, state);
    for (Spot *spot = spots->of; spots->count > 0 && spot < spots->of + walker->physique.leg_count; spot++)
        spot->position = placement_to_world(to, placement_to_local(from, spot->position));
}
