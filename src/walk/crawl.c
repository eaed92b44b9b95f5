#include "walk/probe.h"

/* A crawl looks this much higher and deeper for each unit that it goes, so that stairs are ground to it. */
#define CLIMBER_RISE 0.45f
#define WALKER_RISE 0.7f
#define LEAST_FOLD_RUN 0.03f

typedef struct Crawler {
    const Walk *walk;
    Vec3 from, up, offset, direction;
    float distance, step, above, below;
    CrawlRays rays;
} Crawler;

static Probe ground_probe(const Crawler *crawler, float distance) {
    Vec3 point = v3_add_scaled(crawler->from, crawler->direction, distance);
    Probe probe = probe_down(point, crawler->up, crawler->above, crawler->below);
    probe.length = f_min(probe.length, crawler->rays.ground);
    return probe;
}

static Touch find_ground(const Crawler *crawler, float distance) {
    return sn_probe(crawler->walk, ground_probe(crawler, distance));
}

/* How far along the crawl the plane of a touch is. */
static float distance_to_plane(const Crawler *crawler, const Touch *touch) {
    float closing = v3_dot(crawler->direction, touch->normal);
    return f_abs(closing) < 0.05f ? INFINITY
                                  : v3_dot(v3_sub(touch->point, crawler->from), touch->normal) / closing;
}

static Crawl fold_onto(const Crawler *crawler, const Touch *face, float distance) {
    distance = f_clamp(distance, -0.3f, crawler->distance);
    Crawl crawl = {.up = crawler->up,
                   .folded = true,
                   .fold_normal = face->normal,
                   .fold_point = v3_add_scaled(crawler->from, crawler->direction, distance)};
    if (!crawler->walk->climbs || !face->hit)
        return crawl;
    Vec3 onward = q_rotate(q_arc(crawler->up, face->normal), crawler->direction);
    Vec3 end = v3_add_scaled(crawl.fold_point, onward, f_max(crawler->distance - distance, LEAST_FOLD_RUN));
    crawl.up = face->normal;
    crawl.touch = sn_probe(crawler->walk, probe_down(end, face->normal, crawler->step, crawler->step));
    if (!crawl.touch.hit)
        crawl.touch = *face;
    return crawl;
}

static Probe wall_probe(const Crawler *crawler) {
    const WalkerSettings *settings = crawler->walk->settings;
    Vec3 start =
        v3_add_scaled(crawler->from, crawler->up, or_auto(settings->wall_probe_height, crawler->step));
    Vec3 line =
        v3_sub(v3_add_scaled(v3_add(crawler->from, crawler->offset), crawler->up, crawler->above), start);
    return (Probe){start, v3_unit(line),
                   crawler->distance < 1e-4f ? 0 : f_min(v3_length(line), crawler->rays.wall)};
}

/* True when what the wall probe met is in the way. Anything else changes where the ground is looked for. */
static bool is_wall(Crawler *crawler, const Touch *wall, float *distance) {
    const WalkerSettings *settings = crawler->walk->settings;
    float facing = v3_dot(wall->normal, crawler->up);
    *distance = distance_to_plane(crawler, wall);
    if (facing < -0.5f || (facing < 0 && *distance > crawler->distance)) {
        crawler->above = v3_dot(v3_sub(wall->point, crawler->from), crawler->up) - 0.02f;
        return false;
    }
    if (!crawler->walk->climbs && facing > f_cos(settings->max_slope * SN_RADIANS)) {
        crawler->above += 2 * crawler->distance;
        return false;
    }
    return true;
}

/* The face under a ledge, or for a sheet that has none, where the ground ends. */
static Crawl find_edge(const Crawler *crawler) {
    Vec3 under = v3_add_scaled(v3_add(crawler->from, crawler->offset), crawler->up,
                               -crawler->walk->settings->air_probe_depth);
    Touch face = sn_probe(crawler->walk, (Probe){under, v3_negate(crawler->direction),
                                                 f_min(crawler->distance + 0.3f, crawler->rays.air)});
    if (face.hit && v3_dot(face.normal, crawler->direction) > 0.1f &&
        (crawler->walk->climbs || v3_dot(face.normal, crawler->up) < 0.9f))
        return fold_onto(crawler, &face, distance_to_plane(crawler, &face));
    float solid = 0, open = crawler->distance;
    for (int halving = 0; halving < 4; halving++)
        *(find_ground(crawler, 0.5f * (solid + open)).hit ? &solid : &open) = 0.5f * (solid + open);
    return fold_onto(crawler, &(Touch){.normal = crawler->direction}, solid);
}

