/* Which joints a walker's cycles move, and whose time each keeps. */
#include "processor/names.h"
#include "style/repertoire.h"

#include <string.h>

enum { TURNED = 1, MOVED = 2 };

static void mark_clip(const SinewClip *clip, uint8_t *marks, bool *still) {
    const SinewSkeleton *skeleton = clip->skeleton;
    memset(still, 0, (size_t)skeleton->joint_count);
    for (int i = 0; i < clip->still_count; i++)
        still[clip->still[i]] = true;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (!still[joint] ||
            memcmp(&clip->base[joint].rotation, &skeleton->rest[joint].rotation, sizeof(Quat)) != 0)
            marks[joint] |= TURNED;
    }
    for (int i = 0; i < clip->displaced_count; i++)
        marks[clip->displaced[i]] |= MOVED;
}

static bool carries_legs(const CycleRig *rig, int joint) {
    for (int leg = 0; leg < rig->physique->leg_count; leg++) {
        if (sn_in_subtree(rig->skeleton, joint, rig->physique->legs[leg].joints[0].joint))
            return true;
    }
    return false;
}

/* The layer of the nearest listed joint at or above this one. */
static int layer_of(const Repertoire *repertoire, int joint) {
    for (; joint >= 0; joint = repertoire->rig.skeleton->parents[joint]) {
        for (int layer = 0; layer < repertoire->layer_count; layer++) {
            if (repertoire->layers[layer].items[0] == joint)
                return layer;
        }
    }
    return -1;
}

/* The part of a chain that no leg hangs from. */
static bool add_layer(Repertoire *repertoire, const JointChain *chain, Preparation *preparation) {
    if (repertoire->layer_count == SN_MAX_LAYERS_OF_BODY)
        return true;
    IntList *layer = &repertoire->layers[repertoire->layer_count];
    for (int i = 0; i < chain->count; i++) {
        if (!carries_legs(&repertoire->rig, chain->joints[i]) &&
            !sn_int_list_add(layer, chain->joints[i], preparation->arena, preparation->error))
            return false;
    }
    repertoire->layer_count += layer->count > 0;
    return true;
}

static bool find_layers(Repertoire *repertoire, const Anatomy *anatomy, Preparation *preparation) {
    bool done = add_layer(repertoire, &anatomy->spine, preparation) &&
                add_layer(repertoire, &anatomy->neck, preparation);
    for (int i = 0; i < anatomy->appendage_count && done; i++)
        done = add_layer(repertoire, &anatomy->appendages[i].chain, preparation);
    return done;
}

static bool list_joints(Repertoire *repertoire, const uint8_t *marks, Preparation *preparation) {
    const CycleRig *rig = &repertoire->rig;
    repertoire->joints = SN_NEW(preparation->arena, CycleJoint, rig->skeleton->joint_count);
    if (!repertoire->joints)
        return sn_fail_memory(preparation->error);
    for (int joint = 0; joint < rig->skeleton->joint_count; joint++) {
        int leg = sn_leg_of(rig->physique, rig->skeleton, joint);
        /* The plan counts on the legs and on all that carries them, whatever the incoming pose has there. */
        bool carried = sn_is_carried(rig->skeleton, &rig->carriers, joint),
             planned = leg >= 0 || (carried && carries_legs(rig, joint));
        if (!planned && !(carried && marks[joint]))
            continue;
        repertoire->joints[repertoire->joint_count++] =
            (CycleJoint){joint, leg, planned ? -1 : layer_of(repertoire, joint),
                         marks[joint] & MOVED ? repertoire->move_count++ : -1};
        if (!sn_prepare_writes(preparation, joint))
            return false;
    }
    return true;
}

bool sn_list_cycle_joints(Repertoire *repertoire, const Candidate *candidates, int count,
                          const Anatomy *anatomy, Preparation *preparation) {
    const CycleRig *rig = &repertoire->rig;
    Arena scratch = sn_arena(&preparation->arena->allocator);
    uint8_t *marks = SN_NEW(&scratch, uint8_t, rig->skeleton->joint_count);
    bool *still = SN_NEW(&scratch, bool, rig->skeleton->joint_count), done = marks && still;
    for (int i = 0; i < count && done; i++)
        mark_clip(candidates[i].analysis.take.clip, marks, still);
    for (int i = 0; i < rig->carriers.count && done; i++)
        marks[rig->carriers.joints[i]] = TURNED | MOVED;
    done = done ? find_layers(repertoire, anatomy, preparation) && list_joints(repertoire, marks, preparation)
                : sn_fail_memory(preparation->error);
    sn_arena_release(scratch);
    return done;
}
