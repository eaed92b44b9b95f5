/* From a set's switches and weights to the weight that each processor runs with. */
#ifndef SN_RIG_WEIGHTS_H
#define SN_RIG_WEIGHTS_H

#include "runtime/compiled.h"

/* Once a frame, before any processor. */
void sn_advance_sets(SinewCharacter *character, float delta_time);
/* Runs the fades up to `seconds` into the coming update, so that a switch can fall between two frames. */
void sn_advance_fades_early(SinewCharacter *character, float seconds);
void sn_switch_set(SinewCharacter *character, int set, SinewSwitch change);
void sn_clear_set_targets(SinewCharacter *character, int set);
/* 0 when it is to be skipped. */
float sn_processor_weight(const SinewCharacter *character, const Processor *processor);

#endif
