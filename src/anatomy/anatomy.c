#include "anatomy/anatomy.h"

#include "base/error.h"

#include <stdio.h>

static float height_of(const SinewSkeleton *s, int joint) {
    return v3_dot(sn_rest_position(s, joint), s->up);
}

static bool add_leg(Anatomy *anatomy, const SinewSkeleton *s, int hip, int foot, Arena *arena) {
    AnatomyLeg *leg = &anatomy->legs[anatomy->leg_count];
    char *name = SN_NEW(arena, char, 16);
    int *joints = SN_NEW(arena, int, SN_MAX_LEG_BONES), count = 0;
    if (!name || !joints)
        return false;
    for (int joint = foot; joint != hip; joint = s->parents[joint])
        count++;
    if (count < 1 || count > SN_MAX_LEG_BONES)
        return true;
    for (int i = count, joint = foot; i-- > 0;)
        joints[i] = joint = s->parents[joint];
    float left = v3_dot(sn_rest_position(s, foot), v3_cross(s->up, anatomy->forward));
    snprintf(name, 16, "leg_%d", ++anatomy->leg_count);
    *leg = (AnatomyLeg){name, {count, joints}, foot, -1, false, false, left > 0 ? SIDE_LEFT : SIDE_RIGHT, 0};
    for (int i = 0; i < anatomy->leg_count - 1; i++)
        leg->row += anatomy->legs[i].side == leg->side;
    anatomy->row_count = i_max(anatomy->row_count, leg->row + 1);
    return true;
}

/* A leg is an unbranched run of joints, off the middle, that comes down to the ground. */
bool sn_anatomy_find(Anatomy *anatomy, const SinewSkeleton *s, const ListedLeg *listed, int listed_count,
                     Arena *arena, SinewError *error) {
    *anatomy = (Anatomy){.forward = v3_length(s->forward) > 0 ? s->forward : v3(0, 0, 1)};
    anatomy->legs = SN_NEW(arena, AnatomyLeg, SN_MAX_LEGS);
    anatomy->carriers = SN_NEW(arena, int, 1);
    if (!anatomy->legs || !anatomy->carriers)
        return sn_fail_memory(error);
    float low = INFINITY, high = -INFINITY;
    for (int joint = 0; joint < s->joint_count; joint++)
        low = f_min(low, height_of(s, joint)), high = f_max(high, height_of(s, joint));
    for (int i = 0; i < i_min(listed_count, SN_MAX_LEGS); i++)
        if (sn_in_subtree(s, listed[i].hip, listed[i].foot) &&
            !add_leg(anatomy, s, listed[i].hip, listed[i].foot, arena))
            return sn_fail_memory(error);
    for (int tip = 0; !listed_count && tip < s->joint_count && anatomy->leg_count < SN_MAX_LEGS; tip++) {
        if (s->subtree_size[tip] > 1 || height_of(s, tip) > low + 0.1f * (high - low))
            continue;
        int hip = tip, foot = tip;
        while (s->parents[hip] >= 0 && s->subtree_size[s->parents[hip]] == s->subtree_size[hip] + 1) {
            hip = s->parents[hip];
            foot = height_of(s, hip) < low + 0.1f * (high - low) ? hip : foot;
        }
        if (!add_leg(anatomy, s, hip, foot, arena))
            return sn_fail_memory(error);
    }
    int body = anatomy->leg_count ? anatomy->legs[0].bones.joints[0] : 0;
    for (int i = 1; i < anatomy->leg_count && body >= 0; i++)
        body = sn_common_ancestor(s, body, anatomy->legs[i].bones.joints[0]);
    anatomy->carriers[0] = i_max(body, 0);
    anatomy->carrier_count = 1;
    anatomy->spine = (JointChain){1, anatomy->carriers};
    return true;
}

bool sn_anatomy_tags(TagList *list, const SinewSkeleton *skeleton, const Anatomy *anatomy, Arena *arena,
                     SinewError *error) {
    (void)skeleton;
    Tag hips = {"hips", anatomy->carriers[0]};
    *list = (TagList){1, sn_arena_copy(arena, &hips, 1, sizeof hips)};
    return list->tags || sn_fail_memory(error);
}
