/* Feeling for the ground, in anchor space. */
#ifndef SN_WALK_PROBE_H
#define SN_WALK_PROBE_H

#include "walk/walk.h"

#define SN_MAX_PROBES 24

typedef struct Probe {
    Vec3 origin, direction;
    float length;
} Probe;

typedef struct Touch {
    bool hit;
    Vec3 point, normal;
    uint32_t surface;
} Touch;

void sn_probe_all(const Walk *walk, const Probe *probes, Touch *touches, int count);
Touch sn_probe(const Walk *walk, Probe probe);
/* Misses when the ground cannot tell. */
Touch sn_probe_nearest(const Walk *walk, Vec3 centre, float radius);

/* From `above` over a point to `below` under it. */
static inline Probe probe_down(Vec3 point, Vec3 up, float above, float below) {
    return (Probe){v3_add_scaled(point, up, above), v3_negate(up), above + below};
}

/* The longest ray of each kind; 0 leaves it out. */
typedef struct CrawlRays {
    float wall, ground, air;
} CrawlRays;

typedef struct Crawl {
    Touch touch;  /* where it ends */
    Vec3 up;      /* there */
    bool bridged; /* the end is over a gap, and `touch` is beyond that */
    bool folded;  /* it met a wall or a ledge, at `fold_point` */
    Vec3 fold_point, fold_normal;
} Crawl;

/* Follows the surface from a point on it by a level offset: wall, then ground, then under the edge. A walker
 * that climbs goes on round a fold, as if the surface were unrolled. */
Crawl sn_crawl(const Walk *walk, Vec3 from, Vec3 up, Vec3 offset, CrawlRays rays);
void sn_crawl_all(const Walk *walk, Vec3 from, Vec3 up, const Vec3 *offsets, CrawlRays rays, Crawl *crawls,
                  int count);

/* footprint.c: a spot for a leg near where a crawl ended, heading `forward` on the base's plane. With
 * `keep_level` it stays on the same side of an edge. */
Spot sn_settle_sole(const Walk *walk, int leg, const Crawl *crawl, Vec3 forward, bool keep_level);

#endif
