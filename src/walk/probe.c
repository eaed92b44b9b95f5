#include "walk/probe.h"

#include "math/placement.h"

/* With no ground given, there is a floor through the point that the root stands on. */
static Touch touch_floor(const Walk *walk, const Probe *probe) {
    const WalkerState *state = walk->state;
    Vec3 floor =
        placement_to_local(&state->anchor, placement_to_world(&state->host_root, walk->stance->space.origin));
    Vec3 up = state->base.up;
    float height = v3_dot(v3_sub(probe->origin, floor), up), descent = -v3_dot(probe->direction, up);
    if (height < 0 || descent <= 0 || height > descent * probe->length)
        return (Touch){0};
    return (Touch){true, v3_add_scaled(probe->origin, probe->direction, height / descent), up};
}

/* A host's answer is used only if it makes sense. */
static bool is_sound(const SinewHit *hit, float length) {
    float squared = v3_dot(hit->normal, hit->normal);
    return hit->distance >= 0 && hit->distance <= length * 1.001f && length > 0 && squared > 0.5f &&
           squared < 2;
}

void sn_probe_all(const Walk *walk, const Probe *probes, Touch *touches, int count) {
    const SinewPlacement *anchor = &walk->state->anchor;
    if (!walk->ground || count < 1) {
        for (int i = 0; i < count; i++)
            touches[i] = touch_floor(walk, &probes[i]);
        return;
    }
    SinewRay rays[SN_MAX_PROBES];
    SinewHit hits[SN_MAX_PROBES];
    Matrix axes = m_rigid(anchor->rotation, v3_zero());
    for (int i = 0; i < count; i++) {
        rays[i] = (SinewRay){
            point_add(anchor->position, v3_scale(m_vector(&axes, probes[i].origin), anchor->scale)),
            m_vector(&axes, probes[i].direction), probes[i].length * anchor->scale, walk->character->filter};
        hits[i] = (SinewHit){.distance = -1};
    }
    walk->ground->cast(walk->ground->context, rays, hits, count);
    for (int i = 0; i < count; i++) {
        Vec3 normal = hits[i].normal;
        touches[i] = !is_sound(&hits[i], rays[i].length)
                         ? (Touch){0}
                         : (Touch){true,
                                   v3_add_scaled(probes[i].origin, probes[i].direction,
                                                 hits[i].distance / anchor->scale),
                                   v3(v3_dot(axes.x, normal), v3_dot(axes.y, normal), v3_dot(axes.z, normal)),
                                   hits[i].surface};
    }
}

Touch sn_probe(const Walk *walk, Probe probe) {
    Touch touch = {0};
    if (probe.length > 0)
        sn_probe_all(walk, &probe, &touch, 1);
    return touch;
}

Touch sn_probe_nearest(const Walk *walk, Vec3 centre, float radius) {
    const SinewPlacement *anchor = &walk->state->anchor;
    if (!walk->ground || !walk->ground->nearest || radius <= 0)
        return (Touch){0};
    SinewSphere sphere = {placement_to_world(anchor, centre), radius * anchor->scale,
                          walk->character->filter};
    SinewNearest found = {.hit.distance = -1};
    walk->ground->nearest(walk->ground->context, &sphere, &found, 1);
    if (!is_sound(&found.hit, sphere.radius) || !v3_finite(found.offset))
        return (Touch){0};
    return (Touch){true, v3_add_scaled(centre, q_unrotate(anchor->rotation, found.offset), 1 / anchor->scale),
                   q_unrotate(anchor->rotation, found.hit.normal), found.hit.surface};
}
