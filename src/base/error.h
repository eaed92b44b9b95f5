/* Filling in a SinewError. Every function accepts NULL for it, and returns false so that it can be returned.
 */
#ifndef SN_BASE_ERROR_H
#define SN_BASE_ERROR_H

#include <sinew/base.h>
#include <stdarg.h>

#if defined(__MINGW32__) && !defined(__clang__)
/* In C17, mingw-w64 brings a standard printf, but gcc would check formats against Microsoft's. */
#define SN_PRINTF(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#elif defined(__GNUC__)
#define SN_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define SN_PRINTF(format_index)
#endif

bool sn_fail(SinewError *error, SinewStatus status, const char *format, ...) SN_PRINTF(3);
bool sn_fail_list(SinewError *error, SinewStatus status, const char *format, va_list arguments);
bool sn_fail_memory(SinewError *error);
/* Puts the place, and a colon, before the message that is there. */
bool sn_error_prefix(SinewError *error, const char *format, ...) SN_PRINTF(2);
/* Adds to the end of the message that is there. */
bool sn_error_append(SinewError *error, const char *format, ...) SN_PRINTF(2);

/* Copies a caller's struct that starts with its size over `own`, which holds the defaults, so that programs
 * built against a shorter struct keep working. `least` is the size of its first released form. */
bool sn_read_sized(void *own, size_t own_size, const void *given, size_t least, const char *type,
                   SinewError *error);

/* The size of a struct up to and including a member. */
#define SN_SIZE_THROUGH(type, member) (offsetof(type, member) + sizeof(((type *)0)->member))

#endif
