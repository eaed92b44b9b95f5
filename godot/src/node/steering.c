/* Turns the modifier's order into the walker's target or velocity. */
#include "node/modifier.h"

enum { BY_TARGET, BY_VELOCITY }; /* the walker's `control` */

static void steer_by(const Modifier *modifier, float control) {
    const Controls *walker = &modifier->blueprint->walker;
    SinewVec3 velocity = modifier->errand.velocity;
    sinew_character_set(modifier->character, walker->control, &control, 1, NULL);
    sinew_character_set(modifier->character, walker->velocity, (float[]){velocity.x, velocity.y, velocity.z},
                        3, NULL);
}

/* Whatever was last asked for ends here, so that a later order starts clean. */
static void let_go(const Modifier *modifier) {
    if (!modifier->character || modifier->blueprint->walker.processor < 0)
        return;
    steer_by(modifier, BY_TARGET);
    sinew_character_set_target(modifier->character, modifier->blueprint->walker.target, NULL, NULL, NULL);
}

void steering_order(Modifier *modifier, Order order) {
    Errand *errand = &modifier->errand;
    Order before = errand->order;
    errand->order = order;
    errand->velocity = (SinewVec3){0};
    errand->arrived = false;
    if (order != before || order == GO_ALONG_PATH) {
        errand->source = 0;
        errand->point_count = 0;
    }
    if (order != before)
        let_go(modifier);
}

/* False if there is nowhere to go. */
static bool find_route(Modifier *modifier, const SinewGround *ground, const char **fault) {
    Var goal;
    switch (modifier->errand.order) {
    case GO_TO_POINT:
        return route_to_point(modifier, modifier->errand.point);
    case GO_TO_GOAL:
        goal = node_at(modifier, modifier->properties[GOAL], "Node3D");
        *fault = is_nil(goal) ? "The node of `goal` is missing, or is not a Node3D." : NULL;
        return !*fault && route_to_point(modifier, as_vec3(get(goal, "global_position")));
    case GO_ALONG_PATH:
        if (route_along_path(modifier, ground))
            return true;
        *fault = "`follow_path` must be a Path3D whose curve has points, with ground near each of them.";
        return false;
    default:
        return gd.in_editor && route_round_circle(modifier);
    }
}

static void follow_route(Modifier *modifier) {
    Errand *errand = &modifier->errand;
    SinewRoute route = {sizeof route, modifier->route, errand->point_count, errand->next, errand->closed};
    bool arrived = false;
    sinew_walker_advance(modifier->character, modifier->blueprint->walker.processor, &route, &arrived, NULL);
    errand->next = route.next;
    if (arrived && !errand->arrived)
        signal_emit(modifier, "arrived", NULL, 0);
    errand->arrived = arrived;
    /* Standing with no velocity, it rides a platform, where a target would have it walk back. */
    if (arrived && errand->order != GO_TO_GOAL && !gd.in_editor)
        steering_order(modifier, GO_AT_VELOCITY);
}

void steering_update(Modifier *modifier, const SinewGround *ground) {
    const char *fault = NULL;
    bool steers = gd.in_editor ? previews(modifier, PREVIEW_WALK) : modifier->errand.order != FOLLOW_NODE;
    if (steers && modifier->blueprint->walker.processor < 0) {
        fault = "It is told to walk, but its rig has no walker.";
    } else if (steers) {
        bool has_route = find_route(modifier, ground, &fault);
        steer_by(modifier, has_route ? BY_TARGET : BY_VELOCITY);
        if (has_route)
            follow_route(modifier);
    }
    if (!fault && modifier->errand.order >= GO_TO_GOAL && gd.in_editor &&
        as_bool(modifier->properties[GOAL]) && as_bool(modifier->properties[FOLLOW_PATH]))
        fault = "It has both `goal` and `follow_path`, so the goal is ignored.";
    fault_set(modifier, FAULT_STEERING, fault);
}
