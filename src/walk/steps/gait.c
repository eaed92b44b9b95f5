/* Chooses the pattern, the length and the rate of the steps, for the speed and the ground. */
#include "walk/walk.h"

/* Seconds. */
#define GAIT_CHANGE_LAG 0.35f
#define GRADE_LAG 0.2f
#define HURRY_LAG 0.05f
#define LONGEST_SWING 0.52f
#define STAIR_SWING 0.26f   /* the shortest, there */
#define HOST_FORESIGHT 0.4f /* of a host's acceleration */
/* Strides a second. */
#define SETTLING_FREQUENCY 1.45f /* of the last steps into a stop */
#define CREEPING_FREQUENCY 0.4f
#define HIGHEST_FREQUENCY 12.0f
/* Leg lengths a second. */
#define SETTLING_PACE 0.15f
#define STROLLING_PACE 0.7f
#define SHORTEST_STEP_PACE 0.25f /* steps get no shorter below it */
#define LEAST_PACE 0.01f
#define LEAST_HURRIED_SPEED 0.1f
#define MOST_SPEED_LEAD 1.5f /* it steps for a speed at most this far above its own */
#define MOST_GAIT_LEAD 0.5f  /* and takes the gait of one this far above */
#define STARTING_HURRY 0.35f /* how much quicker the first steps are */
/* On stairs a foot has further to go through the air, so the duty falls to this by that steepness. */
#define LEAST_DUTY 0.2f
#define STAIR_DUTY 0.53f
#define STAIR_STEEPNESS 0.3f
/* Steps shorten for each unit of steepness past GENTLE, and the more the less the legs can fold. */
#define GENTLE 0.05f
#define SHORTENING_BY_FOLD 0.75f
#define LEAST_SHORTENING 1.15f
#define MOST_SHORTENING 1.6f
/* Leg lengths. A step counts as at least this long, so that one on the spot shows no grade. */
#define LEAST_TOTAL_RUN 0.3f
#define LEAST_STEP_RUN 0.8f
#define MOST_STEP_STEEPNESS 0.4f /* that one step alone can show */
#define TRAIL_MARGIN 0.04f
#define SHORT_LANDING 0.05f
/* The duty below which a gait begins to run, and how much lower it is at a full run. */
#define RUNNING_DUTY 0.55f
#define RUNNING_DUTY_RANGE 0.2f

/* With cycles. */
#define LONGEST_STRIDE 1.3f     /* of their own; past that the cadence takes all */
#define WALKING_FREQUENCY 0.85f /* at a pace of 1: a run that is slowed goes no lower, or it would float */
#define CYCLE_TRAIL 0.56f       /* of a stance: how far a foot may fall behind its neutral position */
#define SHORT_STRIDE_LEEWAY \
    0.35f /* of what a short stance leaves of the longest: it may trail that much further */
#define SLOPE_SHORTENING 0.8f
#define STAIRS_FROM 0.3f /* steepness */
#define STAIRS_RANGE 0.25f
#define STAIR_SPEED 0.58f    /* of that on the level, which is about what people keep */
#define SLOWEST_CLIMB 0.7f   /* leg lengths a second */
#define CLIMBING_EFFORT 0.4f /* it takes the gait of a speed this much higher */
#define STAIR_CLIMB 0.41f    /* leg lengths in a stride */
#define TREAD_LOCK 1.0f
#define MOST_MISFIT 0.25f
#define STAIR_FREQUENCY_RANGE 0.4f
#define STAIR_FREQUENCY 2.9f /* rather than step faster, it takes more stairs at a time */

float sn_running(const Gait *gait) {
    return f_saturate((RUNNING_DUTY - gait->pattern.duty) / RUNNING_DUTY_RANGE);
}

float sn_pattern_phase(const Walk *walk, const GaitPattern *pattern, int leg) {
    const Leg *geometry = &walk->physique->legs[leg];
    bool second = geometry->side == SIDE_RIGHT || (geometry->side == SIDE_MIDDLE && leg % 2);
    return pattern->row_lag * (float)(walk->physique->row_count - 1 - geometry->row) +
           (second ? pattern->side_lag : 0);
}

static GaitPattern blend_patterns(GaitPattern a, GaitPattern b, float t) {
    return (GaitPattern){f_lerp(a.row_lag, b.row_lag, t), f_lerp(a.side_lag, b.side_lag, t),
                         f_lerp(a.duty, b.duty, t)};
}

