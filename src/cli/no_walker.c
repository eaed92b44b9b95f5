/* Linked only while the library has no walker, when no rig can hold one and so nothing reaches these. */
#include "base/error.h"

#include <sinew/walker.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

bool sinew_walker_body(const SinewCharacter *character, int walker, SinewBody *body, SinewError *error) {
    return sn_fail(error, SINEW_ERROR_INPUT, "this build has no walker");
}

bool sinew_walker_foot(const SinewCharacter *character, int walker, int leg, SinewFoot *foot,
                       SinewError *error) {
    return sinew_walker_body(character, walker, NULL, error);
}

bool sinew_walker_start(SinewCharacter *character, int walker, const SinewGround *ground, SinewRoute *route,
                        SinewError *error) {
    return sinew_walker_body(character, walker, NULL, error);
}

bool sinew_walker_follow(SinewCharacter *character, int walker, SinewRoute *route) {
    return false;
}
/* NOLINTEND(misc-unused-parameters) */
