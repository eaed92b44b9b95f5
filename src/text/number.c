#include "text/number.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define KEPT_DIGITS 40
#define EXPONENT_CAP 100000000

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static const char *read_exponent(const char *at, long *exponent) {
    if (*at != 'e' && *at != 'E')
        return at;
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!is_digit(*digit))
        return at;
    long size = 0;
    for (; is_digit(*digit); digit++)
        size = size < EXPONENT_CAP ? size * 10 + (*digit - '0') : size;
    *exponent += at[1] == '-' ? -size : size;
    return digit;
}

/* strtod takes its decimal point from the locale, so it is given whole digits and an exponent. */
size_t sn_read_number(const char *text, double *number) {
    char plain[KEPT_DIGITS + 24] = "0";
    int kept = 0;
    long exponent = 0;
    bool any = false, fraction = false;
    const char *at = text + (*text == '-' || *text == '+');
    for (; is_digit(*at) || (*at == '.' && !fraction); at++) {
        if (*at == '.') {
            fraction = true;
            continue;
        }
        any = true;
        exponent -= fraction;
        if (kept == KEPT_DIGITS)
            exponent++;
        else if (kept > 0 || *at != '0')
            plain[++kept] = *at;
    }
    if (!any)
        return 0;
    at = read_exponent(at, &exponent);
    snprintf(plain + kept + 1, sizeof plain - (size_t)kept - 1, "e%ld", exponent);
    *number = *text == '-' ? -strtod(plain, NULL) : strtod(plain, NULL);
    return (size_t)(at - text);
}

static Spelling spell(float number, int digits) {
    char local[48];
    snprintf(local, sizeof local, "%.*g", digits, (double)number);
    Spelling spelling = {{0}};
    int length = 0;
    for (const char *c = local; *c; c++) {
        if (is_digit(*c) || *c == '-' || *c == '+' || (*c >= 'a' && *c <= 'z'))
            spelling.text[length++] = *c;
        else if (length > 0 && spelling.text[length - 1] != '.')
            spelling.text[length++] = '.';
    }
    return spelling;
}

Spelling sn_spell_float(float number) {
    for (int digits = 6; digits < 9; digits++) {
        Spelling spelling = spell(number, digits);
        double back = 0;
        if (sn_read_number(spelling.text, &back) && (float)back == number)
            return spelling;
    }
    return spell(number, 9);
}
