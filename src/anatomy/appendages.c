/* The joints of arms and wings, and the strands that hang from a body: tails, antennae, ears, hair, cloth. */
#include "anatomy/study.h"

enum { NO_KIND = -1 };

static void add_appendage(Study *study, int root, AppendageKind kind, JointChain chain) {
    Anatomy *anatomy = study->anatomy;
    Appendage *all =
        sn_arena_grow(study->arena, anatomy->appendages, (size_t)anatomy->appendage_count, sizeof *all);
    study->out_of_memory |= !all;
    if (!all)
        return;
    const Part *part = &study->parts[root];
    float aside = sn_aside(study, part->middle);
    if (part->twin >= 0)
        aside -= sn_aside(study, study->parts[part->twin].middle);
    else if (!part->paired && (kind == APPENDAGE_TAIL || f_abs(aside) < 0.02f * study->size))
        aside = 0;
    anatomy->appendages = all;
    all[anatomy->appendage_count++] = (Appendage){kind, (Side)((aside > 0) - (aside < 0)), chain};
    sn_claim(study, root);
}

/* Every joint of the longest way down, however many. */
static JointChain keep_longest(Study *study, int root) {
    int count = 0;
    for (int joint = root; joint >= 0; joint = study->parts[joint].longest)
        count++;
    JointChain chain = {0, SN_NEW(study->arena, int, count)};
    study->out_of_memory |= !chain.joints;
    for (int joint = root; chain.joints && joint >= 0 && !study->parts[joint].grafted;) {
        chain.joints[chain.count++] = joint;
        joint = study->parts[joint].longest;
    }
    return chain;
}

static int count_fingers(const Study *study, int joint) {
    const SinewSkeleton *skeleton = study->skeleton;
    int count = 0;
    for (int c = sn_first_child(skeleton, joint); c >= 0; c = sn_next_sibling(skeleton, c))
        count += skeleton->subtree_size[c] > 1 && !(study->parts[c].words & WORD_TWIST);
    return count;
}

/* The place of the hand on an arm's path, by its name or its fingers; -1 if neither shows it. */
static int find_hand(const Study *study, const Path *path) {
    float length = sn_path_length(path, 0, path->count - 1);
    for (int i = 2; i < path->count; i++) {
        uint32_t words = study->parts[path->joints[i]].words;
        if ((words & (WORD_HAND | WORD_WRIST | WORD_PALM)) && !(words & WORD_TWIST))
            return i;
        if (count_fingers(study, path->joints[i]) > 1 && sn_path_length(path, 0, i) > 0.55f * length)
            return i;
    }
    return -1;
}

/* Without a known hand, the upper arm and forearm are the two longest bones in a row. */
static int guess_hand(const Path *path) {
    int hand = path->count;
    float longest = 0;
    for (int i = 2; i <= path->count; i++) {
        float forearm = sn_path_length(path, i - 1, i) * (i == path->count ? 0.5f : 1);
        float shorter = f_min(sn_path_length(path, i - 2, i - 1), forearm);
        /* A collar is often nearly as long as a forearm. */
        if (shorter > (i == 3 ? 0.8f : 1) * longest)
            longest = shorter, hand = i;
    }
    return hand;
}

/* Among collar and twist joints, the shoulder and elbow make two long bones of about one length. */
static void find_shoulder_and_elbow(const Path *path, int hand, int *shoulder, int *elbow) {
    float best = -INFINITY;
    for (int s = 1; s < hand; s++) {
        for (int e = s + 1; e < hand; e++) {
            float upper = v3_distance(path->points[s], path->points[e]);
            float lower = v3_distance(path->points[e], path->points[hand]);
            float score = f_min(upper, lower) - 1.5f * f_abs(upper - lower);
            if (score > best)
                best = score, *shoulder = s, *elbow = e;
        }
    }
}

static JointChain keep_arm(Study *study, int root) {
    Path path = sn_path_longest(study, root);
    while (path.count > 3 && !study->parts[path.joints[0]].weighted && !study->parts[path.joints[1]].weighted)
        sn_path_remove(&path, 0);
    sn_path_drop_helpers(study, &path);
    if (path.count < 3)
        return sn_keep_chain(study, path.joints, path.count);
    int known = find_hand(study, &path), hand = known < 0 ? guess_hand(&path) : known;
    int shoulder = hand - 2, elbow = hand - 1;
    if (known > 3)
        find_shoulder_and_elbow(&path, hand, &shoulder, &elbow);
    if (hand + 1 < path.count && (study->parts[path.joints[hand]].words & WORD_WRIST) &&
        (study->parts[path.joints[hand + 1]].words & WORD_HAND))
        hand++;
    int joints[] = {path.joints[shoulder], path.joints[elbow], path.joints[i_min(hand, path.count - 1)]};
    return sn_keep_chain(study, joints, hand < path.count ? 3 : 2);
}

void sn_add_limb(Study *study, int root, AppendageKind kind) {
    add_appendage(study, root, kind,
                  kind == APPENDAGE_ARM ? keep_arm(study, root) : keep_longest(study, root));
}

