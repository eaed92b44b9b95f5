/* The ground as the body rides it. Each leg looks at the ground that it will be over in a moment, and a
 * spring trails that height by the same moment. What comes out is the ground under the leg now, less its
 * steps. */
#include "foot_ik/frame.h"

#define RAMP_LAG 0.25f      /* seconds: a tread at a walk, so that stairs come out as a slope */
#define FURTHEST_LEAD 0.8f  /* leg lengths: further on, the ground says little about this stride */
#define COURSE_LAG 0.06f    /* seconds: evens out a root that is moved at another rate than the pose */
#define FASTEST 50.0f       /* leg lengths a second: so that a wild pose is soon forgotten */
#define STRIDING_SPEED 0.4f /* leg lengths a second: from here up, the body rides the ramp alone */
/* How far a stride moves uphill for each unit of grade, as a share of the hip's height. It brings the
 * downhill foot under the body, which then need not crouch to reach it. */
#define GRADE_SHIFT 0.4f
#define STEEPEST 1.0f   /* a grade of 45 degrees: past that it is a ledge, and no slope */
#define GRADE_LAG 0.15f /* seconds: about a step's swing */

static float speed(const FootIk *ik) {
    return v3_length(ik->state->course) / ik->setup->length;
}

static float lead_time(const FootIk *ik) {
    return f_min(RAMP_LAG, FURTHEST_LEAD / f_max(speed(ik), SN_TINY));
}

void sn_follow_course(const FootIk *ik, const FootWork *feet) {
    if (ik->fresh || ik->delta_time < SN_SHORTEST_FRAME)
        return;
    Vec3 velocity = v3_scale(level(ik, mean_travel(ik, feet)), 1 / ik->delta_time);
    ik->state->course =
        v3_lerp(ik->state->course, v3_limit(velocity, FASTEST * ik->setup->length), closing(ik, COURSE_LAG));
    ik->state->striding = f_smoothstep(2 * speed(ik) / STRIDING_SPEED - 1);
}

Vec3 sn_ramp_lead(const FootIk *ik, Vec3 station) {
    return v3_add_scaled(station, ik->state->course, lead_time(ik));
}

/* The lead goes from tread to tread, so `max_step` is asked of one riser and not of all those in a stride. */
void sn_read_lead(const FootIk *ik, Ramp *ramp, const GroundPlane *found, Vec3 travel) {
    if (!found) {
        ramp->leads = false;
        return;
    }
    float lead = height(ik, found->point) - ik->setup->floor,
          most = ik->settings->max_step * ik->setup->length;
    float behind = plane_height(ik, found, v3_sub(found->point, travel)) - ik->setup->floor;
    ramp->leads =
        f_abs(lead - ramp->level.value) <= most || (ramp->leads && f_abs(behind - ramp->lead) <= most);
    ramp->lead = lead;
}

Vec3 sn_ramp_grade(const FootIk *ik, const Ramp *ramp) {
    float steepness = ramp->level.rate / (ik->setup->length * f_max(speed(ik), STRIDING_SPEED));
    return v3_scale(v3_unit_or(ik->state->course, v3_zero()),
                    f_clamp(steepness, -STEEPEST, STEEPEST) * ik->state->striding);
}

float sn_ramp_level(const FootIk *ik, const Ramp *ramp, Vec3 way) {
    return ramp->level.value + v3_dot(sn_ramp_grade(ik, ramp), way);
}

void sn_follow_ramp(const FootIk *ik, Ramp *ramp, float standing, bool airborne) {
    float goal = ramp->leads ? f_lerp(standing, ramp->lead, ik->state->striding) : airborne ? 0 : standing;
    if (ik->fresh)
        ramp->level.value = goal;
    ease(&ramp->level, goal, easing(lead_time(ik), ik->delta_time));
}

void sn_shift_stride(const FootIk *ik, const IkFoot *foot, Vec3 arm) {
    FootState *state = foot->state;
    Vec3 slope = ik->state->slope;
    float depth = height(ik, v3_sub(foot->work->hip, foot->work->end));
    Vec3 shift = v3_scale(sn_ramp_grade(ik, &state->ramp), GRADE_SHIFT * f_max(depth, 0));
    /* Seen from above, a body that tips is shorter, and its feet draw in with it. */
    float secant = f_sqrt(1 + v3_dot(slope, slope));
    shift = v3_add_scaled(shift, slope, -ik->state->striding * v3_dot(arm, slope) / (secant * (1 + secant)));
    state->shift = v3_lerp(state->shift, v3_limit(shift, ik->setup->length), closing(ik, GRADE_LAG));
}
