/* Decides when each foot lifts and where it would like to land. The gait's clock asks for most steps, and
 * triggers catch what it misses. */
#include "walk/walk.h"

#define SETTLED_DISTANCE 0.07f
#define PARKED_DISTANCE 0.085f
#define RESTART_DISTANCE 0.1f
#define TWITCH 0.025f
#define REPLAN_DISTANCE 0.07f
#define LAST_REPLAN 0.7f /* of a swing */
#define SHORTEST_STAND 0.08f
#define HANGING_RETRY 0.25f
#define SETTLING_TIME 0.25f

typedef enum Urge { URGE_NONE, URGE_STEP, URGE_URGENT } Urge;

typedef struct Wish {
    Vec3 point, forward;
    Vec3 travel;  /* of the base by then */
    float flight; /* the share of that before the foot lands */
} Wish;

static float level_distance(const Base *base, Vec3 a, Vec3 b) {
    return v3_length(v3_reject(v3_sub(a, b), base->up));
}

SN_INLINE Vec3 home_now(const Walk *walk, int leg) {
    const Base *base = &walk->state->base;
    return v3_add(base->position, base_vector(base, leg_home(walk, leg)));
}

static bool is_clocked(const Walk *walk) {
    return (GaitName)walk->settings->gait != GAIT_REACTIVE;
}

/* How long a foot that lands in `flight` seconds will stand. */
static float stand_time(const Walk *walk, const Foot *foot, float flight) {
    const Gait *gait = &walk->state->gait;
    float usual = gait->duty / gait->frequency, until_due = (1 - foot->phase) / gait->frequency - flight;
    return is_clocked(walk) && until_due > 0.3f * usual ? f_min(until_due, 1.15f * usual) : usual;
}

/* Its home when it will be midway through its stand. A flat foot leaves by its toes, so it lands a little
 * short. */
static Wish predict_wish(const Walk *walk, int leg, float flight) {
    const LegSettings *settings = &walk->legs[leg];
    const Base *base = &walk->state->base;
    const Gait *gait = &walk->state->gait;
    float lead =
        stand_time(walk, &walk->state->feet[leg], flight) * (walk->stance->legs[leg].flat ? 0.45f : 0.5f);
    lead = f_min(lead, 0.55f * walk->stance->excursion * f_max(walk->settings->stride, 1) /
                           f_max(gait->pace, 0.01f));
    float turn;
    Vec3 travel = sn_predict(walk, flight + lead, &turn), course = v3_unit(travel);
    Vec3 home = base_vector(base, leg_home(walk, leg));
    float ahead = v3_dot(home, course), moving = f_saturate(v3_length(travel) / 0.2f);
    float scale = ahead > 0.15f ? settings->predict_lead : ahead < -0.15f ? settings->predict_trail : 1;
    float more = ahead > 0.15f    ? settings->predict_lead_offset
                 : ahead < -0.15f ? settings->predict_trail_offset
                                  : 0;
    /* Uphill it is the trailing leg that runs out of reach, and downhill the leading one. */
    more += 0.25f * gait->grade;
    Vec3 offset = v3_add_scaled(v3_scale(travel, scale * settings->predict), course,
                                (settings->predict_offset + more) * moving);
    turn = turn * settings->predict_turn +
           settings->predict_turn_offset * SN_RADIANS * f_clamp(turn / 0.2f, -1, 1);
    float sine, cosine;
    f_sincos(turn, &sine, &cosine);
    home = v3_add_scaled(v3_scale(home, cosine), v3_cross(base->up, home), sine);
    return (Wish){v3_add(v3_add(base->position, offset), home),
                  v3_add_scaled(v3_scale(base->forward, cosine), base_side(base), sine), travel,
                  flight / f_max(flight + lead, 1e-3f)};
}

/* The angle that counts grows with the distance. */
static bool differs(const Walk *walk, const Foot *foot, const Wish *wish, float distance) {
    return level_distance(&walk->state->base, wish->point, foot->wish) > distance ||
           v3_distance(wish->forward, foot->wish_forward) > 3 * distance;
}

static Vec3 keep_apart(const Walk *walk, int leg, Vec3 point) {
    const Base *base = &walk->state->base;
    float spacing = walk->legs[leg].foot_spacing;
    for (int other = 0; other < walk->stance->leg_count && spacing > 0; other++) {
        Vec3 away = v3_reject(v3_sub(point, walk->state->feet[other].wish), base->up);
        Vec3 natural = base_vector(base, v3_sub(leg_home(walk, leg), leg_home(walk, other)));
        if (other != leg && v3_length(away) < spacing)
            point = v3_add_scaled(point, v3_unit_or(away, v3_unit(natural)), spacing - v3_length(away));
    }
    return point;
}

