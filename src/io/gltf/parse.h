#ifndef SN_IO_GLTF_PARSE_H
#define SN_IO_GLTF_PARSE_H

#include "io/model.h"

/* Jansson's tree is many times the size of its text. Data URIs do not count. */
#define SN_MAX_JSON_VALUES 20000000

/* Replaces an empty model's document. The bytes must live as long as the model. */
bool sn_gltf_parse(SinewModel *model, Bytes file, SinewError *error);

/* Where the bytes of a buffer view, or of an extension shaped like one, lie. */
typedef struct BufferRange {
    int buffer;
    size_t offset, size;
} BufferRange;
bool sn_gltf_range(const SinewModel *model, const json_t *view, BufferRange *range, SinewError *error);
/* A buffer view's meshopt extension, or NULL. */
json_t *sn_gltf_meshopt(const json_t *object);

#endif
