/* The built-in meshes as models, which the rest of the program treats as it does any user's file. */
#ifndef SN_BAKE_DEMO_MODELS_H
#define SN_BAKE_DEMO_MODELS_H

#include <sinew/io.h>

/* These stand for the built-in models wherever a path can. */
#define SN_DEMO_CREATURE "demo:creature"
#define SN_DEMO_COURSE "demo:course"

/* `options` may be NULL. Node i of the creature is its joint i, and one more holds its mesh. */
SinewModel *sn_demo_creature_model(const SinewModelOptions *options, SinewError *error);
SinewModel *sn_demo_course_model(const SinewModelOptions *options, SinewError *error);
/* A level rectangle at the height of `low`. */
SinewModel *sn_demo_floor_model(SinewPoint low, SinewPoint high, SinewError *error);

#endif
