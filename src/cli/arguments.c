#include "base/suggest.h"
#include "cli/command.h"

#include <string.h>

static const GivenOption *find_given(const Arguments *arguments, const char *name) {
    for (int i = 0; i < arguments->count; i++) {
        if (strcmp(arguments->given[i].option->name, name) == 0)
            return &arguments->given[i];
    }
    return NULL;
}

const char *sn_option(const Arguments *arguments, const char *name) {
    const GivenOption *given = find_given(arguments, name);
    return given ? given->value : NULL;
}

/* `word` is an option as typed, less any "=value". */
static const Option *find_option(const Command *command, const char *word, SinewError *error) {
    const char *name = strcmp(word, "-o") == 0 ? "output" : word + strspn(word, "-");
    Suggestion suggestion = sn_suggestion(name);
    for (const Option *option = command->options; option->name; option++) {
        if (strcmp(option->name, name) == 0)
            return option;
        sn_suggestion_offer(&suggestion, option->name);
    }
    sn_fail(error, SINEW_ERROR_INPUT, "%s has no option %s", command->name, word);
    if (suggestion.best)
        sn_error_append(error, "; did you mean --%s?", suggestion.best);
    return NULL;
}

static bool looks_like_option(const char *word) {
    return strncmp(word, "--", 2) == 0 || strcmp(word, "-o") == 0;
}

/* Reads the option at `*at`, and moves past its value. A value may start with a dash, as -Z and -1,0,0 do. */
static bool read_option(Arguments *arguments, int count, char **words, int *at, SinewError *error) {
    size_t length = strcspn(words[*at], "=");
    const char *attached = words[*at][length] ? words[*at] + length + 1 : NULL;
    const char *word = sn_arena_text(arguments->arena, words[*at], length);
    if (!word)
        return sn_fail_memory(error);
    const Option *option = find_option(arguments->command, word, error);
    if (!option)
        return false;
    if (!(option->flags & OPTION_REPEATS) && find_given(arguments, option->name))
        return sn_fail(error, SINEW_ERROR_INPUT, "%s is given twice; keep one", word);
    if (!option->value && attached)
        return sn_fail(error, SINEW_ERROR_INPUT, "%s takes no value", word);
    const char *value = option->value ? attached : "";
    if (!value && *at + 1 < count && !looks_like_option(words[*at + 1]))
        value = words[++*at];
    if (option->value && (!value || !*value))
        return sn_fail(error, SINEW_ERROR_INPUT, "%s needs a value: %s %s", word, word, option->value);
    arguments->given[arguments->count++] = (GivenOption){option, value};
    return true;
}

static bool check_complete(const Arguments *arguments, SinewError *error) {
    const Command *command = arguments->command;
    if (!arguments->operand && command->operand[0] != '[')
        return sn_fail(error, SINEW_ERROR_INPUT, "%s needs a %s", command->name, command->operand);
    for (const Option *option = command->options; option->name; option++) {
        bool output = strcmp(option->name, "output") == 0;
        if ((option->flags & OPTION_REQUIRED) && !find_given(arguments, option->name))
            return sn_fail(error, SINEW_ERROR_INPUT, "%s needs %s%s %s", command->name, output ? "-" : "--",
                           output ? "o" : option->name, option->value);
    }
    return true;
}

bool sn_arguments_read(Arguments *arguments, int count, char **words, SinewError *error) {
    arguments->given = SN_NEW(arguments->arena, GivenOption, count);
    if (!arguments->given)
        return sn_fail_memory(error);
    bool options_ended = false;
    for (int at = 0; at < count; at++) {
        const char *word = words[at];
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && word[0] == '-' && word[1] && !strchr(".0123456789", word[1])) {
            if (!read_option(arguments, count, words, &at, error))
                return false;
        } else if (arguments->operand) {
            return sn_fail(error, SINEW_ERROR_INPUT,
                           "\"%s\" is one word too many; put a value that has spaces in quotes", word);
        } else {
            arguments->operand = word;
        }
    }
    return check_complete(arguments, error);
}
