/* Takes a file's bytes through everything that reads them, and on to solving and writing. */
#ifndef FUZZ_EXERCISE_H
#define FUZZ_EXERCISE_H

#include "io/bvh/bvh.h"
#include "io/gltf/build.h"
#include "io/vrma.h"
#include "pose/clip.h"
#include "solve.h"

#ifndef SOURCE_DIR
#define SOURCE_DIR "."
#endif
#define FUZZ_FILE(name) SOURCE_DIR "/fuzz/" name

static inline bool fuzz_write(const SinewModel *model, const Recording *recording, Arena *arena,
                              SinewError *error) {
    Bytes glb;
    if (!sn_model_to_glb(model, recording, arena, &glb, error))
        return false;
    SinewModel *again = sinew_model_load_memory(glb.data, glb.size, "again.glb", &model->options, error);
    if (!again && error->status == SINEW_ERROR_INPUT)
        abort(); /* what is written must load */
    FILE *sink = again ? tmpfile() : NULL;
    bool done = sink && sn_bvh_write(model, recording, sink, error);
    if (sink)
        fclose(sink);
    sinew_model_destroy(again);
    SinewModel *vrma = done ? sn_vrma_create(model, recording, error) : NULL;
    done = done && fuzz_went_on(vrma && sn_model_to_glb(vrma, NULL, arena, &glb, error), error);
    sinew_model_destroy(vrma);
    return done;
}

static inline bool fuzz_play(const SinewModel *model, const SinewClip *clip, Arena *arena,
                             SinewError *error) {
    Transform *pose = SN_NEW(arena, Transform, clip->skeleton->joint_count);
    Recording *recording = pose ? sn_recording_create(clip->skeleton, 0, &arena->allocator, error) : NULL;
    bool done = recording || sn_fail_memory(error);
    for (int frame = 0; done && frame < FUZZ_FRAMES; frame++) {
        sinew_clip_sample(clip, clip->duration * (float)frame / (FUZZ_FRAMES - 1), pose);
        if (!sn_recording_add(recording, frame, pose, error) && error->status == SINEW_ERROR_INPUT)
            abort(); /* a clip that was accepted must give finite poses */
        done = recording->frame_count > frame;
    }
    done = done && fuzz_write(model, recording, arena, error);
    sn_recording_destroy(recording);
    return done;
}

static inline bool fuzz_retarget(const SinewModel *model, const SinewSkeleton *skeleton,
                                 const SinewModel *source, SinewError *error) {
    SinewClip *moved = sinew_model_retarget_clip(model, skeleton, source, NULL, error);
    bool done = fuzz_went_on(moved, error);
    sinew_clip_destroy(moved);
    return done;
}

/* A clip for its own skeleton is only copied. */
static inline bool fuzz_retarget_to_figure(const SinewModel *source, SinewError *error) {
    SinewModel *figure = sinew_model_load(FUZZ_FILE("files/figure.gltf"), &source->options, error);
    SinewSkeleton *skeleton = figure ? sinew_model_create_skeleton(figure, error) : NULL;
    bool done = skeleton && fuzz_retarget(figure, skeleton, source, error);
    sinew_skeleton_destroy(skeleton);
    sinew_model_destroy(figure);
    return done;
}

/* False when the file does not load, or memory runs out. `error` must be given. */
static inline bool fuzz_exercise(const void *data, size_t size, const char *name,
                                 const SinewAllocator *allocator, SinewError *error) {
    SinewModelOptions options = {.size = sizeof options, .allocator = allocator};
    SinewModel *model = sinew_model_load_memory(data, size, name, &options, error);
    SinewModel *host = model ? sn_model_create("host", &options, error) : NULL;
    SinewMesh *mesh = host ? sinew_model_create_mesh(model, NULL, error) : NULL;
    bool done = host && fuzz_went_on(mesh, error);
    SinewSkeleton *skeleton = done ? sinew_model_create_skeleton(model, error) : NULL;
    SinewClip *clip = skeleton ? sinew_model_create_clip(model, skeleton, NULL, error) : NULL;
    Arena arena = sn_arena(allocator);
    Bytes glb;
    done = done && fuzz_went_on(clip && fuzz_play(model, clip, &arena, error), error) &&
           fuzz_went_on(sn_add_ground(host, model, error) >= 0 &&
                            sn_model_to_glb(host, NULL, &arena, &glb, error),
                        error);
    if (done && skeleton)
        done = fuzz_solve_model(model, skeleton, clip, mesh ? sinew_mesh_ground(mesh) : NULL, size, error);
    if (done && clip && clip->duration < 1)
        done = fuzz_retarget(model, skeleton, model, error) && fuzz_retarget_to_figure(model, error);
    sn_arena_release(arena);
    sinew_clip_destroy(clip);
    sinew_skeleton_destroy(skeleton);
    sinew_mesh_destroy(mesh);
    sinew_model_destroy(host);
    sinew_model_destroy(model);
    return done;
}

#endif
