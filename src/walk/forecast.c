/* Looks ahead along each leg's stance, for the greatest upward acceleration that keeps every foot in reach. A
 * steady acceleration is the smoothest way to get down in time, at any speed. */
#include "walk/mix.h"

/* Seconds. */
#define HORIZON 0.45f
#define LEAST_NOTICE 0.05f      /* a nearer limit is met this late, rather than with a jolt */
#define LEAST_DROP_SQUARED 0.2f /* of its reach: a foot that is out of reach sideways asks for no more */

typedef struct Forecast {
    const Walk *walk;
    Matrix body;           /* as it was at the last tick */
    Vec3 bend;             /* of the base's travel from a straight line, at the horizon */
    float turn;            /* likewise */
    float rate, ramp_rate; /* upwards */
} Forecast;

/* How much higher the body may be, some seconds from now, with the foot on its foothold. */
static float slack_in(const Forecast *forecast, int leg, float seconds) {
    const Walk *walk = forecast->walk;
    const Base *base = walk->base;
    const Foot *foot = &walk->state->feet[leg];
    const Foothold *foothold = &foot->step.foothold;
    FootRow row = sn_mix_foot(walk, leg, sn_leg_time_in(walk, leg, seconds), NULL);
    Vec3 end = v3_add(foothold->point,
                      q_rotate(foothold->rotation, v3_add(row.offset, q_rotate(row.rotation, row.to_end))));
    if (is_planted(&foot->step))
        end = v3_add(end, foot->pose.roll.drift);
    float share = seconds / HORIZON;
    Vec3 hip = m_vector(&forecast->body, v3_add(sn_mix_hip(walk, leg, seconds),
                                                v3_sub(foot->pose.hip, walk->mix->legs[leg].foot.hip)));
    hip = v3_add_scaled(v3_add(forecast->body.origin, hip), v3_cross(base->up, hip), forecast->turn * share);
    hip = v3_add_scaled(v3_add_scaled(hip, base->velocity, seconds), forecast->bend, share * share);
    float longest = f_max(walk->walker->repertoire.reaches[leg], row.length);
    float reach = longest - f_min(0.5f * (longest - row.length), SN_STANCE_SOFTNESS);
    Vec3 line = v3_sub(end, hip);
    float along = v3_dot(line, base->up);
    return along + f_sqrt(f_max(reach * reach - v3_dot(line, line) + along * along,
                                LEAST_DROP_SQUARED * reach * reach));
}

static void look_at(const Forecast *forecast, int leg, float seconds, Descent *descent) {
    float time = seconds + forecast->walk->mover.delta_time, notice = f_max(time, LEAST_NOTICE),
          slack = slack_in(forecast, leg, seconds);
    float *end = &descent->ends[forecast->walk->physique->legs[leg].hip.z > 0];
    descent->acceleration =
        f_min(descent->acceleration, 2 * (slack - forecast->rate * time) / (notice * notice));
    *end = f_min(*end, slack - forecast->ramp_rate * time);
}

Descent sn_forecast_descent(const Walk *walk, Vec3 position, float rate, float ramp_rate) {
    Forecast forecast = {walk, m_rigid(walk->state->body.rotation, position), .rate = rate,
                         .ramp_rate = ramp_rate};
    forecast.bend =
        v3_add_scaled(sn_predict(&walk->mover, HORIZON, &forecast.turn), walk->base->velocity, -HORIZON);
    Descent descent = {INFINITY, INFINITY, {INFINITY, INFINITY}};
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        const Footstep *step = step_of(walk, leg);
        if (!step->foothold.grounded)
            continue;
        if (is_planted(step)) {
            float left =
                walk->state->clock.parked ? 0.5f * HORIZON : f_min(sn_time_to_lift(walk, leg), HORIZON);
            if (walk->mover.starting)
                descent.slack = f_min(descent.slack, slack_in(&forecast, leg, 0));
            look_at(&forecast, leg, f_min(left, LEAST_NOTICE), &descent);
            look_at(&forecast, leg, 0.5f * left, &descent);
            look_at(&forecast, leg, left, &descent);
        } else if ((1 - step->swing.progress) * step->swing.duration < HORIZON) {
            float left = (1 - step->swing.progress) * step->swing.duration;
            look_at(&forecast, leg, left, &descent);
        }
    }
    return descent;
}
