/* The body rides the plane through its legs' ramps, and dips under that for a foot that is out of reach. */
#include "foot_ik/frame.h"

/* Leg lengths. */
#define DEEPEST_CROUCH 0.15f /* to keep a foot in reach: past it the foot gives way */
#define FURTHEST_TRAIL 0.05f /* that the dip looks ahead: a run does not reach for the ground behind it */
#define BELLY_SAG 0.03f      /* that a sprawled body may dip under the ramp of its belly */
#define BELLY_ROOM 0.3f      /* that it rises for each unit of grade, to clear the noses of stairs */
/* Seconds. */
#define SLOPE_LAG 0.05f
#define DIP_LAG 0.07f /* spreads a landing over a few frames, and is over well within a run's stance */
/* Shares of a leg's full length. A leg that is folded further turns fast for a small move. */
#define TIGHTEST_FOLD 0.66f   /* under the hip: the body rises before a planted foot comes nearer */
#define DESCENDING_FOLD 0.45f /* from the hip: going down, the leg behind folds so that the next can land */
#define HIGHEST_FOOT 0.55f    /* under the hip: a swinging foot gives up lift before it comes nearer */

#define MOST_DIP_ACCELERATION 20.0f /* leg lengths a second squared: about twice gravity, for a person */
#define FASTEST_WALK 2.0f           /* leg lengths a second: a run has no leg behind as the next one lands */
#define GENTLE_GRADE 0.2f           /* a slope up to this is walked much as the level is */

/* The steepness, along an axis, of the line that best fits the legs' ramps. */
static float fitted_slope(const FootIk *ik, const FootWork *feet, Vec3 centre, Vec3 axis) {
    float spread = 0, climb = 0, length = ik->setup->length;
    for (int leg = 0; leg < ik->setup->leg_count; leg++) {
        float along = v3_dot(v3_sub(station(ik, feet, leg), centre), axis);
        spread += along * along;
        climb += along * ik->state->feet[leg].ramp.level.value;
    }
    return f_clamp(climb / (spread + 0.01f * length * length), -1, 1);
}

static Quat tilt_pelvis(const FootIk *ik, const FootWork *feet) {
    const FootIkSetup *setup = ik->setup;
    const FootIkSettings *settings = ik->settings;
    float pitch = !sn_is_word(settings->pitch) ? settings->pitch : setup->level_bodied ? 1 : 0;
    float roll = !sn_is_word(settings->roll) ? settings->roll
                 : setup->leg_count > 4      ? 1
                 : setup->level_bodied       ? 0.3f
                                             : 0;
    Vec3 centre = v3_zero(), side = v3_cross(setup->up, setup->forward);
    for (int leg = 0; leg < setup->leg_count; leg++)
        centre = v3_add_scaled(centre, station(ik, feet, leg), 1 / (float)setup->leg_count);
    Vec3 slope = v3_add(v3_scale(setup->forward, pitch * fitted_slope(ik, feet, centre, setup->forward)),
                        v3_scale(side, roll * fitted_slope(ik, feet, centre, side)));
    ik->state->slope = v3_lerp(ik->state->slope, slope, closing(ik, SLOPE_LAG));
    return q_arc(setup->up, v3_unit(v3_sub(setup->up, ik->state->slope)));
}

static Vec3 tilted_hip(const FootWork *work, const PelvisMove *pelvis) {
    return v3_add(pelvis->centre, q_rotate(pelvis->turn, v3_sub(work->hip, pelvis->centre)));
}

/* The rise of the pelvis that leaves a leg as the pose has it. */
static float posed_rise(const FootIk *ik, const FootWork *work, const PelvisMove *pelvis) {
    return work->level - height(ik, v3_sub(tilted_hip(work, pelvis), work->hip));
}

/* The highest that the pelvis can be, up to `as_posed`, with this leg no straighter than it should be. */
static float allowed_rise(const FootIk *ik, const IkFoot *foot, const PelvisMove *pelvis, float as_posed) {
    const FootWork *work = foot->work;
    Vec3 hip = tilted_hip(work, pelvis);
    Vec3 span = v3_sub(work->goal, hip), across = level(ik, span);
    /* The dip trails what it is asked for, so it is asked early for a foot that is being left behind. */
    Vec3 soon =
        v3_sub(across, v3_limit(v3_scale(ik->state->course, DIP_LAG), FURTHEST_TRAIL * ik->setup->length));
    if (foot->state->locked && v3_dot(soon, soon) > v3_dot(across, across))
        across = soon;
    float reaching = height(ik, span) + f_safe_sqrt(work->distance * work->distance - v3_dot(across, across));
    return f_clamp(reaching, as_posed - DEEPEST_CROUCH * ik->setup->length, as_posed);
}

/* The highest that the pelvis can be with every foot in reach. */
static float reaching_rise(const FootIk *ik, FootWork *feet, const PelvisMove *pelvis, float riding) {
    const FootIkSetup *setup = ik->setup;
    float rise = HUGE_VALF, mean = 0;
    for (int leg = 0; leg < setup->leg_count && setup->sprawled; leg++)
        mean += posed_rise(ik, &feet[leg], pelvis) / (float)setup->leg_count;
    for (int leg = 0; leg < setup->leg_count; leg++) {
        IkFoot foot = foot_of(ik, feet, leg);
        /* A sprawled body is too near the ground to follow its lowest foot down. */
        float as_posed = setup->sprawled ? mean : posed_rise(ik, &feet[leg], pelvis);
        rise = f_min(rise, allowed_rise(ik, &foot, pelvis, f_lerp(as_posed, riding, ik->state->striding)));
    }
    return rise;
}

