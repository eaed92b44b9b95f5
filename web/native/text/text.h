/* What libc.c puts in place of wasi-libc's strtod and vsnprintf, which work in emulated 128-bit floats. */
#ifndef WEB_TEXT_TEXT_H
#define WEB_TEXT_TEXT_H

#include <stdarg.h>
#include <stddef.h>

/* For a decimal number with no space before it. Digits past the first 80 that count are taken as 0. */
double web_strtod(const char *text, char **end);
/* For %c, %s, %d, %i, %u, %x, %e, %f, %g and %%, with the flags "-+0", a width, a precision and the lengths
 * l, ll and z. Anything else traps. */
int web_vsnprintf(char *buffer, size_t capacity, const char *format, va_list arguments);

#endif
