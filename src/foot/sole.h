/* The part of a foot that touches the ground, taken from its skin. */
#ifndef SN_FOOT_SOLE_H
#define SN_FOOT_SOLE_H

#include "anatomy/anatomy.h"
#include "foot/space.h"

#define SN_SOLE_POINTS 12

/* In character space, at rest. */
typedef struct Sole {
    Vec3 centre; /* the middle of a flat sole, or the tip of a pointed one */
    int count;
    Vec3 points[SN_SOLE_POINTS]; /* from the centre: the corners that it can roll onto */
    Vec3 low, high;              /* from the centre: the box of what must find room on the ground */
} Sole;

/* Where a leg meets the ground at rest, in model space. A foot that stands on its end gives that end. */
Vec3 sn_leg_contact(const SinewSkeleton *skeleton, const AnatomyLeg *leg, bool on_end);
Sole sn_find_sole(const SinewSkeleton *skeleton, const AnatomyLeg *leg, const CharacterSpace *space,
                  bool on_end);

#endif
