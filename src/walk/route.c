/* Leads a walker along a path by moving its target. */
#include "math/float_mode.h"
#include "math/placement.h"
#include "processor/query.h"
#include "walk/query.h"

#include <sinew/walker.h>

/* In leg lengths. */
#define SNAP_RADIUS 5.0f
#define HIGHEST_RISER 0.35f
#define FURTHEST_DROP 1e4f
#define PURSUIT_DISTANCE 1.5f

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

static bool cast(const Walk *walk, SinewPoint *point, Vec3 direction, float back, float length,
                 Vec3 *normal) {
    SinewRay ray = {point_add(*point, v3_scale(direction, -back)), direction, back + length,
                    walk->character->filter};
    SinewHit hit = {.distance = -1};
    walk->ground->cast(walk->ground->context, &ray, &hit, 1);
    if (!(hit.distance >= 0))
        return false;
    *point = point_add(ray.origin, v3_scale(direction, hit.distance));
    *normal = hit.normal;
    return true;
}

/* The nearest surface. One that is far off counts only if it is straight under or over the point. */
static bool snap(const Walk *walk, SinewPoint *point, Vec3 up, float leg, Vec3 *normal) {
    const SinewGround *ground = walk->ground;
    SinewNearest found = {.hit.distance = -1};
    if (ground->nearest)
        ground->nearest(ground->context, &(SinewSphere){*point, SNAP_RADIUS * leg, walk->character->filter},
                        &found, 1);
    bool near = found.hit.distance >= 0;
    SinewPoint nearest = point_add(*point, found.offset);
    bool faces_up = v3_dot(found.hit.normal, up) > 0.3f;
    if (near && (walk->climbs || faces_up)) {
        SinewPoint tread = point_add(nearest, v3_scale(found.hit.normal, 0.02f * leg));
        *normal = found.hit.normal;
        /* A stair's riser is no wall to stand on. */
        *point =
            !faces_up && cast(walk, &tread, v3_negate(up), 0, HIGHEST_RISER * leg, normal) ? tread : nearest;
        return true;
    }
    return cast(walk, point, v3_negate(up), leg, FURTHEST_DROP * leg, normal) ||
           cast(walk, point, v3_negate(up), FURTHEST_DROP * leg, 0, normal);
}

static bool start(Walk *walk, SinewRoute *route, SinewError *error) {
    const StanceSpace *space = &walk->stance->space;
    SinewPlacement root = walk->character->root, anchor = sn_root_anchor(walk);
    Vec3 up = q_rotate(anchor.rotation, AXIS_UP), standing_up = up;
    if (walk->state->started)
        up = standing_up = q_rotate(walk->state->anchor.rotation, walk->state->gravity_up);
    for (int i = 0; i < route->count; i++) {
        SinewPoint *point = &route->points[i];
        Vec3 normal = up;
        if (!point_finite(*point) || (walk->ground && !snap(walk, point, up, anchor.scale, &normal)))
            return sn_fail(
                error, SINEW_ERROR_INPUT,
                "point %d of the path is off the ground: there is none within %g leg lengths of it, nor "
                "under or over it; move the point, or check that the ground's faces point up",
                i + 1, SNAP_RADIUS);
        if (i == 0 && walk->climbs && v3_dot(normal, up) < 0.77f)
            standing_up = normal;
    }
    Vec3 forward = v3_zero();
    for (int i = 1; i < route->count && v3_length(forward) < 0.05f * anchor.scale; i++)
        forward = v3_reject(point_sub(route->points[i], route->points[0]), standing_up);
    forward =
        v3_length(forward) < 0.05f * anchor.scale
            ? q_rotate(anchor.rotation, AXIS_FORWARD)
            : turned(forward, standing_up, walk->settings->facing_angle * SN_RADIANS * walk->walker->left);
    root.rotation = q_mul(sn_facing(standing_up, forward), q_inverse(space->axes));
    root.position =
        point_add(route->points[0], v3_scale(q_rotate(root.rotation, space->origin), -root.scale));
    route->next = i_min(1, route->count - 1);
    walk->state->started = false;
    return sinew_character_teleport(walk->character, &root, error);
}

