#include "decimal.h"

#include <string.h>

/* 5^13 is the last power of five that fits a factor. */
#define MOST_STEPS 13

void decimal_multiply_add(Decimal *decimal, uint32_t factor, uint64_t addend) {
    for (int i = 0; i < decimal->count || addend > 0; i++) {
        if (i == decimal->count)
            decimal->digits[decimal->count++] = 0;
        addend += (uint64_t)decimal->digits[i] * factor;
        decimal->digits[i] = (uint8_t)(addend % 10);
        addend /= 10;
    }
}

/* A half is five tenths, so nothing is ever divided. */
void decimal_shift(Decimal *decimal, int power) {
    bool halving = power < 0;
    decimal->exponent += halving ? power : 0;
    for (int left = halving ? -power : power; left > 0;) {
        uint32_t factor = 1;
        for (int step = 0; step < MOST_STEPS && left > 0; step++, left--)
            factor *= halving ? 5 : 2;
        decimal_multiply_add(decimal, factor, 0);
    }
}

int decimal_digit(const Decimal *decimal, int power) {
    int index = power - decimal->exponent;
    return index >= 0 && index < decimal->count ? decimal->digits[index] : 0;
}

bool decimal_any_below(const Decimal *decimal, int power) {
    for (int i = 0; i < decimal->count && i < power - decimal->exponent; i++) {
        if (decimal->digits[i])
            return true;
    }
    return false;
}

void decimal_round(Decimal *decimal, int power) {
    int dropped = power - decimal->exponent, next = decimal_digit(decimal, power - 1);
    if (dropped <= 0)
        return;
    bool up = next > 5 ||
              (next == 5 && (decimal_any_below(decimal, power - 1) || decimal_digit(decimal, power) % 2));
    decimal->count = dropped < decimal->count ? decimal->count - dropped : 0;
    decimal->exponent = power;
    if (decimal->count > 0)
        memmove(decimal->digits, decimal->digits + dropped, (size_t)decimal->count);
    decimal_multiply_add(decimal, 1, up);
}
