/* How high and how low the legs let the body be. */
#include "walk/walk.h"

#define LEAST_DROP_SQUARED 0.04f /* of its reach: a foot that is out of reach sideways asks for no more */
#define FASTEST_SET_DOWN 0.3f    /* leg lengths a second */
#define STANCE_FORESIGHT 0.8f    /* of the body's lag: how far ahead a planted leg is looked at */
/* The descent to a landing. A small one comes late in the swing, so that the standing leg is straight as the
 * body passes over it; a large one comes early. Lengths are in leg lengths. */
#define SMALL_DESCENT 0.1f
#define DESCENT_RANGE 0.12f
#define LATE_START 0.55f
#define EARLY_START 0.15f
#define DESCENT_MARGIN 0.06f
#define LEAST_DESCENT_LEFT 0.1f
/* the share by which it aims below, so that its lag does not make it late */
#define DESCENT_OVERSHOOT 0.07f
#define DESCENT_LEEWAY 1.2f /* how far behind it may fall before it is forced down */
/* Shares of its length that a leg keeps above its tightest exact fold. */
#define EASY_FOLD_MARGIN 0.1f
#define LEAST_FOLD_MARGIN 0.02f
#define FOLD_RELEASE 2.0f /* leg lengths through a swing: a lifted foot soon stops holding the body up */
/* A hanging foot's gap closes over this time in seconds, from this many times its size, up to that share of
 * the leg. */
#define HANGING_LAG 0.05f
#define HANGING_LEEWAY 1.5f
#define MOST_HANGING_GAP 0.2f

static float longest_of(const Walk *walk, int leg) {
    return walk->mix ? f_max(walk->walker->repertoire.reaches[leg], walk->mix->legs[leg].foot.length)
                     : walk->physique->legs[leg].length;
}

/* The height along `axis`, from `hip`, at which a leg that ends at `end` is `reach` long. */
static float highest_for(Vec3 hip, Vec3 end, Vec3 axis, float reach) {
    Vec3 line = v3_sub(end, hip);
    float along = v3_dot(line, axis), across_squared = v3_dot(line, line) - along * along;
    return along + f_sqrt(f_max(reach * reach - across_squared, LEAST_DROP_SQUARED * reach * reach));
}

/* How much higher the body may be for one leg, some seconds from now, with the foot on its foothold. */
SN_INLINE float leg_slack(const Walk *walk, int leg, const Matrix *body, float seconds) {
    const Leg *geometry = &walk->physique->legs[leg];
    const Foot *foot = &walk->state->feet[leg];
    const Foothold *foothold = &foot->step.foothold;
    Vec3 axis = walk->state->body.lift_axis;
    Vec3 hip =
        v3_add_scaled(m_point(body, foot->pose.hip), v3_reject(walk->state->body.travel, axis), seconds);
    Vec3 end = is_planted(&foot->step)
                   ? leg_end(&foot->pose)
                   : v3_add(foothold->point,
                            q_rotate(foothold->rotation, v3_sub(geometry->end, geometry->sole.centre)));
    return highest_for(hip, end, axis, longest_of(walk, leg));
}

static float time_to_landing(const Swing *swing) {
    return (1 - swing->progress) * swing->duration;
}

/* The share of a descent that is still to come, at a point of the swing. */
static float descent_left(float descent, float progress) {
    float start = f_lerp(LATE_START, EARLY_START, f_saturate((descent - SMALL_DESCENT) / DESCENT_RANGE));
    return 1 - f_smoothstep((progress - start) / (1 - start));
}

void sn_plan_descents(const Walk *walk, Vec3 position, Foot *feet) {
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        const Footstep *step = step_of(walk, leg);
        LegReach *reach = &feet[leg].reach;
        if (reach->revision == step->swing.revision || is_planted(step) || !step->foothold.grounded)
            continue;
        Matrix body = m_rigid(walk->state->body.rotation, position);
        float lacking = f_max(-leg_slack(walk, leg, &body, time_to_landing(&step->swing)), 0);
        reach->descent =
            f_min(lacking / f_max(descent_left(0, step->swing.progress), LEAST_DESCENT_LEFT), 1) +
            DESCENT_MARGIN;
        reach->revision = step->swing.revision;
    }
}

