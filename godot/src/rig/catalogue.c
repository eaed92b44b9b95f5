#include "rig/catalogue.h"

#include <stdlib.h>
#include <string.h>

/* Rows by table and name. */
static Var tables;

static Var parse(Var text) {
    return CALL(instantiate("JSON"), "parse_string", text);
}

void tables_load(void) {
    size_t size = sinew_settings_describe(NULL, 0) + 1;
    char *text = temporary(size, 1);
    sinew_settings_describe(text, size);
    Var list = parse(v_text(text));
    keep(&tables, v_new(TYPE(DICTIONARY)));
    for (int i = 0; i < size_of(list); i++) {
        Var rows = get(item(list, i), "settings"), by_name = v_new(TYPE(DICTIONARY));
        for (int row = 0; row < size_of(rows); row++)
            put(by_name, as_text(get(item(rows, row), "name")), item(rows, row));
        put(tables, as_text(get(item(list, i), "name")), by_name);
    }
}

void tables_unload(void) {
    keep(&tables, NIL);
}

/* The objects of the rig's text, by the keys of its sets and processors. */
static Var find_owners(Var text) {
    Var sets = get(parse(text), "sets"), owners = v_new(TYPE(DICTIONARY));
    for (int i = 0; i < size_of(sets); i++) {
        Var set = item(sets, i), processors = get(set, "processors");
        const char *set_name = as_text(get(set, "name"));
        put(owners, set_name, set);
        for (int j = 0; j < size_of(processors); j++) {
            Var processor = item(processors, j), name = get(processor, "name");
            put(owners, format("%s.%s", set_name, as_text(is_nil(name) ? get(processor, "type") : name)),
                processor);
        }
    }
    return owners;
}

/* A part's name may have dots of its own, as a bone's can. */
static int processor_of(const Catalogue *catalogue, const char *key) {
    int found = -1;
    size_t longest = 0;
    for (int id = 0; id < catalogue->processor_count; id++) {
        const char *prefix = sinew_rig_name(catalogue->rig, SINEW_PROCESSOR, id);
        size_t length = strlen(prefix);
        if (length > longest && strncmp(key, prefix, length) == 0 && key[length] == '.') {
            found = id;
            longest = length;
        }
    }
    return found;
}

static Form form_of(Var row) {
    static const char *const types[] = {"number", "integer", "switch", "choice", "vector", "rotation"};
    const char *type = as_text(get(row, "type"));
    int form = 0;
    while (form < FORM_TEXT && (as_bool(get(row, "list")) || strcmp(type, types[form]) != 0))
        form++;
    return (Form)form;
}

static void fill_entry(Catalogue *catalogue, int id, Var owners) {
    Entry *entry = &catalogue->entries[id];
    entry->key = sinew_rig_name(catalogue->rig, SINEW_SETTING, id);
    entry->name = strrchr(entry->key, '.') + 1;
    entry->processor = processor_of(catalogue, entry->key);
    const char *prefix = format("%.*s", (int)(entry->name - 1 - entry->key), entry->key);
    const char *owner_key =
        entry->processor < 0 ? prefix : sinew_rig_name(catalogue->rig, SINEW_PROCESSOR, entry->processor);
    Var owner = get(owners, owner_key);
    entry->of_part = strcmp(prefix, owner_key) != 0;
    entry->whole = entry->of_part ? catalogue_find(catalogue, entry->processor, entry->name) : -1;
    Var row = get(get(tables, entry->processor < 0 ? "set" : "processor"), entry->name);
    if (entry->of_part || is_nil(row))
        row = get(get(tables, as_text(get(owner, "type"))), entry->name);
    keep(&entry->row, row);
    keep(&entry->written, entry->of_part ? NIL : get(owner, entry->name));
    entry->form = form_of(row);
    entry->live = as_bool(get(row, "live"));
    entry->main = as_bool(get(row, "main"));
    if (as_bool(get(row, "part_only")))
        entry->whole = -1;
}

static Role role_of(Var processor) {
    const char *type = as_text(get(processor, "type"));
    if (strcmp(type, "walker") == 0)
        return ROLE_WALKER;
    if (strcmp(type, "foot_placement") == 0)
        return ROLE_FOOT_PLACEMENT;
    return strcmp(type, "reach") == 0 || equal(get(processor, "ground"), v_text("mesh")) ? ROLE_CASTS_RAYS
                                                                                         : ROLE_OTHER;
}

void catalogue_fill(Catalogue *catalogue, const SinewRig *rig, Var text) {
    Var owners = find_owners(text);
    int count = sinew_rig_count(rig, SINEW_SETTING), processor_count = sinew_rig_count(rig, SINEW_PROCESSOR);
    *catalogue = (Catalogue){rig, allocate((size_t)count, sizeof(Entry)),
                             allocate((size_t)processor_count, sizeof(Role)), count, processor_count};
    for (int id = 0; id < processor_count; id++)
        catalogue->roles[id] = role_of(get(owners, sinew_rig_name(rig, SINEW_PROCESSOR, id)));
    for (int id = 0; id < count; id++) {
        size_t mark = pool_mark();
        fill_entry(catalogue, id, owners);
        pool_release(mark);
    }
}

void catalogue_clear(Catalogue *catalogue) {
    for (int id = 0; id < catalogue->count; id++) {
        keep(&catalogue->entries[id].row, NIL);
        keep(&catalogue->entries[id].written, NIL);
    }
    free(catalogue->entries);
    free(catalogue->roles);
}

int catalogue_find(const Catalogue *catalogue, int processor, const char *name) {
    const char *key = format("%s.%s", sinew_rig_name(catalogue->rig, SINEW_PROCESSOR, processor), name);
    return sinew_rig_find(catalogue->rig, SINEW_SETTING, key, NULL);
}

const char *catalogue_part(const Catalogue *catalogue, int processor, int index) {
    const char *first_name = NULL;
    for (const Entry *entry = catalogue->entries; entry < catalogue->entries + catalogue->count; entry++) {
        if (entry->processor != processor || !entry->of_part)
            continue;
        first_name = first_name ? first_name : entry->name;
        const char *part =
            entry->key + strlen(sinew_rig_name(catalogue->rig, SINEW_PROCESSOR, processor)) + 1;
        if (strcmp(entry->name, first_name) == 0 && index-- == 0)
            return format("%.*s", (int)(entry->name - 1 - part), part);
    }
    return "";
}
