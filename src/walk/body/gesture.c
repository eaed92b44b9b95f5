/* The motion of pelvis, spine, head, arms and tails. It is all read from where the feet are, so it suits any
 * gait, start or stop. */
#include "walk/walk.h"

/* Seconds. */
#define QUICK_LAG 0.08f
#define SLOW_LAG 0.3f
#define SLOPE_LAG 1.0f /* the head comes to follow half of a slope that lasts */
#define POSED_LAG 0.5f /* how long a clip's pose is remembered */
#define RECOIL_LAG 0.3f
#define TURN_BEND_TIME 0.3f    /* the spine bends by as much as the walker turns in this */
#define BOUNCE_FORESIGHT 0.8f  /* of the body's lag */
#define COS_HALF_POSED 0.9998f /* a joint more than about two degrees from rest is being animated */
#define FASTEST_WAVE 100.0f    /* cycles a tick */
#define STILL_SWAY_PACE 0.5f   /* leg lengths a second, by which breath and sway have faded */
/* Leaning. */
#define ACCELERATION_LEAN 0.6f /* seconds: an acceleration counts as the speed that it gives in this */
#define MOST_LEAN_ACCELERATION 3.0f
#define MOST_LEAN_SPEED 4.0f
#define MOST_LEAN_TURN 5.0f /* leg lengths a second squared, towards the middle of the turn */
/* Radians. */
#define HIP_YAW 0.3f /* for each leg length that one foot is ahead */
#define LEAST_POSED 0.3f
#define RECOIL_RATE 1.5f    /* a second, for each leg length a second of a blow */
#define FASTEST_RECOIL 6.0f /* a second */
#define DUCKING_LEAN 1.2f   /* for each leg length that a biped ducks */
#define HIP_ROLL 0.045f
#define MOST_TURN_BEND 0.4f
#define MOST_HEAD_LEAD 0.35f
#define ARM_SWING 1.05f /* for each leg length that one foot is ahead */
#define RUNNING_ARM_SWING 0.4f
#define ELBOW_BEND 0.22f
#define RUNNING_ELBOW_BEND 1.15f
/* Shares. */
#define FADED_SHARE 0.75f    /* of how far from rest a clip has been: nearer than this, it is fading */
#define FLYING_ARM_RISE 0.3f /* of the way that they came down */
#define MOST_SPINE_BEND 3.0f /* of that setting */
#define ELBOW_BY_SWING 0.55f
#define HEAD_LEAD 0.5f /* of the turn that is still to come */
#define HEAD_BY_SPINE 0.4f
#define SPINE_UNTWIST 0.7f /* of the hips' turn towards its travel; the neck takes out the rest */
#define TAIL_BY_HIPS 2.0f
#define RUNNING_SHIFT_LOSS 0.7f
#define SHIFT_BY_WIDTH 0.16f
#define DEFAULT_BOUNCE 0.7f /* of `bob` */
/* Leg lengths. */
#define LEAST_SHIFT 0.012f
#define MOST_SHIFT 0.06f
#define BOUNCE 0.09f

/* The hind feet's rhythm, each from -1 to 1 and positive for the +x side. */
typedef struct Rhythm {
    float lifted; /* which is in the air */
    float ahead;  /* which is further forward, in leg lengths */
    float bounce; /* low while feet bear the body in a gait that flies, and high between */
} Rhythm;

static Rhythm rhythm_of(const Walk *walk) {
    const Physique *physique = walk->physique;
    const Gait *gait = &walk->state->gait;
    Rhythm rhythm = {0};
    for (int leg = 0; leg < physique->leg_count && walk->style->sway.rhythmic; leg++) {
        const Foot *foot = &walk->state->feet[leg];
        float side = f_sign(physique->neutrals[leg].x), progress = foot->step.swing.progress;
        if (physique->legs[leg].row == physique->row_count - 1) {
            rhythm.lifted += side * 4 * progress * (1 - progress);
            rhythm.ahead +=
                side * 0.5f * v3_dot(v3_sub(foot->pose.footbase, walk->base->position), walk->base->forward);
        }
        if (is_planted(&foot->step) && foot->step.foothold.grounded && sn_running(gait) > 0) {
            float share = f_saturate((foot->step.stance_time + BOUNCE_FORESIGHT * walk->settings->body_lag) *
                                     gait->frequency / gait->pattern.duty);
            rhythm.bounce -= 8 * share * (1 - share) / (float)physique->leg_count;
        }
    }
    return rhythm;
}

static float wave(float *phase, float rate, float delta_time) {
    *phase += f_clamp(rate * delta_time, -FASTEST_WAVE, FASTEST_WAVE);
    *phase -= f_floor(*phase);
    return f_sin(2 * SN_PI * *phase);
}

static Vec3 idle_sway(const Walk *walk, float *waves) {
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
    return v3_scale(sway, 1 - f_saturate(walk->state->gait.pace / STILL_SWAY_PACE));
}

