/* What the two halves of the plan share. */
#ifndef SN_FOOT_IK_FRAME_H
#define SN_FOOT_IK_FRAME_H

#include "foot_ik/foot_ik.h"
#include "math/placement.h"
#include "processor/query.h"

/* One character's frame. */
typedef struct FootIk {
    const FootIkSetup *setup;
    const FootIkSettings *settings;
    const SinewGround *ground;
    SinewCharacter *character;
    FootIkState *state;
    float delta_time;
    bool fresh;
} FootIk;

/* One of its feet. */
typedef struct IkFoot {
    const FootIkLeg *leg;
    const FootSettings *settings;
    FootState *state;
    FootWork *work;
} IkFoot;

static inline FootIk foot_ik_of(const Tick *tick, int lane) {
    return (FootIk){tick->setup,        tick->settings[lane],    tick->ground,     tick->characters[lane],
                    tick->states[lane], tick->delta_times[lane], tick->fresh[lane]};
}

static inline IkFoot foot_of(const FootIk *ik, FootWork *feet, int leg) {
    return (IkFoot){&ik->setup->feet[leg], (const FootSettings *)(ik->settings + 1) + leg,
                    &ik->state->feet[leg], &feet[leg]};
}

static inline float height(const FootIk *ik, Vec3 point) {
    return v3_dot(point, ik->setup->up);
}

static inline Vec3 level(const FootIk *ik, Vec3 vector) {
    return v3_reject(vector, ik->setup->up);
}

/* The share of a gap that closes in this frame. */
static inline float closing(const FootIk *ik, float lag) {
    return ik->fresh || lag <= 0 ? 1 : f_approach(ik->delta_time / lag);
}

static inline float towards(float value, float goal, float most) {
    return value + f_clamp(goal - value, -most, most);
}

static inline int lowest_point(const FootIk *ik, const IkFoot *foot) {
    int lowest = 0;
    for (int i = 1; i < foot->leg->sole.count; i++)
        lowest = height(ik, foot->work->points[i]) < height(ik, foot->work->points[lowest]) ? i : lowest;
    return lowest;
}

/* A point of the sole, turned and moved level. */
static inline Vec3 placed_point(const IkFoot *foot, int index) {
    const FootWork *work = foot->work;
    return v3_add(v3_add(work->end, foot->state->offset),
                  q_rotate(work->turn, v3_sub(work->points[index], work->end)));
}

/* Turns the foot to its slope and heading, and keeps a locked one's pivot in place. */
static inline void settle_foot(const FootIk *ik, const IkFoot *foot) {
    FootState *state = foot->state;
    Vec3 up = ik->setup->up;
    Quat onto_slope = q_nlerp(q_identity(), q_arc(up, state->normal), foot->settings->align);
    foot->work->turn = foot->leg->ankle ? q_mul(onto_slope, q_about(up, state->yaw)) : q_identity();
    if (state->locked)
        state->offset =
            v3_add(state->offset, level(ik, v3_sub(state->anchor, placed_point(foot, state->pivot))));
}

static inline bool looks_ahead(const IkFoot *foot) {
    return foot->state->swing > 0;
}

#endif
