/* What a walker does while it stands. */
#include "walk/mix/mix.h"

#define STIRRING_LAG 0.5f     /* seconds */
#define FASTEST_WAVE 100.0f   /* cycles a tick */
#define STILL_SWAY_PACE 0.5f  /* leg lengths a second, by which breath and sway have faded */
#define SEED_SPREAD 0.618034f /* of a period: neighbouring seeds are then far apart */
/* Leg lengths. */
#define WEIGHT_SHIFT 0.028f
#define SLACK 0.003f /* that the knees keep, so that the body has room to move */
#define BELLY_BREATH 0.008f
/* Radians. */
#define HIP_LIST 0.03f
#define CHEST_BREATH 0.018f
#define GLANCE 0.09f
#define TAIL_SWISH 0.12f

static float wave(float *phase, float rate, float delta_time) {
    *phase += f_clamp(rate * delta_time, -FASTEST_WAVE, FASTEST_WAVE);
    *phase -= f_floor(*phase);
    return f_sin(2 * SN_PI * *phase);
}

/* The waves that the settings spell out. */
static Vec3 given_sway(const Walk *walk, float *waves) {
    const WalkerSettings *settings = walk->settings;
    float delta_time = walk->mover.delta_time;
    Vec3 sway = v3_zero();
    if (settings->sway > 0) {
        sway.x = wave(&waves[1], settings->sway_rate.x, delta_time);
        sway.y = wave(&waves[2], settings->sway_rate.y, delta_time);
        sway.z = wave(&waves[3], settings->sway_rate.z, delta_time);
        sway = v3_scale(v3_add(settings->sway_offset, v3_mul(sway, settings->sway_size)), settings->sway);
    }
    if (settings->breath > 0)
        sway.y +=
            settings->breath * (settings->breath_offset +
                                settings->breath_size * wave(&waves[0], settings->breath_rate, delta_time));
    sway.x *= walk->physique->left;
    return v3_scale(sway, 1 - f_saturate(walk->state->gait.pace / STILL_SWAY_PACE));
}

/* Each is from -1 to 1, and goes round a whole number of times in the idle's period. */
typedef struct Stirring {
    float weight, breath, glance;
} Stirring;

static Stirring stirring_of(const Walk *walk, const Gesture *gesture) {
    float sine, cosine, amount = gesture->idling.value;
    f_sincos(2 * SN_PI * (gesture->idle_phase + sn_wrap(SEED_SPREAD * walk->settings->seed)), &sine, &cosine);
    float leftward = amount * walk->physique->left;
    /* It rests on each leg, and passes quickly between them. */
    return (Stirring){leftward * sine * (1.5f - 0.5f * sine * sine), amount * 2 * sine * cosine,
                      leftward * cosine * cosine * cosine};
}

static bool has_own_idle(const Walk *walk) {
    const Repertoire *repertoire = &walk->walker->repertoire;
    return walk->mix && !repertoire->cycles[repertoire->groups[0].idle].made;
}

void sn_stir(const Walk *walk, Gesture *gesture, Vec3 *offset, Vec3 *turn) {
    bool standing = walk->state->clock.parked && !walk->state->mover.flight.active && !has_own_idle(walk);
    wave(&gesture->idle_phase, 1 / walk->settings->idle_period, walk->mover.delta_time);
    ease(&gesture->idling, standing ? walk->settings->idle : 0, walk_easing(walk, STIRRING_LAG));
    *offset = v3_add(*offset, given_sway(walk, gesture->waves));
    if (gesture->idling.value < SN_TINY)
        return;
    Stirring now = stirring_of(walk, gesture);
    float upright = walk->style->sway.upright, shift = f_lerp(0.5f, 1, upright) * now.weight;
    offset->x += WEIGHT_SHIFT * shift;
    offset->y +=
        (walk->style->body.rides_on_belly ? BELLY_BREATH : 0.5f * SLACK * (1 - upright)) * now.breath -
        SLACK * gesture->idling.value;
    turn->z +=
        HIP_LIST * shift * walk->style->sway.hip_freedom * (walk->style->body.rides_on_belly ? -0.5f : 1);
}

void sn_add_stirring(const Walk *walk, float *channels) {
    if (walk->state->gesture.idling.value < SN_TINY)
        return;
    Stirring now = stirring_of(walk, &walk->state->gesture);
    float upright = walk->style->sway.upright;
    channels[CHANNEL_SPINE_PITCH] -= CHEST_BREATH * now.breath * upright;
    channels[CHANNEL_SPINE_ROLL] -= 1.5f * HIP_LIST * now.weight * upright;
    channels[CHANNEL_HEAD_PITCH] += CHEST_BREATH * now.breath * (2 * upright - 1);
    channels[CHANNEL_HEAD_YAW] += GLANCE * now.glance;
    channels[CHANNEL_TAIL_YAW] += TAIL_SWISH * 0.5f * (now.breath * walk->physique->left + now.weight);
}
