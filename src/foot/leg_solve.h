/* Bends a leg of any number of bones to a goal, exactly and in one pass. The lesser joints fold in proportion
 * to their bends, the knee then sets the length by the law of cosines, and the whole is aimed. It starts from
 * the rest pose or from an authored one. All is in the space of the hip's parent. */
#ifndef SN_FOOT_LEG_SOLVE_H
#define SN_FOOT_LEG_SOLVE_H

#include "foot/leg.h"
#include "math/wide.h"

#define LEG_FOLLOWS_SOLE 0.7f /* the share of a foothold's turn that the knee takes */
/* The share of a leg's shortening that a wrist takes: as the foot curls in the air, and under a deep fold.
 * That begins at a sixth of the leg's length, and is whole at a half. */
#define WRIST_CURL_SHARE 0.6f
#define WRIST_BUCKLE_SHARE 0.5f
#define WRIST_BUCKLE_RATE 3.0f
#define WRIST_BUCKLE_START 0.5f
#define WRIST_ONSET 0.03f    /* of the leg's length: it takes little of a shortening less than this */
#define STRAIGHT_SLACK 0.02f /* likewise: bends do not grow without limit as a straight leg shortens */
#define COS_TIGHTEST_KNEE (-0.97f)
#define COS_STRAIGHTEST_KNEE 0.99f
#define KNEE_SOFTNESS 0.1f /* in that cosine */
#define SWING_FOLD_SOFTNESS \
    0.5f /* a foot in the air need not be exact, so its leg eases into a fold this much sooner */
#define MOST_TWIST 0.45f    /* the sine of half of the furthest that it then turns */
#define FOLD_SOFTNESS 0.45f /* radians, over which a lesser joint eases into its tightest */
#define LEAST_OUTWARD 0.35f /* of a sprawled leg's direction, for its swing */
#define LEAST_ALONG \
    0.2f /* the cosine of the widest that it turns from its line; another goes to a right angle */

/* What the solve starts from. */
typedef struct LegPose {
    int count;
    bool authored;
    WVec3 bones[SN_MAX_LEG_JOINTS], hinges[SN_MAX_LEG_JOINTS];
    Wide agreements[SN_MAX_LEG_JOINTS]; /* when authored: the cosine from each hinge to that at rest */
    WVec3 aim, outward;                 /* the unit line from hip to end, and its unit part that is level */
    Wide length;                        /* of that line, when authored */
    Wide reach, shortest, tightest;     /* as a Leg has them */
} LegPose;

typedef struct LegSolution {
    Wide sines[SN_MAX_LEG_JOINTS],
        cosines[SN_MAX_LEG_JOINTS]; /* of half of each hinge's turn from the pose */
    WQuat hip_turn, last_turn;      /* of the first and last bones, from the pose */
    WVec3 end;                      /* from the hip */
} LegSolution;

SN_INLINE void rest_leg_pose(const Leg *leg, LegPose *pose) {
    pose->count = leg->count;
    pose->authored = false;
    for (int i = 0; i < leg->count; i++) {
        pose->bones[i] = wv3_splat(leg->joints[i].bone);
        pose->hinges[i] = wv3_splat(leg->joints[i].hinge);
    }
    pose->aim = wv3_splat(leg->aim);
    pose->outward = wv3_splat(leg->outward);
    pose->reach = wf_splat(leg->reach);
    pose->shortest = wf_splat(leg->shortest);
    pose->tightest = wf_splat(leg->tightest);
}

SN_INLINE WQuat hinge_turn(const LegSolution *solution, int index, WVec3 hinge) {
    return wq_make(wv3_scale(hinge, solution->sines[index]), solution->cosines[index]);
}

/* Nears `most` ever more slowly over the last `width`, since a knee would snap as it got there. */
static inline Wide soften_limit(Wide value, Wide most, Wide width) {
    Wide overlap = wf_max(width - wf_abs(value - most), wf_splat(0));
    return wf_min(value, most) - overlap * overlap / wf_max(4.0f * width, wf_splat(SN_TINY));
}

