/* The properties that come from the rig: targets/NAME/..., parameters/NAME and
 * settings/SET/PROCESSOR/PART/SETTING. */
#include "editor/help.h"
#include "node/modifier.h"

#include <stdlib.h>
#include <string.h>

#define WIDEST_SLIDER 10000 /* a range beyond this is a guard, and no help in choosing */

/* The engine reads it after the call has returned, so it owns its texts. */
typedef struct Listing {
    GDExtensionPropertyInfo *infos;
    uint32_t count;
} Listing;

static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static const char *replaced(const char *text, char from, char to) {
    char *copy = (char *)format("%s", text);
    for (char *found = copy; (found = strchr(found, from));)
        *found = to;
    return copy;
}

static const char *property_of(const char *key) {
    return format("settings/%s", replaced(key, '.', '/'));
}

static const char *key_of(const char *property) {
    const char *path = after(property, "settings/");
    return path ? replaced(path, '/', '.') : NULL;
}

int inspector_setting(Modifier *modifier, const char *property) {
    const char *key = key_of(property);
    if (!key || (!modifier->inside && !modifier->character) || !rigging_refresh(modifier))
        return -1;
    return sinew_rig_find(modifier->blueprint->rig, SINEW_SETTING, key, NULL);
}

static void *owned(const char *text, Type type) {
    void **raw = allocate(1, sizeof *raw);
    (type == TYPE(STRING) ? gd.string_new_with_utf8_chars : gd.string_name_new_with_utf8_chars)(raw, text);
    return raw;
}

static void add(Listing *listing, const char *name, Type type, int hint, const char *hint_text, int usage) {
    listing->infos = reallocate(listing->infos, listing->count + 1, sizeof *listing->infos);
    listing->infos[listing->count++] = (GDExtensionPropertyInfo){
        type,           owned(name, TYPE(STRING_NAME)), owned("", TYPE(STRING_NAME)),
        (uint32_t)hint, owned(hint_text, TYPE(STRING)), (uint32_t)usage};
}

static void free_list(void *instance, const GDExtensionPropertyInfo *infos, uint32_t count) {
    (void)instance;
    for (uint32_t i = 0; i < count; i++) {
        gd.variant_get_ptr_destructor(TYPE(STRING_NAME))(infos[i].name);
        gd.variant_get_ptr_destructor(TYPE(STRING_NAME))(infos[i].class_name);
        gd.variant_get_ptr_destructor(TYPE(STRING))(infos[i].hint_string);
        free(infos[i].name);
        free(infos[i].class_name);
        free(infos[i].hint_string);
    }
    free((void *)infos);
}

static void add_heading(Listing *listing, const char *title, const char *prefix, int usage) {
    add(listing, title, TYPE(NIL), HINT_NONE, prefix, usage);
}

static const char *range_of(const Entry *entry) {
    double low = as_float(get(entry->row, "min")), high = as_float(get(entry->row, "max"));
    const char *unit = as_text(get(entry->row, "unit"));
    const char *step = entry->form == FORM_INTEGER ? "1" : low > 0 && low < 0.001 ? "0.000001" : "0.001";
    return format("%.9g,%.9g,%s%s%s%s%s", low < -WIDEST_SLIDER ? -100 : low,
                  high > WIDEST_SLIDER ? 100 : high, step, low < -WIDEST_SLIDER ? ",or_less" : "",
                  high > WIDEST_SLIDER ? ",or_greater" : "", unit[0] ? ",suffix:" : "",
                  strcmp(unit, "degrees") == 0 ? "\xC2\xB0" : unit);
}

static const char *help_of(const Entry *entry) {
    const char *unit = as_text(get(entry->row, "unit"));
    return format("%s%s%s", as_text(get(entry->row, "meaning")), unit[0] ? format(" In %s.", unit) : "",
                  entry->live ? "" : " Changing it makes a new rig, so do not key it.");
}

static void add_setting(Listing *listing, const Modifier *modifier, const Entry *entry) {
    static const Type types[] = {TYPE(FLOAT),   TYPE(INT),        TYPE(BOOL),  TYPE(STRING),
                                 TYPE(VECTOR3), TYPE(QUATERNION), TYPE(STRING)};
    size_t mark = pool_mark();
    int hint = HINT_NONE;
    const char *hint_text = "";
    if (entry->form <= FORM_INTEGER) {
        hint = HINT_RANGE;
        hint_text = range_of(entry);
    } else if (entry->form == FORM_CHOICE) {
        hint = HINT_ENUM;
        hint_text = as_text(CALL(v_text(","), "join", get(entry->row, "words")));
    } else if (strcmp(as_text(get(entry->row, "type")), "joint") == 0 && !as_bool(get(entry->row, "list"))) {
        hint = HINT_ENUM_SUGGESTION;
        hint_text = as_text(CALL(v_text(","), "join", get(modifier->blueprint->recipe, "names")));
    }
    bool stored = !is_nil(get(modifier->settings, entry->key));
    add(listing, property_of(entry->key), types[entry->form], hint, hint_text,
        USAGE_EDITOR | (stored ? USAGE_STORAGE : 0));
    help_note(property_of(entry->key), types[entry->form], help_of(entry));
    pool_release(mark);
}

