/* A scene's ground and route, with the defaults for a walk that names neither. */
#ifndef SN_IO_BAKE_STAGE_H
#define SN_IO_BAKE_STAGE_H

#include "io/bake/scene.h"

/* Opens the ground, and if the shot walks, stands its character at the start. */
bool sn_stage_set(Scene *scene, SinewError *error);

#endif
