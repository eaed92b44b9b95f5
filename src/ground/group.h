/* Several meshes as one ground. A query is taken into the space of each mesh whose box it touches.
 *
 * The boxes are only ever too large, and of equal distances the mesh added first wins. So an answer does not
 * depend on the rest of a batch. */
#ifndef SN_GROUND_GROUP_H
#define SN_GROUND_GROUP_H

#include "ground/exact.h"

#include <sinew/ground.h>

/* Along the world's axes. */
typedef struct WorldBox {
    Exact low, high;
} WorldBox;

typedef struct MeshInstance {
    WorldBox box;
    const SinewMesh *mesh;
    int id;
    bool moves; /* otherwise its placement is the identity */
    SinewPlacement placement;
    Exact axes[3]; /* of the placement, in the world, of unit length */
} MeshInstance;

struct SinewMeshGroup {
    SinewGround ground;
    SinewAllocator allocator;
    int count, capacity, last_id;
    MeshInstance *instances; /* by rising id */
};

/* group_query.c */
void sn_place_instance(MeshInstance *instance, const SinewPlacement *placement);
void sn_group_cast(void *group, const SinewRay *rays, SinewHit *hits, int count);
void sn_group_nearest(void *group, const SinewSphere *spheres, SinewNearest *found, int count);

#endif
