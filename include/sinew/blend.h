/* Making the pose that goes into an update: blends, layers, transitions, root motion, and the way to and from
 * a ragdoll. Only sinew_transition_create allocates. A call that fails changes nothing. */
#ifndef SINEW_BLEND_H
#define SINEW_BLEND_H

#include "pose.h"

/* A mask is a weight from 0 to 1 for each joint, and NULL is 1 for all. This sets a joint's, and those of all
 * below it. */
SINEW_API bool sinew_mask_fill(const SinewSkeleton *skeleton, float *mask, int joint, float weight,
                               SinewError *error);

/* Takes `pose` towards `other`, by a weight from 0 to 1 times the mask's. */
SINEW_API bool sinew_pose_blend(const SinewSkeleton *skeleton, SinewTransform *pose,
                                const SinewTransform *other, float weight, const float *mask,
                                SinewError *error);
/* The same for a joint and all below it, which then face as they do in `other` however the joints above them
 * sway: an upper body that holds its aim over running legs. */
SINEW_API bool sinew_pose_layer(const SinewSkeleton *skeleton, SinewTransform *pose,
                                const SinewTransform *other, float weight, int joint, SinewError *error);
/* Adds to `pose` how `layer` differs from `reference`, which is the rest pose if NULL. Any finite weight will
 * do. */
SINEW_API bool sinew_pose_add(const SinewSkeleton *skeleton, SinewTransform *pose,
                              const SinewTransform *layer, const SinewTransform *reference, float weight,
                              const float *mask, SinewError *error);

/* Looping clips along one parameter, such as speed, played in step. The host owns it and its arrays. */
typedef struct SinewBlendSpace {
    size_t size;
    int count;
    const SinewClip *const *clips; /* of one skeleton, each starting on the same foot */
    const float *values;           /* the parameter at which each plays alone; rising */
    float phase;                   /* 0 to 1 through the loop */
} SinewBlendSpace;

/* Moves the phase on, and blends the two clips on either side of `value`. `spare` is room for another pose.
 */
SINEW_API bool sinew_blend_space_play(SinewBlendSpace *space, float value, float delta_time,
                                      SinewTransform *pose, SinewTransform *spare, SinewError *error);

/* Hides a cut from one source of poses to another, by inertialization: each joint carries on as it was moving
 * and settles onto the new source, so the old one need not be played any more. One for each character. */
typedef struct SinewTransition SinewTransition;

/* It uses the skeleton's allocator, and the skeleton must outlive it. */
SINEW_API SinewTransition *sinew_transition_create(const SinewSkeleton *skeleton, SinewError *error);
SINEW_API void sinew_transition_destroy(SinewTransition *transition);
/* The next pose is from another source, and is reached in this time; 0 is a plain cut. It may interrupt one
 * that is under way. */
SINEW_API bool sinew_transition_start(SinewTransition *transition, float seconds, SinewError *error);
/* Call it on every frame's pose, since it must know how the joints were moving. */
SINEW_API bool sinew_transition_apply(SinewTransition *transition, SinewTransform *pose, float delta_time,
                                      SinewError *error);

/* A looping clip whose travel moves the character's root. The host owns it. */
typedef struct SinewRootMotion {
    size_t size;
    const SinewClip *clip;
    int joint;  /* the one that travels: a root joint, or the hips */
    bool turns; /* its turn about the up axis goes to the root too */
    float time; /* in the clip */
} SinewRootMotion;

/* Moves the time on, and `root` by the joint's level travel meanwhile. `pose` gets the rest of the motion, in
 * place. A negative `delta_time` plays backwards. */
SINEW_API bool sinew_root_motion_play(SinewRootMotion *motion, float delta_time, SinewPlacement *root,
                                      SinewTransform *pose, SinewError *error);

/* Where a joint is in the world, from its matrix in model space: for a weapon, a camera or a ragdoll's body.
 */
SINEW_API SinewPlacement sinew_joint_placement(const SinewPlacement *root, const SinewMatrix *matrix);

/* In world space. */
typedef struct SinewVelocity {
    SinewVec3 linear;  /* units a second */
    SinewVec3 angular; /* the axis, times degrees a second */
} SinewVelocity;

/* From a joint's placements in two frames; zero unless `delta_time` is above zero. */
SINEW_API SinewVelocity sinew_joint_velocity(const SinewPlacement *before, const SinewPlacement *after,
                                             float delta_time);
/* The inverse of sinew_joint_placement, less the scale: changes one joint of a pose so that it is at
 * `placement`. Do parents before their children. */
SINEW_API bool sinew_pose_place(const SinewSkeleton *skeleton, SinewTransform *pose,
                                const SinewPlacement *root, int joint, const SinewPlacement *placement,
                                SinewError *error);

#endif
