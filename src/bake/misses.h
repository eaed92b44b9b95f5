/* Warns of the footfalls and the times along its path that a shot's walker has missed. */
#ifndef SN_BAKE_MISSES_H
#define SN_BAKE_MISSES_H

#include "bake/scene.h"

/* Call it after each update. It takes the character's events, and moves on from the footfalls that were due.
 */
void sn_review_directions(Scene *scene, double time);
/* Call it at the end, for what the shot had no time or no use for. */
void sn_warn_of_unplayed(const Scene *scene, double end);

#endif
