#include "spring/collide.h"

/* A push nearer the head than this share of the bone would need too long a lever. */
#define SHORTEST_LEVER 0.1f
#define MOST_SWEEP_SAMPLES 24.0f

/* Where a segment comes closest to a collider. */
typedef struct Contact {
    Wide along; /* the segment, from 0 to 1 */
    WVec3 normal;
    Wide gap; /* from the collider's skin; negative within it */
} Contact;

static Wide along_segment(WVec3 from, WVec3 span, WVec3 point) {
    return wf_saturate(wv3_dot(wv3_sub(point, from), span) / wf_max(wv3_dot(span, span), wf_splat(SN_TINY)));
}

static Contact box_at(const WObstacle *box, WVec3 point) {
    const WVec3 *axes[] = {&box->x, &box->y, &box->z};
    WVec3 offset = wv3_sub(point, box->origin), outside = wv3_zero();
    Contact contact = {wf_splat(0), wv3_zero(), wf_splat(-SN_HUGE)};
    for (int i = 0; i < 3; i++) {
        Wide half = wf_max(wv3_length(*axes[i]), wf_splat(1e-15f)), place = wv3_dot(offset, *axes[i]) / half;
        WVec3 face = wv3_scale(*axes[i], wf_sign(place) / half);
        Wide beyond = wf_abs(place) - half;
        outside = wv3_add_scaled(outside, face, wf_max(beyond, wf_splat(0)));
        contact.normal = wv3_select(beyond > contact.gap, face, contact.normal);
        contact.gap = wf_max(beyond, contact.gap);
    }
    contact.normal = wv3_unit_or(outside, contact.normal);
    contact.gap = wf_select(contact.gap > 0.0f, wv3_length(outside), contact.gap) - box->radius;
    return contact;
}

static Contact contact_at(const WObstacle *obstacle, Shape shape, WVec3 point) {
    if (shape == SHAPE_BOX)
        return box_at(obstacle, point);
    WVec3 away = wv3_sub(point, obstacle->origin);
    Wide radius = obstacle->radius;
    if (shape == SHAPE_CAPSULE) {
        Wide along = along_capsule(obstacle, away);
        away = wv3_add_scaled(away, obstacle->x, -along);
        radius = wf_lerp(radius, obstacle->tail_radius, along);
    }
    Wide distance = wv3_length(away);
    return (Contact){wf_splat(0), wv3_scale(away, 1.0f / wf_max(distance, wf_splat(1e-15f))),
                     distance - radius};
}

/* The place on a segment that is nearest to a capsule's axis. Parallel ones meet at the capsule's middle. */
static Wide along_to_capsule(const WObstacle *capsule, WVec3 from, WVec3 span) {
    WVec3 offset = wv3_sub(from, capsule->origin);
    WVec3 across = wv3_add_scaled(span, capsule->x, -wv3_dot(span, capsule->x) * capsule->inverse_squared);
    Wide squared = wv3_dot(across, across);
    Wide on_line = wf_saturate(-wv3_dot(offset, across) / wf_max(squared, wf_splat(SN_TINY)));
    Wide on_capsule =
        wf_select(squared > 1e-8f * wv3_dot(span, span),
                  along_capsule(capsule, wv3_add_scaled(offset, span, on_line)), wf_splat(0.5f));
    return along_segment(from, span, wv3_add_scaled(capsule->origin, capsule->x, on_capsule));
}

