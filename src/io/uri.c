#include "io/uri.h"

#include "io/files.h"

#include <string.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

static const char base64_digits[] = LETTERS DIGITS "+/";

bool sn_uri_is_data(const char *uri) {
    return strncmp(uri, "data:", 5) == 0 || strncmp(uri, "DATA:", 5) == 0;
}

bool sn_uri_is_remote(const char *uri) {
    size_t scheme = strspn(uri, LETTERS DIGITS "+-.");
    return (scheme > 0 && uri[scheme] == ':' && !sn_uri_is_data(uri)) || strspn(uri, "/\\") > 1;
}

static int hex_value(char c) {
    if (c >= '0' && c <= '9')
        return c - '0';
    return (c | 32) >= 'a' && (c | 32) <= 'f' ? (c | 32) - 'a' + 10 : -1;
}

/* A percent sign that starts no escape stands for itself, as in "50% grey.png". */
static char *unescape(const char *text, size_t *length, Arena *arena) {
    char *plain = SN_NEW(arena, char, strlen(text) + 1);
    for (*length = 0; plain && *text; text++) {
        bool escape = text[0] == '%' && hex_value(text[1]) >= 0 && hex_value(text[2]) >= 0;
        plain[(*length)++] = (char)(escape ? hex_value(text[1]) * 16 + hex_value(text[2]) : text[0]);
        text += escape ? 2 : 0;
    }
    return plain;
}

char *sn_uri_to_path(const char *uri, Arena *arena) {
    size_t length;
    return unescape(uri, &length, arena);
}

char *sn_path_to_uri(const char *path, Arena *arena) {
    char *uri = SN_NEW(arena, char, 3 * strlen(path) + 1);
    for (char *next = uri; uri && *path; path++) {
        if (strchr(LETTERS DIGITS "-._~/", *path)) {
            *next++ = *path;
            continue;
        }
        *next++ = '%';
        *next++ = (DIGITS "ABCDEF")[(uint8_t)*path >> 4];
        *next++ = (DIGITS "ABCDEF")[*path & 15];
    }
    return uri;
}

bool sn_base64_decode(const char *text, uint8_t *data, size_t *size) {
    uint8_t values[256] = {['-'] = 63, ['_'] = 64}; /* one above each digit's value */
    for (uint8_t i = 0; i < 64; i++)
        values[(uint8_t)base64_digits[i]] = i + 1;
    *size = 0;
    for (uint32_t bits = 0, held = 0; *text && *text != '='; text++) {
        uint32_t value = values[(uint8_t)*text];
        if (!value && strchr(" \t\r\n", *text))
            continue;
        if (!value)
            return false;
        bits = (bits & 0xffff) << 6 | (value - 1);
        held += 6;
        if (held >= 8) {
            held -= 8;
            data[(*size)++] = (uint8_t)(bits >> held);
        }
    }
    return true;
}

static bool decode_base64(const char *text, Arena *arena, Bytes *bytes, SinewError *error) {
    uint8_t *data = SN_NEW(arena, uint8_t, strlen(text) / 4 * 3 + 3);
    if (!data)
        return sn_fail_memory(error);
    bytes->data = data;
    return sn_base64_decode(text, data, &bytes->size) ||
           sn_fail(error, SINEW_ERROR_INPUT, "its data is not base64; export the file again");
}

static bool read_data(const char *uri, Arena *arena, Bytes *bytes, SinewError *error) {
    const char *comma = strchr(uri, ',');
    if (!comma)
        return sn_fail(error, SINEW_ERROR_INPUT, "its data URI has no comma; export the file again");
    if (comma - uri >= 7 && strncmp(comma - 7, ";base64", 7) == 0)
        return decode_base64(comma + 1, arena, bytes, error);
    bytes->data = (const uint8_t *)unescape(comma + 1, &bytes->size, arena);
    return bytes->data || sn_fail_memory(error);
}

bool sn_uri_read(const SinewModel *model, const char *uri, size_t limit, Arena *arena, Bytes *bytes,
                 SinewError *error) {
    if (sn_uri_is_data(uri))
        return read_data(uri, arena, bytes, error);
    if (sn_uri_is_remote(uri))
        return sn_fail(error, SINEW_ERROR_FILE,
                       "\"%.150s\" is not a relative path, and Sinew opens no network address; put the file "
                       "beside the model",
                       uri);
    const char *path = sn_uri_to_path(uri, arena);
    if (!path)
        return sn_fail_memory(error);
    return sn_read_companion(model, path, limit, arena, bytes, error) ||
           sn_error_prefix(error, "\"%.150s\"", path);
}

void sn_base64_encode(const uint8_t *data, size_t size, char *text) {
    for (size_t i = 0; i < size; i += 3) {
        size_t left = size - i;
        uint32_t bits =
            (uint32_t)(data[i] << 16 | (left > 1 ? data[i + 1] << 8 : 0) | (left > 2 ? data[i + 2] : 0));
        for (size_t digit = 0; digit < 4; digit++)
            *text++ = (char)(digit <= left ? base64_digits[bits >> (18 - 6 * digit) & 63] : '=');
    }
}
