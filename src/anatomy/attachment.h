/* Nodes that hang from a joint without being one. */
#ifndef SN_ANATOMY_ATTACHMENT_H
#define SN_ANATOMY_ATTACHMENT_H

#include "pose/skeleton.h"

/* A leaf in its parent's very place, as the mesh of a rigid part is. */
static inline bool sn_is_leaf_on_parent(const SinewSkeleton *skeleton, int joint) {
    int parent = skeleton->parents[joint];
    if (parent < 0 || skeleton->subtree_size[joint] > 1)
        return false;
    Vec3 at = sn_rest_position(skeleton, parent);
    return v3_distance(sn_rest_position(skeleton, joint), at) <=
           0.01f * v3_distance(at, sn_rest_parent(skeleton, parent).origin);
}

/* A mesh or an end marker. The joint must have a parent. */
static inline bool sn_is_attachment(const SinewSkeleton *skeleton, int joint) {
    return (skeleton->skinned[skeleton->parents[joint]] && !skeleton->skinned[joint]) ||
           sn_is_leaf_on_parent(skeleton, joint);
}

#endif
