/* Decides when each foot lifts and lands. The gait's clock asks for most steps, and triggers catch what it
 * misses. */
#include "walk/directed/directed.h"

/* Leg lengths from where a foot should be. Each is a little more than the last, so that it does not dither.
 */
#define SETTLED_DISTANCE 0.07f
#define PARKED_DISTANCE 0.085f
#define RESTART_DISTANCE 0.1f
#define REPLAN_DISTANCE 0.07f
#define TURN_PER_DISTANCE 3.0f /* radians of heading that count as much as a leg length */
#define TWITCH 0.025f          /* of a host's root, which looks like speed */
#define FIRST_STEP 0.2f
#define CLEARLY_FURTHER 0.02f
#define HANGING_LIFT 0.1f
#define SPARED_LIFT 0.25f
/* The automatic trigger: under a clock, this share of the leg past a usual stance. Without one, this distance
 * when still, and by that pace this share of a step. */
#define CLOCKED_TRIGGER 0.25f
#define STILL_TRIGGER 0.12f
#define MOVING_TRIGGER 0.42f
#define MOVING_PACE 0.2f
#define OUT_OF_REACH 1.1f /* of a leg: at rest, such a foot looks for another place, or else hangs */
#define COS_SAME_HEADING 0.999f
/* Seconds. */
#define SHORTEST_STANCE 0.08f
#define SHORTEST_LANDING_SWING 0.1f
#define HANGING_RETRY 0.25f
#define HANGING_LAG 0.1f
#define SETTLING_TIME 0.25f
#define LONGEST_STANCE 1e4f
/* Shares of a swing. */
#define LAST_REPLAN 0.7f
#define SHORTEST_LATE_SWING 0.7f /* one that starts late is shortened to land on time, down to this */
#define LAPSE 0.6f               /* a step that has not started by then is left out */
#define RESTART_WITH 0.3f        /* legs that are no further than this behind the first lift with it */
#define LONGEST_REPLANNED_SWING 1.6f
#define LONGEST_OWN_SWING \
    2.0f /* one that keeps its own time is cut short when the settings have changed that much */
#define SWING_MARGIN 1.05f          /* it is shortened when the gait's own gets shorter by more than this */
#define SWING_SHORTENING_RATE 15.0f /* a second */
#define FASTEST_FOOT 1.3f           /* times a swinging foot's usual speed */
#define FASTEST_AUTHORED_FOOT 2.2f
#define FASTEST_STAIR_FOOT 1.8f
#define LONGEST_DUTY 0.9f   /* for finding that speed */
#define BEAT_TOLERANCE 1.5f /* ticks */

typedef enum StepNeed { NEED_NONE, NEED_STEP, NEED_URGENT } StepNeed;

static float level_distance(const Base *base, Vec3 a, Vec3 b) {
    return v3_length(v3_reject(v3_sub(a, b), base->up));
}

static StepTarget standing_target(const Walk *walk, int leg) {
    return (StepTarget){neutral_point(walk, leg), walk->state->gait.heading};
}

static bool differs(const Walk *walk, const Footstep *step, const StepTarget *target, float distance) {
    return level_distance(walk->base, target->point, step->target) >
               (target->on_spot ? SN_ON_SPOT : distance) ||
           v3_distance(target->forward, step->target_forward) > TURN_PER_DISTANCE * distance;
}

static void head_for(const Walk *walk, const StepTarget *target, const Foothold *foothold, Footstep *step) {
    step->target = target->point;
    step->target_forward = target->forward;
    step->foothold = *foothold;
    sn_watch_surface(&walk->mover, foothold->surface, &step->surface_was);
}

static void begin_stance(StepClock *clock, Footstep *step) {
    step->swing.progress = 1;
    step->stance_time = 0;
    step->idle_share = random_between(&clock->random, 0, 1);
}

void sn_plant_feet(const Walk *walk, StepClock *clock, Foot *feet) {
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        StepTarget target = standing_target(walk, leg);
        Foothold foothold = sn_find_foothold(walk, leg, &target);
        head_for(walk, &target, &foothold, &feet[leg].step);
        feet[leg].step.swing.from = foothold;
        begin_stance(clock, &feet[leg].step);
    }
}

