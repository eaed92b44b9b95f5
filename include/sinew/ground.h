/* The ground: an interface that a physics engine can implement, and a triangle mesh that does. */
#ifndef SINEW_GROUND_H
#define SINEW_GROUND_H

#include "base.h"

/* The surface id of ground that never moves. */
#define SINEW_STATIC_SURFACE 0u

typedef struct SinewRay {
    SinewPoint origin;
    SinewVec3 direction; /* unit length */
    float length;
    uint32_t filter; /* that of the character which asks, so that it can ignore its own collider */
} SinewRay;

typedef struct SinewSphere {
    SinewPoint centre;
    float radius;
    uint32_t filter;
} SinewSphere;

typedef struct SinewHit {
    float distance;   /* from the ray's origin or the sphere's centre; negative for a miss */
    SinewVec3 normal; /* unit length, out of the solid */
    uint32_t surface;
} SinewHit;

typedef struct SinewNearest {
    SinewHit hit;
    SinewVec3 offset; /* from the sphere's centre to the point found */
} SinewNearest;

/* The callbacks are called from whichever threads call sinew_update. */
typedef struct SinewGround {
    size_t size;
    void *context;
    /* The first face that each ray meets from outside. */
    void (*cast)(void *context, const SinewRay *rays, SinewHit *hits, int count);
    /* Optional: the point of the ground within each sphere that is nearest to its centre. */
    void (*nearest)(void *context, const SinewSphere *spheres, SinewNearest *found, int count);
    /* Optional: where a surface other than SINEW_STATIC_SURFACE is now; false once it is gone. */
    bool (*place)(void *context, uint32_t surface, SinewPlacement *placement);
} SinewGround;

#define SINEW_MAX_TRIANGLES 50000000

/* Immutable, so threads share it. It is one static surface and ignores filters. */
typedef struct SinewMesh SinewMesh;

typedef struct SinewMeshDef {
    size_t size;
    int vertex_count;
    const SinewVec3 *vertices; /* relative to `origin` */
    int triangle_count;
    const uint32_t *indices; /* three a triangle; NULL takes the vertices in threes */
    SinewPoint origin;
    bool reversed;  /* a triangle's outside is that of (b - a) x (c - a) unless this is set */
    bool two_sided; /* both sides of a triangle are outside */
    const SinewAllocator *allocator;
} SinewMeshDef;

SINEW_API SinewMesh *sinew_mesh_create(const SinewMeshDef *def, SinewError *error);
SINEW_API void sinew_mesh_destroy(SinewMesh *mesh);
/* The mesh as a ground, valid for as long as the mesh is. */
SINEW_API const SinewGround *sinew_mesh_ground(const SinewMesh *mesh);

/* A ground made of meshes that come, go and move. Threads may query it at once, but not while it is changed.
 * It does not copy a mesh, which must last until it is removed and may be added any number of times. */
typedef struct SinewMeshGroup SinewMeshGroup;

/* It has room for `capacity` meshes, and only adding more than that allocates. */
SINEW_API SinewMeshGroup *sinew_mesh_group_create(int capacity, const SinewAllocator *allocator,
                                                  SinewError *error);
SINEW_API void sinew_mesh_group_destroy(SinewMeshGroup *group);
/* Returns an id, from 1, that is never used again, or -1. `placement` takes the mesh, with its origin, to the
 * world, and the id is its surface. With NULL it stays where it is, as part of SINEW_STATIC_SURFACE. */
SINEW_API int sinew_mesh_group_add(SinewMeshGroup *group, const SinewMesh *mesh,
                                   const SinewPlacement *placement, SinewError *error);
SINEW_API bool sinew_mesh_group_move(SinewMeshGroup *group, int id, const SinewPlacement *placement,
                                     SinewError *error);
SINEW_API bool sinew_mesh_group_remove(SinewMeshGroup *group, int id, SinewError *error);
/* The group as a ground, valid for as long as the group is. */
SINEW_API const SinewGround *sinew_mesh_group_ground(const SinewMeshGroup *group);

#endif
