/* One joint of a pose, in model space. */
#ifndef SN_POSE_JOINT_H
#define SN_POSE_JOINT_H

#include "pose/skeleton.h"

bool sn_check_joint(const SinewSkeleton *skeleton, int joint, SinewError *error);
/* The identity for -1. */
Matrix sn_joint_matrix(const SinewSkeleton *skeleton, const Transform *pose, int joint);
/* The local transform that gives a joint this position and, as m_rotation measures it, this rotation. */
Transform sn_joint_placed(const SinewSkeleton *skeleton, const Transform *pose, int joint, Vec3 position,
                          Quat rotation);

#endif
