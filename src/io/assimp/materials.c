/* Assimp's materials and embedded images. */
#include "io/assimp/assimp.h"

#ifdef SN_WITH_ASSIMP

#include "io/materials.h"

#include <stdio.h>

/* A material names one as "*0", or by its file name. */
static bool offer_images(Import *import, Importer *importer) {
    for (unsigned i = 0; i < import->scene->mNumTextures; i++) {
        const struct aiTexture *texture = import->scene->mTextures[i];
        if (texture->mHeight > 0)
            continue;
        Bytes bytes = {sn_arena_copy(&import->model->arena, texture->pcData, texture->mWidth, 1),
                       texture->mWidth};
        char number[16];
        snprintf(number, sizeof number, "*%u", i);
        if (!bytes.data)
            return sn_fail_memory(import->error);
        if (!sn_offer_image(importer, number, bytes) ||
            !sn_offer_image(importer, texture->mFilename.data, bytes))
            return false;
    }
    return true;
}

static const char *texture_path(const struct aiMaterial *source, enum aiTextureType type,
                                struct aiString *path) {
    return aiGetMaterialTexture(source, type, 0, path, NULL, NULL, NULL, NULL, NULL, NULL) == aiReturn_SUCCESS
               ? path->data
               : NULL;
}

static bool add_material(Importer *importer, const struct aiMaterial *source) {
    struct aiString name = {0}, paths[4];
    struct aiColor4D colour = {0.8f, 0.8f, 0.8f, 1}, emissive = {0};
    ai_real opacity = 1;
    aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &colour);
    aiGetMaterialColor(source, AI_MATKEY_COLOR_EMISSIVE, &emissive);
    aiGetMaterialFloatArray(source, AI_MATKEY_OPACITY, &opacity, NULL);
    for (enum aiTextureType type = aiTextureType_SPECULAR; type <= aiTextureType_UNKNOWN; type++)
        if (type != aiTextureType_NORMALS && type != aiTextureType_EMISSIVE &&
            type != aiTextureType_OPACITY && aiGetMaterialTextureCount(source, type) > 0)
            sn_omit(importer->omissions, "textures other than colour, normal and emission");
    ImportedMaterial def = {name.data,
                            v3(colour.r, colour.g, colour.b),
                            v3(emissive.r, emissive.g, emissive.b),
                            opacity,
                            texture_path(source, aiTextureType_DIFFUSE, &paths[0]),
                            texture_path(source, aiTextureType_NORMALS, &paths[1]),
                            texture_path(source, aiTextureType_EMISSIVE, &paths[2]),
                            texture_path(source, aiTextureType_OPACITY, &paths[3])};
    return sn_import_material(importer, &def) >= 0;
}

bool sn_import_materials(Import *import) {
    Importer importer = {import->model, &import->scratch, &import->omissions, import->error};
    bool done = offer_images(import, &importer);
    for (unsigned i = 0; done && i < import->scene->mNumMaterials; i++)
        done = add_material(&importer, import->scene->mMaterials[i]);
    sn_importer_end(&importer);
    return done;
}

#endif
