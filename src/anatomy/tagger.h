/* What tags.c and fingers.c share. */
#ifndef SN_ANATOMY_TAGGER_H
#define SN_ANATOMY_TAGGER_H

#include "anatomy/anatomy.h"
#include "anatomy/attachment.h"
#include "anatomy/words.h"

typedef struct Tagger {
    const SinewSkeleton *skeleton;
    const Anatomy *anatomy;
    TagList *list;
    Arena *arena;
    bool out_of_memory;
} Tagger;

/* Tags a joint "OWNER_PART", or "PART" without an owner. Does nothing for joint -1 or a name that is taken.
 */
void sn_tag(Tagger *tagger, const char *owner, const char *part, int joint);
void sn_tag_fingers(Tagger *tagger, const char *side, int hand);

static inline uint32_t sn_joint_words(const SinewSkeleton *skeleton, int joint) {
    return sn_name_words(skeleton->names[joint]);
}

#endif
