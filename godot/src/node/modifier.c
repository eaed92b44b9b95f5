/* A modifier's life, and what the engine tells it. */
#include "node/modifier.h"

#include <stdlib.h>

enum {
    NOTIFICATION_ENTER_TREE = 10,
    NOTIFICATION_EXIT_TREE = 11,
    NOTIFICATION_PARENTED = 18,
    NOTIFICATION_UNPARENTED = 19
};

static void *create(Object object) {
    Modifier *modifier = allocate(1, sizeof *modifier);
    *modifier = (Modifier){object, .stale = true, .errand.footing = 1, .turn.slot = -1};
    keep(&modifier->settings, v_new(TYPE(DICTIONARY)));
    keep(&modifier->parameters, v_new(TYPE(DICTIONARY)));
    keep(&modifier->targets, v_new(TYPE(DICTIONARY)));
    keep(&modifier->followers, v_new(TYPE(DICTIONARY)));
    properties_start(modifier);
    return modifier;
}

static void destroy(void *instance) {
    Modifier *modifier = instance;
    batch_leave(modifier);
    rigging_release(modifier);
    probe_release(&modifier->probe);
    Var *dictionaries[] = {&modifier->settings, &modifier->parameters, &modifier->targets,
                           &modifier->followers};
    for (int i = 0; i < COUNT(dictionaries); i++)
        keep(dictionaries[i], NIL);
    for (int i = 0; i < PROPERTY_COUNT; i++)
        keep(&modifier->properties[i], NIL);
    for (int i = 0; i < FAULT_COUNT; i++)
        keep(&modifier->faults[i], NIL);
    free(modifier->route);
    free(modifier);
}

/* `verb` is "connect" or "disconnect". */
static void watch_skeleton(const Modifier *modifier, const char *verb) {
    static const char *const signals[] = {"rest_updated", "child_order_changed"};
    Var parent = v_object(parent_of(modifier->self));
    for (int i = 0; i < COUNT(signals) && is_a(parent, "Skeleton3D"); i++)
        CALL(parent, verb, v_text(signals[i]), v_callable(modifier->self, "_skeleton_edited"));
}

static void notify(void *instance, int32_t what, GDExtensionBool reversed) {
    (void)reversed;
    Modifier *modifier = instance;
    size_t mark = pool_mark();
    if (what == NOTIFICATION_ENTER_TREE) {
        modifier->inside = modifier->stale = true;
        modifier->turn.entered = (uint64_t)invoke_int(gd.get_physics_frames, gd.engine);
        watch_skeleton(modifier, "connect");
        /* No skeleton will call it, so this is the only time to say so. */
        if (!is_a(v_object(parent_of(modifier->self)), "Skeleton3D"))
            rigging_refresh(modifier);
    } else if (what == NOTIFICATION_EXIT_TREE) {
        modifier->inside = false;
        watch_skeleton(modifier, "disconnect");
        batch_leave(modifier);
    } else if (what == NOTIFICATION_PARENTED || what == NOTIFICATION_UNPARENTED) {
        modifier->stale = true;
    }
    pool_release(mark);
}

static void process(void *modifier, const GDExtensionConstTypePtr *arguments, void *result) {
    (void)result;
    batch_process(modifier, *(const double *)arguments[0]);
}

static void list_warnings(void *modifier, const GDExtensionConstTypePtr *arguments, void *result) {
    (void)arguments;
    rigging_refresh(modifier);
    /* SkeletonModifier3D says so itself when it has no skeleton. */
    give_result(result, TYPE(PACKED_STRING_ARRAY),
                ((Modifier *)modifier)->skeleton ? faults_list(modifier) : NIL);
}

Var node_at(const Modifier *modifier, Var path, const char *class) {
    bool reachable = as_bool(path) && (modifier->inside || !as_bool(ask(path, "is_absolute")));
    Var node = reachable ? CALL(v_object(modifier->self), "get_node_or_null", path) : NIL;
    return is_a(node, class) ? node : NIL;
}

bool previews(const Modifier *modifier, Preview preview) {
    return gd.in_editor && as_int(modifier->properties[PREVIEW]) == preview;
}

Class modifier_class = {
    "SinewModifier3D",
    "SkeletonModifier3D",
    "Makes its parent [Skeleton3D] walk, reach, look and swing. With nothing set it finds the legs and "
    "springs from "
    "the bones and the skin, and [method walk_to] takes the model over the physics world's ground.",
    create,
    destroy,
    modifier_methods,
    modifier_signals,
    (const Override[]){
        {"_process_modification_with_delta", process}, {"_get_configuration_warnings", list_warnings}, {0}},
    modifier_properties,
    property_get,
    property_set,
    {.notification_func = notify}};
