/* Runs a rig for a few frames on a ground, and gives a model rigs to run. */
#ifndef FUZZ_SOLVE_H
#define FUZZ_SOLVE_H

#include "bake/scene.h"
#include "io/recording.h"
#include "processor/compiled.h"

#include <stdio.h>
#include <stdlib.h>

enum { FUZZ_FRAMES = 4 };

/* A step that the file has nothing for is no failure, unless memory ran out. */
static inline bool fuzz_went_on(bool done, const SinewError *error) {
    return done || error->status != SINEW_ERROR_MEMORY;
}

static inline void fuzz_ignore_line(void *context, const SinewPoint *from, const SinewPoint *to,
                                    SinewLineKind kind) {
    (void)context, (void)from, (void)to, (void)kind;
}

/* `clip`, `ground` and `recording` may be NULL. */
static inline bool fuzz_solve(const SinewRig *rig, const SinewClip *clip, const SinewGround *ground,
                              Recording *recording, SinewError *error) {
    Arena arena = sn_arena(&rig->arena.allocator);
    int joints = rig->skeleton->joint_count;
    size_t size = sinew_rig_scratch_size(rig);
    SinewFrame frame = {sizeof frame, SN_NEW(&arena, char, size), size, ground};
    SinewJob job = {sizeof job, sinew_character_create(rig, error), .clip = clip,
                    .pose = SN_NEW(&arena, Transform, joints), .matrices = SN_NEW(&arena, Matrix, joints)};
    bool done = (frame.scratch && job.character && job.pose && job.matrices) || sn_fail_memory(error);
    for (int target = 0; done && target < rig->targets.count; target++)
        sinew_character_set_target(job.character, target, &(SinewPoint){0.2 * target, 0.4, 2}, NULL, NULL);
    for (int i = 0; done && i < FUZZ_FRAMES; i++) {
        job.delta_time = job.clip_time = 0.1f * (float)i;
        done = sinew_update(&frame, &job, 1, error);
        for (int joint = 0; done && joint < joints; joint++) {
            if (!transform_finite(&job.pose[joint]))
                abort(); /* an update that reports no error gives a finite pose */
        }
        if (done)
            sinew_character_draw(job.character, job.matrices, -1, fuzz_ignore_line, NULL);
        done = done && (!recording || sn_recording_add(recording, i, job.pose, error));
    }
    sinew_character_destroy(job.character);
    sn_arena_release(arena);
    return done;
}

/* NULL `text` stands for the rig that Sinew proposes. */
static inline bool fuzz_try_rig(const SinewModel *model, const SinewSkeleton *skeleton, const SinewClip *clip,
                                const SinewGround *ground, const char *text, int length, SinewError *error) {
    SinewBuilder *builder = sinew_builder_create(model->options.allocator, error);
    bool read = builder && (text ? sinew_builder_read(builder, text, (size_t)length, "fuzz.json", error)
                                 : sn_propose_rig(builder, model, skeleton, error));
    SinewRig *rig = read ? sinew_rig_create(builder, skeleton, error) : NULL;
    bool done = rig && fuzz_solve(rig, clip, ground, NULL, error);
    sinew_rig_destroy(rig);
    sinew_builder_destroy(builder);
    return fuzz_went_on(done, error);
}

/* The rig that Sinew proposes, and then processor number `choice` on the model's last joints. */
static inline bool fuzz_solve_model(const SinewModel *model, const SinewSkeleton *skeleton,
                                    const SinewClip *clip, const SinewGround *ground, size_t choice,
                                    SinewError *error) {
#define FUZZ_LIMB "\"root\":\"root\",\"tip\":\"tip\""
    static const char *const processors[] = {
        "\"offset\",\"joint\":\"tip\",\"angles\":[9,0,0]",
        "\"two_bone\",\"target\":\"a\",\"pole\":\"b\",\"pole_angle\":\"rest\"," FUZZ_LIMB,
        "\"chain\",\"target\":\"a\"," FUZZ_LIMB,
        "\"look_at\",\"target\":\"a\"," FUZZ_LIMB,
        "\"copy_transform\",\"joint\":\"tip\",\"target\":\"a\"",
        "\"twist\"," FUZZ_LIMB,
        "\"grip\",\"target\":\"a\"," FUZZ_LIMB,
        "\"reach\",\"direction\":[0,-1,0],\"length\":9," FUZZ_LIMB,
        "\"spring\",\"root\":\"root\",\"ground\":\"mesh\",\"gravity_multiply\":1",
        "\"vrm_constraint\",\"joint\":\"tip\",\"source\":\"root\",\"kind\":\"aim\"",
        "\"walker\",\"legs\":[{" FUZZ_LIMB "}]",
        "\"foot_placement\",\"legs\":[{" FUZZ_LIMB "}]",
        "\"foot_placement\""};
    int tip = skeleton->order[skeleton->joint_count - 1], root = tip;
    for (int bones = 0; bones < 3 && skeleton->parents[root] >= 0; bones++)
        root = skeleton->parents[root];
    char text[400];
    int length = snprintf(text, sizeof text,
                          "{\"version\":1,\"tags\":{\"root\":\"#%d\",\"tip\":\"#%d\"},"
                          "\"sets\":[{\"name\":\"A\",\"processors\":[{\"type\":%s}]}]}",
                          root, tip, processors[choice % SN_COUNT(processors)]);
    return fuzz_try_rig(model, skeleton, clip, ground, NULL, 0, error) &&
           fuzz_try_rig(model, skeleton, clip, ground, text, length, error);
}

#endif
