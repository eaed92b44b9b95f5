/* The motion of the rest of the body: spine, head, arms, wings and tails. The plan sets a few angles, the
 * channels, and each driven joint turns by a fixed share of some of them. */
#ifndef SN_WALK_LIFE_H
#define SN_WALK_LIFE_H

#include "foot/stance.h"

#define SN_MAX_OVERHANGS 6
#define SN_OVERHANG_PROBES 3
#define SN_DRIVE_TERMS 3

/* Radians about stance axes, but for the first. */
typedef enum Channel {
    CHANNEL_ARMS_DOWN, /* a share */
    CHANNEL_ARM_SWING, /* of the arms on the +x side */
    CHANNEL_ELBOW_PLUS,
    CHANNEL_ELBOW_MINUS,
    CHANNEL_SPINE_YAW,
    CHANNEL_SPINE_ROLL,
    CHANNEL_HEAD_YAW,
    CHANNEL_HEAD_PITCH,
    CHANNEL_HEAD_ROLL,
    CHANNEL_TAIL_YAW,
    CHANNEL_LIFT,
    CHANNEL_COUNT = CHANNEL_LIFT + SN_MAX_OVERHANGS
} Channel;

/* One turn of one joint, in its parent's space: the sum of each channel times its vector. */
typedef struct Drive {
    int joint;
    int count;
    Channel channels[SN_DRIVE_TERMS];
    Vec3 turns[SN_DRIVE_TERMS];
} Drive;

/* A tail, an antenna, or a low neck or arm. Its points are from the middle of the hips. */
typedef struct Overhang {
    Vec3 root;
    Vec3 probes[SN_OVERHANG_PROBES]; /* on its underside */
} Overhang;

typedef struct Life {
    int drive_count;
    Drive *drives;
    IntList arms; /* the upper joints of arms and wings that are lowered unless a clip moves them */
    int overhang_count;
    Overhang overhangs[SN_MAX_OVERHANGS];
    int waist;       /* of a biped: the joint that takes over a clip's turn of the pelvis, or -1 */
    Quat to_pelvis;  /* from model space to that of its parent, at rest */
    bool long_spine; /* it has hips at both ends */
} Life;

/* With a `body` other than -1, only the joints below that are driven. */
bool sn_life_prepare(Life *life, const Stance *stance, const Anatomy *anatomy, int body,
                     Preparation *preparation);

#endif