/* How far under its hip a foot should stay. */
static float least_depth(const FootIk *ik, const FootWork *work, const Ramp *ramp, const PelvisMove *pelvis) {
    float descent = -v3_dot(sn_ramp_grade(ik, ramp), v3_unit_or(ik->state->course, v3_zero()));
    float walking = f_saturate(2 - v3_length(ik->state->course) / (FASTEST_WALK * ik->setup->length));
    Vec3 across = level(ik, v3_sub(work->goal, tilted_hip(work, pelvis)));
    float folded = DESCENDING_FOLD * work->distance;
    float depth =
        f_lerp(TIGHTEST_FOLD * work->distance, f_safe_sqrt(folded * folded - v3_dot(across, across)),
               walking * f_saturate(descent / GENTLE_GRADE));
    return f_min(height(ik, v3_sub(work->hip, work->end)), depth);
}

/* The lowest that the pelvis can be with no leg folded hard, or with a sprawled belly clear of the ground. */
static float roomy_rise(const FootIk *ik, const FootWork *feet, const PelvisMove *pelvis) {
    float rise = -HUGE_VALF;
    if (ik->setup->sprawled) {
        float steepness = f_max(v3_length(ik->state->slope) - GENTLE_GRADE, 0);
        return ik->state->belly.level.value + (BELLY_ROOM * steepness - BELLY_SAG) * ik->setup->length;
    }
    for (int leg = 0; leg < ik->setup->leg_count; leg++) {
        const FootWork *work = &feet[leg];
        float least = least_depth(ik, work, &ik->state->feet[leg].ramp, pelvis);
        rise =
            f_max(rise, least - work->spare_lift - height(ik, v3_sub(tilted_hip(work, pelvis), work->goal)));
    }
    return rise;
}

/* A body that stands has no steps to even out, and follows its feet with no lag. */
static float follow_dip(const FootIk *ik, float wanted) {
    Eased *dip = &ik->state->dip, before = *dip;
    float striding = ik->state->striding, most = MOST_DIP_ACCELERATION * ik->setup->length * ik->delta_time;
    ease(dip, wanted, easing(DIP_LAG * striding, ik->delta_time));
    if (striding == 0) {
        *dip = (Eased){wanted, 0};
    } else if (f_abs(dip->rate - before.rate) * striding > most) {
        dip->rate = towards(before.rate, dip->rate, most / striding);
        dip->value = before.value + 0.5f * (before.rate + dip->rate) * ik->delta_time;
    }
    return dip->value;
}

static void raise_pelvis(const FootIk *ik, FootWork *feet, bool airborne, PelvisMove *pelvis) {
    const FootIkSetup *setup = ik->setup;
    FootIkState *state = ik->state;
    float riding = 0;
    for (int leg = 0; leg < setup->leg_count; leg++)
        riding += state->feet[leg].ramp.level.value / (float)setup->leg_count;
    if (setup->sprawled) {
        sn_follow_ramp(ik, &state->belly, riding, airborne);
        riding = f_max(riding, state->belly.level.value);
    }
    float reaching = reaching_rise(ik, feet, pelvis, riding);
    float roomy = f_min(roomy_rise(ik, feet, pelvis), riding + DEEPEST_CROUCH * setup->length);
    float goal = riding - follow_dip(ik, riding - f_lerp(reaching, f_max(reaching, roomy), state->striding));
    Vec3 travel = mean_travel(ik, feet);
    /* The speed is over the ground, so a root that snaps up a stair does not take the body with it. */
    float most = ik->settings->pelvis_speed *
                 f_max(setup->length * ik->delta_time, 0.75f * v3_length(level(ik, travel)));
    float farthest = ik->settings->probe * setup->length;
    state->rise = ik->fresh ? goal : towards(state->rise - (airborne ? 0 : height(ik, travel)), goal, most);
    state->rise = f_clamp(state->rise, -farthest, farthest);
    /* The dip goes on from where the body was held, which would otherwise catch up and stop dead. */
    state->dip.value += goal - state->rise;
    state->dip.rate =
        towards(state->dip.rate, 0, f_abs(goal - state->rise) / f_max(ik->delta_time, SN_SHORTEST_FRAME));
    pelvis->rise = v3_scale(setup->up, state->rise);
}

/* A high step onto higher ground would bring the foot up to its hip, so it gives up some of its lift. */
static void keep_below_hip(const FootIk *ik, FootWork *work, const PelvisMove *pelvis) {
    float least = f_min(height(ik, v3_sub(work->hip, work->end)), HIGHEST_FOOT * work->distance);
    float depth = height(ik, v3_sub(v3_add(tilted_hip(work, pelvis), pelvis->rise), work->goal));
    work->goal = v3_add_scaled(work->goal, ik->setup->up, -f_clamp(least - depth, 0, work->spare_lift));
}

void sn_move_pelvis(const FootIk *ik, FootWork *feet, bool airborne, PelvisMove *pelvis) {
    pelvis->turn = tilt_pelvis(ik, feet);
    raise_pelvis(ik, feet, airborne, pelvis);
    for (int leg = 0; leg < ik->setup->leg_count && !ik->setup->sprawled && ik->settings->pelvis == 1; leg++)
        keep_below_hip(ik, &feet[leg], pelvis);
}
