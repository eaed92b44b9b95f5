/* Rays round the base. They are cast by distance travelled, so their cost does not grow with the frame rate.
 */
#include "walk/probe.h"

#define SPACING 0.12f
#define LONGEST_WAIT 0.3f
#define COS_TURN 0.98f
/* A climber treats ground that is flatter than this as level, so that it looks straight down at stairs. */
#define COS_LEVEL 0.92f
#define DEEPEST_ROOT_DROP 1.5f
#define SLOWEST_FADE 0.06f /* of an obstacle that rays have stopped finding, in each survey */
#define MOST_RING_SAMPLES 16
#define LOOK_PAST 0.4f
#define CORNER_FORESIGHT 0.1f /* seconds: a survey grows old, and the body lags */

static const CrawlRays all_rays = {INFINITY, INFINITY, INFINITY};

bool sn_survey_is_due(const Walk *walk) {
    const Base *base = &walk->state->base;
    const Survey *survey = &walk->state->survey;
    Vec3 travel = v3_sub(base->position, survey->position);
    return v3_dot(travel, travel) > SPACING * SPACING || survey->age > LONGEST_WAIT ||
           v3_dot(base->forward, survey->forward) < COS_TURN ||
           (base->steering && v3_dot(base->course, survey->course) < 0.9f);
}

static void turn_base(Base *base, Quat turn, Vec3 up) {
    base->up = up;
    base->forward = v3_unit_or(v3_reject(q_rotate(turn, base->forward), up), v3_perpendicular(up));
    base->motion = q_rotate(turn, base->motion);
    base->velocity = q_rotate(turn, base->velocity);
    base->pilot = q_rotate(turn, base->pilot);
    base->pilot_velocity = q_rotate(turn, base->pilot_velocity);
    base->course = q_rotate(turn, base->course);
}

void sn_tip_base(Base *base, Vec3 up) {
    if (v3_dot(base->up, up) < 0.9999999f)
        turn_base(base, q_arc(base->up, up), up);
}

/* Takes a climber's base to another plane. The feet's wishes lie in the base's plane, so they go too. */
static void refold(const Walk *walk, Vec3 up, Vec3 pivot) {
    WalkerState *state = walk->state;
    if (v3_dot(up, state->gravity_up) > COS_LEVEL)
        up = state->gravity_up;
    if (v3_dot(up, state->base.up) > 0.9999999f)
        return;
    Quat turn = q_arc(state->base.up, up);
    for (Foot *foot = state->feet; foot < state->feet + walk->stance->leg_count; foot++) {
        foot->wish = v3_add(pivot, q_rotate(turn, v3_reject(v3_sub(foot->wish, pivot), state->base.up)));
        foot->wish_forward = q_rotate(turn, foot->wish_forward);
    }
    turn_base(&state->base, turn, up);
}

static void stand_on(const Walk *walk, const Touch *touch) {
    WalkerState *state = walk->state;
    Base *base = &state->base;
    Survey *survey = &state->survey;
    base->float_height -= v3_dot(v3_sub(touch->point, base->position), base->up);
    survey->least_height -= v3_dot(v3_sub(touch->point, base->position), walk->state->body.lift_axis);
    base->position = touch->point;
    if (v3_dot(touch->normal, base->up) > 0.3f)
        survey->floor_normal = v3_unit(v3_lerp(survey->floor_normal, touch->normal, walk->snap ? 1 : 0.35f));
    if (walk->climbs && base->steering)
        refold(walk, survey->floor_normal, base->position);
    if (touch->surface != survey->surface)
        sn_anchor_watch(walk, touch->surface, &state->surface_was);
    survey->surface = touch->surface;
}

/* A host may take its root where the surface does not lead: to another floor, or into the air. */
static Touch look_under_root(const Walk *walk) {
    Base *base = &walk->state->base;
    const Stance *stance = walk->stance;
    base->position = v3_add_scaled(base->position, base->up, base->float_height);
    base->float_height = 0;
    float above = f_max(f_max(stance->height, 0.6f), sn_to_stance(&stance->space, v3_zero()).y + 0.3f);
    return sn_probe(walk, probe_down(base->position, base->up, above, DEEPEST_ROOT_DROP));
}

void sn_survey_base(const Walk *walk) {
    Base *base = &walk->state->base;
    Survey *survey = &walk->state->survey;
    Crawl crawl = {0};
    if (!walk->snap)
        crawl = sn_crawl(walk, survey->position, base->up,
                         v3_reject(v3_sub(base->position, survey->position), base->up), all_rays);
    bool strayed = !crawl.touch.hit || crawl.folded || base->float_height > DEEPEST_ROOT_DROP;
    if (walk->snap || (!base->steering && strayed)) {
        crawl = (Crawl){look_under_root(walk)};
    } else if (crawl.folded && crawl.touch.hit) {
        survey->floor_normal = crawl.up;
        refold(walk, crawl.up, crawl.fold_point);
        base->position = crawl.touch.point;
    }
    if (crawl.touch.hit && !crawl.bridged)
        stand_on(walk, &crawl.touch);
    survey->position = base->position;
    survey->forward = base->forward;
    survey->course = base->course;
    survey->age = 0;
}

