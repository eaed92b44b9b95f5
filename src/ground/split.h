/* Divides a run of boxes in two by the binned surface-area heuristic (Wald 2007). */
#ifndef SN_GROUND_SPLIT_H
#define SN_GROUND_SPLIT_H

#include "math/scalar.h"

#include <float.h>
#include <stdint.h>

/* The fourth axis is the size of what is inside. Splitting on it parts a huge floor from the detail on it. */
enum { BOUNDS_SIZE_AXIS = 3, BOUNDS_AXES = 4 };

typedef struct Bounds {
    float low[BOUNDS_AXES], high[BOUNDS_AXES];
} Bounds;

typedef struct BuildItem {
    Bounds bounds;
    int triangle; /* where its quad starts */
} BuildItem;

typedef struct BuildRun {
    Bounds bounds;
    BuildItem *items;
    int count;
} BuildRun;

SN_INLINE Bounds bounds_empty(void) {
    return (Bounds){{FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX}};
}

SN_INLINE void bounds_add(Bounds *restrict bounds, const Bounds *restrict other) {
    for (int axis = 0; axis < BOUNDS_AXES; axis++)
        bounds->low[axis] = f_min(bounds->low[axis], other->low[axis]);
    for (int axis = 0; axis < BOUNDS_AXES; axis++)
        bounds->high[axis] = f_max(bounds->high[axis], other->high[axis]);
}

SN_INLINE float bounds_extent(const Bounds *bounds, int axis) {
    return bounds->high[axis] - bounds->low[axis];
}

SN_INLINE float bounds_longest(const Bounds *bounds) {
    return f_max(bounds_extent(bounds, 0), f_max(bounds_extent(bounds, 1), bounds_extent(bounds, 2)));
}

/* Half the surface. */
SN_INLINE float bounds_area(const Bounds *bounds) {
    float x = bounds_extent(bounds, 0), y = bounds_extent(bounds, 1), z = bounds_extent(bounds, 2);
    return x * y + (x + y) * z;
}

BuildRun sn_build_run(BuildItem *items, int count);
/* Reorders the run's items into two runs, each of at least `fewest`: from 1 to half of them. */
void sn_build_split(BuildRun run, int fewest, BuildRun *first, BuildRun *second);

#endif
