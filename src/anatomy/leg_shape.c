/* Which joints of a limb are its hip, its bones and its foot. */
#include "anatomy/study.h"

static float height_at(const Study *study, const Path *path, int at) {
    return sn_height(study, path->points[at]);
}

/* A leg that stands under its hip, as a mammal's does, and not out to the side like an insect's. */
static bool stands_under(const Study *study, const Path *path) {
    Vec3 span = v3_sub(path->points[0], path->points[path->count]);
    float drop = height_at(study, path, 0) - study->parts[path->joints[0]].low;
    return drop > 1.3f * f_abs(v3_dot(span, study->across)) && drop > v3_length(sn_level(study, span));
}

/* A last joint that only marks where the bone above it ends. */
static bool ends_in_marker(const Study *study, const Path *path, bool under) {
    const Part *last = &study->parts[path->joints[path->count - 1]];
    if (path->count < 3 || last->grafted)
        return false;
    if (study->has_skin)
        return last->extent < 0.04f * sn_path_length(path, 0, path->count);
    return last->reach == 0 && !under && path->count > 3;
}

/* The ankle of a foot in a tall boot: a sharp turn below two bones in line. */
static bool is_raised_ankle(const Path *path, int at) {
    return sn_path_bend(path, at - 1) < 20 && sn_path_bend(path, at) > 30;
}

/* The first joint that is down at the ground with little of the leg left, or -1. */
static int find_ankle(const Study *study, const Path *path, bool under) {
    float sole = study->parts[path->joints[0]].low, top = 0, length = sn_path_length(path, 0, path->count);
    for (int i = 0; i < path->count; i++)
        top = f_max(top, height_at(study, path, i) - sole);
    for (int i = 2; i < path->count; i++) {
        float height = height_at(study, path, i) - sole;
        float highest = under && is_raised_ankle(path, i) ? 0.38f * top : f_max(0.28f * top, 0.04f * length);
        bool mid_shin = i + 1 < path->count && sn_path_bend(path, i) < 5 && height > 0.15f * top;
        if (height < highest && !mid_shin &&
            sn_path_length(path, i, path->count) < (under ? 0.6f : 0.27f) * length)
            return i;
    }
    return -1;
}

/* The one joint below the foot that leads on along the ground. */
static int find_toe(const Study *study, int foot) {
    const Part *part = &study->parts[foot];
    int toe = part->longest;
    if (toe < 0)
        return -1;
    Vec3 offset = v3_sub(study->parts[toe].at, part->at), along = sn_level(study, offset);
    FOR_CHILDREN(study, foot, c) {
        if (c != toe && v3_dot(v3_sub(study->parts[c].middle, part->at), along) > 0.5f * v3_dot(along, along))
            return -1;
    }
    bool marker = study->parts[toe].child < 0 && (study->parts[toe].words & WORD_END);
    return !marker && v3_length(along) > 0.6f * f_abs(sn_height(study, offset)) ? toe : -1;
}

/* Whether the first bone is a shoulder blade, half a pelvis or a mount: it places the hip, and belongs to the
 * body. The path ends at the foot. */
static bool starts_with_girdle(const Study *study, const Path *path, bool under) {
    int bones = path->count - 1;
    if (bones < 3)
        return false;
    Vec3 first = v3_sub(path->points[1], path->points[0]);
    float length = v3_length(first), share = length / sn_path_length(path, 0, bones);
    float outward = f_abs(v3_dot(first, study->across));
    /* A sprawling leg that starts on the spine with skin of its own has no mount. */
    bool mounted = f_abs(sn_aside(study, path->points[0])) > 0.2f * f_abs(sn_aside(study, path->points[1])) ||
                   (study->has_skin && !study->parts[path->joints[0]].weighted);
    if (!under)
        return mounted && length < 0.12f * sn_path_length(path, 0, path->count);
    if (share < 0.12f || outward > 0.9f * length)
        return true;

    const Part *body = &study->parts[study->parts[path->joints[0]].parent];
    bool over_spine = height_at(study, path, 0) > sn_height(study, body->at) + 0.02f * length;
    bool over_straight_leg = share < 0.25f && sn_path_bend(path, 2) < 25;
    if (f_abs(sn_aside(study, path->points[0])) < 0.7f * f_abs(sn_aside(study, path->points[1])))
        return bones > 3 || over_spine || over_straight_leg;
    return over_spine && f_abs(sn_height(study, first)) < 0.6f * length;
}

/* A leg that is straight but for one joint near its middle has a knee there, and twist joints elsewhere. */
static void keep_only_knee(Path *path) {
    int bones = path->count - 1, knee = -1;
    float length = sn_path_length(path, 0, bones), best = -INFINITY;
    for (int i = 1; i < bones; i++) {
        float off_middle = f_abs(sn_path_length(path, 0, i) / length - 0.5f);
        float score = sn_path_bend(path, i) - 20 * off_middle;
        if (off_middle < 0.13f && score > best)
            best = score, knee = i;
    }
    for (int i = 1; i < bones; i++)
        if (knee < 0 || (i != knee && sn_path_bend(path, i) > 10))
            return;
    for (int i = bones - 1; i > 0; i--)
        if (i != knee)
            sn_path_remove(path, i);
}

/* A tentacle has more joints than a leg may: those between the shortest bones go. */
static void limit_bones(Path *path) {
    while (path->count - 1 > SN_MAX_LEG_BONES) {
        int least = 1;
        for (int i = 2; i < path->count - 1; i++)
            if (sn_path_length(path, i - 1, i + 1) < 0.99f * sn_path_length(path, least - 1, least + 1))
                least = i;
        sn_path_remove(path, least);
    }
}

