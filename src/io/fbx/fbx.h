/* FBX 7, binary or text. Assimp loses its pivots, scale compensation and cubic keys, and its versions
 * disagree about skins, so it is read here. */
#ifndef SN_IO_FBX_FBX_H
#define SN_IO_FBX_FBX_H

#include "io/model.h"

/* Fills an empty model. The file lives in the model's arena, and ends with a zero byte. */
bool sn_fbx_parse(SinewModel *model, Bytes file, SinewError *error);

#endif
