#include "settings/key.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

KeySearch sn_key_search(const char *ending) {
    return (KeySearch){.ending = ending, .id = -1, .suggestion = sn_suggestion(ending)};
}

/* The end of `key` with as many dots as `like` has. */
static const char *ending_like(const char *key, const char *like) {
    int dots = 0;
    for (; *like; like++)
        dots += *like == '.';
    const char *start = key + strlen(key);
    while (start > key && (start[-1] != '.' || dots-- > 0))
        start--;
    return start;
}

bool sn_key_offer(KeySearch *search, const char *key, int id) {
    const char *ending = ending_like(key, search->ending);
    if (strcmp(ending, search->ending) != 0) {
        if (!search->found && !search->hurried)
            sn_suggestion_offer(&search->suggestion, ending);
        return false;
    }
    bool whole = ending == key;
    if (search->found && whole <= search->whole) {
        if (whole == search->whole)
            search->rival = key;
        return false;
    }
    search->found = key;
    search->rival = NULL;
    search->id = id;
    search->whole = whole;
    return true;
}

int sn_key_result(const KeySearch *search, const char *what, const char *advice, SinewError *error) {
    if (!search->found) {
        sn_fail(error, SINEW_ERROR_INPUT, "there is no %s \"%s\"", what, search->ending);
        sn_suggestion_append(&search->suggestion, advice, error);
    } else if (search->rival && strcmp(search->found, search->rival) == 0) {
        sn_fail(error, SINEW_ERROR_INPUT, "there is more than one %s \"%s\"; give each a \"name\" of its own",
                what, search->found);
    } else if (search->rival) {
        sn_fail(error, SINEW_ERROR_INPUT, "\"%s\" could be \"%s\" or \"%s\"; write more of it",
                search->ending, search->found, search->rival);
    }
    return search->rival ? -1 : search->id;
}

const char *sn_key_join(Arena *arena, const char *first, const char *second) {
    if (!first || !second)
        return NULL;
    size_t size = strlen(first) + strlen(second) + 2;
    char *key = SN_NEW(arena, char, size);
    if (key)
        snprintf(key, size, "%s.%s", first, second);
    return key;
}
