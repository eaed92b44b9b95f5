/* The walker's set-up and state.
 *
 * State is in anchor space: a frame near the walker, in leg lengths, that rides on the surface under it. So a
 * teleport, an origin shift or a moving platform changes only the anchor. */
#ifndef SN_WALK_WALKER_H
#define SN_WALK_WALKER_H

#include "foot/roll.h"
#include "math/ease.h"
#include "math/random.h"
#include "walk/life.h"
#include "walk/settings.h"

#define SN_OPPOSITE 1 /* among a leg's neighbours */

typedef struct Walker {
    SettingList legs;
    int body;
    TargetRef target;
    float moves_root, goals_only, gestures;
    float left; /* 1 when the creature's left is +x in stance space, or -1 */
    Stance stance;
    JointChain carriers;
    Life life;
    IntList owned;        /* joints of the legs, which are solved from their rest pose */
    int (*neighbours)[3]; /* of each leg: before, opposite and behind it, or -1 */
} Walker;

/* A place for a foot. */
typedef struct Spot {
    Vec3 point, normal;
    Vec3 up; /* the way that a foot lifts from it */
    Quat rotation;
    uint32_t surface;
    int grounded;
} Spot;

/* What the plan asks of the leg solver. The sole's centre goes to `point` plus the roll's offset. */
typedef struct FootGoal {
    Vec3 point, normal;
    Vec3 to_end;   /* from the sole's centre to the ankle of a flat foot */
    Quat rotation; /* of a flat foot, from stance axes */
    float toe_bend, curl, grip;
} FootGoal;

typedef struct Swing {
    Spot from;
    float progress; /* 1 on the ground */
    float duration;
    int clocked;
    Vec3 up;
    float height, early, late;  /* the lift, and more of it early and late to clear what is in the way */
    float ceiling;              /* above its start: that is high enough to clear everything */
    float steepness;            /* 0 to 1: how squarely it leaves and meets the ground */
    float wait_start, wait_end; /* shares of the swing in which the foot only rises or falls */
    float forwardness;          /* 1 for a full step forward, 0 for one on the spot or backwards */
    Vec3 detour;                /* from the path to the foot when the path was last changed */
    Vec3 detour_turn;
    float detour_progress;
    float descent; /* how far the body had to come down for this landing when the foot lifted */
} Swing;

typedef struct Foot {
    FootGoal goal;
    Roll roll;
    Vec3 hip;   /* from the middle of the hips, in the body's axes, as last solved */
    Vec3 level; /* the foot without its lift */
    Spot spot;  /* that it stands on or heads for */
    /* Where it wanted to land, on the plane of the base as if every corner were unfolded, and its heading. */
    Vec3 wish, wish_forward;
    float phase; /* of the gait, from this leg's lift */
    int due;
    float stood,
        idle_share; /* seconds since it landed; where its idle wait lies between the least and most */
    float stretch;  /* the share of its reach in use */
    Eased pitch;    /* radians, heel up */
    Swing swing;
    SinewPlacement surface_was;
} Foot;

/* The point of the surface under the hips, and how it moves. */
typedef struct Base {
    Vec3 position, up, forward;
    Vec3 motion;        /* its velocity in this step alone */
    Vec3 velocity;      /* the same, smoothed where a host moves it */
    float turn_rate;    /* radians a second about `up` */
    float acceleration; /* along its travel */
    Vec3 pilot;         /* from here to where steering alone would be */
    Vec3 pilot_velocity;
    float pilot_turn, pilot_turn_rate;
    float float_height; /* where the root or the straight line to the target is, above it */
    /* While steering: what is still to do. */
    int steering, blocked;
    float wanted_speed, wanted_turn_rate, distance_left, turn_left;
    Vec3 course;
} Base;

typedef enum Fold { FOLD_NONE, FOLD_PASSABLE, FOLD_IMPASSABLE } Fold;

/* What rays found round the base. It is taken again after a short travel or a while. */
typedef struct Survey {
    Vec3 position; /* on the surface */
    Vec3 floor_normal, ring_normal;
    Vec3 forward, course;
    float age;
    float grade;        /* the rise over the run, of the way ahead */
    float least_height; /* of the hips above the base, for the body to clear the ground */
    Vec3 push;          /* level: out of a corner that it is in */
    int cornered;
    float lifts[SN_MAX_OVERHANGS];
    Fold folded; /* the way ahead meets a wall or a ledge */
    Vec3 fold_point, fold_normal;
    uint32_t surface;
} Survey;

typedef struct Gait {
    float clock;
    float row_lag, side_lag, duty; /* shares of a stride */
    float frequency, excursion, hurry;
    float pace;             /* the speed of the fastest foot's place */
    float grade, steepness; /* of the ground that it is crossing, smoothed; the second counts ups and downs */
    int parked;
    Vec3 parked_at;
} Gait;

/* What the plan asks of the body. */
typedef struct Posture {
    Vec3 position; /* the middle of the hips */
    Quat rotation; /* from stance axes */
    Quat to_model_rotation;
    Matrix to_model;
    float channels[CHANNEL_COUNT];
} Posture;

typedef struct Body {
    EasedVec3 position, up, forward, root;
    Eased lean_pitch, lean_roll, hip_yaw, hip_roll, slope, see_saw;
    float arms_free; /* above 1 once no clip has moved the arms for a while */
    Eased channels[CHANNEL_COUNT];
    Vec3 lift_axis;
    Vec3 travel;    /* the base's velocity, tilted as the body is */
    float waves[4]; /* the phases of the breath and the three sways */
} Body;

typedef struct WalkerState {
    SinewPlacement anchor;
    SinewPlacement root_was, host_root; /* as it was left, and as the host last set it */
    SinewPlacement surface_was;
    double age;
    Random random;
    int started;
    float unposed; /* 1 from a start until the first pose */
    Vec3 gravity_up;
    Base base;
    Survey survey;
    Gait gait;
    Body body;
    Posture posture;
    Foot feet[];
} WalkerState;

#endif
