/* One character's plan for one tick, and the stages that make it. All is in anchor space. */
#ifndef SN_WALK_WALK_H
#define SN_WALK_WALK_H

#include "walk/walker.h"

#define SN_STRIDING_SPEED 1.0f /* leg lengths a second: any slower, it lands on all its feet */
/* Leg lengths a second: a pace below this is standing still. */
#define SN_STILL_PACE 0.02f
/* A foot trails at most this share of the longest step behind its neutral position. */
#define SN_TRAIL_SHARE 0.55f

#define SN_STAIR_STEEPNESS 0.35f
#define SN_FLYING_DUTY 0.52f /* below it, every foot may be in the air */
#define SN_LANDED 0.9999f    /* of a swing */
#define SN_EASY_FOLD 0.58f   /* of its length: a leg that is shorter is hard folded */
/* Leg lengths short of its full reach, from which a planted leg is eased into it. */
#define SN_STANCE_SOFTNESS 0.015f

/* What every stage may read. Each writes only through the pointers that it is handed. */
typedef struct Walk {
    Mover mover;
    const Walker *walker;
    const Physique *physique;
    const Style *style;
    const WalkerSettings *settings;
    const LegSettings *legs;
    const WalkerState *state;
    const Base *base;
    const Mix *mix;     /* NULL without cycles */
    const Spots *spots; /* NULL while no footfall is directed */
} Walk;

/* plan.c */
Walk sn_walk(const SinewCharacter *character, const Processor *processor, const SinewGround *ground);

typedef struct WalkInput {
    const Transform *pose; /* the incoming one */
    const Target *target;  /* NULL when there is none */
    float delta_time;
    bool fresh;
} WalkInput;

void sn_walk_plan(SinewCharacter *character, const Processor *processor, const SinewGround *ground,
                  const WalkInput *input);

/* carry.c: keeps the rest of the state in its place when the anchor or the base's plane changes. */
void sn_ride_surfaces(const Walk *walk, WalkerState *state);
void sn_recentre(const Walk *walk, WalkerState *state);
void sn_follow_support(const Walk *walk, const SupportChange *change, WalkerState *state);

/* gait.c: the pattern, rate and length of the steps. */
void sn_choose_gait(const Walk *walk, Gait *gait);
float sn_step_duration(const Walk *walk, int leg, float length);
/* Of the clock, when a leg lifts in that pattern. */
float sn_pattern_phase(const Walk *walk, const GaitPattern *pattern, int leg);
/* How much further the base can go before a planted foot trails too far. */
float sn_trail_left(const Walk *walk, int leg);
/* 0 on gentle ground, and 1 on stairs or a slope as steep. */
float sn_on_stairs(const Gait *gait);
/* 0 at a walk, and 1 in a gait that flies. */
float sn_running(const Gait *gait);

/* form.c: blends the gait's form towards that of its pattern and its manners. */
void sn_choose_form(const Walk *walk, const GaitForm *of_gait, GaitForm *form);

/* duty.c: writes each foot's `duty`, from the pattern or the cycles. */
void sn_choose_duties(const Walk *walk, Foot *feet);

/* stance.c: writes each foot's `stance_shift`, and the gait's `lame` and `balance`. */
void sn_choose_stance(const Walk *walk, Gait *gait, Foot *feet);

/* stepping.c: which feet lift and land, and when. These write each foot's `step`. */
void sn_plant_feet(const Walk *walk, StepClock *clock, Foot *feet);
void sn_take_steps(const Walk *walk, StepClock *clock, Foot *feet);
/* Puts carried feet down, in mid-stride if it is moving. A leg's phase is then its landing phase. */
void sn_touch_down(const Walk *walk, StepClock *clock, Foot *feet);
float sn_landing_phase(const Walk *walk, int leg);
/* Moves a step on in time. True when its foot has just landed on the ground. */
bool sn_advance_step(const Walk *walk, int leg, StepClock *clock, Footstep *step);
bool sn_is_standing(const Walk *walk);

