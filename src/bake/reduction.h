/* Fewer keys in a saved animation. */
#ifndef SN_BAKE_REDUCTION_H
#define SN_BAKE_REDUCTION_H

#include "bake/scene.h"
#include "io/recording.h"

/* Gives each channel that moves the keys that hold every joint within the shot's tolerance, if it has one.
 * They live in the scene's arena. */
bool sn_reduce_for_output(Recording *recording, const Scene *scene, const char *output, SinewError *error);

#endif
