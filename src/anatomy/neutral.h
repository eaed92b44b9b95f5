/* The pose in which a skeleton stands at ease. A file's nodes need not hold it: they may hold a frame of a
 * clip, or lay every bone along one axis. */
#ifndef SN_ANATOMY_NEUTRAL_H
#define SN_ANATOMY_NEUTRAL_H

#include "anatomy/motion.h"

/* Where a neutral pose came from, in the order in which they are tried. */
typedef enum NeutralKind {
    NEUTRAL_BIND,
    NEUTRAL_REST,
    NEUTRAL_ZERO, /* no joint of the body is rotated */
    NEUTRAL_FIRST_FRAME,
    NEUTRAL_MEAN,
    NEUTRAL_DERIVED /* by sn_derive_t_pose */
} NeutralKind;

typedef struct NeutralDef {
    const Motion *motion;  /* of the skeleton; it may have no frames */
    const Transform *bind; /* the pose that its skin was bound in, or NULL */
    TagList tags;          /* these override the tags that are worked out */
} NeutralDef;

typedef struct Neutral {
    NeutralKind kind;
    SinewSkeleton skeleton; /* with the neutral pose for its rest pose; see sn_skeleton_posed */
    Vec3 forward;
    TagList tags;
    bool rest_stands; /* though it may not be neutral */
} Neutral;

/* The result lives in the arena. The caller has entered the float mode. */
bool sn_neutral_find(Neutral *neutral, const NeutralDef *def, Arena *arena, SinewError *error);

#endif
