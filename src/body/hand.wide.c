#include "body/hand.h"

void WIDE(sn_hand_carry_palm)(Tick *tick, const Hand *hand, WQuat rotation, WideMask lanes) {
    for (int i = 0; i < hand->palm_bone_count; i++) {
        WTransform wrist = tick_local(tick, hand->joint), bone = tick_local(tick, hand->palm_bones[i]);
        WQuat turn = wq_mul(rotation, wq_inverse(wrist.rotation));
        WVec3 moved =
            wv3_add(wrist.translation, wq_rotate(turn, wv3_sub(bone.translation, wrist.translation)));
        tick_write_translation(tick, hand->palm_bones[i], wv3_select(lanes, moved, bone.translation));
        tick_write_rotation(tick, hand->palm_bones[i],
                            wq_select(lanes, wq_unit(wq_mul(turn, bone.rotation)), bone.rotation));
    }
}

void WIDE(sn_hand_close)(Tick *tick, const Hand *hand, Wide amount) {
    for (int i = 0; i < hand->phalanx_count && wf_any(amount > 0.0f); i++) {
        const Phalanx *phalanx = &hand->phalanges[i];
        WQuat open = tick_rotation(tick, phalanx->joint);
        tick_write_rotation(
            tick, phalanx->joint,
            wq_select(amount > 0.0f, wq_nlerp(open, wq_splat(phalanx->closed), amount), open));
    }
}
