#include "cli/baking.h"

#include "bake/bake.h"
#include "bake/report/report.h"
#include "bake/report/verdict.h"
#include "bake/styles.h"
#include "cli/terminal.h"
#include "io/atomic.h"
#include "io/files.h"
#include "processor/compiled.h"
#include "text/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool sn_put_text(Value *shot, const char *key, const char *text, Arena *arena, SinewError *error) {
    return !text || sn_value_put(shot, key, sn_value_text(arena, text)) || sn_fail_memory(error);
}

bool sn_put_number(Value *shot, const char *key, const Arguments *arguments, SinewError *error) {
    const char *text = sn_option(arguments, key);
    if (!sn_put_text(shot, key, text, arguments->arena, error))
        return false;
    if (!text || strcmp(text, "auto") == 0)
        return true;
    Value *value = sn_value_get(shot, key);
    value->kind = VALUE_NUMBER;
    return (sn_read_number(text, &value->number) == strlen(text) && isfinite(value->number)) ||
           sn_fail(error, SINEW_ERROR_INPUT,
                   "--%s %s: this is not a finite number; give one above 0, such as 1.5 or 30", key, text);
}

static bool put_list(Value *shot, const char *key, const char *option, const Arguments *arguments,
                     SinewError *error) {
    for (const GivenOption *given = arguments->given; given < arguments->given + arguments->count; given++) {
        if (strcmp(given->option->name, option) != 0)
            continue;
        Value *list = sn_value_get(shot, key);
        if (!sn_value_append(list ? list
                                  : sn_value_put(shot, key, sn_value_new(arguments->arena, VALUE_LIST)),
                             sn_value_text(arguments->arena, given->value)))
            return sn_fail_memory(error);
    }
    return true;
}

bool sn_put_character(Value *shot, const Arguments *arguments, SinewError *error) {
    Arena *arena = arguments->arena;
    if (sn_option(arguments, "avatar-springs") &&
        !sn_value_put(shot, "avatar_springs", sn_value_bool(arena, true)))
        return sn_fail_memory(error);
    return sn_put_text(shot, "forward", sn_option(arguments, "forward"), arena, error) &&
           sn_put_text(shot, "rig", sn_option(arguments, "rig"), arena, error) &&
           sn_put_text(shot, "clip_up", sn_option(arguments, "clip-up"), arena, error) &&
           put_list(shot, "styles", "style", arguments, error) &&
           put_list(shot, "styles_from", "style-from", arguments, error) &&
           sn_put_number(shot, "fps", arguments, error);
}

static bool read_overrides(const Arguments *arguments, Override *overrides, int *count, SinewError *error) {
    for (const GivenOption *given = arguments->given; given < arguments->given + arguments->count; given++) {
        if (strcmp(given->option->name, "set") != 0)
            continue;
        const char *equals = strchr(given->value, '=');
        if (!equals || equals == given->value)
            return sn_fail(error, SINEW_ERROR_INPUT, "--set %s: write it as KEY=VALUE, such as weight=0.5",
                           given->value);
        const char *key = sn_arena_text(arguments->arena, given->value, (size_t)(equals - given->value));
        if (!key)
            return sn_fail_memory(error);
        overrides[(*count)++] = (Override){key, equals + 1};
    }
    return true;
}

static bool check_spares(const char *path, const char *const *inputs, int count, SinewError *error) {
    for (int i = 0; i < count; i++) {
        if (inputs[i] && sn_same_file(path, inputs[i]))
            return sn_fail(error, SINEW_ERROR_INPUT, "writing %s would overwrite %s; choose another name",
                           path, inputs[i]);
    }
    return sn_check_writable(path, error);
}

/* Finding out before the work spares the wait, and spares a model written without its report. The output may
 * replace the model, all of which it keeps, and no other input. */
static bool check_outputs(const Shot *shot, const Arguments *arguments, SinewError *error) {
    const char *output = sn_option(arguments, "output"), *report = sn_option(arguments, "report");
    const char *files[] = {shot->ground, shot->rig_path, shot->tree->source, shot->library, shot->clip_from,
                           shot->model,  output};
    for (int i = 0; i < shot->style_file_count; i++) {
        if (!check_spares(output, &shot->style_files[i].path, 1, error) ||
            (report && !check_spares(report, &shot->style_files[i].path, 1, error)))
            return false;
    }
    return sn_check_output_name(output, error) && check_spares(output, files, SN_COUNT(files) - 2, error) &&
           (!report || check_spares(report, files, SN_COUNT(files), error));
}

static bool spare_companions(const Scene *scene, const char *path, SinewError *error) {
    return !path || (sn_spare_companions(scene->model, path, error) &&
                     sn_spare_companions(scene->ground_model, path, error) &&
                     sn_spare_companions(scene->clip_model, path, error));
}

