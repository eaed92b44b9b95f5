/* Takes the slides, hovers and dips out of a foot's path. In stance the lowest point is pinned to the ground,
 * and the difference that this makes is eased out through the swing. */
#include "style/repertoire.h"

/* A foot takes up the clip's own speed again within this share of a swing, and before it has strayed by about
 * that many leg lengths, but over at least so many rows. */
#define LONGEST_FADE 0.2f
#define FURTHEST_STRAY 0.025f
#define FEWEST_FADE_ROWS 3.0f
/* Of a stride: a foot that was moved to be pinned is back where the clip has it by then. */
#define ERROR_FADE 0.3f

typedef struct Cleaner {
    const Cycle *cycle;
    const LegSample *samples;
    CycleLeg *leg;
    Vec3 step; /* the root's travel in a row */
} Cleaner;

static int row_of(const Cleaner *cleaner, int row) {
    int count = cleaner->cycle->row_count;
    return (row % count + count) % count;
}

static const LegSample *sample_at(const Cleaner *cleaner, int row) {
    return &cleaner->samples[row_of(cleaner, row)];
}

static FootRow *foot_at(const Cleaner *cleaner, int row) {
    return &cleaner->leg->rows[row_of(cleaner, row)];
}

static Vec3 level(Vec3 v) {
    return v3(v.x, 0, v.z);
}

static float height_at(const Cleaner *cleaner, int row) {
    const LegSample *sample = sample_at(cleaner, row);
    return sample->points[sample->lowest].y;
}

/* Where the clip has the sole's centre over the ground. */
static Vec3 centre_at(const Cleaner *cleaner, int row) {
    return v3_add_scaled(level(sample_at(cleaner, row)->centre), cleaner->step, (float)row);
}

/* How far the centre moves to the next row, if the sole rolls without slipping. */
static Vec3 roll_from(const Cleaner *cleaner, int row) {
    const LegSample *now = sample_at(cleaner, row), *next = sample_at(cleaner, row + 1);
    return level(v3_sub(v3_sub(now->points[now->lowest], now->centre),
                        v3_sub(next->points[now->lowest], next->centre)));
}

/* Sets the level offsets of a stance, and returns the foothold that keeps it nearest to the clip. */
static Vec3 pin_stance(const Cleaner *cleaner, Stance stance) {
    Vec3 drift = v3_zero(), foothold = v3_zero();
    for (int row = stance.land; row < (stance.land + stance.lift) / 2; row++)
        drift = v3_sub(drift, roll_from(cleaner, row));
    for (int row = stance.land; row <= stance.lift; row++) {
        FootRow *foot = foot_at(cleaner, row);
        foot->offset = v3(drift.x, foot->offset.y, drift.z);
        foothold = v3_add(foothold, v3_sub(centre_at(cleaner, row), drift));
        drift = v3_add(drift, roll_from(cleaner, row));
    }
    return v3_add_scaled(v3_scale(foothold, 1 / (float)(stance.lift - stance.land + 1)),
                         v3_unit(cleaner->step), stance.shift);
}

static Vec3 error_at(const Cleaner *cleaner, int row, Vec3 foothold) {
    return v3_sub(v3_add(foothold, level(foot_at(cleaner, row)->offset)), centre_at(cleaner, row));
}

/* Starts at `rate` for a whole swing, and has died away soon after. */
static Vec3 fading_slip(Vec3 rate, float share, float rows) {
    const float peak = 4.0f / 27;
    float fade = f_max(f_min(FURTHEST_STRAY / f_max(peak * v3_length(rate), SN_TINY), LONGEST_FADE),
                       FEWEST_FADE_ROWS / rows);
    float left = f_max(1 - share / fade, 0);
    return v3_scale(rate, share * left * left);
}

