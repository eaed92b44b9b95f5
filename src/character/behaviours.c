/* Firing actions as the host's animation graph moves through its states. */
#include "base/hash.h"
#include "character/actions.h"
#include "character/weights.h"
#include "math/float_mode.h"
#include "processor/names.h"

#include <string.h>

#define MOST_LOOPS 1e12

/* A layer's move since the last call. */
typedef struct Move {
    SinewCharacter *character;
    Playhead from, to;
    bool changed; /* the state is another */
    bool rewound; /* the state is the same, and its time went back */
} Move;

/* Ranges close before any opens, so that one which follows another on the same set wins. */
typedef enum Pass { PASS_CHECK, PASS_CLOSE, PASS_LEAVE, PASS_ENTER, PASS_OPEN, PASS_COUNT } Pass;

static uint64_t state_hash(const char *state) {
    return state ? sn_hash(SN_HASH_START, state, strlen(state)) | 1 : 0;
}

static bool check_curve(const SinewBehaviour *behaviour, const SinewRig *rig, SinewError *error) {
    if (sinew_rig_find(rig, SINEW_PARAMETER, behaviour->parameter, error) < 0)
        return false;
    bool valid = behaviour->curve && behaviour->point_count > 0;
    for (int i = 0; valid && i < behaviour->point_count; i++) {
        const float *point = behaviour->curve + 2 * (size_t)i;
        valid = f_abs(point[0]) <= SN_HUGE && f_abs(point[1]) <= SN_HUGE && (i == 0 || point[0] > point[-2]);
    }
    return valid || sn_fail(error, SINEW_ERROR_INPUT, "its curve needs finite points, from left to right");
}

static bool check_behaviour(const SinewBehaviour *behaviour, const SinewRig *rig, SinewError *error) {
    SinewAction action;
    if (!behaviour->state || (unsigned)behaviour->trigger > SINEW_ON_CURVE)
        return sn_fail(error, SINEW_ERROR_INPUT, "it needs a state and a trigger");
    if (behaviour->trigger == SINEW_ON_CURVE)
        return check_curve(behaviour, rig, error);
    if (behaviour->trigger == SINEW_ON_TIME &&
        (f_saturate(behaviour->from) != behaviour->from || f_saturate(behaviour->to) != behaviour->to))
        return sn_fail(error, SINEW_ERROR_INPUT, "from and to are shares of a loop, from 0 to 1");
    return sn_action_read(&action, behaviour->action, rig, error);
}

/* How often a range has opened and closed by some time, each but for the same constant. */
static double openings(const SinewBehaviour *behaviour, double time) {
    return floor(time - behaviour->from + 1e-7);
}

static double closings(const SinewBehaviour *behaviour, double time) {
    return floor(time - behaviour->to + 1e-7) - (behaviour->to < behaviour->from);
}

static bool is_open(const SinewBehaviour *behaviour, double time) {
    return openings(behaviour, time) > closings(behaviour, time);
}

static void open_range(SinewCharacter *character, const SinewAction *action) {
    for (const char *rest = action->sets; rest && action->change != SINEW_KEEP;) {
        SetState *state = &sn_set_states(character)[sn_take_set(character->rig, &rest, NULL)];
        state->before_behaviour = state->enabled;
    }
    sn_action_run(character, action);
}

static void close_range(SinewCharacter *character, const SinewAction *action) {
    bool now = action->change >= SINEW_ENABLE_NOW;
    for (const char *rest = action->sets; rest && action->change != SINEW_KEEP;) {
        int set = sn_take_set(character->rig, &rest, NULL);
        if (sn_set_states(character)[set].before_behaviour != 0)
            sn_switch_set(character, set, now ? SINEW_ENABLE_NOW : SINEW_ENABLE);
        else
            sn_switch_set(character, set, now ? SINEW_DISABLE_NOW : SINEW_DISABLE);
    }
}

