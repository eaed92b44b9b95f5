/* Fitting an authored pose to the ground: where each foot and the pelvis should go. All is in model space,
 * and heights are along its up axis. */
#ifndef SN_FOOT_IK_FOOT_IK_H
#define SN_FOOT_IK_FOOT_IK_H

#include "foot/contacts.h"
#include "math/ease.h"

#define SN_FOOTHOLD_PROBES 3 /* where a foot will land: under its heel, its arch and its ball */
/* Those, under the heel and the toe, ahead of a moving foot, and ahead of a moving body. */
#define SN_FOOT_IK_PROBES (SN_FOOTHOLD_PROBES + 4)
#define SN_FOOT_IK_BODY_PROBES 1 /* ahead of a low belly */

typedef struct FootIkLeg {
    const Leg *leg;
    int hip, knee, foot; /* `knee` is -1 in a leg of one bone */
    int bend_count;      /* of the leg's joints, from the hip */
    bool ankle;          /* the foot turns by itself; otherwise the leg ends where its tip touches */
    bool carried;        /* the foot moves with the pelvis */
    Vec3 side;           /* in the foot's space: the character's side at rest */
    Vec3 stance;         /* level: from the hip to the foot at rest */
    float reach;         /* of a sprawled leg, which straightens at every joint; otherwise 0 */
    Contacts sole;
} FootIkLeg;

typedef struct FootIkSetup {
    SettingList legs;
    int leg_count, carrier_count;
    FootIkLeg *feet;
    const int *carriers;
    bool sprawled;
    bool level_bodied; /* it has more than one row of legs */
    Vec3 up, forward;
    float length; /* of a leg: the unit of the settings */
    float floor;  /* the height of the ground that poses are made on */
} FootIkSetup;

typedef struct FootSettings {
    float contact, lock, align, contact_height;
} FootSettings;

typedef struct FootIkSettings {
    FootSettings foot;
    float pelvis, pelvis_speed, pitch, roll, probe, max_step, max_slope, contact_speed, clearance,
        lock_distance, lock_angle, release_time;
} FootIkSettings;

typedef struct GroundPlane {
    Vec3 point, normal;
} GroundPlane;

/* The level of the ground under a part of the body, less its steps. */
typedef struct Ramp {
    Eased level;
    float lead; /* the level that it last saw ahead */
    int leads;  /* that is ground which it can walk on to */
} Ramp;

/* Its points and directions are in the model space of the last update. */
typedef struct FootState {
    SinewPlacement placement; /* of its surface then */
    uint32_t surface;
    int found;           /* a probe met ground that it can use */
    int down;            /* it is in contact */
    int locked, slipped; /* `slipped`: it gave its lock up, and is on its way back under the body */
    int pivot;           /* the sole point that is pinned */
    Vec3 anchor, heading;
    Vec3 offset; /* level, from where the pose has it */
    Vec3 shift;  /* the offset that it returns to: uphill, on a slope or stairs */
    Vec3 nudge;  /* is added to that, to land it on one tread */
    Vec3 drift;  /* of the offset, a second */
    float yaw;
    float bend;  /* negative when the pose last bent the knee against its hinge */
    Vec3 normal; /* smoothed */
    GroundPlane ground;
    Ramp ramp;
    Vec3 landing;                   /* where the pose had it when it last landed */
    Vec3 landing_heel, landing_toe; /* level: likewise, its probes */
    float air_time, last_air_time;  /* seconds: of this swing so far, and of the last */
    Eased lag;                      /* the part of a step in the ground that the foot has yet to follow */
    float plant, swing;             /* 0 to 1 */
    Vec3 last_heel, last_toe;       /* as the pose had them */
    Vec3 wanted;                    /* see foot_miss.h */
} FootState;

typedef struct FootIkState {
    SinewPlacement root;
    float rise;     /* of the pelvis */
    Ramp belly;     /* of a sprawled body, which a crest between its feet would meet */
    Eased dip;      /* of the pelvis under the ramp */
    float striding; /* from 0 when the body stands to 1 at a walk */
    Vec3 course;    /* level: the velocity of the body over the ground, smoothed */
    Vec3 slope;     /* level: the way that the ground under the body climbs, and how steeply */
    FootState feet[];
} FootIkState;

/* One foot's frame. */
typedef struct FootWork {
    /* As the pose has them. */
    Vec3 hip, knee, end, foot, side;
    Vec3 points[SN_MAX_SOLE_POINTS];
    /* The result: the foot's turn, and where its end goes. */
    Quat turn;
    Vec3 goal;
    float distance; /* the furthest that the end may be from the hip */
    /* Between the two halves of the plan. */
    float lift, level;
    float spare_lift;      /* what the goal has beyond its clearance */
    Vec3 travel, velocity; /* over its surface: of the body in this frame, and of the foot in a second */
    GroundPlane planes[2];
    int landed, seeks; /* `seeks`: its foothold is probed in this frame */
} FootWork;

/* The pelvis turns about `centre`, and then rises. */
typedef struct PelvisMove {
    Quat turn;
    Vec3 centre, rise;
} PelvisMove;

bool sn_foot_ik_prepare(Preparation *preparation, FootIkSetup *setup);
/* Follows contacts and locks, and writes SN_FOOT_IK_PROBES rays or fewer for each foot, and
 * SN_FOOT_IK_BODY_PROBES or fewer more. Returns how many. */
int sn_foot_ik_probe(const Tick *tick, int lane, FootWork *feet, SinewRay *rays);
/* `hits` is NULL when there is no ground. Returns how many rays it used. */
int sn_foot_ik_plan(const Tick *tick, int lane, FootWork *feet, const SinewRay *rays, const SinewHit *hits,
                    PelvisMove *pelvis);
void sn_foot_ik_carry(const void *setup, void *state, const SinewPlacement *from, const SinewPlacement *to);

#endif
