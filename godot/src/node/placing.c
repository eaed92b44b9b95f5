/* Which nodes are the model, and keeping them and the character's root together.
 *
 * The root is read from the skeleton's transform, so it is right whichever node above that the game moves. */
#include "node/modifier.h"

#include <math.h>
#include <string.h>

#define SAME_SCALE 1e-4f /* a share; any less is rounding, which must not add up */

static bool has_outside(Var parent, Var child, const char *class) {
    Var found = CALL(parent, "find_children", v_text("*"), v_text(class), v_bool(true), v_bool(false));
    for (int i = 0; i < size_of(found); i++) {
        Var node = item(found, i);
        /* This kind of static body is a model's hitbox as often as it is a platform. */
        if (!equal(node, child) && !as_bool(CALL(child, "is_ancestor_of", node)) &&
            !is_a(node, "AnimatableBody3D"))
            return true;
    }
    return false;
}

/* A model that was made local, or built in place, is owned by the level, which must not walk off. */
static bool is_more_than_model(const Modifier *modifier, Var parent, Var child, Var owner) {
    static const char *const classes[] = {"StaticBody3D", "CSGShape3D", "GridMap", "Skeleton3D"};
    if (!is_a(parent, "Node3D") || is_a(parent, "PhysicsBody3D"))
        return true;
    Var file = get(owner, "scene_file_path");
    if (as_bool(file) && !as_bool(CALL(file, "ends_with", v_text("scn"))))
        return false;
    if (modifier->inside && equal(parent, get(ask(parent, "get_tree"), "current_scene")))
        return true;
    for (int i = 0; i < COUNT(classes); i++) {
        if (has_outside(parent, child, classes[i]))
            return true;
    }
    return false;
}

static Var find_model(Modifier *modifier, Var skeleton) {
    Var path = modifier->properties[MODEL_ROOT], model = node_at(modifier, path, "Node3D");
    bool holds = equal(model, skeleton) || as_bool(CALL(model, "is_ancestor_of", skeleton));
    fault_set(modifier, FAULT_MODEL,
              as_bool(path) && !holds
                  ? "`model_root` is ignored: it must be the skeleton, or a Node3D above it."
                  : NULL);
    if (holds)
        return model;
    Var owner = get(skeleton, "owner");
    model = skeleton;
    while (!is_nil(owner) && !equal(model, owner) &&
           !is_more_than_model(modifier, ask(model, "get_parent"), model, owner))
        model = ask(model, "get_parent");
    return model;
}

void placing_find_model(Modifier *modifier, Var skeleton) {
    Var body = find_model(modifier, skeleton);
    modifier->placing.model = id_of(as_object(body));
    while (is_a(body, "Node3D") && !is_a(body, "PhysicsBody3D"))
        body = ask(body, "get_parent");
    modifier->placing.body = is_a(body, "CharacterBody3D") ? id_of(as_object(body)) : 0;
}

Object placing_carrier(const Modifier *modifier) {
    return object_of(modifier->placing.body ? modifier->placing.body : modifier->placing.model);
}

/* From local transforms, which are exact however far the model is from the origin. */
static Xform skeleton_within(const Modifier *modifier, Object above) {
    Xform whole = XFORM_IDENTITY;
    for (Object node = object_of(modifier->skeleton); is_node_3d(node) && node != above;
         node = parent_of(node)) {
        Xform local;
        invoke(gd.get_transform, node, NULL, NULL, &local);
        whole = xform_product(local, whole);
    }
    return whole;
}

Xform placing_mount(const Modifier *modifier) {
    return skeleton_within(modifier, object_of(modifier->placing.model));
}

/* One that follows its node stands where that is drawn, between two ticks of the physics. */
static Xform skeleton_in_world(const Modifier *modifier) {
    Xform global;
    invoke(modifier->errand.order == FOLLOW_NODE ? gd.get_global_transform_interpolated
                                                 : gd.get_global_transform,
           object_of(modifier->skeleton), NULL, NULL, &global);
    return global;
}

static const char *fault_of_scale(const Xform *skeleton, bool usable) {
    if (!usable)
        return "The skeleton's scale is zero, mirrored or not finite, so Sinew leaves it alone.";
    return xform_is_even(skeleton)
               ? NULL
               : "The skeleton is scaled unevenly, so its feet and hands may miss their places. "
                 "Give it, and each node above it, one scale on all axes.";
}

bool placing_read(Modifier *modifier) {
    Placing *placing = &modifier->placing;
    Xform global = skeleton_in_world(modifier);
    if (placing->known && memcmp(&global, &placing->seen, sizeof global) == 0)
        return placing->usable;
    Xform model = xform_product(global, modifier->blueprint->unmount);
    SinewPlacement root = placement_of_xform(&model);
    if (fabsf(root.scale - placing->root.scale) < SAME_SCALE * root.scale)
        root.scale = placing->root.scale;
    bool appears = !placing->known || !placing->usable || gd.in_editor;
    placing->usable =
        xform_determinant(&model) > 0 &&
        (appears ? sinew_character_teleport : sinew_character_set_root)(modifier->character, &root, NULL);
    placing->known = true;
    placing->seen = global;
    placing->root = sinew_character_root(modifier->character);
    fault_set(modifier, FAULT_SCALE, fault_of_scale(&global, placing->usable));
    return placing->usable;
}

static bool is_same(const SinewPlacement *a, const SinewPlacement *b) {
    return memcmp(&a->position, &b->position, sizeof a->position) == 0 &&
           memcmp(&a->rotation, &b->rotation, sizeof a->rotation) == 0 && a->scale == b->scale;
}

void placing_write(Modifier *modifier) {
    Placing *placing = &modifier->placing;
    SinewPlacement root = sinew_character_root(modifier->character);
    Object carrier = placing_carrier(modifier);
    if (gd.in_editor || !carrier || is_same(&root, &placing->root))
        return;
    Xform from_carrier =
        xform_product(modifier->blueprint->mount, xform_inverse(skeleton_within(modifier, carrier)));
    /* The root has no uneven scale to give back, so then the carrier only repeats its move. */
    if (!xform_is_even(&placing->seen)) {
        invoke(gd.get_global_transform, carrier, NULL, NULL, &from_carrier);
        from_carrier = xform_product(xform_inverse(xform_of_placement(&placing->root)), from_carrier);
    }
    Xform global = xform_product(xform_of_placement(&root), from_carrier);
    invoke(gd.set_global_transform, carrier, &global, NULL, NULL);
    /* Moved in every drawn frame, it is already where it should be shown. */
    if (!invoke_bool(gd.is_in_physics_frame, gd.engine) &&
        invoke_bool(gd.is_physics_interpolated_and_enabled, carrier))
        invoke(gd.reset_physics_interpolation, carrier, NULL, NULL, NULL);
    invoke(gd.get_global_transform, object_of(modifier->skeleton), NULL, NULL, &placing->seen);
    placing->root = root;
}
