#include "terrain.h"

#include "bench.h"
#include "math/geometry.h"

#include <stdlib.h>

enum { CELLS = 500, SIDE = CELLS + 1 };

float terrain_height(float x, float z) {
    return 4 * f_sin(0.05f * x) * f_cos(0.04f * z) + 0.6f * f_sin(0.23f * x + 0.17f * z) +
           0.08f * f_sin(1.7f * x) * f_sin(1.9f * z);
}

SinewMeshDef terrain_create(void) {
    Vec3 *vertices = bench_allocate((size_t)SIDE * SIDE, sizeof *vertices);
    uint32_t *indices = bench_allocate((size_t)6 * CELLS * CELLS, sizeof *indices), *next = indices;
    for (uint32_t row = 0; row < SIDE; row++) {
        for (uint32_t column = 0; column < SIDE; column++) {
            float x = TERRAIN_HALF_SIDE * (2.0f * (float)column / CELLS - 1);
            float z = TERRAIN_HALF_SIDE * (2.0f * (float)row / CELLS - 1);
            uint32_t at = row * SIDE + column;
            vertices[at] = v3(x, terrain_height(x, z), z);
            uint32_t cell[6] = {at, at + SIDE, at + 1, at + 1, at + SIDE, at + SIDE + 1};
            for (int i = 0; i < 6 && row < CELLS && column < CELLS; i++)
                *next++ = cell[i];
        }
    }
    return (SinewMeshDef){.size = sizeof(SinewMeshDef),
                          .vertex_count = SIDE * SIDE,
                          .vertices = vertices,
                          .triangle_count = 2 * CELLS * CELLS,
                          .indices = indices};
}

void terrain_destroy(SinewMeshDef *terrain) {
    free((void *)terrain->vertices);
    free((void *)terrain->indices);
}
