/* What a shot does to a character's sets: its events, behaviours, states, aims, hits and weight. */
#ifndef SN_BAKE_SHOT_CUES_H
#define SN_BAKE_SHOT_CUES_H

#include "bake/shot/track.h"

#include <sinew/sets.h>

#define SN_CUE_KEYS "events", "behaviours", "states", "aims", "hits", "weight"

typedef struct TimedAction {
    double time;
    SinewAction action;
} TimedAction;

typedef struct TimedState {
    double time;
    const char *name; /* may be NULL */
    double length;    /* seconds a loop; 0 takes the clip's */
} TimedState;

typedef struct TimedHit {
    double time;
    int joint;
    SinewVec3 impulse;
} TimedHit;

typedef struct AimTrack {
    int target;
    Track direction;
} AimTrack;

typedef struct Cues {
    double clip_length; /* for the owner to set, if the shot has a clip */
    double end;         /* the time of the last cue */
    int event_count, behaviour_count, state_count, aim_count, hit_count;
    TimedAction *events; /* by time */
    SinewBehaviour *behaviours;
    TimedState *states;
    AimTrack *aims;
    TimedHit *hits;
    Track weight;
    double now; /* the time last applied */
    int next_event, next_hit, state;
} Cues;

bool sn_cues_read(Cues *cues, const Value *shot, const SinewRig *rig, Arena *arena, SinewError *error);
/* As sn_timeline_apply. An event between two frames starts its fade at its own time. */
bool sn_cues_apply(Cues *cues, SinewCharacter *character, double time, SinewError *error);

/* Whether a parameter's keys hold words, which are then read with sn_read_key_label and not blended. */
bool sn_keys_have_labels(const Value *keys);
TrackReader sn_read_key_label;

#endif