/* What gives the rig its shape belongs in the rig file, and the node itself steers. */
static bool is_shown(const Modifier *modifier, int id) {
    static const char *const hidden[] = {"name", "type", "processors", "overrides"};
    const Entry *entry = &modifier->blueprint->catalogue.entries[id];
    const Controls *walker = &modifier->blueprint->walker;
    for (int i = 0; i < COUNT(hidden); i++) {
        if (strcmp(entry->name, hidden[i]) == 0)
            return false;
    }
    return id != walker->control && id != walker->velocity && id != walker->airborne;
}

typedef enum Tier { TIER_MAIN, TIER_MORE, TIER_PARTS } Tier;

static Tier tier_of(const Entry *entry) {
    /* A weight goes after what tells one processor from another, and the node has `styles` of its own. */
    bool main = entry->main && (entry->processor < 0 || strcmp(entry->name, "styles") != 0);
    return entry->of_part ? TIER_PARTS : main ? TIER_MAIN : TIER_MORE;
}

static void add_tier(Listing *listing, const Modifier *modifier, int processor, const char *owner, Tier tier,
                     Var listed) {
    static const char *const titles[] = {NULL, "More", "Parts"};
    const Catalogue *catalogue = &modifier->blueprint->catalogue;
    const char *title = titles[tier], *prefix = format("%s.", owner);
    for (int id = 0; id < catalogue->count; id++) {
        const Entry *entry = &catalogue->entries[id];
        if (entry->processor != processor || !after(entry->key, prefix) || tier_of(entry) != tier ||
            !is_shown(modifier, id))
            continue;
        if (title)
            add_heading(listing, title, property_of(prefix), USAGE_SUBGROUP);
        title = NULL;
        add_setting(listing, modifier, entry);
        put(listed, entry->key, v_bool(true));
    }
}

static void add_owner(Listing *listing, const Modifier *modifier, int processor, const char *owner,
                      const char *title, Var listed) {
    add_heading(listing, title, property_of(format("%s.", owner)), USAGE_GROUP);
    for (int tier = TIER_MAIN; tier <= TIER_PARTS; tier++)
        add_tier(listing, modifier, processor, owner, (Tier)tier, listed);
}

/* Each set is a section, with one inside it for each of its processors. */
static void add_settings(Listing *listing, const Modifier *modifier, Var listed) {
    const SinewRig *rig = modifier->blueprint->rig;
    for (int set = 0; set < sinew_rig_count(rig, SINEW_SET); set++) {
        const char *name = sinew_rig_name(rig, SINEW_SET, set);
        add_owner(listing, modifier, -1, name, name, listed);
        for (int id = 0; id < sinew_rig_count(rig, SINEW_PROCESSOR); id++) {
            const char *key = sinew_rig_name(rig, SINEW_PROCESSOR, id);
            if (after(key, format("%s.", name)))
                add_owner(listing, modifier, id, key, replaced(key, '.', '/'), listed);
        }
    }
}

/* The rig's names of a kind, less `skipped`, and then any others that have been given a value. */
static Var names_of(const Modifier *modifier, SinewKind kind, int skipped, Var given) {
    Var names = v_new(TYPE(DICTIONARY));
    for (int id = 0; modifier->character && id < sinew_rig_count(modifier->blueprint->rig, kind); id++) {
        if (id != skipped)
            put(names, sinew_rig_name(modifier->blueprint->rig, kind, id), NIL);
    }
    CALL(names, "merge", given);
    return ask(names, "keys");
}

static void add_input(Listing *listing, const char *name, Type type, Var value, const char *help) {
    bool is_path = type == TYPE(NODE_PATH);
    add(listing, name, type, is_path ? HINT_NODE_TYPES : HINT_NONE, is_path ? "Node3D" : "",
        USAGE_EDITOR | (as_bool(value) ? USAGE_STORAGE : 0));
    help_note(name, type, help);
}

static void add_inputs(Listing *listing, const Modifier *modifier) {
    add_heading(listing, "", "", USAGE_GROUP);
    Var names = names_of(modifier, SINEW_TARGET,
                         modifier->character ? modifier->blueprint->walker.target : -1, modifier->targets);
    for (int i = 0; i < size_of(names); i++) {
        const char *name = as_text(item(names, i));
        add_input(listing, format("targets/%s/node", name), TYPE(NODE_PATH),
                  target_get(modifier, name, "node"), "The node that this target follows.");
        add_input(listing, format("targets/%s/use_rotation", name), TYPE(BOOL),
                  target_get(modifier, name, "use_rotation"),
                  "Whether the target has the node's rotation as well as its position.");
    }
    names = names_of(modifier, SINEW_PARAMETER, -1, modifier->parameters);
    for (int i = 0; i < size_of(names); i++) {
        Var value = get(modifier->parameters, as_text(item(names, i)));
        add_input(listing, format("parameters/%s", as_text(item(names, i))),
                  is_text(value) ? TYPE(STRING) : TYPE(FLOAT), value,
                  "A parameter that the rig's gates, weights or styles read.");
    }
}

