/* Smaller stand-ins for parts of wasi-libc. */
#include "text/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* With bulk memory, each of these is one instruction. */
void *memcpy(void *restrict to, const void *restrict from, size_t size) {
    return __builtin_memcpy(to, from, size);
}

void *memmove(void *to, const void *from, size_t size) {
    return __builtin_memmove(to, from, size);
}

void *memset(void *to, int byte, size_t size) {
    return __builtin_memset(to, byte, size);
}

double strtod(const char *restrict text, char **restrict end) {
    return web_strtod(text, end);
}

int vsnprintf(char *restrict buffer, size_t capacity, const char *restrict format, va_list arguments) {
    return web_vsnprintf(buffer, capacity, format, arguments);
}

int snprintf(char *restrict buffer, size_t capacity, const char *restrict format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = web_vsnprintf(buffer, capacity, format, arguments);
    va_end(arguments);
    return length;
}

/* The core looks only for short words. */
char *strstr(const char *text, const char *word) {
    for (size_t length = strlen(word); strncmp(text, word, length) != 0; text++) {
        if (!*text)
            return NULL;
    }
    return (char *)text;
}
