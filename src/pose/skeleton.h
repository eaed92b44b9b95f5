#ifndef SN_POSE_SKELETON_H
#define SN_POSE_SKELETON_H

#include "base/memory.h"
#include "math/geometry.h"

#include <sinew/pose.h>

/* Arrays are indexed by joint unless they say otherwise. */
struct SinewSkeleton {
    Arena arena;
    int joint_count;
    int *parents;
    int *order;        /* joints depth first, so that every subtree is one run of this */
    int *rank;         /* a joint's place in `order` */
    int *subtree_size; /* itself included */
    char **names;      /* never NULL */
    /* A hash table of the names: each bucket's first joint, and each joint's next in its bucket, or -1. */
    int *name_buckets, *name_links;
    bool *skinned;
    Transform *rest;
    Matrix *rest_model; /* the rest pose in model space */
    int vertex_count;
    SinewSkinVertex *vertices; /* weights sum to 1, heaviest first */
    Vec3 up;                   /* unit */
    Vec3 forward;              /* unit and level, or zero when the host gave none */
    bool left_handed;
};

/* Whether `joint` is `ancestor` or below it. */
static inline bool sn_in_subtree(const SinewSkeleton *skeleton, int ancestor, int joint) {
    int steps = skeleton->rank[joint] - skeleton->rank[ancestor];
    return steps >= 0 && steps < skeleton->subtree_size[ancestor];
}

/* Children in index order: for (c = sn_first_child(s, j); c >= 0; c = sn_next_sibling(s, c)). */
static inline int sn_first_child(const SinewSkeleton *skeleton, int joint) {
    return skeleton->subtree_size[joint] > 1 ? skeleton->order[skeleton->rank[joint] + 1] : -1;
}

static inline int sn_next_sibling(const SinewSkeleton *skeleton, int joint) {
    int next = skeleton->rank[joint] + skeleton->subtree_size[joint];
    if (next >= skeleton->joint_count || skeleton->parents[skeleton->order[next]] != skeleton->parents[joint])
        return -1;
    return skeleton->order[next];
}

static inline Vec3 sn_rest_position(const SinewSkeleton *skeleton, int joint) {
    return skeleton->rest_model[joint].origin;
}

/* The rest matrix of a joint's parent: the identity for a root. */
static inline Matrix sn_rest_parent(const SinewSkeleton *skeleton, int joint) {
    int parent = skeleton->parents[joint];
    return parent < 0 ? m_identity() : skeleton->rest_model[parent];
}

/* The first joint of that name that comes after joint `after`, which is -1 or has the name too; or -1. */
int sn_next_named(const SinewSkeleton *skeleton, const char *name, int after);

/* The lowest joint that has both in its subtree, or -1. */
int sn_common_ancestor(const SinewSkeleton *skeleton, int a, int b);

/* A copy that rests in another pose, and so has no skin and no stated facing. It shares the original's other
 * arrays, and is not to be destroyed. False when memory runs out. */
bool sn_skeleton_posed(SinewSkeleton *posed, const SinewSkeleton *skeleton, const Transform *pose,
                       Arena *arena);
/* Turns a joint of such a copy, in model space. */
void sn_turn_rest_joint(SinewSkeleton *posed, int joint, Quat turn);

/* Text that sinew_skeleton_find resolves to this joint: its name, or else "#12" written into `spare`. */
typedef struct JointLabel {
    char text[16];
} JointLabel;
const char *sn_joint_label(const SinewSkeleton *skeleton, int joint, JointLabel *spare);

#endif
