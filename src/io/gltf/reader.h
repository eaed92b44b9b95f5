/* One reading of a document. What it decodes is kept until it ends, so the model itself never changes. */
#ifndef SN_IO_GLTF_READER_H
#define SN_IO_GLTF_READER_H

#include "io/gltf/fields.h"
#include "math/float_mode.h"

typedef struct Accessor {
    size_t count;
    int width; /* numbers in an element */
    float *floats;
    uint32_t *integers; /* either, or both, as they were asked for */
} Accessor;

typedef struct Reader {
    const SinewModel *model;
    const json_t *root;
    Arena arena;
    SinewError *error;
    Bytes *views;
    const json_t **decoded; /* for each view, the primitive that Draco last decoded it for */
    Accessor *accessors;
    size_t allowance; /* of numbers left to decode, so that a small file cannot ask for a vast amount */
    FloatMode host;
} Reader;

/* Call sn_reader_end whether or not this succeeds. */
bool sn_reader_begin(Reader *reader, const SinewModel *model, SinewError *error);
/* Returns `done`, having put the model's name before the error if it is false. */
bool sn_reader_end(Reader *reader, bool done);
/* Zeroed, or NULL with the error filled. */
void *sn_reader_allocate(Reader *reader, size_t count, size_t size);
bool sn_reader_spend(Reader *reader, size_t count, size_t width);

/* A buffer view's bytes, decompressed. */
bool sn_read_view(Reader *reader, int index, Bytes *bytes);
/* The accessor that a member names, whose elements must have `width` numbers. NULL on failure. */
const Accessor *sn_read_floats(Reader *reader, const json_t *object, const char *key, int width);
const Accessor *sn_read_integers(Reader *reader, const json_t *object, const char *key, int width);

/* Decompresses a view with a meshopt extension. */
bool sn_meshopt_decode(Reader *reader, const json_t *extension, Bytes *bytes);
/* Decompresses a primitive with a Draco extension into its accessors. */
bool sn_draco_decode(Reader *reader, const json_t *primitive, const json_t *extension);
/* Brings whole numbers of a normalised component type into -1 to 1. */
void sn_normalise(float *values, size_t count, size_t type);

#endif
