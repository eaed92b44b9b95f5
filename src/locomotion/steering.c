/* Moves the base: after the host's root, towards a target (Reynolds's "arrive"), or between the two. */
#include "locomotion/mover.h"

/* Leg lengths a second. */
#define FASTEST 100.0f       /* keeps a wild setting finite */
#define SLOWEST_SCALING 0.8f /* below this speed, it gathers speed and turns no more slowly */
#define BRISK_SPEED 2.0f     /* above it, the acceleration of long strides grows with the root of the speed */
#define CREEP_SPEED 0.04f    /* so that the last of the way is covered */
#define CATCH_UP_SPEED 1.5f  /* when the host's share of control changes */
#define CORNER_SPEED 2.0f    /* of a climber, whose body must have time to tip round a corner */
#define STOPPED_SPEED 0.01f
/* Each a second. */
#define ACCELERATION 1.2f /* times its speed: it gets there in under a second */
#define ARRIVAL_RATE 5.0f /* of the distance left, which rounds off the end of braking */
/* Times the acceleration. */
#define BRAKING 1.25f
#define SIDEWAYS_GRIP 3.0f
#define TURN_ACCELERATION 3.0f /* at the feet */
/* Radians a second. */
#define FASTEST_TURN 2.4f
#define FASTEST_DRIVEN_TURN 6.0f /* a player expects a quick answer */
#define FASTEST_HOST_TURN 12.0f  /* so that the body never flips */
/* Times its speed: what a turn may ask of the outermost foot, and of the leg that it costs most. */
#define RIM_SPEED 1.1f
#define TURN_EFFORT 1.7f
/* Seconds. */
#define STEERING_LAG 0.08f
#define TURN_SETTLING_TIME (2.5f * STEERING_LAG) /* any quicker would overshoot */
#define HOST_VELOCITY_LAG 0.05f
#define SHOVE_LAG 0.3f
#define STAGGER_LAG 0.8f
#define PUSH_LAG 0.12f
#define ACCELERATION_LAG 0.1f
/* Leg lengths. */
#define WIDEST_SLIDE 0.6f /* from an edge that it slides along */
#define TETHER 0.3f       /* from hips that a surface holds back: by twice this, it goes no further */
#define AT_EDGE 0.05f
#define BLOCKED_MARGIN 0.1f /* a target this near to an edge counts as reached */
#define SHUFFLE_RANGE 0.3f  /* it sidesteps to a nearer target, without turning */
#define STRAIGHT_RANGE 0.5f /* it goes straight to a nearer one, whichever way it faces */
#define WALL_THICKNESS 1.0f /* a target further behind the wall that it is on lies over the top */
#define NEAREST_TARGET 0.1f /* for sharing out the height to it */
/* Radians still to turn: it slows from the first, and over the second comes to turn on the spot. */
#define SLOWING_TURN 0.5f
#define SLOWING_TURN_RANGE 1.3f
#define LEAST_SLOW_ANGLE 0.05f
#define LEAST_SLOW_SHARE 0.05f /* of its speed, within slow_distance */
#define HEADING_PULL 0.65f     /* the share by which it goes the way that it faces */
#define COS_STEEPEST_FLOOR 0.5f

/* Predicting. A host's intent is unknown, so its acceleration and turn are trusted only so far. */
#define TURN_TRUST 0.8f
#define ACCELERATION_TRUST 0.6f
#define ACCELERATION_HORIZON 0.3f /* seconds */
#define MOST_SPEED_GAIN 0.5f      /* leg lengths a second, besides a share of the speed */
#define MOST_SPEED_GAIN_SHARE 0.3f
#define MOST_PREDICTED_TURN 0.8f /* radians */

float sn_cruise_speed(const Mover *mover) {
    float speed = mover->settings->speed;
    if (mover->drive >= 0)
        return f_min(mover->drive, FASTEST);
    if (mover->state->base.timed_speed > 0)
        return mover->state->base.timed_speed;
    return sn_is_word(speed) ? mover->auto_speed
                             : f_min(speed / mover->state->anchor.placement.scale, FASTEST);
}

