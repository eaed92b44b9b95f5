#include "bake/report/charts.h"

#define WIDTH 1000
#define LEFT 110 /* room for labels */
#define PLOT_WIDTH (WIDTH - LEFT - 16)
#define AXIS_HEIGHT 26

/* The two legs of a row share a hue, and differ in lightness. */
static void add_colour(Page *page, int index) {
    static const int hues[] = {178, 28, 255, 340, 95, 212, 48, 300};
    sn_page_add(page, "hsl(%d 68%% %d%%)", hues[index / 2 % SN_COUNT(hues)], index % 2 ? 62 : 40);
}

static void open_group(Page *page, const char *paint, int index, const char *name) {
    sn_page_add(page, "<g class=\"series\" %s=\"", paint);
    add_colour(page, index);
    sn_page_add(page, "\"><title>");
    sn_page_text(page, name);
    sn_page_add(page, "</title>");
}

static void open_chart(Page *page, int height, const char *label) {
    sn_page_add(page, "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">\n", WIDTH, height, label);
}

/* The least of 1, 2 or 5 times a power of ten that is at least `least`. */
static double round_step(double least) {
    double step = 1e-9;
    for (int i = 0; step < least * 0.999; i++)
        step *= i % 3 == 1 ? 2.5 : 2;
    return step;
}

static double last_time(const Record *record) {
    double time = record->frames[record->frame_count - 1].time;
    return time > 0 ? time : 1;
}

static double time_x(const Record *record, double time) {
    return LEFT + PLOT_WIDTH * time / last_time(record);
}

static void add_time_axis(Page *page, const Record *record, int bottom) {
    double step = round_step(last_time(record) / 14);
    for (int i = 0; i * step <= last_time(record) * 1.0001; i++) {
        double x = time_x(record, i * step);
        sn_page_add(
            page,
            "<path class=\"grid\" d=\"M%.1f 4V%d\"/><text class=\"middle\" x=\"%.1f\" y=\"%d\">%g s</text>\n",
            x, bottom + 4, x, bottom + 19, i * step);
    }
}

void sn_chart_legend(Page *page, const Record *record) {
    sn_page_add(page, "<ul class=\"legend\">");
    for (int leg = 0; leg < record->leg_count; leg++) {
        sn_page_add(page, "<li><i style=\"background:");
        add_colour(page, leg);
        sn_page_add(page, "\"></i>");
        sn_page_text(page, record->soles[leg].name);
        sn_page_add(page, "</li>");
    }
    sn_page_add(page, "</ul>\n");
}

/* Finds the next run of frames, from `*end` on, in which a foot touches the ground. */
static bool next_stance(const Record *record, int leg, int *start, int *end) {
    for (*start = *end; *start < record->frame_count && !record->frames[*start].feet[leg].touching;)
        ++*start;
    for (*end = *start; *end < record->frame_count && record->frames[*end].feet[leg].touching;)
        ++*end;
    return *end > *start;
}

void sn_chart_footfalls(Page *page, const Record *record) {
    int pitch = 22, bottom = 6 + pitch * record->leg_count;
    open_chart(page, bottom + AXIS_HEIGHT, "When each foot touches the ground");
    add_time_axis(page, record, bottom);
    for (int leg = 0; leg < record->leg_count; leg++) {
        sn_page_add(page, "<text class=\"end\" x=\"%d\" y=\"%d\">", LEFT - 10, 20 + pitch * leg);
        sn_page_text(page, record->soles[leg].name);
        sn_page_add(page, "</text>");
        open_group(page, "fill", leg, record->soles[leg].name);
        for (int start, end = 0; next_stance(record, leg, &start, &end);) {
            double from = time_x(record, record->frames[start].time);
            double to = time_x(record, record->frames[i_min(end, record->frame_count - 1)].time);
            sn_page_add(page, "<rect x=\"%.1f\" y=\"%d\" width=\"%.2f\" height=\"14\" rx=\"3\"/>", from,
                        9 + pitch * leg, to - from);
        }
        sn_page_add(page, "</g>\n");
    }
    sn_page_add(page, "</svg>\n");
}

/* The view from above, turned so that the walk runs from left to right. */
typedef struct Plan {
    Quat turn;
    Vec3 low, high;
    float zoom;
} Plan;

static void include_point(Plan *plan, Vec3 point) {
    Vec3 p = q_rotate(plan->turn, point);
    plan->low = v3(f_min(plan->low.x, p.x), 0, f_min(plan->low.z, p.z));
    plan->high = v3(f_max(plan->high.x, p.x), 0, f_max(plan->high.z, p.z));
}

static Plan make_plan(const Record *record) {
    Vec3 travel = v3_sub(record->frames[record->frame_count - 1].hips, record->frames[0].hips);
    Plan plan = {.turn = q_about(v3(0, 1, 0), f_atan2(travel.z, travel.x))};
    for (int i = 0; i < record->frame_count; i++)
        for (int leg = 0; leg < record->leg_count; leg++)
            include_point(&plan, record->frames[i].feet[leg].contact);
    Vec3 size = v3_sub(plan.high, plan.low);
    plan.zoom =
        1 / f_max(f_max(size.x / (WIDTH - 60), size.z / 420), record->leg_length * record->scale / 300);
    return plan;
}

static void add_plan_point(Page *page, const Plan *plan, const char *command, Vec3 point) {
    Vec3 p = q_rotate(plan->turn, point);
    sn_page_add(page, "%s%.1f %.1f", command,
                (double)(0.5f * WIDTH + (p.x - 0.5f * (plan->low.x + plan->high.x)) * plan->zoom),
                (double)(20 + (p.z - plan->low.z) * plan->zoom));
}

void sn_chart_footprints(Page *page, const Record *record) {
    Plan plan = make_plan(record);
    int bottom = 40 + (int)((plan.high.z - plan.low.z) * plan.zoom), stride = 1 + record->frame_count / 600;
    open_chart(page, bottom + AXIS_HEIGHT, "Footprints and the path of the hips, from above");
    sn_page_add(page, "<path class=\"hips\" d=\"");
    for (int i = 0; i < record->frame_count; i += stride)
        add_plan_point(page, &plan, i ? "L" : "M", record->frames[i].hips);
    sn_page_add(page, "\"/>\n");
    for (int leg = 0; leg < record->leg_count; leg++) {
        open_group(page, "stroke", leg, record->soles[leg].name);
        sn_page_add(page, "<path class=\"print\" d=\"");
        for (int start, end = 0; next_stance(record, leg, &start, &end);) {
            add_plan_point(page, &plan, "M", record->frames[start].feet[leg].contact);
            add_plan_point(page, &plan, "L", record->frames[end - 1].feet[leg].contact);
        }
        sn_page_add(page, "\"/></g>\n");
    }
    double bar = (double)(record->leg_length * record->scale * plan.zoom);
    sn_page_add(page,
                "<path class=\"ruler\" d=\"M30 %dv5h%.1fv-5\"/><text x=\"%.1f\" y=\"%d\">one leg "
                "length</text></svg>\n",
                bottom + 6, bar, 38 + bar, bottom + 13);
}

static float measure_at(const Record *record, Measure measure, int index, int frame) {
    const RecordFrame *at = &record->frames[frame];
    switch (measure) {
    case MEASURE_SLIDE:
        return at->feet[index].slide;
    case MEASURE_SINK:
        return at->feet[index].sink;
    case MEASURE_REACH:
        return at->feet[index].reach;
    case MEASURE_WEIGHT:
        return at->outcomes[index].weight;
    default:
        return at->outcomes[index].miss;
    }
}

/* Slide adds up over time; the others are drawn as they are. `so_far` carries the sum. */
static float plotted(const Record *record, Measure measure, int index, int frame, float *so_far) {
    float value = measure_at(record, measure, index, frame);
    value = isfinite(value) ? value : 0;
    return measure == MEASURE_SLIDE ? *so_far += value : value;
}

/* Where frames outnumber the chart's columns, each column shows its worst. */
static void add_line(Page *page, const Record *record, Measure measure, int index, int bottom, double zoom) {
    int stride = 1 + record->frame_count / PLOT_WIDTH;
    float so_far = 0, worst = 0;
    sn_page_add(page, "<polyline class=\"line\" points=\"");
    for (int i = 0; i < record->frame_count; i++) {
        worst = f_max(worst, plotted(record, measure, index, i, &so_far));
        if (i % stride != 0 && i != record->frame_count - 1)
            continue;
        sn_page_add(page, "%.1f,%.1f ", time_x(record, record->frames[i].time),
                    bottom - (double)worst * zoom);
        worst = 0;
    }
    sn_page_add(page, "\"/>");
}

void sn_chart_lines(Page *page, const Record *record, Measure measure, int first, int count, float limit) {
    static const char *const labels[] = {"Slide over time", "Sink over time", "Reach over time",
                                         "Weight over time", "Miss over time"};
    bool of_legs = measure < MEASURE_WEIGHT;
    float most = f_max(limit, measure == MEASURE_WEIGHT ? 1 : 1e-4f);
    for (int index = first; index < first + count; index++) {
        float so_far = 0;
        for (int i = 0; i < record->frame_count; i++)
            most = f_max(most, plotted(record, measure, index, i, &so_far));
    }
    int bottom = of_legs ? 150 : 76;
    double step = round_step((double)most / (of_legs ? 5 : 2)), zoom = (bottom - 12) / (double)most;
    open_chart(page, bottom + AXIS_HEIGHT, labels[measure]);
    add_time_axis(page, record, bottom);
    for (int i = 0; i * step <= (double)most * 1.0001; i++) {
        double y = bottom - i * step * zoom;
        sn_page_add(
            page,
            "<path class=\"grid\" d=\"M%d %.1fh%d\"/><text class=\"end\" x=\"%d\" y=\"%.1f\">%s%g</text>\n",
            LEFT, y, PLOT_WIDTH, LEFT - 10, y + 4,
            of_legs || i > 0          ? ""
            : measure == MEASURE_MISS ? "miss "
                                      : "weight ",
            i * step);
    }
    if (limit > 0)
        sn_page_add(page, "<path class=\"limit\" d=\"M%d %.1fh%d\"/>\n", LEFT, bottom - (double)limit * zoom,
                    PLOT_WIDTH);
    for (int index = first; index < first + count; index++) {
        open_group(page, "stroke", of_legs ? index : 2 * (measure == MEASURE_MISS),
                   of_legs ? record->soles[index].name : sinew_rig_name(record->rig, SINEW_PROCESSOR, index));
        add_line(page, record, measure, index, bottom, zoom);
        sn_page_add(page, "</g>\n");
    }
    sn_page_add(page, "</svg>\n");
}
