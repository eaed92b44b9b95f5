/* Parts that stick out from the body, and are lifted clear of the ground. */
#include "walk/rigging.h"

#define TAIL_DROOP 1.2f /* radians */
#define MOST_LIFTING_JOINTS 3

/* The lowest skin in each third of a chain's length, the last favouring its tip. */
static Overhang measure_overhang(const Rigging *rigging, const JointChain *chain) {
    const SinewSkeleton *skeleton = rigging->preparation->skeleton;
    Vec3 root = joint_position(rigging, chain->joints[0]), end = sn_chain_end(rigging, chain);
    Vec3 along = v3_unit(v3_reject(v3_sub(end, root), AXIS_UP));
    float length = f_max(v3_distance(end, root), 0.01f);
    Overhang overhang = {root};
    for (int probe = 0; probe < SN_OVERHANG_PROBES; probe++)
        overhang.probes[probe] = v3_lerp(root, end, (float)(probe + 1) / SN_OVERHANG_PROBES);
    for (const SinewSkinVertex *vertex = skeleton->vertices;
         vertex < skeleton->vertices + skeleton->vertex_count; vertex++) {
        if (!sn_in_subtree(skeleton, chain->joints[0], vertex->joints[0]))
            continue;
        Vec3 point = sn_to_stance(&rigging->stance->space, vertex->position);
        int probe = (int)f_clamp(v3_distance(point, root) / length * SN_OVERHANG_PROBES - 0.5f, 0,
                                 SN_OVERHANG_PROBES - 1);
        Vec3 change = v3_sub(point, overhang.probes[probe]);
        if (change.y < 0.6f * v3_dot(change, along))
            overhang.probes[probe] = point;
    }
    overhang.root.y -= rigging->stance->rest_height;
    for (int probe = 0; probe < SN_OVERHANG_PROBES; probe++)
        overhang.probes[probe].y -= rigging->stance->rest_height;
    return overhang;
}

static void turn_probe(Overhang *overhang, int probe, Quat turn) {
    overhang->probes[probe] =
        v3_add(overhang->root, q_rotate(turn, v3_sub(overhang->probes[probe], overhang->root)));
}

static Vec3 lifting_axis(const Overhang *overhang) {
    Vec3 line = v3_sub(overhang->probes[SN_OVERHANG_PROBES - 1], overhang->root);
    return v3_unit_or(v3_cross(line, AXIS_UP), AXIS_SIDE);
}

/* Shares its lift among the chain's first `count` joints. */
static void add_overhang(Rigging *rigging, const JointChain *chain, const Overhang *overhang, Vec3 axis,
                         int count, bool wags) {
    static const float shares[][MOST_LIFTING_JOINTS] = {{1}, {0.8f, 0.3f}, {0.6f, 0.35f, 0.2f}};
    Life *life = rigging->life;
    if (life->overhang_count == SN_MAX_OVERHANGS)
        return;
    count = i_max(i_min(count, MOST_LIFTING_JOINTS), 1);
    for (int i = 0; i < count; i++) {
        float share = shares[count - 1][i];
        sn_drive(rigging, chain->joints[i], (Channel)(CHANNEL_LIFT + life->overhang_count),
                 v3_scale(axis, share), true);
        if (wags)
            sn_drive(rigging, chain->joints[i], CHANNEL_TAIL_YAW, v3(0, share, 0), false);
    }
    life->overhangs[life->overhang_count++] = *overhang;
}

/* A short tail that sticks straight out behind four legs has been modelled so, as arms are in a T. Longer
 * ones and those of bipeds are carried for balance. */
static void droop_tail(Rigging *rigging, const JointChain *chain, Overhang *tail) {
    Vec3 root = joint_position(rigging, chain->joints[0]), line = v3_sub(sn_chain_end(rigging, chain), root);
    if (rigging->stance->biped || rigging->stance->sprawled || chain->count < 3 ||
        v3_length(line) > 1.2f * root.y || f_abs(line.y) > -0.15f * line.z)
        return;
    int count = i_min(chain->count - 1, 3);
    sn_yield_to_clip(rigging, chain->joints[0]);
    for (int i = 0; i < count; i++)
        sn_drive(rigging, chain->joints[i], CHANNEL_ARMS_DOWN, v3(-TAIL_DROOP / (float)count, 0, 0), true);
    for (int probe = 0; probe < SN_OVERHANG_PROBES; probe++)
        turn_probe(tail, probe, q_about(AXIS_SIDE, -TAIL_DROOP * (0.45f + 0.17f * (float)probe)));
}

void sn_rig_tail(Rigging *rigging, const JointChain *chain) {
    Overhang tail = measure_overhang(rigging, chain);
    Vec3 axis = lifting_axis(&tail);
    droop_tail(rigging, chain, &tail);
    add_overhang(rigging, chain, &tail, axis, chain->count - 1, true);
}

void sn_rig_antenna(Rigging *rigging, const JointChain *chain) {
    Overhang antenna = measure_overhang(rigging, chain);
    add_overhang(rigging, chain, &antenna, lifting_axis(&antenna), chain->count - 1, false);
}

void sn_lift_if_low(Rigging *rigging, const JointChain *chain, Quat posed, int count) {
    Overhang overhang = measure_overhang(rigging, chain);
    bool low = false;
    for (int probe = 0; probe < SN_OVERHANG_PROBES; probe++) {
        turn_probe(&overhang, probe, posed);
        low |= sn_may_touch_ground(rigging->stance, overhang.probes[probe]);
    }
    if (low)
        add_overhang(rigging, chain, &overhang, lifting_axis(&overhang), count, false);
}
