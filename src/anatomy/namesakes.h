/* Joints of two skeletons that have one name. */
#ifndef SN_ANATOMY_NAMESAKES_H
#define SN_ANATOMY_NAMESAKES_H

#include "anatomy/motion.h"

/* For each joint of `target`, the joint of `source` that has its name, or -1. A namespace, as in "rig:Hips",
 * does not count. NULL when memory runs out. */
int *sn_find_namesakes(const SinewSkeleton *target, const SinewSkeleton *source, Arena *arena);

/* The target's tags on their namesakes, when all of its trunk and limbs have one in the same place; else
 * none. False when memory runs out. */
bool sn_tags_by_name(TagList *list, const TagList *tags, const SinewSkeleton *target,
                     const SinewSkeleton *source, const int *namesakes, Arena *arena);

/* When the motion's skeleton is the target's own, with the same bones in the same axes: the target's units in
 * one of the motion's. Otherwise 0. `hips` may be -1. */
float sn_same_skeleton(const SinewSkeleton *target, int hips, const Motion *motion, const int *namesakes);

#endif
