/* How wide the feet stand, and where the body is between them. */
#include "walk/walk.h"

/* Leg lengths. */
#define FOOT_GAP 0.03f /* from a sole to the middle line, in a sidestep */
#define FULL_SIDESTEP 0.1f
#define WIDENED 0.12f /* the most of a stance that a form widens */
#define MOST_BALANCE 0.2f
/* Shares. */
#define UNDER_BODY 0.6f /* of the way to the middle line, for a foot that has lost its opposite */
#define BALANCE 0.5f    /* of the way to the middle of the feet that bear it */
#define STANCE_LAG 0.1f /* seconds */

static float usual_width(const Walk *walk, int leg) {
    return walk->mix ? walk->mix->legs[leg].timing.neutral.x : walk->physique->neutrals[leg].x;
}

/* Feet that step sideways, or round in a turn, stand far enough apart not to cross. */
static float widening(const Walk *walk, int leg) {
    const Base *base = walk->base;
    const Gait *gait = &walk->state->gait;
    const Leg *geometry = &walk->physique->legs[leg];
    Vec3 side = v3_cross(base->up, gait->heading),
         across = walk->mix ? base_vector(base, v3_cross(AXIS_UP, walk->mix->course)) : side;
    float speed = v3_dot(base->velocity, across) * v3_dot(across, side) +
                  base->turn_rate * walk->physique->neutrals[leg].z;
    float sidestep = f_abs(speed) * gait->pattern.duty / gait->frequency;
    float sign = f_sign(walk->physique->neutrals[leg].x),
          inner = sign > 0 ? -geometry->sole.low.x : geometry->sole.high.x;
    float lacking = f_max(0.5f * sidestep + inner + FOOT_GAP - sign * usual_width(walk, leg), 0);
    return geometry->side == SIDE_MIDDLE ? 0 : sign * lacking * f_smoothstep(sidestep / FULL_SIDESTEP);
}

/* A sprawled leg that points along the body would step straight at its own hip, so it is set out the most. */
static float splaying(const Walk *walk, int leg) {
    Vec3 out = v3_sub(walk->physique->neutrals[leg], walk->physique->legs[leg].hip);
    return walk->state->gait.form.width * WIDENED * f_sign(out.x) * out.z * out.z /
           f_max(out.x * out.x + out.z * out.z, SN_TINY);
}

void sn_choose_stance(const Walk *walk, Gait *gait, Foot *feet) {
    const Physique *physique = walk->physique;
    float blend = walk->mover.starting ? 1 : closing_share(&walk->mover, STANCE_LAG), total = 0;
    Vec3 bearing = v3_zero();
    gait->lame = false;
    for (int leg = 0; leg < physique->leg_count; leg++)
        gait->lame |= lameness_of(walk, leg) > 0;
    for (int leg = 0; leg < physique->leg_count; leg++) {
        int opposite = walk->walker->neighbours[leg][SN_OPPOSITE];
        bool alone = opposite >= 0 && soundness_of(walk, opposite) < 0;
        float wanted = walk->style->body.rides_on_belly ? splaying(walk, leg)
                       : alone                          ? -UNDER_BODY * usual_width(walk, leg)
                                                        : widening(walk, leg) +
                                     gait->form.width * f_clamp(usual_width(walk, leg), -WIDENED, WIDENED);
        feet[leg].stance_shift = f_lerp(feet[leg].stance_shift, wanted, blend);
    }
    for (int leg = 0; leg < physique->leg_count && gait->lame; leg++) {
        float share = f_saturate(soundness_of(walk, leg));
        Vec3 neutral = v3_sub(physique->neutrals[leg], physique->mean_neutral);
        bearing = v3_add_scaled(bearing, v3_add_scaled(neutral, AXIS_SIDE, feet[leg].stance_shift), share);
        total += share;
    }
    gait->balance = v3_limit(v3_scale(bearing, BALANCE / f_max(total, 1)), MOST_BALANCE);
}
