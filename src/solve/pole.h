/* How a limb or a chain swivels about the line from its root to its target. The rule for pole angles is
 * Blender's: the swivel is decided before any bending, from an axis of the root joint. */
#ifndef SN_SOLVE_POLE_H
#define SN_SOLVE_POLE_H

#include "solve/aim.h"

typedef struct WPole {
    WideMask present;
    WVec3 position;
    WVec3 facing; /* what turns to the pole, in the root joint's own axes; zero for the bend itself */
} WPole;

/* Radians. */
SN_INLINE WVec3 wpole_facing(Wide angle) {
    Wide sine, cosine;
    wf_sincos(angle, &sine, &cosine);
    return wv3(cosine, wf_splat(0), sine);
}

SN_INLINE WVec3 wpole_mirror(const WTransform *root, WVec3 a) {
    return wv3_mul(a, wv3(wf_sign(root->scale.x), wf_sign(root->scale.y), wf_sign(root->scale.z)));
}

SN_INLINE WVec3 wpole_from_root_axes(const WTransform *root, WVec3 a) {
    return wq_rotate(root->rotation, wpole_mirror(root, a));
}

SN_INLINE WVec3 wpole_to_root_axes(const WTransform *root, WVec3 a) {
    return wpole_mirror(root, wq_unrotate(root->rotation, a));
}

/* The facing that leaves a chain unmoved with its tip and its pole at these places. It is a pole angle's,
 * slid along the chain into the root's XZ plane, unless the chain lies too near that plane to have one. */
static inline WVec3 wpole_resting_facing(const WTransform *root, WVec3 tip, WVec3 pole) {
    WVec3 chord = wv3_unit(wpole_to_root_axes(root, wv3_sub(tip, root->translation)));
    WVec3 across = waim_across(wpole_to_root_axes(root, wv3_sub(pole, root->translation)), chord, wv3_zero());
    WideMask slides = wf_abs(chord.y) > 0.1f;
    Wide slide = wf_select(slides, across.y, wf_splat(0)) / wf_select(slides, chord.y, wf_splat(1));
    return wv3_unit(wv3_add_scaled(across, chord, -slide));
}

/* Where the side that a chain bends to ends up when its chord turns to `aim`. All three are unit vectors,
 * with `side` at right angles to `chord`. Without a pole, or with one on the line, it goes the shortest way.
 */
SN_INLINE WVec3 wpole_swivel(const WPole *pole, const WTransform *root, WVec3 chord, WVec3 side, WVec3 aim) {
    WVec3 toward = wv3_zero();
    if (wf_any(pole->present))
        toward = waim_across(wv3_sub(pole->position, root->translation), aim, toward);
    WideMask steered = pole->present & (wv3_dot(toward, toward) > 0.5f);
    WideMask angled = steered & (wv3_dot(pole->facing, pole->facing) > 0.0f);
    if (wf_any(angled)) {
        WVec3 facing = waim_across(wpole_from_root_axes(root, pole->facing), chord, side);
        WVec3 turned = wv3_add_scaled(wv3_scale(toward, wv3_dot(side, facing)), wv3_cross(aim, toward),
                                      wv3_dot(side, wv3_cross(chord, facing)));
        toward = wv3_select(angled, turned, toward);
    }
    if (!wf_any(wf_not(steered)))
        return toward;
    return wv3_select(steered, toward, wv3_unit(wv3_reject(waim_carry(side, chord, aim), aim)));
}

#endif