/* A cycle keeps time within a tick, so the swing starts as far in as the clock is past the lift. */
static void join_beat(const Walk *walk, int leg, float phase, Footstep *step) {
    float frequency = sn_clock_rate(&walk->state->gait), share = 1 - duty_of(walk, leg);
    step->swing.on_beat = true;
    share -= f_min(phase, 0);
    step->swing.duration = sn_time_to_phase(&walk->state->gait, share);
    step->swing.progress = (f_max(phase, 0) - frequency * walk->mover.delta_time) / share;
}

/* A foot that is sent much further than usual lands late, rather than lashing out. */
static void allow_time(const Walk *walk, int leg, float distance, float haste, Swing *swing) {
    const Gait *gait = &walk->state->gait;
    float fastest = haste * f_max(gait->pace, 1) / (1 - f_min(duty_of(walk, leg), LONGEST_DUTY));
    float duration = distance / (fastest * (1 - swing->progress));
    if (duration <= swing->duration)
        return;
    swing->duration = f_min(duration, LONGEST_REPLANNED_SWING * swing->duration);
    swing->clocked = swing->on_beat = false;
}

/* False when there is nowhere to go and no need to. */
static bool lift(const Walk *walk, int leg, StepNeed need, Footstep *step) {
    const Gait *gait = &walk->state->gait;
    float length = level_distance(walk->base, step->target, neutral_point(walk, leg));
    float duration = sn_step_duration(walk, leg, length + 0.5f * gait->step_length * f_saturate(gait->pace));
    bool by_gait =
        sn_is_word(walk->legs[leg].step_time) && (StepTiming)walk->legs[leg].step_timing == TIMING_TIME;
    /* Below 0 for a foot that lifts early, and so has longer in the air. */
    float phase = step->phase - (step->phase >= 1 - gait->leeway - SN_TINY);
    if (by_gait && step->due)
        duration = f_clamp(sn_time_to_phase(gait, 1 - duty_of(walk, leg) - phase),
                           SHORTEST_LATE_SWING * duration, duration - f_min(phase, 0) / gait->frequency);
    duration = f_max(duration, walk->settings->step_time_min);
    StepTarget target = sn_step_target(walk, leg, duration);
    Foothold foothold = sn_find_foothold(walk, leg, &target);
    bool on_beat =
        by_gait && step->due &&
        (phase < 0 || sn_step_duration(walk, leg, 0) >= (1 - duty_of(walk, leg)) / gait->frequency) &&
        phase <= BEAT_TOLERANCE * sn_clock_rate(gait) * walk->mover.delta_time;
    step->due = false;
    if (!foothold.grounded && (!step->foothold.grounded || need < NEED_URGENT)) {
        step->stance_time = 0;
        /* A walker at rest makes do with where the foot is. */
        if (gait->pace < SN_STILL_PACE) {
            step->target = target.point;
            step->target_forward = target.forward;
        }
        return false;
    }
    step->swing = (Swing){
        .from = step->foothold, .duration = duration, .clocked = by_gait, .revision = step->swing.revision};
    if (on_beat)
        join_beat(walk, leg, phase, step);
    head_for(walk, &target, &foothold, step);
    sn_shape_swing(walk, leg, &step->foothold, &step->swing);
    /* Over stairs it goes out and then down, or up and then out. */
    Vec3 chord = v3_sub(foothold.point, step->swing.from.point);
    float rise = f_abs(v3_dot(chord, walk->base->up));
    if (by_gait && step->swing.wait_start + step->swing.wait_end > 0)
        allow_time(walk, leg,
                   sn_on_stairs(gait) *
                       (rise + level_distance(walk->base, foothold.point, step->swing.from.point)),
                   FASTEST_STAIR_FOOT, &step->swing);
    return true;
}

/* A swing follows a change of target, and its detour makes up the difference so that the foot does not jump.
 */
