/* Asking the host's ground. */
#ifndef SN_RUNTIME_QUERY_H
#define SN_RUNTIME_QUERY_H

#include "base/error.h"

#include <sinew/ground.h>

/* Copies a host's ground, which may be of an earlier size. */
static inline bool sn_read_ground(SinewGround *ground, const SinewGround *given, SinewError *error) {
    *ground = (SinewGround){0};
    return sn_read_sized(ground, sizeof *ground, given, SN_SIZE_THROUGH(SinewGround, place), "SinewGround",
                         error) &&
           (ground->cast || sn_fail(error, SINEW_ERROR_INPUT, "the ground has no cast function"));
}

#endif
