/* Numbers as text, whatever the locale. */
#ifndef SN_TEXT_NUMBER_H
#define SN_TEXT_NUMBER_H

#include <stddef.h>

/* Reads a decimal number such as -1, +.5 or 2.e-3 and returns its length, or 0 if none starts there.
 * One that overflows is infinite. */
size_t sn_read_number(const char *text, double *number);

typedef struct Spelling {
    char text[32];
} Spelling;

/* The fewest digits that read back as the same float. */
Spelling sn_spell_float(float number);

#endif
