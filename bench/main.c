/* sinew-bench: chooses the rows, runs them and prints their figures. */
#include "bench.h"

#include "base/memory.h"
#include "base/suggest.h"
#include "math/widths.h"

#include <stdio.h>
#include <string.h>

typedef struct Row {
    const char *name, *work;
    bool (*run)(Bench *bench);
} Row;

static const Row rows[] = {
#define ROW(name, work) {#name, work, bench_##name},
#include "rows.h"
#undef ROW
};

typedef struct Options {
    bool json, quick, once, help, some_chosen, chosen[SN_COUNT(rows)];
    int lane_width;
    const char *peer;
} Options;

static void print_help(void) {
    puts("Usage: sinew-bench [--json] [--quick] [--once] [--lanes N] [--peer PROGRAM] [ROW]...\n\n"
         "Times Sinew beside its peers: CPU time on one core, the least of several runs.\n\n"
         "  --json     print one object with a member for each row: ns, peer_ns and the row's own figures\n"
         "  --quick    fewer runs\n"
         "  --once     one run, for a profiler\n"
         "  --lanes N  update characters with at most 1, 4, 8 (AVX2) or 16 (AVX-512) lanes\n"
         "  --peer PROGRAM\n"
         "             after each row that has no peer, run PROGRAM ROW. It prints the nanoseconds that it\n"
         "             takes for that work and then its name, or nothing\n"
         "  ROW        a row's name, or a first word such as \"ground\" for all of its rows\n\nRows:");
    for (int i = 0; i < SN_COUNT(rows); i++)
        printf("  %-18s %s\n", rows[i].name, rows[i].work);
}

static bool choose_rows(Options *options, const char *word) {
    size_t length = strlen(word);
    bool found = false;
    Suggestion suggestion = sn_suggestion(word);
    for (int i = 0; i < SN_COUNT(rows); i++) {
        const char *name = rows[i].name;
        if (strcmp(name, word) == 0 || (strcspn(name, "_") == length && strncmp(name, word, length) == 0))
            options->some_chosen = options->chosen[i] = found = true;
        sn_suggestion_offer(&suggestion, name);
    }
    if (!found) {
        SinewError error;
        sn_fail(&error, SINEW_ERROR_INPUT, "there is no row or option \"%s\"", word);
        sn_suggestion_append(&suggestion, "--help lists them", &error);
        fprintf(stderr, "sinew-bench: %s\n", error.message);
    }
    return found;
}

static bool read_value(Options *options, const char *option, const char *value) {
    if (value && strcmp(option, "--peer") == 0) {
        options->peer = value;
        return true;
    }
    static const char *const widths[] = {"1", "4", "8", "16"};
    for (int i = 0; i < SN_COUNT(widths) && value; i++) {
        if (strcmp(value, widths[i]) == 0) {
            options->lane_width = i ? 2 << i : 1;
            return true;
        }
    }
    fprintf(stderr, "sinew-bench: %s needs %s\n", option,
            strcmp(option, "--peer") == 0 ? "a program" : "1, 4, 8 or 16");
    return false;
}

static bool read_options(Options *options, int count, char **words) {
    for (int i = 1; i < count; i++) {
        const char *word = words[i];
        if (strcmp(word, "--lanes") == 0 || strcmp(word, "--peer") == 0) {
            if (!read_value(options, word, words[++i]))
                return false;
        } else if (strcmp(word, "--once") == 0)
            options->once = true;
        else if (strcmp(word, "--json") == 0)
            options->json = true;
        else if (strcmp(word, "--quick") == 0)
            options->quick = true;
        else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
            options->help = true;
        else if (!choose_rows(options, word))
            return false;
    }
    return true;
}

static void print_json(const Row *row, const Bench *bench, bool first) {
    printf("%s\n  \"%s\": {\"ns\": %.6g", first ? "" : ",", row->name, bench->ns);
    if (bench->peer)
        printf(", \"peer\": \"%s\", \"peer_ns\": %.6g", bench->peer, bench->peer_ns);
    for (int i = 0; i < bench->figure_count; i++)
        printf(", \"%s\": %.9g", bench->figures[i].name, bench->figures[i].value);
    putchar('}');
}

static void print_time(double ns) {
    static const char *const units[] = {"ns", "us", "ms", "s "};
    int unit = 0;
    for (; ns >= 999.5 && unit < SN_COUNT(units) - 1; unit++)
        ns /= 1000;
    printf("%7.*f %s", ns < 10 ? 2 : ns < 100, ns, units[unit]);
}

static void print_line(const Row *row, const Bench *bench) {
    printf("%-18s", row->name);
    print_time(bench->ns);
    if (bench->peer) {
        print_time(bench->peer_ns);
        printf("%8.2fx  %s", bench->peer_ns / bench->ns, bench->peer);
    }
    putchar('\n');
    for (int i = 0; i < bench->figure_count; i++)
        printf("  %-16s%10.9g\n", bench->figures[i].name, bench->figures[i].value);
}

static bool run_rows(const Options *options) {
    bool all_right = true, first = true;
    for (int i = 0; i < SN_COUNT(rows); i++) {
        if (options->some_chosen && !options->chosen[i])
            continue;
        Bench bench = {.quick = options->quick, .once = options->once, .lane_width = options->lane_width};
        if (!rows[i].run(&bench) || bench.error.status != SINEW_OK ||
            (options->peer && !bench.peer && !bench_ask_peer(&bench, options->peer, rows[i].name))) {
            fprintf(stderr, "sinew-bench: %s: %s\n", rows[i].name, bench.error.message);
            all_right = false;
            continue;
        }
        if (bench.absent) {
            fprintf(stderr, "sinew-bench: %s is left out: %s\n", rows[i].name, bench.absent);
            continue;
        }
        if (options->json)
            print_json(&rows[i], &bench, first);
        else
            print_line(&rows[i], &bench);
        first = false;
        fflush(stdout);
    }
    return all_right;
}

int main(int count, char **words) {
    Options options = {.lane_width = SN_MAX_WIDTH};
    if (!read_options(&options, count, words))
        return 2;
    if (options.help) {
        print_help();
        return 0;
    }
    options.lane_width = sn_width_for(options.lane_width, sn_widest_width());
    if (options.json)
        putchar('{');
    else
        printf(
            "Sinew %s at %d lanes. CPU time of one operation; the ratio is the peer's time over Sinew's.\n\n"
            "%-18s%10s%10s%9s\n",
            sinew_version(), options.lane_width, "row", "Sinew", "peer", "ratio");
    bool all_right = run_rows(&options);
    if (options.json)
        puts("\n}");
    return all_right && fflush(stdout) == 0 ? 0 : 1;
}
