/* The rest pose of a character that was converted from another format. */
#ifndef SN_IO_GLTF_UNPOSE_H
#define SN_IO_GLTF_UNPOSE_H

#include "io/model.h"

/* Where the nodes' pose does not stand and the bind pose does, gives the nodes that. Clips play as before. */
bool sn_model_unpose(SinewModel *model, SinewError *error);

#endif
