/* Springs for the loose parts that anatomy finds. */
#ifndef SN_AUTHOR_PROPOSE_SPRINGS_H
#define SN_AUTHOR_PROPOSE_SPRINGS_H

#include "author/draft.h"
#include "processor/clips.h"

/* Appends a set "Springs" to `sets` if there are any, but for those that one of `clips` moves. False when
 * memory runs out. */
bool sn_propose_springs(RigDraft *draft, const Anatomy *anatomy, const ClipList *clips, Value *sets);

#endif
