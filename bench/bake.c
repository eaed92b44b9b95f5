/* A whole bake, as `sinew bake` does it: reads a skinned GLB and a shot, moves four limbs for 300 frames, and
 * writes a GLB. Blender gets the same file and keys, and only its bake is timed. */
#include "bench.h"

#ifdef HAVE_IO
#include "bake/bake.h"
#include "bake/demo/models.h"
#include "math/geometry.h"

#include <stdlib.h>
#include <unistd.h>

enum { LIMBS = 4, FRAMES = 300, FRAMES_A_KEY = 10, FPS = 60, PATH_ROOM = 1024 };
#define WORST_MISS 1e-3f

/* Root, elbow and tip. */
static const char *const limbs[LIMBS][3] = {{"leg_1_upper_l", "leg_1_middle_l", "leg_1_lower_l"},
                                            {"leg_1_upper_r", "leg_1_middle_r", "leg_1_lower_r"},
                                            {"leg_4_upper_l", "leg_4_middle_l", "leg_4_lower_l"},
                                            {"leg_4_upper_r", "leg_4_middle_r", "leg_4_lower_r"}};

typedef struct Job {
    char folder[PATH_ROOM - 16], model[PATH_ROOM], shot[PATH_ROOM], output[PATH_ROOM];
    Vec3 roots[LIMBS], tips[LIMBS];
    SinewError *error;
    bool failed;
} Job;

/* It circles within the limb's reach. */
static Vec3 target_at(const Job *job, int limb, int frame) {
    float angle = 0.1f * (float)frame + (float)limb,
          radius = 0.1f * v3_distance(job->roots[limb], job->tips[limb]);
    return v3_add(v3_lerp(job->roots[limb], job->tips[limb], 0.8f),
                  v3(0, radius * f_sin(angle), radius * f_cos(angle)));
}

static bool find_joint(const SinewSkeleton *skeleton, const SinewTransform *pose, const char *name,
                       Vec3 *position, SinewError *error) {
    Matrix *matrices = bench_allocate((size_t)sinew_skeleton_joint_count(skeleton), sizeof *matrices);
    int joint = sinew_skeleton_find(skeleton, name, error);
    sinew_pose_matrices(skeleton, pose, matrices);
    *position = matrices[i_max(joint, 0)].origin;
    free(matrices);
    return joint >= 0;
}

static bool write_model(Job *job) {
    SinewModel *model = sn_demo_creature_model(NULL, job->error);
    SinewSkeleton *skeleton = model ? sinew_model_create_skeleton(model, job->error) : NULL;
    bool done = skeleton && sn_model_save(model, NULL, job->model, job->error);
    for (int limb = 0; limb < LIMBS && done; limb++)
        done =
            find_joint(skeleton, sinew_skeleton_rest(skeleton), limbs[limb][0], &job->roots[limb],
                       job->error) &&
            find_joint(skeleton, sinew_skeleton_rest(skeleton), limbs[limb][2], &job->tips[limb], job->error);
    sinew_skeleton_destroy(skeleton);
    sinew_model_destroy(model);
    return done;
}

static void write_key(FILE *file, const Job *job, int limb, int frame) {
    Vec3 at = target_at(job, limb, frame);
    fprintf(file, "{\"time\": %.9g, \"position\": [%.9g, %.9g, %.9g]}", (double)frame / FPS, at.x, at.y,
            at.z);
}

static bool write_shot(const Job *job) {
    FILE *file = fopen(job->shot, "w");
    if (!file)
        return sn_fail(job->error, SINEW_ERROR_FILE, "cannot write %s", job->shot);
    fprintf(file,
            "{\"version\": 1, \"model\": \"model.glb\", \"fps\": %d, \"duration\": %.9g, "
            "\"rig\": {\"version\": 1, \"sets\": [{\"name\": \"Limbs\", \"processors\": [",
            FPS, (double)(FRAMES - 1) / FPS);
    for (int limb = 0; limb < LIMBS; limb++)
        fprintf(file,
                "%s{\"type\": \"two_bone\", \"name\": \"%d\", \"root\": \"%s\", \"middle\": \"%s\", "
                "\"tip\": \"%s\", \"target\": \"%d\"}",
                limb ? ", " : "", limb, limbs[limb][0], limbs[limb][1], limbs[limb][2], limb);
    fputs("]}]}, \"targets\": {", file);
    for (int limb = 0; limb < LIMBS; limb++) {
        fprintf(file, "%s\"%d\": [", limb ? ", " : "", limb);
        for (int frame = 0; frame <= FRAMES; frame += FRAMES_A_KEY) {
            write_key(file, job, limb, frame);
            fputs(frame < FRAMES ? ", " : "]", file);
        }
    }
    fputs("}}\n", file);
    return fclose(file) == 0 || sn_fail(job->error, SINEW_ERROR_FILE, "cannot write %s", job->shot);
}

