/* What `walk` and `bake` share: both run a shot, and take --set, --name, --tolerance, --report and -o. */
#ifndef SN_CLI_BAKING_H
#define SN_CLI_BAKING_H

#include "bake/shot/shot.h"
#include "cli/model.h"

#define SET_OPTION \
    { "set", "KEY=VALUE", "change a setting; `sinew settings` lists them", OPTION_REPEATS }
#define NAME_OPTION \
    { "name", "NAME", "the animation's name; one of that name is replaced (default: sinew)" }
#define TOLERANCE_OPTION \
    { "tolerance", "UNITS", "drop keys while no joint strays further than this (default: 0, keep all)" }
#define REPORT_OPTION \
    { "report", "FILE.html", "also write a page of charts" }
#define OUTPUT_OPTION \
    { "output", "OUT", "the file to write: the model plus the animation", OPTION_REQUIRED }

/* These give a shot a member, unless the text is NULL or the option of that name is not given. */
bool sn_put_text(Value *shot, const char *key, const char *text, Arena *arena, SinewError *error);
bool sn_put_number(Value *shot, const char *key, const Arguments *arguments, SinewError *error);

bool sn_run_shot(Shot *shot, const Arguments *arguments, SinewError *error);

#endif
