/* Places the body over its feet: tilted with them, clear of the ground, and never out of a leg's reach. */
#include "walk/walk.h"

#define RING_WEIGHT 1.5f   /* of the support's ring in the tilt, against the feet */
#define BASE_WEIGHT 0.02f  /* of the base's own axes, which decide where the feet stand in a line */
#define LEAST_SPREAD 0.5f  /* of that at rest, for the fit of the feet */
#define ROOT_LAG 0.2f      /* seconds */
#define MOST_SEE_SAW 0.25f /* radians */
/* Leg lengths a second squared, at a walk. */
#define MOST_ACCELERATION 24.0f
#define MOST_RISE_ACCELERATION 36.0f
/* Leg lengths a second. */
#define FULL_CROUCH_PACE 0.5f
#define FASTEST_FORCED_DROP 0.5f /* that it keeps after the legs have pulled it down */
/* a straight leg whose foot is x from under its hip lowers that by this x squared */
#define SWEEP_DROP 0.55f
/* Leg lengths. */
#define SLOPE_RISE 0.2f /* for a slope of 1, and by its square: feet need room to lift over what is ahead */
#define STANDING_ROUNDING 0.004f /* of the corner where the legs' reach takes over from the belly */
#define MOVING_ROUNDING 0.03f
#define BELLY_GIVE (0.6f * SN_CLEARANCE) /* a belly gives up this much of its clearance for a low foot */
#define MOST_BELLY_LIFT 0.25f
#define DEEPEST_CROUCH 0.6f
#define DEEPEST_FORCED_DROP 0.2f /* below its goal */
#define MOST_FOLD_RELIEF 0.25f
#define WALKING_DIP 0.3f /* below its goal: past this, it is the foot that gives way */
#define RUNNING_DIP 0.1f /* or when it is shoved */
#define FAR_FROM_GOAL 1.0f
/* Shares. */
#define STAIR_CROUCH 0.3f   /* of a form's crouch, since stairs fold the legs already */
#define CROUCH_BY_FOLD 0.5f /* the most, of how far its legs can fold */

/* At a gallop the hind feet gather up to the front ones and pass them, which would turn the fit right round.
 */
static Vec3 kept_forward(const Walk *walk, Vec3 fit) {
    Vec3 forward = walk->base->forward;
    return v3_add_scaled(fit, forward,
                         f_max(LEAST_SPREAD * walk->physique->spread - v3_dot(fit, forward), 0));
}

/* The forward and side axes of the plane that fits the feet, by least squares. */
static void fit_feet(const Walk *walk, Vec3 *forward, Vec3 *side) {
    const Physique *physique = walk->physique;
    const Base *base = walk->base;
    Vec3 middle = v3_zero(), mean = physique->mean_neutral;
    *forward = *side = v3_zero();
    for (int leg = 0; leg < physique->leg_count; leg++) {
        Vec3 offset = v3_sub(walk->state->feet[leg].pose.footbase, base->position);
        *forward = v3_add_scaled(*forward, offset, physique->neutrals[leg].z);
        *side = v3_add_scaled(*side, offset, physique->neutrals[leg].x);
        middle = v3_add(middle, offset);
    }
    *forward = v3_add_scaled(v3_add_scaled(*forward, middle, -mean.z), base->forward, BASE_WEIGHT);
    *forward = v3_unit(walk->style->body.rides_on_belly ? *forward : kept_forward(walk, *forward));
    *side = v3_unit(v3_add_scaled(v3_add_scaled(*side, middle, -mean.x), base_side(base), BASE_WEIGHT));
}

/* The up of that plane, as far as the body follows it. */
static Vec3 wanted_up(const Walk *walk) {
    const StyleBody *style = &walk->style->body;
    const Base *base = walk->base;
    bool climbs = walk->mover.climbs;
    Vec3 side = base_side(base), forward_fit, side_fit;
    fit_feet(walk, &forward_fit, &side_fit);
    float pitch =
        or_auto(walk->settings->pitch_follow, climbs ? style->climbing_pitch_follow : style->pitch_follow);
    float roll = or_auto(walk->settings->roll_follow, climbs ? 1 : style->roll_follow);
    /* The footholds' faces show a side slope, where stairs have none. */
    if (style->slope_roll > 0 && !climbs && sn_is_word(walk->settings->roll_follow)) {
        Vec3 normals = v3_zero();
        for (int leg = 0; leg < walk->physique->leg_count; leg++)
            normals = v3_add(normals, walk->state->feet[leg].pose.goal.normal);
        side_fit = v3_unit_or(v3_cross(normals, base->forward), side);
        roll = style->slope_roll;
    }
    Vec3 ring = walk->state->mover.support.ring_normal;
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
    const Gait *gait = &walk->state->gait;
    float height =
        or_auto(walk->settings->body_height, standing_height(walk)) - walk->state->mover.support.duck;
    float half = 0.5f * gait->step_length * f_saturate(gait->pace / FULL_CROUCH_PACE);
    float crouch =
        f_min(gait->form.crouch * walk->physique->height * f_lerp(STAIR_CROUCH, 1, levelness(walk)),
              walk->physique->fold * CROUCH_BY_FOLD);
    return height - crouch - (1 - or_auto(walk->settings->bob, 1)) * SWEEP_DROP * half * half;
}

