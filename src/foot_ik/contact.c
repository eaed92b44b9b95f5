/* Before the ground is asked: which feet are down, and where their locks hold them. */
#include "foot_ik/frame.h"

#include <string.h>

/* Leg lengths. */
#define BACK_IN_PLACE 0.02f
#define STILL_SPEED 0.15f  /* a second: a foot that the pose moves less than this is at rest in it */
#define PROBE_MARGIN 0.03f /* of a foot beyond its sole */
#define FURTHEST_AHEAD 0.25f
#define MOST_DRIFT 3.0f /* a second */
#define CUT_SPEED 10.0f /* a second: no step starts so fast, so the pose has jumped */
/* Seconds. */
#define LOOK_AHEAD 0.12f
#define PLANT_TIME 0.05f
#define SHORTEST_FRAME 1e-6f /* that says anything about speed */
/* A planted foot may move at this share of the body's speed, since no clip matches the body's exactly. */
#define SPEED_MISMATCH 0.9f
#define RELEASE_MARGIN 1.3f /* on the height and speed of a contact, so that it does not flicker */

/* Brings what the foot remembers into this frame's model space, as its surface has carried it. */
static void follow_surface(const FootIk *ik, const IkFoot *foot) {
    FootState *state = foot->state;
    SinewPlacement before = ik->state->root, now;
    if (sn_place_surface(ik->ground, state->surface, &now)) {
        before = placement_carry(&before, &state->placement, &now);
        placement_store(&state->placement, now);
    }
    Matrix carry = placement_between(&before, &ik->character->root);
    state->anchor = m_point(&carry, state->anchor);
    state->heading = v3_unit(m_vector(&carry, state->heading));
    state->normal = v3_unit(m_vector(&carry, state->normal));
    state->ground =
        (GroundPlane){m_point(&carry, state->ground.point), v3_unit(m_vector(&carry, state->ground.normal))};
    foot->work->travel = v3_sub(foot->work->end, m_point(&carry, foot->work->end));
}

/* Whether the pose is carrying the foot over the ground, as against standing or rolling on it. */
static bool is_swinging(const FootIk *ik, const IkFoot *foot) {
    FootWork *work = foot->work;
    const FootState *state = foot->state;
    float rate = 1 / ik->delta_time, length = ik->setup->length;
    Vec3 travel = level(ik, work->travel);
    Vec3 heel = level(ik, v3_sub(work->points[foot->leg->sole.heel], state->last_heel));
    Vec3 toe = level(ik, v3_sub(work->points[foot->leg->sole.toe], state->last_toe));
    Vec3 own = v3_length(v3_add(heel, travel)) < v3_length(v3_add(toe, travel)) ? heel : toe;
    work->velocity = v3_scale(v3_add(own, travel), rate);
    /* A stroke against the body's travel is a push, however badly its speed matches. */
    if (v3_length(travel) * rate > STILL_SPEED * length && v3_dot(own, travel) < 0)
        return false;
    float most = f_max(ik->settings->contact_speed * length, SPEED_MISMATCH * v3_length(travel) * rate);
    return v3_length(own) * rate > STILL_SPEED * length &&
           v3_length(work->velocity) > most * (state->down ? RELEASE_MARGIN : 1);
}

static void detect_contact(const FootIk *ik, const IkFoot *foot) {
    FootState *state = foot->state;
    FootWork *work = foot->work;
    if (!ik->fresh && ik->delta_time < SHORTEST_FRAME)
        return;
    bool swinging = !ik->fresh && is_swinging(ik, foot);
    float most = foot->settings->contact_height * ik->setup->length * (state->down ? RELEASE_MARGIN : 1);
    bool down = sn_is_word(foot->settings->contact) ? !swinging && work->lift < most
                                                    : foot->settings->contact >= 0.5f;
    work->landed = down && !state->down && !ik->fresh;
    state->down = down;
    float change = ik->fresh ? 1 : ik->delta_time / PLANT_TIME;
    state->plant = towards(state->plant, down && !state->slipped, change);
    state->swing =
        towards(state->swing, state->slipped || (!down && (swinging || work->lift >= most)), change);
    state->last_heel = work->points[foot->leg->sole.heel];
    state->last_toe = work->points[foot->leg->sole.toe];
}

/* A critically damped return, so that the foot leaves its place from rest. */
static void return_to_pose(const FootIk *ik, FootState *state) {
    const FootIkSettings *settings = ik->settings;
    float lag = settings->release_time / 5, kept = 1 - closing(ik, lag);
    float span = lag > 0 ? f_min(ik->delta_time / lag, 20) : 0;
    Vec3 push = v3_add_scaled(v3_scale(state->drift, ik->delta_time), state->offset, span);
    state->offset = v3_limit(v3_scale(v3_add(state->offset, push), kept),
                             2 * settings->lock_distance * ik->setup->length);
    state->drift = v3_scale(v3_add_scaled(state->drift, push, lag > 0 ? -1 / lag : 0), kept);
    state->yaw *= 1 - closing(ik, 1.5f * lag);
}

