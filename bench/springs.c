/* The spring rows: a VRM avatar with hair and a skirt, whose every chain has its own settings and collides
 * with six spheres and six capsules. three-vrm loads the same file, and must end in the same pose. */
#include "bench.h"

#include "base/memory.h"
#include "math/placement.h"
#include "math/random.h"

#include <sinew/sinew.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { HIPS, CHEST, HEAD, LEFT_LEG, RIGHT_LEG, BODY_JOINTS };
enum { CHAINS = 40, BONES = 5, JOINTS = BODY_JOINTS + CHAINS * (BONES + 1), LOOP = 120, CROWD = 1000 };

typedef struct Avatars {
    char *document;
    size_t document_size;
    SinewSkeleton *skeleton;
    SinewRig *rig;
    SinewPlacement roots[LOOP];
    SinewFrame frame;
    SinewJob *jobs;
    Transform *poses;
    int count, time;
    bool failed;
} Avatars;

static void lay_out_joints(int *parents, Transform *rest) {
    static const Vec3 body[] = {
        {0, 0.9f, 0}, {0, 0.3f, 0}, {0, 0.3f, 0}, {0.09f, -0.05f, 0}, {-0.09f, -0.05f, 0}};
    static const int body_parents[] = {-1, HIPS, CHEST, HIPS, HIPS};
    for (int joint = 0; joint < JOINTS; joint++) {
        int chain = (joint - BODY_JOINTS) / (BONES + 1);
        bool hair = chain < CHAINS / 2, top = (joint - BODY_JOINTS) % (BONES + 1) == 0;
        float around = (float)chain * (4 * SN_PI / CHAINS), out = top ? (hair ? 0.12f : 0.17f) : 0.015f;
        rest[joint] = transform_identity();
        rest[joint].translation = joint < BODY_JOINTS
                                      ? body[joint]
                                      : v3(out * f_cos(around), top ? 0.05f : -0.07f, out * f_sin(around));
        parents[joint] = joint < BODY_JOINTS ? body_parents[joint] : !top ? joint - 1 : hair ? HEAD : HIPS;
    }
}

static void write_nodes(FILE *file, const int *parents, const Transform *rest) {
    for (int joint = 0; joint < JOINTS; joint++) {
        Vec3 at = rest[joint].translation;
        fprintf(file, "%s{\"translation\": [%.9g, %.9g, %.9g], \"children\": [", joint ? "," : "", at.x, at.y,
                at.z);
        for (int child = 0, count = 0; child < JOINTS; child++) {
            if (parents[child] == joint)
                fprintf(file, "%s%d", count++ ? "," : "", child);
        }
        fputs("]}", file);
    }
}

static void write_colliders(FILE *file) {
    static const struct {
        int node;
        float radius;
        Vec3 offset, tail;
    } shapes[] = {{HEAD, 0.1f, {0, 0.05f, 0}},
                  {CHEST, 0.06f, {0.06f, 0.05f, 0.08f}},
                  {CHEST, 0.06f, {-0.06f, 0.05f, 0.08f}},
                  {CHEST, 0.05f, {0.3f, -0.45f, 0}},
                  {CHEST, 0.05f, {-0.3f, -0.45f, 0}},
                  {HIPS, 0.13f, {0, 0, 0}},
                  {CHEST, 0.1f, {0, -0.2f, 0}, {0, 0.1f, 0}},
                  {CHEST, 0.04f, {0, 0.15f, 0}, {0, 0.3f, 0}},
                  {CHEST, 0.04f, {0.12f, 0.13f, 0}, {0.28f, -0.2f, 0}},
                  {CHEST, 0.04f, {-0.12f, 0.13f, 0}, {-0.28f, -0.2f, 0}},
                  {LEFT_LEG, 0.07f, {0, 0, 0}, {0, -0.4f, 0.05f}},
                  {RIGHT_LEG, 0.07f, {0, 0, 0}, {0, -0.4f, -0.05f}}};
    for (int i = 0; i < SN_COUNT(shapes); i++) {
        Vec3 offset = shapes[i].offset, tail = shapes[i].tail;
        fprintf(file, "%s{\"node\": %d, \"shape\": {\"%s\": {\"radius\": %g, \"offset\": [%g, %g, %g]",
                i ? "," : "", shapes[i].node, i < 6 ? "sphere" : "capsule", shapes[i].radius, offset.x,
                offset.y, offset.z);
        if (i >= 6)
            fprintf(file, ", \"tail\": [%g, %g, %g]", tail.x, tail.y, tail.z);
        fputs("}}}", file);
    }
}

