/* Springs for the loose parts that anatomy finds. */
#ifndef SN_AUTHOR_PROPOSE_SPRINGS_H
#define SN_AUTHOR_PROPOSE_SPRINGS_H

#include "author/draft.h"

/* Appends a set "Springs" to `sets` if there are any. False when memory runs out. */
bool sn_propose_springs(RigDraft *draft, const Anatomy *anatomy, Value *sets);

#endif
