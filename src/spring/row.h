/* One pass of one row of bones: read, move, constrain, turn, keep. */
#ifndef SN_SPRING_ROW_H
#define SN_SPRING_ROW_H

#include "spring/lanes.h"

/* Something that each lane has, `offset` bytes into its record. */
typedef struct Places {
    void *const *records;
    size_t offset;
} Places;

/* `tips` has no records when every bone's tip is the one in its shape. */
typedef struct Row {
    Places transforms, states, tips;
} Row;

/* Solves bundle->bones, and leaves their matrices in bundle->parent. */
void WIDE(sn_spring_row)(Bundle *bundle, const Row *row);

/* WIDE_GATHER, which is much quicker when all the records are known to be the same. */
SN_INLINE void spread(void *const *records, size_t offset, bool same, int count, Wide *out) {
    if (!same) {
        wf_gather_all(records, offset, count, out);
        return;
    }
    const float *values = (const float *)((const char *)records[0] + offset);
#pragma GCC unroll 40
    for (int i = 0; i < count; i++)
        out[i] = wf_splat(values[i]);
}

#define SPREAD(records, offset, same, wide) \
    spread(records, offset, same, (int)(sizeof *(wide) / sizeof(Wide)), (Wide *)(wide))

#endif