static void replan(const Walk *walk, int leg, Footstep *step) {
    Swing *swing = &step->swing;
    float delta_time = walk->mover.delta_time;
    if (swing->on_beat) {
        float to_go = (1 - swing->progress) * (1 - duty_of(walk, leg));
        float left = to_go + sn_wrap_near(1 - duty_of(walk, leg) - step->phase - to_go),
              usual = sn_step_duration(walk, leg, 0);
        float duration = (sn_time_to_phase(&walk->state->gait, left) + delta_time) / (1 - swing->progress);
        swing->duration = f_clamp(duration, SHORTEST_LATE_SWING * usual, LONGEST_REPLANNED_SWING * usual);
    } else if (swing->clocked)
        swing->duration =
            f_min(swing->duration, f_lerp(swing->duration, SWING_MARGIN * sn_step_duration(walk, leg, 0),
                                          f_saturate(SWING_SHORTENING_RATE * walk->mover.delta_time)));
    else
        swing->duration =
            f_min(swing->duration,
                  LONGEST_OWN_SWING * sn_step_duration(walk, leg,
                                                       v3_distance(swing->from.point, step->foothold.point) +
                                                           walk->state->gait.step_length));
    if (swing->progress > LAST_REPLAN)
        return;
    StepTarget target = sn_step_target(
        walk, leg, (1 - swing->progress) * swing->duration - (swing->on_beat ? delta_time : 0));
    if (!differs(walk, step, &target, REPLAN_DISTANCE * (1 + swing->progress)))
        return;
    Foothold foothold = sn_find_foothold(walk, leg, &target);
    SwingPose was = sn_swing_pose(walk, leg, step);
    head_for(walk, &target, foothold.grounded ? &foothold : &step->foothold, step);
    sn_shape_swing(walk, leg, &step->foothold, swing);
    swing->detour = swing->detour_turn = v3_zero();
    SwingPose now = sn_swing_pose(walk, leg, step);
    swing->detour_turn = q_to_turn(q_mul(was.rotation, q_inverse(now.rotation)));
    swing->detour = v3_sub(was.point, now.point);
    swing->detour_progress = swing->progress;
    if (swing->clocked)
        allow_time(walk, leg, v3_distance(was.point, step->foothold.point),
                   walk->mix ? FASTEST_AUTHORED_FOOT : FASTEST_FOOT, swing);
}

static bool is_idle_due(const Walk *walk, const Footstep *step) {
    const WalkerSettings *settings = walk->settings;
    float least = settings->idle_step_time,
          wait = f_lerp(least, f_max(least, settings->idle_step_time_max), step->idle_share);
    return wait > 0 && step->stance_time > wait && walk->state->gait.pace >= settings->idle_step_speed;
}

static bool is_triggered(const Walk *walk, int leg, float error) {
    const LegSettings *settings = &walk->legs[leg];
    const Gait *gait = &walk->state->gait;
    const Footstep *step = step_of(walk, leg);
    if (error > SETTLED_DISTANCE &&
        level_distance(walk->base, step->target, walk->base->position) > walk->settings->trigger_radius)
        return true;
    if (gait->pace < settings->trigger_speed)
        return false;
    float automatic =
        is_clocked(walk)
            ? 0.5f * gait->step_length + CLOCKED_TRIGGER * walk->physique->legs[leg].length
            : f_lerp(STILL_TRIGGER, MOVING_TRIGGER * gait->step_length, f_saturate(gait->pace / MOVING_PACE));
    float facing = v3_dot(step->target_forward, gait->heading);
    return error > or_auto(settings->trigger_distance, automatic) ||
           (facing < COS_SAME_HEADING && facing < f_cos(settings->trigger_angle * SN_RADIANS));
}

/* A foot that the body is still coming up to will be nearer its neutral position soon, without a step. */
static bool is_falling_behind(const Walk *walk, int leg, Vec3 from_neutral) {
    const Base *base = walk->base;
    Vec3 spin = v3_cross(base->up, heading_vector(walk, neutral_of(walk, leg)));
    return v3_dot(from_neutral, v3_add_scaled(base->velocity, spin, base->turn_rate)) <
           SN_STILL_PACE * v3_length(from_neutral);
}

