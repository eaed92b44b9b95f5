/* Leading a mover along a path, by moving its target. */
#ifndef SN_LOCOMOTION_ROUTE_H
#define SN_LOCOMOTION_ROUTE_H

#include "locomotion/mover.h"

#include <sinew/walker.h>

#define SN_OUTLOOK_STEPS 13
#define SN_OUTLOOK_STEP 0.25f /* seconds */

/* How a mover is keeping to its route's times and pauses. */
typedef struct Timetable {
    double leaves_at;
    int waiting; /* at the point that it heads for, until then */
    int checked; /* the points before this have had their time */
    float speed;
} Timetable;

/* How far a route will have taken the base, at even times from now. It holds for one update. */
typedef struct Outlook {
    int known;
    Vec3 moves[SN_OUTLOOK_STEPS];
} Outlook;

/* Where the base will be, less any detour. */
typedef struct Passage {
    Vec3 position, velocity;
    float turn; /* radians from its present heading */
} Passage;

/* Moves each point to the surface nearest to it, and `root` onto the first, facing the second. `up` is in the
 * world. */
bool sn_route_start(const Mover *mover, Vec3 up, SinewRoute *route, SinewPlacement *root, SinewError *error);
/* Moves `next` on, and returns where to steer. `target` is what it was last told to steer to. `at_end` says
 * that the base has got to the last point. */
SinewPoint sn_route_pursue(const Mover *mover, SinewPoint target, SinewRoute *route, double now,
                           Timetable *timetable, bool *at_end);

/* The length of the line after the point that it heads for. */
float sn_route_onward(const Mover *mover, const SinewRoute *route);
/* In anchor space, and moved by the base's detour. */
Vec3 sn_route_point(const Mover *mover, const SinewRoute *route, int index);

/* timetable.c. `now` is in seconds since the start, and `share` is what the ground leaves of its speed. */
bool sn_check_timetable(const SinewRoute *route, SinewError *error);
bool sn_is_stop(const SinewRoute *route, int point);
/* Whether it has waited long enough at the stop that it heads for. */
bool sn_may_leave(const SinewRoute *route, bool there, double now, Timetable *timetable);
/* That gets it to the next point that has a time; 0 when none has. */
float sn_timed_speed(const Mover *mover, const SinewRoute *route, double now, float share,
                     Timetable *timetable);
/* A point whose time has just come, and that it is not at; or -1. */
int sn_missed_point(const Mover *mover, const SinewRoute *route, double now, Timetable *timetable);
void sn_look_along(const Mover *mover, const SinewRoute *route, double now, float share,
                   const Timetable *timetable, Outlook *outlook);
/* By the outlook if that is known, and otherwise as steering predicts. */
Passage sn_passage_in(const Mover *mover, const Outlook *outlook, float seconds);

#endif
