#include "base/suggest.h"
#include "cli/command.h"

#include <errno.h>
#include <string.h>

const Command *const sn_commands[] = {
#define SN_COMMAND(name) &sn_##name##_command,
#include "cli/commands.h"
#undef SN_COMMAND
    NULL};

static const Command *find_command(const char *name) {
    Suggestion suggestion = sn_suggestion(name);
    for (const Command *const *command = sn_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        sn_suggestion_offer(&suggestion, (*command)->name);
    }
    SinewError error;
    sn_fail(&error, SINEW_ERROR_INPUT, "there is no command \"%s\"", name);
    sn_suggestion_append(&suggestion, "`sinew --help` lists them", &error);
    fprintf(stderr, "sinew: %s\n", error.message);
    return NULL;
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static ExitStatus run_command(const Command *command, int count, char **words) {
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (asks_for_help(words[i])) {
            sn_print_help(stdout, command);
            return EXIT_DONE;
        }
    }
    Arena arena = sn_arena(NULL);
    Arguments arguments = {.command = command, .arena = &arena};
    SinewError error = {0};
    ExitStatus status = EXIT_USAGE;
    if (sn_arguments_read(&arguments, count, words, &error))
        status = command->run(&arguments, &error) ? EXIT_DONE : EXIT_FAILED;
    if (status != EXIT_DONE)
        fprintf(stderr, "sinew: %s\n", error.message);
    if (status == EXIT_USAGE)
        sn_print_usage(stderr, command);
    sn_arena_release(arena);
    return status;
}

static ExitStatus run(int count, char **words) {
    if (count <= 0) {
        sn_print_overview(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("sinew %s\n", sinew_version());
        return EXIT_DONE;
    }
    bool help = asks_for_help(words[0]) || strcmp(words[0], "help") == 0;
    if (help && count == 1) {
        sn_print_overview(stdout);
        return EXIT_DONE;
    }
    const Command *command = find_command(words[help]);
    if (!command)
        return EXIT_USAGE;
    if (!help)
        return run_command(command, count - 1, words + 1);
    sn_print_help(stdout, command);
    return EXIT_DONE;
}

int main(int argc, char **argv) {
    ExitStatus status = run(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "sinew: cannot write to standard output: %s\n", strerror(errno));
        return EXIT_FAILED;
    }
    return status;
}
