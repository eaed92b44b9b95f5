/* Checks that the calls on a character share. */
#ifndef SN_CHARACTER_CHARACTER_H
#define SN_CHARACTER_CHARACTER_H

#include "processor/compiled.h"

bool sn_check_id(int id, int count, const char *what, SinewError *error);
/* As sinew_character_set_target takes them. A failure leaves `target` alone. */
bool sn_make_target(Target *target, const char *name, const SinewPoint *position, const SinewQuat *rotation,
                    SinewError *error);

#endif
