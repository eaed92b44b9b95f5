/* The update's promise: a finite pose, or an error. */
#ifndef SN_CHARACTER_GUARD_H
#define SN_CHARACTER_GUARD_H

#include "character/group.h"

/* Names the first joint of a host's pose that is not finite. */
bool sn_check_input(const SinewSkeleton *skeleton, const Transform *input, int width, SinewError *error);

/* Finite input can still overflow. Such a job's spoilt joints are put at rest, and its processors start
 * afresh. Returns the first of them, with its error, or -1. */
int sn_mend_overflow(Group *group, SinewError *error);

#endif
