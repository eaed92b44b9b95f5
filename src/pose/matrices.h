/* One pose's matrices, with the lanes spent on its own joints. Every width gives the bits of m_mul. */
#ifndef SN_POSE_MATRICES_H
#define SN_POSE_MATRICES_H

#include "math/widths.h"
#include "pose/skeleton.h"

#include <sinew/character.h>

static inline int sn_skin_joint(const SinewSkin *skin, int index) {
    return skin->joints ? skin->joints[index] : index;
}

static inline size_t sn_matrices_scratch_size(const SinewSkeleton *skeleton) {
    return (size_t)skeleton->joint_count * sizeof(float[16]) +
           sn_align((size_t)skeleton->joint_count, SN_MAX_WIDTH) * sizeof(Matrix);
}

/* What is wanted of a pose. Either may be NULL. */
typedef struct MatrixOutputs {
    Matrix *matrices;
    const SinewSkin *skin;
    void *skin_matrices;
} MatrixOutputs;

/* `scratch` is aligned to 64 bytes. */
typedef void PoseMatrices(const SinewSkeleton *skeleton, const Transform *pose, const MatrixOutputs *outputs,
                          void *scratch);
PoseMatrices SN_EACH_WIDTH(sn_pose_matrices);

#endif
