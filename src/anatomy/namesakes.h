/* Joints of two skeletons that have one name. */
#ifndef SN_ANATOMY_NAMESAKES_H
#define SN_ANATOMY_NAMESAKES_H

#include "anatomy/motion.h"

/* For each joint of `target`, the joint of `source` that has its name, or -1. A namespace, as in "rig:Hips",
 * does not count, nor does a prefix that stands for one. NULL when memory runs out. */
int *sn_find_namesakes(const SinewSkeleton *target, const SinewSkeleton *source, Arena *arena);

/* The target's tags on their namesakes, when all of its trunk and limbs have one in the same place; else
 * none. False when memory runs out. */
bool sn_tags_by_name(TagList *list, const TagList *tags, const SinewSkeleton *target,
                     const SinewSkeleton *source, const int *namesakes, Arena *arena);

/* Two skeletons to compare, with their bones in the joints' own axes or else in model space. */
typedef struct Likeness {
    const SinewSkeleton *target, *source;
    const Motion *motion; /* the source's */
    const int *namesakes;
    int hips;           /* the target's, or -1 */
    const Quat *facing; /* from the source's model space to the target's; NULL compares in the joints' axes */
} Likeness;

/* When the two have the same bones: the target's units in one of the source's. Otherwise 0. */
float sn_same_skeleton(const Likeness *likeness);

#endif
