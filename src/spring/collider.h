/* The shapes that a rig's springs keep out of, or within. */
#ifndef SN_SPRING_COLLIDER_H
#define SN_SPRING_COLLIDER_H

#include "processor/compiled.h"

typedef enum Shape { SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_BOX, SHAPE_PLANE } Shape;

typedef struct Collider {
    const char *name; /* or NULL; colliders that share one are a group */
    Shape shape;
    bool inside;
    int joint; /* -1 for model space */
    /* In the joint's space. `x` runs along a capsule, `x` and `y` span a plane, and all three go from the
     * middle of a box to its faces. */
    Matrix place;
    float radius, tail_radius; /* as multiples of sn_frame_size, so that they follow the joint's scale */
} Collider;

extern const SettingTable sn_collider_table;

bool sn_read_collider(SinewRig *rig, const Value *source, Collider *collider, SinewError *error);
/* Reads a rig's "colliders", which may be NULL. */
bool sn_read_colliders(SinewRig *rig, const Value *list, SinewError *error);

/* The length of a matrix's longest axis. */
static inline float sn_frame_size(const Matrix *m) {
    return f_sqrt(f_max(f_max(v3_dot(m->x, m->x), v3_dot(m->y, m->y)), v3_dot(m->z, m->z)));
}

#endif
