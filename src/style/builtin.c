/* The styles that come from anatomy alone. The kind of creature is asked here, once for a rig. Gaits change
 * at speeds in leg lengths a second, whatever the animal's size. */
#include "style/style.h"

#define MANY_ROWS 5 /* with more, a ripple runs down the body in shorter waves */
#define SHORT_WAVE_LAG 0.2f
/* A wave gait has one leg in the air, with this much of a stride between one's landing and the next's lift.
 */
#define WAVE_OVERLAP 0.02f
#define LEAST_WAVE_DUTY 0.6f
#define MOST_WAVE_DUTY 0.9f
#define BIPED_WALK ((GaitPattern){0, 0.5f, 0.61f})
#define RIGID_HIP_FREEDOM 0.4f
#define SPRAWLED_UNDULATION 3.5f
#define SCUTTLING_SPEED 2.0f
#define SCUTTLING_RANGE 1.5f
#define MOST_STEP_REACH 1.2f
#define MOST_OWN_TRAIL 0.05f
#define WALKING_DROP 0.062f /* leg lengths that the hips are down as a foot lands and leaves */
/* Leg lengths, of a wrist's arm. Long cannon bones go with a stiff back, as a horse's do. */
#define LONG_CANNON 0.12f
#define LONG_CANNON_RANGE 0.08f
#define STIFF_BACK 0.55f
#define MOST_HIP_TURN 1.2f /* radians */
#define GRADE_SHIFT 0.25f
#define CYCLE_GRADE_SHIFT 0.12f
#define CYCLE_HURRY 1.8f
#define CYCLE_STRETCH 1.04f   /* a cycle may hold a leg straight, and its body looks ahead for it */
#define SHORTEST_SEE_SAW 0.3f /* leg lengths between the front hips and the back */

static const GaitPattern named_patterns[GAIT_COUNT] = {
    [GAIT_WALK] = {0.25f, 0.5f, 0.66f},     [GAIT_RUN] = {0.5f, 0.5f, 0.34f},
    [GAIT_TROT] = {0.5f, 0.5f, 0.46f},      [GAIT_PACE] = {0, 0.5f, 0.5f},
    [GAIT_GALLOP] = {0.42f, 0.14f, 0.3f},   [GAIT_TRIPOD] = {0.5f, 0.5f, 0.55f},
    [GAIT_RIPPLE] = {1.0f / 3, 0.5f, 0.68f}};

static const Style quadruped = {
    .timing = {.slowest = GAIT_WALK,
               .change_count = 2,
               .changes = {{GAIT_TROT, 1.4f, 0.6f}, {GAIT_GALLOP, 3.6f, 0.8f}},
               .shortest_swing = 0.3f,
               .step_length = 0.72f,
               .sidestep_cost = SN_SIDESTEP_COST,
               .turn_as_sidestep = 1,
               .most_hurry = 1.5f,
               .most_leeway = 0.15f,
               .fits_stride = true},
    .stepping = {.most_stretch = 1.005f,
                 .most_trail = 0.24f,
                 .tries = {{1, 0}, {1, -0.12f}, {1, -0.25f}, {1, 0.15f}, {0.6f, 0}, {0.35f, 0}},
                 .near_tries = 4,
                 .retry_cost = 0.15f,
                 .max_step = 0.5f},
    .swing = {.shoulder_give = 0.18f, .hip_give = 0.06f, .shoulder_slide = 0.16f},
    .body = {.pitch_follow = 0.95f,
             .climbing_pitch_follow = 1,
             .slope_roll = 0.5f,
             .see_saw = 0.7f,
             .standing_slack = 0.001f,
             .moving_slack = 0.035f,
             .lean_roll = 3},
    .sway = {.counter_turn = 1, .spine_bend = 1}};

