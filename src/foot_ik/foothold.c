/* Going down stairs, a foot that lands across an edge would stand on its heel with the rest of it on air. A
 * cycle lands where it did last time, so that place is probed during the swing, and nudged on to one tread.
 */
#include "foot_ik/frame.h"

#define NUDGE_SPEED 1.5f /* leg lengths a second: it crosses half a foot early in the swing */
#define HEEL_ROOM 0.03f  /* leg lengths: the heel is past the edge a moment before it lands */
#define BALL 0.7f        /* of the way from the heel's probe to the toe's */

bool sn_seeks_foothold(const FootIk *ik, const IkFoot *foot) {
    const FootState *state = foot->state;

    return foot->leg->ankle && !state->down && state->air_time < state->last_air_time &&
           ik->state->striding > 0;
}

void sn_foothold_points(const FootIk *ik, const IkFoot *foot, Vec3 points[SN_FOOTHOLD_PROBES]) {
    const FootState *state = foot->state;
    Vec3 sole = v3_sub(state->landing_toe, state->landing_heel);
    Vec3 heel = v3_add_scaled(v3_add(state->landing_heel, home_offset(state)), ik->state->course,
                              state->last_air_time - state->air_time);
    points[0] = v3_add_scaled(heel, v3_unit_or(sole, v3_zero()), -HEEL_ROOM * ik->setup->length);
    points[1] = v3_add_scaled(heel, sole, 0.5f * BALL);
    points[2] = v3_add_scaled(heel, sole, BALL);
}

static bool drops(const FootIk *ik, const GroundPlane *from, const GroundPlane *to) {
    float drop = plane_height(ik, from, to->point) - height(ik, to->point);
    return is_stair(ik, drop) && drop < ik->settings->max_step * ik->setup->length;
}

void sn_nudge_foothold(const FootIk *ik, const IkFoot *foot, const GroundPlane planes[SN_FOOTHOLD_PROBES]) {
    FootState *state = foot->state;
    Vec3 sole = v3_sub(state->landing_toe, state->landing_heel);
    float way = drops(ik, &planes[0], &planes[1]) ? 1 : drops(ik, &planes[1], &planes[2]) ? -1 : 0;
    Vec3 nudge =
        v3_scale(v3_unit_or(sole, v3_zero()), way * NUDGE_SPEED * ik->setup->length * ik->delta_time);
    state->nudge = v3_limit(v3_add(state->nudge, nudge), v3_length(sole));
}