static Vec3 lean_of(const Walk *walk, Gesture *gesture) {
    const WalkerSettings *settings = walk->settings;
    const Base *base = walk->base;
    float speed = v3_dot(base->velocity, base->forward);
    float pushing =
        f_clamp(base->acceleration, -MOST_LEAN_ACCELERATION, MOST_LEAN_ACCELERATION) * f_sign(speed);
    float pitch = or_auto(settings->lean_pitch, walk->style->body.lean_pitch) *
                  f_clamp(speed * walk->style->body.speed_lean + ACCELERATION_LEAN * pushing,
                          -MOST_LEAN_SPEED, MOST_LEAN_SPEED);
    float roll = or_auto(settings->lean_roll, walk->style->body.lean_roll) *
                 f_clamp(-speed * base->turn_rate, -MOST_LEAN_TURN, MOST_LEAN_TURN);
    float scale = settings->lean * SN_RADIANS;
    return v3(
        ease(&gesture->lean_pitch,
             f_clamp(pitch * scale +
                         DUCKING_LEAN * walk->state->mover.support.duck * walk->style->sway.arm_swing,
                     -1, 1),
             walk_easing(walk, settings->lean_pitch_lag)),
        0,
        ease(&gesture->lean_roll, f_clamp(roll * scale, -1, 1), walk_easing(walk, settings->lean_roll_lag)));
}

void sn_recoil(const Walk *walk, Vec3 velocity, Gesture *gesture) {
    Vec3 own = q_unrotate(walk->state->body.rotation, velocity);
    /* A long body is rolled by a blow, but hardly pitched. */
    Vec3 rate = v3(own.z / (1 + 4 * walk->physique->wheelbase), 0, -own.x);
    gesture->recoil.rate = v3_limit(
        v3_add_scaled(gesture->recoil.rate, rate, RECOIL_RATE * walk->physique->height), FASTEST_RECOIL);
}

Sway sn_sway(const Walk *walk, Gesture *gesture) {
    const WalkerSettings *settings = walk->settings;
    const StyleSway *style = &walk->style->sway;
    const Physique *physique = walk->physique;
    const Gait *gait = &walk->state->gait;
    Rhythm rhythm = rhythm_of(walk);
    Easing quickly = walk_easing(walk, QUICK_LAG);
    float running = sn_running(gait);
    Sway sway = {v3_add(idle_sway(walk, gesture->waves), settings->body_offset), lean_of(walk, gesture)};
    sway.turn.y +=
        ease(&gesture->hip_yaw, -HIP_YAW * rhythm.ahead * style->hip_freedom * settings->hip_turn, quickly);
    sway.turn.z += ease(&gesture->hip_roll,
                        -HIP_ROLL * rhythm.lifted * style->hip_freedom * settings->weight_shift, quickly);
    /* A long spine bends about its middle. */
    if (walk->walker->upper.long_spine)
        sway.turn.y -= 0.5f * gesture->channels[CHANNEL_SPINE_YAW].value;
    float width = f_abs(physique->neutrals[physique->leg_count - 1].x);
    sway.offset.x *= physique->left;
    sway.offset = v3_add(sway.offset, gait->balance);
    sway.turn = v3_add(sway.turn, ease_vec3(&gesture->recoil, v3_zero(), walk_easing(walk, RECOIL_LAG)));
    sway.offset.x -= rhythm.lifted * f_min(LEAST_SHIFT + SHIFT_BY_WIDTH * width, MOST_SHIFT) *
                     style->side_shift * (1 - RUNNING_SHIFT_LOSS * running) * settings->weight_shift;
    sway.offset.y +=
        BOUNCE * rhythm.bounce * running * or_auto(settings->bob, DEFAULT_BOUNCE) * f_saturate(gait->pace);
    return sway;
}

bool sn_are_at_rest(const IntList *joints, const Transform *pose, const Transform *rest) {
    for (int i = 0; i < joints->count; i++) {
        if (f_abs(q_dot(pose[joints->items[i]].rotation, rest[joints->items[i]].rotation)) < COS_HALF_POSED)
            return false;
    }
    return true;
}

/* Radians from rest, of the joint that is furthest. */
static float furthest_from_rest(const IntList *joints, const Transform *pose, const Transform *rest) {
    float least = 1;
    for (int i = 0; i < joints->count; i++)
        least = f_min(least, f_abs(q_dot(pose[joints->items[i]].rotation, rest[joints->items[i]].rotation)));
    return least >= COS_HALF_POSED ? 0 : 2 * f_acos(least);
}

/* A clip takes the arms at once, and they come back as it fades, so they never reach their rest pose. The
 * legs tell a fade from an arm that swings through rest. */
