#include "pose/skeleton.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/suggest.h"
#include "math/float_mode.h"
#include "math/placement.h"

#include <stdio.h>
#include <string.h>

static bool check_def(const SinewSkeletonDef *def, SinewError *error) {
    if (def->joint_count < 1 || !def->parents || !def->rest)
        return sn_fail(error, SINEW_ERROR_INPUT, "a skeleton needs joints, with their parents and rest pose");
    if (def->joint_count > SINEW_MAX_JOINTS)
        return sn_fail(error, SINEW_ERROR_LIMIT, "the skeleton has %d joints; the limit is %d",
                       def->joint_count, SINEW_MAX_JOINTS);
    if (def->vertex_count < 0 || (def->vertex_count > 0 && !def->vertices))
        return sn_fail(error, SINEW_ERROR_INPUT, "the skin has %d vertices but no array of them",
                       def->vertex_count);
    if (!v3_finite(def->up) || !v3_finite(def->forward))
        return sn_fail(error, SINEW_ERROR_INPUT, "the skeleton's up or forward direction is not finite");
    for (int joint = 0; joint < def->joint_count; joint++) {
        if (def->parents[joint] < -1 || def->parents[joint] >= def->joint_count)
            return sn_fail(error, SINEW_ERROR_INPUT, "joint #%d has parent %d, which does not exist", joint,
                           def->parents[joint]);
        if (!transform_finite(&def->rest[joint]))
            return sn_fail(error, SINEW_ERROR_INPUT, "the rest transform of joint #%d is not finite", joint);
    }
    return true;
}

static int *name_bucket(const SinewSkeleton *skeleton, const char *name) {
    return &skeleton
                ->name_buckets[sn_hash(SN_HASH_START, name, strlen(name)) % (uint64_t)skeleton->joint_count];
}

static bool index_names(SinewSkeleton *skeleton, SinewError *error) {
    skeleton->name_buckets = SN_NEW(&skeleton->arena, int, skeleton->joint_count);
    skeleton->name_links = SN_NEW(&skeleton->arena, int, skeleton->joint_count);
    if (!skeleton->name_buckets || !skeleton->name_links)
        return sn_fail_memory(error);
    memset(skeleton->name_buckets, -1, (size_t)skeleton->joint_count * sizeof(int));
    for (int joint = skeleton->joint_count - 1; joint >= 0; joint--) {
        int *bucket = name_bucket(skeleton, skeleton->names[joint]);
        skeleton->name_links[joint] = *bucket;
        *bucket = joint;
    }
    return true;
}

int sn_next_named(const SinewSkeleton *skeleton, const char *name, int after) {
    int joint = after < 0 ? *name_bucket(skeleton, name) : skeleton->name_links[after];
    while (joint >= 0 && strcmp(skeleton->names[joint], name) != 0)
        joint = skeleton->name_links[joint];
    return joint;
}

static bool copy_joints(SinewSkeleton *skeleton, const SinewSkeletonDef *def, SinewError *error) {
    Arena *arena = &skeleton->arena;
    size_t count = (size_t)def->joint_count;
    skeleton->joint_count = def->joint_count;
    skeleton->parents = sn_arena_copy(arena, def->parents, count, sizeof(int));
    skeleton->rest = sn_arena_copy(arena, def->rest, count, sizeof(Transform));
    skeleton->order = SN_NEW(arena, int, count);
    skeleton->rank = SN_NEW(arena, int, count);
    skeleton->subtree_size = SN_NEW(arena, int, count);
    skeleton->names = SN_NEW(arena, char *, count);
    skeleton->skinned = SN_NEW(arena, bool, count);
    skeleton->rest_model = SN_NEW(arena, Matrix, count);
    if (!skeleton->parents || !skeleton->rest || !skeleton->order || !skeleton->rank ||
        !skeleton->subtree_size || !skeleton->names || !skeleton->skinned || !skeleton->rest_model)
        return sn_fail_memory(error);
    for (size_t joint = 0; joint < count; joint++) {
        const char *name = def->names && def->names[joint] ? def->names[joint] : "";
        skeleton->names[joint] = sn_arena_text(arena, name, strlen(name));
        if (!skeleton->names[joint])
            return sn_fail_memory(error);
        skeleton->skinned[joint] = def->skinned && def->skinned[joint];
        /* A rotation that is already of unit length keeps its bits. */
        Quat *rotation = &skeleton->rest[joint].rotation;
        if (f_abs(q_dot(*rotation, *rotation) - 1) > 1e-6f)
            *rotation = q_unit(*rotation);
    }
    return index_names(skeleton, error);
}

