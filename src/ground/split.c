#include "ground/split.h"

enum { BINS = 8 };

/* An item's bin on an axis is (low + high - start) * scale. */
typedef struct Binning {
    float start[BOUNDS_AXES], scale[BOUNDS_AXES];
} Binning;

typedef struct Bins {
    Bounds bounds[BINS];
    int counts[BINS];
} Bins;

/* The bins of `axis` below `bin` go first. No cut has bin 0. */
typedef struct Cut {
    int axis, bin;
    double cost;
} Cut;

BuildRun sn_build_run(BuildItem *items, int count) {
    Bounds bounds = bounds_empty();
    for (int i = 0; i < count; i++)
        bounds_add(&bounds, &items[i].bounds);
    return (BuildRun){bounds, items, count};
}

static Binning binning_of(const Bounds *bounds) {
    Binning binning;
    for (int axis = 0; axis < BOUNDS_AXES; axis++) {
        float span = axis == BOUNDS_SIZE_AXIS ? bounds_longest(bounds) : bounds_extent(bounds, axis);
        binning.start[axis] = 2 * bounds->low[axis];
        binning.scale[axis] = span > SN_TINY ? 0.4999f * BINS / span : 0;
    }
    return binning;
}

SN_INLINE int bin_of(const Binning *binning, const Bounds *item, int axis) {
    return (int)((item->low[axis] + item->high[axis] - binning->start[axis]) * binning->scale[axis]);
}

static void fill_bins(const BuildRun *run, Binning binning, Bins bins[BOUNDS_AXES]) {
    for (int axis = 0; axis < BOUNDS_AXES; axis++) {
        for (int bin = 0; bin < BINS; bin++) {
            bins[axis].bounds[bin] = bounds_empty();
            bins[axis].counts[bin] = 0;
        }
    }
    for (int i = 0; i < run->count; i++) {
        Bounds item = run->items[i].bounds;
        int places[BOUNDS_AXES];
        for (int axis = 0; axis < BOUNDS_AXES; axis++)
            places[axis] = bin_of(&binning, &item, axis);
        for (int axis = 0; axis < BOUNDS_AXES; axis++) {
            bounds_add(&bins[axis].bounds[places[axis]], &item);
            bins[axis].counts[places[axis]]++;
        }
    }
}

static void find_cheaper_cut(const Bins *bins, int axis, int count, int fewest, Cut *best) {
    float area_from[BINS];
    Bounds above = bounds_empty(), below = bounds_empty();
    for (int bin = BINS - 1; bin > 0; bin--) {
        bounds_add(&above, &bins->bounds[bin]);
        area_from[bin] = bounds_area(&above);
    }
    int before = 0;
    for (int bin = 1; bin < BINS; bin++) {
        bounds_add(&below, &bins->bounds[bin - 1]);
        before += bins->counts[bin - 1];
        if (before < fewest || count - before < fewest)
            continue;
        double cost = (double)bounds_area(&below) * before + (double)area_from[bin] * (count - before);
        if (cost < best->cost)
            *best = (Cut){axis, bin, cost};
    }
}

static void partition(const BuildRun *run, const Binning *binning, Cut cut) {
    BuildItem *low = run->items, *high = run->items + run->count - 1;
    for (;;) {
        /* Neither side is empty, so each scan stops within the run. */
        while (bin_of(binning, &low->bounds, cut.axis) < cut.bin)
            low++;
        while (bin_of(binning, &high->bounds, cut.axis) >= cut.bin)
            high--;
        if (low > high)
            return;
        BuildItem swapped = *low;
        *low++ = *high;
        *high-- = swapped;
    }
}

static BuildRun run_of_bins(BuildItem *items, const Bins *bins, int from, int to) {
    BuildRun run = {bounds_empty(), items, 0};
    for (int bin = from; bin < to; bin++) {
        bounds_add(&run.bounds, &bins->bounds[bin]);
        run.count += bins->counts[bin];
    }
    return run;
}

void sn_build_split(BuildRun run, int fewest, BuildRun *first, BuildRun *second) {
    Binning binning = binning_of(&run.bounds);
    Bins bins[BOUNDS_AXES];
    fill_bins(&run, binning, bins);
    Cut cut = {.cost = DBL_MAX};
    for (int axis = 0; axis < BOUNDS_AXES; axis++)
        find_cheaper_cut(&bins[axis], axis, run.count, fewest, &cut);
    if (cut.bin == 0) {
        *first = sn_build_run(run.items, run.count / 2);
        *second = sn_build_run(run.items + first->count, run.count - first->count);
        return;
    }
    partition(&run, &binning, cut);
    *first = run_of_bins(run.items, &bins[cut.axis], 0, cut.bin);
    *second = run_of_bins(run.items + first->count, &bins[cut.axis], cut.bin, BINS);
}
