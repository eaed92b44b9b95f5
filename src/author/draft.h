/* Writing rig text as a tree. Every call accepts a NULL parent, and a failure is noted to be checked once. */
#ifndef SN_AUTHOR_DRAFT_H
#define SN_AUTHOR_DRAFT_H

#include "anatomy/anatomy.h"
#include "text/value.h"

typedef struct RigDraft {
    Arena *arena;
    const SinewSkeleton *skeleton;
    const TagList *tags; /* those that the rig will have */
    bool out_of_memory;
} RigDraft;

/* With a NULL key they append to a list. They return the item. */
Value *sn_draft_put(RigDraft *draft, Value *parent, const char *key, Value *item);
Value *sn_draft_object(RigDraft *draft, Value *parent, const char *key);
Value *sn_draft_list(RigDraft *draft, Value *parent, const char *key);
void sn_draft_text(RigDraft *draft, Value *parent, const char *key, const char *text);
void sn_draft_number(RigDraft *draft, Value *parent, const char *key, float number);
void sn_draft_vector(RigDraft *draft, Value *parent, const char *key, Vec3 vector);
/* By its name where that finds it, else by its number. */
void sn_draft_joint(RigDraft *draft, Value *parent, const char *key, int joint);
/* A setting that has a value for each bone of a chain: their largest, and a curve if they differ. */
void sn_draft_along(RigDraft *draft, Value *chain, const char *key, const char *curve_key,
                    const float *values, int count);

#endif
