/* Compiling a rig past its faults, to report on every processor. */
#include "compile/compile.h"

#include <string.h>

bool sn_tolerate(SinewRig *rig, Faults *faults, const char *subject, const SinewError *error) {
    if (!faults || error->status == SINEW_ERROR_MEMORY || faults->count == 2 * SINEW_MAX_PROCESSORS)
        return false;
    Fault *items = sn_arena_grow(&rig->arena, faults->items, (size_t)faults->count, sizeof *items);
    const char *message = sn_arena_text(&rig->arena, error->message, strlen(error->message));
    if (!items || !message || !subject)
        return false;
    faults->items = items;
    items[faults->count++] = (Fault){subject, message, rig->processor_count};
    return true;
}

static void append_joints(const SinewRig *rig, const IntList *joints, SinewError *text) {
    JointLabel label;
    int shown = joints->count <= 4 ? joints->count : 3;
    for (int i = 0; i < shown; i++)
        sn_error_append(text, i ? ", %s" : " moves %s",
                        sn_joint_label(rig->skeleton, joints->items[i], &label));
    if (shown < joints->count)
        sn_error_append(text, " and %d more", joints->count - shown);
}

static bool is_about(const char *warning, const Processor *processor) {
    size_t length = strlen(processor->key);
    return strncmp(warning, processor->key, length) == 0 &&
           (warning[length] == ':' || warning[length] == ' ');
}

static bool names_member(const char *cycle, const char *key) {
    size_t length = strlen(key);
    for (const char *at = strstr(cycle, key); at; at = strstr(at + 1, key)) {
        if (at > cycle && at[-1] == ' ' && (at[length] == ',' || at[length] == ';'))
            return true;
    }
    return false;
}

static void report_processor(const SinewRig *rig, const Processor *processor, const char *cycle,
                             SinewReport *report, void *context) {
    SinewVerdict verdict = SINEW_SOUND;
    SinewError text;
    if (cycle && names_member(cycle, processor->key)) {
        report(context, processor->key, SINEW_BROKEN, cycle);
        return;
    }
    sn_fail(&text, SINEW_OK, "%s", processor->type->settings->name);
    append_joints(rig, &processor->writes, &text);
    for (int i = 0; i < processor->needed_targets.count; i++)
        sn_error_append(&text, i ? ", \"%s\"" : "; needs target \"%s\"",
                        rig->targets.names[processor->needed_targets.items[i]]);
    for (int i = 0; i < rig->warnings.count; i++) {
        const char *warning = rig->warnings.names[i];
        if (!is_about(warning, processor))
            continue;
        warning += strlen(processor->key);
        sn_error_append(&text, "; %s", warning + strspn(warning, ": "));
        verdict = SINEW_DOUBTFUL;
    }
    report(context, processor->key, verdict, text.message);
}

static void report_all(const SinewRig *rig, const Faults *faults, SinewReport *report, void *context) {
    int fault = 0;
    bool cycle_told = !faults->cycle;
    for (int id = 0; id <= rig->processor_count; id++) {
        for (; fault < faults->count && faults->items[fault].place == id; fault++)
            report(context, faults->items[fault].subject, SINEW_BROKEN, faults->items[fault].message);
        if (id == rig->processor_count)
            break;
        report_processor(rig, &rig->processors[id], faults->cycle, report, context);
        cycle_told = cycle_told || names_member(faults->cycle, rig->processors[id].key);
    }
    if (!cycle_told)
        report(context, "rig", SINEW_BROKEN, faults->cycle);
    for (int i = 0; i < rig->warnings.count; i++) {
        bool told = false;
        for (int id = 0; id < rig->processor_count; id++)
            told |= is_about(rig->warnings.names[i], &rig->processors[id]);
        if (!told)
            report(context, "rig", SINEW_DOUBTFUL, rig->warnings.names[i]);
    }
}

bool sinew_builder_verify(const SinewBuilder *builder, const SinewSkeleton *skeleton, SinewReport *report,
                          void *context, SinewError *error) {
    Faults faults = {0};
    SinewError last = {0};
    SinewRig *rig = sn_compile(builder, skeleton, &faults, &last);
    if (!rig)
        return sn_fail(error, last.status ? last.status : SINEW_ERROR_MEMORY, "%s", last.message);
    if (report)
        report_all(rig, &faults, report, context);
    const char *first = faults.count > 0 ? faults.items[0].message : faults.cycle;
    bool sound = !first || sn_fail(error, SINEW_ERROR_INPUT, "%s", first);
    sinew_rig_destroy(rig);
    return sound;
}
