/* A character is the state of one user of a rig. sinew_update moves any number of them on by a frame.
 *
 * Threads may work on different characters at once. */
#ifndef SINEW_CHARACTER_H
#define SINEW_CHARACTER_H

#include "ground.h"
#include "rig.h"

typedef struct SinewCharacter SinewCharacter;

/* One allocation, the character's only one. The rig must outlive it. */
SINEW_API SinewCharacter *sinew_character_create(const SinewRig *rig, SinewError *error);
SINEW_API void sinew_character_destroy(SinewCharacter *character);

/* Where model space is in the world. A walker that is steering moves it. */
SINEW_API SinewPlacement sinew_character_root(const SinewCharacter *character);
/* Moves the root as travel does: feet stay planted and springs swing. */
SINEW_API bool sinew_character_set_root(SinewCharacter *character, const SinewPlacement *root,
                                        SinewError *error);
/* Moves the root and all state with it, so that nothing reacts. Targets stay where they are. */
SINEW_API bool sinew_character_teleport(SinewCharacter *character, const SinewPlacement *root,
                                        SinewError *error);
/* For a host that moves its whole world by `shift`: a teleport that takes the targets too. */
SINEW_API bool sinew_character_shift(SinewCharacter *character, SinewPoint shift, SinewError *error);
/* Handed to the ground with each of this character's queries. 0 at first. */
SINEW_API void sinew_character_set_filter(SinewCharacter *character, uint32_t filter);

/* In world space. `rotation` may be NULL, and a NULL `position` clears the target. */
SINEW_API bool sinew_character_set_target(SinewCharacter *character, int target, const SinewPoint *position,
                                          const SinewQuat *rotation, SinewError *error);
/* Puts the target and the pole of a two_bone processor where they reproduce `pose`, a local transform for
 * each joint, so that turning the processor on does not pop. */
SINEW_API bool sinew_character_match(SinewCharacter *character, int processor, const SinewTransform *pose,
                                     SinewError *error);
/* Parameters start at 0. */
SINEW_API bool sinew_character_set_parameter(SinewCharacter *character, int parameter, float value,
                                             SinewError *error);

/* A blow at a joint: `impulse` is the speed that it gives that joint, in world space. A hit_reaction gives
 * way to it, and a walker staggers. It does nothing to one that is off. */
SINEW_API bool sinew_character_hit(SinewCharacter *character, int joint, SinewVec3 impulse,
                                   SinewError *error);

/* The value of a number setting that is given one of its words, such as "auto". The first word is 0. */
#define SINEW_WORD(index) (1e30f * (float)((index) + 1))

/* Changes a live setting: one value for a number, a switch (0 or 1) or a choice (its index), three for a
 * vector and four for a rotation. Parts that do not override the setting follow their processor. */
SINEW_API bool sinew_character_set(SinewCharacter *character, int setting, const float *values, int count,
                                   SinewError *error);
/* Returns how many values it stored: none for a text, a list or a curve. A joint gives its id. */
SINEW_API int sinew_character_get(const SinewCharacter *character, int setting, float values[4]);

/* What a processor did in the last update. */
typedef struct SinewOutcome {
    float weight;    /* the weight that it ran with; 0 when it was skipped */
    float miss;      /* the furthest that a solve ended from its goal, in model units */
    float turn_miss; /* likewise for goals of rotation or direction, in degrees */
} SinewOutcome;
SINEW_API SinewOutcome sinew_character_outcome(const SinewCharacter *character, int processor);

/* The same, in a form that later versions can add to. */
typedef struct SinewProcessorStatus {
    size_t size;
    SinewOutcome outcome;
} SinewProcessorStatus;
SINEW_API bool sinew_character_status_of_processor(const SinewCharacter *character, int processor,
                                                   SinewProcessorStatus *status, SinewError *error);

typedef enum SinewEventType {
    SINEW_EVENT_FOOTFALL,
    SINEW_EVENT_ENABLED,        /* a set starts to fade in */
    SINEW_EVENT_DISABLED,       /* a set has finished fading out */
    SINEW_EVENT_WEIGHT_CHANGED, /* a set's final weight is now `weight`; it replaces one that is unread */
    SINEW_EVENT_TAKEOFF,        /* a walker jumps or starts to fall, from `point` */
    SINEW_EVENT_LANDING,
    SINEW_EVENT_FOOTFALL_MISSED, /* a directed one; `point` is the nearest that the foot could get */
    SINEW_EVENT_WAYPOINT_MISSED  /* a walker is at `point`, at the time of its route's point number `leg` */
} SinewEventType;

typedef struct SinewEvent {
    SinewEventType type;
    int source; /* the processor, or for an event of a set, the set */
    int leg;
    float weight;
    SinewPoint point;
    SinewVec3 normal;
    uint32_t surface;
} SinewEvent;

/* Takes the oldest event; false when there is none. The queue holds at least a frame's events, and then
 * drops its oldest. Later versions may add types. */
SINEW_API bool sinew_character_poll(SinewCharacter *character, SinewEvent *event);

