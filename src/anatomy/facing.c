/* Which way along the mirror plane is forward. Each sign votes from -1 to 1 for `anatomy->forward`. */
#include "anatomy/study.h"

static float vote(float evidence, float enough) {
    return f_clamp(evidence / f_max(enough, SN_TINY), -1, 1);
}

static float feet_vote(const Study *study, const LegShape *shapes, int count) {
    float sum = 0;
    for (int i = 0; i < count; i++) {
        const Path *path = &shapes[i].path;
        const Part *foot = &study->parts[path->joints[path->count - 1]];
        if (shapes[i].pointed)
            continue;
        Vec3 along = foot->child < 0 && foot->vertices > 0 ? v3_scale(foot->skin, 2 / (float)foot->vertices)
                                                           : v3_sub(path->points[path->count], foot->at);
        sum += vote(v3_dot(along, study->anatomy->forward), 0.08f * shapes[i].length);
    }
    return sum / (float)i_max(count, 1);
}

/* The knees of a two-boned biped point forward. */
static float knees_vote(const Study *study, const LegShape *shapes, int count) {
    float sum = 0;
    for (int i = 0; count == 2 && i < count; i++) {
        const Vec3 *points = shapes[i].path.points;
        Vec3 bulge = v3_sub(points[1], v3_lerp(points[0], points[2], 0.5f));
        if (shapes[i].path.count + shapes[i].pointed > 2)
            sum += vote(v3_dot(bulge, study->anatomy->forward), 0.05f * shapes[i].length) / 2;
    }
    return sum;
}

/* Whether the joints with one word lie further along `axis` than those with the other, or than the middle
 * where there are none of those. */
static float names_vote(const Study *study, uint32_t more, uint32_t less, Vec3 axis) {
    float sums[2] = {0, 0}, counts[2] = {0, 0};
    for (int joint = 0; joint < study->top; joint++) {
        const Part *part = &study->parts[joint];
        uint32_t words = part->words & (more | less | WORD_CONTROL);
        if (words == more || words == less) {
            sums[words == less] += v3_dot(v3_sub(part->at, study->centre), axis);
            counts[words == less]++;
        }
    }
    return vote(sums[0] / f_max(counts[0], 1) - sums[1] / f_max(counts[1], 1), 0.1f * study->size);
}

/* Eyes and a mouth are on the front of what they hang from, whether or not they move any skin. */
static float face_vote(const Study *study) {
    const SinewSkeleton *skeleton = study->skeleton;
    float sum = 0, count = 0;
    for (int joint = 0; joint < study->top; joint++) {
        const Part *part = &study->parts[joint];
        if (skeleton->parents[joint] < 0 || !sn_names_face(skeleton->names[joint]))
            continue;
        Vec3 middle = v3_add_scaled(part->at, part->skin, 1 / f_max((float)part->vertices, 1));
        sum +=
            vote(v3_dot(v3_sub(middle, study->parts[skeleton->parents[joint]].at), study->anatomy->forward),
                 0.02f * study->size);
        count++;
    }
    return sum / f_max(count, 1);
}

static int count_children(const Study *study, int joint) {
    int count = 0;
    FOR_CHILDREN(study, joint, c) {
        count++;
    }
    return count;
}

/* The two ends of a body that lies level. A head is held higher than a tail, takes more vertices, and forks
 * into jaws, ears and feelers. */
static float ends_vote(const Study *study) {
    const Part *front = NULL, *back = NULL;
    float detail = 0, forks = 0, low = INFINITY, high = -INFINITY;
    int vertices = 0;
    for (int i = 0; i < study->live_count; i++) {
        int joint = study->order[i];
        const Part *part = &study->parts[joint];
        if (part->claimed || !part->weighted)
            continue;
        float ahead = sn_ahead(study, part->at);
        detail += (float)part->vertices * ahead + v3_dot(part->skin, study->anatomy->forward);
        vertices += part->vertices;
        if (part->paired)
            continue;
        if (!part->carries_leg && count_children(study, joint) > 1)
            forks += vote(ahead, 0.1f * study->size);
        low = f_min(low, sn_height(study, part->at)), high = f_max(high, sn_height(study, part->at));
        front = !front || sn_ahead(study, part->end) > sn_ahead(study, front->end) ? part : front;
        back = !back || sn_ahead(study, part->end) < sn_ahead(study, back->end) ? part : back;
    }
    if (!front)
        return 0;
    float first = sn_ahead(study, front->end), last = sn_ahead(study, back->end);
    if (high - low > 1.5f * (first - last))
        return 0;
    float middle = front == back ? 0 : (first + last) / 2;
    float detailed = vertices ? vote(detail / (float)vertices - middle, 0.05f * study->size) : 0;
    float higher = vote(sn_height(study, v3_sub(front->at, back->at)), 0.2f * study->size);
    return 0.4f * detailed + 0.4f * vote(forks, 1) + 0.2f * higher;
}

/* Files face +Z, and those with Z up face -Y. */
static Vec3 usual_forward(const Study *study) {
    Vec3 level = sn_level(study, v3(0, 0, 1));
    return v3_unit(v3_length(level) > 0.5f ? level : sn_level(study, v3(0, -1, 0)));
}

static Vec3 left_of(const Study *study, Vec3 forward) {
    return v3_scale(v3_cross(study->skeleton->up, forward), study->skeleton->left_handed ? -1 : 1);
}

static void doubt_facing(Study *study) {
    Vec3 forward = study->anatomy->forward;
    float parts[] = {forward.x, forward.y, forward.z};
    int most = 0;
    for (int i = 1; i < 3; i++)
        most = f_abs(parts[i]) > f_abs(parts[most]) ? i : most;
    sn_doubt(study, "little shows which way the model faces, and it is taken to face %s%c%c; " GIVE_FORWARD,
             f_abs(parts[most]) < 0.999f ? "roughly " : "", parts[most] < 0 ? '-' : '+', "XYZ"[most]);
}

void sn_find_facing(Study *study, const LegShape *shapes, int count) {
    Anatomy *anatomy = study->anatomy;
    anatomy->forward = study->skeleton->forward;
    if (v3_length(anatomy->forward) == 0) {
        Vec3 forward = anatomy->forward = v3_unit(v3_cross(study->across, study->skeleton->up));
        float votes = 4 * feet_vote(study, shapes, count) + 0.7f * knees_vote(study, shapes, count) +
                      4 * ends_vote(study) + 1.2f * v3_dot(forward, usual_forward(study)) +
                      /* Sides are often named as the artist sees them, so they count for little. */
                      1.5f * names_vote(study, WORD_LEFT, WORD_RIGHT, left_of(study, forward)) +
                      3.5f * face_vote(study) + 3 * names_vote(study, WORD_FRONT, WORD_BACK, forward) +
                      3 * names_vote(study, WORD_HEAD, WORD_TAIL, forward);
        /* Subtracting from zero leaves no negative zeros to be printed. */
        anatomy->forward = votes < 0 ? v3_sub(v3_zero(), forward) : v3_add(v3_zero(), forward);
        if (f_abs(votes) < 1.5f && count > 0)
            doubt_facing(study);
    }
    study->across = left_of(study, anatomy->forward);
}
