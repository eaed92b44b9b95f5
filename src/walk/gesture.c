/* What makes a walk look alive. It is all read from where the feet are, so it suits any gait, start or stop.
 */
#include "walk/walk.h"

#define GESTURE_LAG 0.08f
#define COS_HALF_POSED 0.9998f /* a joint more than about two degrees from rest is being animated */

/* The hind feet's rhythm, each from -1 to 1 and positive for the +x side. */
typedef struct Rhythm {
    float lifted; /* which is in the air */
    float ahead;  /* which is further forward, in leg lengths */
    float bounce; /* low while feet bear the body in a gait that flies, and high between */
} Rhythm;

static Rhythm rhythm_of(const Walk *walk) {
    const Stance *stance = walk->stance;
    const WalkerState *state = walk->state;
    Rhythm rhythm = {0};
    for (int leg = 0; leg < stance->leg_count && !stance->sprawled; leg++) {
        const Foot *foot = &state->feet[leg];
        float side = f_sign(stance->homes[leg].x), progress = foot->swing.progress;
        if (stance->legs[leg].row == stance->row_count - 1) {
            rhythm.lifted += side * 4 * progress * (1 - progress);
            rhythm.ahead +=
                side * 0.5f * v3_dot(v3_sub(foot->level, state->base.position), state->base.forward);
        }
        if (is_planted(foot) && state->gait.duty < 0.55f) {
            float share = f_saturate((foot->stood + 0.8f * walk->settings->body_lag) * state->gait.frequency /
                                     state->gait.duty);
            rhythm.bounce -= 8 * share * (1 - share) / (float)stance->leg_count;
        }
    }
    return rhythm;
}

static float wave(float *phase, float rate, float delta_time) {
    *phase += f_clamp(rate * delta_time, -100, 100);
    *phase -= f_floor(*phase);
    return f_sin(2 * SN_PI * *phase);
}

static Vec3 idle_sway(const Walk *walk) {
    const WalkerSettings *settings = walk->settings;
    float *waves = walk->state->body.waves, delta_time = walk->delta_time;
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
    return v3_scale(sway, 1 - f_saturate(walk->state->gait.pace / 0.5f));
}

static Vec3 lean_of(const Walk *walk) {
    const WalkerSettings *settings = walk->settings;
    const Base *base = &walk->state->base;
    Body *body = &walk->state->body;
    bool biped = walk->stance->biped;
    float speed = v3_dot(base->velocity, base->forward),
          pushing = f_clamp(base->acceleration, -3, 3) * f_sign(speed);
    float pitch = or_auto(settings->lean_pitch, biped ? 3.5f : 0) * f_clamp(speed + 0.6f * pushing, -4, 4);
    float roll = or_auto(settings->lean_roll, walk->stance->sprawled ? 0 : 3) *
                 f_clamp(-speed * base->turn_rate, -5, 5);
    float scale = settings->lean * SN_RADIANS;
    return v3(
        ease(&body->lean_pitch, f_clamp(pitch * scale, -1, 1), walk_easing(walk, settings->lean_pitch_lag)),
        0, ease(&body->lean_roll, f_clamp(roll * scale, -1, 1), walk_easing(walk, settings->lean_roll_lag)));
}

/* A pelvis that carries all of a long body turns the whole animal, so it turns less. */
static float hip_freedom(const Walk *walk) {
    return walk->stance->biped             ? 1 / f_max(walk->stance->half_length, 1)
           : walk->walker->life.long_spine ? 0.35f
                                           : 0.12f;
}

/* The spine's bend into a turn, from hind hips to front. */
static float turning_bend(const Walk *walk) {
    return f_clamp(0.3f * walk->state->base.turn_rate, -0.4f, 0.4f) * f_min(walk->settings->spine_bend, 3);
}

Vec3 sn_body_sway(const Walk *walk, Vec3 *turn) {
    const WalkerSettings *settings = walk->settings;
    const Stance *stance = walk->stance;
    const Gait *gait = &walk->state->gait;
    Body *body = &walk->state->body;
    Rhythm rhythm = rhythm_of(walk);
    Easing quickly = walk_easing(walk, GESTURE_LAG);
    float freedom = hip_freedom(walk), running = f_saturate((0.55f - gait->duty) / 0.15f);
    *turn = lean_of(walk);
    turn->y += ease(&body->hip_yaw, -0.3f * rhythm.ahead * freedom * settings->hip_turn, quickly);
    turn->z += ease(&body->hip_roll, -0.045f * rhythm.lifted * freedom * settings->weight_shift, quickly);
    if (walk->walker->life.long_spine)
        turn->y -= 0.5f * body->channels[CHANNEL_SPINE_YAW].value;
    float width = f_abs(stance->homes[stance->leg_count - 1].x);
    Vec3 sway = v3_add(idle_sway(walk), settings->body_offset);
    sway.x *= walk->walker->left;
    sway.x -= rhythm.lifted * f_min(0.012f + 0.16f * width, 0.06f) * (stance->biped ? 1 : 0.3f) *
              (1 - 0.7f * running) * settings->weight_shift;
    sway.y += 0.09f * rhythm.bounce * running * or_auto(settings->bob, 0.7f) * f_saturate(gait->pace);
    return sway;
}

