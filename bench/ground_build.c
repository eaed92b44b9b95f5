/* Building the terrain's mesh, beside Embree's compact scene. Our bytes hold the triangles too. Embree's
 * leave out the vertex and index buffers that it goes on reading. */
#include "bench.h"
#include "math/geometry.h"
#include "terrain.h"
#ifdef HAVE_EMBREE
#include "embree.h"
#endif

#include <stdlib.h>

typedef struct Tally {
    double bytes, peak;
} Tally;

static void tally_add(Tally *tally, double bytes) {
    tally->bytes += bytes;
    tally->peak = fmax(tally->peak, tally->bytes);
}

typedef union BlockHeader {
    size_t size;
    max_align_t alignment;
} BlockHeader;

static void *tally_allocate(void *tally, size_t size) {
    BlockHeader *header = malloc(sizeof *header + size);
    if (!header)
        return NULL;
    header->size = size;
    tally_add(tally, (double)size);
    return header + 1;
}

static void tally_release(void *tally, void *memory) {
    BlockHeader *header = (BlockHeader *)memory - 1;
    tally_add(tally, -(double)header->size);
    free(header);
}

typedef struct Building {
    SinewMeshDef def;
    SinewMesh *mesh;
    SinewError *error;
} Building;

static void discard_ours(void *context) {
    sinew_mesh_destroy(((Building *)context)->mesh);
}

static void build_ours(void *context) {
    Building *building = context;
    building->mesh = sinew_mesh_create(&building->def, building->error);
}

#ifdef HAVE_EMBREE
typedef struct PeerBuilding {
    RTCDevice device;
    RTCGeometry geometry;
    RTCScene scene;
} PeerBuilding;

static void discard_embree(void *context) {
    PeerBuilding *building = context;
    if (building->scene)
        rtcReleaseScene(building->scene);
}

static void build_embree(void *context) {
    PeerBuilding *building = context;
    building->scene = embree_scene(building->device, building->geometry, RTC_SCENE_FLAG_COMPACT);
}

static bool tally_embree(void *tally, ssize_t bytes, bool after) {
    (void)after;
    tally_add(tally, (double)bytes);
    return true;
}

static void time_with_peer(Bench *bench, const BenchWork *work, const SinewMeshDef *terrain) {
    Tally tally = {0};
    PeerBuilding peer = {.device = embree_device()};
    peer.geometry = embree_geometry(peer.device, terrain);
    rtcSetDeviceMemoryMonitorFunction(peer.device, tally_embree, &tally);
    bench_time(bench, work, &(BenchWork){EMBREE_NAME, build_embree, discard_embree, &peer, 1});
    bench_figure(bench, "peer_bytes", tally.bytes);
    bench_figure(bench, "peer_peak_bytes", tally.peak);
    discard_embree(&peer);
    rtcReleaseGeometry(peer.geometry);
    rtcReleaseDevice(peer.device);
}
#else
static void time_with_peer(Bench *bench, const BenchWork *work, const SinewMeshDef *terrain) {
    (void)terrain;
    bench_time(bench, work, NULL);
}
#endif

static void check_mesh(Bench *bench, const SinewMeshDef *terrain, const SinewGround *ground) {
    for (int i = 0; i < terrain->vertex_count; i += 97) {
        Vec3 at = terrain->vertices[i];
        SinewHit hit;
        ground->cast(ground->context, &(SinewRay){{at.x, at.y + 1.0, at.z}, {0, -1, 0}, 2, 0}, &hit, 1);
        if (!(f_abs(hit.distance - 1) < 1e-6f))
            bench_fail(bench, "vertex %d is not in the mesh", i);
    }
}

bool bench_ground_build(Bench *bench) {
    Tally tally = {0};
    SinewAllocator allocator = {tally_allocate, tally_release, &tally};
    Building ours = {.def = terrain_create(), .error = &bench->error};
    ours.def.allocator = &allocator;
    time_with_peer(bench, &(BenchWork){NULL, build_ours, discard_ours, &ours, 1}, &ours.def);
    bench_figure(bench, "bytes", tally.bytes);
    bench_figure(bench, "peak_bytes", tally.peak);
    if (ours.mesh)
        check_mesh(bench, &ours.def, sinew_mesh_ground(ours.mesh));
    discard_ours(&ours);
    terrain_destroy(&ours.def);
    return bench->error.status == SINEW_OK;
}
