/* Finds the stretch of a clip that loops. */
#include "style/analysis.h"

/* Seconds. */
#define LONGEST_GAP (1.0f / 12)
#define SEARCH_INTERVAL (1.0f / 60)
#define LONGEST_SEARCH 120.0f
#define SHORTEST_STRIDE 0.3f
#define LONGEST_STRIDE 2.5f
#define MATCH_SPAN 0.1f /* poses must match this long after too, so that the feet move the same way */
/* Leg lengths. */
#define LOOSEST_SEAM 0.07f
#define TIGHTEST_GAP 0.01f
#define SHORTEST_STEP 0.25f
#define HIGHEST_CLIMB 0.1f
#define LOOSEST_GAP 1.6f /* of the feet's move from one key to the next */
/* The cost of a stride is its mismatch over the length of its steps. */
#define TURN_COST 0.3f       /* leg lengths of mismatch for a radian */
#define LENGTH_COST 1.0f     /* the share by which it grows for each second, so that one stride beats two */
#define LEAST_MISMATCH 0.02f /* leg lengths: below it, the longer steps win */
#define WORST_MISMATCH 0.3f

/* A pose as far as stepping goes. */
typedef struct Frame {
    Vec3 hips;
    float heading;
    Vec3 *feet; /* from the hips, facing forward */
} Frame;

static void read_frame(Take *take, float seconds, Frame *frame) {
    const Physique *physique = take->rig->physique;
    sn_take_sample(take, seconds / take->duration);
    frame->hips = sn_take_hips(take);
    frame->heading = sn_take_heading(take);
    Quat facing = q_about(AXIS_UP, frame->heading);
    for (int leg = 0; leg < physique->leg_count; leg++)
        frame->feet[leg] =
            q_unrotate(facing, v3_sub(sn_take_point(take, physique->legs[leg].foot, v3_zero()), frame->hips));
}

static float distance_between(const Frame *a, const Frame *b, int leg_count) {
    float furthest = f_abs(a->hips.y - b->hips.y);
    for (int leg = 0; leg < leg_count; leg++)
        furthest = f_max(furthest, v3_distance(a->feet[leg], b->feet[leg]));
    return furthest;
}

static float key_interval(const SinewClip *clip) {
    float fastest = 1 / LONGEST_GAP;
    for (int i = 0; i < clip->track_count; i++)
        fastest = f_max(fastest, clip->tracks[i].key_rate);
    return 1 / fastest;
}

bool sn_take_loops(Take *take) {
    int legs = take->rig->physique->leg_count;
    Vec3 feet[4][SN_MAX_LEGS];
    Frame frames[4];
    float key = f_min(key_interval(take->clip), 0.25f * take->duration),
          times[] = {0, key, take->duration - key, take->duration};
    for (int i = 0; i < SN_COUNT(frames); i++) {
        frames[i].feet = feet[i];
        read_frame(take, times[i], &frames[i]);
    }
    float step = 0.5f * (distance_between(&frames[0], &frames[1], legs) +
                         distance_between(&frames[2], &frames[3], legs));
    float seam = distance_between(&frames[0], &frames[3], legs);
    take->gap = seam > f_max(0.5f * step, TIGHTEST_GAP) ? key : 0;
    take->duration += take->gap;
    return seam <= LOOSEST_SEAM + LOOSEST_GAP * step;
}

typedef struct Window {
    int first, last;
    float cost, mismatch;
} Window;

/* Tries each stride that begins at frame `first`. */
static void try_windows(const Frame *frames, int count, int leg_count, int first, Window *best) {
    int span = (int)(MATCH_SPAN / SEARCH_INTERVAL + 0.5f),
        end = i_min(first + (int)(LONGEST_STRIDE / SEARCH_INTERVAL), count - span);
    const Frame *start = &frames[first];
    float reaches[SN_MAX_LEGS] = {0};
    for (int last = first + 1; last < end; last++) {
        float step = INFINITY, seconds = (float)(last - first) * SEARCH_INTERVAL;
        for (int leg = 0; leg < leg_count; leg++) {
            reaches[leg] = f_max(reaches[leg], v3_distance(start->feet[leg], frames[last].feet[leg]));
            step = f_min(step, reaches[leg]);
        }
        if (seconds < SHORTEST_STRIDE || step < SHORTEST_STEP ||
            f_abs(frames[last].hips.y - start->hips.y) > HIGHEST_CLIMB)
            continue;
        float mismatch = 0.5f * (distance_between(start, &frames[last], leg_count) +
                                 distance_between(start + span, &frames[last + span], leg_count));
        float turn = f_abs(sn_nearest_turn(frames[last].heading - start->heading));
        float cost = (mismatch + LEAST_MISMATCH + TURN_COST * turn) * (1 + LENGTH_COST * seconds) / step;
        if (cost < best->cost)
            *best = (Window){first, last, cost, mismatch / step};
    }
}

bool sn_find_stride(Take *take, Arena *scratch, SinewError *error) {
    int legs = take->rig->physique->leg_count,
        count = 1 + (int)(f_min(take->duration, LONGEST_SEARCH) / SEARCH_INTERVAL);
    Frame *frames = SN_NEW(scratch, Frame, count);
    Vec3 *feet = SN_NEW(scratch, Vec3, count * legs);
    if (!frames || !feet)
        return sn_fail_memory(error);
    for (int i = 0; i < count; i++) {
        frames[i].feet = feet + i * legs;
        read_frame(take, (float)i * SEARCH_INTERVAL, &frames[i]);
    }
    Window best = {.cost = INFINITY, .mismatch = INFINITY};
    for (int first = 0; first < count; first++)
        try_windows(frames, count, legs, first, &best);
    if (!(best.mismatch <= WORST_MISMATCH))
        return sn_fail(error, SINEW_ERROR_INPUT, "does not end as it begins, and no stride in it repeats");
    take->start += (float)best.first * SEARCH_INTERVAL;
    take->duration = (float)(best.last - best.first) * SEARCH_INTERVAL;
    return true;
}
