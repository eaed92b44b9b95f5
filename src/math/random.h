/* A small seeded generator (SplitMix64), the same on every platform. Any seed will do. */
#ifndef SN_MATH_RANDOM_H
#define SN_MATH_RANDOM_H

#include <stdint.h>

typedef struct Random {
    uint64_t state;
} Random;

static inline uint64_t random_bits(Random *random) {
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* Draw in separate statements: C leaves the order of a call's arguments to the compiler. */
static inline float random_between(Random *random, float low, float high) {
    return low + (high - low) * ((float)(random_bits(random) >> 40) / 16777216.0f);
}

#endif
