#include "rig/guard.h"

#include "ground/mesh.h"
#include "math/placement.h"
#include "runtime/processor.h"

#include <string.h>

/* A sum is finite only if all its terms are, and four sums side by side are one vector addition. */
typedef struct Sums {
    float lanes[4];
} Sums;

static inline Sums add_four(Sums sums, const void *base, size_t offset) {
    Sums terms;
    memcpy(&terms, (const char *)base + offset, sizeof terms);
    for (int i = 0; i < 4; i++)
        sums.lanes[i] += terms.lanes[i];
    return sums;
}

static inline bool sums_finite(Sums sums) {
    return isfinite(sums.lanes[0] + sums.lanes[1] + sums.lanes[2] + sums.lanes[3]);
}

bool sn_check_input(const SinewSkeleton *skeleton, const Transform *input, SinewError *error) {
    size_t size = (size_t)skeleton->joint_count * sizeof *input, at = 0, step = sizeof(Sums);
    Sums even = {0}, odd = {0};
    for (; at + 4 * step <= size; at += 4 * step) {
        even = add_four(add_four(even, input, at), input, at + 2 * step);
        odd = add_four(add_four(odd, input, at + step), input, at + 3 * step);
    }
    for (; at < size; at += step)
        odd = add_four(odd, input, at + step <= size ? at : size - step);
    if (sums_finite(add_four(even, &odd, 0)))
        return true;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (!transform_finite(&input[joint]))
            return sn_fail(error, SINEW_ERROR_INPUT, "joint \"%s\" (#%d) of its input pose is not finite",
                           skeleton->names[joint], joint);
    }
    return true;
}

static bool all_finite(const SinewSkeleton *skeleton, const Transform *pose) {
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (!transform_finite(&pose[joint]))
            return false;
    }
    return true;
}

bool sn_pose_survived(const SinewRig *rig, const Transform *pose) {
    Sums moves = {0}, turns = {0};
    for (int i = 0; i < rig->written.count; i++) {
        const Transform *joint = &pose[rig->written.items[i]];
        moves = add_four(moves, joint, 0);
        turns = add_four(turns, joint, sizeof(Sums));
    }
    return sums_finite(add_four(moves, &turns, 0)) || all_finite(rig->skeleton, pose);
}

bool sn_recover(SinewCharacter *character, Transform *pose, SinewError *error) {
    const SinewRig *rig = character->rig;
    const SinewSkeleton *skeleton = rig->skeleton;
    for (int rank = skeleton->joint_count - 1; rank >= 0; rank--) {
        int joint = skeleton->order[rank];
        if (transform_finite(&pose[joint]))
            continue;
        pose[joint] = skeleton->rest[joint];
        sn_fail(error, SINEW_ERROR_INPUT,
                "solving overflowed at joint \"%s\" (#%d), which is left at rest; look for a huge or zero "
                "scale, or a huge distance or setting",
                skeleton->names[joint], joint);
    }
    for (int id = 0; id < rig->processor_count; id++) {
        const Processor *processor = &rig->processors[id];
        memset(sn_character_at(character, processor->state_at), 0, processor->state_size);
        sn_processor_state(character, processor)->outcome = (SinewOutcome){0};
    }
    return false;
}

/* Rounding may put a hit a little beyond the query's reach, and a normal a little off unit length. */
static inline bool makes_sense(const SinewHit *hit, float reach) {
    float square = v3_dot(hit->normal, hit->normal);
    return hit->distance >= 0 && hit->distance <= 2 * reach && square > 0.25f && square < 4;
}

static void guarded_cast(void *context, const SinewRay *rays, SinewHit *hits, int count) {
    const SinewGround *host = context;
    host->cast(host->context, rays, hits, count);
    for (int i = 0; i < count; i++) {
        if (!makes_sense(&hits[i], rays[i].length))
            hits[i] = (SinewHit){.distance = -1};
    }
}

static void guarded_nearest(void *context, const SinewSphere *spheres, SinewNearest *found, int count) {
    const SinewGround *host = context;
    host->nearest(host->context, spheres, found, count);
    for (int i = 0; i < count; i++) {
        if (!makes_sense(&found[i].hit, spheres[i].radius) ||
            !(v3_length(found[i].offset) <= 2 * spheres[i].radius))
            found[i] = (SinewNearest){.hit.distance = -1};
    }
}

static bool guarded_place(void *context, uint32_t surface, SinewPlacement *placement) {
    const SinewGround *host = context;
    return host->place(host->context, surface, placement) && placement_valid(placement);
}

SinewGround sn_guard_ground(const SinewGround *host) {
    if (sn_is_mesh_ground(host))
        return *host;
    return (SinewGround){sizeof(SinewGround), (void *)host, guarded_cast,
                         host->nearest ? guarded_nearest : NULL, host->place ? guarded_place : NULL};
}
