#include "bake/pilot.h"

#include "base/error.h"
#include "math/placement.h"
#include "settings/setting.h"

#define LONGEST_BLOCK 4.0  /* seconds */
#define LONGEST_FALL 10.0  /* seconds */
#define LONGEST_STILL 60.0 /* seconds */
#define EASY_PACE 0.25f    /* leg lengths a second */
#define TOP_PACE 10.0f     /* likewise; an automatic speed is below it */
#define HEADWAY 0.02f      /* leg lengths */

bool sn_pilot_start(Pilot *pilot, const SinewGround *ground, SinewError *error) {
    if (!sinew_walker_start(pilot->character, pilot->walker, ground, &pilot->route, error))
        return false;
    for (int i = 1; i < pilot->route.count; i++)
        pilot->length += (double)v3_length(point_sub(pilot->route.points[i], pilot->route.points[i - 1]));
    pilot->last = pilot->mark = pilot->route.points[0];
    return true;
}

static float wanted_speed(const Pilot *pilot) {
    float speed[4] = {0};
    sinew_character_get(pilot->character, pilot->speed, speed);
    return speed[0];
}

double sn_pilot_estimate(const Pilot *pilot) {
    float speed = wanted_speed(pilot);
    SinewBody body = {.size = sizeof body};
    if (sn_is_word(speed) && sinew_walker_body(pilot->character, pilot->walker, &body, NULL))
        speed = TOP_PACE * body.leg_length;
    return speed > 0 ? pilot->length / (double)speed : 0;
}

static bool give_up(const Pilot *pilot, double time, const char *cause, const char *cure, SinewError *error) {
    int next = i_min(i_max(pilot->route.next, 0), pilot->route.count - 1);
    SinewPoint at = pilot->last, goal = pilot->route.points[next];
    return sn_fail(error, SINEW_ERROR_INPUT,
                   "the walker %s at %.4g,%.4g,%.4g after %.1f s, on its way to point %d of the path "
                   "(%.4g,%.4g,%.4g); %s",
                   cause, at.x, at.y, at.z, time, next + 1, goal.x, goal.y, goal.z, cure);
}

bool sn_pilot_watch(Pilot *pilot, double time, double delta_time, bool excused, SinewError *error) {
    SinewBody body = {.size = sizeof body};
    if (!sinew_walker_body(pilot->character, pilot->walker, &body, error))
        return false;
    pilot->travel += (double)v3_length(point_sub(body.ground, pilot->last));
    pilot->last = body.ground;
    if (excused || v3_length(point_sub(body.ground, pilot->mark)) > HEADWAY * body.leg_length) {
        pilot->mark = body.ground;
        pilot->still_time = 0;
    }
    pilot->still_time += delta_time;
    pilot->blocked_time = body.blocked && !excused ? pilot->blocked_time + delta_time : 0;
    double pause = pilot->route.pauses ? (double)pilot->route.pauses[pilot->route.next] : 0;
    if (!excused && pilot->still_time >= pause)
        pilot->allowed += delta_time * (double)f_min(wanted_speed(pilot), EASY_PACE * body.leg_length);

    pilot->air_time = body.airborne && !excused ? pilot->air_time + delta_time : 0;
    if (pilot->air_time > LONGEST_FALL)
        return give_up(pilot, time, "is still falling", "give it ground to land on", error);
    if (pilot->blocked_time > LONGEST_BLOCK)
        return give_up(pilot, time, "is blocked",
                       "add points that lead round what is in the way, or let it jump with max_jump", error);
    if (pilot->still_time > LONGEST_STILL + pause)
        return give_up(pilot, time, "stands still",
                       "check that it is active and has a speed above 0, or give the shot a duration", error);
    if (pilot->allowed > 3 * pilot->length + 5 * (double)body.leg_length)
        return give_up(pilot, time, "has taken far longer than its path allows, and is",
                       "add points that lead it there, or lower the speed", error);
    return true;
}
