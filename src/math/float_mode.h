/* Hosts change the processor's rounding and denormal modes, which would change our bits. Every public call
 * that computes poses enters the IEEE defaults and restores the host's mode on the way out. */
#ifndef SN_MATH_FLOAT_MODE_H
#define SN_MATH_FLOAT_MODE_H

#include <stdint.h>

typedef uint64_t FloatMode;

FloatMode sn_float_mode_enter(void);
void sn_float_mode_leave(FloatMode host);

#endif
