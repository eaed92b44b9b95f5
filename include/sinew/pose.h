/* Skeletons and clips. Both are immutable, so characters and threads share them.
 *
 * A pose is an array of SinewTransform, one for each joint. Model space is the space that the joints
 * without a parent stand in. */
#ifndef SINEW_POSE_H
#define SINEW_POSE_H

#include "base.h"

#define SINEW_MAX_JOINTS 65535

typedef struct SinewSkeleton SinewSkeleton;
typedef struct SinewClip SinewClip;

typedef struct SinewSkinVertex {
    SinewVec3 position; /* in model space, in the rest pose */
    uint16_t joints[4];
    float weights[4]; /* they need not sum to 1 */
} SinewSkinVertex;

typedef struct SinewSkeletonDef {
    size_t size;
    int joint_count;
    const int *parents;         /* -1 for a root; joints may come in any order */
    const SinewTransform *rest; /* the rest pose */
    const char *const *names;   /* optional, as is each name; UTF-8 */
    const bool *skinned;        /* optional: the joints of a skin, which win when names clash */
    int vertex_count;
    const SinewSkinVertex *vertices; /* optional: lets Sinew find the soles and the belly */
    SinewVec3 up;                    /* in model space; zero means +Y */
    SinewVec3 forward;               /* in model space; zero means that Sinew works it out */
    bool left_handed;                /* only tells left from right when tags are guessed */
    const SinewAllocator *allocator;
} SinewSkeletonDef;

SINEW_API SinewSkeleton *sinew_skeleton_create(const SinewSkeletonDef *def, SinewError *error);
SINEW_API void sinew_skeleton_destroy(SinewSkeleton *skeleton);

SINEW_API int sinew_skeleton_joint_count(const SinewSkeleton *skeleton);
/* -1 for a root, and for a joint that does not exist. */
SINEW_API int sinew_skeleton_parent(const SinewSkeleton *skeleton, int joint);
/* "" for a joint without a name; NULL for one that does not exist. */
SINEW_API const char *sinew_skeleton_name(const SinewSkeleton *skeleton, int joint);
SINEW_API const SinewTransform *sinew_skeleton_rest(const SinewSkeleton *skeleton);
/* The joint called `name`, or joint 12 for "#12". */
SINEW_API int sinew_skeleton_find(const SinewSkeleton *skeleton, const char *name, SinewError *error);

/* Every joint's transform in model space. */
SINEW_API void sinew_pose_matrices(const SinewSkeleton *skeleton, const SinewTransform *pose,
                                   SinewMatrix *matrices);
/* Folds a character's root into the joints that have no parent, so that the pose holds its travel. */
SINEW_API void sinew_pose_to_world(const SinewSkeleton *skeleton, const SinewPlacement *root,
                                   SinewTransform *pose);

typedef enum SinewChannelPath { SINEW_TRANSLATION, SINEW_ROTATION, SINEW_SCALE } SinewChannelPath;
typedef enum SinewInterpolation { SINEW_LINEAR, SINEW_STEP, SINEW_CUBIC } SinewInterpolation;

/* Keys as glTF lays them out. A cubic key is three values: in-tangent, value, out-tangent. */
typedef struct SinewChannel {
    int joint;
    SinewChannelPath path;
    SinewInterpolation interpolation;
    int key_count;
    const float *times;  /* never falling */
    const float *values; /* three floats a value, or four for a rotation */
} SinewChannel;

typedef struct SinewClipDef {
    size_t size;
    const SinewSkeleton *skeleton; /* must outlive the clip */
    int channel_count;
    const SinewChannel *channels;
    const SinewAllocator *allocator;
} SinewClipDef;

SINEW_API SinewClip *sinew_clip_create(const SinewClipDef *def, SinewError *error);
SINEW_API void sinew_clip_destroy(SinewClip *clip);
/* The time of its last key. */
SINEW_API float sinew_clip_duration(const SinewClip *clip);
/* Writes a whole pose, at rest where the clip has no channel. The first and last keys hold beyond them. */
SINEW_API void sinew_clip_sample(const SinewClip *clip, float time, SinewTransform *pose);

/* A portable name for a joint, such as "hips" or "left_upper_arm". */
typedef struct SinewTag {
    const char *name;
    int joint;
} SinewTag;

typedef struct SinewRetargetDef {
    size_t size;
    const SinewClip *clip;         /* of another skeleton; neither is needed afterwards */
    const SinewSkeleton *skeleton; /* the one to play it on; must outlive the result */
    /* Optional, for the clip's skeleton and for this one: they override the tags that Sinew works out. */
    int source_tag_count, tag_count;
    const SinewTag *source_tags, *tags;
    const SinewAllocator *allocator;
} SinewRetargetDef;

/* The same motion on another skeleton, matched by tags and corrected for rest pose, facing and size. */
SINEW_API SinewClip *sinew_clip_retarget(const SinewRetargetDef *def, SinewError *error);

#endif
