/* Before the ground is asked: which feet are down, and where their locks hold them. */
#include "foot_ik/frame.h"

#include <string.h>

/* Leg lengths. */
#define BACK_IN_PLACE 0.02f
#define STILL_SPEED 0.15f  /* a second: a foot that the pose moves less than this is at rest in it */
#define PROBE_MARGIN 0.04f /* of a foot beyond its sole */
#define FURTHEST_AHEAD 0.35f
#define MOST_DRIFT 3.0f /* a second */
#define CUT_SPEED 10.0f /* a second: no step starts so fast, so the pose has jumped */
/* Seconds. */
#define LOOK_AHEAD 0.12f
#define LATE_LANDING 0.05f /* past this, the swing is not like the last */
#define PLANT_TIME 0.05f
/* A planted foot may move at this share of the body's speed, since no clip matches the body's exactly. */
#define SPEED_MISMATCH 0.9f
#define RELEASE_MARGIN 1.3f /* on the height and speed of a contact, so that it does not flicker */

/* A ramp stays with the ground as the root rises. With no ground in sight it goes with the root. */
static void keep_height(const FootIk *ik, Ramp *ramp, Vec3 travel, bool found) {
    float climbed = found || ramp->leads ? height(ik, travel) : 0,
          farthest = ik->settings->probe * ik->setup->length;
    ramp->level.value = f_clamp(ramp->level.value - climbed, -2 * farthest, 2 * farthest);
    ramp->lead -= climbed;
}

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
    keep_height(ik, &state->ramp, foot->work->travel, state->found);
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
    if (!ik->fresh && ik->delta_time < SN_SHORTEST_FRAME)
        return;
    bool swinging = !ik->fresh && is_swinging(ik, foot);
    float most = foot->settings->contact_height * ik->setup->length * (state->down ? RELEASE_MARGIN : 1);
    bool down = sn_is_word(foot->settings->contact) ? !swinging && work->lift < most
                                                    : foot->settings->contact >= 0.5f;
    work->landed = down && !state->down && !ik->fresh;
    if (work->landed) {
        state->landing = work->end;
        state->last_air_time = state->air_time;
    }
    if (state->down && !down)
        state->nudge = v3_zero();
    state->air_time = down ? 0 : state->air_time + ik->delta_time;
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
    Vec3 gap = v3_sub(state->offset, home_offset(state));
    Vec3 push = v3_add_scaled(v3_scale(state->drift, ik->delta_time), gap, span);
    state->offset = v3_add(home_offset(state), v3_limit(v3_scale(v3_add(gap, push), kept),
                                                        2 * settings->lock_distance * ik->setup->length));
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
                         (v3_distance(state->offset, home_offset(state)) > BACK_IN_PLACE * length ||
                          f_abs(state->yaw) > 0.1f);
        settle_foot(ik, foot);
        return;
    }
    Vec3 before = state->offset;
    if (foot->leg->ankle)
        state->yaw = v3_angle_about(foot->work->side, state->heading, ik->setup->up);
    settle_foot(ik, foot);
    if (ik->delta_time >= SN_SHORTEST_FRAME)
        state->drift =
            v3_limit(v3_scale(v3_sub(state->offset, before), 1 / ik->delta_time), MOST_DRIFT * length);
    float distance = v3_distance(state->offset, home_offset(state)) / length;
    state->slipped |=
        distance > settings->lock_distance || f_abs(state->yaw) > settings->lock_angle * SN_RADIANS;
    state->locked = distance <= 2 * settings->lock_distance;
}

/* It reaches above and below the `expected` level. */
static SinewRay probe_under(const FootIk *ik, Vec3 point, float expected) {
    const SinewPlacement *root = &ik->character->root;
    const FootIkSetup *setup = ik->setup;
    float reach = ik->settings->probe * setup->length, top = setup->floor + expected + reach;
    return (SinewRay){placement_to_world(root, v3_add_scaled(level(ik, point), setup->up, top)),
                      q_rotate(root->rotation, v3_negate(setup->up)), 2 * reach * root->scale,
                      ik->character->filter};
}

/* Level, from heel to toe. A hoof that curls has its toe behind its heel, so this goes by the foot's side. */
static Vec3 sole_direction(const FootIk *ik, const IkFoot *foot) {
    const Contacts *sole = &foot->leg->sole;
    Vec3 along = foot->leg->ankle
                     ? v3_cross(q_rotate(foot->work->turn, foot->work->side), ik->setup->up)
                     : level(ik, v3_sub(foot->work->points[sole->toe], foot->work->points[sole->heel]));
    return v3_unit_or(along, ik->setup->forward);
}