static float free_share(const Walk *walk, const Transform *pose, const Transform *rest, Gesture *gesture) {
    float arms = furthest_from_rest(&walk->walker->upper.arms, pose, rest);
    float posed = arms > 0 || gesture->most_posed > 0
                      ? f_max(arms, furthest_from_rest(&walk->walker->owned, pose, rest))
                      : 0;
    float fading = gesture->most_posed * (1 - closing_share(&walk->mover, POSED_LAG));
    gesture->most_posed = arms > 0 ? f_max(posed, fading) : fading > LEAST_POSED ? fading : 0;
    return gesture->most_posed > 0 ? f_smoothstep(1 - posed / (FADED_SHARE * gesture->most_posed)) : 1;
}

static void want_arms(const Walk *walk, float free, float *wanted) {
    const WalkerSettings *settings = walk->settings;
    const Gait *gait = &walk->state->gait;
    float running = sn_running(gait), flying = walk->state->mover.flight.active ? 1 : 0;
    float swing = rhythm_of(walk).ahead * settings->arm_swing * (ARM_SWING + RUNNING_ARM_SWING * running) *
                  walk->style->sway.arm_swing;
    float elbow = (ELBOW_BEND + RUNNING_ELBOW_BEND * f_max(running * f_saturate(gait->pace), 0.5f * flying)) *
                  settings->arm_lower;
    wanted[CHANNEL_ARMS_DOWN] =
        free * settings->arm_lower * (1 - FLYING_ARM_RISE * flying * walk->style->sway.arm_swing);
    wanted[CHANNEL_ARM_SWING] = free * swing;
    wanted[CHANNEL_ELBOW_PLUS] = free * f_max(elbow - ELBOW_BY_SWING * swing, 0);
    wanted[CHANNEL_ELBOW_MINUS] = free * f_max(elbow + ELBOW_BY_SWING * swing, 0);
}

static void want_turn(const Walk *walk, const Gesture *gesture, float *wanted) {
    float gain = f_min(walk->settings->spine_bend, MOST_SPINE_BEND);
    float bend = f_clamp(TURN_BEND_TIME * walk->base->turn_rate, -MOST_TURN_BEND, MOST_TURN_BEND) * gain;
    wanted[CHANNEL_SPINE_YAW] = walk->style->sway.spine_bend * bend;
    wanted[CHANNEL_HEAD_YAW] =
        f_clamp(HEAD_LEAD * walk->base->turn_left, -MOST_HEAD_LEAD, MOST_HEAD_LEAD) * gain +
        HEAD_BY_SPINE * bend;
    wanted[CHANNEL_TAIL_YAW] = -bend - TAIL_BY_HIPS * gesture->hip_yaw.value;
}

/* The chest turns against the hips, and the neck takes out what is left. */
static void steady_head(const Walk *walk, Gesture *gesture, float *channels) {
    const Body *body = &walk->state->body;
    float against = walk->style->sway.counter_turn, steady = walk->settings->head_steady;
    float pitch = -v3_dot(q_rotate(body->rotation, AXIS_FORWARD), body->lift_axis);
    channels[CHANNEL_SPINE_YAW] -= against * gesture->hip_yaw.value;
    if (walk->mix) {
        channels[CHANNEL_SPINE_YAW] -= SPINE_UNTWIST * walk->mix->hip_turn.value;
        channels[CHANNEL_HEAD_YAW] -= (1 - SPINE_UNTWIST) * walk->mix->hip_turn.value;
    }
    channels[CHANNEL_SPINE_ROLL] -= gesture->hip_roll.value;
    channels[CHANNEL_HEAD_YAW] += steady * (against - 1) * gesture->hip_yaw.value;
    channels[CHANNEL_HEAD_ROLL] -= steady * gesture->lean_roll.value;
    channels[CHANNEL_HEAD_PITCH] -=
        steady * (pitch - 0.5f * ease(&gesture->slope, pitch, walk_easing(walk, SLOPE_LAG)));
}

void sn_gesture(const Walk *walk, const Transform *pose, const Transform *rest, Gesture *gesture,
                float *channels) {
    const UpperBody *upper = &walk->walker->upper;
    float wanted[CHANNEL_COUNT] = {0};
    if (upper->arms.count)
        want_arms(walk, free_share(walk, pose, rest, gesture), wanted);
    want_turn(walk, gesture, wanted);
    for (int i = 0; i < upper->extremity_count; i++)
        wanted[CHANNEL_LIFT + i] = walk->state->clearance.lifts[i] * walk->settings->tail_lift;
    Easing quickly = walk_easing(walk, QUICK_LAG), slowly = walk_easing(walk, SLOW_LAG);
    for (int channel = 0; channel < CHANNEL_LIFT + upper->extremity_count; channel++) {
        Eased *eased = &gesture->channels[channel];
        bool quick =
            channel < CHANNEL_SPINE_YAW || (channel >= CHANNEL_LIFT && wanted[channel] > eased->value);
        channels[channel] = ease(eased, wanted[channel], quick ? quickly : slowly);
    }
    steady_head(walk, gesture, channels);
}
