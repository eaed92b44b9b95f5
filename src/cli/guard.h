/* Assimp and Draco may crash, spin or ask for gigabytes on a damaged file. The command then ends as it does
 * on any bad input. */
#ifndef SN_CLI_GUARD_H
#define SN_CLI_GUARD_H

#include <stddef.h>

/* For SinewModelOptions.guard. */
void sn_guard(void *context, const char *name, size_t bytes);

#endif