static void ease_swing(const Cleaner *cleaner, int lift, int land, Vec3 from, Vec3 to) {
    Vec3 errors[] = {error_at(cleaner, lift, from), error_at(cleaner, land, to)};
    float rows = (float)(land - lift);
    Vec3 rates[] = {v3_scale(v3_sub(errors[0], error_at(cleaner, lift - 1, from)), rows),
                    v3_scale(v3_sub(error_at(cleaner, land + 1, to), errors[1]), rows)};
    Vec3 drifts[] = {level(foot_at(cleaner, lift)->offset), level(foot_at(cleaner, land)->offset)};
    Vec3 start = v3_add(from, drifts[0]), chord = v3_sub(v3_add(to, drifts[1]), start);
    float floor = cleaner->cycle->facts.floor,
          hovers[] = {height_at(cleaner, lift) - floor, height_at(cleaner, land) - floor};
    foot_at(cleaner, land)->travel = 1;
    for (int row = lift + 1; row < land; row++) {
        FootRow *foot = foot_at(cleaner, row);
        float share = (float)(row - lift) / rows, eased = f_smoothstep(share),
              span = f_min(ERROR_FADE * SN_STRIDE_ROWS / rows, 1);
        float fades[] = {1 - f_smoothstep(share / span), 1 - f_smoothstep((1 - share) / span)};
        Vec3 error = v3_add(v3_add_scaled(v3_scale(errors[0], fades[0]), errors[1], fades[1]),
                            fading_slip(rates[0], share, rows));
        Vec3 centre = v3_add(centre_at(cleaner, row), v3_sub(error, fading_slip(rates[1], 1 - share, rows)));
        foot->travel = v3_dot(v3_sub(centre, start), chord) / f_max(v3_dot(chord, chord), SN_TINY);
        Vec3 offset = v3_sub(centre, v3_lerp(from, to, foot->travel));
        foot->offset = v3(offset.x, foot->offset.y, offset.z);
        float hover = f_max(hovers[0], 0) * fades[0] + f_max(hovers[1], 0) * fades[1];
        foot->lift = f_max(height_at(cleaner, row) - floor - hover -
                               f_lerp(f_min(hovers[0], 0), f_min(hovers[1], 0), eased),
                           0);
        cleaner->leg->timing.lift = f_max(cleaner->leg->timing.lift, foot->lift);
    }
}

static void copy_shapes(const Cleaner *cleaner, int contact_count) {
    for (int row = 0; row < cleaner->cycle->row_count; row++) {
        const LegSample *sample = &cleaner->samples[row];
        cleaner->leg->rows[row] =
            (FootRow){sample->rotation, v3(0, sample->centre.y - height_at(cleaner, row), 0),
                      q_unrotate(sample->rotation, v3_sub(sample->end, sample->centre)),
                      .length = v3_distance(sample->hip, sample->end)};
        for (int i = 0; i < contact_count; i++)
            cleaner->leg->soles[row * contact_count + i] =
                q_unrotate(sample->rotation, v3_sub(sample->points[i], sample->centre));
    }
}

void sn_clean_foot(const Cycle *cycle, const LegSample *samples, int contact_count, CycleLeg *leg) {
    const CycleFacts *facts = &cycle->facts;
    Vec3 course = q_rotate(q_about(AXIS_UP, facts->direction), AXIS_FORWARD),
         footholds[SN_MAX_STRIDES + 1] = {{0}};
    Cleaner cleaner = {cycle, samples, leg,
                       v3_scale(course, facts->speed * facts->duration / (float)cycle->row_count)};
    copy_shapes(&cleaner, contact_count);
    for (int row = 0; facts->strides == 0 && row < cycle->row_count; row++) {
        leg->timing.neutral =
            v3_add_scaled(leg->timing.neutral, centre_at(&cleaner, row), 1 / (float)cycle->row_count);
        leg->timing.lift += f_max(height_at(&cleaner, row) - facts->floor, 0) / (float)cycle->row_count;
    }
    for (int stride = 0; stride < facts->strides; stride++) {
        Stance stance = leg->stances[stride];
        footholds[stride] = pin_stance(&cleaner, stance);
        Vec3 neutral =
            v3_add_scaled(footholds[stride], cleaner.step, -0.5f * (float)(stance.land + stance.lift));
        leg->timing.neutral = v3_add_scaled(leg->timing.neutral, neutral, 1 / (float)facts->strides);
    }
    footholds[facts->strides] = v3_add_scaled(footholds[0], cleaner.step, (float)cycle->row_count);
    for (int stride = 0; stride < facts->strides; stride++) {
        int land = stride + 1 < facts->strides ? leg->stances[stride + 1].land
                                               : leg->stances[0].land + cycle->row_count;
        ease_swing(&cleaner, leg->stances[stride].lift, land, footholds[stride], footholds[stride + 1]);
    }
}
