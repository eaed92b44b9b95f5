/* The calls that lead a walker along a path. */
#include "locomotion/route.h"
#include "math/float_mode.h"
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
    if (!sn_route_start(&walk->mover, up, route, &root, error))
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

static bool advance(const Walk *walk, SinewCharacter *character, int walker, SinewRoute *route) {
    int target = walk->walker->target.target;
    bool at_end = false;
    route->next = i_min(i_max(route->next, 0), route->count - 1);
    SinewPoint point =
        walk->state->started
            ? sn_route_pursue(&walk->mover, sn_targets(character)[target].position, route, &at_end)
            : route->points[route->next];
    sinew_character_set_target(character, target, &point, NULL, NULL);
    if (walk->state->started)
        state_of(character, walker)->mover.base.onward = sn_route_onward(&walk->mover, route);
    return at_end && sn_is_standing(walk);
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
