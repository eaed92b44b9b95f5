/* The built-in creature and its course, as plain arrays. Both come out the same on every platform. */
#ifndef SN_BAKE_DEMO_DEMO_H
#define SN_BAKE_DEMO_DEMO_H

#include "base/memory.h"
#include "math/geometry.h"

#include <sinew/ground.h>
#include <sinew/pose.h>

#define SN_DEMO_JOINTS 56
#define SN_DEMO_ROUTE_POINTS 19

typedef struct DemoVertex {
    Vec3 position, normal;
    Vec3 colour; /* linear */
    uint16_t joints[4];
    float weights[4];
} DemoVertex;

typedef struct DemoTriangle {
    uint32_t corners[3];
} DemoTriangle;

typedef struct DemoMesh {
    Arena *arena;
    bool failed; /* memory ran out */
    int vertex_count, triangle_count;
    DemoVertex *vertices;
    DemoTriangle *triangles;
} DemoMesh;

/* It faces +Z and stands on y = 0. No joint is turned or scaled at rest, and parents come first. */
typedef struct DemoCreature {
    int parents[SN_DEMO_JOINTS];
    Transform rest[SN_DEMO_JOINTS];
    Vec3 positions[SN_DEMO_JOINTS]; /* in model space */
    const char *names[SN_DEMO_JOINTS];
    DemoMesh mesh;
    int first_glowing; /* the triangles from this one on give light */
} DemoCreature;

typedef struct DemoCourse {
    DemoMesh mesh;
    SinewPoint route[SN_DEMO_ROUTE_POINTS];
} DemoCourse;

/* The results live in the arena. */
bool sn_demo_creature(DemoCreature *creature, Arena *arena, SinewError *error);
bool sn_demo_course(DemoCourse *course, Arena *arena, SinewError *error);

/* The creature with its skin, and the course as a ground. The caller destroys them. */
SinewSkeleton *sn_demo_skeleton(SinewError *error);
SinewMesh *sn_demo_ground(SinewError *error);

#endif
