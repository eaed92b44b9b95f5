/* "Did you mean": offer it every right name, and it keeps the nearest to the wrong one. */
#ifndef SN_BASE_SUGGEST_H
#define SN_BASE_SUGGEST_H

#include <sinew/base.h>

typedef struct Suggestion {
    const char *wrong;
    const char *best; /* NULL while nothing is near enough */
    int distance;
} Suggestion;

Suggestion sn_suggestion(const char *wrong);
/* The name must outlive the suggestion. */
void sn_suggestion_offer(Suggestion *suggestion, const char *name);
/* Adds "; did you mean ...?" to an error, or "; " and `otherwise` if that is given. Returns false. */
bool sn_suggestion_append(const Suggestion *suggestion, const char *otherwise, SinewError *error);

#endif
