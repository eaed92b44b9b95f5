/* Where a character goes, apart from how its legs get it there: steering, support and routes.
 *
 * State is in anchor space: a frame near the character, in leg lengths, that rides on the surface under it.
 * So a teleport, an origin shift or a moving platform changes only the anchor. */
#ifndef SN_LOCOMOTION_MOVER_H
#define SN_LOCOMOTION_MOVER_H

#include "foot/physique.h"
#include "locomotion/settings.h"
#include "math/ease.h"

/* Leg lengths between the outermost foot and a wall or a ledge that it stops at. */
#define SN_STOPPING_MARGIN 0.25f

#define SN_SUPPORT_SPACING 0.12f /* leg lengths that the base goes between looks at the ground */
#define SN_COS_SAME_WAY 0.7f     /* 45 degrees */
#define SN_WALL_MARGIN 0.3f      /* leg lengths that the base keeps from a wall */
#define SN_SHORTEST_TICK 1e-6f   /* seconds, that say anything about speed */
#define SN_LOOKOUT_MARKS 48

typedef struct Anchor {
    SinewPlacement placement;
    SinewPlacement surface_was; /* of the surface that it rides on, at the last update */
    Vec3 gravity_up;
} Anchor;

/* The point of the surface under the hips, and how it moves. */
typedef struct Base {
    Vec3 position, up, forward;
    Vec3 motion;        /* its velocity in this tick alone */
    Vec3 velocity;      /* the same, smoothed where a host moves it */
    float turn_rate;    /* radians a second about `up` */
    float acceleration; /* along its travel */
    Vec3 pilot;         /* from here to where steering alone would be */
    Vec3 pilot_velocity;
    float pilot_turn, pilot_turn_rate;
    float control;      /* the share that the host has, on its way to the setting */
    Vec3 shove;         /* velocity that a blow gave it, and that is dying away */
    EasedVec3 stagger;  /* from a host's root, after a blow */
    Vec3 pushed;        /* the velocity at which a host is pushing it, smoothed */
    float float_height; /* where the root or the straight line to the target is, above it */
    /* While steering: what is still to do. */
    int steering, blocked;
    float wanted_speed, wanted_turn_rate, distance_left, turn_left;
    float distance_to_target; /* whatever is in the way */
    float onward;             /* how far a route goes on past the target; it holds for one update */
    Vec3 course;              /* the unit direction of travel */
    float timed_speed;        /* that a route's times ask for, or 0; it holds for one update */
    EasedVec3 detour;         /* from its course, towards a directed footfall */
    int detouring;
} Base;

typedef enum EdgeKind { EDGE_NONE, EDGE_PASSABLE, EDGE_IMPASSABLE } EdgeKind;

/* A jump over the edge ahead. */
typedef struct Leap {
    int searched, planned;
    float before; /* how far from the edge it takes off */
    float speed, rise_rate;
} Leap;

/* What rays found under and round the base. It is sampled again after a short travel or a while. */
typedef struct Support {
    Vec3 position, forward, course; /* the base's, when it was sampled */
    float age;                      /* seconds */
    Vec3 floor_normal;              /* smoothed */
    Vec3 ring_normal;               /* of the plane through points all round, or zero when there are none */
    float grade;                    /* the rise over the run, of the way ahead */
    float steepness;     /* likewise, up or down, of a stretch that begins at the mover's `foresight` */
    float duck;          /* how much lower it must go, for the ceiling over it and just ahead */
    float steep_rise;    /* see sn_march */
    float since_contact; /* seconds since a wall, a ledge or a ceiling was near */
    int lost;            /* there is no ground under the base */
    Leap leap;
    int on_corner; /* the points ahead and behind lie round a corner from each other */
    int in_corner; /* one of those points is on a wall that faces it */
    EdgeKind edge; /* the way ahead meets a wall or a ledge */
    Vec3 edge_point, edge_normal;
    uint32_t surface;
} Support;

/* A point of the ground ahead, from the lookout's origin. */
typedef struct Mark {
    float distance, height, duck;
} Mark;

/* The ground along a straight line from the base. It ends at the support's edge, if there is one. */
typedef struct Lookout {
    Vec3 origin, course, up;
    float age, steep_rise;
    int count;
    Mark marks[SN_LOOKOUT_MARKS];
} Lookout;

typedef struct Flight {
    int active;
    float rise_rate;
    float time, sighted_at; /* seconds in the air: now, and when it last looked for its landing */
    float time_to_land;     /* INFINITY when none is in sight */
    Vec3 landing;
} Flight;

typedef struct MoverState {
    Anchor anchor;
    SinewPlacement root_was, host_root; /* as the last update left it, and as the host last set it */
    Base base;
    Support support;
    Flight flight;
    Lookout lookout;
} MoverState;

/* What every stage may read in one tick. Each writes only through the pointers that it is handed. */
typedef struct Mover {
    const Physique *physique;
    const MoverSettings *settings;
    const MoverState *state;
    const SinewGround *ground; /* may be NULL */
    uint32_t filter;
    float drive;       /* its speed while it steers by a velocity, or -1 */
    float auto_speed;  /* leg lengths a second */
    bool long_strides; /* so it gathers a high speed more gently */
    float foresight;   /* how far ahead it looks for stairs */
    float max_step;    /* the setting, with "auto" resolved */
    bool climbs;
    bool starting; /* so nothing is eased */
    float delta_time;
} Mover;

