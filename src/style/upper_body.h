/* The motion of the rest of the body: spine, head, arms, wings and tails. The plan sets a few angles, the
 * channels, and each driven joint turns by a fixed share of some of them. */
#ifndef SN_STYLE_UPPER_BODY_H
#define SN_STYLE_UPPER_BODY_H

#include "foot/physique.h"

#define SN_MAX_EXTREMITIES 6
#define SN_EXTREMITY_PROBES 3
#define SN_DRIVE_TERMS 4
#define SN_MAX_OUTLINE_POINTS (SN_MAX_HULL_POINTS + SN_MAX_EXTREMITIES * (1 + SN_EXTREMITY_PROBES))
#define SN_FURTHEST_DIP 2.0f /* leg lengths */

/* Radians about character axes, but for the first. */
typedef enum Channel {
    CHANNEL_ARMS_DOWN, /* a share */
    CHANNEL_ARM_SWING, /* of the arms on the +x side */
    CHANNEL_ELBOW_PLUS,
    CHANNEL_ELBOW_MINUS,
    CHANNEL_ARM_RAISE,  /* of both, forward */
    CHANNEL_ARM_SPREAD, /* of both, outward */
    CHANNEL_SPINE_PITCH,
    CHANNEL_SPINE_YAW,
    CHANNEL_SPINE_ROLL,
    CHANNEL_HEAD_YAW,
    CHANNEL_HEAD_PITCH,
    CHANNEL_HEAD_ROLL,
    CHANNEL_NECK_DROP, /* the head keeps its level */
    CHANNEL_TAIL_YAW,
    CHANNEL_TAIL_RAISE, /* as far as each has room to fall */
    CHANNEL_TAIL_LEVEL, /* undoes the pelvis's pitch, for those that have none */
    CHANNEL_WAVE_REAL,  /* with the next, the phasor of a wave down a long body */
    CHANNEL_WAVE_IMAGINARY,
    CHANNEL_LIFT,
    CHANNEL_COUNT = CHANNEL_LIFT + SN_MAX_EXTREMITIES
} Channel;

/* One turn of one joint, in its parent's space: the sum of each channel times its vector. */
typedef struct Drive {
    int joint;
    int count;
    Channel channels[SN_DRIVE_TERMS];
    Vec3 turns[SN_DRIVE_TERMS];
} Drive;

/* A tail, an antenna, or a low neck or arm. Its points are from the middle of the hips. */
typedef struct Extremity {
    Vec3 root;
    Vec3 probes[SN_EXTREMITY_PROBES]; /* on its underside */
} Extremity;

/* What must clear the ground, from the middle of the hips: the hull, and then the root and the probes of each
 * extremity. */
typedef struct Outline {
    int count;
    Vec3 points[SN_MAX_OUTLINE_POINTS];
} Outline;

/* The further out a point is, the faster it dips as the body pitches. */
static inline float sn_extremity_margin(Vec3 point) {
    return SN_CLEARANCE * (1 + f_min(f_abs(point.z), SN_FURTHEST_DIP));
}

typedef struct UpperBody {
    int drive_count;
    Drive *drives;
    IntList arms; /* the upper joints of arms and wings that are lowered unless a clip moves them */
    int extremity_count;
    Extremity extremities[SN_MAX_EXTREMITIES];
    int waist;          /* of a biped: the joint that takes over a clip's turn of the pelvis, or -1 */
    Quat to_pelvis;     /* from model space to that of its parent, at rest */
    bool long_spine;    /* it has hips at both ends */
    bool level_trunk;   /* a biped's that is balanced across its hips, as a bird's is */
    float head_freedom; /* of a form's head_bob: a heavy head keeps still */
    /* A turn of the spine moves each leg's hip by its cross product with this. NULL when none moves. */
    Vec3 *levers;
    Vec3 mean_lever;
    float chord_share; /* of that turn, by which the line from the back hips to the front turns */
} UpperBody;

/* With a `body` other than -1, only the joints below that are driven. Arms, wings and tails that are
 * `authored` keep the pose that they are given. */
bool sn_upper_body_prepare(UpperBody *upper, const Physique *physique, const Anatomy *anatomy, int body,
                           bool authored, Preparation *preparation);

/* outline.c */
/* At rest. `upper` may be NULL. */
Outline sn_find_outline(const Physique *physique, const UpperBody *upper);
/* Gives each point of an outline to the joint that carries it. */
void sn_attach_outline(const Outline *outline, const Physique *physique, const SinewSkeleton *skeleton,
                       const JointChain *carriers, SolePoint *attached);

#endif
