/* Keeps a modifier's rig and character true to its skeleton and its properties. */
#include "node/modifier.h"
#include "rig/resource.h"

#include <stdlib.h>
#include <string.h>

static const SinewVec3 forwards[] = {{0, 0, 0}, {0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}};

static Var library_files(Modifier *modifier) {
    Var libraries = modifier->properties[LIBRARIES], files = v_new(TYPE(ARRAY));
    const char *fault = NULL;
    for (int i = 0; i < size_of(libraries); i++) {
        if (is_a(item(libraries, i), rig_class.name))
            append(files, rig_resource_file(item(libraries, i)));
        else
            fault = format("Item %d of `libraries` is not a SinewRig, and is ignored.", i);
    }
    fault_set(modifier, FAULT_LIBRARIES, fault);
    return files;
}

static Var find_mixer(const Modifier *modifier, Var model) {
    static const char *const classes[] = {"AnimationPlayer", "AnimationTree"};
    if (as_bool(modifier->properties[ANIMATION_SOURCE]))
        return node_at(modifier, modifier->properties[ANIMATION_SOURCE], "AnimationMixer");
    for (int i = 0; i < COUNT(classes); i++) {
        Var found =
            CALL(model, "find_children", v_text("*"), v_text(classes[i]), v_bool(true), v_bool(false));
        if (size_of(found) > 0)
            return item(found, 0);
    }
    return NIL;
}

/* Sampling them takes time, so only a rig that may use animations gets them. */
static void add_animations(Modifier *modifier, Var recipe, Var skeleton) {
    Var rig = modifier->properties[RIG], libraries = modifier->properties[LIBRARIES];
    bool asked = size_of(get(recipe, "styles")) > 0 || as_bool(get(recipe, "air_style"));
    bool wanted = asked || strstr(as_text(get(rig, "text")), "\"styles\"") ||
                  strstr(as_text(ask(get(recipe, "structure"), "keys")), "styles\"");
    for (int i = 0; i < size_of(libraries); i++)
        wanted |= is_a(item(libraries, i), rig_class.name) &&
                  strstr(as_text(get(item(libraries, i), "text")), "\"styles\"");
    Var mixer = wanted ? find_mixer(modifier, v_object(object_of(modifier->placing.model))) : NIL;
    if (!is_nil(mixer))
        recipe_add_animations(recipe, mixer, skeleton);
    fault_set(modifier, FAULT_STYLES,
              asked && is_nil(mixer)
                  ? "`styles` needs the model's AnimationPlayer or AnimationTree, and none was "
                    "found. Set `animation_source`."
                  : NULL);
    if (is_nil(mixer)) {
        put(recipe, "styles", NIL);
        put(recipe, "air_style", NIL);
    }
}

static Var write_recipe(Modifier *modifier, Var skeleton) {
    const Var *properties = modifier->properties;
    Var recipe = v_new(TYPE(DICTIONARY));
    recipe_add_bones(recipe, skeleton, placing_mount(modifier));
    recipe_add_meshes(recipe, v_object(object_of(modifier->placing.model)), skeleton);
    put(recipe, "forward", v_vec3(forwards[as_int(properties[FORWARD])]));
    put(recipe, "rig", is_nil(properties[RIG]) ? NIL : rig_resource_file(properties[RIG]));
    put(recipe, "libraries", library_files(modifier));
    put(recipe, "legs", properties[LEGS]);
    put(recipe, "styles", properties[STYLES]);
    put(recipe, "air_style", properties[AIR_STYLE]);
    add_animations(modifier, recipe, skeleton);
    return recipe;
}

static void drop_character(Modifier *modifier) {
    targets_unbind(modifier);
    sinew_character_destroy(modifier->character);
    free(modifier->input);
    free(modifier->changes);
    modifier->changes = NULL;
    modifier->character = NULL;
    modifier->input = modifier->pose = NULL;
    modifier->placing.known = modifier->turn.solved = false;
    modifier->turn.tick = 0;
}

/* The character goes on from where it was, as far as the new rig allows. */
static void take_blueprint(Modifier *modifier, Blueprint *blueprint) {
    Blueprint *old = modifier->blueprint;
    bool carried = blueprint->rig && modifier->character;
    SinewCharacter *character = carried ? sinew_character_rebind(modifier->character, blueprint->rig, NULL)
                                : blueprint->rig ? sinew_character_create(blueprint->rig, NULL)
                                                 : NULL;
    drop_character(modifier);
    modifier->blueprint = blueprint;
    modifier->character = character;
    if (character) {
        size_t count = (size_t)blueprint->bone_count + 1;
        modifier->input = allocate(2 * count, sizeof(SinewTransform));
        modifier->pose = modifier->input + count;
        modifier->changes = allocate(3 * count, sizeof(Change));
        memcpy(modifier->input, sinew_skeleton_rest(blueprint->skeleton), count * sizeof(SinewTransform));
        settings_apply(modifier, carried ? old->rig : NULL);
        targets_bind(modifier);
    }
    blueprint_release(old);
}

