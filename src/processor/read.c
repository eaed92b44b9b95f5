#include "processor/read.h"

#include "base/suggest.h"
#include "processor/names.h"
#include "processor/processor.h"
#include "settings/curve.h"

#include <string.h>

/* The rows of a table whose homes lie in a range. */
typedef struct KeySource {
    const SettingTable *table;
    SettingHome first, last;
} KeySource;

static bool offers(KeySource source, const Setting *setting) {
    return setting && setting->home >= source.first && setting->home <= source.last;
}

static bool has_key(KeySource source, const char *key) {
    return source.table && offers(source, sn_setting_named(source.table, key));
}

static void suggest_keys(KeySource source, Suggestion *suggestion) {
    for (int row = 0; source.table && row < source.table->count; row++) {
        if (offers(source, &source.table->rows[row]))
            sn_suggestion_offer(suggestion, source.table->rows[row].name);
    }
}

static bool check_keys(const Value *object, KeySource main, KeySource other, SinewError *error) {
    if (!sn_value_expect(object, VALUE_OBJECT, main.table->name, error))
        return false;
    SN_EACH (member, object) {
        if (has_key(main, member->key) || has_key(other, member->key) || strcmp(member->key, "$schema") == 0)
            continue;
        if (sn_setting_named(main.table, member->key))
            return sn_value_fail(member, error, "\"%s\" is a setting of %s", member->key,
                                 main.first == HOME_PART ? "the whole processor, not of one part"
                                                         : "each part, not of the whole processor");
        Suggestion suggestion = sn_suggestion(member->key);
        suggest_keys(main, &suggestion);
        suggest_keys(other, &suggestion);
        sn_value_fail(member, error, "unknown key \"%s\"", member->key);
        if (!suggestion.best)
            return sn_error_append(error, "; `sinew settings %s` lists the keys", main.table->name);
        return sn_suggestion_append(&suggestion, NULL, error);
    }
    return true;
}

bool sn_check_keys(const Value *object, const SettingTable *table, const SettingTable *other,
                   SinewError *error) {
    return check_keys(object, (KeySource){table, HOME_SETUP, HOME_PART},
                      (KeySource){other, HOME_SETUP, HOME_PART}, error);
}

bool sn_check_part_keys(const Value *object, const SettingTable *table, const SettingTable *own,
                        SinewError *error) {
    return check_keys(object, (KeySource){table, HOME_PART, HOME_PART_ONLY},
                      (KeySource){own, HOME_SETUP, HOME_SETUP}, error);
}

static size_t member_size(const Setting *setting) {
    switch (setting->type) {
    case SETTING_TEXT:
    case SETTING_RAW:
        return sizeof(void *);
    case SETTING_JOINT:
    case SETTING_PARAMETER:
        return sizeof(int);
    case SETTING_TARGET:
        return sizeof(TargetRef);
    case SETTING_CURVE:
        return sizeof(Curve);
    case SETTING_OBJECT:
        return setting->table->setup_size;
    default:
        return sizeof(float) * (size_t)sn_setting_floats(&(Setting){.type = setting->type});
    }
}

static bool expect_name(const Reader *reader, const Setting *setting, const Value *value) {
    return sn_value_expect(value, VALUE_TEXT, setting->name, reader->error) &&
           (value->text[0] || sn_value_fail(value, reader->error, "%s is empty", setting->name));
}

static bool read_joint(const Reader *reader, const Setting *setting, const Value *value, int *joint) {
    if (value->kind == VALUE_NUMBER)
        return sn_value_fail(value, reader->error, "%s must be a joint in quotes, such as \"#%s\"",
                             setting->name, value->text);
    if (!expect_name(reader, setting, value))
        return false;
    *joint = sn_find_joint(reader->rig, value->text, reader->error);
    return *joint >= 0 || sn_error_prefix(reader->error, "%s", setting->name) ||
           sn_value_locate(value, reader->error);
}

static bool read_name(const Reader *reader, const Setting *setting, const Value *value, NameList *names,
                      int *id) {
    if (!expect_name(reader, setting, value))
        return false;
    *id = sn_intern_name(names, value->text, &reader->rig->arena, reader->error);
    return *id >= 0;
}

static bool read_target(const Reader *reader, const Setting *setting, const Value *value, TargetRef *target) {
    Arena *arena = &reader->rig->arena;
    *target = (TargetRef){-1, -1};
    if (value->kind != VALUE_OBJECT)
        return read_name(reader, setting, value, &reader->rig->targets, &target->target);
    const Value *joint = sn_value_get(value, "joint");
    if (!sn_value_check_keys(value, (const char *const[]){"joint", NULL}, reader->error))
        return false;
    if (!joint)
        return sn_value_fail(value, reader->error, "%s must be a name or {\"joint\": NAME}", setting->name);
    return read_joint(reader, setting, joint, &target->joint) &&
           (!reader->processor ||
            sn_int_list_add(&reader->processor->reads, target->joint, arena, reader->error));
}

