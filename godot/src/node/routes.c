/* The points that a walker goes through: one alone, a navigation agent's, or a Path3D's. */
#include "node/hash.h"
#include "node/modifier.h"

#include <math.h>

/* In the model's sizes. */
#define NEW_DESTINATION 0.2f /* a goal that has moved less is not worth another search */
#define MESH_HOVER 1.0f      /* how far a navigation mesh may be from the ground, beside a metre */
#define CIRCLE_RADIUS 1.5f
enum { CIRCLE_POINTS = 16, MOST_HALVINGS = 5, CURVE_DEGREES = 6 };

static float size_in_world(const Modifier *modifier) {
    return modifier->blueprint->size * modifier->placing.root.scale;
}

void route_resize(Modifier *modifier, int count) {
    modifier->route = reallocate(modifier->route, (size_t)count, sizeof(SinewPoint));
    modifier->errand.point_count = count;
}

static void begin_route(Modifier *modifier, int count, uint64_t source, bool closed) {
    route_resize(modifier, count);
    modifier->errand.source = source;
    modifier->errand.closed = closed;
    modifier->errand.next = 0;
}

static SinewPoint dropped(Modifier *modifier, SinewVec3 point) {
    SinewVec3 down = {0, -1, 0};
    float size = size_in_world(modifier);
    SinewVec3 start = along(point, down, -0.5f * size);
    SinewHit hit = probe_cast(&modifier->probe, start, down, 1 + MESH_HOVER * size);
    return to_point(hit.distance < 0 ? point : along(start, down, hit.distance));
}

static const char *fault_of_agent(const Modifier *modifier, Var agent) {
    if (is_nil(agent))
        return "The node of `navigation_agent` is missing, so it walks straight.";
    Var carrier = v_object(placing_carrier(modifier));
    if (!as_bool(CALL(carrier, "is_ancestor_of", agent)))
        return "The navigation agent must be a child of the model, to know where it is. It walks straight.";
    return NULL;
}

/* The agent searches, and the walker rounds the corners of what it finds. False while it has found nothing.
 */
static bool route_by_agent(Modifier *modifier, Var agent, SinewVec3 point) {
    if (!modifier->errand.source || distance_between(as_vec3(get(agent, "target_position")), point) >
                                        NEW_DESTINATION * size_in_world(modifier))
        put(agent, "target_position", v_vec3(point));
    ask(agent, "get_next_path_position");
    size_t size;
    const SinewVec3 *points = as_bytes(ask(agent, "get_current_navigation_path"), &size);
    int count = (int)(size / sizeof *points);
    uint64_t source = hash_bytes(0, points, size);
    if (count > 0 && source != modifier->errand.source) {
        begin_route(modifier, count, source, false);
        modifier->errand.next = count > 1;
        for (int i = 0; i < count; i++)
            modifier->route[i] = dropped(modifier, points[i]);
    }
    return count > 0;
}

static const char *note_on_navigation(const Modifier *modifier, Var agent, bool found) {
    enum { FRAMES_TO_LOAD_A_MAP = 60 };
    if (!found && (uint64_t)invoke_int(gd.get_physics_frames, gd.engine) >
                      modifier->turn.entered + FRAMES_TO_LOAD_A_MAP)
        return "The navigation agent finds no path, so it waits. Is there a baked NavigationRegion3D?";
    return as_bool(get(agent, "avoidance_enabled"))
               ? "The navigation agent's avoidance is ignored. To use it, set "
                 "`velocity` from the agent's `velocity_computed`."
               : NULL;
}

bool route_to_point(Modifier *modifier, SinewVec3 point) {
    Var path = modifier->properties[NAVIGATION_AGENT], agent = node_at(modifier, path, "NavigationAgent3D");
    const char *fault = as_bool(path) ? fault_of_agent(modifier, agent) : NULL;
    /* In the editor no node moves, so an agent would not know where the walker is. */
    if (as_bool(path) && !fault && !gd.in_editor) {
        bool found = route_by_agent(modifier, agent, point);
        fault_set(modifier, FAULT_AGENT, note_on_navigation(modifier, agent, found));
        return found;
    }
    fault_set(modifier, FAULT_AGENT, fault);
    begin_route(modifier, 1, 0, false);
    modifier->route[0] = to_point(point);
    return is_finite(point);
}

/* Starting a route also stands the character on its first point, so a spare one is used. */
static bool snap_to_ground(Modifier *modifier, const SinewGround *ground) {
    SinewCharacter *spare = sinew_character_rebind(modifier->character, modifier->blueprint->rig, NULL);
    SinewRoute route = {sizeof route, modifier->route, modifier->errand.point_count, 0,
                        modifier->errand.closed};
    bool snapped =
        spare && sinew_walker_start(spare, modifier->blueprint->walker.processor, ground, &route, NULL);
    sinew_character_destroy(spare);
    return snapped;
}

bool route_along_path(Modifier *modifier, const SinewGround *ground) {
    Var path = node_at(modifier, modifier->properties[FOLLOW_PATH], "Path3D"), curve = get(path, "curve");
    if (as_int(get(curve, "point_count")) == 0)
        return false;
    Xform place = as_xform(get(path, "global_transform"));
    double length = as_float(ask(curve, "get_baked_length"));
    uint64_t source = hash_bytes(hash_bytes(ground != NULL, &place, sizeof place), &length, sizeof length);
    Errand *errand = &modifier->errand;
    if (source == errand->source)
        return errand->point_count > 0;
    size_t size;
    const SinewVec3 *points =
        as_bytes(CALL(curve, "tessellate", v_int(MOST_HALVINGS), v_float(CURVE_DEGREES)), &size);
    int count = (int)(size / sizeof *points), next = errand->source ? errand->next : 0;
    /* A closed curve ends with its first point again. */
    bool closed = as_bool(get(curve, "closed")) && count > 2;
    begin_route(modifier, count - closed, source, closed);
    for (int i = 0; i < errand->point_count; i++)
        modifier->route[i] = to_point(xform_point(&place, points[i]));
    errand->next = next;
    if (!snap_to_ground(modifier, ground))
        errand->point_count = 0;
    return errand->point_count > 0;
}

bool route_round_circle(Modifier *modifier) {
    Xform home = xform_of_placement(&modifier->placing.root);
    uint64_t source = hash_bytes(0, &home, sizeof home);
    if (source == modifier->errand.source)
        return true;
    begin_route(modifier, CIRCLE_POINTS, source, true);
    SinewVec3 ahead =
        scaled(sinew_rig_forward(modifier->blueprint->rig), CIRCLE_RADIUS * modifier->blueprint->size);
    SinewVec3 left = {ahead.z, 0, -ahead.x};
    for (int i = 0; i < CIRCLE_POINTS; i++) {
        float angle = 2 * acosf(-1) * (float)(i + 1) / CIRCLE_POINTS;
        SinewVec3 point = along(scaled(ahead, sinf(angle)), left, 1 - cosf(angle));
        modifier->route[i] = dropped(modifier, xform_point(&home, point));
    }
    return true;
}
