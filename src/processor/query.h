/* Asking the host's ground. */
#ifndef SN_PROCESSOR_QUERY_H
#define SN_PROCESSOR_QUERY_H

#include "base/error.h"

#include <sinew/ground.h>

typedef struct HostGround {
    SinewGround host, guard;
} HostGround;

/* Copies a host's ground, which may be of an earlier size. The result lasts as long as `ground`, and turns
 * answers that make no sense into misses. */
const SinewGround *sn_read_ground(HostGround *ground, const SinewGround *given, SinewError *error);

#endif