static const GDExtensionPropertyInfo *list(void *instance, uint32_t *count) {
    Modifier *modifier = instance;
    size_t mark = pool_mark();
    Listing listing = {0};
    Var listed = v_new(TYPE(DICTIONARY));
    if (modifier->inside)
        rigging_refresh(modifier);
    add_inputs(&listing, modifier);
    if (modifier->character)
        add_settings(&listing, modifier, listed);
    /* Nothing that a scene holds is lost while its rig is broken or absent. */
    Var keys = ask(modifier->settings, "keys");
    add_heading(&listing, "Not in the Rig", "settings/", USAGE_GROUP);
    for (int i = 0; i < size_of(keys); i++) {
        const char *key = as_text(item(keys, i));
        if (is_nil(get(listed, key)))
            add(&listing, property_of(key), type_of(get(modifier->settings, key)), HINT_NONE, "",
                USAGE_EDITOR | USAGE_STORAGE);
    }
    pool_release(mark);
    *count = listing.count;
    return listing.infos;
}

/* Splits "targets/NAME/MEMBER". */
static const char *target_of(const char *property, const char **member) {
    const char *name = after(property, "targets/"), *slash = name ? strrchr(name, '/') : NULL;
    if (!slash || (strcmp(slash, "/node") != 0 && strcmp(slash, "/use_rotation") != 0))
        return NULL;
    *member = slash + 1;
    return format("%.*s", (int)(slash - name), name);
}

static Type type_of_member(const char *member) {
    return strcmp(member, "node") == 0 ? TYPE(NODE_PATH) : TYPE(BOOL);
}

static bool write(Modifier *modifier, const char *property, Var *value) {
    const char *member, *target = target_of(property, &member), *parameter = after(property, "parameters/");
    if (target)
        target_put(modifier, target, member,
                   is_nil(*value) ? v_new(type_of_member(member))
                                  : v_convert(type_of_member(member), *value));
    else if (parameter)
        parameter_set(modifier, parameter, is_nil(*value) ? v_float(0) : *value);
    else if (key_of(property))
        setting_set(modifier, key_of(property), *value);
    else
        return false;
    return true;
}

static bool read_default(Modifier *modifier, const char *property, Var *value) {
    const char *member, *target = target_of(property, &member);
    int id = inspector_setting(modifier, property);
    *value = target                           ? v_new(type_of_member(member))
             : after(property, "parameters/") ? v_float(0)
             : id < 0                         ? NIL
                                              : setting_default(modifier, id);
    return !is_nil(*value) || key_of(property);
}

static bool read(Modifier *modifier, const char *property, Var *value) {
    const char *member, *target = target_of(property, &member), *parameter = after(property, "parameters/");
    int id = inspector_setting(modifier, property);
    *value = target             ? target_get(modifier, target, member)
             : parameter        ? get(modifier->parameters, parameter)
             : id >= 0          ? setting_get(modifier, id)
             : key_of(property) ? get(modifier->settings, key_of(property))
                                : NIL;
    return !is_nil(*value) || (read_default(modifier, property, value) && !is_nil(*value));
}

/* `given` is for writing, and `wanted` for reading. */
static GDExtensionBool access_by(bool (*access)(Modifier *, const char *, Var *), void *modifier,
                                 const void *name, const Var *given, Var *wanted) {
    size_t mark = pool_mark();
    Var value = given ? *given : NIL;
    const char *property = as_text(v_from(TYPE(STRING_NAME), name));
    bool known = strchr(property, '/') && access(modifier, property, &value);
    if (known && wanted)
        keep(wanted, value);
    pool_release(mark);
    return known;
}

static GDExtensionBool set_property(void *modifier, const void *name, const void *value) {
    return access_by(write, modifier, name, value, NULL);
}

static GDExtensionBool get_property(void *modifier, const void *name, void *value) {
    return access_by(read, modifier, name, NULL, value);
}

static GDExtensionBool get_revert(void *modifier, const void *name, void *value) {
    return access_by(read_default, modifier, name, NULL, value);
}

static GDExtensionBool can_revert(void *modifier, const void *name) {
    return get_revert(modifier, name, NULL);
}

void inspector_hook(GDExtensionClassCreationInfo5 *hooks) {
    hooks->set_func = set_property;
    hooks->get_func = get_property;
    hooks->get_property_list_func = list;
    hooks->free_property_list_func = free_list;
    hooks->property_can_revert_func = can_revert;
    hooks->property_get_revert_func = get_revert;
}
