/* Which way each kind of cycle goes, and how fast. */
#ifndef SN_CYCLES_KINDS_H
#define SN_CYCLES_KINDS_H

#include "cycles/treadmill.h"

/* Gives the treadmill its way, spin and speed. A walk takes the walker's own `speed` as if the def had it. */
void sn_choose_motion(Treadmill *mill, SinewCycleDef *def);

#endif
