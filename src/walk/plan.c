/* A walker's frame: runs the stages in order, from the root and target to a posture and a goal for each foot.
 */
#include "math/placement.h"
#include "walk/mix.h"

#include <string.h>

/* Seconds. */
#define LONGEST_TICK (1.0f / 29) /* so that 30 Hz is one tick */
#define LONGEST_FRAME 0.25f
/* Leg lengths. */
/* a root that moves this much more than its speed explains has been put elsewhere */
#define LONGEST_JUMP 1.5f
#define FURTHEST_SIGHT 3.0f
#define FURTHEST_TARGET 1e6f
#define LOST 1000.0f
#define NO_FLOOR (-10.0f) /* a least height that asks for nothing */
#define EASY_STRETCH 0.6f /* of a leg's reach: it neither lifts the body nor holds it down */

#define STRIDES_SEEN 0.6f /* past its front feet: a long stride must shorten before it gets to the stairs */

/* A walk, with leave to write. */
typedef struct Plan {
    Walk walk;
    WalkerState *state;
    Mix *mix;
    SinewCharacter *character;
    const Processor *processor;
    const WalkInput *input;
} Plan;

Walk sn_walk(const SinewCharacter *character, const Processor *processor, const SinewGround *ground) {
    const Walker *walker = processor->setup;
    const Style *style = &walker->style;
    const WalkerSettings *settings = sn_character_at(character, processor->settings_at);
    const WalkerState *state = sn_character_at(character, processor->state_at);
    Climbing climb = (Climbing)settings->climb;
    Mover mover = {&walker->physique,
                   &settings->mover,
                   &state->mover,
                   ground,
                   character->filter,
                   .max_step = or_auto(settings->mover.max_step, style->stepping.max_step),
                   .climbs = climb == CLIMB_AUTO ? style->stepping.climbs : climb == CLIMB_ON,
                   .feels_grade = style->timing.feels_grade,
                   .long_strides = walker->mix_at > 0};
    const Mix *mix = walker->mix_at ? sn_character_at(character, processor->state_at + walker->mix_at) : NULL;
    Walk walk = {mover,
                 walker,
                 &walker->physique,
                 style,
                 settings,
                 (const LegSettings *)(settings + 1),
                 state,
                 &state->mover.base,
                 mix};
    walk.mover.auto_speed = mix ? sn_own_speed(&walk, character) : 1;
    walk.mover.foresight =
        walker->style.timing.feels_grade
            ? walker->physique.radius +
                  f_min(STRIDES_SEEN *
                            (mix ? mix->stride : state->gait.pace / f_max(state->gait.frequency, 1)),
                        FURTHEST_SIGHT)
            : 0;
    return walk;
}

static void post_footfall(const Plan *plan, int leg) {
    const SinewPlacement *anchor = &plan->state->mover.anchor.placement;
    const Foothold *foothold = &plan->state->feet[leg].step.foothold;
    SinewEvent *event = sn_post_event(plan->character, SINEW_EVENT_FOOTFALL, plan->processor->id);
    event->leg = leg;
    event->weight = sn_processor_state(plan->character, plan->processor)->outcome.weight;
    event->point = placement_to_world(anchor, foothold->point);
    event->normal = q_rotate(anchor->rotation, foothold->normal);
    event->surface = foothold->surface;
}

static void keep_on_surface(const Plan *plan) {
    SupportChange change = sn_keep_on_surface(&plan->walk.mover, &plan->state->mover);
    sn_follow_support(&plan->walk, &change, plan->state);
}

static void look_round(const Plan *plan) {
    sn_sample_surroundings(&plan->walk.mover, &plan->state->mover.support);
    sn_check_clearance(&plan->walk, &plan->state->clearance);
}

static void choose_gait(const Plan *plan) {
    if (plan->mix)
        sn_mix_cycles(&plan->walk, plan->character, plan->mix);
    sn_choose_gait(&plan->walk, &plan->state->gait);
    if (plan->mix) {
        sn_weigh_cycles(&plan->walk, plan->mix);
        sn_weigh_layers(&plan->walk, plan->input->pose, plan->mix);
    }
}

static void move_feet(const Plan *plan) {
    WalkerState *state = plan->state;
    for (int leg = 0; leg < plan->walk.physique->leg_count; leg++) {
        if (sn_advance_step(&plan->walk, leg, &state->clock, &state->feet[leg].step))
            post_footfall(plan, leg);
        if (plan->mix)
            sn_pose_cycle_foot(&plan->walk, leg, &plan->mix->legs[leg].foot, &state->feet[leg].pose);
        else
            sn_pose_foot(&plan->walk, leg, &state->feet[leg].pose);
    }
}

