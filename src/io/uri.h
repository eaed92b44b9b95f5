/* The addresses in a glTF file: data URIs and relative paths. */
#ifndef SN_IO_URI_H
#define SN_IO_URI_H

#include "io/model.h"

bool sn_uri_is_data(const char *uri);
/* Whether it starts with a scheme or a host, as a network address does. */
bool sn_uri_is_remote(const char *uri);
/* Both give NULL when memory runs out. */
char *sn_uri_to_path(const char *uri, Arena *arena);
char *sn_path_to_uri(const char *path, Arena *arena);
/* The bytes that a model's URI stands for. It never opens a network address. */
bool sn_uri_read(const SinewModel *model, const char *uri, size_t limit, Arena *arena, Bytes *bytes,
                 SinewError *error);

static inline size_t sn_base64_length(size_t size) {
    return (size + 2) / 3 * 4;
}

/* Writes sn_base64_length(size) characters, with no terminator. */
void sn_base64_encode(const uint8_t *data, size_t size, char *text);
/* Writes no more than three bytes for every four characters. False for text that is not base 64. */
bool sn_base64_decode(const char *text, uint8_t *data, size_t *size);

#endif
