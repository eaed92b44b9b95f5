#include "cli/schema.h"

#include "bake/shot/shot.h"
#include "registry/gates.h"
#include "registry/tables.h"
#include "settings/curve.h"

#include <string.h>

#define DRAFT "http://json-schema.org/draft-07/schema#"

static json_t *typed(const char *type) {
    return json_pack("{ss}", "type", type);
}

static json_t *list_of(json_t *items) {
    return json_pack("{ssso}", "type", "array", "items", items);
}

static json_t *map_of(json_t *members) {
    return json_pack("{ssso}", "type", "object", "additionalProperties", members);
}

static json_t *either(json_t *a, json_t *b) {
    return json_pack("{s[oo]}", "anyOf", a, b);
}

static json_t *numbers(int count) {
    return json_pack("{sssosisi}", "type", "array", "items", typed("number"), "minItems", count, "maxItems",
                     count);
}

static json_t *with(json_t *schema, const char *key, json_t *value) {
    if (json_object_set_new(schema, key, value) == 0)
        return schema;
    json_decref(schema);
    return NULL;
}

static json_t *described(const char *description, json_t *schema) {
    return with(schema, "description", json_string(description ? description : ""));
}

/* An object that has no other keys, but for the "$schema" that any may have. */
static json_t *closed(json_t *properties, json_t *required) {
    return json_pack("{sssososb}", "type", "object", "properties",
                     with(properties, "$schema", typed("string")), "required", required,
                     "additionalProperties", 0);
}

static json_t *words_schema(const char *words) {
    Setting worded = {.words = words};
    json_t *list = json_array();
    int length;
    const char *word;
    for (int index = 0; (word = sn_setting_word(&worded, index, &length)); index++)
        json_array_append_new(list, json_stringn(word, (size_t)length));
    return json_pack("{so}", "enum", list);
}

static json_t *table_schema(const SettingTable *table, const SettingTable *owner);

static json_t *item_schema(const Setting *setting, const SettingTable *owner) {
    switch (setting->type) {
    case SETTING_NUMBER:
    case SETTING_INTEGER: {
        json_t *range = json_pack("{sssfsf}", "type", setting->type == SETTING_NUMBER ? "number" : "integer",
                                  "minimum", (double)setting->min, "maximum", (double)setting->max);
        return setting->words ? either(range, words_schema(setting->words)) : range;
    }
    case SETTING_SWITCH:
        return json_pack("{s[bbii]}", "enum", 1, 0, 0, 1);
    case SETTING_CHOICE:
        return words_schema(setting->words);
    case SETTING_VECTOR:
        return numbers(3);
    case SETTING_ROTATION:
        return numbers(4);
    case SETTING_TARGET:
        return either(typed("string"),
                      closed(json_pack("{so}", "joint", typed("string")), json_pack("[s]", "joint")));
    case SETTING_CURVE:
        return either(words_schema(SN_CURVE_WORDS), typed("array"));
    case SETTING_OBJECT:
        return setting->table->short_form ? either(typed("string"), table_schema(setting->table, NULL))
                                          : table_schema(setting->table, setting->has_parts ? owner : NULL);
    case SETTING_RAW:
        return json_object();
    default:
        return typed("string");
    }
}

static void add_rows(json_t *properties, json_t *required, const SettingTable *table, bool of_part) {
    for (const Setting *setting = table->rows; setting < table->rows + table->count; setting++) {
        if (of_part ? setting->home < HOME_PART : setting->home == HOME_PART_ONLY)
            continue;
        json_t *item = item_schema(setting, table);
        json_object_set_new(properties, setting->name,
                            described(setting->meaning, setting->list ? list_of(item) : item));
        if (!of_part && setting->required && !setting->initial_name)
            json_array_append_new(required, json_string(setting->name));
    }
}

/* The objects of a list with parts may also hold the part settings of the list's `owner`. */
static json_t *table_schema(const SettingTable *table, const SettingTable *owner) {
    json_t *properties = json_object(), *required = json_array();
    if (table)
        add_rows(properties, required, table, false);
    if (owner)
        add_rows(properties, required, owner, true);
    return closed(properties, required);
}

/* An object that is one of several types, each added by add_type. */
static json_t *one_of_types(void) {
    return json_pack("{sss{s{s[]}}s[s]s[]}", "type", "object", "properties", "type", "enum", "required",
                     "type", "allOf");
}

