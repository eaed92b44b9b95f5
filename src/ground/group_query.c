/* The geometry of a mesh group. Spaces are changed in doubles, so a moving mesh is as exact as a still one.
 */
#include "ground/group.h"

#include "ground/mesh.h"
#include "math/float_mode.h"

#include <float.h>

enum { BATCH = 32 };     /* queries that go to a mesh together */
#define BOX_SLACK 1e-5   /* share of a box's size: covers directions and lengths that are rounded to floats */
#define PLACE_SLACK 1e-6 /* share of a mesh's distance from its origin: covers its bounds being floats */

static Exact turn_to_world(const MeshInstance *instance, Exact a) {
    const Exact *axes = instance->axes;
    return exact_add(exact_add(exact_scale(axes[0], a.x), exact_scale(axes[1], a.y)),
                     exact_scale(axes[2], a.z));
}

static Exact turn_to_mesh(const MeshInstance *instance, Exact a) {
    const Exact *axes = instance->axes;
    return (Exact){exact_dot(axes[0], a), exact_dot(axes[1], a), exact_dot(axes[2], a)};
}

static Exact point_to_mesh(const MeshInstance *instance, SinewPoint point) {
    const SinewPlacement *at = &instance->placement;
    return exact_scale(turn_to_mesh(instance, exact_sub(point, at->position)), 1 / (double)at->scale);
}

/* An endless query stays finite in a mesh that is scaled down, and one that is not finite stays a miss. */
static float length_to_mesh(const MeshInstance *instance, float length) {
    return isfinite(length) ? f_min(length / instance->placement.scale, FLT_MAX) : length;
}

static Exact absolute(Exact a) {
    return (Exact){fabs(a.x), fabs(a.y), fabs(a.z)};
}

static WorldBox box_around(Exact centre, Exact half, double slack) {
    slack += BOX_SLACK * (half.x + half.y + half.z);
    half = exact_add(half, (Exact){slack, slack, slack});
    return (WorldBox){exact_sub(centre, half), exact_add(centre, half)};
}

/* False where either has a NaN. */
static bool boxes_touch(const WorldBox *a, const WorldBox *b) {
    return a->low.x <= b->high.x && a->high.x >= b->low.x && a->low.y <= b->high.y && a->high.y >= b->low.y &&
           a->low.z <= b->high.z && a->high.z >= b->low.z;
}

static void widen(double *low, double *high, double other_low, double other_high) {
    *low = other_low < *low ? other_low : *low;
    *high = other_high > *high ? other_high : *high;
}

static WorldBox box_of_all(const WorldBox *boxes, int count) {
    WorldBox all = {{DBL_MAX, DBL_MAX, DBL_MAX}, {-DBL_MAX, -DBL_MAX, -DBL_MAX}};
    for (int i = 0; i < count; i++) {
        widen(&all.low.x, &all.high.x, boxes[i].low.x, boxes[i].high.x);
        widen(&all.low.y, &all.high.y, boxes[i].low.y, boxes[i].high.y);
        widen(&all.low.z, &all.high.z, boxes[i].low.z, boxes[i].high.z);
    }
    return all;
}

/* The root of a mesh's tree spans all that its planes can express. */
static WorldBox box_of_instance(const MeshInstance *instance) {
    const MeshNode *root = instance->mesh->nodes;
    double scale = instance->placement.scale;
    Exact half = exact_scale((Exact){root->step[0], root->step[1], root->step[2]}, 0.5 * UINT8_MAX);
    Exact centre = exact_add((Exact){root->corner[0], root->corner[1], root->corner[2]}, half);
    Exact placed = exact_scale(turn_to_world(instance, exact_add(centre, instance->mesh->origin)), scale);
    Exact reach = exact_add(exact_add(exact_scale(absolute(instance->axes[0]), half.x),
                                      exact_scale(absolute(instance->axes[1]), half.y)),
                            exact_scale(absolute(instance->axes[2]), half.z));
    return box_around(exact_add(instance->placement.position, placed), exact_scale(reach, scale),
                      PLACE_SLACK * scale * sqrt(exact_dot(centre, centre)));
}

void sn_place_instance(MeshInstance *instance, const SinewPlacement *placement) {
    FloatMode host = sn_float_mode_enter();
    Quat q = placement->rotation;
    double x = q.x, y = q.y, z = q.z, w = q.w, square = x * x + y * y + z * z + w * w;
    double s = 2 / square, length = sqrt(square);
    instance->placement = *placement;
    instance->placement.rotation =
        (Quat){(float)(x / length), (float)(y / length), (float)(z / length), (float)(w / length)};
    instance->axes[0] = (Exact){1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)};
    instance->axes[1] = (Exact){s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)};
    instance->axes[2] = (Exact){s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)};
    instance->box = box_of_instance(instance);
    sn_float_mode_leave(host);
}

