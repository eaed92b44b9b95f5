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
#define BIPED_WALK ((GaitPattern){0, 0.5f, 0.62f})
#define LONG_SPINE_HIP_FREEDOM 0.35f
#define MOST_HIP_TURN 1.2f /* radians */
#define GRADE_SHIFT 0.25f
#define CYCLE_GRADE_SHIFT 0.12f
#define CYCLE_HURRY 1.8f
#define CYCLE_STRETCH 1.04f   /* a cycle may hold a leg straight, and its body looks ahead for it */
#define SHORTEST_SEE_SAW 0.3f /* leg lengths between the front hips and the back */

static const GaitPattern named_patterns[GAIT_COUNT] = {
    [GAIT_WALK] = {0.25f, 0.5f, 0.66f},     [GAIT_RUN] = {0.5f, 0.5f, 0.36f},
    [GAIT_TROT] = {0.5f, 0.5f, 0.46f},      [GAIT_PACE] = {0, 0.5f, 0.5f},
    [GAIT_GALLOP] = {0.42f, 0.14f, 0.3f},   [GAIT_TRIPOD] = {0.5f, 0.5f, 0.55f},
    [GAIT_RIPPLE] = {1.0f / 3, 0.5f, 0.68f}};

static const Style quadruped = {
    .timing = {.slowest = GAIT_WALK,
               .change_count = 2,
               .changes = {{GAIT_TROT, 1.4f, 0.6f}, {GAIT_GALLOP, 3.6f, 0.8f}},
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
    .swing = {.lift = 0.085f,
              .shoulder_give = 0.18f,
              .hip_give = 0.06f,
              .running_lift = 0.09f,
              .trail_angle = 30,
              .lead_angle = 4,
              .peak_pitch = 2.1f,
              .turn_from = 0.35f,
              .turn_to = 0.9f},
    .body = {.pitch_follow = 0.95f,
             .climbing_pitch_follow = 1,
             .slope_roll = 0.5f,
             .see_saw = 0.7f,
             .bob = 0.35f,
             .standing_slack = 0.001f,
             .moving_slack = 0.02f,
             .lean_roll = 3},
    /* A pelvis that carries all of a long body turns the whole animal, so it turns little. */
    .sway = {.rhythmic = true, .hip_freedom = 0.12f, .side_shift = 0.3f, .counter_turn = 1, .spine_bend = 1}};

static const Style biped = {
    .timing = {.slowest = GAIT_WALK,
               .change_count = 1,
               .changes = {{GAIT_RUN, 1.8f, 0.7f}},
               .step_length = 0.72f,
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
    .swing = {.lift = 0.06f,
              .running_lift = 0.09f,
              .trail_angle = 38,
              .level_lead_angle = 14,
              .peak_pitch = 1.35f,
              .turn_from = 0.1f,
              .turn_to = 0.8f},
    .body =
        {.bob = 0.85f, .standing_slack = 0.001f, .moving_slack = 0.01f, .lean_pitch = 3.5f, .lean_roll = 3},
    .sway = {.rhythmic = true,
             .hip_freedom = 1,
             .side_shift = 1,
             .counter_turn = 1.7f,
             .spine_bend = 0.4f,
             .arm_swing = 1}};

static const Style sprawled = {
    .timing = {.slowest = GAIT_WALK,
               .change_count = 1,
               .changes = {{GAIT_TRIPOD, 0.3f, 0.8f}},
               .flight_speed = 5,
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
    .swing = {.lift = 0.15f,
              .lifts_sideways = true,
              .trail_angle = 30,
              .lead_angle = 4,
              .peak_pitch = 2.1f,
              .turn_from = 0.35f,
              .turn_to = 0.9f},
    .body = {.rides_on_belly = true,
             .pitch_follow = 1,
             .climbing_pitch_follow = 1,
             .roll_follow = 1,
             .bob = 1,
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
    if (physique->plan == BODY_BIPED)
        timing->patterns[GAIT_WALK] = BIPED_WALK;
    if (physique->row_count > MANY_ROWS)
        timing->patterns[GAIT_RIPPLE].row_lag = SHORT_WAVE_LAG;
    if (physique->leg_count > 4) {
        timing->slowest = GAIT_RIPPLE;
        timing->change_count = 1;
        timing->changes[0] = change_from_ripple(physique->row_count);
    }
}

Style sn_builtin_style(const Physique *physique, bool long_spine) {
    static const Style *const plans[] = {
        [BODY_BIPED] = &biped, [BODY_QUADRUPED] = &quadruped, [BODY_SPRAWLED] = &sprawled};
    Style style = *plans[physique->plan];
    fit_timing(physique, &style.timing);
    style.body.speed_lean = 1;
    style.stepping.grade_shift = style.timing.fits_stride ? GRADE_SHIFT : 0;
    if (physique->plan == BODY_BIPED)
        style.sway.hip_freedom /= f_max(physique->half_length, 1);
    else if (long_spine)
        style.sway.hip_freedom = LONG_SPINE_HIP_FREEDOM;
    if (physique->wheelbase < SHORTEST_SEE_SAW)
        style.body.see_saw = 0;
    return style;
}

void sn_yield_to_cycles(Style *style, bool waist) {
    style->sway.rhythmic = false;
    style->sway.most_hip_turn = waist ? MOST_HIP_TURN : 0;
    style->body.speed_lean = 0;
    style->body.bob = 1;
    style->swing.running_lift = 0;
    style->timing.fits_stride = true;
    style->timing.most_hurry = CYCLE_HURRY;
    style->stepping.grade_shift = CYCLE_GRADE_SHIFT;
    style->stepping.most_stretch = CYCLE_STRETCH;
}
