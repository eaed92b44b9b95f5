/* All of the runtime, libsinew. Reading and writing files is in <sinew/io.h> and libsinew-io. */
#ifndef SINEW_SINEW_H
#define SINEW_SINEW_H

#include "base.h"
#include "blend.h"
#include "character.h"
#include "cycles.h"
#include "ground.h"
#include "keys.h"
#include "pose.h"
#include "rig.h"
#include "sets.h"
#include "solve.h"
#include "walker.h"

#endif
