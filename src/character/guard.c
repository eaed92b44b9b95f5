#include "character/guard.h"

#include "math/finite.h"

#include <string.h>

bool sn_check_input(const SinewSkeleton *skeleton, const Transform *input, int width, SinewError *error) {
    if (sn_all_finite(input, (size_t)skeleton->joint_count * sizeof *input, width))
        return true;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (!transform_finite(&input[joint]))
            return sn_fail(error, SINEW_ERROR_INPUT, "joint \"%s\" (#%d) of its input pose is not finite",
                           skeleton->names[joint], joint);
    }
    return true;
}

static bool has_own_translation(const Tick *tick, int joint) {
    return tick->partial_count == 0 || tick->varied[tick->skeleton->rank[joint]];
}

/* The quick test. What goes through tick.h is tested as it is written. */
static bool group_is_finite(const Group *group) {
    const Tick *tick = &group->tick;
    size_t size = (size_t)tick->skeleton->joint_count * sizeof(Transform);
    bool finite = !tick->overflowed;
    for (int i = 0; i < group->count && finite && tick->touched; i++)
        finite = sn_all_finite(group->jobs[i].pose, size, tick->widest);
    return finite;
}

/* Returns the first joint that was spoilt, or -1. */
static int rest_spoilt_joints(const Group *group, int job) {
    const Tick *tick = &group->tick;
    int first = -1;
    for (int n = group->rig->written.count - 1; n >= 0; n--) {
        int joint = group->rig->written.items[n];
        Quat *rotation = (Quat *)((char *)group->rotations[job] + (size_t)joint * tick->rotation_stride);
        Vec3 *translation =
            has_own_translation(tick, joint) ? &group->jobs[job].pose[joint].translation : NULL;
        if (q_finite(*rotation) && (!translation || v3_finite(*translation)))
            continue;
        *rotation = tick->skeleton->rest[joint].rotation;
        if (translation)
            *translation = tick->skeleton->rest[joint].translation;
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
        sn_set_job_status(&group->jobs[job], SINEW_JOB_OVERFLOWED);
        sn_fail(error, SINEW_ERROR_INPUT,
                "solving overflowed at joint \"%s\" (#%d), which is left at rest; look for a huge or zero "
                "scale, or a huge distance or setting",
                group->rig->skeleton->names[joint], joint);
        group->packed = 0; /* which drops the cached matrices */
        first = job;
    }
    return first;
}
