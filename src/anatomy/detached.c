/* Rigs made for an animator's IK often hang the feet from the root. Such a foot is known by where it stands:
 * at the end of a chain that is not its own. */
#include "anatomy/study.h"

enum { MOST_CANDIDATES = 4 * SN_MAX_LEGS };
/* As a share of the last bone's length. */
#define WIDEST_GAP 0.4f

typedef struct Graft {
    int foot, bone;
    float gap;
} Graft;

static bool is_trunk(const Study *study, int joint) {
    return 2 * study->parts[joint].members > study->live_count;
}

/* Whether nothing but the trunk, or joints without skin, is above it. */
static bool hangs_loose(const Study *study, int joint) {
    int above = study->parts[joint].parent;
    for (int steps = 0; steps < 8 && above != study->top && !study->parts[above].weighted; steps++)
        above = study->parts[above].parent;
    return is_trunk(study, above);
}

/* Bones of one rig run along the same local axis, so the bone above tells where a bare leaf points. */
static Vec3 leaf_direction(const Study *study, int leaf) {
    return v3_unit(m_vector(&study->skeleton->rest_model[leaf], study->skeleton->rest[leaf].translation));
}

static Graft measure_gap(const Study *study, int foot, int leaf) {
    const Part *part = &study->parts[leaf];
    Vec3 target = study->parts[foot].at;
    float above = v3_distance(part->at, study->parts[part->parent].at), span = v3_distance(part->at, target);
    if (span < 0.1f * above) {
        /* The leaf is the leg's end marker or a heel. A bare control on a real foot looks the same. */
        bool plausible = study->has_skin || (study->skeleton->subtree_size[foot] > 1 &&
                                             study->skeleton->subtree_size[leaf] == 1);
        return (Graft){foot, part->parent, plausible ? span / above : INFINITY};
    }
    float gap = v3_distance(part->end, target) / span;
    if (span > 0.3f * above && span < 3 * above) {
        Vec3 direction = v3_unit(v3_sub(target, part->at));
        gap = f_min(gap, 0.1f + 2 * v3_distance(direction, leaf_direction(study, leaf)));
    }
    return (Graft){foot, leaf, gap};
}

static bool could_be_leg_of(const Study *study, Graft graft) {
    const Part *foot = &study->parts[graft.foot], *bone = &study->parts[graft.bone];
    if (graft.bone == study->top || bone->parent == study->top ||
        sn_in_subtree(study->skeleton, bone->parent, graft.foot) ||
        sn_in_subtree(study->skeleton, graft.foot, graft.bone))
        return false;
    Vec3 last = v3_sub(bone->at, foot->at);
    float length = v3_length(last) + v3_distance(bone->at, study->parts[bone->parent].at);
    const Part *parent = &study->parts[foot->parent];
    bool far_from_parent = !parent->weighted || v3_distance(parent->at, foot->at) > 0.3f * length;
    bool comes_down = study->has_skin || sn_height(study, last) > 0.25f * v3_length(last);
    bool among_controls = !study->has_skin && (foot->words & (bone->words | parent->words) & WORD_CONTROL);
    return !among_controls && foot->reach < length && far_from_parent && comes_down;
}

static Graft nearest_leg(const Study *study, int foot) {
    Graft best = {foot, -1, WIDEST_GAP};
    for (int i = 0; i < study->live_count; i++) {
        int leaf = study->order[i];
        if (study->parts[leaf].child >= 0 || leaf == foot)
            continue;
        Graft graft = measure_gap(study, foot, leaf);
        if (graft.gap < best.gap && could_be_leg_of(study, graft))
            best = graft;
    }
    return best;
}

static float lower_part_ceiling(const Study *study) {
    float low = INFINITY, high = -INFINITY;
    for (int i = 0; i < study->live_count; i++) {
        const Part *part = &study->parts[study->order[i]];
        if (part->weighted)
            low = f_min(low, part->low), high = f_max(high, sn_height(study, part->at));
    }
    return low + f_max(0.3f * (high - low), 0.05f * study->size);
}

/* The nearer foot wins a leg. No leg may hang from a foot, which also rules out a cycle. */
static bool is_beaten(const Study *study, const Graft *grafts, int count, int index) {
    for (int i = 0; i < count; i++) {
        bool nearer = grafts[i].gap < grafts[index].gap || (grafts[i].gap == grafts[index].gap && i < index);
        if ((nearer && grafts[i].bone == grafts[index].bone) ||
            sn_in_subtree(study->skeleton, grafts[i].foot, grafts[index].bone))
            return true;
    }
    return false;
}

void sn_graft_detached_feet(Study *study) {
    Graft grafts[MOST_CANDIDATES];
    int count = 0, tried = 0;
    float ceiling = lower_part_ceiling(study);
    for (int i = 0; i < study->live_count && tried < MOST_CANDIDATES; i++) {
        int joint = study->order[i];
        const Part *part = &study->parts[joint];
        if (!part->weighted || sn_height(study, part->at) > ceiling || is_trunk(study, joint) ||
            !hangs_loose(study, joint))
            continue;
        tried++;
        grafts[count] = nearest_leg(study, joint);
        count += grafts[count].bone >= 0;
    }
    for (int i = 0; i < count; i++) {
        if (!is_beaten(study, grafts, count, i)) {
            study->parts[grafts[i].foot].parent = grafts[i].bone;
            study->parts[grafts[i].foot].grafted = true;
        }
    }
    if (count > 0)
        sn_survey_link(study);
}
