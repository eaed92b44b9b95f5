/* Opening the files that a shot names. */
#ifndef SN_IO_SHOT_OPEN_H
#define SN_IO_SHOT_OPEN_H

#include "io/model.h"

/* These stand for the built-in files wherever a path can. */
#define SN_DEMO_CREATURE "demo:creature"
#define SN_DEMO_COURSE "demo:course"

/* sinew_model_load, but for those two names. */
SinewModel *sn_open_model(const char *path, const SinewModelOptions *options, SinewError *error);
/* A rig or shot file's bytes, in the arena. */
bool sn_open_text(const char *path, Bytes *bytes, Arena *arena, SinewError *error);

#endif
