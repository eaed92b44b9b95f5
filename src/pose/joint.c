#include "pose/joint.h"

#include "base/error.h"
#include "math/float_mode.h"
#include "math/placement.h"

#include <sinew/blend.h>

bool sn_check_joint(const SinewSkeleton *skeleton, int joint, SinewError *error) {
    return (joint >= 0 && joint < skeleton->joint_count) ||
           sn_fail(error, SINEW_ERROR_INPUT, "there is no joint %d; the skeleton's are 0 to %d", joint,
                   skeleton->joint_count - 1);
}

Matrix sn_joint_matrix(const SinewSkeleton *skeleton, const Transform *pose, int joint) {
    Matrix matrix = m_identity();
    for (; joint >= 0; joint = skeleton->parents[joint]) {
        Matrix local = m_from_transform(&pose[joint]);
        matrix = m_mul(&local, &matrix);
    }
    return matrix;
}

Transform sn_joint_placed(const SinewSkeleton *skeleton, const Transform *pose, int joint, Vec3 position,
                          Quat rotation) {
    Matrix parent = sn_joint_matrix(skeleton, pose, skeleton->parents[joint]), inward = m_inverse(&parent);
    Matrix wanted = m_rigid(rotation, position), local = m_mul(&inward, &wanted);
    /* A joint that mirrors itself shows a half turn of its own. */
    Matrix own = m_from_transform(&(Transform){v3_zero(), q_identity(), pose[joint].scale});
    return (Transform){local.origin, q_mul(m_rotation(&local), q_inverse(m_rotation(&own))),
                       pose[joint].scale};
}

SinewPlacement sinew_joint_placement(const SinewPlacement *root, const SinewMatrix *matrix) {
    FloatMode host = sn_float_mode_enter();
    SinewPlacement placement = {placement_to_world(root, matrix->origin),
                                q_unit(q_mul(root->rotation, m_rotation(matrix))),
                                root->scale * v3_length(matrix->x)};
    sn_float_mode_leave(host);
    return placement;
}

SinewVelocity sinew_joint_velocity(const SinewPlacement *before, const SinewPlacement *after,
                                   float delta_time) {
    FloatMode host = sn_float_mode_enter();
    float rate = delta_time > 0 ? 1 / delta_time : 0;
    SinewVelocity velocity = {
        v3_scale(point_sub(after->position, before->position), rate),
        v3_scale(q_to_turn(q_mul(after->rotation, q_inverse(before->rotation))), rate * SN_DEGREES)};
    sn_float_mode_leave(host);
    return velocity;
}

bool sinew_pose_place(const SinewSkeleton *skeleton, SinewTransform *pose, const SinewPlacement *root,
                      int joint, const SinewPlacement *placement, SinewError *error) {
    if (!sn_check_joint(skeleton, joint, error))
        return false;
    FloatMode host = sn_float_mode_enter();
    Transform placed = sn_joint_placed(skeleton, pose, joint, placement_to_local(root, placement->position),
                                       q_unit(q_mul(q_inverse(root->rotation), placement->rotation)));
    bool valid = placement_valid(root) && q_finite(placement->rotation) && transform_finite(&placed);
    sn_float_mode_leave(host);
    if (valid)
        pose[joint] = placed;
    return valid || sn_fail(error, SINEW_ERROR_INPUT,
                            "the placement of joint \"%s\" (#%d), the root or the pose is not finite",
                            skeleton->names[joint], joint);
}
