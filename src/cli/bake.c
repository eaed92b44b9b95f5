#include "cli/baking.h"

static bool run(const Arguments *arguments, SinewError *error) {
    Shot shot;
    return sn_shot_load(&shot, arguments->operand, arguments->arena, error) &&
           sn_run_shot(&shot, arguments, error);
}

const Command sn_bake_command = {
    .name = "bake",
    .operand = "SHOT.json",
    .summary = "run a shot: a model, a rig, and what changes over time",
    .details =
        "The least shot is {\"version\": 1, \"model\": \"knight.glb\", \"rig\": \"knight.rig.json\", "
        "\"duration\": 2}.\n"
        "It may also have a clip, a ground, a path, and keys for the root, targets, parameters and settings.",
    .options =
        (const Option[]){
            SET_OPTION, NAME_OPTION, TOLERANCE_OPTION, OUTSIDE_OPTION, REPORT_OPTION, OUTPUT_OPTION, {0}},
    .examples = "sinew bake reach.shot.json -o reach.glb\n"
                "sinew bake reach.shot.json --set Reach.weight=0.5 --report reach.html -o half.glb",
    .run = run};
