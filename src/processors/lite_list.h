/* The types of list.h that a build with SN_LITE keeps: IK, constraints and springs. */
PROCESSOR(offset)
PROCESSOR(two_bone)
PROCESSOR(chain)
PROCESSOR(look_at)
PROCESSOR(copy_transform)
PROCESSOR(twist)
PROCESSOR(spring)
PROCESSOR(vrm_constraint)
