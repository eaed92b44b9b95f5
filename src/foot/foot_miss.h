/* A foot's miss, kept so that it can be measured again after later processors. `at` is the offset of a Vec3
 * in the processor's state. */
#ifndef SN_FOOT_FOOT_MISS_H
#define SN_FOOT_FOOT_MISS_H

#include "processor/tick.h"

/* Call this once the foot is written. `miss` leads from its goal to it, in model space. */
static inline void note_foot_miss(Tick *tick, size_t at, int foot, WVec3 miss) {
    if (tick->processor->disturbers.count == 0)
        return;
    WVec3 wanted = wv3_sub(tick_model(tick, foot)->origin, miss);
    WIDE_SCATTER(tick->states, at, &wanted);
}

static inline Wide measure_foot_miss(Tick *tick, size_t at, int foot) {
    WVec3 wanted;
    WIDE_GATHER(tick->states, at, &wanted);
    return wv3_distance(tick_model(tick, foot)->origin, wanted);
}

#endif
