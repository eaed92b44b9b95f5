/* Exact decimal numbers, for reading and writing doubles with little code. */
#ifndef WEB_TEXT_DECIMAL_H
#define WEB_TEXT_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

/* Enough for 53 bits over 2^1126, and for 80 digits over 2^1024. */
#define DECIMAL_CAPACITY 832

/* A whole number times 10^exponent. The lowest digit is first, and the highest is not 0. */
typedef struct Decimal {
    int count, exponent;
    uint8_t digits[DECIMAL_CAPACITY];
} Decimal;

/* The whole number becomes itself * factor + addend. */
void decimal_multiply_add(Decimal *decimal, uint32_t factor, uint64_t addend);
/* Multiplies by 2^power. */
void decimal_shift(Decimal *decimal, int power);
/* The digit that counts 10^power. */
int decimal_digit(const Decimal *decimal, int power);
/* Whether any digit below that one is not 0. */
bool decimal_any_below(const Decimal *decimal, int power);
/* To a multiple of 10^power; a tie goes to the even one. */
void decimal_round(Decimal *decimal, int power);

#endif
