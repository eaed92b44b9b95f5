#include "spring/ground.h"

#include "math/placement.h"
#include "math/widths.h"

/* How far round a tip to look, in bone lengths: far enough to clear the next bones without a query. */
#define SEARCH 3.0f

/* The queries in hand, and whose they are. */
typedef struct Batch {
    int count;
    GroundedBone *bones[SN_MAX_WIDTH];
    Vec3 origins[SN_MAX_WIDTH], directions[SN_MAX_WIDTH];
    SinewRay rays[SN_MAX_WIDTH];
    SinewSphere spheres[SN_MAX_WIDTH];
} Batch;

/* Turns a bone, keeping its length, until the point `along` it (0 to 1) is clear of a plane. */
static void keep_above(GroundedBone *bone, Vec3 point, Vec3 normal, float along) {
    Vec3 span = v3_sub(bone->tip, bone->head);
    float depth = v3_dot(normal, v3_sub(point, bone->head)); /* of the head */
    /* With the head itself too close, lying along the plane will do: the lever would fling the bone. */
    float rise = f_min((depth + f_lerp(bone->head_radius, bone->radius, along)) / along,
                       f_max(depth + bone->radius, 0));
    float lacking = rise - v3_dot(normal, span);
    if (!(lacking > bone->length * 1e-5f) || lacking > bone->cutoff)
        return;
    rise = f_min(rise, bone->length);
    Vec3 across = v3_unit_or(v3_reject(span, normal), v3_perpendicular(normal));
    float run = f_safe_sqrt(bone->length * bone->length - rise * rise);
    bone->tip = v3_add_scaled(v3_add_scaled(bone->head, normal, rise), across, run);
    bone->touched = true;
}

static void add_ray(Batch *batch, GroundedBone *bone, Vec3 from, Vec3 to, float beyond) {
    const SinewPlacement *root = &bone->character->root;
    float length = v3_distance(from, to);
    if (!(length > bone->length * 1e-4f) || !isfinite(length))
        return;
    int i = batch->count++;
    batch->bones[i] = bone;
    batch->origins[i] = from;
    batch->directions[i] = v3_unit(v3_sub(to, from));
    batch->rays[i] =
        (SinewRay){placement_to_world(root, from), q_rotate(root->rotation, batch->directions[i]),
                   (length + beyond) * root->scale, bone->character->filter};
}

static void add_sphere(Batch *batch, GroundedBone *bone, Vec3 centre, float radius) {
    const SinewPlacement *root = &bone->character->root;
    if (!v3_finite(centre) || !isfinite(radius))
        return;
    int i = batch->count++;
    batch->bones[i] = bone;
    batch->origins[i] = centre;
    batch->spheres[i] =
        (SinewSphere){placement_to_world(root, centre), radius * root->scale, bone->character->filter};
}

static void settle_rays(const SinewGround *ground, Batch *batch) {
    SinewHit hits[SN_MAX_WIDTH];
    if (batch->count > 0)
        ground->cast(ground->context, batch->rays, hits, batch->count);
    for (int i = 0; i < batch->count; i++) {
        const SinewPlacement *root = &batch->bones[i]->character->root;
        if (!(hits[i].distance >= 0))
            continue;
        keep_above(batch->bones[i],
                   v3_add_scaled(batch->origins[i], batch->directions[i], hits[i].distance / root->scale),
                   q_unrotate(root->rotation, hits[i].normal), 1);
        batch->bones[i]->clearance = 0;
    }
    batch->count = 0;
}

static void settle_spheres(const SinewGround *ground, Batch *batch, float along) {
    SinewNearest found[SN_MAX_WIDTH];
    if (batch->count > 0)
        ground->nearest(ground->context, batch->spheres, found, batch->count);
    for (int i = 0; i < batch->count; i++) {
        GroundedBone *bone = batch->bones[i];
        const SinewPlacement *root = &bone->character->root;
        float distance = batch->spheres[i].radius / root->scale;
        if (found[i].hit.distance >= 0) {
            Vec3 offset = v3_scale(q_unrotate(root->rotation, found[i].offset), 1 / root->scale);
            Vec3 normal = q_unrotate(root->rotation, found[i].hit.normal);
            bool within = v3_dot(offset, normal) > 0;
            distance = within ? 0 : found[i].hit.distance / root->scale;
            if (distance > bone->length * 1e-3f)
                normal = v3_unit(v3_negate(offset));
            keep_above(bone, v3_add(batch->origins[i], offset), normal, along);
        }
        if (along == 1)
            bone->clearance = distance;
    }
    batch->count = 0;
}

static void by_nearest_points(const SinewGround *ground, bool whole_bone, GroundedBone *bones, int count) {
    Batch batch;
    batch.count = 0;
    for (GroundedBone *bone = bones; bone < bones + count; bone++)
        add_sphere(&batch, bone, bone->tip, SEARCH * bone->length + bone->radius);
    settle_spheres(ground, &batch, 1);
    if (!whole_bone)
        return;
    /* A fast tip may have gone right through something thin. */
    for (GroundedBone *bone = bones; bone < bones + count; bone++) {
        float moved = v3_distance(bone->last_tip, bone->tip);
        if (bone->clearance < bone->length && moved > bone->clearance + bone->radius)
            add_ray(&batch, bone, bone->last_tip, bone->tip, 0);
    }
    settle_rays(ground, &batch);
    for (GroundedBone *bone = bones; bone < bones + count; bone++) {
        float reach = bone->length / 2 + f_max(bone->radius, bone->head_radius);
        if (bone->clearance < reach)
            add_sphere(&batch, bone, v3_lerp(bone->head, bone->tip, 0.5f), reach);
    }
    settle_spheres(ground, &batch, 0.5f);
}

/* For a ground that only answers rays: one along the bone, and one down through its tip. */
static void by_rays(const SinewGround *ground, Vec3 up, GroundedBone *bones, int count) {
    Batch batch;
    batch.count = 0;
    for (GroundedBone *bone = bones; bone < bones + count; bone++)
        add_ray(&batch, bone, bone->head, bone->tip, bone->radius);
    settle_rays(ground, &batch);
    for (GroundedBone *bone = bones; bone < bones + count; bone++)
        add_ray(&batch, bone, v3_add_scaled(bone->tip, up, bone->length / 4), bone->tip, 2 * bone->radius);
    settle_rays(ground, &batch);
}

void sn_spring_ground(const SinewGround *ground, Vec3 up, bool whole_bone, GroundedBone *bones, int count) {
    if (ground && ground->nearest) {
        by_nearest_points(ground, whole_bone, bones, count);
    } else if (ground) {
        by_rays(ground, up, bones, count);
    } else {
        for (GroundedBone *bone = bones; bone < bones + count; bone++) {
            bone->clearance = f_max(v3_dot(bone->tip, up), 0);
            keep_above(bone, v3_zero(), up, 1);
        }
    }
}