static GaitPattern pattern_for_speed(const Style *style, float speed, GaitForm *form) {
    const StyleTiming *timing = &style->timing;
    GaitPattern pattern = timing->patterns[timing->slowest];
    *form = *style->forms[timing->slowest];
    for (const GaitChange *change = timing->changes; change < timing->changes + timing->change_count;
         change++) {
        float share = f_smoothstep((speed - change->speed) / change->range);
        pattern = blend_patterns(pattern, timing->patterns[change->gait], share);
        sn_mix_forms(form, 1 - share, change->form ? change->form : style->forms[change->gait], share);
    }
    return pattern;
}

static float pace_of(const Walk *walk, float turn_rate) {
    const StyleTiming *timing = &walk->style->timing;
    const Base *base = walk->base;
    Vec3 way = walk->mix ? base_vector(base, walk->mix->course) : base->forward;
    float forward = v3_dot(base->velocity, way), rim = f_abs(turn_rate) * walk->physique->turn_arm;
    float sideways = timing->sidestep_cost * f_abs(v3_dot(base->velocity, v3_cross(base->up, way))) +
                     timing->turn_as_sidestep * rim;
    return f_sqrt(forward * forward + sideways * sideways) + (1 - timing->turn_as_sidestep) * rim;
}

/* Only on the level can a foot roll all the way. */
static float longest_step(const Walk *walk) {
    return walk->physique->step_length * f_lerp(1, walk->style->timing.step_reach, levelness(walk));
}

static void choose_pattern(const Walk *walk, float speed, Gait *gait) {
    const StyleTiming *timing = &walk->style->timing;
    GaitName name = (GaitName)walk->settings->gait;
    GaitForm form = *walk->style->forms[name];
    GaitPattern wanted =
        name <= GAIT_REACTIVE ? pattern_for_speed(walk->style, speed, &form) : timing->patterns[name];
    sn_choose_form(walk, &form, &gait->form);
    wanted.duty += gait->form.duty * f_min(wanted.duty, 1 - wanted.duty);
    wanted.duty =
        f_min(wanted.duty, f_lerp(wanted.duty, STAIR_DUTY, f_saturate(gait->steepness / STAIR_STEEPNESS)));
    float step = longest_step(walk),
          least = f_lerp(SN_FLYING_DUTY, LEAST_DUTY, f_smoothstep(speed - timing->flight_speed));
    if (name == GAIT_AUTO)
        wanted.duty =
            f_min(wanted.duty,
                  f_max(step / (step + speed * f_lerp(STAIR_SWING, timing->shortest_swing, levelness(walk))),
                        least));
    wanted.duty = or_auto(walk->settings->duty, wanted.duty);
    gait->pattern = blend_patterns(
        gait->pattern, wanted, walk->state->clock.parked ? 1 : closing_share(&walk->mover, GAIT_CHANGE_LAG));
}

/* That of the way ahead, or that of the last steps while they were steeper. */
static void feel_grade(const Walk *walk, Gait *gait) {
    float rise = 0, run = LEAST_TOTAL_RUN, steepest = 0, ahead = walk->state->mover.support.grade;
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        const Footstep *step = step_of(walk, leg);
        if (!step->foothold.grounded || !step->swing.from.grounded)
            continue;
        Vec3 chord = v3_sub(step->foothold.point, step->swing.from.point);
        float up = v3_dot(chord, walk->base->up), along = f_abs(v3_dot(chord, walk->base->course));
        rise += up;
        run += along;
        steepest = f_max(steepest, f_abs(up) / f_max(along, LEAST_STEP_RUN));
    }
    float grade = f_clamp(f_abs(rise) > f_abs(ahead) * run ? rise / run : ahead, -1, 1);
    float blend = closing_share(&walk->mover, GRADE_LAG);
    gait->grade = f_lerp(gait->grade, grade, blend);
    steepest = f_max(f_min(steepest, MOST_STEP_STEEPNESS), walk->state->mover.support.steepness);
    gait->steepness = f_lerp(gait->steepness, f_max(f_abs(grade), steepest), blend);
}

float sn_on_stairs(const Gait *gait) {
    return f_smoothstep((gait->steepness - STAIRS_FROM) / STAIRS_RANGE);
}

