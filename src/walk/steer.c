/* Moves the base: after the host's root, towards a target, or between the two. */
#include "walk/walk.h"

#define FASTEST_HOST_TURN 12.0f /* radians a second, so that the body never flips */
#define HOST_VELOCITY_LAG 0.05f
#define STEERING_LAG 0.08f
#define BRAKING 1.25f /* times the acceleration */

float sn_cruise_speed(const Walk *walk) {
    float speed = walk->settings->speed;
    return sn_is_word(speed) ? 1 : f_min(speed / walk->state->anchor.scale, 100);
}

static float acceleration_of(const Walk *walk) {
    return or_auto(walk->settings->acceleration, 1.2f * f_max(sn_cruise_speed(walk), 0.8f));
}

static float turn_speed_of(const Walk *walk) {
    float rim_speed = f_max(sn_cruise_speed(walk), 0.8f);
    float natural = rim_speed * f_min(1.1f / walk->stance->radius, 1.7f / walk->stance->turn_arm);
    return or_auto(walk->settings->turn_speed, SN_DEGREES * f_min(natural, 2.4f)) * SN_RADIANS;
}

/* Feet that stand for one motion need time to step for another, and the more so the further out they are. */
static float turn_acceleration_of(const Walk *walk) {
    return 3 * acceleration_of(walk) / walk->stance->turn_arm;
}

float sn_braking_distance(const Walk *walk, float speed) {
    return speed * speed / (2 * BRAKING * acceleration_of(walk)) + speed * STEERING_LAG;
}

/* The way to the target along the surface, which is unrolled at a fold that lies between. */
static Vec3 way_to(const Walk *walk, Vec3 target) {
    const Base *base = &walk->state->base;
    const Survey *survey = &walk->state->survey;
    if (walk->climbs && survey->folded) {
        Vec3 beyond = v3_sub(target, survey->fold_point);
        if (f_abs(v3_dot(beyond, survey->fold_normal)) < f_abs(v3_dot(beyond, base->up)))
            target = v3_add(survey->fold_point, q_rotate(q_arc(survey->fold_normal, base->up), beyond));
    }
    Vec3 way = v3_sub(target, v3_add(base->position, base->pilot));
    float depth = -v3_dot(way, base->up);
    way = v3_reject(way, base->up);
    /* A target behind the wall that it is on lies over the top. */
    if (depth > 1 && v3_dot(base->up, walk->state->gravity_up) < 0.7f)
        way = v3_add_scaled(way, base->course, depth - 1);
    return way;
}

/* How far it can go before its feet reach a wall or a ledge that it cannot pass. */
static float free_distance(const Walk *walk) {
    const Base *base = &walk->state->base;
    const Survey *survey = &walk->state->survey;
    if (survey->folded != FOLD_IMPASSABLE || v3_dot(survey->course, base->course) < 0.7f)
        return INFINITY;
    return f_max(v3_dot(v3_sub(survey->fold_point, base->position), survey->course) - sn_standoff(walk), 0);
}

static void find_course(const Walk *walk, const Aim *target) {
    Base *base = &walk->state->base;
    Vec3 way = way_to(walk, target->position);
    float distance = v3_length(way);
    base->distance_left = f_max(distance - walk->settings->stop_distance, 0);
    if (base->distance_left > 0)
        base->course = v3_scale(way, 1 / distance);
    float free = free_distance(walk);
    base->blocked = free < 0.05f && base->distance_left > sn_standoff(walk) + 0.1f;
    base->distance_left = f_min(base->distance_left, free < 0.05f ? 0 : free);
    float rise = v3_dot(v3_sub(target->position, base->position), base->up) - base->float_height;
    base->float_height +=
        rise * f_saturate(v3_length(base->pilot_velocity) * walk->delta_time / f_max(distance, 0.1f));
}

