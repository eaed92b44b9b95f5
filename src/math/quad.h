/* Four floats of one record: a vector register wherever there are lanes. */
#ifndef SN_MATH_QUAD_H
#define SN_MATH_QUAD_H

#include "math/lane.h"

#include <stddef.h>

#if SN_WIDTH == 1

typedef struct Quad {
    float at[4];
} Quad;
#define QUAD_AT(quad, index) (quad).at[index]

SN_INLINE Quad quad(float x, float y, float z, float w) {
    return (Quad){{x, y, z, w}};
}

SN_INLINE Quad quad_add(Quad a, Quad b) {
    return quad(a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2], a.at[3] + b.at[3]);
}

SN_INLINE Quad quad_scale(Quad a, float s) {
    return quad(a.at[0] * s, a.at[1] * s, a.at[2] * s, a.at[3] * s);
}

#else

typedef float Quad __attribute__((vector_size(16)));
#define QUAD_AT(quad, index) (quad)[index]

SN_INLINE Quad quad(float x, float y, float z, float w) {
    return (Quad){x, y, z, w};
}

SN_INLINE Quad quad_add(Quad a, Quad b) {
    return a + b;
}

SN_INLINE Quad quad_scale(Quad a, float s) {
    return a * s;
}

#endif

SN_INLINE Quad quad_load(const void *record, size_t offset) {
    Quad loaded;
    memcpy(&loaded, (const char *)record + offset, sizeof loaded);
    return loaded;
}

SN_INLINE void quad_store(void *record, size_t offset, Quad stored) {
    memcpy((char *)record + offset, &stored, sizeof stored);
}

#endif
