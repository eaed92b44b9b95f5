/* Looks ahead along each leg's stride, for how high and how low it will let the body be. */
#include "walk/mix/mix.h"

/* Seconds. A nearer limit is met this late, rather than with a jolt. */
#define HORIZON 0.45f
#define LEAST_NOTICE 0.05f
#define LEAST_LANDING_NOTICE 0.12f
#define SWING_FORESIGHT 0.12f
#define LEAST_DROP_SQUARED 0.2f /* of its reach: a foot that is out of reach sideways asks for no more */

#define RELIEF_ROUNDING 0.06f /* leg lengths */

typedef struct Forecaster {
    const Walk *walk;
    const BodyCourse *course;
    Matrix body; /* turned as it was at the last tick */
    Vec3 bend;   /* of the base's travel from a straight line, at the horizon */
    float turn;  /* likewise */
} Forecaster;

/* How much higher the body may be and must be, some seconds from now, once the foot has given way by
 * `relief`. */
static Headway bounds_in(const Forecaster *forecaster, int leg, float seconds, float *relief) {
    const Walk *walk = forecaster->walk;
    const Base *base = walk->base;
    const Footstep *step = step_of(walk, leg);
    LegShape shape = walk->mix ? sn_cycle_shape_in(walk, leg, seconds) : sn_shape_in(walk, leg, seconds);
    float progress = step->swing.progress + seconds / f_max(step->swing.duration, SN_TINY),
          share = seconds / HORIZON;
    SwingPose foot = progress < SN_LANDED
                         ? sn_swing_pose_at(walk, leg, step, progress)
                         : (SwingPose){step->foothold.point, .rotation = step->foothold.rotation};
    Vec3 hip = m_vector(&forecaster->body, sn_rocked_hip(walk, leg, shape.hip, seconds));
    hip = v3_add_scaled(v3_add(forecaster->body.origin, hip), v3_cross(base->up, hip),
                        forecaster->turn * share);
    hip = v3_add_scaled(v3_add_scaled(hip, base->velocity, seconds), forecaster->bend, share * share);
    Vec3 line = v3_sub(v3_add(foot.point, q_rotate(foot.rotation, shape.end)), hip);
    line = v3_add_scaled(line, base->forward, -slide_of(walk, leg) * v3_dot(line, base->forward));
    float along = v3_dot(line, base->up), across = v3_dot(line, line) - along * along,
          reach = shape.reach * shape.reach;
    /* A foot that is off to one side asks less, but is never welcome above the hip. */
    float least = along + shape.easy - across / (2 * shape.easy);
    *relief = f_max(smooth_min(-smooth_min(-least, 0, RELIEF_ROUNDING), foot.spare, RELIEF_ROUNDING), 0);
    return (Headway){along + f_sqrt(f_max(reach - across, LEAST_DROP_SQUARED * reach)), least - *relief};
}

static void look_at(const Forecaster *forecaster, int leg, float seconds, bool bears, Forecast *forecast) {
    const BodyCourse *course = forecaster->course;
    float time = seconds + forecaster->walk->mover.delta_time, carried = course->ramp_rate * time, relief;
    Headway bounds = bounds_in(forecaster, leg, seconds, &relief),
            *end = &forecast->ends[forecaster->walk->physique->legs[leg].hip.z > 0];
    end->least = f_max(end->least, bounds.least - carried);
    if (!bears)
        return;
    float most = f_max(bounds.most - carried, course->lowest), rate = course->rate - course->ramp_rate;
    float notice = f_max(time, LEAST_NOTICE), acceleration = 2 * (most - rate * time) / (notice * notice);
    /* It must get down to a landing with no speed to spare, or it would sink on past it: a Hermite curve. */
    if (!is_planted(step_of(forecaster->walk, leg))) {
        notice = f_max(time, LEAST_LANDING_NOTICE);
        acceleration = f_min(acceleration, (6 * most / notice - 4 * rate) / notice);
    }
    forecast->acceleration = f_min(forecast->acceleration, acceleration);
    end->most = f_min(end->most, most);
}

float sn_fold_relief(const Walk *walk, int leg) {
    const Body *body = &walk->state->body;
    Vec3 position = v3_add_scaled(body->position.value, body->position.rate, walk->mover.delta_time);
    float relief = 0;
    if (!is_planted(step_of(walk, leg)) && step_of(walk, leg)->swing.spare > 0)
        bounds_in(&(Forecaster){walk, .body = m_rigid(body->rotation, position)}, leg, 0, &relief);
    return relief;
}

Forecast sn_forecast(const Walk *walk, const BodyCourse *course) {
    Forecaster forecaster = {walk, course, m_rigid(walk->state->body.rotation, course->position)};
    forecaster.bend =
        v3_add_scaled(sn_predict(&walk->mover, HORIZON, &forecaster.turn), walk->base->velocity, -HORIZON);
    Forecast forecast = {INFINITY, {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}}};
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        const Footstep *step = step_of(walk, leg);
        if (!step->foothold.grounded)
            continue;
        if (is_planted(step)) {
            float left =
                walk->state->clock.parked ? 0.5f * HORIZON : f_min(sn_time_to_lift(walk, leg), HORIZON);
            look_at(&forecaster, leg, f_min(left, LEAST_NOTICE), true, &forecast);
            look_at(&forecaster, leg, 0.5f * left, true, &forecast);
            look_at(&forecaster, leg, left, true, &forecast);
            continue;
        }
        float left = (1 - step->swing.progress) * step->swing.duration;
        if (left < HORIZON)
            look_at(&forecaster, leg, left, true, &forecast);
        for (int i = 0; i < 3 && SWING_FORESIGHT * (float)i < left; i++)
            look_at(&forecaster, leg, SWING_FORESIGHT * (float)i, false, &forecast);
    }
    return forecast;
}
