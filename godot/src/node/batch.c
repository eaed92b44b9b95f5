/* Skeletons call their modifiers one at a time, after every animation has been applied. So the first that is
 * called in a frame updates all whose input is already final, and each of the others only hands its pose
 * over. */
#include "node/modifier.h"

#include <stdlib.h>

enum { IN_PHYSICS, IN_IDLE }; /* Skeleton3D.ModifierCallbackModeProcess */

/* Only the main thread touches these. A modifier joins the list when it is first called there. */
static struct {
    Modifier **members;
    int count, capacity;
    uint64_t last_tick;
} batch;
static _Thread_local bool on_main_thread;

void batch_start(void) {
    on_main_thread = true;
}

void batch_end(void) {
    free(batch.members);
    batch.members = NULL;
    batch.count = batch.capacity = 0;
    update_release_scratch();
}

static void join(Modifier *modifier) {
    if (batch.count == batch.capacity) {
        batch.capacity = 2 * batch.capacity + 1;
        batch.members = reallocate(batch.members, (size_t)batch.capacity, sizeof(Modifier *));
    }
    modifier->turn.slot = batch.count;
    batch.members[batch.count++] = modifier;
}

void batch_leave(Modifier *modifier) {
    int slot = modifier->turn.slot;
    if (slot < 0)
        return;
    batch.members[slot] = batch.members[--batch.count];
    batch.members[slot]->turn.slot = slot;
    modifier->turn.slot = -1;
    modifier->turn.tick = 0;
}

static bool is_due(const Modifier *modifier, int64_t mode) {
    Object skeleton = object_of(modifier->skeleton);
    return modifier->batched && modifier->turn.first && !modifier->turn.threaded && !modifier->stale &&
           skeleton && !previews(modifier, PREVIEW_OFF) &&
           invoke_int(gd.get_modifier_callback_mode_process, skeleton) == mode &&
           invoke_bool(gd.is_active, modifier->self) && invoke_bool(gd.can_process, skeleton);
}

static void lead(Modifier *leader, uint64_t tick, int64_t mode, double delta) {
    double frame_delta = 0;
    invoke(mode == IN_PHYSICS ? gd.get_physics_process_delta_time : gd.get_process_delta_time, leader->self,
           NULL, NULL, &frame_delta);
    /* A script may have advanced this skeleton by some other time. */
    if (delta != frame_delta || !is_due(leader, mode))
        return;
    batch.last_tick = tick;
    Modifier **due = temporary((size_t)batch.count, sizeof(Modifier *));
    int count = 0;
    for (int i = 0; i < batch.count; i++) {
        Modifier *member = batch.members[i];
        if (member->turn.tick == tick + 1 || !is_due(member, mode))
            continue;
        due[count++] = member;
    }
    update_group(due, count, delta);
    for (int i = 0; i < count; i++) {
        due[i]->turn.tick = tick;
        due[i]->turn.delta = delta;
    }
}

/* The time that is left for the modifier to run alone. */
static double share_of_batch(Modifier *modifier, double delta) {
    modifier->turn.threaded = !on_main_thread;
    if (on_main_thread && modifier->turn.slot < 0)
        join(modifier);
    bool in_physics = invoke_bool(gd.is_in_physics_frame, gd.engine);
    uint64_t frame =
        (uint64_t)invoke_int(in_physics ? gd.get_physics_frames : gd.get_process_frames, gd.engine);
    uint64_t tick = 4 * frame + (in_physics ? 2 : 4);
    if (on_main_thread && tick != batch.last_tick)
        lead(modifier, tick, in_physics ? IN_PHYSICS : IN_IDLE, delta);
    double left = modifier->turn.tick == tick ? delta - modifier->turn.delta : delta;
    /* It has had its turn, so a batch that starts later in this frame must leave it out. */
    modifier->turn.tick = tick + 1;
    return left;
}

void batch_process(Modifier *modifier, double delta) {
    /* A skeleton also calls as it enters the tree, when the rest of the scene has yet to. */
    if (!modifier->inside || (delta <= 0 && !modifier->blueprint))
        return;
    rigging_refresh(modifier);
    if (previews(modifier, PREVIEW_OFF)) {
        modifier->turn.solved = false;
    } else if (delta > 0) {
        double left = share_of_batch(modifier, delta);
        if (left > 0)
            update_group(&modifier, 1, left);
    } else {
        update_glance(modifier);
    }
    pose_write(modifier);
    if (gd.in_editor)
        ask(v_object(modifier->self), "update_gizmos");
}
