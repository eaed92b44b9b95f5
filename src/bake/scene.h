/* A shot with its files opened and its character ready for the first frame. */
#ifndef SN_BAKE_SCENE_H
#define SN_BAKE_SCENE_H

#include "bake/pilot.h"
#include "bake/shot/footfalls.h"
#include "bake/shot/shot.h"
#include "bake/shot/timeline.h"

#include <sinew/io.h>
#include <sinew/walker.h>

/* A setting given from outside the shot, which wins over both rig and keys. */
typedef struct Override {
    const char *key, *value;
} Override;

/* Clips that a builder has been given. */
typedef struct LentClips {
    int count;
    SinewClip **clips;
} LentClips;

typedef struct Scene {
    const Shot *shot;
    Arena *arena;
    SinewModelOptions options; /* for each file, less its axes */
    int override_count;
    const Override *overrides;
    SinewModel *model, *ground_model, *clip_model; /* the last is `clip_from` */
    SinewMesh *mesh;
    SinewSkeleton *skeleton;
    const SinewGround *ground; /* may be NULL */
    SinewClip *clip;           /* may be NULL */
    SinewStyle clip_cycle;     /* `strides` is above 0 when that is a cycle, to keep time with the walker */
    LentClips lent;
    SinewRig *rig;
    SinewCharacter *character;
    Timeline timeline;
    Footfalls footfalls;
    int walker;  /* -1 when the rig has none */
    Pilot pilot; /* when the shot walks */
} Scene;

/* Set the members up to `overrides` and zero the rest first. Close the scene even when this fails. */
bool sn_scene_open(Scene *scene, SinewError *error);
void sn_scene_close(Scene *scene);

/* The rig that `sinew rig` writes for a model, and that a walk uses when it is given none. */
bool sn_propose_rig(SinewBuilder *builder, const SinewModel *model, const SinewSkeleton *skeleton,
                    SinewError *error);

#endif
