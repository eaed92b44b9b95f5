/* Finds when each foot of a loop is on the ground. Real feet slide, hover and dip under the floor, so a
 * stance is the stretch that best combines being low with moving back at the cycle's speed. */
#include "style/analysis.h"

#include <stdlib.h>

#define FIRST_ROWS 96 /* before the number of strides is known */
#define MOST_ROWS (SN_MAX_STRIDES * SN_STRIDE_ROWS)
#define HARMONICS (2 * SN_MAX_STRIDES)
/* Shares of the feet's motion. */
#define LEAST_RHYTHM 0.55f      /* that has the stride's own frequency */
#define LEAST_ALIGNMENT 0.6f    /* that is along the travel */
#define LEAST_STRIDE_SHARE 0.1f /* that one leg has, against the mean */
#define LEAST_LIFT 0.2f         /* the correlation of a foot's height with its moving ahead */
#define LEAST_AGREEMENT 0.05f
#define LOW_BAND 0.1f /* leg lengths */
/* A stance ends where a foot is this many leg lengths up, or moves back this much slower or faster than the
 * ground, in shares of the speed. */
#define CONTACT_HEIGHT 0.04f
#define SLOWER 0.8f
#define FASTER 2.5f
#define LEAST_ROW_WEIGHT 0.2f
#define WORST_SCORE (-3.0f)
#define FLOOR_QUANTILE 0.15f /* of a foot's heights as it moves back */
#define HIGHEST_FLOOR 0.2f   /* leg lengths from the model's own */
#define WORST_MISFIT 0.3f    /* of the speed at which the feet push, against the root's */
/* Below the first speed, in leg lengths a second, no gait flies; above the second a stance may be brief. */
#define WALKING_SPEED 1.5f
#define RUNNING_SPEED 2.5f
#define WALKING_DUTY 0.51f
#define LEAST_WALKING_DUTY 0.46f
#define LEAST_DUTY 0.13f
#define MOST_DUTY 0.85f
#define SLOWEST 0.08f
#define MOST_UNEVENNESS 0.6f
/* Leg lengths. The hips may come down this far for a pinned foot, and its foothold may move that far. */
#define EASY_DROP 0.015f
#define EASY_ERROR 0.05f
#define ERROR_COST 0.4f
#define FURTHEST_SHIFT 0.12f
#define SHIFT_STEP 0.005f
#define SHIFT_WORTH 0.1f /* of drop saved, for each that it moves */
#define SLOWING 0.04f    /* of the speed, in each of so many steps, which must each save that much drop */
#define SLOWING_STEPS 7
#define SLOWING_COST 0.004f
#define COMPASS_POINT (SN_PI / 4)
#define COMPASS_SNAP 0.2f /* radians: a direction this near to one is taken to mean it */

/* One foot, by row. */
typedef struct Track {
    Vec3 centres[MOST_ROWS];
    Vec3 slips[MOST_ROWS]; /* the move of its lowest point to the next row */
    Vec3 lines[MOST_ROWS]; /* from the hip to the leg's end */
    float heights[MOST_ROWS];
    float floor, reach;
} Track;

typedef struct Tracks {
    int leg_count, rows;
    Track *legs;
    Vec3 course;
} Tracks;

static int row_of(const Tracks *tracks, int row) {
    return (row % tracks->rows + tracks->rows) % tracks->rows;
}

static void read_tracks(Take *take, int rows, LegSample *last, Tracks *tracks) {
    tracks->rows = rows;
    for (int row = 0; row <= rows; row++) {
        sn_take_sample_smoothly(take, (float)row / (float)rows);
        for (int leg = 0; leg < tracks->leg_count; leg++) {
            Track *track = &tracks->legs[leg];
            LegSample sample;
            sn_take_leg(take, leg, &sample);
            if (row > 0)
                track->slips[row - 1] =
                    v3_sub(sample.points[last[leg].lowest], last[leg].points[last[leg].lowest]);
            track->centres[row % rows] = sample.centre;
            track->heights[row % rows] = sample.points[sample.lowest].y;
            track->lines[row % rows] = v3_sub(sample.end, sample.hip);
            track->reach = f_max(row ? track->reach : take->rig->physique->legs[leg].authored_length,
                                 v3_distance(sample.end, sample.hip));
            last[leg] = sample;
        }
    }
}

