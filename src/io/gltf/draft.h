/* The steps of a save. They work on a draft: a copy of the model's document that borrows its buffers. */
#ifndef SN_IO_GLTF_DRAFT_H
#define SN_IO_GLTF_DRAFT_H

#include "io/gltf/build.h"
#include "io/gltf/fields.h"
#include "io/recording.h"

/* Takes out earlier recordings, with their data, and adds this one. */
bool sn_draft_record(SinewModel *draft, const Recording *recording, SinewError *error);
/* Then adds to it what the model's clip that it played has besides joints. */
bool sn_draft_carry(SinewModel *draft, const SinewModel *model, const Recording *recording,
                    SinewError *error);

/* Embeds an image that `source` keeps in a file. One that it cannot or may not read is given the way to it
 * from `folder`, unless that is NULL. */
bool sn_draft_image(SinewModel *draft, const SinewModel *source, json_t *image, const char *folder,
                    SinewError *error);
/* The media type, or NULL for bytes that are no image that glTF takes. */
const char *sn_image_type(Bytes bytes);
/* Borrows the bytes, which must have a type. */
bool sn_embed_image(SinewModel *model, json_t *image, Bytes bytes, SinewError *error);

/* The one buffer of a saved file, as the runs of bytes that it is made of. */
typedef struct Piece {
    Bytes bytes;
    size_t offset;
} Piece;

typedef struct Packed {
    Piece *pieces;
    size_t count, size;
} Packed;

/* Points every view into buffer 0, which holds only bytes that some view uses. The draft can then no longer
 * be read or added to. */
bool sn_draft_pack(SinewModel *draft, Packed *packed, SinewError *error);
/* Lists an extension in "extensionsUsed" or "extensionsRequired", once. False when memory runs out. */
bool sn_list_extension(json_t *root, const char *list, const char *name);

#endif
