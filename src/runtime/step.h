/* What a processor's step reads and writes, for all its lanes at once. */
#ifndef SN_RUNTIME_STEP_H
#define SN_RUNTIME_STEP_H

#include "math/wide.h"
#include "runtime/processor.h"

/* A joint's matrix in model space, computed when first asked for; the identity for -1. It holds until the
 * joint or an ancestor is written. */
const WMatrix *WIDE(sn_step_model)(Step *step, int joint);

SN_INLINE const WMatrix *step_model(Step *step, int joint) {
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

SN_INLINE size_t pose_offset(int joint, size_t member) {
    return (size_t)joint * sizeof(Transform) + member;
}

SN_INLINE WTransform step_local(const Step *step, int joint) {
    WTransform local;
    WIDE_GATHER(step->poses, pose_offset(joint, 0), &local);
    return local;
}

SN_INLINE WQuat step_rotation(const Step *step, int joint) {
    WQuat rotation;
    WIDE_GATHER(step->poses, pose_offset(joint, offsetof(Transform, rotation)), &rotation);
    return rotation;
}

SN_INLINE WVec3 step_translation(const Step *step, int joint) {
    Wide four[4];
    wf_gather4(step->poses, pose_offset(joint, 0), four);
    return wv3(four[0], four[1], four[2]);
}

/* Code that writes to step->poses itself must say so. */
SN_INLINE void step_touch(Step *step, int joint) {
    const SinewSkeleton *skeleton = step->skeleton;
    if (step->cached[skeleton->rank[joint]])
        memset(step->cached + skeleton->rank[joint], 0, (size_t)skeleton->subtree_size[joint]);
}

SN_INLINE void step_write_rotation(Step *step, int joint, WQuat rotation) {
    WIDE_SCATTER(step->poses, pose_offset(joint, offsetof(Transform, rotation)), &rotation);
    step_touch(step, joint);
}

SN_INLINE void step_write_translation(Step *step, int joint, WVec3 translation) {
    WIDE_SCATTER(step->poses, pose_offset(joint, offsetof(Transform, translation)), &translation);
    step_touch(step, joint);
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

/* Records how far each lane ended from its goal, in model units. */
SN_INLINE void step_report_miss(const Step *step, Wide miss) {
    for (int lane = 0; lane < step->count; lane++)
        sn_processor_state(step->characters[lane], step->processor)->outcome.miss = wf_lane(miss, lane);
}

/* The same for goals of rotation or direction, from radians. */
SN_INLINE void step_report_turn_miss(const Step *step, Wide miss) {
    for (int lane = 0; lane < step->count; lane++)
        sn_processor_state(step->characters[lane], step->processor)->outcome.turn_miss =
            wf_lane(miss, lane) * SN_DEGREES;
}

/* Writes every joint's model matrix to each lane's array. */
typedef void MatrixWriter(Step *step, void *const *matrices);
MatrixWriter SN_EACH_WIDTH(sn_step_write_matrices);

#endif
