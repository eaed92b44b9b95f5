/* Each setting is declared once, as a row of a table. Rig text, keys, schemas, docs and panels come from it.
 */
#ifndef SN_SETTINGS_SETTING_H
#define SN_SETTINGS_SETTING_H

#include "base/memory.h"
#include "math/geometry.h"
#include "text/value.h"

#include <sinew/character.h>

/* The largest size of a number that has no natural bound. */
#define SN_HUGE 1e9f

/* Beside each type is what its member is. */
typedef enum SettingType {
    SETTING_NUMBER,    /* float; SINEW_WORD(i) for one of its words */
    SETTING_INTEGER,   /* float, likewise */
    SETTING_SWITCH,    /* float, 0 or 1 */
    SETTING_CHOICE,    /* float, the index of the word */
    SETTING_VECTOR,    /* Vec3 */
    SETTING_ROTATION,  /* Quat */
    SETTING_TEXT,      /* const char *, or NULL. This and those below cannot be live. */
    SETTING_JOINT,     /* int, or -1 */
    SETTING_TARGET,    /* TargetRef */
    SETTING_PARAMETER, /* int, or -1 */
    SETTING_CURVE,     /* Curve */
    SETTING_OBJECT,    /* the set-up struct of `table` */
    SETTING_RAW        /* const Value *, or NULL; its owner reads it while the rig compiles */
} SettingType;

typedef enum SettingHome {
    HOME_SETUP,    /* structural: in the rig */
    HOME_LIVE,     /* in each character */
    HOME_PART,     /* live, and a leg, goal or joint can override it */
    HOME_PART_ONLY /* live, and only parts have it */
} SettingHome;

typedef struct Setting {
    const char *name;
    size_t offset; /* in the struct of its home */
    SettingHome home;
    SettingType type;
    float initial[4];
    float min, max;
    const char *unit;
    const char *words;        /* "one|two": a choice's choices, or what a number takes besides numbers */
    const char *initial_name; /* the default of a target or parameter */
    const struct SettingTable *table;
    bool list;      /* the member is a SettingList of this type */
    bool has_parts; /* each object of the list may also hold the processor's part settings */
    bool required;  /* a rig must give it; the processor is skipped while a required target is not set */
    bool main;      /* one of the few to show first */
    const char *meaning;
} Setting;

/* Live structs hold only floats. One whose parts can override settings starts with its part struct. */
typedef struct SettingTable {
    const char *name, *summary;
    const Setting *rows;
    int count;
    size_t setup_size, live_size, part_size;
    bool short_form; /* a text alone stands for an object whose first setting is that */
} SettingTable;

/* A row is a home, a type and a meaning: {LIVE(Settings, lag), NUMBER(0.1f, 0, 9, "s"), .meaning = "..."} */
#define SN_HOME(where, Struct, member) .name = #member, .offset = offsetof(Struct, member), .home = (where)
#define SETUP(Struct, member) SN_HOME(HOME_SETUP, Struct, member)
#define LIVE(Struct, member) SN_HOME(HOME_LIVE, Struct, member)
#define PART(Struct, member) SN_HOME(HOME_PART, Struct, member)
#define PART_ONLY(Struct, member) SN_HOME(HOME_PART_ONLY, Struct, member)

#define SN_RANGE(value, low, high, in) .initial = {value}, .min = (low), .max = (high), .unit = (in)
#define NUMBER(value, low, high, in) .type = SETTING_NUMBER, SN_RANGE(value, low, high, in)
#define INTEGER(value, low, high) .type = SETTING_INTEGER, SN_RANGE(value, low, high, NULL)
#define SHARE(value) NUMBER(value, 0, 1, NULL)
#define SWITCH(on) .type = SETTING_SWITCH, SN_RANGE(on, 0, 1, NULL)
#define CHOICE(index, choices) .type = SETTING_CHOICE, .initial = {index}, .words = (choices)
#define VECTOR(x, y, z, in) \
    .type = SETTING_VECTOR, .initial = {x, y, z}, .min = -SN_HUGE, .max = SN_HUGE, .unit = (in)
#define ROTATION .type = SETTING_ROTATION, .initial = {0, 0, 0, 1}, .min = -SN_HUGE, .max = SN_HUGE
#define TABLE_ROWS(array) .rows = (array), .count = SN_COUNT(array)

/* A named target, or a joint, or with both -1, nothing. */
typedef struct TargetRef {
    int target, joint;
} TargetRef;

typedef struct SettingList {
    int count;
    bool given; /* tells an empty list from an absent one */
    void *items;
    const Value **sources; /* of the items; only while the rig compiles */
} SettingList;

/* How many floats a setting is: 0 for the other types. */
int sn_setting_floats(const Setting *setting);
const Setting *sn_setting_named(const SettingTable *table, const char *name);
/* Word `index` of a setting and its length, or NULL. */
const char *sn_setting_word(const Setting *setting, int index, int *length);
/* The index of the word that a stored value stands for, or -1 for a plain number. */
int sn_setting_word_index(const Setting *setting, float value);
/* Checks floats against the setting's range, and makes a rotation of unit length. */
bool sn_setting_check(const Setting *setting, float *values, SinewError *error);
/* Reads and checks a setting that is floats. */
bool sn_setting_read_floats(const Setting *setting, const Value *value, float *values, SinewError *error);

/* Whether a number setting holds one of its words. */
static inline bool sn_is_word(float value) {
    return value >= SINEW_WORD(0);
}

#endif
