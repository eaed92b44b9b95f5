#include "body/blows.h"

static void add(Blows *blows, int place, Vec3 speed, float share) {
    blows->speeds[place] = v3_add_scaled(blows->speeds[place], speed, share);
}

void sn_blows_add(Blows *blows, const Humanoid *body, const SinewSkeleton *skeleton, int joint, Vec3 speed) {
    Vec3 point = sn_rest_position(skeleton, joint);
    for (int id = 0; id < body->limb_count; id++) {
        const BodyLimb *limb = &body->limbs[id];
        if (!sn_in_subtree(skeleton, limb->collar >= 0 ? limb->collar : limb->root.id, joint) &&
            !sn_in_subtree(skeleton, limb->end.id, joint))
            continue;
        float along =
            f_saturate(v3_distance(point, sn_rest_position(skeleton, limb->root.id)) / limb->length);
        add(blows, id, speed, along);
        add(blows, id < LEFT_LEG ? BLOW_LEFT_SHOULDER + id : BLOW_HIPS, speed, 1 - 0.85f * along);
        return;
    }
    if (sn_in_subtree(skeleton, body->neck >= 0 ? body->neck : body->head.id, joint)) {
        add(blows, BLOW_HEAD, speed, 1);
        return;
    }
    float height = f_saturate(v3_dot(v3_sub(point, sn_rest_position(skeleton, body->hips)), body->axes.y) /
                              body->trunk_length);
    /* The joints of the spine lie at the foot of what they carry, so the chest's is half way up. */
    height = f_smoothstep(1.5f * height);
    add(blows, BLOW_HIPS, speed, 1 - height);
    add(blows, BLOW_LEFT_SHOULDER, speed, height / 2);
    add(blows, BLOW_RIGHT_SHOULDER, speed, height / 2);
}