/* A place and heading for the base. */
typedef struct Waypoint {
    Vec3 position, up, forward;
    bool present, has_heading;
} Waypoint;

/* anchor.c */
/* The placement that makes anchor space the character space of a root. */
SinewPlacement sn_root_anchor(const Physique *physique, const SinewPlacement *root);
/* Notes where a surface is now, so that sn_ride_surface can follow it. */
void sn_watch_surface(const Mover *mover, uint32_t surface, SinewPlacement *was);
/* Moves `rider` as its surface has moved since `was`. False when the surface is gone. */
bool sn_ride_surface(const Mover *mover, uint32_t surface, SinewPlacement *was, SinewPlacement *rider);
void sn_anchor_ride(const Mover *mover, Anchor *anchor, Support *support);
/* Brings the anchor back under a base that has gone far. Every other point must then lose `shift`. */
bool sn_anchor_recentre(MoverState *state, Vec3 *shift);

/* steering.c */
typedef struct SteeringInput {
    Waypoint host, target;
    float catch_up;    /* the share of the way to a host in control that this tick covers */
    float grade;       /* of the ground that the feet are crossing */
    float speed_share; /* of its speed, that the feet can keep up with there */
    Vec3 tether;       /* from the base to hips that a surface holds back; otherwise zero */
} SteeringInput;

void sn_steer(const Mover *mover, const SteeringInput *input, Base *base);
/* A blow, as the level velocity that it gives. */
void sn_shove(Base *base, Vec3 velocity);
/* Its level part alone. */
void sn_set_velocity(Base *base, Vec3 velocity);
/* A host has moved the root of a base that steers. */
void sn_push(Base *base, Vec3 move);
/* How far the base will have moved, and turned in radians, some seconds from now. */
Vec3 sn_predict(const Mover *mover, float seconds, float *turn);
float sn_cruise_speed(const Mover *mover);
float sn_braking_distance(const Mover *mover, float speed);

/* support.c */
/* A climber's base went over to another plane, by `turn` about `pivot`. */
typedef struct PlaneChange {
    Quat turn;
    Vec3 pivot, old_up;
} PlaneChange;

/* What keeping to the surface did to the base. */
typedef struct SupportChange {
    Vec3 shift;
    int plane_count;
    PlaneChange planes[2];
} SupportChange;

bool sn_support_is_due(const Mover *mover);
SupportChange sn_keep_on_surface(const Mover *mover, MoverState *state);
void sn_sample_surroundings(const Mover *mover, MoverState *state);
/* Gives the base another up, and turns its heading and motion with it. */
void sn_tip_base(Base *base, Vec3 up);

/* lookout.c: sets the support's edge, grade, steepness and duck. */
void sn_look_ahead(const Mover *mover, Lookout *lookout, Support *support);

/* flight.c */
void sn_plan_leap(const Mover *mover, Support *support);
/* Seconds until it takes off; INFINITY when it will not. */
float sn_time_to_leap(const Mover *mover);
/* Whether a base that has nothing under it falls. */
bool sn_may_fall(const Mover *mover);
void sn_take_off(MoverState *state, float rise_rate);
/* Moves a base that is in the air. True when it lands. */
bool sn_fly(const Mover *mover, MoverState *state);

/* How far from a wall or a ledge the base stops. */
static inline float sn_standoff(const Mover *mover) {
    return mover->physique->radius + SN_STOPPING_MARGIN;
}

/* Along the lookout's course. It means nothing while the support has no edge. */
static inline float sn_distance_to_edge(const MoverState *state) {
    return v3_dot(v3_sub(state->support.edge_point, state->base.position), state->lookout.course);
}

static inline float sn_cos_steepest(const Mover *mover) {
    return f_cos(mover->settings->max_slope * SN_RADIANS);
}

/* The share of control that the settings give the host, which a base's own share eases towards. */
static inline float sn_wanted_control(const Mover *mover, const Waypoint *target) {
    return target->present && mover->settings->airborne == 0 ? or_auto(mover->settings->direct_control, 0)
                                                             : 1;
}

static inline Vec3 base_side(const Base *base) {
    return v3_cross(base->up, base->forward);
}

/* From character axes to the base's. */
static inline Vec3 base_vector(const Base *base, Vec3 v) {
    return v3_add_scaled(v3_add_scaled(v3_scale(base_side(base), v.x), base->up, v.y), base->forward, v.z);
}

/* A level vector, turned about a unit axis. */
static inline Vec3 turned(Vec3 level, Vec3 up, float angle) {
    float sine, cosine;
    f_sincos(angle, &sine, &cosine);
    return v3_add_scaled(v3_scale(level, cosine), v3_cross(up, level), sine);
}

/* The share of a gap that a first-order lag of that many seconds closes in this tick. */
static inline float closing_share(const Mover *mover, float lag) {
    return 1 - decay_of(mover->delta_time / lag);
}

static inline Easing mover_easing(const Mover *mover, float lag) {
    return mover->starting ? (Easing){0} : easing(lag, mover->delta_time);
}

#endif
