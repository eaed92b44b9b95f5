#include "anatomy/study.h"

#include <string.h>

static int longest_child(const Study *study, int joint) {
    return study->parts[joint].longest;
}

static int groundward_child(const Study *study, int joint) {
    int best = -1;
    float lowest = INFINITY;
    FOR_CHILDREN(study, joint, c) {
        const Part *child = &study->parts[c];
        if (child->grafted)
            return c;
        /* Length decides between a heel and a toe, and in a leg that lies flat. */
        float score = child->low - 0.3f * (child->reach + v3_distance(child->at, study->parts[joint].at));
        if (score < lowest)
            lowest = score, best = c;
    }
    return best;
}

/* A way too long for a path keeps its two ends and evenly spaced joints between. */
static int stride_for(int count) {
    return (count + PATH_CAPACITY - 3) / (PATH_CAPACITY - 2);
}

static void append(const Study *study, Path *path, int joint) {
    path->joints[path->count] = joint;
    path->points[path->count++] = study->parts[joint].at;
    path->points[path->count] = study->parts[joint].end;
}

static Path follow(const Study *study, int root, int (*next)(const Study *, int)) {
    Path path = {0};
    int count = 0;
    for (int joint = root; joint >= 0; joint = next(study, joint))
        count++;
    for (int i = 0, joint = root; joint >= 0; i++, joint = next(study, joint))
        if (i % stride_for(count) == 0 || i == count - 1)
            append(study, &path, joint);
    return path;
}

Path sn_path_longest(const Study *study, int root) {
    return follow(study, root, longest_child);
}

Path sn_path_to_ground(const Study *study, int root) {
    return follow(study, root, groundward_child);
}

Path sn_path_between(const Study *study, int root, int tip) {
    const int *parents = study->skeleton->parents;
    int count = 1, kept = 0, joints[PATH_CAPACITY];
    for (int joint = tip; joint != root; joint = parents[joint])
        count++;
    for (int i = 0, joint = tip; i < count; i++, joint = parents[joint])
        if (i % stride_for(count) == 0 || i == count - 1)
            joints[kept++] = joint;
    Path path = {0};
    while (kept > 0)
        append(study, &path, joints[--kept]);
    return path;
}

float sn_path_length(const Path *path, int from, int to) {
    float length = 0;
    for (int i = from; i < to; i++)
        length += v3_distance(path->points[i], path->points[i + 1]);
    return length;
}

float sn_path_bend(const Path *path, int at) {
    const Vec3 *points = path->points;
    return SN_DEGREES *
           v3_angle(v3_unit(v3_sub(points[at], points[at - 1])), v3_unit(v3_sub(points[at + 1], points[at])));
}

void sn_path_remove(Path *path, int at) {
    size_t after = (size_t)(--path->count - at);
    memmove(&path->joints[at], &path->joints[at + 1], after * sizeof(int));
    memmove(&path->points[at], &path->points[at + 1], (after + 1) * sizeof(Vec3));
}

static bool halves_a_bone(const Path *path, int at) {
    return sn_path_bend(path, at) < 1 &&
           sn_mismatch(sn_path_length(path, at - 1, at), sn_path_length(path, at, at + 1)) < 0.03f;
}

/* Whether two joints halve bones that follow each other and are of a size, as a thigh and a shin are. */
static bool halve_a_limb(const Path *path, int first, int second) {
    return second == first + 2 && sn_mismatch(sn_path_length(path, first, first + 1),
                                              sn_path_length(path, second, second + 1)) < 0.65f;
}

/* Rigify cuts every long bone in two. One such joint alone is a straight knee or elbow. */
static void join_halves(Path *path) {
    int halves[PATH_CAPACITY], count = 0;
    bool joined[PATH_CAPACITY] = {false};
    for (int i = 1; i < path->count - 1; i++)
        if (halves_a_bone(path, i))
            halves[count++] = i++;
    for (int i = 1; i < count; i++)
        if (halve_a_limb(path, halves[i - 1], halves[i]))
            joined[i - 1] = joined[i] = true;
    for (int i = count - 1; i >= 0; i--)
        if (joined[i])
            sn_path_remove(path, halves[i]);
}

void sn_path_drop_helpers(const Study *study, Path *path) {
    float least = 0.01f * sn_path_length(path, 0, path->count);
    for (int i = path->count - 2; i > 0; i--) {
        bool twists = (study->parts[path->joints[i]].words & WORD_TWIST) && sn_path_bend(path, i) < 15;
        if (twists || sn_path_length(path, i - 1, i) <= least)
            sn_path_remove(path, i);
    }
    join_halves(path);
}

JointChain sn_keep_chain(Study *study, const int *joints, int count) {
    int *copy = sn_arena_copy(study->arena, joints, (size_t)count, sizeof(int));
    study->out_of_memory |= !copy;
    return (JointChain){copy ? count : 0, copy};
}
