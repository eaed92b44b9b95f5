/* Actions, for the behaviours that fire them. */
#ifndef SN_CHARACTER_ACTIONS_H
#define SN_CHARACTER_ACTIONS_H

#include "processor/compiled.h"

/* Takes the first set off a list of names, which is NULL after the last. -1 when the rig has no such set. */
int sn_take_set(const SinewRig *rig, const char **sets, SinewError *error);
/* Copies a host's action, and checks that the rig has all that it names. */
bool sn_action_read(SinewAction *action, const SinewAction *given, const SinewRig *rig, SinewError *error);
void sn_action_run(SinewCharacter *character, const SinewAction *action);

#endif