/* Floating, over the feet, or at their height alone. */
static Vec3 wanted_position(const Walk *walk, const Body *body, const Ramp *ramp) {
    const WalkerSettings *settings = walk->settings;
    const Base *base = walk->base;
    Vec3 axis = body->lift_axis, feet = v3_zero(), neutrals = v3_zero();
    float share = 1.0f / (float)walk->physique->leg_count;
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        feet = v3_add_scaled(feet, v3_sub(walk->state->feet[leg].pose.footbase, base->position), share);
        neutrals = v3_add_scaled(neutrals, neutral_of(walk, leg), share);
    }
    feet = v3_sub(feet, q_rotate(body->rotation, neutrals));
    Vec3 at_height =
        v3_scale(axis, (rides_ramp(walk) ? ramp->height + SLOPE_RISE * v3_dot(ramp->slope, ramp->slope)
                                         : v3_dot(feet, axis)) *
                           settings->height_follow);
    Vec3 offset = v3_lerp(v3_scale(base->up, base->float_height), v3_add(v3_reject(feet, axis), at_height),
                          settings->pin_to_feet);
    return v3_add_scaled(v3_add(base->position, v3_lerp(offset, at_height, settings->pin_to_height)), axis,
                         wanted_height(walk));
}

static Vec3 up_on_ramp(const Walk *walk, Vec3 slope) {
    const StyleBody *style = &walk->style->body;
    const Base *base = walk->base;
    Vec3 side = base_side(base);
    float pitch = or_auto(walk->settings->pitch_follow, style->pitch_follow) * v3_dot(slope, base->forward);
    float roll = or_auto(walk->settings->roll_follow, style->slope_roll) * v3_dot(slope, side);
    return v3_unit(v3_add_scaled(v3_add_scaled(base->up, base->forward, -pitch), side, -roll));
}

BodyGoal sn_turn_body(const Walk *walk, const Sway *sway, Body *body) {
    const WalkerSettings *settings = walk->settings;
    const Base *base = walk->base;
    bool climbs = walk->mover.climbs;
    const Flight *flight = &walk->state->mover.flight;
    Ramp ramp = rides_ramp(walk) && !flight->active ? sn_fit_ramp(walk) : (Ramp){0};
    /* The faster it goes, the sooner a change of slope is over. */
    float lag = settings->tilt_lag / (rides_ramp(walk) ? f_max(walk->state->gait.pace, 1) : 1);
    Vec3 up = v3_unit_or(ease_vec3(&body->up,
                                   rides_ramp(walk) || flight->active
                                       ? up_on_ramp(walk, v3_add(ramp.slope, sn_air_slope(walk)))
                                       : wanted_up(walk),
                                   walk_easing(walk, lag)),
                         base->up);
    Quat tilt = q_arc(base->up, up);
    Vec3 forward = ease_vec3(&body->forward, q_rotate(tilt, walk->state->gait.heading),
                             walk_easing(walk, settings->heading_lag));
    Quat frame = sn_facing(up, forward);
    body->lift_axis = climbs ? up : base->up;
    body->rotation =
        q_mul(frame, q_from_turn(v3(sway->turn.x + body->see_saw.value, sway->turn.y, sway->turn.z)));
    body->travel = climbs ? q_rotate(tilt, base->velocity) : base->velocity;
    BodyGoal goal = {v3_add(v3_add(wanted_position(walk, body, &ramp), walk->state->clearance.push),
                            q_rotate(frame, sway->offset)),
                     v3_dot(ramp.slope, base->motion) * settings->height_follow, body->position, ramp.height};
    if (flight->active) {
        goal.position = v3_add_scaled(base->position, base->up, standing_height(walk) + sn_air_height(walk));
        goal.ramp_rate = flight->rise_rate;
    }
    Vec3 motion = climbs && !flight->active ? q_rotate(tilt, base->motion)
                                            : v3_add_scaled(base->motion, base->up, goal.ramp_rate);
    ease_moving(&goal.eased, goal.position, motion, walk->mover.delta_time,
                walk_easing(walk, settings->body_lag));
    return goal;
}

