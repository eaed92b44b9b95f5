/* The settings that differ from the rig's. A live one goes to the character, and a structural one makes
 * another rig. */
#include "node/modifier.h"

#include <string.h>

static const Entry *entry_of(const Modifier *modifier, int id) {
    return &modifier->blueprint->catalogue.entries[id];
}

static bool write_live(Modifier *modifier, int id, Var value, const char **fault) {
    const Entry *entry = entry_of(modifier, id);
    const char *expected = "";
    float floats[4];
    SinewError error;
    int count = entry_floats(entry, value, floats, &expected);
    if (count && sinew_character_set(modifier->character, id, floats, count, &error))
        return true;
    *fault = count ? sentence(error.message)
                   : format("%s takes %s, not %s.", entry->key, expected, as_text(value));
    return false;
}

Var setting_get(Modifier *modifier, int id) {
    const Entry *entry = entry_of(modifier, id);
    /* In the air the character holds a faded weight for foot placement, which is not the user's. */
    bool faded = modifier->errand.footing < 1 && entry->processor >= 0 && strcmp(entry->name, "weight") == 0;
    if (entry->live && !faded)
        return entry_read(entry, modifier->character, id);
    Var stored = get(modifier->settings, entry->key);
    return is_nil(stored) ? setting_default(modifier, id) : stored;
}

Var setting_default(Modifier *modifier, int id) {
    const Entry *entry = entry_of(modifier, id);
    if (!entry->live) {
        const Blueprint *plain = modifier->plain;
        int own = plain->rig ? sinew_rig_find(plain->rig, SINEW_SETTING, entry->key, NULL) : -1;
        return entry_written(own < 0 ? entry : &plain->catalogue.entries[own]);
    }
    const SinewCharacter *pristine = modifier->blueprint->pristine;
    Var value = entry_read(entry, pristine, id);
    bool follows = entry->whole >= 0 && equal(value, entry_read(entry, pristine, entry->whole));
    return follows ? entry_read(entry, modifier->character, entry->whole) : value;
}

/* A character's part keeps a value once it has been given one, so a reverted part is given each new one. */
static void lead_followers(Modifier *modifier) {
    Var keys = ask(modifier->followers, "keys");
    const char *fault;
    for (int i = 0; i < size_of(keys); i++) {
        int id = sinew_rig_find(modifier->blueprint->rig, SINEW_SETTING, as_text(item(keys, i)), NULL);
        if (id >= 0 && is_nil(get(modifier->settings, as_text(item(keys, i)))))
            write_live(modifier, id, setting_default(modifier, id), &fault);
    }
}

static void store(Modifier *modifier, const char *key, Var value) {
    if (is_nil(value))
        CALL(modifier->settings, "erase", v_text(key));
    else
        put(modifier->settings, key, value);
}

static bool set_live(Modifier *modifier, int id, Var value) {
    const Entry *entry = entry_of(modifier, id);
    const char *fault;
    Var initial = setting_default(modifier, id);
    if (!write_live(modifier, id, is_nil(value) ? initial : value, &fault))
        return refuse(modifier, fault);
    value = entry_read(entry, modifier->character, id);
    bool reverted = equal(value, initial);
    store(modifier, entry->key, reverted ? NIL : value);
    if (reverted && entry->whole >= 0)
        put(modifier->followers, entry->key, v_bool(true));
    if (as_bool(modifier->followers))
        lead_followers(modifier);
    return true;
}

bool setting_set(Modifier *modifier, const char *key, Var value) {
    /* A scene sets its properties before the skeleton is there. They are checked once it is. */
    if ((!modifier->inside && !modifier->character) || !rigging_refresh(modifier)) {
        store(modifier, key, value);
        return true;
    }
    SinewError error;
    int id = sinew_rig_find(modifier->blueprint->rig, SINEW_SETTING, key, &error);
    if (id < 0 && is_nil(value) && !is_nil(get(modifier->settings, key))) {
        store(modifier, key, NIL);
        settings_apply(modifier, modifier->blueprint->rig);
        return true;
    }
    if (id < 0)
        return refuse(modifier, sentence(error.message));
    const Entry *entry = entry_of(modifier, id);
    if (entry->live)
        return set_live(modifier, id, value);
    bool reverted =
        is_nil(value) || strcmp(rig_text_of(value), rig_text_of(setting_default(modifier, id))) == 0;
    store(modifier, entry->key, reverted ? NIL : value);
    modifier->stale = true;
    return true;
}

Var settings_structural(Modifier *modifier) {
    const Blueprint *plain = modifier->plain;
    Var keys = ask(modifier->settings, "keys"), structure = v_new(TYPE(DICTIONARY));
    for (int i = 0; i < size_of(keys) && plain->rig; i++) {
        const char *key = as_text(item(keys, i));
        int id = sinew_rig_find(plain->rig, SINEW_SETTING, key, NULL);
        if (id >= 0 && !plain->catalogue.entries[id].live)
            put(structure, plain->catalogue.entries[id].key,
                v_text(rig_text_of(get(modifier->settings, key))));
    }
    return structure;
}

void settings_apply(Modifier *modifier, const SinewRig *before) {
    Var keys = ask(modifier->settings, "keys"), faults = v_new(TYPE(ARRAY));
    for (int i = 0; i < size_of(keys); i++) {
        const char *key = as_text(item(keys, i)), *fault = NULL;
        Var value = get(modifier->settings, key);
        SinewError error;
        int id = sinew_rig_find(modifier->blueprint->rig, SINEW_SETTING, key, &error);
        if (id < 0) {
            fault = sentence(error.message);
        } else {
            store(modifier, key, NIL);
            store(modifier, entry_of(modifier, id)->key, value);
            if (entry_of(modifier, id)->live &&
                !(before && sinew_rig_find(before, SINEW_SETTING, key, NULL) >= 0))
                write_live(modifier, id, value, &fault);
        }
        if (fault)
            append(faults, v_text(format("A setting is ignored: %s", fault)));
    }
    fault_set(modifier, FAULT_SETTINGS, as_bool(faults) ? as_text(CALL(v_text("\n"), "join", faults)) : NULL);
}