/* An event, in a form that later versions can add to. */
typedef struct SinewEventInfo {
    size_t size;
    SinewEvent event;
    float speed; /* world units a second: upwards at a take-off, and downwards at a landing */
} SinewEventInfo;
/* As sinew_character_poll, from the same queue. Returns 1 for an event, 0 when there is none, or -1. */
SINEW_API int sinew_character_next_event(SinewCharacter *character, SinewEventInfo *info, SinewError *error);

/* A snapshot is all of a character's state, as bytes. It fits any character of the same rig, or of one made
 * from the same text and skeleton by the same build. Neither call allocates. */
SINEW_API size_t sinew_rig_snapshot_size(const SinewRig *rig);
SINEW_API bool sinew_character_save(const SinewCharacter *character, void *snapshot, size_t capacity,
                                    SinewError *error);
/* Refuses a snapshot that is damaged or of another rig. */
SINEW_API bool sinew_character_restore(SinewCharacter *character, const void *snapshot, size_t size,
                                       SinewError *error);

typedef enum SinewSkinLayout {
    SINEW_COLUMNS_4X4, /* 16 floats, as glTF and OpenGL have them */
    SINEW_ROWS_3X4     /* 12 floats: three rows, each ending in its translation */
} SinewSkinLayout;

/* The matrices that a mesh is skinned with: a joint's in model space, times its inverse bind matrix. The host
 * owns it and its arrays. Give characters that share a mesh the same one. */
typedef struct SinewSkin {
    size_t size;
    int joint_count;
    const int *joints; /* of the skeleton, for each matrix; NULL takes them in order */
    const SinewMatrix *inverse_binds;
    SinewSkinLayout layout;
} SinewSkin;

typedef enum SinewJobStatus {
    SINEW_JOB_REFUSED,   /* it or the frame is bad: its character and outputs are untouched */
    SINEW_JOB_DONE,      /* its outputs are written */
    SINEW_JOB_NOT_DUE,   /* its interval has it sit this frame out */
    SINEW_JOB_OVERFLOWED /* its outputs are written, with the joints that overflowed at rest */
} SinewJobStatus;

/* The work for one character. */
typedef struct SinewJob {
    size_t size;
    SinewCharacter *character;
    float delta_time;
    float clip_time;
    const SinewClip *clip;       /* the incoming pose, unless `input` is given */
    const SinewTransform *input; /* may be `pose` itself; with no clip either, the rest pose comes in */
    SinewTransform *pose;        /* optional output */
    SinewMatrix *matrices;       /* optional output, in model space */
    /* Optional: the incoming pose is blended towards this clip, by a weight from 0 to 1. */
    const SinewClip *blend_clip;
    float blend_time, blend_weight;
    /* Optional output. It is only written, so it may be mapped GPU memory; it needs no alignment. */
    const SinewSkin *skin;
    void *skin_matrices;
    /* A lower rate for a far character: above 1, it runs only when `interval` divides the frame's number plus
     * `phase`. In between its outputs are left alone, and its delta_time is saved up. */
    uint32_t interval, phase;
    SinewJobStatus *status; /* optional output: what became of this job */
} SinewJob;

typedef enum SinewStage { SINEW_STAGE_BODY = 1, SINEW_STAGE_IK = 2, SINEW_STAGE_SECONDARY = 4 } SinewStage;

/* What the jobs of one call share. */
typedef struct SinewFrame {
    size_t size;
    void *scratch; /* any alignment; one for each thread */
    size_t scratch_size;
    const SinewGround *ground; /* NULL is a floor through each root */
    /* SinewStage bits; 0 means all. Run each stage once a frame, in order and with the same delta_time, and
     * give each the pose that the last one wrote. */
    unsigned stages;
    int lane_width;  /* the most lanes to use: 1, 4, 8 or 16, or 0 for all. It changes the speed alone. */
    uint32_t number; /* counts frames, for jobs with an interval */
} SinewFrame;

/* The scratch that a call needs, however many jobs it has. For several rigs, take the largest. */
SINEW_API size_t sinew_rig_scratch_size(const SinewRig *rig);

/* Allocates nothing. Jobs that share a rig run together: up to 16 rigs may come in any order, and beyond that
 * sort by rig. A character may appear once. A bad job is left out and reported, and the others still run.
 *
 * An input pose that is not finite makes a job bad. A solve that overflows is reported too: those joints are
 * written at rest, and the character's processors start afresh. An answer from the ground that makes no sense
 * counts as a miss. `error` tells of one failure; each job's `status` tells which jobs failed. */
SINEW_API bool sinew_update(const SinewFrame *frame, const SinewJob *jobs, int count, SinewError *error);

typedef enum SinewLineKind {
    SINEW_LINE_BONE,
    SINEW_LINE_GOAL,
    SINEW_LINE_POLE,
    SINEW_LINE_LIMIT,
    SINEW_LINE_COLLIDER,
    SINEW_LINE_FOOTHOLD,
    SINEW_LINE_PROBE,
    SINEW_LINE_GATE
} SinewLineKind;

typedef void SinewDrawLine(void *context, const SinewPoint *from, const SinewPoint *to, SinewLineKind kind);

/* Draws one processor, or with -1 all that are running, as lines in world space. `matrices` are those that
 * the last update wrote. */
SINEW_API void sinew_character_draw(const SinewCharacter *character, const SinewMatrix *matrices,
                                    int processor, SinewDrawLine *line, void *context);

#endif