/* How far from its goal an end of the body should be. Reaching the ground comes first. */
static float end_offset(Headway end, float above) {
    return f_min(f_clamp(end.least - above, 0, MOST_FOLD_RELIEF), end.most - above);
}

/* Where only one end of a long body must move, it pitches, and the other end keeps its height. Returns how
 * far the middle should rise. */
static float see_saw(const Walk *walk, const Headway *ends, float above, Eased *pitch) {
    float half = 0.5f * walk->physique->wheelbase;
    if (walk->style->body.see_saw == 0)
        return end_offset((Headway){INFINITY, f_max(ends[0].least, ends[1].least)}, above);
    float back = end_offset(ends[0], above - pitch->value * half),
          front = end_offset(ends[1], above + pitch->value * half);
    float share = walk->style->body.see_saw * or_auto(walk->settings->pitch_follow, 1);
    ease(pitch, f_clamp(share * (back - front) / (2 * half), -MOST_SEE_SAW, MOST_SEE_SAW),
         walk_easing(walk, walk->settings->body_lag));
    return 0.5f * (back + front);
}

/* What rays find round a corner can change at a stroke, and legs with slack can take it slowly. */
static void limit_acceleration(const Walk *walk, const EasedVec3 *before, EasedVec3 *position) {
    float delta_time = walk->mover.delta_time, pace = walk->state->gait.pace;
    float most = MOST_ACCELERATION * f_max(pace * pace, 1) * delta_time;
    Vec3 change = v3_sub(position->rate, before->rate);
    if (v3_dot(change, change) <= most * most)
        return;
    position->rate = v3_add(before->rate, v3_limit(change, most));
    position->value = v3_add_scaled(before->value, v3_add(before->rate, position->rate), 0.5f * delta_time);
}

/* A trailing leg holds the body down until its foot lifts. Rising gently from there strains no leg. */
static void limit_rise(const Walk *walk, const EasedVec3 *before, EasedVec3 *position) {
    Vec3 axis = walk->state->body.lift_axis;
    float pace = f_max(walk->state->gait.pace, 1), delta_time = walk->mover.delta_time;
    float rate = v3_dot(before->rate, axis), gain = MOST_RISE_ACCELERATION * pace * delta_time;
    float excess = v3_dot(position->rate, axis) - rate - gain;
    if (excess <= 0)
        return;
    float overshoot =
        v3_dot(v3_sub(position->value, before->value), axis) - (rate + 0.5f * gain) * delta_time;
    position->rate = v3_add_scaled(position->rate, axis, -excess);
    position->value = v3_add_scaled(position->value, axis, -f_max(overshoot, 0));
}

/* Moves the goal up for the belly and down for the legs, and lets the body follow that. */
static void settle_height(const Walk *walk, const BodyGoal *goal, Body *body) {
    const StyleBody *style = &walk->style->body;
    Vec3 axis = body->lift_axis, position = goal->eased.value;
    ReachSlack slack = sn_reach_slack(walk, position);
    float moving = walk->state->clock.parked ? 0 : 1,
          below_goal = v3_dot(v3_sub(goal->position, position), axis);
    float spare = f_lerp(style->standing_slack, style->moving_slack, moving),
          delta_time = walk->mover.delta_time;
    float lacking =
        walk->state->clearance.least_height - v3_dot(v3_sub(goal->position, walk->base->position), axis);
    float rise = smooth_min(f_max(f_max(lacking, slack.least - below_goal), 0),
                            slack.easy - spare - below_goal, STANDING_ROUNDING + MOVING_ROUNDING * moving);
    if (style->see_saw > 0)
        see_saw(walk, (Headway[]){{slack.ends[0], -INFINITY}, {slack.ends[1], -INFINITY}}, spare + below_goal,
                &body->see_saw);
    if (style->rides_on_belly)
        rise = f_clamp(lacking - BELLY_GIVE, rise, rise + MOST_BELLY_LIFT);
    rise = f_max(rise, -DEEPEST_CROUCH);
    Easing by = walk_easing(walk, walk->settings->body_lag);
    float change = rise * (1 - by.gap_by_gap), rate = -rise * by.rate_by_gap;
    float lowest = f_min(below_goal + rise, 0) - DEEPEST_FORCED_DROP;
    float drop = style->rides_on_belly ? 0 : f_min(f_max(slack.most - change, lowest), 0);
    if (delta_time > 0)
        rate += f_max(drop / delta_time, -FASTEST_FORCED_DROP);
    EasedVec3 before = body->position;
    body->position = (EasedVec3){v3_add_scaled(position, axis, change + drop),
                                 v3_add_scaled(goal->eased.rate, axis, rate)};
    if (walk->mover.starting)
        return;
    if (style->rides_on_belly && walk->base->steering)
        limit_acceleration(walk, &before, &body->position);
    else if (!style->rides_on_belly && f_abs(below_goal) < FAR_FROM_GOAL)
        limit_rise(walk, &before, &body->position);
}

