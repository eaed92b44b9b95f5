/* The frame: groups jobs into lanes, and runs each rig's schedule on them. */
#include "math/float_mode.h"
#include "pose/clip.h"
#include "rig/weights.h"
#include "runtime/query.h"
#include "runtime/step.h"

#define SCRATCH_ALIGNMENT 64
#define ALL_STAGES (SINEW_STAGE_BODY | SINEW_STAGE_IK | SINEW_STAGE_SECONDARY)

/* Offsets in the scratch, after the cache of model matrices. */
typedef struct ScratchPlan {
    size_t cached, path, poses, processor, size;
} ScratchPlan;

/* Neighbouring jobs that share a rig, at most a lane's worth. */
typedef struct Group {
    const SinewRig *rig;
    int count;
    SinewJob jobs[SN_MAX_WIDTH];
    unsigned packed; /* the jobs that `step` holds, a bit for each */
    Step step;
} Group;

static ScratchPlan plan_scratch(const SinewRig *rig) {
    size_t joints = (size_t)rig->skeleton->joint_count, width = (size_t)sn_widest_width();
    ScratchPlan plan;
    plan.cached = (joints + 1) * width * sizeof(Matrix);
    plan.path = sn_align(plan.cached + joints, SCRATCH_ALIGNMENT);
    plan.poses = sn_align(plan.path + joints * sizeof(int), SCRATCH_ALIGNMENT);
    plan.processor = sn_align(plan.poses + joints * width * sizeof(Transform), SCRATCH_ALIGNMENT);
    plan.size = plan.processor + rig->processor_scratch + SCRATCH_ALIGNMENT;
    return plan;
}

size_t sinew_rig_scratch_size(const SinewRig *rig) {
    return plan_scratch(rig).size;
}

static void take_incoming_pose(const SinewJob *job, const SinewSkeleton *skeleton, int widest) {
    if (job->clip && !job->input)
        sn_clip_sample(job->clip, job->clip_time, job->pose, widest);
    else if (job->input != job->pose)
        memmove(job->pose, job->input ? job->input : skeleton->rest,
                (size_t)skeleton->joint_count * sizeof(Transform));
}

static void begin_group(Group *group, const SinewFrame *frame) {
    const SinewSkeleton *skeleton = group->rig->skeleton;
    ScratchPlan plan = plan_scratch(group->rig);
    char *scratch = (char *)frame->scratch + (size_t)(-(uintptr_t)frame->scratch % SCRATCH_ALIGNMENT);
    Step *step = &group->step;
    step->skeleton = skeleton;
    step->ground = frame->ground;
    step->widest = frame->lane_width;
    step->model = scratch;
    step->cached = (bool *)(scratch + plan.cached);
    step->path = (int *)(scratch + plan.path);
    step->scratch = scratch + plan.processor;
    group->packed = 0;
    for (int i = 0; i < group->count; i++) {
        SinewJob *job = &group->jobs[i];
        if (!job->pose)
            job->pose = (Transform *)(scratch + plan.poses) + (size_t)i * (size_t)skeleton->joint_count;
        take_incoming_pose(job, skeleton, frame->lane_width);
        if (frame->stages & SINEW_STAGE_BODY)
            sn_advance_sets(job->character, job->delta_time);
    }
}

/* Puts the chosen jobs side by side in the step's lanes, and returns the width that holds them. */
static int pack(Group *group, unsigned chosen) {
    Step *step = &group->step;
    if (chosen != group->packed) {
        group->packed = chosen;
        memset(step->cached, 0, (size_t)step->skeleton->joint_count);
        step->count = 0;
        for (int i = 0; i < group->count; i++) {
            if (!(chosen >> i & 1))
                continue;
            step->characters[step->count] = group->jobs[i].character;
            step->poses[step->count] = group->jobs[i].pose;
            step->delta_times[step->count++] = group->jobs[i].delta_time;
        }
        for (int lane = step->count; lane < sn_width_for(step->count, step->widest); lane++) {
            step->characters[lane] = step->characters[0];
            step->poses[lane] = step->poses[0];
            step->delta_times[lane] = step->delta_times[0];
        }
    }
    return sn_width_for(step->count, step->widest);
}

static void run_processor(Group *group, const Processor *processor) {
    Step *step = &group->step;
    unsigned chosen = 0;
    for (int i = 0, lane = 0; i < group->count; i++) {
        SinewOutcome *outcome = &sn_processor_state(group->jobs[i].character, processor)->outcome;
        float weight = sn_processor_weight(group->jobs[i].character, processor);
        if (weight > 0) {
            chosen |= 1u << i;
            step->fresh[lane] = outcome->weight == 0;
            step->weights[lane++] = weight;
        }
        *outcome = (SinewOutcome){weight, 0};
    }
    if (!chosen)
        return;
    int width = pack(group, chosen);
    for (int lane = 0; lane < width; lane++) {
        step->settings[lane] = sn_character_at(step->characters[lane], processor->settings_at);
        step->states[lane] = sn_character_at(step->characters[lane], processor->state_at);
        if (lane >= step->count) {
            step->weights[lane] = step->weights[0];
            step->fresh[lane] = step->fresh[0];
        }
    }
    step->processor = processor;
    step->setup = processor->setup;
    processor->type->steps[sn_width_index(width)](step);
}

