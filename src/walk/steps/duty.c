/* The share of a stride that each leg stands for. */
#include "walk/walk.h"

#define LIMP 0.4f /* the share of its stance or swing that a leg gives up or takes on */

/* A short leg lifts when it has used up its own room. */
static float usual_duty(const Walk *walk, int leg) {
    const Gait *gait = &walk->state->gait;
    if (walk->mix) {
        float duty = walk->mix->legs[leg].timing.duty;
        return duty + gait->form.duty * f_min(duty, 1 - duty);
    }
    float share = walk->physique->step_shares[leg];
    return gait->pattern.duty * f_clamp(stance_of(walk, leg) / f_max(gait->step_length, SN_TINY), share, 1);
}

void sn_choose_duties(const Walk *walk, Foot *feet) {
    for (int leg = 0; leg < walk->physique->leg_count; leg++) {
        /* A hurt leg spares itself, and its opposite stands for longer. */
        int opposite = walk->walker->neighbours[leg][SN_OPPOSITE];
        float duty = usual_duty(walk, leg),
              spared = lameness_of(walk, leg) - (opposite < 0 ? 0 : lameness_of(walk, opposite));
        feet[leg].duty = duty - LIMP * spared * f_min(duty, 1 - duty);
    }
}