/* How much higher the body must be for a leg to keep that margin. */
static float lacking_for_fold(const Walk *walk, int leg, float margin) {
    const Leg *geometry = &walk->physique->legs[leg];
    return (geometry->shortest / geometry->reach + margin - walk->state->feet[leg].reach.stretch) *
           geometry->length;
}

float sn_crushing_depth(const Walk *walk) {
    float depth = -INFINITY;
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        if (is_planted(step_of(walk, leg)) && step_of(walk, leg)->foothold.grounded)
            depth = f_max(depth, lacking_for_fold(walk, leg, EASY_FOLD_MARGIN));
    }
    return f_min(depth, 0);
}

/* The body stops short of driving a leg's opposite into the ground, and lets the lower foot hang instead. */
static float least_slack(const Walk *walk, int leg) {
    int opposite = walk->walker->neighbours[leg][SN_OPPOSITE];
    if (opposite < 0)
        return -INFINITY;
    const Footstep *step = step_of(walk, opposite);
    return lacking_for_fold(walk, opposite, LEAST_FOLD_MARGIN) -
           (is_planted(step) ? 0 : FOLD_RELEASE * step->swing.progress);
}

/* What this tick leaves of the gap under a hanging foot, so that the body is not snatched down. */
static float hanging_gap(const Walk *walk, int leg) {
    float beyond = walk->state->feet[leg].reach.stretch - 1;
    if (beyond <= 0 || walk->mover.starting)
        return 0;
    return f_min(beyond, MOST_HANGING_GAP) * walk->physique->legs[leg].length * HANGING_LEEWAY *
           decay_of(walk->mover.delta_time / HANGING_LAG);
}

/* The body comes down to a landing through the whole of the swing. */
ReachSlack sn_reach_slack(const Walk *walk, Vec3 position) {
    const WalkerState *state = walk->state;
    Matrix body = m_rigid(state->body.rotation, position);
    ReachSlack slack = {INFINITY, INFINITY, -INFINITY, {INFINITY, INFINITY}};
    bool on_legs = !walk->style->body.rides_on_belly;
    float lag = walk->settings->body_lag;
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        const Footstep *step = step_of(walk, leg);
        const Swing *swing = &step->swing;
        if (!step->foothold.grounded)
            continue;
        float easy = leg_slack(walk, leg, &body, time_to_landing(swing)), most = easy;
        if (!is_planted(step)) {
            float descent = state->feet[leg].reach.descent, to_go = 1 - swing->progress;
            easy += descent * ((1 + DESCENT_OVERSHOOT) *
                                   descent_left(descent, swing->progress + lag / swing->duration) -
                               DESCENT_OVERSHOOT);
            most += DESCENT_LEEWAY * descent * descent_left(descent, swing->progress) +
                    FASTEST_SET_DOWN * to_go * swing->duration + to_go * to_go;
        } else if (on_legs) {
            float until_due = (1 - step->phase) / state->gait.frequency;
            easy = f_min(easy, leg_slack(walk, leg, &body, f_min(until_due, STANCE_FORESIGHT * lag)));
            slack.least = f_max(slack.least, lacking_for_fold(walk, leg, EASY_FOLD_MARGIN));
        }
        if (on_legs) {
            float least = least_slack(walk, leg);
            easy = f_max(easy, least);
            most = f_max(most + hanging_gap(walk, leg), least);
        }
        float *end = &slack.ends[walk->physique->legs[leg].hip.z > 0];
        *end = f_min(*end, easy);
        slack.easy = f_min(slack.easy, easy);
        slack.most = f_min(slack.most, most);
    }
    return slack;
}

void sn_measure_stretch(const Walk *walk, Vec3 position, Foot *feet) {
    Matrix body = m_rigid(walk->state->body.rotation, position);
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        const FootPose *pose = &feet[leg].pose;
        Vec3 line = v3_sub(leg_end(pose), m_point(&body, sn_rocked_hip(walk, leg, pose->hip, 0))),
             forward = walk->base->forward;
        line = v3_add_scaled(line, forward, -slide_of(walk, leg) * v3_dot(line, forward));
        feet[leg].reach.stretch = v3_length(line) / longest_of(walk, leg);
    }
}
