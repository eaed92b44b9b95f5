/* Embree 3 or 4 on one thread, as the ground's peer in the benchmark and its oracle in the tests. */
#ifndef BENCH_EMBREE_H
#define BENCH_EMBREE_H

#include "math/geometry.h"

#include <sinew/ground.h>
#include <string.h>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#define EMBREE_NAME "Embree " RTC_VERSION_STRING

static inline RTCDevice embree_device(void) {
    return rtcNewDevice("threads=1");
}

/* The definition's origin is ignored, and both sides of a triangle are hit. */
static inline RTCGeometry embree_geometry(RTCDevice device, const SinewMeshDef *def) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    void *vertices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                             sizeof(SinewVec3), (size_t)def->vertex_count);
    uint32_t *indices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                3 * sizeof(uint32_t), (size_t)def->triangle_count);
    memcpy(vertices, def->vertices, (size_t)def->vertex_count * sizeof(SinewVec3));
    for (uint32_t i = 0; i < 3 * (uint32_t)def->triangle_count; i++)
        indices[i] = def->indices ? def->indices[i] : i;
    rtcCommitGeometry(geometry);
    return geometry;
}

static inline RTCScene embree_scene(RTCDevice device, RTCGeometry geometry, enum RTCSceneFlags flags) {
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, flags);
    rtcAttachGeometry(scene, geometry);
    rtcCommitScene(scene);
    return scene;
}

static inline SinewHit embree_cast(RTCScene scene, const SinewRay *ray) {
    struct RTCRayHit query = {.ray = {.org_x = (float)ray->origin.x,
                                      .org_y = (float)ray->origin.y,
                                      .org_z = (float)ray->origin.z,
                                      .dir_x = ray->direction.x,
                                      .dir_y = ray->direction.y,
                                      .dir_z = ray->direction.z,
                                      .tfar = ray->length,
                                      .mask = UINT32_MAX},
                              .hit.geomID = RTC_INVALID_GEOMETRY_ID};
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene, &query, NULL);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &query);
#endif
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID)
        return (SinewHit){.distance = -1};
    return (SinewHit){query.ray.tfar, v3_unit(v3(query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z)), 0};
}

#endif
