/* Before the ground is asked: which feet are down, and where their locks hold them. */
#include "foot_ik/frame.h"

#include <string.h>

/* Leg lengths. */
#define BACK_IN_PLACE 0.02f
#define STILL_SPEED 0.15f /* a second: a foot that the pose moves less than this is at rest in it */
#define OVERHANG 0.03f    /* of a foot beyond its sole */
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
static void follow_surface(const Footing *footing, const Foot *foot) {
    FootState *state = foot->state;
    SinewPlacement before = footing->state->root, now;
    if (place_surface(footing->ground, state->surface, &now)) {
        before = placement_carry(&before, &state->placement, &now);
        state->placement = now;
    }
    Matrix carry = placement_between(&before, &footing->character->root);
    state->anchor = m_point(&carry, state->anchor);
    state->heading = v3_unit(m_vector(&carry, state->heading));
    state->normal = v3_unit(m_vector(&carry, state->normal));
    state->ground =
        (GroundPlane){m_point(&carry, state->ground.point), v3_unit(m_vector(&carry, state->ground.normal))};
    foot->work->travel = v3_sub(foot->work->end, m_point(&carry, foot->work->end));
}

/* Whether the pose is carrying the foot over the ground, as against standing or rolling on it. */
static bool is_swinging(const Footing *footing, const Foot *foot) {
    FootWork *work = foot->work;
    const FootState *state = foot->state;
    float rate = 1 / footing->delta_time, length = footing->setup->length;
    Vec3 travel = level(footing, work->travel);
    Vec3 heel = level(footing, v3_sub(work->points[foot->leg->heel], state->last_heel));
    Vec3 toe = level(footing, v3_sub(work->points[foot->leg->toe], state->last_toe));
    Vec3 own = v3_length(v3_add(heel, travel)) < v3_length(v3_add(toe, travel)) ? heel : toe;
    work->velocity = v3_scale(v3_add(own, travel), rate);
    /* A stroke against the body's travel is a push, however badly its speed matches. */
    if (v3_length(travel) * rate > STILL_SPEED * length && v3_dot(own, travel) < 0)
        return false;
    float most = f_max(footing->settings->contact_speed * length, SPEED_MISMATCH * v3_length(travel) * rate);
    return v3_length(own) * rate > STILL_SPEED * length &&
           v3_length(work->velocity) > most * (state->down ? RELEASE_MARGIN : 1);
}

static void detect_contact(const Footing *footing, const Foot *foot) {
    FootState *state = foot->state;
    FootWork *work = foot->work;
    if (!footing->fresh && footing->delta_time < SHORTEST_FRAME)
        return;
    bool swinging = !footing->fresh && is_swinging(footing, foot);
    float most = foot->settings->contact_height * footing->setup->length * (state->down ? RELEASE_MARGIN : 1);
    bool down = sn_is_word(foot->settings->contact) ? !swinging && work->lift < most
                                                    : foot->settings->contact >= 0.5f;
    work->landed = down && !state->down && !footing->fresh;
    state->down = down;
    float change = footing->fresh ? 1 : footing->delta_time / PLANT_TIME;
    state->plant = towards(state->plant, down && !state->slipped, change);
    state->swing =
        towards(state->swing, state->slipped || (!down && (swinging || work->lift >= most)), change);
    state->last_heel = work->points[foot->leg->heel];
    state->last_toe = work->points[foot->leg->toe];
}

/* A critically damped return, so that the foot leaves its place from rest. */
static void return_to_pose(const Footing *footing, FootState *state) {
    const FootingSettings *settings = footing->settings;
    float lag = settings->release_time / 5, kept = 1 - closing(footing, lag);
    float span = lag > 0 ? f_min(footing->delta_time / lag, 20) : 0;
    Vec3 push = v3_add_scaled(v3_scale(state->drift, footing->delta_time), state->offset, span);
    state->offset = v3_limit(v3_scale(v3_add(state->offset, push), kept),
                             2 * settings->lock_distance * footing->setup->length);
    state->drift = v3_scale(v3_add_scaled(state->drift, push, lag > 0 ? -1 / lag : 0), kept);
    state->yaw *= 1 - closing(footing, 1.5f * lag);
}

