/* Smaller stand-ins for parts of wasi-libc. */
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

/* printf links every error's text for "%m", which the core never uses. */
char *strerror(int number) {
    static char none[1];
    (void)number;
    return none;
}
