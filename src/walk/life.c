#include "walk/rigging.h"

/* Radians. */
#define TAIL_DROOP 1.2f
#define NECK_RISE 1.15f

static bool carries_leg(const Rigging *rigging, int joint, int row) {
    const Stance *stance = rigging->stance;
    for (const Leg *leg = stance->legs; leg < stance->legs + stance->leg_count; leg++) {
        if (leg->row == row && sn_in_subtree(rigging->preparation->skeleton, joint, leg->joints[0].joint))
            return true;
    }
    return false;
}

/* Only the joints beyond the hind hips, so that the pelvis keeps the body's own turn. */
static void rig_spine(Rigging *rigging, const JointChain *spine) {
    const Stance *stance = rigging->stance;
    int first = 0;
    while (first < spine->count && carries_leg(rigging, spine->joints[first], stance->row_count - 1))
        first++;
    if (stance->biped && first < spine->count && is_own(rigging, spine->joints[first])) {
        Matrix pelvis = sn_rest_parent(rigging->preparation->skeleton, spine->joints[first]);
        rigging->life->waist = spine->joints[first];
        rigging->life->to_pelvis = q_inverse(m_rotation(&pelvis));
    }
    for (int i = first; i < spine->count && stance->row_count <= 2 && !stance->sprawled; i++) {
        float share = 1.0f / (float)(spine->count - first);
        sn_drive(rigging, spine->joints[i], CHANNEL_SPINE_YAW, v3(0, share, 0), false);
        sn_drive(rigging, spine->joints[i], CHANNEL_SPINE_ROLL, v3(0, 0, share), false);
        rigging->life->long_spine |= stance->row_count == 2 && carries_leg(rigging, spine->joints[i], 0);
    }
}

/* A bird that was modelled in flight holds its head up to walk. */
static void raise_neck(Rigging *rigging, const Anatomy *anatomy) {
    const JointChain *neck = &anatomy->neck;
    bool winged = false;
    for (int i = 0; i < anatomy->appendage_count; i++)
        winged |= anatomy->appendages[i].kind == APPENDAGE_WING;
    if (!winged || !rigging->stance->biped || neck->count < 2)
        return;
    int head = neck->joints[neck->count - 1];
    Vec3 line = v3_sub(joint_position(rigging, head), joint_position(rigging, neck->joints[0]));
    float raise = f_max(NECK_RISE - f_atan2(line.y, line.z), 0);
    for (int i = 0; i + 1 < neck->count; i++)
        sn_drive(rigging, neck->joints[i], CHANNEL_ARMS_DOWN, v3(-raise / (float)(neck->count - 1), 0, 0),
                 true);
    sn_drive(rigging, head, CHANNEL_ARMS_DOWN, v3(raise, 0, 0), true);
}

static void rig_neck(Rigging *rigging, const JointChain *neck) {
    for (int i = 0; i < neck->count; i++) {
        float share = 1.0f / (float)neck->count;
        if (carries_leg(rigging, neck->joints[i], 0))
            continue;
        sn_drive(rigging, neck->joints[i], CHANNEL_HEAD_YAW, v3(0, share, 0), false);
        sn_drive(rigging, neck->joints[i], CHANNEL_HEAD_PITCH, v3(share, 0, 0), false);
        sn_drive(rigging, neck->joints[i], CHANNEL_HEAD_ROLL, v3(0, 0, share), false);
    }
}

/* The lowest skin in each third of a tail's length, the last favouring its tip. */
static void find_tail_probes(const Rigging *rigging, const JointChain *chain, Tail *tail) {
    const SinewSkeleton *skeleton = rigging->preparation->skeleton;
    Vec3 root = joint_position(rigging, chain->joints[0]), end = sn_chain_end(rigging, chain);
    Vec3 along = v3_unit(v3_reject(v3_sub(end, root), AXIS_UP));
    float length = f_max(v3_distance(end, root), 0.01f);
    for (int probe = 0; probe < SN_TAIL_PROBES; probe++)
        tail->probes[probe] = v3_lerp(root, end, (float)(probe + 1) / SN_TAIL_PROBES);
    for (const SinewSkinVertex *vertex = skeleton->vertices;
         vertex < skeleton->vertices + skeleton->vertex_count; vertex++) {
        if (!sn_in_subtree(skeleton, chain->joints[0], vertex->joints[0]))
            continue;
        Vec3 point = sn_to_stance(&rigging->stance->space, vertex->position);
        int probe =
            (int)f_clamp(v3_distance(point, root) / length * SN_TAIL_PROBES - 0.5f, 0, SN_TAIL_PROBES - 1);
        Vec3 change = v3_sub(point, tail->probes[probe]);
        if (change.y < 0.6f * v3_dot(change, along))
            tail->probes[probe] = point;
    }
    tail->root = v3_add_scaled(root, AXIS_UP, -rigging->stance->rest_height);
    for (int probe = 0; probe < SN_TAIL_PROBES; probe++)
        tail->probes[probe].y -= rigging->stance->rest_height;
}

