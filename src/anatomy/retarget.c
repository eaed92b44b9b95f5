/* Matches the joints of two skeletons by their tags and names, for pose/retarget.c. */
#include "anatomy/retarget.h"

#include "anatomy/namesakes.h"
#include "anatomy/neutral.h"
#include "base/error.h"
#include "math/float_mode.h"
#include "pose/retarget.h"

#include <stdio.h>
#include <string.h>

typedef struct Pair {
    Neutral source, target;
    Motion motion;
    int *namesakes;
} Pair;

/* Those that are given, and then `more`. */
static bool join_tags(TagList *list, const SinewSkeleton *skeleton, const SinewTag *given, int count,
                      TagList more, Arena *arena, SinewError *error) {
    if (count < 0 || (count > 0 && !given))
        return sn_fail(error, SINEW_ERROR_INPUT, "there are %d tags but no array of them", count);
    *list = (TagList){0, SN_NEW(arena, Tag, (size_t)count + (size_t)more.count)};
    if (!list->tags)
        return sn_fail_memory(error);
    for (int i = 0; i < count; i++) {
        if (!given[i].name || given[i].joint < 0 || given[i].joint >= skeleton->joint_count)
            return sn_fail(error, SINEW_ERROR_INPUT, "tag \"%s\" is of joint #%d, which does not exist",
                           given[i].name ? given[i].name : "", given[i].joint);
        list->tags[list->count++] = (Tag){given[i].name, given[i].joint};
    }
    for (int i = 0; i < more.count; i++)
        list->tags[list->count++] = more.tags[i];
    return true;
}

static bool study_pair(Pair *pair, const SinewRetargetDef *def, BindPoses binds, Arena *arena,
                       SinewError *error) {
    const SinewSkeleton *source = def->clip->skeleton, *target = def->skeleton;
    NeutralDef to = {&(Motion){target}, binds.target}, from = {&pair->motion, binds.source};
    TagList named = {0};
    if (!join_tags(&to.tags, target, def->tags, def->tag_count, named, arena, error) ||
        !sn_neutral_find(&pair->target, &to, arena, error))
        return false;
    pair->namesakes = sn_find_namesakes(target, source, arena);
    if (!pair->namesakes || !sn_motion_sample(&pair->motion, source, def->clip, arena) ||
        !sn_tags_by_name(&named, &pair->target.tags, target, source, pair->namesakes, arena))
        return sn_fail_memory(error);
    return join_tags(&from.tags, source, def->source_tags, def->source_tag_count, named, arena, error) &&
           sn_neutral_find(&pair->source, &from, arena, error);
}

/* The matched joint whose tag is `name` with one ending changed for another, or -1. */
static int relative(const JointMatch *match, const TagList *list, const char *name, const char *from,
                    const char *to) {
    size_t length = strlen(name), ending = strlen(from);
    char other[96];
    if (length < ending || length > 64 || strcmp(name + length - ending, from) != 0)
        return -1;
    snprintf(other, sizeof other, "%.*s%s", (int)(length - ending), name, to);
    int joint = sn_tagged(list, NULL, other);
    return joint >= 0 && match->sources[joint] >= 0 ? joint : -1;
}

static void find_limbs(JointMatch *match, const TagList *list) {
    static const char *const next[][2] = {
        {"upper_leg", "lower_leg"}, {"lower_leg", "foot"},       {"upper_arm", "lower_arm"},
        {"lower_arm", "hand"},      {"hand", "middle_proximal"}, {"proximal", "intermediate"},
        {"intermediate", "distal"}, {"metacarpal", "proximal"},  {"thumb_proximal", "thumb_distal"}};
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
static void match_names(JointMatch *match, const int *namesakes) {
    const SinewSkeleton *target = match->target;
    for (int rank = 0; rank < target->joint_count; rank++) {
        int joint = target->order[rank], same = namesakes[joint];
        int above = same < 0 ? -1 : nearest_matched(match, joint);
        if (above >= 0 && above != joint && sn_in_subtree(match->source, match->sources[above], same))
            match->sources[joint] = same;
    }
}

/* Whether every tagged joint that the clip's skeleton has too is its namesake, so tags add nothing to names.
 */
static bool tags_follow_names(const Pair *pair, const SinewRetargetDef *def) {
    for (int i = 0; i < def->source_tag_count; i++) {
        int joint = sn_tagged(&pair->target.tags, NULL, def->source_tags[i].name);
        if (joint >= 0 && pair->namesakes[joint] != def->source_tags[i].joint)
            return false;
    }
    for (int i = 0; i < pair->target.tags.count; i++) {
        const Tag *tag = &pair->target.tags.tags[i];
        if (pair->namesakes[tag->joint] < 0 && sn_tagged(&pair->source.tags, NULL, tag->name) >= 0)
            return false;
    }
    return true;
}

static bool match_tags(JointMatch *match, const Pair *pair, Arena *arena, SinewError *error) {
    const TagList *from = &pair->source.tags, *to = &pair->target.tags;
    match->legs = SN_NEW(arena, MatchedLeg, to->count);
    if (!match->legs)
        return sn_fail_memory(error);
    for (int i = 0; i < to->count; i++)
        match->sources[to->tags[i].joint] = sn_tagged(from, NULL, to->tags[i].name);
    if (match->hips < 0 || match->sources[match->hips] < 0)
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "the %s skeleton has no joint tagged \"hips\"; `sinew inspect` shows its tags",
                       match->hips < 0 ? "character's" : "clip's");
    find_limbs(match, to);
    bool on_two_legs = sn_tagged(to, "left", "foot") >= 0;
    if (match->leg_count == 0 && (sn_tagged(from, "left", "foot") >= 0) != on_two_legs)
        return sn_fail(
            error, SINEW_ERROR_INPUT,
            "only the %s skeleton stands on two legs; use a clip of the same kind of creature, and "
            "give --up if the clip's up is not +Y",
            on_two_legs ? "character's" : "clip's");
    match_names(match, pair->namesakes);
    return true;
}

