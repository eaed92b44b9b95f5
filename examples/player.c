/* A third-person player. It walks, climbs stairs, runs and fires, and jumps onto a moving platform. The
 * controller owns the root and the jump; Sinew blends the clips, plants the feet and holds the aim.
 *
 * Usage: player [OUT.glb [MODEL IDLE WALK RUN JUMP]], for a humanoid in metres and four of its clips. */
#include <math.h>
#include <sinew/io.h>
#include <sinew/sinew.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef EXAMPLES
#define EXAMPLES "examples" /* the folder of mannequin.glb */
#endif

static SinewError error;
#define CHECK(done) ((done) ? (void)0 : (fprintf(stderr, "%s\n", error.message), exit(1)))

enum { IDLE, WALK, RUN, JUMP, CLIPS, RATE = 60, FRAMES = 9 * RATE, STAIRS = 5 };
static const float speeds[] = {0, 1.2f, 4}; /* metres a second that the first three clips go at */
static const float gravity = 9.8f, jump_speed = 4, acceleration = 9, step_height = 0.3f, dt = 1.0f / RATE;
static const char rig_text[] =
    "{\"version\": 1, \"sets\": [{\"name\": \"Feet\", \"enable_time\": 0.1, \"disable_time\": 0.1,"
    "  \"processors\": [{\"type\": \"foot_placement\"}]},"
    " {\"name\": \"Aim\", \"active\": false, \"enable_time\": 0.25, \"disable_time\": 0.25,"
    "  \"processors\": [{\"type\": \"weapon_aim\", \"target\": \"aim\"}]}]}";

typedef struct Input {
    float speed;
    bool jump, aim, fire;
} Input;

typedef struct Player {
    SinewPlacement root;
    float speed, rise; /* metres a second, ahead and up */
    bool airborne;
    uint32_t surface;
} Player;

/* Stands in for a gamepad. */
static Input read_input(int frame, double z) {
    float speed = frame < RATE / 2 || z > 14 ? 0 : speeds[z < 3.5 ? WALK : RUN];
    return (Input){speed, z > 10.5 && z<11, z> 2 && z < 10, frame == 5 * RATE};
}

/* Adds a level floor, four metres wide, that reaches from `start` to `end` along z. */
static SinewMesh *add_floor(SinewMeshGroup *level, float y, float start, float end,
                            const SinewPlacement *moving) {
    SinewVec3 corners[] = {{-2, y, start}, {-2, y, end}, {2, y, end}, {2, y, start}};
    SinewMeshDef def = {sizeof def, 4, corners, 2, (const uint32_t[]){0, 1, 2, 0, 2, 3}};
    SinewMesh *mesh = sinew_mesh_create(&def, &error);
    CHECK(mesh && sinew_mesh_group_add(level, mesh, moving, &error) > 0);
    return mesh;
}

/* A character controller at its smallest: one ray, which finds stairs up and down, ledges and landings. */
static void move(Player *player, Input input, const SinewGround *ground) {
    SinewPoint *at = &player->root.position;
    if (!player->airborne) {
        player->speed += fmaxf(-acceleration * dt, fminf(input.speed - player->speed, acceleration * dt));
        player->rise = input.jump ? jump_speed : 0;
    }
    at->y += player->rise * dt;
    at->z += player->speed * dt;
    SinewRay ray = {
        {at->x, at->y + step_height, at->z}, {0, -1, 0}, step_height * (player->airborne ? 1 : 2)};
    SinewHit hit;
    ground->cast(ground->context, &ray, &hit, 1);
    player->airborne = hit.distance < 0 || player->rise > 0;
    player->surface = player->airborne ? SINEW_STATIC_SURFACE : hit.surface;
    player->rise -= gravity * dt;
    if (!player->airborne)
        at->y = ray.origin.y - hit.distance;
}