static void hold_or_release(const FootIk *ik, const IkFoot *foot) {
    FootState *state = foot->state;
    const FootIkSettings *settings = ik->settings;
    float length = ik->setup->length;
    /* It lifts before it travels. */
    bool touches = (state->down && !state->slipped) || state->plant > 0.5f;
    bool cut = !state->down && v3_length(foot->work->velocity) > CUT_SPEED * length;
    state->locked = state->locked && touches && !cut && state->found && foot->settings->lock != 0;
    if (!state->locked) {
        return_to_pose(ik, state);
        state->slipped = state->slipped && state->down &&
                         (v3_length(state->offset) > BACK_IN_PLACE * length || f_abs(state->yaw) > 0.1f);
        settle_foot(ik, foot);
        return;
    }
    Vec3 before = state->offset;
    if (foot->leg->ankle)
        state->yaw = v3_angle_about(foot->work->side, state->heading, ik->setup->up);
    settle_foot(ik, foot);
    if (ik->delta_time >= SHORTEST_FRAME)
        state->drift =
            v3_limit(v3_scale(v3_sub(state->offset, before), 1 / ik->delta_time), MOST_DRIFT * length);
    float distance = v3_length(state->offset) / length;
    state->slipped |=
        distance > settings->lock_distance || f_abs(state->yaw) > settings->lock_angle * SN_RADIANS;
    state->locked = distance <= 2 * settings->lock_distance;
}

static SinewRay probe_under(const FootIk *ik, Vec3 point) {
    const SinewPlacement *root = &ik->character->root;
    const FootIkSetup *setup = ik->setup;
    float reach = ik->settings->probe * setup->length, top = setup->floor + ik->state->rise + reach;
    return (SinewRay){placement_to_world(root, v3_add_scaled(level(ik, point), setup->up, top)),
                      q_rotate(root->rotation, v3_negate(setup->up)), 2 * reach * root->scale,
                      ik->character->filter};
}

/* One pose that is not finite must not spoil those after it. */
static bool is_spoilt(const FootIk *ik) {
    bool finite = isfinite(ik->state->rise) && v3_finite(ik->state->slope);
    for (const FootState *foot = ik->state->feet; foot < ik->state->feet + ik->setup->leg_count; foot++)
        finite =
            finite &&
            v3_finite(v3_add(v3_add(foot->offset, foot->drift), v3_add(foot->last_heel, foot->last_toe))) &&
            isfinite(foot->lag + foot->yaw);
    return !finite;
}

int sn_foot_ik_probe(const Tick *tick, int lane, FootWork *feet, SinewRay *rays) {
    FootIk ik = foot_ik_of(tick, lane);
    const FootIkSetup *setup = ik.setup;
    int count = 0;
    ik.fresh = ik.fresh || is_spoilt(&ik);
    if (ik.fresh) {
        memset(ik.state, 0, tick->processor->state_size);
        placement_store(&ik.state->root, ik.character->root);
    }
    for (int leg = 0; leg < setup->leg_count; leg++) {
        IkFoot foot = foot_of(&ik, feet, leg);
        if (ik.fresh)
            foot.state->normal = setup->up;
        foot.work->lift = height(&ik, foot.work->points[lowest_point(&ik, &foot)]) - setup->floor;
        foot.work->velocity = v3_zero();
        foot.work->landed = false;
        follow_surface(&ik, &foot);
        detect_contact(&ik, &foot);
        hold_or_release(&ik, &foot);
        Vec3 heel = placed_point(&foot, foot.leg->sole.heel), toe = placed_point(&foot, foot.leg->sole.toe);
        Vec3 margin = v3_scale(v3_unit(v3_sub(toe, heel)), PROBE_MARGIN * setup->length);
        toe = v3_add(toe, margin);
        rays[count++] = probe_under(&ik, v3_sub(heel, margin));
        rays[count++] = probe_under(&ik, toe);
        if (looks_ahead(&foot))
            rays[count++] = probe_under(&ik, v3_add(toe, v3_limit(v3_scale(foot.work->velocity, LOOK_AHEAD),
                                                                  FURTHEST_AHEAD * setup->length)));
    }
    placement_store(&ik.state->root, ik.character->root);
    return count;
}

void sn_foot_ik_carry(const void *setup, void *memory, const SinewPlacement *from, const SinewPlacement *to) {
    FootIkState *state = memory;
    placement_store(&state->root, placement_carry(&state->root, from, to));
    for (int leg = 0; leg < ((const FootIkSetup *)setup)->leg_count; leg++)
        state->feet[leg].surface = SINEW_STATIC_SURFACE;
}
