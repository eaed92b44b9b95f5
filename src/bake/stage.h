/* A scene's ground and route, with the defaults for a walk that names neither. */
#ifndef SN_BAKE_STAGE_H
#define SN_BAKE_STAGE_H

#include "bake/scene.h"

/* Opens the ground, and if the shot walks, stands its character at the start. */
bool sn_stage_set(Scene *scene, SinewError *error);

#endif
