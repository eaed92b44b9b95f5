#include "bake/demo/models.h"

#include "bake/demo/shapes.h"
#include "io/gltf/build.h"
#include "math/placement.h"

#include <string.h>

/* The triangles from `first` up to `end`, which must share no vertex with the others. */
static bool make_primitive(PrimitiveDef *def, const DemoMesh *mesh, int first, int end, bool skinned) {
    int low = mesh->vertex_count, high = 0, index_count = 3 * (end - first);
    uint32_t *indices =
        sn_arena_copy(mesh->arena, mesh->triangles + first, (size_t)(end - first), sizeof(DemoTriangle));
    if (!indices)
        return false;
    for (int i = 0; i < index_count; i++) {
        low = i_min(low, (int)indices[i]);
        high = i_max(high, (int)indices[i] + 1);
    }
    for (int i = 0; i < index_count; i++)
        indices[i] -= (uint32_t)low;
    int count = high - low;
    Vec3 *positions = SN_NEW(mesh->arena, Vec3, count), *normals = SN_NEW(mesh->arena, Vec3, count),
         *colours = SN_NEW(mesh->arena, Vec3, count);
    uint16_t *joints = SN_NEW(mesh->arena, uint16_t, 4 * count);
    float *weights = SN_NEW(mesh->arena, float, 4 * count);
    if (!positions || !normals || !colours || !joints || !weights)
        return false;
    for (size_t i = 0; i < (size_t)count; i++) {
        const DemoVertex *vertex = mesh->vertices + low + i;
        positions[i] = vertex->position;
        normals[i] = vertex->normal;
        colours[i] = vertex->colour;
        memcpy(joints + 4 * i, vertex->joints, sizeof vertex->joints);
        memcpy(weights + 4 * i, vertex->weights, sizeof vertex->weights);
    }
    *def = (PrimitiveDef){.vertex_count = count,
                          .positions = positions,
                          .normals = normals,
                          .colours = colours,
                          .joints = skinned ? joints : NULL,
                          .weights = skinned ? weights : NULL,
                          .index_count = index_count,
                          .indices = indices};
    return true;
}

/* Adds a node with the mesh, whose triangles from `first_glowing` on give light. */
static bool add_mesh(SinewModel *model, const char *name, const DemoMesh *mesh, int first_glowing, int skin,
                     const Transform *place, SinewError *error) {
    MaterialDef materials[2] = {
        {.name = name, .colour = {1, 1, 1, 1}, .roughness = skin < 0 ? 0.95f : 0.35f},
        {.name = "light", .colour = {1, 1, 1, 1}, .roughness = 0.5f, .emissive = {1, 0.6f, 0.1f}}};
    PrimitiveDef primitives[2];
    int starts[3] = {0, first_glowing, mesh->triangle_count},
        count = first_glowing < mesh->triangle_count ? 2 : 1;
    for (int part = 0; part < count; part++) {
        if (!make_primitive(&primitives[part], mesh, starts[part], starts[part + 1], skin >= 0))
            return sn_fail_memory(error);
        primitives[part].material = sn_add_material(model, &materials[part], error);
        if (primitives[part].material < 0)
            return false;
    }
    int added = sn_add_mesh(model, name, primitives, count, error);
    int node = added < 0 ? -1 : sn_add_node(model, name, -1, place, error);
    return node >= 0 && sn_attach_mesh(model, node, added, skin, error);
}

static bool add_creature(SinewModel *model, Arena *arena, SinewError *error) {
    DemoCreature creature;
    if (!sn_demo_creature(&creature, arena, error))
        return false;
    int joints[SN_DEMO_JOINTS];
    for (int joint = 0; joint < SN_DEMO_JOINTS; joint++) {
        joints[joint] =
            sn_add_node(model, creature.names[joint], creature.parents[joint], &creature.rest[joint], error);
        if (joints[joint] < 0)
            return false;
    }
    int skin = sn_add_skin(model, joints, NULL, SN_DEMO_JOINTS, error);
    return skin >= 0 && add_mesh(model, "strider", &creature.mesh, creature.first_glowing, skin, NULL, error);
}

static bool add_course(SinewModel *model, Arena *arena, SinewError *error) {
    DemoCourse course;
    return sn_demo_course(&course, arena, error) &&
           add_mesh(model, "course", &course.mesh, course.mesh.triangle_count, -1, NULL, error);
}

static bool add_floor(SinewModel *model, SinewPoint low, SinewPoint high, Arena *arena, SinewError *error) {
    DemoMesh mesh = {.arena = arena};
    Vec3 size = point_sub(high, low);
    for (int corner = 0; corner < 4; corner++)
        sn_demo_vertex(&mesh, v3(corner & 1 ? size.x : 0, 0, corner & 2 ? size.z : 0),
                       sn_demo_colour(0xb9b4a8), 0);
    sn_demo_triangle(&mesh, 0, 2, 3);
    sn_demo_triangle(&mesh, 0, 3, 1);
    sn_demo_find_normals(&mesh);
    Transform place = transform_identity();
    place.translation = point_sub(low, (SinewPoint){0});
    return mesh.failed ? sn_fail_memory(error)
                       : add_mesh(model, "floor", &mesh, mesh.triangle_count, -1, &place, error);
}

static SinewModel *finish(SinewModel *model, bool filled, const Arena *arena) {
    sn_arena_release(*arena);
    if (filled)
        return model;
    sinew_model_destroy(model);
    return NULL;
}

SinewModel *sn_demo_creature_model(const SinewModelOptions *options, SinewError *error) {
    Arena arena = sn_arena(NULL);
    SinewModel *model = sn_model_create(SN_DEMO_CREATURE, options, error);
    return finish(model, model && add_creature(model, &arena, error), &arena);
}

SinewModel *sn_demo_course_model(const SinewModelOptions *options, SinewError *error) {
    Arena arena = sn_arena(NULL);
    SinewModel *model = sn_model_create(SN_DEMO_COURSE, options, error);
    return finish(model, model && add_course(model, &arena, error), &arena);
}

SinewModel *sn_demo_floor_model(SinewPoint low, SinewPoint high, SinewError *error) {
    Arena arena = sn_arena(NULL);
    SinewModel *model = sn_model_create("the floor", NULL, error);
    return finish(model, model && add_floor(model, low, high, &arena, error), &arena);
}
