#include "base/printable.h"
#include "cli/command.h"

#include <string.h>

static void print_indented(FILE *file, const char *lines) {
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        fprintf(file, "  %.*s\n", (int)length, lines);
        lines += length + (lines[length] != 0);
    }
}

static int print_option(FILE *file, const Option *option) {
    bool output = strcmp(option->name, "output") == 0;
    return fprintf(file, "%s%s%s%s", output ? "-" : "--", output ? "o" : option->name,
                   option->value ? " " : "", option->value ? option->value : "");
}

void sn_print_overview(FILE *file) {
    fputs("Sinew makes a rigged character walk, reach, look and swing, and bakes the motion into a file.\n\n"
          "Usage: sinew COMMAND [OPTIONS]\n\nCommands:\n",
          file);
    for (const Command *const *command = sn_commands; *command; command++)
        fprintf(file, "  %-12s%s\n", (*command)->name, (*command)->summary);
    fputs("\nExamples:\n"
          "  sinew walk --with-ground -o demo.glb\n"
          "  sinew walk horse.glb --ground hills.glb -o walk.glb\n"
          "  sinew bake reach.shot.json -o reach.glb\n\n"
          "`sinew COMMAND --help` explains a command, and `sinew --version` prints the version.\n"
          "Exit status: 0 done, 1 bad input or a failed write, 2 wrong usage.\n",
          file);
}

void sn_print_usage(FILE *file, const Command *command) {
    int indent = fprintf(file, "Usage: sinew %s", command->name);
    int column = indent + fprintf(file, " %s", command->operand);
    for (const Option *option = command->options; option->name; option++) {
        bool optional = !(option->flags & OPTION_REQUIRED);
        if (column > 76)
            column = fprintf(file, "\n%*s", indent, "");
        column += fprintf(file, optional ? " [" : " ");
        column += print_option(file, option);
        column += fprintf(file, "%s%s", optional ? "]" : "", option->flags & OPTION_REPEATS ? "..." : "");
    }
    fputc('\n', file);
}

void sn_print_help(FILE *file, const Command *command) {
    fprintf(file, "sinew %s: %s\n\n", command->name, command->summary);
    sn_print_usage(file, command);
    if (command->details)
        fprintf(file, "\n%s\n", command->details);
    if (command->options->name)
        fputs("\nOptions:\n", file);
    for (const Option *option = command->options; option->name; option++) {
        fputs("  ", file);
        int width = print_option(file, option);
        fprintf(file, "%*s  %s\n", width < 24 ? 24 - width : 0, "", option->help);
    }
    fputs("\nExamples:\n", file);
    print_indented(file, command->examples);
}

void sn_print_text(FILE *file, const char *text) {
    while (*text) {
        size_t control = sn_control_length(text);
        fputc(control ? '?' : *text, file);
        text += control ? control : 1;
    }
}

void sn_warn(const char *text) {
    fputs("sinew: warning: ", stderr);
    sn_print_text(stderr, text);
    fputc('\n', stderr);
}
