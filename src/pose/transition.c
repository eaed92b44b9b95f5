/* Inertialization. At a cut, each joint's gap to the new source, and the rate at which that gap is changing,
 * are taken to zero along a quintic that ends with no speed and no acceleration. */
#include "base/error.h"
#include "math/float_mode.h"
#include "pose/skeleton.h"

#include <sinew/blend.h>

/* How one transform differs from another, or the rate of that: a move, a turn in radians about the parent's
 * axes, and a change of scale. */
typedef struct Difference {
    Vec3 move, turn, scale;
} Difference;

typedef struct JointState {
    Transform shown; /* in the last frame */
    Difference rate; /* of what was shown */
    Difference gap, gap_rate;
} JointState;

/* The new source's own speed is known only from its second frame. */
typedef enum Phase { PHASE_EMPTY, PHASE_STEADY, PHASE_CUT, PHASE_SECOND_FRAME, PHASE_SETTLING } Phase;

struct SinewTransition {
    const SinewSkeleton *skeleton;
    Phase phase;
    float duration, elapsed;
    JointState joints[];
};

SinewTransition *sinew_transition_create(const SinewSkeleton *skeleton, SinewError *error) {
    if (!skeleton) {
        sn_fail(error, SINEW_ERROR_INPUT, "a transition needs a skeleton");
        return NULL;
    }
    size_t size = sizeof(SinewTransition) + (size_t)skeleton->joint_count * sizeof(JointState);
    SinewTransition *transition = sn_allocate(&skeleton->arena.allocator, 1, size);
    if (transition)
        *transition = (SinewTransition){skeleton, PHASE_EMPTY};
    else
        sn_fail_memory(error);
    return transition;
}

void sinew_transition_destroy(SinewTransition *transition) {
    if (transition)
        sn_release(&transition->skeleton->arena.allocator, transition);
}

static bool check_time(float seconds, const char *name, SinewError *error) {
    return (seconds >= 0 && isfinite(seconds)) ||
           sn_fail(error, SINEW_ERROR_INPUT, "a transition's %s must be finite and not negative", name);
}

bool sinew_transition_start(SinewTransition *transition, float seconds, SinewError *error) {
    if (!check_time(seconds, "length", error))
        return false;
    transition->phase = transition->phase == PHASE_EMPTY || seconds == 0 ? PHASE_EMPTY : PHASE_CUT;
    transition->duration = seconds;
    transition->elapsed = 0;
    return true;
}

static Difference difference(const Transform *to, const Transform *from) {
    return (Difference){v3_sub(to->translation, from->translation),
                        q_to_turn(q_mul(to->rotation, q_inverse(from->rotation))),
                        v3_sub(to->scale, from->scale)};
}

/* a * s + b * t */
static Difference mix(Difference a, float s, Difference b, float t) {
    return (Difference){v3_add_scaled(v3_scale(a.move, s), b.move, t),
                        v3_add_scaled(v3_scale(a.turn, s), b.turn, t),
                        v3_add_scaled(v3_scale(a.scale, s), b.scale, t)};
}

static Transform moved(const Transform *from, Difference by) {
    return (Transform){v3_add(from->translation, by.move),
                       q_unit(q_mul(q_from_turn(by.turn), from->rotation)), v3_add(from->scale, by.scale)};
}

static Transform smoothed(const SinewTransition *transition, JointState *joint, const Transform *given,
                          float delta_time) {
    if (transition->phase == PHASE_CUT) {
        Transform carried = moved(&joint->shown, mix(joint->rate, delta_time, (Difference){0}, 0));
        joint->gap = difference(&carried, given);
        joint->gap_rate = (Difference){0};
        return carried;
    }
    if (transition->phase == PHASE_SECOND_FRAME && delta_time > 0) {
        Transform carried = moved(&joint->shown, mix(joint->rate, delta_time, (Difference){0}, 0));
        Difference gap = difference(&carried, given);
        /* A gap that passes a half turn is measured the other way round, which is no speed. */
        if (v3_distance(gap.turn, joint->gap.turn) > SN_PI)
            gap.turn = joint->gap.turn;
        joint->gap_rate = mix(gap, 1 / delta_time, joint->gap, -1 / delta_time);
    }
    float t = transition->elapsed / transition->duration, left = (1 - t) * (1 - t) * (1 - t);
    return moved(given, mix(joint->gap, left * (1 + t * (3 + 6 * t)), joint->gap_rate,
                            left * (1 + 3 * t) * transition->elapsed));
}

bool sinew_transition_apply(SinewTransition *transition, SinewTransform *pose, float delta_time,
                            SinewError *error) {
    const SinewSkeleton *skeleton = transition->skeleton;
    if (!check_time(delta_time, "delta_time", error))
        return false;
    for (int id = 0; id < skeleton->joint_count; id++) {
        if (!transform_finite(&pose[id]))
            return sn_fail(error, SINEW_ERROR_INPUT, "joint \"%s\" (#%d) of the pose is not finite",
                           skeleton->names[id], id);
    }
    FloatMode host = sn_float_mode_enter();
    if (transition->phase > PHASE_CUT) {
        transition->elapsed += delta_time;
        transition->phase = transition->elapsed < transition->duration ? transition->phase : PHASE_STEADY;
    }
    Phase phase = transition->phase;
    for (int id = 0; id < skeleton->joint_count; id++) {
        JointState *joint = &transition->joints[id];
        if (phase >= PHASE_CUT)
            pose[id] = smoothed(transition, joint, &pose[id], delta_time);
        if (phase == PHASE_EMPTY)
            joint->rate = (Difference){0};
        else if (delta_time > 0)
            joint->rate = mix(difference(&pose[id], &joint->shown), 1 / delta_time, (Difference){0}, 0);
        joint->shown = pose[id];
    }
    if (phase == PHASE_EMPTY || phase == PHASE_CUT || (phase == PHASE_SECOND_FRAME && delta_time > 0))
        transition->phase++;
    sn_float_mode_leave(host);
    return true;
}
