/* Poses a foot on its way: where its step has got to, and its roll from heel to toe. */
#include "walk/walk.h"

#define MOST_TOE_BEND 0.8f /* radians */
#define FOLD_LEAD 0.25f    /* radians, for each leg length a second */
#define TOE_RELEASE 0.4f   /* the share of a swing in which the toes straighten */
#define GRIP_RELEASE 3.0f  /* the roll's drift fades this many times over in a swing */
/* Leg lengths. */
#define FULL_TOE_OFF 0.5f /* behind its neutral position, where a full step ends */
#define FULL_FOLD_TOE_OFF 0.45f
#define LEAST_TOE_OFF 0.15f
#define LEVEL_STEP 0.1f      /* up or down; by twice this, the foot lands flat */
#define FULL_ROLL_SPEED 0.3f /* leg lengths a second */
/* Shares. */
#define USUAL_TRAIL 0.55f   /* of a step */
#define RESERVE 1.25f       /* of the rise that the body counts on */
#define TRAILING_SLACK 2.0f /* of that which the body leaves it */
/* Push-offs. */
#define MOST_PUSH_OFF 1.15f
#define PUSH_OFF_ROUNDING 0.4f
#define STAIR_PUSH_OFF 0.75f
#define STAIR_FOLD 0.45f /* so that the toes clear the treads */

/* Radians, from a setting or else a form's figure. */
static float roll_angle(const Walk *walk, int leg, float setting, float degrees) {
    return or_auto(setting, degrees * sn_roll_share(&walk->physique->legs[leg])) * SN_RADIANS *
           walk->legs[leg].foot_roll;
}

static float push_off(const Walk *walk, int leg) {
    return roll_angle(walk, leg, walk->legs[leg].trail_angle,
                      walk->state->gait.form.push_off * (1 - 0.5f * lameness_of(walk, leg)));
}

static float strike(const Walk *walk, int leg) {
    const Footstep *step = step_of(walk, leg);
    float rise = f_abs(v3_dot(v3_sub(step->foothold.point, step->swing.from.point), step->swing.up));
    float level = walk->style->swing.lands_flat ? 1 - f_saturate((rise - LEVEL_STEP) / LEVEL_STEP) : 1;
    return roll_angle(walk, leg, walk->legs[leg].lead_angle,
                      walk->state->gait.form.strike * level * (1 - lameness_of(walk, leg)));
}

/* How far behind its neutral position a foot leaves. A short step rolls less. */
static float toe_off_of(const Walk *walk) {
    return f_max((USUAL_TRAIL + trail_of(walk)) * walk->state->gait.step_length, LEAST_TOE_OFF);
}

/* The heel's rise in radians, some seconds from now. */
typedef struct HeelRise {
    float least; /* the push-off, which comes ever faster at the end of the stance */
    float most;  /* that it will rise to keep its leg in reach, which grows as the foot trails */
} HeelRise;

static HeelRise heel_rise(const Walk *walk, int leg, float seconds) {
    const Base *base = walk->base;
    const Gait *gait = &walk->state->gait;
    float speed = v3_dot(base->velocity, base->forward), level = levelness(walk);
    float behind = v3_dot(v3_sub(base->position, step_of(walk, leg)->foothold.point), base->forward) +
                   neutral_of(walk, leg).z + speed * seconds;
    float toe_off = toe_off_of(walk);
    float start = gait->form.heel_off * level, share = f_max(behind / toe_off - start, 0) / (1 - start);
    float full = push_off(walk, leg) * f_lerp(STAIR_PUSH_OFF, 1, level) * f_saturate(speed / FULL_ROLL_SPEED);
    /* On stairs it still tips over the nosing, or the body would have to squat. */
    bool overhangs = step_of(walk, leg)->foothold.overhangs;
    return (HeelRise){(overhangs ? 0 : full) * f_min(toe_off / FULL_TOE_OFF, 1) *
                          smooth_min(share * share, MOST_PUSH_OFF, PUSH_OFF_ROUNDING),
                      full * (overhangs ? sn_on_stairs(gait) : 1) * f_smoothstep(behind / FULL_TOE_OFF)};
}

