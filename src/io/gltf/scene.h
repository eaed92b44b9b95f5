/* A document's nodes and what their meshes hold. Everything lives in the reader's arena. */
#ifndef SN_IO_GLTF_SCENE_H
#define SN_IO_GLTF_SCENE_H

#include "io/gltf/reader.h"

/* A node in the scene's space. The origin is in doubles, since a level may be far from zero. */
typedef struct NodeSpace {
    Matrix axes; /* its origin is zero */
    SinewPoint origin;
} NodeSpace;

typedef struct Scene {
    int count;
    int *parents;
    int *order;  /* parents before their children */
    bool *shown; /* in the default scene, or every node when there is no scene */
    Transform *locals;
    NodeSpace *spaces;
    Matrix **skins; /* each skin's joints times their inverse bind matrices, once it has been used */
} Scene;

bool sn_read_scene(Reader *reader, Scene *scene);
/* A node's own transform, whether it is written as a matrix or not. `exact` may be NULL. */
bool sn_node_transform(const json_t *node, Transform *transform, NodeSpace *exact, SinewError *error);
/* A mirror becomes a negative scale along x. */
Transform sn_matrix_transform(const Matrix *matrix);

/* The vertices that a primitive draws, in the node pose. */
typedef struct Surface {
    size_t vertex_count, triangle_count;
    SinewSkinVertex
        *vertices; /* a skin's; NULL for a rigid surface, which may be vast and has the next three */
    const Vec3 *positions;
    Matrix matrix;
    int node;
    SinewPoint origin;
    uint32_t *indices; /* anticlockwise from outside */
} Surface;

/* Relative to `origin`; the joints are nodes. */
static inline SinewSkinVertex sn_surface_vertex(const Surface *surface, size_t index) {
    if (surface->vertices)
        return surface->vertices[index];
    return (SinewSkinVertex){
        m_point(&surface->matrix, surface->positions[index]), {(uint16_t)surface->node}, {1}};
}

typedef bool SurfaceVisitor(void *context, const Surface *surface);

/* No fewer than the chosen nodes' surfaces have. This must come before a visit to them. */
bool sn_count_surfaces(Reader *reader, const Scene *scene, const bool *chosen, uint64_t *vertices,
                       uint64_t *triangles);
/* A surface lasts only for the call that it is given to. */
bool sn_visit_surfaces(Reader *reader, Scene *scene, const bool *chosen, SurfaceVisitor *visit,
                       void *context);

#endif
