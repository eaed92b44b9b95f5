/* What a bake did, frame by frame. Feet are judged from the posed skin against the ground, not from the
 * walker's own account of them. */
#ifndef SN_BAKE_REPORT_RECORD_H
#define SN_BAKE_REPORT_RECORD_H

#include "pose/skeleton.h"

#include <sinew/walker.h>

typedef struct FootSample {
    bool touching;
    float slide;     /* since the last frame, in leg lengths */
    float sink, gap; /* under and over the ground, in leg lengths */
    float pop;       /* the largest change in a bone's turn since the last frame, in degrees */
    float reach;     /* a share of the straight leg */
    Vec3 contact;    /* the sole's lowest point, from the record's origin */
} FootSample;

typedef struct RecordFrame {
    double time;
    Vec3 hips;               /* from the record's origin */
    bool walking, airborne;  /* the walker has some weight; it is jumping or falling */
    bool styled;             /* a clip has a share of its pose */
    float crouch, body_sink; /* in leg lengths */
    FootSample *feet;        /* one for each leg */
    SinewOutcome *outcomes;  /* one for each processor */
} RecordFrame;

#define SN_SOLE_POINTS 32

typedef struct Sole {
    const char *name;
    int hip, foot, count;
    SinewSkinVertex points[SN_SOLE_POINTS];
    SinewPoint last[SN_SOLE_POINTS];
    bool touched[SN_SOLE_POINTS];
} Sole;

typedef struct Carriage Carriage;

typedef struct Record {
    Arena *arena;
    const SinewSkeleton *skeleton;
    const SinewRig *rig;
    const SinewGround *ground;
    int walker; /* -1 when there is none, and so no legs */
    int leg_count, processor_count, frame_count;
    Sole *soles;
    Carriage *carriage;
    Matrix *from_rest; /* the inverse of each joint's rest matrix */
    float leg_length;  /* from hip to sole at rest, in model units */
    float scale;       /* the root's, in the last frame */
    SinewPoint origin;
    RecordFrame *frames;
} Record;

/* Outcomes are kept only when asked for. A NULL ground is a floor through the root. */
bool sn_record_begin(Record *record, const SinewSkeleton *skeleton, const SinewRig *rig, int walker,
                     const SinewGround *ground, bool outcomes, Arena *arena, SinewError *error);
/* `matrices` are those of the update that has just run. */
bool sn_record_frame(Record *record, const SinewCharacter *character, const Matrix *matrices, double time,
                     SinewError *error);

/* Lengths are in leg lengths. */
typedef struct WalkSummary {
    int steps;
    double travel;
    double slide; /* the worst foot's movement while it touches, as a share of the travel */
    double sink;  /* the depth that soles stay above for 99% of the time */
    double worst_sink;
} WalkSummary;

WalkSummary sn_record_summary(const Record *record);

#endif
