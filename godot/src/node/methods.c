/* What scripts call. */
#include "editor/help.h"
#include "node/modifier.h"

#include <math.h>

/* The start of a method that needs a rig, and returns null or false without one. */
#define RIGGED(modifier)            \
    Modifier *modifier = instance;  \
    (void)arguments;                \
    if (!rigging_require(modifier)) \
    return NIL

static Var outcome(const Modifier *modifier, bool done, const SinewError *error) {
    return v_bool(done || refuse(modifier, sentence(error->message)));
}

/* A call that needs the nodes' place in the world. */
static bool is_placed(Modifier *modifier) {
    return modifier->inside ? placing_read(modifier) : refuse(modifier, "It is not in the tree.");
}

static Var walk_to(void *instance, const Var *arguments) {
    Modifier *modifier = instance;
    if (!is_finite(as_vec3(arguments[0])))
        return v_bool(refuse(modifier, "walk_to needs a finite point."));
    steering_order(modifier, GO_TO_POINT);
    modifier->errand.point = as_vec3(arguments[0]);
    /* Out of a skeleton there is no update to say so. */
    if (!is_a(v_object(parent_of(modifier->self)), "Skeleton3D"))
        rigging_refresh(modifier);
    return NIL;
}

static Var stop(void *modifier, const Var *arguments) {
    (void)arguments;
    steering_order(modifier, GO_AT_VELOCITY);
    return NIL;
}

static Var release(void *modifier, const Var *arguments) {
    (void)arguments;
    steering_order(modifier, FOLLOW_NODE);
    return NIL;
}

static Var jump(void *instance, const Var *arguments) {
    RIGGED(modifier);
    SinewError error;
    if (modifier->errand.order == FOLLOW_NODE)
        steering_order(modifier, GO_AT_VELOCITY);
    return outcome(modifier,
                   sinew_walker_set_velocity(modifier->character, modifier->blueprint->walker.processor,
                                             as_vec3(arguments[0]), &error),
                   &error);
}

static Var teleport(void *instance, const Var *arguments) {
    RIGGED(modifier);
    Xform place = as_xform(arguments[0]);
    SinewPlacement root = placement_of_xform(&place);
    SinewError error;
    if (!is_placed(modifier))
        return NIL;
    root.scale = modifier->placing.root.scale;
    bool done = sinew_character_teleport(modifier->character, &root, &error);
    placing_write(modifier);
    invoke(gd.reset_physics_interpolation, placing_carrier(modifier), NULL, NULL, NULL);
    return outcome(modifier, done, &error);
}

static Var hit(void *instance, const Var *arguments) {
    RIGGED(modifier);
    SinewError error;
    int joint = sinew_rig_find(modifier->blueprint->rig, SINEW_JOINT, as_text(arguments[0]), &error);
    return outcome(
        modifier,
        joint >= 0 && sinew_character_hit(modifier->character, joint, as_vec3(arguments[1]), &error), &error);
}

static Var switch_sets(void *instance, const Var *arguments, SinewSwitch change) {
    RIGGED(modifier);
    SinewError error;
    return outcome(
        modifier, sinew_character_switch(modifier->character, as_text(arguments[0]), change, &error), &error);
}

static Var enable(void *modifier, const Var *arguments) {
    return switch_sets(modifier, arguments, as_bool(arguments[1]) ? SINEW_ENABLE_NOW : SINEW_ENABLE);
}

static Var disable(void *modifier, const Var *arguments) {
    return switch_sets(modifier, arguments, as_bool(arguments[1]) ? SINEW_DISABLE_NOW : SINEW_DISABLE);
}

static int find(Modifier *modifier, SinewKind kind, Var name) {
    SinewError error;
    int id = sinew_rig_find(modifier->blueprint->rig, kind, as_text(name), &error);
    outcome(modifier, id >= 0, &error);
    return id;
}

static Var get_set_weight(void *instance, const Var *arguments) {
    RIGGED(modifier);
    SinewSetStatus status = {sizeof status};
    sinew_character_status_of_set(modifier->character, find(modifier, SINEW_SET, arguments[0]), &status,
                                  NULL);
    return v_float(status.final_weight);
}

static Var get_set_names(void *instance, const Var *arguments) {
    RIGGED(modifier);
    Var names = v_new(TYPE(PACKED_STRING_ARRAY));
    for (int id = 0; id < sinew_rig_count(modifier->blueprint->rig, SINEW_SET); id++)
        append(names, v_text(sinew_rig_name(modifier->blueprint->rig, SINEW_SET, id)));
    return names;
}

static Var set_target(void *modifier, const Var *arguments) {
    return v_bool(target_set(modifier, as_text(arguments[0]), arguments[1]));
}

static Var set_parameter(void *modifier, const Var *arguments) {
    return v_bool(parameter_set(modifier, as_text(arguments[0]), arguments[1]));
}