/* A little beyond the sole in a level direction, however the foot is tipped. */
static Vec3 sole_edge(const FootIk *ik, const IkFoot *foot, Vec3 direction) {
    Vec3 posed = q_unrotate(foot->work->turn, direction);
    const Vec3 *points = foot->work->points;
    float furthest = -HUGE_VALF;
    for (int i = 0; i < foot->leg->sole.count; i++)
        furthest = f_max(furthest, v3_dot(points[i], posed));
    int nearest = v3_dot(v3_sub(points[foot->leg->sole.toe], points[foot->leg->sole.heel]), posed) > 0
                      ? foot->leg->sole.toe
                      : foot->leg->sole.heel;
    return v3_add_scaled(placed_point(foot, nearest), direction,
                         furthest - v3_dot(points[nearest], posed) + PROBE_MARGIN * ik->setup->length);
}

/* Where the front of a swinging foot will soon be. A cycle lands where it did last time, so the foot does not
 * rise for a tread that it will never get to. */
static Vec3 point_ahead(const FootIk *ik, const IkFoot *foot) {
    const FootState *state = foot->state;
    Vec3 way = v3_scale(v3_add(foot->work->velocity, ik->state->course), LOOK_AHEAD);
    Vec3 heading = v3_unit_or(way, v3_zero()), front = sole_edge(ik, foot, heading);
    float most = FURTHEST_AHEAD * ik->setup->length, left = state->last_air_time - state->air_time;
    if (left > -LATE_LANDING && state->last_air_time > 0 && !state->slipped) {
        Vec3 to_go = v3_add_scaled(v3_sub(v3_add(state->landing, home_offset(state)), foot_centre(foot)),
                                   ik->state->course, f_max(left, 0));
        most = f_clamp(v3_dot(to_go, heading), 0, most);
    }
    return v3_add(front, v3_limit(way, most));
}

/* Returns how many rays it wrote. */
static int probe_foothold(const FootIk *ik, const IkFoot *foot, SinewRay *rays) {
    foot->work->seeks = sn_seeks_foothold(ik, foot);
    if (!foot->work->seeks)
        return 0;
    Vec3 points[SN_FOOTHOLD_PROBES];
    sn_foothold_points(ik, foot, points);
    for (int i = 0; i < SN_FOOTHOLD_PROBES; i++)
        rays[i] = probe_under(ik, points[i],
                              sn_ramp_level(ik, &foot->state->ramp,
                                            v3_sub(points[i], v3_add(foot->work->hip, foot->leg->stance))));
    return SN_FOOTHOLD_PROBES;
}

/* One pose that is not finite must not spoil those after it. */
static bool is_spoilt(const FootIk *ik) {
    bool finite = isfinite(ik->state->rise + ik->state->dip.value + ik->state->belly.level.value) &&
                  v3_finite(v3_add(ik->state->slope, ik->state->course));
    for (const FootState *foot = ik->state->feet; foot < ik->state->feet + ik->setup->leg_count; foot++)
        finite =
            finite &&
            v3_finite(v3_add(v3_add(foot->offset, foot->drift), v3_add(foot->last_heel, foot->last_toe))) &&
            v3_finite(home_offset(foot)) && isfinite(foot->lag.value + foot->ramp.level.value + foot->yaw);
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
    }
    sn_follow_course(&ik, feet);
    keep_height(&ik, &ik.state->belly, mean_travel(&ik, feet), false);
    for (int leg = 0; leg < setup->leg_count; leg++) {
        IkFoot foot = foot_of(&ik, feet, leg);
        float ramp = foot.state->ramp.level.value;
        detect_contact(&ik, &foot);
        hold_or_release(&ik, &foot);
        Vec3 along = sole_direction(&ik, &foot);
        Vec3 heel = sole_edge(&ik, &foot, v3_negate(along)), toe = sole_edge(&ik, &foot, along);
        if (foot.work->landed) {
            foot.state->landing_heel = level(&ik, v3_sub(heel, foot.state->offset));
            foot.state->landing_toe = level(&ik, v3_sub(toe, foot.state->offset));
        }
        rays[count++] = probe_under(&ik, heel, ramp);
        rays[count++] = probe_under(&ik, toe, ramp);
        if (looks_ahead(&foot))
            rays[count++] = probe_under(&ik, point_ahead(&ik, &foot), ramp);
        count += probe_foothold(&ik, &foot, rays + count);
        if (ik.state->striding > 0)
            rays[count++] = probe_under(&ik, sn_ramp_lead(&ik, station(&ik, feet, leg)), ramp);
    }
    if (probes_belly(&ik))
        rays[count++] = probe_under(&ik, sn_ramp_lead(&ik, mean_hip(&ik, feet)), ik.state->belly.level.value);
    placement_store(&ik.state->root, ik.character->root);
    return count;
}

void sn_foot_ik_carry(const void *setup, void *memory, const SinewPlacement *from, const SinewPlacement *to) {
    FootIkState *state = memory;
    placement_store(&state->root, placement_carry(&state->root, from, to));
    for (int leg = 0; leg < ((const FootIkSetup *)setup)->leg_count; leg++)
        state->feet[leg].surface = SINEW_STATIC_SURFACE;
}