static float acceleration_of(const Mover *mover) {
    float speed =
        f_max(f_max(sn_cruise_speed(mover), v3_length(mover->state->base.pilot_velocity)), SLOWEST_SCALING);
    if (mover->long_strides)
        speed = f_sqrt(speed * f_min(speed, BRISK_SPEED));
    return or_auto(mover->settings->acceleration, ACCELERATION * speed);
}

static float turn_speed_of(const Mover *mover) {
    float speed = f_max(sn_cruise_speed(mover), SLOWEST_SCALING);
    float natural =
        speed * f_min(RIM_SPEED / mover->physique->radius, TURN_EFFORT / mover->physique->turn_arm);
    return or_auto(mover->settings->turn_speed,
                   SN_DEGREES * f_min(natural, mover->drive >= 0 ? FASTEST_DRIVEN_TURN : FASTEST_TURN)) *
           SN_RADIANS;
}

/* Feet that are far from the middle need longer to step into a turn. */
static float turn_acceleration_of(const Mover *mover) {
    return TURN_ACCELERATION * acceleration_of(mover) / mover->physique->turn_arm;
}

float sn_braking_distance(const Mover *mover, float speed) {
    return speed * speed / (2 * BRAKING * acceleration_of(mover)) + speed * STEERING_LAG;
}

/* The way to the target along the surface, which is unrolled at an edge that lies between. */
static Vec3 way_to(const Mover *mover, Vec3 target) {
    const Base *base = &mover->state->base;
    const Support *support = &mover->state->support;
    if (mover->climbs && support->edge) {
        Vec3 beyond = v3_sub(target, support->edge_point);
        if (f_abs(v3_dot(beyond, support->edge_normal)) < f_abs(v3_dot(beyond, base->up)))
            target = v3_add(support->edge_point, q_rotate(q_arc(support->edge_normal, base->up), beyond));
    }
    Vec3 way = v3_sub(target, v3_add(base->position, base->pilot));
    float depth = -v3_dot(way, base->up);
    way = v3_reject(way, base->up);
    if (depth > WALL_THICKNESS && v3_dot(base->up, mover->state->anchor.gravity_up) < SN_COS_SAME_WAY)
        way = v3_add_scaled(way, base->course, depth - WALL_THICKNESS);
    return way;
}

/* Steered by a velocity, it slides along a wall or a ledge that it meets at a slant. */
static bool slides_along_edge(const Mover *mover) {
    const MoverState *state = mover->state;
    Vec3 normal = v3_unit(v3_reject(state->support.edge_normal, state->base.up));
    return mover->drive >= 0 && state->support.edge == EDGE_IMPASSABLE && !state->support.leap.planned &&
           f_abs(v3_dot(normal, state->lookout.course)) < SN_COS_SAME_WAY;
}

/* The velocity, less what it could not lose before it got to that edge. */
static Vec3 slide(const Mover *mover, Vec3 velocity) {
    const MoverState *state = mover->state;
    Vec3 into = v3_unit(v3_reject(state->support.edge_normal, state->base.up));
    into = v3_scale(into, f_sign(v3_dot(into, state->lookout.course)));
    float room = v3_dot(v3_sub(state->support.edge_point, state->base.position), into) -
                 f_min(sn_standoff(mover), WIDEST_SLIDE) -
                 v3_dot(state->base.pilot_velocity, into) * STEERING_LAG;
    float most =
        f_min(f_safe_sqrt(2 * BRAKING * acceleration_of(mover) * room), ARRIVAL_RATE * f_max(room, 0));
    return v3_add_scaled(velocity, into, -f_max(v3_dot(velocity, into) - most, 0));
}

