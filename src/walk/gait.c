/* Every clocked gait is three numbers: how long after the row behind it a row of legs lifts, how long after
 * the left side the right does, and the share of a stride on the ground. Blending them blends gaits. */
#include "walk/walk.h"

#define GAIT_CHANGE_TIME 0.35f
#define GRADE_TIME 0.2f
#define LONGEST_SWING 0.52f /* seconds */
#define SETTLING_FREQUENCY 1.3f

typedef struct Pattern {
    float row_lag, side_lag, duty;
} Pattern;

static Pattern blend_patterns(Pattern a, Pattern b, float t) {
    t = f_smoothstep(t);
    return (Pattern){f_lerp(a.row_lag, b.row_lag, t), f_lerp(a.side_lag, b.side_lag, t),
                     f_lerp(a.duty, b.duty, t)};
}

static Pattern named_pattern(const Stance *stance, GaitName name) {
    float legs = (float)i_max(stance->leg_count, 2);
    switch (name) {
    case GAIT_RUN:
        return (Pattern){0.5f, 0.5f, 0.36f};
    case GAIT_TROT:
        return (Pattern){0.5f, 0.5f, 0.46f};
    case GAIT_PACE:
        return (Pattern){0, 0.5f, 0.5f};
    case GAIT_GALLOP:
        return (Pattern){0.42f, 0.14f, 0.3f};
    case GAIT_TRIPOD:
        return (Pattern){0.5f, 0.5f, 0.55f};
    case GAIT_RIPPLE:
        return (Pattern){stance->row_count > 5 ? 0.2f : 1.0f / 3, 0.5f, 0.68f};
    case GAIT_WAVE:
        return (Pattern){1 / legs, 0.5f, f_clamp(1.02f - 1 / legs, 0.6f, 0.9f)};
    default:
        return stance->biped ? (Pattern){0, 0.5f, 0.62f} : (Pattern){0.25f, 0.5f, 0.66f};
    }
}

/* Animals change gait at speeds that depend on their leg length alone. */
static Pattern pattern_for_speed(const Stance *stance, float speed) {
    Pattern walk = named_pattern(stance, GAIT_WALK);
    if (stance->biped)
        return blend_patterns(walk, named_pattern(stance, GAIT_RUN), (speed - 1.8f) / 0.7f);
    if (stance->leg_count > 4) {
        float fast = stance->row_count > 5   ? (speed - 2) / 4
                     : stance->row_count > 3 ? speed / 1.8f
                                             : speed / 0.8f;
        return blend_patterns(named_pattern(stance, GAIT_RIPPLE), named_pattern(stance, GAIT_TRIPOD), fast);
    }
    if (stance->sprawled)
        return blend_patterns(walk, named_pattern(stance, GAIT_TRIPOD), (speed - 0.3f) / 0.8f);
    return blend_patterns(blend_patterns(walk, named_pattern(stance, GAIT_TROT), (speed - 1.4f) / 0.6f),
                          named_pattern(stance, GAIT_GALLOP), (speed - 3.6f) / 0.8f);
}

static float pace_of(const Walk *walk, float turn_rate) {
    const Base *base = &walk->state->base;
    float forward = v3_dot(base->velocity, base->forward), sideways = v3_dot(base->velocity, base_side(base));
    float rim = f_abs(turn_rate) * walk->stance->turn_arm;
    if (walk->stance->sprawled)
        return f_sqrt(forward * forward + sideways * sideways) + rim;
    sideways = SN_SIDESTEP_COST * f_abs(sideways) + rim;
    return f_sqrt(forward * forward + sideways * sideways);
}

static void choose_pattern(const Walk *walk, float speed) {
    const WalkerSettings *settings = walk->settings;
    Gait *gait = &walk->state->gait;
    GaitName name = (GaitName)settings->gait;
    Pattern wanted =
        name <= GAIT_REACTIVE ? pattern_for_speed(walk->stance, speed) : named_pattern(walk->stance, name);
    /* Stairs need time in the air. */
    wanted.duty = f_min(wanted.duty, f_lerp(wanted.duty, 0.53f, f_saturate(gait->steepness / 0.3f)));
    float blend = gait->parked ? 1 : 1 - decay_of(walk->delta_time / GAIT_CHANGE_TIME);
    gait->row_lag = f_lerp(gait->row_lag, wanted.row_lag, blend);
    gait->side_lag = f_lerp(gait->side_lag, wanted.side_lag, blend);
    gait->duty = f_lerp(gait->duty, or_auto(settings->duty, wanted.duty), blend);
}

