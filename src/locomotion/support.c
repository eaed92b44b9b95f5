/* Keeps the base on the surface, and looks round it. Rays are cast by distance travelled, so their cost does
 * not grow with the frame rate. */
#include "locomotion/probe.h"

/* It samples again after this travel in leg lengths, wait in seconds, or turn of its heading or course. */
#define SPACING 0.12f
#define LONGEST_WAIT 0.3f
#define COS_TURN 0.98f
#define COS_SWERVE 0.9f
#define COS_SAME_UP 0.9999999f
/* A climber treats ground that is flatter than this as level, so that it looks straight down at stairs. */
#define COS_LEVEL 0.92f
#define COS_STEEPEST_FLOOR 0.3f
#define FLOOR_BLEND 0.35f /* of each sample's normal, so that one bump does not tip the base */
/* Leg lengths: where to look for the ground under a host's root. */
#define LEAST_ROOT_LOOK 0.6f
#define ABOVE_MODEL_ORIGIN 0.3f
#define DEEPEST_ROOT_DROP 1.5f
/* The ring of samples lies this far beyond the body's ends, or at this share of the way out to the feet. */
#define RING_MARGIN 0.35f
#define RING_SHARE 0.9f
#define CLIMBER_RING_SAMPLES 4
#define MOST_RING_SAMPLES 16
#define RING_BIAS 1e-3f     /* towards the base's own axes, for a ring too sparse to give a plane */
#define SINE_IN_LINE 0.01f  /* a sample this nearly ahead or behind says nothing about roll */
#define STEEPNESS_SPAN 1.2f /* leg lengths: several stairs */
#define LOOKING_SPEED 0.05f /* leg lengths a second */

static const TraceRays all_rays = {INFINITY, INFINITY, INFINITY};

bool sn_support_is_due(const Mover *mover) {
    const Base *base = &mover->state->base;
    const Support *support = &mover->state->support;
    Vec3 travel = v3_sub(base->position, support->position);
    return v3_dot(travel, travel) > SPACING * SPACING || support->age > LONGEST_WAIT ||
           v3_dot(base->forward, support->forward) < COS_TURN ||
           (base->steering && v3_dot(base->course, support->course) < COS_SWERVE);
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
    if (v3_dot(base->up, up) < COS_SAME_UP)
        turn_base(base, q_arc(base->up, up), up);
}

static void change_plane(MoverState *state, Vec3 up, Vec3 pivot, SupportChange *change) {
    if (v3_dot(up, state->anchor.gravity_up) > COS_LEVEL)
        up = state->anchor.gravity_up;
    if (v3_dot(up, state->base.up) > COS_SAME_UP)
        return;
    Quat turn = q_arc(state->base.up, up);
    change->planes[change->plane_count++] = (PlaneChange){turn, pivot, state->base.up};
    turn_base(&state->base, turn, up);
}

static void stand_on(const Mover *mover, const RayHit *hit, MoverState *state, SupportChange *change) {
    Base *base = &state->base;
    Support *support = &state->support;
    change->shift = v3_sub(hit->point, base->position);
    base->float_height -= v3_dot(change->shift, base->up);
    base->position = hit->point;
    if (v3_dot(hit->normal, base->up) > COS_STEEPEST_FLOOR)
        support->floor_normal =
            v3_unit(v3_lerp(support->floor_normal, hit->normal, mover->starting ? 1 : FLOOR_BLEND));
    if (mover->climbs && base->steering)
        change_plane(state, support->floor_normal, base->position, change);
    if (hit->surface != support->surface)
        sn_watch_surface(mover, hit->surface, &state->anchor.surface_was);
    support->surface = hit->surface;
}

/* A host may take its root where the surface does not lead: to another floor, or into the air. */
static RayHit look_under_root(const Mover *mover, Base *base) {
    const Physique *physique = mover->physique;
    base->position = v3_add_scaled(base->position, base->up, base->float_height);
    base->float_height = 0;
    float above = f_max(f_max(physique->height, LEAST_ROOT_LOOK),
                        sn_to_character(&physique->space, v3_zero()).y + ABOVE_MODEL_ORIGIN);
    return sn_probe(mover, probe_down(base->position, base->up, above, DEEPEST_ROOT_DROP));
}

SupportChange sn_keep_on_surface(const Mover *mover, MoverState *state) {
    Base *base = &state->base;
    Support *support = &state->support;
    SupportChange change = {0};
    Trace trace = {0};
    if (!mover->starting)
        trace = sn_trace(mover, support->position, base->up,
                         v3_reject(v3_sub(base->position, support->position), base->up), all_rays);
    bool strayed = !trace.end.found || trace.met_edge || base->float_height > DEEPEST_ROOT_DROP;
    if (mover->starting || (!base->steering && strayed)) {
        trace = (Trace){look_under_root(mover, base)};
    } else if (trace.met_edge && trace.end.found) {
        support->floor_normal = trace.up;
        change_plane(state, trace.up, trace.edge_point, &change);
        base->position = trace.end.point;
    }
    if (trace.end.found && !trace.bridged)
        stand_on(mover, &trace.end, state, &change);
    support->position = base->position;
    support->forward = base->forward;
    support->course = base->course;
    support->age = 0;
    return change;
}

