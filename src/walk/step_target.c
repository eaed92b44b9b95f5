/* A foot aims for where its neutral position will be in the middle of its next stance: Raibert's neutral
 * point, taken along the turning arc. */
#include "walk/walk.h"

/* Shares of a stance that have passed when the foot is at its neutral position. A flat foot leaves by its
 * toes, so it lands a little short. */
#define FLAT_MID_STANCE 0.45f
#define POINTED_MID_STANCE 0.5f
/* Shares of a usual stance: the clock sets the length of one that is between these. */
#define SHORTEST_STANCE 0.3f
#define LONGEST_STANCE 1.15f
/* Leg lengths. */
#define LEADING 0.15f    /* a leg whose neutral position is this far ahead leads, and as far behind trails */
#define FULL_TRAVEL 0.2f /* the offsets of the settings fade in up to this travel */
/* ahead, for each unit of grade: uphill the trailing leg runs out of reach first */
#define GRADE_SHIFT 0.25f
#define FULL_TURN 0.2f /* radians, likewise for the turn's offset */

/* How long a foot that lands in `flight` seconds will stand. */
static float stance_duration(const Walk *walk, int leg, float flight) {
    const Gait *gait = &walk->state->gait;
    float usual = gait->pattern.duty / gait->frequency;
    float until_due = (1 - step_of(walk, leg)->phase) / gait->frequency - flight;
    return is_clocked(walk) && until_due > SHORTEST_STANCE * usual ? f_min(until_due, LONGEST_STANCE * usual)
                                                                   : usual;
}

StepTarget sn_step_target(const Walk *walk, int leg, float flight) {
    const LegSettings *settings = &walk->legs[leg];
    const Base *base = walk->base;
    const Gait *gait = &walk->state->gait;
    float lead = stance_duration(walk, leg, flight) *
                 (walk->physique->legs[leg].flat ? FLAT_MID_STANCE : POINTED_MID_STANCE);
    lead = f_min(lead, of_longest_step(walk, SN_TRAIL_SHARE) / f_max(gait->pace, 0.01f));
    float turn;
    Vec3 travel = sn_predict(&walk->mover, flight + lead, &turn), course = v3_unit(travel);
    Vec3 neutral = base_vector(base, neutral_of(walk, leg));
    float ahead = v3_dot(neutral, course), moving = f_saturate(v3_length(travel) / FULL_TRAVEL);
    float scale = ahead > LEADING ? settings->predict_lead : ahead < -LEADING ? settings->predict_trail : 1;
    float more = ahead > LEADING    ? settings->predict_lead_offset
                 : ahead < -LEADING ? settings->predict_trail_offset
                                    : 0;
    more += GRADE_SHIFT * gait->grade;
    Vec3 offset = v3_add_scaled(v3_scale(travel, scale * settings->predict), course,
                                (settings->predict_offset + more) * moving);
    turn = turn * settings->predict_turn +
           settings->predict_turn_offset * SN_RADIANS * f_clamp(turn / FULL_TURN, -1, 1);
    float sine, cosine;
    f_sincos(turn, &sine, &cosine);
    neutral = v3_add_scaled(v3_scale(neutral, cosine), v3_cross(base->up, neutral), sine);
    return (StepTarget){v3_add(v3_add(base->position, offset), neutral),
                        v3_add_scaled(v3_scale(base->forward, cosine), base_side(base), sine), travel,
                        flight / f_max(flight + lead, 1e-3f)};
}
