/* A walker's frame: runs the stages in order, from the root and target to a posture and a goal for each foot.
 */
#include "math/placement.h"
#include "walk/control.h"
#include "walk/directed/directed.h"
#include "walk/mix/mix.h"
#include "walk/slither/slither.h"

#include <string.h>

/* Seconds. */
#define LONGEST_TICK (1.0f / 29) /* so that 30 Hz is one tick */
/* Leg lengths. */
#define FURTHEST_SIGHT 3.0f
#define LOST 1000.0f
#define NO_FLOOR (-10.0f) /* a least height that asks for nothing */
#define EASY_STRETCH 0.6f /* of a leg's reach: it neither lifts the body nor holds it down */

#define LEAST_LAUNCH 1.0f /* leg lengths a second, upwards */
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
    const Spots *spots = sn_character_at(character, processor->state_at + walker->spots_at);
    walk.spots = spots->count > 0 ? spots : NULL;
    walk.mover.drive =
        (Control)settings->control == CONTROL_VELOCITY
            ? v3_length(settings->velocity) / (character->root.scale * walker->physique.space.length)
            : -1;
    walk.mover.auto_speed = mix && sn_is_word(settings->mover.speed) ? sn_own_speed(&walk, character) : 1;
    walk.mover.foresight =
        walker->physique.radius +
        f_min(STRIDES_SEEN * (mix ? mix->stride : state->gait.pace / f_max(state->gait.frequency, 1)),
              FURTHEST_SIGHT);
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

static void post_flight(const Plan *plan, SinewEventType type, float speed) {
    const MoverState *mover = &plan->state->mover;
    const SinewPlacement *anchor = &mover->anchor.placement;
    SinewEventInfo *info = sn_post_event_info(plan->character, type, plan->processor->id);
    info->event.weight = sn_processor_state(plan->character, plan->processor)->outcome.weight;
    info->event.point = placement_to_world(anchor, mover->base.position);
    info->event.normal = q_rotate(anchor->rotation, mover->support.floor_normal);
    info->event.surface = mover->support.surface;
    info->speed = speed * anchor->scale;
}

static void keep_on_surface(const Plan *plan) {
    SupportChange change = sn_keep_on_surface(&plan->walk.mover, &plan->state->mover);
    sn_follow_support(&plan->walk, &change, plan->state);
}

static void look_round(const Plan *plan) {
    sn_sample_surroundings(&plan->walk.mover, &plan->state->mover);
    sn_check_clearance(&plan->walk, &plan->state->clearance);
}

static void choose_gait(const Plan *plan) {
    if (plan->mix)
        sn_mix_cycles(&plan->walk, plan->character, plan->mix);
    sn_choose_gait(&plan->walk, &plan->state->gait);
    sn_hasten_gait(&plan->state->direction, &plan->state->gait);
    if (plan->mix) {
        sn_weigh_cycles(&plan->walk, plan->mix);
        sn_weigh_layers(&plan->walk, plan->input->pose, plan->mix);
    }
    sn_choose_duties(&plan->walk, plan->state->feet);
    sn_choose_stance(&plan->walk, &plan->state->gait, plan->state->feet);
}

