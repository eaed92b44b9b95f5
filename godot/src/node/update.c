/* One update of any number of modifiers: gather from the scene, solve together, and hand back. */
#include "node/modifier.h"

#include <stdlib.h>

#define DEEPEST_GROUND 200.0f /* of the model's size */
enum { AT_ONCE = 16 }; /* enough to fill the lanes, and few enough that their poses stay in the cache */

static _Thread_local struct {
    void *memory;
    size_t size;
} scratch;

void update_release_scratch(void) {
    free(scratch.memory);
    scratch.memory = NULL;
    scratch.size = 0;
}

/* Physics knows nothing of a body until it has taken a step. */
static bool has_settled(const Modifier *modifier) {
    return (uint64_t)invoke_int(gd.get_physics_frames, gd.engine) > modifier->turn.entered;
}

static bool finds_ground(Modifier *modifier) {
    Xform root = xform_of_placement(&modifier->placing.root);
    SinewVec3 up = xform_axis(&root, 1);
    float size = modifier->blueprint->size, scale = modifier->placing.root.scale;
    return probe_cast(&modifier->probe, along(root.origin, up, size), scaled(up, -1 / scale),
                      DEEPEST_GROUND * size * scale)
               .distance >= 0;
}

/* A character that has never had ground under it gets a level floor, so that it walks in an empty scene. */
static void open_ground(Modifier *modifier) {
    Probe *probe = &modifier->probe;
    const char *fault = NULL;
    if (probe->mask && !probe_open(probe))
        fault = "Physics runs on its own thread, so the ground cannot be seen from here. Set the skeleton's "
                "`modifier_callback_mode_process` to Physics.";
    else if (probe->mask && !probe->grounded && !(probe->grounded = finds_ground(modifier)) &&
             modifier->blueprint->needs_ground && has_settled(modifier) && !gd.in_editor)
        fault = "There is no collider under it on the layers of `collision_mask`, so it uses a level floor.";
    fault_set(modifier, FAULT_GROUND, fault);
}

static bool has_ground(const Modifier *modifier) {
    return modifier->blueprint->uses_rays && modifier->probe.space && modifier->probe.grounded;
}

static bool gather(Modifier *modifier, double delta) {
    if (!rigging_refresh(modifier) || !placing_read(modifier))
        return false;
    if (modifier->blueprint->uses_rays)
        open_ground(modifier);
    targets_follow(modifier);
    if (delta > 0) {
        SinewGround ground = ground_of(&(Probe *){&modifier->probe});
        jumping_follow_body(modifier, (float)delta);
        steering_update(modifier, has_ground(modifier) ? &ground : NULL);
    }
    return true;
}

/* At most AT_ONCE. All have one rig, and either all or none have ground. */
static void solve(Modifier **modifiers, int count, double delta) {
    SinewJob jobs[AT_ONCE];
    SinewJobStatus statuses[AT_ONCE] = {SINEW_JOB_REFUSED};
    Probe *probes[AT_ONCE];
    for (int i = 0; i < count; i++) {
        Modifier *modifier = modifiers[i];
        pose_read(modifier);
        probes[i] = &modifier->probe;
        sinew_character_set_filter(modifier->character, (uint32_t)i);
        jobs[i] =
            (SinewJob){sizeof *jobs,           modifier->character,   (float)delta, .input = modifier->input,
                       .pose = modifier->pose, .status = &statuses[i]};
    }
    size_t size = sinew_rig_scratch_size(modifiers[0]->blueprint->rig);
    if (size > scratch.size) {
        scratch.memory = reallocate(scratch.memory, size, 1);
        scratch.size = size;
    }
    SinewGround ground = ground_of(probes);
    SinewFrame frame = {sizeof frame, scratch.memory, scratch.size,
                        has_ground(modifiers[0]) ? &ground : NULL};
    SinewError error = {SINEW_OK};
    sinew_update(&frame, jobs, count, &error);
    for (int i = 0; i < count; i++) {
        Modifier *modifier = modifiers[i];
        /* Its place in a batch is no part of its state. */
        sinew_character_set_filter(modifier->character, 0);
        modifier->turn.solved = statuses[i] != SINEW_JOB_REFUSED;
        if (modifier->turn.solved)
            pose_compare(modifier);
        fault_set(modifier, FAULT_UPDATE,
                  statuses[i] == SINEW_JOB_DONE ? NULL
                                                : format("An update failed: %s", sentence(error.message)));
    }
}

static int compare_groups(const void *first, const void *second) {
    const Modifier *a = *(Modifier *const *)first, *b = *(Modifier *const *)second;
    if (a->blueprint != b->blueprint)
        return (uintptr_t)a->blueprint < (uintptr_t)b->blueprint ? -1 : 1;
    return has_ground(a) - has_ground(b);
}

void update_glance(Modifier *modifier) {
    modifier->turn.solved = false;
    if (!rigging_refresh(modifier) || (!modifier->placing.known && !gather(modifier, 0)) ||
        !modifier->placing.usable)
        return;
    if (modifier->blueprint->uses_rays)
        open_ground(modifier);
    size_t size = sinew_rig_snapshot_size(modifier->blueprint->rig);
    void *state = temporary(size, 1);
    sinew_character_save(modifier->character, state, size, NULL);
    targets_follow(modifier);
    solve(&modifier, 1, 0);
    sinew_character_restore(modifier->character, state, size, NULL);
}

void update_group(Modifier **modifiers, int count, double delta) {
    Modifier **due = temporary((size_t)count, sizeof(Modifier *));
    int due_count = 0;
    for (int i = 0; i < count; i++) {
        Modifier *modifier = modifiers[i];
        modifier->turn.solved = false;
        if (!rigging_refresh(modifier))
            continue;
        if (modifier->blueprint->needs_ground && modifier->probe.mask && !has_settled(modifier))
            update_glance(modifier);
        else if (gather(modifier, delta))
            due[due_count++] = modifier;
    }
    qsort(due, (size_t)due_count, sizeof(Modifier *), compare_groups);
    for (int first = 0, last = 0; first < due_count; first = last) {
        while (last < due_count && compare_groups(&due[first], &due[last]) == 0)
            last++;
        for (int i = first; i < last; i++)
            due[i]->turn.batch_size = last - first;
        for (int i = first; i < last; i += AT_ONCE)
            solve(due + i, last - i < AT_ONCE ? last - i : AT_ONCE, delta);
    }
    for (int i = 0; i < due_count; i++) {
        placing_write(due[i]);
        signals_poll(due[i]);
    }
}
