/* Blends, masks and additive layers of whole poses. */
#include "base/error.h"
#include "math/float_mode.h"
#include "pose/blend.h"
#include "pose/clip.h"
#include "pose/joint.h"

#include <sinew/blend.h>

static bool check_share(float weight, SinewError *error) {
    return (weight >= 0 && weight <= 1) ||
           sn_fail(error, SINEW_ERROR_INPUT, "the weight must be from 0 to 1");
}

static bool check_mask(const SinewSkeleton *skeleton, const float *mask, SinewError *error) {
    for (int joint = 0; mask && joint < skeleton->joint_count; joint++) {
        if (!check_share(mask[joint], error))
            return sn_error_prefix(error, "joint \"%s\" (#%d) of the mask", skeleton->names[joint], joint);
    }
    return true;
}

bool sinew_mask_fill(const SinewSkeleton *skeleton, float *mask, int joint, float weight, SinewError *error) {
    if (!sn_check_joint(skeleton, joint, error) || !check_share(weight, error))
        return false;
    for (int i = 0; i < skeleton->subtree_size[joint]; i++)
        mask[skeleton->order[skeleton->rank[joint] + i]] = weight;
    return true;
}

/* As a job blends its clips. Weights of 0 and 1 give those ends bit for bit. */
static void blend_joint(Transform *own, const Transform *other, float weight) {
    if (weight == 1)
        *own = *other;
    else if (weight > 0)
        *own = (Transform){sn_blend_vector(own->translation, other->translation, weight),
                           q_nlerp(own->rotation, other->rotation, weight),
                           sn_blend_vector(own->scale, other->scale, weight)};
}

bool sinew_pose_blend(const SinewSkeleton *skeleton, SinewTransform *pose, const SinewTransform *other,
                      float weight, const float *mask, SinewError *error) {
    if (!check_share(weight, error) || !check_mask(skeleton, mask, error))
        return false;
    FloatMode host = sn_float_mode_enter();
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        blend_joint(&pose[joint], &other[joint], mask ? weight * mask[joint] : weight);
    sn_float_mode_leave(host);
    return true;
}

bool sinew_pose_layer(const SinewSkeleton *skeleton, SinewTransform *pose, const SinewTransform *other,
                      float weight, int joint, SinewError *error) {
    if (!check_share(weight, error) || !sn_check_joint(skeleton, joint, error))
        return false;
    FloatMode host = sn_float_mode_enter();
    Matrix shown = sn_joint_matrix(skeleton, other, joint);
    Transform top = other[joint];
    top.rotation = sn_joint_placed(skeleton, pose, joint, shown.origin, m_rotation(&shown)).rotation;
    for (int i = 0; i < skeleton->subtree_size[joint]; i++) {
        int below = skeleton->order[skeleton->rank[joint] + i];
        blend_joint(&pose[below], i ? &other[below] : &top, weight);
    }
    sn_float_mode_leave(host);
    return true;
}

static float scale_factor(float layer, float reference, float weight) {
    return reference != 0 ? f_lerp(1, layer / reference, weight) : 1;
}

static void add_joint(Transform *own, const Transform *layer, const Transform *reference, float weight) {
    Quat turn = q_slerp(q_identity(), q_mul(q_inverse(reference->rotation), layer->rotation), weight);
    own->translation =
        v3_add_scaled(own->translation, v3_sub(layer->translation, reference->translation), weight);
    own->rotation = q_mul(own->rotation, turn);
    own->scale = v3_mul(own->scale, v3(scale_factor(layer->scale.x, reference->scale.x, weight),
                                       scale_factor(layer->scale.y, reference->scale.y, weight),
                                       scale_factor(layer->scale.z, reference->scale.z, weight)));
}

bool sinew_pose_add(const SinewSkeleton *skeleton, SinewTransform *pose, const SinewTransform *layer,
                    const SinewTransform *reference, float weight, const float *mask, SinewError *error) {
    if (!isfinite(weight))
        return sn_fail(error, SINEW_ERROR_INPUT, "the weight is not finite");
    if (!check_mask(skeleton, mask, error))
        return false;
    FloatMode host = sn_float_mode_enter();
    reference = reference ? reference : skeleton->rest;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        float own = mask ? weight * mask[joint] : weight;
        if (own != 0)
            add_joint(&pose[joint], &layer[joint], &reference[joint], own);
    }
    sn_float_mode_leave(host);
    return true;
}

static bool check_space(const SinewBlendSpace *space, SinewError *error) {
    if (space->count < 1 || !space->clips || !space->values || !isfinite(space->phase))
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "a blend space needs a count, that many clips and values, and a finite phase");
    for (int i = 0; i < space->count; i++) {
        if (!space->clips[i] || space->clips[i]->skeleton != space->clips[0]->skeleton)
            return sn_fail(error, SINEW_ERROR_INPUT,
                           "clip %d of the blend space is NULL, or for another skeleton", i);
        if (!isfinite(space->values[i]) || (i > 0 && space->values[i] <= space->values[i - 1]))
            return sn_fail(error, SINEW_ERROR_INPUT,
                           "value %d of the blend space must be finite, and above the one before", i);
    }
    return true;
}

bool sinew_blend_space_play(SinewBlendSpace *given, float value, float delta_time, SinewTransform *pose,
                            SinewTransform *spare, SinewError *error) {
    SinewBlendSpace space = {0};
    if (!sn_read_sized(&space, sizeof space, given, SN_SIZE_THROUGH(SinewBlendSpace, phase),
                       "SinewBlendSpace", error) ||
        !check_space(&space, error))
        return false;
    if (!isfinite(value) || !isfinite(delta_time))
        return sn_fail(error, SINEW_ERROR_INPUT, "a blend space's value and delta_time must be finite");
    FloatMode host = sn_float_mode_enter();
    int low = 0;
    while (low + 1 < space.count && value >= space.values[low + 1])
        low++;
    int high = i_min(low + 1, space.count - 1);
    const SinewClip *from = space.clips[low], *to = space.clips[high];
    float weight =
        high > low ? f_saturate((value - space.values[low]) / (space.values[high] - space.values[low])) : 0;
    /* Rates are blended, not durations, so that a long idle does not drag the first steps out. */
    float rate =
        f_lerp(from->duration > 0 ? 1 / from->duration : 0, to->duration > 0 ? 1 / to->duration : 0, weight);
    float phase = space.phase + rate * delta_time;
    given->phase = phase = f_saturate(phase - floorf(phase));
    sn_clip_sample(from, phase * from->duration, pose, from->widest);
    if (weight > 0)
        sn_clip_sample(to, phase * to->duration, spare, to->widest);
    sn_float_mode_leave(host);
    return weight == 0 || sinew_pose_blend(from->skeleton, pose, spare, weight, NULL, error);
}
