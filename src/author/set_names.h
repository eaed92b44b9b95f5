/* Reading a list of sets such as "Aim Bow, Grip". */
#ifndef SN_AUTHOR_SET_NAMES_H
#define SN_AUTHOR_SET_NAMES_H

#include <stdbool.h>
#include <string.h>

/* Start with {list}. */
typedef struct SetNames {
    const char *rest; /* NULL after the last */
    const char *name; /* not terminated */
    size_t length;
} SetNames;

static inline bool sn_next_set_name(SetNames *names) {
    if (!names->rest)
        return false;
    names->name = names->rest + strspn(names->rest, " \t");
    names->length = strcspn(names->name, ",");
    names->rest = names->name[names->length] ? names->name + names->length + 1 : NULL;
    while (names->length > 0 && strchr(" \t", names->name[names->length - 1]))
        names->length--;
    return true;
}

static inline bool sn_is_set_name(const SetNames *names, const char *name) {
    return strncmp(name, names->name, names->length) == 0 && !name[names->length];
}

#endif
