/* What the two halves of the plan share. */
#ifndef SN_FOOT_IK_FRAME_H
#define SN_FOOT_IK_FRAME_H

#include "foot_ik/foot_ik.h"
#include "math/placement.h"
#include "processor/query.h"

#define SN_SHORTEST_FRAME 1e-6f /* seconds: a shorter one says nothing about speed */

#define SN_LEAST_STAIR 0.06f /* leg lengths */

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

static inline float plane_height(const FootIk *ik, const GroundPlane *plane, Vec3 over) {
    return height(ik, over) +
           v3_dot(v3_sub(plane->point, over), plane->normal) / f_max(height(ik, plane->normal), 0.1f);
}

/* Whether a change in the ground's height is a stair, as against a bump. */
static inline bool is_stair(const FootIk *ik, float rise) {
    return rise > SN_LEAST_STAIR * ik->setup->length;
}

/* The offset that a free foot returns to. */
static inline Vec3 home_offset(const FootState *state) {
    return v3_add(state->shift, state->nudge);
}

static inline Vec3 foot_centre(const IkFoot *foot) {
    return v3_add(foot->work->end, foot->state->offset);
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
    return foot->state->swing > 0 && (!foot->state->down || foot->state->slipped);
}

static inline Vec3 mean_travel(const FootIk *ik, const FootWork *feet) {
    Vec3 travel = v3_zero();
    for (int leg = 0; leg < ik->setup->leg_count; leg++)
        travel = v3_add_scaled(travel, feet[leg].travel, 1 / (float)ik->setup->leg_count);
    return travel;
}

static inline Vec3 mean_hip(const FootIk *ik, const FootWork *feet) {
    Vec3 centre = v3_zero();
    for (int leg = 0; leg < ik->setup->leg_count; leg++)
        centre = v3_add_scaled(centre, feet[leg].hip, 1 / (float)ik->setup->leg_count);
    return centre;
}

/* The middle of a leg's stride. */
static inline Vec3 station(const FootIk *ik, const FootWork *feet, int leg) {
    return v3_add(feet[leg].hip, ik->setup->feet[leg].stance);
}

static inline bool probes_belly(const FootIk *ik) {
    return ik->setup->sprawled && ik->state->striding > 0;
}

/* ramp.c */
void sn_follow_course(const FootIk *ik, const FootWork *feet);
/* The place ahead of `station` where its ramp is probed, while the body strides. */
Vec3 sn_ramp_lead(const FootIk *ik, Vec3 station);
/* `found` is the ground there, or NULL. `travel` is the body's in this frame. */
void sn_read_lead(const FootIk *ik, Ramp *ramp, const GroundPlane *found, Vec3 travel);
/* Its rise for each unit of the way along the course, as a level vector. */
Vec3 sn_ramp_grade(const FootIk *ik, const Ramp *ramp);
/* The level that a ramp would have at `way` from its station, if it kept its grade. */
float sn_ramp_level(const FootIk *ik, const Ramp *ramp, Vec3 way);
/* `standing` is the level that it goes to when the body stands. */
void sn_follow_ramp(const FootIk *ik, Ramp *ramp, float standing, bool airborne);
/* Moves the middle of a foot's stride to suit the grade. `arm` is from the middle of the hips to its station.
 */
void sn_shift_stride(const FootIk *ik, const IkFoot *foot, Vec3 arm);

/* foothold.c */
bool sn_seeks_foothold(const FootIk *ik, const IkFoot *foot);
void sn_foothold_points(const FootIk *ik, const IkFoot *foot, Vec3 points[SN_FOOTHOLD_PROBES]);
/* `planes` are the ground at those points. */
void sn_nudge_foothold(const FootIk *ik, const IkFoot *foot, const GroundPlane planes[SN_FOOTHOLD_PROBES]);

/* pelvis.c. It may lower a foot's goal too. */
void sn_move_pelvis(const FootIk *ik, FootWork *feet, bool airborne, PelvisMove *pelvis);

#endif
