#include "ground/mesh.h"

#include "base/error.h"
#include "base/memory.h"
#include "ground/exact.h"
#include "ground/tree.h"
#include "math/float_mode.h"
#include "math/placement.h"

static bool check_counts(const SinewMeshDef *def, SinewError *error) {
    if (def->vertex_count < 0 || def->triangle_count < 0)
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "the mesh has %d vertices and %d triangles; neither count can be negative",
                       def->vertex_count, def->triangle_count);
    if (def->triangle_count > SINEW_MAX_TRIANGLES)
        return sn_fail(error, SINEW_ERROR_LIMIT,
                       "the mesh has %d triangles, over the limit of %d; use a simpler collision mesh",
                       def->triangle_count, SINEW_MAX_TRIANGLES);
    if (def->vertex_count > 0 && !def->vertices)
        return sn_fail(error, SINEW_ERROR_INPUT, "the mesh's vertex_count is %d but its vertices are NULL",
                       def->vertex_count);
    if (!def->indices && def->vertex_count < 3 * def->triangle_count)
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "the mesh has no indices, so its %d triangles need %d vertices, but it has %d",
                       def->triangle_count, 3 * def->triangle_count, def->vertex_count);
    return true;
}

static bool check_content(const SinewMeshDef *def, SinewError *error) {
    if (!point_finite(def->origin))
        return sn_fail(error, SINEW_ERROR_INPUT, "the mesh's origin is not finite");
    for (int i = 0; i < def->vertex_count; i++) {
        if (exact_within(exact_from(def->vertices[i]), MESH_FARTHEST_VERTEX))
            continue;
        if (!v3_finite(def->vertices[i]))
            return sn_fail(error, SINEW_ERROR_INPUT, "vertex %d of the mesh is not finite; move or remove it",
                           i);
        return sn_fail(error, SINEW_ERROR_LIMIT,
                       "vertex %d of the mesh is over 1e15 from its origin; move or remove it", i);
    }
    for (int i = 0; def->indices && i < 3 * def->triangle_count; i++) {
        if (def->indices[i] >= (uint32_t)def->vertex_count)
            return sn_fail(error, SINEW_ERROR_INPUT,
                           "triangle %d of the mesh uses vertex %lu, but there are only %d, counted from 0",
                           i / 3, (unsigned long)def->indices[i], def->vertex_count);
    }
    return true;
}

SinewGround sn_mesh_ground_at(SinewMesh *mesh, int width) {
    static MeshCast *const cast[] = {SN_EACH_WIDTH(sn_mesh_cast)};
    static MeshNearest *const nearest[] = {SN_EACH_WIDTH(sn_mesh_nearest)};
    int index = sn_width_index(width);
    return (SinewGround){
        .size = sizeof(SinewGround), .context = mesh, .cast = cast[index], .nearest = nearest[index]};
}

static SinewMesh *create(const SinewMeshDef *def, SinewError *error) {
    if (!check_counts(def, error) || !check_content(def, error))
        return NULL;
    SinewAllocator allocator = sn_allocator(def->allocator);
    SinewMesh *mesh = sn_allocate(&allocator, 1, sizeof *mesh);
    if (mesh) {
        *mesh = (SinewMesh){.ground = sn_mesh_ground_at(mesh, sn_widest_width()),
                            .origin = def->origin,
                            .two_sided = def->two_sided,
                            .allocator = allocator};
        if (sn_mesh_build_tree(mesh, def))
            return mesh;
    }
    sinew_mesh_destroy(mesh);
    sn_fail_memory(error);
    return NULL;
}

SinewMesh *sinew_mesh_create(const SinewMeshDef *def, SinewError *error) {
    SinewMeshDef own = {0};
    if (!sn_read_sized(&own, sizeof own, def, SN_SIZE_THROUGH(SinewMeshDef, allocator), "SinewMeshDef",
                       error))
        return NULL;
    FloatMode host = sn_float_mode_enter();
    SinewMesh *mesh = create(&own, error);
    sn_float_mode_leave(host);
    return mesh;
}

void sinew_mesh_destroy(SinewMesh *mesh) {
    if (!mesh)
        return;
    SinewAllocator allocator = mesh->allocator;
    sn_release(&allocator, mesh->node_memory);
    sn_release(&allocator, mesh->quad_memory);
    sn_release(&allocator, mesh);
}

const SinewGround *sinew_mesh_ground(const SinewMesh *mesh) {
    return mesh ? &mesh->ground : NULL;
}