/* Choosing by "if" lets an editor report the one wrong key, rather than that no type fits. */
static void add_type(json_t *choice, const char *name, size_t length, json_t *schema) {
    json_t *names = json_object_get(json_object_get(json_object_get(choice, "properties"), "type"), "enum");
    json_array_append_new(names, json_stringn(name, length));
    json_array_append_new(json_object_get(choice, "allOf"),
                          json_pack("{s{s{s{ss%}}s[s]}so}", "if", "properties", "type", "const", name, length,
                                    "required", "type", "then", schema));
}

static json_t *processor_schema(void) {
    json_t *choice = one_of_types();
    for (int index = 0; sn_processor_type(index); index++) {
        const SettingTable *table = sn_processor_type(index)->settings;
        json_t *properties = json_object(), *required = json_array();
        add_rows(properties, required, &sn_processor_table, false);
        add_rows(properties, required, table, false);
        json_object_update_new(json_object_get(properties, "overrides"), map_of(table_schema(NULL, table)));
        add_type(choice, table->name, strlen(table->name),
                 described(table->summary, closed(properties, required)));
    }
    return choice;
}

static json_t *gate_schema(void) {
    json_t *choice = one_of_types();
    const SettingTable *table;
    for (int index = 0; (table = sn_gate_table(index)); index++)
        add_type(choice, table->name, strlen(table->name) - strlen("_gate"),
                 described(table->summary, table_schema(table, NULL)));
    return choice;
}

static json_t *named_table_schema(const char *name) {
    for (int index = 0; sn_setting_table(index); index++) {
        if (strcmp(sn_setting_table(index)->name, name) == 0)
            return table_schema(sn_setting_table(index), NULL);
    }
    return typed("object");
}

static json_t *version_schema(void) {
    return described("The version of the file format.", json_pack("{si}", "const", 1));
}

static json_t *rig_body(void) {
    json_t *set = table_schema(&sn_set_table, NULL);
    json_object_update_new(json_object_get(json_object_get(set, "properties"), "processors"),
                           list_of(processor_schema()));
    json_object_update_new(json_object_get(json_object_get(set, "properties"), "gates"),
                           list_of(gate_schema()));
    return closed(
        json_pack(
            "{sosososososo}", "version", version_schema(), "soles",
            described("Points of the feet in model space at rest, by the joint that carries them.",
                      map_of(list_of(numbers(3)))),
            "tags", described("Portable names, and the joints that they stand for.", map_of(typed("string"))),
            "limits", described("How far joints may turn, by joint.", map_of(named_table_schema("limit"))),
            "colliders",
            described("Shapes that springs keep out of.", list_of(named_table_schema("collider"))), "sets",
            described("What the character can do.", list_of(set))),
        json_pack("[s]", "version"));
}

static json_t *titled(const char *title, json_t *body) {
    json_t *schema = json_pack("{ssss}", "$schema", DRAFT, "title", title);
    if (json_object_update_new(schema, body) == 0)
        return schema;
    json_decref(schema);
    return NULL;
}

json_t *sn_rig_schema(void) {
    return titled("Sinew rig", rig_body());
}

static json_t *keys_of(json_t *fields) {
    return list_of(
        closed(with(fields, "time", described("Seconds.", typed("number"))), json_pack("[s]", "time")));
}

static json_t *place_fields(void) {
    return json_pack("{soso}", "position", numbers(3), "rotation",
                     described("A quaternion [x, y, z, w].", numbers(4)));
}

static json_t *positive(void) {
    return json_pack("{sssi}", "type", "number", "exclusiveMinimum", 0);
}

static json_t *axis_schema(void) {
    return json_pack("{ssss}", "type", "string", "pattern", "^[+-]?[XYZxyz]$");
}

static json_t *handover_schema(void) {
    return either(typed("null"), closed(place_fields(), json_pack("[s]", "position")));
}

static json_t *action_fields(void) {
    json_t *names = either(typed("string"), list_of(typed("string")));
    return json_pack("{sOsOsosososo}", "enable", names, "disable", names, "sets", names, "instant",
                     typed("boolean"), "clear_targets", typed("boolean"), "targets",
                     either(map_of(handover_schema()), list_of(handover_schema())));
}

static json_t *behaviour_schema(void) {
    json_t *fields = action_fields();
    json_object_update_new(fields, json_pack("{sosososososo}", "state", typed("string"), "on",
                                             words_schema("enter|exit|time|curve"), "from", typed("number"),
                                             "to", typed("number"), "parameter", typed("string"), "curve",
                                             either(words_schema(SN_CURVE_WORDS), typed("array"))));
    return closed(fields, json_pack("[s]", "state"));
}

