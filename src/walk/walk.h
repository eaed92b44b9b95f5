/* One character's plan for one step of time, and the stages that make it. All is in anchor space. */
#ifndef SN_WALK_WALK_H
#define SN_WALK_WALK_H

#include "walk/walker.h"

typedef struct Walk {
    const Walker *walker;
    const Stance *stance;
    const WalkerSettings *settings;
    const LegSettings *legs;
    WalkerState *state;
    SinewCharacter *character;
    const SinewGround *ground;
    int processor;
    bool climbs;
    bool snap; /* it is starting, so nothing is eased */
    float delta_time;
} Walk;

/* plan.c */
Walk sn_walk(const SinewCharacter *character, const Processor *processor, const SinewGround *ground);
/* `target` is NULL when there is none. `pose` is the incoming one. */
void sn_walk_plan(Walk *walk, const Transform *pose, const Target *target, float delta_time, bool fresh);

/* anchor.c */
/* The anchor that makes anchor space the stance space of the root as it is. */
SinewPlacement sn_root_anchor(const Walk *walk);
/* Moves the anchor and the feet with the surfaces that they are on. */
void sn_anchor_ride(const Walk *walk);
/* Notes where a surface is now, so that sn_anchor_ride can follow it. */
void sn_anchor_watch(const Walk *walk, uint32_t surface, SinewPlacement *was);
/* Brings the anchor back under the walker once it has gone far. */
void sn_anchor_follow(const Walk *walk);

/* A place and heading for the base. */
typedef struct Aim {
    Vec3 position, up, forward;
    bool present, has_heading;
} Aim;

/* steer.c: moves the base. It goes the share `catch_up` of the way to a host that is in control. */
void sn_steer(const Walk *walk, const Aim *host, const Aim *target, float catch_up);
/* How far the base will have moved, and turned in radians, some seconds from now. */
Vec3 sn_predict(const Walk *walk, float seconds, float *turn);
float sn_cruise_speed(const Walk *walk);
float sn_braking_distance(const Walk *walk, float speed);

/* survey.c: keeps the base on the surface, and looks round it when that is due. */
void sn_survey_base(const Walk *walk);
void sn_survey_surroundings(const Walk *walk);
bool sn_survey_is_due(const Walk *walk);
/* Gives the base another up, and turns its heading and motion with it. */
void sn_tip_base(Base *base, Vec3 up);

/* How far from a wall or a ledge the base stops. */
static inline float sn_standoff(const Walk *walk) {
    return walk->stance->radius + 0.25f;
}

/* gait.c: the clock, and how long steps take. */
void sn_gait_advance(const Walk *walk);
/* Of the clock, when a leg lifts. */
static inline float sn_gait_offset(const Walk *walk, int leg) {
    const Gait *gait = &walk->state->gait;
    const Leg *geometry = &walk->stance->legs[leg];
    bool second = geometry->side == SIDE_RIGHT || (geometry->side == SIDE_MIDDLE && leg % 2);
    return gait->row_lag * (float)(walk->stance->row_count - 1 - geometry->row) +
           (second ? gait->side_lag : 0) + walk->legs[leg].phase;
}

float sn_step_duration(const Walk *walk, int leg, float length);

/* stepping.c: which feet lift, and where for. */
void sn_plant_feet(const Walk *walk);
void sn_take_steps(const Walk *walk);
bool sn_is_standing(const Walk *walk);

/* Where a hip will be when its foot lands, and midway through its stand. */
typedef struct HipWay {
    Vec3 landing, midway;
} HipWay;

/* foothold.c: the best spot near a wish. Not grounded if there is none. */
Spot sn_find_foothold(const Walk *walk, int leg, Vec3 wish, Vec3 forward, const HipWay *hip);

/* swing.c */
/* Shapes the way from where the foot lifted to its spot, clear of the ground between. */
void sn_swing_shape(const Walk *walk, int leg);
Vec3 sn_swing_point(const Foot *foot);
Quat sn_swing_rotation(const Foot *foot);
void sn_move_foot(const Walk *walk, int leg);

/* How much higher the body may be: to aim for, given that it follows with a lag, and at the very most. */
typedef struct Headroom {
    float easy, most;
    float least;   /* how much higher it must be, for no planted leg to fold too far */
    float ends[2]; /* the easy room of the back legs and of the front */
} Headroom;

/* headroom.c: for a body at `position`. */
Headroom sn_headroom(const Walk *walk, Vec3 position);

/* body.c and gesture.c */
void sn_move_body(const Walk *walk);
/* The body's move and turn that come from the feet's rhythm, leaning and breathing, in stance axes. */
Vec3 sn_body_sway(const Walk *walk, Vec3 *turn);
void sn_gesture(const Walk *walk, const Transform *pose);

static inline bool is_planted(const Foot *foot) {
    return foot->swing.progress >= 1;
}

static inline Vec3 base_side(const Base *base) {
    return v3_cross(base->up, base->forward);
}

/* From stance axes to the base's. */
static inline Vec3 base_vector(const Base *base, Vec3 v) {
    return v3_add_scaled(v3_add_scaled(v3_scale(base_side(base), v.x), base->up, v.y), base->forward, v.z);
}

/* A level vector, turned about a unit axis. */
static inline Vec3 turned(Vec3 level, Vec3 up, float angle) {
    float sine, cosine;
    f_sincos(angle, &sine, &cosine);
    return v3_add_scaled(v3_scale(level, cosine), v3_cross(up, level), sine);
}

/* Where a leg's foot belongs, in stance space. */
static inline Vec3 leg_home(const Walk *walk, int leg) {
    const LegSettings *settings = &walk->legs[leg];
    Vec3 home = walk->stance->homes[leg];
    return v3(home.x * settings->stance_width + settings->foot_offset.x * walk->walker->left, 0,
              home.z + settings->foot_offset.z);
}

static inline Easing walk_easing(const Walk *walk, float lag) {
    return walk->snap ? (Easing){0} : easing(lag, walk->delta_time);
}

#endif
