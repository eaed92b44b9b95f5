/* One node's Geometry on its way to a glTF mesh. */
#ifndef SN_IO_FBX_GEOMETRY_H
#define SN_IO_FBX_GEOMETRY_H

#include "io/fbx/scene.h"

/* FBX shares points between polygons, and gives normals and the like to their corners. */
typedef struct FbxGeometry {
    Fbx *fbx;
    int node;
    const FbxObject *object;
    Matrix placement; /* worked into the vertices */
    size_t point_count;
    Vec3 *points;
    uint16_t *joints; /* four a point, or NULL without a skin */
    float *weights;
    int skin;
} FbxGeometry;

/* polygons.c: the 3 * (count - 2) corners of a polygon's triangles, as places in it. `points` is overwritten.
 */
bool sn_fbx_triangulate(FbxFile *file, Vec3 *points, uint32_t count, uint32_t *corners);

/* skins.c: adds the skin, if there is one. */
bool sn_fbx_add_skin(FbxGeometry *geometry);

/* The point of each vertex of a primitive. */
typedef struct FbxVertices {
    size_t count;
    uint32_t *points;
} FbxVertices;

/* shapes.c: gives a mesh its blend shapes as morph targets. */
bool sn_fbx_add_shapes(const FbxGeometry *geometry, int mesh, const FbxVertices *primitives, int count);

#endif