static Vec3 mean_centre(const Tracks *tracks, const Track *track) {
    Vec3 sum = v3_zero();
    for (int row = 0; row < tracks->rows; row++)
        sum = v3_add(sum, track->centres[row]);
    return v3_scale(sum, 1 / (float)tracks->rows);
}

/* The level line that the feet move along most, and the share of their motion that is along it. */
static float find_axis(const Tracks *tracks, Vec3 *axis) {
    float xx = 0, xz = 0, zz = 0;
    for (const Track *track = tracks->legs; track < tracks->legs + tracks->leg_count; track++) {
        Vec3 mean = mean_centre(tracks, track);
        for (int row = 0; row < tracks->rows; row++) {
            Vec3 at = v3_sub(track->centres[row], mean);
            xx += at.x * at.x;
            xz += at.x * at.z;
            zz += at.z * at.z;
        }
    }
    *axis = q_rotate(q_about(AXIS_UP, 0.5f * f_atan2(2 * xz, zz - xx)), AXIS_FORWARD);
    return 0.5f + 0.5f * f_sqrt(4 * xz * xz + (zz - xx) * (zz - xx)) / f_max(xx + zz, SN_TINY);
}

/* From -1 to 1: feet are high while they move along the course, and low while they move against it. */
static float lift_correlation(const Tracks *tracks) {
    float both = 0, heights = 0, moves = 0;
    for (const Track *track = tracks->legs; track < tracks->legs + tracks->leg_count; track++) {
        float mean = mean_centre(tracks, track).y;
        for (int row = 0; row < tracks->rows; row++) {
            float height = track->centres[row].y - mean;
            float move = v3_dot(
                v3_sub(track->centres[row_of(tracks, row + 1)], track->centres[row_of(tracks, row - 1)]),
                tracks->course);
            both += height * move;
            heights += height * height;
            moves += move * move;
        }
    }
    return both / f_max(f_sqrt(heights * moves), SN_TINY);
}

/* From -1 to 1: the share of the feet's motion near their lowest that goes against the course. */
static float push_agreement(const Tracks *tracks) {
    float pushed = 0, moved = SN_TINY;
    for (const Track *track = tracks->legs; track < tracks->legs + tracks->leg_count; track++) {
        float lowest = INFINITY;
        for (int row = 0; row < tracks->rows; row++)
            lowest = f_min(lowest, track->heights[row]);
        for (int row = 0; row < tracks->rows; row++) {
            float push = -v3_dot(track->slips[row], tracks->course) *
                         f_max(1 - (track->heights[row] - lowest) / LOW_BAND, 0);
            pushed += push;
            moved += f_abs(push);
        }
    }
    return pushed / moved;
}

/* The power of a foot's motion along the course at so many strides a loop, and the share of the loop at which
 * that wave first moves back fastest. */
static float harmonic(const Tracks *tracks, const Track *track, int strides, float *middle) {
    float real = 0, imaginary = 0;
    for (int row = 0; row < tracks->rows; row++) {
        float sine, cosine, along = v3_dot(track->centres[row], tracks->course);
        f_sincos(2 * SN_PI * sn_wrap((float)(row * strides) / (float)tracks->rows), &sine, &cosine);
        real += along * cosine;
        imaginary += along * sine;
    }
    *middle = sn_wrap(f_atan2(imaginary, real) / (2 * SN_PI) + 0.25f) / (float)strides;
    return real * real + imaginary * imaginary;
}

