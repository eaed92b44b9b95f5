/* Two-bone solves of random limbs, each with its own target and pole, by the checked, stateless call. */
#include "bench.h"
#include "math/geometry.h"
#include "math/random.h"

#include <sinew/solve.h>
#include <stdlib.h>
#include <string.h>

enum { CASES = 10000 };

typedef struct Case {
    Transform given[3], joints[3];
    SinewLimbGoal goal;
} Case;

static Vec3 random_point(Random *random) {
    float x = random_between(random, -1, 1), y = random_between(random, -1, 1);
    return v3(x, y, random_between(random, -1, 1));
}

static Case random_case(Random *random) {
    Case c = {.goal = sinew_limb_goal_default()};
    float lengths[3];
    for (int j = 0; j < 3; j++) {
        lengths[j] = random_between(random, 0.3f, 1);
        c.given[j] = transform_identity();
        c.given[j].translation = v3_scale(v3_unit(random_point(random)), lengths[j]);
        c.given[j].rotation = q_from_turn(v3_scale(random_point(random), 2));
    }
    float distance = random_between(random, f_abs(lengths[1] - lengths[2]), lengths[1] + lengths[2]);
    c.goal.target = v3_add_scaled(c.given[0].translation, v3_unit(random_point(random)), distance);
    c.goal.pole = (SinewPole){SINEW_POLE_POINT, v3_scale(random_point(random), 3)};
    return c;
}

static void reset(void *context) {
    for (Case *c = context; c < (Case *)context + CASES; c++)
        memcpy(c->joints, c->given, sizeof c->joints);
}

static void solve_joints(void *context) {
    for (Case *c = context; c < (Case *)context + CASES; c++)
        sinew_limb_solve(&(SinewLimb){sizeof(SinewLimb), c->joints, 3}, &c->goal, NULL, NULL);
}

/* As a share of the limb. */
static double miss_of(const Case *c, Quat root, Quat middle) {
    Vec3 upper = c->given[1].translation, lower = c->given[2].translation;
    Vec3 tip = v3_add(c->given[0].translation, q_rotate(root, v3_add(upper, q_rotate(middle, lower))));
    return v3_distance(tip, c->goal.target) / (v3_length(upper) + v3_length(lower));
}

bool bench_two_bone(Bench *bench) {
    Case *cases = bench_allocate(CASES, sizeof *cases);
    Random random = {1};
    for (int i = 0; i < CASES; i++)
        cases[i] = random_case(&random);
    bench_time(bench, &(BenchWork){NULL, solve_joints, reset, cases, CASES}, NULL);
    double worst = 0;
    int arrived = 0;
    for (const Case *c = cases; c < cases + CASES; c++) {
        double miss = miss_of(c, c->joints[0].rotation, c->joints[1].rotation);
        arrived += miss <= 1e-5;
        worst = fmax(worst, miss);
    }
    free(cases);
    bench_figure(bench, "success", (double)arrived / CASES);
    bench_figure(bench, "worst_miss", worst);
    return arrived == CASES ||
           bench_fail(bench, "%d limbs missed by over 1e-5 of their length", CASES - arrived);
}
