/* The settings tables as JSON, for editors and front ends. */
#include "registry/tables.h"
#include "settings/curve.h"
#include "text/number.h"
#include "text/write.h"

#include <string.h>

static void write_key(Writer *writer, const char *key) {
    sn_write(writer, ",\"");
    sn_write(writer, key);
    sn_write(writer, "\":");
}

static void write_text(Writer *writer, const char *key, const char *text) {
    write_key(writer, key);
    sn_write_quoted(writer, text ? text : "", text ? strlen(text) : 0);
}

static void write_flag(Writer *writer, const char *key, bool flag) {
    write_key(writer, key);
    sn_write(writer, flag ? "true" : "false");
}

static void write_default(Writer *writer, const Setting *setting) {
    int count = sn_setting_floats(setting), length;
    int word = count ? sn_setting_word_index(setting, setting->initial[0]) : -1;
    write_key(writer, "default");
    if (word >= 0) {
        const char *text = sn_setting_word(setting, word, &length);
        sn_write_quoted(writer, text, (size_t)length);
    } else if (setting->initial_name) {
        sn_write_quoted(writer, setting->initial_name, strlen(setting->initial_name));
    } else if (count == 0 || setting->type == SETTING_SWITCH) {
        sn_write(writer, count == 0 ? "null" : setting->initial[0] != 0 ? "true" : "false");
    } else {
        for (int i = 0; i < count; i++) {
            sn_write(writer, i ? "," : count > 1 ? "[" : "");
            sn_write(writer, sn_spell_float(setting->initial[i]).text);
        }
        sn_write(writer, count > 1 ? "]" : "");
    }
}

static void write_words(Writer *writer, const Setting *setting) {
    Setting worded = {.words = setting->type == SETTING_CURVE ? SN_CURVE_WORDS : setting->words};
    write_key(writer, "words");
    sn_write(writer, "[");
    int length;
    const char *word;
    for (int index = 0; (word = sn_setting_word(&worded, index, &length)); index++) {
        sn_write(writer, index ? "," : "");
        sn_write_quoted(writer, word, (size_t)length);
    }
    sn_write(writer, "]");
}

static void write_table(Writer *writer, const SettingTable *table);

static void write_setting(Writer *writer, const Setting *setting) {
    static const char *const types[] = {"number",   "integer", "switch", "choice", "vector",
                                        "rotation", "text",    "joint",  "target", "parameter",
                                        "curve",    "object",  "other"};
    sn_write(writer, "{\"name\":");
    sn_write_quoted(writer, setting->name, strlen(setting->name));
    write_text(writer, "type", types[setting->type]);
    write_text(writer, "unit", setting->unit);
    if (setting->type == SETTING_NUMBER || setting->type == SETTING_INTEGER) {
        write_key(writer, "min");
        sn_write(writer, sn_spell_float(setting->min).text);
        write_key(writer, "max");
        sn_write(writer, sn_spell_float(setting->max).text);
    }
    write_default(writer, setting);
    write_words(writer, setting);
    write_flag(writer, "list", setting->list);
    write_flag(writer, "required", setting->required && !setting->initial_name);
    write_flag(writer, "live", setting->home != HOME_SETUP);
    write_flag(writer, "per_part", setting->home >= HOME_PART);
    write_flag(writer, "part_only", setting->home == HOME_PART_ONLY);
    write_flag(writer, "main", setting->main);
    write_text(writer, "meaning", setting->meaning);
    if (setting->table) {
        write_flag(writer, "has_parts", setting->has_parts);
        write_key(writer, "table");
        write_table(writer, setting->table);
    }
    sn_write(writer, "}");
}

static bool is_processor_type(const SettingTable *table) {
    for (int index = 0; sn_processor_type(index); index++) {
        if (sn_processor_type(index)->settings == table)
            return true;
    }
    return false;
}

static void write_table(Writer *writer, const SettingTable *table) {
    sn_write(writer, "{\"name\":");
    sn_write_quoted(writer, table->name, strlen(table->name));
    write_text(writer, "summary", table->summary);
    write_flag(writer, "processor", is_processor_type(table));
    write_key(writer, "settings");
    for (int row = 0; row < table->count; row++) {
        sn_write(writer, row ? ",\n" : "[\n");
        write_setting(writer, &table->rows[row]);
    }
    sn_write(writer, table->count ? "]}" : "[]}");
}

size_t sinew_settings_describe(char *buffer, size_t capacity) {
    Writer writer = sn_writer(buffer, capacity);
    for (int index = 0; sn_setting_table(index); index++) {
        sn_write(&writer, index ? ",\n" : "[");
        write_table(&writer, sn_setting_table(index));
    }
    sn_write(&writer, "]\n");
    return writer.length;
}
