/* From where a foot would like to land to where the ground lets it. */
#include "walk/probe.h"

#define EASY_STRETCH 0.88f
#define EASY_CLIMB 0.42f
#define TRIES 6
#define FIT_POINTS 5
#define UNEVEN 0.03f /* a sole may lie on ground that is no further than this from a plane */
#define SCAN_POINTS SN_MAX_PROBES
#define ALLOWED_SINK 0.004f

/* A sole's box, with its margin, laid on the surface. */
typedef struct Footprint {
    Vec3 centre, up, axes[2]; /* sideways and forward */
    float low[2], high[2];
} Footprint;

/* The ground under a footprint's centre and corners. */
typedef struct Fit {
    Touch touches[FIT_POINTS];
    float heights[FIT_POINTS];
    float slopes[2];      /* of the plane through them */
    float face_slopes[2]; /* of the faces themselves */
    float unevenness;     /* above 1, there is no plane for the sole to lie on */
} Fit;

static float corner_of(const Footprint *print, int point, int axis) {
    return point == 0 ? 0 : (point - 1) >> axis & 1 ? print->high[axis] : print->low[axis];
}

static Probe probe_at(const Footprint *print, float sideways, float forward) {
    Vec3 point =
        v3_add_scaled(v3_add_scaled(print->centre, print->axes[0], sideways), print->axes[1], forward);
    return probe_down(point, print->up, 0.45f, 0.45f);
}

static float height_of(const Footprint *print, const Touch *touch) {
    return touch->hit ? v3_dot(v3_sub(touch->point, print->centre), print->up) : -1;
}

static float above_plane(const Footprint *print, const Fit *fit, int point) {
    return fit->heights[point] - fit->slopes[0] * corner_of(print, point, 0) -
           fit->slopes[1] * corner_of(print, point, 1);
}

/* A long sole spans more of a curve. */
static float allowed_unevenness(const Footprint *print) {
    return UNEVEN * f_clamp((print->high[1] - print->low[1]) / 0.3f, 1, 2);
}

/* `centre` is the touch at the footprint's centre, if that is known. */
static Fit fit_ground(const Walk *walk, const Footprint *print, const Touch *centre) {
    Fit fit;
    Probe probes[FIT_POINTS];
    int first = centre ? 1 : 0;
    for (int i = first; i < FIT_POINTS; i++)
        probes[i] = probe_at(print, corner_of(print, i, 0), corner_of(print, i, 1));
    sn_probe_all(walk, probes + first, fit.touches + first, FIT_POINTS - first);
    if (centre)
        fit.touches[0] = *centre;
    for (int i = 0; i < FIT_POINTS; i++)
        fit.heights[i] = height_of(print, &fit.touches[i]);
    const float *h = fit.heights;
    fit.slopes[0] = (h[2] + h[4] - h[1] - h[3]) / (2 * (print->high[0] - print->low[0]));
    fit.slopes[1] = (h[3] + h[4] - h[1] - h[2]) / (2 * (print->high[1] - print->low[1]));
    /* Treads can line up like a ramp, but then their own slope is not the ramp's. */
    Vec3 normal = v3_zero();
    float low = INFINITY, high = -INFINITY;
    for (int i = 0; i < FIT_POINTS; i++) {
        normal = v3_add(normal, fit.touches[i].normal);
        low = f_min(low, above_plane(print, &fit, i));
        high = f_max(high, above_plane(print, &fit, i));
    }
    fit.unevenness = high - low;
    for (int axis = 0; axis < 2; axis++) {
        fit.face_slopes[axis] =
            f_clamp(-v3_dot(normal, print->axes[axis]) / f_max(v3_dot(normal, print->up), 0.1f), -1, 1);
        float span = print->high[axis] - print->low[axis];
        fit.unevenness = f_max(fit.unevenness, 0.5f * f_abs(fit.face_slopes[axis] - fit.slopes[axis]) * span);
    }
    fit.unevenness /= allowed_unevenness(print);
    return fit;
}

/* How badly the samples `first` to `last` hold a sole whose centre is at `middle`. */
static float support_cost(const float *heights, int first, int middle, int last) {
    float top = -INFINITY, cost = 0;
    for (int i = first; i <= last; i++)
        top = f_max(top, heights[i]);
    for (int i = first; i <= last; i++)
        cost += f_saturate((top - heights[i]) / UNEVEN - 1) / (float)(last - first + 1);
    return top < -0.9f ? INFINITY : cost + 0.7f * f_saturate((top - heights[middle]) / UNEVEN - 1);
}

