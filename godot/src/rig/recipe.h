/* A recipe is a Dictionary of all that a rig is made from, so characters with equal recipes can share one.
 *
 *   names, parents, rests   the bones
 *   mount                   from the skeleton's space to the model's
 *   meshes                  for each: mesh and skin, or mesh, bone and offset for one that a bone carries
 *   animations, tracks      the clips by name, and the node paths by which their tracks mean this skeleton
 *   motion_scale, forward   as the skeleton and the modifier have them
 *   rig, libraries          each as its bytes and its source's name
 *   legs, styles, air_style the modifier's
 *   structure               structural settings, as rig text by key
 *
 * The joints are the bones in their order, and then one for the mount, which carries the root bones. */
#ifndef GODOT_RIG_RECIPE_H
#define GODOT_RIG_RECIPE_H

#include "engine/variant.h"

#include <sinew/sinew.h>

typedef enum Legs { LEGS_WALKER, LEGS_FOOT_PLACEMENT, LEGS_UNTOUCHED } Legs;

/* bones.c */
void recipe_add_bones(Var recipe, Var skeleton, Xform mount);
SinewSkeleton *recipe_make_skeleton(Var recipe, Var faults, SinewError *error);

/* skin.c. `rests` take each bone to model space. The vertices are in the pool. */
void recipe_add_meshes(Var recipe, Var model, Var skeleton);
SinewSkinVertex *recipe_make_skin(Var recipe, const Xform *rests, int *count, Var faults);

/* clips.c */
void recipe_add_animations(Var recipe, Var mixer, Var skeleton);
/* NULL, with no error, for an animation that moves none of the bones. */
SinewClip *recipe_make_clip(Var recipe, Var animation, const SinewSkeleton *skeleton, SinewError *error);

/* compile.c. It adds what is wrong or odd to `faults`, and gives the rig's text even if it is broken. */
SinewRig *recipe_make_rig(Var recipe, const SinewSkeleton *skeleton, Var *text, Var faults);

#endif
