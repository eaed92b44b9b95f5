#ifndef SN_WALK_POSE_H
#define SN_WALK_POSE_H

#include "processor/processor.h"

/* Turns each lane's posture and foot goals into its pose, at full weight. */
StepFunction WIDE(sn_walk_pose);

#endif
