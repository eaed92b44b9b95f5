/* The ground of every row that needs one: hills of 500,000 triangles, in metres with +Y up. */
#ifndef BENCH_TERRAIN_H
#define BENCH_TERRAIN_H

#include <sinew/ground.h>

/* It spans this far each way from the origin, in X and Z. */
#define TERRAIN_HALF_SIDE 125.0f

/* The mesh has its vertices at this height, half a metre apart. Slopes stay under 30 degrees. */
float terrain_height(float x, float z);
/* Ready for sinew_mesh_create. */
SinewMeshDef terrain_create(void);
void terrain_destroy(SinewMeshDef *terrain);

#endif
