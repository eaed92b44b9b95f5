/* Bends a leg of any number of bones to a goal, exactly and in one pass. */
#ifndef SN_FOOT_LEG_SOLVE_H
#define SN_FOOT_LEG_SOLVE_H

#include "foot/leg.h"
#include "math/wide.h"

#define LEG_FOLLOWS_SOLE 0.7f

/* In the space of the hip's parent. */
typedef struct LegSolution {
    Wide sines[SN_MAX_LEG_JOINTS], cosines[SN_MAX_LEG_JOINTS]; /* of half of each hinge's turn from rest */
    WQuat hip_turn, last_turn;                                 /* of the first and last bones, from rest */
    WVec3 end;                                                 /* from the hip */
} LegSolution;

SN_INLINE WQuat hinge_turn(const LegSolution *solution, int index, Vec3 hinge) {
    return wq_make(wv3_scale(wv3_splat(hinge), solution->sines[index]), solution->cosines[index]);
}

/* Folds the joints besides the knee. The length that a leg lacks grows with the square of its bends, so they
 * go with the root of it. A wrist takes the share `curl` of the shortening, and buckles under a deep one. */
static inline void fold_minor_joints(const Leg *leg, Wide distance, Wide curl, LegSolution *solution) {
    Wide wrist_bend = wf_splat(0);
    if (leg->wrist) {
        Wide slack = wf_max(leg->natural - distance, wf_splat(0));
        Wide share = wf_max(curl * 0.6f, 0.5f * wf_smoothstep(slack * (3 / leg->natural) - 0.5f));
        Wide taken = share * slack * slack / (slack + 0.03f * leg->natural);
        wrist_bend = wf_sqrt(taken * (2 / leg->wrist_arm));
        distance += taken;
    }
    const float least = SN_LEAST_FOLD * SN_LEAST_FOLD;
    Wide lacking = wf_max(leg->reach - distance, wf_splat(0)) * (1 / (leg->reach - leg->natural));
    Wide fold = wf_sqrt(least + (1 - least) * lacking);
    for (int i = 1; i < leg->count; i++) {
        const LegJoint *joint = &leg->joints[i];
        if (i == leg->knee)
            continue;
        Wide bend = wf_min(fold * joint->bend, wf_splat(joint->most_bend));
        if (i == leg->wrist)
            bend = wf_min(bend, wf_splat(joint->bend)) + wrist_bend;
        wf_sincos((bend - joint->rest_bend) * 0.5f, &solution->sines[i], &solution->cosines[i]);
    }
}

/* From joint `first` to joint `last`, as the first sees it. `turn` is that of the last bone in between. */
static inline WVec3 leg_span(const Leg *leg, const LegSolution *solution, int first, int last, WQuat *turn) {
    WVec3 span = wv3_splat(leg->joints[first].bone);
    *turn = wq_identity();
    for (int i = first + 1; i < last; i++) {
        WQuat hinge = hinge_turn(solution, i, leg->joints[i].hinge);
        *turn = i == first + 1 ? hinge : wq_mul(*turn, hinge);
        span = wv3_add(span, wq_rotate(*turn, wv3_splat(leg->joints[i].bone)));
    }
    return span;
}

/* Turns the knee until `upper` and `lower` together are `distance` long, by the law of cosines on their parts
 * across the hinge. */
static inline void bend_knee(const Leg *leg, WVec3 upper, WVec3 lower, Wide distance, LegSolution *solution) {
    WVec3 hinge = wv3_splat(leg->joints[leg->knee].hinge);
    Wide along = wv3_dot(upper, hinge) * wv3_dot(lower, hinge);
    Wide cos_now = wv3_dot(upper, lower) - along, sin_now = wv3_dot(wv3_cross(upper, lower), hinge);
    Wide squared = cos_now * cos_now + sin_now * sin_now, size = wf_sqrt(squared);
    Wide cos_wanted = (distance * distance - wv3_dot(upper, upper) - wv3_dot(lower, lower)) * 0.5f - along;
    cos_wanted = wf_clamp(cos_wanted, size * -0.97f, size);
    Wide sin_wanted = wf_safe_sqrt((size - cos_wanted) * (size + cos_wanted));
    Wide half_cos = squared + cos_wanted * cos_now + sin_wanted * sin_now;
    Wide half_sin = sin_wanted * cos_now - cos_wanted * sin_now;
    Wide length = wf_sqrt(half_cos * half_cos + half_sin * half_sin);
    WideMask sound = length > 1e-6f * squared;
    solution->cosines[leg->knee] = wf_select(sound, half_cos / length, wf_splat(1));
    solution->sines[leg->knee] = wf_select(sound, half_sin / length, wf_splat(0));
}

