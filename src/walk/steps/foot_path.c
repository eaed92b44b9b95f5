/* Poses a foot on its way: where its step has got to, and its roll from heel to toe. */
#include "walk/walk.h"

#define MOST_TOE_BEND 0.6f /* radians */
#define TOE_RELEASE 0.4f   /* the share of a swing in which the toes straighten */
/* degrees times leg lengths: a long foot lifts its ankle as far by a smaller angle */
#define HEEL_RISE 12.0f
#define GRIP_RELEASE 3.0f /* the roll's drift fades this many times over in a swing */
/* Leg lengths behind its neutral position at which the heel starts to rise, and how much further it takes. */
#define HEEL_OFF 0.1f
#define HEEL_OFF_RANGE 0.38f
#define FULL_ROLL_SPEED 0.3f /* leg lengths a second */
#define LEVEL_STEP 0.1f      /* leg lengths up or down; by twice this, the foot lands flat */
/* On stairs of this steepness the heel rises only this many trail angles, so that the toes clear the treads.
 */
#define STAIR_STEEPNESS 0.35f
#define STAIR_PEAK_PITCH 0.6f

static float trail_angle(const Walk *walk, int leg) {
    const LegSettings *settings = &walk->legs[leg];
    const Leg *geometry = &walk->physique->legs[leg];
    float lever = geometry->sole.centre.z + geometry->sole.high.z - geometry->end.z;
    return or_auto(settings->trail_angle,
                   f_min(walk->style->swing.trail_angle, HEEL_RISE / f_max(lever, 0.01f))) *
           SN_RADIANS * settings->foot_roll;
}

/* Radians, heel up, some seconds from now. It rises as the foot trails. */
static float stance_pitch(const Walk *walk, int leg, float seconds) {
    const Base *base = walk->base;
    float speed = v3_dot(base->velocity, base->forward);
    float behind = v3_dot(v3_sub(base->position, step_of(walk, leg)->foothold.point), base->forward) +
                   neutral_of(walk, leg).z + speed * seconds;
    return trail_angle(walk, leg) * f_smoothstep((behind - HEEL_OFF) / HEEL_OFF_RANGE) *
           f_saturate(speed / FULL_ROLL_SPEED);
}

/* It peaks early in the air, and turns to toes up for landing. */
static float wanted_pitch(const Walk *walk, int leg) {
    const StyleSwing *style = &walk->style->swing;
    const LegSettings *settings = &walk->legs[leg];
    const Footstep *step = step_of(walk, leg);
    const Swing *swing = &step->swing;
    if (is_planted(step))
        return stance_pitch(walk, leg, 0);
    float rise = f_abs(v3_dot(v3_sub(step->foothold.point, swing->from.point), swing->up));
    float level = 1 - f_saturate((rise - LEVEL_STEP) / LEVEL_STEP);
    float lead = or_auto(settings->lead_angle, style->lead_angle + style->level_lead_angle * level) *
                 SN_RADIANS * settings->foot_roll;
    float peak = f_lerp(style->peak_pitch, STAIR_PEAK_PITCH,
                        f_saturate(walk->state->gait.steepness / STAIR_STEEPNESS));
    float turning = f_smoothstep((swing->progress - style->turn_from) / (style->turn_to - style->turn_from));
    return swing->forwardness * f_lerp(peak * trail_angle(walk, leg), -lead, turning);
}

