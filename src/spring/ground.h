/* Keeps bones out of the host's ground, with one batch of queries for a row of lanes. */
#ifndef SN_SPRING_GROUND_H
#define SN_SPRING_GROUND_H

#include "processor/compiled.h"

/* In the character's model space. */
typedef struct GroundedBone {
    const SinewCharacter *character;
    Vec3 head, tip, last_tip;
    float length, head_radius, radius;
    float cutoff; /* deeper contacts are ignored */
    /* Results. `tip` moves, and no ground lies within `clearance` of where it was. */
    float clearance;
    bool touched;
} GroundedBone;

/* At most SN_MAX_WIDTH bones. A NULL ground is a floor through each root, facing `up`. */
void sn_spring_ground(const SinewGround *ground, Vec3 up, bool whole_bone, GroundedBone *bones, int count);

#endif
