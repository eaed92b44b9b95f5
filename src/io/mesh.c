#include "io/model.h"

SinewMesh *sn_triangles_mesh(const Triangles *triangles, const SinewAllocator *allocator, SinewError *error) {
    SinewMeshDef def = {.size = sizeof def,
                        .vertex_count = triangles->vertex_count,
                        .vertices = triangles->vertices,
                        .triangle_count = triangles->triangle_count,
                        .indices = triangles->indices,
                        .origin = triangles->origin,
                        .allocator = allocator};
    return sinew_mesh_create(&def, error);
}

SinewMesh *sinew_model_create_mesh(const SinewModel *model, const char *nodes, SinewError *error) {
    Arena arena = sn_arena(model->options.allocator);
    Triangles triangles;
    SinewMesh *mesh = NULL;
    if (sn_model_triangles(model, nodes, &triangles, &arena, error)) {
        mesh = sn_triangles_mesh(&triangles, model->options.allocator, error);
        if (!mesh)
            sn_error_prefix(error, "%s", model->name);
    }
    sn_arena_release(arena);
    return mesh;
}
