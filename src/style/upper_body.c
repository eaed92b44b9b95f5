#include "style/drives.h"

#define NECK_RISE 1.15f     /* radians */
#define LEAST_OVERHANG 0.3f /* leg lengths */
#define SHORTEST_WAVE 2.0f
#define ROWS_IN_WAVE 4 /* at the least */
#define WAVES 1.5f     /* along its length */
#define WINGLESS_HEAD_FREEDOM 0.2f

static bool carries_leg(const Rigging *rigging, int joint, int row) {
    const Physique *physique = rigging->physique;
    for (const Leg *leg = physique->legs; leg < physique->legs + physique->leg_count; leg++) {
        if (leg->row == row && sn_in_subtree(rigging->preparation->skeleton, joint, leg->joints[0].joint))
            return true;
    }
    return false;
}

static void add_levers(Rigging *rigging, int joint, float share) {
    const Physique *physique = rigging->physique;
    UpperBody *upper = rigging->upper;
    if (!upper->levers)
        upper->levers = SN_NEW(rigging->preparation->arena, Vec3, physique->leg_count);
    rigging->failed |= !upper->levers;
    for (int index = 0; index < physique->leg_count && upper->levers; index++) {
        const Leg *leg = &physique->legs[index];
        if (!sn_in_subtree(rigging->preparation->skeleton, joint, leg->joints[0].joint))
            continue;
        Vec3 lever = v3_scale(v3_sub(leg->hip, joint_position(rigging, joint)), share);
        upper->levers[index] = v3_add(upper->levers[index], lever);
        upper->mean_lever = v3_add_scaled(upper->mean_lever, lever, 1 / (float)physique->leg_count);
    }
    upper->long_spine = true;
    upper->chord_share = f_saturate(2 * upper->mean_lever.z / f_max(physique->wheelbase, SN_TINY));
}

/* Only the joints beyond the hind hips, so that the pelvis keeps the body's own turn. */
static void rig_spine(Rigging *rigging, const JointChain *spine) {
    const Physique *physique = rigging->physique;
    int first = 0;
    while (first < spine->count && carries_leg(rigging, spine->joints[first], physique->row_count - 1))
        first++;
    if (physique->plan == BODY_BIPED && first < spine->count && is_own(rigging, spine->joints[first])) {
        Matrix pelvis = sn_rest_parent(rigging->preparation->skeleton, spine->joints[first]);
        rigging->upper->waist = spine->joints[first];
        rigging->upper->to_pelvis = q_inverse(m_rotation(&pelvis));
    }
    for (int i = first; i < spine->count && physique->row_count <= 2; i++) {
        int joint = spine->joints[i];
        float share = 1.0f / (float)(spine->count - first);
        sn_drive(rigging, joint, CHANNEL_SPINE_PITCH, v3(share, 0, 0), false);
        sn_drive(rigging, joint, CHANNEL_SPINE_YAW, v3(0, share, 0), false);
        sn_drive(rigging, joint, CHANNEL_SPINE_ROLL, v3(0, 0, share), false);
        if (physique->row_count == 2 && is_own(rigging, joint) && carries_leg(rigging, joint, 0))
            add_levers(rigging, joint, share);
    }
}

/* It carries legs of both sides, so it is part of the trunk. */
static bool is_segment(const Rigging *rigging, int joint) {
    const Physique *physique = rigging->physique;
    bool sides[2] = {false, false};
    for (const Leg *leg = physique->legs; leg < physique->legs + physique->leg_count; leg++)
        sides[leg->side == SIDE_LEFT] |=
            sn_in_subtree(rigging->preparation->skeleton, joint, leg->joints[0].joint);
    return sides[0] && sides[1];
}

/* The heading that a segment has, for each of the wave's two channels. Those that carry it all keep straight.
 */
static Vec3 wave_at(const Rigging *rigging, int joint) {
    const Physique *physique = rigging->physique;
    float length =
        f_max(physique->wheelbase * f_max(1 / WAVES, ROWS_IN_WAVE / (float)(physique->row_count - 1)),
              SHORTEST_WAVE);
    Vec3 wave = v3_zero();
    if (joint >= 0 &&
        !(carries_leg(rigging, joint, 0) && carries_leg(rigging, joint, physique->row_count - 1)))
        f_sincos(-2 * SN_PI * joint_position(rigging, joint).z / length, &wave.y, &wave.x);
    return wave;
}

