/* A crowd in Godot, beside Godot's own modifiers. bench/godot_crowd.gd does the work, and times both. */
#include "bench.h"

#include <stdlib.h>
#include <unistd.h>

#define GODOT BUILD_DIR "/godot"
#define PROJECT BUILD_DIR "/godot-bench"

bool bench_godot_crowd(Bench *bench) {
    if (access(PROJECT "/project.godot", F_OK) != 0) {
        bench->absent = "it needs `make godot-bench`";
        return true;
    }
    char program[] = GODOT, project[] = PROJECT, script[] = SOURCE_DIR "/bench/godot_crowd.gd", line[256];
    char *turns = bench->once ? "1" : bench->quick ? "8" : "50";
    /* A script that fails does not end the game, so the frames are limited. */
    char *words[] = {program, "--headless", "--fixed-fps", "60", "--quit-after", "3000", "--path",
                     project, "--script",   script,        "--", turns,          NULL};
    FILE *output = tmpfile();
    bool ran = output && bench_run_program(words, NULL, output);
    while (ran && fgets(line, sizeof line, output)) {
        char *rest;
        if (line[0] != '=')
            continue;
        bench->ns = strtod(line + 1, &rest);
        bench->peer_ns = strtod(rest, NULL);
        bench->peer = "Godot's own modifiers";
    }
    if (output)
        fclose(output);
    return bench->peer ||
           bench_fail(bench, "Godot could not run %s, or a character missed its targets", script);
}
