/* Completion scripts, written from the command table so that they cannot fall behind it. */
#include "cli/command.h"

#include <string.h>

static void print_bash(void) {
    puts("_sinew() {\n    local word=${COMP_WORDS[COMP_CWORD]} options=");
    printf("    if [ \"$COMP_CWORD\" -eq 1 ]; then\n        COMPREPLY=($(compgen -W '--help --version");
    for (const Command *const *command = sn_commands; *command; command++)
        printf(" %s", (*command)->name);
    puts("' -- \"$word\"))\n        return\n    fi\n    case ${COMP_WORDS[1]} in");
    for (const Command *const *command = sn_commands; *command; command++) {
        printf("    %s) options='--help", (*command)->name);
        for (const Option *option = (*command)->options; option->name; option++)
            printf(" --%s", option->name);
        puts("' ;;");
    }
    puts("    esac\n    COMPREPLY=()\n    case $word in -*) COMPREPLY=($(compgen -W \"$options\" -- "
         "\"$word\")) ;; esac\n"
         "}\ncomplete -o default -F _sinew sinew");
}

static void print_fish_description(const char *text) {
    fputs(" -d '", stdout);
    for (; *text; text++) {
        if (*text == '\'' || *text == '\\')
            putchar('\\');
        putchar(*text);
    }
    puts("'");
}

static void print_fish(void) {
    for (const Command *const *command = sn_commands; *command; command++) {
        printf("complete -c sinew -f -n __fish_use_subcommand -a %s", (*command)->name);
        print_fish_description((*command)->summary);
        for (const Option *option = (*command)->options; option->name; option++) {
            printf("complete -c sinew -n '__fish_seen_subcommand_from %s' -l %s%s", (*command)->name,
                   option->name, option->value ? " -r" : "");
            print_fish_description(option->help);
        }
    }
}

static bool run(const Arguments *arguments, SinewError *error) {
    const char *shell = arguments->operand;
    if (strcmp(shell, "zsh") == 0)
        puts("autoload -U bashcompinit && bashcompinit");
    if (strcmp(shell, "bash") == 0 || strcmp(shell, "zsh") == 0)
        print_bash();
    else if (strcmp(shell, "fish") == 0)
        print_fish();
    else
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "there is no completion for \"%s\"; choose bash, zsh or fish", shell);
    return true;
}

const Command sn_completion_command = {.name = "completion",
                                       .operand = "SHELL",
                                       .summary = "print tab completion for bash, zsh or fish",
                                       .options = (const Option[]){{0}},
                                       .examples =
                                           "source <(sinew completion bash)\n"
                                           "sinew completion fish > ~/.config/fish/completions/sinew.fish",
                                       .run = run};
