/* SinewRig, a rig or library file as a resource, and the loader of files named *.rig.json. */
#ifndef GODOT_RIG_RESOURCE_H
#define GODOT_RIG_RESOURCE_H

#include "engine/classes.h"

extern Class rig_class;

void rig_resource_register(void);
void rig_resource_unregister(void);
/* Grows whenever the text of any rig changes. */
unsigned rig_resource_edits(void);
/* A resource as a recipe holds it. */
Var rig_resource_file(Var resource);

#endif
