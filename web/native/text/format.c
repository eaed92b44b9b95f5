#include "decimal.h"
#include "text.h"

#include <math.h>

typedef struct Output {
    char *buffer;
    size_t capacity, length;
} Output;

/* One conversion. Its kind says whether the value is `text`, `whole` or `number`. */
typedef struct Field {
    char kind, sign;
    bool left, zeros;
    int width, precision; /* -1 for no precision */
    const char *text;
    uint64_t whole;
    Decimal number;
    int unit; /* the power of ten of the digit before the point */
} Field;

static void put(Output *output, int c) {
    if (++output->length < output->capacity)
        output->buffer[output->length - 1] = (char)c;
}

static void repeat(Output *output, char c, int count) {
    for (; count > 0; count--)
        put(output, c);
}

static void put_whole(Output *output, uint64_t whole, unsigned base, int least_digits) {
    if (whole == 0 && least_digits <= 0)
        return;
    put_whole(output, whole / base, base, least_digits - 1);
    put(output, "0123456789abcdef"[whole % base]);
}

static int highest_power(const Decimal *number) {
    return number->count > 0 ? number->count + number->exponent - 1 : 0;
}

static void put_real(Output *output, const Field *field) {
    int highest = highest_power(&field->number), unit = field->unit;
    for (int power = highest > unit ? highest : unit; power >= unit - field->precision; power--) {
        if (power == unit - 1)
            put(output, '.');
        put(output, '0' + decimal_digit(&field->number, power));
    }
    if (field->kind == 'e') {
        put(output, 'e');
        put(output, unit < 0 ? '-' : '+');
        put_whole(output, (uint64_t)(unit < 0 ? -unit : unit), 10, 2);
    }
}

static void put_value(Output *output, const Field *field) {
    if (field->kind == 'c') {
        put(output, (int)field->whole);
    } else if (field->kind == 's') {
        for (int i = 0; i != field->precision && field->text[i]; i++)
            put(output, field->text[i]);
    } else if (field->kind == 'e' || field->kind == 'f') {
        put_real(output, field);
    } else {
        put_whole(output, field->whole, field->kind == 'x' ? 16 : 10,
                  field->precision < 0 ? 1 : field->precision);
    }
}

static void put_field(Output *output, const Field *field) {
    Output measured = {0};
    put_value(&measured, field);
    int spare = field->width - (int)measured.length - (field->sign != 0);
    repeat(output, ' ', field->left || field->zeros ? 0 : spare);
    repeat(output, field->sign, field->sign != 0);
    repeat(output, '0', !field->left && field->zeros ? spare : 0);
    put_value(output, field);
    repeat(output, ' ', field->left ? spare : 0);
}

/* Rounds the value, and turns %g into the %e or %f that it stands for. */
static void take_real(Field *field, double value) {
    if (signbit(value))
        field->sign = '-';
    if (!isfinite(value)) {
        field->text = isnan(value) ? "nan" : "inf";
        field->kind = 's';
        field->precision = -1;
        field->zeros = false;
        return;
    }
    Decimal *number = &field->number;
    int power, places = field->precision < 0 ? 6 : field->precision;
    decimal_multiply_add(number, 1, (uint64_t)(frexp(fabs(value), &power) * 0x1p53));
    decimal_shift(number, power - 53);
    bool general = field->kind == 'g';
    places -= general && places > 0;
    decimal_round(number, (field->kind == 'f' ? 0 : highest_power(number)) - places);
    int highest = highest_power(number);
    if (general) {
        field->kind = highest < -4 || highest > places ? 'e' : 'f';
        places -= field->kind == 'f' ? highest : 0;
    }
    field->unit = field->kind == 'e' ? highest : 0;
    while (general && places > 0 && decimal_digit(number, field->unit - places) == 0)
        places--;
    field->precision = places;
}

/* NOLINTBEGIN(clang-analyzer-valist.Uninitialized): it cannot follow a pointer to a va_list. */
static void take_whole(Field *field, int longs, va_list *arguments) {
    field->zeros &= field->precision < 0;
    if (field->kind == 'u' || field->kind == 'x') {
        field->sign = 0;
        field->whole = longs > 1   ? va_arg(*arguments, unsigned long long)
                       : longs > 0 ? va_arg(*arguments, unsigned long)
                                   : va_arg(*arguments, unsigned);
        return;
    }
    long long value = longs > 1   ? va_arg(*arguments, long long)
                      : longs > 0 ? va_arg(*arguments, long)
                                  : va_arg(*arguments, int);
    field->whole = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    if (value < 0)
        field->sign = '-';
}

static int read_count(const char **at, va_list *arguments) {
    if (**at == '*') {
        ++*at;
        return va_arg(*arguments, int);
    }
    int count = 0;
    for (; **at >= '0' && **at <= '9'; ++*at)
        count = count * 10 + (**at - '0');
    return count;
}

/* From just after the %. Returns where the format goes on. */
static const char *read_field(Field *field, const char *at, va_list *arguments) {
    for (; *at == '-' || *at == '+' || *at == '0'; at++) {
        field->left |= *at == '-';
        field->zeros |= *at == '0';
        if (*at == '+')
            field->sign = '+';
    }
    int width = read_count(&at, arguments), longs = 0;
    field->left |= width < 0;
    field->width = width < 0 ? -width : width;
    field->precision = -1;
    if (*at == '.') {
        at++;
        field->precision = read_count(&at, arguments);
    }
    for (; *at == 'l' || *at == 'z'; at++)
        longs++;
    char kind = field->kind = *at;
    if (kind == 's')
        field->text = va_arg(*arguments, const char *);
    else if (kind == 'c')
        field->whole = (unsigned char)va_arg(*arguments, int);
    else if (kind == 'e' || kind == 'f' || kind == 'g')
        take_real(field, va_arg(*arguments, double));
    else if (kind == 'd' || kind == 'i' || kind == 'u' || kind == 'x')
        take_whole(field, longs, arguments);
    else
        __builtin_trap();
    return at + 1;
}
/* NOLINTEND(clang-analyzer-valist.Uninitialized) */

int web_vsnprintf(char *buffer, size_t capacity, const char *format, va_list arguments) {
    Output output = {buffer, capacity, 0};
    va_list rest;
    va_copy(rest, arguments);
    while (*format) {
        char c = *format++;
        if (c != '%' || *format == '%') {
            put(&output, c);
            format += c == '%';
            continue;
        }
        Field field = {0};
        format = read_field(&field, format, &rest);
        put_field(&output, &field);
    }
    va_end(rest);
    if (capacity > 0)
        buffer[output.length < capacity ? output.length : capacity - 1] = 0;
    return (int)output.length;
}
