/* Places the body over its feet: tilted with them, clear of the ground, and never out of a leg's reach. */
#include "walk/walk.h"

#define RING_WEIGHT 1.5f
#define MOST_ACCELERATION 24.0f /* leg lengths a second squared, at a walk */
#define MOST_RISE_ACCELERATION 36.0f
#define ROOT_LAG 0.2f

/* At a gallop the hind feet gather up to the front ones and pass them, which would turn the fit right round.
 */
static Vec3 kept_forward(const Walk *walk, Vec3 fit) {
    Vec3 forward = walk->state->base.forward;
    return v3_add_scaled(fit, forward, f_max(0.5f * walk->stance->spread - v3_dot(fit, forward), 0));
}

/* The up of the plane that fits the feet, as far as the body follows it. */
static Vec3 wanted_up(const Walk *walk) {
    const Stance *stance = walk->stance;
    const WalkerState *state = walk->state;
    const Base *base = &state->base;
    Vec3 side = base_side(base), middle = v3_zero(), mean_home = stance->mean_home;
    Vec3 forward_fit = v3_zero(), side_fit = v3_zero();
    for (int leg = 0; leg < stance->leg_count; leg++) {
        Vec3 offset = v3_sub(state->feet[leg].level, base->position), home = stance->homes[leg];
        forward_fit = v3_add_scaled(forward_fit, offset, home.z);
        side_fit = v3_add_scaled(side_fit, offset, home.x);
        middle = v3_add(middle, offset);
    }
    /* A little of the base's own axes decides where the feet stand in a line. */
    forward_fit = v3_add_scaled(v3_add_scaled(forward_fit, middle, -mean_home.z), base->forward, 0.02f);
    forward_fit = v3_unit(stance->sprawled ? forward_fit : kept_forward(walk, forward_fit));
    side_fit = v3_unit(v3_add_scaled(v3_add_scaled(side_fit, middle, -mean_home.x), side, 0.02f));
    bool follows = stance->sprawled || walk->climbs;
    float pitch = or_auto(walk->settings->pitch_follow, stance->biped ? 0 : follows ? 1 : 0.95f);
    float roll = or_auto(walk->settings->roll_follow, follows ? 1 : 0);
    /* Four upright legs roll a little with a side slope. Their footholds' faces show it; stairs have none. */
    if (!follows && !stance->biped && sn_is_word(walk->settings->roll_follow)) {
        Vec3 normals = v3_zero();
        for (int leg = 0; leg < stance->leg_count; leg++)
            normals = v3_add(normals, state->feet[leg].goal.normal);
        side_fit = v3_unit_or(v3_cross(normals, base->forward), side);
        roll = 0.5f;
    }
    Vec3 ring = state->survey.ring_normal;
    if (v3_dot(ring, ring) > 0) {
        Quat turn = q_arc(base->up, ring);
        forward_fit = v3_unit(v3_add_scaled(forward_fit, q_rotate(turn, base->forward), RING_WEIGHT));
        side_fit = v3_unit(v3_add_scaled(side_fit, q_rotate(turn, side), RING_WEIGHT));
    }
    return v3_unit_or(v3_cross(v3_lerp(base->forward, forward_fit, pitch), v3_lerp(side, side_fit, roll)),
                      base->up);
}

