/* Some captures lay every bone along one axis when no joint is rotated. Such a pose shows no legs, so the
 * nodes get one that stands instead. The channels replace it, and the motion is the same. */
#include "anatomy/neutral.h"
#include "io/bvh/bvh.h"
#include "io/gltf/fields.h"

#include <string.h>

static bool has_channel(const BvhJoint *joint, int kind) {
    for (int axis = 0; axis < 3; axis++)
        if (memchr(joint->channels, kind + axis, joint->channel_count))
            return true;
    return false;
}

static bool set_pose(SinewModel *model, const Transform *pose, SinewError *error) {
    for (int index = 0; index < model->bvh->count; index++) {
        const BvhJoint *joint = &model->bvh->joints[index];
        json_t *node = sn_json_item(model->root, "nodes", index);
        Quat q = pose[index].rotation;
        Vec3 t = pose[index].translation;
        if (!transform_finite(&pose[index]))
            continue;
        if ((has_channel(joint, BVH_ROTATION) &&
             !sn_json_set(node, "rotation", sn_json_floats((float[]){q.x, q.y, q.z, q.w}, 4))) ||
            (has_channel(joint, BVH_POSITION) &&
             !sn_json_set(node, "translation", sn_json_floats((float[]){t.x, t.y, t.z}, 3))))
            return sn_fail_memory(error);
    }
    return true;
}

static bool stand(SinewModel *model, const SinewClip *clip, Arena *arena, SinewError *error) {
    Motion motion;
    Neutral neutral;
    if (!sn_motion_sample(&motion, clip->skeleton, clip, arena))
        return sn_fail_memory(error);
    return sn_neutral_find(&neutral, &(NeutralDef){&motion}, arena, error) &&
           (neutral.rest_stands || neutral.kind == NEUTRAL_REST ||
            set_pose(model, neutral.skeleton.rest, error));
}

bool sn_bvh_stand(SinewModel *model, SinewError *error) {
    /* What else is wrong with the file is reported when it is used. */
    SinewError cause = {SINEW_OK};
    SinewSkeleton *skeleton = sinew_model_create_skeleton(model, &cause);
    SinewClip *clip = skeleton ? sinew_model_create_clip(model, skeleton, NULL, &cause) : NULL;
    Arena arena = sn_arena(model->options.allocator);
    bool done = clip ? stand(model, clip, &arena, error)
                     : cause.status != SINEW_ERROR_MEMORY || sn_fail_memory(error);
    sn_arena_release(arena);
    sinew_clip_destroy(clip);
    sinew_skeleton_destroy(skeleton);
    return done;
}
