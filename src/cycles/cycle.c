/* Records laps until one ends as it began, and closes what is left of its seam. */
#include "cycles/kinds.h"
#include "cycles/timing.h"
#include "math/float_mode.h"

#include <stdio.h>
#include <string.h>

#define MOST_LAPS 10
/* Leg lengths, that the furthest joint ends from where it began. */
#define NO_SEAM 2e-4f
#define PLAIN_SEAM 0.03f
#define SPEED_TOLERANCE 0.005f

typedef struct OwnedCycle {
    SinewCycle cycle;
    Arena arena;
    char warning[200];
} OwnedCycle;

typedef struct RecordedLap {
    int frames;
    Transform *poses;
    uint64_t *footfalls;
    float seam;
} RecordedLap;

static bool record_lap(Treadmill *mill, const Lap *lap, Matrix *start, RecordedLap *recorded,
                       SinewError *error) {
    size_t joints = (size_t)mill->character->rig->skeleton->joint_count;
    memcpy(start, mill->matrices, joints * sizeof *start);
    for (int frame = 0; frame <= lap->frames; frame++) {
        mill->footfalls = 0;
        if (frame > 0 && !sn_treadmill_run(mill, lap->seconds / (float)lap->frames, lap->ticks, error))
            return false;
        memcpy(recorded->poses + (size_t)frame * joints, mill->pose, joints * sizeof *mill->pose);
        recorded->footfalls[frame] = mill->footfalls;
    }
    recorded->footfalls[0] = mill->footfalls;
    recorded->seam = 0;
    for (size_t joint = 0; joint < joints; joint++)
        recorded->seam =
            f_max(recorded->seam, v3_distance(start[joint].origin, mill->matrices[joint].origin));
    recorded->seam /= mill->walk.physique->space.length;
    return true;
}

/* Each frame takes its share of the way from the last pose to the first. */
static void close_seam(const SinewSkeleton *skeleton, int frames, Transform *poses) {
    size_t joints = (size_t)skeleton->joint_count;
    Transform *last = poses + (size_t)frames * joints;
    for (size_t joint = 0; joint < joints; joint++) {
        const Transform *first = &poses[joint];
        Vec3 move = v3_sub(first->translation, last[joint].translation),
             growth = v3_sub(first->scale, last[joint].scale);
        /* A joint that never turns keeps its bits, and so needs no keys. */
        Quat gap = q_add(first->rotation, q_scale(last[joint].rotation, -1));
        Quat turn = q_mul(first->rotation, q_inverse(last[joint].rotation));
        for (int frame = 1; frame < frames; frame++) {
            Transform *own = &poses[(size_t)frame * joints + joint];
            float share = (float)frame / (float)frames;
            own->translation = v3_add_scaled(own->translation, move, share);
            own->scale = v3_add_scaled(own->scale, growth, share);
            if (q_dot(gap, gap) > 0)
                own->rotation = q_mul(q_nlerp(q_identity(), turn, share), own->rotation);
        }
        last[joint] = *first;
    }
}

static void warn(OwnedCycle *own, const SinewCycleDef *def, float seam) {
    SinewCycle *cycle = &own->cycle;
    if (def->speed > 0 && f_abs(cycle->speed - def->speed) > SPEED_TOLERANCE * def->speed)
        snprintf(own->warning, sizeof own->warning,
                 "its speed is %.4g and not %.4g, since no stride fits that into %d frames", cycle->speed,
                 def->speed, cycle->frames);
    else if (seam > PLAIN_SEAM)
        snprintf(own->warning, sizeof own->warning,
                 "it does not quite repeat, so a gap of %.2g leg lengths was spread over the loop; try "
                 "another speed, or springs with more damping",
                 seam);
    cycle->warning = own->warning[0] ? own->warning : NULL;
}

static bool record_best(Treadmill *mill, const Lap *lap, Arena *arena, RecordedLap *best, SinewError *error) {
    size_t joints = (size_t)mill->character->rig->skeleton->joint_count, count = (size_t)lap->frames + 1;
    Matrix *start = SN_NEW(arena, Matrix, joints);
    RecordedLap laps[2];
    for (int i = 0; i < 2; i++) {
        laps[i] = (RecordedLap){lap->frames, SN_NEW(arena, Transform, count * joints),
                                SN_NEW(arena, uint64_t, count), INFINITY};
        if (!start || !laps[i].poses || !laps[i].footfalls)
            return sn_fail_memory(error);
    }
    int kept = 0;
    for (int i = 0; i < MOST_LAPS && laps[kept].seam > NO_SEAM; i++) {
        if (!record_lap(mill, lap, start, &laps[!kept], error))
            return false;
        kept = laps[!kept].seam > laps[kept].seam ? kept : !kept;
    }
    *best = laps[kept];
    return true;
}