/* Sets `error` to the foot's distance from its neutral position. A due step that would go nowhere lapses. */
static StepNeed need_of(const Walk *walk, int leg, Footstep *step, float *error) {
    const LegSettings *settings = &walk->legs[leg];
    const StyleStepping *style = &walk->style->stepping;
    Vec3 from_neutral = v3_reject(v3_sub(step->target, neutral_point(walk, leg)), walk->base->up);
    *error = v3_length(from_neutral);
    if (soundness_of(walk, leg) < 0) {
        step->foothold.grounded = false;
        return NEED_NONE;
    }
    SpotOrder order = walk->spots ? sn_spot_order(walk, leg) : SPOT_FREE;
    if (order != SPOT_FREE)
        return order == SPOT_LIFT ? NEED_URGENT : NEED_NONE;
    if (!step->foothold.grounded)
        return step->stance_time > HANGING_RETRY || step->due ? NEED_URGENT : NEED_NONE;
    bool behind = is_falling_behind(walk, leg, from_neutral);
    float stretch = walk->state->feet[leg].reach.stretch,
          most = or_auto(settings->trigger_stretch, style->most_stretch);
    bool strained =
        stretch > most || (behind && *error > of_longest_step(walk, 0.5f) +
                                                  style->most_trail * walk->physique->legs[leg].length);
    if (stretch > f_max(most, OUT_OF_REACH) && step->stance_time > HANGING_RETRY && walk->state->clock.parked)
        return NEED_URGENT;
    if (step->stance_time < SHORTEST_STANCE && !(strained && behind) && !step->due)
        return NEED_NONE;
    if (*error > SETTLED_DISTANCE && behind && (strained || stretch < settings->trigger_squash))
        return walk->settings->trigger_urgent > 0 && strained ? NEED_URGENT : NEED_STEP;
    if (step->due) {
        StepTarget target = sn_step_target(walk, leg, sn_step_duration(walk, leg, *error));
        step->due = differs(walk, step, &target, SETTLED_DISTANCE) || stretch > most;
    }
    return step->due || (behind && is_triggered(walk, leg, *error)) || is_idle_due(walk, step) ? NEED_STEP
                                                                                               : NEED_NONE;
}

/* It will still be in the air after this tick. */
static bool stays_up(const Walk *walk, const Footstep *step) {
    return !is_planted(step) &&
           step->swing.progress + walk->mover.delta_time / step->swing.duration <= SN_LANDED;
}

static bool may_lift(const Walk *walk, int leg, int moving) {
    const WalkerSettings *settings = walk->settings;
    const int *neighbours = walk->walker->neighbours[leg];
    int count = walk->physique->leg_count, lifted = 0, around = SN_COUNT(walk->walker->neighbours[leg]);
    bool on_time = step_of(walk, leg)->due;
    int automatic =
        on_time && (walk->mix || rides_ramp(walk) || walk->state->gait.pattern.duty < SN_FLYING_DUTY)
            ? count
            : i_max(count / 2, 1);
    for (int i = 0; i < around; i++)
        lifted += neighbours[i] >= 0 && !is_planted(step_of(walk, neighbours[i]));
    return (float)moving < or_auto(settings->max_moving, (float)automatic) &&
           (float)lifted <= or_auto(settings->max_moving_neighbours, on_time ? (float)around : 0);
}

/* Of the clock, when a leg lifts. */
static float lift_phase(const Walk *walk, int leg) {
    const LegTiming *timing = walk->mix ? &walk->mix->legs[leg].timing : NULL;
    return (timing ? timing->middle + 0.5f * timing->duty
                   : sn_pattern_phase(walk, &walk->state->gait.pattern, leg)) +
           walk->legs[leg].phase;
}

/* Moves a leg's phase on with the clock. A step that cannot start on time lapses, unless the foot has stood
 * long. */
SN_INLINE void keep_time(const Walk *walk, int leg, Footstep *step) {
    const Gait *gait = &walk->state->gait;
    float phase = walk->state->clock.phase - lift_phase(walk, leg), duty = duty_of(walk, leg);
    phase -= f_floor(phase);
    bool wrapped = phase < step->phase - 0.5f;
    bool overdue = is_planted(step) && step->stance_time * gait->frequency > 0.5f * duty;
    step->due = is_clocked(walk) && (wrapped || (step->due && (overdue || phase < LAPSE * (1 - duty))));
    step->phase = phase;
    step->time_to_lift = sn_time_to_phase(gait, 1 - phase);
    step->due &= is_planted(step) || !step->swing.on_beat;
    float speed = v3_dot(walk->base->velocity, walk->base->course);
    if (gait->leeway == 0 || !is_planted(step) || speed < SN_STILL_PACE || !is_clocked(walk))
        return;
    float earliest = sn_time_to_phase(gait, f_max(1 - phase - gait->leeway, 0));
    step->time_to_lift = f_clamp(sn_trail_left(walk, leg) / speed, earliest, step->time_to_lift);
    step->due |= step->time_to_lift <= 0;
}