/* A sprawled leg swings about the up axis, so that its knee stays above it. The swing fades as the foot comes
 * under the hip, where it would have no direction. */
static inline WQuat sprawled_swing(const Leg *leg, WVec3 direction) {
    WVec3 up = wv3_splat(leg->up),
          outward = wv3_splat(v3_unit_or(v3_reject(leg->aim, leg->up), v3_perpendicular(leg->up)));
    WVec3 level = wv3_reject(direction, up);
    Wide lacking = wf_max(0.35f - wv3_dot(level, outward), wf_splat(0));
    return wq_arc(outward, wv3_unit(wv3_add_scaled(level, outward, lacking)));
}

/* Nears the tightest fold ever more slowly, since the knee would snap as it got there. */
static inline Wide soften_fold(const Leg *leg, Wide length) {
    float width = leg->shortest - leg->tightest;
    Wide soft = leg->tightest + width * width / wf_max(width + leg->shortest - length, wf_splat(width));
    return wf_select(length < leg->shortest, soft, length);
}

/* It also leans about its own line towards the surface's normal, which keeps the shin off an edge. */
static inline WQuat sprawled_lean(const Leg *leg, WVec3 direction, WQuat sole) {
    WVec3 up = wv3_splat(leg->up);
    Wide lean = wv3_dot(wv3_cross(up, wq_rotate(sole, up)), direction);
    return wq_unit(wq_make(wv3_scale(direction, lean * (0.5f * LEG_FOLLOWS_SOLE)), wf_splat(1)));
}

/* `goal` is from the hip. `sole` is the turn of the foothold from rest: an upright leg's knee follows its
 * toes. */
static inline void solve_leg(const Leg *leg, WVec3 goal, Wide curl, WQuat sole, LegSolution *solution) {
    WVec3 aim = wv3_splat(leg->aim), span = wv3_splat(leg->joints[0].bone);
    /* A goal that passes close by the hip would whip the leg round, so it is pushed out along the rest line.
     */
    Wide length = wv3_length(goal), crowding = wf_max(1.0f - length * (1 / leg->shortest), wf_splat(0));
    WVec3 direction = wv3_unit_or(wv3_add_scaled(goal, aim, 2 * leg->shortest * crowding * crowding), aim);
    WQuat below_hip = wq_identity();
    if (leg->count > 1) {
        /* Worked at about unit length, since its squares are squared. */
        Wide distance = wf_min(soften_fold(leg, length), wf_splat(leg->reach)),
             unit = wf_splat(1 / leg->reach);
        if (leg->count > 2)
            fold_minor_joints(leg, distance, curl, solution);
        WQuat above, below;
        WVec3 upper = leg_span(leg, solution, 0, leg->knee, &above);
        WVec3 lower = leg_span(leg, solution, leg->knee, leg->count, &below);
        bend_knee(leg, wv3_scale(wq_unrotate(above, upper), unit), wv3_scale(lower, unit), distance * unit,
                  solution);
        WQuat at_knee = wq_mul(above, hinge_turn(solution, leg->knee, leg->joints[leg->knee].hinge));
        span = wv3_add(upper, wq_rotate(at_knee, lower));
        below_hip = wq_mul(at_knee, below);
    }
    WQuat swing = leg->sprawled ? sprawled_swing(leg, direction)
                                : wq_nlerp(wq_identity(), wq_twist(sole, wv3_splat(leg->up)),
                                           wf_splat(LEG_FOLLOWS_SOLE));
    WQuat to_rest_line = wq_arc(wv3_unit_or(span, aim), aim);
    solution->hip_turn = wq_mul(wq_arc(wq_rotate(swing, aim), direction), wq_mul(swing, to_rest_line));
    if (leg->sprawled)
        solution->hip_turn = wq_mul(sprawled_lean(leg, direction, sole), solution->hip_turn);
    solution->last_turn = wq_mul(solution->hip_turn, below_hip);
    solution->end = wv3_scale(direction, wv3_length(span));
}

#endif