static bool write_report(const Bake *bake, const char *path, SinewError *error) {
    Page page = {0};
    const Shot *shot = bake->scene->shot;
    bool written = sn_report_write(&page, &bake->record, shot->model, shot->ground, error) &&
                   sn_write_file(path, page.text, page.length, error);
    free(page.text);
    return written;
}

static void warn_of_faults(const Record *record, const Verdict *verdict) {
    char text[SN_WARNING_SIZE];
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
        if (sn_describe_fault(record, verdict, fault, text))
            sn_warn(text);
    }
}

static void print_summary(const Record *record, const char *output, const char *report) {
    Verdict verdict = sn_judge_walk(record);
    warn_of_faults(record, &verdict);
    fputs("Wrote ", stdout);
    sn_print_text(stdout, output);
    if (report) {
        fputs(" and ", stdout);
        sn_print_text(stdout, report);
    }
    printf(": %d frame%s, %.2f s\n", record->frame_count, record->frame_count == 1 ? "" : "s",
           record->frames[record->frame_count - 1].time);
    if (record->leg_count == 0)
        return;
    WalkSummary walk = verdict.walk;
    printf("%d legs, %d steps over %.1f leg lengths, slide %.4f, sink %.4f (worst %.4f)", record->leg_count,
           walk.steps, walk.travel, walk.slide, walk.sink, walk.worst_sink);
    /* Scripts read the four decimals above, so these are whole numbers. */
    const Finding *worst = verdict.findings;
    printf(", hover %.0f ms, crouch %.0f%%, pop %.0f degrees, body sink %.0f%%\n",
           1000 * worst[FAULT_HOVER].value, 100 * worst[FAULT_CROUCH].value, worst[FAULT_POP].value,
           100 * worst[FAULT_BODY_SINK].value);
}

void sn_mention_unused_cycle(const Scene *scene) {
    if (sn_has_unused_cycle(scene))
        puts("This model has cycles of its own: add --style auto to walk as they do.");
}

static bool bake_scene(Scene *scene, const Arguments *arguments, SinewError *error) {
    const char *output = sn_option(arguments, "output"), *report = sn_option(arguments, "report");
    Progress progress = sn_progress_begin();
    Bake bake = {
        .scene = scene, .keep_outcomes = report != NULL, .progress = sn_progress_show, .context = &progress};
    bool baked = sn_bake_run(&bake, error);
    sn_progress_end(&progress);
    sn_hold_interrupts(true);
    baked = baked && sn_bake_save(&bake, output, error) && (!report || write_report(&bake, report, error));
    sn_hold_interrupts(false);
    if (baked && scene->shot->walks)
        sn_mention_unused_cycle(scene);
    if (baked)
        print_summary(&bake.record, output, report);
    sn_bake_end(&bake);
    return baked;
}

static bool read_output_options(Shot *shot, const Arguments *arguments, SinewError *error) {
    Value *given = sn_value_new(arguments->arena, VALUE_OBJECT);
    return (given || sn_fail_memory(error)) &&
           sn_put_text(given, "name", sn_option(arguments, "name"), arguments->arena, error) &&
           sn_put_number(given, "tolerance", arguments, error) && sn_shot_read_output(shot, given, error);
}

bool sn_run_scene(Shot *shot, const Arguments *arguments, SceneWork *work, SinewError *error) {
    Override *overrides = SN_NEW(arguments->arena, Override, arguments->count);
    int count = 0;
    if (!overrides)
        return sn_fail_memory(error);
    if (!read_output_options(shot, arguments, error) ||
        !read_overrides(arguments, overrides, &count, error) || !check_outputs(shot, arguments, error))
        return false;
    Scene scene = {.shot = shot,
                   .arena = arguments->arena,
                   .options = sn_model_options(arguments),
                   .override_count = count,
                   .overrides = overrides};
    bool opened = sn_scene_open(&scene, error);
    for (int i = 0; scene.rig && sinew_rig_warning(scene.rig, i); i++)
        sn_warn(sinew_rig_warning(scene.rig, i));
    if (scene.rig && scene.walker >= 0 && scene.rig->anatomy.too_many_legs)
        sn_warn(scene.rig->anatomy.too_many_legs);
    bool baked = opened && spare_companions(&scene, sn_option(arguments, "output"), error) &&
                 spare_companions(&scene, sn_option(arguments, "report"), error) &&
                 work(&scene, arguments, error);
    sn_scene_close(&scene);
    return baked;
}

bool sn_run_shot(Shot *shot, const Arguments *arguments, SinewError *error) {
    return sn_run_scene(shot, arguments, bake_scene, error);
}
