#ifndef SN_SOLVE_LIMB_PLAIN_H
#define SN_SOLVE_LIMB_PLAIN_H

#include <sinew/solve.h>

/* The short way to sinew_limb_solve's result, on unchecked input. False for a limb or a goal that is not
 * plain or not valid, and then nothing is changed. */
bool sn_limb_solve_plain(const SinewLimb *limb, const SinewLimbGoal *goal);

#endif
