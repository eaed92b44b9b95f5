#include "style/drives.h"

#include "processor/names.h"

void sn_drive(Rigging *rigging, int joint, Channel channel, Vec3 turn, bool apart) {
    UpperBody *upper = rigging->upper;
    Preparation *preparation = rigging->preparation;
    if (!is_own(rigging, joint))
        return;
    Drive *last = upper->drive_count ? &upper->drives[upper->drive_count - 1] : NULL;
    if (!last || apart || last->joint != joint || last->count == SN_DRIVE_TERMS) {
        Drive *drives =
            sn_arena_grow(preparation->arena, upper->drives, (size_t)upper->drive_count, sizeof *drives);
        rigging->failed |= !drives || !sn_prepare_writes(preparation, joint);
        if (rigging->failed)
            return;
        upper->drives = drives;
        last = &drives[upper->drive_count++];
        *last = (Drive){.joint = joint};
    }
    last->channels[last->count] = channel;
    last->turns[last->count++] =
        q_rotate(sn_character_to_parent(&rigging->physique->space, preparation->skeleton, joint), turn);
}

void sn_yield_to_clip(Rigging *rigging, int top) {
    Preparation *preparation = rigging->preparation;
    rigging->failed |= !sn_int_list_add(&rigging->upper->arms, top, preparation->arena, preparation->error);
}

Vec3 sn_chain_end(const Rigging *rigging, const JointChain *chain) {
    const SinewSkeleton *skeleton = rigging->preparation->skeleton;
    Vec3 root = joint_position(rigging, chain->joints[0]),
         end = joint_position(rigging, chain->joints[chain->count - 1]);
    for (int i = 0; i < skeleton->vertex_count && chain->count == 1; i++) {
        Vec3 point = sn_to_character(&rigging->physique->space, skeleton->vertices[i].position);
        if (sn_in_subtree(skeleton, chain->joints[0], skeleton->vertices[i].joints[0]) &&
            v3_distance(point, root) > v3_distance(end, root))
            end = point;
    }
    return end;
}