static const Style biped = {
    .timing = {.slowest = GAIT_WALK,
               .change_count = 1,
               .changes = {{GAIT_RUN, 1.9f, 0.6f}},
               .shortest_swing = 0.38f,
               .step_loss = 0.3f,
               .step_length = 0.8f,
               .sidestep_cost = SN_SIDESTEP_COST,
               .turn_as_sidestep = 1,
               .most_hurry = 1.5f,
               .most_leeway = 0.15f,
               .least_duty = 0.5f,
               .fits_stride = true},
    .stepping = {.most_stretch = 1.005f,
                 .most_trail = 0.4f,
                 .tries = {{1, 0}, {1, -0.12f}, {1, -0.25f}, {1, 0.15f}, {0.6f, 0}, {0.35f, 0}},
                 .near_tries = 4,
                 .retry_cost = 0.15f,
                 .max_step = 0.5f},
    .swing = {.lands_flat = true},
    .body = {.standing_slack = 0.001f, .moving_slack = 0.002f, .lean_pitch = 3.5f, .lean_roll = 3},
    .sway = {.counter_turn = 1.7f, .spine_bend = 0.4f}};

static const Style sprawled = {
    .timing = {.slowest = GAIT_WALK,
               .change_count = 1,
               .changes = {{GAIT_TRIPOD, 0.3f, 0.8f}},
               .flight_speed = 5,
               .shortest_swing = 0.26f,
               .step_length = 0.5f,
               .sidestep_cost = 1,
               .most_hurry = 1},
    .stepping = {.most_stretch = 0.97f,
                 .most_trail = 0.4f,
                 .tries = {{1, 0}, {0.8f, 0}, {0.6f, 0}, {0.6f, 0.25f}, {0.6f, -0.2f}, {0.35f, 0}},
                 .near_tries = SN_FOOTHOLD_TRIES,
                 .retry_cost = 0.005f,
                 .max_step = 0.35f,
                 .climbs = true},
    .swing = {.lifts_sideways = true},
    .body = {.rides_on_belly = true,
             .pitch_follow = 1,
             .climbing_pitch_follow = 1,
             .roll_follow = 1,
             .standing_slack = 0.08f,
             .moving_slack = 0.08f},
    .sway = {.counter_turn = 1, .spine_bend = 1}};

/* More than four legs ripple, and the more rows there are, the later they change to two sets that alternate.
 */
static GaitChange change_from_ripple(int row_count) {
    return row_count > MANY_ROWS ? (GaitChange){GAIT_TRIPOD, 2, 4}
           : row_count > 3       ? (GaitChange){GAIT_TRIPOD, 0, 1.8f}
                                 : (GaitChange){GAIT_TRIPOD, 0, 0.8f};
}

static void fit_timing(const Physique *physique, StyleTiming *timing) {
    float share = 1 / (float)i_max(physique->leg_count, 2);
    for (int name = 0; name < GAIT_COUNT; name++)
        timing->patterns[name] = named_patterns[name];
    timing->patterns[GAIT_WAVE] =
        (GaitPattern){share, 0.5f, f_clamp(1 + WAVE_OVERLAP - share, LEAST_WAVE_DUTY, MOST_WAVE_DUTY)};
    if (physique->plan == BODY_BIPED) {
        timing->patterns[GAIT_WALK] = BIPED_WALK;
        /* Stubby legs over big feet swing as a shorter pendulum does. */
        timing->shortest_swing *= f_sqrt(physique->step_length / SN_UPRIGHT_STEP_LENGTH);
    }
    if (physique->row_count > MANY_ROWS)
        timing->patterns[GAIT_RIPPLE].row_lag = SHORT_WAVE_LAG;
    if (physique->leg_count > 4) {
        timing->slowest = GAIT_RIPPLE;
        timing->change_count = 1;
        timing->changes[0] = change_from_ripple(physique->row_count);
    }
    if (physique->plan == BODY_SPRAWLED) {
        GaitChange *last = &timing->changes[timing->change_count++];
        *last = (GaitChange){GAIT_TRIPOD,
                             f_max(SCUTTLING_SPEED, timing->changes[0].speed + timing->changes[0].range),
                             SCUTTLING_RANGE, &sn_sprawled_run};
    }
}

static const GaitForm *form_of(const Physique *physique, const UpperBody *upper, GaitName name) {
    bool flies = name == GAIT_RUN || name == GAIT_TROT || name == GAIT_PACE || name == GAIT_GALLOP;
    if (physique->plan == BODY_SPRAWLED)
        return &sn_sprawled_walk;
    if (physique->plan == BODY_QUADRUPED)
        return name == GAIT_GALLOP ? &sn_quadruped_gallop : flies ? &sn_quadruped_trot : &sn_quadruped_walk;
    if (upper->level_trunk)
        return flies ? &sn_bird_run : &sn_bird_walk;
    return flies ? &sn_person_run : &sn_person_walk;
}

