/* The benchmark's harness. A row is a function in a file of this folder, and a line in rows.h.
 *
 * A row sets its work up, calls bench_time once, checks what the work produced, and cleans up. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "base/error.h"

#include <stdio.h>

enum { BENCH_MOST_FIGURES = 8 };

typedef struct BenchFigure {
    const char *name;
    double value;
} BenchFigure;

typedef struct Bench {
    bool quick;     /* the whole row, set-up included, should take under 3 s */
    bool once;      /* the work runs one time, to be checked or profiled */
    int lane_width; /* for SinewFrame */
    /* CPU nanoseconds an operation. bench_time sets these; so does a row whose peer times itself. */
    double ns, peer_ns;
    const char *peer;   /* NULL when none ran */
    const char *absent; /* why the row cannot run here; it is then left out */
    char outside_peer[64];
    BenchFigure figures[BENCH_MOST_FIGURES];
    int figure_count;
    SinewError error;
} Bench;

typedef struct BenchWork {
    const char *name; /* of a peer */
    void (*run)(void *context);
    void (*prepare)(void *context); /* optional, and not timed: before every run */
    void *context;
    double operations; /* in one run */
} BenchWork;

/* Runs ours and the peer, which may be NULL, by turns, and keeps the least time of each. The time is that of
 * every thread of this process, and of the children that it has waited for. */
void bench_time(Bench *bench, const BenchWork *ours, const BenchWork *peer);
/* Reports another figure of the row, such as "success" (0 to 1) or "bytes". The name is not copied. */
void bench_figure(Bench *bench, const char *name, double value);
/* For a wrong result or a failed set-up. Returns false, for the row to return. */
bool bench_fail(Bench *bench, const char *format, ...) SN_PRINTF(2);
/* Zeroed memory for free(). Ends the program when there is none. */
void *bench_allocate(size_t count, size_t size);

/* Runs a program to its end, with these files from their starts as its streams. `input` may be NULL. */
bool bench_run_program(char *const *words, FILE *input, FILE *output);
/* Takes the row's peer from `program ROW`, which prints its nanoseconds and its name, or nothing. */
bool bench_ask_peer(Bench *bench, const char *program, const char *row);

#define ROW(name, work) bool bench_##name(Bench *bench);
#include "rows.h"
#undef ROW

#endif
