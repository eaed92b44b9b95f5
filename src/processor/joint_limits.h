/* The "limits" of a rig. */
#ifndef SN_PROCESSOR_JOINT_LIMITS_H
#define SN_PROCESSOR_JOINT_LIMITS_H

#include "processor/draw.h"

extern const SettingTable sn_limit_table;

/* Fills in the rig's limits from its object, which may be NULL. */
bool sn_read_limits(SinewRig *rig, const Value *limits, SinewError *error);

/* NULL for a joint that has none. */
static inline const struct JointLimit *sn_rig_limit(const SinewRig *rig, int joint) {
    return rig->limits ? rig->limits[joint] : NULL;
}

/* A unit vector in the joint's own axes, after its scale: towards the child with the most below it, or at a
 * leaf on from its parent. */
Vec3 sn_bone_direction(const SinewSkeleton *skeleton, int joint);

/* Draws the range of a joint's limit, if it has one, as that of the bone to `child`, which may be -1. */
void sn_draw_limit(const Drawing *drawing, int joint, int child);

#endif
