/* Rays against the terrain, beside Embree's fastest scene: neither compact nor watertight. */
#include "bench.h"
#include "math/geometry.h"
#include "math/random.h"
#include "terrain.h"
#ifdef HAVE_EMBREE
#include "embree.h"
#endif

#include <stdlib.h>

enum { FEET = 8 }; /* of a walker, which casts them in one call */

typedef struct Casting {
    const SinewRay *rays;
    int count;
    const void *ground;
    SinewHit *hits;
} Casting;

static void cast_ours(void *context) {
    const Casting *casting = context;
    const SinewGround *ground = casting->ground;
    for (int i = 0; i < casting->count; i += FEET)
        ground->cast(ground->context, casting->rays + i, casting->hits + i, FEET);
}

#ifdef HAVE_EMBREE
static void cast_embree(void *context) {
    const Casting *casting = context;
    for (int i = 0; i < casting->count; i++)
        casting->hits[i] = embree_cast((RTCScene)casting->ground, &casting->rays[i]);
}

static void time_with_peer(Bench *bench, const BenchWork *work, const SinewMeshDef *terrain) {
    const Casting *ours = work->context;
    RTCDevice device = embree_device();
    RTCGeometry geometry = embree_geometry(device, terrain);
    RTCScene scene = embree_scene(device, geometry, RTC_SCENE_FLAG_NONE);
    Casting peer = {ours->rays, ours->count, scene, bench_allocate((size_t)ours->count, sizeof(SinewHit))};
    bench_time(bench, work, &(BenchWork){EMBREE_NAME, cast_embree, NULL, &peer, peer.count});
    int differing = 0;
    for (int i = 0; i < ours->count; i++)
        differing += !(f_abs(ours->hits[i].distance - peer.hits[i].distance) < 1e-3f * ours->rays[i].length);
    /* That scene lets a rare ray through an edge. */
    if (differing > ours->count / 10000)
        bench_fail(bench, "%d of %d rays differ from Embree's", differing, ours->count);
    free(peer.hits);
    rtcReleaseScene(scene);
    rtcReleaseGeometry(geometry);
    rtcReleaseDevice(device);
}
#else
static void time_with_peer(Bench *bench, const BenchWork *work, const SinewMeshDef *terrain) {
    (void)terrain;
    bench_time(bench, work, NULL);
}
#endif

static void check_hits(Bench *bench, const Casting *casting, double least_share) {
    int met = 0;
    for (int i = 0; i < casting->count; i++) {
        const SinewRay *ray = &casting->rays[i];
        Vec3 from = v3((float)ray->origin.x, (float)ray->origin.y, (float)ray->origin.z);
        Vec3 at = v3_add_scaled(from, ray->direction, casting->hits[i].distance);
        met += casting->hits[i].distance >= 0 && f_abs(at.y - terrain_height(at.x, at.z)) < 0.05f;
    }
    if (met < least_share * casting->count)
        bench_fail(bench, "only %d of %d rays ended on the ground", met, casting->count);
}

/* Frees the rays. */
static bool time_rays(Bench *bench, SinewRay *rays, int count, double least_share) {
    SinewMeshDef terrain = terrain_create();
    SinewMesh *mesh = sinew_mesh_create(&terrain, &bench->error);
    if (mesh) {
        Casting ours = {rays, count, sinew_mesh_ground(mesh),
                        bench_allocate((size_t)count, sizeof(SinewHit))};
        time_with_peer(bench, &(BenchWork){.run = cast_ours, .context = &ours, .operations = count},
                       &terrain);
        check_hits(bench, &ours, least_share);
        free(ours.hits);
    }
    sinew_mesh_destroy(mesh);
    terrain_destroy(&terrain);
    free(rays);
    return bench->error.status == SINEW_OK;
}

static Vec3 random_place(Random *random) {
    float x = random_between(random, -0.85f, 0.85f);
    return v3_scale(v3(x, 0, random_between(random, -0.85f, 0.85f)), TERRAIN_HALF_SIDE);
}

static Vec3 heading(float angle) {
    return v3(f_sin(angle), 0, f_cos(angle));
}

static SinewRay ray_over(Vec3 place, float height, Vec3 direction, float length) {
    SinewPoint origin = {place.x, terrain_height(place.x, place.z) + height, place.z};
    return (SinewRay){origin, v3_unit(direction), length, 0};
}

/* Frame by frame, for walkers that go at 1.5 m/s. Every other one leans, so its probes are not vertical. */
static bool time_feet(Bench *bench, int walkers, int frames) {
    int count = frames * walkers * FEET;
    SinewRay *rays = bench_allocate((size_t)count, sizeof *rays), *next = rays;
    for (int frame = 0; frame < frames; frame++) {
        Random random = {1};
        for (int walker = 0; walker < walkers; walker++) {
            Vec3 start = random_place(&random), forward = heading(random_between(&random, -SN_PI, SN_PI));
            Vec3 body = v3_add_scaled(start, forward, 1.5f * (float)frame / 60);
            Vec3 down = v3_add_scaled(v3(0, -1, 0), forward, walker % 2 ? 0.2f : 0);
            for (int foot = 0; foot < FEET; foot++)
                *next++ = ray_over(v3_add_scaled(body, heading(2 * SN_PI * (float)foot / FEET), 0.8f), 0.75f,
                                   down, 1.5f);
        }
    }
    return time_rays(bench, rays, count, 1);
}

bool bench_ground_ray(Bench *bench) {
    return time_feet(bench, 200 / FEET, 500);
}

bool bench_ground_ray_crowd(Bench *bench) {
    return time_feet(bench, 10000, 3);
}

bool bench_ground_ray_long(Bench *bench) {
    enum { COUNT = 40000 };
    Random random = {2};
    SinewRay *rays = bench_allocate(COUNT, sizeof *rays);
    for (int i = 0; i < COUNT; i++) {
        Vec3 place = random_place(&random), direction = heading(random_between(&random, -SN_PI, SN_PI));
        direction.y = random_between(&random, -0.2f, 0.05f);
        rays[i] = ray_over(place, 2, direction, 100);
    }
    return time_rays(bench, rays, COUNT, 0.5);
}
