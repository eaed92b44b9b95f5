/* A foot aims for where its neutral position will be in the middle of its next stance: Raibert's neutral
 * point, taken along the turning arc. */
#include "walk/directed/directed.h"

/* Shares of a stance that have passed when the foot is at its neutral position. A flat foot leaves by its
 * toes, so it lands a little short, unless a cycle says where. */
#define FLAT_MID_STANCE SN_FLAT_LEAD
#define POINTED_MID_STANCE 0.5f
/* Shares of a usual stance: the clock sets the length of one that is between these. */
#define SHORTEST_STANCE 0.3f
#define LONGEST_STANCE 1.15f
#define LONGEST_LEAD 0.52f /* of a cycle's own stance */
/* Leg lengths. */
#define LEADING 0.15f    /* a leg whose neutral position is this far ahead leads, and as far behind trails */
#define FULL_TRAVEL 0.2f /* the offsets of the settings fade in up to this travel */
#define FULL_TURN 0.2f   /* radians, likewise for the turn's offset */

/* How long a foot that lands in `flight` seconds will stand. */
static float stance_duration(const Walk *walk, int leg, float flight) {
    const Gait *gait = &walk->state->gait;
    float usual = duty_of(walk, leg) / gait->frequency;
    float until_due = sn_time_to_phase(gait, 1 - step_of(walk, leg)->phase) - flight;
    return is_clocked(walk) && until_due > SHORTEST_STANCE * usual ? f_min(until_due, LONGEST_STANCE * usual)
                                                                   : usual;
}

StepTarget sn_step_target(const Walk *walk, int leg, float flight) {
    const LegSettings *settings = &walk->legs[leg];
    const Base *base = walk->base;
    const Gait *gait = &walk->state->gait;
    float lead = stance_duration(walk, leg, flight) *
                 ((walk->physique->legs[leg].flat && !walk->mix ? FLAT_MID_STANCE : POINTED_MID_STANCE) -
                  trail_of(walk));
    lead = f_min(lead, of_longest_step(walk, SN_TRAIL_SHARE) / f_max(gait->pace, 0.01f));
    float turn;
    /* It may be going much faster by then, and the leg has only so much reach. */
    if (rides_ramp(walk)) {
        Vec3 ahead =
            v3_sub(sn_predict(&walk->mover, flight + lead, &turn), sn_predict(&walk->mover, flight, &turn));
        float most = LONGEST_LEAD * stance_of(walk, leg);
        lead *= most / f_max(v3_length(ahead), most);
    }
    Vec3 travel = sn_predict(&walk->mover, flight + lead, &turn), course = v3_unit(travel);
    /* Steering does not know of a detour. */
    if (base->detouring && base->control == 0)
        travel = v3_add_scaled(travel, base->detour.rate, flight + lead);
    Vec3 neutral = heading_vector(walk, neutral_of(walk, leg));
    float ahead = v3_dot(neutral, course), moving = f_saturate(v3_length(travel) / FULL_TRAVEL);
    float scale = ahead > LEADING ? settings->predict_lead : ahead < -LEADING ? settings->predict_trail : 1;
    float more = ahead > LEADING    ? settings->predict_lead_offset
                 : ahead < -LEADING ? settings->predict_trail_offset
                                    : 0;
    more += grade_shift(walk);
    Vec3 offset = v3_add_scaled(v3_scale(travel, scale * settings->predict), course,
                                (settings->predict_offset + more) * moving);
    turn = turn * settings->predict_turn +
           settings->predict_turn_offset * SN_RADIANS * f_clamp(turn / FULL_TURN, -1, 1);
    float sine, cosine;
    f_sincos(turn, &sine, &cosine);
    neutral = v3_add_scaled(v3_scale(neutral, cosine), v3_cross(base->up, neutral), sine);
    StepTarget target = {v3_add(v3_add(base->position, offset), neutral),
                         heading_vector(walk, v3(sine, 0, cosine)), travel,
                         flight / f_max(flight + lead, 1e-3f)};
    target.on_spot = walk->spots && sn_spot_aim(walk, leg, &target.point);
    return target;
}
