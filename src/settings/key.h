/* Finding a dotted key, such as Walk.walker.speed, by an ending: offer it every key, then ask for the result.
 */
#ifndef SN_SETTINGS_KEY_H
#define SN_SETTINGS_KEY_H

#include "base/memory.h"
#include "base/suggest.h"

typedef struct KeySearch {
    const char *ending;
    const char *found, *rival;
    int id;
    bool whole;   /* a whole key beats any that only ends so */
    bool hurried; /* it works out no suggestion, which is slow */
    Suggestion suggestion;
} KeySearch;

KeySearch sn_key_search(const char *ending);
/* The key must outlive the search. True when it is now the one found. */
bool sn_key_offer(KeySearch *search, const char *key, int id);
/* The id, or -1. `what` is the kind of key, and `advice` says where to see them all. */
int sn_key_result(const KeySearch *search, const char *what, const char *advice, SinewError *error);

/* "first.second", or NULL when memory runs out or either is NULL. */
const char *sn_key_join(Arena *arena, const char *first, const char *second);

#endif
