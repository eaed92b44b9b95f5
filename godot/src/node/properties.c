/* The properties that every modifier has, whatever its rig. */
#include "node/modifier.h"

const Property modifier_properties[] = {
    [RIG] = {"rig", TYPE(OBJECT), HINT_RESOURCE, "SinewRig",
             "What the character can do. Without one, Sinew proposes a rig from the bones and the skin."},
    [LIBRARIES] =
        {"libraries", TYPE(ARRAY), HINT_ITEM_TYPE, "24/17:SinewRig",
         "More sets, such as those of [code]addons/sinew/humanoid.rig.json[/code]. To change the list, "
         "assign another."},
    [LEGS] = {"legs", TYPE(INT), HINT_ENUM, "Walker,Foot Placement,Untouched",
              "What a proposed rig does with the legs: makes their steps, fits an animation's steps to the "
              "ground, "
              "or leaves them."},
    [STYLES] =
        {"styles", TYPE(PACKED_STRING_ARRAY), HINT_NONE, "",
         "The model's animations to move as, or [code]auto[/code] for all that are cycles. Without any, the "
         "walker uses its own gaits."},
    [AIR_STYLE] = {"air_style", TYPE(STRING), HINT_NONE, "",
                   "An animation that loops while it jumps or falls."},
    [COLLISION_MASK] =
        {"collision_mask", TYPE(INT), HINT_PHYSICS_LAYERS, "",
         "The layers that are ground. The character's own bodies never are. With none, it walks on "
         "a level floor."},
    [PREVIEW] =
        {"preview", TYPE(INT), HINT_ENUM, "Off,Stand,Walk",
         "What it does in the editor. It walks along its path, to its goal, or else in a circle, and no "
         "node moves."},
    [GOAL] = {"goal", TYPE(NODE_PATH), HINT_NODE_TYPES, "Node3D", "A node to walk to, wherever it goes.",
              "Steering"},
    [FOLLOW_PATH] = {"follow_path", TYPE(NODE_PATH), HINT_NODE_TYPES, "Path3D",
                     "A path to walk along, from its first point. It goes round and round a closed one."},
    [NAVIGATION_AGENT] =
        {"navigation_agent", TYPE(NODE_PATH), HINT_NODE_TYPES, "NavigationAgent3D",
         "Finds the way round things for [method walk_to] and [member goal]. Make it a child of "
         "the model."},
    [VELOCITY] = {"velocity", TYPE(VECTOR3), HINT_NONE, "",
                  "Steers as a joystick does: the way to go and how fast, in the world.",
                  .scripts_only = true},
    [MODEL_ROOT] =
        {"model_root", TYPE(NODE_PATH), HINT_NODE_TYPES, "Node3D",
         "The node that walks: the skeleton or one above it, with +Y up. Without it, the root of the "
         "model's own scene.",
         "Model"},
    [FORWARD] = {"forward", TYPE(INT), HINT_ENUM, "Auto,+Z,-Z,+X,-X",
                 "The way that the model faces, in its root's axes."},
    [ANIMATION_SOURCE] =
        {"animation_source", TYPE(NODE_PATH), HINT_NODE_TYPES, "AnimationMixer",
         "Where [member styles] come from. Without it, the model's first [AnimationPlayer] or "
         "[AnimationTree]."},
    [BATCHED] = {"batched", TYPE(BOOL), HINT_NONE, "",
                 "Updates with all other characters, when the first is due. Turn it off for one that follows "
                 "another's bones, as a rider does."},
    [PROPERTY_COUNT] = {0}};

static void store(Modifier *modifier, PropertyId id, Var value) {
    if (id == LIBRARIES || id == STYLES)
        value = ask(value, "duplicate");
    /* A change in place would go unseen, so it is made an error. */
    if (id == LIBRARIES)
        ask(value, "make_read_only");
    keep(&modifier->properties[id], value);
    modifier->batched = as_bool(modifier->properties[BATCHED]);
}

void properties_start(Modifier *modifier) {
    for (int id = 0; id < PROPERTY_COUNT; id++)
        store(modifier, (PropertyId)id, id == RIG ? NIL : v_new(modifier_properties[id].type));
    store(modifier, COLLISION_MASK, v_int(1));
    store(modifier, PREVIEW, v_int(PREVIEW_STAND));
    store(modifier, BATCHED, v_bool(true));
}

Var property_get(void *instance, int property) {
    Modifier *modifier = instance;
    if (property == VELOCITY)
        return v_vec3(modifier->errand.velocity);
    return property == STYLES ? ask(modifier->properties[STYLES], "duplicate")
                              : modifier->properties[property];
}

static bool is_valid(const Modifier *modifier, PropertyId id, Var value) {
    const Property *property = &modifier_properties[id];
    if (id == RIG && !is_nil(value) && !is_a(value, "SinewRig"))
        return refuse(modifier, "`rig` takes a SinewRig. A file loads as one if its name ends in .rig.json.");
    if (id == VELOCITY && !is_finite(as_vec3(value)))
        return refuse(modifier, "`velocity` must be finite.");
    if (property->hint != HINT_ENUM)
        return true;
    int64_t last = as_int(CALL(v_text(property->hint_text), "count", v_text(",")));
    return (as_int(value) >= 0 && as_int(value) <= last) ||
           refuse(modifier,
                  format("`%s` takes 0 to %d, for %s.", property->name, (int)last, property->hint_text));
}

/* A goal or a path that is taken away leaves the other, if there is one. */
static void order_by_paths(Modifier *modifier, PropertyId id) {
    Order own = id == GOAL ? GO_TO_GOAL : GO_ALONG_PATH, other = id == GOAL ? GO_ALONG_PATH : GO_TO_GOAL;
    if (as_bool(modifier->properties[id]))
        steering_order(modifier, own);
    else if (modifier->errand.order == own)
        steering_order(modifier, as_bool(modifier->properties[id == GOAL ? FOLLOW_PATH : GOAL])
                                     ? other
                                     : GO_AT_VELOCITY);
}

void property_set(void *instance, int property, Var value) {
    Modifier *modifier = instance;
    PropertyId id = (PropertyId)property;
    if (!is_valid(modifier, id, value))
        return;
    if (id == VELOCITY) {
        steering_order(modifier, GO_AT_VELOCITY);
        modifier->errand.velocity = as_vec3(value);
        return;
    }
    store(modifier, id, value);
    if (id == GOAL || id == FOLLOW_PATH)
        order_by_paths(modifier, id);
    else if (id == NAVIGATION_AGENT)
        modifier->errand.source = 0;
    else if (id != PREVIEW)
        modifier->stale = true;
    if (gd.in_editor && modifier->inside) {
        rigging_restart(modifier);
        ask(v_object(modifier->self), "update_configuration_warnings");
        ask(v_object(modifier->self), "update_gizmos");
    }
}
