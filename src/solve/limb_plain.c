/* Most limbs are two bones without scale or limits. They need no matrix, and are solved in the root's axes.
 */
#include "solve/limb_plain.h"

#include "solve/narrow.h"
#include "solve/two_bone.h"

SN_INLINE bool is_rigid(const Transform *joint) {
    return joint->scale.x == 1 && joint->scale.y == 1 && joint->scale.z == 1 &&
           f_abs(q_dot(joint->rotation, joint->rotation) - 1) < 1e-6f;
}

/* wtwo_bone in half the work, for a limb that is clearly bent and a pole that is clearly off its line. The
 * sides of the triangle then give every length, and nothing needs a fallback. */
SN_INLINE bool turn_clear_limb(Vec3 upper, Vec3 lower, Vec3 target, Vec3 pole, WTwoBoneTurns *turns) {
    Vec3 hinge = v3_cross(upper, lower), normal = v3_cross(target, pole);
    float a = v3_length(upper), b = v3_length(lower), distance = v3_length(target);
    float area = v3_length(hinge), normal_length = v3_length(normal), product = a * b;
    float sum = a + b, gap = a - b, span = f_clamp(distance, f_abs(gap), sum);
    if (!(area > SN_OVERSTRETCH_SINE * product && product > 1e-6f && product < 1e6f && span > 0.05f * sum &&
          normal_length > f_max(0.01f * distance * v3_length(pole), 1e-10f) && normal_length < 1e12f))
        return false;
    /* In proportion to the sine and the cosine of half the bend: as wanted, and (area, cosine_now) as it is.
     */
    float shut = (span - gap) * (span + gap);
    float sine = f_sqrt((sum - span) * (sum + span)), cosine = f_sqrt(shut);
    float cosine_now = product + v3_dot(upper, lower);
    hinge = v3_scale(hinge, 1 / area);
    turns->middle = wq_splat(
        q_make(v3_scale(hinge, sine * cosine_now - cosine * area), cosine * cosine_now + sine * area));

    Vec3 inward = v3_cross(hinge, upper), aim = v3_scale(target, 1 / distance);
    float scale = 1 / (2 * a * a * span), along = (2 * a * gap + shut) * scale,
          across = sine * cosine * scale;
    turns->root = waim_frame(wv3_splat(v3_add_scaled(v3_scale(upper, along), inward, across)),
                             wv3_splat(v3_add_scaled(v3_scale(upper, across), inward, -along)),
                             wv3_splat(aim), wv3_splat(v3_scale(v3_cross(normal, aim), 1 / normal_length)));
    return true;
}

static float size_of(Vec3 a) {
    return f_abs(a.x) + f_abs(a.y) + f_abs(a.z);
}

/* Whatever passes this would pass the full checks too. */
static bool is_plain(const SinewLimb *limb, const SinewLimbGoal *goal) {
    if (!limb || !goal || limb->size != sizeof *limb || goal->size != sizeof *goal || !limb->joints ||
        limb->joint_count != 3 || (unsigned)limb->middle > 1 || limb->limits)
        return false;
    const Transform *joints = limb->joints;
    bool has_pole = goal->pole.mode == SINEW_POLE_POINT;
    float size = size_of(joints[0].translation) + size_of(joints[1].translation) +
                 size_of(joints[2].translation) + size_of(limb->hinge) + size_of(goal->target) +
                 (has_pole ? size_of(goal->pole.position) : 0);
    return size < SN_FARTHEST && (has_pole || goal->pole.mode == SINEW_POLE_NONE) && goal->weight == 1 &&
           goal->rotation_weight == 0 && goal->soften == 0 && goal->stretch == 0 && is_rigid(&joints[0]) &&
           is_rigid(&joints[1]) && is_rigid(&joints[2]);
}

bool sn_limb_solve_plain(const SinewLimb *limb, const SinewLimbGoal *goal) {
    if (!is_plain(limb, goal))
        return false;
    Transform *joints = limb->joints;
    bool trusted = v3_dot(limb->hinge, limb->hinge) > SN_TINY;
    Quat root = joints[0].rotation, middle = joints[1].rotation;
    Vec3 lower = q_rotate(middle, joints[2].translation), span = v3_add(joints[1].translation, lower);
    if (!(v3_dot(span, span) > SN_TINY))
        return false;
    Vec3 target = q_unrotate(root, v3_sub(goal->target, joints[0].translation)), pole = v3_zero();
    if (goal->pole.mode == SINEW_POLE_POINT)
        pole = q_unrotate(root, v3_sub(goal->pole.position, joints[0].translation));
    WTwoBoneTurns turns;
    if (!turn_clear_limb(joints[1].translation, lower, target, pole, &turns))
        turns = wtwo_bone(wv3_splat(joints[1].translation), wv3_splat(lower), wv3_splat(target),
                          wv3_splat(pole), wv3_splat(trusted ? limb->hinge : v3(1, 0, 0)), trusted);
    joints[0].rotation = q_unit(q_mul(root, wq_lane(turns.root, 0)));
    joints[1].rotation = q_unit(q_mul(wq_lane(turns.middle, 0), middle));
    return true;
}
