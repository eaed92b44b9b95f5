/* What `walk`, `bake` and `cycles` share: each opens a shot, and takes --set, --name, --tolerance and -o. */
#ifndef SN_CLI_BAKING_H
#define SN_CLI_BAKING_H

#include "bake/scene.h"
#include "cli/model.h"

#define CHARACTER_OPTIONS                                                                           \
    FORWARD_OPTION, {"rig", "FILE", "a rig with a walker (default: what `sinew rig` writes)"},      \
        {"avatar-springs", NULL, "keep a VRM avatar's own springs and constraints under that rig"}, \
        {"style", "CLIP", "move as this clip or file does; auto takes all the model's cycles",      \
         OPTION_REPEATS},                                                                           \
    {                                                                                               \
        "style-from", "FILE", "take styles from this file's clips too, retargeted", OPTION_REPEATS  \
    }
#define FPS_OPTION \
    { "fps", "N", "frames a second (default: 60)" }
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
/* Those of CHARACTER_OPTIONS, --clip-up and --fps. */
bool sn_put_character(Value *shot, const Arguments *arguments, SinewError *error);

typedef bool SceneWork(Scene *scene, const Arguments *arguments, SinewError *error);

/* Checks the outputs, opens the shot and gives its warnings, and then does the work. */
bool sn_run_scene(Shot *shot, const Arguments *arguments, SceneWork *work, SinewError *error);
/* The same, where the work is to bake it. */
bool sn_run_shot(Shot *shot, const Arguments *arguments, SinewError *error);
void sn_mention_unused_cycle(const Scene *scene);

#endif
