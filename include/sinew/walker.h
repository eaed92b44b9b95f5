/* Steering a walker, and reading back what it did. `walker` is the id of a processor of that type.
 *
 * A walker follows the root that the host sets (direct control) until its target is set. It then heads for
 * the target and moves the root itself (indirect control). */
#ifndef SINEW_WALKER_H
#define SINEW_WALKER_H

#include "character.h"

typedef struct SinewBody {
    size_t size;
    SinewPoint position; /* the middle of the hips */
    SinewQuat rotation;  /* from the rest pose to the world */
    SinewVec3 velocity;  /* world units a second */
    SinewPoint ground;   /* the point of the surface under the hips */
    float leg_length;    /* world units: the measure of the walker's settings */
    int leg_count;
    bool standing; /* at rest, with every foot down */
    bool blocked;  /* it wants to go on, and finds no way */
    /* 0 to 1 through a stride, from the lift of the left hind foot: to time a clip by. It stops while the
     * walker stands, and never jumps or runs back. */
    float phase;
    bool airborne;
    /* How far its steering moved and turned the root in the last update, in the world. */
    SinewVec3 root_motion;
    SinewQuat root_turn;
} SinewBody;

SINEW_API bool sinew_walker_body(const SinewCharacter *character, int walker, SinewBody *body,
                                 SinewError *error);

/* Gives a walker that steers a velocity in the world, at its next update. One that rises by more than a leg
 * length a second is a jump. */
SINEW_API bool sinew_walker_set_velocity(SinewCharacter *character, int walker, SinewVec3 velocity,
                                         SinewError *error);

typedef struct SinewFoot {
    size_t size;
    const char *name; /* the leg's; it lasts as long as the rig */
    int hip, joint;   /* the leg's first joint, and the foot's */
    bool planted;
    SinewPoint contact; /* the lowest point of the sole */
    SinewVec3 normal;   /* of the surface that it stands on or heads for */
    uint32_t surface;
    SinewPoint position; /* the foot joint's goal, for a host that does its own IK */
    SinewQuat rotation;  /* likewise, from the rest pose to the world */
    float reach;         /* from hip to goal, as a share of the straight leg */
    float swing_phase;   /* 0 to 1 from its lift to its landing; 0 while it is planted */
} SinewFoot;

SINEW_API bool sinew_walker_foot(const SinewCharacter *character, int walker, int leg, SinewFoot *foot,
                                 SinewError *error);

/* Has a leg's sole standing at `position`, on the surface there, `seconds` after the last update. The steps
 * before and after adapt, and so does the body, best when it is told 3 s ahead. A leg keeps one footfall,
 * until its time has come or it is given another; NULL clears it. Call it again to move it or to put its time
 * right. A foot that cannot get there goes as near as it can, and posts SINEW_EVENT_FOOTFALL_MISSED. */
SINEW_API bool sinew_walker_direct_foot(SinewCharacter *character, int walker, int leg,
                                        const SinewPoint *position, float seconds, SinewError *error);

/* A clip as a way of moving. */
typedef struct SinewStyle {
    size_t size;
    const char *name;      /* it lasts as long as the rig */
    int parameter;         /* that switches its group on, or -1 */
    float weight;          /* its share of the pose in the last update */
    int strides;           /* in its loop; 0 for an idle */
    float start, duration; /* of its loop, in the clip's seconds */
    float speed;           /* model units a second */
    float direction;       /* degrees from forward, towards its left */
    float lift_time;       /* the clip's time when its left hind foot first lifts */
} SinewStyle;

/* One of the walker's styles, from 0. False past the last. */
SINEW_API bool sinew_walker_style(const SinewCharacter *character, int walker, int index, SinewStyle *style,
                                  SinewError *error);
/* What a clip would be as a style. For one that is no cycle, the error's message reads on from "it". It
 * allocates, and takes some milliseconds. */
SINEW_API bool sinew_walker_analyse(const SinewRig *rig, int walker, const SinewClip *clip, SinewStyle *style,
                                    SinewError *error);

/* A path for a walker. The host owns it and its points. */
typedef struct SinewRoute {
    size_t size;
    SinewPoint *points;
    int count;
    int next;    /* the point that the walker heads for */
    bool closed; /* the last point leads back to the first, so it never arrives */
    /* Optional, for each point: when to be there, in seconds from the start, and how long to stand there. 0
     * is none. The speed is whatever gets it to the next time, and its own after the last. */
    const float *times, *pauses;
} SinewRoute;

/* Moves each point to the surface nearest to it, and stands the character on the first, facing the second. */
SINEW_API bool sinew_walker_start(SinewCharacter *character, int walker, const SinewGround *ground,
                                  SinewRoute *route, SinewError *error);
/* Sets the walker's target; call it before each update. `arrived`, which may be NULL, is set once it stands
 * at the last point. */
SINEW_API bool sinew_walker_advance(SinewCharacter *character, int walker, SinewRoute *route, bool *arrived,
                                    SinewError *error);
/* The same, but it returns `arrived`, and also true for a bad walker or route. */
SINEW_API bool sinew_walker_follow(SinewCharacter *character, int walker, SinewRoute *route);

#endif
