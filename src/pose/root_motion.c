/* Moving a root by the travel of a clip's joint, and taking that travel out of the pose. */
#include "base/error.h"
#include "math/float_mode.h"
#include "math/placement.h"
#include "pose/clip.h"
#include "pose/joint.h"

#include <sinew/blend.h>

#define MOST_LOOPS 1e6f /* in one call; beyond this a float has lost the time within a loop */

/* A level move and a turn about the up axis, in model space. */
typedef struct Travel {
    Vec3 move;
    Quat turn;
} Travel;

/* `b`, from where `a` ends. */
static Travel then(Travel a, Travel b) {
    return (Travel){v3_add(a.move, q_rotate(a.turn, b.move)), q_unit(q_mul(a.turn, b.turn))};
}

static Travel undone(Travel a) {
    return (Travel){v3_negate(q_unrotate(a.turn, a.move)), q_inverse(a.turn)};
}

/* What carries the joint from `start`, its matrix at time 0, to where it is at this time. Leaves the clip's
 * pose for that time. */
static Travel travel_at(const SinewRootMotion *motion, const Matrix *start, float time, Transform *pose) {
    const SinewSkeleton *skeleton = motion->clip->skeleton;
    sn_clip_sample(motion->clip, time, pose, motion->clip->widest);
    Matrix now = sn_joint_matrix(skeleton, pose, motion->joint);
    Quat turn = motion->turns ? q_twist(q_mul(m_rotation(&now), q_inverse(m_rotation(start))), skeleton->up)
                              : q_identity();
    return (Travel){v3_reject(v3_sub(now.origin, q_rotate(turn, start->origin)), skeleton->up), turn};
}

static Travel repeated(Travel loop, int count) {
    Travel all = {v3_zero(), q_identity()};
    loop = count < 0 ? undone(loop) : loop;
    for (count = i_max(count, -count); count > 0; count /= 2, loop = then(loop, loop))
        all = count % 2 ? then(all, loop) : all;
    return all;
}

static bool is_moved_by(const SinewClip *clip, int joint) {
    for (int i = 0; i < clip->moving_count; i++) {
        if (clip->displaced[i] == joint)
            return true;
    }
    return false;
}

/* The travel comes out of the topmost joints that the clip moves, not out of those above them, so that the
 * pose blends with one that never travelled. Feet that are not below the hips have travel of their own. */
static void keep_in_place(const SinewRootMotion *motion, Travel travel, Transform *pose) {
    const SinewSkeleton *skeleton = motion->clip->skeleton;
    Travel back = undone(travel);
    for (int rank = 0; rank < skeleton->joint_count; rank++) {
        int joint = skeleton->order[rank];
        if (joint != motion->joint && !is_moved_by(motion->clip, joint))
            continue;
        Matrix model = sn_joint_matrix(skeleton, pose, joint);
        pose[joint] =
            sn_joint_placed(skeleton, pose, joint, v3_add(back.move, q_rotate(back.turn, model.origin)),
                            q_mul(back.turn, m_rotation(&model)));
        rank += skeleton->subtree_size[joint] - 1;
    }
}

bool sinew_root_motion_play(SinewRootMotion *given, float delta_time, SinewPlacement *root,
                            SinewTransform *pose, SinewError *error) {
    SinewRootMotion motion = {0};
    if (!sn_read_sized(&motion, sizeof motion, given, SN_SIZE_THROUGH(SinewRootMotion, time),
                       "SinewRootMotion", error))
        return false;
    if (!motion.clip || !root || !placement_valid(root))
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "root motion needs a clip, and a root that is finite and has a scale");
    const SinewSkeleton *skeleton = motion.clip->skeleton;
    if (!sn_check_joint(skeleton, motion.joint, error))
        return false;
    float duration = motion.clip->duration > 0 ? motion.clip->duration : 1;
    if (!(f_abs(motion.time) + f_abs(delta_time) < MOST_LOOPS * duration))
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "root motion's time and delta_time must be finite, and within a million loops");
    FloatMode host = sn_float_mode_enter();
    float from = motion.time - floorf(motion.time / duration) * duration,
          loops = floorf((from + delta_time) / duration);
    given->time = f_clamp(from + delta_time - loops * duration, 0, duration);
    sn_clip_sample(motion.clip, 0, pose, motion.clip->widest);
    Matrix start = sn_joint_matrix(skeleton, pose, motion.joint);
    Travel step = undone(travel_at(&motion, &start, from, pose));
    if (loops != 0)
        step = then(step, repeated(travel_at(&motion, &start, duration, pose), (int)loops));
    Travel now = travel_at(&motion, &start, given->time, pose);
    step = then(step, now);
    keep_in_place(&motion, now, pose);
    root->position = placement_to_world(root, step.move);
    root->rotation = q_unit(q_mul(root->rotation, step.turn));
    sn_float_mode_leave(host);
    return true;
}
