/* Every form is made from sinew_settings_describe, so that they all say what front ends are told. */
#include "base/suggest.h"
#include "cli/command.h"
#include "cli/schema.h"

#include <sinew/rig.h>
#include <string.h>

#define JSON_STYLE (JSON_INDENT(2) | JSON_REAL_PRECISION(7))

typedef struct Phrase {
    char text[400];
    size_t length;
} Phrase;

static void say(Phrase *phrase, const char *format, ...) SN_PRINTF(2);
static void say(Phrase *phrase, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase->text + phrase->length, sizeof phrase->text - phrase->length, format, arguments);
    va_end(arguments);
    phrase->length = strlen(phrase->text);
}

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool flag_of(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static void say_value(Phrase *phrase, const json_t *value) {
    if (json_is_number(value))
        say(phrase, "%g", json_number_value(value));
    else if (json_is_boolean(value))
        say(phrase, "%s", json_is_true(value) ? "true" : "false");
    else if (!json_is_array(value))
        say(phrase, "%s", json_is_string(value) ? json_string_value(value) : "none");
    for (size_t i = 0; i < json_array_size(value); i++)
        say(phrase, "%s%g", i ? "," : "", json_number_value(json_array_get(value, i)));
}

static Phrase default_of(const json_t *setting) {
    Phrase phrase = {0};
    if (flag_of(setting, "required"))
        say(&phrase, "required");
    else
        say_value(&phrase, json_object_get(setting, "default"));
    return phrase;
}

static Phrase range_of(const json_t *setting) {
    Phrase phrase = {0};
    const json_t *min = json_object_get(setting, "min"), *words = json_object_get(setting, "words");
    double low = json_number_value(min), high = json_number_value(json_object_get(setting, "max"));
    const char *type = text_of(setting, "type");
    say(&phrase, "%s", flag_of(setting, "list") ? "list: " : "");
    if (min && high < 1e9)
        say(&phrase, "%g to %g", low, high);
    else if (min && low > -1e9)
        say(&phrase, "%g or more", low);
    else if (strcmp(type, "choice") != 0)
        say(&phrase, "%s", strcmp(type, "other") == 0 ? "see meaning" : type);
    for (size_t i = 0; i < json_array_size(words); i++)
        say(&phrase, "%s%s", phrase.length ? ", " : "", json_string_value(json_array_get(words, i)));
    return phrase;
}

static const char *change_of(const json_t *setting) {
    if (flag_of(setting, "part_only"))
        return "live, parts only";
    return flag_of(setting, "per_part") ? "live, per part" : flag_of(setting, "live") ? "live" : "structural";
}

static void print_cell(const char *text) {
    putchar(' ');
    for (; *text; text++)
        printf("%s%c", strchr("|<*", *text) ? "\\" : "", *text);
    fputs(" |", stdout);
}

static void print_rows(const json_t *table, const char *prefix, bool markdown) {
    const json_t *rows = json_object_get(table, "settings");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *setting = json_array_get(rows, i);
        Phrase name = {0}, initial = default_of(setting), range = range_of(setting);
        const char *unit = text_of(setting, "unit"), *meaning = text_of(setting, "meaning");
        say(&name, "%s%s", prefix, text_of(setting, "name"));
        if (markdown) {
            printf("| `%s` |", name.text);
            const char *cells[] = {initial.text, range.text, unit, change_of(setting), meaning};
            for (int cell = 0; cell < SN_COUNT(cells); cell++)
                print_cell(cells[cell]);
            putchar('\n');
        } else {
            printf("  %s = %s  (%s%s%s; %s)\n      %s\n", name.text, initial.text, range.text,
                   *unit ? "; " : "", unit, change_of(setting), meaning);
        }
        say(&name, flag_of(setting, "list") ? "[]." : ".");
        print_rows(json_object_get(setting, "table"), name.text, markdown);
    }
}

static void print_tables(const json_t *tables, bool markdown) {
    if (markdown)
        puts("# Settings\n\n<!-- Written by `sinew settings --markdown`. Edit the tables in the source, not "
             "this page. -->\n\n"
             "A *live* setting can be keyed in a shot and changed while a character runs; a *structural* one "
             "needs a new rig.\n"
             "A leg, goal or joint can override one that is *per part*.\n");
    for (size_t i = 0; i < json_array_size(tables); i++) {
        const json_t *table = json_array_get(tables, i);
        printf(markdown ? "%s## %s\n\n%s\n\n" : "%s%s: %s\n", i ? "\n" : "", text_of(table, "name"),
               text_of(table, "summary"));
        if (markdown)
            puts("| Setting | Default | Takes | Unit | Kind | Meaning |\n|---|---|---|---|---|---|");
        print_rows(table, "", markdown);
    }
}

/* Leaves only the table of that name. */
static bool narrow(json_t *tables, const char *name, SinewError *error) {
    Suggestion suggestion = sn_suggestion(name);
    for (size_t i = 0; i < json_array_size(tables); i++) {
        json_t *table = json_array_get(tables, i);
        if (strcmp(text_of(table, "name"), name) == 0) {
            json_incref(table);
            json_array_clear(tables);
            return json_array_append_new(tables, table) == 0 || sn_fail_memory(error);
        }
        sn_suggestion_offer(&suggestion, text_of(table, "name"));
    }
    sn_fail(error, SINEW_ERROR_INPUT, "there is no type \"%s\"", name);
    for (size_t i = 0; i < json_array_size(tables) && !suggestion.best; i++)
        sn_error_append(error, i ? ", %s" : "; the types are %s", text_of(json_array_get(tables, i), "name"));
    return sn_suggestion_append(&suggestion, NULL, error);
}

static bool print_schema(const char *kind, SinewError *error) {
    bool rig = strcmp(kind, "rig") == 0;
    if (!rig && strcmp(kind, "shot") != 0)
        return sn_fail(error, SINEW_ERROR_INPUT, "there is no schema for \"%s\"; choose rig or shot", kind);
    json_t *schema = rig ? sn_rig_schema() : sn_shot_schema();
    if (!schema)
        return sn_fail_memory(error);
    json_dumpf(schema, stdout, JSON_STYLE);
    putchar('\n');
    json_decref(schema);
    return true;
}

static bool run(const Arguments *arguments, SinewError *error) {
    if (sn_option(arguments, "schema"))
        return print_schema(sn_option(arguments, "schema"), error);
    size_t size = sinew_settings_describe(NULL, 0) + 1;
    char *text = SN_NEW(arguments->arena, char, size);
    json_t *tables = text ? json_loadb(text, sinew_settings_describe(text, size), 0, NULL) : NULL;
    if (!tables)
        return sn_fail_memory(error);
    bool found = !arguments->operand || narrow(tables, arguments->operand, error);
    if (found && sn_option(arguments, "json")) {
        json_dumpf(tables, stdout, JSON_STYLE);
        putchar('\n');
    } else if (found) {
        print_tables(tables, sn_option(arguments, "markdown") != NULL);
    }
    json_decref(tables);
    return found;
}

const Command sn_settings_command = {
    .name = "settings",
    .operand = "[TYPE]",
    .summary = "list each setting's default, range, unit and meaning",
    .details = "TYPE is a type of processor, such as walker, or another part of a rig, such as set.",
    .options = (const Option[]){{"json", NULL, "print JSON, for editors and scripts"},
                                {"markdown", NULL, "print the reference page"},
                                {"schema", "rig|shot", "print the JSON Schema of that kind of file"},
                                {0}},
    .examples = "sinew settings walker\nsinew settings --schema rig > rig.schema.json",
    .run = run};
