/* A walk is a shot, made from the command line. */
#include "bake/shot/open.h"
#include "cli/baking.h"

static bool describe_shot(Value *shot, const Arguments *arguments, SinewError *error) {
    static const char *const same_names[] = {"ground", "path", "up", "clip"};
    Arena *arena = arguments->arena;
    const char *model = arguments->operand;
    if (!sn_put_text(shot, "model", model ? model : SN_DEMO_CREATURE, arena, error) ||
        !sn_put_text(shot, "ground", model ? NULL : SN_DEMO_COURSE, arena, error) ||
        !sn_put_text(shot, "path", "auto", arena, error))
        return false;
    for (int i = 0; i < SN_COUNT(same_names); i++) {
        if (!sn_put_text(shot, same_names[i], sn_option(arguments, same_names[i]), arena, error))
            return false;
    }
    if (!sn_value_put(shot, "with_ground", sn_value_bool(arena, sn_option(arguments, "with-ground") != NULL)))
        return sn_fail_memory(error);
    return sn_put_character(shot, arguments, error) &&
           sn_put_text(shot, "clip_from", sn_option(arguments, "clip-from"), arena, error) &&
           sn_put_text(shot, "ground_nodes", sn_option(arguments, "ground-nodes"), arena, error) &&
           sn_put_number(shot, "speed", arguments, error);
}

static bool run(const Arguments *arguments, SinewError *error) {
    Value *tree = sn_value_new(arguments->arena, VALUE_OBJECT);
    Shot shot;
    return describe_shot(tree, arguments, error) &&
           sn_shot_read(&shot, tree, NULL, arguments->arena, error) && sn_run_shot(&shot, arguments, error);
}

const Command sn_walk_command = {
    .name = "walk",
    .operand = "[MODEL]",
    .summary = "find a model's legs and walk it over a ground",
    .details = "With no MODEL, the built-in creature walks the built-in course. The last line of output sums "
               "up the\n"
               "walk, with slide and sink in leg lengths, and then the worst hover, crouch, pop\n"
               "and body sink. A warning says when and where one is past its limit.",
    .options =
        (const Option[]){
            {"ground", "FILE", "what to walk on (default: a flat floor)"},
            {"ground-nodes", "LIST", "the nodes of it that count, such as \"Terrain,Road*,!*Tree*\""},
            {"up", "AXIS", "which way is up in the ground's file (default: +Y)"},
            {"path", "\"x,y,z x,y,z ...\"", "points to pass (default: across the largest walkable area)"},
            {"speed", "UNITS_PER_S", "how fast (default: the first style's speed, or what suits the legs)"},
            CHARACTER_OPTIONS,
            {"clip", "NAME", "a clip to play on the upper body, or #0"},
            {"clip-from", "FILE", "take that clip, or the first, from another file"},
            {"clip-up", "AXIS", "which way is up in those files (default: +Y, or --up without --ground)"},
            FPS_OPTION,
            SET_OPTION,
            NAME_OPTION,
            TOLERANCE_OPTION,
            {"with-ground", NULL, "put the ground in the output too"},
            OUTSIDE_OPTION,
            REPORT_OPTION,
            OUTPUT_OPTION,
            {0}},
    .examples =
        "sinew walk --with-ground -o demo.glb\n"
        "sinew walk horse.glb --style auto --ground hills.glb --report walk.html -o walk.glb\n"
        "sinew walk spider.glb --ground cave.glb --path \"0,0,0 0,0,8 4,1,12\" --speed 1.5 -o walk.glb",
    .run = run};