int main(int argc, char **argv) {
    const char *const own[] = {(EXAMPLES "/mannequin.glb"), "Idle", "Walk", "Run", "Jump"};
    const char *const *names = argc == 7 ? (const char *const *)argv + 2 : own;
    if (argc > 2 && argc != 7)
        return fputs("Usage: player [OUT.glb [MODEL IDLE WALK RUN JUMP]]\n", stderr), 2;
    SinewModel *model = sinew_model_load(names[0], NULL, &error);
    SinewSkeleton *skeleton = model ? sinew_model_create_skeleton(model, &error) : NULL;
    SinewBuilder *builder = skeleton ? sinew_builder_create(NULL, &error) : NULL;
    CHECK(builder && sinew_builder_read(builder, rig_text, sizeof rig_text - 1, "player", &error));
    SinewRig *rig = sinew_rig_create(builder, skeleton, &error);
    SinewCharacter *character = rig ? sinew_character_create(rig, &error) : NULL;
    SinewTransition *transition = character ? sinew_transition_create(skeleton, &error) : NULL;
    SinewRecordingDef take = {sizeof take, skeleton};
    SinewRecording *recording = transition ? sinew_recording_create(&take, &error) : NULL;
    SinewMeshGroup *level = recording ? sinew_mesh_group_create(STAIRS + 2, NULL, &error) : NULL;
    CHECK(level);
    SinewClip *clips[CLIPS];
    for (int i = 0; i < CLIPS; i++)
        CHECK(clips[i] = sinew_model_create_clip(model, skeleton, names[1 + i], &error));

    SinewPlacement platform = {{0, 0, 0}, {0, 0, 0, 1}, 1};
    SinewMesh *floors[STAIRS + 2] = {add_floor(level, 0.6f, 12.5f, 17, &platform),
                                     add_floor(level, 0, -2, 2, NULL)};
    const uint32_t platform_id = 1; /* ids count from 1 */
    for (int i = 1; i <= STAIRS; i++)
        floors[1 + i] = add_floor(level, 0.16f * (float)i, 1.2f + 0.3f * (float)i, 11, NULL);

    size_t joints = (size_t)sinew_skeleton_joint_count(skeleton), scratch = sinew_rig_scratch_size(rig);
    SinewTransform *pose = malloc(2 * joints * sizeof *pose);
    SinewFrame frame = {sizeof frame, malloc(scratch), scratch, sinew_mesh_group_ground(level)};
    SinewJob job = {sizeof job, character, dt, .input = pose, .pose = pose};
    SinewBlendSpace gaits = {sizeof gaits, RUN + 1, (const SinewClip *const *)clips, speeds};
    int aim = sinew_rig_find(rig, SINEW_TARGET, "aim", &error),
        fire = sinew_rig_find(rig, SINEW_PARAMETER, "fire", &error);
    Player player = {{{0, 0, 0}, sinew_rig_heading(rig, (SinewVec3){0, 0, 1}), 1}};
    float air_time = 0;
    for (int tick = 0; tick < FRAMES; tick++) {
        /* The world moves first, and takes along whoever stands on it. */
        double x = sin(0.02 * tick);
        player.root.position.x += player.surface == platform_id ? x - platform.position.x : 0;
        platform.position.x = x;
        CHECK(sinew_mesh_group_move(level, (int)platform_id, &platform, &error));
        Input input = read_input(tick, player.root.position.z);
        bool was_airborne = player.airborne;
        move(&player, input, frame.ground);

        /* The clips make a pose, and a transition hides each cut between ground and air. */
        air_time = player.airborne ? air_time + dt : 0;
        if (player.airborne)
            sinew_clip_sample(clips[JUMP], air_time, pose);
        else
            CHECK(sinew_blend_space_play(&gaits, player.speed, dt, pose, pose + joints, &error));
        if (player.airborne != was_airborne)
            CHECK(sinew_transition_start(transition, player.airborne ? 0.3f : 0.15f, &error));
        CHECK(sinew_transition_apply(transition, pose, dt, &error));

        /* The rig fits that pose to the world. */
        CHECK(sinew_character_set_root(character, &player.root, &error) &&
              sinew_character_switch(character, "Feet", player.airborne ? SINEW_DISABLE : SINEW_ENABLE,
                                     &error) &&
              sinew_character_switch(character, "Aim", input.aim ? SINEW_ENABLE : SINEW_DISABLE, &error) &&
              sinew_character_set_target(character, aim, &(SinewPoint){4, 3, 11}, NULL, &error) &&
              sinew_character_set_parameter(character, fire, input.fire, &error) &&
              sinew_update(&frame, &job, 1, &error));
        CHECK(
            sinew_recording_add(recording, (double)tick / RATE, pose, &player.root, &error)); /* or draw it */
    }
    CHECK(argc < 2 || sinew_model_save(model, recording, argv[1], &error));
    printf("The player ends %s the platform\n", player.surface == platform_id ? "on" : "off");

    free(pose);
    free(frame.scratch);
    sinew_mesh_group_destroy(level);
    for (int i = 0; i < STAIRS + 2; i++)
        sinew_mesh_destroy(floors[i]);
    for (int i = 0; i < CLIPS; i++)
        sinew_clip_destroy(clips[i]);
    sinew_recording_destroy(recording);
    sinew_transition_destroy(transition);
    sinew_character_destroy(character);
    sinew_rig_destroy(rig);
    sinew_builder_destroy(builder);
    sinew_skeleton_destroy(skeleton);
    sinew_model_destroy(model);
    return player.surface == platform_id ? 0 : 1;
}
