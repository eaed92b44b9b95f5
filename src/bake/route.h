/* A route for a walker that was given none. */
#ifndef SN_BAKE_ROUTE_H
#define SN_BAKE_ROUTE_H

#include "base/memory.h"

#include <sinew/walker.h>

/* Finds a walk of up to about 15 leg lengths across the largest walkable area within a box, with +Y up. */
bool sn_route_find(SinewRoute *route, const SinewGround *ground, SinewPoint low, SinewPoint high,
                   float leg_length, Arena *arena, SinewError *error);

#endif
