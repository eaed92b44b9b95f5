#ifndef SN_WALK_QUERY_H
#define SN_WALK_QUERY_H

#include "walk/walk.h"

/* The walk of the processor with that id. Fails when it is no walker. */
bool sn_find_walk(Walk *walk, const SinewCharacter *character, int id, SinewError *error);
bool sn_check_leg(const Walk *walk, int leg, SinewError *error);

#endif