/* That of the way ahead, or that of the last steps while they were steeper. */
static void feel_grade(const Walk *walk) {
    WalkerState *state = walk->state;
    Gait *gait = &state->gait;
    float rise = 0, run = 0.3f, steepest = 0;
    for (const Foot *foot = state->feet; foot < state->feet + walk->stance->leg_count; foot++) {
        Vec3 chord = v3_sub(foot->spot.point, foot->swing.from.point);
        float up = v3_dot(chord, state->base.up), along = f_abs(v3_dot(chord, state->base.course));
        rise += up;
        run += along;
        steepest = f_max(steepest, f_abs(up) / f_max(along, 0.8f));
    }
    float grade =
        f_clamp(f_abs(rise) > f_abs(state->survey.grade) * run ? rise / run : state->survey.grade, -1, 1);
    float blend = 1 - decay_of(walk->delta_time / GRADE_TIME);
    gait->grade = f_lerp(gait->grade, grade, blend);
    gait->steepness = f_lerp(gait->steepness, f_max(f_abs(grade), f_min(steepest, 0.4f)), blend);
}

/* How much faster the clock must run for a foot that had to land short to lift before it trails too far. */
static float catching_up(const Walk *walk) {
    const WalkerState *state = walk->state;
    const Base *base = &state->base;
    float speed = v3_dot(base->velocity, base->course), hurry = 1;
    float room = 0.55f * walk->stance->excursion * f_max(walk->settings->stride, 1) + 0.04f;
    for (int leg = 0; leg < walk->stance->leg_count && !walk->stance->sprawled && speed > 0.1f; leg++) {
        const Foot *foot = &state->feet[leg];
        Vec3 home = v3_add(base->position, base_vector(base, leg_home(walk, leg)));
        float left = room + v3_dot(v3_sub(foot->spot.point, home), base->course);
        float needed = (1 - foot->phase) / state->gait.frequency * f_max(state->gait.hurry, 1) * speed;
        bool short_of_wish = v3_dot(v3_sub(foot->wish, foot->spot.point), base->course) > 0.05f;
        if (short_of_wish && is_planted(foot) && foot->phase > 1 - state->gait.duty)
            hurry = f_max(hurry, needed / f_max(left, 0.05f));
    }
    return f_min(hurry, 1.5f);
}

void sn_gait_advance(const Walk *walk) {
    const Stance *stance = walk->stance;
    const Base *base = &walk->state->base;
    Gait *gait = &walk->state->gait;
    gait->pace = pace_of(walk, base->turn_rate);
    /* It steps for the speed that it is gathering, or its last legs would be left behind. */
    float speed = v3_length(base->velocity);
    float gathering = base->steering ? base->wanted_speed - speed : 0.4f * base->acceleration;
    float pace = gait->pace + f_clamp(gathering, 0, 1.5f);
    if (f_abs(base->wanted_turn_rate) > f_abs(base->turn_rate))
        pace = f_max(pace, pace_of(walk, base->wanted_turn_rate));
    choose_pattern(walk, speed + f_clamp(gathering, 0, 0.5f));
    float natural = (stance->sprawled ? 0.5f : 0.72f) * f_sqrt(f_max(pace, 0.25f));
    /* On a slope, an upright walker's long step would be a deep one, most of all for legs that cannot fold
     * far. */
    if (!stance->sprawled)
        feel_grade(walk);
    float shortening = 1 + f_clamp(0.75f / stance->fold, 1.15f, 1.6f) * f_max(gait->steepness - 0.05f, 0);
    gait->excursion = f_min(natural, stance->excursion) * walk->settings->stride / shortening;
    float hurry = 1 + 0.35f * f_saturate(gathering / f_max(pace, 0.01f));
    hurry *= gait->hurry =
        f_lerp(f_max(gait->hurry, 1), catching_up(walk), 1 - decay_of(walk->delta_time / 0.05f));
    float unhurried = f_lerp(0.4f, (1 - gait->duty) / LONGEST_SWING, f_smoothstep(pace / 0.7f));
    float least = f_lerp(SETTLING_FREQUENCY, unhurried, f_smoothstep(pace / 0.15f));
    gait->frequency = f_clamp(hurry * pace * gait->duty / gait->excursion, least, 12);
    gait->clock += gait->frequency * walk->delta_time;
    gait->clock -= f_floor(gait->clock);
}

float sn_step_duration(const Walk *walk, int leg, float length) {
    const WalkerSettings *settings = walk->settings;
    const Gait *gait = &walk->state->gait;
    float time = or_auto(walk->legs[leg].step_time, f_min((1 - gait->duty) / gait->frequency, LONGEST_SWING));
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
