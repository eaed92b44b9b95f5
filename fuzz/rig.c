/* Rig text, through compiling to a few updates of a small biped with a tail. */
#include "math/geometry.h"

#include <sinew/character.h>
#include <stdlib.h>

enum { JOINTS = 12, FRAMES = 3 };

static SinewSkeleton *make_skeleton(void) {
    static const char *const names[JOINTS] = {"hips",   "thigh_l", "calf_l", "foot_l", "thigh_r", "calf_r",
                                              "foot_r", "spine",   "head",   "tail_1", "tail_2",  "tail_3"};
    static const int parents[JOINTS] = {-1, 0, 1, 2, 0, 4, 5, 0, 7, 0, 9, 10};
    static const Vec3 offsets[JOINTS] = {{0, 1, 0},           {0.1f, 0, 0},  {0, -0.45f, 0.02f},
                                         {0, -0.45f, -0.02f}, {-0.1f, 0, 0}, {0, -0.45f, 0.02f},
                                         {0, -0.45f, -0.02f}, {0, 0.2f, 0},  {0, 0.4f, 0},
                                         {0, 0, -0.1f},       {0, 0, -0.2f}, {0, 0, -0.2f}};
    Transform rest[JOINTS];
    for (int joint = 0; joint < JOINTS; joint++)
        rest[joint] = (Transform){offsets[joint], q_identity(), v3(1, 1, 1)};
    return sinew_skeleton_create(&(SinewSkeletonDef){sizeof(SinewSkeletonDef), JOINTS, parents, rest, names},
                                 NULL);
}

static void play(const SinewRig *rig, SinewCharacter *character) {
    Transform pose[JOINTS];
    size_t size = sinew_rig_scratch_size(rig);
    SinewFrame frame = {sizeof frame, malloc(size), size};
    SinewJob job = {sizeof job, character, 1.0f / 60, .pose = pose};
    for (int target = 0;
         sinew_character_set_target(character, target, &(SinewPoint){0.2, 0.4, 0.3}, NULL, NULL);)
        target++;
    for (int i = 0; i < FRAMES && sinew_update(&frame, &job, 1, NULL); i++) {
        for (int joint = 0; joint < JOINTS; joint++) {
            if (!transform_finite(&pose[joint]))
                abort();
        }
    }
    free(frame.scratch);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SinewError error;
    SinewSkeleton *skeleton = make_skeleton();
    SinewBuilder *builder = sinew_builder_create(NULL, &error);
    SinewRig *rig = sinew_builder_read(builder, data, size, "fuzz.json", &error)
                        ? sinew_rig_create(builder, skeleton, &error)
                        : NULL;
    SinewCharacter *character = rig ? sinew_character_create(rig, &error) : NULL;
    if (character)
        play(rig, character);
    sinew_character_destroy(character);
    sinew_rig_destroy(rig);
    sinew_builder_destroy(builder);
    sinew_skeleton_destroy(skeleton);
    return 0;
}
