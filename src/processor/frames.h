/* Axes and turns that mean the same on every skeleton, whatever its bone axes are. */
#ifndef SN_PROCESSOR_FRAMES_H
#define SN_PROCESSOR_FRAMES_H

#include "processor/tick.h"

/* From the character's axes (left, up, forward) to model space. */
static inline Matrix character_axes(const SinewRig *rig) {
    Vec3 up = rig->skeleton->up, forward = rig->anatomy.forward;
    Vec3 left = rig->skeleton->left_handed ? v3_cross(forward, up) : v3_cross(up, forward);
    return (Matrix){left, up, forward};
}

/* A direction in model space, as a joint sees it at rest; -1 stands for model space itself. */
static inline Vec3 rest_direction_in(const SinewSkeleton *skeleton, int joint, Vec3 direction) {
    Matrix inward = joint < 0 ? m_identity() : m_inverse(&skeleton->rest_model[joint]);
    return v3_unit_or(m_vector(&inward, direction), direction);
}

/* A turn in model space, as the space that `space` leads from sees it. Mirrors are allowed for. */
SN_INLINE WQuat turn_within(const WMatrix *space, WQuat turn) {
    WVec3 given = wq_vector(turn);
    WVec3 axis = wv3(wv3_dot(space->x, given), wv3_dot(space->y, given), wv3_dot(space->z, given));
    Wide scale = wf_sqrt(wv3_dot(given, given) / wf_max(wv3_dot(axis, axis), wf_splat(SN_TINY)));
    return wq_make(wv3_scale(axis, scale * wf_sign(wm_determinant(space))), turn.w);
}

/* A joint's local rotation after a turn in model space. */
SN_INLINE WQuat turned_rotation(Tick *tick, int joint, WQuat turn) {
    return wq_unit(wq_mul(turn_within(tick_parent_model(tick, joint), turn), tick_rotation(tick, joint)));
}

/* The local translation that puts a joint at a point of model space; its own where its parent has no size. */
SN_INLINE WVec3 translation_to(Tick *tick, int joint, WVec3 position) {
    WMatrix inward = wm_inverse(tick_parent_model(tick, joint));
    WVec3 move = wm_vector(&inward, wv3_sub(position, tick_model(tick, joint)->origin));
    return wv3_add(tick_translation(tick, joint), move);
}

/* Lists the joints from `root` down to `tip`, which is it or below it. Returns how many there are, which may
 * be more than `capacity`: then none is stored. */
static inline int list_run(const SinewSkeleton *skeleton, int root, int tip, int *joints, int capacity) {
    int count = 1;
    for (int joint = tip; joint != root; joint = skeleton->parents[joint])
        count++;
    for (int i = count - 1, joint = tip; i >= 0 && count <= capacity; i--, joint = skeleton->parents[joint])
        joints[i] = joint;
    return count;
}

#endif
