#include "base/suggest.h"

#include "base/error.h"

#include <string.h>

enum { LONGEST = 96 };

static int folded(char c) {
    if (c >= 'A' && c <= 'Z')
        return c - 'A' + 'a';
    return c == '-' || c == ' ' || c == '.' ? '_' : c;
}

static int least(int a, int b) {
    return a < b ? a : b;
}

/* Edits from `a` to `b`, where swapping two neighbours is one. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int rows[3][LONGEST + 1] = {{0}};
    for (int j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (int i = 1; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            int replace = above[j - 1] + (folded(a[i - 1]) != folded(b[j - 1]));
            row[j] = least(replace, least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

Suggestion sn_suggestion(const char *wrong) {
    return (Suggestion){.wrong = wrong, .distance = (int)(strlen(wrong) % LONGEST) / 3 + 2};
}

void sn_suggestion_offer(Suggestion *suggestion, const char *name) {
    size_t wrong_length = strlen(suggestion->wrong), length = strlen(name);
    if (length == 0 || length > LONGEST || wrong_length > LONGEST)
        return;
    int distance = edit_distance(suggestion->wrong, (int)wrong_length, name, (int)length);
    /* People leave out prefixes such as "mixamorig:". */
    if (wrong_length >= 4 && strstr(name, suggestion->wrong))
        distance = least(distance, 2);
    if (distance < suggestion->distance && (size_t)distance < length) {
        suggestion->distance = distance;
        suggestion->best = name;
    }
}

bool sn_suggestion_append(const Suggestion *suggestion, const char *otherwise, SinewError *error) {
    if (suggestion->best)
        return sn_error_append(error, "; did you mean \"%s\"?", suggestion->best);
    return otherwise ? sn_error_append(error, "; %s", otherwise) : false;
}