/* Feet that get in each other's way may take turns, and so repeat only in every second lap. */
static bool record_loop(Treadmill *mill, const SinewCycleDef *def, Arena *arena, RecordedLap *loop,
                        SinewError *error) {
    Lap lap;
    RecordedLap twice = {0};
    if (!sn_fit_lap(mill, def, &lap, error) || !record_best(mill, &lap, arena, loop, error))
        return false;
    if (loop->seam <= PLAIN_SEAM || def->frames || 2 * lap.frames > SINEW_MAX_CYCLE_FRAMES)
        return true;
    if (!record_best(mill, &(Lap){2 * lap.frames, lap.ticks, 2 * lap.seconds}, arena, &twice, error))
        return false;
    *loop = twice.seam <= PLAIN_SEAM ? twice : *loop;
    return true;
}

static bool make_cycle(OwnedCycle *own, SinewCycleDef *def, Arena *scratch, SinewError *error) {
    const SinewSkeleton *skeleton = def->character->rig->skeleton;
    Treadmill mill;
    RecordedLap loop = {0};
    if (!sn_treadmill_start(&mill, def, scratch, error))
        return false;
    sn_choose_motion(&mill, def);
    if (!record_loop(&mill, def, scratch, &loop, error))
        return false;
    size_t count = (size_t)loop.frames + 1;
    Transform *poses =
        sn_arena_copy(&own->arena, loop.poses, count * (size_t)skeleton->joint_count, sizeof *poses);
    uint64_t *footfalls = sn_arena_copy(&own->arena, loop.footfalls, count, sizeof *footfalls);
    SinewPlacement *roots = SN_NEW(&own->arena, SinewPlacement, count);
    if (!poses || !footfalls || !roots)
        return sn_fail_memory(error);
    close_seam(skeleton, loop.frames, poses);
    for (int frame = 0; frame <= loop.frames; frame++)
        roots[frame] = sn_treadmill_root(&mill, (float)frame / def->fps);
    own->cycle = (SinewCycle){sizeof own->cycle, loop.frames, mill.speed, poses, roots, footfalls};
    warn(own, def, loop.seam);
    return true;
}

static bool read_def(SinewCycleDef *def, const SinewCycleDef *given, SinewError *error) {
    if (!sn_read_sized(def, sizeof *def, given, SN_SIZE_THROUGH(SinewCycleDef, input), "SinewCycleDef",
                       error))
        return false;
    def->fps = def->fps == 0 ? 60 : def->fps;
    if (!def->character || !sinew_cycle_name((int)def->kind))
        return sn_fail(error, SINEW_ERROR_INPUT, "a cycle needs a character and a SinewCycleKind");
    if (!(def->fps >= 1 && def->fps <= 1000))
        return sn_fail(error, SINEW_ERROR_INPUT, "fps is %g; give from 1 to 1000", def->fps);
    if (def->frames < 0 || def->frames == 1 || def->frames > SINEW_MAX_CYCLE_FRAMES)
        return sn_fail(error, SINEW_ERROR_INPUT, "a cycle cannot have %d frames; give from 2 to %d",
                       def->frames, SINEW_MAX_CYCLE_FRAMES);
    if (def->kind == SINEW_CYCLE_IDLE && def->speed != 0)
        return sn_fail(error, SINEW_ERROR_INPUT, "an idle has no speed");
    return (def->speed >= 0 && def->speed < SN_HUGE) ||
           sn_fail(error, SINEW_ERROR_INPUT, "the speed is %g; give one above 0 and below %g", def->speed,
                   SN_HUGE);
}

SinewCycle *sinew_cycle_create(const SinewCycleDef *given, SinewError *error) {
    SinewCycleDef def = {0};
    if (!read_def(&def, given, error))
        return NULL;
    Arena arena = sn_arena(&def.character->rig->arena.allocator), scratch = arena;
    OwnedCycle *own = SN_NEW(&arena, OwnedCycle, 1);
    if (!own) {
        sn_fail_memory(error);
        return NULL;
    }
    own->arena = arena;
    FloatMode host = sn_float_mode_enter();
    bool made = make_cycle(own, &def, &scratch, error);
    sn_float_mode_leave(host);
    sn_arena_release(scratch);
    if (made)
        return &own->cycle;
    sn_arena_release(own->arena);
    return NULL;
}

void sinew_cycle_destroy(SinewCycle *cycle) {
    if (cycle)
        sn_arena_release(((OwnedCycle *)cycle)->arena);
}
