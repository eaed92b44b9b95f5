#include "cycles/timing.h"

#include "walk/mix/mix.h"

#define TICK_RATE 60.0f    /* a second, at the least, so that the motion is the same at any frame rate */
#define SETTLING_TIME 4.0f /* seconds */
#define FITTINGS 6         /* the first half may change the stride, and the rest change the time */
#define MEASURED_LAPS 2
/* Of the stride that it would take. */
#define SHORTEST_STRIDE 0.5f
#define LONGEST_STRIDE 1.2f
/* Of a tick, past the lift. Rounding would decide which tick a lift on the very edge of one fell in. */
#define START_MARGIN 0.1f

static const Cycle *main_style(const Walk *walk) {
    const Repertoire *repertoire = &walk->walker->repertoire;
    if (!walk->mix)
        return NULL;
    int heaviest = 0;
    for (int i = 1; i < repertoire->cycle_count; i++)
        heaviest = cycle_weights(walk)[i].weight > cycle_weights(walk)[heaviest].weight ? i : heaviest;
    return &repertoire->cycles[heaviest];
}

static bool run_for(Treadmill *mill, float seconds, SinewError *error) {
    return sn_treadmill_run(mill, seconds, 1 + (int)(seconds * TICK_RATE), error);
}

static bool choose_length(const SinewCycleDef *def, float seconds, Lap *lap, SinewError *error) {
    if (!(seconds * f_max(def->frames ? 0 : def->fps, TICK_RATE) <= SINEW_MAX_CYCLE_FRAMES))
        return sn_fail(error, SINEW_ERROR_LIMIT,
                       "it repeats after %g s, which is over the limit of %d frames", seconds,
                       SINEW_MAX_CYCLE_FRAMES);
    lap->frames = def->frames ? def->frames : i_max((int)f_round(seconds * def->fps), 2);
    lap->seconds = (float)lap->frames / def->fps;
    lap->ticks = i_max((int)f_round(seconds * TICK_RATE / (float)lap->frames), 1);
    return true;
}

static void fit_rate(float *rate, float seconds) {
    *rate = *rate == 0 ? 0 : f_max(f_round(f_abs(*rate) * seconds), 1) / seconds;
}

/* An idle style, or else the walker's own idle, sets the length, and each wave fits into that a whole number
 * of times. */
static bool fit_idle(Treadmill *mill, const SinewCycleDef *def, Lap *lap, SinewError *error) {
    WalkerSettings *settings = mill->settings;
    const Cycle *style = main_style(&mill->walk);
    float length = style && !style->made ? style->facts.duration : settings->idle_period;
    if (!choose_length(def, length / settings->time_scale, lap, error))
        return false;
    settings->idle_period = length;
    fit_rate(&settings->breath_rate, length);
    fit_rate(&settings->sway_rate.x, length);
    fit_rate(&settings->sway_rate.y, length);
    fit_rate(&settings->sway_rate.z, length);
    sn_treadmill_hasten(mill, length / settings->time_scale / lap->seconds);
    return true;
}

static bool fail_to_step(SinewError *error) {
    return sn_fail(error, SINEW_ERROR_INPUT,
                   "the walker takes no regular steps; it must be active, with a speed above 0 and a gait "
                   "that is not reactive");
}

/* The strides that it takes in a lap, once it has got used to the last change. */
static bool measure(Treadmill *mill, const Lap *lap, float *strides, SinewError *error) {
    int ticks = lap->frames * lap->ticks;
    if (!sn_treadmill_run(mill, lap->seconds, ticks, error))
        return false;
    mill->strides = 0;
    if (!sn_treadmill_run(mill, MEASURED_LAPS * lap->seconds, MEASURED_LAPS * ticks, error))
        return false;
    *strides = (float)(mill->strides / MEASURED_LAPS);
    return *strides > 0 || fail_to_step(error);
}

static bool go_to_lift(Treadmill *mill, const Lap *lap, float strides, SinewError *error) {
    int ticks = lap->frames * lap->ticks;
    float to_go = 1 - mill->walk.state->clock.shown + START_MARGIN * strides / (float)ticks;
    return sn_treadmill_run(mill, lap->seconds * to_go / strides, ticks, error);
}

static bool fit_strides(Treadmill *mill, const SinewCycleDef *def, Lap *lap, SinewError *error) {
    const Cycle *style = main_style(&mill->walk);
    float wanted = (float)(style ? i_max(style->facts.strides, 1) : 1), usual = mill->settings->stride, taken;
    *lap = (Lap){1, (int)TICK_RATE, 1};
    mill->footfalls = 0;
    if (!measure(mill, lap, &taken, error) || !choose_length(def, wanted / taken, lap, error))
        return false;
    if (!mill->footfalls || !is_clocked(&mill->walk))
        return fail_to_step(error);
    taken *= lap->seconds;
    for (int i = 0; i < FITTINGS; i++) {
        float *stride = &mill->settings->stride, was = *stride;
        if (def->speed > 0 && i < FITTINGS / 2) {
            /* The time that an earlier fitting took is given back. */
            taken *= def->speed / mill->speed;
            sn_treadmill_hasten(mill, def->speed / mill->speed);
            *stride = f_clamp(was * taken / wanted, SHORTEST_STRIDE * usual, LONGEST_STRIDE * usual);
        }
        sn_treadmill_hasten(mill, wanted / taken * *stride / was);
        if (!measure(mill, lap, &taken, error))
            return false;
    }
    return go_to_lift(mill, lap, wanted, error);
}

bool sn_fit_lap(Treadmill *mill, const SinewCycleDef *def, Lap *lap, SinewError *error) {
    return run_for(mill, SETTLING_TIME, error) &&
           (def->kind == SINEW_CYCLE_IDLE ? fit_idle : fit_strides)(mill, def, lap, error);
}