/* A wave runs back down a body of many segments. */
static void rig_segments(Rigging *rigging) {
    const SinewSkeleton *skeleton = rigging->preparation->skeleton;
    if (rigging->authored || rigging->physique->row_count <= 2 ||
        rigging->physique->wheelbase < SHORTEST_WAVE)
        return;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        Vec3 turn = is_segment(rigging, joint)
                        ? v3_sub(wave_at(rigging, joint), wave_at(rigging, skeleton->parents[joint]))
                        : v3_zero();
        if (v3_length(turn) == 0)
            continue;
        sn_drive(rigging, joint, CHANNEL_WAVE_REAL, v3(0, turn.x, 0), true);
        sn_drive(rigging, joint, CHANNEL_WAVE_IMAGINARY, v3(0, turn.y, 0), false);
    }
}

static bool has(const Anatomy *anatomy, AppendageKind kind) {
    for (int i = 0; i < anatomy->appendage_count; i++) {
        if (anatomy->appendages[i].kind == kind)
            return true;
    }
    return false;
}

/* Its head is further ahead of its hips than a stoop would put it. */
static bool has_level_trunk(const Rigging *rigging, const Anatomy *anatomy) {
    const JointChain *top = anatomy->neck.count ? &anatomy->neck : &anatomy->spine;
    if (rigging->physique->plan != BODY_BIPED || top->count == 0)
        return false;
    Vec3 head = joint_position(rigging, top->joints[top->count - 1]);
    return head.z > f_max(head.y - rigging->physique->rest_height, LEAST_OVERHANG);
}

/* A bird that was modelled in flight holds its head up to walk. */
static void raise_neck(Rigging *rigging, const Anatomy *anatomy) {
    const JointChain *neck = &anatomy->neck;
    if (!has(anatomy, APPENDAGE_WING) || rigging->physique->plan != BODY_BIPED || neck->count < 2)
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
    float dropped = 0;
    for (int i = 0; i < neck->count; i++) {
        float share = 1.0f / (float)neck->count;
        if (carries_leg(rigging, neck->joints[i], 0))
            continue;
        sn_drive(rigging, neck->joints[i], CHANNEL_HEAD_YAW, v3(0, share, 0), false);
        sn_drive(rigging, neck->joints[i], CHANNEL_HEAD_PITCH, v3(share, 0, 0), false);
        sn_drive(rigging, neck->joints[i], CHANNEL_HEAD_ROLL, v3(0, 0, share), false);
        if (i + 1 < neck->count)
            dropped += 1.0f / (float)(neck->count - 1);
        sn_drive(rigging, neck->joints[i], CHANNEL_NECK_DROP,
                 v3(i + 1 < neck->count ? 1.0f / (float)(neck->count - 1) : -dropped, 0, 0), false);
    }
}

bool sn_upper_body_prepare(UpperBody *upper, const Physique *physique, const Anatomy *anatomy, int body,
                           bool authored, Preparation *preparation) {
    Rigging rigging = {upper, physique, preparation, body, authored};
    upper->level_trunk = has_level_trunk(&rigging, anatomy);
    upper->head_freedom = has(anatomy, APPENDAGE_WING) ? 1 : WINGLESS_HEAD_FREEDOM;
    rig_spine(&rigging, &anatomy->spine);
    rig_segments(&rigging);
    if (!authored)
        raise_neck(&rigging, anatomy);
    rig_neck(&rigging, &anatomy->neck);
    for (int i = 0; i < anatomy->appendage_count; i++) {
        const Appendage *appendage = &anatomy->appendages[i];
        if (!is_own(&rigging, appendage->chain.joints[0]))
            continue;
        if (authored && appendage->kind == APPENDAGE_ARM)
            sn_rig_authored_arm(&rigging, &appendage->chain);
        if (authored && (appendage->kind == APPENDAGE_ARM || appendage->kind == APPENDAGE_WING))
            sn_lift_if_low(&rigging, &appendage->chain, q_identity(), 0, 1);
        else if (appendage->kind == APPENDAGE_ARM && physique->plan != BODY_SPRAWLED)
            sn_rig_arm(&rigging, &appendage->chain);
        else if (appendage->kind == APPENDAGE_WING)
            sn_rig_wing(&rigging, &appendage->chain);
        else if (carries_leg(&rigging, appendage->chain.joints[0], physique->row_count - 1))
            continue;
        else if (appendage->kind == APPENDAGE_TAIL)
            sn_rig_tail(&rigging, &appendage->chain);
        else if (appendage->kind == APPENDAGE_ANTENNA && physique->plan == BODY_SPRAWLED)
            sn_rig_antenna(&rigging, &appendage->chain);
    }
    const JointChain *neck = &anatomy->neck;
    if (physique->plan != BODY_SPRAWLED && neck->count > 0 && !carries_leg(&rigging, neck->joints[0], 0))
        sn_lift_if_low(&rigging, neck, q_identity(), 0, neck->count - 1);
    return !rigging.failed || sn_fail_memory(preparation->error);
}
