#include "bake/report/report.h"

#include "bake/report/charts.h"
#include "bake/report/verdict.h"

#include <string.h>

static const char style[] =
    ":root{color-scheme:light dark;--page:#f4f2ed;--card:#fff;--ink:#1b2433;--soft:#626c7c;--rule:#e6e4de;"
    "--good:#0d7f72;--poor:#c2410c}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#11151d;--card:#1a202b;--ink:#e8ebf0;--soft:#97a1b2;"
    "--rule:#2a3240;--good:#4fd1bd;--poor:#fb923c}}\n"
    "body{margin:0 auto;padding:32px 20px;max-width:1060px;background:var(--page);color:var(--ink);"
    "font:15px/1.5 system-ui,sans-serif}\n"
    "h1{margin:0;font-size:30px;letter-spacing:-.02em;overflow-wrap:anywhere}\n"
    "h2{margin:0;font-size:17px}h3{margin:16px 0 2px;font:600 14px ui-monospace,monospace}\n"
    "p{margin:2px 0 12px;color:var(--soft)}\n"
    "section,.figures div{background:var(--card);border:1px solid var(--rule);border-radius:12px}\n"
    "section{margin:14px 0;padding:18px 20px;overflow-x:auto}\n"
    ".figures{display:grid;grid-template-columns:repeat(auto-fit,minmax(140px,1fr));gap:12px;margin:18px 0 "
    "0}\n"
    ".figures div{padding:12px 16px}dt,small{color:var(--soft);font-size:13px}dd{margin:0}\n"
    "dd b{display:block;font-size:26px;font-variant-numeric:tabular-nums}\n"
    ".good b{color:var(--good)}.poor b{color:var(--poor)}\n"
    ".legend{display:flex;flex-wrap:wrap;gap:4px 16px;margin:6px 0 "
    "0;padding:0;list-style:none;font-size:13px}\n"
    ".legend i{display:inline-block;width:10px;height:10px;margin-right:6px;border-radius:50%}\n"
    "svg{display:block;width:100%;min-width:640px}text{fill:var(--soft);font-size:12px}\n"
    ".middle{text-anchor:middle}.end{text-anchor:end}path,polyline{fill:none}\n"
    ".grid{stroke:var(--rule)}.ruler{stroke:var(--soft)}.limit{stroke:var(--poor);stroke-dasharray:5 4}\n"
    ".hips{stroke:var(--soft);stroke-width:1.5;stroke-dasharray:2 "
    "4}.print{stroke-width:7;stroke-linecap:round}\n"
    ".line{stroke-width:1.4;stroke-linejoin:round}\n"
    "svg:has(.series:hover) .series:not(:hover){opacity:.15}\n";

/* A page that is passed on should not tell where its author keeps files. */
static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void add_head(Page *page, const Record *record, const char *model, const char *ground) {
    sn_page_add(page, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                      "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
                      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
                      "'unsafe-inline'\">\n<title>");
    sn_page_text(page, file_name(model));
    sn_page_add(page, " - Sinew</title>\n<style>\n%s</style>\n<h1>", style);
    sn_page_text(page, file_name(model));
    sn_page_add(page, "</h1>\n<p>%d frames over %.2f seconds", record->frame_count,
                record->frames[record->frame_count - 1].time);
    if (ground) {
        sn_page_add(page, " on ");
        sn_page_text(page, file_name(ground));
    }
    sn_page_add(page, ", baked by Sinew %s.</p>\n", sinew_version());
}

static void add_judged(Page *page, const char *name, double value, double limit) {
    sn_page_add(page, "<div class=\"%s\"><dt>%s<dd><b>%.4f</b><small>%s %.3g</small></div>\n",
                value <= limit ? "good" : "poor", name, value, value <= limit ? "good: up to" : "poor: over",
                limit);
}

