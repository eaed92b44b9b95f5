/* Writing text into a caller's buffer, as snprintf does. */
#ifndef SN_TEXT_WRITE_H
#define SN_TEXT_WRITE_H

#include "text/value.h"

/* `length` counts all that was written, also what did not fit. */
typedef struct Writer {
    char *buffer;
    size_t capacity, length;
} Writer;

Writer sn_writer(char *buffer, size_t capacity);
void sn_write(Writer *writer, const char *text);
/* `length` bytes in quotes, with JSON's escapes. */
void sn_write_quoted(Writer *writer, const char *text, size_t length);
/* Plain JSON, laid out for people, with a last line end. */
void sn_write_value(Writer *writer, const Value *value);

#endif