/* How much of the shortening from `unfolded` to `distance` the wrist takes. */
static inline Wide wrist_shortening(const Leg *leg, Wide unfolded, Wide distance, Wide curl) {
    Wide slack = wf_max(unfolded - distance, wf_splat(0)),
         depth = wf_max(leg->natural - distance, wf_splat(0));
    Wide share = wf_max(curl * WRIST_CURL_SHARE,
                        WRIST_BUCKLE_SHARE *
                            wf_smoothstep(depth * (WRIST_BUCKLE_RATE / leg->natural) - WRIST_BUCKLE_START));
    return share * slack * slack / (slack + WRIST_ONSET * leg->natural);
}

/* The length that a leg lacks grows with the square of its bends, so they go with the root of it. */
static inline void fold_from_rest(const Leg *leg, Wide distance, Wide curl, LegSolution *solution) {
    Wide wrist_bend = wf_splat(0);
    if (leg->wrist) {
        Wide taken = wrist_shortening(leg, wf_splat(leg->natural), distance, curl);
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
        Wide bend = soften_limit(fold * joint->bend, wf_splat(joint->most_bend),
                                 wf_splat(f_min(joint->most_bend - joint->bend, FOLD_SOFTNESS)));
        if (i == leg->wrist)
            bend = wf_min(bend, wf_splat(joint->bend)) + wrist_bend;
        wf_sincos((bend - joint->rest_bend) * 0.5f, &solution->sines[i], &solution->cosines[i]);
    }
}

/* The same law, measured from the bends that an authored pose has. At its own length nothing turns. */
static inline void fold_from_pose(const Leg *leg, const LegPose *pose, Wide distance, Wide curl,
                                  LegSolution *solution) {
    Wide straight = wf_splat(0), taken = wf_splat(0);
    for (int i = 0; i < pose->count; i++)
        straight += wv3_length(pose->bones[i]) * (1 + STRAIGHT_SLACK);
    if (leg->wrist && leg->wrist < pose->count)
        taken = wrist_shortening(leg, pose->length, distance, curl);
    Wide fold =
        wf_safe_sqrt((straight - distance - taken) / wf_max(straight - pose->length, wf_splat(SN_TINY)));
    fold = wf_max(fold, wf_splat(SN_LEAST_FOLD));
    for (int i = 1; i < pose->count; i++) {
        if (i == leg->knee)
            continue;
        Wide was = wf_max(wv3_angle_about(pose->bones[i - 1], pose->bones[i], pose->hinges[i]), wf_splat(0));
        /* One that the pose bends the wrong way is bent no further. */
        Wide bend = was * wf_min(fold, 1.0f + (fold - 1.0f) *
                                                  wf_clamp(pose->agreements[i], wf_splat(0), wf_splat(1)));
        if (i == leg->wrist)
            bend = wf_sqrt(bend * bend + taken * (2 / leg->wrist_arm));
        bend = wf_min(bend, wf_max(was, wf_splat(leg->sprawled ? leg->joints[i].most_bend : SN_MOST_BEND)));
        wf_sincos((bend - was) * 0.5f, &solution->sines[i], &solution->cosines[i]);
    }
}

/* From joint `first` to joint `last`, as the first sees it. `turn` is that of the last bone in between. */
static inline WVec3 leg_span(const LegPose *pose, const LegSolution *solution, int first, int last,
                             WQuat *turn) {
    WVec3 span = pose->bones[first];
    *turn = wq_identity();
    for (int i = first + 1; i < last; i++) {
        WQuat hinge = hinge_turn(solution, i, pose->hinges[i]);
        *turn = i == first + 1 ? hinge : wq_mul(*turn, hinge);
        span = wv3_add(span, wq_rotate(*turn, pose->bones[i]));
    }
    return span;
}

/* Turns the knee until `upper` and `lower` together are `distance` long, by the law of cosines on their parts
 * across the hinge. With `soft` it stops short of straight, which the lesser joints may not have left room
 * for. */
