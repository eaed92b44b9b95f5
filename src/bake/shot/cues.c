#include "bake/shot/cues.h"

#include "character/actions.h"
#include "character/weights.h"

#include <stdlib.h>
#include <string.h>

#define ACTION_KEYS "enable", "disable", "sets", "instant", "targets", "clear_targets"
#define MOST_ACTIONS 3 /* of one event: one for each of "disable", "enable" and "sets" */
#define MOST_BEHAVIOURS 1024

typedef struct Reading {
    Cues *cues;
    const SinewRig *rig;
    Arena *arena;
    SinewError *error;
} Reading;

bool sn_keys_have_labels(const Value *keys) {
    SN_EACH (key, keys) {
        const Value *value = sn_value_get(key, "value");
        if (value && value->kind == VALUE_TEXT)
            return true;
    }
    return false;
}

bool sn_read_key_label(const Value *field, double values[4], const void *context, SinewError *error) {
    if (field->kind != VALUE_TEXT)
        return sn_read_key_number(field, values, context, error);
    char *end;
    strtod(field->text, &end);
    if (field->text[0] && strchr("+-.0123456789", field->text[0]) && !*end)
        return sn_value_fail(field, error, "\"%s\" must be one number, without quotes, or a word",
                             field->key);
    values[0] = (double)sinew_label(field->text);
    return true;
}

/* Leaves `value` alone when the object lacks the key. */
static bool read_number(const Reading *reading, const Value *object, const char *key, double low, double high,
                        double *value) {
    const Value *given = sn_value_get(object, key);
    if (!given)
        return true;
    if (!sn_value_expect(given, VALUE_NUMBER, key, reading->error))
        return false;
    *value = given->number;
    return (*value >= low && *value <= high) ||
           sn_value_fail(given, reading->error, "%s must be from %g to %g", key, low, high);
}

static bool read_flag(const Reading *reading, const Value *object, const char *key, bool *flag) {
    const Value *given = sn_value_get(object, key);
    *flag = given && given->number != 0;
    return !given || sn_value_expect(given, VALUE_BOOL, key, reading->error);
}

static bool read_time(const Reading *reading, const Value *object, const char *what, const char *const *keys,
                      double *time) {
    if (!sn_value_expect(object, VALUE_OBJECT, what, reading->error) ||
        !sn_value_check_keys(object, keys, reading->error))
        return false;
    if (!sn_value_get(object, "time"))
        return sn_value_fail(object, reading->error, "%s needs a \"time\" in seconds", what);
    if (!read_number(reading, object, "time", -1e15, 1e15, time))
        return false;
    if (*time > reading->cues->end)
        reading->cues->end = *time;
    return true;
}

static bool read_handover(const Reading *reading, const Value *item, SinewHandover *handover) {
    SinewError *error = reading->error;
    if (item->kind == VALUE_NULL)
        return handover->clear = true;
    if (!sn_value_expect(item, VALUE_OBJECT, "a target", error) ||
        !sn_value_check_keys(item, (const char *const[]){"position", "rotation", NULL}, error))
        return false;
    const Value *position = sn_value_get(item, "position"), *rotation = sn_value_get(item, "rotation");
    double p[4], r[4] = {0};
    if (!position)
        return sn_value_fail(item, error, "this target needs a \"position\"; null in its place clears it");
    if (!sn_read_key_position(position, p, NULL, error) ||
        (rotation && !sn_read_key_rotation(rotation, r, NULL, error)))
        return false;
    handover->position = (SinewPoint){p[0], p[1], p[2]};
    handover->rotation = (Quat){(float)r[0], (float)r[1], (float)r[2], (float)r[3]};
    return true;
}

/* An object gives them by name, and a list by index. */
static bool read_handovers(const Reading *reading, const Value *targets, SinewAction *action) {
    if (!targets)
        return true;
    if (targets->kind != VALUE_LIST && !sn_value_expect(targets, VALUE_OBJECT, "targets", reading->error))
        return false;
    SinewHandover *handovers = SN_NEW(reading->arena, SinewHandover, targets->count);
    if (!handovers)
        return sn_fail_memory(reading->error);
    action->targets = handovers;
    SN_EACH (item, targets) {
        SinewHandover *handover = &handovers[action->target_count];
        *handover = (SinewHandover){targets->kind == VALUE_OBJECT ? item->key : NULL, action->target_count++};
        if (!read_handover(reading, item, handover))
            return false;
    }
    return true;
}