/* The distance to a box falls and then rises along any line, so halving on its slope finds the least. */
static Contact closest_to_box(const WObstacle *box, WVec3 from, WVec3 span, float least) {
    Wide low = wf_splat(least), high = wf_splat(1);
    Contact falling = box_at(box, wv3_add_scaled(from, span, low)), rising = box_at(box, wv3_add(from, span));
    WideMask at_start = wv3_dot(falling.normal, span) >= 0.0f, at_end = wv3_dot(rising.normal, span) <= 0.0f;
    WVec3 end_normal = wv3_select(at_end, rising.normal, falling.normal);
    for (int round = 0; round < 8; round++) {
        Wide middle = 0.5f * (low + high);
        WVec3 normal = box_at(box, wv3_add_scaled(from, span, middle)).normal;
        WideMask falls = wv3_dot(normal, span) < 0.0f;
        low = wf_select(falls, middle, low);
        high = wf_select(falls, high, middle);
        falling.normal = wv3_select(falls, normal, falling.normal);
        rising.normal = wv3_select(falls, rising.normal, normal);
    }
    /* Within the box the slope changes at a ridge, and the way out is the mix that lies across the line. */
    WVec3 across = wv3_add_scaled(wv3_scale(falling.normal, wv3_dot(rising.normal, span)), rising.normal,
                                  -wv3_dot(falling.normal, span));
    WVec3 direction = wv3_unit(span);
    WVec3 aside =
        wv3_unit_or(wv3_reject(wv3_sub(from, box->origin), direction), wv3_perpendicular(direction));
    Contact contact;
    contact.along = wf_select(at_end, wf_splat(1), wf_select(at_start, wf_splat(least), high));
    contact.normal = wv3_select(at_start | at_end, end_normal, wv3_unit_or(across, aside));
    contact.gap = wv3_dot(contact.normal, wv3_sub(wv3_add_scaled(from, span, contact.along), box->origin)) -
                  wf_abs(wv3_dot(contact.normal, box->x)) - wf_abs(wv3_dot(contact.normal, box->y)) -
                  wf_abs(wv3_dot(contact.normal, box->z)) - box->radius;
    return contact;
}

static Contact closest(const WObstacle *obstacle, Shape shape, WVec3 from, WVec3 to, float least) {
    WVec3 span = wv3_sub(to, from);
    if (shape == SHAPE_BOX)
        return closest_to_box(obstacle, from, span, least);
    Wide along = shape == SHAPE_CAPSULE ? along_to_capsule(obstacle, from, span)
                                        : along_segment(from, span, obstacle->origin);
    along = wf_max(along, wf_splat(least));
    Contact contact = contact_at(obstacle, shape, wv3_add_scaled(from, span, along));
    contact.along = along;
    WideMask pierces = wv3_dot(contact.normal, contact.normal) < 0.5f;
    if (wf_any(pierces))
        contact.normal = wv3_select(pierces, wv3_perpendicular(wv3_unit(span)), contact.normal);
    return contact;
}

static WideMask push_bone(WBone *bone, const WObstacle *obstacle, Shape shape, WideMask lanes) {
    Contact contact = closest(obstacle, shape, bone->head, bone->tip, SHORTEST_LEVER);
    Wide wanted = wf_lerp(bone->head_radius, bone->radius, contact.along);
    WideMask hit = lanes & (contact.gap < wanted);
    if (!wf_any(hit))
        return hit;
    /* No turn frees a bone whose head is buried: its shaft only goes no deeper, and its tip comes out. */
    Wide head_gap = contact_at(obstacle, shape, bone->head).gap;
    WideMask buried = hit & (head_gap < wanted);
    Wide depth = wf_max(wf_min(wanted, head_gap) - contact.gap, wf_splat(0));
    bone->tip = wv3_select(hit, wv3_add_scaled(bone->tip, contact.normal, depth / contact.along), bone->tip);
    if (wf_any(buried)) {
        contact = contact_at(obstacle, shape, bone->tip);
        depth = wf_max(bone->radius - contact.gap, wf_splat(0));
        bone->tip = wv3_select(buried, wv3_add_scaled(bone->tip, contact.normal, depth), bone->tip);
    }
    return hit;
}

static Wide thinnest(const WObstacle *obstacle, Shape shape) {
    if (shape != SHAPE_BOX)
        return wf_min(obstacle->radius, obstacle->tail_radius);
    return wf_min(wf_min(wv3_length(obstacle->x), wv3_length(obstacle->y)), wv3_length(obstacle->z)) +
           obstacle->radius;
}

