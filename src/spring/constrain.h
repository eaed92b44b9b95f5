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

/* The length, then each collider once, with the length again after every hit. */
SN_INLINE void constrain_vrm(const Bundle *bundle, WBone *bone, WideMask lanes) {
    const SpringSetup *setup = bundle->setup;
    bone->tip = bone_fitted(bone, bone->tip);
    for (int i = 0; i < setup->obstacle_count; i++) {
        const WObstacle *obstacle = &bundle->obstacles[i];
        WideMask hit = collide_tip(bone, obstacle, setup->obstacles[i].collider, lanes & obstacle->applies);
        if (wf_any(hit))
            bone->tip = wv3_select(hit, bone_fitted(bone, bone->tip), bone->tip);
    }
}

#endif