bool sinew_walker_start(SinewCharacter *character, int walker, const SinewGround *given, SinewRoute *route,
                        SinewError *error) {
    Walk walk;
    HostGround ground;
    SinewRoute copy;
    if (!sn_find_walk(&walk, character, walker, error) || !read_route(&walk, route, &copy, error))
        return false;
    walk.ground = given ? sn_read_ground(&ground, given, error) : NULL;
    if (given && !walk.ground)
        return false;
    FloatMode host = sn_float_mode_enter();
    bool started = start(&walk, &copy, error);
    sn_float_mode_leave(host);
    route->next = copy.next;
    return started;
}

static Vec3 route_point(const Walk *walk, const SinewRoute *route, int index) {
    index = route->closed ? (index + route->count) % route->count : i_max(index, 0);
    return placement_to_local(&walk->state->anchor, route->points[index]);
}

/* It turns for the next point before it would have to brake for this one, unless the corner is sharp. */
static bool has_passed(const Walk *walk, const SinewRoute *route, bool arrived) {
    const Base *base = &walk->state->base;
    Vec3 point = route_point(walk, route, route->next), way = v3_sub(point, base->position);
    Vec3 onward = v3_unit(v3_reject(v3_sub(route_point(walk, route, route->next + 1), point), base->up));
    Vec3 level = v3_reject(way, base->up);
    float straightness = f_saturate(0.6f + 0.6f * v3_dot(v3_unit(level), onward));
    float radius = 0.06f + 1.1f * straightness * sn_braking_distance(walk, sn_cruise_speed(walk));
    return arrived || v3_length(walk->climbs ? way : level) < radius;
}

/* Aims beside the point, by as much as brings it back onto the line soon. */
static SinewPoint pursue(const Walk *walk, const SinewRoute *route) {
    const Base *base = &walk->state->base;
    Vec3 point = route_point(walk, route, route->next), way = v3_sub(point, base->position);
    Vec3 line = v3_sub(point, route_point(walk, route, route->next - 1));
    Vec3 across = v3_unit(v3_cross(base->up, line));
    float distance = f_max(v3_dot(way, v3_unit(v3_reject(line, base->up))), 0);
    float astray = f_clamp(v3_dot(way, across), -0.5f, 0.5f);
    Vec3 aside = v3_scale(across, astray * f_max(distance / PURSUIT_DISTANCE - 1, 0));
    const SinewPlacement *anchor = &walk->state->anchor;
    return point_add(route->points[route->next], v3_scale(q_rotate(anchor->rotation, aside), anchor->scale));
}

static bool follow(const Walk *walk, SinewRoute *route) {
    const Base *base = &walk->state->base;
    int target = walk->walker->target.target;
    route->next = i_min(i_max(route->next, 0), route->count - 1);
    if (!walk->state->started) {
        sinew_character_set_target(walk->character, target, &route->points[route->next], NULL, NULL);
        return false;
    }
    /* What steering says is about the target that it was last given. */
    const Target *given = &sn_targets(walk->character)[target];
    bool same =
        v3_length(point_sub(given->position, route->points[route->next])) < 0.01f * walk->state->anchor.scale;
    bool arrived = same && base->steering && base->distance_left < 0.01f && !base->blocked;
    for (int left = route->count - 1 - (route->closed ? 0 : route->next);
         left > 0 && has_passed(walk, route, arrived); left--, arrived = false)
        route->next = (route->next + 1) % route->count;
    SinewPoint point = pursue(walk, route);
    sinew_character_set_target(walk->character, target, &point, NULL, NULL);
    return arrived && sn_is_standing(walk);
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
    bool done = follow(&walk, &copy);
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
