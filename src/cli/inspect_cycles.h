/* What `sinew inspect` says of each clip as a style. */
#ifndef SN_CLI_INSPECT_CYCLES_H
#define SN_CLI_INSPECT_CYCLES_H

#include "cli/model.h"

/* Adds "cycle" or "no_cycle" to each object of `clips`, which has one for each of the model's. A model that
 * cannot walk gets neither. */
bool sn_describe_cycles(const OpenModel *open, json_t *clips, SinewError *error);
/* The rest of a clip's line, and for a cycle a line for each leg. */
void sn_print_cycle(const json_t *clip);

#endif
