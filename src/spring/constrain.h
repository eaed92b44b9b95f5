/* What holds a bone back once it has moved: its links, its length, colliders, the ground and its limit. */
#ifndef SN_SPRING_CONSTRAIN_H
#define SN_SPRING_CONSTRAIN_H

#include "spring/collide.h"

/* Leaves the tip at the bone's length. Only `lanes` collide. */
void WIDE(sn_spring_constrain)(Bundle *bundle, WBone *bone, WideMask lanes);

/* Holds a solved local transform within the rig's "limits". Returns the lanes that have one. */
WideMask WIDE(sn_spring_joint_limits)(const Bundle *bundle, const WQuat *pulled_to, WQuat *rotation);

/* Whether constrain_vrm does all that this bundle needs. */
SN_INLINE bool only_vrm_constraints(const Bundle *bundle) {
    const SpringSetup *setup = bundle->setup;
    return bundle->vrm && !bundle->whole_bone && !bundle->limited && setup->ground == GROUND_NONE &&
           setup->links == LINKS_NONE && !setup->has_joint_limits;
}

/* wf_any(a < b), with the shortest wait for the answer: the branch on it is often mispredicted. */
SN_INLINE bool any_less(Wide a, Wide b) {
#if SN_WIDTH == 16 && defined(SN_X86)
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ) != 0;
#else
    return wf_any(a < b);
#endif
}

/* The push out of a sphere or a capsule and the return to length, as one move with one division. */
SN_INLINE void slide_off_round(WBone *bone, const WObstacle *obstacle, bool capsule, WideMask lanes) {
    WVec3 away = wv3_sub(bone->tip, obstacle->origin);
    Wide reach = obstacle->radius + bone->radius;
    if (capsule) {
        Wide along = along_capsule(obstacle, away);
        away = wv3_sub(away, wv3_scale(obstacle->x, along));
        reach = reach + (obstacle->tail_radius - obstacle->radius) * along;
    }
    Wide squared = wv3_dot(away, away), touching = wf_select(lanes, reach * reach, wf_splat(0));
    if (!any_less(squared, touching))
        return;
    WVec3 span = wv3_sub(wv3_sub(bone->tip, bone->head), away);
    span = wv3_add_scaled(wv3_scale(away, reach), span, wf_sqrt(squared));
    Wide size = wv3_dot(span, span);
    bone->tip = wv3_select((squared < touching) & (size > SN_TINY),
                           wv3_add_scaled(bone->head, span, bone->length / wf_sqrt(size)), bone->tip);
}

/* The length, then each collider once, with the length again after every hit. */
SN_INLINE void constrain_vrm(const Bundle *bundle, WBone *bone, WideMask lanes) {
    const WObstacle *obstacle = bundle->obstacles, *end = obstacle + bundle->setup->obstacle_count;
    bone->tip = bone_fitted(bone, bone->tip);
    for (const Obstacle *planned = bundle->setup->obstacles; obstacle < end; obstacle++, planned++) {
        if (planned->round == SHAPE_SPHERE) {
            slide_off_round(bone, obstacle, false, lanes & obstacle->applies);
        } else if (planned->round == SHAPE_CAPSULE) {
            slide_off_round(bone, obstacle, true, lanes & obstacle->applies);
        } else {
            WBone copy = *bone; /* so that the caller's can stay in registers */
            WideMask hit =
                WIDE(sn_collide_tip)(&copy, obstacle, planned->collider, lanes & obstacle->applies);
            bone->tip = wv3_select(hit, bone_fitted(bone, copy.tip), bone->tip);
        }
    }
}

#endif
