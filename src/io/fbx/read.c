/* The steps in order. */
#include "io/fbx/fbx.h"
#include "io/fbx/scene.h"

#include <string.h>

enum { BASE_ALLOWANCE = 1 << 24, ALLOWANCE_PER_BYTE = 32, MOST_ALLOWANCE = 1 << 30 };

static void note_omissions(Fbx *fbx) {
    static const char *const kinds[][3] = {{"Model", "Camera", "cameras"},
                                           {"Model", "Light", "lights"},
                                           {"Constraint", NULL, "constraints (bake them when exporting)"},
                                           {"Deformer", "VertexCacheDeformer", "vertex caches"},
                                           {"Audio", NULL, "sound"}};
    for (const FbxObject *object = fbx->objects; object < fbx->objects + fbx->object_count; object++) {
        for (int i = 0; i < SN_COUNT(kinds); i++)
            if (sn_fbx_is(object, kinds[i][0], kinds[i][1]))
                sn_omit(&fbx->omissions, "%s", kinds[i][2]);
        if (sn_fbx_is(object, "Geometry", NULL) && !sn_fbx_is(object, "Geometry", "Mesh") &&
            !sn_fbx_is(object, "Geometry", "Shape"))
            sn_omit(&fbx->omissions, "%.40s geometry", object->subtype);
    }
}

static bool read_file(Fbx *fbx, Bytes bytes) {
    FbxFile *file = &fbx->file;
    bool binary = strncmp((const char *)bytes.data, "Kaydara FBX Binary", 18) == 0;
    if (!(binary ? sn_fbx_read_binary : sn_fbx_read_text)(file, bytes))
        return false;
    if (file->version < FBX_FIRST_VERSION)
        return sn_fail(file->error, SINEW_ERROR_INPUT,
                       "FBX %d.%d is too old; export it as FBX 7 (2011 or later) or as glTF",
                       file->version / 1000, file->version / 100 % 10);
    if (!sn_fbx_read_objects(fbx))
        return false;
    note_omissions(fbx);
    return sn_fbx_find_nodes(fbx) && sn_fbx_survey_takes(fbx) && sn_fbx_add_nodes(fbx) &&
           sn_fbx_add_materials(fbx) && sn_fbx_add_meshes(fbx) && sn_fbx_add_takes(fbx);
}

bool sn_fbx_parse(SinewModel *model, Bytes file, SinewError *error) {
    uint64_t allowance = BASE_ALLOWANCE + (uint64_t)file.size * ALLOWANCE_PER_BYTE;
    Fbx fbx = {{sn_arena(model->options.allocator), error,
                (size_t)(allowance < MOST_ALLOWANCE ? allowance : MOST_ALLOWANCE)},
               model};
    bool done = read_file(&fbx, file);
    if (done)
        sn_warn_of_omissions(model, &fbx.omissions);
    sn_arena_release(fbx.file.arena);
    return done;
}
