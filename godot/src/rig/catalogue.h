/* A rig's settings, each joined to its row of the settings tables; and their values as Variants. */
#ifndef GODOT_RIG_CATALOGUE_H
#define GODOT_RIG_CATALOGUE_H

#include "engine/variant.h"

#include <sinew/sinew.h>

/* In the order of the tables' types. A number may also be one of its words, and a choice always is. Names,
 * lists and curves are text, as a rig file has them. */
typedef enum Form {
    FORM_NUMBER,
    FORM_INTEGER,
    FORM_SWITCH,
    FORM_CHOICE,
    FORM_VECTOR,
    FORM_ROTATION,
    FORM_TEXT
} Form;

typedef struct Entry {
    const char *key;  /* set[.processor[.part]].setting */
    const char *name; /* its last word */
    Var row;
    Var written; /* what the rig's text says, or null */
    Form form;
    bool live, main;
    int processor; /* -1 for a set's */
    bool of_part;
    int whole; /* the processor's own setting, which a part's follows; or -1 */
} Entry;

typedef enum Role { ROLE_OTHER, ROLE_CASTS_RAYS, ROLE_WALKER, ROLE_FOOT_PLACEMENT } Role;

typedef struct Catalogue {
    const SinewRig *rig;
    Entry *entries; /* by the setting's id */
    Role *roles;    /* by the processor's */
    int count, processor_count;
} Catalogue;

void tables_load(void);
void tables_unload(void);

void catalogue_fill(Catalogue *catalogue, const SinewRig *rig, Var text);
void catalogue_clear(Catalogue *catalogue);
/* The id of a processor's own setting, or -1. */
int catalogue_find(const Catalogue *catalogue, int processor, const char *name);
/* The name of one of a processor's legs, goals or joints. */
const char *catalogue_part(const Catalogue *catalogue, int processor, int index);

/* values.c */
Var entry_read(const Entry *entry, const SinewCharacter *character, int id);
/* A structural setting as the rig has it. */
Var entry_written(const Entry *entry);
/* Returns how many floats a live setting's value is, or 0 and what it should have been. */
int entry_floats(const Entry *entry, Var value, float floats[4], const char **expected);
const char *rig_text_of(Var value);

#endif
