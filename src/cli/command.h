/* What the commands share. A new one is a file that defines a Command, and a line in commands.h. */
#ifndef SN_CLI_COMMAND_H
#define SN_CLI_COMMAND_H

#include "base/error.h"
#include "base/memory.h"

#include <stdio.h>

typedef enum ExitStatus { EXIT_DONE, EXIT_FAILED, EXIT_USAGE } ExitStatus;

enum { OPTION_REQUIRED = 1, OPTION_REPEATS = 2 };

typedef struct Option {
    const char *name;  /* without its dashes; "output" is also -o */
    const char *value; /* what help calls its value, or NULL for a switch */
    const char *help;
    unsigned flags;
} Option;

typedef struct GivenOption {
    const Option *option;
    const char *value; /* "" for a switch */
} GivenOption;

typedef struct Arguments {
    const struct Command *command;
    const char *operand; /* NULL when an optional one is left out */
    int count;
    GivenOption *given; /* in the order typed */
    Arena *arena;       /* lasts until the command ends */
} Arguments;

typedef struct Command {
    const char *name;
    const char *operand;   /* such as "MODEL", or "[MODEL]" when it is optional */
    const char *summary;   /* one line */
    const char *details;   /* optional: lines for its own help */
    const Option *options; /* ending with {0} */
    const char *examples;  /* a line each */
    /* False makes the program print the error and exit with EXIT_FAILED. */
    bool (*run)(const Arguments *arguments, SinewError *error);
} Command;

#define SN_COMMAND(name) extern const Command sn_##name##_command;
#include "cli/commands.h"
#undef SN_COMMAND

/* Ending with NULL. */
extern const Command *const sn_commands[];

/* `words` follow the command's name. A failure is one of usage. */
bool sn_arguments_read(Arguments *arguments, int count, char **words, SinewError *error);
/* An option's value, "" for a switch, or NULL when it was not given. */
const char *sn_option(const Arguments *arguments, const char *name);

void sn_print_overview(FILE *file);
void sn_print_usage(FILE *file, const Command *command);
void sn_print_help(FILE *file, const Command *command);

/* Prints text from a file or a user, keeping its control codes from the terminal. */
void sn_print_text(FILE *file, const char *text);
void sn_warn(const char *text);

#endif