static void write_springs(FILE *file) {
    Random random = {1};
    for (int chain = 0; chain < CHAINS; chain++) {
        fprintf(file, "%s{\"colliderGroups\": [0], \"joints\": [", chain ? "," : "");
        for (int i = 0; i <= BONES; i++) {
            float stiffness = random_between(&random, 0.7f, 2), drag = random_between(&random, 0.3f, 0.6f);
            fprintf(file,
                    "%s{\"node\": %d, \"hitRadius\": 0.01, \"stiffness\": %g, \"dragForce\": %g, "
                    "\"gravityPower\": 0.1}",
                    i ? "," : "", BODY_JOINTS + chain * (BONES + 1) + i, stiffness, drag);
        }
        fputs("]}", file);
    }
}

static bool write_document(Avatars *avatars, const int *parents, const Transform *rest) {
    FILE *file = open_memstream(&avatars->document, &avatars->document_size);
    if (!file)
        return false;
    fputs("{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [",
          file);
    write_nodes(file, parents, rest);
    fputs("], \"extensionsUsed\": [\"VRMC_springBone\"], \"extensions\": {\"VRMC_springBone\": "
          "{\"specVersion\": \"1.0\", "
          "\"colliderGroups\": [{\"colliders\": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}], \"colliders\": [",
          file);
    write_colliders(file);
    fputs("], \"springs\": [", file);
    write_springs(file);
    fputs("]}}}", file);
    return fclose(file) == 0;
}

static bool make_rig(Avatars *avatars, SinewError *error) {
    int parents[JOINTS];
    Transform rest[JOINTS];
    lay_out_joints(parents, rest);
    if (!write_document(avatars, parents, rest))
        return sn_fail_memory(error);
    avatars->skeleton =
        sinew_skeleton_create(&(SinewSkeletonDef){sizeof(SinewSkeletonDef), JOINTS, parents, rest}, error);
    SinewBuilder *builder = avatars->skeleton ? sinew_builder_create(NULL, error) : NULL;
    if (builder && sinew_builder_read_vrm(builder, avatars->skeleton, avatars->document,
                                          avatars->document_size, "avatar", error))
        avatars->rig = sinew_rig_create(builder, avatars->skeleton, error);
    sinew_builder_destroy(builder);
    return avatars->rig != NULL;
}

static bool make_characters(Avatars *avatars, int count, SinewError *error) {
    for (int frame = 0; frame < LOOP; frame++) {
        float angle = 2 * SN_PI * (float)frame / LOOP;
        avatars->roots[frame] =
            (SinewPlacement){{0.15f * f_sin(2 * angle), 0.03f * f_sin(4 * angle), 0.2f * f_sin(angle)},
                             q_about(v3(0, 1, 0), 0.6f * f_sin(angle)),
                             1};
    }
    size_t scratch = sinew_rig_scratch_size(avatars->rig);
    avatars->frame = (SinewFrame){sizeof(SinewFrame), bench_allocate(scratch, 1), scratch};
    avatars->jobs = bench_allocate((size_t)count, sizeof(SinewJob));
    avatars->poses = bench_allocate((size_t)count * JOINTS, sizeof(Transform));
    for (; avatars->count < count; avatars->count++) {
        Transform *pose = avatars->poses + (size_t)avatars->count * JOINTS;
        for (int joint = 0; joint < JOINTS; joint++)
            pose[joint] = sinew_skeleton_rest(avatars->skeleton)[joint];
        SinewCharacter *character = sinew_character_create(avatars->rig, error);
        if (!character)
            return false;
        avatars->jobs[avatars->count] =
            (SinewJob){sizeof(SinewJob), character, 1.0f / 60, .input = pose, .pose = pose};
    }
    return true;
}

/* Each character is at another point of the loop. Poses are changed in place, as the peer's are. */
static void run_frame(void *context) {
    Avatars *avatars = context;
    for (int i = 0; i < avatars->count; i++)
        sinew_character_set_root(avatars->jobs[i].character, &avatars->roots[(avatars->time + 37 * i) % LOOP],
                                 NULL);
    avatars->failed |= !sinew_update(&avatars->frame, avatars->jobs, avatars->count, NULL);
    avatars->time = (avatars->time + 1) % LOOP;
}