static json_t *seconds_schema(const char *meaning) {
    return described(meaning, json_pack("{sssi}", "type", "number", "minimum", 0));
}

static json_t *waypoint_schema(void) {
    return closed(json_pack("{sososo}", "position", numbers(3), "time", seconds_schema("When to be there."),
                            "pause", seconds_schema("Seconds to stand there.")),
                  json_pack("[s]", "position"));
}

static json_t *footfall_schema(void) {
    return closed(json_pack("{sososo}", "leg", typed("string"), "time", seconds_schema("Seconds."),
                            "position", numbers(3)),
                  json_pack("[sss]", "leg", "time", "position"));
}

json_t *sn_shot_schema(void) {
    const struct {
        const char *key, *meaning;
        json_t *schema;
    } members[] = {
        {"model", "The character's file, relative to the shot.", typed("string")},
        {"rig", "A rig file, or the rig itself.", either(typed("string"), rig_body())},
        {"clip", "The clip to play in a loop: its name, or #0.", typed("string")},
        {"styles", "The walker's styles, as in a rig. One may also be a file.",
         list_of(either(typed("string"), typed("object")))},
        {"styles_from", "Other files whose clips the styles may name, retargeted by tags.",
         list_of(typed("string"))},
        {"clip_from", "Another file to take the clip from, retargeted by tags.", typed("string")},
        {"clip_up", "Which way is up in that file.", axis_schema()},
        {"ground", "The ground's file.", typed("string")},
        {"name", "The animation's name.", json_pack("{sssi}", "type", "string", "minLength", 1)},
        {"tolerance", "How far a joint may stray for the sake of fewer keys, in model units.",
         json_pack("{sssi}", "type", "number", "minimum", 0)},
        {"duration", "Seconds.", json_pack("{sssi}", "type", "number", "minimum", 0)},
        {"fps", "Frames a second.",
         json_pack("{sssisi}", "type", "number", "minimum", 1, "maximum", SN_MAX_FPS)},
        {"root", "Keys that place the whole model.", keys_of(with(place_fields(), "scale", positive()))},
        {"targets", "Keys in world space, by target.", map_of(keys_of(place_fields()))},
        {"parameters", "Keys, by parameter.",
         map_of(keys_of(json_pack("{s{s[sss]}}", "value", "type", "number", "boolean", "string")))},
        {"library", "A file of sets to add to the rig.", typed("string")},
        {"events", "Switches of sets, and targets handed to them.", keys_of(action_fields())},
        {"behaviours", "Actions and curves that follow the states.", list_of(behaviour_schema())},
        {"states", "The animation states that behaviours follow; the clip when absent.",
         keys_of(json_pack("{s{s[ss]}so}", "state", "type", "string", "null", "length", positive()))},
        {"aims", "Directions in world space, by target.",
         map_of(keys_of(json_pack("{so}", "direction", numbers(3))))},
        {"hits", "Blows for a hit_reaction: a joint, and the speed given to it in world space.",
         keys_of(json_pack("{soso}", "joint", typed("string"), "impulse", numbers(3)))},
        {"weight", "Keys of the global weight.", keys_of(json_pack("{so}", "value", typed("number")))},
        {"settings", "Keys, by live setting.", map_of(keys_of(json_pack("{s{}}", "value")))},
        {"path", "Points for a walker to follow, or \"auto\".",
         either(list_of(either(numbers(3), waypoint_schema())), typed("string"))},
        {"footfalls", "Where a leg's sole stands at a time, in world space.", list_of(footfall_schema())},
        {"speed", "Along the path, in units a second.", either(positive(), words_schema("auto"))},
        {"walker", "Which walker follows the path, when the rig has several.", typed("string")},
        {"forward", "The way that the model faces.", axis_schema()},
        {"up", "Which way is up in the ground's file.", axis_schema()},
        {"ground_nodes", "The nodes of that file that count, such as Terrain,Road*,!*Tree*.",
         typed("string")},
        {"avatar_springs", "Whether a VRM avatar keeps its own springs and constraints under a rig.",
         typed("boolean")},
        {"with_ground", "Whether the output gets the ground too.", typed("boolean")}};
    json_t *properties = json_pack("{so}", "version", version_schema());
    for (int i = 0; i < SN_COUNT(members); i++)
        properties = with(properties, members[i].key, described(members[i].meaning, members[i].schema));
    for (const char *const *key = sn_shot_keys; *key; key++) {
        if (!json_object_get(properties, *key))
            properties = with(properties, *key, json_object());
    }
    return titled("Sinew shot", closed(properties, json_pack("[s]", "model")));
}