static Spot foothold_for(const Walk *walk, int leg, const Wish *wish) {
    const WalkerState *state = walk->state;
    Vec3 travel = q_rotate(q_arc(state->base.up, state->body.lift_axis), wish->travel);
    Vec3 now = v3_add(state->posture.position, q_rotate(state->posture.rotation, state->feet[leg].hip));
    HipWay hip = {v3_add_scaled(now, travel, wish->flight), v3_add(now, travel)};
    return sn_find_foothold(walk, leg, keep_apart(walk, leg, wish->point), wish->forward, &hip);
}

static void head_for(const Walk *walk, Foot *foot, const Wish *wish, const Spot *spot) {
    foot->wish = wish->point;
    foot->wish_forward = wish->forward;
    foot->spot = *spot;
    sn_anchor_watch(walk, spot->surface, &foot->surface_was);
}

void sn_plant_feet(const Walk *walk) {
    WalkerState *state = walk->state;
    for (int leg = 0; leg < walk->stance->leg_count; leg++) {
        Foot *foot = &state->feet[leg];
        Wish wish = {home_now(walk, leg), state->base.forward};
        Spot spot = foothold_for(walk, leg, &wish);
        head_for(walk, foot, &wish, &spot);
        foot->swing = (Swing){.from = spot, .progress = 1};
        foot->roll.rotation = spot.rotation;
        foot->stood = 0;
        foot->stretch = 0.6f;
        foot->idle_share = random_between(&state->random, 0, 1);
    }
}

/* False when there is nowhere to go and no need to. */
static bool lift(const Walk *walk, int leg, Urge urge) {
    Foot *foot = &walk->state->feet[leg];
    const Gait *gait = &walk->state->gait;
    float length = level_distance(&walk->state->base, foot->wish, home_now(walk, leg));
    float duration = sn_step_duration(walk, leg, length + 0.5f * gait->excursion * f_saturate(gait->pace));
    bool by_gait =
        sn_is_word(walk->legs[leg].step_time) && (StepTiming)walk->legs[leg].step_timing == TIMING_TIME;
    if (by_gait && foot->due)
        duration = f_clamp((1 - gait->duty - foot->phase) / gait->frequency, 0.7f * duration, duration);
    duration = f_max(duration, walk->settings->step_time_min);
    Wish wish = predict_wish(walk, leg, duration);
    Spot spot = foothold_for(walk, leg, &wish);
    foot->due = false;
    if (!spot.grounded && (!foot->spot.grounded || urge < URGE_URGENT)) {
        foot->stood = 0;
        /* A walker at rest makes do with where the foot is. */
        if (gait->pace < 0.02f) {
            foot->wish = wish.point;
            foot->wish_forward = wish.forward;
        }
        return false;
    }
    foot->swing = (Swing){.from = foot->spot, .duration = duration, .clocked = by_gait, .descent = -1};
    head_for(walk, foot, &wish, &spot);
    sn_swing_shape(walk, leg);
    return true;
}

/* A foot that is sent much further late in its swing lands late, rather than lashing out. */
static void allow_time(const Walk *walk, Swing *swing, float distance) {
    const Gait *gait = &walk->state->gait;
    float fastest = 1.3f * f_max(gait->pace, 1) / (1 - f_min(gait->duty, 0.9f));
    float duration = distance / (fastest * (1 - swing->progress));
    if (duration <= swing->duration)
        return;
    swing->duration = f_min(duration, 1.6f * swing->duration);
    swing->clocked = false;
}

/* A swing follows a change of mind, and its detour makes up the difference so that the foot does not jump. */
static void replan(const Walk *walk, int leg) {
    Foot *foot = &walk->state->feet[leg];
    Swing *swing = &foot->swing;
    if (swing->clocked)
        swing->duration =
            f_min(swing->duration, f_lerp(swing->duration, 1.05f * sn_step_duration(walk, leg, 0),
                                          f_saturate(15 * walk->delta_time)));
    if (swing->progress > LAST_REPLAN)
        return;
    Wish wish = predict_wish(walk, leg, (1 - swing->progress) * swing->duration);
    if (!differs(walk, foot, &wish, REPLAN_DISTANCE * (1 + swing->progress)))
        return;
    Spot spot = foothold_for(walk, leg, &wish);
    Vec3 point = sn_swing_point(foot);
    Quat rotation = sn_swing_rotation(foot);
    head_for(walk, foot, &wish, spot.grounded ? &spot : &foot->spot);
    sn_swing_shape(walk, leg);
    swing->detour = swing->detour_turn = v3_zero();
    swing->detour_turn = q_to_turn(q_mul(rotation, q_inverse(sn_swing_rotation(foot))));
    swing->detour = v3_sub(point, sn_swing_point(foot));
    swing->detour_progress = swing->progress;
    swing->descent = -1;
    if (swing->clocked)
        allow_time(walk, swing, v3_distance(point, foot->spot.point));
}

