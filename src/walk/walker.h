/* The walker's set-up and state. State is in anchor space (locomotion/mover.h), and each struct of it is
 * written by the one stage that it names. */
#ifndef SN_WALK_WALKER_H
#define SN_WALK_WALKER_H

#include "foot/roll.h"
#include "locomotion/mover.h"
#include "math/random.h"
#include "style/repertoire.h"
#include "style/style.h"
#include "walk/directed/state.h"
#include "walk/settings.h"

#define SN_OPPOSITE 1 /* among a leg's neighbours */

/* A joint of a backbone, in character space. */
typedef struct Vertebra {
    int joint;
    int chord;      /* it turns with the line from this joint of the backbone to the next */
    float length;   /* level, from the one before */
    float height;   /* above its belly */
    Quat from_rest; /* turns that line to point forward */
} Vertebra;

/* A body with no legs. */
typedef struct Serpent {
    int count;
    Vertebra *bones; /* from head to tail */
    int *order;      /* parents first */
} Serpent;

typedef struct Walker {
    SettingList legs, styles;
    int body;
    TargetRef target;
    float moves_root, goals_only, gestures;
    Physique physique;
    Style style;
    JointChain carriers;
    UpperBody upper;
    Outline outline;
    size_t mix_at;        /* where its Mix is in its state, if it has cycles */
    size_t spots_at;      /* likewise, its Spots */
    IntList owned;        /* joints of the legs, which are solved from their rest pose */
    int (*neighbours)[3]; /* of each leg: before, opposite and behind it, or -1 */
    int *leg_tops;        /* of each leg: its hip, or the shoulder blade that carries nothing else */
    Repertoire repertoire;
    Serpent serpent;
} Walker;

static inline bool slithers(const Walker *walker) {
    return walker->serpent.count > 0;
}

/* Whether the tops of its legs ride up under a hard fold. */
static inline bool can_give(const Walker *walker) {
    return walker->style.swing.hip_give > 0 && walker->goals_only == 0;
}

/* gait.c */
typedef struct Gait {
    GaitPattern pattern;
    GaitForm form;
    float frequency;   /* strides a second */
    float step_length; /* how far a planted foot passes under the body */
    float longest_step;
    float speed_share; /* of its speed, that the ground lets it go at */
    Vec3 heading;      /* of the hips and the feet */
    float gain, span;  /* the clock runs this many times faster than that, for so much of a stride */
    int lame;          /* some leg has less than its full weight */
    Vec3 balance;      /* the body's move towards the legs that bear it */
    float misfit;      /* the share of a stride by which its feet are landing past their aim, smoothed */
    float leeway;      /* the share of a stride by which a trailing foot may lift before its time */
    float lead;        /* how much more speed it steps for than it has */
    float pace;        /* the speed that travel and turn together ask of the hardest-worked leg */
    /* Of the ground that it is crossing, smoothed. The second counts ups and downs alike. */
    float grade, steepness;
} Gait;

/* stepping.c */
typedef struct StepClock {
    float phase;
    float shown; /* the same, but it hurries or waits where that one jumps */
    int stride;  /* counts the times that `shown` has gone round */
    int parked;  /* it waits, with every foot at its neutral position */
    Vec3 parked_at;
    Random random;
} StepClock;

typedef struct Foothold {
    Vec3 point, normal;
    Vec3 up; /* the way that a foot lifts from it */
    Quat rotation;
    uint32_t surface;
    int grounded;
    int overhangs; /* there is nothing under its toes to push off from */
} Foothold;

/* The way from the last foothold to the next. */
typedef struct Swing {
    Foothold from;
    float progress; /* 1 on the ground */
    float duration;
    int clocked; /* its duration follows the gait */
    Vec3 up;
    float height, early, late; /* the lift, and more of it early and late to clear what is in the way */
    float kick, linger;        /* as its form had them */
    float sag;       /* how far the ground rises above the straight line, halfway along a long stride */
    float ceiling;   /* above its start: that is high enough to clear everything */
    float spare;     /* how much lower its middle could be, and still clear everything */
    float steepness; /* 0 to 1: how squarely it leaves and meets the ground */
    float wait_start, wait_end; /* shares of the swing in which the foot only rises or falls */
    float forwardness;          /* 1 for a full step forward, 0 for one on the spot or backwards */
    Vec3 detour;                /* from the path to the foot when the path was last changed */
    Vec3 detour_turn;
    float detour_progress;
    float authored; /* 1 follows the path of the cycles, and 0 the plain one */
    int on_beat;    /* it lifted on the clock, and lands on it */
    int revision;   /* counts the paths that the foot has been given */
} Swing;

/* stepping.c */
typedef struct Footstep {
    Foothold foothold; /* that it stands on or heads for */
    /* Where it aimed to land, on the plane of the base as if every corner were unfolded, and its heading. */
    Vec3 target, target_forward;
    float phase;        /* of the gait, from this leg's lift */
    float time_to_lift; /* seconds, while it is planted */
    int due;            /* the clock has asked for a step */
    float stance_time;  /* seconds since it landed */
    float idle_share;   /* where its idle wait lies between the least and the most */
    Swing swing;
    EasedVec3 carried; /* from the base, while that is in the air */
    SinewPlacement surface_was;
} Footstep;

/* What the plan asks of the leg solver. The sole's centre goes to `point` plus the roll's offset. */
typedef struct FootGoal {
    Vec3 point, normal;
    Vec3 to_end;   /* from the sole's centre to the ankle of a flat foot */
    Quat rotation; /* of a flat foot, from character axes */
    float toe_bend, curl, grip;
} FootGoal;