static inline void bend_knee(int knee, WVec3 hinge, WVec3 upper, WVec3 lower, Wide distance, bool soft,
                             LegSolution *solution) {
    Wide along = wv3_dot(upper, hinge) * wv3_dot(lower, hinge);
    Wide cos_now = wv3_dot(upper, lower) - along, sin_now = wv3_dot(wv3_cross(upper, lower), hinge);
    Wide squared = cos_now * cos_now + sin_now * sin_now, size = wf_sqrt(squared);
    Wide cos_wanted = (distance * distance - wv3_dot(upper, upper) - wv3_dot(lower, lower)) * 0.5f - along;
    if (soft) {
        Wide most = wf_max(cos_now, size * COS_STRAIGHTEST_KNEE);
        cos_wanted = soften_limit(cos_wanted, most, wf_min(most - cos_now, size * KNEE_SOFTNESS));
    }
    cos_wanted = wf_clamp(cos_wanted, size * COS_TIGHTEST_KNEE, size);
    Wide sin_wanted = wf_safe_sqrt((size - cos_wanted) * (size + cos_wanted));
    Wide half_cos = squared + cos_wanted * cos_now + sin_wanted * sin_now;
    Wide half_sin = sin_wanted * cos_now - cos_wanted * sin_now;
    Wide length = wf_sqrt(half_cos * half_cos + half_sin * half_sin);
    /* From the wrong side it turns forward, even by more than half a turn. */
    length = wf_select(sin_now < 0.0f, length * wf_sign(half_sin), length);
    WideMask sound = wf_abs(length) > 1e-6f * squared;
    solution->cosines[knee] = wf_select(sound, half_cos / length, wf_splat(1));
    solution->sines[knee] = wf_select(sound, half_sin / length, wf_splat(0));
}

/* The lines that meet at a knee are not its own bones, which would cross before those did. */
static inline void stop_knee(const Leg *leg, const LegPose *pose, LegSolution *solution) {
    int knee = leg->knee;
    Wide bend = pose->authored ? wv3_angle_about(pose->bones[knee - 1], pose->bones[knee], pose->hinges[knee])
                               : wf_splat(leg->joints[knee].rest_bend);
    Wide sine, cosine;
    wf_sincos(0.5f * wf_max(leg->most_knee_bend - bend, wf_splat(0)), &sine, &cosine);
    WideMask past = wf_select(solution->sines[knee] > 0.0f, solution->cosines[knee], wf_splat(1)) < cosine;
    solution->sines[knee] = wf_select(past, sine, solution->sines[knee]);
    solution->cosines[knee] = wf_select(past, cosine, solution->cosines[knee]);
}

/* The turn of an upright leg about its own length, as its foothold's is, within a hip's range. */
static inline WQuat upright_swing(const Leg *leg, WQuat sole) {
    WVec3 up = wv3_splat(leg->up);
    Wide sine = wv3_dot(((WVec3){sole.x, sole.y, sole.z}), up) * wf_sign(sole.w), cosine = wf_abs(sole.w);
    Wide size = wf_max(wf_sqrt(sine * sine + cosine * cosine), wf_splat(SN_TINY));
    Wide along = wf_clamp(LEG_FOLLOWS_SOLE * sine / size, wf_splat(-MOST_TWIST), wf_splat(MOST_TWIST));
    return wq_make(wv3_scale(up, along), wf_sqrt(1.0f - along * along));
}

/* A sprawled leg swings about the up axis, so that its knee stays above it. The swing fades as the foot comes
 * under the hip, where it would have no direction. */
static inline WQuat sprawled_swing(const Leg *leg, WVec3 outward, WVec3 direction) {
    WVec3 level = wv3_reject(direction, wv3_splat(leg->up));
    Wide lacking = wf_max(LEAST_OUTWARD - wv3_dot(level, outward), wf_splat(0));
    return wq_arc(outward, wv3_unit(wv3_add_scaled(level, outward, lacking)));
}