static void steer_heading(const Walk *walk, const Aim *target, Vec3 forward, float blend) {
    const WalkerSettings *settings = walk->settings;
    Base *base = &walk->state->base;
    float error = 0;
    if (target->has_heading) {
        error = v3_angle_about(forward, target->forward, base->up);
    } else if (base->distance_left > 0) {
        float facing = settings->facing_angle * SN_RADIANS * walk->walker->left;
        error = v3_angle_about(forward, facing == 0 ? base->course : turned(base->course, base->up, facing),
                               base->up);
        /* It shuffles to a target that is very near, rather than turning to it. */
        error *= f_smoothstep(base->distance_left / 0.3f);
    }
    base->turn_left = f_sign(error) * f_max(f_abs(error) - settings->stop_angle * SN_RADIANS, 0);
    float slow = f_max((settings->slow_angle - settings->stop_angle) * SN_RADIANS, 0.05f);
    float rate = turn_speed_of(walk) * f_clamp(base->turn_left / slow, -1, 1);
    float most = f_abs(base->turn_left) / (2.5f * STEERING_LAG);
    base->wanted_turn_rate = f_clamp(rate, -most, most);
    float change = (base->wanted_turn_rate - base->pilot_turn_rate) * blend;
    float gain = turn_acceleration_of(walk) * walk->delta_time;
    base->pilot_turn_rate += change * base->pilot_turn_rate < 0 ? change : f_clamp(change, -gain, gain);
}

/* How much of its speed is left for level travel, on the slope that it is on. */
static float level_share(const Walk *walk) {
    const Base *base = &walk->state->base;
    Vec3 normal = walk->state->survey.floor_normal;
    float slope = v3_dot(normal, base->course) / f_max(v3_dot(normal, base->up), 0.5f);
    slope = f_max(f_abs(slope), f_abs(walk->state->gait.grade));
    return 1 / f_sqrt(1 + slope * slope);
}

static void steer_velocity(const Walk *walk, const Aim *target, float blend) {
    const WalkerSettings *settings = walk->settings;
    Base *base = &walk->state->base;
    float acceleration = acceleration_of(walk), left = base->distance_left;
    float speed = sn_cruise_speed(walk) * level_share(walk);
    float braked = f_max(left - v3_length(base->pilot_velocity) * STEERING_LAG, 0);
    speed = f_min(speed, f_min(f_sqrt(2 * BRAKING * acceleration * braked), left > 0 ? 5 * left + 0.04f : 0));
    if (settings->slow_distance > settings->stop_distance && left > 0)
        speed = f_min(speed, sn_cruise_speed(walk) *
                                 f_max(left / (settings->slow_distance - settings->stop_distance), 0.05f));
    Vec3 direction = base->course;
    if (!target->has_heading) {
        /* It goes mostly the way that it faces, and hardly at all while it faces away. */
        speed *= 1 - f_smoothstep((f_abs(base->turn_left) - 0.5f) / 1.3f);
        direction = turned(direction, base->up, -0.65f * base->turn_left * f_smoothstep(left - 0.5f));
    }
    base->wanted_speed = speed;
    Vec3 change = v3_scale(v3_sub(v3_scale(direction, speed), base->pilot_velocity), blend);
    float along = v3_dot(change, direction), most = acceleration * walk->delta_time;
    Vec3 across = v3_limit(v3_reject(change, direction), 3 * most);
    base->pilot_velocity = v3_add_scaled(v3_add(base->pilot_velocity, across), direction,
                                         f_clamp(along, -2 * BRAKING * most, most));
    if (speed == 0 && v3_dot(base->pilot_velocity, base->pilot_velocity) < 1e-4f)
        base->pilot_velocity = v3_zero();
}

