/* Poses a foot as the cycles have it, about the planned footbase. */
#include "walk/mix/mix.h"

#define CATCH_UP 0.6f     /* the share of a swing in which a leg that lifted early gets back on time */
#define OWN_FOLD 0.97f    /* of the length that a cycle gives it: a leg is at ease that far in */
#define CARRIED_LAG 0.15f /* seconds */
#define SETTLING_LAG 0.3f /* seconds, for a leg's time to reach mid-stance once it has stopped */

LegTime sn_leg_time_in(const Walk *walk, int leg, float seconds) {
    const CycleFoot *own = &walk->mix->legs[leg].foot;
    const Footstep *step = step_of(walk, leg);
    LegTime time = {own->time, own->stride};
    if (seconds > 0 && !is_planted(step))
        time.time = f_min(step->swing.progress + seconds / step->swing.duration, 1);
    else if (seconds > 0 && !walk->state->clock.parked)
        time.time = f_lerp(time.time, 2, seconds / f_max(sn_time_to_lift(walk, leg), seconds));
    return time;
}

LegShape sn_cycle_shape_in(const Walk *walk, int leg, float seconds) {
    const Foot *foot = &walk->state->feet[leg];
    FootRow row = sn_mix_foot(walk, leg, sn_leg_time_in(walk, leg, seconds), NULL);
    LegShape shape = {
        v3_add(sn_mix_hip(walk, leg, seconds), v3_sub(foot->pose.hip, walk->mix->legs[leg].foot.hip)),
        v3_add(row.offset, q_rotate(row.rotation, row.to_end))};
    if (is_planted(&foot->step))
        shape.end = v3_add(shape.end, q_unrotate(foot->step.foothold.rotation, foot->pose.roll.drift));
    float longest = f_max(walk->walker->repertoire.reaches[leg], row.length);
    shape.reach = longest - f_min(0.5f * (longest - row.length), SN_STANCE_SOFTNESS);
    shape.easy = f_min(SN_EASY_FOLD * longest, OWN_FOLD * row.length);
    return shape;
}

static void keep_time(const Walk *walk, int leg, CycleFoot *own) {
    const Footstep *step = step_of(walk, leg);
    if (walk->mover.starting)
        *own = (CycleFoot){.time = 1.5f};
    if (!step->foothold.grounded) {
        /* Carried, it takes the pose that it will land in, the short way round. */
        float duty = duty_of(walk, leg), phase = sn_landing_phase(walk, leg);
        float wanted = phase < 1 - duty ? phase / (1 - duty) : 2 - (1 - phase) / duty;
        float time = own->time +
                     2 * sn_wrap_near(0.5f * (wanted - own->time)) * closing_share(&walk->mover, CARRIED_LAG);
        own->stride = (own->stride + SN_STRIDE_LAPS + (int)f_floor(0.5f * time)) % SN_STRIDE_LAPS;
        own->time = own->lag = 2 * sn_wrap(0.5f * time);
    } else if (!is_planted(step) && !step->swing.from.grounded) {
        own->time = f_lerp(own->lag, f_max(own->lag, 1), step->swing.progress);
    } else if (!is_planted(step)) {
        if (own->time >= 1) {
            /* What the last tick of the stance would have covered is no lag. */
            float covered = walk->mover.delta_time * sn_clock_rate(&walk->state->gait) / duty_of(walk, leg);
            own->lag = f_min(own->time + covered - 2, 0);
            own->stride = (own->stride + 1) % SN_STRIDE_LAPS;
        }
        float progress = step->swing.progress;
        own->time = progress + own->lag * (1 - f_smoothstep(progress / CATCH_UP));
    } else if (walk->state->clock.parked) {
        own->time = f_lerp(f_max(own->time, 1), 1.5f, closing_share(&walk->mover, SETTLING_LAG));
    } else {
        float share = step->stance_time / f_max(step->stance_time + sn_time_to_lift(walk, leg), 1e-6f);
        float most = f_max(own->time, 1) +
                     2 * walk->mover.delta_time * sn_clock_rate(&walk->state->gait) / duty_of(walk, leg);
        own->time = f_clamp(1 + share, own->time, most);
    }
}

/* Keeps the sole's lowest point at the goal's height, and in stance keeps that point still. */
static void roll_foot(const Walk *walk, int leg, const Vec3 *sole, Vec3 offset, Quat rotation, CycleFoot *own,
                      FootPose *pose) {
    int count = walk->walker->repertoire.rig.contacts[leg].count, lowest = 0;
    Vec3 normal = pose->goal.normal, up = q_unrotate(rotation, normal);
    for (int i = 1; i < count; i++)
        lowest = v3_dot(sole[i], up) < v3_dot(sole[lowest], up) ? i : lowest;
    Roll *roll = &pose->roll;
    if (pose->goal.grip < 1) {
        roll->drift = v3_scale(roll->drift, pose->goal.grip);
    } else if (own->planted) {
        Vec3 pivot = q_rotate(rotation, sole[i_min(own->pivot, count - 1)]);
        roll->drift = v3_reject(v3_sub(v3_sub(v3_add(roll->offset, roll->lowest), pivot), offset), normal);
    }
    own->planted = pose->goal.grip == 1;
    own->pivot = lowest;
    roll->rotation = rotation;
    roll->lowest = q_rotate(rotation, sole[lowest]);
    roll->offset = v3_add_scaled(v3_add(offset, roll->drift), normal, -v3_dot(sole[lowest], up));
}

void sn_pose_cycle_foot(const Walk *walk, int leg, CycleFoot *own, FootPose *pose) {
    /* A pointed foot turns with the solve, so it is rolled as the last solve turned it. */
    const Leg *geometry = &walk->physique->legs[leg];
    bool by_solve = !geometry->flat && !geometry->detached && walk->state->unposed == 0;
    Quat solved = by_solve ? q_mul(pose->roll.rotation, q_inverse(pose->goal.rotation)) : q_identity();
    keep_time(walk, leg, own);
    Vec3 sole[SN_MAX_SOLE_POINTS];
    FootRow row = sn_mix_foot(walk, leg, sn_leg_time_in(walk, leg, 0), sole);
    sn_follow_step(walk, leg, pose);
    FootGoal *goal = &pose->goal;
    Vec3 offset = q_rotate(goal->rotation, v3(row.offset.x, 0, row.offset.z));
    own->frame = goal->rotation;
    goal->rotation = q_mul(goal->rotation, row.rotation);
    goal->to_end = q_rotate(goal->rotation, row.to_end);
    roll_foot(walk, leg, sole, offset, q_unit(q_mul(solved, goal->rotation)), own, pose);
    own->length = row.length;
    /* The last solve shows what gestures and layers add to the hip. */
    Vec3 hip = sn_mix_hip(walk, leg, 0);
    pose->hip = walk->mover.starting ? hip : v3_add(hip, v3_sub(pose->hip, own->hip));
    own->hip = hip;
}