/* How far ahead of its neutral position a foot can be, on a straight leg and pitched about `pivot`. `way` is
 * 1 ahead and -1 behind. */
static float furthest_foot(const Physique *physique, Vec3 pivot, float degrees, float way) {
    const Leg *leg = &physique->legs[0];
    Vec3 ankle = v3_sub(v3_sub(leg->end, leg->sole.centre), pivot);
    ankle = v3_add(pivot, q_rotate(q_about(AXIS_SIDE, degrees * SN_RADIANS * sn_roll_share(leg)), ankle));
    float drop = f_min(leg->hip.y, leg->end.y + leg->length) - WALKING_DROP - ankle.y;
    return leg->hip.z + way * f_safe_sqrt(leg->length * leg->length - drop * drop) - ankle.z -
           physique->neutrals[0].z;
}

/* A longer foot rolls further, so it takes a longer step, and has more of it behind the hip. */
static void fit_step(const Physique *physique, const GaitForm *walk, StyleTiming *timing) {
    const Leg *leg = &physique->legs[0];
    float ahead = furthest_foot(physique, v3(0, 0, leg->sole.low.z), -walk->strike, 1);
    float step = ahead - furthest_foot(physique, sn_ball_of(leg), walk->push_off, -1);
    timing->step_reach = f_clamp(step / physique->step_length, 1, MOST_STEP_REACH);
    timing->trail = f_clamp(SN_FLAT_LEAD - ahead / f_max(step, SN_TINY), -MOST_OWN_TRAIL, MOST_OWN_TRAIL);
}

static void fit_sway(const Physique *physique, const UpperBody *upper, StyleSway *sway) {
    sway->hip_freedom = (physique->plan == BODY_QUADRUPED && !upper->long_spine ? RIGID_HIP_FREEDOM : 1) /
                        f_max(upper->long_spine ? 1 : physique->half_length, 1);
    sway->undulation = physique->plan == BODY_SPRAWLED && upper->long_spine ? SPRAWLED_UNDULATION : 1;
    sway->upright = physique->plan == BODY_BIPED && !upper->level_trunk ? 1 : 0;
    sway->suppleness = f_lerp(
        1, STIFF_BACK,
        f_smoothstep(
            (physique->legs[0].wrist_arm * physique->legs[0].length / physique->legs[0].reach - LONG_CANNON) /
            LONG_CANNON_RANGE));
}

Style sn_builtin_style(const Physique *physique, const UpperBody *upper) {
    static const Style *const plans[] = {
        [BODY_BIPED] = &biped, [BODY_QUADRUPED] = &quadruped, [BODY_SPRAWLED] = &sprawled};
    Style style = *plans[physique->plan];
    fit_timing(physique, &style.timing);
    fit_sway(physique, upper, &style.sway);
    for (int name = 0; name < GAIT_COUNT; name++)
        style.forms[name] = form_of(physique, upper, (GaitName)name);
    style.timing.step_reach = 1;
    if (physique->plan == BODY_BIPED && physique->legs[0].flat)
        fit_step(physique, style.forms[GAIT_WALK], &style.timing);
    style.body.speed_lean = 1;
    style.stepping.grade_shift = style.timing.fits_stride ? GRADE_SHIFT : 0;
    if (physique->wheelbase < SHORTEST_SEE_SAW)
        style.body.see_saw = 0;
    return style;
}

void sn_yield_to_cycles(Style *style, bool waist) {
    for (int name = 0; name < GAIT_COUNT; name++)
        style->forms[name] = NULL;
    style->sway.most_hip_turn = waist ? MOST_HIP_TURN : 0;
    style->body.speed_lean = 0;
    style->swing.shoulder_slide = style->timing.trail = 0;
    style->timing.fits_stride = true;
    style->timing.most_hurry = CYCLE_HURRY;
    style->stepping.grade_shift = CYCLE_GRADE_SHIFT;
    style->stepping.most_stretch = CYCLE_STRETCH;
}
