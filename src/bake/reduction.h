/* Fewer keys in a saved animation. */
#ifndef SN_BAKE_REDUCTION_H
#define SN_BAKE_REDUCTION_H

#include "io/recording.h"

/* Gives each channel that moves the keys that hold every joint within `distance` of the recording. They live
 * in the arena. */
bool sn_reduce_recording(Recording *recording, float distance, Arena *arena, SinewError *error);

#endif
