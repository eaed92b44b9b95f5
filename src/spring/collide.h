/* Pushing a row of bones out of one collider. Each function moves bone->tip and returns the lanes it moved.
 */
#ifndef SN_SPRING_COLLIDE_H
#define SN_SPRING_COLLIDE_H

#include "spring/lanes.h"

/* The bone from head to tip, along the collider's whole path in this pass if `sweeps`. */
WideMask WIDE(sn_collide_bone)(WBone *bone, const WObstacle *obstacle, Shape shape, WideMask lanes,
                               const WVec3 *head_motion, bool sweeps);
/* The link from the tip to a neighbour's, which moves its own share. */
void WIDE(sn_collide_link)(WBone *bone, const WVec3 *neighbour, const WObstacle *obstacle, Shape shape,
                           WideMask lanes);
WideMask WIDE(sn_collide_tip)(WBone *bone, const WObstacle *obstacle, const Collider *collider,
                              WideMask lanes);

/* How far along a capsule its nearest point lies, from 0 to 1. */
SN_INLINE Wide along_capsule(const WObstacle *obstacle, WVec3 from_origin) {
    return wf_saturate(wv3_dot(from_origin, obstacle->x) * obstacle->inverse_squared);
}

SN_INLINE WideMask collide_tip_plane(WBone *bone, WVec3 normal, Wide level, WideMask lanes) {
    Wide depth = level + bone->radius - wv3_dot(normal, bone->tip);
    WideMask hit = lanes & (depth > 0.0f);
    bone->tip = wv3_select(hit, wv3_add_scaled(bone->tip, normal, depth), bone->tip);
    return hit;
}

#endif
