/* Leading a mover along a path, by moving its target. */
#ifndef SN_LOCOMOTION_ROUTE_H
#define SN_LOCOMOTION_ROUTE_H

#include "locomotion/mover.h"

#include <sinew/walker.h>

/* Moves each point to the surface nearest to it, and `root` onto the first, facing the second. `up` is in the
 * world. */
bool sn_route_start(const Mover *mover, Vec3 up, SinewRoute *route, SinewPlacement *root, SinewError *error);
/* Moves `next` on, and returns where to steer. `target` is what it was last told to steer to. `at_end` says
 * that the base has got to the last point. */
SinewPoint sn_route_pursue(const Mover *mover, SinewPoint target, SinewRoute *route, bool *at_end);

/* The length of the line after the point that it heads for. */
float sn_route_onward(const Mover *mover, const SinewRoute *route);

#endif
