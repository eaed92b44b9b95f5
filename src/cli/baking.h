/* What `walk` and `bake` share: both run a shot, and take --set, --report and -o. */
#ifndef SN_CLI_BAKING_H
#define SN_CLI_BAKING_H

#include "bake/shot/shot.h"
#include "cli/model.h"

#define SET_OPTION \
    { "set", "KEY=VALUE", "change a setting; `sinew settings` lists them", OPTION_REPEATS }
#define REPORT_OPTION \
    { "report", "FILE.html", "also write a page of charts" }
#define OUTPUT_OPTION \
    { "output", "OUT", "the file to write: the model plus an animation named \"sinew\"", OPTION_REQUIRED }

bool sn_run_shot(const Shot *shot, const Arguments *arguments, SinewError *error);

#endif
