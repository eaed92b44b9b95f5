/* Turning a character's sets on and off, handing them targets, and moving sets between rigs.
 *
 * Wherever a call takes `sets`, that is one name or several with commas between: "Aim Bow, Grip". A call that
 * fails changes nothing. */
#ifndef SINEW_SETS_H
#define SINEW_SETS_H

#include "character.h"

typedef enum SinewSwitch {
    SINEW_KEEP,
    SINEW_ENABLE,     /* fades in over the set's enable_time, from wherever it is */
    SINEW_DISABLE,    /* fades out over its disable_time */
    SINEW_ENABLE_NOW, /* with no fade and no smoothing */
    SINEW_DISABLE_NOW
} SinewSwitch;

SINEW_API bool sinew_character_switch(SinewCharacter *character, const char *sets, SinewSwitch change,
                                      SinewError *error);
/* The same for one set, by id. */
SINEW_API bool sinew_character_switch_set(SinewCharacter *character, int set, SinewSwitch change,
                                          SinewError *error);

/* The global weight, 0 to 1, which multiplies that of every set. 1 at first. */
SINEW_API bool sinew_character_set_weight(SinewCharacter *character, float weight, SinewError *error);
SINEW_API float sinew_character_weight(const SinewCharacter *character);

typedef struct SinewSetStatus {
    size_t size;
    bool enabled;          /* on, or fading in */
    float fade;            /* 0 to 1 */
    float final_weight;    /* of the last update */
    int gate;              /* the index of the gate that then gave the least, if that was below 1; or -1 */
    const char *gate_type; /* its type, or NULL */
} SinewSetStatus;

SINEW_API bool sinew_character_status_of_set(const SinewCharacter *character, int set, SinewSetStatus *status,
                                             SinewError *error);

/* As sinew_character_draw, for a set's gates and all of its processors, whether or not they are running. */
SINEW_API void sinew_character_draw_set(const SinewCharacter *character, const SinewMatrix *matrices, int set,
                                        SinewDrawLine *line, void *context);

/* The id of a set's target number `index`, or -1 past the last: first those that its "targets" lists, then
 * the others in the order of their use. */
SINEW_API int sinew_rig_target_of_set(const SinewRig *rig, int set, int index);
/* As sinew_character_set_target, for this set alone. While the set has it, it hides the global one. */
SINEW_API bool sinew_character_give_target(SinewCharacter *character, int set, int target,
                                           const SinewPoint *position, const SinewQuat *rotation,
                                           SinewError *error);
/* Makes a global target a direction in world space, such as a camera's: a point far off that travels with the
 * character. */
SINEW_API bool sinew_character_set_aim(SinewCharacter *character, int target, SinewVec3 direction,
                                       SinewError *error);

/* The number that stands for a word, such as "swim", in a parameter that a gate tests. It is the same in
 * every rig, and far larger than any number that a rig can hold. */
SINEW_API float sinew_label(const char *word);

/* One target of an action. */
typedef struct SinewHandover {
    const char *name;
    int index; /* in each set's targets; used when `name` is NULL */
    bool clear;
    SinewPoint position; /* in world space */
    SinewQuat rotation;  /* all zeros for none */
} SinewHandover;

/* What an item, a ladder or a cutscene does to a character. It holds names alone, so it suits any rig. */
typedef struct SinewAction {
    size_t size;
    const char *sets; /* NULL makes the targets global */
    SinewSwitch change;
    bool clear_targets; /* all of them, before any is handed over */
    int target_count;
    const SinewHandover *targets; /* each goes to those of the sets that use it */
} SinewAction;

SINEW_API bool sinew_character_act(SinewCharacter *character, const SinewAction *action, SinewError *error);

typedef enum SinewTrigger {
    SINEW_ON_ENTER,
    SINEW_ON_EXIT,
    SINEW_ON_TIME, /* once a loop, at `from`; at `to`, or on leaving, its sets go back to how they were */
    SINEW_ON_CURVE /* has no action: `parameter` follows `curve`, and is 0 after the state */
} SinewTrigger;

/* Ties an action to a state of the host's animation graph. Times are in loops of the state, 0 to 1. */
typedef struct SinewBehaviour {
    size_t size;
    const char *state;
    SinewTrigger trigger;
    const SinewAction *action;
    float from, to; /* with `to` below `from`, the range runs over the end of the loop */
    const char *parameter;
    int point_count;
    const float *curve; /* a time and a value for each point, from left to right */
} SinewBehaviour;

#define SINEW_MAX_LAYERS 4

/* Says which state a layer of the graph is in (NULL for none) and how many loops it has played, and fires the
 * behaviours that this passes. A time that goes back starts a new loop. Call it before each update. */
SINEW_API bool sinew_character_play(SinewCharacter *character, int layer, const char *state, double time,
                                    const SinewBehaviour *behaviours, int count, SinewError *error);

typedef enum SinewLibraryMode {
    SINEW_LIBRARY_ADD,     /* after the sets that are there */
    SINEW_LIBRARY_OVERRIDE /* in place of them all */
} SinewLibraryMode;

/* Takes the sets of a library file. The builder keeps its tags, limits, colliders and soles. */
SINEW_API bool sinew_builder_load(SinewBuilder *builder, const void *text, size_t size, const char *source,
                                  SinewLibraryMode mode, SinewError *error);
/* Copies sets, or with NULL all of them. Copy into a new builder and write that to save a library. */
SINEW_API bool sinew_builder_copy(SinewBuilder *builder, const SinewBuilder *from, const char *sets,
                                  SinewLibraryMode mode, SinewError *error);
/* Adds the processors and gates of one set to those of the set `into`. */
SINEW_API bool sinew_builder_paste(SinewBuilder *builder, const char *into, const SinewBuilder *from,
                                   const char *set, SinewError *error);
SINEW_API bool sinew_builder_remove(SinewBuilder *builder, const char *sets, SinewError *error);

/* A new character on another rig that goes on where this one is: whatever both rigs name keeps its state, and
 * any setting that the host changed its value. Destroy the old one, and look ids up again. */
SINEW_API SinewCharacter *sinew_character_rebind(const SinewCharacter *character, const SinewRig *rig,
                                                 SinewError *error);

#endif