/* step_target.c: where a foot should land, before the ground has a say. */
typedef struct StepTarget {
    Vec3 point, forward;
    Vec3 travel;  /* of the base, until the foot is in mid-stance */
    float flight; /* the share of that before the foot lands */
    bool on_spot; /* a host has directed it there */
} StepTarget;

/* For a foot that lands in `flight` seconds. */
StepTarget sn_step_target(const Walk *walk, int leg, float flight);

/* foothold.c: the best foothold near a target. Not grounded if there is none. */
Foothold sn_find_foothold(const Walk *walk, int leg, const StepTarget *target);

/* swing.c: the way through the air. */
/* Shapes it from where the foot lifted to its foothold, clear of the ground between. */
void sn_shape_swing(const Walk *walk, int leg, const Foothold *to, Swing *swing);

typedef struct SwingPose {
    Vec3 point, footbase; /* with its lift, and without */
    Quat rotation;
    float spare; /* how much lower it could be */
} SwingPose;

SwingPose sn_swing_pose(const Walk *walk, int leg, const Footstep *step);
SwingPose sn_swing_pose_at(const Walk *walk, int leg, const Footstep *step, float progress);
/* 0 at both ends of a swing, and 1 early in it. */
float sn_swing_bump(float progress);
/* 0 for a short swing, and 1 for one so long that it follows the curve of the ground. */
float sn_long_stride(float length);

/* foot_path.c */
/* Puts the goal where the step has got to, with the foot flat. */
void sn_follow_step(const Walk *walk, int leg, FootPose *pose);
void sn_pose_foot(const Walk *walk, int leg, FootPose *pose);

/* A leg as its style has it, some seconds from now. */
typedef struct LegShape {
    Vec3 hip;          /* from the middle of the hips, in the body's axes */
    Vec3 end;          /* from the foot's point, in its foothold's axes */
    float reach, easy; /* the longest that it may be, and the shortest that it is at ease */
} LegShape;

LegShape sn_shape_in(const Walk *walk, int leg, float seconds);

/* reach.c: how much higher the legs let the body be. */
typedef struct ReachSlack {
    float easy;    /* to aim for, given that the body follows with a lag */
    float most;    /* at the very most */
    float least;   /* how much higher it must be, for no planted leg to fold too far */
    float ends[2]; /* `easy` for the back legs and for the front */
} ReachSlack;

/* These are for a body at `position`. The first and the last write each foot's `reach`. */
void sn_plan_descents(const Walk *walk, Vec3 position, Foot *feet);
ReachSlack sn_reach_slack(const Walk *walk, Vec3 position);
/* From where it is, and never above that: any lower, it would crush a planted leg. */
float sn_crushing_depth(const Walk *walk);
void sn_measure_stretch(const Walk *walk, Vec3 position, Foot *feet);

/* forecast.c. Heights are from where the body is now, once the ramp has carried it on. */
typedef struct BodyCourse {
    Vec3 position;
    float rate, ramp_rate; /* upwards */
    float lowest;          /* past this, it is the foot that gives way */
} BodyCourse;

/* How much higher the body may be for the legs to reach, and must be for them not to fold hard. */
typedef struct Headway {
    float most, least;
} Headway;

typedef struct Forecast {
    float acceleration; /* the most that it may have, upwards */
    Headway ends[2];    /* the narrowest to come: for the back legs and the front */
} Forecast;

Forecast sn_forecast(const Walk *walk, const BodyCourse *course);
/* How much lower a swinging foot should go than its path, so that its leg does not fold hard. */
float sn_fold_relief(const Walk *walk, int leg);

/* ramp.c */
typedef struct Ramp {
    float height; /* above the base */
    Vec3 slope;   /* level: the way that it climbs, and how steeply */
} Ramp;

Ramp sn_fit_ramp(const Walk *walk);

/* clearance.c */
void sn_check_clearance(const Walk *walk, Clearance *clearance);
/* Stops the hips short of any surface that they would cross on their way from `was`. */
void sn_keep_body_out(const Walk *walk, Vec3 was, Body *body);

