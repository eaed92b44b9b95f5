/* The backbone of a body that has no legs, and is long, thin and level. */
#include "anatomy/study.h"

#define FEWEST_JOINTS 6
/* Shares of its length. */
#define THICKEST 0.12f /* from a joint to its skin, beyond the length of its bone */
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

static bool is_serpentine(const Study *study, const JointChain *chain) {
    float length = 0, low = INFINITY, high = -INFINITY, thickest = 0;
    for (int i = 0; i < chain->count; i++) {
        const Part *part = &study->parts[chain->joints[i]];
        float bone = v3_distance(part->at, study->parts[chain->joints[i ? i - 1 : 1]].at);
        length += i ? bone : 0;
        low = f_min(low, sn_height(study, part->at));
        high = f_max(high, sn_height(study, part->at));
        thickest = f_max(thickest, part->extent - bone);
    }
    return high - low < MOST_RISE * length && thickest < THICKEST * length;
}

void sn_find_backbone(Study *study) {
    Anatomy *anatomy = study->anatomy;
    int top = anatomy->carrier_count > 0 ? anatomy->carriers[0] : -1;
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
    if (!is_serpentine(study, &chain))
        return;
    bool tail_first = sn_ahead(study, study->parts[joints[0]].at) <
                      sn_ahead(study, study->parts[joints[chain.count - 1]].at);
    anatomy->backbone = sn_keep_chain(study, joints, chain.count);
    for (int i = 0; tail_first && !study->out_of_memory && i < chain.count; i++)
        anatomy->backbone.joints[i] = joints[chain.count - 1 - i];
}