/* Walks the tree without recursion, since a chain may be as long as the skeleton. */
static bool order_joints(SinewSkeleton *skeleton, SinewError *error) {
    int count = skeleton->joint_count;
    int *next_child = sn_allocate(&skeleton->arena.allocator, 2 * (size_t)count + 1, sizeof(int));
    if (!next_child)
        return sn_fail_memory(error);
    int *sibling = next_child + count + 1; /* next_child[count] lists the roots */
    for (int joint = 0; joint <= count; joint++)
        next_child[joint] = -1;
    for (int joint = count - 1; joint >= 0; joint--) {
        int parent = skeleton->parents[joint] < 0 ? count : skeleton->parents[joint];
        sibling[joint] = next_child[parent];
        next_child[parent] = joint;
    }
    int placed = 0;
    for (int joint = count; joint != count || next_child[count] >= 0;) {
        int child = next_child[joint];
        if (child >= 0) {
            next_child[joint] = sibling[child];
            skeleton->rank[child] = placed;
            skeleton->order[placed++] = joint = child;
        } else {
            skeleton->subtree_size[joint] = placed - skeleton->rank[joint];
            joint = skeleton->parents[joint] < 0 ? count : skeleton->parents[joint];
        }
    }
    sn_release(&skeleton->arena.allocator, next_child);
    for (int joint = 0; joint < count; joint++) {
        if (skeleton->subtree_size[joint] == 0)
            return sn_fail(error, SINEW_ERROR_INPUT, "the parents of joint #%d form a loop", joint);
    }
    return true;
}

/* Leaves the weights heaviest first and summing to 1. False for a vertex that no joint holds. */
static bool tidy_weights(SinewSkinVertex *vertex) {
    float total = 0;
    for (int i = 0; i < 4; i++) {
        float weight = f_max(vertex->weights[i], 0);
        uint16_t joint = vertex->joints[i];
        int slot = i;
        for (; slot > 0 && vertex->weights[slot - 1] < weight; slot--) {
            vertex->weights[slot] = vertex->weights[slot - 1];
            vertex->joints[slot] = vertex->joints[slot - 1];
        }
        vertex->weights[slot] = weight;
        vertex->joints[slot] = joint;
        total += weight;
    }
    if (!(total > 0) || !isfinite(total))
        return false;
    for (int i = 0; i < 4; i++) {
        vertex->weights[i] /= total;
        if (vertex->weights[i] == 0)
            vertex->joints[i] = vertex->joints[0];
    }
    return true;
}

static bool copy_skin(SinewSkeleton *skeleton, const SinewSkeletonDef *def, SinewError *error) {
    skeleton->vertices = SN_NEW(&skeleton->arena, SinewSkinVertex, def->vertex_count);
    if (!skeleton->vertices)
        return sn_fail_memory(error);
    for (int index = 0; index < def->vertex_count; index++) {
        SinewSkinVertex vertex = def->vertices[index];
        if (!v3_finite(vertex.position))
            return sn_fail(error, SINEW_ERROR_INPUT, "the position of skin vertex %d is not finite", index);
        if (!tidy_weights(&vertex))
            continue;
        for (int i = 0; i < 4; i++) {
            if (vertex.joints[i] >= skeleton->joint_count)
                return sn_fail(error, SINEW_ERROR_INPUT,
                               "skin vertex %d uses joint #%d, which does not exist", index,
                               vertex.joints[i]);
        }
        skeleton->vertices[skeleton->vertex_count++] = vertex;
    }
    return true;
}