static bool is_idle_due(const Walk *walk, const Foot *foot) {
    const WalkerSettings *settings = walk->settings;
    float least = settings->idle_step_time,
          wait = f_lerp(least, f_max(least, settings->idle_step_time_max), foot->idle_share);
    return wait > 0 && foot->stood > wait && walk->state->gait.pace >= settings->idle_step_speed;
}

static bool is_triggered(const Walk *walk, int leg, float error) {
    const LegSettings *settings = &walk->legs[leg];
    const WalkerState *state = walk->state;
    const Foot *foot = &state->feet[leg];
    if (error > SETTLED_DISTANCE &&
        level_distance(&state->base, foot->wish, state->base.position) > walk->settings->trigger_radius)
        return true;
    if (state->gait.pace < settings->trigger_speed)
        return false;
    float moving = f_saturate(state->gait.pace / 0.2f);
    float automatic = is_clocked(walk) ? 0.5f * state->gait.excursion + 0.25f * walk->stance->legs[leg].length
                                       : f_lerp(0.12f, 0.42f * state->gait.excursion, moving);
    float facing = v3_dot(foot->wish_forward, state->base.forward);
    return error > or_auto(settings->trigger_distance, automatic) ||
           (facing < 0.999f && facing < f_cos(settings->trigger_angle * SN_RADIANS));
}

/* A foot that the body is still coming up to will be nearer its home soon, without a step. */
static bool is_falling_behind(const Walk *walk, int leg, Vec3 from_home) {
    const Base *base = &walk->state->base;
    Vec3 spin = v3_cross(base->up, base_vector(base, leg_home(walk, leg)));
    return v3_dot(from_home, v3_add_scaled(base->velocity, spin, base->turn_rate)) <
           0.02f * v3_length(from_home);
}

static Urge urge_of(const Walk *walk, int leg, float *error) {
    const LegSettings *settings = &walk->legs[leg];
    Foot *foot = &walk->state->feet[leg];
    Vec3 from_home = v3_reject(v3_sub(foot->wish, home_now(walk, leg)), walk->state->base.up);
    *error = v3_length(from_home);
    if (!foot->spot.grounded)
        return foot->stood > HANGING_RETRY ? URGE_URGENT : URGE_NONE;
    bool behind = is_falling_behind(walk, leg, from_home);
    float most = or_auto(settings->trigger_stretch, walk->stance->sprawled ? 0.97f : 1.005f);
    bool strained = foot->stretch > most ||
                    (behind && *error > 0.5f * walk->stance->excursion * f_max(walk->settings->stride, 1) +
                                            (walk->stance->biped || walk->stance->sprawled ? 0.4f : 0.24f) *
                                                walk->stance->legs[leg].length);
    if (foot->stood < SHORTEST_STAND && !(strained && behind))
        return URGE_NONE;
    if (*error > SETTLED_DISTANCE && behind && (strained || foot->stretch < settings->trigger_squash))
        return walk->settings->trigger_urgent > 0 && strained ? URGE_URGENT : URGE_STEP;
    if (foot->due) {
        Wish wish = predict_wish(walk, leg, sn_step_duration(walk, leg, *error));
        foot->due = differs(walk, foot, &wish, SETTLED_DISTANCE) || foot->stretch > most;
    }
    return foot->due || (behind && is_triggered(walk, leg, *error)) || is_idle_due(walk, foot) ? URGE_STEP
                                                                                               : URGE_NONE;
}

static bool may_lift(const Walk *walk, int leg, int moving) {
    const WalkerSettings *settings = walk->settings;
    const WalkerState *state = walk->state;
    int count = walk->stance->leg_count, neighbours = 0;
    bool on_time = state->feet[leg].due, flies = state->gait.duty < 0.52f;
    int automatic = on_time && flies ? count : i_max(count / 2, 1);
    for (int i = 0; i < 3; i++) {
        int other = walk->walker->neighbours[leg][i];
        neighbours += other >= 0 && !is_planted(&state->feet[other]);
    }
    return (float)moving < or_auto(settings->max_moving, (float)automatic) &&
           (float)neighbours <= or_auto(settings->max_moving_neighbours, on_time ? 3 : 0);
}

/* Moves a leg's phase on with the clock. A step that cannot start on time lapses, unless the foot has stood
 * long. */
