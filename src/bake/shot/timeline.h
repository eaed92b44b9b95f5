/* A shot's tracks, with their names resolved for one rig. */
#ifndef SN_BAKE_SHOT_TIMELINE_H
#define SN_BAKE_SHOT_TIMELINE_H

#include "bake/shot/cues.h"

#include <sinew/character.h>

typedef struct TargetTrack {
    int id;
    Track position, rotation;
} TargetTrack;

/* Of a parameter or a setting. */
typedef struct ValueTrack {
    int id, width;
    Track values;
} ValueTrack;

typedef struct Timeline {
    double end; /* the time of the last key */
    Track root_position, root_rotation, root_scale;
    int target_count, parameter_count, setting_count;
    TargetTrack *targets;
    ValueTrack *parameters, *settings;
    Cues cues;
} Timeline;

/* `shot` is the tree of a shot that has been read. */
bool sn_timeline_read(Timeline *timeline, const Value *shot, const SinewRig *rig, Arena *arena,
                      SinewError *error);
/* Leaves a setting as the rig has it, whatever its keys say. */
void sn_timeline_mute(Timeline *timeline, int setting);
/* Call it before each update. Time starts at 0 and never falls, but may repeat. */
bool sn_timeline_apply(Timeline *timeline, SinewCharacter *character, double time, SinewError *error);

#endif