/* The leg that is furthest from where it should be, or -1 when none needs a step. */
static int first_to_step(const Walk *walk) {
    const Base *base = walk->base;
    bool twitching =
        !base->steering && level_distance(base, base->position, walk->state->clock.parked_at) < TWITCH;
    int first = -1;
    float furthest = 0;
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        const Footstep *step = step_of(walk, leg);
        StepTarget target = standing_target(walk, leg);
        if (soundness_of(walk, leg) < 0)
            continue;
        if (twitching && !differs(walk, step, &target, RESTART_DISTANCE))
            continue;
        target = sn_step_target(walk, leg, sn_step_duration(walk, leg, FIRST_STEP));
        float distance = level_distance(base, target.point, step->target);
        if (differs(walk, step, &target, RESTART_DISTANCE) &&
            (first < 0 || distance > furthest + CLEARLY_FURTHER)) {
            first = leg;
            furthest = distance;
        }
    }
    return first;
}

static void restart_clock(const Walk *walk, StepClock *clock, Foot *feet) {
    int first = first_to_step(walk);
    if (first < 0)
        return;
    clock->parked = false;
    clock->phase = lift_phase(walk, first) + 1e-3f;
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        Footstep *step = &feet[leg].step;
        keep_time(walk, leg, step);
        step->due = is_clocked(walk) && step->phase < RESTART_WITH * (1 - duty_of(walk, leg));
    }
}

/* The most urgent first, and among those the one with the highest score. */
static void start_steps(const Walk *walk, const StepNeed *needs, float *scores, int moving, Foot *feet) {
    for (;;) {
        int best = -1;
        for (int leg = 0; leg < walk->physique->leg_count; leg++) {
            if (scores[leg] > -INFINITY &&
                (best < 0 || needs[leg] > needs[best] ||
                 (needs[leg] == needs[best] && scores[leg] > scores[best] + 1e-3f)))
                best = leg;
        }
        if (best < 0)
            return;
        scores[best] = -INFINITY;
        if (needs[best] == NEED_URGENT || may_lift(walk, best, moving))
            moving += lift(walk, best, needs[best], &feet[best].step);
    }
}

float sn_landing_phase(const Walk *walk, int leg) {
    float clock = lift_phase(walk, 0) + 1 - duty_of(walk, 0) + 1e-3f;
    return sn_lands_in_stride(walk) ? sn_wrap(clock - lift_phase(walk, leg)) : 1 - 0.5f * duty_of(walk, leg);
}

void sn_touch_down(const Walk *walk, StepClock *clock, Foot *feet) {
    clock->parked = false;
    clock->phase = sn_wrap(sn_landing_phase(walk, 0) + lift_phase(walk, 0));
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        Footstep *step = &feet[leg].step;
        step->foothold.point = v3_add(walk->base->position, step->carried.value);
        step->phase = sn_wrap(clock->phase - lift_phase(walk, leg));
        float to_go = 1 - duty_of(walk, leg) - sn_landing_phase(walk, leg);
        float duration = f_max(sn_time_to_phase(&walk->state->gait, f_max(to_go, 0)), SHORTEST_LANDING_SWING);
        StepTarget target = to_go > 0 ? sn_step_target(walk, leg, duration)
                                      : (StepTarget){step->foothold.point, walk->state->gait.heading};
        Foothold foothold = sn_find_foothold(walk, leg, &target);
        if (!foothold.grounded || soundness_of(walk, leg) < 0)
            continue;
        bool there = to_go <= 0 && v3_distance(foothold.point, step->foothold.point) < SETTLED_DISTANCE;
        step->swing = (Swing){.from = step->foothold,
                              .progress = there ? SN_LANDED : 0,
                              .duration = duration,
                              .revision = step->swing.revision};
        head_for(walk, &target, &foothold, step);
        sn_shape_swing(walk, leg, &step->foothold, &step->swing);
    }
}

