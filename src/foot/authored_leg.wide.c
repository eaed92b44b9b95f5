#include "foot/authored_leg.h"

#include "foot/leg_solve.h"
#include "processor/frames.h"

/* The sine of a bend that shows its own plane. A straighter joint leans towards the hinge that it has at
 * rest. */
#define CLEAR_BEND 0.15f
#define FURTHEST_FOLD 0.6f /* of the length that the pose has: a leg can always get this short */

/* `inward` leads from model space to that of the hip's parent, and `parents` from each joint's parent to
 * that. */
static void read_pose(Tick *tick, const Leg *leg, const AuthoredLeg *job, const WMatrix *inward,
                      WMatrix *parents, LegPose *pose) {
    WVec3 hip = tick_translation(tick, leg->joints[0].joint), from = hip;
    pose->count = job->count;
    pose->authored = true;
    for (int i = 0; i < job->count; i++) {
        WVec3 to = wm_point(inward, i + 1 < job->count ? tick_model(tick, leg->joints[i + 1].joint)->origin
                                                       : job->end);
        pose->bones[i] = wv3_sub(to, from);
        from = to;
        if (i == 0)
            continue;
        parents[i] = wm_mul(inward, tick_parent_model(tick, leg->joints[i].joint));
        WVec3 hinge = wv3_scale(wv3_unit(wm_vector(&parents[i], wv3_splat(leg->joints[i].local_hinge))),
                                wf_sign(wm_determinant(&parents[i])));
        WVec3 bend = wv3_cross(wv3_unit(pose->bones[i - 1]), wv3_unit(pose->bones[i]));
        if (i == leg->knee && job->knee_side) {
            Wide side = wv3_dot(bend, hinge);
            *job->knee_side = wf_select(wf_abs(side) > CLEAR_BEND, side, *job->knee_side);
            hinge = wv3_scale(hinge, wf_sign(*job->knee_side));
        }
        /* Another joint turns by as much as it is bent, so it needs no plane when straight. */
        bool needs_plane = i == leg->knee || i == leg->wrist;
        Wide lacking = needs_plane ? wf_max(CLEAR_BEND - wv3_dot(bend, hinge), wf_splat(0)) : wf_splat(0);
        pose->hinges[i] = wv3_unit_or(wv3_add_scaled(bend, hinge, lacking), hinge);
        pose->agreements[i] = wv3_dot(pose->hinges[i], hinge);
    }
    WVec3 line = wv3_sub(from, hip);
    pose->length = wv3_length(line);
    pose->aim = wv3_unit_or(line, wv3_splat(leg->aim));
    pose->outward = wv3_unit_or(wv3_reject(pose->aim, wv3_splat(leg->up)), wv3_splat(leg->outward));
    pose->shortest = wf_clamp(pose->length * FURTHEST_FOLD, wf_splat(SN_TINY), wf_splat(leg->shortest));
    pose->tightest = pose->shortest * (leg->tightest / leg->shortest);
}

WVec3 WIDE(sn_bend_authored_leg)(Tick *tick, const Leg *leg, const AuthoredLeg *job, WQuat *turn) {
    int hip = leg->joints[0].joint;
    WMatrix girdle = *tick_parent_model(tick, hip), inward = wm_inverse(&girdle), parents[SN_MAX_LEG_JOINTS];
    LegPose pose;
    read_pose(tick, leg, job, &inward, parents, &pose);
    WVec3 way = wv3_sub(job->goal, tick_model(tick, hip)->origin), goal = wm_vector(&inward, way);
    pose.reach = job->reach * wv3_length(goal) / wf_max(wv3_length(way), wf_splat(SN_TINY));
    LegSolution solution;
    solve_leg(leg, &pose, goal, job->curl, turn_within(&girdle, job->sole), &solution);
    for (int i = 0; i < job->count; i++) {
        int joint = leg->joints[i].joint;
        WQuat local =
            i == 0 ? solution.hip_turn : turn_within(&parents[i], hinge_turn(&solution, i, pose.hinges[i]));
        tick_write_rotation(tick, joint, wq_unit(wq_mul(local, tick_rotation(tick, joint))));
    }
    *turn = turn_within(&inward, solution.last_turn);
    return wm_point(&girdle, wv3_add(tick_translation(tick, hip), solution.end));
}
