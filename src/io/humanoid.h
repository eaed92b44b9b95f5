/* The humanoid maps of VRM and VRMA files. */
#ifndef SN_IO_HUMANOID_H
#define SN_IO_HUMANOID_H

#include "io/model.h"

typedef struct HumanTags {
    int count;
    SinewTag *tags;
} HumanTags;

/* The tags that are given, which win, and then the model's map. False when memory runs out. */
bool sn_human_tags(HumanTags *tags, const SinewModel *model, const SinewSkeleton *skeleton,
                   const SinewTag *given, int count, Arena *arena);
bool sn_is_vrm(const SinewModel *model);
bool sn_is_vrma(const SinewModel *model);

#endif