/* It also leans about its own line towards the surface's normal, which keeps the shin off an edge. */
static inline WQuat sprawled_lean(const Leg *leg, WVec3 direction, WQuat sole) {
    WVec3 up = wv3_splat(leg->up);
    Wide lean = wv3_dot(wv3_cross(up, wq_rotate(sole, up)), direction);
    return wq_unit(wq_make(wv3_scale(direction, lean * (0.5f * LEG_FOLLOWS_SOLE)), wf_splat(1)));
}

/* Nears the tightest fold ever more slowly, since the knee would snap as it got there. */
static inline Wide soften_fold(const LegPose *pose, Wide length, Wide curl) {
    Wide width = (pose->shortest - pose->tightest) * (1.0f + SWING_FOLD_SOFTNESS * curl),
         from = pose->tightest + width;
    Wide soft = pose->tightest + width * width / wf_max(width + from - length, width);
    return wf_select(length < from, soft, length);
}

/* `goal` is from the hip. `sole` is the turn that the foothold adds to the pose: an upright leg's knee
 * follows its toes. `curl`, from 0 to 1, folds a wrist. */
SN_INLINE void solve_leg(const Leg *leg, const LegPose *pose, WVec3 goal, Wide curl, WQuat sole,
                         LegSolution *solution) {
    WVec3 aim = pose->aim, span = pose->bones[0];
    /* A goal that passes close by the hip would whip the leg round, so it is pushed out along the pose's
     * line. */
    Wide length = wv3_length(goal), crowding = wf_max(1.0f - length * (1.0f / pose->shortest), wf_splat(0));
    /* So is one beyond the hip's range, where the knee would turn inside out. A pose may be there already. */
    WVec3 rest_aim = wv3_splat(leg->aim);
    Wide widest = wf_min(wf_splat(leg->sprawled ? LEAST_ALONG : 0), wv3_dot(aim, rest_aim));
    Wide behind = wf_max(widest * length - wv3_dot(goal, rest_aim), wf_splat(0));
    WVec3 direction = wv3_unit_or(wv3_add_scaled(wv3_add_scaled(goal, rest_aim, behind), aim,
                                                 2.0f * pose->shortest * crowding * crowding),
                                  aim);
    WQuat below_hip = wq_identity();
    if (pose->count > 1) {
        /* Worked at about unit length, since its squares are squared. */
        Wide distance = wf_min(soften_fold(pose, length, curl), pose->reach), unit = wf_splat(1 / leg->reach);
        if (pose->count > 2 && pose->authored)
            fold_from_pose(leg, pose, distance, curl, solution);
        else if (pose->count > 2)
            fold_from_rest(leg, distance, curl, solution);
        WQuat above, below;
        WVec3 upper = leg_span(pose, solution, 0, leg->knee, &above), hinge = pose->hinges[leg->knee];
        WVec3 lower = leg_span(pose, solution, leg->knee, pose->count, &below);
        bend_knee(leg->knee, hinge, wv3_scale(wq_unrotate(above, upper), unit), wv3_scale(lower, unit),
                  distance * unit, pose->authored && pose->count > 2, solution);
        if (pose->count > 2)
            stop_knee(leg, pose, solution);
        WQuat at_knee = wq_mul(above, hinge_turn(solution, leg->knee, hinge));
        span = wv3_add(upper, wq_rotate(at_knee, lower));
        below_hip = wq_mul(at_knee, below);
    }
    WQuat swing = leg->sprawled ? sprawled_swing(leg, pose->outward, direction) : upright_swing(leg, sole);
    WQuat to_line = wq_arc(wv3_unit_or(span, aim), aim);
    solution->hip_turn = wq_mul(wq_arc(wq_rotate(swing, aim), direction), wq_mul(swing, to_line));
    if (leg->sprawled)
        solution->hip_turn = wq_mul(sprawled_lean(leg, direction, sole), solution->hip_turn);
    solution->last_turn = wq_mul(solution->hip_turn, below_hip);
    solution->end = wv3_scale(direction, wv3_length(span));
}

#endif
