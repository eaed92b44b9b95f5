/* A leg as the solver sees it: hinges that fold together in the leg's own proportions, and one knee. */
#ifndef SN_FOOT_LEG_H
#define SN_FOOT_LEG_H

#include "foot/sole.h"

#define SN_MAX_LEG_JOINTS (SN_MAX_LEG_BONES + 1)
/* The share of its natural bend that a joint other than the knee keeps at full reach. */
#define SN_LEAST_FOLD 0.35f
#define SN_USUAL_FOOT 0.25f /* leg lengths from ankle to toes */
#define SN_USUAL_TOES 0.105f
#define SN_MOST_BEND 2.4f /* radians, of such a joint */

/* Vectors are in the space of the hip's parent, at rest. */
typedef struct LegJoint {
    int joint;
    Vec3 bone;        /* to the next joint, or to the leg's end */
    Vec3 hinge;       /* a positive turn about it bends the joint further */
    Vec3 local_hinge; /* the same, in the space of the joint's own parent */
    float rest_bend;  /* radians */
    float bend;       /* its natural bend: that at rest, unless the leg rests straight */
    float most_bend;
} LegJoint;

typedef struct Leg {
    const char *name;
    Side side;
    int row;
    int count;
    LegJoint joints[SN_MAX_LEG_JOINTS];
    int knee;             /* the index of the joint that sets the length exactly */
    float most_knee_bend; /* radians */
    int wrist;            /* of one that is straight under load and folds in the air, or 0 */
    float wrist_arm;      /* it shortens the leg by this times half its angle squared */
    int foot, toe;
    bool flat; /* the leg ends at the ankle and the foot is turned; otherwise it ends at the sole's centre */
    bool detached;
    bool sprawled; /* it swings about the up axis, as an insect's does, rather than under its hip */
    /* In the space of the hip's parent. */
    Vec3 aim, up;
    Vec3 outward; /* the level part of `aim`, at unit length */
    Vec3 foot_from_end;
    float natural, reach;     /* from hip to end, with the natural bends and at full stretch */
    float shortest, tightest; /* below the first it gives up being exact, and it never gets to the second */
    Quat from_character;
    /* Rotations from that space to those of the foot's parent and the foot, at rest. */
    Quat to_foot_parent, to_foot;
    /* Under a clip, a detached foot turns by itself, so the leg ends where that foot's joint belongs. */
    int end_holder; /* the joint that carries the leg's end */
    Vec3 held_end;  /* in its space */
    Vec3 toe_hinge; /* in the space of the toe's parent */
    /* In character space, at rest. */
    Vec3 hip, end, foot_position, toe_position;
    float length; /* `reach` */
    Vec3 authored_end;
    float straight_length, authored_length; /* to that: of its bones end to end, and at full reach */
    Sole sole;
} Leg;

/* How much shorter than at full reach it can get, in character space. */
static inline float sn_leg_fold(const Leg *leg) {
    return leg->length * (1 - leg->shortest / leg->reach);
}

/* The share of a heel's rise that the toe joint takes. For the rest the foot rolls on to its tip, as it must
 * where that joint is far back. */
static inline float sn_toe_share(const Leg *leg) {
    float toes = leg->sole.centre.z + leg->sole.high.z - leg->toe_position.z;
    return leg->toe < 0 ? 0 : SN_USUAL_TOES / f_max(toes, SN_USUAL_TOES);
}

/* From the sole's centre: what a flat foot then turns about. */
static inline Vec3 sn_ball_of(const Leg *leg) {
    return v3_lerp(v3(0, 0, leg->sole.high.z), v3_sub(leg->toe_position, leg->sole.centre),
                   sn_toe_share(leg));
}

/* Of a usual foot's roll: a longer one lifts its ankle as far by a smaller angle. */
static inline float sn_roll_share(const Leg *leg) {
    return SN_USUAL_FOOT / f_max(leg->sole.centre.z + leg->sole.high.z - leg->end.z, SN_USUAL_FOOT);
}

/* `knee_forward` is the side that the first joint of a straight, upright leg bends to. False when it has no
 * length. */
bool sn_leg_prepare(Leg *leg, const SinewSkeleton *skeleton, const AnatomyLeg *anatomy,
                    const CharacterSpace *space, bool sprawled, bool knee_forward);

#endif
