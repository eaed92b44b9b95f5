/* Bends a leg from the pose that it has, so that an artist's knees and hocks survive. */
#ifndef SN_FOOT_AUTHORED_LEG_H
#define SN_FOOT_AUTHORED_LEG_H

#include "foot/leg.h"
#include "processor/tick.h"

/* In model space. */
typedef struct AuthoredLeg {
    int count; /* of the leg's joints that bend: all, or all but a foot that turns by itself */
    WVec3 end, goal;
    Wide reach; /* the furthest that the end may get from the hip */
    Wide curl;
    WQuat sole;      /* the turn that the foothold adds to the pose */
    Wide *knee_side; /* optional: which way the pose last bent the knee clearly, for when it is straight */
} AuthoredLeg;

/* Where the leg ends; for a detached foot, that is where its joint belongs. */
static inline WVec3 posed_end(Tick *tick, const Leg *leg) {
    return wm_point(tick_model(tick, leg->end_holder), wv3_splat(leg->held_end));
}

/* Writes the joints' rotations. Returns where the end got to, and sets `turn` to that of the last bone. */
WVec3 WIDE(sn_bend_authored_leg)(Tick *tick, const Leg *leg, const AuthoredLeg *job, WQuat *turn);

#endif
