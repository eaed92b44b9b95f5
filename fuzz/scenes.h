/* Takes rig and shot text through to solving and writing, with the figure and the ground in fuzz/files. */
#ifndef FUZZ_SCENES_H
#define FUZZ_SCENES_H

#include "bake/bake.h"
#include "bake/reduction.h"
#include "bake/report/report.h"
#include "exercise.h"

enum { FUZZ_SHOT_FRAMES = 8 };

/* What a builder writes must read back. */
static inline bool fuzz_rewrite(const SinewBuilder *builder, Arena *arena, SinewError *error) {
    size_t size = sinew_builder_write(builder, NULL, 0);
    char *text = SN_NEW(arena, char, size + 1);
    SinewBuilder *again = text ? sinew_builder_create(NULL, error) : NULL;
    if (!again)
        return sn_fail_memory(error);
    sinew_builder_write(builder, text, size + 1);
    bool done = sinew_builder_read(again, text, size, "again.json", error);
    if (!done && error->status == SINEW_ERROR_INPUT)
        abort();
    sinew_builder_destroy(again);
    return done;
}

static inline bool fuzz_rig(const void *data, size_t size, SinewError *error) {
    Arena arena = sn_arena(NULL);
    SinewBuilder *builder = sinew_builder_create(NULL, error);
    bool read = builder && sinew_builder_read(builder, data, size, "fuzz.json", error) &&
                fuzz_rewrite(builder, &arena, error);
    SinewModel *model = read ? sinew_model_load(FUZZ_FILE("files/figure.gltf"), NULL, error) : NULL;
    SinewSkeleton *skeleton = model ? sinew_model_create_skeleton(model, error) : NULL;
    SinewRig *rig = skeleton ? sinew_rig_create(builder, skeleton, error) : NULL;
    if (skeleton && !rig && error->status == SINEW_ERROR_INPUT)
        sinew_builder_verify(builder, skeleton, NULL, NULL, NULL);
    SinewModel *level = rig ? sinew_model_load(FUZZ_FILE("files/ground.gltf"), NULL, error) : NULL;
    SinewMesh *mesh = level ? sinew_model_create_mesh(level, NULL, error) : NULL;
    Recording *recording = mesh ? sn_recording_create(skeleton, 0, NULL, error) : NULL;
    Bytes glb;
    bool done = recording && fuzz_solve(rig, NULL, sinew_mesh_ground(mesh), recording, error) &&
                sn_model_to_glb(model, recording, &arena, &glb, error);
    sn_recording_destroy(recording);
    sinew_mesh_destroy(mesh);
    sinew_model_destroy(level);
    sinew_rig_destroy(rig);
    sinew_skeleton_destroy(skeleton);
    sinew_model_destroy(model);
    sinew_builder_destroy(builder);
    sn_arena_release(arena);
    return done;
}

/* Whatever files a shot names, it gets these, and it is cut short. */
static inline void fuzz_confine(Shot *shot) {
    shot->model = FUZZ_FILE("files/figure.gltf");
    shot->clip_from = shot->clip_from ? shot->model : NULL;
    for (int i = 0; i < shot->style_file_count; i++)
        shot->style_files[i].path = SOURCE_DIR "/tests/compatibility/v1/stride.bvh";
    shot->ground = shot->ground ? FUZZ_FILE("files/ground.gltf") : NULL;
    shot->library = shot->library ? FUZZ_FILE("files/library.json") : NULL;
    shot->rig_path = shot->rig_path ? FUZZ_FILE("seeds/rig/every_processor.json") : NULL;
    if (shot->duration < 0 || shot->duration * shot->fps > FUZZ_SHOT_FRAMES)
        shot->duration = FUZZ_SHOT_FRAMES / shot->fps;
}

static inline bool fuzz_bake(Scene *scene, SinewError *error) {
    Bake bake = {.scene = scene, .keep_outcomes = true};
    Page page = {0};
    bool done = sn_bake_run(&bake, error) && sn_report_write(&page, &bake.record, "model", NULL, error) &&
                (!scene->shot->with_ground || !scene->ground_model ||
                 sn_add_ground(scene->model, scene->ground_model, error) >= 0) &&
                sn_reduce_for_output(bake.recording, scene, "out.glb", error) &&
                fuzz_write(scene->model, bake.recording, scene->arena, error);
    free(page.text);
    sn_bake_end(&bake);
    return done;
}

static inline bool fuzz_shot(const void *data, size_t size, SinewError *error) {
    Arena arena = sn_arena(NULL);
    Shot shot;
    Scene scene = {.shot = &shot, .arena = &arena, .options = {.size = sizeof scene.options}};
    const Value *tree = sn_value_parse(&arena, data, size, "fuzz.json", error);
    bool done = tree && sn_shot_read(&shot, tree, "fuzz.json", &arena, error);
    if (done)
        fuzz_confine(&shot);
    done = done && sn_scene_open(&scene, error) && fuzz_bake(&scene, error);
    sn_scene_close(&scene);
    sn_arena_release(arena);
    return done;
}

#endif