static void hold_or_release(const Footing *footing, const Foot *foot) {
    FootState *state = foot->state;
    const FootingSettings *settings = footing->settings;
    float length = footing->setup->length;
    /* It lifts before it travels. */
    bool touches = (state->down && !state->slipped) || state->plant > 0.5f;
    bool cut = !state->down && v3_length(foot->work->velocity) > CUT_SPEED * length;
    state->locked = state->locked && touches && !cut && state->found && foot->settings->lock != 0;
    if (!state->locked) {
        return_to_pose(footing, state);
        state->slipped = state->slipped && state->down &&
                         (v3_length(state->offset) > BACK_IN_PLACE * length || f_abs(state->yaw) > 0.1f);
        settle_foot(footing, foot);
        return;
    }
    Vec3 before = state->offset;
    if (foot->leg->ankle)
        state->yaw = v3_angle_about(foot->work->side, state->heading, footing->setup->up);
    settle_foot(footing, foot);
    if (footing->delta_time >= SHORTEST_FRAME)
        state->drift =
            v3_limit(v3_scale(v3_sub(state->offset, before), 1 / footing->delta_time), MOST_DRIFT * length);
    float distance = v3_length(state->offset) / length;
    state->slipped |=
        distance > settings->lock_distance || f_abs(state->yaw) > settings->lock_angle * SN_RADIANS;
    state->locked = distance <= 2 * settings->lock_distance;
}

static SinewRay probe_under(const Footing *footing, Vec3 point) {
    const SinewPlacement *root = &footing->character->root;
    const FootingSetup *setup = footing->setup;
    float reach = footing->settings->probe * setup->length, top = setup->floor + footing->state->rise + reach;
    return (SinewRay){placement_to_world(root, v3_add_scaled(level(footing, point), setup->up, top)),
                      q_rotate(root->rotation, v3_negate(setup->up)), 2 * reach * root->scale,
                      footing->character->filter};
}

/* One pose that is not finite must not spoil those after it. */
static bool is_spoilt(const Footing *footing) {
    bool finite = isfinite(footing->state->rise) && v3_finite(footing->state->slope);
    for (const FootState *foot = footing->state->feet;
         foot < footing->state->feet + footing->setup->leg_count; foot++)
        finite =
            finite &&
            v3_finite(v3_add(v3_add(foot->offset, foot->drift), v3_add(foot->last_heel, foot->last_toe))) &&
            isfinite(foot->lag + foot->yaw);
    return !finite;
}

int sn_footing_probe(const Step *step, int lane, FootWork *feet, SinewRay *rays) {
    Footing footing = footing_of(step, lane);
    const FootingSetup *setup = footing.setup;
    int count = 0;
    footing.fresh = footing.fresh || is_spoilt(&footing);
    if (footing.fresh) {
        memset(footing.state, 0, step->processor->state_size);
        footing.state->root = footing.character->root;
    }
    for (int leg = 0; leg < setup->leg_count; leg++) {
        Foot foot = foot_of(&footing, feet, leg);
        if (footing.fresh)
            foot.state->normal = setup->up;
        foot.work->lift = height(&footing, foot.work->points[lowest_point(&footing, &foot)]) - setup->floor;
        foot.work->velocity = v3_zero();
        foot.work->landed = false;
        follow_surface(&footing, &foot);
        detect_contact(&footing, &foot);
        hold_or_release(&footing, &foot);
        Vec3 heel = placed_point(&foot, foot.leg->heel), toe = placed_point(&foot, foot.leg->toe);
        Vec3 overhang = v3_scale(v3_unit(v3_sub(toe, heel)), OVERHANG * setup->length);
        toe = v3_add(toe, overhang);
        rays[count++] = probe_under(&footing, v3_sub(heel, overhang));
        rays[count++] = probe_under(&footing, toe);
        if (looks_ahead(&foot))
            rays[count++] =
                probe_under(&footing, v3_add(toe, v3_limit(v3_scale(foot.work->velocity, LOOK_AHEAD),
                                                           FURTHEST_AHEAD * setup->length)));
    }
    footing.state->root = footing.character->root;
    return count;
}

void sn_footing_carry(const void *setup, void *memory, const SinewPlacement *from, const SinewPlacement *to) {
    FootingState *state = memory;
    state->root = placement_carry(&state->root, from, to);
    for (int leg = 0; leg < ((const FootingSetup *)setup)->leg_count; leg++)
        state->feet[leg].surface = SINEW_STATIC_SURFACE;
}
