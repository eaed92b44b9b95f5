/* Peers that are other programs. */
#include "bench.h"

#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

bool bench_run_program(char *const *words, FILE *input, FILE *output) {
    posix_spawn_file_actions_t actions;
    if ((input && fseek(input, 0, SEEK_SET) != 0) || posix_spawn_file_actions_init(&actions) != 0)
        return false;
    if (input)
        posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    pid_t child;
    int status = 1;
    if (posix_spawnp(&child, words[0], &actions, NULL, words, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    return status == 0 && fseek(output, 0, SEEK_SET) == 0;
}

static bool read_answer(Bench *bench, const char *line) {
    char *name;
    double ns = strtod(line, &name);
    name += strspn(name, " \t");
    size_t length = strcspn(name, "\r\n");
    if (!(ns > 0) || !isfinite(ns) || length == 0)
        return false;
    snprintf(bench->outside_peer, sizeof bench->outside_peer, "%.*s", (int)length, name);
    /* The name goes into JSON as it is. */
    for (char *letter = bench->outside_peer; *letter; letter++) {
        if (*letter < ' ' || *letter > '~' || *letter == '"' || *letter == '\\')
            *letter = '_';
    }
    bench->peer = bench->outside_peer;
    bench->peer_ns = ns;
    return true;
}

bool bench_ask_peer(Bench *bench, const char *program, const char *row) {
    FILE *answer = tmpfile();
    char line[256];
    bool done = answer && bench_run_program((char *[]){(char *)program, (char *)row, NULL}, NULL, answer);
    if (!done)
        bench_fail(bench, "the peer \"%s\" could not be run, or failed", program);
    else if (fgets(line, sizeof line, answer) && !read_answer(bench, line))
        done =
            bench_fail(bench, "the peer \"%s\" must print its nanoseconds and its name, or nothing", program);
    if (answer)
        fclose(answer);
    return done;
}
