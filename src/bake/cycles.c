#include "bake/cycles.h"

#include "bake/reduction.h"
#include "processor/compiled.h"

#include <stdio.h>
#include <string.h>

static Recording *start_recording(const Scene *scene, int kind, int frames, SinewError *error) {
    const char *prefix = scene->shot->name ? scene->shot->name : "sinew", *ending = sinew_cycle_name(kind);
    size_t size = strlen(prefix) + strlen(ending) + 2;
    char *name = SN_NEW(scene->arena, char, size);
    if (!name) {
        sn_fail_memory(error);
        return NULL;
    }
    snprintf(name, size, "%s_%s", prefix, ending);
    SinewRecordingDef def = {sizeof def, scene->skeleton, name, frames + 1};
    return sinew_recording_create(&def, error);
}

/* Its soles stand at height 0, as those of a walk with no ground do. */
static bool record(const SinewCycle *cycle, const Scene *scene, bool in_place, Recording *recording,
                   SinewError *error) {
    SinewBody body = {.size = sizeof body};
    bool done = sinew_walker_body(scene->character, scene->walker, &body, error);
    for (int frame = 0; done && frame <= cycle->frames; frame++) {
        SinewPlacement root = cycle->roots[in_place ? 0 : frame];
        root.position.y -= body.ground.y;
        done = sinew_recording_add(recording, frame / scene->shot->fps,
                                   cycle->poses + (size_t)frame * (size_t)scene->skeleton->joint_count, &root,
                                   error);
    }
    recording->tags = scene->rig->tags;
    return done;
}

static bool bake_take(CycleTake *take, int kind, const Scene *scene, bool in_place, SinewError *error) {
    SinewCycleDef def = {sizeof def,           scene->character,        scene->walker,
                         (SinewCycleKind)kind, (float)scene->shot->fps, take->frames,
                         take->speed};
    SinewCycle *cycle = sinew_cycle_create(&def, error);
    if (!cycle)
        return false;
    if (cycle->warning)
        sn_model_warn(scene->model, "%s: %s", sinew_cycle_name(kind), cycle->warning);
    *take =
        (CycleTake){true, cycle->frames, cycle->speed, start_recording(scene, kind, cycle->frames, error)};
    bool done = take->recording && record(cycle, scene, in_place, take->recording, error);
    sinew_cycle_destroy(cycle);
    return done;
}

bool sn_cycles_bake(CycleSet *set, const Scene *scene, SinewError *error) {
    for (int kind = 0; kind < SN_CYCLE_KINDS; kind++) {
        if (set->takes[kind].wanted && !bake_take(&set->takes[kind], kind, scene, set->in_place, error))
            return sn_error_prefix(error, "%s: %s", scene->shot->model, sinew_cycle_name(kind));
    }
    return true;
}

bool sn_cycles_save(const CycleSet *set, const Scene *scene, const char *output, SinewError *error) {
    Recording *first = NULL;
    for (int kind = SN_CYCLE_KINDS - 1; kind >= 0; kind--) {
        Recording *recording = set->takes[kind].recording;
        if (!recording)
            continue;
        recording->next = first;
        first = recording;
        if (!sn_reduce_for_output(recording, scene, output, error))
            return false;
    }
    return sinew_model_save(scene->model, first, output, error);
}

void sn_cycles_end(CycleSet *set) {
    for (int kind = 0; kind < SN_CYCLE_KINDS; kind++)
        sinew_recording_destroy(set->takes[kind].recording);
}
