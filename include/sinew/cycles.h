/* Baking a walker into the looping clips that a game's animation graph plays. */
#ifndef SINEW_CYCLES_H
#define SINEW_CYCLES_H

#include "character.h"

#define SINEW_MAX_CYCLE_FRAMES 10000

typedef enum SinewCycleKind {
    SINEW_CYCLE_IDLE,
    SINEW_CYCLE_WALK,
    SINEW_CYCLE_RUN,
    SINEW_CYCLE_BACK,
    SINEW_CYCLE_LEFT, /* sideways */
    SINEW_CYCLE_RIGHT,
    SINEW_CYCLE_TURN_LEFT, /* on the spot */
    SINEW_CYCLE_TURN_RIGHT
} SinewCycleKind;

/* "idle", "walk", ... "turn_right"; NULL past the last kind. */
SINEW_API const char *sinew_cycle_name(int kind);

typedef struct SinewCycleDef {
    size_t size;
    const SinewCharacter *character; /* a copy is run, with its settings, parameters and sets */
    int walker;
    SinewCycleKind kind;
    float fps; /* 0 means 60 */
    /* The loop's length; 0 takes the nearest to the gait's own. Without a `speed`, the stride stays and the
     * speed follows. */
    int frames;
    /* Model units a second, or degrees a second for a turn; 0 suits the walker and its styles. The stride is
     * changed to keep it, within what the legs allow. */
    float speed;
    const SinewTransform *input; /* the incoming pose; NULL is the rest pose */
} SinewCycleDef;

/* A loop on level ground. One that moves starts as the left hind foot lifts. Each array has `frames` + 1
 * entries, and the last is the first again, moved by the root. */
typedef struct SinewCycle {
    size_t size;
    int frames;
    float speed;                 /* that it has, in the def's unit */
    const SinewTransform *poses; /* in place: a transform for each joint, frame after frame */
    const SinewPlacement *roots; /* the root motion, from the origin */
    const uint64_t *footfalls;   /* a bit for each leg that lands on that frame */
    const char *warning;         /* what it could not do as asked, or NULL */
} SinewCycle;

/* Runs the character until its motion repeats, springs included. It uses the rig's allocator. */
SINEW_API SinewCycle *sinew_cycle_create(const SinewCycleDef *def, SinewError *error);
SINEW_API void sinew_cycle_destroy(SinewCycle *cycle);

#endif