/* A name, several with commas, or a list of names. */
static bool read_set_names(const Reading *reading, const Value *names, const char **sets) {
    if (names->kind != VALUE_LIST) {
        *sets = names->text;
        return sn_value_expect(names, VALUE_TEXT, names->key, reading->error);
    }
    size_t size = 1, used = 0;
    SN_EACH (name, names) {
        if (!sn_value_expect(name, VALUE_TEXT, "the name of a set", reading->error))
            return false;
        size += strlen(name->text) + 1;
    }
    char *joined = SN_NEW(reading->arena, char, size);
    if (!joined)
        return sn_fail_memory(reading->error);
    SN_EACH (name, names) {
        memcpy(joined + used, name->text, strlen(name->text));
        used += strlen(name->text);
        joined[used++] = name->next ? ',' : 0;
    }
    *sets = joined;
    return true;
}

/* Returns how many actions the object holds, or -1. Its targets go with the last. */
static int read_actions(const Reading *reading, const Value *object, SinewAction actions[MOST_ACTIONS]) {
    static const char *const keys[] = {"disable", "enable", "sets"};
    static const SinewSwitch changes[][2] = {
        {SINEW_DISABLE, SINEW_DISABLE_NOW}, {SINEW_ENABLE, SINEW_ENABLE_NOW}, {SINEW_KEEP, SINEW_KEEP}};
    bool instant;
    int count = 0;
    if (!read_flag(reading, object, "instant", &instant))
        return -1;
    actions[0] = (SinewAction){sizeof(SinewAction)};
    for (int i = 0; i < MOST_ACTIONS; i++) {
        const Value *names = sn_value_get(object, keys[i]);
        if (names)
            actions[count] = (SinewAction){sizeof(SinewAction), .change = changes[i][instant]};
        if (names && !read_set_names(reading, names, &actions[count++].sets))
            return -1;
    }
    count = i_max(count, 1);
    SinewAction *last = &actions[count - 1], checked;
    bool valid = read_flag(reading, object, "clear_targets", &last->clear_targets) &&
                 read_handovers(reading, sn_value_get(object, "targets"), last);
    if (valid && last->change == SINEW_KEEP && !last->clear_targets && !last->targets)
        valid =
            sn_value_fail(object, reading->error,
                          "this does nothing; add \"enable\", \"disable\", \"targets\" or \"clear_targets\"");
    for (int i = 0; i < count && valid; i++)
        valid = sn_action_read(&checked, &actions[i], reading->rig, reading->error) ||
                sn_value_locate(object, reading->error);
    return valid ? count : -1;
}

/* A merge sort, since events at one time must keep their order. */
static void sort_events(TimedAction *events, TimedAction *spare, int count) {
    int half = count / 2;
    if (half == 0)
        return;
    sort_events(events, spare, half);
    sort_events(events + half, spare, count - half);
    memcpy(spare, events, (size_t)half * sizeof *spare);
    for (int left = 0, right = half, to = 0; left < half; to++)
        events[to] = right < count && events[right].time < spare[left].time ? events[right++] : spare[left++];
}

static bool read_events(const Reading *reading, const Value *events) {
    Cues *cues = reading->cues;
    cues->events =
        sn_arena_allocate(reading->arena, (size_t)events->count, MOST_ACTIONS * sizeof(TimedAction));
    if (!cues->events)
        return sn_fail_memory(reading->error);
    SN_EACH (event, events) {
        SinewAction actions[MOST_ACTIONS];
        double time = 0;
        int count =
            read_time(reading, event, "an event", (const char *const[]){"time", ACTION_KEYS, NULL}, &time)
                ? read_actions(reading, event, actions)
                : -1;
        if (count < 0)
            return false;
        for (int i = 0; i < count; i++)
            cues->events[cues->event_count++] = (TimedAction){time, actions[i]};
    }
    TimedAction *spare = SN_NEW(reading->arena, TimedAction, cues->event_count / 2);
    if (spare)
        sort_events(cues->events, spare, cues->event_count);
    return spare || sn_fail_memory(reading->error);
}

