/* Places the body over its feet: tilted with them, clear of the ground, and never out of a leg's reach. */
#include "walk/walk.h"

#define RING_WEIGHT 1.5f
/* Leg lengths a second squared: the body starts down in time to meet a foot's landing at about twice this. */
#define DESCENT 1.6f
#define EASY_REACH 0.992f
#define ROOT_LAG 0.2f

/* The up of the plane that fits the feet, as far as the body follows it. */
static Vec3 wanted_up(const Walk *walk) {
    const Stance *stance = walk->stance;
    const WalkerState *state = walk->state;
    const Base *base = &state->base;
    Vec3 side = base_side(base), middle = v3_zero(), mean_home = v3_zero();
    Vec3 forward_fit = v3_zero(), side_fit = v3_zero();
    for (int leg = 0; leg < stance->leg_count; leg++) {
        Vec3 offset = v3_sub(state->feet[leg].level, base->position), home = stance->homes[leg];
        forward_fit = v3_add_scaled(forward_fit, offset, home.z);
        side_fit = v3_add_scaled(side_fit, offset, home.x);
        middle = v3_add(middle, offset);
        mean_home = v3_add_scaled(mean_home, home, 1.0f / (float)stance->leg_count);
    }
    /* A little of the base's own axes decides where the feet stand in a line. */
    forward_fit =
        v3_unit(v3_add_scaled(v3_add_scaled(forward_fit, middle, -mean_home.z), base->forward, 0.02f));
    side_fit = v3_unit(v3_add_scaled(v3_add_scaled(side_fit, middle, -mean_home.x), side, 0.02f));
    bool follows = stance->sprawled || walk->climbs;
    float pitch = or_auto(walk->settings->pitch_follow, stance->biped ? 0 : follows ? 1 : 0.75f);
    float roll = or_auto(walk->settings->roll_follow, follows ? 1 : 0);
    Vec3 ring = state->survey.ring_normal;
    if (v3_dot(ring, ring) > 0) {
        Quat turn = q_arc(base->up, ring);
        forward_fit = v3_unit(v3_add_scaled(forward_fit, q_rotate(turn, base->forward), RING_WEIGHT));
        side_fit = v3_unit(v3_add_scaled(side_fit, q_rotate(turn, side), RING_WEIGHT));
    }
    return v3_unit_or(v3_cross(v3_lerp(base->forward, forward_fit, pitch), v3_lerp(side, side_fit, roll)),
                      base->up);
}

/* The height along `axis`, from `hip`, at which a leg that ends at `end` is `reach` long. */
static float highest_for(Vec3 hip, Vec3 end, Vec3 axis, float reach) {
    Vec3 line = v3_sub(end, hip);
    float along = v3_dot(line, axis), across_squared = v3_dot(line, line) - along * along;
    return along + f_sqrt(f_max(reach * reach - across_squared, 0.04f * reach * reach));
}

/* How much higher than `position` the body may be. A foot in the air counts for where it will land, less so
 * the longer that is off; `early` seconds bring that forward. */
static float headroom(const Walk *walk, Vec3 position, const Matrix *axes, float share, float early) {
    const WalkerState *state = walk->state;
    Vec3 axis = state->body.lift_axis, velocity = v3_reject(state->body.position.rate, axis);
    float room = INFINITY;
    for (int leg = 0; leg < walk->stance->leg_count; leg++) {
        const Leg *geometry = &walk->stance->legs[leg];
        const Foot *foot = &state->feet[leg];
        if (!foot->spot.grounded)
            continue;
        Vec3 hip = v3_add(position, m_vector(axes, foot->hip));
        if (is_planted(foot)) {
            Vec3 end = v3_add(v3_add(foot->goal.point, foot->roll.offset), foot->goal.to_end);
            room = f_min(room, highest_for(hip, end, axis, share * geometry->length));
            continue;
        }
        float flight = (1 - foot->swing.progress) * foot->swing.duration, wait = f_max(flight - early, 0);
        Vec3 end = v3_add(foot->spot.point,
                          q_rotate(foot->spot.rotation, v3_sub(geometry->end, geometry->sole.centre)));
        float young = 1 - foot->swing.progress;
        room = f_min(room,
                     highest_for(v3_add_scaled(hip, velocity, flight), end, axis, share * geometry->length) +
                         DESCENT * wait * wait + young * young * young * young);
    }
    return room;
}

/* Rounds off the corner where the two are within `width` of each other. */
static float smooth_min(float a, float b, float width) {
    float overlap = f_max(width - f_abs(a - b), 0);
    return f_min(a, b) - overlap * overlap / (4 * width);
}

/* Legs that sweep a long way need lower hips. Crouching for that beforehand takes the bob out of the walk. */
static float wanted_height(const Walk *walk) {
    const Stance *stance = walk->stance;
    const Gait *gait = &walk->state->gait;
    float height = or_auto(walk->settings->body_height, stance->height);
    float half = 0.5f * gait->excursion * f_saturate(gait->pace / 0.5f);
    float bob = or_auto(walk->settings->bob, stance->sprawled ? 1 : stance->biped ? 0.6f : 0.35f);
    return height - (1 - bob) * 0.55f * half * half;
}

