#include "decimal.h"
#include "text.h"

#include <math.h>

#define KEPT_DIGITS 80
#define EXPONENT_CAP 100000000
/* The least double is 2^-1074. Two more bits decide how to round. */
#define MOST_SHIFT 1076

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static const char *past_sign(const char *at) {
    return at + (*at == '-' || *at == '+');
}

static double nearest_double(Decimal *decimal) {
    int magnitude = decimal->count + decimal->exponent;
    if (decimal->count == 0 || magnitude < -324)
        return 0;
    if (magnitude > 309)
        return INFINITY;
    /* This leaves 56 to 62 bits before the point. The last of them also stands for all that is after it. */
    int shift = 61 - magnitude * 3322 / 1000;
    shift = shift < MOST_SHIFT ? shift : MOST_SHIFT;
    decimal_shift(decimal, shift);
    uint64_t whole = 0;
    for (int power = 18; power >= 0; power--)
        whole = whole * 10 + (uint64_t)decimal_digit(decimal, power);
    whole |= decimal_any_below(decimal, 0);
    /* A subnormal has fewer bits than the conversion would round to. */
    if (whole >> 55 == 0)
        whole = (whole + 1 + (whole >> 2 & 1)) / 4 * 4;
    return scalbn((double)whole, -shift);
}

double web_strtod(const char *text, char **end) {
    Decimal decimal;
    decimal.count = decimal.exponent = 0;
    bool any = false, fraction = false;
    const char *at = past_sign(text);
    for (; is_digit(*at) || (*at == '.' && !fraction); at++) {
        if (*at == '.') {
            fraction = true;
            continue;
        }
        any = true;
        decimal.exponent -= fraction;
        if (decimal.count < KEPT_DIGITS)
            decimal_multiply_add(&decimal, 10, (uint64_t)(*at - '0'));
        else
            decimal.exponent++;
    }
    if ((*at == 'e' || *at == 'E') && is_digit(*past_sign(at + 1))) {
        bool negative = at[1] == '-';
        int size = 0;
        for (at = past_sign(at + 1); is_digit(*at); at++)
            size = size < EXPONENT_CAP ? size * 10 + (*at - '0') : size;
        decimal.exponent += negative ? -size : size;
    }
    if (end)
        *end = (char *)(any ? at : text);
    double size = nearest_double(&decimal);
    return any && *text == '-' ? -size : size;
}