/* Traces from the base: `count` all round, and then one ahead. */
typedef struct Ring {
    int count;
    float sines[MOST_RING_SAMPLES], cosines[MOST_RING_SAMPLES];
    Vec3 offsets[MOST_RING_SAMPLES + 1];
    Trace traces[MOST_RING_SAMPLES + 1];
} Ring;

static void trace_ring(const Mover *mover, float distance_ahead, Ring *ring) {
    const Physique *physique = mover->physique;
    const Base *base = &mover->state->base;
    float radius = or_auto(mover->settings->surface_radius,
                           f_max(physique->half_length + RING_MARGIN, RING_SHARE * physique->radius));
    int count = (int)or_auto(mover->settings->surface_samples, mover->climbs ? CLIMBER_RING_SAMPLES : 0);
    count = ring->count = i_min(i_max(count, 0), MOST_RING_SAMPLES);
    for (int i = 0; i < count; i++) {
        f_sincos(2 * SN_PI * (float)i / (float)count, &ring->sines[i], &ring->cosines[i]);
        ring->offsets[i] = base_vector(base, v3_scale(v3(ring->sines[i], 0, ring->cosines[i]), radius));
    }
    bool looks_ahead = base->steering || (base->wanted_speed > LOOKING_SPEED && mover->feels_grade);
    ring->offsets[count] = v3_scale(base->course, distance_ahead);
    ring->traces[count] = (Trace){0};
    sn_trace_all(mover, base->position, base->up, ring->offsets, all_rays, ring->traces, count + looks_ahead);
}

static void read_way_ahead(const Mover *mover, const Trace *ahead, float distance, Support *support) {
    const Base *base = &mover->state->base;
    bool over_air = v3_dot(ahead->edge_normal, support->course) > 0 && !ahead->end.found;
    support->edge = !ahead->met_edge || (over_air && mover->settings->air_walk > 0) ? EDGE_NONE
                    : ahead->end.found                                              ? EDGE_PASSABLE
                                                                                    : EDGE_IMPASSABLE;
    support->edge_point = ahead->edge_point;
    support->edge_normal = ahead->edge_normal;
    float rise =
        ahead->end.found && !ahead->met_edge ? v3_dot(v3_sub(ahead->end.point, base->position), base->up) : 0;
    support->grade = rise / distance;
}

static void read_ring(const Base *base, const Ring *ring, Support *support) {
    Vec3 forward = v3_scale(base->forward, RING_BIAS), side = v3_scale(base_side(base), RING_BIAS);
    support->in_corner = false;
    for (int i = 0; i < ring->count; i++) {
        const Trace *trace = &ring->traces[i];
        Vec3 offset = ring->offsets[i];
        support->in_corner |= trace->met_edge && trace->end.found && v3_dot(trace->edge_normal, offset) < 0;
        offset = trace->end.found ? v3_sub(trace->end.point, base->position) : offset;
        forward = v3_add_scaled(forward, offset, ring->cosines[i]);
        side = v3_add_scaled(side, offset, f_abs(ring->sines[i]) < SINE_IN_LINE ? 0 : ring->sines[i]);
    }
    support->ring_normal =
        ring->count ? v3_unit_or(v3_cross(v3_unit(forward), v3_unit(side)), base->up) : v3_zero();
}

static float steepness_ahead(const Mover *mover) {
    const Base *base = &mover->state->base;
    if (mover->foresight == 0 || base->wanted_speed < LOOKING_SPEED)
        return 0;
    float near =
        base->steering ? f_min(mover->foresight, base->distance_left + base->onward) : mover->foresight;
    Vec3 offsets[] = {v3_scale(base->course, near), v3_scale(base->course, near + STEEPNESS_SPAN)};
    Trace traces[SN_COUNT(offsets)];
    sn_trace_all(mover, base->position, base->up, offsets, all_rays, traces, SN_COUNT(offsets));
    if (!traces[0].end.found || !traces[1].end.found || traces[0].met_edge || traces[1].met_edge)
        return 0;
    return f_min(f_abs(v3_dot(v3_sub(traces[1].end.point, traces[0].end.point), base->up)) / STEEPNESS_SPAN,
                 1);
}

void sn_sample_surroundings(const Mover *mover, Support *support) {
    float distance = sn_standoff(mover) + sn_braking_distance(mover, sn_cruise_speed(mover)) + SPACING;
    Ring ring;
    trace_ring(mover, distance, &ring);
    read_way_ahead(mover, &ring.traces[ring.count], distance, support);
    read_ring(&mover->state->base, &ring, support);
    support->steepness = steepness_ahead(mover);
}
