/* From the bytes of a text file, as editors save them, to UTF-8. */
#ifndef SN_TEXT_ENCODING_H
#define SN_TEXT_ENCODING_H

#include "base/memory.h"

/* Checked UTF-8 with a terminator, no byte-order mark and "\n" line ends. The caller releases it. On a
 * failure, `line` is where it was. */
char *sn_decode_text(const SinewAllocator *allocator, const void *bytes, size_t size, int *line,
                     SinewError *error);
/* Writes a code point and returns the end. */
char *sn_put_utf8(char *out, uint32_t code);

static inline bool sn_is_high_surrogate(uint32_t code) {
    return code >= 0xd800 && code < 0xdc00;
}

static inline bool sn_is_low_surrogate(uint32_t code) {
    return code >= 0xdc00 && code < 0xe000;
}

static inline uint32_t sn_join_surrogates(uint32_t high, uint32_t low) {
    return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

#endif
