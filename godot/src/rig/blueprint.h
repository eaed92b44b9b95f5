/* A blueprint is a compiled recipe. It never changes, and every modifier with an equal recipe shares it,
 * which is what lets them run side by side in lanes. */
#ifndef GODOT_RIG_BLUEPRINT_H
#define GODOT_RIG_BLUEPRINT_H

#include "rig/catalogue.h"
#include "rig/recipe.h"

/* The ids that steer the rig's first walker. `processor` is -1 if it has none. */
typedef struct Controls {
    int processor, target, control, velocity, airborne;
} Controls;

typedef struct Blueprint {
    struct Blueprint *next;
    int users;
    bool forgotten;
    Var recipe, text, faults;
    SinewSkeleton *skeleton;
    SinewRig *rig;            /* NULL if the recipe is broken; then only the members above are set */
    SinewCharacter *pristine; /* never updated: it has the rig's own values */
    int bone_count;
    Xform mount, unmount;
    float size; /* model units from the origin to the furthest joint */
    Catalogue catalogue;
    Controls walker;
    bool needs_ground, uses_rays; /* to stand on; or for that, a reach or a spring */
} Blueprint;

Blueprint *blueprint_acquire(Var recipe);
void blueprint_release(Blueprint *blueprint);
/* An equal recipe will be compiled anew: its meshes or animations have been edited in place. */
void blueprint_forget(Blueprint *blueprint);

#endif
