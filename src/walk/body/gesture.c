/* The posture of the trunk, head, arms and tails: leaning, turning and steadying, under the rhythm of the
 * steps. */
#include "walk/walk.h"

/* Seconds. */
#define QUICK_LAG 0.08f
#define SLOW_LAG 0.3f
#define SLOPE_LAG 1.0f /* the head comes to follow half of a slope that lasts */
#define POSED_LAG 0.5f /* how long a clip's pose is remembered */
#define RECOIL_LAG 0.3f
#define TURN_BEND_TIME 0.3f    /* the spine bends by as much as the walker turns in this */
#define COS_HALF_POSED 0.9998f /* a joint more than about two degrees from rest is being animated */
/* Leaning. */
#define ACCELERATION_LEAN 0.6f /* seconds: an acceleration counts as the speed that it gives in this */
#define MOST_LEAN_ACCELERATION 3.0f
#define MOST_LEAN_SPEED 4.0f
#define MOST_LEAN_TURN 5.0f /* leg lengths a second squared, towards the middle of the turn */
/* Radians. */
#define LEAST_POSED 0.3f
#define RECOIL_RATE 1.5f    /* a second, for each leg length a second of a blow */
#define FASTEST_RECOIL 6.0f /* a second */
#define DUCKING_LEAN 1.2f   /* for each leg length that a biped ducks */
#define MOST_TURN_BEND 0.4f
#define MOST_HEAD_LEAD 0.35f
#define FLYING_ELBOW_BEND 0.8f
/* Shares. */
#define FADED_SHARE 0.75f    /* of how far from rest a clip has been: nearer than this, it is fading */
#define FLYING_ARM_RISE 0.3f /* of the way that they came down */
#define MOST_SPINE_BEND 3.0f /* of that setting */
#define HEAD_LEAD 0.5f       /* of the turn that is still to come */
#define HEAD_BY_SPINE 0.4f
#define SPINE_UNTWIST 0.7f     /* of the hips' turn towards its travel; the neck takes out the rest */
#define UPRIGHT_NECK_DROP 0.5f /* of a form's */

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
             f_clamp(pitch * scale + (DUCKING_LEAN * walk->state->mover.support.duck +
                                      walk->state->gait.form.lean * SN_RADIANS) *
                                         walk->style->sway.upright,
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
    Sway sway = {walk->settings->body_offset, lean_of(walk, gesture)};
    /* A long spine bends about its middle. */
    sway.turn.y -= walk->walker->upper.chord_share * gesture->channels[CHANNEL_SPINE_YAW].value;
    sway.offset.x *= walk->physique->left;
    sway.offset = v3_add(sway.offset, walk->state->gait.balance);
    sway.turn = v3_add(sway.turn, ease_vec3(&gesture->recoil, v3_zero(), walk_easing(walk, RECOIL_LAG)));
    sn_stir(walk, gesture, &sway.offset, &sway.turn);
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
    const GaitForm *form = &walk->state->gait.form;
    float flying = walk->state->mover.flight.active ? 1 : 0, lowered = free * walk->settings->arm_lower;
    wanted[CHANNEL_ARMS_DOWN] = lowered * (1 - FLYING_ARM_RISE * flying * walk->style->sway.upright);
    wanted[CHANNEL_ELBOW_PLUS] = wanted[CHANNEL_ELBOW_MINUS] =
        lowered * f_max(form->elbow * SN_RADIANS, FLYING_ELBOW_BEND * flying);
    wanted[CHANNEL_ARM_SWING] = free * form->arm_swing * SN_RADIANS * walk->settings->arm_swing;
    wanted[CHANNEL_ARM_RAISE] = lowered * form->arm_raise * SN_RADIANS;
    wanted[CHANNEL_ARM_SPREAD] = lowered * form->arm_spread * SN_RADIANS;
}

static void want_posture(const Walk *walk, float *wanted) {
    const GaitForm *form = &walk->state->gait.form;
    float upright = walk->style->sway.upright, room = f_lerp(levelness(walk), 1, upright);
    wanted[CHANNEL_SPINE_PITCH] = form->slump * SN_RADIANS * upright;
    wanted[CHANNEL_HEAD_PITCH] = form->head_drop * SN_RADIANS * (form->head_drop > 0 ? room : upright);
    wanted[CHANNEL_NECK_DROP] = form->neck_drop * SN_RADIANS * f_lerp(room, UPRIGHT_NECK_DROP, upright);
    wanted[CHANNEL_TAIL_RAISE] = form->tail_raise * SN_RADIANS * (form->tail_raise < 0 ? levelness(walk) : 1);
}

static void want_turn(const Walk *walk, float *wanted) {
    float gain = f_min(walk->settings->spine_bend, MOST_SPINE_BEND);
    float bend = f_clamp(TURN_BEND_TIME * walk->base->turn_rate, -MOST_TURN_BEND, MOST_TURN_BEND) * gain;
    wanted[CHANNEL_SPINE_YAW] = walk->style->sway.spine_bend * bend;
    wanted[CHANNEL_HEAD_YAW] =
        f_clamp(HEAD_LEAD * walk->base->turn_left, -MOST_HEAD_LEAD, MOST_HEAD_LEAD) * gain +
        HEAD_BY_SPINE * bend;
    wanted[CHANNEL_TAIL_YAW] = -bend;
}

/* The neck takes out the body's lean, and with the spine the hips' turn towards its travel. */
static void steady_head(const Walk *walk, Gesture *gesture, float *channels) {
    const Body *body = &walk->state->body;
    float steady = walk->settings->head_steady;
    float pitch = -v3_dot(q_rotate(body->rotation, AXIS_FORWARD), body->lift_axis);
    if (walk->mix) {
        channels[CHANNEL_SPINE_YAW] -= SPINE_UNTWIST * walk->mix->hip_turn.value;
        channels[CHANNEL_HEAD_YAW] -= (1 - SPINE_UNTWIST) * walk->mix->hip_turn.value;
    }
    channels[CHANNEL_HEAD_ROLL] -= steady * gesture->lean_roll.value;
    channels[CHANNEL_HEAD_PITCH] -=
        steady * (pitch - 0.5f * ease(&gesture->slope, pitch, walk_easing(walk, SLOPE_LAG)));
}

void sn_gesture(const Walk *walk, const Transform *pose, const Transform *rest, Gesture *gesture,
                float *channels) {
    const UpperBody *upper = &walk->walker->upper;
    float wanted[CHANNEL_COUNT] = {0};
    want_arms(walk, upper->arms.count ? free_share(walk, pose, rest, gesture) : 1, wanted);
    want_posture(walk, wanted);
    want_turn(walk, wanted);
    for (int i = 0; i < upper->extremity_count; i++)
        wanted[CHANNEL_LIFT + i] = walk->state->clearance.lifts[i] * walk->settings->tail_lift;
    Easing quickly = walk_easing(walk, QUICK_LAG), slowly = walk_easing(walk, SLOW_LAG);
    for (int channel = 0; channel < CHANNEL_LIFT + upper->extremity_count; channel++) {
        Eased *eased = &gesture->channels[channel];
        bool quick =
            channel < CHANNEL_SPINE_PITCH || (channel >= CHANNEL_LIFT && wanted[channel] > eased->value);
        channels[channel] = ease(eased, wanted[channel], quick ? quickly : slowly);
    }
    steady_head(walk, gesture, channels);
    sn_add_rhythm(walk, channels);
    sn_add_stirring(walk, channels);
}