static bool count_strides(const Tracks *tracks, const Physique *physique, int *strides, SinewError *error) {
    float middle, total = 0, most = -1;
    for (int count = 1; count <= HARMONICS; count++) {
        float power = 0;
        for (int leg = 0; leg < tracks->leg_count; leg++)
            power += harmonic(tracks, &tracks->legs[leg], count, &middle);
        total += power;
        *strides = power > most ? count : *strides;
        most = f_max(most, power);
    }
    if (*strides > SN_MAX_STRIDES || most < LEAST_RHYTHM * total)
        return sn_fail(error, SINEW_ERROR_INPUT, "does not step in an even rhythm");
    for (int leg = 0; leg < tracks->leg_count && physique->plan != BODY_SPRAWLED; leg++) {
        if (harmonic(tracks, &tracks->legs[leg], *strides, &middle) * (float)tracks->leg_count <
            LEAST_STRIDE_SHARE * most)
            return sn_fail(error, SINEW_ERROR_INPUT, "takes no step with leg \"%s\"",
                           physique->legs[leg].name);
    }
    return true;
}

static bool find_course(Tracks *tracks, Vec3 travel, float *direction, SinewError *error) {
    float alignment = find_axis(tracks, &tracks->course), lift = lift_correlation(tracks);
    if (alignment < LEAST_ALIGNMENT)
        return sn_fail(error, SINEW_ERROR_INPUT, "does not step in any one direction");
    /* Feet that swing like pendulums are low both ways. Slight evidence will do for going forward. */
    if (f_abs(lift) < LEAST_LIFT && push_agreement(tracks) * tracks->course.z > LEAST_AGREEMENT)
        lift = f_sign(tracks->course.z);
    Vec3 course = v3_unit_or(travel, v3_scale(tracks->course, f_sign(lift)));
    *direction = f_atan2(course.x, course.z);
    float nearest = COMPASS_POINT * f_round(*direction / COMPASS_POINT);
    *direction = f_abs(*direction - nearest) < COMPASS_SNAP ? nearest : *direction;
    tracks->course = q_rotate(q_about(AXIS_UP, *direction), AXIS_FORWARD);
    return v3_dot(travel, travel) > 0 || f_abs(lift) >= LEAST_LIFT ||
           sn_fail(error, SINEW_ERROR_INPUT, "moves its feet to and fro without lifting them");
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static float quantile(float *values, int count, float share) {
    qsort(values, (size_t)count, sizeof *values, compare_floats);
    return count > 0 ? values[(int)(share * (float)(count - 1))] : 0;
}

static float push_of(const Tracks *tracks, const Track *track, int row) {
    return -v3_dot(track->slips[row_of(tracks, row)], tracks->course);
}

/* Sets the height that a foot stands at, and returns how far it pushes in a row there. A dip under the
 * model's floor does not lower that. */
static float find_floor(const Tracks *tracks, Track *track) {
    float values[MOST_ROWS];
    int count = 0;
    for (int row = 0; row < tracks->rows; row++) {
        if (push_of(tracks, track, row) > 0)
            values[count++] = track->heights[row];
    }
    track->floor = f_max(quantile(values, count, FLOOR_QUANTILE), f_min(quantile(values, count, 0.5f), 0));
    count = 0;
    for (int row = 0; row < tracks->rows; row++) {
        if (push_of(tracks, track, row) > 0 && track->heights[row] < track->floor + 0.5f * CONTACT_HEIGHT)
            values[count++] = push_of(tracks, track, row);
    }
    return quantile(values, count, 0.5f);
}

/* Above 0 when the foot is more likely down than not, from this row to the next. */
static float contact_score(const Tracks *tracks, const Track *track, int row, float push) {
    float height = 0.5f * (track->heights[row_of(tracks, row)] + track->heights[row_of(tracks, row + 1)]);
    float above = f_max(height - track->floor, 0) / CONTACT_HEIGHT,
          excess = push_of(tracks, track, row) / push - 1;
    excess /= excess < 0 ? SLOWER : FASTER;
    return f_max(1 - above * above - excess * excess, WORST_SCORE);
}

/* The best-scoring stretch, of a length that a stance can have, within half a stride of row `middle`. */
static Stance best_stance(const Tracks *tracks, const Track *track, int middle, float push, int shortest) {
    int longest = (int)(MOST_DUTY * SN_STRIDE_ROWS);
    int first = middle - SN_STRIDE_ROWS / 2 + 1, end = middle + SN_STRIDE_ROWS / 2 - 1;
    Stance best = {middle - shortest / 2, middle - shortest / 2 + shortest};
    float most = -INFINITY;
    for (int land = first; land + shortest <= end; land++) {
        float score = 0;
        for (int lift = land + 1; lift <= i_min(land + longest, end); lift++) {
            score += contact_score(tracks, track, lift - 1, push);
            if (lift - land >= shortest && score > most) {
                most = score;
                best = (Stance){land, lift};
            }
        }
    }
    return best;
}

/* How far the hips must come down at the start of a stance, and at its end, for a foot that is pinned to
 * ground which passes at `push` a row. Being far from where the clip has it counts too. */
static void find_drops(const Tracks *tracks, const Track *track, Stance stance, float push, float floor,
                       float *drops) {
    float error = 0, mean = 0;
    for (int row = stance.land; row < stance.lift; row++) {
        error += push_of(tracks, track, row) - push;
        mean += error / (float)(stance.lift - stance.land + 1);
    }
    error = stance.shift - mean;
    drops[0] = drops[1] = 0;
    for (int row = stance.land; row <= stance.lift; row++) {
        Vec3 line = v3_add_scaled(track->lines[row_of(tracks, row)], tracks->course, error);
        float depth = track->heights[row_of(tracks, row)] - floor - line.y;
        float *drop = &drops[2 * row > stance.land + stance.lift];
        *drop = f_max(*drop,
                      depth - f_safe_sqrt(track->reach * track->reach - line.x * line.x - line.z * line.z));
        *drop = f_max(*drop, (f_abs(error) - EASY_ERROR) * ERROR_COST);
        error += push_of(tracks, track, row) - push;
    }
}

/* Moves a stance's foothold, and then shortens it, until the leg can reach. Returns the drop that is left. */
static float fit_stance(const Tracks *tracks, const Track *track, float push, float floor, int shortest,
                        Stance *stance) {
    for (;;) {
        float drops[2];
        find_drops(tracks, track, *stance, push, floor, drops);
        float most = f_max(drops[0], drops[1]), step = drops[0] > drops[1] ? -SHIFT_STEP : SHIFT_STEP,
              after[2];
        if (most <= EASY_DROP)
            return most;
        Stance moved = {stance->land, stance->lift, stance->shift + step};
        find_drops(tracks, track, moved, push, floor, after);
        if (f_max(after[0], after[1]) < most - SHIFT_WORTH * SHIFT_STEP &&
            f_abs(moved.shift) < FURTHEST_SHIFT)
            *stance = moved;
        else if (stance->lift - stance->land <= shortest)
            return most;
        else if (drops[0] > drops[1])
            stance->land++;
        else
            stance->lift--;
    }
}

static int shortest_stance(float speed) {
    float running = f_saturate((speed - WALKING_SPEED) / (RUNNING_SPEED - WALKING_SPEED));
    return (int)(f_lerp(WALKING_DUTY, LEAST_DUTY, running) * SN_STRIDE_ROWS + 0.5f);
}

/* Sets the stances and the floor. Returns how far the feet push in a row of them, and sets `unevenness` to
 * the mean share by which they miss that. */
static float place_stances(Tracks *tracks, Analysis *analysis, float *unevenness) {
    CycleFacts *facts = &analysis->facts;
    float push = 0, pushed = 0, weights = 0, missed = 0, middle, floors[SN_MAX_LEGS];
    for (int leg = 0; leg < tracks->leg_count; leg++) {
        push += find_floor(tracks, &tracks->legs[leg]) / (float)tracks->leg_count;
        floors[leg] = tracks->legs[leg].floor;
    }
    push = f_max(push, SN_TINY);
    facts->floor = quantile(floors, tracks->leg_count, 0.5f);
    int rows_down = 0, shortest = shortest_stance(push * (float)tracks->rows / facts->duration);
    for (int leg = 0; leg < tracks->leg_count; leg++) {
        const Track *track = &tracks->legs[leg];
        harmonic(tracks, track, facts->strides, &middle);
        for (int stride = 0; stride < facts->strides; stride++) {
            Stance stance = analysis->stances[leg][stride] = best_stance(
                tracks, track, (int)(middle * (float)tracks->rows) + stride * SN_STRIDE_ROWS, push, shortest);
            for (int row = stance.land; row < stance.lift; row++, rows_down++) {
                /* The ends of a stance are half in the air already, and say less. */
                float above = f_max(track->heights[row_of(tracks, row)] - track->floor, 0) +
                              f_max(track->heights[row_of(tracks, row + 1)] - track->floor, 0);
                float weight = f_max(1 - above / CONTACT_HEIGHT, LEAST_ROW_WEIGHT);
                pushed += weight * push_of(tracks, track, row);
                weights += weight;
                missed += f_abs(push_of(tracks, track, row) / push - 1);
            }
        }
    }
    *unevenness = missed / (float)rows_down;
    return pushed / weights;
}

/* All legs share one speed, and those with a shorter stroke than the rest cannot hold it for as long. Where a
 * stance cannot be shortened enough, the cycle is slower. */
static void fit_stances(const Tracks *tracks, Analysis *analysis) {
    CycleFacts *facts = &analysis->facts;
    int shortest = shortest_stance(facts->speed);
    float duty = 0;
    for (int leg = 0; leg < tracks->leg_count; leg++)
        duty += sn_mean_timing(analysis, leg).duty / (float)tracks->leg_count;
    /* Short legs walk fast, and it is still a walk. */
    if (duty > LEAST_WALKING_DUTY)
        shortest = shortest_stance(0);
    float first = facts->speed, least = INFINITY, best = first;
    for (int pass = 0; pass <= SLOWING_STEPS; pass++) {
        bool last = pass == SLOWING_STEPS;
        float speed = last ? best : first * (1 - SLOWING * (float)pass), cost = SLOWING_COST * (float)pass,
              worst = 0;
        for (int leg = 0; leg < tracks->leg_count; leg++) {
            for (int stride = 0; stride < facts->strides; stride++) {
                Stance tried = analysis->stances[leg][stride],
                       *stance = last ? &analysis->stances[leg][stride] : &tried;
                worst = f_max(worst, fit_stance(tracks, &tracks->legs[leg],
                                                speed * facts->duration / (float)tracks->rows, facts->floor,
                                                shortest, stance));
            }
        }
        cost += f_max(worst, EASY_DROP);
        best = cost < least ? speed : best;
        least = f_min(least, cost);
        facts->speed = speed;
    }
}

bool sn_find_stances(Analysis *analysis, Vec3 travel, Arena *scratch, SinewError *error) {
    const Physique *physique = analysis->take.rig->physique;
    CycleFacts *facts = &analysis->facts;
    Tracks tracks = {physique->leg_count, .legs = SN_NEW(scratch, Track, physique->leg_count)};
    LegSample *samples = SN_NEW(scratch, LegSample, physique->leg_count);
    if (!tracks.legs || !samples)
        return sn_fail_memory(error);
    read_tracks(&analysis->take, FIRST_ROWS, samples, &tracks);
    if (!find_course(&tracks, travel, &facts->direction, error) ||
        !count_strides(&tracks, physique, &facts->strides, error))
        return false;
    read_tracks(&analysis->take, facts->strides * SN_STRIDE_ROWS, samples, &tracks);
    float unevenness,
        pushing = place_stances(&tracks, analysis, &unevenness) * (float)tracks.rows / facts->duration;
    float travelling = v3_length(travel) / facts->duration;
    /* A root that the feet do not keep up with was animated apart from them, and they are the better guide.
     */
    facts->speed = f_abs(pushing - travelling) < WORST_MISFIT * travelling ? travelling : pushing;
    if (f_abs(facts->floor) > HIGHEST_FLOOR)
        return sn_fail(error, SINEW_ERROR_INPUT, "does not put its feet on the ground");
    if (!(facts->speed >= SLOWEST && unevenness < MOST_UNEVENNESS))
        return sn_fail(error, SINEW_ERROR_INPUT, "does not push the ground back at an even speed");
    fit_stances(&tracks, analysis);
    return true;
}
