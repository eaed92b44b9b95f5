/* Telling the user what is wrong. */
#include "node/modifier.h"

static const char *with_name(const Modifier *modifier, const char *message) {
    Var self = v_object(modifier->self);
    const char *name = as_text(modifier->inside && !gd.in_editor ? ask(self, "get_path") : get(self, "name"));
    return format("%s: %s", name[0] ? name : modifier_class.name, message);
}

void warn(const Modifier *modifier, const char *message) {
    gd.print_warning(with_name(modifier, message), modifier_class.name, "Sinew", 0, false);
}

bool refuse(const Modifier *modifier, const char *message) {
    gd.print_error(with_name(modifier, message), modifier_class.name, "Sinew", 0, false);
    return false;
}

static void show_in_editor(const Modifier *modifier) {
    CALL(v_object(modifier->self), "call_deferred", v_text("update_configuration_warnings"));
}

void fault_set(Modifier *modifier, Fault fault, const char *message) {
    Var *held = &modifier->faults[fault];
    if (message ? equal(*held, v_text(message)) : type_of(*held) == TYPE(NIL))
        return;
    keep(held, message ? v_text(message) : NIL);
    if (gd.in_editor)
        show_in_editor(modifier);
    else if (message)
        warn(modifier, message);
}

static Var faults_of_rig(const Modifier *modifier) {
    return modifier->blueprint ? ask(modifier->blueprint->faults, "duplicate") : v_new(TYPE(ARRAY));
}

void faults_announce_rig(const Modifier *modifier) {
    Var faults = faults_of_rig(modifier);
    for (int i = 0; i < size_of(faults) && !gd.in_editor; i++)
        warn(modifier, as_text(item(faults, i)));
    if (gd.in_editor)
        show_in_editor(modifier);
}

Var faults_list(const Modifier *modifier) {
    Var faults = faults_of_rig(modifier);
    for (int fault = 0; fault < FAULT_COUNT; fault++) {
        if (!is_nil(modifier->faults[fault]))
            append(faults, modifier->faults[fault]);
    }
    return v_convert(TYPE(PACKED_STRING_ARRAY), faults);
}
