/* What a processor's step reads and writes, for all its lanes at once. */
#ifndef SN_PROCESSOR_STEP_H
#define SN_PROCESSOR_STEP_H

#include "math/wide.h"
#include "processor/processor.h"

/* A joint's matrix in model space, computed when first asked for; the identity for -1. It holds until the
 * joint or an ancestor is written. */
const WMatrix *WIDE(sn_step_model)(Step *step, int joint);

SN_INLINE const WMatrix *step_model(Step *step, int joint) {
    if (joint >= 0 && step->cached[step->skeleton->rank[joint]])
        return (const WMatrix *)step->model + 1 + step->skeleton->rank[joint];
    return WIDE(sn_step_model)(step, joint);
}

SN_INLINE const WMatrix *step_parent_model(Step *step, int joint) {
    return step_model(step, step->skeleton->parents[joint]);
}

SN_INLINE Wide step_weight(const Step *step) {
    return wf_load(step->weights);
}

SN_INLINE Wide step_delta_time(const Step *step) {
    return wf_load(step->delta_times);
}

SN_INLINE WideMask step_fresh(const Step *step) {
    float fresh[SN_WIDTH];
    for (int lane = 0; lane < SN_WIDTH; lane++)
        fresh[lane] = step->fresh[lane];
    return wf_load(fresh) > 0.0f;
}

/* A live number of each lane. WIDE_GATHER(step->settings, ...) takes a vector or a whole struct. */
#define STEP_SETTING(step, Struct, member) wf_gather((step)->settings, offsetof(Struct, member))

SN_INLINE bool sn_same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

SN_INLINE size_t pose_offset(int joint, size_t member) {
    return (size_t)joint * sizeof(Transform) + member;
}

SN_INLINE bool step_is_varied(const Step *step, int joint) {
    return step->varied[step->skeleton->rank[joint]];
}

SN_INLINE WQuat step_rotation(const Step *step, int joint) {
    WQuat rotation;
    WIDE_GATHER(step->rotations, (size_t)joint * step->rotation_stride, &rotation);
    return rotation;
}

SN_INLINE WVec3 step_translation(const Step *step, int joint) {
    if (!step_is_varied(step, joint))
        return wv3_splat(step->shared[joint].translation);
    Wide four[4];
    wf_gather4(step->poses, pose_offset(joint, 0), four);
    return wv3(four[0], four[1], four[2]);
}

SN_INLINE WVec3 step_scale(const Step *step, int joint) {
    if (!step_is_varied(step, joint))
        return wv3_splat(step->shared[joint].scale);
    Wide four[4];
    wf_gather4(step->poses, pose_offset(joint, offsetof(Transform, rotation.w)), four);
    return wv3(four[1], four[2], four[3]);
}

SN_INLINE WTransform step_local(const Step *step, int joint) {
    return (WTransform){step_translation(step, joint), step_rotation(step, joint), step_scale(step, joint)};
}

/* Its matrix in its parent's space. Most joints have a scale of 1, which would change no bit. */
SN_INLINE WMatrix step_local_matrix(const Step *step, int joint) {
    const Transform *shared = &step->shared[joint];
    const Vec3 unit = {1, 1, 1};
    if (!step_is_varied(step, joint) && sn_same_bits(&shared->scale, &unit, sizeof unit))
        return wm_rigid(step_rotation(step, joint), wv3_splat(shared->translation));
    WTransform local = step_local(step, joint);
    return wm_from_transform(&local);
}

/* Drops the model matrices of a joint and those below it. */
SN_INLINE void step_forget(Step *step, int joint) {
    const SinewSkeleton *skeleton = step->skeleton;
    if (step->cached[skeleton->rank[joint]])
        memset(step->cached + skeleton->rank[joint], 0, (size_t)skeleton->subtree_size[joint]);
}

/* Code that writes to step->poses itself must say so, for the highest joints that it wrote. */
SN_INLINE void step_touch(Step *step, int joint) {
    step->touched = true;
    memset(step->varied + step->skeleton->rank[joint], true, (size_t)step->skeleton->subtree_size[joint]);
    step_forget(step, joint);
}

