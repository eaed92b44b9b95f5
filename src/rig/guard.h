/* The update's promise: a finite pose, or an error. */
#ifndef SN_RIG_GUARD_H
#define SN_RIG_GUARD_H

#include "runtime/compiled.h"

/* Names the first joint of a host's pose that is not finite. */
bool sn_check_input(const SinewSkeleton *skeleton, const Transform *input, SinewError *error);

/* Finite input can still overflow. Looks only at the joints that processors write. */
bool sn_pose_survived(const SinewRig *rig, const Transform *pose);
/* Puts joints that are not finite at rest, and has every processor start afresh. Always false. */
bool sn_recover(SinewCharacter *character, Transform *pose, SinewError *error);

/* A ground that asks `host`, which must outlast it, and turns answers that make no sense into misses. */
SinewGround sn_guard_ground(const SinewGround *host);

#endif
