/* A crowd on a job system. The pool of threads here stands in for your engine's: each worker takes the next
 * batch of characters and updates it with a scratch of its own. Far characters run at a lower rate, and
 * skinning matrices go straight to one buffer, as they would to the GPU's. */
#include <sinew/sinew.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEGS = 6, JOINTS = 1 + 3 * LEGS, CHARACTERS = 512, ROW = 32, FRAMES = 120, MOST_WORKERS = 4 };
/* A multiple of the 16 lanes, also when only a quarter of a batch is due. */
enum { BATCH = 64 };

static const char rig_text[] =
    "{\"version\": 1, \"sets\": [{\"name\": \"Walk\", \"processors\": [{\"type\": \"walker\"}]}]}";

/* Immutable, so all threads share them. */
typedef struct Assets {
    SinewSkeleton *skeleton;
    SinewRig *rig;
    SinewMesh *ground;
    SinewMatrix inverse_binds[JOINTS];
    SinewSkin skin;
} Assets;

typedef struct Crowd {
    const Assets *assets;
    SinewJob jobs[CHARACTERS];
    float skin_matrices[CHARACTERS][JOINTS][12];
    /* The lock guards all that follows. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint32_t frame_number;
    int taken, finished; /* characters, in this frame */
    bool closing, failed;
} Crowd;

