/* The triangle mesh: a tree of boxes, sixteen to a node, over pairs of triangles.
 *
 * Boxes are floats and only ever too large, so they decide nothing. Triangles are tested in doubles, and ties
 * are settled by the triangles alone. So an answer depends on neither the lane width nor the rest of a batch.
 */
#ifndef SN_GROUND_MESH_H
#define SN_GROUND_MESH_H

#include "math/widths.h"

#include <sinew/ground.h>

enum {
    MESH_BRANCHES = 16,
    MESH_MAX_DEPTH = 24, /* nodes from the root to any quad */
    MESH_COUNT_BITS = 5,
    MESH_CACHE_LINE = 64
};

/* Within these, no box test overflows. Vertices beyond the first are refused; queries beyond the second miss.
 */
#define MESH_FARTHEST_VERTEX 1e15f
#define MESH_FARTHEST_QUERY 1e18

/* Triangles (0, 1, 2) and (0, 2, 3), wound so that their outside is that of the cross product. A lone
 * triangle repeats vertex 2. A triangle's number is twice its quad's, plus one for the second. */
typedef struct MeshQuad {
    float at[3][4]; /* by axis, then by vertex */
} MeshQuad;

/* Two cache lines. The children that are nodes come first, then those that are quads. */
typedef struct MeshNode {
    uint8_t planes[6][MESH_BRANCHES]; /* low x, y, z, then high x, y, z: at corner + step * plane */
    float corner[3], step[3];
    uint32_t nodes; /* the first child node << MESH_COUNT_BITS | how many children are nodes */
    uint32_t quads; /* the first child quad << MESH_COUNT_BITS | how many children there are in all */
} MeshNode;

struct SinewMesh {
    SinewGround ground;
    const MeshNode *nodes; /* the root is first */
    const MeshQuad *quads;
    SinewPoint origin;
    bool two_sided;
    SinewAllocator allocator;
    void *node_memory, *quad_memory;
};

typedef void MeshCast(void *mesh, const SinewRay *rays, SinewHit *hits, int count);
typedef void MeshNearest(void *mesh, const SinewSphere *spheres, SinewNearest *found, int count);
MeshCast SN_EACH_WIDTH(sn_mesh_cast);
MeshNearest SN_EACH_WIDTH(sn_mesh_nearest);

/* The mesh as a ground that works at a lane width up to sn_widest_width. */
SinewGround sn_mesh_ground_at(SinewMesh *mesh, int width);

#endif