static bool arms_at_rest(const Walk *walk, const Transform *pose) {
    const IntList *arms = &walk->walker->life.arms;
    const Transform *rest = walk->character->rig->skeleton->rest;
    for (int i = 0; i < arms->count; i++) {
        if (f_abs(q_dot(pose[arms->items[i]].rotation, rest[arms->items[i]].rotation)) < COS_HALF_POSED)
            return false;
    }
    return true;
}

/* A clip takes the arms at once, and they come back slowly, so that one passing through rest does not
 * flicker. */
static void want_arms(const Walk *walk, const Transform *pose, float *wanted) {
    const WalkerSettings *settings = walk->settings;
    Body *body = &walk->state->body;
    bool at_rest = arms_at_rest(walk, pose);
    body->arms_free = !at_rest ? 0 : walk->snap ? 2 : f_min(body->arms_free + 2 * walk->delta_time, 2);
    float free = f_smoothstep(body->arms_free - 1),
          running = f_saturate((0.58f - walk->state->gait.duty) / 0.18f);
    float swing =
        walk->stance->biped ? rhythm_of(walk).ahead * settings->arm_swing * (1.05f + 0.4f * running) : 0;
    float elbow = (0.22f + 1.15f * running * f_saturate(walk->state->gait.pace)) * settings->arm_lower;
    wanted[CHANNEL_ARMS_DOWN] = free * settings->arm_lower;
    wanted[CHANNEL_ARM_SWING] = free * swing;
    wanted[CHANNEL_ELBOW_PLUS] = free * f_max(elbow - 0.55f * swing, 0);
    wanted[CHANNEL_ELBOW_MINUS] = free * f_max(elbow + 0.55f * swing, 0);
}

void sn_gesture(const Walk *walk, const Transform *pose) {
    const WalkerSettings *settings = walk->settings;
    WalkerState *state = walk->state;
    Body *body = &state->body;
    float wanted[CHANNEL_COUNT] = {0}, *channels = state->posture.channels;
    if (walk->walker->life.arms.count)
        want_arms(walk, pose, wanted);
    float bend = turning_bend(walk), steady = settings->head_steady;
    wanted[CHANNEL_SPINE_YAW] = (walk->stance->biped ? 0.4f : 1) * bend;
    wanted[CHANNEL_HEAD_YAW] =
        f_clamp(0.5f * state->base.turn_left, -0.35f, 0.35f) * f_min(settings->spine_bend, 3) + 0.4f * bend;
    wanted[CHANNEL_TAIL_YAW] = -bend - 2 * body->hip_yaw.value;
    for (int i = 0; i < walk->walker->life.overhang_count; i++)
        wanted[CHANNEL_LIFT + i] = state->survey.lifts[i] * settings->tail_lift;
    Easing quickly = walk_easing(walk, GESTURE_LAG), slowly = walk_easing(walk, 0.3f);
    for (int channel = 0; channel < CHANNEL_LIFT + walk->walker->life.overhang_count; channel++) {
        Eased *eased = &body->channels[channel];
        bool quick =
            channel < CHANNEL_SPINE_YAW || (channel >= CHANNEL_LIFT && wanted[channel] > eased->value);
        channels[channel] = ease(eased, wanted[channel], quick ? quickly : slowly);
    }
    /* The chest turns against the hips, and the neck takes out what is left. */
    float against = walk->stance->biped ? 1.7f : 1;
    channels[CHANNEL_SPINE_YAW] -= against * body->hip_yaw.value;
    channels[CHANNEL_SPINE_ROLL] -= body->hip_roll.value;
    channels[CHANNEL_HEAD_YAW] += steady * (against - 1) * body->hip_yaw.value;
    channels[CHANNEL_HEAD_ROLL] -= steady * body->lean_roll.value;
    float pitch = -v3_dot(q_rotate(state->posture.rotation, AXIS_FORWARD), body->lift_axis);
    channels[CHANNEL_HEAD_PITCH] -= steady * (pitch - 0.5f * ease(&body->slope, pitch, walk_easing(walk, 1)));
}
