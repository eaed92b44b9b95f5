/* What a compiled rig and a character hold. */
#ifndef SN_RUNTIME_COMPILED_H
#define SN_RUNTIME_COMPILED_H

#include "anatomy/anatomy.h"
#include "settings/setting.h"

typedef struct IntList {
    int count;
    int *items;
} IntList;

typedef struct NameList {
    int count;
    const char **names;
} NameList;

/* The settings that every set has, and its state. */
typedef struct SetSetup {
    const char *name;
    const Value *processors;
} SetSetup;

typedef struct SetState {
    float active, weight;
    float final_weight;
} SetState;

typedef struct Set {
    SetSetup setup;
    SetState initial;
} Set;

/* The settings that every processor has, and its state. */
typedef struct CommonSetup {
    const char *type, *name;
    float depth;
    int parameter;
    const Value *overrides;
} CommonSetup;

typedef struct ProcessorState {
    float active, weight;
    SinewOutcome outcome;
} ProcessorState;

/* A leg, goal or joint with its own copy of its processor's part settings. */
typedef struct Part {
    const char *name;
    void *initial;
    uint64_t overridden; /* a bit for each float of the part struct */
} Part;

typedef struct Processor {
    const struct ProcessorType *type;
    const char *key; /* set.name */
    int id, set;
    CommonSetup common;
    ProcessorState initial;
    void *setup;            /* the type's structural settings, and what its `prepare` adds */
    void *initial_settings; /* the type's live settings */
    int part_count;
    Part *parts;
    IntList writes, reads; /* joints */
    IntList needed_targets;
    size_t state_size;
    /* Offsets in a character. The parts' settings follow the processor's. */
    size_t common_at, settings_at, overridden_at, state_at;
} Processor;

/* What a setting's id stands for. */
typedef struct SettingSlot {
    const char *key;
    const Setting *setting;
    const Processor *processor; /* NULL for a set's */
    int part;                   /* or -1 */
    size_t at;                  /* the offset in a character of a live one */
    const void *fixed;          /* the member of a structural one */
} SettingSlot;

struct SinewRig {
    Arena arena;
    const SinewSkeleton *skeleton;
    TagList tags;         /* the rig's own */
    TagList guessed_tags; /* used where neither a tag nor a name matches */
    Anatomy anatomy;
    NameList targets, parameters, warnings;
    int set_count, processor_count, slot_count;
    Set *sets;
    Processor *processors; /* in list order */
    int *schedule;
    SettingSlot *slots;
    int event_capacity;
    size_t processor_scratch;
    size_t targets_at, parameters_at, sets_at, events_at, character_size;
    SinewCharacter *initial;
};

typedef struct Target {
    SinewPoint position;
    Quat rotation;
    int present, has_rotation;
} Target;

/* The head of a block of `character_size` bytes, in which nothing after `rig` is a pointer. */
struct SinewCharacter {
    const SinewRig *rig;
    SinewPlacement root;
    uint32_t filter;
    int first_event, event_count;
};

static inline void *sn_character_at(const SinewCharacter *character, size_t offset) {
    return (char *)character + offset;
}

static inline Target *sn_targets(const SinewCharacter *character) {
    return sn_character_at(character, character->rig->targets_at);
}

static inline float *sn_parameters(const SinewCharacter *character) {
    return sn_character_at(character, character->rig->parameters_at);
}

static inline SetState *sn_set_states(const SinewCharacter *character) {
    return sn_character_at(character, character->rig->sets_at);
}

static inline ProcessorState *sn_processor_state(const SinewCharacter *character,
                                                 const Processor *processor) {
    return sn_character_at(character, processor->common_at);
}

/* Queues an event and returns it, zeroed but for its type and source, to be filled in. */
SinewEvent *sn_post_event(SinewCharacter *character, SinewEventType type, int source);

#endif
