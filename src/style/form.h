/* How a gait looks, as figures that blend and add up. A cycle brings its own look, so its form is all zeros,
 * and a manner such as tiredness is added to either kind. Lengths are in leg lengths, and angles in degrees.
 * What swings gives half of its range. */
#ifndef SN_STYLE_FORM_H
#define SN_STYLE_FORM_H

#include "base/memory.h"

typedef struct GaitForm {
    /* Added to the gait's own: a share of its stride, of its stance's width, and of the shorter of its stance
     * and swing. */
    float stride, width, duty;
    float trail; /* the share of its stance by which a foot lands short, and so leaves further behind */
    /* The foot. */
    float lift, kick;    /* over the whole swing, and more early in it */
    float linger;        /* how far it keeps behind an even swing, and then hurries: 0 to 1 */
    float reach_out;     /* how much less a front foot does */
    float heel_off;      /* the share of its way behind the hip at which the push-off starts */
    float push_off;      /* the heel's rise as the foot leaves */
    float fold;          /* the most that it turns in the air, in push-offs */
    float strike;        /* the toes' rise as it lands */
    float unfold, ready; /* the part of the swing in which it turns from the one to the other */
    /* Each end of the body. */
    float crouch;
    float sag;    /* the same, but only while it steps */
    float vault;  /* it falls between steps, for a foot that passes a leg length under it */
    float bounce; /* it sinks on each foot */
    float bound;  /* it sinks on both feet of a pair together */
    float hip_turn, hip_list;
    float side_shift; /* towards the standing foot, in widths of the stance */
    /* The trunk and the head. */
    float flex;          /* the back arches as the hind legs gather */
    float lean, slump;   /* forwards: an upright trunk as a whole, and its spine */
    float head_drop;     /* the face turns down */
    float neck_drop;     /* the neck goes forward and down, and the head keeps its level */
    float nod, head_bob; /* those two, with the steps */
    float arm_swing, arm_raise, arm_spread, elbow;
    float tail_raise, tail_swing, tail_bounce;
} GaitForm;

typedef enum Manner {
    MANNER_HEAVY,
    MANNER_BOUNCY,
    MANNER_SNEAKING,
    MANNER_TIRED,
    MANNER_PROUD,
    MANNER_COUNT
} Manner;

/* forms.c */
extern const GaitForm sn_person_walk, sn_person_run, sn_bird_walk, sn_bird_run, sn_quadruped_walk,
    sn_quadruped_trot, sn_quadruped_gallop, sn_sprawled_walk, sn_sprawled_run;
/* What each adds at its fullest. */
extern const GaitForm sn_manners[MANNER_COUNT];

/* `form` becomes `keep` of itself and `share` of `other`. */
void sn_mix_forms(GaitForm *form, float keep, const GaitForm *other, float share);

#endif