/* rhythm.c */
void sn_keep_rhythm(const Walk *walk, Rhythm *rhythm);
/* Where a hip that the last solve had at `hip` will be in some seconds, about the body's steady course. */
Vec3 sn_rocked_hip(const Walk *walk, int leg, Vec3 hip, float seconds);
/* Adds what the steps do to the spine, head, arms and tail. CHANNEL_ARM_SWING comes in as the size of that
 * swing. */
void sn_add_rhythm(const Walk *walk, float *channels);

/* idle.c: what it does while it stands. */
void sn_stir(const Walk *walk, Gesture *gesture, Vec3 *offset, Vec3 *turn);
void sn_add_stirring(const Walk *walk, float *channels);

/* gesture.c */
/* The body's move and turn that come from leaning, balance and standing, in character axes. */
typedef struct Sway {
    Vec3 offset, turn;
} Sway;

bool sn_are_at_rest(const IntList *joints, const Transform *pose, const Transform *rest);
/* Rocks the body with a blow of that velocity. */
void sn_recoil(const Walk *walk, Vec3 velocity, Gesture *gesture);
Sway sn_sway(const Walk *walk, Gesture *gesture);
void sn_gesture(const Walk *walk, const Transform *pose, const Transform *rest, Gesture *gesture,
                float *channels);

/* body.c */
typedef struct BodyGoal {
    Vec3 position;
    float ramp_rate; /* how fast the ground carries that upwards */
    EasedVec3 eased; /* where following that would take it, if the legs and the belly allowed */
    float floor;     /* the height of the ramp above the base */
} BodyGoal;

BodyGoal sn_turn_body(const Walk *walk, const Sway *sway, Body *body);
void sn_place_body(const Walk *walk, const BodyGoal *goal, Foot *feet, Body *body);

/* air.c */
/* How much higher than standing the body is carried in the air. */
float sn_air_height(const Walk *walk);
/* What the body pitches to, as if it were a ramp's slope, from the push-off to the landing. */
Vec3 sn_air_slope(const Walk *walk);
/* For a base with no ground under it. Feet that have lost theirs are marked. */
bool sn_is_held_up(const Walk *walk, Foot *feet);
/* Takes every foot off the ground, to be carried. */
void sn_lift_feet(const Walk *walk, Foot *feet);
void sn_carry_foot(const Walk *walk, int leg, Footstep *step);
void sn_absorb_landing(const Walk *walk, Body *body);
/* The body's acceleration upwards while it pushes off or absorbs a landing; false at other times. */
bool sn_thrust(const Walk *walk, const BodyGoal *goal, const Body *body, float *acceleration);

static inline bool sn_lands_in_stride(const Walk *walk) {
    return v3_length(walk->base->velocity) > SN_STRIDING_SPEED &&
           (GaitName)walk->settings->gait != GAIT_REACTIVE;
}

/* 1 for a sound leg, falling to 0 for one that is about to leave the gait. Below 0 it has left. */
static inline float soundness_of(const Walk *walk, int leg) {
    return 2 * walk->legs[leg].leg_weight - 1;
}

/* 0 for a leg that it walks on as on any other, and 1 for one that it spares all that it can. */
static inline float lameness_of(const Walk *walk, int leg) {
    return f_max(1 - f_saturate(soundness_of(walk, leg)), walk->legs[leg].limp);
}

static inline bool is_planted(const Footstep *step) {
    return step->swing.progress >= 1;
}

static inline bool is_clocked(const Walk *walk) {
    return (GaitName)walk->settings->gait != GAIT_REACTIVE;
}

/* An upright body is carried over the ramp, and comes down for its legs by looking ahead. */
static inline bool rides_ramp(const Walk *walk) {
    return !walk->mover.climbs && !walk->style->body.rides_on_belly;
}

static inline const Footstep *step_of(const Walk *walk, int leg) {
    return &walk->state->feet[leg].step;
}

