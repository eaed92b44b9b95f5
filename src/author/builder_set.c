/* Changing one setting of a builder by its key. */
#include "author/builder.h"
#include "registry/tables.h"
#include "settings/key.h"

#include <string.h>

typedef struct Lookup {
    KeySearch search;
    Arena arena; /* of the keys offered */
    bool out_of_memory;
    Value *owner;
    const Setting *setting;
    const char *part;
} Lookup;

static void offer(Lookup *lookup, const char *key, Value *owner, const Setting *setting, const char *part) {
    lookup->out_of_memory |= !key;
    if (key && sn_key_offer(&lookup->search, key, 0)) {
        lookup->owner = owner;
        lookup->setting = setting;
        lookup->part = part;
    }
}

/* What gives a builder its shape stays as it is. */
static bool is_settable(const Setting *setting) {
    return setting->home != HOME_PART_ONLY && strcmp(setting->name, "type") != 0 &&
           strcmp(setting->name, "processors") != 0;
}

static void offer_table(Lookup *lookup, const char *prefix, Value *owner, const SettingTable *table) {
    for (const Setting *setting = table->rows; setting < table->rows + table->count; setting++) {
        if (is_settable(setting))
            offer(lookup, sn_key_join(&lookup->arena, prefix, setting->name), owner, setting, NULL);
    }
}

/* The length of "set.processor." or "processor." at the start of a key, or else 0. */
static size_t processor_prefix_length(const char *key, const char *prefix) {
    for (const char *ending = prefix; ending;
         ending = strchr(ending, '.'), ending = ending ? ending + 1 : NULL) {
        size_t length = strlen(ending);
        if (strncmp(key, ending, length) == 0 && key[length] == '.')
            return length + 1;
    }
    return 0;
}

/* Parts are not known until the rig is compiled, so what lies between processor and setting is taken for one.
 */
static void offer_part(Lookup *lookup, const char *prefix, Value *processor, const SettingTable *table) {
    const char *key = lookup->search.ending, *dot = strrchr(key, '.');
    const Setting *setting = dot ? sn_setting_named(table, dot + 1) : NULL;
    const char *start = key + processor_prefix_length(key, prefix);
    if (!setting || setting->home < HOME_PART || start >= dot)
        return;
    Arena *arena = &lookup->arena;
    const char *part = sn_arena_text(arena, start, (size_t)(dot - start));
    offer(lookup, sn_key_join(arena, sn_key_join(arena, prefix, part), setting->name), processor, setting,
          part);
}

static void offer_all(Lookup *lookup, const SinewBuilder *builder, bool parts) {
    SN_EACH (set, sn_value_get(builder->document, "sets")) {
        const char *set_name = sn_value_get_text(set, "name", "");
        if (!parts)
            offer_table(lookup, set_name, set, &sn_set_table);
        SN_EACH (processor, sn_value_get(set, "processors")) {
            const SettingTable *table = sn_processor_type_of(processor, NULL)->settings;
            const char *prefix = sn_key_join(&lookup->arena, set_name, sn_processor_name(processor));
            if (parts && prefix) {
                offer_part(lookup, prefix, processor, table);
            } else {
                offer_table(lookup, prefix, processor, &sn_processor_table);
                offer_table(lookup, prefix, processor, table);
            }
        }
    }
}

static bool takes_a_name(const Setting *setting) {
    return setting->type >= SETTING_TEXT && setting->type <= SETTING_PARAMETER;
}

static bool store(SinewBuilder *builder, const Lookup *lookup, const char *text, SinewError *error) {
    const Setting *setting = lookup->setting;
    Value *value = sn_value_parse_loose(&builder->arena, text, error);
    if (!value)
        return false;
    bool bare = value->kind == VALUE_NUMBER || value->kind == VALUE_BOOL;
    if (bare && takes_a_name(setting) && !(value = sn_value_text(&builder->arena, text)))
        return sn_fail_memory(error);
    float floats[4];
    if (sn_setting_floats(setting) && value->kind != VALUE_NULL &&
        !sn_setting_read_floats(setting, value, floats, error))
        return false;
    if (setting->type == SETTING_TEXT && !setting->list && (value->kind != VALUE_TEXT || !value->text[0]))
        return sn_fail(error, SINEW_ERROR_INPUT, "%s must be a name", setting->name);
    Value *owner = lookup->owner;
    if (lookup->part)
        owner = sn_builder_member(builder, sn_builder_member(builder, owner, "overrides", VALUE_OBJECT),
                                  lookup->part, VALUE_OBJECT);
    return sn_value_put(owner, setting->name, value) || sn_fail_memory(error);
}

bool sinew_builder_set(SinewBuilder *builder, const char *key, const char *value, SinewError *error) {
    if (!key || !value)
        return sn_fail(error, SINEW_ERROR_INPUT, "a setting needs a key and a value");
    Lookup lookup = {sn_key_search(key), sn_arena(&builder->arena.allocator)};
    offer_all(&lookup, builder, false);
    if (!lookup.search.found)
        offer_all(&lookup, builder, true);
    bool stored = lookup.out_of_memory
                      ? sn_fail_memory(error)
                      : sn_key_result(&lookup.search, "setting", "`sinew settings` lists them", error) >= 0 &&
                            (store(builder, &lookup, value, error) ||
                             sn_error_prefix(error, "%s", lookup.search.found));
    sn_arena_release(lookup.arena);
    return stored;
}
