/* A walker's frame: from the root and target to a posture and a goal for each foot. */
#include "math/placement.h"
#include "walk/walk.h"

#include <string.h>

#define LONGEST_STEP (1.0f / 29)
#define LONGEST_FRAME 0.25f
/* A root that moves this many leg lengths more than its speed explains has been put elsewhere. */
#define LONGEST_JUMP 1.5f
#define FURTHEST_TARGET 1e6f
#define LOST 1000.0f /* leg lengths */

Walk sn_walk(const SinewCharacter *character, const Processor *processor, const SinewGround *ground) {
    const Walker *walker = processor->setup;
    const WalkerSettings *settings = sn_character_at(character, processor->settings_at);
    Climbing climb = (Climbing)settings->climb;
    return (Walk){walker,
                  &walker->stance,
                  settings,
                  (const LegSettings *)(settings + 1),
                  sn_character_at(character, processor->state_at),
                  sn_character_at(character, 0),
                  ground,
                  processor->id,
                  .climbs = climb == CLIMB_AUTO ? walker->stance.sprawled : climb == CLIMB_ON};
}

static bool same_placement(const SinewPlacement *a, const SinewPlacement *b) {
    return a->position.x == b->position.x && a->position.y == b->position.y &&
           a->position.z == b->position.z && a->rotation.x == b->rotation.x &&
           a->rotation.y == b->rotation.y && a->rotation.z == b->rotation.z &&
           a->rotation.w == b->rotation.w && a->scale == b->scale;
}

static Aim aim_from(const Walk *walk, SinewPoint position, Quat rotation) {
    const SinewPlacement *anchor = &walk->state->anchor;
    Quat axes = q_mul(q_mul(q_inverse(anchor->rotation), rotation), walk->stance->space.axes);
    return (Aim){v3_limit(placement_to_local(anchor, position), FURTHEST_TARGET),
                 v3_unit(q_rotate(axes, AXIS_UP)), q_rotate(axes, AXIS_FORWARD), .present = true};
}

static Aim aim_of_root(const Walk *walk, const SinewPlacement *root) {
    return aim_from(walk, placement_to_world(root, walk->stance->space.origin), root->rotation);
}

static void pose_standing(Walk *walk, const Transform *pose) {
    for (int leg = 0; leg < walk->stance->leg_count; leg++)
        sn_move_foot(walk, leg);
    sn_move_body(walk);
    sn_survey_surroundings(walk);
    sn_move_body(walk);
    sn_gesture(walk, pose);
}

static void begin(Walk *walk, const Transform *pose) {
    const Stance *stance = walk->stance;
    WalkerState *state = walk->state;
    memset(state, 0, sizeof *state + (size_t)stance->leg_count * sizeof(Foot));
    state->started = state->gait.parked = walk->snap = true;
    state->random.state = (uint64_t)walk->settings->seed;
    state->unposed = 1;
    state->root_was = state->host_root = walk->character->root;
    state->gravity_up = state->base.up = state->body.lift_axis = state->survey.floor_normal = AXIS_UP;
    state->base.forward = state->base.course = AXIS_FORWARD;
    state->survey.least_height = -10;
    walk->delta_time = 0;
    state->anchor = sn_root_anchor(walk);
    sn_survey_base(walk);
    state->posture.rotation = q_identity();
    state->posture.position = v3_add_scaled(state->base.position, AXIS_UP, stance->height);
    for (int leg = 0; leg < stance->leg_count; leg++)
        state->feet[leg].hip = v3_add_scaled(stance->legs[leg].hip, AXIS_UP, -stance->rest_height);
    sn_gait_advance(walk);
    sn_plant_feet(walk);
    pose_standing(walk, pose);
    walk->snap = false;
}

static bool is_paused(const Walk *walk) {
    const WalkerSettings *settings = walk->settings;
    double age = walk->state->age;
    return settings->paused > 0 || age < settings->start_time || age >= settings->end_time;
}