/* Where a leg's foot belongs, in character space. */
static inline Vec3 neutral_of(const Walk *walk, int leg) {
    const LegSettings *settings = &walk->legs[leg];
    Vec3 neutral = walk->mix ? walk->mix->legs[leg].timing.neutral : walk->physique->neutrals[leg];
    neutral.x += walk->state->feet[leg].stance_shift;
    return v3(neutral.x * settings->stance_width + settings->foot_offset.x * walk->physique->left, 0,
              neutral.z + settings->foot_offset.z);
}

/* From character axes to those of the hips, on the plane of the base. */
SN_INLINE Vec3 heading_vector(const Walk *walk, Vec3 v) {
    Vec3 up = walk->base->up, forward = walk->state->gait.heading;
    return v3_add_scaled(v3_add_scaled(v3_scale(v3_cross(up, forward), v.x), up, v.y), forward, v.z);
}

/* The neutral position in anchor space. */
SN_INLINE Vec3 neutral_point(const Walk *walk, int leg) {
    return v3_add(walk->base->position, heading_vector(walk, neutral_of(walk, leg)));
}

static inline float grade_shift(const Walk *walk) {
    return walk->style->stepping.grade_shift * walk->state->gait.grade;
}

/* Strides a second, just now. */
static inline float sn_clock_rate(const Gait *gait) {
    return gait->frequency * gait->gain;
}

/* Seconds until the clock has gone on by a share of a stride. */
static inline float sn_time_to_phase(const Gait *gait, float share) {
    return (share - f_min(share, gait->span) * (1 - 1 / gait->gain)) / gait->frequency;
}

/* Seconds until a planted foot lifts. */
static inline float sn_time_to_lift(const Walk *walk, int leg) {
    const Footstep *step = step_of(walk, leg);
    return step->due ? 0 : step->time_to_lift;
}

static inline float duty_of(const Walk *walk, int leg) {
    return walk->state->feet[leg].duty;
}

/* Of the middle of the hips, on level ground. */
static inline float standing_height(const Walk *walk) {
    return walk->mix ? walk->mix->height : walk->physique->height;
}

/* A share of the longest step that its legs and its `stride` setting allow. */
static inline float of_longest_step(const Walk *walk, float share) {
    return share * walk->state->gait.longest_step * f_max(walk->settings->stride, 1);
}

/* The furthest that a leg's planted foot should pass under the body. */
static inline float stance_of(const Walk *walk, int leg) {
    return (walk->mix ? walk->mix->legs[leg].timing.stance
                      : walk->state->gait.longest_step * walk->physique->step_shares[leg]) *
           f_max(walk->settings->stride, 1);
}

/* Where the leg ends, with its foot as posed. */
static inline Vec3 leg_end(const FootPose *pose) {
    return v3_add(v3_add(pose->goal.point, pose->roll.offset), pose->goal.to_end);
}

/* Their middle, with the body's rocking. */
static inline Vec3 hips_of(const WalkerState *state) {
    return v3_add(state->body.position.value, q_rotate(state->body.rotation, state->rhythm.now.offset));
}

/* 1 on the level, and 0 on stairs, where a gait keeps none of its flourish. */
static inline float levelness(const Walk *walk) {
    return 1 - f_saturate(walk->state->gait.steepness / SN_STAIR_STEEPNESS);
}

/* 1 while it goes the way that it faces, and 0 sideways or back. */
static inline float forwardness(const Walk *walk) {
    return f_saturate(v3_dot(walk->base->course, walk->base->forward));
}

static inline float trail_of(const Walk *walk) {
    return (walk->state->gait.form.trail + walk->style->timing.trail) * levelness(walk) * forwardness(walk);
}

/* The share of a foot's way forward and back that the top of its leg goes too. */
static inline float slide_of(const Walk *walk, int leg) {
    return can_give(walk->walker) && walk->physique->legs[leg].row == 0 ? walk->style->swing.shoulder_slide
                                                                        : 0;
}

static inline Easing walk_easing(const Walk *walk, float lag) {
    return mover_easing(&walk->mover, lag);
}

#endif
