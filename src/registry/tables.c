#include "registry/tables.h"

#include "base/suggest.h"
#include "processor/joint_limits.h"
#include "registry/gates.h"
#include "spring/collider.h"

#include <string.h>

#define PROCESSOR(name) extern const ProcessorType sn_##name##_processor;
#include "processors/list.h"
#undef PROCESSOR

/* Only this names the types, so the linker drops the code of those that it leaves out. */
static const ProcessorType *const types[] = {
#define PROCESSOR(name) &sn_##name##_processor,
#ifdef SN_LITE
#include "processors/lite_list.h"
#else
#include "processors/list.h"
#endif
#undef PROCESSOR
};

static const Setting set_rows[] = {
    {SETUP(SetSetup, name), .type = SETTING_TEXT, .required = true,
     .meaning = "What the set is switched by."},
    {LIVE(SetState, active), SWITCH(true), .main = true,
     .meaning = "Switches the set at once, with no fade."},
    {LIVE(SetState, weight), SHARE(1), .main = true, .meaning = "How much of the set's result is used."},
    {LIVE(SetState, enable_time), NUMBER(0, 0, 3600, "s"), .meaning = "How long a whole fade in takes."},
    {LIVE(SetState, disable_time), NUMBER(0, 0, 3600, "s"), .meaning = "How long a whole fade out takes."},
    {SETUP(SetSetup, enter_curve), .type = SETTING_CURVE,
     .meaning = "The shape of a fade in; linear when absent."},
    {SETUP(SetSetup, exit_curve), .type = SETTING_CURVE,
     .meaning = "The shape of a fade out; linear when absent."},
    {LIVE(SetState, lerp_weight), NUMBER(0, 0, 10000, "1/s"),
     .meaning = "How fast the final weight chases its goal; 0 is at once."},
    {SETUP(SetSetup, targets), .type = SETTING_TARGET, .list = true,
     .meaning = "The order of its targets, for handing them over by index."},
    {SETUP(SetSetup, clear_targets), SWITCH(false),
     .meaning = "Whether it drops the targets handed to it once it has faded out."},
    {SETUP(SetSetup, gates), .type = SETTING_RAW,
     .meaning = "The list of gates, each of which multiplies its weight."},
    {SETUP(SetSetup, processors), .type = SETTING_RAW, .meaning = "The list of the set's processors."},
};

const SettingTable sn_set_table = {"set", "One mechanic, switched and weighted as a whole.",
                                   TABLE_ROWS(set_rows), .setup_size = sizeof(SetSetup),
                                   .live_size = sizeof(SetState)};

static const Setting processor_rows[] = {
    {SETUP(CommonSetup, type), .type = SETTING_TEXT, .required = true,
     .meaning = "What kind of processor it is."},
    {SETUP(CommonSetup, name), .type = SETTING_TEXT, .meaning = "Its name in keys; the type when absent."},
    {LIVE(ProcessorState, active), SWITCH(true), .meaning = "Whether the processor runs."},
    {LIVE(ProcessorState, weight), SHARE(1), .main = true, .meaning = "Multiplies the weight of its set."},
    {SETUP(CommonSetup, parameter), .type = SETTING_PARAMETER,
     .meaning = "A parameter that multiplies its weight."},
    {SETUP(CommonSetup, depth), INTEGER(0, -1000000, 1000000),
     .meaning = "Within a stage, a lower depth runs first."},
    {SETUP(CommonSetup, overrides), .type = SETTING_RAW,
     .meaning = "Settings of single legs, goals or joints, by their names."},
};

const SettingTable sn_processor_table = {"processor", "What every type of processor has.",
                                         TABLE_ROWS(processor_rows), .setup_size = sizeof(CommonSetup),
                                         .live_size = sizeof(ProcessorState)};

static const SettingTable *const own_tables[] = {&sn_set_table, &sn_processor_table, &sn_limit_table,
                                                 &sn_collider_table};

const ProcessorType *sn_processor_type(int index) {
    return index >= 0 && index < SN_COUNT(types) ? types[index] : NULL;
}

const ProcessorType *sn_processor_type_named(const char *name) {
    for (int i = 0; i < SN_COUNT(types); i++) {
        if (strcmp(types[i]->settings->name, name) == 0)
            return types[i];
    }
    return NULL;
}

const ProcessorType *sn_processor_type_of(const Value *processor, SinewError *error) {
    const char *name = sn_value_get_text(processor, "type", "");
    const ProcessorType *type = sn_processor_type_named(name);
    if (type)
        return type;
#ifdef SN_LITE
    static const char *const full_types[] = {
#define PROCESSOR(name) #name,
#include "processors/list.h"
#undef PROCESSOR
    };
    for (int i = 0; i < SN_COUNT(full_types); i++) {
        if (strcmp(full_types[i], name) == 0) {
            sn_value_fail(sn_value_get(processor, "type"), error,
                          "sinew-lite.wasm has no \"%s\" processor; load sinew.wasm in its place", name);
            return NULL;
        }
    }
#endif
    Suggestion suggestion = sn_suggestion(name);
    for (int i = 0; i < SN_COUNT(types); i++)
        sn_suggestion_offer(&suggestion, types[i]->settings->name);
    if (name[0])
        sn_value_fail(sn_value_get(processor, "type"), error, "unknown processor type \"%s\"", name);
    else
        sn_value_fail(processor, error, "a processor needs a \"type\" in quotes");
    for (int i = 0; i < SN_COUNT(types) && !suggestion.best; i++)
        sn_error_append(error, i ? ", %s" : "; the types are %s", types[i]->settings->name);
    sn_suggestion_append(&suggestion, NULL, error);
    return NULL;
}

const SettingTable *sn_setting_table(int index) {
    if (index >= 0 && index < SN_COUNT(own_tables))
        return own_tables[index];
    index -= SN_COUNT(own_tables);
    const ProcessorType *type = sn_processor_type(index);
    return type ? type->settings : sn_gate_table(index - SN_COUNT(types));
}