static Var set_setting(void *modifier, const Var *arguments) {
    return v_bool(setting_set(modifier, as_text(arguments[0]), arguments[1]));
}

static Var get_setting(void *instance, const Var *arguments) {
    RIGGED(modifier);
    int id = find(modifier, SINEW_SETTING, arguments[0]);
    return id < 0 ? NIL : setting_get(modifier, id);
}

static Var describe_setting(void *modifier, const Var *arguments) {
    int id = inspector_setting(modifier, as_text(arguments[0]));
    return id < 0 ? NIL
                  : CALL(((Modifier *)modifier)->blueprint->catalogue.entries[id].row, "duplicate",
                         v_bool(true));
}

static Var get_body(void *instance, const Var *arguments) {
    RIGGED(modifier);
    SinewBody body = {sizeof body};
    Var state = v_new(TYPE(DICTIONARY));
    if (!sinew_walker_body(modifier->character, modifier->blueprint->walker.processor, &body, NULL))
        return state;
    put(state, "position", v_point(body.position));
    put(state, "rotation", v_quat(body.rotation));
    put(state, "velocity", v_vec3(body.velocity));
    put(state, "ground", v_point(body.ground));
    put(state, "leg_length", v_float(body.leg_length));
    put(state, "phase", v_float(body.phase));
    put(state, "standing", v_bool(body.standing));
    put(state, "blocked", v_bool(body.blocked));
    put(state, "airborne", v_bool(body.airborne));
    return state;
}

static Var get_feet(void *instance, const Var *arguments) {
    RIGGED(modifier);
    Var feet = v_new(TYPE(DICTIONARY));
    SinewFoot foot = {sizeof foot};
    for (int leg = 0;
         sinew_walker_foot(modifier->character, modifier->blueprint->walker.processor, leg, &foot, NULL);
         leg++) {
        Var state = v_new(TYPE(DICTIONARY));
        put(state, "bone", v_int(foot.joint));
        put(state, "planted", v_bool(foot.planted));
        put(state, "contact", v_point(foot.contact));
        put(state, "normal", v_vec3(foot.normal));
        put(state, "collider", v_object(ground_collider(foot.surface)));
        put(feet, foot.name, state);
    }
    return feet;
}

static Var get_style_weights(void *instance, const Var *arguments) {
    RIGGED(modifier);
    Var weights = v_new(TYPE(DICTIONARY));
    SinewStyle style = {sizeof style};
    for (int i = 0;
         sinew_walker_style(modifier->character, modifier->blueprint->walker.processor, i, &style, NULL); i++)
        put(weights, style.name, v_float(as_float(get(weights, style.name)) + style.weight));
    return weights;
}

static Var save_snapshot(void *instance, const Var *arguments) {
    RIGGED(modifier);
    return snapshot_save(modifier);
}

static Var restore_snapshot(void *instance, const Var *arguments) {
    RIGGED(modifier);
    return v_bool(is_placed(modifier) && snapshot_restore(modifier, arguments[0]));
}

static Var step(void *instance, const Var *arguments) {
    RIGGED(modifier);
    double delta = as_float(arguments[0]);
    if (!(delta > 0 && isfinite(delta)))
        refuse(modifier, "step needs a time above zero.");
    else if (is_placed(modifier))
        update_group(&modifier, 1, delta);
    return NIL;
}

static Var get_model(void *instance, const Var *arguments) {
    RIGGED(modifier);
    return CALL(v_object(modifier->self), "get_path_to", v_object(placing_carrier(modifier)));
}

static Var get_rig_text(void *instance, const Var *arguments) {
    (void)arguments;
    Modifier *modifier = instance;
    rigging_refresh(modifier);
    return modifier->blueprint ? modifier->blueprint->text : NIL;
}

static Var get_faults(void *modifier, const Var *arguments) {
    (void)arguments;
    rigging_refresh(modifier);
    return faults_list(modifier);
}

static Var get_debug_lines(void *modifier, const Var *arguments) {
    (void)arguments;
    return lines_draw(modifier);
}

static Var get_batch_size(void *modifier, const Var *arguments) {
    (void)arguments;
    return v_int(((Modifier *)modifier)->turn.batch_size);
}

static Var skeleton_edited(void *modifier, const Var *arguments) {
    (void)arguments;
    ((Modifier *)modifier)->stale = true;
    return NIL;
}

static Var publish_help(void *modifier, const Var *arguments) {
    (void)modifier, (void)arguments;
    help_publish();
    return NIL;
}

static Var rebuild(void *instance, const Var *arguments) {
    Modifier *modifier = instance;
    blueprint_forget(modifier->plain);
    blueprint_forget(modifier->blueprint);
    return skeleton_edited(modifier, arguments);
}

#define GIVES(type) \
    { "result", TYPE(type) }