static void announce_change(const Modifier *modifier, const Blueprint *old, const Blueprint *blueprint) {
    if (old && !gd.in_editor && !equal(get(old->recipe, "names"), get(blueprint->recipe, "names")))
        warn(modifier, "The skeleton has been replaced, or its bones have changed, so it is rigged afresh.");
    if (gd.in_editor)
        CALL(v_object(modifier->self), "call_deferred", v_text("notify_property_list_changed"));
}

static void rig(Modifier *modifier, Var skeleton) {
    Var recipe = write_recipe(modifier, skeleton);
    Blueprint *plain = modifier->plain;
    modifier->plain = blueprint_acquire(recipe);
    blueprint_release(plain);
    Var structure = settings_structural(modifier);
    if (size_of(structure) > 0) {
        put(recipe, "structure", structure);
        add_animations(modifier, recipe, skeleton);
    }
    Blueprint *blueprint = blueprint_acquire(recipe);
    const char *fault = NULL;
    /* It runs without them, so that the inspector still shows the one to mend. */
    if (!blueprint->rig && modifier->plain->rig) {
        fault = format("Its structural settings break the rig, and are ignored. %s",
                       as_text(CALL(v_text(" "), "join", blueprint->faults)));
        blueprint_release(blueprint);
        blueprint = blueprint_acquire(modifier->plain->recipe);
    }
    fault_set(modifier, FAULT_SKELETON, fault);
    if (blueprint == modifier->blueprint) {
        blueprint_release(blueprint);
        return;
    }
    announce_change(modifier, modifier->blueprint, blueprint);
    take_blueprint(modifier, blueprint);
    faults_announce_rig(modifier);
}

static bool comes_first(const Modifier *modifier, Var skeleton) {
    for (int64_t index = as_int(ask(v_object(modifier->self), "get_index")); index-- > 0;) {
        if (is_a(CALL(skeleton, "get_child", v_int(index)), "SkeletonModifier3D"))
            return false;
    }
    return true;
}

static void look_again(Modifier *modifier) {
    Var skeleton = v_object(parent_of(modifier->self));
    bool found = is_a(skeleton, "Skeleton3D"),
         has_bones = found && as_int(ask(skeleton, "get_bone_count")) > 0;
    modifier->stale = false;
    modifier->rig_edits = rig_resource_edits();
    modifier->skeleton = found ? id_of(as_object(skeleton)) : 0;
    modifier->skeleton_version = found ? invoke_int(gd.get_version, as_object(skeleton)) : 0;
    if (!has_bones) {
        rigging_release(modifier);
        fault_set(modifier, FAULT_SKELETON,
                  found ? "The skeleton has no bones."
                        : "It has no skeleton: make it a child of a Skeleton3D.");
        return;
    }
    placing_find_model(modifier, skeleton);
    modifier->turn.first = comes_first(modifier, skeleton);
    probe_reset(&modifier->probe, modifier->self, placing_carrier(modifier),
                (uint32_t)as_int(modifier->properties[COLLISION_MASK]));
    rig(modifier, skeleton);
}

bool rigging_refresh(Modifier *modifier) {
    Object skeleton = object_of(modifier->skeleton);
    if (modifier->stale || modifier->rig_edits != rig_resource_edits() ||
        (modifier->skeleton &&
         (!skeleton || invoke_int(gd.get_version, skeleton) != modifier->skeleton_version))) {
        size_t mark = pool_mark();
        look_again(modifier);
        pool_release(mark);
    }
    return modifier->character;
}

bool rigging_require(Modifier *modifier) {
    return rigging_refresh(modifier) ||
           refuse(modifier,
                  format("It has no rig. %s", as_text(CALL(v_text(" "), "join", faults_list(modifier)))));
}

void rigging_restart(Modifier *modifier) {
    drop_character(modifier);
    blueprint_release(modifier->blueprint);
    modifier->blueprint = NULL;
    modifier->stale = true;
    steering_order(modifier, as_bool(modifier->properties[FOLLOW_PATH]) ? GO_ALONG_PATH
                             : as_bool(modifier->properties[GOAL])      ? GO_TO_GOAL
                                                                        : FOLLOW_NODE);
}

void rigging_release(Modifier *modifier) {
    drop_character(modifier);
    blueprint_release(modifier->blueprint);
    blueprint_release(modifier->plain);
    modifier->blueprint = modifier->plain = NULL;
}
