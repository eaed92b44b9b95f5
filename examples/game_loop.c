/* A game loop on the core alone: a six-legged skeleton from arrays walks up a ramp to a target. */
#include <sinew/sinew.h>
#include <stdio.h>
#include <stdlib.h>

enum { JOINTS = 1 + 6 * 3 };

static void check(bool done, const SinewError *error) {
    if (!done) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}

int main(void) {
    SinewError error;
    int parents[JOINTS] = {-1};
    SinewTransform rest[JOINTS] = {{{0, 0.4f, 0}, {0, 0, 0, 1}, {1, 1, 1}}}, pose[JOINTS];
    for (int i = 1; i < JOINTS; i++) { /* a hip, a knee and a tip for each leg */
        int leg = (i - 1) / 3, row = leg / 2, part = (i - 1) % 3;
        float side = leg % 2 ? -1 : 1;
        SinewVec3 offsets[] = {
            {0.2f * side, 0, 0.4f - 0.4f * (float)row}, {0.4f * side, 0.2f, 0}, {0.2f * side, -0.6f, 0}};
        parents[i] = part ? i - 1 : 0;
        rest[i] = (SinewTransform){offsets[part], {0, 0, 0, 1}, {1, 1, 1}};
    }
    SinewSkeleton *skeleton =
        sinew_skeleton_create(&(SinewSkeletonDef){sizeof(SinewSkeletonDef), JOINTS, parents, rest}, &error);
    check(skeleton, &error);
    SinewVec3 ramp[] = {{-20, -2, -10}, {0, 6, 30}, {20, -2, -10}};
    SinewMesh *mesh = sinew_mesh_create(&(SinewMeshDef){sizeof(SinewMeshDef), 3, ramp, 1}, &error);
    check(mesh, &error);
    SinewBuilder *builder = sinew_builder_create(NULL, &error);
    check(builder && sinew_builder_add(builder, "Walk", "walker", NULL, &error) &&
              sinew_builder_set(builder, "speed", "1.5", &error),
          &error);
    SinewRig *rig = sinew_rig_create(builder, skeleton, &error);
    check(rig, &error);
    SinewCharacter *beetle = sinew_character_create(rig, &error);
    check(beetle, &error);

    size_t scratch = sinew_rig_scratch_size(rig);
    SinewFrame frame = {sizeof frame, malloc(scratch), scratch, sinew_mesh_ground(mesh)};
    SinewJob job = {sizeof job, beetle, 1.0f / 60, .pose = pose};
    int goal = sinew_rig_find(rig, SINEW_TARGET, "goal", &error), footfalls = 0;
    check(sinew_character_set_target(beetle, goal, &(SinewPoint){2, 1, 5}, NULL, &error), &error);
    for (int tick = 0; tick < 360; tick++) {
        check(sinew_update(&frame, &job, 1, &error), &error); /* then draw `pose` at the character's root */
        for (SinewEvent event; sinew_character_poll(beetle, &event);)
            footfalls += event.type == SINEW_EVENT_FOOTFALL;
    }
    SinewPoint at = sinew_character_root(beetle).position;
    printf("At %.2f, %.2f, %.2f after %d footfalls\n", at.x, at.y, at.z, footfalls);

    free(frame.scratch);
    sinew_character_destroy(beetle);
    sinew_rig_destroy(rig);
    sinew_builder_destroy(builder);
    sinew_mesh_destroy(mesh);
    sinew_skeleton_destroy(skeleton);
    return at.z > 4.9 && at.z < 5.1 ? 0 : 1;
}
