/* Matches the joints of two skeletons by their tags, for pose/retarget.c. */
#include "pose/retarget.h"
#include "anatomy/anatomy.h"
#include "base/error.h"
#include "math/float_mode.h"

#include <stdio.h>
#include <string.h>

/* Comparing names takes the product of the joint counts. */
#define MOST_NAME_PAIRS 2e7

typedef struct Tagged {
    Vec3 forward;
    TagList list;
} Tagged;

static int tagged(const TagList *list, const char *name) {
    for (int i = 0; i < list->count; i++) {
        if (strcmp(list->tags[i].name, name) == 0)
            return list->tags[i].joint;
    }
    return -1;
}

/* The first to claim a name or a joint keeps it. */
static void offer(TagList *list, Tag tag) {
    for (int i = 0; i < list->count; i++) {
        if (list->tags[i].joint == tag.joint || strcmp(list->tags[i].name, tag.name) == 0)
            return;
    }
    list->tags[list->count++] = tag;
}

static bool find_tags(Tagged *found, const SinewSkeleton *skeleton, const SinewTag *given, int count,
                      Arena *arena, SinewError *error) {
    Anatomy anatomy;
    TagList guessed;
    if (count < 0 || (count > 0 && !given))
        return sn_fail(error, SINEW_ERROR_INPUT, "there are %d tags but no array of them", count);
    if (!sn_anatomy_find(&anatomy, skeleton, NULL, 0, arena, error) ||
        !sn_anatomy_tags(&guessed, skeleton, &anatomy, arena, error))
        return false;
    *found = (Tagged){anatomy.forward, {0, SN_NEW(arena, Tag, (size_t)count + (size_t)guessed.count)}};
    if (!found->list.tags)
        return sn_fail_memory(error);
    for (int i = 0; i < count; i++) {
        if (!given[i].name || given[i].joint < 0 || given[i].joint >= skeleton->joint_count)
            return sn_fail(error, SINEW_ERROR_INPUT, "tag \"%s\" is of joint #%d, which does not exist",
                           given[i].name ? given[i].name : "", given[i].joint);
        offer(&found->list, (Tag){given[i].name, given[i].joint});
    }
    for (int i = 0; i < guessed.count; i++)
        offer(&found->list, guessed.tags[i]);
    return true;
}

/* The matched joint whose tag is `name` with one ending changed for another, or -1. */
static int relative(const JointMatch *match, const TagList *list, const char *name, const char *from,
                    const char *to) {
    size_t length = strlen(name), ending = strlen(from);
    char other[96];
    if (length < ending || length > 64 || strcmp(name + length - ending, from) != 0)
        return -1;
    snprintf(other, sizeof other, "%.*s%s", (int)(length - ending), name, to);
    int joint = tagged(list, other);
    return joint >= 0 && match->sources[joint] >= 0 ? joint : -1;
}

static void find_limbs(JointMatch *match, const TagList *list) {
    static const char *const next[][2] = {{"upper_leg", "lower_leg"},  {"lower_leg", "foot"},
                                          {"upper_arm", "lower_arm"},  {"lower_arm", "hand"},
                                          {"hand", "middle_proximal"}, {"proximal", "intermediate"},
                                          {"intermediate", "distal"}};
    for (const Tag *tag = list->tags; tag < list->tags + list->count; tag++) {
        if (match->sources[tag->joint] < 0)
            continue;
        for (int i = 0; i < SN_COUNT(next) && match->aims[tag->joint] < 0; i++)
            match->aims[tag->joint] = relative(match, list, tag->name, next[i][0], next[i][1]);
        MatchedLeg leg = {{tag->joint, relative(match, list, tag->name, "upper_leg", "lower_leg"),
                           relative(match, list, tag->name, "upper_leg", "foot")},
                          relative(match, list, tag->name, "upper_leg", "toes")};
        if (leg.joints[LEG_KNEE] >= 0 && leg.joints[LEG_ANKLE] >= 0 &&
            sn_in_subtree(match->target, tag->joint, leg.joints[LEG_KNEE]))
            match->legs[match->leg_count++] = leg;
    }
}