static void move_feet(const Plan *plan) {
    WalkerState *state = plan->state;
    for (int leg = 0; leg < plan->walk.physique->leg_count; leg++) {
        if (state->mover.flight.active)
            sn_carry_foot(&plan->walk, leg, &state->feet[leg].step);
        else if (sn_advance_step(&plan->walk, leg, &state->clock, &state->feet[leg].step))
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
    Vec3 was = hips_of(state);
    sn_keep_rhythm(walk, &state->rhythm);
    Sway sway = sn_sway(walk, &state->gesture);
    BodyGoal goal = sn_turn_body(walk, &sway, &state->body);
    sn_place_body(walk, &goal, state->feet, &state->body);
    sn_keep_body_out(walk, was, &state->body);
    sn_measure_stretch(walk, state->body.position.value, state->feet);
}

static void gesture(const Plan *plan) {
    sn_gesture(&plan->walk, plan->input->pose, plan->character->rig->skeleton->rest, &plan->state->gesture,
               plan->state->posture.channels);
}

static void stand_up(const Plan *plan) {
    const Walk *walk = &plan->walk;
    const Physique *physique = walk->physique;
    WalkerState *state = plan->state;
    state->body.rotation = q_identity();
    state->body.position.value = v3_add_scaled(walk->base->position, AXIS_UP, physique->height);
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
}

static void begin(Plan *plan) {
    Walk *walk = &plan->walk;
    WalkerState *state = plan->state;
    MoverState *mover = &state->mover;
    Requests requests = state->requests;
    memset(state, 0, walk->walker->spots_at);
    state->requests = requests;
    state->started = walk->mover.starting = true;
    state->unposed = 1;
    placement_store(&mover->root_was, plan->character->root);
    placement_store(&mover->host_root, plan->character->root);
    placement_store(&mover->anchor.placement, sn_root_anchor(walk->physique, &plan->character->root));
    mover->anchor.gravity_up = mover->base.up = mover->support.floor_normal = state->body.lift_axis = AXIS_UP;
    mover->base.forward = mover->base.course = AXIS_FORWARD;
    state->clock = (StepClock){.parked = true, .random = {(uint64_t)walk->settings->seed}};
    state->clearance.least_height = NO_FLOOR;
    keep_on_surface(plan);
    if (slithers(walk->walker)) {
        look_round(plan);
        sn_slither(walk, state);
    } else {
        stand_up(plan);
    }
    walk->mover.starting = false;
}

static void take_off(const Plan *plan, float rise_rate) {
    post_flight(plan, SINEW_EVENT_TAKEOFF, f_max(rise_rate, 0));
    sn_take_off(&plan->state->mover, rise_rate);
    sn_lift_feet(&plan->walk, plan->state->feet);
    plan->state->clearance = (Clearance){NO_FLOOR};
    plan->state->body.braking = 0;
}

static void land(const Plan *plan) {
    WalkerState *state = plan->state;
    Mover arriving = plan->walk.mover;
    arriving.starting = true;
    sn_keep_on_surface(&arriving, &state->mover);
    look_round(plan);
    post_flight(plan, SINEW_EVENT_LANDING, f_max(-state->mover.flight.rise_rate, 0));
    state->mover.flight.rise_rate = 0;
    if (slithers(plan->walk.walker))
        return;
    sn_absorb_landing(&plan->walk, &state->body);
    sn_touch_down(&plan->walk, &state->clock, state->feet);
}

/* A blow, or a velocity that the host has set. One that rises takes it off the ground. */
static void take_requests(Plan *plan, const SteeringInput *steering) {
    Walk *walk = &plan->walk;
    WalkerState *state = plan->state;
    Base *base = &state->mover.base;
    Requests requests = state->requests;
    if (!requests.shoved && !requests.has_velocity)
        return;
    state->requests = (Requests){0};
    /* In the update that gives it a target, the host's share has yet to drop. */
    base->steering = steering->target.present &&
                     (base->control < 1 || sn_wanted_control(&walk->mover, &steering->target) < 1);
    Vec3 shove = v3_scale(anchor_vector(walk, requests.shove), walk->settings->stagger);
    sn_shove(base, shove);
    sn_recoil(walk, shove, &state->gesture);
    if (!requests.has_velocity)
        return;
    Vec3 velocity = anchor_vector(walk, requests.velocity);
    float rise_rate = v3_dot(velocity, base->up);
    bool stood = state->clock.parked && !slithers(walk->walker);
    sn_set_velocity(base, velocity);
    if (state->mover.flight.active) {
        state->mover.flight.rise_rate = rise_rate;
    } else if (rise_rate > LEAST_LAUNCH && base->steering) {
        take_off(plan, rise_rate);
    } else if (stood && v3_length(base->velocity) > SN_STRIDING_SPEED) {
        state->body.position.rate = state->body.root.rate = base->velocity;
        walk->mover.starting = true;
        choose_gait(plan);
        for (int leg = 0; leg < walk->physique->leg_count; leg++)
            sn_carry_foot(walk, leg, &state->feet[leg].step);
        walk->mover.starting = false;
        sn_touch_down(walk, &state->clock, state->feet);
    }
}

static void keep_to_ground(const Plan *plan) {
    const Walk *walk = &plan->walk;
    WalkerState *state = plan->state;
    state->mover.support.age += walk->mover.delta_time;
    if (!sn_support_is_due(&walk->mover))
        return;
    keep_on_surface(plan);
    look_round(plan);
    if (state->mover.support.lost && walk->settings->mover.air_walk == 0 &&
        !sn_is_held_up(walk, state->feet) && sn_may_fall(&walk->mover))
        take_off(plan, 0);
}

static void tick(const Plan *plan, const SteeringInput *steering) {
    const Walk *walk = &plan->walk;
    WalkerState *state = plan->state;
    MoverState *mover = &state->mover;
    if (!mover->flight.active && walk->settings->mover.airborne > 0) {
        take_off(plan, v3_dot(state->body.position.rate, mover->base.up));
    } else if (sn_time_to_leap(&walk->mover) < 0.5f * walk->mover.delta_time) {
        sn_set_velocity(&mover->base, v3_scale(mover->lookout.course, mover->support.leap.speed));
        take_off(plan, mover->support.leap.rise_rate);
    }
    sn_steer(&walk->mover, steering, &mover->base);
    if (!mover->flight.active)
        keep_to_ground(plan);
    else if (sn_fly(&walk->mover, mover))
        land(plan);
    if (slithers(walk->walker)) {
        sn_slither(walk, state);
        return;
    }
    choose_gait(plan);
    if (!mover->flight.active)
        sn_take_steps(walk, &state->clock, state->feet);
    if (walk->spots)
        sn_land_on_time(walk, sn_spots_of(walk->walker, state), state);
    move_feet(plan);
    move_body(plan);
    gesture(plan);
}

static void walk_on(Plan *plan, float delta_time) {
    Walk *walk = &plan->walk;
    sn_ride_surfaces(walk, plan->state);
    sn_recentre(walk, plan->state);
    SteeringInput steering = sn_steering_input(walk, plan->input->target);
    int ticks = 1 + (int)(delta_time / LONGEST_TICK);
    walk->mover.delta_time = delta_time / (float)ticks;
    take_requests(plan, &steering);
    for (; ticks > 0; ticks--) {
        steering.catch_up = 1.0f / (float)ticks;
        steering.grade = plan->state->gait.grade;
        steering.speed_share = plan->state->gait.speed_share;
        steering.tether = plan->state->body.held
                              ? v3_sub(plan->state->body.position.value, walk->base->position)
                              : v3_zero();
        if (sn_is_directed(walk))
            sn_approach_spots(walk, sn_spots_of(walk->walker, plan->state), &steering, plan->state);
        tick(plan, &steering);
    }
    if (walk->base->steering && walk->walker->moves_root > 0)
        sn_move_root(walk, &plan->character->root);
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
    if (input->fresh || !state->started || !sn_follow_host(&plan.walk, root, input, &state->mover))
        begin(&plan);
    float scaled = f_min(input->delta_time * plan.walk.settings->time_scale, SN_LONGEST_FRAME);
    if (scaled > 0 && !sn_is_paused(&plan.walk))
        walk_on(&plan, scaled);
    if (plan.walk.spots)
        sn_pass_spots(&plan.walk, character, processor, input->delta_time);
    state->age += input->delta_time;
    state->root_move = point_sub(root->position, given.position);
    state->root_turn = q_mul(root->rotation, q_inverse(given.rotation));
    state->mover.base.onward = state->mover.base.timed_speed = 0;
    state->direction.outlook.known = false;
    placement_store(&state->mover.root_was, *root);
    const Rocking *rocking = &state->rhythm.now;
    state->posture.position = hips_of(state);
    state->posture.rotation = q_mul(state->body.rotation, q_from_turn(rocking->turn));
    state->posture.flex = rocking->flex;
    state->posture.to_model_rotation = q_mul(q_inverse(root->rotation), anchor->rotation);
    state->posture.to_model = placement_between(anchor, root);
    state->started = placement_valid(root) && !is_lost(&plan.walk, root);
    if (!state->started)
        placement_store(&character->root, given);
}