/* foot_path.c. The pose adds what only a solve shows: the hip, and the roll of a pointed foot. */
typedef struct FootPose {
    FootGoal goal;
    Roll roll;
    Vec3 hip;      /* from the middle of the hips, in the body's axes, as last solved */
    Vec3 footbase; /* the foot without its lift */
    Eased pitch;   /* radians, heel up */
    Vec3 wanted;   /* see foot_miss.h */
} FootPose;

/* reach.c */
typedef struct LegReach {
    float stretch; /* the share of its reach in use */
    float descent; /* how far the body had to come down for the landing, when that was planned */
    int revision;  /* of the swing that it was planned for */
} LegReach;

typedef struct Foot {
    FootPose pose;
    Footstep step;
    LegReach reach;
    float stance_shift; /* stance.c: of its neutral position, sideways */
    float duty;         /* likewise */
} Foot;

/* clearance.c */
typedef struct Clearance {
    float least_height;              /* of the hips above the base, for the body to clear the ground */
    Vec3 push;                       /* level: out of a corner that it is in */
    float lifts[SN_MAX_EXTREMITIES]; /* radians */
} Clearance;

/* body.c */
typedef struct Body {
    EasedVec3 position, up, forward, root;
    Eased see_saw;
    Quat rotation; /* from character axes */
    Vec3 lift_axis;
    float braking; /* the acceleration that ends the fall of a landing */
    Vec3 travel;   /* the base's velocity, tilted as the body is */
    int held;      /* clearance.c: a surface stopped the hips in the last tick */
} Body;

/* A wave of the stride, as a complex number: times the clock's own, its real part is the wave's value. */
typedef struct Phasor {
    float real, imaginary;
} Phasor;

/* Of a pair of legs. Each wave is 1 in mid-stance. */
typedef struct Beat {
    Phasor together; /* the mean of both, which cancels unless they bound */
    Phasor apart;    /* half of the +x leg's less the other's */
    Phasor each;     /* the mean of both, twice a stride */
} Beat;

/* The body's move and turn about its steady course, in its own axes, and the chest's turn from the pelvis. */
typedef struct Rocking {
    Vec3 offset, turn, flex;
} Rocking;

/* rhythm.c */
typedef struct Rhythm {
    Beat ends[2];   /* the back and the front */
    Phasor hurt;    /* the wave of the legs that limp */
    Vec3 hurt_at;   /* where they are: -1 to 1 for their side and their end */
    float stepping; /* 0 at rest, and 1 in its stride */
    float sweep;    /* how far a planted foot passes backwards */
    Phasor clock;   /* now */
    Rocking now;
} Rhythm;

/* gesture.c */
typedef struct Gesture {
    Eased lean_pitch, lean_roll, slope;
    Eased idling; /* how much it stirs as it stands */
    float idle_phase;
    EasedVec3 recoil;              /* the turn that a blow gives the body, in character axes */
    float most_posed;              /* radians: how far from rest the incoming pose has lately been */
    Eased channels[CHANNEL_COUNT]; /* before the rhythm is added */
    float waves[4];                /* the phases of the breath and the three sways */
} Gesture;

/* plan.c: what the pose reads besides the feet. */
typedef struct Posture {
    Vec3 position; /* the middle of the hips */
    Quat rotation; /* from character axes */
    Quat to_model_rotation;
    Matrix to_model;
    float channels[CHANNEL_COUNT];
    Vec3 flex; /* the rhythm's part of those */
} Posture;

/* What a host has asked for since the last update, in world axes and units. It outlasts a fresh start. */
typedef struct Requests {
    int shoved, has_velocity;
    Vec3 shove, velocity;
} Requests;

typedef struct WalkerState {
    MoverState mover;
    double age;
    int started;
    float unposed; /* 1 from a start until the first pose */
    Gait gait;
    StepClock clock;
    Clearance clearance;
    Body body;
    Rhythm rhythm;
    Gesture gesture;
    Posture posture;
    Requests requests;
    Vec3 root_move; /* in the world, in the last update */
    Quat root_turn;
    Direction direction;
    Foot feet[];
} WalkerState;

/* cycle_foot.c */
typedef struct CycleFoot {
    Quat frame;      /* of the footbase */
    float time, lag; /* a LegTime, and how far that was behind when the foot lifted */
    int stride;
    int planted, pivot; /* at the last tick: whether it stood, and on which contact */
    float length;       /* of the leg, as the cycles have it */
    Vec3 hip;           /* likewise */
} CycleFoot;

typedef struct MixLeg {
    LegTiming timing;
    CycleFoot foot;
} MixLeg;

typedef struct CycleWeight {
    Eased share; /* among the moving cycles, or among the idles */
    float weight;
} CycleWeight;

/* mix.c: the cycles in use. A CycleWeight for each cycle follows the legs. */
typedef struct Mix {
    double seconds;
    float direction; /* of its travel: radians about up, from its facing */
    int can_move;
    float speed, stride, height; /* of the cycles, as they were made */
    Vec3 course;                 /* the way that they go, in the base's axes */
    Eased stride_made;
    Eased moving, hip_turn;
    Eased air;                           /* the weight of the cycle for the air */
    Eased layers[SN_MAX_LAYERS_OF_BODY]; /* layers.c */
    float layer_holds[SN_MAX_LAYERS_OF_BODY];
    MixLeg legs[];
} Mix;

#endif