#define NOTHING \
    { 0 }
#define NAME \
    { "name", TYPE(STRING) }
#define ANY \
    { "value", TYPE(NIL) }
#define SETS_TO_SWITCH                  \
    {                                   \
        {"sets", TYPE(STRING)}, {       \
            "at_once", TYPE(BOOL), true \
        }                               \
    }

const Method modifier_methods[] = {
    {"walk_to",
     walk_to,
     NOTHING,
     {{"point", TYPE(VECTOR3)}},
     "Walks the model to a point in the world, and stands there."},
    {"stop", stop, .help = "Comes to a stand. It still rides a platform, and falls if its ground goes."},
    {"release", release,
     .help = "Ends steering: the legs follow wherever the game moves the model, as they do at first."},
    {"jump",
     jump,
     GIVES(BOOL),
     {{"velocity", TYPE(VECTOR3)}},
     "Takes off at this velocity in the world, and steers until it is released."},
    {"teleport",
     teleport,
     GIVES(BOOL),
     {{"to", TYPE(TRANSFORM3D)}},
     "Moves the model in mid-stride, so that no foot or spring reacts. It keeps its scale."},
    {"hit",
     hit,
     GIVES(BOOL),
     {{"bone", TYPE(STRING)}, {"impulse", TYPE(VECTOR3)}},
     "A blow that gives a bone, by name or tag, this speed. A walker staggers."},
    {"enable", enable, GIVES(BOOL), SETS_TO_SWITCH,
     "Fades sets in: one name, or several with commas between."},
    {"disable", disable, GIVES(BOOL), SETS_TO_SWITCH, "Fades sets out."},
    {"get_set_names", get_set_names, GIVES(PACKED_STRING_ARRAY), .help = "The rig's sets."},
    {"get_set_weight",
     get_set_weight,
     GIVES(FLOAT),
     {NAME},
     "A set's final weight in the last update, after its fade and its gates."},
    {"set_target",
     set_target,
     GIVES(BOOL),
     {NAME, ANY},
     "Gives a target a [Node3D] to follow, a [Vector3], a [Transform3D], or null."},
    {"set_parameter", set_parameter, GIVES(BOOL), {NAME, ANY}, "Gives a parameter a number or a word."},
    {"set_setting",
     set_setting,
     GIVES(BOOL),
     {{"key", TYPE(STRING)}, ANY},
     "Changes a setting, by any ending of its key that is unique, such as [code]speed[/code]. Null reverts "
     "it."},
    {"get_setting",
     get_setting,
     ANY,
     {{"key", TYPE(STRING)}},
     "A setting's value, which may be a word such as [code]auto[/code]."},
    {"describe_setting",
     describe_setting,
     GIVES(DICTIONARY),
     {{"property", TYPE(STRING)}},
     "The type, range, unit, words and meaning of the setting that a property shows."},
    {"get_body", get_body, GIVES(DICTIONARY),
     .help = "The walker's position, rotation, velocity, ground, leg_length, phase, standing, blocked and "
             "airborne."},
    {"get_feet", get_feet, GIVES(DICTIONARY),
     .help = "By the name of each of the walker's legs: its bone, planted, contact, normal and collider."},
    {"get_style_weights", get_style_weights, GIVES(DICTIONARY),
     .help = "Each style's share of the pose, by name."},
    {"save_snapshot", save_snapshot, GIVES(PACKED_BYTE_ARRAY),
     .help = "All of the character's state, its place and its orders, for rollback."},
    {"restore_snapshot",
     restore_snapshot,
     GIVES(BOOL),
     {{"snapshot", TYPE(PACKED_BYTE_ARRAY)}},
     "Goes back to a snapshot, and moves the model there."},
    {"step",
     step,
     NOTHING,
     {{"delta", TYPE(FLOAT)}},
     "Moves the character on at once, to replay the frames after a snapshot. The bones follow at the "
     "skeleton's next update."},
    {"get_moved_path", get_model, GIVES(NODE_PATH),
     .help = "The node that steering moves: the model's root, or its [CharacterBody3D]."},
    {"get_rig_text", get_rig_text, GIVES(STRING), .help = "The whole rig in use, as a rig file."},
    {"get_faults", get_faults, GIVES(PACKED_STRING_ARRAY),
     .help = "What is wrong now: its configuration warnings."},
    {"get_debug_lines", get_debug_lines, GIVES(DICTIONARY),
     .help = "Pairs of points in the world, by kind, that show what the processors are doing."},
    {"get_batch_size", get_batch_size, GIVES(INT),
     .help = "How many characters were solved together in its last update."},
    {"rebuild", rebuild, .help = "Rigs the skeleton afresh, after a mesh or an animation has been changed."},
    {"_skeleton_edited", skeleton_edited},
    {"_publish_help", publish_help},
    {0}};
