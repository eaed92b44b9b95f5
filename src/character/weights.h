/* From a set's switches and weights to the weight that each processor runs with. */
#ifndef SN_CHARACTER_WEIGHTS_H
#define SN_CHARACTER_WEIGHTS_H

#include "processor/compiled.h"

/* Once a frame, before any processor. */
void sn_advance_sets(SinewCharacter *character, float delta_time);
/* Runs the fades up to `seconds` into the coming update, so that a switch can fall between two frames. */
void sn_advance_fades_early(SinewCharacter *character, float seconds);
void sn_switch_set(SinewCharacter *character, int set, SinewSwitch change);
void sn_clear_set_targets(SinewCharacter *character, int set);
/* For one or more characters of a rig: 0 where it is to be skipped. */
void sn_processor_weights(const Processor *processor, SinewCharacter *const *characters, int count,
                          float *restrict weights);

#endif
