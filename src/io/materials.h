/* Materials of FBX, COLLADA and OBJ as glTF's, with their images found and embedded. */
#ifndef SN_IO_MATERIALS_H
#define SN_IO_MATERIALS_H

#include "io/omissions.h"

/* Start it with its first four members, and end it with sn_importer_end. */
typedef struct Importer {
    SinewModel *model;
    Arena *scratch;
    Omissions *omissions;
    SinewError *error;
    json_t *known; /* each path's place in `images` */
    int image_count;
    struct ImportedImage *images;
} Importer;

/* Paths are as the file has them, or NULL. */
typedef struct ImportedMaterial {
    const char *name;
    Vec3 colour, emissive;
    float opacity;
    const char *colour_path, *normal_path, *emissive_path, *opacity_path;
} ImportedMaterial;

/* An image that the file holds. The bytes must last as long as the model. */
bool sn_offer_image(Importer *importer, const char *path, Bytes bytes);
/* The material's index, or -1. */
int sn_import_material(Importer *importer, const ImportedMaterial *def);
void sn_importer_end(Importer *importer);

/* -1 for a material that does not exist, or that has textures where a mesh has no coordinates for them. */
int sn_usable_material(const SinewModel *model, int material, bool has_texcoords);

#endif