/* Replays the collider's path as the bone sees it, in hops too short to cross the bone. */
static WideMask sweep(WBone *bone, const WObstacle *obstacle, Shape shape, WideMask lanes,
                      WVec3 head_motion) {
    Wide along = along_segment(bone->head, wv3_sub(bone->tip, bone->head), obstacle->middle);
    WVec3 path = wv3_sub(obstacle->motion, wv3_lerp(head_motion, wv3_sub(bone->tip, bone->last_tip), along));
    WVec3 tail_path = wv3_add(path, obstacle->x_motion);
    Wide distance = wf_sqrt(wf_max(wv3_dot(path, path), wv3_dot(tail_path, tail_path)));
    Wide hop = 0.75f * (thinnest(obstacle, shape) + wf_min(bone->radius, bone->head_radius));
    Wide share = wf_max(hop / wf_max(distance, wf_splat(1e-15f)), wf_splat(1 / MOST_SWEEP_SAMPLES));
    WideMask touched = (WideMask){0};
    WObstacle earlier;
    for (Wide back = 1.0f - share; wf_any(lanes & (back > 0.0f)); back = back - share) {
        earlier = *obstacle;
        earlier.origin = wv3_add_scaled(obstacle->origin, path, -back);
        earlier.x = wv3_add_scaled(obstacle->x, obstacle->x_motion, -back);
        WideMask hit = push_bone(bone, &earlier, shape, lanes & (back > 0.0f));
        bone->tip = wv3_select(hit, bone_fitted(bone, bone->tip), bone->tip);
        touched |= hit;
    }
    return touched;
}

WideMask WIDE(sn_collide_bone)(WBone *bone, const WObstacle *obstacle, Shape shape, WideMask lanes,
                               const WVec3 *head_motion, bool sweeps) {
    WideMask touched = sweeps ? sweep(bone, obstacle, shape, lanes, *head_motion) : (WideMask){0};
    return touched | push_bone(bone, obstacle, shape, lanes);
}

void WIDE(sn_collide_link)(WBone *bone, const WVec3 *neighbour, const WObstacle *obstacle, Shape shape,
                           WideMask lanes) {
    Contact contact = closest(obstacle, shape, *neighbour, bone->tip, 0);
    Wide depth = bone->radius - contact.gap, own = contact.along, other = 1.0f - own;
    WVec3 pushed = wv3_add_scaled(bone->tip, contact.normal, depth * own / (own * own + other * other));
    bone->tip = wv3_select(lanes & (depth > 0.0f), pushed, bone->tip);
}

static WideMask keep_in_box(WBone *bone, const WObstacle *box, WideMask lanes) {
    const WVec3 *axes[] = {&box->x, &box->y, &box->z};
    WideMask touched = (WideMask){0};
    for (int i = 0; i < 3; i++) {
        WVec3 inward = wv3_unit(*axes[i]);
        inward = wv3_scale(inward, wf_sign(wv3_dot(inward, wv3_sub(box->origin, bone->tip))));
        Wide level = wv3_dot(inward, box->origin) - wv3_length(*axes[i]) - box->radius;
        touched |= collide_tip_plane(bone, inward, level, lanes);
    }
    return touched;
}

static WideMask collide_tip_round(WBone *bone, const WObstacle *obstacle, const Collider *collider,
                                  WideMask lanes) {
    WVec3 away = wv3_sub(bone->tip, obstacle->origin);
    Wide radius = obstacle->radius;
    if (collider->shape == SHAPE_CAPSULE) {
        Wide along = along_capsule(obstacle, away);
        away = wv3_add_scaled(away, obstacle->x, -along);
        radius = wf_lerp(radius, obstacle->tail_radius, along);
    }
    Wide squared = wv3_dot(away, away);
    Wide reach = collider->inside ? radius - bone->radius : radius + bone->radius;
    WideMask hit = lanes & (squared > SN_TINY) &
                   (collider->inside ? squared > reach * wf_abs(reach) : squared < reach * reach);
    if (wf_any(hit))
        bone->tip =
            wv3_select(hit, wv3_add_scaled(bone->tip, away, reach / wf_sqrt(squared) - 1.0f), bone->tip);
    return hit;
}

WideMask WIDE(sn_collide_tip)(WBone *bone, const WObstacle *obstacle, const Collider *collider,
                              WideMask lanes) {
    if (collider->shape == SHAPE_PLANE)
        return collide_tip_plane(bone, obstacle->x, wv3_dot(obstacle->x, obstacle->origin) + obstacle->radius,
                                 lanes);
    if (collider->shape != SHAPE_BOX)
        return collide_tip_round(bone, obstacle, collider, lanes);
    if (collider->inside)
        return keep_in_box(bone, obstacle, lanes);
    Contact contact = box_at(obstacle, bone->tip);
    Wide depth = bone->radius - contact.gap;
    WideMask hit = lanes & (depth > 0.0f);
    bone->tip = wv3_select(hit, wv3_add_scaled(bone->tip, contact.normal, depth), bone->tip);
    return hit;
}
