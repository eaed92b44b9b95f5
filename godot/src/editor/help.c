#include "editor/help.h"
#include "node/modifier.h"
#include "rig/resource.h"

/* XML by property. Only the main thread has any. */
static _Thread_local Var noted;

static const char *escaped(const char *text) {
    return as_text(CALL(v_text(text), "xml_escape", v_bool(true)));
}

static const char *type_in_help(Type type) {
    return type == TYPE(NIL) ? "Variant" : type_name(type);
}

static void write_methods(Var page, const char *tag, const Method *methods) {
    append(page, v_text(format("<%ss>", tag)));
    for (const Method *method = methods; method && method->name; method++) {
        if (!method->help)
            continue;
        append(page, v_text(format("<%s name=\"%s\">", tag, method->name)));
        if (method->run)
            append(page, v_text(format("<return type=\"%s\"/>",
                                       method->result.name ? type_in_help(method->result.type) : "void")));
        for (int i = 0; i < MOST_PARAMETERS && method->parameters[i].name; i++) {
            Parameter parameter = method->parameters[i];
            append(page,
                   v_text(format(
                       "<param index=\"%d\" name=\"%s\" type=\"%s\"%s/>", i, parameter.name,
                       type_in_help(parameter.type),
                       parameter.optional ? format(" default=\"%s\"", as_text(v_new(parameter.type))) : "")));
        }
        append(page, v_text(format("<description>%s</description></%s>", escaped(method->help), tag)));
    }
    append(page, v_text(format("</%ss>", tag)));
}

static Var member(const char *name, const char *type, const char *text) {
    return v_text(format("<member name=\"%s\" type=\"%s\" setter=\"\" getter=\"\">%s</member>", escaped(name),
                         type, escaped(text)));
}

static void publish(const Class *class, Var more_members) {
    Var page = v_new(TYPE(ARRAY));
    append(page, v_text(format("<?xml version=\"1.0\" encoding=\"UTF-8\"?><class name=\"%s\" inherits=\"%s\">"
                               "<brief_description>%s</brief_description><description></description>",
                               class->name, class->parent, escaped(class->help))));
    write_methods(page, "method", class->methods);
    append(page, v_text("<members>"));
    for (const Property *property = class->properties; property->name; property++)
        append(page, member(property->name,
                            property->hint == HINT_RESOURCE ? property->hint_text : type_name(property->type),
                            property->help));
    CALL(page, "append_array", more_members);
    append(page, v_text("</members>"));
    write_methods(page, "signal", class->signals);
    append(page, v_text("</class>"));
    gd.load_help(as_text(CALL(v_text("\n"), "join", page)));
}

void help_start(void) {
    if (!gd.load_help || !gd.in_editor)
        return;
    keep(&noted, v_new(TYPE(DICTIONARY)));
    publish(&rig_class, v_new(TYPE(ARRAY)));
    publish(&modifier_class, v_new(TYPE(ARRAY)));
}

void help_end(void) {
    keep(&noted, NIL);
}

void help_note(const char *property, Type type, const char *text) {
    if (!is_nil(noted))
        put(noted, property, member(property, type_name(type), text));
}

void help_publish(void) {
    if (!is_nil(noted))
        publish(&modifier_class, ask(noted, "values"));
}
