/* Your own ground: SinewGround over an Embree scene with a floor, a lift and a character's collider.
 * A physics engine plugs in the same way. Give `ground` to the update in place of sinew_mesh_ground's. */
#include <sinew/ground.h>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#include <math.h>
#include <stdio.h>

/* Embree's geometry ids serve as surface ids, and as filters. The floor's is SINEW_STATIC_SURFACE. */
enum { FLOOR, LIFT, COLLIDER };

typedef struct World {
    RTCDevice device;
    RTCScene scene;
    SinewPlacement lift;
} World;

static struct RTCRayHit intersect(const World *world, const SinewRay *ray, float from) {
    struct RTCRayHit query = {.ray = {.org_x = (float)ray->origin.x,
                                      .org_y = (float)ray->origin.y,
                                      .org_z = (float)ray->origin.z,
                                      .dir_x = ray->direction.x,
                                      .dir_y = ray->direction.y,
                                      .dir_z = ray->direction.z,
                                      .tnear = from,
                                      .tfar = ray->length,
                                      .mask = UINT32_MAX},
                              .hit.geomID = RTC_INVALID_GEOMETRY_ID};
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(world->scene, &query, NULL);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(world->scene, &context, &query);
#endif
    return query;
}

/* Goes on past back faces, and past the collider of the character that asks. */
static SinewHit first_hit(const World *world, const SinewRay *ray) {
    for (float from = 0; from <= ray->length;) {
        struct RTCRayHit found = intersect(world, ray, from);
        if (found.hit.geomID == RTC_INVALID_GEOMETRY_ID)
            break;
        float x = found.hit.Ng_x, y = found.hit.Ng_y, z = found.hit.Ng_z, size = sqrtf(x * x + y * y + z * z);
        bool front = x * ray->direction.x + y * ray->direction.y + z * ray->direction.z < 0;
        bool own = found.hit.geomID != FLOOR && found.hit.geomID == ray->filter;
        if (front && !own)
            return (SinewHit){found.ray.tfar, {x / size, y / size, z / size}, found.hit.geomID};
        from = found.ray.tfar + 1e-4f * ray->length + 1e-6f;
    }
    return (SinewHit){.distance = -1};
}

static void cast(void *world, const SinewRay *rays, SinewHit *hits, int count) {
    for (int i = 0; i < count; i++)
        hits[i] = first_hit(world, &rays[i]);
}

/* A planted foot is kept relative to its surface, so with this it rides the lift. */
static bool place(void *world, uint32_t surface, SinewPlacement *placement) {
    *placement = ((const World *)world)->lift;
    return surface == LIFT;
}

/* A level square that faces up. */
static void add_square(World *world, unsigned id, SinewPoint centre, float half) {
    RTCGeometry geometry = rtcNewGeometry(world->device, RTC_GEOMETRY_TYPE_QUAD);
    SinewVec3 *corners =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof *corners, 4);
    unsigned *indices =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4, 4 * sizeof *indices, 1);
    for (unsigned i = 0; i < 4; i++) {
        float x = i < 2 ? -half : half, z = i == 1 || i == 2 ? half : -half;
        corners[i] = (SinewVec3){(float)centre.x + x, (float)centre.y, (float)centre.z + z};
        indices[i] = i;
    }
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(world->scene, geometry, id);
    rtcReleaseGeometry(geometry);
}

int main(void) {
    World world = {.device = rtcNewDevice(NULL), .lift = {{3, 0.5, 0}, {0, 0, 0, 1}, 1}};
    world.scene = rtcNewScene(world.device);
    rtcSetSceneFlags(world.scene, RTC_SCENE_FLAG_ROBUST);
    add_square(&world, FLOOR, (SinewPoint){0, 0, 0}, 50);
    add_square(&world, LIFT, world.lift.position, 1);
    add_square(&world, COLLIDER, (SinewPoint){0, 1, 0}, 0.3f);
    rtcCommitScene(world.scene);
    SinewGround ground = {.size = sizeof ground, .context = &world, .cast = cast, .place = place};

    /* What a walker would ask: down through its own collider, and down onto the lift. */
    SinewRay rays[2] = {{{0, 2, 0}, {0, -1, 0}, 3, COLLIDER}, {{3, 2, 0}, {0, -1, 0}, 3, COLLIDER}};
    SinewHit hits[2];
    ground.cast(ground.context, rays, hits, 2);
    for (int i = 0; i < 2; i++)
        printf("ray %d: surface %u, %.2f m down\n", i, (unsigned)hits[i].surface, hits[i].distance);

    rtcReleaseScene(world.scene);
    rtcReleaseDevice(world.device);
    return hits[0].distance > 0 && hits[0].surface == FLOOR && hits[1].surface == LIFT ? 0 : 1;
}