SN_INLINE void keep_time(const Walk *walk, int leg) {
    const Gait *gait = &walk->state->gait;
    Foot *foot = &walk->state->feet[leg];
    float phase = gait->clock - sn_gait_offset(walk, leg);
    phase -= f_floor(phase);
    bool wrapped = phase < foot->phase - 0.5f;
    bool overdue = is_planted(foot) && foot->stood * gait->frequency > 0.5f * gait->duty;
    foot->due = is_clocked(walk) && (wrapped || (foot->due && (overdue || phase < 0.6f * (1 - gait->duty))));
    foot->phase = phase;
}

/* A parked clock starts again on the leg that is furthest from where it should be. */
static void restart_clock(const Walk *walk) {
    WalkerState *state = walk->state;
    int first = -1;
    float furthest = 0;
    for (int leg = 0; leg < walk->stance->leg_count; leg++) {
        /* A host's root may twitch, which looks like speed. */
        Wish home = {home_now(walk, leg), state->base.forward};
        if (!state->base.steering &&
            level_distance(&state->base, state->base.position, state->gait.parked_at) < TWITCH &&
            !differs(walk, &state->feet[leg], &home, RESTART_DISTANCE))
            continue;
        Wish wish = predict_wish(walk, leg, sn_step_duration(walk, leg, 0.2f));
        float distance = level_distance(&state->base, wish.point, state->feet[leg].wish);
        if (differs(walk, &state->feet[leg], &wish, RESTART_DISTANCE) &&
            (first < 0 || distance > furthest + 0.02f)) {
            first = leg;
            furthest = distance;
        }
    }
    if (first < 0)
        return;
    state->gait.parked = false;
    state->gait.clock = sn_gait_offset(walk, first) + 1e-3f;
    for (int leg = 0; leg < walk->stance->leg_count; leg++) {
        keep_time(walk, leg);
        state->feet[leg].due = is_clocked(walk) && state->feet[leg].phase < 0.3f * (1 - state->gait.duty);
    }
}

static void start_steps(const Walk *walk, const Urge *urges, float *scores, int moving) {
    for (;;) {
        int best = -1;
        for (int leg = 0; leg < walk->stance->leg_count; leg++) {
            if (scores[leg] > -INFINITY &&
                (best < 0 || urges[leg] > urges[best] ||
                 (urges[leg] == urges[best] && scores[leg] > scores[best] + 1e-3f)))
                best = leg;
        }
        if (best < 0)
            return;
        scores[best] = -INFINITY;
        if (urges[best] == URGE_URGENT || may_lift(walk, best, moving))
            moving += lift(walk, best, urges[best]);
    }
}

static bool is_settled(const Walk *walk, int leg) {
    const Foot *foot = &walk->state->feet[leg];
    return is_planted(foot) &&
           (!foot->spot.grounded || !is_clocked(walk) ||
            !differs(walk, foot, &(Wish){home_now(walk, leg), walk->state->base.forward}, PARKED_DISTANCE));
}

void sn_take_steps(const Walk *walk) {
    WalkerState *state = walk->state;
    Urge urges[SN_MAX_LEGS];
    float scores[SN_MAX_LEGS];
    int moving = 0, wanting = 0;
    bool still = state->gait.pace < 0.02f && state->base.wanted_speed < 0.02f, settled = still;
    if (state->gait.parked && !still)
        restart_clock(walk);
    for (int leg = 0; leg < walk->stance->leg_count; leg++) {
        Foot *foot = &state->feet[leg];
        float error = 0;
        if (!state->gait.parked)
            keep_time(walk, leg);
        if (!is_planted(foot))
            replan(walk, leg);
        urges[leg] = is_planted(foot) ? urge_of(walk, leg, &error) : URGE_NONE;
        scores[leg] = urges[leg] == URGE_NONE                                   ? -INFINITY
                      : (StepOrder)walk->settings->step_order == ORDER_FARTHEST ? error
                                                                                : -walk->legs[leg].priority;
        moving += !is_planted(foot);
        wanting += urges[leg] != URGE_NONE;
        settled = settled && is_settled(walk, leg);
    }
    if (wanting)
        start_steps(walk, urges, scores, moving);
    if (settled)
        state->gait.parked_at = state->base.position;
    /* While it moves, a parked clock waits for restart_clock. At rest, it runs until every foot is home. */
    state->gait.parked = settled || (state->gait.parked && !still);
}

bool sn_is_standing(const Walk *walk) {
    const WalkerState *state = walk->state;
    bool standing = state->gait.parked && state->gait.pace < 0.02f;
    for (const Foot *foot = state->feet; foot < state->feet + walk->stance->leg_count; foot++)
        standing &= is_planted(foot) && (foot->stood >= SETTLING_TIME || !foot->spot.grounded);
    return standing;
}