static void run_range(const Move *move, const SinewBehaviour *behaviour, const SinewAction *action,
                      Pass pass) {
    uint64_t state = state_hash(behaviour->state);
    double before = move->from.time, after = move->to.time;
    if (move->rewound)
        before -= floor(before) - floor(after) + (before - floor(before) > after - floor(after));
    bool stays = !move->changed && state == move->to.state;
    if (pass == PASS_CLOSE && state == move->from.state && is_open(behaviour, before) &&
        (!stays || closings(behaviour, after) > closings(behaviour, before)))
        close_range(move->character, action);
    if (pass != PASS_OPEN || state != move->to.state)
        return;
    if (stays ? openings(behaviour, after) > openings(behaviour, before) : is_open(behaviour, after)) {
        /* A range that falls between two frames still fires. */
        open_range(move->character, action);
        if (!is_open(behaviour, after))
            close_range(move->character, action);
    }
}

static void run_curve(const Move *move, const SinewBehaviour *behaviour, Pass pass) {
    uint64_t state = state_hash(behaviour->state);
    float *value = &sn_parameters(
        move->character)[sn_name_index(&move->character->rig->parameters, behaviour->parameter)];
    Curve curve = {CURVE_POINTS, behaviour->point_count, (float(*)[2])behaviour->curve};
    if (pass == PASS_LEAVE && move->changed && state == move->from.state)
        *value = 0;
    if (pass == PASS_ENTER && state == move->to.state)
        *value = sn_curve_at(&curve, (float)(move->to.time - floor(move->to.time)));
}

static void run_behaviour(const Move *move, const SinewBehaviour *behaviour, Pass pass) {
    uint64_t state = state_hash(behaviour->state);
    SinewAction action;
    if (state != move->from.state && state != move->to.state)
        return;
    if (behaviour->trigger == SINEW_ON_CURVE) {
        run_curve(move, behaviour, pass);
        return;
    }
    sn_action_read(&action, behaviour->action, move->character->rig, NULL);
    bool left = pass == PASS_LEAVE && state == move->from.state,
         entered = pass == PASS_ENTER && state == move->to.state;
    if (behaviour->trigger == SINEW_ON_TIME)
        run_range(move, behaviour, &action, pass);
    else if (move->changed && (behaviour->trigger == SINEW_ON_EXIT ? left : entered))
        sn_action_run(move->character, &action);
}

static bool run_passes(const Move *move, const SinewBehaviour *behaviours, int count, SinewError *error) {
    for (int pass = PASS_CHECK; pass < PASS_COUNT; pass++) {
        for (int i = 0; i < count; i++) {
            SinewBehaviour behaviour = {0};
            memcpy(&behaviour, (const char *)behaviours + (size_t)i * behaviours->size, behaviours->size);
            if (pass != PASS_CHECK)
                run_behaviour(move, &behaviour, (Pass)pass);
            else if (!check_behaviour(&behaviour, move->character->rig, error))
                return sn_error_prefix(error, "behaviour %d", i);
        }
    }
    return true;
}

bool sinew_character_play(SinewCharacter *character, int layer, const char *state, double time,
                          const SinewBehaviour *behaviours, int count, SinewError *error) {
    SinewBehaviour first;
    if (layer < 0 || layer >= SINEW_MAX_LAYERS)
        return sn_fail(error, SINEW_ERROR_INPUT, "layer must be from 0 to %d, not %d", SINEW_MAX_LAYERS - 1,
                       layer);
    if (!(time >= 0 && time <= MOST_LOOPS))
        return sn_fail(error, SINEW_ERROR_INPUT, "the time of a state must be from 0 to 1e12 loops");
    if (count > 0 && !sn_read_sized(&first, sizeof first, behaviours, SN_SIZE_THROUGH(SinewBehaviour, curve),
                                    "SinewBehaviour", error))
        return false;
    Playhead *playhead = (Playhead *)sn_character_at(character, character->rig->playheads_at) + layer;
    Move move = {character, *playhead, {time, state_hash(state)}};
    move.changed = move.from.state != move.to.state;
    move.rewound = !move.changed && time < move.from.time;
    FloatMode host = sn_float_mode_enter();
    bool ran = run_passes(&move, behaviours, count, error);
    sn_float_mode_leave(host);
    if (ran)
        *playhead = move.to;
    return ran;
}