static SinewSkeleton *make_insect(SinewError *error) {
    int parents[JOINTS] = {-1};
    SinewTransform rest[JOINTS] = {{{0, 0.4f, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    for (int joint = 1; joint < JOINTS; joint++) {
        int leg = (joint - 1) / 3, bone = (joint - 1) % 3, row = leg / 2;
        float x = leg % 2 ? -1 : 1, z = (float)(1 - row);
        SinewVec3 bones[] = {
            {0.15f * x, 0, 0.25f * z}, {0.35f * x, 0.25f, 0.2f * z}, {0.25f * x, -0.65f, 0.1f * z}};
        parents[joint] = bone == 0 ? 0 : joint - 1;
        rest[joint] = (SinewTransform){bones[bone], {0, 0, 0, 1}, {1, 1, 1}};
    }
    SinewSkeletonDef def = {sizeof def, JOINTS, parents, rest, .forward = {0, 0, 1}};
    return sinew_skeleton_create(&def, error);
}

/* A real mesh brings its inverse bind matrices. No joint here is turned at rest, so they only move. */
static void make_skin(Assets *assets) {
    sinew_pose_matrices(assets->skeleton, sinew_skeleton_rest(assets->skeleton), assets->inverse_binds);
    for (SinewMatrix *m = assets->inverse_binds; m < assets->inverse_binds + JOINTS; m++)
        m->origin = (SinewVec3){-m->origin.x, -m->origin.y, -m->origin.z};
    assets->skin = (SinewSkin){sizeof(SinewSkin), JOINTS, NULL, assets->inverse_binds, SINEW_ROWS_3X4};
}

static bool make_assets(Assets *assets, SinewError *error) {
    static const SinewVec3 slope[] = {{-500, -10, -100}, {0, 50, 500}, {500, -10, -100}};
    assets->ground = sinew_mesh_create(&(SinewMeshDef){sizeof(SinewMeshDef), 3, slope, 1}, error);
    assets->skeleton = assets->ground ? make_insect(error) : NULL;
    SinewBuilder *builder = assets->skeleton ? sinew_builder_create(NULL, error) : NULL;
    if (builder && sinew_builder_read(builder, rig_text, sizeof rig_text - 1, "crowd", error))
        assets->rig = sinew_rig_create(builder, assets->skeleton, error);
    sinew_builder_destroy(builder);
    if (assets->rig)
        make_skin(assets);
    return assets->rig != NULL;
}

static bool spawn(Crowd *crowd, int index, SinewError *error) {
    const Assets *assets = crowd->assets;
    int row = index / ROW;
    SinewPlacement root = {{3 * (index % ROW), 0.3 * row, 3 * row}, {0, 0, 0, 1}, 1};
    SinewPoint goal = {root.position.x + index % 7 - 3, root.position.y + 1, root.position.z + 10};
    SinewCharacter *character = sinew_character_create(assets->rig, error);
    /* The back rows run in every fourth frame, and their phases spread that work evenly. */
    crowd->jobs[index] = (SinewJob){sizeof(SinewJob),
                                    character,
                                    1.0f / 60,
                                    .skin = &assets->skin,
                                    .skin_matrices = crowd->skin_matrices[index],
                                    .interval = row < 8 ? 1 : 4,
                                    .phase = (uint32_t)index};
    int target = sinew_rig_find(assets->rig, SINEW_TARGET, "goal", error);
    return character && sinew_character_teleport(character, &root, error) &&
           sinew_character_set_target(character, target, &goal, NULL, error);
}

static void *work(void *context) {
    Crowd *crowd = context;
    size_t size = sinew_rig_scratch_size(crowd->assets->rig);
    SinewFrame frame = {sizeof frame, malloc(size), size, sinew_mesh_ground(crowd->assets->ground)};
    pthread_mutex_lock(&crowd->lock);
    while (!crowd->closing) {
        if (crowd->taken == CHARACTERS) {
            pthread_cond_wait(&crowd->changed, &crowd->lock);
            continue;
        }
        const SinewJob *batch = crowd->jobs + crowd->taken;
        crowd->taken += BATCH;
        frame.number = crowd->frame_number;
        pthread_mutex_unlock(&crowd->lock);

        SinewError error;
        bool done = sinew_update(&frame, batch, BATCH, &error);
        if (!done)
            fprintf(stderr, "%s\n", error.message);

        pthread_mutex_lock(&crowd->lock);
        crowd->failed |= !done;
        crowd->finished += BATCH;
        if (crowd->finished == CHARACTERS)
            pthread_cond_broadcast(&crowd->changed);
    }
    pthread_mutex_unlock(&crowd->lock);
    free(frame.scratch);
    return NULL;
}

/* Between two frames no worker runs: that is when to set targets, poll events and draw. */
static void run_frame(Crowd *crowd) {
    pthread_mutex_lock(&crowd->lock);
    crowd->frame_number++;
    crowd->taken = crowd->finished = 0;
    pthread_cond_broadcast(&crowd->changed);
    while (crowd->finished < CHARACTERS)
        pthread_cond_wait(&crowd->changed, &crowd->lock);
    pthread_mutex_unlock(&crowd->lock);
}

static int count_footfalls(const Crowd *crowd) {
    int footfalls = 0;
    for (int i = 0; i < CHARACTERS; i++) {
        for (SinewEvent event; sinew_character_poll(crowd->jobs[i].character, &event);)
            footfalls += event.type == SINEW_EVENT_FOOTFALL;
    }
    return footfalls;
}

/* Returns the footfalls, or 0 on a failure. */
static int play(Crowd *crowd, int worker_count) {
    pthread_t workers[MOST_WORKERS];
    int started = 0, footfalls = 0;
    while (started < worker_count && pthread_create(&workers[started], NULL, work, crowd) == 0)
        started++;
    for (int frame = 0; frame < FRAMES && started == worker_count; frame++) {
        run_frame(crowd);
        footfalls += count_footfalls(crowd);
    }
    pthread_mutex_lock(&crowd->lock);
    crowd->closing = true;
    pthread_cond_broadcast(&crowd->changed);
    pthread_mutex_unlock(&crowd->lock);
    while (started > 0)
        pthread_join(workers[--started], NULL);
    return crowd->failed ? 0 : footfalls;
}

static bool run(Crowd *crowd, const Assets *assets, int worker_count, SinewError *error) {
    crowd->assets = assets;
    crowd->taken = CHARACTERS;
    pthread_mutex_init(&crowd->lock, NULL);
    pthread_cond_init(&crowd->changed, NULL);
    bool spawned = true;
    for (int i = 0; i < CHARACTERS && spawned; i++)
        spawned = spawn(crowd, i, error);
    int footfalls = spawned ? play(crowd, worker_count) : 0;
    printf("%d walkers, %d frames, workers: %d, footfalls: %d\n", CHARACTERS, FRAMES, worker_count,
           footfalls);
    for (int i = 0; i < CHARACTERS; i++)
        sinew_character_destroy(crowd->jobs[i].character);
    pthread_cond_destroy(&crowd->changed);
    pthread_mutex_destroy(&crowd->lock);
    return footfalls > CHARACTERS;
}

int main(void) {
    static Assets assets;
    static Crowd alone, pooled;
    SinewError error = {.message = "the crowd did not walk, or the threads changed its walk"};
    bool done =
        make_assets(&assets, &error) && run(&alone, &assets, 1, &error) &&
        run(&pooled, &assets, MOST_WORKERS, &error) &&
        memcmp((char *)alone.skin_matrices, (char *)pooled.skin_matrices, sizeof alone.skin_matrices) == 0;
    fprintf(done ? stdout : stderr, "%s\n", done ? "Both runs end on the same bits." : error.message);
    sinew_rig_destroy(assets.rig);
    sinew_skeleton_destroy(assets.skeleton);
    sinew_mesh_destroy(assets.ground);
    return !done;
}
