/* Godot's physics as a ground. */
#ifndef GODOT_NODE_GROUND_H
#define GODOT_NODE_GROUND_H

#include "engine/variant.h"

#include <sinew/ground.h>

/* One character's view of the physics world. */
typedef struct Probe {
    Object node;
    ObjectId owner;    /* it and the bodies below it are not ground */
    ObjectId stranger; /* the last collider that was found to be someone else's */
    uint32_t mask;
    Object space; /* for this update; NULL if it cannot be queried */
    Var ray_query, sphere_query, excluded;
    bool grounded; /* it has had ground under it */
} Probe;

void ground_start(void);
void ground_end(void);
/* A query's filter is its index among the probes. */
SinewGround ground_of(Probe **probes);
/* The collider that a hit's surface stands for; NULL once it is gone. */
Object ground_collider(uint32_t surface);

void probe_reset(Probe *probe, Object node, Object owner, uint32_t mask);
void probe_release(Probe *probe);
/* Call it before each update. False when physics has a thread of its own, and this is not its turn. */
bool probe_open(Probe *probe);
SinewHit probe_cast(Probe *probe, SinewVec3 origin, SinewVec3 direction, float length);

#endif