static bool is_too_steep(const Crawler *crawler, const Touch *ground) {
    return !crawler->walk->climbs &&
           f_abs(v3_dot(v3_sub(ground->point, crawler->from), crawler->up)) > crawler->step &&
           v3_dot(ground->normal, crawler->up) < f_cos(crawler->walk->settings->max_slope * SN_RADIANS);
}

static Crawler begin_crawl(const Walk *walk, Vec3 from, Vec3 up, Vec3 offset, CrawlRays rays) {
    const WalkerSettings *settings = walk->settings;
    Crawler crawler = {walk, from, up, offset, v3_unit(offset), v3_length(offset), .rays = rays};
    float slack = crawler.distance * (walk->climbs ? CLIMBER_RISE : WALKER_RISE);
    crawler.step = or_auto(settings->max_step, walk->stance->sprawled ? 0.35f : 0.5f);
    crawler.above = or_auto(settings->ground_probe_height, crawler.step) + slack;
    crawler.below = (walk->climbs ? f_min(settings->max_drop, crawler.step) : settings->max_drop) + slack;
    return crawler;
}

static Crawl finish_crawl(Crawler *crawler, const Touch *wall, const Touch *ground) {
    const WalkerSettings *settings = crawler->walk->settings;
    Vec3 up = crawler->up;
    float distance;
    if (wall->hit && is_wall(crawler, wall, &distance))
        return fold_onto(crawler, wall, distance);
    Crawl crawl = {wall->hit ? find_ground(crawler, crawler->distance) : *ground, up};
    if (crawl.touch.hit && is_too_steep(crawler, &crawl.touch))
        return fold_onto(crawler, &crawl.touch, distance_to_plane(crawler, &crawl.touch));
    if (crawl.touch.hit || crawler->distance < 1e-4f)
        return crawl;
    for (int half = 1; half <= 2 && !crawl.touch.hit && settings->max_gap > 0; half++)
        crawl.touch = find_ground(crawler, crawler->distance + settings->max_gap * 0.5f * (float)half);
    crawl.bridged = crawl.touch.hit && v3_dot(crawl.touch.normal, up) > 0.7f;
    return crawl.bridged ? crawl : find_edge(crawler);
}

/* Most crawls meet no wall and find the ground, so those two rays of each are cast in one batch. */
static void crawl_batch(const Walk *walk, Crawler *crawlers, Crawl *crawls, int count) {
    Probe probes[SN_MAX_PROBES];
    Touch touches[SN_MAX_PROBES + 1];
    int places[SN_MAX_PROBES / 2][2], used = 0;
    touches[SN_MAX_PROBES] = (Touch){0};
    for (int i = 0; i < count; i++) {
        probes[used] = wall_probe(&crawlers[i]);
        places[i][0] = probes[used].length > 0 ? used++ : SN_MAX_PROBES;
        probes[used] = ground_probe(&crawlers[i], crawlers[i].distance);
        places[i][1] = probes[used].length > 0 ? used++ : SN_MAX_PROBES;
    }
    if (used > 0)
        sn_probe_all(walk, probes, touches, used);
    for (int i = 0; i < count; i++)
        crawls[i] = finish_crawl(&crawlers[i], &touches[places[i][0]], &touches[places[i][1]]);
}

void sn_crawl_all(const Walk *walk, Vec3 from, Vec3 up, const Vec3 *offsets, CrawlRays rays, Crawl *crawls,
                  int count) {
    Crawler crawlers[SN_MAX_PROBES / 2];
    for (int first = 0; first < count; first += SN_COUNT(crawlers)) {
        int taken = i_min(count - first, SN_COUNT(crawlers));
        for (int i = 0; i < taken; i++)
            crawlers[i] = begin_crawl(walk, from, up, offsets[first + i], rays);
        crawl_batch(walk, crawlers, crawls + first, taken);
    }
}

Crawl sn_crawl(const Walk *walk, Vec3 from, Vec3 up, Vec3 offset, CrawlRays rays) {
    Crawl crawl;
    sn_crawl_all(walk, from, up, &offset, rays, &crawl, 1);
    return crawl;
}
