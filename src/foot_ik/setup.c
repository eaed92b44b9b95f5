/* The legs and soles of a foot_placement. */
#include "foot/leg_list.h"
#include "foot/physique.h"
#include "foot_ik/foot_ik.h"

#define NEAR_FLOOR 0.2f /* leg lengths */

static bool prepare_foot(Preparation *preparation, FootIkSetup *setup, const Leg *leg,
                         const CharacterSpace *space, FootIkLeg *foot) {
    const SinewSkeleton *skeleton = preparation->skeleton;
    *foot =
        (FootIkLeg){leg, leg->joints[0].joint, leg->count > 1 ? leg->joints[leg->knee].joint : -1, leg->foot};
    bool ends_in_foot = leg->joints[leg->count - 1].joint == leg->foot,
         on_tip = leg->sprawled && ends_in_foot;
    foot->reach = on_tip ? leg->length * space->length : 0;
    foot->ankle = !on_tip && foot->foot != foot->knee && foot->foot != foot->hip;
    foot->bend_count = leg->count - (foot->ankle && ends_in_foot);
    for (int i = 0; i < setup->carrier_count; i++)
        foot->carried |= sn_in_subtree(skeleton, setup->carriers[i], foot->foot);
    Matrix inward = m_inverse(&skeleton->rest_model[foot->foot]);
    foot->side = m_vector(&inward, v3_cross(setup->up, setup->forward));
    foot->stance = v3_reject(
        v3_sub(sn_from_character(space, leg->end), sn_rest_position(skeleton, foot->hip)), setup->up);
    if (!sn_find_contacts(&foot->sole, leg, space, preparation))
        return false;
    setup->floor = f_min(setup->floor, foot->sole.floor);
    for (int i = 0; i < foot->bend_count; i++) {
        if (!sn_prepare_writes(preparation, leg->joints[i].joint))
            return false;
    }
    return sn_prepare_writes(preparation, foot->foot) && sn_prepare_measures(preparation, foot->foot);
}

bool sn_foot_ik_prepare(Preparation *preparation, FootIkSetup *setup) {
    Anatomy anatomy;
    Physique physique;
    if (!sn_prepare_legs(preparation, &setup->legs, &anatomy) ||
        !sn_physique_prepare(&physique, &anatomy, preparation))
        return false;
    *setup = (FootIkSetup){.legs = setup->legs,
                           .leg_count = anatomy.leg_count,
                           .carrier_count = anatomy.carrier_count,
                           .feet = SN_NEW(preparation->arena, FootIkLeg, anatomy.leg_count),
                           .carriers = anatomy.carriers,
                           .sprawled = physique.plan == BODY_SPRAWLED,
                           .level_bodied = anatomy.row_count > 1,
                           .up = preparation->skeleton->up,
                           .forward = anatomy.forward,
                           .length = physique.space.length,
                           .floor = HUGE_VALF};
    if (!setup->feet)
        return sn_fail_memory(preparation->error);
    for (int i = 0; i < setup->carrier_count; i++) {
        if (!sn_prepare_writes(preparation, setup->carriers[i]))
            return false;
    }
    for (int leg = 0; leg < setup->leg_count; leg++) {
        if (!prepare_foot(preparation, setup, &physique.legs[leg], &physique.space, &setup->feet[leg]))
            return false;
    }
    /* Clips are made on the model's own floor, which the rest pose may miss a little. */
    if (f_abs(setup->floor) < NEAR_FLOOR * setup->length)
        setup->floor = 0;
    return true;
}
