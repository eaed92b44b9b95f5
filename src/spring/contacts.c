/* Plans what a spring's bones touch: which colliders, in what order, and which neighbours. */
#include "spring/spring.h"

#include "base/suggest.h"

#include <string.h>

typedef struct Gathering {
    Preparation *preparation;
    SpringSetup *setup;
    const Collider **order; /* a list that every chain's own is a part of, in its own order */
    const Value **sources;  /* by place in `order`, for those that a spring wrote out itself */
    int count;
    bool *touches; /* of the chain in hand, by place in `order` */
    int cursor;
} Gathering;

static bool add_collider(Gathering *gathering, const Collider *collider) {
    /* Only VRM's result is defined by each chain's order. */
    int place = gathering->setup->integrator == INTEGRATOR_VRM ? gathering->cursor : 0;
    while (place < gathering->count && gathering->order[place] != collider)
        place++;
    if (place == SN_MAX_SPRING_COLLIDERS)
        return sn_fail(gathering->preparation->error, SINEW_ERROR_LIMIT,
                       "%s uses more than %d colliders; list fewer in \"colliders\"",
                       gathering->preparation->processor->key, SN_MAX_SPRING_COLLIDERS);
    gathering->order[place] = collider;
    gathering->touches[place] = true;
    gathering->cursor = place + 1;
    gathering->count = i_max(gathering->count, place + 1);
    return true;
}

/* The number in "#12", or -1. */
static int index_in(const char *name) {
    size_t digits = name[0] == '#' ? strspn(name + 1, "0123456789") : 0;
    if (digits == 0 || digits > 8 || name[digits + 1])
        return -1;
    int index = 0;
    while (*++name)
        index = index * 10 + (*name - '0');
    return index;
}

static bool fail_unknown(const Gathering *gathering, int chain, const char *name) {
    const SinewRig *rig = gathering->preparation->rig;
    Suggestion suggestion = sn_suggestion(name);
    for (int i = 0; i < rig->collider_count; i++) {
        if (rig->colliders[i].name)
            sn_suggestion_offer(&suggestion, rig->colliders[i].name);
    }
    sn_spring_fail(gathering->preparation, chain, "colliders", "the rig has no collider \"%s\"", name);
    return sn_suggestion_append(&suggestion, "give one that \"name\", or use its place, such as \"#0\"",
                                gathering->preparation->error);
}

static bool add_named(Gathering *gathering, int chain, const char *name) {
    const SinewRig *rig = gathering->preparation->rig;
    int index = index_in(name);
    if (index >= 0 && index < rig->collider_count)
        return add_collider(gathering, &rig->colliders[index]);
    bool found = false;
    for (const Collider *collider = rig->colliders; collider < rig->colliders + rig->collider_count;
         collider++) {
        if (!collider->name || strcmp(collider->name, name) != 0)
            continue;
        found = true;
        if (!add_collider(gathering, collider))
            return false;
    }
    return found || fail_unknown(gathering, chain, name);
}

/* Chains that inherit their processor's list share the colliders written in it. */
static bool add_written(Gathering *gathering, const Value *source) {
    Preparation *preparation = gathering->preparation;
    for (int place = 0; place < gathering->count; place++) {
        if (gathering->sources[place] == source)
            return add_collider(gathering, gathering->order[place]);
    }
    Collider *collider = SN_NEW(preparation->arena, Collider, 1);
    if (!collider)
        return sn_fail_memory(preparation->error);
    if (!sn_read_collider(preparation->rig, source, collider, preparation->error) ||
        !add_collider(gathering, collider))
        return false;
    gathering->sources[gathering->cursor - 1] = source;
    return true;
}

static bool add_listed(Gathering *gathering, int chain, const Value *item) {
    if (item->kind == VALUE_OBJECT)
        return add_written(gathering, item);
    if (item->kind == VALUE_TEXT)
        return add_named(gathering, chain, item->text);
    return sn_spring_fail(
        gathering->preparation, chain, "colliders",
        "each of \"colliders\" must be a name in quotes, a place such as \"#0\", or a whole collider");
}

static bool gather_chain(Gathering *gathering, int chain) {
    const SinewRig *rig = gathering->preparation->rig;
    const Value *listed = spring_chain(gathering->setup, chain)->colliders;
    gathering->cursor = 0;
    if (listed && listed->kind != VALUE_LIST)
        return add_listed(gathering, chain, listed);
    bool done = true;
    for (int i = 0; i < rig->collider_count && !listed && done; i++)
        done = add_collider(gathering, &rig->colliders[i]);
    SN_EACH (item, listed)
        done = done && add_listed(gathering, chain, item);
    return done;
}

