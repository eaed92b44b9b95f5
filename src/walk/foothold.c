/* From where a foot would like to land to where the ground lets it. */
#include "walk/probe.h"

#define EASY_STRETCH 0.88f        /* of its reach */
#define EASY_CLIMB 0.42f          /* leg lengths in a step */
#define EASY_STRADDLE 0.75f       /* of the length that it can fold by */
#define MOST_STRADDLE_EFFORT 1.3f /* a high step must be taken all the same */
#define OTHER_TREAD 0.06f         /* leg lengths higher or lower */
#define TRIES 6

/* While the opposite leg holds the hips down, this one must fold by as much as its foot is higher. */
static float straddle_of(const Walk *walk, int leg, Vec3 point) {
    const Leg *geometry = &walk->stance->legs[leg];
    int opposite = walk->walker->neighbours[leg][SN_OPPOSITE];
    if (opposite < 0 || !walk->state->feet[opposite].spot.grounded)
        return 0;
    const Base *base = &walk->state->base;
    float apart = f_abs(v3_dot(v3_sub(point, walk->state->feet[opposite].spot.point), base->up));
    return f_min(apart / (EASY_STRADDLE * sn_leg_fold(geometry)), MOST_STRADDLE_EFFORT);
}

/* Up to 1 is easy. A sprawled leg must reach a foothold from where its hip will be. An upright walker lowers
 * its body instead, but prefers a short step to a deep one. */
static float effort_of(const Walk *walk, int leg, Vec3 point, const HipWay *hip) {
    const Foot *foot = &walk->state->feet[leg];
    if (walk->stance->sprawled)
        return f_max(v3_distance(point, hip->midway) / EASY_STRETCH, v3_distance(point, hip->landing)) /
               walk->stance->legs[leg].length;
    Vec3 from = is_planted(foot) ? foot->spot.point : foot->swing.from.point;
    float climb = f_abs(v3_dot(v3_sub(point, from), walk->state->base.up)) / EASY_CLIMB;
    return walk->snap ? 0 : f_max(climb, straddle_of(walk, leg, point));
}

static bool can_stand_on(const Walk *walk, const Crawl *crawl) {
    return crawl->touch.hit && (walk->climbs || v3_dot(crawl->touch.normal, crawl->up) >
                                                    0.8f * f_cos(walk->settings->max_slope * SN_RADIANS));
}

/* Tries nearer and nearer to the body. */
static Crawl find_surface(const Walk *walk, int leg, Vec3 wish, const HipWay *hip) {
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
        float effort = effort_of(walk, leg, crawl.touch.point, hip);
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

/* A sole that slides off an edge must not end on a tread that is out of the leg's way. */
static Spot settle(const Walk *walk, int leg, const Crawl *crawl, Vec3 forward, const HipWay *hip) {
    Spot spot = sn_settle_sole(walk, leg, crawl, forward, false);
    float effort = effort_of(walk, leg, spot.point, hip);
    if (effort <= 1 || f_abs(v3_dot(v3_sub(spot.point, crawl->touch.point), crawl->up)) < OTHER_TREAD ||
        effort < effort_of(walk, leg, crawl->touch.point, hip))
        return spot;
    return sn_settle_sole(walk, leg, crawl, forward, true);
}

Spot sn_find_foothold(const Walk *walk, int leg, Vec3 wish, Vec3 forward, const HipWay *hip) {
    const Base *base = &walk->state->base;
    Crawl crawl = find_surface(walk, leg, wish, hip);
    Spot spot = crawl.touch.hit ? settle(walk, leg, &crawl, forward, hip)
                                : (Spot){wish, base->up, base->up, sn_facing(base->up, forward),
                                         .grounded = walk->settings->air_walk > 0};
    spot.point = v3_add_scaled(spot.point, spot.up, walk->legs[leg].foot_offset.y);
    return spot;
}
