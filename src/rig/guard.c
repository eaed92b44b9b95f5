#include "rig/guard.h"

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

static bool has_own_translation(const Step *step, int joint) {
    return step->partial_count == 0 || step->varied[step->skeleton->rank[joint]];
}

/* The quick test, of the whole group at once and of only the joints that processors write. */
static bool group_is_finite(const Group *group) {
    const IntList *written = &group->rig->written;
    const Step *step = &group->step;
    Sums turns = {0}, moves = {0};
    if (group->count == 1) {
        for (int n = 0; n < written->count; n++) {
            const Transform *local = &group->jobs[0].pose[written->items[n]];
            moves = add_four(moves, local, 0);
            turns = add_four(turns, local, offsetof(Transform, rotation));
        }
    }
    for (int n = 0; n < written->count && group->count > 1; n++) {
        size_t joint = (size_t)written->items[n];
        for (int i = 0; i < group->count; i++)
            turns = add_four(turns, group->rotations[i], joint * step->rotation_stride);
        if (!has_own_translation(step, (int)joint))
            continue;
        for (int i = 0; i < group->count; i++) {
            Vec3 move = group->jobs[i].pose[joint].translation;
            moves.lanes[0] += move.x + move.y + move.z;
        }
    }
    return sums_finite(add_four(moves, &turns, 0));
}

/* Returns the first joint that was spoilt, or -1. */
static int rest_spoilt_joints(const Group *group, int job) {
    const Step *step = &group->step;
    int first = -1;
    for (int n = group->rig->written.count - 1; n >= 0; n--) {
        int joint = group->rig->written.items[n];
        Quat *rotation = (Quat *)((char *)group->rotations[job] + (size_t)joint * step->rotation_stride);
        Vec3 *translation =
            has_own_translation(step, joint) ? &group->jobs[job].pose[joint].translation : NULL;
        if (q_finite(*rotation) && (!translation || v3_finite(*translation)))
            continue;
        *rotation = step->skeleton->rest[joint].rotation;
        if (translation)
            *translation = step->skeleton->rest[joint].translation;
        first = joint;
    }
    return first;
}

static void start_afresh(SinewCharacter *character) {
    const SinewRig *rig = character->rig;
    for (int id = 0; id < rig->processor_count; id++) {
        const Processor *processor = &rig->processors[id];
        memset(sn_character_at(character, processor->state_at), 0, processor->state_size);
        sn_processor_state(character, processor)->outcome = (SinewOutcome){0};
    }
}

int sn_mend_overflow(Group *group, SinewError *error) {
    if (group_is_finite(group))
        return -1;
    int first = -1;
    for (int job = group->count - 1; job >= 0; job--) {
        int joint = rest_spoilt_joints(group, job);
        if (joint < 0)
            continue;
        start_afresh(group->jobs[job].character);
        sn_fail(error, SINEW_ERROR_INPUT,
                "solving overflowed at joint \"%s\" (#%d), which is left at rest; look for a huge or zero "
                "scale, or a huge distance or setting",
                group->rig->skeleton->names[joint], joint);
        group->packed = 0; /* which drops the cached matrices */
        first = job;
    }
    return first;
}
