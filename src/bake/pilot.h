/* Takes a walker along a route, and gives up on one that will never arrive. */
#ifndef SN_BAKE_PILOT_H
#define SN_BAKE_PILOT_H

#include <sinew/walker.h>

typedef struct Pilot {
    SinewCharacter *character;
    int walker, speed; /* the ids of the processor and of its setting */
    SinewRoute route;
    double length;  /* of the route */
    double travel;  /* how far the walker has gone */
    double allowed; /* how far it could have gone, at an easy pace */
    double air_time, blocked_time, still_time;
    SinewPoint last, mark; /* where it was a frame ago, and when it last made headway */
} Pilot;

/* Stands the walker at the start. Set the first four members first. */
bool sn_pilot_start(Pilot *pilot, const SinewGround *ground, SinewError *error);
/* The seconds that the route takes at the present speed, or 0 when that is not known. */
double sn_pilot_estimate(const Pilot *pilot);
/* Call it after each update. A walker that is `excused` may stand about, as when keys may yet wake it. */
bool sn_pilot_watch(Pilot *pilot, double time, double delta_time, bool excused, SinewError *error);

#endif
