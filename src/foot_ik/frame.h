/* What the two halves of a footing's plan share. */
#ifndef SN_FOOT_IK_FRAME_H
#define SN_FOOT_IK_FRAME_H

#include "foot_ik/foot_ik.h"
#include "math/placement.h"

/* One character's frame. */
typedef struct Footing {
    const FootingSetup *setup;
    const FootingSettings *settings;
    const SinewGround *ground;
    SinewCharacter *character;
    FootingState *state;
    float delta_time;
    bool fresh;
} Footing;

/* One of its feet. */
typedef struct Foot {
    const FootingLeg *leg;
    const FootSettings *settings;
    FootState *state;
    FootWork *work;
} Foot;

static inline Footing footing_of(const Step *step, int lane) {
    return (Footing){step->setup,        step->settings[lane],    step->ground,     step->characters[lane],
                     step->states[lane], step->delta_times[lane], step->fresh[lane]};
}

static inline Foot foot_of(const Footing *footing, FootWork *feet, int leg) {
    return (Foot){&footing->setup->feet[leg], (const FootSettings *)(footing->settings + 1) + leg,
                  &footing->state->feet[leg], &feet[leg]};
}

static inline float height(const Footing *footing, Vec3 point) {
    return v3_dot(point, footing->setup->up);
}

static inline Vec3 level(const Footing *footing, Vec3 vector) {
    return v3_reject(vector, footing->setup->up);
}

/* The share of a gap that closes in this frame. */
static inline float closing(const Footing *footing, float lag) {
    return footing->fresh || lag <= 0 ? 1 : f_approach(footing->delta_time / lag);
}

static inline float towards(float value, float goal, float most) {
    return value + f_clamp(goal - value, -most, most);
}

/* False for a surface that does not move. */
static inline bool place_surface(const SinewGround *ground, uint32_t surface, SinewPlacement *placement) {
    return surface != SINEW_STATIC_SURFACE && ground && ground->place &&
           ground->place(ground->context, surface, placement) && placement_valid(placement);
}

static inline int lowest_point(const Footing *footing, const Foot *foot) {
    int lowest = 0;
    for (int i = 1; i < foot->leg->point_count; i++)
        lowest =
            height(footing, foot->work->points[i]) < height(footing, foot->work->points[lowest]) ? i : lowest;
    return lowest;
}

/* A point of the sole, turned and moved level. */
static inline Vec3 placed_point(const Foot *foot, int index) {
    const FootWork *work = foot->work;
    return v3_add(v3_add(work->end, foot->state->offset),
                  q_rotate(work->turn, v3_sub(work->points[index], work->end)));
}

/* Turns the foot to its slope and heading, and keeps a locked one's pivot in place. */
static inline void settle_foot(const Footing *footing, const Foot *foot) {
    FootState *state = foot->state;
    Vec3 up = footing->setup->up;
    Quat onto_slope = q_nlerp(q_identity(), q_arc(up, state->normal), foot->settings->align);
    foot->work->turn = foot->leg->ankle ? q_mul(onto_slope, q_about(up, state->yaw)) : q_identity();
    if (state->locked)
        state->offset =
            v3_add(state->offset, level(footing, v3_sub(state->anchor, placed_point(foot, state->pivot))));
}

static inline bool looks_ahead(const Foot *foot) {
    return foot->state->swing > 0;
}

#endif