static void move_body(const Plan *plan) {
    const Walk *walk = &plan->walk;
    WalkerState *state = plan->state;
    Sway sway = sn_sway(walk, &state->gesture);
    BodyGoal goal = sn_turn_body(walk, &sway, &state->body);
    sn_place_body(walk, &goal, state->feet, &state->body);
    sn_measure_stretch(walk, state->body.position.value, state->feet);
}

static void gesture(const Plan *plan) {
    sn_gesture(&plan->walk, plan->input->pose, plan->character->rig->skeleton->rest, &plan->state->gesture,
               plan->state->posture.channels);
}

static void begin(Plan *plan) {
    Walk *walk = &plan->walk;
    const Physique *physique = walk->physique;
    WalkerState *state = plan->state;
    MoverState *mover = &state->mover;
    memset(state, 0, plan->processor->state_size);
    state->started = walk->mover.starting = true;
    state->unposed = 1;
    placement_store(&mover->root_was, plan->character->root);
    placement_store(&mover->host_root, plan->character->root);
    placement_store(&mover->anchor.placement, sn_root_anchor(physique, &plan->character->root));
    mover->anchor.gravity_up = mover->base.up = mover->support.floor_normal = state->body.lift_axis = AXIS_UP;
    mover->base.forward = mover->base.course = AXIS_FORWARD;
    state->clock = (StepClock){.parked = true, .random = {(uint64_t)walk->settings->seed}};
    state->clearance.least_height = NO_FLOOR;
    keep_on_surface(plan);
    state->body.rotation = q_identity();
    state->body.position.value = v3_add_scaled(mover->base.position, AXIS_UP, physique->height);
    for (int leg = 0; leg < physique->leg_count; leg++)
        state->feet[leg].pose.hip = v3_add_scaled(physique->legs[leg].hip, AXIS_UP, -physique->rest_height);
    choose_gait(plan);
    sn_plant_feet(walk, &state->clock, state->feet);
    for (int leg = 0; leg < physique->leg_count; leg++) {
        state->feet[leg].pose.roll.rotation = state->feet[leg].step.foothold.rotation;
        state->feet[leg].reach.stretch = EASY_STRETCH;
    }
    move_feet(plan);
    /* The body's clearance is found from where it is, so it is placed before and after. */
    move_body(plan);
    look_round(plan);
    move_body(plan);
    gesture(plan);
    walk->mover.starting = false;
}

static void tick(const Plan *plan, const SteeringInput *steering) {
    const Walk *walk = &plan->walk;
    WalkerState *state = plan->state;
    sn_steer(&walk->mover, steering, &state->mover.base);
    state->mover.support.age += walk->mover.delta_time;
    if (sn_support_is_due(&walk->mover)) {
        keep_on_surface(plan);
        look_round(plan);
    }
    choose_gait(plan);
    sn_take_steps(walk, &state->clock, state->feet);
    move_feet(plan);
    move_body(plan);
    gesture(plan);
}

static bool is_paused(const Walk *walk) {
    const WalkerSettings *settings = walk->settings;
    double age = walk->state->age;
    return settings->paused > 0 || age < settings->start_time || age >= settings->end_time;
}

static bool same_placement(const SinewPlacement *a, const SinewPlacement *b) {
    return a->position.x == b->position.x && a->position.y == b->position.y &&
           a->position.z == b->position.z && a->rotation.x == b->rotation.x &&
           a->rotation.y == b->rotation.y && a->rotation.z == b->rotation.z &&
           a->rotation.w == b->rotation.w && a->scale == b->scale;
}

/* Takes in what the host did to the root. False when that was too much to walk. */
static bool follow_host(const Plan *plan) {
    const Walk *walk = &plan->walk;
    MoverState *mover = &plan->state->mover;
    SinewPlacement *anchor = &mover->anchor.placement;
    const SinewPlacement *root = &plan->character->root;
    bool steering = plan->input->target != NULL, moved = !same_placement(root, &mover->root_was);
    if (moved && (is_paused(walk) || root->scale != mover->root_was.scale)) {
        SinewPlacement resized = {mover->root_was.position, mover->root_was.rotation, root->scale};
        placement_store(anchor, placement_carry(anchor, &mover->root_was, is_paused(walk) ? root : &resized));
    }
    bool pushed =
        steering && sn_is_word(walk->settings->mover.direct_control) && walk->walker->moves_root > 0;
    SinewPoint before = pushed || !steering ? mover->root_was.position : mover->host_root.position;
    Vec3 push = v3_scale(q_unrotate(anchor->rotation, point_sub(root->position, before)), 1 / anchor->scale);
    if (moved || !steering)
        placement_store(&mover->host_root, *root);
    if (!moved || is_paused(walk))
        return true;
    if (pushed)
        mover->base.position = v3_add(mover->base.position, v3_reject(push, mover->base.up));
    return v3_length(push) <
           LONGEST_JUMP + 2 * v3_length(mover->base.velocity) * f_min(plan->input->delta_time, LONGEST_FRAME);
}