/* The pitch at which the leg will be just short of straight, by the law of cosines seen from the side. */
static float pitch_to_reach(const Walk *walk, int leg, float seconds) {
    const Leg *geometry = &walk->physique->legs[leg];
    const Foot *foot = &walk->state->feet[leg];
    const Body *body = &walk->state->body;
    Vec3 hip = v3_add(
        v3_add_scaled(body->position.value, body->position.rate, seconds + walk->mover.delta_time),
        q_rotate(body->rotation, sn_rocked_hip(walk, leg, foot->pose.hip, seconds + walk->mover.delta_time)));
    Vec3 ball = sn_ball_of(geometry), ankle = v3_sub(v3_sub(geometry->end, geometry->sole.centre), ball);
    hip = v3_sub(q_unrotate(foot->step.foothold.rotation, v3_sub(hip, foot->step.foothold.point)), ball);
    hip.z *= 1 - slide_of(walk, leg);
    float reach = geometry->length - TRAILING_SLACK * walk->style->body.moving_slack;
    float along = hip.y * ankle.y + hip.z * ankle.z, across = hip.z * ankle.y - hip.y * ankle.z;
    float wanted = 0.5f * (v3_dot(hip, hip) + v3_dot(ankle, ankle) - reach * reach) - hip.x * ankle.x;
    float size = f_max(f_sqrt(along * along + across * across), SN_TINY);
    return f_atan2(across, along) - f_acos(f_clamp(wanted / size, -1, 1));
}

static float stance_pitch(const Walk *walk, int leg, float seconds) {
    HeelRise rise = heel_rise(walk, leg, seconds);
    return RESERVE * rise.most > rise.least
               ? f_clamp(pitch_to_reach(walk, leg, seconds), rise.least, RESERVE * rise.most)
               : rise.least;
}

/* It peaks early in the air, and turns to toes up for landing. The foot follows it `lag` seconds late. */
static float wanted_pitch(const Walk *walk, int leg, float lag) {
    const GaitForm *form = &walk->state->gait.form;
    const Footstep *step = step_of(walk, leg);
    const Swing *swing = &step->swing;
    if (is_planted(step))
        return stance_pitch(walk, leg, lag);
    float peak =
        f_lerp(STAIR_FOLD, form->fold * f_min(toe_off_of(walk) / FULL_FOLD_TOE_OFF, 1), levelness(walk));
    float turning = f_smoothstep((swing->progress - form->unfold) / (form->ready - form->unfold));
    return swing->forwardness * f_lerp(peak * push_off(walk, leg), -strike(walk, leg), turning);
}

/* The toes stay down while the heel rises, until they can bend no more; then the sole rolls over them. */
static void pitch_foot(const Walk *walk, int leg, float grip, FootPose *pose) {
    const Leg *geometry = &walk->physique->legs[leg];
    const Footstep *step = step_of(walk, leg);
    FootGoal *goal = &pose->goal;
    float rate = pose->pitch.value > 0 ? walk->legs[leg].trail_rate : walk->legs[leg].lead_rate;
    /* A foot that lifts flat folds gradually, or its ankle would jerk the knee. */
    float most = f_max(pose->pitch.value, 0) + FOLD_LEAD * f_max(walk->state->gait.pace, 1),
          wanted = wanted_pitch(walk, leg, 2 / rate);
    float pitch =
        ease(&pose->pitch, is_planted(step) ? wanted : f_min(wanted, most), walk_easing(walk, 2 / rate));
    float bending = is_planted(step) ? 1 : 1 - f_smoothstep(step->swing.progress / TOE_RELEASE);
    goal->toe_bend = f_clamp(pitch, 0, MOST_TOE_BEND) * sn_toe_share(geometry) * bending;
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
    if (!is_planted(&foot->step)) {
        /* It lands on its heel, or its toes. */
        const Swing *swing = &foot->step.swing;
        if (!geometry->flat || swing->progress + seconds / swing->duration < SN_LANDED)
            return shape;
        float pitch = -swing->forwardness * strike(walk, leg);
        shape.end = q_rotate(q_about(AXIS_SIDE, pitch), shape.end);
        shape.end.y += pitch * (pitch < 0 ? geometry->sole.low.z : geometry->sole.high.z);
        return shape;
    }
    shape.end = q_unrotate(foot->step.foothold.rotation, v3_sub(leg_end(&foot->pose), foot->pose.goal.point));
    HeelRise rise = geometry->flat ? heel_rise(walk, leg, seconds) : (HeelRise){0};
    float pitch = f_max(rise.least, rise.most);
    if (pitch > f_max(foot->pose.pitch.value, 0)) {
        Vec3 pivot = sn_ball_of(geometry);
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