static void run_bake(void *context) {
    Job *job = context;
    Arena arena = sn_arena(NULL);
    Shot shot;
    Scene scene = {.shot = &shot, .arena = &arena, .options = {.size = sizeof scene.options}};
    Bake bake = {.scene = &scene};
    job->failed |=
        !(sn_shot_load(&shot, job->shot, &arena, job->error) && sn_scene_open(&scene, job->error) &&
          sn_bake_run(&bake, job->error) && sn_bake_save(&bake, job->output, job->error));
    sn_bake_end(&bake);
    sn_scene_close(&scene);
    sn_arena_release(arena);
}

/* Reads the output back, and finds each tip on each of its keys. */
static bool check_output(Bench *bench, const Job *job) {
    SinewModel *model = sinew_model_load(job->output, NULL, job->error);
    SinewSkeleton *skeleton = model ? sinew_model_create_skeleton(model, job->error) : NULL;
    SinewClip *clip = skeleton ? sinew_model_create_clip(model, skeleton, "sinew", job->error) : NULL;
    Transform *pose =
        clip ? bench_allocate((size_t)sinew_skeleton_joint_count(skeleton), sizeof *pose) : NULL;
    bool done = clip != NULL;
    for (int frame = 0; frame < FRAMES && done; frame += FRAMES_A_KEY) {
        sinew_clip_sample(clip, (float)frame / FPS, pose);
        for (int limb = 0; limb < LIMBS && done; limb++) {
            Vec3 tip;
            done = find_joint(skeleton, pose, limbs[limb][2], &tip, job->error) &&
                   (v3_distance(tip, target_at(job, limb, frame)) < WORST_MISS ||
                    bench_fail(bench, "%s misses its target on frame %d", limbs[limb][2], frame));
        }
    }
    free(pose);
    sinew_clip_destroy(clip);
    sinew_skeleton_destroy(skeleton);
    sinew_model_destroy(model);
    return done;
}

static bool time_blender(Bench *bench, Job *job) {
    FILE *chatter = tmpfile();
    if (!chatter)
        return bench_fail(bench, "cannot make a temporary file");
    bool installed =
        !bench->once && bench_run_program((char *[]){"blender", "--version", NULL}, NULL, chatter);
    char script[] = SOURCE_DIR "/bench/blender_bake.py", line[256], *runs = bench->quick ? "2" : "7";
    char *words[] = {"blender",
                     "--background",
                     "--factory-startup",
                     "-noaudio",
                     "--threads",
                     "1",
                     "--python-exit-code",
                     "1",
                     "--python",
                     script,
                     "--",
                     job->shot,
                     runs,
                     NULL};
    bool ran = installed && bench_run_program(words, NULL, chatter);
    while (ran && !bench->peer && fgets(line, sizeof line, chatter)) {
        if (line[0] == '=') {
            bench->peer_ns = strtod(line + 1, NULL);
            bench->peer = "Blender's bake alone";
        }
    }
    fclose(chatter);
    return !installed || bench->peer || bench_fail(bench, "Blender could not run %s", script);
}

bool bench_bake(Bench *bench) {
    Job job = {.error = &bench->error};
    const char *temporary = getenv("TMPDIR");
    snprintf(job.folder, sizeof job.folder, "%s/sinew-bench-XXXXXX",
             temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(job.folder))
        return bench_fail(bench, "cannot make the folder %s", job.folder);
    snprintf(job.model, sizeof job.model, "%s/model.glb", job.folder);
    snprintf(job.shot, sizeof job.shot, "%s/shot.json", job.folder);
    snprintf(job.output, sizeof job.output, "%s/baked.glb", job.folder);
    bool done = write_model(&job) && write_shot(&job);
    if (done)
        bench_time(bench, &(BenchWork){.run = run_bake, .context = &job, .operations = 1}, NULL);
    done = done && !job.failed && check_output(bench, &job) && time_blender(bench, &job);
    remove(job.model);
    remove(job.shot);
    remove(job.output);
    rmdir(job.folder);
    return done;
}
#else
bool bench_bake(Bench *bench) {
    return bench_fail(bench, "this row needs libsinew-io; configure with -DSINEW_IO=ON");
}
#endif