static bool set_space(SinewSkeleton *skeleton, const SinewSkeletonDef *def, SinewError *error) {
    skeleton->left_handed = def->left_handed;
    skeleton->up = v3_unit_or(def->up, v3(0, 1, 0));
    Vec3 forward = v3_unit(def->forward), level = v3_reject(forward, skeleton->up);
    if (v3_length(forward) > 0.5f && v3_length(level) < 0.01f)
        return sn_fail(error, SINEW_ERROR_INPUT, "the forward direction is along the up direction");
    skeleton->forward = v3_unit(level);
    sinew_pose_matrices(skeleton, skeleton->rest, skeleton->rest_model);
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        const Matrix *m = &skeleton->rest_model[joint];
        if (!isfinite(m_determinant(m)) || !isfinite(v3_dot(m->origin, m->origin)))
            return sn_fail(error, SINEW_ERROR_INPUT,
                           "the scales and offsets above joint #%d overflow a float", joint);
    }
    return true;
}

SinewSkeleton *sinew_skeleton_create(const SinewSkeletonDef *given, SinewError *error) {
    SinewSkeletonDef def = {0};
    if (!sn_read_sized(&def, sizeof def, given, SN_SIZE_THROUGH(SinewSkeletonDef, allocator),
                       "SinewSkeletonDef", error) ||
        !check_def(&def, error))
        return NULL;
    Arena arena = sn_arena(def.allocator);
    SinewSkeleton *skeleton = SN_NEW(&arena, SinewSkeleton, 1);
    if (!skeleton) {
        sn_fail_memory(error);
        return NULL;
    }
    skeleton->arena = arena;
    FloatMode host = sn_float_mode_enter();
    bool built = copy_joints(skeleton, &def, error) && order_joints(skeleton, error) &&
                 copy_skin(skeleton, &def, error) && set_space(skeleton, &def, error);
    sn_float_mode_leave(host);
    if (built)
        return skeleton;
    sinew_skeleton_destroy(skeleton);
    return NULL;
}

void sinew_skeleton_destroy(SinewSkeleton *skeleton) {
    if (skeleton)
        sn_arena_release(skeleton->arena);
}

int sinew_skeleton_joint_count(const SinewSkeleton *skeleton) {
    return skeleton->joint_count;
}

int sinew_skeleton_parent(const SinewSkeleton *skeleton, int joint) {
    return joint >= 0 && joint < skeleton->joint_count ? skeleton->parents[joint] : -1;
}

const char *sinew_skeleton_name(const SinewSkeleton *skeleton, int joint) {
    return joint >= 0 && joint < skeleton->joint_count ? skeleton->names[joint] : NULL;
}

const SinewTransform *sinew_skeleton_rest(const SinewSkeleton *skeleton) {
    return skeleton->rest;
}

/* The number in "#12", or -1. */
static int joint_number(const char *name) {
    if (name[0] != '#' || !name[1] || name[1 + strspn(name + 1, "0123456789")])
        return -1;
    int number = 0;
    for (const char *digit = name + 1; *digit; digit++)
        number = i_min(number * 10 + (*digit - '0'), SINEW_MAX_JOINTS);
    return number;
}

