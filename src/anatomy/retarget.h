/* sinew_clip_retarget for callers that know more than a skeleton holds. */
#ifndef SN_ANATOMY_RETARGET_H
#define SN_ANATOMY_RETARGET_H

#include "pose/clip.h"

/* The poses that the skins of the clip's skeleton and of the character were bound in. Either may be NULL. */
typedef struct BindPoses {
    const Transform *source, *target;
} BindPoses;

SinewClip *sn_clip_retarget(const SinewRetargetDef *def, BindPoses binds, SinewError *error);

#endif
