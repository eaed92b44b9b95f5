/* Opening the files that a shot names. */
#ifndef SN_BAKE_SHOT_OPEN_H
#define SN_BAKE_SHOT_OPEN_H

#include "bake/demo/models.h"
#include "io/model.h"

/* sinew_model_load, but for the names of the built-in models. */
SinewModel *sn_open_model(const char *path, const SinewModelOptions *options, SinewError *error);
/* By its ending. */
bool sn_names_a_model(const char *path);
/* A rig or shot file's bytes, in the arena. */
bool sn_open_text(const char *path, Bytes *bytes, Arena *arena, SinewError *error);

#endif
