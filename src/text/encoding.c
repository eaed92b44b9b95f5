#include "text/encoding.h"

#include "base/error.h"

#define BAD_CODE UINT32_MAX
#define BYTE_ORDER_MARK 0xfeff

typedef enum Encoding { UTF8, UTF16_LITTLE, UTF16_BIG } Encoding;

typedef struct Decoder {
    const unsigned char *at, *end;
    Encoding encoding;
} Decoder;

/* Without a mark, UTF-16 shows by the zero byte of its first character, which is ASCII. */
static Encoding detect(const unsigned char *bytes, size_t size) {
    if (size < 2)
        return UTF8;
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1]))
        return UTF16_LITTLE;
    return (bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1]) ? UTF16_BIG : UTF8;
}

static uint32_t next_utf8(Decoder *decoder) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t code = *decoder->at++;
    if (code < 0x80)
        return code;
    int more = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : 1;
    if (code < 0xc0 || code >= 0xf8 || decoder->end - decoder->at < more)
        return BAD_CODE;
    code &= 0x3fu >> more;
    for (int i = 0; i < more; i++) {
        if ((*decoder->at & 0xc0) != 0x80)
            return BAD_CODE;
        code = code << 6 | (*decoder->at++ & 0x3fu);
    }
    return code < least[more] ? BAD_CODE : code;
}

static uint32_t next_unit(Decoder *decoder) {
    if (decoder->end - decoder->at < 2)
        return BAD_CODE;
    uint32_t first = *decoder->at++, second = *decoder->at++;
    return decoder->encoding == UTF16_BIG ? first << 8 | second : second << 8 | first;
}

static uint32_t next_code(Decoder *decoder) {
    if (decoder->encoding == UTF8)
        return next_utf8(decoder);
    uint32_t code = next_unit(decoder);
    if (!sn_is_high_surrogate(code))
        return code;
    uint32_t low = next_unit(decoder);
    return sn_is_low_surrogate(low) ? sn_join_surrogates(code, low) : BAD_CODE;
}

char *sn_put_utf8(char *out, uint32_t code) {
    static const unsigned char lead[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(lead[more] | code >> (6 * more));
    while (more-- > 0)
        *out++ = (char)(0x80 | (code >> (6 * more) & 0x3f));
    return out;
}

char *sn_decode_text(const SinewAllocator *allocator, const void *bytes, size_t size, int *line,
                     SinewError *error) {
    Decoder decoder = {bytes, (const unsigned char *)bytes + size, detect(bytes, size)};
    char *text = sn_allocate(allocator, size + size / 2 + 1, 1), *out = text;
    *line = 0;
    if (!text) {
        sn_fail_memory(error);
        return NULL;
    }
    *line = 1;
    for (uint32_t code = 0; decoder.at < decoder.end;) {
        bool after_return = code == '\r';
        code = next_code(&decoder);
        if (code == 0 || code > 0x10ffff || sn_is_high_surrogate(code) || sn_is_low_surrogate(code)) {
            sn_release(allocator, text);
            sn_fail(error, SINEW_ERROR_INPUT, "this is not UTF-8 or UTF-16 text; save the file as UTF-8");
            return NULL;
        }
        if ((code == '\n' && after_return) || (code == BYTE_ORDER_MARK && out == text))
            continue;
        out = sn_put_utf8(out, code == '\r' ? '\n' : code);
        *line += out[-1] == '\n';
    }
    *out = 0;
    return text;
}