static bool is_settled(const Walk *walk, int leg) {
    const Footstep *step = step_of(walk, leg);
    StepTarget target = standing_target(walk, leg);
    return is_planted(step) &&
           (!step->foothold.grounded || !is_clocked(walk) || !differs(walk, step, &target, PARKED_DISTANCE));
}

/* The phase that is shown makes up for a restart by going at up to twice the clock's rate, or by waiting. */
static void run_clock(float strides, StepClock *clock) {
    clock->shown += f_clamp(strides + sn_wrap_near(clock->phase - clock->shown), 0, 2 * strides);
    clock->stride = (clock->stride + (int)clock->shown) % SN_STRIDE_LAPS;
    clock->shown = sn_wrap(clock->shown);
    clock->phase = sn_wrap(clock->phase + strides);
}

void sn_take_steps(const Walk *walk, StepClock *clock, Foot *feet) {
    const Gait *gait = &walk->state->gait;
    StepNeed needs[SN_MAX_LEGS];
    float scores[SN_MAX_LEGS];
    int moving = 0, wanting = 0;
    bool still = gait->pace < SN_STILL_PACE && walk->base->wanted_speed < SN_STILL_PACE, settled = still;
    if (!clock->parked)
        run_clock(sn_clock_rate(gait) * walk->mover.delta_time, clock);
    if (clock->parked && !still)
        restart_clock(walk, clock, feet);
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        Footstep *step = &feet[leg].step;
        float error = 0;
        if (!clock->parked)
            keep_time(walk, leg, step);
        if (!is_planted(step))
            replan(walk, leg, step);
        needs[leg] = is_planted(step) ? need_of(walk, leg, step, &error) : NEED_NONE;
        scores[leg] = needs[leg] == NEED_NONE                                   ? -INFINITY
                      : (StepOrder)walk->settings->step_order == ORDER_FARTHEST ? error
                                                                                : -walk->legs[leg].priority;
        moving += stays_up(walk, step);
        wanting += needs[leg] != NEED_NONE;
        settled = settled && is_settled(walk, leg);
    }
    if (wanting)
        start_steps(walk, needs, scores, moving, feet);
    if (settled)
        clock->parked_at = walk->base->position;
    /* While it moves, a parked clock waits for restart_clock. At rest, it runs until every foot is settled.
     */
    clock->parked = settled || (clock->parked && !still);
}

/* A foot with nothing to stand on is carried near its neutral position. */
static void hang(const Walk *walk, int leg, Footstep *step) {
    const Base *base = walk->base;
    Foothold *foothold = &step->foothold;
    Vec3 carried =
        v3_add(base->position,
               heading_vector(walk, v3_add_scaled(neutral_of(walk, leg), AXIS_UP,
                                                  soundness_of(walk, leg) < 0 ? SPARED_LIFT : HANGING_LIFT)));
    float blend = walk->mover.starting ? 1 : closing_share(&walk->mover, HANGING_LAG);
    step->target = foothold->point =
        v3_lerp(v3_add_scaled(foothold->point, base->motion, walk->mover.delta_time), carried, blend);
    step->target_forward = walk->state->gait.heading;
    foothold->rotation = q_nlerp(foothold->rotation, sn_facing(base->up, step->target_forward), blend);
}

bool sn_advance_step(const Walk *walk, int leg, StepClock *clock, Footstep *step) {
    bool swinging = !is_planted(step);
    if (swinging) {
        step->swing.progress += walk->mover.delta_time / step->swing.duration;
        if (step->swing.progress <= SN_LANDED)
            return false;
        float early = (1 - step->swing.progress) * step->swing.duration + walk->mover.delta_time;
        begin_stance(clock, step);
        step->stance_time = step->swing.on_beat ? -f_min(early, walk->mover.delta_time) : 0;
    }
    if (!step->foothold.grounded)
        hang(walk, leg, step);
    step->stance_time = f_min(step->stance_time + walk->mover.delta_time, LONGEST_STANCE);
    return swinging && step->foothold.grounded;
}

bool sn_is_standing(const Walk *walk) {
    bool standing = !walk->state->mover.flight.active && walk->state->clock.parked &&
                    walk->state->gait.pace < SN_STILL_PACE;
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        const Footstep *step = step_of(walk, leg);
        standing &= is_planted(step) && (step->stance_time >= SETTLING_TIME || !step->foothold.grounded);
    }
    return standing;
}
