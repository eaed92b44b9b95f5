/* A set of cycles is made from a shot that has a walker and no path. */
#include "bake/cycles.h"
#include "cli/baking.h"
#include "cli/terminal.h"
#include "text/number.h"

#include <string.h>

static int find_kind(const char *name, size_t length) {
    for (int kind = 0; kind < SN_CYCLE_KINDS; kind++) {
        if (strlen(sinew_cycle_name(kind)) == length && strncmp(sinew_cycle_name(kind), name, length) == 0)
            return kind;
    }
    return -1;
}

static bool fail_kind(const GivenOption *given, SinewError *error) {
    sn_fail(error, SINEW_ERROR_INPUT, "--%s %s: write it as %s, where CYCLE is one of", given->option->name,
            given->value, given->option->value);
    for (int kind = 0; kind < SN_CYCLE_KINDS; kind++)
        sn_error_append(error, "%s %s", kind ? "," : "", sinew_cycle_name(kind));
    return false;
}

/* "walk=32", for --frames or --speed. */
static bool read_figure(CycleSet *set, const GivenOption *given, bool is_length, SinewError *error) {
    const char *equals = strchr(given->value, '=');
    int kind = equals ? find_kind(given->value, (size_t)(equals - given->value)) : -1;
    double number = 0;
    if (kind < 0)
        return fail_kind(given, error);
    bool read = sn_read_number(equals + 1, &number) == strlen(equals + 1) && number > 1e-15 && number < 1e15;
    if (is_length && !(read && number == floor(number) && number >= 2 && number <= SINEW_MAX_CYCLE_FRAMES))
        return sn_fail(error, SINEW_ERROR_INPUT, "--frames %s: give a whole number from 2 to %d",
                       given->value, SINEW_MAX_CYCLE_FRAMES);
    if (!read)
        return sn_fail(error, SINEW_ERROR_INPUT, "--speed %s: give a number above 0", given->value);
    if (!set->takes[kind].wanted)
        return sn_fail(error, SINEW_ERROR_INPUT, "--%s %s: that cycle is left out; add --only %s",
                       given->option->name, given->value, sinew_cycle_name(kind));
    if (is_length)
        set->takes[kind].frames = (int)number;
    else
        set->takes[kind].speed = (float)number;
    return true;
}

static bool read_set(CycleSet *set, const Arguments *arguments, SinewError *error) {
    const GivenOption *end = arguments->given + arguments->count;
    *set = (CycleSet){.in_place = sn_option(arguments, "in-place") != NULL};
    for (int kind = 0; kind < SN_CYCLE_KINDS; kind++)
        set->takes[kind].wanted = !sn_option(arguments, "only");
    for (const GivenOption *given = arguments->given; given < end; given++) {
        if (strcmp(given->option->name, "only") != 0)
            continue;
        int kind = find_kind(given->value, strlen(given->value));
        if (kind < 0)
            return fail_kind(given, error);
        set->takes[kind].wanted = true;
    }
    for (const GivenOption *given = arguments->given; given < end; given++) {
        bool is_length = strcmp(given->option->name, "frames") == 0;
        if ((is_length || strcmp(given->option->name, "speed") == 0) &&
            !read_figure(set, given, is_length, error))
            return false;
    }
    return true;
}

static void print_summary(const CycleSet *set, const char *output) {
    for (int kind = 0; kind < SN_CYCLE_KINDS; kind++) {
        const CycleTake *take = &set->takes[kind];
        if (!take->wanted)
            continue;
        sn_print_text(stdout, take->recording->name);
        printf(": %d frames", take->frames);
        if (take->speed > 0)
            printf(", %.4g %s a second", take->speed, kind >= SINEW_CYCLE_TURN_LEFT ? "degrees" : "units");
        putchar('\n');
    }
    fputs("Wrote ", stdout);
    sn_print_text(stdout, output);
    puts(set->in_place ? ", in place" : ", with root motion");
}

static bool bake_cycles(Scene *scene, const Arguments *arguments, SinewError *error) {
    const char *output = sn_option(arguments, "output");
    CycleSet set;
    bool baked = read_set(&set, arguments, error) && sn_cycles_bake(&set, scene, error);
    sn_hold_interrupts(true);
    baked = baked && sn_cycles_save(&set, scene, output, error);
    sn_hold_interrupts(false);
    if (baked) {
        sn_mention_unused_cycle(scene);
        print_summary(&set, output);
    }
    sn_cycles_end(&set);
    return baked;
}

static bool run(const Arguments *arguments, SinewError *error) {
    Value *tree = sn_value_new(arguments->arena, VALUE_OBJECT);
    Shot shot;
    if (!sn_put_text(tree, "model", arguments->operand, arguments->arena, error) ||
        !sn_put_character(tree, arguments, error) ||
        !sn_shot_read(&shot, tree, NULL, arguments->arena, error))
        return false;
    shot.needs_walker = true;
    return sn_run_scene(&shot, arguments, bake_cycles, error);
}

const Command sn_cycles_command = {
    .name = "cycles",
    .operand = "MODEL",
    .summary = "bake a set of looping clips for a game",
    .details =
        "Adds sinew_idle, sinew_walk, sinew_run, sinew_back, sinew_left, sinew_right, sinew_turn_left\n"
        "and sinew_turn_right. Each is a whole number of frames and ends as it began, springs included.",
    .options =
        (const Option[]){
            {"in-place", NULL, "leave out the root motion"},
            {"only", "CYCLE", "bake this one, such as walk or turn_left (default: all)", OPTION_REPEATS},
            {"frames", "CYCLE=N", "its length (default: the nearest to the gait's own)", OPTION_REPEATS},
            {"speed", "CYCLE=N", "its units a second, or degrees a second for a turn", OPTION_REPEATS},
            CHARACTER_OPTIONS,
            {"clip-up", "AXIS", "which way is up in those files (default: +Y)"},
            FPS_OPTION,
            SET_OPTION,
            {"name", "NAME",
             "what their names start with; any of the same name is replaced (default: sinew)"},
            TOLERANCE_OPTION,
            OUTSIDE_OPTION,
            OUTPUT_OPTION,
            {0}},
    .examples = "sinew cycles horse.glb -o cycles.glb\n"
                "sinew cycles knight.glb --in-place --fps 30 --frames walk=32 --speed run=4.5 -o cycles.glb",
    .run = run};