static bool read_curve(const Reading *reading, const Value *object, SinewBehaviour *behaviour) {
    enum { SAMPLES = 33 };
    const Value *given = sn_value_get(object, "curve");
    Curve curve;
    behaviour->parameter = sn_value_get_text(object, "parameter", NULL);
    if (!sn_value_check_keys(object, (const char *const[]){"state", "on", "parameter", "curve", NULL},
                             reading->error))
        return false;
    if (!given || !behaviour->parameter)
        return sn_value_fail(object, reading->error,
                             "this behaviour needs a \"parameter\" in quotes, and a \"curve\"");
    if (sinew_rig_find(reading->rig, SINEW_PARAMETER, behaviour->parameter, reading->error) < 0)
        return sn_value_locate(object, reading->error);
    if (!sn_curve_read(&curve, given, "curve", reading->arena, reading->error))
        return false;
    float(*points)[2] =
        curve.points ? curve.points : sn_arena_allocate(reading->arena, SAMPLES, sizeof *points);
    if (!points)
        return sn_fail_memory(reading->error);
    for (int i = 0; i < SAMPLES && !curve.points; i++) {
        points[i][0] = (float)i / (SAMPLES - 1);
        points[i][1] = sn_curve_at(&curve, points[i][0]);
    }
    behaviour->curve = (const float *)points;
    behaviour->point_count = curve.points ? curve.count : SAMPLES;
    return true;
}

static bool check_state(const Reading *reading, const Value *object, const char *name) {
    const Cues *cues = reading->cues;
    for (int i = 0; i < cues->state_count && name; i++) {
        if (cues->states[i].name && strcmp(cues->states[i].name, name) == 0)
            return true;
    }
    if (!name)
        return sn_value_fail(object, reading->error, "a behaviour needs a \"state\" in quotes");
    return sn_value_fail(object, reading->error,
                         "the shot is never in state \"%s\"; name its \"clip\", or one of its \"states\"",
                         name);
}

static bool read_behaviour(const Reading *reading, const Value *object) {
    static const Setting on = {.name = "on", CHOICE(0, "enter|exit|time|curve")};
    Cues *cues = reading->cues;
    if (!sn_value_expect(object, VALUE_OBJECT, "a behaviour", reading->error))
        return false;
    const Value *given = sn_value_get(object, "on");
    float trigger = sn_value_get(object, "curve")                                ? SINEW_ON_CURVE
                    : sn_value_get(object, "from") || sn_value_get(object, "to") ? SINEW_ON_TIME
                                                                                 : SINEW_ON_ENTER;
    SinewBehaviour behaviour = {sizeof behaviour, sn_value_get_text(object, "state", NULL)};
    if (!check_state(reading, object, behaviour.state) ||
        (given && !sn_setting_read_floats(&on, given, &trigger, reading->error)))
        return false;
    behaviour.trigger = (SinewTrigger)trigger;
    if (behaviour.trigger == SINEW_ON_CURVE) {
        cues->behaviours[cues->behaviour_count] = behaviour;
        return read_curve(reading, object, &cues->behaviours[cues->behaviour_count++]);
    }
    const char *const keys[] = {"from", "to", "state", "on", ACTION_KEYS, NULL};
    double from = 0, to = 1;
    SinewAction *actions = SN_NEW(reading->arena, SinewAction, MOST_ACTIONS);
    if (!actions)
        return sn_fail_memory(reading->error);
    if (!sn_value_check_keys(object, keys + (behaviour.trigger == SINEW_ON_TIME ? 0 : 2), reading->error) ||
        !read_number(reading, object, "from", 0, 1, &from) || !read_number(reading, object, "to", 0, 1, &to))
        return false;
    behaviour.from = (float)from;
    behaviour.to = (float)to;
    int count = read_actions(reading, object, actions);
    for (int i = 0; i < count; i++) {
        behaviour.action = &actions[i];
        cues->behaviours[cues->behaviour_count++] = behaviour;
    }
    return count > 0;
}

static bool read_behaviours(const Reading *reading, const Value *behaviours) {
    if (behaviours->count > MOST_BEHAVIOURS) {
        sn_fail(reading->error, SINEW_ERROR_LIMIT, "the shot has more than %d behaviours", MOST_BEHAVIOURS);
        return sn_value_locate(behaviours, reading->error);
    }
    reading->cues->behaviours = SN_NEW(reading->arena, SinewBehaviour, behaviours->count * MOST_ACTIONS);
    if (!reading->cues->behaviours)
        return sn_fail_memory(reading->error);
    SN_EACH (behaviour, behaviours) {
        if (!read_behaviour(reading, behaviour))
            return false;
    }
    return true;
}

