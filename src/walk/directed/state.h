/* What a walker keeps of the footfalls that a host has asked for. */
#ifndef SN_WALK_DIRECTED_STATE_H
#define SN_WALK_DIRECTED_STATE_H

#include "locomotion/route.h"

typedef enum SpotStage {
    SPOT_NONE,
    SPOT_WAITING,  /* the foot has other steps to take first */
    SPOT_DUE,      /* its next landing is to be there */
    SPOT_STEPPING, /* it is on its way */
    SPOT_STANDING
} SpotStage;

/* Where a foot is to be standing, and when. */
typedef struct Spot {
    SinewPoint position; /* in the world */
    float seconds;       /* the host's, from the last update */
    int stage;
    Vec3 shortfall; /* from there to the nearest point that the foot can reach */
} Spot;

/* The end of a walker's state. It outlasts a fresh start. */
typedef struct Spots {
    int count; /* of the legs that have one */
    Spot of[];
} Spots;

typedef struct Direction {
    float elapsed; /* the walker's seconds in this update */
    float haste;   /* the share by which its steps are quicker */
    Outlook outlook;
    Timetable timetable;
} Direction;

#endif