static int named_kind(uint32_t words) {
    const struct {
        uint32_t word;
        AppendageKind kind;
    } kinds[] = {{WORD_HAIR, APPENDAGE_HAIR}, {WORD_CLOTH, APPENDAGE_CLOTH},     {WORD_TAIL, APPENDAGE_TAIL},
                 {WORD_EAR, APPENDAGE_EAR},   {WORD_ANTENNA, APPENDAGE_ANTENNA}, {WORD_WING, APPENDAGE_WING}};
    for (int i = 0; i < SN_COUNT(kinds); i++)
        if (words & kinds[i].word)
            return (int)kinds[i].kind;
    return NO_KIND;
}

static int kind_on_head(const Study *study, const Part *part, Vec3 along, int head) {
    float rise = sn_height(study, along), ahead = v3_dot(along, study->anatomy->forward);
    if (study->anatomy->leg_count > 4)
        return part->paired && part->reach > 0.1f * study->size && rise > -0.5f * part->reach
                   ? APPENDAGE_ANTENNA
                   : NO_KIND;
    bool on_crown = sn_height(study, v3_sub(part->at, study->parts[head].at)) > 0;
    if (!study->upright)
        return part->paired && on_crown && part->members > 1 && rise > -0.9f * part->reach ? APPENDAGE_EAR
                                                                                           : NO_KIND;
    bool is_face = ahead > 0.5f * part->reach || part->reach < 0.06f * study->size;
    return !is_face && (part->members > 1 || rise < 0) && (part->paired || rise < 0.5f * part->reach)
               ? APPENDAGE_HAIR
               : NO_KIND;
}

static int kind_on_body(const Study *study, const Part *part, Vec3 along) {
    const Anatomy *anatomy = study->anatomy;
    float behind = -v3_dot(along, anatomy->forward), drop = -sn_height(study, along);
    if (part->members < 2 || part->reach < 0.08f * study->size)
        return NO_KIND;
    Vec3 rump = anatomy->leg_count ? study->parts[anatomy->legs[anatomy->leg_count - 1].bones.joints[0]].at
                                   : study->centre;
    if (!study->upright) {
        bool at_rump = !anatomy->leg_count || sn_ahead(study, part->middle) < sn_ahead(study, rump);
        return at_rump && !part->paired && behind > 0 ? APPENDAGE_TAIL : NO_KIND;
    }
    bool at_hips = sn_height(study, v3_sub(part->at, rump)) < 0.3f * study->leg_length;
    if (at_hips && !part->paired && behind > 0.4f * part->reach)
        return APPENDAGE_TAIL;
    return drop > 0.6f * part->reach ? APPENDAGE_CLOTH : NO_KIND;
}

static int strand_kind(const Study *study, int joint) {
    const Part *part = &study->parts[joint];
    const JointChain *neck = &study->anatomy->neck;
    int head = neck->count ? neck->joints[neck->count - 1] : -1, kind = named_kind(part->words);
    bool on_head =
        head >= 0 && sn_in_subtree(study->skeleton, neck->joints[i_max(neck->count - 2, 0)], joint);
    if (kind == APPENDAGE_EAR && study->upright && part->reach < 0.06f * study->size)
        return NO_KIND;
    if (kind != NO_KIND)
        return kind == APPENDAGE_TAIL && on_head ? APPENDAGE_HAIR : kind;
    if (part->longest >= 0 && named_kind(study->parts[part->longest].words) != NO_KIND)
        return NO_KIND;
    Path path = sn_path_longest(study, joint);
    Vec3 along = v3_sub(path.points[path.count], part->at);
    return on_head ? kind_on_head(study, part, along, head) : kind_on_body(study, part, along);
}

/* A joint from which several strands hang side by side is not itself one. */
static bool is_bunch(const Study *study, int joint) {
    int strands = 0;
    FOR_CHILDREN(study, joint, c) {
        strands += study->parts[c].reach > 0.4f * study->parts[joint].reach;
    }
    return strands > 1;
}

void sn_find_strands(Study *study) {
    const Anatomy *anatomy = study->anatomy;
    const JointChain *line = anatomy->neck.count ? &anatomy->neck : &anatomy->spine;
    int tip = line->count ? line->joints[line->count - 1] : -1;
    /* Below the first few joints of a branch, only a name starts a strand. That keeps the work linear. */
    unsigned char *tries = SN_NEW(study->scratch, unsigned char, study->top + 1);
    study->out_of_memory |= !tries;
    for (int i = 0; tries && i < study->live_count; i++) {
        int joint = study->order[i];
        const Part *part = &study->parts[joint];
        if (part->claimed || part->carries_leg || (tip >= 0 && sn_in_subtree(study->skeleton, joint, tip)))
            continue;
        bool fixed = part->words & (WORD_RIGID | WORD_EYE | WORD_JAW | WORD_CONTROL | WORD_LEG | WORD_ARM);
        tries[joint] = (unsigned char)(fixed ? 3 : i_min(tries[part->parent] + !is_bunch(study, joint), 3));
        bool named = named_kind(part->words) != NO_KIND && !(part->words & WORD_CONTROL);
        if (is_bunch(study, joint) || part->reach <= (part->members > 1 ? 0 : 0.03f * study->size) ||
            (tries[joint] > 1 && !named))
            continue;
        int kind = strand_kind(study, joint);
        if (kind != NO_KIND)
            add_appendage(study, joint, (AppendageKind)kind, keep_longest(study, joint));
    }
}
