#include "rig/blueprint.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static Blueprint *blueprints;
static atomic_flag busy = ATOMIC_FLAG_INIT;

/* Held only to search or change the list, so waiting by spinning is brief. */
static void lock(void) {
    while (atomic_flag_test_and_set(&busy)) {
    }
}

static float size_at_rest(const SinewSkeleton *skeleton) {
    int count = sinew_skeleton_joint_count(skeleton);
    SinewMatrix *matrices = temporary((size_t)count, sizeof *matrices);
    sinew_pose_matrices(skeleton, sinew_skeleton_rest(skeleton), matrices);
    float size = 0;
    for (int joint = 0; joint < count; joint++)
        size = fmaxf(size, length_of(matrices[joint].origin));
    return size;
}

static void find_controls(Blueprint *blueprint) {
    const Catalogue *catalogue = &blueprint->catalogue;
    blueprint->walker = (Controls){-1, -1, -1, -1, -1};
    for (int id = 0; id < catalogue->processor_count; id++) {
        blueprint->needs_ground |= catalogue->roles[id] >= ROLE_WALKER;
        blueprint->uses_rays |= catalogue->roles[id] >= ROLE_CASTS_RAYS;
        if (catalogue->roles[id] != ROLE_WALKER || blueprint->walker.processor >= 0)
            continue;
        float target[4] = {-1};
        sinew_character_get(blueprint->pristine, catalogue_find(catalogue, id, "target"), target);
        blueprint->walker =
            (Controls){id, (int)target[0], catalogue_find(catalogue, id, "control"),
                       catalogue_find(catalogue, id, "velocity"), catalogue_find(catalogue, id, "airborne")};
    }
}

static void compile(Blueprint *blueprint) {
    SinewError error;
    Var text = v_text("");
    blueprint->skeleton = recipe_make_skeleton(blueprint->recipe, blueprint->faults, &error);
    if (blueprint->skeleton)
        blueprint->rig = recipe_make_rig(blueprint->recipe, blueprint->skeleton, &text, blueprint->faults);
    keep(&blueprint->text, text);
    if (blueprint->rig)
        blueprint->pristine = sinew_character_create(blueprint->rig, &error);
    if (!blueprint->skeleton || (blueprint->rig && !blueprint->pristine))
        append(blueprint->faults,
               v_text(format("The skeleton cannot be rigged: %s", sentence(error.message))));
    if (!blueprint->pristine) {
        sinew_rig_destroy(blueprint->rig);
        blueprint->rig = NULL;
        return;
    }
    blueprint->bone_count = sinew_skeleton_joint_count(blueprint->skeleton) - 1;
    blueprint->mount = as_xform(get(blueprint->recipe, "mount"));
    blueprint->unmount = xform_inverse(blueprint->mount);
    blueprint->size = size_at_rest(blueprint->skeleton);
    catalogue_fill(&blueprint->catalogue, blueprint->rig, text);
    find_controls(blueprint);
}

Blueprint *blueprint_acquire(Var recipe) {
    lock();
    Blueprint *blueprint = blueprints;
    while (blueprint && (blueprint->forgotten || !equal(blueprint->recipe, recipe)))
        blueprint = blueprint->next;
    if (blueprint)
        blueprint->users++;
    atomic_flag_clear(&busy);
    if (blueprint)
        return blueprint;

    blueprint = allocate(1, sizeof *blueprint);
    blueprint->users = 1;
    keep(&blueprint->recipe, CALL(recipe, "duplicate", v_bool(true)));
    keep(&blueprint->faults, v_new(TYPE(ARRAY)));
    compile(blueprint);
    lock();
    blueprint->next = blueprints;
    blueprints = blueprint;
    atomic_flag_clear(&busy);
    return blueprint;
}

void blueprint_release(Blueprint *blueprint) {
    if (!blueprint)
        return;
    lock();
    bool unused = --blueprint->users == 0;
    Blueprint **link = &blueprints;
    while (*link != blueprint)
        link = &(*link)->next;
    if (unused)
        *link = blueprint->next;
    atomic_flag_clear(&busy);
    if (!unused)
        return;
    catalogue_clear(&blueprint->catalogue);
    sinew_character_destroy(blueprint->pristine);
    sinew_rig_destroy(blueprint->rig);
    sinew_skeleton_destroy(blueprint->skeleton);
    keep(&blueprint->recipe, NIL);
    keep(&blueprint->text, NIL);
    keep(&blueprint->faults, NIL);
    free(blueprint);
}

void blueprint_forget(Blueprint *blueprint) {
    lock();
    if (blueprint)
        blueprint->forgotten = true;
    atomic_flag_clear(&busy);
}
