#include "base/error.h"

#include "base/printable.h"

#include <stdio.h>
#include <string.h>

const char *sinew_version(void) {
    return SINEW_VERSION;
}

/* Messages quote users' text: keep its control codes from a terminal, and end on a whole character. */
static void make_printable(SinewError *error) {
    unsigned char *text = (unsigned char *)error->message;
    size_t length = strlen(error->message);
    for (size_t i = 0; i < length; i++)
        memset(text + i, '?', sn_control_length(error->message + i));
    if (length < sizeof error->message - 1)
        return;
    while (length > 0 && (text[length - 1] & 0xc0) == 0x80)
        length--;
    if (length > 0 && text[length - 1] >= 0xc0)
        length--;
    text[length] = 0;
}

bool sn_fail_list(SinewError *error, SinewStatus status, const char *format, va_list arguments) {
    if (error) {
        error->status = status;
        vsnprintf(error->message, sizeof error->message, format, arguments);
        make_printable(error);
    }
    return false;
}

bool sn_fail(SinewError *error, SinewStatus status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sn_fail_list(error, status, format, arguments);
    va_end(arguments);
    return false;
}

bool sn_fail_memory(SinewError *error) {
    return sn_fail(error, SINEW_ERROR_MEMORY, "out of memory");
}

bool sn_error_prefix(SinewError *error, const char *format, ...) {
    if (!error)
        return false;
    SinewError cause = *error, place;
    va_list arguments;
    va_start(arguments, format);
    sn_fail_list(&place, cause.status, format, arguments);
    va_end(arguments);
    return sn_fail(error, cause.status, "%s: %s", place.message, cause.message);
}

bool sn_error_append(SinewError *error, const char *format, ...) {
    if (!error)
        return false;
    SinewError cause = *error, more;
    va_list arguments;
    va_start(arguments, format);
    sn_fail_list(&more, cause.status, format, arguments);
    va_end(arguments);
    return sn_fail(error, cause.status, "%s%s", cause.message, more.message);
}

bool sn_read_sized(void *own, size_t own_size, const void *given, size_t least, const char *type,
                   SinewError *error) {
    if (!given)
        return sn_fail(error, SINEW_ERROR_INPUT, "the %s is NULL", type);
    size_t size;
    memcpy(&size, given, sizeof size);
    if (size < least)
        return sn_fail(error, SINEW_ERROR_INPUT, "%s.size is %zu; set it to sizeof(%s)", type, size, type);
    if (size > own_size)
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "%s.size is %zu, more than Sinew " SINEW_VERSION
                       " knows; set it to sizeof(%s), and link the library that the headers came with",
                       type, size, type);
    memcpy(own, given, size);
    return true;
}