static void complete(const Study *study, LegShape *shape, bool under) {
    Path *path = &shape->path;
    if (under && !shape->pointed)
        keep_only_knee(path);
    limit_bones(path);
    int foot = path->joints[path->count - 1];
    shape->detached = !sn_in_subtree(study->skeleton, path->joints[path->count - 2], foot);
    shape->toe = shape->pointed ? -1 : find_toe(study, foot);
    shape->length = sn_path_length(path, 0, path->count - !shape->pointed);
}

/* Ends the path at a joint; its last point stays where the limb ends. */
static void cut_after(Path *path, int foot) {
    path->points[foot + 1] = path->points[path->count];
    path->count = foot + 1;
}

static int find_grafted(const Study *study, const Path *path) {
    for (int i = 1; i < path->count; i++)
        if (study->parts[path->joints[i]].grafted)
            return i;
    return -1;
}

bool sn_shape_limb(const Study *study, int root, LegShape *shape) {
    Path *path = &shape->path;
    *path = sn_path_to_ground(study, root);
    /* Joints without skin may lead from far away to where the limb begins. */
    while (path->count > 3 && !study->parts[path->joints[0]].weighted &&
           !study->parts[path->joints[1]].weighted)
        sn_path_remove(path, 0);
    if (find_grafted(study, path) > 0)
        cut_after(path, find_grafted(study, path));
    sn_path_drop_helpers(study, path);
    if (path->count < 2 || sn_path_length(path, 0, path->count - 1) <= 0)
        return false;
    bool under = stands_under(study, path);
    if (ends_in_marker(study, path, under))
        path->count--;
    int foot = find_grafted(study, path);
    foot = foot < 0 ? find_ankle(study, path, under) : foot;
    shape->pointed = foot < 0;
    cut_after(path, foot < 0 ? path->count - 1 : foot);
    if (starts_with_girdle(study, path, under))
        sn_path_remove(path, 0);
    complete(study, shape, under);
    return true;
}

/* The joint below `hip` whose bone ends nearest to a foot that hangs elsewhere. */
static int bone_above_detached(const Study *study, int hip, int foot) {
    const SinewSkeleton *skeleton = study->skeleton;
    const Part *target = &study->parts[foot];
    if (target->grafted && sn_in_subtree(skeleton, hip, target->parent))
        return target->parent;
    int best = hip;
    float nearest = INFINITY, least = 0.05f * v3_distance(study->parts[hip].at, target->at);
    for (int i = 0; i < skeleton->subtree_size[hip]; i++) {
        int joint = skeleton->order[skeleton->rank[hip] + i];
        const Part *part = &study->parts[joint];
        float distance = v3_distance(part->at, target->at);
        if ((part->live || !study->parts[hip].live) && distance > least && distance < nearest)
            nearest = distance, best = joint;
    }
    return best;
}

static bool fail_listed(const Study *study, const ListedLeg *listed, const char *fault, SinewError *error) {
    JointLabel hip, foot;
    return sn_fail(error, SINEW_ERROR_INPUT,
                   "the leg from \"%s\" to \"%s\" %s; give the hip as \"root\" and the foot as \"tip\"",
                   sn_joint_label(study->skeleton, listed->hip, &hip),
                   sn_joint_label(study->skeleton, listed->foot, &foot), fault);
}

/* Whether a listed foot is a long bone that stands on its end. Its end is left as the path's last point. */
static bool listed_foot_is_pointed(const Study *study, Path *path) {
    int last = path->count - 1;
    if (!study->parts[path->joints[last]].live)
        return false;
    Path rest = sn_path_to_ground(study, path->joints[last]), whole = *path;
    for (int i = 1; i < rest.count && whole.count < PATH_CAPACITY; i++) {
        whole.joints[whole.count] = rest.joints[i];
        whole.points[whole.count++] = rest.points[i];
    }
    whole.points[whole.count] = rest.points[rest.count];
    bool under = stands_under(study, &whole);
    if (whole.count > path->count && ends_in_marker(study, &whole, under))
        whole.count--;
    path->points[path->count] = whole.points[whole.count];
    return whole.count == path->count && find_ankle(study, &whole, under) < 0 &&
           sn_path_length(path, last, last + 1) > 0.1f * sn_path_length(path, 0, last);
}

bool sn_shape_listed(const Study *study, const ListedLeg *listed, LegShape *shape, SinewError *error) {
    int hip = listed->hip, foot = listed->foot;
    Path *path = &shape->path;
    if (sn_in_subtree(study->skeleton, foot, hip))
        return fail_listed(study, listed, hip == foot ? "has only one joint" : "runs up the skeleton", error);
    bool attached = sn_in_subtree(study->skeleton, hip, foot);
    *path = sn_path_between(study, hip, attached ? foot : bone_above_detached(study, hip, foot));
    if (!attached) {
        float gap = v3_distance(path->points[path->count - 1], study->parts[foot].at);
        float longest = f_max(sn_path_length(path, 0, path->count - 1), study->parts[hip].reach);
        if (longest > 0 && gap > 1.5f * longest && !study->parts[foot].grafted)
            return fail_listed(study, listed, "has a foot that is neither below its hip nor near it", error);
        path->joints[path->count] = foot;
        path->points[path->count++] = study->parts[foot].at;
        path->points[path->count] = study->parts[foot].end;
    }
    if (sn_path_length(path, 0, path->count - 1) <= 0)
        return fail_listed(study, listed, "has no length", error);
    sn_path_drop_helpers(study, path);
    shape->pointed = listed_foot_is_pointed(study, path) && attached;
    complete(study, shape, stands_under(study, path));
    return true;
}
