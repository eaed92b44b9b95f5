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
WideMask WIDE(sn_collide_tip_box)(WBone *bone, const WObstacle *obstacle, bool inside, WideMask lanes);

/* How far along a capsule its nearest point lies, from 0 to 1. */
SN_INLINE Wide along_capsule(const WObstacle *obstacle, WVec3 from_origin) {
    return wf_saturate(wv3_dot(from_origin, obstacle->x) * obstacle->inverse_squared);
}

SN_INLINE WideMask collide_tip_round(WBone *bone, const WObstacle *obstacle, const Collider *collider,
                                     WideMask lanes) {
    WVec3 away = wv3_sub(bone->tip, obstacle->origin);
    Wide radius = obstacle->radius;
    if (collider->shape == SHAPE_CAPSULE) {
        Wide along = along_capsule(obstacle, away);
        away = wv3_add_scaled(away, obstacle->x, -along);
        radius = wf_lerp(radius, obstacle->tail_radius, along);
    }
    Wide squared = wv3_dot(away, away);
    Wide reach = collider->inside ? radius - bone->radius : radius + bone->radius;
    WideMask hit = lanes & (squared > SN_TINY) &
                   (collider->inside ? squared > reach * wf_abs(reach) : squared < reach * reach);
    if (wf_any(hit))
        bone->tip =
            wv3_select(hit, wv3_add_scaled(bone->tip, away, reach / wf_sqrt(squared) - 1.0f), bone->tip);
    return hit;
}

SN_INLINE WideMask collide_tip_plane(WBone *bone, WVec3 normal, Wide level, WideMask lanes) {
    Wide depth = level + bone->radius - wv3_dot(normal, bone->tip);
    WideMask hit = lanes & (depth > 0.0f);
    bone->tip = wv3_select(hit, wv3_add_scaled(bone->tip, normal, depth), bone->tip);
    return hit;
}

SN_INLINE WideMask collide_tip(WBone *bone, const WObstacle *obstacle, const Collider *collider,
                               WideMask lanes) {
    if (collider->shape == SHAPE_PLANE)
        return collide_tip_plane(bone, obstacle->x, wv3_dot(obstacle->x, obstacle->origin) + obstacle->radius,
                                 lanes);
    if (collider->shape != SHAPE_BOX)
        return collide_tip_round(bone, obstacle, collider, lanes);
    WBone copy = *bone; /* so that the caller's can stay in registers */
    WideMask hit = WIDE(sn_collide_tip_box)(&copy, obstacle, collider->inside, lanes);
    bone->tip = copy.tip;
    return hit;
}

#endif
