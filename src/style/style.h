/* A way of moving, as data. The planner and the pose read it, and never ask what kind of creature they have.
 * Lengths are in leg lengths, speeds in leg lengths a second, and angles in radians unless a field says. */
#ifndef SN_STYLE_STYLE_H
#define SN_STYLE_STYLE_H

#include "foot/physique.h"
#include "style/form.h"
#include "style/upper_body.h"

#define SN_MAX_GAIT_CHANGES 2
#define SN_FOOTHOLD_TRIES 6
#define SN_FLAT_LEAD 0.45f /* of its stance: a flat foot lands this far ahead of its neutral position */

typedef enum GaitName {
    GAIT_AUTO,
    GAIT_REACTIVE,
    GAIT_WALK,
    GAIT_RUN,
    GAIT_TROT,
    GAIT_PACE,
    GAIT_GALLOP,
    GAIT_TRIPOD,
    GAIT_RIPPLE,
    GAIT_WAVE,
    GAIT_COUNT
} GaitName;

/* A gait as Hildebrand's diagrams give it, in shares of a stride. Blending the numbers blends the gaits. */
typedef struct GaitPattern {
    float row_lag;  /* how long after the row behind it a row of legs lifts */
    float side_lag; /* how long after the left side the right does */
    float duty;     /* the share on the ground */
} GaitPattern;

/* From `speed` on, over a further `range`, it changes to that gait. */
typedef struct GaitChange {
    GaitName gait;
    float speed, range;
    const GaitForm *form; /* NULL for the gait's own */
} GaitChange;

typedef struct StyleTiming {
    GaitPattern patterns[GAIT_COUNT]; /* by name, from GAIT_WALK on */
    GaitName slowest;
    int change_count;
    GaitChange changes[SN_MAX_GAIT_CHANGES];
    float flight_speed;   /* below it, no swing is lengthened so far that most feet are off the ground */
    float shortest_swing; /* seconds: rather than swing quicker, a leg spends less of its stride on the ground
                           */
    float step_reach;     /* of the physique's longest step: a foot that rolls far takes a longer one */
    float step_loss; /* the share of a step that it gives up going sideways or back, when its feet do not roll
                      */
    float trail;     /* added to each form's, for its own feet */
    float step_length;      /* at a speed of 1; it grows with the root of the speed */
    float sidestep_cost;    /* how many times more a sideways speed asks of a leg than a forward one */
    float turn_as_sidestep; /* 1 when a turn moves the feet sideways, and 0 when it moves them all ways */
    float most_hurry;       /* how much faster the clock may run for a foot that landed short */
    /* A trailing foot may lift early by this share of a stride, while that leaves a walk this duty. */
    float most_leeway, least_duty;
    bool fits_stride; /* slopes and stairs shorten its steps */
} StyleTiming;

/* A place to look for a foothold: a share of the way out from the middle, and a move along the course. */
typedef struct FootholdTry {
    float share, along;
} FootholdTry;

typedef struct StyleStepping {
    float most_stretch; /* of its reach: a leg steps when stretched further */
    float most_trail;   /* or when its foot is this many of its lengths behind the end of a usual stance */
    /* How much further ahead a foot lands for each unit of grade: uphill it is the trailing leg that runs out
     * of reach, and downhill the leading one. */
    float grade_shift;
    FootholdTry tries[SN_FOOTHOLD_TRIES];
    int near_tries;   /* it goes on past these only for a foothold that is no easier, or when it has none */
    float retry_cost; /* the effort that each further try counts as */
    float max_step;   /* the default of that setting */
    bool climbs;      /* likewise */
} StyleStepping;

typedef struct StyleSwing {
    bool lifts_sideways; /* a step to the side is as high as one ahead */
    bool lands_flat;     /* on a stair */
    /* How far the top of a hard-folded leg rides up: a front leg's, and another's. */
    float shoulder_give, hip_give;
    float shoulder_slide; /* the share of a front foot's way forward and back that its shoulder goes too */
} StyleSwing;

typedef struct StyleBody {
    /* Its legs have slack and its belly is low, so the belly sets its height and a foot must find a place in
     * reach. Otherwise the legs' reach sets it, and the body comes down to a low foothold. */
    bool rides_on_belly;
    float pitch_follow, climbing_pitch_follow; /* defaults of that setting */
    float roll_follow;                         /* likewise; a climber's is 1 */
    float slope_roll; /* otherwise, how far it rolls with the faces that its feet stand on */
    float see_saw;    /* how far it pitches when only one end must come down */
    float standing_slack, moving_slack; /* what a leg keeps of its reach */
    float lean_pitch, lean_roll;        /* degrees: defaults of those settings */
    float speed_lean;                   /* 1 when it leans for its speed, and 0 when only for gathering it */
} StyleBody;

typedef struct StyleSway {
    float hip_freedom;   /* of a form's turn and list: a pelvis that swings a long body turns less */
    float counter_turn;  /* of the chest against the pelvis, in the pelvis's turns, where it has no legs */
    float undulation;    /* of that turn alone: a sprawled body winds from side to side */
    float suppleness;    /* of a form's flex */
    float upright;       /* 1 for a trunk that stands over the hips, and so can lean and slump */
    float spine_bend;    /* into a turn: 1 is as far as a long body's */
    float most_hip_turn; /* from its facing towards its travel, for a cycle that goes another way */
} StyleSway;

typedef struct Style {
    StyleTiming timing;
    const GaitForm *forms[GAIT_COUNT]; /* by name; NULL under cycles */
    StyleStepping stepping;
    StyleSwing swing;
    StyleBody body;
    StyleSway sway;
} Style;

/* builtin.c */
Style sn_builtin_style(const Physique *physique, const UpperBody *upper);
/* Takes out what cycles bring with them. With a `waist`, the hips can turn under the chest. */
void sn_yield_to_cycles(Style *style, bool waist);

#endif
