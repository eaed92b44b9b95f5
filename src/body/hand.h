/* A hand: which way its palm and fingers face, and how they close. Nothing here depends on bone axes. */
#ifndef SN_BODY_HAND_H
#define SN_BODY_HAND_H

#include "processor/tick.h"
#include "solve/aim.h"

#define SN_MOST_PALM_BONES 8
/* From the wrist to the middle of the palm, and from the hand's bones to its skin, in arm lengths. */
#define SN_PALM_LENGTH 0.12f
#define SN_PALM_DEPTH 0.04f

typedef struct Phalanx {
    int joint;
    Quat closed; /* its local rotation round what is held */
} Phalanx;

typedef struct Hand {
    int joint;
    Quat rest_frame; /* as hand_frame gives it */
    /* Some skeletons have no one hand, but a bone for each finger at the wrist. They turn with `joint`. */
    int palm_bone_count;
    int palm_bones[SN_MOST_PALM_BONES];
    int phalanx_count;
    Phalanx *phalanges;
} Hand;

typedef struct HandDef {
    int elbow, joint;
    float arm_length; /* model units */
    float side;       /* 1 for a left hand, -1 for a right one */
    float thickness;  /* of what the fingers close round, in arm lengths; 0 leaves them out */
} HandDef;

#define THICKNESS_ROW(Setup, value)                                                            \
    {                                                                                          \
        SETUP(Setup, thickness), NUMBER(value, 0, 100, "arm lengths"),                         \
            .meaning = "The width of what the fingers close round; 0 leaves them as they are." \
    }

bool sn_hand_prepare(Preparation *preparation, Hand *hand, const HandDef *def);

/* Turns the palm bones as the hand is about to turn: call it before `rotation`, a local one, is written. */
void WIDE(sn_hand_carry_palm)(Tick *tick, const Hand *hand, WQuat rotation, WideMask lanes);
/* Closes the fingers by an amount from 0 to 1. */
void WIDE(sn_hand_close)(Tick *tick, const Hand *hand, Wide amount);

/* Also makes the two of unit length and at right angles. */
static inline WQuat hand_frame(WVec3 *palm, WVec3 *fingers) {
    *palm = wv3_unit_or(*palm, wv3_splat(v3(0, -1, 0)));
    *fingers = waim_across(*fingers, *palm, wv3_perpendicular(*palm));
    return wq_from_axes(wv3_cross(*palm, *fingers), *palm, *fingers);
}

#endif