static int nearest_matched(const JointMatch *match, int joint) {
    while (joint >= 0 && match->sources[joint] < 0)
        joint = match->target->parents[joint];
    return joint;
}

/* Joints without tags, such as a tail's, follow one of the same name in the same part of the body. */
static void match_names(JointMatch *match, const SinewSkeleton *source) {
    const SinewSkeleton *target = match->target;
    if ((double)source->joint_count * target->joint_count > MOST_NAME_PAIRS)
        return;
    for (int rank = 0; rank < target->joint_count; rank++) {
        int joint = target->order[rank], above = nearest_matched(match, joint);
        if (above < 0 || above == joint)
            continue;
        int same = sinew_skeleton_find(source, target->names[joint], NULL);
        if (same >= 0 && sn_in_subtree(source, match->sources[above], same))
            match->sources[joint] = same;
    }
}

static bool match_joints(JointMatch *match, const SinewRetargetDef *def, Arena *arena, SinewError *error) {
    const SinewSkeleton *source = def->clip->skeleton, *target = def->skeleton;
    Tagged from = {0}, to = {0};
    if (!find_tags(&from, source, def->source_tags, def->source_tag_count, arena, error) ||
        !find_tags(&to, target, def->tags, def->tag_count, arena, error))
        return false;
    *match = (JointMatch){target, from.forward, to.forward, .hips = tagged(&to.list, "hips")};
    match->sources = SN_NEW(arena, int, target->joint_count);
    match->aims = SN_NEW(arena, int, target->joint_count);
    match->legs = SN_NEW(arena, MatchedLeg, to.list.count);
    if (!match->sources || !match->aims || !match->legs)
        return sn_fail_memory(error);
    for (int joint = 0; joint < target->joint_count; joint++)
        match->sources[joint] = match->aims[joint] = -1;
    for (int i = 0; i < to.list.count; i++)
        match->sources[to.list.tags[i].joint] = tagged(&from.list, to.list.tags[i].name);
    if (match->hips < 0 || match->sources[match->hips] < 0)
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "the %s skeleton has no joint tagged \"hips\"; `sinew inspect` shows its tags",
                       match->hips < 0 ? "character's" : "clip's");
    find_limbs(match, &to.list);
    if (match->leg_count == 0 &&
        (tagged(&from.list, "left_foot") >= 0) != (tagged(&to.list, "left_foot") >= 0))
        return sn_fail(
            error, SINEW_ERROR_INPUT,
            "only the %s skeleton stands on two legs; use a clip of the same kind of creature, and "
            "give --up if the clip's up is not +Y",
            tagged(&to.list, "left_foot") >= 0 ? "character's" : "clip's");
    match_names(match, source);
    return true;
}

SinewClip *sinew_clip_retarget(const SinewRetargetDef *given, SinewError *error) {
    SinewRetargetDef def = {0};
    if (!sn_read_sized(&def, sizeof def, given, SN_SIZE_THROUGH(SinewRetargetDef, allocator),
                       "SinewRetargetDef", error))
        return NULL;
    if (!def.clip || !def.skeleton || def.clip->skeleton->left_handed != def.skeleton->left_handed) {
        sn_fail(error, SINEW_ERROR_INPUT, "retargeting needs a clip, and a skeleton of the same handedness");
        return NULL;
    }
    Arena arena = sn_arena(def.allocator);
    FloatMode host = sn_float_mode_enter();
    JointMatch match;
    SinewClip *clip =
        match_joints(&match, &def, &arena, error) ? sn_retarget(def.clip, &match, &arena, error) : NULL;
    sn_float_mode_leave(host);
    sn_arena_release(arena);
    return clip;
}