/* Slides the footprint across the edge under it, to where it is best held for the least move. */
static void slide_to_support(const Walk *walk, Footprint *print, const Fit *fit, float furthest) {
    float steps[2];
    for (int i = 0; i < 2; i++)
        steps[i] = f_abs(fit->slopes[i] - fit->face_slopes[i]) * (print->high[i] - print->low[i]);
    int axis = steps[0] > 1.2f * steps[1] ? 0 : 1;
    float start = print->low[axis] - furthest,
          spacing = (print->high[axis] + furthest - start) / (SCAN_POINTS - 1);
    Probe probes[SCAN_POINTS];
    Touch touches[SCAN_POINTS];
    float heights[SCAN_POINTS];
    for (int i = 0; i < SCAN_POINTS; i++) {
        float along = start + spacing * (float)i;
        probes[i] = probe_at(print, axis == 0 ? along : 0, axis == 1 ? along : 0);
    }
    sn_probe_all(walk, probes, touches, SCAN_POINTS);
    for (int i = 0; i < SCAN_POINTS; i++)
        heights[i] = touches[i].hit ? height_of(print, &touches[i]) -
                                          fit->face_slopes[axis] * (start + spacing * (float)i)
                                    : -1;
    int before = (int)(-print->low[axis] / spacing + 0.95f),
        after = (int)(print->high[axis] / spacing + 0.95f);
    float best = INFINITY, shift = 0;
    for (int i = before; i + after < SCAN_POINTS; i++) {
        float along = start + spacing * (float)i;
        float cost = support_cost(heights, i - before, i, i + after) + 4 * along * along;
        if (cost < best) {
            best = cost;
            shift = along;
        }
    }
    print->centre = v3_add_scaled(print->centre, print->axes[axis], shift);
}

/* A flat sole lies on the plane through its corners, or on the highest of them where there is no plane. */
static void lay_flat(Spot *spot, const Footprint *print, Fit *fit, float most_tilt) {
    int top = 0;
    for (int i = 1; i < FIT_POINTS; i++)
        top = fit->heights[i] > fit->heights[top] + 1e-3f ? i : top;
    for (int axis = 0; axis < 2 && fit->unevenness > 1.2f; axis++) {
        Vec3 normal = fit->touches[top].normal;
        float facing = v3_dot(normal, print->up);
        fit->slopes[axis] = facing > 0.9f ? -v3_dot(normal, print->axes[axis]) / facing : 0;
    }
    float steepest = f_sin(most_tilt) / f_max(f_cos(most_tilt), 0.01f);
    Vec3 slopes = v3_limit(v3(fit->slopes[0], fit->slopes[1], 0), steepest);
    fit->slopes[0] = slopes.x;
    fit->slopes[1] = slopes.y;
    float height = -INFINITY;
    for (int i = 0; i < FIT_POINTS; i++)
        height = f_max(height, above_plane(print, fit, i));
    /* The corners lie beyond the sole, so in a hollow they would hold it in the air. */
    if (fit->unevenness <= 1.2f)
        height -= f_min(0.5f * (height - fit->heights[0]), 2 * ALLOWED_SINK);
    spot->point = v3_add_scaled(print->centre, print->up, height);
    spot->normal = v3_unit(
        v3_add_scaled(v3_add_scaled(print->up, print->axes[0], -slopes.x), print->axes[1], -slopes.y));
    spot->surface = fit->touches[top].surface;
}

static Spot settle(const Walk *walk, int leg, const Crawl *crawl, Vec3 forward) {
    const Leg *geometry = &walk->stance->legs[leg];
    const LegSettings *settings = &walk->legs[leg];
    const Sole *sole = &geometry->sole;
    float margin = f_max(walk->settings->edge_probe_margin, 0.005f);
    forward = v3_unit(v3_reject(q_rotate(q_arc(walk->state->base.up, crawl->up), forward), crawl->up));
    Footprint print = {crawl->touch.point,
                       crawl->up,
                       {v3_cross(crawl->up, forward), forward},
                       {sole->low.x - margin, sole->low.z - margin},
                       {sole->high.x + margin, sole->high.z + margin}};
    Fit fit = fit_ground(walk, &print, &crawl->touch);
    if (fit.unevenness > 1 && settings->edge_probe > 0) {
        Footprint slid = print;
        slide_to_support(walk, &slid, &fit, settings->edge_probe * f_min(geometry->length, 1));
        Fit better = fit_ground(walk, &slid, NULL);
        if (better.touches[0].hit) {
            print = slid;
            fit = better;
        }
    }
    Spot spot = {fit.touches[0].point, fit.touches[0].normal, print.up, .surface = fit.touches[0].surface,
                 .grounded = true};
    if (geometry->flat || !geometry->sprawled)
        lay_flat(&spot, &print, &fit, f_min(settings->foot_tilt, 89) * SN_RADIANS);
    spot.rotation = sn_facing(spot.normal, q_rotate(q_arc(print.up, spot.normal), forward));
    return spot;
}

