#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum { FEWEST_TURNS = 3 };
#define QUICK_ROW_NS 0.8e9
#define FULL_ROW_NS 4e9
/* Long enough that the clock's cost, and the caches that the other side left cold, do not show. */
#define SHORTEST_TURN_NS 5e6

static double timeval_ns(struct timeval time) {
    return 1e9 * (double)time.tv_sec + 1e3 * (double)time.tv_usec;
}

static double cpu_ns(void) {
    struct rusage children;
    struct timespec own;
    getrusage(RUSAGE_CHILDREN, &children);
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
    return 1e9 * (double)own.tv_sec + (double)own.tv_nsec + timeval_ns(children.ru_utime) +
           timeval_ns(children.ru_stime);
}

/* Nanoseconds an operation. Short runs are repeated, in doubling numbers between readings of the clock. */
static double take_turn(const BenchWork *work, bool once) {
    double spent = 0, runs = 0;
    for (long repeats = 1; runs == 0 || (!once && spent < SHORTEST_TURN_NS);
         repeats *= work->prepare ? 1 : 2) {
        if (work->prepare)
            work->prepare(work->context);
        double start = cpu_ns();
        for (long i = 0; i < repeats; i++)
            work->run(work->context);
        spent += cpu_ns() - start;
        runs += (double)repeats;
    }
    return spent / (runs * work->operations);
}

void bench_time(Bench *bench, const BenchWork *ours, const BenchWork *peer) {
    double end = cpu_ns() + (bench->quick ? QUICK_ROW_NS : FULL_ROW_NS);
    bench->ns = HUGE_VAL;
    if (peer) {
        bench->peer = peer->name;
        bench->peer_ns = HUGE_VAL;
    }
    for (int turn = 0; bench->once ? turn < 1 : turn < FEWEST_TURNS || cpu_ns() < end; turn++) {
        bench->ns = fmin(bench->ns, take_turn(ours, bench->once));
        if (peer)
            bench->peer_ns = fmin(bench->peer_ns, take_turn(peer, bench->once));
    }
}

void bench_figure(Bench *bench, const char *name, double value) {
    if (bench->figure_count == BENCH_MOST_FIGURES || !isfinite(value))
        bench_fail(bench, "the figure \"%s\" is not finite, or is one too many", name);
    else
        bench->figures[bench->figure_count++] = (BenchFigure){name, value};
}

bool bench_fail(Bench *bench, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sn_fail_list(&bench->error, SINEW_ERROR_INPUT, format, arguments);
    va_end(arguments);
    return false;
}

void *bench_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        fputs("sinew-bench: out of memory\n", stderr);
        exit(1);
    }
    return memory;
}
