#include "character/weights.h"

#include "math/placement.h"
#include "registry/gates.h"

#include <string.h>

#define NO_WEIGHT 1e-6f   /* a running weight below this ends the pipeline */
#define SETTLED 5e-4f     /* smoothing closes a gap this small at once */
#define AIM_DISTANCE 1e5f /* in sizes of the character, at which its own extent no longer matters */

void sn_clear_set_targets(SinewCharacter *character, int set) {
    const Set *own = &character->rig->sets[set];
    memset(sn_targets(character) + own->first_target, 0, (size_t)own->targets.count * sizeof(Target));
}

static void set_final_weight(SinewCharacter *character, int set, float weight) {
    SetState *state = &sn_set_states(character)[set];
    if (weight != state->final_weight)
        sn_post_weight_change(character, set, weight);
    state->final_weight = weight;
}

static void shut(SinewCharacter *character, int set) {
    SetState *state = &sn_set_states(character)[set];
    set_final_weight(character, set, 0);
    state->active = state->enabled = state->level = state->unsmoothed = 0;
    state->gate = -1;
    if (character->rig->sets[set].setup.clear_targets != 0)
        sn_clear_set_targets(character, set);
    sn_post_event(character, SINEW_EVENT_DISABLED, set);
}

void sn_switch_set(SinewCharacter *character, int set, SinewSwitch change) {
    SetState *state = &sn_set_states(character)[set];
    float enabled = change == SINEW_ENABLE || change == SINEW_ENABLE_NOW;
    if (change == SINEW_KEEP || (enabled == 0 && state->active == 0))
        return;
    if (change == SINEW_DISABLE_NOW) {
        shut(character, set);
        return;
    }
    if (enabled != state->enabled) {
        state->active = 1;
        state->enabled = enabled;
        state->from = state->level;
        state->elapsed = 0;
        if (enabled != 0)
            sn_post_event(character, SINEW_EVENT_ENABLED, set);
    }
    if (change == SINEW_ENABLE_NOW && state->level != 1)
        state->level = state->from = state->unsmoothed = 1;
}

/* The share of a fade that is done. A curve that falls is taken for the weight that is left. */
static float fade_share(const Curve *curve, float time) {
    float share = sn_curve_at(curve, time);
    return f_saturate(sn_curve_at(curve, 0) > sn_curve_at(curve, 1) ? 1 - share : share);
}

static float fade_duration(const SetState *state) {
    return state->enabled != 0 ? state->enable_time * (1 - state->from) : state->disable_time * state->from;
}

/* A fade that starts midway plays its whole curve over the way that is left, so that it never jumps. */
static void advance_fade(const SetSetup *setup, SetState *state, float seconds) {
    float duration = fade_duration(state);
    if (duration == 0) {
        state->level = state->enabled;
        return;
    }
    state->elapsed += seconds;
    /* A sum of frame times may round to just short of the whole. */
    if (state->elapsed >= duration * (1 - 1e-5f)) {
        state->level = state->from = state->enabled;
        return;
    }
    const Curve *curve = state->enabled != 0 ? &setup->enter_curve : &setup->exit_curve;
    state->level = f_lerp(state->from, state->enabled, fade_share(curve, state->elapsed / duration));
}

/* The set's weight, the global one and the gates. */
static float gated_weight(const SinewCharacter *character, int id, SetState *state) {
    const Set *set = &character->rig->sets[id];
    float weight = state->weight * character->weight, least = 1;
    state->gate = -1;
    for (int i = 0; i < set->gate_count && weight >= NO_WEIGHT; i++) {
        float value = sn_gate_value(&set->gates[i], character, id);
        weight *= value;
        if (value < least) {
            least = value;
            state->gate = (float)i;
        }
    }
    return weight >= NO_WEIGHT ? weight : 0;
}

/* Exact for a goal that moves evenly from `start` to `end`, so the frame rate does not matter. `span` is the
 * frame's length in time constants. */
static float chase(float weight, float start, float end, float span) {
    if (!(span > 0))
        return weight;
    float closed = f_approach(span);
    weight += (start - weight) * closed + (end - start) * (1 - closed / span);
    return start == end && f_abs(end - weight) < SETTLED ? end : f_saturate(weight);
}

static void advance_set(SinewCharacter *character, int id, float delta_time) {
    SetState *state = &sn_set_states(character)[id];
    float before = fade_duration(state) == 0 ? state->enabled : state->level;
    advance_fade(&character->rig->sets[id].setup, state, delta_time);
    float weight = gated_weight(character, id, state), goal = weight * state->level;
    if (state->lerp_weight > 0 && state->unsmoothed == 0)
        goal = chase(state->final_weight, weight * before, goal, state->lerp_weight * delta_time);
    state->unsmoothed = 0;
    set_final_weight(character, id, goal);
    if (state->enabled == 0 && state->level == 0 && goal == 0)
        shut(character, id);
}

/* Fully on, with nothing that could change its weight: the usual case in a crowd. */
static bool is_steady(const SinewCharacter *character, int id, const SetState *state) {
    return state->enabled == 1 && state->level == 1 && fade_duration(state) == 0 && state->unsmoothed == 0 &&
           state->gate == -1 && character->rig->sets[id].gate_count == 0 &&
           state->final_weight >= NO_WEIGHT && state->final_weight == state->weight * character->weight;
}

static void place_aims(SinewCharacter *character) {
    float distance = AIM_DISTANCE * character->rig->size * character->root.scale;
    for (int id = 0; id < character->rig->targets.count; id++) {
        Target *target = &sn_targets(character)[id];
        if (target->is_aim)
            target->position = point_add(character->root.position, v3_scale(target->aim, distance));
    }
}

void sn_advance_sets(SinewCharacter *character, float delta_time) {
    if (character->has_aims)
        place_aims(character);
    SetState *states = sn_set_states(character);
    for (int id = 0; id < character->rig->set_count; id++) {
        if (states[id].active != 0 && !is_steady(character, id, &states[id]))
            advance_set(character, id, f_max(delta_time - states[id].spent, 0));
        states[id].spent = 0;
    }
}

void sn_advance_fades_early(SinewCharacter *character, float seconds) {
    SetState *states = sn_set_states(character);
    for (int id = 0; id < character->rig->set_count; id++) {
        if (seconds <= states[id].spent)
            continue;
        if (states[id].active != 0)
            advance_set(character, id, seconds - states[id].spent);
        states[id].spent = seconds;
    }
}

void sn_processor_weights(const Processor *processor, SinewCharacter *const *characters, int count,
                          float *restrict weights) {
    const SinewRig *rig = characters[0]->rig;
    size_t set_at = rig->sets_at + (size_t)processor->set * sizeof(SetState);
    for (int i = 0; i < count; i++) {
        const SetState *set = sn_character_at(characters[i], set_at);
        const ProcessorState *state = sn_processor_state(characters[i], processor);
        weights[i] = set->final_weight * (state->active * state->weight);
    }
    for (int i = 0; i < count && processor->common.parameter >= 0; i++)
        weights[i] *= f_saturate(sn_parameters(characters[i])[processor->common.parameter]);
    for (int needed = 0; needed < processor->needed_targets.count; needed++) {
        TargetPlaces places = sn_target_places(rig, processor->set, processor->needed_targets.items[needed]);
        for (int i = 0; i < count; i++)
            weights[i] = sn_target_at(characters[i], places)->present ? weights[i] : 0;
    }
}
