/* A model is a glTF document, whatever format it came in. */
#ifndef SN_IO_MODEL_H
#define SN_IO_MODEL_H

#include "base/error.h"
#include "base/memory.h"
#include "math/geometry.h"

#include <jansson.h>
#include <sinew/io.h>

typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;

/* A buffer, texture or material file. */
typedef struct Companion {
    const char *path, *owner; /* absolute; the name of the model that needs it */
} Companion;

struct SinewModel {
    Arena arena;
    SinewModelOptions options; /* `allocator` points into the arena */
    const char *name;          /* for messages: the path, as it was given */
    const char *folder;        /* absolute and free of links; NULL when it has no file */
    json_t *root;
    int buffer_count;
    Bytes *buffers;              /* one for each of the document's; no data for a meshopt fallback */
    size_t own_bytes;            /* the sum of their sizes */
    const struct BvhLayout *bvh; /* how a capture listed its channels, or NULL */
    int companion_count;
    Companion *companions; /* the files that no output may replace */
};

/* A document with one empty scene, to add to with io/gltf/build.h. */
SinewModel *sn_model_create(const char *name, const SinewModelOptions *options, SinewError *error);
/* Whether the name ends in `ending`, which is in lower case, in any case. */
bool sn_has_ending(const char *name, const char *ending);
void sn_model_warn(const SinewModel *model, const char *format, ...) SN_PRINTF(2);
/* Tells the host's guard that another library is to read `bytes` of the model; and then, with 0, that it is
 * done. */
void sn_model_guard(const SinewModel *model, size_t bytes);
/* The document as terminated JSON text, in the arena. */
const char *sn_model_json(const SinewModel *model, Arena *arena, size_t *length, SinewError *error);
/* The rotation that takes the model's up to +Y. */
Quat sn_model_upright(const SinewModel *model);

/* The pose that the skins were bound in, in the arena; NULL when none states it. */
bool sn_model_bind_pose(const SinewModel *model, Arena *arena, const Transform **pose, SinewError *error);

/* The clip that `name` means, or -1. */
int sn_model_find_clip(const SinewModel *model, const char *name, SinewError *error);
/* sinew_model_retarget_clip with more tags for `skeleton`, which override its humanoid map. */
SinewClip *sn_model_retarget(const SinewModel *model, const SinewSkeleton *skeleton, const SinewTag *tags,
                             int tag_count, const SinewModel *source, const char *name, SinewError *error);

typedef struct Triangles {
    int vertex_count, triangle_count;
    Vec3 *vertices; /* relative to `origin`, which is zero unless they are far from it */
    uint32_t *indices;
    SinewPoint origin;
    Vec3 low, high; /* their bounds, relative to `origin` */
} Triangles;

/* What sinew_model_create_mesh builds its mesh from, in the arena. */
bool sn_model_triangles(const SinewModel *model, const char *nodes, Triangles *triangles, Arena *arena,
                        SinewError *error);
SinewMesh *sn_triangles_mesh(const Triangles *triangles, const SinewAllocator *allocator, SinewError *error);

#endif