/* On a slope a long step would be a deep one. */
static float natural_stride(const Walk *walk, float pace, Gait *gait) {
    float natural = walk->style->timing.step_length * f_sqrt(f_max(pace, SHORTEST_STEP_PACE));
    float shortening =
        1 + f_clamp(SHORTENING_BY_FOLD / walk->physique->fold, LEAST_SHORTENING, MOST_SHORTENING) *
                f_max(gait->steepness - GENTLE, 0);
    gait->longest_step = longest_step(walk);
    return f_min(natural, gait->longest_step) *
           (1 - walk->style->timing.step_loss * (1 - forwardness(walk))) /
           ((walk->style->timing.fits_stride ? shortening : 1) * gait->pattern.duty);
}

/* Stairs are taken one at a time, or two when that would be too quick. Whatever their size, a stride then
 * locks on to whole treads: it grows while feet land past their aim, and shrinks while they land short. */
static float fit_treads(const Walk *walk, float pace, float stride, Gait *gait) {
    float treads = STAIR_CLIMB / f_max(gait->steepness, STAIRS_FROM), past = 0;
    /* While it still brakes for them, it has the cadence that it will take them at. */
    if (walk->base->steering)
        treads *= f_clamp(pace / f_max(gait->speed_share * sn_cruise_speed(&walk->mover), LEAST_PACE), 1,
                          1 / STAIR_SPEED);
    treads *= 1 + f_smoothstep((pace / treads - STAIR_FREQUENCY) / STAIR_FREQUENCY_RANGE);
    stride = f_lerp(stride, f_min(stride, treads), sn_on_stairs(gait));
    for (int leg = 0; leg < walk->physique->leg_count; leg++)
        past += v3_dot(v3_sub(step_of(walk, leg)->foothold.point, step_of(walk, leg)->target),
                       walk->base->course);
    past /= (float)walk->physique->leg_count * f_max(stride, LEAST_TOTAL_RUN);
    gait->misfit = f_lerp(gait->misfit, f_clamp(TREAD_LOCK * past, -MOST_MISFIT, MOST_MISFIT),
                          closing_share(&walk->mover, GRADE_LAG));
    return stride * (1 + gait->misfit * sn_on_stairs(gait));
}

static float least_frequency(const Walk *walk, const Gait *gait, float pace) {
    float unhurried = f_lerp(CREEPING_FREQUENCY, (1 - gait->pattern.duty) / LONGEST_SWING,
                             f_smoothstep(pace / STROLLING_PACE));
    if (walk->mix)
        unhurried = f_min(CREEPING_FREQUENCY, 0.5f * walk->mix->speed / walk->mix->stride);
    return f_lerp(SETTLING_FREQUENCY, unhurried, f_smoothstep(pace / SETTLING_PACE));
}

float sn_trail_left(const Walk *walk, int leg) {
    const Gait *gait = &walk->state->gait;
    const Base *base = walk->base;
    float usual = (v3_dot(base->velocity, base->course) + gait->lead) * duty_of(walk, leg) / gait->frequency;
    float stance = f_lerp(f_min(usual, stance_of(walk, leg)), stance_of(walk, leg), SHORT_STRIDE_LEEWAY);
    return (CYCLE_TRAIL + trail_of(walk)) * stance + TRAIL_MARGIN - grade_shift(walk) +
           v3_dot(v3_sub(step_of(walk, leg)->foothold.point, neutral_point(walk, leg)), base->course);
}

/* The clock gains what it must for no foot to trail too far, even if it lifts early. It gains only until that
 * lift, so feet that are in the air keep their aim. */
static void gain_time(const Walk *walk, Gait *gait) {
    float speed = v3_dot(walk->base->velocity, walk->base->course), wanted = 1, span = 0;
    for (int leg = 0;
         leg < walk->physique->leg_count && speed > LEAST_HURRIED_SPEED && walk->style->timing.most_hurry > 1;
         leg++) {
        const Footstep *step = step_of(walk, leg);
        if (!is_planted(step) || step->due || !step->foothold.grounded)
            continue;
        float left = sn_trail_left(walk, leg), seconds = (1 - step->phase - gait->leeway) / gait->frequency;
        float needed =
            seconds * f_min(speed + 0.5f * f_max(walk->base->acceleration, 0) * seconds, speed + gait->lead);
        if (needed > wanted * f_max(left, SHORT_LANDING)) {
            wanted = needed / f_max(left, SHORT_LANDING);
            span = 1 - step->phase - gait->leeway;
        }
    }
    gait->gain = f_lerp(f_max(gait->gain, 1),
                        f_lerp(f_min(wanted, walk->style->timing.most_hurry), 1, sn_running(gait)),
                        closing_share(&walk->mover, HURRY_LAG));
    gait->span = f_max(span, gait->frequency * HURRY_LAG);
}