/* Converters change the axes of a skeleton's joints. Then only its neutral pose shows that it is the same. */
static bool match_same(JointMatch *match, const Pair *pair) {
    Likeness own = {match->skeleton, pair->motion.skeleton, &pair->motion, pair->namesakes, match->hips};
    Quat facing = sn_match_facing(match);
    Likeness posed = {match->target, match->source, &pair->motion, pair->namesakes, match->hips, &facing};
    match->own_scale = sn_same_skeleton(&own);
    match->same_axes = match->own_scale > 0;
    if (!match->same_axes)
        match->own_scale = sn_same_skeleton(&posed);
    if (match->own_scale > 0)
        match->sources = pair->namesakes;
    /* A frame's heading is part of the motion, and not the way that the file faces. */
    if (match->same_axes &&
        (pair->source.kind >= NEUTRAL_ZERO || v3_dot(match->source_forward, match->forward) > 0.8f))
        match->source_forward = q_rotate(q_arc(match->target->up, match->source->up), match->forward);
    return match->own_scale > 0;
}

static bool match_joints(JointMatch *match, const Pair *pair, const SinewRetargetDef *def, Arena *arena,
                         SinewError *error) {
    int count = def->skeleton->joint_count;
    *match = (JointMatch){.skeleton = def->skeleton,
                          .source = &pair->source.skeleton,
                          .target = &pair->target.skeleton,
                          .source_forward = pair->source.forward,
                          .forward = pair->target.forward,
                          .sources = SN_NEW(arena, int, count),
                          .aims = SN_NEW(arena, int, count),
                          .hips = sn_tagged(&pair->target.tags, NULL, "hips")};
    if (!match->sources || !match->aims)
        return sn_fail_memory(error);
    for (int joint = 0; joint < count; joint++)
        match->sources[joint] = match->aims[joint] = -1;
    if (!tags_follow_names(pair, def) || !match_same(match, pair))
        return match_tags(match, pair, arena, error);
    return true;
}

SinewClip *sn_clip_retarget(const SinewRetargetDef *def, BindPoses binds, SinewError *error) {
    if (!def->clip || !def->skeleton || def->clip->skeleton->left_handed != def->skeleton->left_handed) {
        sn_fail(error, SINEW_ERROR_INPUT, "retargeting needs a clip, and a skeleton of the same handedness");
        return NULL;
    }
    Arena arena = sn_arena(def->allocator);
    FloatMode host = sn_float_mode_enter();
    Pair pair = {0};
    JointMatch match;
    bool matched =
        study_pair(&pair, def, binds, &arena, error) && match_joints(&match, &pair, def, &arena, error);
    SinewClip *clip = matched ? sn_retarget(def->clip, &match, &arena, error) : NULL;
    sn_float_mode_leave(host);
    sn_arena_release(arena);
    return clip;
}

SinewClip *sinew_clip_retarget(const SinewRetargetDef *given, SinewError *error) {
    SinewRetargetDef def = {0};
    return sn_read_sized(&def, sizeof def, given, SN_SIZE_THROUGH(SinewRetargetDef, allocator),
                         "SinewRetargetDef", error)
               ? sn_clip_retarget(&def, (BindPoses){0}, error)
               : NULL;
}
