/* Chooses the pattern, the length and the rate of the steps, for the speed and the ground. */
#include "walk/walk.h"

/* Seconds. */
#define GAIT_CHANGE_LAG 0.35f
#define GRADE_LAG 0.2f
#define HURRY_LAG 0.05f
#define LONGEST_SWING 0.52f
#define HOST_FORESIGHT 0.4f /* of a host's acceleration */
/* Strides a second. */
#define SETTLING_FREQUENCY 1.3f /* of the last steps into a stop */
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

float sn_running(const Gait *gait) {
    return f_saturate((RUNNING_DUTY - gait->pattern.duty) / RUNNING_DUTY_RANGE);
}

static GaitPattern blend_patterns(GaitPattern a, GaitPattern b, float t) {
    return (GaitPattern){f_lerp(a.row_lag, b.row_lag, t), f_lerp(a.side_lag, b.side_lag, t),
                         f_lerp(a.duty, b.duty, t)};
}

static GaitPattern pattern_for_speed(const StyleTiming *timing, float speed) {
    GaitPattern pattern = timing->patterns[timing->slowest];
    for (const GaitChange *change = timing->changes; change < timing->changes + timing->change_count;
         change++)
        pattern = blend_patterns(pattern, timing->patterns[change->gait],
                                 f_smoothstep((speed - change->speed) / change->range));
    return pattern;
}

static float pace_of(const Walk *walk, float turn_rate) {
    const StyleTiming *timing = &walk->style->timing;
    const Base *base = walk->base;
    float forward = v3_dot(base->velocity, base->forward), rim = f_abs(turn_rate) * walk->physique->turn_arm;
    float sideways = timing->sidestep_cost * f_abs(v3_dot(base->velocity, base_side(base))) +
                     timing->turn_as_sidestep * rim;
    return f_sqrt(forward * forward + sideways * sideways) + (1 - timing->turn_as_sidestep) * rim;
}

static void choose_pattern(const Walk *walk, float speed, Gait *gait) {
    const StyleTiming *timing = &walk->style->timing;
    GaitName name = (GaitName)walk->settings->gait;
    GaitPattern wanted = name <= GAIT_REACTIVE ? pattern_for_speed(timing, speed) : timing->patterns[name];
    wanted.duty =
        f_min(wanted.duty, f_lerp(wanted.duty, STAIR_DUTY, f_saturate(gait->steepness / STAIR_STEEPNESS)));
    wanted.duty = or_auto(walk->settings->duty, wanted.duty);
    gait->pattern = blend_patterns(
        gait->pattern, wanted, walk->state->clock.parked ? 1 : closing_share(&walk->mover, GAIT_CHANGE_LAG));
}

/* That of the way ahead, or that of the last steps while they were steeper. */
static void feel_grade(const Walk *walk, Gait *gait) {
    float rise = 0, run = LEAST_TOTAL_RUN, steepest = 0, ahead = walk->state->mover.support.grade;
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        const Footstep *step = step_of(walk, leg);
        Vec3 chord = v3_sub(step->foothold.point, step->swing.from.point);
        float up = v3_dot(chord, walk->base->up), along = f_abs(v3_dot(chord, walk->base->course));
        rise += up;
        run += along;
        steepest = f_max(steepest, f_abs(up) / f_max(along, LEAST_STEP_RUN));
    }
    float grade = f_clamp(f_abs(rise) > f_abs(ahead) * run ? rise / run : ahead, -1, 1);
    float blend = closing_share(&walk->mover, GRADE_LAG);
    gait->grade = f_lerp(gait->grade, grade, blend);
    gait->steepness =
        f_lerp(gait->steepness, f_max(f_abs(grade), f_min(steepest, MOST_STEP_STEEPNESS)), blend);
}

/* How much faster the clock must run for a foot that had to land short to lift before it trails too far. */
static float catching_up(const Walk *walk, const Gait *gait) {
    const Base *base = walk->base;
    float speed = v3_dot(base->velocity, base->course), hurry = 1, most = walk->style->timing.most_hurry;
    float room = of_longest_step(walk, SN_TRAIL_SHARE) + TRAIL_MARGIN;
    for (int leg = 0; leg < walk->physique->leg_count && most > 1 && speed > LEAST_HURRIED_SPEED; leg++) {
        const Footstep *step = step_of(walk, leg);
        float left = room + v3_dot(v3_sub(step->foothold.point, neutral_point(walk, leg)), base->course);
        float needed = (1 - step->phase) / gait->frequency * f_max(gait->hurry, 1) * speed;
        bool landed_short = v3_dot(v3_sub(step->target, step->foothold.point), base->course) > SHORT_LANDING;
        if (landed_short && is_planted(step) && step->phase > 1 - gait->pattern.duty)
            hurry = f_max(hurry, needed / f_max(left, SHORT_LANDING));
    }
    return f_min(hurry, most);
}

/* On a slope a long step would be a deep one. */
static float step_length_for(const Walk *walk, const Gait *gait, float pace) {
    float natural = walk->style->timing.step_length * f_sqrt(f_max(pace, SHORTEST_STEP_PACE));
    float shortening =
        1 + f_clamp(SHORTENING_BY_FOLD / walk->physique->fold, LEAST_SHORTENING, MOST_SHORTENING) *
                f_max(gait->steepness - GENTLE, 0);
    return f_min(natural, walk->physique->step_length) * walk->settings->stride / shortening;
}

static float least_frequency(const Gait *gait, float pace) {
    float unhurried = f_lerp(CREEPING_FREQUENCY, (1 - gait->pattern.duty) / LONGEST_SWING,
                             f_smoothstep(pace / STROLLING_PACE));
    return f_lerp(SETTLING_FREQUENCY, unhurried, f_smoothstep(pace / SETTLING_PACE));
}

void sn_choose_gait(const Walk *walk, Gait *gait) {
    const Base *base = walk->base;
    gait->pace = pace_of(walk, base->turn_rate);
    /* It steps for the speed that it is gathering, or its last legs would be left behind. */
    float speed = v3_length(base->velocity);
    float gathering = base->steering ? base->wanted_speed - speed : HOST_FORESIGHT * base->acceleration;
    float pace = gait->pace + f_clamp(gathering, 0, MOST_SPEED_LEAD);
    if (f_abs(base->wanted_turn_rate) > f_abs(base->turn_rate))
        pace = f_max(pace, pace_of(walk, base->wanted_turn_rate));
    choose_pattern(walk, speed + f_clamp(gathering, 0, MOST_GAIT_LEAD), gait);
    if (walk->style->timing.feels_grade)
        feel_grade(walk, gait);
    gait->step_length = step_length_for(walk, gait, pace);
    gait->hurry =
        f_lerp(f_max(gait->hurry, 1), catching_up(walk, gait), closing_share(&walk->mover, HURRY_LAG));
    float hurry = (1 + STARTING_HURRY * f_saturate(gathering / f_max(pace, LEAST_PACE))) * gait->hurry;
    gait->frequency = f_clamp(hurry * pace * gait->pattern.duty / gait->step_length,
                              least_frequency(gait, pace), HIGHEST_FREQUENCY);
}

float sn_step_duration(const Walk *walk, int leg, float length) {
    const WalkerSettings *settings = walk->settings;
    const Gait *gait = &walk->state->gait;
    float time =
        or_auto(walk->legs[leg].step_time, f_min((1 - gait->pattern.duty) / gait->frequency, LONGEST_SWING));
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
