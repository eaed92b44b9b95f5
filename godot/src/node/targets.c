/* Targets and parameters. They are kept by name, so they outlast a rig and can be given before there is one.
 *
 * A target's entry has `node`, a path, and `use_rotation`; or else `place`, a Vector3 or a Transform3D. */
#include "node/modifier.h"

#include <stdlib.h>

Var target_get(const Modifier *modifier, const char *name, const char *member) {
    return get(get(modifier->targets, name), member);
}

static void place_target(Modifier *modifier, int id, const Xform *place, bool use_rotation) {
    SinewPlacement placement = placement_of_xform(place);
    sinew_character_set_target(modifier->character, id, &placement.position,
                               use_rotation ? &placement.rotation : NULL, NULL);
}

static void bind_target(Modifier *modifier, int id) {
    const char *name = sinew_rig_name(modifier->blueprint->rig, SINEW_TARGET, id);
    Target *target = &modifier->bound_targets[id];
    Var path = target_get(modifier, name, "node"), place = target_get(modifier, name, "place");
    keep(&target->path, as_bool(path) ? path : NIL);
    target->node = (ObjectId)as_int(target_get(modifier, name, "id"));
    target->use_rotation = as_bool(target_get(modifier, name, "use_rotation"));
    Xform fixed = XFORM_IDENTITY;
    fixed.origin = as_vec3(place);
    if (type_of(place) == TYPE(TRANSFORM3D))
        fixed = as_xform(place);
    if (is_nil(place))
        sinew_character_set_target(modifier->character, id, NULL, NULL, NULL);
    else
        place_target(modifier, id, &fixed, type_of(place) == TYPE(TRANSFORM3D));
}

static void put_member(Modifier *modifier, const char *name, const char *member, Var value) {
    if (is_nil(get(modifier->targets, name)))
        put(modifier->targets, name, v_new(TYPE(DICTIONARY)));
    put(get(modifier->targets, name), member, value);
}

static void rebind(Modifier *modifier, const char *name) {
    int id = modifier->character ? sinew_rig_find(modifier->blueprint->rig, SINEW_TARGET, name, NULL) : -1;
    if (id >= 0)
        bind_target(modifier, id);
}

void target_put(Modifier *modifier, const char *name, const char *member, Var value) {
    put_member(modifier, name, member, value);
    if (type_of(value) == TYPE(NODE_PATH)) {
        put_member(modifier, name, "id", NIL);
        put_member(modifier, name, "place", NIL);
    }
    rebind(modifier, name);
}

/* A name is checked if the rig can be had now, and else once it can. */
static bool is_known(Modifier *modifier, SinewKind kind, const char *name) {
    SinewError error;
    return !modifier->inside || !rigging_refresh(modifier) ||
           sinew_rig_find(modifier->blueprint->rig, kind, name, &error) >= 0 ||
           refuse(modifier, sentence(error.message));
}

bool target_set(Modifier *modifier, const char *name, Var value) {
    bool is_node = is_node_3d(as_object(value)),
         is_place = type_of(value) == TYPE(VECTOR3) || type_of(value) == TYPE(TRANSFORM3D);
    if (!is_node && !is_nil(value) && !(is_place && as_bool(ask(value, "is_finite"))))
        return refuse(
            modifier,
            format("The target \"%s\" takes a Node3D, a finite Vector3 or Transform3D, or null.", name));
    if (!is_known(modifier, SINEW_TARGET, name))
        return false;
    /* The path is for saving. The id finds the node wherever it is moved in the tree. */
    bool has_path = is_node && modifier->inside && invoke_bool(gd.is_inside_tree, as_object(value));
    put_member(modifier, name, "node", has_path ? CALL(v_object(modifier->self), "get_path_to", value) : NIL);
    put_member(modifier, name, "id", v_int((int64_t)id_of(as_object(value))));
    put_member(modifier, name, "place", is_place ? value : NIL);
    rebind(modifier, name);
    return true;
}

static void write_parameter(Modifier *modifier, const char *name, Var value) {
    int id = modifier->character ? sinew_rig_find(modifier->blueprint->rig, SINEW_PARAMETER, name, NULL) : -1;
    float number =
        is_text(value) ? sinew_label(as_text(value)) : (float)as_float(v_convert(TYPE(FLOAT), value));
    SinewError error;
    if (id >= 0 && !sinew_character_set_parameter(modifier->character, id, number, &error))
        refuse(modifier, sentence(error.message));
}

bool parameter_set(Modifier *modifier, const char *name, Var value) {
    if (!is_number(value) && !is_text(value) && type_of(value) != TYPE(BOOL))
        return refuse(modifier, format("The parameter \"%s\" takes a number or a word.", name));
    if (!is_known(modifier, SINEW_PARAMETER, name))
        return false;
    put(modifier->parameters, name, value);
    write_parameter(modifier, name, value);
    return true;
}

static void warn_of_unknown(Modifier *modifier, SinewKind kind, const char *name) {
    SinewError error;
    if (sinew_rig_find(modifier->blueprint->rig, kind, name, &error) < 0)
        warn(modifier, format("\"%s\" is ignored: %s", name, sentence(error.message)));
}

void targets_bind(Modifier *modifier) {
    modifier->target_count = sinew_rig_count(modifier->blueprint->rig, SINEW_TARGET);
    modifier->bound_targets = allocate((size_t)modifier->target_count, sizeof(Target));
    Var names = ask(modifier->targets, "keys");
    for (int i = 0; i < size_of(names); i++) {
        const char *name = as_text(item(names, i));
        if (as_bool(target_get(modifier, name, "node")) || !is_nil(target_get(modifier, name, "place")))
            warn_of_unknown(modifier, SINEW_TARGET, name);
        rebind(modifier, name);
    }
    names = ask(modifier->parameters, "keys");
    for (int i = 0; i < size_of(names); i++) {
        const char *name = as_text(item(names, i));
        if (as_bool(get(modifier->parameters, name)))
            warn_of_unknown(modifier, SINEW_PARAMETER, name);
        write_parameter(modifier, name, get(modifier->parameters, name));
    }
}

void targets_unbind(Modifier *modifier) {
    for (int id = 0; id < modifier->target_count; id++)
        keep(&modifier->bound_targets[id].path, NIL);
    free(modifier->bound_targets);
    modifier->bound_targets = NULL;
    modifier->target_count = 0;
}

void targets_follow(Modifier *modifier) {
    const char *fault = NULL;
    for (int id = 0; id < modifier->target_count; id++) {
        Target *target = &modifier->bound_targets[id];
        if (!target->node && type_of(target->path) == TYPE(NIL))
            continue;
        Object node = object_of(target->node);
        if (!node || !invoke_bool(gd.is_inside_tree, node))
            node = as_object(node_at(modifier, target->path, "Node3D"));
        if (!node) {
            sinew_character_set_target(modifier->character, id, NULL, NULL, NULL);
            fault = format("The node of the target \"%s\" is missing, or is not a Node3D.",
                           sinew_rig_name(modifier->blueprint->rig, SINEW_TARGET, id));
            continue;
        }
        Xform place;
        target->node = id_of(node);
        invoke(gd.get_global_transform_interpolated, node, NULL, NULL, &place);
        if (target->use_rotation)
            place_target(modifier, id, &place, true);
        else
            sinew_character_set_target(modifier->character, id,
                                       &(SinewPoint){place.origin.x, place.origin.y, place.origin.z}, NULL,
                                       NULL);
    }
    fault_set(modifier, FAULT_TARGETS, fault);
}
