/* How well a skin fits its joints: its vertices' mean distance from them, over the skin's own radius. */
#ifndef SN_IO_SKIN_FIT_H
#define SN_IO_SKIN_FIT_H

#include "math/geometry.h"

typedef struct SkinFit {
    double weight, distance, sum[3], squares;
} SkinFit;

/* Both are in one space. */
static inline void sn_skin_fit_add(SkinFit *fit, Vec3 vertex, Vec3 joint, double weight) {
    const double parts[] = {vertex.x, vertex.y, vertex.z};
    fit->weight += weight;
    fit->distance += weight * v3_distance(vertex, joint);
    for (int i = 0; i < 3; i++) {
        fit->sum[i] += weight * parts[i];
        fit->squares += weight * parts[i] * parts[i];
    }
}

/* A creature has about 0.3. A skin that is shrunk, swollen or turned away from its joints has over 1. */
static inline double sn_skin_misfit(const SkinFit *fit) {
    const double *sum = fit->sum;
    double spread = fit->weight * fit->squares - (sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]);
    return spread > 0 ? fit->distance / sqrt(spread) : INFINITY;
}

#endif