static void add_figures(Page *page, const Verdict *verdict, const Record *record) {
    const WalkSummary *summary = &verdict->walk;
    sn_page_add(page,
                "<dl class=\"figures\">\n<div><dt>Legs<dd><b>%d</b><small>%.3g units long</small></div>\n",
                record->leg_count, (double)record->leg_length);
    sn_page_add(page, "<div><dt>Travel<dd><b>%.1f</b><small>leg lengths</small></div>\n", summary->travel);
    sn_page_add(page, "<div><dt>Steps<dd><b>%d</b><small>of all feet</small></div>\n", summary->steps);
    add_judged(page, "Slide", summary->slide, SN_GOOD_SLIDE);
    add_judged(page, "Sink", summary->sink, SN_GOOD_SINK);
    add_judged(page, "Worst sink", summary->worst_sink, SN_GOOD_WORST_SINK);
    static const char *const names[FAULT_COUNT] = {[FAULT_HOVER] = "Hover, seconds",
                                                   [FAULT_CROUCH] = "Crouch",
                                                   [FAULT_POP] = "Pop, degrees",
                                                   [FAULT_BODY_SINK] = "Body sink"};
    for (Fault fault = FAULT_HOVER; fault < FAULT_COUNT; fault++)
        add_judged(page, names[fault], verdict->findings[fault].value, verdict->findings[fault].limit);
    sn_page_add(page, "</dl>\n");
}

static void open_section(Page *page, const char *title, const char *meaning) {
    sn_page_add(page, "<section><h2>%s</h2><p>%s</p>\n", title, meaning);
}

static void add_legs_over_time(Page *page, const Record *record, Measure measure, float limit) {
    sn_chart_lines(page, record, measure, 0, record->leg_count, limit);
    sn_page_add(page, "</section>\n");
}

static void add_walk(Page *page, const Record *record, const Verdict *verdict) {
    add_figures(page, verdict, record);
    open_section(page, "Footfalls",
                 "A bar is the time that a sole's skin is within 0.01 leg lengths of the ground.");
    sn_chart_footfalls(page, record);
    sn_page_add(page, "</section>\n");
    open_section(page, "Footprints",
                 "From above, walking left to right. The dotted line is the hips; a streak is a foot that "
                 "rolled or slid.");
    sn_chart_footprints(page, record);
    sn_chart_legend(page, record);
    sn_page_add(page, "</section>\n");
    open_section(page, "Slide",
                 "How far each foot has moved while touching the ground, in leg lengths. The dashed line is "
                 "the aim for the whole walk.");
    add_legs_over_time(page, record, MEASURE_SLIDE,
                       (float)SN_GOOD_SLIDE * f_max((float)verdict->walk.travel, 1));
    open_section(page, "Sink",
                 "How deep each sole is in the ground, in leg lengths. The dashed line is the aim.");
    add_legs_over_time(page, record, MEASURE_SINK, (float)SN_GOOD_SINK);
    open_section(
        page, "Reach",
        "From hip to foot, as a share of the straight leg. At the dashed line the leg has no bend left.");
    add_legs_over_time(page, record, MEASURE_REACH, 1);
}

static void add_processors(Page *page, const Record *record) {
    open_section(page, "Processors",
                 record->processor_count == 0
                     ? "The rig has none."
                     : "The weight that each ran with, and how far from its goal it ended, in model units.");
    for (int processor = 0; processor < record->processor_count; processor++) {
        sn_page_add(page, "<h3>");
        sn_page_text(page, sinew_rig_name(record->rig, SINEW_PROCESSOR, processor));
        sn_page_add(page, "</h3>\n");
        sn_chart_lines(page, record, MEASURE_WEIGHT, processor, 1, 0);
        sn_chart_lines(page, record, MEASURE_MISS, processor, 1, 0);
    }
    sn_page_add(page, "</section>\n");
}

static void add_warning(Page *page, const char *text, int *count) {
    sn_page_add(page, "%s<li>", (*count)++ ? "" : "<section><h2>Warnings</h2><ul>\n");
    sn_page_text(page, text);
    sn_page_add(page, "</li>\n");
}

static void add_warnings(Page *page, const Record *record, const Verdict *verdict) {
    int count = 0;
    char text[SN_WARNING_SIZE];
    for (int i = 0; sinew_rig_warning(record->rig, i); i++)
        add_warning(page, sinew_rig_warning(record->rig, i), &count);
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
        if (sn_describe_fault(record, verdict, fault, text))
            add_warning(page, text, &count);
    }
    if (count > 0)
        sn_page_add(page, "</ul></section>\n");
}

bool sn_report_write(Page *page, const Record *record, const char *model, const char *ground,
                     SinewError *error) {
    add_head(page, record, model, ground);
    Verdict verdict = sn_judge_walk(record);
    add_warnings(page, record, &verdict);
    if (record->leg_count > 0)
        add_walk(page, record, &verdict);
    add_processors(page, record);
    sn_page_add(page, "</html>\n");
    return !page->failed || sn_fail_memory(error);
}