static Waypoint waypoint_at(const Walk *walk, SinewPoint position, Quat rotation) {
    const SinewPlacement *anchor = &walk->state->mover.anchor.placement;
    Quat axes = q_mul(q_mul(q_inverse(anchor->rotation), rotation), walk->physique->space.axes);
    return (Waypoint){v3_limit(placement_to_local(anchor, position), FURTHEST_TARGET),
                      v3_unit(q_rotate(axes, AXIS_UP)), q_rotate(axes, AXIS_FORWARD), .present = true};
}

static SteeringInput steering_input(const Walk *walk, const Target *target) {
    const SinewPlacement *root = &walk->state->mover.host_root;
    SteeringInput input = {0};
    if (!target || or_auto(walk->settings->mover.direct_control, 0) > 0)
        input.host =
            waypoint_at(walk, placement_to_world(root, walk->physique->space.origin), root->rotation);
    if (target) {
        input.target =
            waypoint_at(walk, target->position, target->has_rotation ? target->rotation : q_identity());
        input.target.has_heading = target->has_rotation;
    }
    return input;
}

static void move_root(const Walk *walk, SinewPlacement *root) {
    const Body *body = &walk->state->body;
    const SinewPlacement *anchor = &walk->state->mover.anchor.placement;
    const CharacterSpace *space = &walk->physique->space;
    Quat frame = walk->mover.climbs ? sn_facing(body->lift_axis, body->forward.value)
                                    : sn_facing(walk->base->up, walk->base->forward);
    root->rotation = q_unit(q_mul(q_mul(anchor->rotation, frame), q_inverse(space->axes)));
    root->position = point_add(placement_to_world(anchor, body->root.value),
                               v3_scale(q_rotate(root->rotation, space->origin), -root->scale));
}

static void walk_on(Plan *plan, float delta_time) {
    Walk *walk = &plan->walk;
    sn_ride_surfaces(walk, plan->state);
    sn_recentre(walk, plan->state);
    SteeringInput steering = steering_input(walk, plan->input->target);
    int ticks = 1 + (int)(delta_time / LONGEST_TICK);
    walk->mover.delta_time = delta_time / (float)ticks;
    for (; ticks > 0; ticks--) {
        steering.catch_up = 1.0f / (float)ticks;
        steering.grade = plan->state->gait.grade;
        steering.speed_share = plan->state->gait.speed_share;
        tick(plan, &steering);
    }
    if (walk->base->steering && walk->walker->moves_root > 0)
        move_root(walk, &plan->character->root);
}

/* A wild scale, surface or setting can throw the body or a foot too far to walk back. */
static bool is_lost(const Walk *walk, const SinewPlacement *root) {
    const WalkerState *state = walk->state;
    const CharacterSpace *space = &walk->physique->space;
    float size = state->mover.anchor.placement.scale / (root->scale * space->length), spread = 0;
    for (const Foot *foot = state->feet; foot < state->feet + walk->physique->leg_count; foot++) {
        Vec3 gap = v3_sub(foot->pose.goal.point, state->posture.position);
        spread += v3_dot(gap, gap);
    }
    if (!walk->base->steering) {
        Vec3 body = m_point(&state->posture.to_model, state->posture.position);
        Vec3 gap = v3_scale(v3_sub(body, space->origin), 1 / space->length);
        spread += v3_dot(gap, gap);
    }
    return !(spread < LOST * LOST && size > 0.5f && size < 2);
}

void sn_walk_plan(SinewCharacter *character, const Processor *processor, const SinewGround *ground,
                  const WalkInput *input) {
    WalkerState *state = sn_character_at(character, processor->state_at);
    size_t mix_at = ((const Walker *)processor->setup)->mix_at;
    Mix *mix = mix_at ? sn_character_at(character, processor->state_at + mix_at) : NULL;
    Plan plan = {sn_walk(character, processor, ground), state, mix, character, processor, input};
    const SinewPlacement *root = &character->root, *anchor = &state->mover.anchor.placement;
    SinewPlacement given = *root;
    if (input->fresh || !state->started || !follow_host(&plan))
        begin(&plan);
    float scaled = f_min(input->delta_time * plan.walk.settings->time_scale, LONGEST_FRAME);
    if (scaled > 0 && !is_paused(&plan.walk))
        walk_on(&plan, scaled);
    state->age += input->delta_time;
    state->mover.base.onward = 0;
    placement_store(&state->mover.root_was, *root);
    state->posture.position = state->body.position.value;
    state->posture.rotation = state->body.rotation;
    state->posture.to_model_rotation = q_mul(q_inverse(root->rotation), anchor->rotation);
    state->posture.to_model = placement_between(anchor, root);
    state->started = placement_valid(root) && !is_lost(&plan.walk, root);
    if (!state->started)
        placement_store(&character->root, given);
}