int sinew_skeleton_find(const SinewSkeleton *skeleton, const char *name, SinewError *error) {
    int found = joint_number(name), rival = -1;
    if (found >= skeleton->joint_count) {
        sn_fail(error, SINEW_ERROR_INPUT, "there is no joint %s; the last is #%d", name,
                skeleton->joint_count - 1);
        return -1;
    }
    if (found >= 0)
        return found;
    for (int joint = name[0] ? sn_next_named(skeleton, name, -1) : -1; joint >= 0;
         joint = sn_next_named(skeleton, name, joint)) {
        if (found < 0 || skeleton->skinned[joint] > skeleton->skinned[found]) {
            found = joint;
            rival = -1;
        } else if (skeleton->skinned[joint] == skeleton->skinned[found]) {
            rival = joint;
        }
    }
    if (rival >= 0) {
        sn_fail(error, SINEW_ERROR_INPUT,
                "several joints are called \"%s\"; write \"#%d\" or \"#%d\" instead", name, found, rival);
        return -1;
    }
    if (found < 0 && error) {
        Suggestion suggestion = sn_suggestion(name);
        for (int joint = 0; joint < skeleton->joint_count; joint++)
            sn_suggestion_offer(&suggestion, skeleton->names[joint]);
        sn_fail(error, SINEW_ERROR_INPUT, "there is no joint \"%s\"", name);
        sn_suggestion_append(&suggestion, "`sinew inspect` lists the joints", error);
    }
    return found;
}

int sn_common_ancestor(const SinewSkeleton *skeleton, int a, int b) {
    while (a >= 0 && !sn_in_subtree(skeleton, a, b))
        a = skeleton->parents[a];
    return a;
}

bool sn_skeleton_posed(SinewSkeleton *posed, const SinewSkeleton *skeleton, const Transform *pose,
                       Arena *arena) {
    *posed = *skeleton;
    posed->vertex_count = 0;
    posed->forward = v3_zero();
    posed->rest = sn_arena_copy(arena, pose, (size_t)skeleton->joint_count, sizeof *pose);
    posed->rest_model = SN_NEW(arena, Matrix, skeleton->joint_count);
    if (!posed->rest || !posed->rest_model)
        return false;
    sinew_pose_matrices(posed, pose, posed->rest_model);
    return true;
}

void sn_turn_rest_joint(SinewSkeleton *posed, int joint, Quat turn) {
    Matrix parent = sn_rest_parent(posed, joint);
    Quat space = m_rotation(&parent), *own = &posed->rest[joint].rotation;
    *own = q_unit(q_mul(q_mul(q_mul(q_inverse(space), turn), space), *own));
    sinew_pose_matrices(posed, posed->rest, posed->rest_model);
}

const char *sn_joint_label(const SinewSkeleton *skeleton, int joint, JointLabel *spare) {
    if (sinew_skeleton_find(skeleton, skeleton->names[joint], NULL) == joint)
        return skeleton->names[joint];
    snprintf(spare->text, sizeof spare->text, "#%d", joint);
    return spare->text;
}

void sinew_pose_matrices(const SinewSkeleton *skeleton, const SinewTransform *pose, SinewMatrix *matrices) {
    FloatMode host = sn_float_mode_enter();
    for (int rank = 0; rank < skeleton->joint_count; rank++) {
        int joint = skeleton->order[rank], parent = skeleton->parents[joint];
        Matrix local = m_from_transform(&pose[joint]);
        matrices[joint] = parent < 0 ? local : m_mul(&matrices[parent], &local);
    }
    sn_float_mode_leave(host);
}

/* The root is rigid but for an even scale, so it folds into each top joint's own transform exactly. */
void sinew_pose_to_world(const SinewSkeleton *skeleton, const SinewPlacement *root, SinewTransform *pose) {
    FloatMode host = sn_float_mode_enter();
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (skeleton->parents[joint] >= 0)
            continue;
        Transform *top = &pose[joint];
        SinewPoint position = placement_to_world(root, top->translation);
        *top = (Transform){v3((float)position.x, (float)position.y, (float)position.z),
                           q_mul(root->rotation, top->rotation), v3_scale(top->scale, root->scale)};
    }
    sn_float_mode_leave(host);
}
