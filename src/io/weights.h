/* A vertex's four skin weights, for formats that allow it any number. */
#ifndef SN_IO_WEIGHTS_H
#define SN_IO_WEIGHTS_H

#include <stdint.h>

/* Keeps the heaviest. */
static inline void sn_offer_weight(uint16_t *joints, float *weights, uint16_t joint, float weight) {
    int lightest = 0;
    for (int i = 0; i < 4; i++) {
        if (weights[i] > 0 && joints[i] == joint) {
            weights[i] += weight;
            return;
        }
        lightest = weights[i] < weights[lightest] ? i : lightest;
    }
    if (weight > weights[lightest]) {
        joints[lightest] = joint;
        weights[lightest] = weight;
    }
}

/* Gives their sum before. */
static inline float sn_normalise_weights(float *weights) {
    float total = weights[0] + weights[1] + weights[2] + weights[3];
    for (int i = 0; total > 0 && i < 4; i++)
        weights[i] /= total;
    return total;
}

#endif