/* How far it can go before its feet reach a wall or a ledge that it cannot pass. */
static float free_distance(const Mover *mover) {
    if (mover->state->support.edge != EDGE_IMPASSABLE || slides_along_edge(mover) ||
        sn_time_to_leap(mover) < INFINITY)
        return INFINITY;
    return f_max(sn_distance_to_edge(mover->state) - sn_standoff(mover), 0);
}

static void find_course(const Mover *mover, const Waypoint *target, Base *base) {
    Vec3 way = way_to(mover, target->position);
    float distance = v3_length(way);
    base->distance_left = f_max(distance - mover->settings->stop_distance, 0);
    if (base->distance_left > 0)
        base->course = v3_scale(way, 1 / distance);
    base->distance_to_target = base->distance_left;
    float free = v3_dot(mover->state->lookout.course, base->course) < SN_COS_SAME_WAY ? INFINITY
                                                                                      : free_distance(mover);
    base->blocked = free < AT_EDGE && base->distance_left > sn_standoff(mover) + BLOCKED_MARGIN;
    base->distance_left = f_min(base->distance_left, free < AT_EDGE ? 0 : free);
    float rise = v3_dot(v3_sub(target->position, base->position), base->up) - base->float_height;
    base->float_height += rise * f_saturate(v3_length(base->pilot_velocity) * mover->delta_time /
                                            f_max(distance, NEAREST_TARGET));
}

/* Radians from the heading that steering has reached to the one that it wants. */
static float heading_error(const Mover *mover, const Waypoint *target) {
    const Base *base = &mover->state->base;
    Vec3 forward = base->pilot_turn == 0 ? base->forward : turned(base->forward, base->up, base->pilot_turn);
    if (target->has_heading)
        return v3_angle_about(forward, target->forward, base->up);
    if (!(base->distance_left > 0))
        return 0;
    float facing = mover->settings->facing_angle * SN_RADIANS * mover->physique->left;
    Vec3 way = slides_along_edge(mover)
                   ? v3_unit_or(slide(mover, v3_scale(base->course, mover->drive)), base->course)
                   : base->course;
    Vec3 wanted = facing == 0 ? way : turned(way, base->up, facing);
    if (mover->drive == 0)
        return 0;
    return v3_angle_about(forward, wanted, base->up) * f_smoothstep(base->distance_left / SHUFFLE_RANGE);
}

static void steer_heading(const Mover *mover, const Waypoint *target, float blend, Base *base) {
    const MoverSettings *settings = mover->settings;
    float error = heading_error(mover, target);
    base->turn_left = f_sign(error) * f_max(f_abs(error) - settings->stop_angle * SN_RADIANS, 0);
    float slow = f_max((settings->slow_angle - settings->stop_angle) * SN_RADIANS, LEAST_SLOW_ANGLE);
    float rate = turn_speed_of(mover) * f_clamp(base->turn_left / slow, -1, 1);
    float most = f_abs(base->turn_left) / TURN_SETTLING_TIME;
    base->wanted_turn_rate = f_clamp(rate, -most, most);
    float change = (base->wanted_turn_rate - base->pilot_turn_rate) * blend;
    float gain = turn_acceleration_of(mover) * mover->delta_time;
    base->pilot_turn_rate += change * base->pilot_turn_rate < 0 ? change : f_clamp(change, -gain, gain);
}

/* How much of its speed is left for level travel, on the slope that it is on. */
static float level_share(const Mover *mover, float grade) {
    const Base *base = &mover->state->base;
    Vec3 normal = mover->state->support.floor_normal;
    float slope = v3_dot(normal, base->course) / f_max(v3_dot(normal, base->up), COS_STEEPEST_FLOOR);
    slope = f_max(f_abs(slope), f_abs(grade));
    return 1 / f_sqrt(1 + slope * slope);
}

