/* The look of the gait just now: its own form, with the manners that the settings ask for. */
#include "walk/walk.h"

#define FORM_LAG 0.25f /* seconds */

void sn_choose_form(const Walk *walk, const GaitForm *of_gait, GaitForm *form) {
    GaitForm wanted = *of_gait;
    for (int manner = 0; manner < MANNER_COUNT; manner++) {
        if (walk->settings->manners[manner] > 0)
            sn_mix_forms(&wanted, 1, &sn_manners[manner], walk->settings->manners[manner]);
    }
    /* A manner takes away no more than there is, or a cycle would be made to do the opposite. */
    float *amounts[] = {&wanted.kick, &wanted.push_off,  &wanted.vault, &wanted.bounce,
                        &wanted.nod,  &wanted.arm_swing, &wanted.elbow, &wanted.tail_swing};
    for (int i = 0; i < SN_COUNT(amounts); i++)
        *amounts[i] = f_max(*amounts[i], 0);
    float blend = walk->mover.starting ? 1 : closing_share(&walk->mover, FORM_LAG);
    sn_mix_forms(form, 1 - blend, &wanted, blend);
}
