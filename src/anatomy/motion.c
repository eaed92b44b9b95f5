#include "anatomy/motion.h"

enum { MOST_TRANSFORMS = 1000000 };

bool sn_motion_sample(Motion *motion, const SinewSkeleton *skeleton, const SinewClip *clip, Arena *arena) {
    size_t joints = (size_t)skeleton->joint_count;
    int count = !clip ? 0 : clip->duration > 0 ? i_min(SN_MOTION_FRAMES, MOST_TRANSFORMS / (int)joints) : 1;
    *motion = (Motion){skeleton, count, SN_NEW(arena, Transform, joints * (size_t)count),
                       SN_NEW(arena, Matrix, joints * (size_t)count)};
    if (!motion->poses || !motion->models)
        return false;
    for (size_t frame = 0; frame < (size_t)count; frame++) {
        Transform *pose = motion->poses + frame * joints;
        sn_clip_sample(clip, clip->duration * (float)frame / (float)i_max(count - 1, 1), pose, clip->widest);
        sinew_pose_matrices(skeleton, pose, motion->models + frame * joints);
    }
    return true;
}

void sn_motion_mean(const Motion *motion, const bool *chosen, Transform *pose) {
    for (int joint = 0; joint < motion->skeleton->joint_count; joint++) {
        Transform mean = {0};
        float count = 0;
        for (int frame = 0; frame < motion->frame_count; frame++) {
            if (chosen && !chosen[frame])
                continue;
            const Transform *own = &sn_motion_pose(motion, frame)[joint];
            count++;
            mean.translation = v3_lerp(mean.translation, own->translation, 1 / count);
            mean.scale = v3_lerp(mean.scale, own->scale, 1 / count);
            mean.rotation =
                q_add(mean.rotation, q_scale(own->rotation, f_sign(q_dot(mean.rotation, own->rotation))));
        }
        mean.rotation = q_unit(mean.rotation);
        pose[joint] = count > 0 ? mean : motion->skeleton->rest[joint];
    }
}
