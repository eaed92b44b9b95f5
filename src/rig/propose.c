/* A first rig for a skeleton, with everything that was worked out written down so that it can be edited. */
#include "anatomy/anatomy.h"
#include "rig/builder.h"
#include "rig/propose_springs.h"
#include "rig/tables.h"

#include <stdio.h>
#include <string.h>

typedef struct Proposal {
    const SinewSkeleton *skeleton;
    Arena *arena;
    Anatomy anatomy;
    TagList tags;
    const Value *held; /* what the builder has already */
    Value *rig, *sets;
} Proposal;

static Value *put_text(const Proposal *proposal, Value *object, const char *key, const char *text) {
    return sn_value_put(object, key, sn_value_text(proposal->arena, text));
}

static Value *put_joint(const Proposal *proposal, Value *object, const char *key, int joint) {
    JointLabel spare;
    const char *label = sn_joint_label(proposal->skeleton, joint, &spare);
    /* A tag wins over a name, so a joint that is named like another's tag goes by its number. */
    for (int i = 0; i < proposal->tags.count; i++) {
        if (proposal->tags.tags[i].joint != joint && strcmp(proposal->tags.tags[i].name, label) == 0) {
            snprintf(spare.text, sizeof spare.text, "#%d", joint);
            label = spare.text;
        }
    }
    return put_text(proposal, object, key, label);
}

static bool propose_tags(const Proposal *proposal) {
    Value *tags = sn_value_put(proposal->rig, "tags", sn_value_new(proposal->arena, VALUE_OBJECT));
    for (int i = 0; i < proposal->tags.count; i++) {
        JointLabel spare;
        const Tag *tag = &proposal->tags.tags[i];
        if (!sn_value_get(sn_value_get(proposal->held, "tags"), tag->name) &&
            !put_text(proposal, tags, tag->name, sn_joint_label(proposal->skeleton, tag->joint, &spare)))
            return false;
    }
    return tags != NULL;
}

/* Returns the new set's list of processors. */
static Value *add_set(const Proposal *proposal, const char *name) {
    Value *set = sn_value_append(proposal->sets, sn_value_new(proposal->arena, VALUE_OBJECT));
    return put_text(proposal, set, "name", name)
               ? sn_value_put(set, "processors", sn_value_new(proposal->arena, VALUE_LIST))
               : NULL;
}

static Value *add_processor(const Proposal *proposal, Value *processors, const char *type) {
    Value *processor = sn_value_append(processors, sn_value_new(proposal->arena, VALUE_OBJECT));
    return put_text(proposal, processor, "type", type) ? processor : NULL;
}

static bool propose_walker(const Proposal *proposal) {
    if (proposal->anatomy.leg_count == 0)
        return true;
    Value *walker = add_processor(proposal, add_set(proposal, "Walk"), "walker");
    Value *legs = sn_value_put(walker, "legs", sn_value_new(proposal->arena, VALUE_LIST));
    for (int i = 0; i < proposal->anatomy.leg_count; i++) {
        const AnatomyLeg *found = &proposal->anatomy.legs[i];
        Value *leg = sn_value_append(legs, sn_value_new(proposal->arena, VALUE_OBJECT));
        if (!put_text(proposal, leg, "name", found->name) ||
            !put_joint(proposal, leg, "root", found->bones.joints[0]) ||
            !put_joint(proposal, leg, "tip", found->foot))
            return false;
    }
    return true;
}

static bool propose_springs(const Proposal *proposal) {
    SN_EACH (set, sn_value_get(proposal->held, "sets")) {
        SN_EACH (processor, sn_value_get(set, "processors")) {
            if (strcmp(sn_value_get_text(processor, "type", ""), "spring") == 0)
                return true;
        }
    }
    return sn_propose_springs(&(RigDraft){proposal->arena, proposal->skeleton, &proposal->tags},
                              &proposal->anatomy, proposal->sets);
}

static bool propose(Proposal *proposal, SinewError *error) {
    Arena *arena = proposal->arena;
    if (!sn_anatomy_find(&proposal->anatomy, proposal->skeleton, NULL, 0, arena, error) ||
        !sn_anatomy_tags(&proposal->tags, proposal->skeleton, &proposal->anatomy, arena, error))
        return false;
    proposal->rig = sn_value_new(arena, VALUE_OBJECT);
    proposal->sets = sn_value_put(proposal->rig, "sets", sn_value_new(arena, VALUE_LIST));
    return (proposal->sets && sn_value_put(proposal->rig, "version", sn_value_float(arena, SN_RIG_VERSION)) &&
            propose_tags(proposal) && propose_walker(proposal) && propose_springs(proposal)) ||
           sn_fail_memory(error);
}

bool sinew_builder_propose(SinewBuilder *builder, const SinewSkeleton *skeleton, SinewError *error) {
    if (!builder || !skeleton)
        return sn_fail(error, SINEW_ERROR_INPUT, "a proposal needs a builder and a skeleton");
    Arena arena = sn_arena(&builder->arena.allocator);
    Proposal proposal = {.skeleton = skeleton, .arena = &arena, .held = builder->document};
    bool done = propose(&proposal, error) && sn_builder_merge(builder, proposal.rig, error);
    sn_arena_release(arena);
    return done;
}
