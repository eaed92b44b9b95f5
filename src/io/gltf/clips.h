/* What an animation's channels drive. */
#ifndef SN_IO_GLTF_CLIPS_H
#define SN_IO_GLTF_CLIPS_H

#include "io/gltf/reader.h"

/* Whether a channel drives morph weights, or points at anything but a node's transform. */
bool sn_moves_no_joint(const json_t *channel);
/* Whether a clip has any such channel. False for one that does not exist. */
bool sn_clip_has_more(const SinewModel *model, int clip);
bool sn_read_interpolation(Reader *reader, const json_t *sampler, SinewInterpolation *interpolation);

#endif