/* Takes a mesh's hit to the world, and keeps it if it is the nearest so far. */
static bool keep_nearer(const MeshInstance *instance, SinewHit hit, float reach, SinewHit *best) {
    if (hit.distance < 0)
        return false;
    if (instance->moves)
        hit = (SinewHit){f_min(hit.distance * instance->placement.scale, reach),
                         exact_rounded(turn_to_world(instance, exact_from(hit.normal))),
                         (uint32_t)instance->id};
    if (best->distance >= 0 && best->distance <= hit.distance)
        return false;
    *best = hit;
    return true;
}

static void cast_on(const MeshInstance *instance, const SinewRay *rays, const WorldBox *boxes, SinewHit *hits,
                    int count) {
    SinewRay local[BATCH];
    SinewHit found[BATCH];
    int asked[BATCH], near = 0;
    for (int i = 0; i < count; i++) {
        if (!boxes_touch(&boxes[i], &instance->box))
            continue;
        local[near] = rays[i];
        if (instance->moves)
            local[near] = (SinewRay){point_to_mesh(instance, rays[i].origin),
                                     exact_rounded(turn_to_mesh(instance, exact_from(rays[i].direction))),
                                     length_to_mesh(instance, rays[i].length)};
        asked[near++] = i;
    }
    if (near > 0)
        instance->mesh->ground.cast(instance->mesh->ground.context, local, found, near);
    for (int i = 0; i < near; i++)
        keep_nearer(instance, found[i], rays[asked[i]].length, &hits[asked[i]]);
}

static WorldBox box_of_ray(const SinewRay *ray) {
    Exact way = exact_scale(exact_from(ray->direction), ray->length);
    WorldBox box = box_around(ray->origin, (Exact){0}, BOX_SLACK * (double)ray->length);
    WorldBox end = {exact_add(box.low, way), exact_add(box.high, way)};
    return box_of_all((WorldBox[]){box, end}, 2);
}

static void cast_batch(const SinewMeshGroup *group, const SinewRay *rays, SinewHit *hits, int count) {
    WorldBox boxes[BATCH];
    for (int i = 0; i < count; i++) {
        boxes[i] = box_of_ray(&rays[i]);
        hits[i] = (SinewHit){.distance = -1};
    }
    WorldBox all = box_of_all(boxes, count);
    for (int i = 0; i < group->count; i++) {
        if (boxes_touch(&all, &group->instances[i].box))
            cast_on(&group->instances[i], rays, boxes, hits, count);
    }
}

void sn_group_cast(void *group, const SinewRay *rays, SinewHit *hits, int count) {
    FloatMode host = sn_float_mode_enter();
    for (int left = count; left > 0; left -= BATCH)
        cast_batch(group, rays + (count - left), hits + (count - left), i_min(left, BATCH));
    sn_float_mode_leave(host);
}

static void search_on(const MeshInstance *instance, const SinewSphere *sphere, SinewNearest *best) {
    SinewSphere local = *sphere;
    SinewNearest found;
    if (instance->moves)
        local =
            (SinewSphere){point_to_mesh(instance, sphere->centre), length_to_mesh(instance, sphere->radius)};
    instance->mesh->ground.nearest(instance->mesh->ground.context, &local, &found, 1);
    if (!keep_nearer(instance, found.hit, sphere->radius, &best->hit))
        return;
    best->offset = found.offset;
    if (instance->moves)
        best->offset = exact_rounded(
            exact_scale(turn_to_world(instance, exact_from(found.offset)), instance->placement.scale));
}

void sn_group_nearest(void *context, const SinewSphere *spheres, SinewNearest *found, int count) {
    const SinewMeshGroup *group = context;
    FloatMode host = sn_float_mode_enter();
    for (int i = 0; i < count; i++) {
        double radius = spheres[i].radius;
        WorldBox box = box_around(spheres[i].centre, (Exact){radius, radius, radius}, 0);
        found[i] = (SinewNearest){.hit.distance = -1};
        for (int n = 0; n < group->count; n++) {
            if (boxes_touch(&box, &group->instances[n].box))
                search_on(&group->instances[n], &spheres[i], &found[i]);
        }
    }
    sn_float_mode_leave(host);
}
