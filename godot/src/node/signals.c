/* A character's events as signals. */
#include "node/modifier.h"

#define SET_NAME \
    { "name", TYPE(STRING) }

const Method modifier_signals[] = {
    {"footfall",
     .parameters = {{"leg", TYPE(STRING)},
                    {"position", TYPE(VECTOR3)},
                    {"normal", TYPE(VECTOR3)},
                    {"collider", TYPE(OBJECT)}},
     .help = "A foot has come down. The collider is null on a level floor."},
    {"took_off", .parameters = {{"speed", TYPE(FLOAT)}},
     .help = "The walker jumps at this speed upwards, or starts to fall."},
    {"landed", .parameters = {{"speed", TYPE(FLOAT)}}, .help = "The walker lands, at this speed downwards."},
    {"arrived", .help = "The walker has come to stand at its point, its goal or the end of its path."},
    {"blocked", .help = "The walker wants to go on, and finds no way."},
    {"set_enabled", .parameters = {SET_NAME}, .help = "A set starts to fade in."},
    {"set_disabled", .parameters = {SET_NAME}, .help = "A set has finished fading out."},
    {"set_weight_changed", .parameters = {SET_NAME, {"weight", TYPE(FLOAT)}},
     .help = "A set's final weight has changed."},
    {0}};

static bool is_heard(const Modifier *modifier, const char *name) {
    return !gd.in_editor && as_bool(CALL(v_object(modifier->self), "has_connections", v_text(name)));
}

void signal_emit(const Modifier *modifier, const char *name, const Var *arguments, int count) {
    if (!is_heard(modifier, name))
        return;
    Var words[2 + MOST_PARAMETERS] = {v_text("emit_signal"), v_text(name)};
    for (int i = 0; i < count; i++)
        words[2 + i] = arguments[i];
    call_with(v_object(modifier->self), "call_deferred", words, 2 + count);
}

static void emit_event(const Modifier *modifier, const SinewEventInfo *info) {
    const SinewEvent *event = &info->event;
    const Blueprint *blueprint = modifier->blueprint;
    switch (event->type) {
    case SINEW_EVENT_FOOTFALL:
        if (is_heard(modifier, "footfall"))
            signal_emit(modifier, "footfall",
                        (Var[]){v_text(catalogue_part(&blueprint->catalogue, event->source, event->leg)),
                                v_point(event->point), v_vec3(event->normal),
                                v_object(ground_collider(event->surface))},
                        4);
        break;
    case SINEW_EVENT_TAKEOFF:
    case SINEW_EVENT_LANDING:
        signal_emit(modifier, event->type == SINEW_EVENT_TAKEOFF ? "took_off" : "landed",
                    (Var[]){v_float(info->speed)}, 1);
        break;
    case SINEW_EVENT_ENABLED:
    case SINEW_EVENT_DISABLED:
        signal_emit(modifier, event->type == SINEW_EVENT_ENABLED ? "set_enabled" : "set_disabled",
                    (Var[]){v_text(sinew_rig_name(blueprint->rig, SINEW_SET, event->source))}, 1);
        break;
    case SINEW_EVENT_WEIGHT_CHANGED:
        signal_emit(
            modifier, "set_weight_changed",
            (Var[]){v_text(sinew_rig_name(blueprint->rig, SINEW_SET, event->source)), v_float(event->weight)},
            2);
        break;
    default: /* of footfalls and routes with set times, which the node never asks for */
        break;
    }
}

void signals_poll(Modifier *modifier) {
    for (SinewEventInfo info = {sizeof info};
         sinew_character_next_event(modifier->character, &info, NULL) > 0;)
        emit_event(modifier, &info);
    int walker = modifier->blueprint->walker.processor;
    SinewBody body = {sizeof body};
    bool blocked = walker >= 0 && sinew_walker_body(modifier->character, walker, &body, NULL) && body.blocked;
    if (blocked && !modifier->errand.blocked)
        signal_emit(modifier, "blocked", NULL, 0);
    modifier->errand.blocked = blocked;
}