/* Gives each character a translation and a scale of its own for a joint. */
static inline void step_vary(Step *step, int joint) {
    if (step_is_varied(step, joint))
        return;
    step->varied[step->skeleton->rank[joint]] = true;
    for (size_t i = 0; i < (size_t)step->partial_count; i++)
        step->partial_poses[i * (size_t)step->skeleton->joint_count + (size_t)joint] = step->shared[joint];
}

/* A sum is finite only if all its terms are. */
SN_INLINE void step_check_sum(Step *step, Wide sum) {
    step->overflowed |= wf_any(sum * 0.0f != 0.0f);
}

SN_INLINE void step_write_rotation(Step *step, int joint, WQuat rotation) {
    step_check_sum(step, (rotation.x + rotation.y) + (rotation.z + rotation.w));
    WIDE_SCATTER(step->rotations, (size_t)joint * step->rotation_stride, &rotation);
    step_forget(step, joint);
}

SN_INLINE void step_write_translation(Step *step, int joint, WVec3 translation) {
    step_check_sum(step, translation.x + translation.y + translation.z);
    step_vary(step, joint);
    WIDE_SCATTER(step->poses, pose_offset(joint, offsetof(Transform, translation)), &translation);
    step_forget(step, joint);
}

static inline void step_write_local(Step *step, int joint, const WTransform *local) {
    step_check_sum(step, local->translation.x + local->translation.y + local->translation.z);
    step_vary(step, joint);
    WIDE_SCATTER(step->poses, pose_offset(joint, 0), local);
    step_write_rotation(step, joint, local->rotation);
}

/* Puts a joint back as it is at rest. */
static inline void step_reset(Step *step, int joint) {
    const Transform *rest = &step->skeleton->rest[joint];
    if (step->shared != step->skeleton->rest || step_is_varied(step, joint)) {
        step_vary(step, joint);
        for (int lane = 0; lane < step->count; lane++)
            ((Transform *)step->poses[lane])[joint] = *rest;
    }
    Quad rotation = quad_load(rest, offsetof(Transform, rotation));
    size_t offset = (size_t)joint * step->rotation_stride;
    for (int lane = 0; lane < SN_WIDTH; lane++)
        quad_store(step->rotations[lane], offset, rotation);
    step_forget(step, joint);
}

/* From the local rotation that is there towards `solved`. Weights of 0 and 1 give those ends bit for bit. */
static inline void step_blend_rotation(Step *step, int joint, WQuat solved, Wide weight) {
    WideMask partial = weight < 1.0f;
    if (wf_any(partial)) {
        WQuat incoming = step_rotation(step, joint);
        solved = wq_select(partial, wq_slerp(incoming, solved, weight), solved);
        solved = wq_select(weight > 0.0f, solved, incoming);
    }
    step_write_rotation(step, joint, solved);
}

static inline void step_blend_translation(Step *step, int joint, WVec3 solved, Wide weight) {
    WideMask partial = weight < 1.0f;
    if (wf_any(partial)) {
        WVec3 incoming = step_translation(step, joint);
        solved = wv3_select(partial, wv3_lerp(incoming, solved, weight), solved);
        solved = wv3_select(weight > 0.0f, solved, incoming);
    }
    step_write_translation(step, joint, solved);
}

/* In model space. An absent target is at the origin, and one without a rotation is unturned. */
typedef struct WTarget {
    WVec3 position;
    WQuat rotation;
    WideMask present, has_rotation;
} WTarget;

WTarget WIDE(sn_step_target)(Step *step, TargetRef target);

SN_INLINE WTarget step_target(Step *step, TargetRef target) {
    return WIDE(sn_step_target)(step, target);
}

SN_INLINE void step_report(const Step *step, size_t member, Wide value) {
    size_t offset = step->processor->common_at + offsetof(ProcessorState, outcome) + member;
    float values[SN_WIDTH];
    wf_store(values, value);
    for (int lane = 0, count = i_min(step->count, SN_WIDTH); lane < count; lane++)
        *(float *)sn_character_at(step->characters[lane], offset) = values[lane];
}

/* Records how far each lane ended from its goal, in model units. */
SN_INLINE void step_report_miss(const Step *step, Wide miss) {
    step_report(step, offsetof(SinewOutcome, miss), miss);
}

/* The same for goals of rotation or direction, from radians. */
SN_INLINE void step_report_turn_miss(const Step *step, Wide miss) {
    step_report(step, offsetof(SinewOutcome, turn_miss), miss * SN_DEGREES);
}

#endif