/* A short tail that sticks straight out behind four legs has been modelled so, as arms are in a T. Longer
 * ones and those of bipeds are carried for balance. */
static void droop_tail(Rigging *rigging, const JointChain *chain, Tail *tail) {
    Vec3 root = joint_position(rigging, chain->joints[0]), line = v3_sub(sn_chain_end(rigging, chain), root);
    if (rigging->stance->biped || rigging->stance->sprawled || chain->count < 3 ||
        v3_length(line) > 1.2f * root.y || f_abs(line.y) > -0.15f * line.z)
        return;
    int count = i_min(chain->count - 1, 3);
    sn_yield_to_clip(rigging, chain->joints[0]);
    for (int i = 0; i < count; i++)
        sn_drive(rigging, chain->joints[i], CHANNEL_ARMS_DOWN, v3(-TAIL_DROOP / (float)count, 0, 0), true);
    for (int probe = 0; probe < SN_TAIL_PROBES; probe++) {
        Quat droop = q_about(AXIS_SIDE, -TAIL_DROOP * (0.45f + 0.17f * (float)probe));
        tail->probes[probe] = v3_add(tail->root, q_rotate(droop, v3_sub(tail->probes[probe], tail->root)));
    }
}

static void rig_tail(Rigging *rigging, const JointChain *chain, bool antenna) {
    static const float shares[][3] = {{1}, {0.8f, 0.3f}, {0.6f, 0.35f, 0.2f}};
    Life *life = rigging->life;
    if (life->tail_count == SN_MAX_TAILS ||
        carries_leg(rigging, chain->joints[0], rigging->stance->row_count - 1))
        return;

    Tail *tail = &life->tails[life->tail_count];
    find_tail_probes(rigging, chain, tail);
    Vec3 axis =
        v3_unit_or(v3_cross(v3_sub(tail->probes[SN_TAIL_PROBES - 1], tail->root), AXIS_UP), AXIS_SIDE);
    droop_tail(rigging, chain, tail);
    int count = i_max(i_min(chain->count - 1, 3), 1);
    for (int i = 0; i < count; i++) {
        float share = shares[count - 1][i];
        sn_drive(rigging, chain->joints[i], (Channel)(CHANNEL_TAIL_LIFT + life->tail_count),
                 v3_scale(axis, share), true);
        if (!antenna)
            sn_drive(rigging, chain->joints[i], CHANNEL_TAIL_YAW, v3(0, share, 0), false);
    }
    life->tail_count++;
}

bool sn_life_prepare(Life *life, const Stance *stance, const Anatomy *anatomy, int body,
                     Preparation *preparation) {
    Rigging rigging = {life, stance, preparation, body, false};
    rig_spine(&rigging, &anatomy->spine);
    raise_neck(&rigging, anatomy);
    rig_neck(&rigging, &anatomy->neck);
    for (int i = 0; i < anatomy->appendage_count; i++) {
        const Appendage *appendage = &anatomy->appendages[i];
        if (!is_own(&rigging, appendage->chain.joints[0]))
            continue;
        if (appendage->kind == APPENDAGE_ARM && !stance->sprawled)
            sn_rig_arm(&rigging, &appendage->chain);
        else if (appendage->kind == APPENDAGE_WING)
            sn_rig_wing(&rigging, &appendage->chain);
        else if (appendage->kind == APPENDAGE_TAIL ||
                 (appendage->kind == APPENDAGE_ANTENNA && stance->sprawled))
            rig_tail(&rigging, &appendage->chain, appendage->kind == APPENDAGE_ANTENNA);
    }
    return !rigging.failed || sn_fail_memory(preparation->error);
}