/* The toes stay down while the heel rises, until they can bend no more; then the sole rolls over them. */
static void pitch_foot(const Walk *walk, int leg, float grip, FootPose *pose) {
    const Leg *geometry = &walk->physique->legs[leg];
    const Footstep *step = step_of(walk, leg);
    FootGoal *goal = &pose->goal;
    float rate = pose->pitch.value > 0 ? walk->legs[leg].trail_rate : walk->legs[leg].lead_rate;
    float pitch = ease(&pose->pitch, wanted_pitch(walk, leg), walk_easing(walk, 2 / rate));
    float bending = is_planted(step) ? 1 : 1 - f_smoothstep(step->swing.progress / TOE_RELEASE);
    goal->toe_bend = geometry->toe < 0 ? 0 : f_clamp(pitch, 0, MOST_TOE_BEND) * bending;
    goal->rotation = q_mul(goal->rotation, q_about(AXIS_SIDE, pitch - goal->toe_bend));
    Vec3 from_toe =
        q_rotate(q_about(AXIS_SIDE, goal->toe_bend), v3_sub(geometry->end, geometry->toe_position));
    goal->to_end =
        q_rotate(goal->rotation, v3_add(v3_sub(geometry->toe_position, geometry->sole.centre), from_toe));
    WRoll before = {wq_splat(pose->roll.rotation), wv3_splat(pose->roll.drift)};
    WRoll roll = roll_sole(&geometry->sole, &before, wq_splat(goal->rotation), wv3_splat(goal->normal), grip);
    pose->roll =
        (Roll){goal->rotation, wv3_lane(roll.drift, 0), wv3_lane(roll.offset, 0), wv3_lane(roll.lowest, 0)};
}

LegShape sn_shape_in(const Walk *walk, int leg, float seconds) {
    const StyleBody *style = &walk->style->body;
    const Leg *geometry = &walk->physique->legs[leg];
    const Foot *foot = &walk->state->feet[leg];
    LegShape shape = {foot->pose.hip, v3_sub(geometry->end, geometry->sole.centre),
                      geometry->length -
                          (walk->state->clock.parked ? style->standing_slack : style->moving_slack),
                      f_max(SN_EASY_FOLD * geometry->length, geometry->length - sn_leg_fold(geometry))};
    if (!is_planted(&foot->step))
        return shape;
    shape.end = q_unrotate(foot->step.foothold.rotation, v3_sub(leg_end(&foot->pose), foot->pose.goal.point));
    float pitch = geometry->flat ? stance_pitch(walk, leg, seconds - 2 / walk->legs[leg].trail_rate) : 0;
    if (pitch > f_max(foot->pose.pitch.value, 0)) {
        Vec3 pivot = geometry->toe >= 0 ? v3_sub(geometry->toe_position, geometry->sole.centre)
                                        : v3(0, 0, geometry->sole.high.z);
        shape.end = v3_add(pivot, q_rotate(q_about(AXIS_SIDE, pitch - f_max(foot->pose.pitch.value, 0)),
                                           v3_sub(shape.end, pivot)));
    }
    return shape;
}

void sn_follow_step(const Walk *walk, int leg, FootPose *pose) {
    const Footstep *step = step_of(walk, leg);
    const Swing *swing = &step->swing;
    if (is_planted(step)) {
        pose->footbase = step->foothold.point;
        pose->goal = (FootGoal){step->foothold.point, step->foothold.normal,
                                .rotation = step->foothold.rotation, .grip = 1};
    } else {
        SwingPose at = sn_swing_pose(walk, leg, step);
        pose->footbase = at.footbase;
        at.point = v3_add_scaled(at.point, swing->up, rides_ramp(walk) ? -sn_fold_relief(walk, leg) : 0);
        pose->goal = (FootGoal){at.point, q_rotate(at.rotation, AXIS_UP), .rotation = at.rotation,
                                .curl = sn_swing_bump(swing->progress),
                                .grip = decay_of(GRIP_RELEASE * walk->mover.delta_time / swing->duration)};
    }
}

void sn_pose_foot(const Walk *walk, int leg, FootPose *pose) {
    /* What a foot turns in the tick that it lands, it turned in the air. */
    float grip = walk->mover.starting ? 1 : pose->goal.grip;
    sn_follow_step(walk, leg, pose);
    if (walk->physique->legs[leg].flat)
        pitch_foot(walk, leg, pose->goal.grip < 1 ? pose->goal.grip : grip, pose);
}
