/* Files, in libsinew-io: glTF (.glb, .gltf, .vrm, .vrma), BVH, FBX, COLLADA, OBJ, STL and PLY.
 *
 * What is created from a model belongs to the caller and does not need the model afterwards. Threads may
 * share a model. Error messages start with its name. */
#ifndef SINEW_IO_H
#define SINEW_IO_H

#include "ground.h"
#include "rig.h"

#define SINEW_MAX_FILE_BYTES 2000000000 /* a model with all of its buffers */
#define SINEW_MAX_NODES 1000000         /* a skeleton has at most SINEW_MAX_JOINTS */
#define SINEW_MAX_SKIN_VERTICES 20000000
#define SINEW_MAX_FRAMES 10000000

typedef struct SinewModel SinewModel;

typedef struct SinewModelOptions {
    size_t size;
    SinewVec3 up;      /* in the file's axes; zero means +Y */
    SinewVec3 forward; /* zero means what the format lays down (VRM), or else that Sinew works it out */
    bool allow_outside_files; /* lets it use buffers and textures outside its own folder */
    /* Optional: hears of what was repaired or left out, for as long as the model is used. */
    void (*warn)(void *context, const char *message);
    void *context;
    const SinewAllocator *allocator; /* Jansson, Draco and Assimp use their own */
    /* Optional: called before Assimp or Draco reads `bytes` bytes of the file `name`, and with NULL after.
     * They may crash or run away on a damaged file, so a host can set limits on them here. */
    void (*guard)(void *context, const char *name, size_t bytes);
} SinewModelOptions;

/* `options` may be NULL. */
SINEW_API SinewModel *sinew_model_load(const char *path, const SinewModelOptions *options, SinewError *error);
/* Copies the bytes and opens no file, so they must be self-contained. The ending of `name` tells the format
 * where the bytes do not. */
SINEW_API SinewModel *sinew_model_load_memory(const void *bytes, size_t size, const char *name,
                                              const SinewModelOptions *options, SinewError *error);
SINEW_API void sinew_model_destroy(SinewModel *model);

/* Joint i is node i, for every node. The rest pose is the nodes' own, and the skin is every mesh in it. */
SINEW_API SinewSkeleton *sinew_model_create_skeleton(const SinewModel *model, SinewError *error);

/* Adds a VRM avatar's own rig to a builder, as sinew_builder_read_vrm does. Another model adds nothing. */
SINEW_API bool sinew_model_add_rig(const SinewModel *model, const SinewSkeleton *skeleton,
                                   SinewBuilder *builder, SinewError *error);
/* The joints and inverse bind matrices of the file's skin number `skin`, for a SinewSkin. Returns how many
 * there are, or -1, and stores up to `capacity` of each. */
SINEW_API int sinew_model_skin(const SinewModel *model, int skin, int *joints, SinewMatrix *inverse_binds,
                               int capacity, SinewError *error);

SINEW_API int sinew_model_clip_count(const SinewModel *model);
/* "" for a clip without a name; NULL for one that does not exist. */
SINEW_API const char *sinew_model_clip_name(const SinewModel *model, int clip);
/* The clip called `name`, or clip 2 for "#2", for a skeleton created from this model. */
SINEW_API SinewClip *sinew_model_create_clip(const SinewModel *model, const SinewSkeleton *skeleton,
                                             const char *name, SinewError *error);
/* The clip called `name` in `source` (NULL for its first), retargeted to a skeleton created from `model`. The
 * humanoid maps of VRM and VRMA files override the tags that Sinew works out. */
SINEW_API SinewClip *sinew_model_retarget_clip(const SinewModel *model, const SinewSkeleton *skeleton,
                                               const SinewModel *source, const char *name, SinewError *error);

/* The model's triangles as a ground, turned so that its up is +Y.
 *
 * `nodes` is NULL for all, or a list such as "Terrain,Road*,#12,!*Tree*". Each entry chooses the nodes of
 * that name or number and all below them; `*` stands for any text, and `!` leaves out. */
SINEW_API SinewMesh *sinew_model_create_mesh(const SinewModel *model, const char *nodes, SinewError *error);

/* An animation, taken down frame by frame. */
typedef struct SinewRecording SinewRecording;

typedef struct SinewRecordingDef {
    size_t size;
    const SinewSkeleton *skeleton; /* created from the model that will be saved; must outlive the recording */
    const char *name;              /* of the animation; NULL means "sinew" */
    int expected_frames;           /* optional: the right number saves copying */
    const SinewAllocator *allocator;
} SinewRecordingDef;

SINEW_API SinewRecording *sinew_recording_create(const SinewRecordingDef *def, SinewError *error);
SINEW_API void sinew_recording_destroy(SinewRecording *recording);
/* Times rise from 0. `root` is the character's, whose travel becomes part of the animation, or NULL. */
SINEW_API bool sinew_recording_add(SinewRecording *recording, double time, const SinewTransform *pose,
                                   const SinewPlacement *root, SinewError *error);
/* Writes the model with the recording as its last animation, in place of any of that name; or as it is, for
 * NULL. The path's ending picks the format: .gltf, .vrma, .bvh, and otherwise binary glTF. The file appears
 * whole or not at all, and the model is unchanged. */
SINEW_API bool sinew_model_save(const SinewModel *model, const SinewRecording *recording, const char *path,
                                SinewError *error);

#endif
