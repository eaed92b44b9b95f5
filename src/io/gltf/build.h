/* Adding to a new or loaded model. Each function copies what it is given and returns the index of what it
 * added, or -1. After a failure the model is fit only to be destroyed. Names may be NULL. */
#ifndef SN_IO_GLTF_BUILD_H
#define SN_IO_GLTF_BUILD_H

#include "io/model.h"

/* A parent of -1 puts it in the scene. A NULL transform is the identity. */
int sn_add_node(SinewModel *model, const char *name, int parent, const Transform *transform,
                SinewError *error);

typedef struct MaterialDef {
    const char *name;
    float colour[4]; /* linear, with alpha */
    float metallic, roughness;
    float emissive[3];
    bool two_sided;
} MaterialDef;

int sn_add_material(SinewModel *model, const MaterialDef *def, SinewError *error);

/* Triangles. Only `positions` is needed. */
typedef struct PrimitiveDef {
    int vertex_count;
    const Vec3 *positions, *normals;
    const Vec3 *colours;    /* linear */
    const float *texcoords; /* two a vertex */
    const uint16_t *joints; /* four a vertex: places in the skin's list */
    const float *weights;   /* four a vertex, summing to 1 */
    int index_count;
    const uint32_t *indices;
    int material; /* -1 for none */
} PrimitiveDef;

int sn_add_mesh(SinewModel *model, const char *name, const PrimitiveDef *primitives, int count,
                SinewError *error);
/* `joints` are nodes. NULL inverse bind matrices bind the skin in the pose that the nodes have now. */
int sn_add_skin(SinewModel *model, const int *joints, const Matrix *inverse_binds, int count,
                SinewError *error);
/* Gives a node a mesh, and a skin unless that is -1. */
bool sn_attach_mesh(SinewModel *model, int node, int mesh, int skin, SinewError *error);
/* The channels' joints are nodes. Their values are borrowed, not copied. */
int sn_add_animation(SinewModel *model, const char *name, const SinewChannel *channels, int count,
                     SinewError *error);
/* Adds linear keys of a node's morph weights, `width` a key, to an animation. */
bool sn_add_weights_channel(SinewModel *model, int animation, int node, const float *times,
                            const float *weights, size_t count, size_t width, SinewError *error);
/* Adds a sampler, and a channel that it drives, to an animation. It takes over `target`. */
bool sn_add_channel(json_t *animation, json_t *target, int input, int output, const char *interpolation);

typedef enum AccessorUse { ACCESSOR_DATA, ACCESSOR_VERTICES = 34962, ACCESSOR_INDICES } AccessorUse;

typedef struct AccessorDef {
    const void *values;
    size_t count;
    int width;          /* 1 to 4, or 16 */
    int component_type; /* GLTF_FLOAT, or one that is unsigned */
    AccessorUse use;
    bool bounded;  /* floats whose least and greatest are written down, as positions and times need */
    bool borrowed; /* the values outlive the model, so they are not copied */
} AccessorDef;

int sn_add_accessor(SinewModel *model, const AccessorDef *def, SinewError *error);
/* `count` positions, which are zero but at `moved` rising places. */
int sn_add_sparse_positions(SinewModel *model, size_t count, const uint32_t *places, const Vec3 *values,
                            size_t moved, SinewError *error);
/* These two borrow the bytes, which must last as long as the model. A view gets a buffer of its own. */
int sn_add_buffer(SinewModel *model, Bytes bytes, SinewError *error);
int sn_add_view(SinewModel *model, Bytes bytes, SinewError *error);
/* Adds an item, which it takes over, to one of the document's lists. */
int sn_add_item(SinewModel *model, const char *list, const char *name, json_t *item, SinewError *error);

/* Copies another model's scene, with its materials and textures, under a new node that stands it upright, and
 * returns that node. An earlier one leaves the scene. Create the character's skeleton first, or the ground's
 * nodes become joints. */
int sn_add_ground(SinewModel *model, const SinewModel *ground, SinewError *error);

#endif
