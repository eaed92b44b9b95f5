#include "compile/compile.h"

#include "processor/names.h"

#include <string.h>

/* Why one processor should run after another. */
typedef enum Link { LINK_NONE, LINK_SHARED_JOINTS, LINK_DEPENDS } Link;

enum { JOINT_WRITTEN = 1, JOINT_UPSTREAM = 2 };

typedef struct Scheduler {
    SinewRig *rig;
    int count;
    unsigned char *links; /* [later * count + earlier] */
    unsigned char *joint_marks;
    bool *placed;
    int *came_from, *queue;
    SinewError *error;
} Scheduler;

static Link link_of(const Scheduler *scheduler, int later, int earlier) {
    return (Link)scheduler->links[later * scheduler->count + earlier];
}

/* Negative when `a` runs first, whatever they depend on. */
static int compare_layers(const Processor *a, const Processor *b) {
    if (a->type->stage != b->type->stage)
        return a->type->stage < b->type->stage ? -1 : 1;
    return (a->common.depth > b->common.depth) - (a->common.depth < b->common.depth);
}

static void mark_upstream(const Scheduler *scheduler, int joint) {
    unsigned char *marks = scheduler->joint_marks;
    for (; joint >= 0 && !(marks[joint] & JOINT_UPSTREAM); joint = scheduler->rig->skeleton->parents[joint])
        marks[joint] |= JOINT_UPSTREAM;
}

static void mark_joints(const Scheduler *scheduler, const Processor *later) {
    const SinewSkeleton *skeleton = scheduler->rig->skeleton;
    memset(scheduler->joint_marks, 0, (size_t)skeleton->joint_count);
    for (int i = 0; i < later->writes.count; i++) {
        scheduler->joint_marks[later->writes.items[i]] |= JOINT_WRITTEN;
        mark_upstream(scheduler, skeleton->parents[later->writes.items[i]]);
    }
    for (int i = 0; i < later->reads.count; i++)
        mark_upstream(scheduler, later->reads.items[i]);
}

/* The marks on the joints that a processor writes. */
static unsigned marks_met(const Scheduler *scheduler, int id) {
    const IntList *writes = &scheduler->rig->processors[id].writes;
    unsigned met = 0;
    for (int i = 0; i < writes->count; i++)
        met |= scheduler->joint_marks[writes->items[i]];
    return met;
}

static void find_links(const Scheduler *scheduler, const Processor *later) {
    mark_joints(scheduler, later);
    for (int other = 0; other < scheduler->count; other++) {
        unsigned met = other == later->id ? 0 : marks_met(scheduler, other);
        Link link = met & JOINT_WRITTEN ? (other < later->id ? LINK_SHARED_JOINTS : LINK_NONE)
                    : met               ? LINK_DEPENDS
                                        : LINK_NONE;
        scheduler->links[later->id * scheduler->count + other] = (unsigned char)link;
    }
}

/* Layers decide the order between them, so only links within one are kept. */
static bool drop_links_between_layers(const Scheduler *scheduler, const Processor *later) {
    for (int other = 0; other < scheduler->count; other++) {
        const Processor *earlier = &scheduler->rig->processors[other];
        int order = compare_layers(earlier, later);
        if (order > 0 && link_of(scheduler, later->id, other) == LINK_DEPENDS &&
            !sn_rig_warn(scheduler->rig, scheduler->error,
                         "%s depends on %s, but runs before it because of %s", later->key, earlier->key,
                         earlier->type->stage != later->type->stage
                             ? "their stages"
                             : "its lower depth; give it the greater depth, or the same"))
            return false;
        if (order != 0)
            scheduler->links[later->id * scheduler->count + other] = LINK_NONE;
    }
    return true;
}

/* Searches the unplaced processors for a cycle through `start`. If there is one, `came_from` traces it. */
static bool is_on_cycle(const Scheduler *scheduler, int start, bool within_set) {
    const Processor *processors = scheduler->rig->processors;
    int *came_from = scheduler->came_from, *queue = scheduler->queue, queued = 0;
    memset(came_from, -1, (size_t)scheduler->count * sizeof *came_from);
    queue[queued++] = start;
    for (int next = 0; next < queued && came_from[start] < 0; next++) {
        for (int other = 0; other < scheduler->count; other++) {
            if (link_of(scheduler, queue[next], other) != LINK_DEPENDS || came_from[other] >= 0 ||
                scheduler->placed[other] || (within_set && processors[other].set != processors[start].set))
                continue;
            came_from[other] = queue[next];
            queue[queued++] = other;
        }
    }
    return came_from[start] >= 0;
}

