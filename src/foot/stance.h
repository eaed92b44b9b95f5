/* How a creature stands: its legs, where its feet belong, how high it rides and what must clear the ground.
 */
#ifndef SN_FOOT_STANCE_H
#define SN_FOOT_STANCE_H

#include "foot/leg.h"
#include "processor/processor.h"

#define SN_MAX_HULL_POINTS 9
/* Leg lengths that the body keeps above the ground. */
#define SN_CLEARANCE 0.08f
/* An upright leg has this many times more room fore and aft than sideways. */
#define SN_SIDESTEP_COST 2.2f

/* Lengths are in stance space. */
typedef struct Stance {
    StanceSpace space;
    int leg_count, row_count;
    Leg *legs;
    Vec3 *homes; /* of the soles' centres, at height 0 */
    Vec3 mean_home;
    float spread; /* the sum of the squares of how far each home is ahead of that */
    bool sprawled, biped;
    float rest_height, height; /* of the middle of the hips: at rest, and standing */
    float excursion;           /* the furthest that a planted foot can pass under the body */
    float fold;                /* the least that any leg can shorten by */
    float radius;              /* to the furthest home */
    float turn_arm;            /* a turn of a radian a second asks as much of the legs as this speed does */
    float half_length;         /* to the body's furthest end */
    int hull_count;
    Vec3 hull[SN_MAX_HULL_POINTS]; /* the underside of the body, from the middle of the hips */
} Stance;

/* Whether a point of an upright body, from the middle of the hips, is low enough for a slope or a stair to
 * meet. */
static inline bool sn_may_touch_ground(const Stance *stance, Vec3 point) {
    return point.y + stance->height < 0.45f + 0.3f * f_max(f_abs(point.x), f_abs(point.z));
}

bool sn_stance_prepare(Stance *stance, const Anatomy *anatomy, const Preparation *preparation);

#endif