/* Stride and cadence share a change of speed evenly, as an animal's do. Returns the stride. */
static float follow_cycles(const Walk *walk, float pace, Gait *gait) {
    const Mix *mix = walk->mix;
    float own = mix->speed / mix->stride, slope = f_max(gait->steepness - GENTLE, 0);
    float stride = mix->stride * f_min(f_sqrt(pace / mix->speed), LONGEST_STRIDE);
    stride = f_min(stride, pace / f_max(f_min(own, WALKING_FREQUENCY * f_sqrt(pace)), LEAST_PACE));
    gait->pattern.duty = 0;
    for (int leg = 0; leg < walk->physique->leg_count; leg++)
        gait->pattern.duty += f_max(duty_of(walk, leg), LEAST_PACE) / (float)walk->physique->leg_count;
    gait->longest_step = f_max(walk->physique->step_length, mix->stride * gait->pattern.duty);
    return stride / (1 + SLOPE_SHORTENING * slope);
}

void sn_choose_gait(const Walk *walk, Gait *gait) {
    const Base *base = walk->base;
    gait->heading = walk->mix ? turned(base->forward, base->up, walk->mix->hip_turn.value) : base->forward;
    gait->pace = pace_of(walk, base->turn_rate);
    /* It steps for the speed that it is gathering, or its last legs would be left behind. */
    float speed = v3_length(base->velocity);
    float gathering = base->steering ? base->wanted_speed - speed : HOST_FORESIGHT * base->acceleration;
    float pace = gait->pace + f_clamp(gathering, 0, MOST_SPEED_LEAD);
    if (f_abs(base->wanted_turn_rate) > f_abs(base->turn_rate))
        pace = f_max(pace, pace_of(walk, base->wanted_turn_rate));
    if (walk->mix)
        sn_choose_form(walk, &(GaitForm){0}, &gait->form);
    else
        choose_pattern(walk,
                       (speed + f_clamp(gathering, 0, MOST_GAIT_LEAD)) *
                           (1 + CLIMBING_EFFORT * sn_on_stairs(gait)),
                       gait);
    feel_grade(walk, gait);
    gait->speed_share =
        f_lerp(1, f_clamp(SLOWEST_CLIMB / sn_cruise_speed(&walk->mover), STAIR_SPEED, 1), sn_on_stairs(gait));
    gait->lead = f_clamp(gathering, 0, MOST_SPEED_LEAD);
    float hurry = 1 + STARTING_HURRY * f_saturate(gathering / f_max(pace, LEAST_PACE));
    float stride = (walk->mix ? follow_cycles : natural_stride)(walk, pace, gait) * (1 + gait->form.stride);
    if (walk->style->timing.fits_stride)
        stride = fit_treads(walk, pace, stride, gait);
    gait->step_length = f_max(stride * walk->settings->stride, LEAST_PACE) * gait->pattern.duty;
    gait->frequency = f_clamp(hurry * pace * gait->pattern.duty / gait->step_length,
                              least_frequency(walk, gait, pace), HIGHEST_FREQUENCY);
    /* On two legs, a walk has only the time in which both feet are down. */
    gait->leeway = f_clamp(f_max(gait->pattern.duty - walk->style->timing.least_duty, sn_running(gait)), 0,
                           walk->style->timing.most_leeway);
    gain_time(walk, gait);
}

float sn_step_duration(const Walk *walk, int leg, float length) {
    const WalkerSettings *settings = walk->settings;
    const Gait *gait = &walk->state->gait;
    float time = or_auto(walk->legs[leg].step_time, f_min((1 - duty_of(walk, leg)) / gait->frequency,
                                                          walk->mix ? INFINITY : LONGEST_SWING));
    StepTiming timing = (StepTiming)walk->legs[leg].step_timing;
    if (timing == TIMING_DISTANCE) {
        time = length / f_max(gait->pace * settings->step_speed, settings->step_speed_min);
    } else if (timing == TIMING_SPEED) {
        float fast =
            (gait->pace - settings->slow_speed) / f_max(settings->fast_speed - settings->slow_speed, 1e-3f);
        time *= f_lerp(settings->slow_step_scale, settings->fast_step_scale, f_saturate(fast));
    }
    return f_max(time, settings->step_time_min);
}
