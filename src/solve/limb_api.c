/* The stateless calls for limbs. */
#include "base/error.h"
#include "math/float_mode.h"
#include "solve/limb.h"
#include "solve/limb_plain.h"
#include "solve/narrow.h"

typedef struct Request {
    SinewLimb given;
    SinewLimbGoal goal;
    Limb limb;
    JointLimit limits[3];
} Request;

SinewLimbGoal sinew_limb_goal_default(void) {
    return (SinewLimbGoal){.size = sizeof(SinewLimbGoal), .rotation = {0, 0, 0, 1}, .weight = 1};
}

static bool read_limits(Request *request, SinewError *error) {
    Limb *limb = &request->limb;
    const int joints[] = {0, limb->middle, limb->count - 1};
    for (int i = 0; i < 3; i++)
        if (!sn_limit_compile(&request->limits[i], &request->given.limits[joints[i]], error))
            return sn_error_prefix(error, "limits[%d]", joints[i]);
    limb->root_limit = &request->limits[0];
    limb->middle_limit = &request->limits[1];
    limb->tip_limit = &request->limits[2];
    if (limb->middle_limit->kind == JOINT_HINGE)
        sn_limb_find_hinge(limb, request->given.joints, v3_zero(), false);
    return true;
}

static bool read_request(Request *request, const SinewLimb *limb, const SinewLimbGoal *goal,
                         SinewError *error) {
    SinewLimb *given = &request->given;
    *given = (SinewLimb){0};
    request->goal = sinew_limb_goal_default();
    if (!sn_read_sized(given, sizeof *given, limb, SN_SIZE_THROUGH(SinewLimb, limits), "SinewLimb", error) ||
        !sn_read_sized(&request->goal, sizeof request->goal, goal, SN_SIZE_THROUGH(SinewLimbGoal, stretch),
                       "SinewLimbGoal", error))
        return false;
    int count = given->joint_count;
    if (count < 3 || count > SN_LIMB_JOINTS)
        return sn_fail(error, SINEW_ERROR_INPUT, "a limb has 3 to %d joints, not %d; use sinew_chain_solve",
                       SN_LIMB_JOINTS, count);
    if (given->middle < 0 || given->middle > count - 2)
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "the limb's middle is %d; give 1 to %d, or 0 to have it found", given->middle,
                       count - 2);
    if (!sn_check_joints(given->joints, count, "joints", error) ||
        !sn_check_point(given->hinge, "the hinge", error))
        return false;
    bool trusted = v3_dot(given->hinge, given->hinge) > SN_TINY;
    request->limb =
        (Limb){.count = count,
               .middle = given->middle ? given->middle : sn_limb_find_middle(given->joints, count),
               .hinge = trusted ? given->hinge : v3(1, 0, 0),
               .hinge_trusted = trusted};
    return !given->limits || read_limits(request, error);
}

static bool check_goal(const SinewLimbGoal *goal, SinewError *error) {
    if (!(goal->stretch >= 0 && goal->stretch <= 100))
        return sn_fail(error, SINEW_ERROR_INPUT, "stretch must be from 0 to 100");
    return sn_check_point(goal->target, "the target", error) && sn_check_pole(&goal->pole, error) &&
           sn_check_share(goal->weight, "weight", error) && sn_check_share(goal->soften, "soften", error) &&
           sn_check_share(goal->rotation_weight, "rotation_weight", error) &&
           (goal->rotation_weight == 0 || sn_check_rotation(goal->rotation, "the goal's rotation", error));
}

static SinewMiss measure(const Request *request, const WTransform *joints, const WLimbGoal *goal) {
    int count = request->limb.count;
    float distance = wv3_distance(wrun_tip(joints, count), goal->target), angle = 0;
    if (goal->rotation_weight > 0) {
        WMatrix tip = wrun_matrix(joints, count);
        angle = wq_angle_between(wm_rotation(&tip), goal->rotation);
    }
    /* The span is never more than the length, and far cheaper. */
    bool near = distance <= SN_REACHED * wv3_distance(goal->target, joints[0].translation) ||
                distance <= SN_REACHED * sn_run_length(request->given.joints, count);
    return (SinewMiss){distance, angle * SN_DEGREES, near && angle <= SN_REACHED};
}

