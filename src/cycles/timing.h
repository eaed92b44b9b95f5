/* Makes a treadmill's motion repeat in a whole number of frames. */
#ifndef SN_CYCLES_TIMING_H
#define SN_CYCLES_TIMING_H

#include "cycles/treadmill.h"

typedef struct Lap {
    int frames, ticks; /* the second is in each frame */
    float seconds;
} Lap;

/* Leaves it at the start of a lap. */
bool sn_fit_lap(Treadmill *mill, const SinewCycleDef *def, Lap *lap, SinewError *error);

#endif
