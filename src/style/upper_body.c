#include "style/drives.h"

#define NECK_RISE 1.15f /* radians */

static bool carries_leg(const Rigging *rigging, int joint, int row) {
    const Physique *physique = rigging->physique;
    for (const Leg *leg = physique->legs; leg < physique->legs + physique->leg_count; leg++) {
        if (leg->row == row && sn_in_subtree(rigging->preparation->skeleton, joint, leg->joints[0].joint))
            return true;
    }
    return false;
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
    for (int i = first; i < spine->count && physique->row_count <= 2 && physique->plan != BODY_SPRAWLED;
         i++) {
        float share = 1.0f / (float)(spine->count - first);
        sn_drive(rigging, spine->joints[i], CHANNEL_SPINE_YAW, v3(0, share, 0), false);
        sn_drive(rigging, spine->joints[i], CHANNEL_SPINE_ROLL, v3(0, 0, share), false);
        rigging->upper->long_spine |= physique->row_count == 2 && carries_leg(rigging, spine->joints[i], 0);
    }
}

/* A bird that was modelled in flight holds its head up to walk. */
static void raise_neck(Rigging *rigging, const Anatomy *anatomy) {
    const JointChain *neck = &anatomy->neck;
    bool winged = false;
    for (int i = 0; i < anatomy->appendage_count; i++)
        winged |= anatomy->appendages[i].kind == APPENDAGE_WING;
    if (!winged || rigging->physique->plan != BODY_BIPED || neck->count < 2)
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

bool sn_upper_body_prepare(UpperBody *upper, const Physique *physique, const Anatomy *anatomy, int body,
                           bool authored, Preparation *preparation) {
    Rigging rigging = {upper, physique, preparation, body, authored};
    rig_spine(&rigging, &anatomy->spine);
    if (!authored)
        raise_neck(&rigging, anatomy);
    rig_neck(&rigging, &anatomy->neck);
    for (int i = 0; i < anatomy->appendage_count; i++) {
        const Appendage *appendage = &anatomy->appendages[i];
        if (!is_own(&rigging, appendage->chain.joints[0]))
            continue;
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
