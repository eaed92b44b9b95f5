/* A clip as a way of moving: its poses by phase, and what each foot does against the ground. After Johansen's
 * Locomotion System. Lengths are in character space, with the root's travel taken out. */
#ifndef SN_STYLE_CYCLE_H
#define SN_STYLE_CYCLE_H

#include "foot/contacts.h"
#include "style/upper_body.h"

#define SN_STRIDE_ROWS 64
#define SN_MAX_STRIDES 4
#define SN_STRIDE_LAPS 12 /* a multiple of every cycle's number of strides */

/* When a foot lands and lifts, in rows. They rise through the strides, and may pass the last row. */
typedef struct Stance {
    int land, lift;
    float
        shift; /* of its foothold along the course, from the mean of the clip's, so that the leg can reach */
} Stance;

typedef struct LegTiming {
    float middle; /* the phase of mid-stance */
    float duty;
    float stance; /* how far the body goes over the planted foot */
    Vec3 neutral; /* the foothold, at mid-stance */
    float lift;   /* the height of its step */
} LegTiming;

/* A foot at one moment. In stance it neither slides nor leaves the ground. */
typedef struct FootRow {
    Quat rotation; /* from rest */
    Vec3 offset;   /* of the sole's centre, from the footbase lifted by `lift` */
    Vec3 to_end;   /* from that centre to the end of the leg, in the foot's axes */
    float travel;  /* the share of the way from one foothold to the next: 0 as it lifts, and 1 as it lands */
    float lift;    /* of the sole's lowest point */
    float length;  /* of the leg, as the clip has it */
} FootRow;

typedef struct CycleLeg {
    LegTiming timing;
    Stance stances[SN_MAX_STRIDES];
    FootRow *rows;
    Vec3 *soles; /* by row, then contact: from the centre, in the foot's axes */
    Vec3 *hips;  /* by row: from the point `height` above the base */
} CycleLeg;

/* What a clip was found to be. */
typedef struct CycleFacts {
    float start, duration; /* seconds of the clip */
    int strides;           /* 0 for an idle */
    float speed;           /* leg lengths a second */
    float direction;       /* radians about up, from forward */
    float height;          /* of the middle of the hips */
    float floor;           /* where the clip's own ground is */
} CycleFacts;

typedef struct Cycle {
    const char *name;
    int group;  /* in the repertoire */
    bool made;  /* it is no clip as it stands: one played backwards, or a mean pose */
    int source; /* the cycle that it was made from, or itself */
    CycleFacts facts;
    int row_count;
    float origin; /* the phase of its rows at which the shared clock is 0 */
    CycleLeg *legs;
    /* By row, then by the repertoire's lists of joints. A move is a translation and then a scale. */
    Quat *rotations;
    Vec3 *moves;
    Vec3 outline[SN_MAX_OUTLINE_POINTS]; /* at its lowest */
} Cycle;

/* The parts of a rig that its clips are read against. */
typedef struct CycleRig {
    const SinewSkeleton *skeleton;
    const Physique *physique;
    const Contacts *contacts;      /* by leg */
    const SkinnedContact *skinned; /* by leg, then SN_MAX_SOLE_POINTS */
    JointChain carriers;
    int outline_count;
    SolePoint outline[SN_MAX_OUTLINE_POINTS]; /* each in its joint's space */
} CycleRig;

static inline float sn_stride_frequency(const CycleFacts *facts) {
    return (float)facts->strides / facts->duration;
}

/* The same phase, from 0 to 1. */
static inline float sn_wrap(float phase) {
    return phase - f_floor(phase);
}

/* The same phase, from -0.5 to 0.5. */
static inline float sn_wrap_near(float phase) {
    return phase - f_round(phase);
}

/* The same angle, from -pi to pi. */
static inline float sn_nearest_turn(float radians) {
    return 2 * SN_PI * sn_wrap_near(radians / (2 * SN_PI));
}

#endif