/* The most from which a climber can slow down for the corner ahead, or that it takes the one under it at. */
static float corner_speed(const Mover *mover) {
    const MoverState *state = mover->state;
    const Support *support = &state->support;
    if (!mover->climbs || (!support->on_corner && support->edge != EDGE_PASSABLE))
        return INFINITY;
    float room = sn_distance_to_edge(state) - sn_standoff(mover) -
                 v3_length(state->base.pilot_velocity) * STEERING_LAG;
    return f_sqrt(CORNER_SPEED * CORNER_SPEED +
                  (support->on_corner ? 0 : 2 * BRAKING * acceleration_of(mover) * f_max(room, 0)));
}

/* The most from which it can still stop at its target. */
static float approach_speed(const Mover *mover, const SteeringInput *input) {
    const MoverSettings *settings = mover->settings;
    const Base *base = &mover->state->base;
    float left = base->distance_left,
          speed = sn_cruise_speed(mover) * f_min(level_share(mover, input->grade), input->speed_share);
    float braked = f_max(left - v3_length(base->pilot_velocity) * STEERING_LAG, 0);
    speed = f_min(speed, f_min(f_sqrt(2 * BRAKING * acceleration_of(mover) * braked),
                               left > 0 ? ARRIVAL_RATE * left + CREEP_SPEED : 0));
    /* It brakes too for what lies the way that it is still going. */
    if (v3_dot(base->velocity, mover->state->lookout.course) > SN_COS_SAME_WAY * v3_length(base->velocity))
        speed =
            f_min(speed, f_sqrt(2 * BRAKING * acceleration_of(mover) * free_distance(mover)) + CREEP_SPEED);
    speed = f_min(speed, corner_speed(mover));
    if (sn_time_to_leap(mover) < INFINITY)
        speed = mover->state->support.leap.speed;
    if (settings->slow_distance > settings->stop_distance && left > 0)
        speed = f_min(
            speed, sn_cruise_speed(mover) *
                       f_max(left / (settings->slow_distance - settings->stop_distance), LEAST_SLOW_SHARE));
    return speed;
}

static void steer_velocity(const Mover *mover, const SteeringInput *input, float blend, Base *base) {
    float speed = approach_speed(mover, input);
    Vec3 direction = base->course;
    if (!input->target.has_heading) {
        speed *= 1 - f_smoothstep((f_abs(base->turn_left) - SLOWING_TURN) / SLOWING_TURN_RANGE);
        direction =
            turned(direction, base->up,
                   -HEADING_PULL * base->turn_left * f_smoothstep(base->distance_left - STRAIGHT_RANGE));
    }
    if (slides_along_edge(mover)) {
        Vec3 along = slide(mover, v3_scale(direction, speed));
        speed = v3_length(along);
        direction = v3_unit_or(along, direction);
    }
    base->wanted_speed = speed;
    Vec3 change = v3_scale(v3_sub(v3_scale(direction, speed), base->pilot_velocity), blend);
    float along = v3_dot(change, direction), most = acceleration_of(mover) * mover->delta_time;
    Vec3 across = v3_limit(v3_reject(change, direction), SIDEWAYS_GRIP * most);
    base->pilot_velocity = v3_add_scaled(v3_add(base->pilot_velocity, across), direction,
                                         f_clamp(along, -2 * BRAKING * most, most));
    if (speed == 0 && v3_dot(base->pilot_velocity, base->pilot_velocity) < STOPPED_SPEED * STOPPED_SPEED)
        base->pilot_velocity = v3_zero();
}

static Vec3 fade(const Mover *mover, Vec3 velocity, float lag) {
    return v3_length(velocity) < STOPPED_SPEED ? v3_zero()
                                               : v3_scale(velocity, 1 - closing_share(mover, lag));
}

/* Where the body does not fit, the base does not go on without it. */
static void wait_for_body(Vec3 tether, Base *base) {
    tether = v3_reject(tether, base->up);
    Vec3 way = v3_unit(tether);
    base->pilot_velocity = v3_add_scaled(base->pilot_velocity, way,
                                         f_max(-v3_dot(base->pilot_velocity, way), 0) *
                                             f_smoothstep(v3_length(tether) / TETHER - 1));
}

