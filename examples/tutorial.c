/* docs/tutorial.md as a program: from a model, through a clip and foot IK, to skinning matrices.
 *
 * Usage: tutorial [MODEL CLIP], for a skinned model with legs, in metres. */
#include <sinew/io.h>
#include <sinew/sinew.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef EXAMPLES
#define EXAMPLES "examples" /* the folder of mannequin.glb */
#endif

static SinewError error;
#define CHECK(done) ((done) ? (void)0 : (fprintf(stderr, "%s\n", error.message), exit(1)))

int main(int argc, char **argv) {
    if (argc != 1 && argc != 3)
        return fputs("Usage: tutorial [MODEL CLIP]\n", stderr), 2;
    const char *path = argc == 3 ? argv[1] : EXAMPLES "/mannequin.glb",
               *clip_name = argc == 3 ? argv[2] : "Walk";

    SinewModel *model = sinew_model_load(path, NULL, &error);
    CHECK(model);
    SinewSkeleton *skeleton = sinew_model_create_skeleton(model, &error);
    CHECK(skeleton);
    SinewClip *clip = sinew_model_create_clip(model, skeleton, clip_name, &error);
    CHECK(clip);

    int count = sinew_model_skin(model, 0, NULL, NULL, 0, &error);
    CHECK(count > 0);
    int *joints = malloc(sizeof *joints * (size_t)count);
    SinewMatrix *inverse_binds = malloc(sizeof *inverse_binds * (size_t)count);
    CHECK(sinew_model_skin(model, 0, joints, inverse_binds, count, &error) == count);
    SinewSkin skin = {sizeof skin, count, joints, inverse_binds, SINEW_COLUMNS_4X4};

    SinewBuilder *builder = sinew_builder_create(NULL, &error);
    CHECK(builder && sinew_model_add_rig(model, skeleton, builder, &error));
    CHECK(sinew_builder_add(builder, "Feet", "foot_placement", NULL, &error));
    SinewRig *rig = sinew_rig_create(builder, skeleton, &error);
    CHECK(rig);
    sinew_builder_destroy(builder);
    sinew_model_destroy(model);

    SinewVec3 slope[] = {{-50, -2, -10}, {0, 10, 50}, {50, -2, -10}};
    SinewMesh *mesh = sinew_mesh_create(&(SinewMeshDef){sizeof(SinewMeshDef), 3, slope, 1}, &error);
    CHECK(mesh);

    SinewCharacter *character = sinew_character_create(rig, &error);
    CHECK(character);
    size_t scratch = sinew_rig_scratch_size(rig);
    SinewFrame frame = {sizeof frame, malloc(scratch), scratch, sinew_mesh_ground(mesh)};
    float(*matrices)[16] = malloc(sizeof *matrices * (size_t)count);
    SinewJob job = {sizeof job, character, 1.0f / 60, .clip = clip, .skin = &skin, .skin_matrices = matrices};

    SinewPlacement root = {{0, 0, 0}, sinew_rig_heading(rig, (SinewVec3){0, 0, 1}), 1};
    int footfalls = 0;
    for (int tick = 0; tick < 240; tick++) {
        root.position.z += 1.2 / 60;
        root.position.y = 0.2 * root.position.z; /* your controller keeps the root on the ground */
        job.clip_time += job.delta_time;
        if (job.clip_time > sinew_clip_duration(clip))
            job.clip_time -= sinew_clip_duration(clip);
        CHECK(sinew_character_set_root(character, &root, &error));
        CHECK(sinew_update(&frame, &job, 1, &error));
        /* Draw the mesh with `matrices`, placed at `root`. */
        for (SinewEvent event; sinew_character_poll(character, &event);)
            footfalls += event.type == SINEW_EVENT_FOOTFALL;
    }
    printf("%d skinning matrices, after %d footfalls\n", count, footfalls);

    free(matrices);
    free(frame.scratch);
    free(inverse_binds);
    free(joints);
    sinew_character_destroy(character);
    sinew_mesh_destroy(mesh);
    sinew_rig_destroy(rig);
    sinew_clip_destroy(clip);
    sinew_skeleton_destroy(skeleton);
    return footfalls > 0 ? 0 : 1;
}
