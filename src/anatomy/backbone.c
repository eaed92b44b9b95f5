/* The backbone of a body that has no legs, and is long, thin and level. */
#include "anatomy/study.h"

#define FEWEST_JOINTS 6
/* Shares of its length. */
#define THICKEST 0.12f /* from a joint to its skin, beyond the length of its bone */
#define MOST_BONE 1.5f /* in all: a body with more has limbs, though they were not found to be legs */
#define MOST_RISE 0.35f
#define SHORTEST_END 0.15f /* a shorter branch the other way is a head, and is carried whole */

static int count_down(const Study *study, int joint) {
    int count = 0;
    for (; joint >= 0; joint = study->parts[joint].longest)
        count++;
    return count;
}

/* The longest branch that leaves `top` the other way from its longest, or -1. */
static int other_end(const Study *study, int top) {
    const Part *parts = study->parts;
    int longest = parts[top].longest, other = -1;
    FOR_CHILDREN(study, top, child) {
        bool opposed = v3_dot(v3_sub(parts[child].middle, parts[top].at),
                              v3_sub(parts[longest].middle, parts[top].at)) < 0;
        if (child != longest && opposed &&
            parts[child].reach > (other < 0 ? SHORTEST_END * parts[top].reach : parts[other].reach))
            other = child;
    }
    return other;
}

static bool is_serpentine(const Study *study, const JointChain *chain, int top) {
    float length = 0, low = INFINITY, high = -INFINITY, thickest = 0;
    for (int i = 0; i < chain->count; i++) {
        const Part *part = &study->parts[chain->joints[i]];
        float bone = v3_distance(part->at, study->parts[chain->joints[i ? i - 1 : 1]].at);
        length += i ? bone : 0;
        low = f_min(low, sn_height(study, part->at));
        high = f_max(high, sn_height(study, part->at));
        thickest = f_max(thickest, part->extent - bone);
    }
    return high - low < MOST_RISE * length && thickest < THICKEST * length &&
           study->parts[top].total < MOST_BONE * length;
}

/* A root that only holds the body is no part of it: its one bone does not lead on into the next. */
static int first_vertebra(const Study *study, int top) {
    for (const Part *parts = study->parts; top >= 0 && parts[top].vertices == 0; top = parts[top].child) {
        int child = parts[top].child, next = child < 0 ? -1 : parts[child].longest;
        if (next < 0 || parts[child].sibling >= 0 ||
            (other_end(study, child) < 0 && v3_dot(v3_unit(v3_sub(parts[child].at, parts[top].at)),
                                                   v3_unit(v3_sub(parts[next].at, parts[child].at))) > 0.5f))
            break;
    }
    return top;
}

/* Halves that hang from the middle pass for a left and a right, and then it seems to face sideways. */
static void face_along(Study *study, const Part *first, const Part *last) {
    Vec3 along = v3_unit(sn_level(study, v3_sub(first->at, last->at)));
    if (v3_length(study->skeleton->forward) > 0 || f_abs(v3_dot(along, study->anatomy->forward)) > 0.1f)
        return;
    bool backwards = (last->words & WORD_HEAD) || (first->words & WORD_TAIL) ||
                     (!(first->words & WORD_HEAD) && last->vertices > first->vertices);
    study->anatomy->forward = v3_unit_or(backwards ? v3_negate(along) : along, study->anatomy->forward);
}

void sn_find_backbone(Study *study) {
    Anatomy *anatomy = study->anatomy;
    int top = anatomy->carrier_count > 0 ? first_vertebra(study, anatomy->carriers[0]) : -1;
    if (anatomy->leg_count > 0 || top < 0 || study->parts[top].longest < 0)
        return;
    int other = other_end(study, top), before = count_down(study, other), joints[SN_MAX_BACKBONE];
    JointChain chain = {before + count_down(study, top), joints};
    if (chain.count < FEWEST_JOINTS || chain.count > SN_MAX_BACKBONE)
        return;
    for (int i = before - 1, joint = other; i >= 0; i--, joint = study->parts[joint].longest)
        joints[i] = joint;
    for (int i = before, joint = top; i < chain.count; i++, joint = study->parts[joint].longest)
        joints[i] = joint;
    if (!is_serpentine(study, &chain, top))
        return;
    face_along(study, &study->parts[joints[0]], &study->parts[joints[chain.count - 1]]);
    bool tail_first = sn_ahead(study, study->parts[joints[0]].at) <
                      sn_ahead(study, study->parts[joints[chain.count - 1]].at);
    anatomy->backbone = sn_keep_chain(study, joints, chain.count);
    for (int i = 0; tail_first && !study->out_of_memory && i < chain.count; i++)
        anatomy->backbone.joints[i] = joints[chain.count - 1 - i];
}