/* One that is `solved` already is only measured. */
static bool solve(const Request *request, bool solved, SinewMiss *miss, SinewError *error) {
    const SinewLimbGoal *given = &request->goal;
    WLimbGoal goal = {wv3_splat(given->target),
                      widen_pole(&given->pole),
                      wq_splat(given->rotation),
                      given->weight,
                      given->rotation_weight,
                      given->soften,
                      given->stretch};
    if (goal.rotation_weight > 0)
        goal.rotation = wq_unit(goal.rotation);
    WTransform joints[SN_LIMB_JOINTS];
    int count = request->limb.count;
    for (int j = 0; j < count; j++)
        joints[j] = widen(&request->given.joints[j]);
    if (!solved) {
        sn_limb_solve_w1(&request->limb, joints, &goal);
        if (!isfinite(joints[0].rotation.w + joints[count - 1].translation.x))
            return sn_fail(error, SINEW_ERROR_LIMIT, "the limb's scales multiply to more than a float holds");
        for (int j = 0; j < count; j++)
            request->given.joints[j] = narrow(&joints[j]);
    }
    if (miss)
        *miss = measure(request, joints, &goal);
    return true;
}

bool sinew_limb_solve(const SinewLimb *limb, const SinewLimbGoal *goal, SinewMiss *miss, SinewError *error) {
    FloatMode host = sn_float_mode_enter();
    Request request;
    bool solved = sn_limb_solve_plain(limb, goal);
    bool done =
        (solved && !miss) || (read_request(&request, limb, goal, error) && check_goal(&request.goal, error) &&
                              solve(&request, solved, miss, error));
    sn_float_mode_leave(host);
    return done;
}

static Matrix run_matrix(const Transform *joints, int count) {
    Matrix matrix = m_from_transform(&joints[0]);
    for (int j = 1; j < count; j++) {
        Matrix local = m_from_transform(&joints[j]);
        matrix = m_mul(&matrix, &local);
    }
    return matrix;
}

static bool match(const Request *request, SinewLimbGoal *goal, SinewError *error) {
    SinewPole pole = {goal->pole.mode ? goal->pole.mode : SINEW_POLE_POINT, v3_zero(), goal->pole.angle};
    if (!sn_check_pole(&pole, error) || !sn_check_share(goal->soften, "soften", error))
        return false;
    const Transform *joints = request->given.joints;
    Matrix tip = run_matrix(joints, request->limb.count);
    LimbMatch found = sn_limb_match(&request->limb, joints, wv3_lane(widen_pole(&pole).facing, 0),
                                    goal->stretch > 0 ? 0 : goal->soften);
    pole.position = found.pole;
    goal->target = found.target;
    goal->rotation = m_rotation(&tip);
    goal->pole = pole;
    return true;
}

bool sinew_limb_match(const SinewLimb *limb, SinewLimbGoal *goal, SinewError *error) {
    FloatMode host = sn_float_mode_enter();
    Request request;
    bool done = read_request(&request, limb, goal, error) && match(&request, goal, error);
    sn_float_mode_leave(host);
    return done;
}

static bool pole_angle(const Transform *joints, int count, Vec3 pole, float *degrees, SinewError *error) {
    WTransform root = widen(&joints[0]);
    Vec3 span = v3_sub(run_matrix(joints, count).origin, joints[0].translation);
    if (v3_length(span) <= 1e-6f * sn_run_length(joints, count))
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "the tip is on the root, so the chain has no line to turn about");
    WVec3 chord = wv3_unit(wpole_to_root_axes(&root, wv3_splat(span)));
    WVec3 toward = wpole_to_root_axes(&root, wv3_sub(wv3_splat(pole), root.translation));
    WVec3 across = waim_across(toward, chord, wv3_zero());
    if (wv3_dot(across, across) == 0)
        return sn_fail(
            error, SINEW_ERROR_INPUT,
            "the pole is on the line from the root to the tip; move it out to the side of the bend");
    /* Slide the pole along the chord into the root's XZ plane. */
    WVec3 slid = wv3_sub(wv3_scale(across, f_abs(chord.y)), wv3_scale(chord, across.y * f_sign(chord.y)));
    if (f_abs(chord.y) < 1e-4f) {
        if (f_abs(across.y) > 1e-4f)
            return sn_fail(error, SINEW_ERROR_INPUT,
                           "no pole angle keeps this pose, since the root's Y axis is at right angles to the "
                           "chain; leave the angle out, or in a rig give \"pole_angle\": \"rest\"");
        slid = across;
    }
    *degrees = f_atan2(slid.z, slid.x) * SN_DEGREES;
    return true;
}

bool sinew_pole_angle(const SinewTransform *joints, int joint_count, SinewVec3 pole, float *degrees,
                      SinewError *error) {
    if (joint_count < 2 || !degrees)
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "a pole angle needs two or more joints, and a place for the result");
    FloatMode host = sn_float_mode_enter();
    bool done = sn_check_joints(joints, joint_count, "joints", error) &&
                sn_check_point(pole, "the pole", error) &&
                pole_angle(joints, joint_count, pole, degrees, error);
    sn_float_mode_leave(host);
    return done;
}