static void pilot(const Mover *mover, const SteeringInput *input, Base *base) {
    float blend = closing_share(mover, STEERING_LAG);
    find_course(mover, &input->target, base);
    steer_heading(mover, &input->target, blend, base);
    steer_velocity(mover, input, blend, base);
    wait_for_body(input->tether, base);
    base->pilot = v3_add_scaled(base->pilot, v3_add(base->pilot_velocity, base->shove), mover->delta_time);
    base->shove = fade(mover, base->shove, SHOVE_LAG);
    base->pilot_turn += base->pilot_turn_rate * mover->delta_time;
}

static void leave_to_host(Base *base) {
    base->pilot = v3_zero();
    base->pilot_turn = base->turn_left = base->distance_left = 0;
    base->pilot_velocity = base->velocity;
    base->pilot_turn_rate = base->wanted_turn_rate = base->turn_rate;
    base->wanted_speed = v3_length(base->velocity);
    base->course = v3_unit_or(base->velocity, base->forward);
    base->blocked = false;
}

static void measure_motion(const Mover *mover, Vec3 move, float turn, bool smooth, Base *base) {
    float delta_time = mover->delta_time;
    if (delta_time < SN_SHORTEST_TICK) {
        base->motion = v3_zero();
        return;
    }
    float blend = smooth ? closing_share(mover, HOST_VELOCITY_LAG) : 1, speed = v3_length(base->velocity);
    base->motion = v3_scale(move, 1 / delta_time);
    base->velocity = v3_lerp(base->velocity, v3_add(base->motion, base->pushed), blend);
    base->pushed = fade(mover, base->pushed, PUSH_LAG);
    base->turn_rate = f_lerp(base->turn_rate, turn / delta_time, blend);
    base->acceleration = f_lerp(base->acceleration, (v3_length(base->velocity) - speed) / delta_time,
                                closing_share(mover, ACCELERATION_LAG));
}

void sn_shove(Base *base, Vec3 velocity) {
    Vec3 *motion = base->steering ? &base->shove : &base->stagger.rate;
    *motion = v3_limit(v3_add(*motion, v3_reject(velocity, base->up)), FASTEST);
}

void sn_set_velocity(Base *base, Vec3 velocity) {
    base->velocity = base->motion = base->pilot_velocity = v3_limit(v3_reject(velocity, base->up), FASTEST);
    base->course = v3_unit_or(base->velocity, base->course);
}

void sn_push(Base *base, Vec3 move) {
    move = v3_reject(move, base->up);
    base->position = v3_add(base->position, move);
    base->pushed = v3_add_scaled(base->pushed, move, 1 / PUSH_LAG);
}

/* Where steering alone would be can lie far from the root, so a change of share is walked out. */
static float share_control(const Mover *mover, const SteeringInput *input, Base *base) {
    float wanted = sn_wanted_control(mover, &input->target);
    if (!input->target.present || !input->host.present || mover->settings->airborne > 0)
        return base->control = wanted;
    Vec3 apart = v3_reject(v3_sub(v3_add(base->position, base->pilot), input->host.position), base->up);
    float most = CATCH_UP_SPEED * mover->delta_time / f_max(v3_length(apart), SN_TINY);
    return base->control = f_abs(wanted - base->control) <= most
                               ? wanted
                               : base->control + f_sign(wanted - base->control) * most;
}