static SinewError describe_cycle(const Scheduler *scheduler, int start) {
    const Processor *processors = scheduler->rig->processors;
    SinewError text;
    sn_fail(&text, SINEW_ERROR_INPUT, "these depend on each other in a cycle: %s", processors[start].key);
    for (int member = scheduler->came_from[start]; member != start; member = scheduler->came_from[member])
        sn_error_append(&text, ", %s", processors[member].key);
    return text;
}

static bool is_candidate(const Scheduler *scheduler, int id, const Processor *layer) {
    return !scheduler->placed[id] && compare_layers(&scheduler->rig->processors[id], layer) == 0;
}

static const Processor *lowest_layer(const Scheduler *scheduler) {
    const Processor *lowest = NULL;
    for (int id = 0; id < scheduler->count; id++) {
        const Processor *processor = &scheduler->rig->processors[id];
        if (!scheduler->placed[id] && (!lowest || compare_layers(processor, lowest) < 0))
            lowest = processor;
    }
    return lowest;
}

/* The first of a layer that waits on no link as strong as `weakest`, or -1. */
static int first_ready(const Scheduler *scheduler, const Processor *layer, Link weakest) {
    for (int id = 0; id < scheduler->count; id++) {
        bool ready = is_candidate(scheduler, id, layer);
        for (int other = 0; other < scheduler->count && ready; other++)
            ready = scheduler->placed[other] || link_of(scheduler, id, other) < weakest;
        if (ready)
            return id;
    }
    return -1;
}

/* Every processor left in the layer waits on another, so some lie on a cycle. */
static int break_cycle(const Scheduler *scheduler, const Processor *layer) {
    for (int id = 0; id < scheduler->count; id++) {
        if (is_candidate(scheduler, id, layer) && is_on_cycle(scheduler, id, true)) {
            sn_fail(scheduler->error, SINEW_ERROR_INPUT, "%s; change a target, or order them with \"depth\"",
                    describe_cycle(scheduler, id).message);
            return -1;
        }
    }
    int id = 0;
    while (!is_candidate(scheduler, id, layer) || !is_on_cycle(scheduler, id, false))
        id++;
    bool warned = sn_rig_warn(scheduler->rig, scheduler->error, "%s; they run in list order",
                              describe_cycle(scheduler, id).message);
    return warned ? id : -1;
}

/* Lists those that come after a place in the schedule and can change its processor's miss. */
static bool find_disturbers(const Scheduler *scheduler, int place) {
    SinewRig *rig = scheduler->rig;
    Processor *processor = &rig->processors[rig->schedule[place]];
    mark_joints(scheduler,
                processor->measured.count > 0 ? &(Processor){.reads = processor->measured} : processor);
    for (int later = place + 1; later < scheduler->count && processor->type->measures; later++) {
        if (marks_met(scheduler, rig->schedule[later]) &&
            !sn_int_list_add(&processor->disturbers, rig->schedule[later], &rig->arena, scheduler->error))
            return false;
    }
    return true;
}

static bool schedule(const Scheduler *scheduler) {
    SinewRig *rig = scheduler->rig;
    for (int id = 0; id < scheduler->count; id++) {
        find_links(scheduler, &rig->processors[id]);
        if (!drop_links_between_layers(scheduler, &rig->processors[id]))
            return false;
    }
    for (int place = 0; place < scheduler->count; place++) {
        const Processor *layer = lowest_layer(scheduler);
        int id = first_ready(scheduler, layer, LINK_SHARED_JOINTS);
        id = id >= 0 ? id : first_ready(scheduler, layer, LINK_DEPENDS);
        id = id >= 0 ? id : break_cycle(scheduler, layer);
        if (id < 0)
            return false;
        scheduler->placed[id] = true;
        rig->schedule[place] = id;
    }
    for (int place = 0; place < scheduler->count; place++) {
        if (!find_disturbers(scheduler, place))
            return false;
    }
    return true;
}

bool sn_schedule(SinewRig *rig, SinewError *error) {
    Arena arena = sn_arena(&rig->arena.allocator);
    int count = rig->processor_count;
    Scheduler scheduler = {.rig = rig, .count = count, .error = error};
    scheduler.links = SN_NEW(&arena, unsigned char, count *count);
    scheduler.joint_marks = SN_NEW(&arena, unsigned char, rig->skeleton->joint_count);
    scheduler.placed = SN_NEW(&arena, bool, count);
    scheduler.came_from = SN_NEW(&arena, int, count);
    scheduler.queue = SN_NEW(&arena, int, count + 1);
    rig->schedule = SN_NEW(&rig->arena, int, count);
    bool allocated = scheduler.links && scheduler.joint_marks && scheduler.placed && scheduler.came_from &&
                     scheduler.queue && rig->schedule;
    bool done = allocated ? schedule(&scheduler) : sn_fail_memory(error);
    sn_arena_release(arena);
    return done;
}