/* The shot's clip is the state until the first that is listed. */
static bool read_states(const Reading *reading, const Value *states, const char *clip) {
    Cues *cues = reading->cues;
    cues->states = SN_NEW(reading->arena, TimedState, 1 + (states ? states->count : 0));
    if (!cues->states)
        return sn_fail_memory(reading->error);
    cues->states[cues->state_count++].name = clip;
    SN_EACH (item, states) {
        TimedState *state = &cues->states[cues->state_count++];
        const Value *name = sn_value_get(item, "state");
        if (!read_time(reading, item, "a state", (const char *const[]){"time", "state", "length", NULL},
                       &state->time) ||
            !read_number(reading, item, "length", 1e-6, 1e9, &state->length))
            return false;
        if (!name || (name->kind != VALUE_TEXT && name->kind != VALUE_NULL))
            return sn_value_fail(item, reading->error,
                                 "this needs a \"state\": a name in quotes, or null for none");
        if (state->time < state[-1].time)
            return sn_value_fail(item, reading->error, "states must be in the order of their times, from 0");
        state->name = name->kind == VALUE_TEXT ? name->text : NULL;
    }
    return true;
}

static bool read_direction(const Value *field, double values[4], const void *context, SinewError *error) {
    (void)context;
    if (!sn_value_numbers(field, values, 3, "\"direction\"", error))
        return false;
    double length = sqrt(values[0] * values[0] + values[1] * values[1] + values[2] * values[2]);
    if (!(length > 0 && length < HUGE_VAL))
        return sn_value_fail(field, error, "\"direction\" must be finite and not zero");
    for (int i = 0; i < 3; i++)
        values[i] /= length;
    return true;
}

static bool read_weight(const Value *field, double values[4], const void *context, SinewError *error) {
    return sn_read_key_number(field, values, context, error) &&
           ((values[0] >= 0 && values[0] <= 1) ||
            sn_value_fail(field, error, "the global weight must be from 0 to 1"));
}

static bool read_track(const Reading *reading, Track *track, const Value *keys, const char *field,
                       TrackReader *reader) {
    if (!sn_track_check(keys, (const char *const[]){"time", field, NULL}, reading->error) ||
        !sn_track_read(track, keys, field, BLEND_LINEAR, reader, NULL, reading->arena, reading->error))
        return false;
    if (track->count > 0 && track->keys[track->count - 1].time > reading->cues->end)
        reading->cues->end = track->keys[track->count - 1].time;
    return true;
}

static bool read_aims(const Reading *reading, const Value *aims) {
    Cues *cues = reading->cues;
    if (!sn_value_expect(aims, VALUE_OBJECT, "aims", reading->error))
        return false;
    cues->aims = SN_NEW(reading->arena, AimTrack, aims->count);
    if (!cues->aims)
        return sn_fail_memory(reading->error);
    SN_EACH (keys, aims) {
        AimTrack *aim = &cues->aims[cues->aim_count++];
        aim->target = sinew_rig_find(reading->rig, SINEW_TARGET, keys->key, reading->error);
        if (aim->target < 0)
            return sn_value_locate(keys, reading->error);
        if (!read_track(reading, &aim->direction, keys, "direction", read_direction))
            return false;
    }
    return true;
}

static bool read_hit(const Reading *reading, const Value *item, TimedHit *hit) {
    SinewError *error = reading->error;
    if (!read_time(reading, item, "a hit", (const char *const[]){"time", "joint", "impulse", NULL},
                   &hit->time))
        return false;
    const char *joint = sn_value_get_text(item, "joint", NULL);
    const Value *impulse = sn_value_get(item, "impulse");
    double v[3];
    if (!joint || !impulse)
        return sn_value_fail(item, error, "a hit needs a \"joint\" in quotes, and an \"impulse\"");
    if (!sn_value_numbers(impulse, v, 3, "\"impulse\"", error))
        return false;
    hit->impulse = (SinewVec3){(float)v[0], (float)v[1], (float)v[2]};
    hit->joint = sinew_rig_find(reading->rig, SINEW_JOINT, joint, error);
    return hit->joint >= 0 || sn_value_locate(item, error);
}

