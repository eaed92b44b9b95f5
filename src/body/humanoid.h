/* A humanoid's trunk and limbs, found from its tags, with the ranges of a person's joints.
 *
 * Directions are in model space at rest. A joint's *change* is its turn from there, in model space, so it
 * carries them to any pose whatever the bone axes are. */
#ifndef SN_BODY_HUMANOID_H
#define SN_BODY_HUMANOID_H

#include "body/hand.h"
#include "processor/draw.h"

typedef enum LimbId { LEFT_ARM, RIGHT_ARM, LEFT_LEG, RIGHT_LEG, LIMB_COUNT } LimbId;

#define SN_SPINE_JOINTS 3 /* spine, chest and upper chest */
#define SN_MOST_RIDERS 8

typedef struct BodyJoint {
    int id;
    Quat unrest; /* undoes its rotation at rest */
} BodyJoint;

/* How far a joint may go from rest: a cone for the axis, and a twist to either side about it. Radians. */
typedef struct BallRange {
    Vec3 axis;
    float cone, twist;
    float neutral; /* the twist in the middle of that range */
} BallRange;

typedef struct BodyLimb {
    BodyJoint root, middle, end;
    int collar;    /* or -1 */
    bool detached; /* the end is not below the middle, and must be carried along */
    float length;  /* model units */
    float out;     /* 1 if it is on the side of the body's x axis, else -1 */
    Vec3 hinge;    /* a right-handed turn about it bends the middle more */
    float most_bend;
    BallRange root_range, end_range; /* the first is for the upper bone, and has no twist */
    int toes;                        /* or -1 */
    Hand hand;                       /* of an arm */
} BodyLimb;

typedef struct Humanoid {
    Matrix axes;      /* the character's left, up and forward */
    Quat frame;       /* the same up and forward, as a rotation: its x is the right in a left-handed space */
    BodyJoint pelvis; /* the lowest joint that has the trunk and the legs below it */
    BodyJoint chest;  /* the last of the spine */
    BodyJoint head;
    int hips, neck; /* the neck may be -1 */
    int spine_count, spine[SN_SPINE_JOINTS];
    int rider_count, riders[SN_MOST_RIDERS]; /* move with the pelvis, though they are not below it */
    int limb_count;                          /* 2 without legs: the pelvis then stays as it is */
    BodyLimb limbs[LIMB_COUNT];
    float trunk_length; /* from the hips to the shoulders, in model units */
} Humanoid;

/* Claims all of its joints. `thickness` is as in HandDef. */
bool sn_humanoid_prepare(Preparation *preparation, Humanoid *body, float thickness);
void sn_humanoid_draw(const Drawing *drawing, const Humanoid *body);

#endif
