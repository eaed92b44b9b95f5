#include "cycles/treadmill.h"

#include "math/placement.h"
#include "walk/query.h"

/* The settings of a walker, or NULL for another processor. */
static WalkerSettings *settings_of(const SinewCharacter *character, int id) {
    const Processor *processor = &character->rig->processors[id];
    return processor->type->settings == &sn_walker_table ? sn_character_at(character, processor->settings_at)
                                                         : NULL;
}

static void hand_to_root(SinewCharacter *character, int id, WalkerSettings *settings) {
    const Processor *processor = &character->rig->processors[id];
    WalkerState *state = sn_character_at(character, processor->state_at);
    state->started = false;
    state->requests = (Requests){0};
    for (int leg = 0; leg < ((const Walker *)processor->setup)->physique.leg_count; leg++)
        sinew_walker_direct_foot(character, id, leg, NULL, 0, NULL);
    settings->mover.direct_control = 1;
    settings->control = CONTROL_TARGET;
    settings->paused = settings->start_time = settings->mover.airborne = 0;
    settings->end_time = SINEW_WORD(0);
    int target = ((const Walker *)processor->setup)->target.target;
    if (target >= 0)
        sn_targets(character)[target].present = false;
}

/* Its targets keep their places about it. */
static void move_to_origin(SinewCharacter *character) {
    SinewPlacement origin = placement_identity(), was = character->root;
    for (int id = 0; id < character->rig->target_count; id++) {
        Target *target = &sn_targets(character)[id];
        target->position = point_add(origin.position, placement_to_local(&was, target->position));
        target->rotation = q_mul(q_inverse(was.rotation), target->rotation);
        target->aim = q_unrotate(was.rotation, target->aim);
    }
    sinew_character_teleport(character, &origin, NULL);
}

bool sn_treadmill_start(Treadmill *mill, const SinewCycleDef *def, Arena *arena, SinewError *error) {
    const SinewRig *rig = def->character->rig;
    size_t scratch = sinew_rig_scratch_size(rig);
    *mill = (Treadmill){.character = sn_arena_copy(arena, def->character, 1, rig->character_size),
                        .frame = {sizeof mill->frame, SN_NEW(arena, char, scratch), scratch},
                        .input = def->input,
                        .pose = SN_NEW(arena, Transform, rig->skeleton->joint_count),
                        .matrices = SN_NEW(arena, Matrix, rig->skeleton->joint_count)};
    if (!mill->character || !mill->frame.scratch || !mill->pose || !mill->matrices)
        return sn_fail_memory(error);
    if (!sn_find_walk(&mill->walk, mill->character, def->walker, error))
        return false;
    if (slithers(mill->walk.walker))
        return sn_fail(error, SINEW_ERROR_INPUT, "the walker has no legs, and only steps make cycles");
    mill->settings = settings_of(mill->character, def->walker);
    move_to_origin(mill->character);
    for (int id = 0; id < rig->processor_count; id++) {
        WalkerSettings *settings = settings_of(mill->character, id);
        if (settings)
            hand_to_root(mill->character, id, settings);
    }
    return true;
}

/* A turn is about the point under the hips. */
SinewPlacement sn_treadmill_root(const Treadmill *mill, float seconds) {
    const CharacterSpace *space = &mill->walk.physique->space;
    Quat turn = q_about(q_rotate(space->axes, AXIS_UP), mill->spin * mill->speed * seconds);
    Vec3 move =
        v3_add_scaled(v3_sub(space->origin, q_rotate(turn, space->origin)), mill->way, mill->speed * seconds);
    return (SinewPlacement){point_add((SinewPoint){0}, move), turn, 1};
}

static uint64_t planted_legs(const Walk *walk) {
    uint64_t planted = 0;
    for (int leg = 0; leg < walk->physique->leg_count; leg++)
        planted |= (uint64_t)(is_planted(step_of(walk, leg)) || !walk->state->started) << leg;
    return planted;
}

/* What idling adds to a slow gait has a period of its own, so it is held at its start. */
static void hold_idling(Treadmill *mill) {
    if (mill->walk.mix)
        ((Mix *)mill->walk.mix)->seconds = 0;
    mill->settings->breath_rate = 0;
    mill->settings->sway_rate = v3_zero();
}

bool sn_treadmill_run(Treadmill *mill, float seconds, int ticks, SinewError *error) {
    SinewJob job = {.size = sizeof job,
                    .character = mill->character,
                    .delta_time = seconds / (float)ticks,
                    .input = mill->input,
                    .pose = mill->pose,
                    .matrices = mill->matrices};
    SinewPlacement behind = sn_treadmill_root(mill, -job.delta_time), origin = placement_identity();
    const StepClock *clock = &mill->walk.state->clock;
    for (; ticks > 0; ticks--) {
        if (mill->speed > 0)
            hold_idling(mill);
        float phase = clock->shown;
        uint64_t planted = planted_legs(&mill->walk);
        if (!sinew_character_teleport(mill->character, &behind, error) ||
            !sinew_character_set_root(mill->character, &origin, error) ||
            !sinew_update(&mill->frame, &job, 1, error))
            return false;
        mill->strides += (double)clock->shown - (double)phase + (clock->shown < phase);
        mill->footfalls |= planted_legs(&mill->walk) & ~planted;
    }
    return true;
}

void sn_treadmill_hasten(Treadmill *mill, float ratio) {
    mill->speed *= ratio;
    for (int id = 0; id < mill->character->rig->processor_count; id++) {
        WalkerSettings *settings = settings_of(mill->character, id);
        if (settings)
            settings->time_scale *= ratio;
    }
}
