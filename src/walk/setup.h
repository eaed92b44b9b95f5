#ifndef SN_WALK_SETUP_H
#define SN_WALK_SETUP_H

#include "processor/processor.h"

bool sn_walker_prepare(Preparation *preparation);
void sn_walker_carry(const void *setup, void *state, const SinewPlacement *from, const SinewPlacement *to);
void sn_walker_inherit(void *state, const void *old_state);
void sn_walker_shove(void *state, Vec3 velocity);
void sn_walker_draw(const Drawing *drawing);

#endif