/* Up to 1 is easy. A sprawled leg must reach a foothold from where its hip will be. An upright walker lowers
 * its body instead, but prefers a short step to a deep one. */
static float effort_of(const Walk *walk, int leg, const Touch *touch, Vec3 hip) {
    const Foot *foot = &walk->state->feet[leg];
    if (walk->stance->sprawled)
        return v3_distance(touch->point, hip) / (EASY_STRETCH * walk->stance->legs[leg].length);
    Vec3 from = is_planted(foot) ? foot->spot.point : foot->swing.from.point;
    return walk->snap ? 0 : f_abs(v3_dot(v3_sub(touch->point, from), walk->state->base.up)) / EASY_CLIMB;
}

static bool can_stand_on(const Walk *walk, const Crawl *crawl) {
    return crawl->touch.hit && (walk->climbs || v3_dot(crawl->touch.normal, crawl->up) >
                                                    0.8f * f_cos(walk->settings->max_slope * SN_RADIANS));
}

/* Tries nearer and nearer to the body. */
static Crawl find_surface(const Walk *walk, int leg, Vec3 wish, Vec3 hip) {
    /* For upright legs, then sprawled ones: the share of the way out, and a move along the course. */
    static const float all_tries[2][TRIES][2] = {
        {{1, 0}, {1, -0.12f}, {1, -0.25f}, {1, 0.15f}, {0.6f, 0}, {0.35f, 0}},
        {{1, 0}, {0.8f, 0}, {0.6f, 0}, {0.6f, 0.25f}, {0.6f, -0.2f}, {0.35f, 0}}};
    const float(*tries)[2] = all_tries[walk->stance->sprawled];
    const LegSettings *settings = &walk->legs[leg];
    const Base *base = &walk->state->base;
    Vec3 from = walk->state->survey.position;
    Vec3 offset = v3_reject(v3_sub(wish, from), base->up), near = v3_zero();
    if (walk->stance->sprawled)
        near = v3_sub(
            offset,
            base_vector(base, v3_reject(v3_sub(leg_home(walk, leg), walk->stance->legs[leg].hip), AXIS_UP)));
    Crawl best = {0};
    float least = INFINITY;
    for (int i = 0; i < TRIES && least > 1; i++) {
        Crawl crawl =
            sn_crawl(walk, from, base->up,
                     v3_add_scaled(v3_lerp(near, offset, tries[i][0]), base->course, tries[i][1]),
                     (CrawlRays){settings->wall_probe, settings->ground_probe, settings->air_probe});
        if (!crawl.touch.hit && walk->settings->air_walk > 0)
            break;
        /* Each try is further from what the gait wants, so it must be clearly easier. */
        float effort = effort_of(walk, leg, &crawl.touch, hip);
        if (crawl.bridged)
            effort = f_max(effort, 1) + 0.05f;
        if (effort > 1)
            effort += (walk->stance->sprawled ? 0.005f : 0.15f) * (float)i;
        else if (i > 3 && best.touch.hit && !walk->stance->sprawled)
            break;
        if (can_stand_on(walk, &crawl) && effort < least) {
            best = crawl;
            least = effort;
        }
    }
    if (best.touch.hit || walk->settings->air_walk > 0)
        return best;
    best.touch = sn_probe_nearest(walk, wish, f_min(settings->air_probe, 0.5f));
    best.up = walk->climbs ? best.touch.normal : base->up;
    return can_stand_on(walk, &best) ? best : (Crawl){0};
}

Spot sn_find_foothold(const Walk *walk, int leg, Vec3 wish, Vec3 forward, Vec3 hip) {
    const Base *base = &walk->state->base;
    Crawl crawl = find_surface(walk, leg, wish, hip);
    Spot spot = crawl.touch.hit ? settle(walk, leg, &crawl, forward)
                                : (Spot){wish, base->up, base->up, sn_facing(base->up, forward),
                                         .grounded = walk->settings->air_walk > 0};
    spot.point = v3_add_scaled(spot.point, spot.up, walk->legs[leg].foot_offset.y);
    return spot;
}