static void write_matrices(Group *group) {
    static MatrixWriter *const writers[] = {SN_EACH_WIDTH(sn_step_write_matrices)};
    void *matrices[SN_MAX_WIDTH];
    unsigned chosen = 0;
    int count = 0;
    for (int i = 0; i < group->count; i++) {
        if (group->jobs[i].matrices) {
            chosen |= 1u << i;
            matrices[count++] = group->jobs[i].matrices;
        }
    }
    if (!chosen)
        return;
    int width = pack(group, chosen);
    while (count < width)
        matrices[count++] = matrices[0];
    writers[sn_width_index(width)](&group->step, matrices);
}

static void run_group(Group *group, const SinewFrame *frame) {
    if (group->count == 0)
        return;
    const SinewRig *rig = group->rig;
    begin_group(group, frame);
    for (int place = 0; place < rig->processor_count; place++) {
        const Processor *processor = &rig->processors[rig->schedule[place]];
        if (frame->stages & processor->type->stage)
            run_processor(group, processor);
    }
    write_matrices(group);
    group->count = 0;
}

static bool check_job(const SinewJob *job, const SinewFrame *frame, const SinewRig *checked,
                      SinewError *error) {
    if (!job->character)
        return sn_fail(error, SINEW_ERROR_INPUT, "it has no character");
    const SinewRig *rig = job->character->rig;
    if (!(job->delta_time >= 0) || !isfinite(job->delta_time))
        return sn_fail(error, SINEW_ERROR_INPUT, "delta_time must be finite and not negative");
    if (job->clip && (job->clip->skeleton != rig->skeleton || !isfinite(job->clip_time)))
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "its clip is for another skeleton, or clip_time is not finite");
    if (rig != checked && (!frame->scratch || frame->scratch_size < sinew_rig_scratch_size(rig)))
        return sn_fail(error, SINEW_ERROR_MEMORY,
                       "the scratch has %zu bytes, and sinew_rig_scratch_size asks for %zu",
                       frame->scratch ? frame->scratch_size : 0, sinew_rig_scratch_size(rig));
    return true;
}

/* Leaves the first failure in `error`. */
static bool run_jobs(const SinewFrame *frame, const SinewJob *jobs, int count, SinewError *error) {
    Group group;
    group.rig = NULL;
    group.count = 0;
    bool all_ran = true;
    for (int i = 0; i < count; i++) {
        SinewJob job = {0};
        memcpy(&job, (const char *)jobs + (size_t)i * jobs->size, jobs->size);
        if (!check_job(&job, frame, group.rig, all_ran ? error : NULL)) {
            all_ran = sn_error_prefix(all_ran ? error : NULL, "job %d", i);
            continue;
        }
        if (job.character->rig != group.rig || group.count == frame->lane_width)
            run_group(&group, frame);
        group.rig = job.character->rig;
        group.jobs[group.count++] = job;
    }
    run_group(&group, frame);
    return all_ran;
}

static bool read_frame(SinewFrame *frame, SinewGround *ground, const SinewFrame *given, SinewError *error) {
    if (!sn_read_sized(frame, sizeof *frame, given, SN_SIZE_THROUGH(SinewFrame, lane_width), "SinewFrame",
                       error))
        return false;
    int width = frame->lane_width;
    if (width != 0 && width != 1 && width != 4 && width != 8 && width != 16)
        return sn_fail(error, SINEW_ERROR_INPUT, "lane_width must be 0, 1, 4, 8 or 16, not %d", width);
    frame->lane_width = i_min(width ? width : SN_MAX_WIDTH, sn_widest_width());
    frame->stages = frame->stages ? frame->stages : ALL_STAGES;
    if (!frame->ground)
        return true;
    if (!sn_read_ground(ground, frame->ground, error))
        return false;
    frame->ground = ground;
    return true;
}

bool sinew_update(const SinewFrame *given, const SinewJob *jobs, int count, SinewError *error) {
    SinewFrame frame = {0};
    SinewGround ground;
    SinewJob first;
    if (!read_frame(&frame, &ground, given, error) ||
        (count > 0 &&
         !sn_read_sized(&first, sizeof first, jobs, SN_SIZE_THROUGH(SinewJob, matrices), "SinewJob", error)))
        return false;
    FloatMode host = sn_float_mode_enter();
    bool all_ran = run_jobs(&frame, jobs, count, error);
    sn_float_mode_leave(host);
    return all_ran;
}