static void pilot(const Walk *walk, const Aim *target) {
    Base *base = &walk->state->base;
    float blend = 1 - decay_of(walk->delta_time / STEERING_LAG);
    find_course(walk, target);
    steer_heading(walk, target,
                  base->pilot_turn == 0 ? base->forward : turned(base->forward, base->up, base->pilot_turn),
                  blend);
    steer_velocity(walk, target, blend);
    base->pilot = v3_add_scaled(base->pilot, base->pilot_velocity, walk->delta_time);
    base->pilot_turn += base->pilot_turn_rate * walk->delta_time;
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

static void measure_motion(const Walk *walk, Vec3 move, float turn, bool smooth) {
    Base *base = &walk->state->base;
    float delta_time = walk->delta_time;
    if (delta_time < 1e-6f) {
        base->motion = v3_zero();
        return;
    }
    float blend = smooth ? 1 - decay_of(delta_time / HOST_VELOCITY_LAG) : 1,
          speed = v3_length(base->velocity);
    base->motion = v3_scale(move, 1 / delta_time);
    base->velocity = v3_lerp(base->velocity, base->motion, blend);
    base->turn_rate = f_lerp(base->turn_rate, turn / delta_time, blend);
    base->acceleration = f_lerp(base->acceleration, (v3_length(base->velocity) - speed) / delta_time,
                                1 - decay_of(delta_time / 0.1f));
}

void sn_steer(const Walk *walk, const Aim *host, const Aim *target, float catch_up) {
    Base *base = &walk->state->base;
    float direct = target->present ? or_auto(walk->settings->direct_control, 0) : 1;
    base->steering = direct < 1;
    if (!base->steering || !walk->climbs)
        sn_tip_base(base, base->steering ? walk->state->gravity_up : host->up);
    if (base->steering)
        pilot(walk, target);
    Vec3 move = base->pilot;
    float turn = base->pilot_turn;
    if (direct > 0) {
        Vec3 to_host = v3_sub(host->position, base->position);
        float most = FASTEST_HOST_TURN * walk->delta_time;
        move = v3_lerp(move, v3_scale(v3_reject(to_host, base->up), catch_up), direct);
        turn = f_lerp(turn,
                      f_clamp(v3_angle_about(base->forward, host->forward, base->up) * catch_up, -most, most),
                      direct);
        base->float_height = f_lerp(base->float_height, v3_dot(to_host, base->up), direct);
    }
    base->position = v3_add(base->position, move);
    base->forward = v3_unit(v3_reject(turned(base->forward, base->up, turn), base->up));
    base->pilot = v3_sub(base->pilot, move);
    base->pilot_turn -= turn;
    measure_motion(walk, move, turn, direct > 0);
    if (!base->steering)
        leave_to_host(base);
}

Vec3 sn_predict(const Walk *walk, float seconds, float *turn) {
    const Base *base = &walk->state->base;
    float speed = v3_length(base->velocity), distance;
    Vec3 direction = v3_unit_or(base->velocity, base->course);
    if (base->steering) {
        float acceleration = acceleration_of(walk), gain = f_max(base->wanted_speed - speed, 0);
        float ramp = f_min(gain / acceleration, seconds);
        distance =
            f_min(speed * seconds + acceleration * ramp * (seconds - 0.5f * ramp), base->distance_left);
        float rate = turn_speed_of(walk),
              lacking = f_max(rate - base->turn_rate * f_sign(base->turn_left), 0);
        float turn_acceleration = turn_acceleration_of(walk);
        float turn_ramp = f_min(lacking / turn_acceleration, seconds);
        float turning = rate * seconds - turn_ramp * (lacking - 0.5f * turn_acceleration * turn_ramp);
        float most = 0.8f * f_clamp(turning, 0, f_abs(base->turn_left));
        *turn = f_sign(base->turn_left) * most;
    } else {
        float change = f_clamp(base->acceleration * f_min(seconds, 0.3f), -speed, 0.5f + 0.3f * speed);
        distance = (speed + 0.6f * change) * seconds;
        *turn = f_clamp(base->turn_rate * seconds, -0.8f, 0.8f);
    }
    /* The chord of the turning arc. */
    return v3_scale(*turn == 0 ? direction : turned(direction, base->up, 0.5f * *turn), distance);
}
