/* Portable names for joints, after VRM 1.0's humanoid bones. */
#include "anatomy/tagger.h"

#include "base/error.h"

#include <string.h>

void sn_tag(Tagger *tagger, const char *owner, const char *part, int joint) {
    TagList *list = tagger->list;
    if (joint < 0)
        return;
    size_t start = owner ? strlen(owner) + 1 : 0, length = strlen(part);
    char *name = SN_NEW(tagger->arena, char, start + length + 1);
    Tag *tags = sn_arena_grow(tagger->arena, list->tags, (size_t)list->count, sizeof *tags);
    tagger->out_of_memory |= !name || !tags;
    if (!name || !tags)
        return;
    if (owner) {
        memcpy(name, owner, start - 1);
        name[start - 1] = '_';
    }
    memcpy(name + start, part, length + 1);
    list->tags = tags;
    for (int i = 0; i < list->count; i++)
        if (strcmp(tags[i].name, name) == 0)
            return;
    tags[list->count++] = (Tag){name, joint};
}

int sn_tagged(const TagList *list, const char *owner, const char *part) {
    size_t start = owner ? strlen(owner) : 0;
    for (int i = 0; i < list->count; i++) {
        const char *name = list->tags[i].name;
        if (owner && (strncmp(name, owner, start) != 0 || name[start] != '_'))
            continue;
        if (strcmp(owner ? name + start + 1 : name, part) == 0)
            return list->tags[i].joint;
    }
    return -1;
}

static const char *side_name(Side side) {
    return side == SIDE_LEFT ? "left" : side == SIDE_RIGHT ? "right" : NULL;
}

static Vec3 offset_between(const Tagger *tagger, int from, int to) {
    return v3_sub(sn_rest_position(tagger->skeleton, to), sn_rest_position(tagger->skeleton, from));
}

static void tag_spine(Tagger *tagger) {
    const JointChain *spine = &tagger->anatomy->spine;
    if (spine->count == 0)
        return;
    int hips = spine->joints[0], first = 1, last = spine->count - 1;
    sn_tag(tagger, NULL, "hips", hips);
    /* Some rigs have a second pelvis under the joint that carries the legs, no nearer to the chest. */
    Vec3 along = offset_between(tagger, hips, spine->joints[last]);
    while (last - first > 1 && ((sn_joint_words(tagger->skeleton, spine->joints[first]) & WORD_HIPS) ||
                                v3_dot(offset_between(tagger, hips, spine->joints[first]), along) <
                                    -0.02f * v3_dot(along, along)))
        first++;
    int count = last - first + 1;
    if (count > 0)
        sn_tag(tagger, NULL, "spine", spine->joints[first]);
    if (count > 1)
        sn_tag(tagger, NULL, "chest", spine->joints[first + count / 2]);
    if (count > 2)
        sn_tag(tagger, NULL, "upper_chest", spine->joints[last]);
}

/* Without names, the eyes are the only two ends that stand side by side in front of the head and above it. */
static void tag_unnamed_eyes(Tagger *tagger, int head, Vec3 left) {
    const SinewSkeleton *skeleton = tagger->skeleton;
    int eyes[2] = {-1, -1}, count = 0;
    for (int c = sn_first_child(skeleton, head); c >= 0; c = sn_next_sibling(skeleton, c)) {
        Vec3 offset = offset_between(tagger, head, c);
        float aside = v3_dot(offset, left);
        if (!skeleton->names[c][0] && skeleton->subtree_size[c] <= 2 && !sn_is_attachment(skeleton, c) &&
            v3_dot(offset, tagger->anatomy->forward) > 0.3f * f_abs(aside) &&
            v3_dot(offset, skeleton->up) > 0 && f_abs(aside) > 0.1f * v3_length(offset))
            eyes[aside < 0] = c, count++;
    }
    if (count == 2 && eyes[0] >= 0 && eyes[1] >= 0) {
        sn_tag(tagger, "left", "eye", eyes[0]);
        sn_tag(tagger, "right", "eye", eyes[1]);
    }
}

static void tag_head(Tagger *tagger) {
    const SinewSkeleton *skeleton = tagger->skeleton;
    const JointChain *neck = &tagger->anatomy->neck;
    if (neck->count == 0)
        return;
    int head = neck->joints[neck->count - 1];
    if (neck->count > 1)
        sn_tag(tagger, NULL, "neck", neck->joints[0]);
    sn_tag(tagger, NULL, "head", head);
    Vec3 left = v3_scale(v3_cross(skeleton->up, tagger->anatomy->forward), skeleton->left_handed ? -1 : 1);
    for (int i = 1; i < skeleton->subtree_size[head]; i++) {
        int joint = skeleton->order[skeleton->rank[head] + i];
        uint32_t words = sn_joint_words(skeleton, joint);
        if ((words & (WORD_RIGID | WORD_END | WORD_CONTROL)) || sn_is_attachment(skeleton, joint))
            continue;
        if (words & WORD_JAW)
            sn_tag(tagger, NULL, "jaw", joint);
        if ((words & WORD_EYE) && (words & (WORD_LEFT | WORD_RIGHT)))
            sn_tag(tagger, v3_dot(offset_between(tagger, head, joint), left) > 0 ? "left" : "right", "eye",
                   joint);
    }
    tag_unnamed_eyes(tagger, head, left);
}

