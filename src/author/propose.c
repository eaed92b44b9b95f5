/* A first rig for a skeleton, with everything that was worked out written down so that it can be edited. */
#include "author/builder.h"
#include "author/draft.h"
#include "author/propose_springs.h"
#include "registry/tables.h"

#include <string.h>

/* Those that the builder lacks. A tag's own joint is never looked up among the tags. */
static void propose_tags(RigDraft *draft, Value *rig, const Value *held) {
    Value *tags = sn_draft_object(draft, rig, "tags");
    for (int i = 0; i < draft->tags->count; i++) {
        JointLabel spare;
        const Tag *tag = &draft->tags->tags[i];
        if (!sn_value_get(sn_value_get(held, "tags"), tag->name))
            sn_draft_text(draft, tags, tag->name, sn_joint_label(draft->skeleton, tag->joint, &spare));
    }
}

static void propose_walker(RigDraft *draft, const Anatomy *anatomy, Value *sets) {
    Value *set = sn_draft_object(draft, sets, NULL);
    sn_draft_text(draft, set, "name", "Walk");
    Value *walker = sn_draft_object(draft, sn_draft_list(draft, set, "processors"), NULL);
    sn_draft_text(draft, walker, "type", "walker");
    Value *legs = anatomy->leg_count ? sn_draft_list(draft, walker, "legs") : NULL;
    for (int i = 0; i < anatomy->leg_count; i++) {
        Value *leg = sn_draft_object(draft, legs, NULL);
        sn_draft_text(draft, leg, "name", anatomy->legs[i].name);
        sn_draft_joint(draft, leg, "root", anatomy->legs[i].bones.joints[0]);
        sn_draft_joint(draft, leg, "tip", anatomy->legs[i].foot);
    }
}

static bool has_springs(const Value *rig) {
    SN_EACH (set, sn_value_get(rig, "sets")) {
        SN_EACH (processor, sn_value_get(set, "processors")) {
            if (strcmp(sn_value_get_text(processor, "type", ""), "spring") == 0)
                return true;
        }
    }
    return false;
}

static bool propose(SinewBuilder *builder, const SinewSkeleton *skeleton, Arena *arena, SinewError *error) {
    Anatomy anatomy;
    TagList tags;
    if (!sn_anatomy_find(&anatomy, skeleton, NULL, 0, arena, error) ||
        !sn_anatomy_tags(&tags, skeleton, &anatomy, arena, error))
        return false;
    RigDraft draft = {arena, skeleton, &tags};
    Value *rig = sn_value_new(arena, VALUE_OBJECT), *sets = sn_draft_list(&draft, rig, "sets");
    sn_draft_number(&draft, rig, "version", SN_RIG_VERSION);
    propose_tags(&draft, rig, builder->document);
    if (anatomy.leg_count + anatomy.backbone.count > 0 && sn_processor_type_named("walker"))
        propose_walker(&draft, &anatomy, sets);
    if (draft.out_of_memory ||
        (!has_springs(builder->document) && !sn_propose_springs(&draft, &anatomy, &builder->clips, sets)))
        return sn_fail_memory(error);
    return sn_builder_merge(builder, rig, error);
}

bool sinew_builder_propose(SinewBuilder *builder, const SinewSkeleton *skeleton, SinewError *error) {
    if (!builder || !skeleton)
        return sn_fail(error, SINEW_ERROR_INPUT, "a proposal needs a builder and a skeleton");
    Arena arena = sn_arena(&builder->arena.allocator);
    bool done = propose(builder, skeleton, &arena, error);
    sn_arena_release(arena);
    return done;
}
