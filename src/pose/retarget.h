/* Carrying a clip from one skeleton to another, once their joints are matched. */
#ifndef SN_POSE_RETARGET_H
#define SN_POSE_RETARGET_H

#include "pose/clip.h"

enum { LEG_HIP, LEG_KNEE, LEG_ANKLE, LEG_JOINTS };

typedef struct MatchedLeg {
    int joints[LEG_JOINTS];
    int toes; /* or -1 */
} MatchedLeg;

/* Joints are the target's, and arrays are indexed by them. */
typedef struct JointMatch {
    const SinewSkeleton *skeleton;        /* the one that the result plays on */
    const SinewSkeleton *source, *target; /* the clip's and that one, each resting in its neutral pose */
    /* When the two are one skeleton, the target's units in one of the source's, and the joints are copied. */
    float own_scale;
    bool same_axes;
    Vec3 source_forward, forward;
    int *sources; /* the source's joint that each follows, or -1 */
    /* For a limb's bone, the matched joint that it points at, or else -1. Limbs take the source's directions;
     * the trunk, head and feet keep their own rest shape and only turn as the source's do. */
    int *aims;
    int hips;
    int leg_count;
    MatchedLeg *legs;
} JointMatch;

/* From the source's model space to the target's. */
Quat sn_match_facing(const JointMatch *match);

/* The caller has entered the float mode. */
SinewClip *sn_retarget(const SinewClip *clip, const JointMatch *match, Arena *scratch, SinewError *error);

#endif
