/* The modelling tools of the demo. After a failed allocation they do nothing, and the mesh says so. */
#ifndef SN_BAKE_DEMO_SHAPES_H
#define SN_BAKE_DEMO_SHAPES_H

#include "bake/demo/demo.h"

/* A colour written as 0xRRGGBB, made roughly linear. */
Vec3 sn_demo_colour(uint32_t code);

void sn_demo_vertex(DemoMesh *mesh, Vec3 position, Vec3 colour, int joint);
/* Corners run anticlockwise, seen from outside. */
void sn_demo_triangle(DemoMesh *mesh, int a, int b, int c);
/* A triangle with vertices of its own, so that it is shaded flat. */
void sn_demo_facet(DemoMesh *mesh, Vec3 a, Vec3 b, Vec3 c, Vec3 colour);
void sn_demo_find_normals(DemoMesh *mesh);

/* A cross-section of a limb. The section after it may belong to another joint; the skin blends between. */
typedef struct DemoSection {
    Vec3 centre;
    float radius;
    Vec3 colour;
    int joint;
} DemoSection;

typedef struct DemoLoft {
    Vec3 side;            /* a direction that the limb never runs along */
    float width;          /* along `side`, as a multiple of the radius */
    int sides, divisions; /* vertices round a ring, and rings from one section to the next */
    const Vec3 *belly;    /* optional: the colour of what faces down */
} DemoLoft;

/* A smooth skin through the sections. Give the first and last no radius to close it. */
void sn_demo_loft(DemoMesh *mesh, const DemoLoft *loft, const DemoSection *sections, int count);
void sn_demo_ball(DemoMesh *mesh, Vec3 centre, float radius, Vec3 colour, int joint);

#endif