/* Takes in what the host did to the root. False when that was too much to walk. */
static bool follow_host(const Walk *walk, bool steering, float delta_time) {
    WalkerState *state = walk->state;
    const SinewPlacement *root = &walk->character->root;
    bool moved = !same_placement(root, &state->root_was);
    if (moved && (is_paused(walk) || root->scale != state->root_was.scale)) {
        SinewPlacement resized = {state->root_was.position, state->root_was.rotation, root->scale};
        state->anchor = placement_carry(&state->anchor, &state->root_was, is_paused(walk) ? root : &resized);
    }
    bool pushed = steering && sn_is_word(walk->settings->direct_control) && walk->walker->moves_root > 0;
    SinewPoint before = pushed || !steering ? state->root_was.position : state->host_root.position;
    Vec3 push = v3_scale(q_unrotate(state->anchor.rotation, point_sub(root->position, before)),
                         1 / state->anchor.scale);
    if (moved || !steering)
        state->host_root = *root;
    if (!moved || is_paused(walk))
        return true;
    if (pushed)
        state->base.position = v3_add(state->base.position, v3_reject(push, state->base.up));
    return v3_length(push) <
           LONGEST_JUMP + 2 * v3_length(state->base.velocity) * f_min(delta_time, LONGEST_FRAME);
}

/* A wild scale, surface or setting can throw the body or a foot too far to walk back. */
static bool is_lost(const Walk *walk) {
    const WalkerState *state = walk->state;
    const StanceSpace *space = &walk->stance->space;
    const SinewPlacement *root = &walk->character->root;
    float size = state->anchor.scale / (root->scale * space->length), spread = 0;
    for (const Foot *foot = state->feet; foot < state->feet + walk->stance->leg_count; foot++) {
        Vec3 gap = v3_sub(foot->goal.point, state->posture.position);
        spread += v3_dot(gap, gap);
    }
    if (!state->base.steering) {
        Vec3 body = m_point(&state->posture.to_model, state->posture.position);
        Vec3 gap = v3_scale(v3_sub(body, space->origin), 1 / space->length);
        spread += v3_dot(gap, gap);
    }
    return !(spread < LOST * LOST && size > 0.5f && size < 2);
}

static void advance(const Walk *walk, const Transform *pose, const Aim *host, const Aim *target,
                    float catch_up) {
    sn_steer(walk, host, target, catch_up);
    walk->state->survey.age += walk->delta_time;
    if (sn_survey_is_due(walk)) {
        sn_survey_base(walk);
        sn_survey_surroundings(walk);
    }
    sn_gait_advance(walk);
    sn_take_steps(walk);
    for (int leg = 0; leg < walk->stance->leg_count; leg++)
        sn_move_foot(walk, leg);
    sn_move_body(walk);
    sn_gesture(walk, pose);
}

static void move_root(const Walk *walk) {
    const WalkerState *state = walk->state;
    const StanceSpace *space = &walk->stance->space;
    SinewPlacement *root = &walk->character->root;
    Quat frame = walk->climbs ? sn_facing(state->body.lift_axis, state->body.forward.value)
                              : sn_facing(state->base.up, state->base.forward);
    root->rotation = q_unit(q_mul(q_mul(state->anchor.rotation, frame), q_inverse(space->axes)));
    root->position = point_add(placement_to_world(&state->anchor, state->body.root.value),
                               v3_scale(q_rotate(root->rotation, space->origin), -root->scale));
}

static void walk_on(Walk *walk, const Transform *pose, const Target *target, float delta_time) {
    WalkerState *state = walk->state;
    sn_anchor_ride(walk);
    sn_anchor_follow(walk);
    Aim host = {0}, goal = {0};
    if (!target || or_auto(walk->settings->direct_control, 0) > 0)
        host = aim_of_root(walk, &state->host_root);
    if (target) {
        goal = aim_from(walk, target->position, target->has_rotation ? target->rotation : q_identity());
        goal.has_heading = target->has_rotation;
    }
    int steps = 1 + (int)(delta_time / LONGEST_STEP);
    walk->delta_time = delta_time / (float)steps;
    for (; steps > 0; steps--)
        advance(walk, pose, &host, &goal, 1.0f / (float)steps);
    if (state->base.steering && walk->walker->moves_root > 0)
        move_root(walk);
}

void sn_walk_plan(Walk *walk, const Transform *pose, const Target *target, float delta_time, bool fresh) {
    WalkerState *state = walk->state;
    const SinewPlacement *root = &walk->character->root;
    SinewPlacement given = *root;
    if (fresh || !state->started || !follow_host(walk, target != NULL, delta_time))
        begin(walk, pose);
    float scaled = f_min(delta_time * walk->settings->time_scale, LONGEST_FRAME);
    if (scaled > 0 && !is_paused(walk))
        walk_on(walk, pose, target, scaled);
    state->age += delta_time;
    state->root_was = *root;
    state->posture.to_model_rotation = q_mul(q_inverse(root->rotation), state->anchor.rotation);
    state->posture.to_model = placement_between(&state->anchor, root);
    state->started = placement_valid(root) && !is_lost(walk);
    if (!state->started)
        walk->character->root = given;
}