static bool read_object(const Reader *reader, const Setting *setting, const Value *value, void *member) {
    Value object = {VALUE_OBJECT, value->line, value->source}, first = *value;
    if (value->kind == VALUE_TEXT && setting->table->short_form) {
        first.next = NULL;
        sn_value_put(&object, setting->table->rows[0].name, &first);
        value = &object;
    }
    if (!sn_value_expect(value, VALUE_OBJECT, setting->table->name, reader->error))
        return false;
    bool known = setting->has_parts ? sn_check_part_keys(value, reader->processor->type->settings,
                                                         setting->table, reader->error)
                                    : sn_check_keys(value, setting->table, NULL, reader->error);
    return known && sn_read_settings(reader, setting->table, value, member, NULL);
}

static bool read_one(const Reader *reader, const Setting *setting, const Value *value, void *member) {
    Arena *arena = &reader->rig->arena;
    switch (setting->type) {
    case SETTING_TEXT:
        if (!expect_name(reader, setting, value))
            return false;
        *(const char **)member = sn_arena_text(arena, value->text, strlen(value->text));
        return *(const char **)member || sn_fail_memory(reader->error);
    case SETTING_JOINT:
        return read_joint(reader, setting, value, member);
    case SETTING_TARGET:
        return read_target(reader, setting, value, member);
    case SETTING_PARAMETER:
        return read_name(reader, setting, value, &reader->rig->parameters, member);
    case SETTING_CURVE:
        return sn_curve_read(member, value, setting->name, arena, reader->error);
    case SETTING_OBJECT:
        return read_object(reader, setting, value, member);
    case SETTING_RAW:
        *(const Value **)member = value;
        return true;
    default:
        return sn_setting_read_floats(setting, value, member, reader->error);
    }
}

/* A lone name or object stands for a list of one. */
static bool read_list(const Reader *reader, const Setting *setting, const Value *value, SettingList *list) {
    Arena *arena = &reader->rig->arena;
    bool lone = value->kind != VALUE_LIST;
    size_t size = member_size(setting), count = lone ? 1 : (size_t)value->count;
    if (count > SINEW_MAX_JOINTS) {
        sn_fail(reader->error, SINEW_ERROR_LIMIT, "%s has more than %d items", setting->name,
                SINEW_MAX_JOINTS);
        return sn_value_locate(value, reader->error);
    }
    *list = (SettingList){(int)count, true, sn_arena_allocate(arena, count, size)};
    list->sources = SN_NEW(arena, const Value *, count);
    if (!list->items || !list->sources)
        return sn_fail_memory(reader->error);
    const Value *item = lone ? value : value->first;
    for (size_t i = 0; i < count; i++, item = item->next) {
        list->sources[i] = item;
        if (!read_one(reader, setting, item, (char *)list->items + i * size))
            return false;
    }
    return true;
}

static bool set_default(const Reader *reader, const Setting *setting, void *member) {
    if (setting->list) {
        *(SettingList *)member = (SettingList){0};
    } else if (setting->initial_name) {
        return read_one(reader, setting, &(Value){.kind = VALUE_TEXT, .text = setting->initial_name}, member);
    } else if (sn_setting_floats(setting)) {
        memcpy(member, setting->initial, member_size(setting));
    } else if (setting->type == SETTING_OBJECT) {
        return sn_read_settings(reader, setting->table, NULL, member, NULL);
    } else {
        bool ids = setting->type >= SETTING_JOINT && setting->type <= SETTING_PARAMETER;
        memset(member, ids ? -1 : 0, member_size(setting));
    }
    return true;
}

static const Value *given_value(const Value *object, const Setting *setting) {
    const Value *value = sn_value_get(object, setting->name);
    return value && value->kind != VALUE_NULL ? value : NULL;
}

/* Only a processor's own targets hold it back: one in a list, such as a goal's, leaves the others working. */
static bool note_needed_target(const Reader *reader, const SettingTable *table, const Setting *setting,
                               const TargetRef *target) {
    Processor *processor = reader->processor;
    if (setting->type != SETTING_TARGET || !setting->required || setting->list || !processor ||
        table != processor->type->settings || target->target < 0)
        return true;
    return sn_int_list_add(&processor->needed_targets, target->target, &reader->rig->arena, reader->error);
}

bool sn_read_settings(const Reader *reader, const SettingTable *table, const Value *object, void *setup,
                      void *live) {
    for (const Setting *setting = table->rows; setting < table->rows + table->count; setting++) {
        void *member = (char *)(setting->home == HOME_SETUP ? setup : live) + setting->offset;
        const Value *value = setting->home == HOME_PART_ONLY ? NULL : given_value(object, setting);
        if (object && !value && setting->required && !setting->initial_name)
            return sn_value_fail(object, reader->error, "\"%s\" is missing from this %s. %s", setting->name,
                                 table->name, setting->meaning);
        bool read = !value          ? set_default(reader, setting, member)
                    : setting->list ? read_list(reader, setting, value, member)
                                    : read_one(reader, setting, value, member);
        if (!read || !note_needed_target(reader, table, setting, member))
            return false;
    }
    return true;
}

bool sn_read_part(const SettingTable *table, const Value *object, Part *part, SinewError *error) {
    for (const Setting *setting = table->rows; setting < table->rows + table->count; setting++) {
        const Value *value = setting->home >= HOME_PART ? given_value(object, setting) : NULL;
        if (!value)
            continue;
        if (!sn_setting_read_floats(setting, value, (float *)((char *)part->initial + setting->offset),
                                    error))
            return false;
        part->overridden |= sn_override_bit(setting);
    }
    return true;
}