/* Legs that sweep a long way need lower hips. Crouching for that beforehand takes the bob out of the walk. */
static float wanted_height(const Walk *walk) {
    const Stance *stance = walk->stance;
    const Gait *gait = &walk->state->gait;
    float height = or_auto(walk->settings->body_height, stance->height);
    float half = 0.5f * gait->excursion * f_saturate(gait->pace / 0.5f);
    float bob = or_auto(walk->settings->bob, stance->sprawled ? 1 : stance->biped ? 0.85f : 0.35f);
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

/* Where only one end of a long body must come down, it pitches, and the other end keeps its height. */
static void see_saw(const Walk *walk, const Headroom *room, float above) {
    const Stance *stance = walk->stance;
    Eased *pitch = &walk->state->body.see_saw;
    float half = 0.5f * (stance->legs[0].hip.z - stance->legs[stance->leg_count - 1].hip.z);
    if (stance->sprawled || stance->biped || half < 0.15f)
        return;
    float back = f_min(room->ends[0] - above + pitch->value * half, 0);
    float front = f_min(room->ends[1] - above - pitch->value * half, 0);
    float share = 0.7f * or_auto(walk->settings->pitch_follow, 1);
    ease(pitch, f_clamp(share * (back - front) / (2 * half), -0.25f, 0.25f),
         walk_easing(walk, walk->settings->body_lag));
}

/* What rays find round a corner can change at a stroke, and sprawled legs have the slack to take it slowly.
 */
static void limit_acceleration(const Walk *walk, const EasedVec3 *before) {
    EasedVec3 *position = &walk->state->body.position;
    float pace = walk->state->gait.pace, most = MOST_ACCELERATION * f_max(pace * pace, 1) * walk->delta_time;
    Vec3 change = v3_sub(position->rate, before->rate);
    if (v3_dot(change, change) <= most * most)
        return;
    position->rate = v3_add(before->rate, v3_limit(change, most));
    position->value =
        v3_add_scaled(before->value, v3_add(before->rate, position->rate), 0.5f * walk->delta_time);
}

/* A trailing leg holds the body down until its foot lifts. Rising gently from there strains no leg. */
static void limit_rise(const Walk *walk, const EasedVec3 *before) {
    EasedVec3 *position = &walk->state->body.position;
    Vec3 axis = walk->state->body.lift_axis;
    float pace = f_max(walk->state->gait.pace, 1), delta_time = walk->delta_time;
    float rate = v3_dot(before->rate, axis), gain = MOST_RISE_ACCELERATION * pace * delta_time;
    float excess = v3_dot(position->rate, axis) - rate - gain;
    if (excess <= 0)
        return;
    float overshoot =
        v3_dot(v3_sub(position->value, before->value), axis) - (rate + 0.5f * gain) * delta_time;
    position->rate = v3_add_scaled(position->rate, axis, -excess);
    position->value = v3_add_scaled(position->value, axis, -f_max(overshoot, 0));
}

static void place(const Walk *walk, Vec3 goal, Vec3 velocity) {
    WalkerState *state = walk->state;
    Body *body = &state->body;
    Vec3 axis = body->lift_axis;
    Easing by = walk_easing(walk, walk->settings->body_lag);
    /* Where it would be at the goal's height; only its height is then left to settle. */
    EasedVec3 before = body->position;
    Vec3 position = ease_moving(&body->position, goal, velocity, walk->delta_time, by);
    Headroom room = sn_headroom(walk, position);
    float moving = state->gait.parked ? 0 : 1, below_goal = v3_dot(v3_sub(goal, position), axis);
    float spare =
        walk->stance->sprawled ? 0.08f : f_lerp(0.001f, walk->stance->biped ? 0.01f : 0.02f, moving);
    float lacking = state->survey.least_height - v3_dot(v3_sub(goal, state->base.position), axis);
    float rise = smooth_min(f_max(f_max(lacking, room.least - below_goal), 0), room.easy - spare - below_goal,
                            0.004f + 0.03f * moving);
    see_saw(walk, &room, spare + below_goal);
    /* Its belly stops a sprawled creature from following a foot down. */
    if (walk->stance->sprawled)
        rise = f_clamp(lacking - 0.6f * SN_CLEARANCE, rise, rise + 0.25f);
    rise = f_max(rise, -0.6f);
    float change = rise * (1 - by.gap_by_gap), rate = -rise * by.rate_by_gap;
    float lowest = f_min(below_goal + rise, 0) - 0.2f;
    float drop = walk->stance->sprawled ? 0 : f_min(f_max(room.most - change, lowest), 0);
    if (walk->delta_time > 0)
        rate += f_max(drop / walk->delta_time, -0.5f);
    body->position.rate = v3_add_scaled(body->position.rate, axis, rate);
    body->position.value = v3_add_scaled(position, axis, change + drop);
    if (walk->stance->sprawled && state->base.steering && !walk->snap)
        limit_acceleration(walk, &before);
    else if (!walk->stance->sprawled && !walk->snap && f_abs(below_goal) < 1)
        limit_rise(walk, &before);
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
    turn.x += body->see_saw.value;
    state->posture.rotation = q_mul(frame, q_from_turn(turn));
    Vec3 velocity = walk->climbs ? q_rotate(tilt, base->motion) : base->motion;
    body->travel = walk->climbs ? q_rotate(tilt, base->velocity) : base->velocity;
    place(walk, v3_add(v3_add(wanted_position(walk), state->survey.push), q_rotate(frame, sway)), velocity);
    measure_stretch(walk);
    if (base->steering)
        ease_moving(&body->root, base->position, base->motion, walk->delta_time, walk_easing(walk, ROOT_LAG));
    else
        body->root = (EasedVec3){v3_add_scaled(base->position, base->up, base->float_height), base->motion};
}