/* Copies the gathered order into the plan. boneDynamicsNode takes spheres, then capsules, then planes. */
static bool keep_obstacles(const Gathering *gathering, const bool *touches) {
    SpringSetup *setup = gathering->setup;
    Preparation *preparation = gathering->preparation;
    size_t count = (size_t)gathering->count, chains = (size_t)spring_chain_count(setup);
    bool *kept = SN_NEW(preparation->arena, bool, count *chains);
    setup->obstacles = SN_NEW(preparation->arena, Obstacle, count);
    if (!kept || !setup->obstacles)
        return sn_fail_memory(preparation->error);
    for (int shape = SHAPE_SPHERE; shape <= SHAPE_PLANE && setup->iterations > 0; shape++) {
        for (size_t place = 0; place < count; place++) {
            const Collider *collider = gathering->order[place];
            if (shape != (setup->integrator == INTEGRATOR_VRM ? SHAPE_SPHERE : (int)collider->shape))
                continue;
            for (size_t chain = 0; chain < chains; chain++) {
                bool touched = touches[chain * SN_MAX_SPRING_COLLIDERS + place];
                kept[chain * count + (size_t)setup->obstacle_count] = touched;
                setup->all_touch &= touched;
            }
            Obstacle *obstacle = &setup->obstacles[setup->obstacle_count++];
            bool round = collider->shape <= SHAPE_CAPSULE && !collider->inside;
            *obstacle = (Obstacle){collider, round ? (int)collider->shape : -1,
                                   sn_spring_frame(preparation, collider->joint)};
            if (obstacle->frame < 0)
                return false;
        }
    }
    for (int i = 0; i < setup->strand_count; i++)
        setup->strands[i].touches = kept + (size_t)setup->strands[i].chain * count;
    return true;
}

static bool plan_obstacles(Preparation *preparation, Arena *arena) {
    SpringSetup *setup = preparation->setup;
    Gathering gathering = {preparation, setup, SN_NEW(arena, const Collider *, SN_MAX_SPRING_COLLIDERS),
                           SN_NEW(arena, const Value *, SN_MAX_SPRING_COLLIDERS)};
    bool *touches = sn_arena_allocate(arena, (size_t)spring_chain_count(setup), SN_MAX_SPRING_COLLIDERS);
    if (!gathering.order || !gathering.sources || !touches)
        return sn_fail_memory(preparation->error);
    for (int chain = 0; chain < spring_chain_count(setup); chain++) {
        gathering.touches = touches + (size_t)chain * SN_MAX_SPRING_COLLIDERS;
        if (!gather_chain(&gathering, chain))
            return false;
    }
    setup->all_touch = true;
    return keep_obstacles(&gathering, touches);
}

/* The strand that starts at a chain's first joint. */
static const Strand *main_strand(const SpringSetup *setup, int chain) {
    const Strand *strand = setup->strands;
    while (strand->chain != chain)
        strand++;
    return strand;
}

static void link_chains(const SinewSkeleton *skeleton, const SpringSetup *setup, int left, int right) {
    const Strand *strands[] = {main_strand(setup, left), main_strand(setup, right)};
    for (int row = 0; row < i_min(strands[0]->bone_count, strands[1]->bone_count); row++) {
        SpringBone *a = &setup->bones[strands[0]->first_bone + row],
                   *b = &setup->bones[strands[1]->first_bone + row];
        if (a->shape.inverse_length == 0 || b->shape.inverse_length == 0)
            continue;
        a->links[1] = (int)(b - setup->bones);
        b->links[0] = (int)(a - setup->bones);
        a->link_lengths[1] = b->link_lengths[0] =
            v3_distance(m_point(&skeleton->rest_model[a->joint], a->shape.tip),
                        m_point(&skeleton->rest_model[b->joint], b->shape.tip));
    }
}

bool sn_spring_plan_contacts(Preparation *preparation) {
    const SpringSetup *setup = preparation->setup;
    int chains = spring_chain_count(setup);
    int pairs = setup->links == LINKS_NONE                 ? 0
                : setup->links == LINKS_RING && chains > 2 ? chains
                                                           : chains - 1;
    for (int chain = 0; chain < pairs; chain++)
        link_chains(preparation->skeleton, setup, chain, (chain + 1) % chains);
    Arena arena = sn_arena(&preparation->arena->allocator);
    bool done = plan_obstacles(preparation, &arena);
    sn_arena_release(arena);
    return done;
}