static bool run_peer(const Avatars *avatars, bool quick, FILE *job, FILE *answer) {
    fprintf(job, "{\"seconds\": %g, \"document\": %s, \"roots\": [", quick ? 0.7 : 3, avatars->document);
    for (const SinewPlacement *root = avatars->roots; root < avatars->roots + LOOP; root++)
        fprintf(job, "%s[%.9g, %.9g, %.9g, 0, %.9g, 0, %.9g]", root > avatars->roots ? "," : "",
                root->position.x, root->position.y, root->position.z, root->rotation.y, root->rotation.w);
    fputs("]}", job);
    return bench_run_program((char *[]){"node", SOURCE_DIR "/bench/three_vrm.mjs", NULL}, job, answer);
}

static double read_number(FILE *file) {
    char word[64];
    return fscanf(file, "%63s", word) == 1 ? strtod(word, NULL) : (double)NAN;
}

/* The first character has just run the loop once. */
static bool compare_with_peer(Bench *bench, const Avatars *avatars, FILE *answer) {
    Matrix matrices[JOINTS];
    sinew_pose_matrices(avatars->skeleton, avatars->poses, matrices);
    bench->peer = "three-vrm, one character";
    bench->peer_ns = read_number(answer);
    float worst = 0;
    for (int joint = 0; joint < JOINTS; joint++) {
        SinewPoint theirs;
        theirs.x = read_number(answer);
        theirs.y = read_number(answer);
        theirs.z = read_number(answer);
        float miss = v3_length(
            point_sub(placement_to_world(&avatars->roots[LOOP - 1], matrices[joint].origin), theirs));
        if (!(miss < 0.001f))
            return bench_fail(bench, "joint %d ends %g from where three-vrm has it", joint, miss);
        worst = f_max(worst, miss);
    }
    bench_figure(bench, "worst_miss", worst);
    return true;
}

static bool time_peer(Bench *bench, const Avatars *avatars) {
    if (access(SOURCE_DIR "/bench/node_modules/@pixiv/three-vrm", F_OK) != 0)
        return true;
    FILE *job = tmpfile(), *answer = tmpfile();
    bool done = job && answer && run_peer(avatars, bench->quick, job, answer)
                    ? compare_with_peer(bench, avatars, answer)
                    : bench_fail(bench, "node could not run bench/three_vrm.mjs");
    if (job)
        fclose(job);
    if (answer)
        fclose(answer);
    return done;
}

static void run_loop(void *context) {
    for (int frame = 0; frame < LOOP; frame++)
        run_frame(context);
}

static bool measure(Bench *bench, Avatars *avatars) {
    avatars->frame.lane_width = bench->lane_width;
    run_loop(avatars);
    if (!time_peer(bench, avatars))
        return false;
    /* One character meets every part of the loop in turn; a crowd has all of them in each frame. */
    bool alone = avatars->count == 1;
    bench_time(bench,
               &(BenchWork){.run = alone ? run_loop : run_frame,
                            .context = avatars,
                            .operations = (double)CHAINS * BONES * (alone ? LOOP : avatars->count)},
               NULL);
    Quat last = avatars->poses[(size_t)avatars->count * JOINTS - 2].rotation;
    return (!avatars->failed && q_finite(last) && last.w < 1) ||
           bench_fail(bench, "the springs did not swing");
}

static bool bench_springs(Bench *bench, int count) {
    Avatars avatars = {0};
    bool done = make_rig(&avatars, &bench->error) && make_characters(&avatars, count, &bench->error) &&
                measure(bench, &avatars);
    for (int i = 0; i < avatars.count; i++)
        sinew_character_destroy(avatars.jobs[i].character);
    sinew_rig_destroy(avatars.rig);
    sinew_skeleton_destroy(avatars.skeleton);
    free(avatars.frame.scratch);
    free(avatars.jobs);
    free(avatars.poses);
    free(avatars.document);
    return done;
}

bool bench_spring_one(Bench *bench) {
    return bench_springs(bench, 1);
}

bool bench_spring_crowd(Bench *bench) {
    return bench_springs(bench, CROWD);
}
