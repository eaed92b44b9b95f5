/* Full poses for the Franka Panda, from the middle of its ranges, through the stateless call. Both solvers'
 * angles are judged alike: within the limits, whole turns aside, and within 1e-4 m and 1e-4 rad of the goal.
 */
#include "../tests/ik/panda.h"
#include "bench.h"
#include "kdl.h"
#include "math/random.h"

#include <stdlib.h>
#include <string.h>

#define TOLERANCE 1e-4f
#define LENGTH 1.32f /* of the arm, which our tolerance is a share of */

typedef struct Case {
    SinewGoal goals[2];
    double ours[PANDA_HINGES], peers[PANDA_HINGES];
    Transform joints[PANDA_JOINTS];
} Case;

typedef struct Trial {
    Transform start[PANDA_JOINTS];
    SinewLimit limits[PANDA_JOINTS];
    int count;
    Case *cases;
    SinewChain chain;
    KdlArm *arm;
} Trial;

static Matrix flange_at(const Trial *trial, const double *angles) {
    Transform joints[PANDA_JOINTS];
    memcpy(joints, trial->start, sizeof joints);
    Matrix flange = m_identity();
    for (int j = 0; j < PANDA_JOINTS; j++) {
        panda_turn(joints, trial->limits, j, j < PANDA_HINGES ? (float)angles[j] : 0);
        Matrix local = m_from_transform(&joints[j]);
        flange = m_mul(&flange, &local);
    }
    return flange;
}

static double middle_of(int j) {
    return (panda_rows[j].min + panda_rows[j].max) / 2;
}

static bool is_solved(const Trial *trial, const Case *c, const double *angles) {
    double legal[PANDA_HINGES];
    for (int j = 0; j < PANDA_HINGES; j++) {
        legal[j] = middle_of(j) + remainder(angles[j] - middle_of(j), 2 * M_PI);
        if (!(legal[j] >= panda_rows[j].min - 1e-6 && legal[j] <= panda_rows[j].max + 1e-6))
            return false;
    }
    Matrix flange = flange_at(trial, legal);
    Vec3 turn = q_to_turn(q_mul(m_rotation(&flange), q_inverse(c->goals[1].rotation)));
    return v3_distance(flange.origin, c->goals[0].position) <= TOLERANCE && v3_length(turn) <= TOLERANCE;
}

static void make_cases(Trial *trial) {
    Random random = {1};
    trial->cases = bench_allocate((size_t)trial->count, sizeof(Case));
    for (Case *c = trial->cases; c < trial->cases + trial->count; c++) {
        double angles[PANDA_HINGES];
        for (int j = 0; j < PANDA_HINGES; j++)
            angles[j] = random_between(&random, panda_rows[j].min, panda_rows[j].max);
        Matrix flange = flange_at(trial, angles);
        c->goals[0] = (SinewGoal){SINEW_GOAL_POSITION, PANDA_HINGES, flange.origin, .weight = 1};
        c->goals[1] =
            (SinewGoal){SINEW_GOAL_ROTATION, PANDA_HINGES, .rotation = m_rotation(&flange), .weight = 1};
    }
}

static void solve_ours(void *context) {
    Trial *trial = context;
    for (Case *c = trial->cases; c < trial->cases + trial->count; c++) {
        trial->chain.joints = memcpy(c->joints, trial->start, sizeof c->joints);
        trial->chain.goals = c->goals;
        sinew_chain_solve(&trial->chain, NULL, NULL);
    }
}

static double our_success(Trial *trial) {
    int solved = 0;
    for (Case *c = trial->cases; c < trial->cases + trial->count; c++) {
        for (int j = 0; j < PANDA_HINGES; j++) {
            Quat turn = q_mul(q_inverse(trial->limits[j].rest), c->joints[j].rotation);
            c->ours[j] = 2 * atan2(turn.z, turn.w);
        }
        solved += is_solved(trial, c, c->ours);
    }
    return (double)solved / trial->count;
}

#ifdef HAVE_KDL
static void solve_peers(void *context) {
    Trial *trial = context;
    for (Case *c = trial->cases; c < trial->cases + trial->count; c++) {
        for (int j = 0; j < PANDA_HINGES; j++)
            c->peers[j] = middle_of(j);
        kdl_solve(trial->arm, c->goals[0].position, c->goals[1].rotation, c->peers);
    }
}

static void time_with_peer(Bench *bench, const BenchWork *ours, Trial *trial) {
    Transform links[PANDA_JOINTS];
    for (int j = 0; j < PANDA_JOINTS; j++)
        links[j] = (Transform){trial->start[j].translation, trial->limits[j].rest, {1, 1, 1}};
    trial->arm = kdl_create(links, 0.98 * TOLERANCE);
    bench_time(bench, ours, &(BenchWork){"KDL LMA", solve_peers, NULL, trial, trial->count});
    kdl_destroy(trial->arm);
    int solved = 0;
    for (const Case *c = trial->cases; c < trial->cases + trial->count; c++)
        solved += is_solved(trial, c, c->peers);
    bench_figure(bench, "peer_success", (double)solved / trial->count);
}
#else
static void time_with_peer(Bench *bench, const BenchWork *ours, Trial *trial) {
    (void)trial;
    bench_time(bench, ours, NULL);
}
#endif

bool bench_panda(Bench *bench) {
    Trial trial = {.count = bench->quick ? 2000 : 10000};
    panda_build(trial.start, trial.limits);
    make_cases(&trial);
    size_t scratch = sinew_chain_scratch_size(PANDA_JOINTS, 2);
    trial.chain = (SinewChain){.size = sizeof(SinewChain),
                               .joint_count = PANDA_JOINTS,
                               .limits = trial.limits,
                               .goal_count = 2,
                               .restarts = 300,
                               .tolerance = 0.98f * TOLERANCE / LENGTH,
                               .scratch = bench_allocate(scratch, 1),
                               .scratch_size = scratch};
    time_with_peer(bench, &(BenchWork){NULL, solve_ours, NULL, &trial, trial.count}, &trial);
    double success = our_success(&trial);
    bench_figure(bench, "success", success);
    trial.chain.restarts = 0;
    solve_ours(&trial);
    bench_figure(bench, "success_without_restarts", our_success(&trial));
    free(trial.chain.scratch);
    free(trial.cases);
    return success >= 0.999 || bench_fail(bench, "only %.2f%% of the poses were solved", 100 * success);
}
