/* The list of a mesh group: adding, moving and removing. */
#include "ground/group.h"

#include "base/error.h"
#include "base/memory.h"
#include "math/placement.h"

#include <limits.h>
#include <string.h>

enum { LEAST_CAPACITY = 4 };

static MeshInstance *find_instance(const SinewMeshGroup *group, int64_t id) {
    int low = 0, high = group->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (group->instances[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < group->count && group->instances[low].id == id ? &group->instances[low] : NULL;
}

static bool place_surface(void *group, uint32_t surface, SinewPlacement *placement) {
    const MeshInstance *instance = find_instance(group, surface);
    if (instance)
        *placement = instance->placement;
    return instance != NULL;
}

static bool reserve(SinewMeshGroup *group, int capacity, SinewError *error) {
    MeshInstance *larger = sn_allocate(&group->allocator, (size_t)capacity, sizeof *larger);
    if (!larger)
        return sn_fail_memory(error);
    if (group->count > 0)
        memcpy(larger, group->instances, (size_t)group->count * sizeof *larger);
    sn_release(&group->allocator, group->instances);
    group->instances = larger;
    group->capacity = capacity;
    return true;
}

SinewMeshGroup *sinew_mesh_group_create(int capacity, const SinewAllocator *given, SinewError *error) {
    if (capacity < 0) {
        sn_fail(error, SINEW_ERROR_INPUT, "the mesh group's capacity is %d; it cannot be negative", capacity);
        return NULL;
    }
    SinewAllocator allocator = sn_allocator(given);
    SinewMeshGroup *group = sn_allocate(&allocator, 1, sizeof *group);
    if (!group) {
        sn_fail_memory(error);
        return NULL;
    }
    *group = (SinewMeshGroup){
        .ground = {sizeof(SinewGround), group, sn_group_cast, sn_group_nearest, place_surface},
        .allocator = allocator};
    if (reserve(group, i_max(capacity, LEAST_CAPACITY), error))
        return group;
    sinew_mesh_group_destroy(group);
    return NULL;
}

void sinew_mesh_group_destroy(SinewMeshGroup *group) {
    if (!group)
        return;
    SinewAllocator allocator = group->allocator;
    sn_release(&allocator, group->instances);
    sn_release(&allocator, group);
}

static bool check_placement(const SinewPlacement *placement, SinewError *error) {
    return (placement && placement_valid(placement)) ||
           sn_fail(
               error, SINEW_ERROR_INPUT,
               "a mesh's placement must be finite, with a rotation that is not zero and a scale above zero");
}

static bool check_new(const SinewMeshGroup *group, const SinewMesh *mesh, SinewError *error) {
    if (!mesh)
        return sn_fail(error, SINEW_ERROR_INPUT, "the mesh to add is NULL");
    return group->last_id < INT_MAX ||
           sn_fail(error, SINEW_ERROR_LIMIT, "the mesh group has used all of its %d ids; create another",
                   INT_MAX);
}

int sinew_mesh_group_add(SinewMeshGroup *group, const SinewMesh *mesh, const SinewPlacement *placement,
                         SinewError *error) {
    if (!check_new(group, mesh, error) || (placement && !check_placement(placement, error)))
        return -1;
    if (group->count == group->capacity &&
        !reserve(group, 2 * i_min(group->capacity, INT_MAX / 2) + 1, error))
        return -1;
    MeshInstance *instance = &group->instances[group->count++];
    SinewPlacement identity = placement_identity();
    *instance = (MeshInstance){.mesh = mesh, .id = ++group->last_id, .moves = placement != NULL};
    sn_place_instance(instance, placement ? placement : &identity);
    return instance->id;
}

static MeshInstance *need_instance(const SinewMeshGroup *group, int id, SinewError *error) {
    MeshInstance *instance = find_instance(group, id);
    if (!instance)
        sn_fail(error, SINEW_ERROR_INPUT, "the group has no mesh %d: it was %s", id,
                id > 0 && id <= group->last_id ? "removed" : "never added");
    return instance;
}

bool sinew_mesh_group_move(SinewMeshGroup *group, int id, const SinewPlacement *placement,
                           SinewError *error) {
    MeshInstance *instance = need_instance(group, id, error);
    if (!instance || !check_placement(placement, error))
        return false;
    if (!instance->moves)
        return sn_fail(error, SINEW_ERROR_INPUT, "mesh %d is static; add it with a placement to move it", id);
    sn_place_instance(instance, placement);
    return true;
}

bool sinew_mesh_group_remove(SinewMeshGroup *group, int id, SinewError *error) {
    MeshInstance *instance = need_instance(group, id, error);
    if (!instance)
        return false;
    const MeshInstance *last = &group->instances[--group->count];
    memmove(instance, instance + 1, (size_t)(last - instance) * sizeof *instance);
    return true;
}

const SinewGround *sinew_mesh_group_ground(const SinewMeshGroup *group) {
    return group ? &group->ground : NULL;
}