void sn_steer(const Mover *mover, const SteeringInput *input, Base *base) {
    const Waypoint *host = &input->host;
    float direct = share_control(mover, input, base);
    base->steering = direct < 1;
    if (base->steering && mover->state->flight.active)
        return;
    if (!base->steering || !mover->climbs)
        sn_tip_base(base, base->steering ? mover->state->anchor.gravity_up : host->up);
    if (base->steering)
        pilot(mover, input, base);
    Vec3 move = base->pilot;
    float turn = base->pilot_turn;
    if (direct > 0) {
        Vec3 stagger = ease_vec3(&base->stagger, v3_zero(), easing(STAGGER_LAG, mover->delta_time));
        Vec3 to_host = v3_sub(v3_add(host->position, stagger), base->position);
        float most = FASTEST_HOST_TURN * mover->delta_time;
        float host_turn = v3_angle_about(base->forward, host->forward, base->up) * input->catch_up;
        move = v3_lerp(move, v3_scale(v3_reject(to_host, base->up), input->catch_up), direct);
        turn = f_lerp(turn, f_clamp(host_turn, -most, most), direct);
        base->float_height = f_lerp(base->float_height, v3_dot(to_host, base->up), direct);
    }
    base->position = v3_add(base->position, move);
    base->forward = v3_unit(v3_reject(turned(base->forward, base->up, turn), base->up));
    base->pilot = v3_sub(base->pilot, move);
    base->pilot_turn -= turn;
    measure_motion(mover, move, turn, direct > 0, base);
    if (!base->steering)
        leave_to_host(base);
}

/* Both speeds ramp up to those that steering wants, and stop at the target. */
static float predict_steering(const Mover *mover, float seconds, float speed, float *turn) {
    const Base *base = &mover->state->base;
    float rate = turn_speed_of(mover), lacking = f_max(rate - base->turn_rate * f_sign(base->turn_left), 0);
    float turn_acceleration = turn_acceleration_of(mover),
          turn_ramp = f_min(lacking / turn_acceleration, seconds);
    float turning = rate * seconds - turn_ramp * (lacking - 0.5f * turn_acceleration * turn_ramp);
    *turn = f_sign(base->turn_left) * (TURN_TRUST * f_clamp(turning, 0, f_abs(base->turn_left)));
    float acceleration = acceleration_of(mover), braking = BRAKING * acceleration;
    float left = f_min(base->distance_left + base->onward, f_max(free_distance(mover), base->distance_left));
    left = f_max(left, speed * speed / (4 * braking));
    float gain = base->wanted_speed - speed, rate_of_gain = gain > 0 ? acceleration : -2 * braking;
    float ramp = f_min(gain / rate_of_gain, seconds);
    float free = speed * seconds + rate_of_gain * ramp * (seconds - 0.5f * ramp);
    /* Braking evenly over `run_in` takes as long as twice that would at full speed. */
    float peak = f_max(speed, base->wanted_speed),
          run_in = f_min(peak * peak / (2 * braking) + peak * STEERING_LAG, left);
    float into = f_clamp(free - (left - run_in), 0, 2 * run_in);
    return f_min(free - into * into / f_max(4 * run_in, SN_TINY), left);
}

static float predict_host(const Base *base, float seconds, float speed, float *turn) {
    float change = f_clamp(base->acceleration * f_min(seconds, ACCELERATION_HORIZON), -speed,
                           MOST_SPEED_GAIN + MOST_SPEED_GAIN_SHARE * speed);
    *turn = f_clamp(base->turn_rate * seconds, -MOST_PREDICTED_TURN, MOST_PREDICTED_TURN);
    return (speed + ACCELERATION_TRUST * change) * seconds;
}

Vec3 sn_predict(const Mover *mover, float seconds, float *turn) {
    const Base *base = &mover->state->base;
    Vec3 velocity = base->steering && base->control == 0 ? base->pilot_velocity : base->velocity;
    float speed = v3_length(velocity);
    float distance = base->steering ? predict_steering(mover, seconds, speed, turn)
                                    : predict_host(base, seconds, speed, turn);
    Vec3 direction = v3_unit_or(velocity, base->course);
    Vec3 shoved =
        v3_scale(v3_add(base->shove, base->pushed), SHOVE_LAG * (1 - decay_of(seconds / SHOVE_LAG)));
    /* The chord of the turning arc. */
    return v3_add_scaled(shoved, *turn == 0 ? direction : turned(direction, base->up, 0.5f * *turn),
                         distance);
}