/* Follows the goal, raised for the belly and for folded legs, with no more acceleration than the legs will
 * have reach for. */
static void steer_height(const Walk *walk, const BodyGoal *goal, Body *body) {
    Vec3 up = body->lift_axis, level = v3_reject(goal->eased.value, up);
    float delta_time = walk->mover.delta_time, aim = v3_dot(goal->position, up);
    bool starting = walk->mover.starting || delta_time <= 0;
    float was = v3_dot(starting ? goal->eased.value : body->position.value, up),
          rate = v3_dot(body->position.rate, up);
    float dip = f_lerp(
        WALKING_DIP, RUNNING_DIP,
        f_clamp(v3_length(v3_add(v3_add(walk->base->shove, walk->base->pushed), walk->base->stagger.rate)),
                sn_running(&walk->state->gait), 1));
    Forecast forecast = sn_forecast(walk, &(BodyCourse){v3_add_scaled(level, up, was), rate, goal->ramp_rate,
                                                        f_max(aim - was - dip, sn_crushing_depth(walk))});
    float belly = walk->state->clearance.least_height + v3_dot(walk->base->position, up) - aim;
    float lacking = f_max(f_max(belly, see_saw(walk, forecast.ends, aim - was, &body->see_saw)), 0);
    Easing by = walk_easing(walk, walk->settings->body_lag);
    float height = v3_dot(goal->eased.value, up) + lacking * (1 - by.gap_by_gap);
    float wanted = v3_dot(goal->eased.rate, up) - lacking * by.rate_by_gap;
    if (starting) {
        height = f_min(height, was + f_min(forecast.ends[0].most, forecast.ends[1].most));
    } else {
        float most = MOST_RISE_ACCELERATION * f_sqrt(f_max(walk->state->gait.pace, 1)),
              free = (wanted - rate) / delta_time;
        float acceleration = f_clamp(f_min(free, forecast.acceleration), -most, most);
        if (acceleration != free && f_abs(aim - was) < FAR_FROM_GOAL) {
            wanted = rate + acceleration * delta_time;
            height = was + 0.5f * (rate + wanted) * delta_time;
        }
    }
    body->position = (EasedVec3){v3_add_scaled(level, up, height),
                                 v3_add_scaled(v3_reject(goal->eased.rate, up), up, wanted)};
}

/* Its own push takes the place of following the goal. */
static void thrust(const Walk *walk, const BodyGoal *goal, float acceleration, Body *body) {
    Vec3 up = walk->base->up;
    float delta_time = walk->mover.delta_time, rate = v3_dot(body->position.rate, up),
          next = rate + acceleration * delta_time;
    if (body->braking > 0)
        next = f_min(next, goal->ramp_rate);
    float height = v3_dot(body->position.value, up) + 0.5f * (rate + next) * delta_time;
    body->position = (EasedVec3){v3_add_scaled(v3_reject(goal->eased.value, up), up, height),
                                 v3_add_scaled(v3_reject(goal->eased.rate, up), up, next)};
}

void sn_place_body(const Walk *walk, const BodyGoal *goal, Foot *feet, Body *body) {
    const Base *base = walk->base;
    const Flight *flight = &walk->state->mover.flight;
    float acceleration;
    if (flight->active) {
        body->position = goal->eased;
    } else if (sn_thrust(walk, goal, body, &acceleration)) {
        thrust(walk, goal, acceleration, body);
    } else {
        body->braking = 0;
        if (!rides_ramp(walk))
            sn_plan_descents(walk, goal->eased.value, feet);
        (rides_ramp(walk) ? steer_height : settle_height)(walk, goal, body);
    }
    /* The root is on the ground that the feet stand on, whatever lies between them. */
    if (base->steering && !flight->active)
        ease_moving(&body->root, v3_add_scaled(base->position, base->up, goal->floor),
                    v3_add_scaled(base->motion, base->up, goal->ramp_rate), walk->mover.delta_time,
                    walk_easing(walk, ROOT_LAG));
    else if (base->steering)
        body->root = (EasedVec3){
            v3_lerp(v3_add_scaled(body->root.value, v3_add_scaled(base->motion, base->up, flight->rise_rate),
                                  walk->mover.delta_time),
                    base->position, closing_share(&walk->mover, ROOT_LAG)),
            base->motion};
    else
        body->root = (EasedVec3){v3_add_scaled(base->position, base->up, base->float_height), base->motion};
}