/* The topmost joint between the trunk and an upper arm, or -1. */
static int find_collar(const Tagger *tagger, int upper_arm) {
    const SinewSkeleton *skeleton = tagger->skeleton;
    const JointChain *spine = &tagger->anatomy->spine, *neck = &tagger->anatomy->neck;
    int collar = -1;
    for (int joint = skeleton->parents[upper_arm]; joint >= 0; joint = skeleton->parents[joint]) {
        if ((spine->count && sn_in_subtree(skeleton, joint, spine->joints[spine->count - 1])) ||
            (neck->count && sn_in_subtree(skeleton, joint, neck->joints[neck->count - 1])) ||
            skeleton->subtree_size[joint] >= 2 * skeleton->subtree_size[upper_arm] + 2)
            break;
        collar = joint;
    }
    return collar;
}

static void tag_arm(Tagger *tagger, const Appendage *arm) {
    static const char *const parts[] = {"upper_arm", "lower_arm", "hand"};
    const char *side = side_name(arm->side);
    sn_tag(tagger, side, "shoulder", find_collar(tagger, arm->chain.joints[0]));
    for (int i = 0; i < arm->chain.count && i < SN_COUNT(parts); i++)
        sn_tag(tagger, side, parts[i], arm->chain.joints[i]);
    if (arm->chain.count == SN_COUNT(parts))
        sn_tag_fingers(tagger, side, arm->chain.joints[2]);
}

/* Toes that move no skin are no part of the leg, but a clip may still name them. */
static int find_toes(const Tagger *tagger, const AnatomyLeg *leg) {
    const SinewSkeleton *skeleton = tagger->skeleton;
    int toes = leg->toe, count = 0;
    if (toes >= 0 || leg->pointed || tagger->anatomy->leg_count != 2)
        return toes;
    for (int c = sn_first_child(skeleton, leg->foot); c >= 0; c = sn_next_sibling(skeleton, c))
        if (!sn_is_attachment(skeleton, c) && !(sn_joint_words(skeleton, c) & WORD_END) &&
            v3_dot(offset_between(tagger, leg->foot, c), tagger->anatomy->forward) > 0)
            toes = c, count++;
    return count == 1 ? toes : -1;
}

static void tag_leg(Tagger *tagger, const AnatomyLeg *leg) {
    sn_tag(tagger, leg->name, "upper_leg", leg->bones.joints[0]);
    if (leg->bones.count > 1)
        sn_tag(tagger, leg->name, "lower_leg", leg->bones.joints[1]);
    sn_tag(tagger, leg->name, "foot", leg->foot);
    sn_tag(tagger, leg->name, "toes", find_toes(tagger, leg));
}

static void tag_appendages(Tagger *tagger) {
    static const char *const names[] = {[APPENDAGE_WING] = "wing",
                                        [APPENDAGE_TAIL] = "tail",
                                        [APPENDAGE_ANTENNA] = "antenna",
                                        [APPENDAGE_EAR] = "ear"};
    bool has_arm[2] = {false, false};
    for (int i = 0; i < tagger->anatomy->appendage_count; i++) {
        const Appendage *appendage = &tagger->anatomy->appendages[i];
        const char *side = appendage->kind == APPENDAGE_TAIL ? NULL : side_name(appendage->side);
        if (appendage->kind == APPENDAGE_ARM && side && !has_arm[appendage->side == SIDE_LEFT]) {
            has_arm[appendage->side == SIDE_LEFT] = true;
            tag_arm(tagger, appendage);
        } else if (appendage->kind != APPENDAGE_ARM && (int)appendage->kind < SN_COUNT(names)) {
            sn_tag(tagger, side, names[appendage->kind], appendage->chain.joints[0]);
        }
    }
}

bool sn_anatomy_tags(TagList *list, const SinewSkeleton *skeleton, const Anatomy *anatomy, Arena *arena,
                     SinewError *error) {
    *list = (TagList){0};
    Tagger tagger = {skeleton, anatomy, list, arena, false};
    tag_spine(&tagger);
    tag_head(&tagger);
    for (int i = 0; i < anatomy->leg_count; i++)
        tag_leg(&tagger, &anatomy->legs[i]);
    tag_appendages(&tagger);
    return !tagger.out_of_memory || sn_fail_memory(error);
}
