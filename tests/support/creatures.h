/* Small skinless creatures and grounds for the walker's tests, in metres with +Y up and +Z forward. */
#ifndef TESTS_SUPPORT_CREATURES_H
#define TESTS_SUPPORT_CREATURES_H

#include "support/scene.h"

#define MOST_TEST_JOINTS 64

typedef enum Creature {
    HEXAPOD,  /* legs 1 long that end in a tip joint, hips 0.4 high, feet 0.5 out */
    BIPED,    /* hips 1 high, with toes, and arms in a T */
    QUADRUPED /* hips 1 high, with a neck and a low tail */
} Creature;

typedef struct Joints {
    int count;
    TestJoint joints[MOST_TEST_JOINTS];
    char names[MOST_TEST_JOINTS][24];
} Joints;

void creature_joints(Joints *joints, Creature creature);
SinewSkeleton *creature_skeleton(Creature creature);

/* An outline of (z, y) points swept along X, solid on its right. A NaN point breaks it. */
SinewMesh *swept_ground(const float (*outline)[2], int count);
#define SWEPT(...) swept_ground((const float[][2]){__VA_ARGS__}, SN_COUNT(((const float[][2]){__VA_ARGS__})))
/* Bumps of about `height` from trough to crest, with every vertex passed through `convert` if that is given.
 */
SinewMesh *bumpy_ground(float height, Vec3 (*convert)(Vec3), SinewPoint origin, bool reversed);

#endif
