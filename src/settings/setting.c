#include "settings/setting.h"

#include "text/number.h"

#include <string.h>

int sn_setting_floats(const Setting *setting) {
    if (setting->list || setting->type > SETTING_ROTATION)
        return 0;
    return setting->type == SETTING_ROTATION ? 4 : setting->type == SETTING_VECTOR ? 3 : 1;
}

const Setting *sn_setting_named(const SettingTable *table, const char *name) {
    for (int row = 0; row < table->count; row++) {
        if (strcmp(table->rows[row].name, name) == 0)
            return &table->rows[row];
    }
    return NULL;
}

const char *sn_setting_word(const Setting *setting, int index, int *length) {
    const char *word = setting->words;
    for (; word && index > 0; index--) {
        word = strchr(word, '|');
        word = word ? word + 1 : NULL;
    }
    *length = word ? (int)strcspn(word, "|") : 0;
    return word;
}

static float word_value(const Setting *setting, int index) {
    return setting->type == SETTING_CHOICE ? (float)index : SINEW_WORD(index);
}

int sn_setting_word_index(const Setting *setting, float value) {
    int length;
    for (int index = 0; sn_setting_word(setting, index, &length); index++) {
        if (value == word_value(setting, index))
            return index;
    }
    return -1;
}

/* Says what the setting takes, and leaves the message open for what it got. */
static bool fail_expecting(const Setting *setting, SinewError *error) {
    sn_fail(error, SINEW_ERROR_INPUT, "%s must be ", setting->name);
    if (setting->type == SETTING_SWITCH) {
        sn_error_append(error, "true or false");
    } else if (setting->type != SETTING_CHOICE) {
        sn_error_append(error, "%s from %s to %s",
                        setting->type == SETTING_INTEGER  ? "a whole number"
                        : setting->type == SETTING_NUMBER ? "a number"
                                                          : "numbers",
                        sn_spell_float(setting->min).text, sn_spell_float(setting->max).text);
    }
    int length;
    const char *word;
    for (int index = 0; (word = sn_setting_word(setting, index, &length)); index++)
        sn_error_append(error, "%s\"%.*s\"", index || setting->type != SETTING_CHOICE ? " or " : "", length,
                        word);
    return false;
}

static bool in_range(const Setting *setting, float value) {
    if (sn_setting_word_index(setting, value) >= 0)
        return true;
    if (setting->type == SETTING_CHOICE || !(value >= setting->min && value <= setting->max))
        return false;
    return (setting->type != SETTING_INTEGER && setting->type != SETTING_SWITCH) ||
           value == (float)(int)value;
}

static int floats_of_one(const Setting *setting) {
    return sn_setting_floats(&(Setting){.type = setting->type});
}

bool sn_setting_check(const Setting *setting, float *values, SinewError *error) {
    for (int i = 0; i < floats_of_one(setting); i++) {
        if (!in_range(setting, values[i]))
            return fail_expecting(setting, error) ||
                   sn_error_append(error, ", not %s", sn_spell_float(values[i]).text);
    }
    if (setting->type != SETTING_ROTATION)
        return true;
    Quat rotation = {values[0], values[1], values[2], values[3]};
    if (q_dot(rotation, rotation) < 1e-12f)
        return sn_fail(error, SINEW_ERROR_INPUT, "%s is all zeros; no rotation is [0, 0, 0, 1]",
                       setting->name);
    rotation = q_unit(rotation);
    memcpy(values, &rotation, sizeof rotation);
    return true;
}

static bool read_word(const Setting *setting, const Value *value, float *out, SinewError *error) {
    int length;
    const char *word;
    for (int index = 0; (word = sn_setting_word(setting, index, &length)); index++) {
        if (strncmp(word, value->text, (size_t)length) == 0 && !value->text[length]) {
            *out = word_value(setting, index);
            return true;
        }
    }
    return fail_expecting(setting, error) || sn_error_append(error, ", not the text \"%s\"", value->text);
}

bool sn_setting_read_floats(const Setting *setting, const Value *value, float *values, SinewError *error) {
    int count = floats_of_one(setting);
    double numbers[4] = {value->number};
    if (count > 1) {
        if (!sn_value_numbers(value, numbers, count, setting->name, error))
            return false;
    } else if (value->kind == VALUE_TEXT) {
        return read_word(setting, value, values, error) || sn_value_locate(value, error);
    } else if (value->kind == VALUE_NUMBER ? setting->type == SETTING_CHOICE
                                           : value->kind != VALUE_BOOL || setting->type != SETTING_SWITCH) {
        return fail_expecting(setting, error) || sn_value_locate(value, error);
    }
    for (int i = 0; i < count; i++)
        values[i] = fabs(numbers[i]) < 1e29 ? (float)numbers[i] : numbers[i] < 0 ? -INFINITY : INFINITY;
    return sn_setting_check(setting, values, error) || sn_value_locate(value, error);
}
