/* The calls that lead a walker along a path. */
#include "locomotion/route.h"
#include "math/float_mode.h"
#include "math/placement.h"
#include "processor/query.h"
#include "walk/query.h"

/* Copies a host's route, which may be of an earlier size. */
static bool read_route(const Walk *walk, const SinewRoute *given, SinewRoute *route, SinewError *error) {
    *route = (SinewRoute){0};
    if (!sn_read_sized(route, sizeof *route, given, SN_SIZE_THROUGH(SinewRoute, next), "SinewRoute", error))
        return false;
    if (route->count < 1 || !route->points)
        return sn_fail(error, SINEW_ERROR_INPUT, "a path needs at least one point");
    if (route->closed && route->count < 2)
        return sn_fail(error, SINEW_ERROR_INPUT, "a closed path needs at least two points");
    if (route->closed && route->times)
        return sn_fail(error, SINEW_ERROR_INPUT, "a closed path may have pauses, but no times");
    return walk->walker->target.target >= 0 ||
           sn_fail(error, SINEW_ERROR_INPUT,
                   "the walker follows a joint; give it a named target to follow a path");
}

static WalkerState *state_of(SinewCharacter *character, int walker) {
    return sn_character_at(character, character->rig->processors[walker].state_at);
}

static bool start(const Walk *walk, SinewCharacter *character, int walker, SinewRoute *route,
                  SinewError *error) {
    const Anchor *anchor = &walk->state->mover.anchor;
    SinewPlacement root = character->root;
    Vec3 up = walk->state->started ? q_rotate(anchor->placement.rotation, anchor->gravity_up)
                                   : q_rotate(sn_root_anchor(walk->physique, &root).rotation, AXIS_UP);
    if (!sn_check_timetable(route, error) || !sn_route_start(&walk->mover, up, route, &root, error))
        return false;
    state_of(character, walker)->started = false;
    return sinew_character_teleport(character, &root, error);
}

bool sinew_walker_start(SinewCharacter *character, int walker, const SinewGround *given, SinewRoute *route,
                        SinewError *error) {
    Walk walk;
    HostGround ground;
    SinewRoute copy;
    if (!sn_find_walk(&walk, character, walker, error) || !read_route(&walk, route, &copy, error))
        return false;
    walk.mover.ground = given ? sn_read_ground(&ground, given, error) : NULL;
    if (given && !walk.mover.ground)
        return false;
    FloatMode host = sn_float_mode_enter();
    bool started = start(&walk, character, walker, &copy, error);
    sn_float_mode_leave(host);
    route->next = copy.next;
    return started;
}

static void post_missed_points(const Walk *walk, SinewCharacter *character, int walker,
                               const SinewRoute *route) {
    WalkerState *state = state_of(character, walker);
    for (int point;
         (point = sn_missed_point(&walk->mover, route, state->age, &state->direction.timetable)) >= 0;) {
        SinewEvent *event = sn_post_event(character, SINEW_EVENT_WAYPOINT_MISSED, walker);
        event->leg = point;
        event->point = placement_to_world(&state->mover.anchor.placement, walk->base->position);
    }
}

static SinewPoint pursue(const Walk *walk, SinewCharacter *character, int walker, SinewRoute *route,
                         bool *at_end) {
    WalkerState *state = state_of(character, walker);
    Base *base = &state->mover.base;
    Timetable *timetable = &state->direction.timetable;
    float share = f_min(state->gait.speed_share, 1 / f_sqrt(1 + state->gait.grade * state->gait.grade));
    double now = state->age;
    post_missed_points(walk, character, walker, route);
    /* The next speed depends on how long the last would take to lose. */
    base->timed_speed = timetable->speed;
    base->timed_speed =
        sn_timed_speed(&walk->mover, route, now, share * walk->settings->time_scale, timetable);
    SinewPoint point =
        sn_route_pursue(&walk->mover, sn_targets(character)[walk->walker->target.target].position, route, now,
                        timetable, at_end);
    base->onward = sn_route_onward(&walk->mover, route);
    if (walk->spots)
        sn_look_along(&walk->mover, route, now, share, timetable, &state->direction.outlook);
    return point;
}

static bool advance(const Walk *walk, SinewCharacter *character, int walker, SinewRoute *route) {
    bool at_end = false;
    route->next = i_min(i_max(route->next, 0), route->count - 1);
    SinewPoint point =
        walk->state->started ? pursue(walk, character, walker, route, &at_end) : route->points[route->next];
    sinew_character_set_target(character, walk->walker->target.target, &point, NULL, NULL);
    return at_end && sn_is_standing(walk) && !walk->spots;
}

bool sinew_walker_advance(SinewCharacter *character, int walker, SinewRoute *route, bool *arrived,
                          SinewError *error) {
    Walk walk;
    SinewRoute copy;
    if (arrived)
        *arrived = false;
    if (!sn_find_walk(&walk, character, walker, error) || !read_route(&walk, route, &copy, error))
        return false;
    FloatMode host = sn_float_mode_enter();
    bool done = advance(&walk, character, walker, &copy);
    sn_float_mode_leave(host);
    route->next = copy.next;
    if (arrived)
        *arrived = done;
    return true;
}

bool sinew_walker_follow(SinewCharacter *character, int walker, SinewRoute *route) {
    bool arrived;
    return !sinew_walker_advance(character, walker, route, &arrived, NULL) || arrived;
}