/* Floating, over the feet, or at their height alone. */
static Vec3 wanted_position(const Walk *walk) {
    const WalkerSettings *settings = walk->settings;
    const WalkerState *state = walk->state;
    const Base *base = &state->base;
    Vec3 axis = state->body.lift_axis, feet = v3_zero(), homes = v3_zero();
    float share = 1.0f / (float)walk->stance->leg_count;
    for (int leg = 0; leg < walk->stance->leg_count; leg++) {
        feet = v3_add_scaled(feet, v3_sub(state->feet[leg].level, base->position), share);
        homes = v3_add_scaled(homes, leg_home(walk, leg), share);
    }
    feet = v3_sub(feet, q_rotate(state->posture.rotation, homes));
    Vec3 at_height = v3_scale(axis, v3_dot(feet, axis) * settings->height_follow);
    Vec3 offset = v3_lerp(v3_scale(base->up, base->float_height), v3_add(v3_reject(feet, axis), at_height),
                          settings->pin_to_feet);
    return v3_add_scaled(v3_add(base->position, v3_lerp(offset, at_height, settings->pin_to_height)), axis,
                         wanted_height(walk));
}

static void place(const Walk *walk, Vec3 goal, Vec3 velocity) {
    WalkerState *state = walk->state;
    Body *body = &state->body;
    Vec3 axis = body->lift_axis;
    Matrix axes = m_rigid(state->posture.rotation, v3_zero());
    float lag = walk->settings->body_lag, moving = f_saturate(state->gait.pace / 0.5f);
    float lacking = state->survey.least_height - v3_dot(v3_sub(goal, state->base.position), axis);
    float easy = walk->stance->sprawled ? 0.93f : f_lerp(0.999f, EASY_REACH, moving);
    float rise =
        smooth_min(f_max(lacking, 0), headroom(walk, goal, &axes, easy, lag), 0.004f + 0.03f * moving);
    if (walk->stance->sprawled)
        rise = f_max(rise, lacking - 0.6f * SN_CLEARANCE);
    goal = v3_add_scaled(goal, axis, f_max(rise, -0.6f));
    Vec3 position = ease_moving(&body->position, goal, velocity, walk->delta_time, walk_easing(walk, lag));
    /* Easing may leave it too high. Its belly stops a sprawled creature from following a foot down. */
    float floor = walk->stance->sprawled ? 0 : f_min(v3_dot(v3_sub(goal, position), axis), 0) - 0.2f;
    float drop = floor < 0 ? f_max(headroom(walk, position, &axes, 1, 0), floor) : 0;
    if (drop < 0) {
        body->position.value = v3_add_scaled(position, axis, drop);
        if (walk->delta_time > 0)
            body->position.rate =
                v3_add_scaled(body->position.rate, axis, f_max(drop / walk->delta_time, -0.5f));
    }
    state->posture.position = body->position.value;
}

static void measure_stretch(const Walk *walk) {
    WalkerState *state = walk->state;
    Matrix body = m_rigid(state->posture.rotation, state->posture.position);
    for (int leg = 0; leg < walk->stance->leg_count; leg++) {
        Foot *foot = &state->feet[leg];
        Vec3 end = v3_add(v3_add(foot->goal.point, foot->roll.offset), foot->goal.to_end);
        foot->stretch = v3_distance(end, m_point(&body, foot->hip)) / walk->stance->legs[leg].length;
    }
}

void sn_move_body(const Walk *walk) {
    const WalkerSettings *settings = walk->settings;
    WalkerState *state = walk->state;
    const Base *base = &state->base;
    Body *body = &state->body;
    Vec3 up =
        v3_unit_or(ease_vec3(&body->up, wanted_up(walk), walk_easing(walk, settings->tilt_lag)), base->up);
    Quat tilt = q_arc(base->up, up);
    Vec3 forward =
        ease_vec3(&body->forward, q_rotate(tilt, base->forward), walk_easing(walk, settings->heading_lag));
    Quat frame = sn_facing(up, forward);
    body->lift_axis = walk->climbs ? up : base->up;
    Vec3 turn, sway = sn_body_sway(walk, &turn);
    state->posture.rotation = q_mul(frame, q_from_turn(turn));
    Vec3 velocity = walk->climbs ? q_rotate(tilt, base->motion) : base->motion;
    place(walk, v3_add(wanted_position(walk), q_rotate(frame, sway)), velocity);
    measure_stretch(walk);
    if (base->steering)
        ease_moving(&body->root, base->position, base->motion, walk->delta_time, walk_easing(walk, ROOT_LAG));
    else
        body->root = (EasedVec3){v3_add_scaled(base->position, base->up, base->float_height), base->motion};
}
