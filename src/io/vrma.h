/* VRM Animation: motion for any VRM avatar. */
#ifndef SN_IO_VRMA_H
#define SN_IO_VRMA_H

#include "io/recording.h"

/* A new model that holds only the recording, on a humanoid skeleton in a T-pose. */
SinewModel *sn_vrma_create(const SinewModel *model, const Recording *recording, SinewError *error);

#endif