static float ring_radius(const Walk *walk) {
    return or_auto(walk->settings->surface_radius,
                   f_max(walk->stance->half_length + 0.35f, 0.9f * walk->stance->radius));
}

static void note_fold(const Walk *walk, const Crawl *ahead) {
    Survey *survey = &walk->state->survey;
    bool open_air = v3_dot(ahead->fold_normal, survey->course) > 0;
    survey->folded = !ahead->folded || (open_air && !ahead->touch.hit && walk->settings->air_walk > 0)
                         ? FOLD_NONE
                     : ahead->touch.hit ? FOLD_PASSABLE
                                        : FOLD_IMPASSABLE;
    survey->fold_point = ahead->fold_point;
    survey->fold_normal = ahead->fold_normal;
}

/* Crawls from the base: `count` all round, and then one ahead. */
typedef struct Ring {
    int count;
    float sines[MOST_RING_SAMPLES], cosines[MOST_RING_SAMPLES];
    Vec3 offsets[MOST_RING_SAMPLES + 1];
    Crawl crawls[MOST_RING_SAMPLES + 1];
} Ring;

static void crawl_ring(const Walk *walk, Ring *ring, float distance_ahead) {
    const Base *base = &walk->state->base;
    int count = (int)or_auto(walk->settings->surface_samples, walk->climbs ? 4 : 0);
    count = ring->count = i_min(i_max(count, 0), MOST_RING_SAMPLES);
    for (int i = 0; i < count; i++) {
        f_sincos(2 * SN_PI * (float)i / (float)count, &ring->sines[i], &ring->cosines[i]);
        ring->offsets[i] =
            base_vector(base, v3_scale(v3(ring->sines[i], 0, ring->cosines[i]), ring_radius(walk)));
    }
    bool looks_ahead = base->steering || (base->wanted_speed > 0.05f && !walk->stance->sprawled);
    ring->offsets[count] = v3_scale(base->course, distance_ahead);
    ring->crawls[count] = (Crawl){0};
    sn_crawl_all(walk, base->position, base->up, ring->offsets, all_rays, ring->crawls, count + looks_ahead);
}

static void look_ahead(const Walk *walk, const Crawl *ahead, float distance) {
    const Base *base = &walk->state->base;
    note_fold(walk, ahead);
    float rise =
        ahead->touch.hit && !ahead->folded ? v3_dot(v3_sub(ahead->touch.point, base->position), base->up) : 0;
    walk->state->survey.grade = rise / distance;
}

/* The normal of the plane through points on the surface all round. */
static void sample_ring(const Walk *walk, const Ring *ring) {
    const Base *base = &walk->state->base;
    int count = ring->count;
    Vec3 forward = v3_scale(base->forward, 1e-3f), side = v3_scale(base_side(base), 1e-3f);
    walk->state->survey.cornered = false;
    for (int i = 0; i < count; i++) {
        float sine = ring->sines[i], cosine = ring->cosines[i];
        Vec3 offset = ring->offsets[i];
        Crawl crawl = ring->crawls[i];
        walk->state->survey.cornered |=
            crawl.folded && crawl.touch.hit && v3_dot(crawl.fold_normal, offset) < 0;
        offset = crawl.touch.hit ? v3_sub(crawl.touch.point, base->position) : offset;
        forward = v3_add_scaled(forward, offset, cosine);
        side = v3_add_scaled(side, offset, f_abs(sine) < 0.01f ? 0 : sine);
    }
    walk->state->survey.ring_normal =
        count ? v3_unit_or(v3_cross(v3_unit(forward), v3_unit(side)), base->up) : v3_zero();
}

/* A ray from above through a point of the body. A climber's starts nearer the middle, since the point itself
 * may be in a wall. */
SN_INLINE Probe probe_through(const Walk *walk, Vec3 point) {
    const Posture *posture = &walk->state->posture;
    Vec3 offset = q_rotate(posture->rotation, point), up = walk->state->body.lift_axis;
    Vec3 level = v3_reject(offset, up);
    Vec3 line =
        v3_add_scaled(v3_scale(level, walk->climbs ? 0.45f : 0), up, -0.5f - 0.35f * v3_length(level));
    return (Probe){v3_sub(v3_add(posture->position, offset), line), v3_unit(line),
                   v3_length(line) + LOOK_PAST};
}

