#ifndef SN_WALK_FOOTPRINT_H
#define SN_WALK_FOOTPRINT_H

#include "locomotion/probe.h"
#include "walk/walk.h"

/* A foothold for a leg near where a trace ended, heading `forward` on the base's plane. With `keep_level` it
 * stays on the same side of an edge. */
Foothold sn_settle_sole(const Walk *walk, int leg, const Trace *trace, Vec3 forward, bool keep_level);

#endif
