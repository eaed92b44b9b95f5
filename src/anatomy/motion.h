/* A clip as a few whole poses, for telling how its skeleton stands. */
#ifndef SN_ANATOMY_MOTION_H
#define SN_ANATOMY_MOTION_H

#include "anatomy/anatomy.h"
#include "pose/clip.h"

/* Evenly spaced from the first frame to the last. The arrays hold one frame's joints after another's. */
typedef struct Motion {
    const SinewSkeleton *skeleton;
    int frame_count;
    Transform *poses;
    Matrix *models;
} Motion;

/* A NULL clip has no frames. False when memory runs out. */
bool sn_motion_sample(Motion *motion, const SinewSkeleton *skeleton, const SinewClip *clip, Arena *arena);

static inline const Transform *sn_motion_pose(const Motion *motion, int frame) {
    return motion->poses + (size_t)frame * (size_t)motion->skeleton->joint_count;
}

static inline const Matrix *sn_motion_model(const Motion *motion, int frame) {
    return motion->models + (size_t)frame * (size_t)motion->skeleton->joint_count;
}

/* Each joint's mean transform over the chosen frames, or over all for NULL. */
void sn_motion_mean(const Motion *motion, const bool *chosen, Transform *pose);

/* t_pose.c: gives `posed`, from sn_skeleton_posed, a T-pose that is worked out from how a person's joints
 * move. False, with the pose unchanged, when the tags are not a person's. */
bool sn_derive_t_pose(SinewSkeleton *posed, const Motion *motion, const TagList *tags);

enum { SN_MOTION_FRAMES = 240 };

#endif