/* How far a point of the body is above what its ray met. */
static float clearance_of(const Walk *walk, const Probe *probe, const Touch *touch) {
    if (!touch->hit)
        return INFINITY;
    Vec3 up = walk->state->body.lift_axis;
    Vec3 offset =
        v3_sub(v3_add_scaled(probe->origin, probe->direction, probe->length - LOOK_PAST), touch->point);
    float height = v3_dot(offset, up);
    return height > 0 ? height
                      : f_max(height, v3_dot(offset, touch->normal) / f_max(v3_dot(up, touch->normal), 0.2f));
}

/* In an inner corner, the least move from over the base that takes the body out of both surfaces. */
static Vec3 escape_corner(const Walk *walk, const Probe *probes, const Touch *touches, int count) {
    const WalkerState *state = walk->state;
    Vec3 upright = v3_add_scaled(state->base.position, state->body.lift_axis, walk->stance->height);
    Vec3 back = v3_sub(upright, state->posture.position), move = v3_zero();
    for (int pass = 0; pass < 4 * count; pass++) {
        const Probe *probe = &probes[pass % count];
        const Touch *touch = &touches[pass % count];
        Vec3 point = v3_add(v3_add_scaled(probe->origin, probe->direction, probe->length - LOOK_PAST),
                            v3_add(back, move));
        float closing = f_max(-v3_dot(state->base.velocity, touch->normal), 0) * CORNER_FORESIGHT;
        float depth = SN_CLEARANCE + closing - v3_dot(v3_sub(point, touch->point), touch->normal);
        if (touch->hit && depth > 0)
            move = v3_add_scaled(move, touch->normal, depth);
    }
    return v3_limit(move, 0.7f);
}

static void check_hull(const Walk *walk) {
    const Stance *stance = walk->stance;
    WalkerState *state = walk->state;
    Probe probes[SN_MAX_HULL_POINTS];
    Touch touches[SN_MAX_HULL_POINTS];
    int count = 0;
    for (int i = 0; i < stance->hull_count; i++) {
        if (walk->climbs || sn_may_touch_ground(stance, stance->hull[i]))
            probes[count++] = probe_through(walk, stance->hull[i]);
    }
    if (count > 0)
        sn_probe_all(walk, probes, touches, count);
    float clearance = 10;
    for (int i = 0; i < count; i++)
        clearance = f_min(clearance, clearance_of(walk, &probes[i], &touches[i]));
    float height = v3_dot(v3_sub(state->posture.position, state->base.position), state->body.lift_axis);
    float fading = state->survey.least_height - SLOWEST_FADE;
    state->survey.least_height = f_max(height - clearance + SN_CLEARANCE, fading);
    state->survey.push = v3_zero();
    if (state->survey.cornered) {
        Vec3 move = escape_corner(walk, probes, touches, count);
        state->survey.least_height = stance->height + v3_dot(move, state->body.lift_axis);
        state->survey.push = v3_reject(move, state->body.lift_axis);
    }
}

static float lift_needed(const Walk *walk, const Overhang *overhang) {
    Probe probes[SN_OVERHANG_PROBES];
    Touch touches[SN_OVERHANG_PROBES];
    for (int i = 0; i < SN_OVERHANG_PROBES; i++)
        probes[i] = probe_through(walk, overhang->probes[i]);
    sn_probe_all(walk, probes, touches, SN_OVERHANG_PROBES);
    float lift = 0;
    for (int i = 0; i < SN_OVERHANG_PROBES; i++) {
        /* The further out, the faster it dips as the body pitches. */
        float margin = SN_CLEARANCE * (1 + f_min(f_abs(overhang->probes[i].z), 2));
        float lacking = margin - clearance_of(walk, &probes[i], &touches[i]);
        Vec3 arm = v3_sub(overhang->probes[i], overhang->root);
        float length = f_max(v3_length(arm), 0.1f);
        if (lacking > 0)
            lift = f_max(lift, f_acos(arm.y / length) - f_acos(f_min((arm.y + lacking) / length, 0.9f)));
    }
    return f_min(1.15f * lift, 1.2f);
}

void sn_survey_surroundings(const Walk *walk) {
    const Life *life = &walk->walker->life;
    float distance = sn_standoff(walk) + sn_braking_distance(walk, sn_cruise_speed(walk)) + SPACING;
    Ring ring;
    crawl_ring(walk, &ring, distance);
    look_ahead(walk, &ring.crawls[ring.count], distance);
    sample_ring(walk, &ring);
    check_hull(walk);
    for (int i = 0; i < life->overhang_count; i++)
        walk->state->survey.lifts[i] =
            walk->settings->tail_lift > 0 ? lift_needed(walk, &life->overhangs[i]) : 0;
}