static bool read_hits(const Reading *reading, const Value *hits) {
    Cues *cues = reading->cues;
    cues->hits = SN_NEW(reading->arena, TimedHit, hits->count);
    if (!cues->hits)
        return sn_fail_memory(reading->error);
    SN_EACH (item, hits) {
        TimedHit *hit = &cues->hits[cues->hit_count++];
        if (!read_hit(reading, item, hit))
            return false;
        if (hit > cues->hits && hit->time < hit[-1].time)
            return sn_value_fail(item, reading->error, "hits must be in the order of their times");
    }
    return true;
}

bool sn_cues_read(Cues *cues, const Value *shot, const SinewRig *rig, Arena *arena, SinewError *error) {
    *cues = (Cues){0};
    Reading reading = {cues, rig, arena, error};
    const Value *events = sn_value_get(shot, "events"), *behaviours = sn_value_get(shot, "behaviours");
    const Value *states = sn_value_get(shot, "states"), *aims = sn_value_get(shot, "aims"),
                *weight = sn_value_get(shot, "weight"), *hits = sn_value_get(shot, "hits");
    const Value *lists[] = {events, behaviours, states, hits};
    for (int i = 0; i < SN_COUNT(lists); i++) {
        if (lists[i] && !sn_value_expect(lists[i], VALUE_LIST, lists[i]->key, error))
            return false;
    }
    return read_states(&reading, states, sn_value_get_text(shot, "clip", NULL)) &&
           (!events || read_events(&reading, events)) &&
           (!behaviours || read_behaviours(&reading, behaviours)) && (!aims || read_aims(&reading, aims)) &&
           (!hits || read_hits(&reading, hits)) &&
           (!weight || read_track(&reading, &cues->weight, weight, "value", read_weight));
}

static bool play_state(const Cues *cues, SinewCharacter *character, double time, SinewError *error) {
    const TimedState *state = &cues->states[cues->state];
    double length = state->length > 0 ? state->length : cues->clip_length > 0 ? cues->clip_length : 1;
    double loops = time > state->time ? (time - state->time) / length : 0;
    return sinew_character_play(character, 0, state->name, loops, cues->behaviours, cues->behaviour_count,
                                error);
}

static bool apply_tracks(const Cues *cues, SinewCharacter *character, double time, SinewError *error) {
    double v[4];
    for (int i = 0; i < cues->aim_count; i++) {
        /* Half way between opposite keys there is no direction, and the last one holds. */
        if (sn_track_sample(&cues->aims[i].direction, time, v))
            sinew_character_set_aim(character, cues->aims[i].target,
                                    v3((float)v[0], (float)v[1], (float)v[2]), NULL);
    }
    return !sn_track_sample(&cues->weight, time, v) ||
           sinew_character_set_weight(character, f_saturate((float)v[0]), error);
}

bool sn_cues_apply(Cues *cues, SinewCharacter *character, double time, SinewError *error) {
    bool done = apply_tracks(cues, character, time, error);
    while (done) {
        double event = cues->next_event < cues->event_count ? cues->events[cues->next_event].time : HUGE_VAL;
        double state = cues->state + 1 < cues->state_count ? cues->states[cues->state + 1].time : HUGE_VAL;
        double next = event < state ? event : state;
        if (!sn_time_reached(time, next))
            break;
        sn_advance_fades_early(character, (float)((next < time ? next : time) - cues->now));
        cues->state += state <= event;
        done = state <= event
                   ? play_state(cues, character, next, error)
                   : sinew_character_act(character, &cues->events[cues->next_event++].action, error);
    }
    while (done && cues->next_hit < cues->hit_count &&
           sn_time_reached(time, cues->hits[cues->next_hit].time)) {
        const TimedHit *hit = &cues->hits[cues->next_hit++];
        done = sinew_character_hit(character, hit->joint, hit->impulse, error);
    }
    if (cues->behaviour_count > 0)
        sn_advance_fades_early(character, (float)(time - cues->now));
    cues->now = time;
    return done && (cues->behaviour_count == 0 || play_state(cues, character, time, error));
}
