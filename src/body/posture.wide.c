/* A stick figure of nine numbers is pulled towards the goals a fixed number of times, and after each pull is
 * put back on its feet, in balance and within its ranges. A fixed count keeps the result continuous.
 *
 * It works in the stance frame: from the point between the hips, with y up and z the way the pelvis faces. */
#include "body/posture.h"

#define PULLS 16
#define SETTLINGS 3
#define MOST_PULL 0.25f    /* trunk lengths of a miss that one pull mends */
#define PULL_DAMPING 0.3f  /* calms a pull that the body can do little about */
#define EASY_REACH 0.93f   /* of an arm's length: the body helps a hand that would go further */
#define EASY_ZONE 0.12f    /* arm lengths over which that help sets in */
#define COUNTERWEIGHT 0.6f /* what is left of a lean's reach once the hips have gone back to balance it */
#define SQUAT_LEAN 0.6f    /* radians that the pelvis, and the spine, tip for each leg length of a squat */
/* Leg lengths from the ankles up to the hips: at their lowest for the hands, which is with the thighs about
 * level, and for a goal of the head or the hips, which is on the heels. The knees tire over the last zone. */
#define DEEP_SQUAT 0.3f
#define DEEPEST_SQUAT 0.25f
#define SQUAT_ZONE 0.2f
#define SHIN_LEAN 0.67f   /* the sine of 42 degrees: the most that a shin leans over a flat foot */
#define HIP_FIRMNESS 1.4f /* above 1, as one hip alone may have to tip the pelvis back */
#define LIFTED 0.2f       /* leg lengths above the other foot at which a foot bears no weight */
#define MOST_FOLLOW 0.6f  /* radians that the chest turns after hands and head that it could reach anyway */

/* Shares of the body's mass. Head and arms count as trunk, whose centre is TRUNK_CENTRE of the way up it. */
#define TRUNK_MASS 0.68f
#define TRUNK_CENTRE 0.7f
#define HIP_MASS 0.114f
#define KNEE_MASS 0.07f

/* Turns are axis times radians. */
typedef struct Posture {
    WVec3 move, pelvis, spine;
} Posture;

typedef struct Leg {
    WVec3 hip, ankle, hinge, toward; /* `toward` is along the foot */
    const WLimbPose *pose;
    Wide bears;                   /* 0 to 1 */
    Wide most_lean, least_cosine; /* of the shin, and of the thigh to the centre of its cone */
    WVec3 centre;                 /* of that cone */
} Leg;

typedef struct Figure {
    const Humanoid *body;
    const WPostureTask *task;
    WVec3 origin;
    WQuat frame;
    WVec3 bones[SN_SPINE_JOINTS + 1]; /* up the spine to the point between the shoulders */
    WVec3 across, nape;               /* from there to the left shoulder, and to the foot of the neck */
    WVec3 neck;                       /* from there to the head */
    WQuat head_turn;                  /* that the head's goal asks for */
    Wide yields;                      /* how far balance gives way to the head's goal, 0 to 1 */
    WVec3 goals[BODY_GOAL_COUNT];
    int leg_count;
    Leg legs[2];
    WBox pelvis_room, spine_room;
    float per_leg;         /* 1 over a leg's length; 0 without legs */
    Wide deepest;          /* the lowest that the hips go */
    WVec3 poise;           /* where the centre of mass belongs */
    Wide free, free_turns; /* how far the pelvis may move and turn, 0 to 1 */
    Posture at;
    WQuat pelvis_turn, chest_turn; /* of `at` */
    WVec3 shoulders;
} Figure;

static WVec3 in_frame(const Figure *figure, WVec3 point) {
    return wq_unrotate(figure->frame, wv3_sub(point, figure->origin));
}

/* As wq_from_turn, to 1e-6 for the two radians that the ranges allow, with no root or division to wait for.
 */
SN_INLINE WQuat small_turn(WVec3 turn) {
    Wide s = 0.25f * wv3_dot(turn, turn); /* the square of half the angle */
    Wide sine = 0.5f + s * (-0.5f / 6 + s * (0.5f / 120 + s * (-0.5f / 5040 + s * (0.5f / 362880))));
    return wq_make(wv3_scale(turn, sine),
                   1.0f + s * (-0.5f + s * (1.0f / 24 + s * (-1.0f / 720 + s * (1.0f / 40320)))));
}

static void place_trunk(Figure *figure) {
    int count = figure->body->spine_count;
    Posture *at = &figure->at;
    at->pelvis = wbox_clamp(&figure->pelvis_room, at->pelvis);
    at->spine = wbox_clamp(&figure->spine_room, at->spine);
    WQuat share = small_turn(wv3_scale(at->spine, wf_splat(1.0f / (float)count)));
    figure->chest_turn = figure->pelvis_turn = small_turn(at->pelvis);
    figure->shoulders = at->move;
    for (int i = 0; i <= count; i++) {
        if (i > 0)
            figure->chest_turn = wq_mul(figure->chest_turn, share);
        figure->shoulders = wv3_add(figure->shoulders, wq_rotate(figure->chest_turn, figure->bones[i]));
    }
}

static WVec3 hip_of(const Figure *figure, const Leg *leg) {
    return wv3_add(figure->at.move, wq_rotate(figure->pelvis_turn, leg->hip));
}

static WVec3 knee_of(const Leg *leg, WVec3 hip) {
    WVec3 chord = wv3_sub(leg->ankle, hip), along = wv3_unit(chord);
    Wide upper = leg->pose->upper, lower = leg->pose->lower;
    Wide span = wf_max(wv3_dot(chord, along), wf_max(leg->pose->shortest, wf_splat(1e-15f)));
    Wide down = wf_min((span * span + upper * upper - lower * lower) / (2.0f * span), upper);
    return wv3_add_scaled(wv3_add_scaled(hip, along, down), wv3_cross(along, leg->hinge),
                          wf_safe_sqrt(upper * upper - down * down));
}

static Wide shin_lean(const Leg *leg, WVec3 knee) {
    return wv3_dot(wv3_unit(wv3_sub(knee, leg->ankle)), leg->toward);
}

/* Keeps each leg that bears weight within its length and the ranges of its ankle and hip. Returns the centre
 * of mass. */
static WVec3 stand(Figure *figure) {
    Posture *at = &figure->at;
    WVec3 mass = wv3_zero(), move = at->move;
    for (const Leg *leg = figure->legs; leg < figure->legs + figure->leg_count; leg++) {
        WVec3 hip = hip_of(figure, leg), chord = wv3_sub(leg->ankle, hip), knee = knee_of(leg, hip);
        Wide span = wv3_length(chord), half = 0.5f * leg->bears, zero = wf_splat(0);
        move = wv3_add_scaled(move, wv3_unit(chord),
                              (span - wf_clamp(span, leg->pose->shortest, leg->pose->longest)) * half);
        Wide lean = wf_max(shin_lean(leg, knee) - leg->most_lean, zero);
        move = wv3_add_scaled(move, leg->toward, -1.5f * lean * leg->pose->lower * half * figure->free);
        WVec3 thigh = wv3_unit(wv3_sub(knee, hip)), centre = wq_rotate(figure->pelvis_turn, leg->centre);
        Wide beyond = wf_max(leg->least_cosine - wv3_dot(thigh, centre), zero);
        at->pelvis = wv3_add_scaled(at->pelvis, wv3_cross(centre, thigh), beyond * half * HIP_FIRMNESS);
        mass = wv3_add_scaled(mass, knee, wf_splat(KNEE_MASS));
    }
    at->move = move;
    mass = wv3_add_scaled(mass, move, wf_splat(HIP_MASS + TRUNK_MASS * (1 - TRUNK_CENTRE)));
    return wv3_add_scaled(mass, figure->shoulders, wf_splat(TRUNK_MASS * TRUNK_CENTRE));
}

/* The hips go the other way, or where a goal or the ankles hold them, the trunk does. */
static void balance(Figure *figure, WVec3 mass) {
    /* The soles leave this much play, in leg lengths: little to the sides, and more towards the toes. */
    Wide leg = wf_splat(figure->body->limbs[LEFT_LEG].length);
    WVec3 off = wv3_sub(mass, figure->poise);
    Wide weight = figure->task->balance * (1.0f - figure->yields);
    Wide x = (off.x - wf_clamp(off.x, -0.03f * leg, 0.03f * leg)) * weight;
    Wide z = (off.z - wf_clamp(off.z, -0.01f * leg, 0.11f * leg)) * weight;
    Posture *at = &figure->at;
    at->move = wv3_sub(at->move, wv3_scale(wv3(x, wf_splat(0), z), figure->free));
    Wide lean = (1.0f - 0.8f * figure->free) * (1.0f - figure->task->goals[GOAL_HEAD].weight) /
                figure->body->trunk_length;
    WVec3 turn = wv3(-z * lean, wf_splat(0), x * lean);
    at->pelvis = wv3_add_scaled(at->pelvis, turn, figure->free_turns);
    at->spine = wv3_add(at->spine, turn);
}

/* How far a shoulder, or with GOAL_HEAD the head, is from where its goal needs it. */
static WVec3 miss_of(const Figure *figure, int goal, WVec3 point) {
    const WPostureTask *task = figure->task;
    WVec3 way = wv3_sub(figure->goals[goal], point);
    if (goal == GOAL_HEAD)
        return wv3_scale(way, task->goals[goal].weight);
    const WLimbPose *arm = &task->limbs[goal];
    Wide length = arm->upper + arm->lower, zone = wf_max(length * EASY_ZONE, wf_splat(SN_TINY));
    Wide past = wf_max(wv3_length(way) - length * EASY_REACH + 0.5f * zone, wf_splat(0));
    Wide eased = wf_min(past, zone);
    /* A head with a goal is not dragged from it. */
    return wv3_scale(wv3_unit(way), (past - eased + eased * eased / (2.0f * zone)) *
                                        task->goals[goal].weight * (1.0f - task->goals[GOAL_HEAD].weight));
}

/* One step down the gradient of the squared misses, as long as would mend them if the figure were linear. */
static void pull(Figure *figure) {
    static const int pulling[] = {LEFT_ARM, RIGHT_ARM, GOAL_HEAD};
    Posture *at = &figure->at;
    float trunk = figure->body->trunk_length;
    WVec3 force = wv3_zero(), torque = wv3_zero(), across = wq_rotate(figure->chest_turn, figure->across);
    WQuat neck =
        wq_nlerp(figure->chest_turn, figure->head_turn, 0.5f * figure->task->goals[GOAL_HEAD].turning);
    WVec3 offsets[] = {across, wv3_negate(across),
                       wv3_add(wq_rotate(figure->chest_turn, figure->nape), wq_rotate(neck, figure->neck))};
    Wide level = wf_lerp(wf_splat(COUNTERWEIGHT), wf_splat(1), figure->yields), slide = 0.2f + figure->yields;
    Wide squared = wf_splat(0), per_trunk = wf_splat(1 / trunk);
    for (int i = 0; i < SN_COUNT(pulling); i++) {
        WVec3 point = wv3_add(figure->shoulders, offsets[i]);
        WVec3 miss = wv3_limit(wv3_scale(miss_of(figure, pulling[i], point), per_trunk), wf_splat(MOST_PULL));
        squared += wv3_dot(miss, miss);
        force = wv3_add(force, miss);
        miss = wv3(miss.x * level, miss.y, miss.z * level);
        torque = wv3_add(torque, wv3_cross(wv3_scale(wv3_sub(point, at->move), per_trunk), miss));
    }
    Wide squat = figure->task->squat, bend = 2.0f - 2.0f * squat;
    Wide legs = figure->free * (float)(figure->leg_count > 0);
    /* The knees do less as they near their deepest, which leaves the rest to the back. */
    Wide room = wf_saturate((at->move.y - figure->deepest) * figure->per_leg * (1 / SQUAT_ZONE));
    Wide rise = 2.0f * squat * wf_max(force.y, force.y * room);
    WVec3 move = wv3_scale(wv3(slide * force.x, rise, slide * force.z), legs);
    WVec3 pelvis = wv3_scale(torque, bend * figure->free_turns), spine = wv3_scale(torque, bend);
    /* The spine's lever is about half of the pelvis's. */
    Wide gain = wv3_dot(force, move) + wv3_dot(torque, pelvis) + 0.5f * wv3_dot(torque, spine);
    gain += wf_max(-move.y * torque.x, wf_splat(0)) * (1.5f * SQUAT_LEAN * trunk * figure->per_leg);
    Wide share = squared / (gain + PULL_DAMPING * squared + SN_TINY);
    at->move = wv3_add_scaled(at->move, move, share * trunk);
    at->pelvis = wv3_add_scaled(at->pelvis, pelvis, share);
    at->spine = wv3_add_scaled(at->spine, spine, share);
}

static void read_legs(Figure *figure, const Poser *poser) {
    const WPostureTask *task = figure->task;
    const Humanoid *body = figure->body;
    WQuat pelvis = wq_mul(wq_inverse(figure->frame), poser_change(poser, &body->pelvis));
    for (int i = 0; i < 2; i++) {
        const WLimbPose *pose = &task->limbs[LEFT_LEG + i];
        const BallRange *range = &body->limbs[LEFT_LEG + i].root_range;
        Leg *leg = &figure->legs[i];
        *leg = (Leg){in_frame(figure, pose->root), in_frame(figure, pose->end),
                     wq_unrotate(figure->frame, pose->hinge),
                     wq_unrotate(figure->frame, wq_rotate(pose->change, wv3_splat(body->axes.z))), pose};
        WVec3 knee = knee_of(leg, leg->hip);
        leg->centre = wq_rotate(pelvis, wv3_splat(range->axis));
        leg->most_lean = wf_max(shin_lean(leg, knee), wf_splat(SHIN_LEAN));
        leg->least_cosine =
            wf_min(wv3_dot(wv3_unit(wv3_sub(knee, leg->hip)), leg->centre), wf_splat(f_cos(range->cone)));
    }
}

/* The point that the feet hold the body over. A foot that is well above the other gives it no share. */
static WVec3 support(const Figure *figure) {
    const Leg *legs = figure->legs;
    Wide rise = (legs[0].ankle.y - legs[1].ankle.y) / (LIFTED * figure->body->limbs[LEFT_LEG].length);
    return wv3_lerp(legs[0].ankle, legs[1].ankle, wf_smoothstep(0.5f + 0.5f * rise));
}

/* The pose that comes in is taken to be in balance, so a runner keeps the lean that the clip has. */
static void move_feet(Figure *figure) {
    Leg *legs = figure->legs;
    float length = figure->body->limbs[LEFT_LEG].length;
    legs[0].bears = legs[1].bears = wf_splat(0);
    figure->poise = wv3_sub(stand(figure), support(figure));
    for (int i = 0; i < 2; i++) {
        /* A goal that no stride would reach must not drag the body to the floor. */
        WVec3 way = wv3_limit(wv3_sub(figure->goals[LEFT_LEG + i], legs[i].hip),
                              wf_max(legs[i].pose->longest, wf_splat(1.25f * length)));
        legs[i].ankle = wv3_add(legs[i].hip, way);
    }
    for (int i = 0; i < 2; i++)
        legs[i].bears = 1.0f - figure->task->goals[LEFT_LEG + i].weight *
                                   wf_smoothstep((legs[i].ankle.y - legs[1 - i].ankle.y) / (LIFTED * length));
    figure->poise = wv3_add(figure->poise, support(figure));
    const WBodyGoal *goals = figure->task->goals;
    Wide told = wf_max(goals[GOAL_HEAD].weight, goals[GOAL_HIPS].weight);
    Wide height = wf_lerp(wf_splat(DEEP_SQUAT), wf_splat(DEEPEST_SQUAT), told) * length;
    figure->deepest = wf_min(wf_min(legs[0].ankle.y, legs[1].ankle.y) + height, wf_splat(0));
}

static void read_figure(Figure *figure, const Poser *poser) {
    const Humanoid *body = figure->body;
    const WPostureTask *task = figure->task;
    WVec3 up = wv3_splat(body->axes.y);
    figure->leg_count = body->limb_count - LEFT_LEG;
    figure->origin = figure->leg_count ? poser_between(poser, LEFT_LEG) : poser_position(poser, body->hips);
    figure->frame = wq_mul(wq_twist(poser_change(poser, &body->pelvis), up), wq_splat(body->frame));
    WVec3 below = wv3_zero();
    for (int i = 0; i <= body->spine_count; i++) {
        WVec3 point = in_frame(figure, i < body->spine_count ? poser_position(poser, body->spine[i])
                                                             : poser_between(poser, LEFT_ARM));
        figure->bones[i] = wv3_sub(point, below);
        below = point;
    }
    figure->across = wv3_sub(in_frame(figure, task->limbs[LEFT_ARM].root), below);
    WVec3 nape = in_frame(figure, poser_position(poser, body->neck >= 0 ? body->neck : body->head.id));
    figure->nape = wv3_sub(nape, below);
    figure->neck = wv3_sub(in_frame(figure, poser_position(poser, body->head.id)), nape);
    WQuat look = wq_mul(task->goals[GOAL_HEAD].change, wq_inverse(poser_change(poser, &body->head)));
    figure->head_turn = wq_make(wq_unrotate(figure->frame, wq_vector(look)), look.w);
    for (int i = 0; i < BODY_GOAL_COUNT; i++)
        figure->goals[i] = in_frame(figure, task->goals[i].position);
    figure->free = 1.0f - task->goals[GOAL_HIPS].weight;
    figure->free_turns = 1.0f - task->goals[GOAL_HIPS].turning;
    /* Degrees that the pelvis tips back and forward, turns, and tips to a side. The hips limit it further. */
    float room = figure->leg_count ? SN_RADIANS : 0;
    figure->pelvis_room =
        (WBox){wv3_splat(v3_scale(v3(15, 40, 20), -room)), wv3_splat(v3_scale(v3(75, 40, 20), room))};
    figure->spine_room = WIDE(sn_poser_spine_room)(poser);
    figure->at = (Posture){wv3_zero(), wv3_zero(), wv3_zero()};
    place_trunk(figure);
    figure->per_leg = 0;
    figure->deepest = wf_splat(0);
    if (figure->leg_count) {
        figure->per_leg = 1 / body->limbs[LEFT_LEG].length;
        read_legs(figure, poser);
        move_feet(figure);
    }
}

/* Radians. A person turns towards the work of both hands, behind a hand that is ahead, and with the head. */
static Wide chest_yaw(const Figure *figure, const Poser *poser) {
    const Humanoid *body = figure->body;
    const WBodyGoal *goals = figure->task->goals;
    Wide yaw = wf_splat(0), both = goals[LEFT_ARM].weight * goals[RIGHT_ARM].weight;
    for (int arm = LEFT_ARM; arm <= RIGHT_ARM; arm++) {
        WVec3 way = wv3_sub(figure->goals[arm], figure->shoulders);
        Wide per_arm =
            1.0f / wf_max(wv3_length(wv3(way.x, wf_splat(0), way.z)), wf_splat(body->limbs[arm].length));
        yaw += (0.35f * both * way.x - 0.25f * body->limbs[arm].out * goals[arm].weight * way.z) * per_arm;
    }
    WQuat look = wq_mul(goals[GOAL_HEAD].change, wq_inverse(poser_change(poser, &body->chest)));
    yaw += 0.4f * goals[GOAL_HEAD].turning *
           wf_fold_angle(wq_yaw(look, wv3_splat(body->axes.y)), wf_splat(SN_PI / 2));
    return wf_clamp(yaw, wf_splat(-MOST_FOLLOW), wf_splat(MOST_FOLLOW));
}

static void find_posture(Figure *figure, const Poser *poser) {
    const Humanoid *body = figure->body;
    const WBodyGoal *hips = &figure->task->goals[GOAL_HIPS];
    Posture *at = &figure->at;
    WQuat wanted = wq_mul(hips->change, wq_inverse(poser_change(poser, &body->pelvis)));
    Wide yaw = chest_yaw(figure, poser), lowest = wf_splat(0);
    at->pelvis = wv3_scale(wq_unrotate(figure->frame, wq_to_turn(wanted)), hips->turning);
    at->pelvis.y += 0.3f * yaw * figure->free_turns;
    at->spine.y = 0.7f * yaw;
    WVec3 joint = in_frame(figure, poser_position(poser, body->hips));
    for (int i = 0; i < PULLS + SETTLINGS; i++) {
        /* Balance shapes the first pulls, and the last ones put a tracked head exactly where it is. */
        figure->yields = figure->task->goals[GOAL_HEAD].weight * f_smoothstep(3.0f * (float)i / PULLS - 1);
        place_trunk(figure);
        if (i < PULLS)
            pull(figure);
        if (!figure->leg_count)
            continue;
        WVec3 held = wv3_sub(figure->goals[GOAL_HIPS], wq_rotate(figure->pelvis_turn, joint));
        at->move = wv3_lerp(at->move, held, hips->weight);
        at->move.y = wf_max(at->move.y, figure->deepest);
        Wide low = wf_min(at->move.y, wf_splat(0));
        Wide lean = (lowest - low) * (SQUAT_LEAN * figure->per_leg);
        lowest = low;
        at->pelvis.x += lean * figure->free_turns;
        at->spine.x += lean;
        place_trunk(figure);
        balance(figure, stand(figure));
    }
    place_trunk(figure);
}

/* Moves the pelvis until both legs can do exactly what they must. */
static void keep_footing(Figure *figure) {
    figure->at.move.y = wf_max(figure->at.move.y, figure->deepest);
    for (int pass = 0; pass < 4 * figure->leg_count; pass++) {
        const Leg *leg = &figure->legs[pass % 2];
        WVec3 chord = wv3_sub(leg->ankle, hip_of(figure, leg));
        Wide span = wv3_length(chord);
        figure->at.move =
            wv3_add_scaled(figure->at.move, wv3_unit(chord),
                           (span - wf_clamp(span, leg->pose->shortest, leg->pose->longest)) * leg->bears);
    }
}

void WIDE(sn_posture_solve)(const Poser *poser, const WPostureTask *task) {
    const Humanoid *body = poser->body;
    const WBodyGoal *head = &task->goals[GOAL_HEAD];
    Figure figure;
    figure.body = body;
    figure.task = task;
    read_figure(&figure, poser);
    find_posture(&figure, poser);

    /* A fade scales the posture, not the joints, so that the feet stay where they are throughout. */
    Posture *at = &figure.at;
    *at = (Posture){wv3_scale(at->move, task->weight), wv3_scale(at->pelvis, task->weight),
                    wv3_scale(at->spine, task->weight)};
    for (int i = 0; i < figure.leg_count; i++) {
        Leg *leg = &figure.legs[i];
        leg->ankle = wv3_lerp(in_frame(&figure, leg->pose->end), leg->ankle, task->weight);
    }
    place_trunk(&figure);
    WQuat frame = figure.frame, gaze = poser_change(poser, &body->head);
    WVec3 head_goal = wv3_lerp(poser_position(poser, body->head.id), head->position, task->weight);
    WIDE(sn_poser_bend_spine)(poser, wq_rotate(frame, at->spine));
    WQuat turn = wq_mul(wq_mul(frame, figure.pelvis_turn), wq_inverse(frame));
    /* Without a goal, the head keeps some of the gaze that it had. */
    WQuat carried = wq_mul(turn, poser_change(poser, &body->head));
    WQuat wanted =
        wq_nlerp(wq_nlerp(carried, gaze, wf_splat(0.35f)), head->change, head->turning * task->weight);
    WIDE(sn_poser_turn_head)(poser, wq_mul(wq_inverse(turn), wanted), wf_splat(1));
    if (!figure.leg_count)
        return;

    /* The hips take up what the head still misses by. */
    WVec3 reached = wq_rotate(figure.pelvis_turn, in_frame(&figure, poser_position(poser, body->head.id)));
    at->move = wv3_lerp(at->move, wv3_sub(in_frame(&figure, head_goal), reached), head->weight * figure.free);
    keep_footing(&figure);
    WIDE(sn_poser_move_pelvis)(poser, figure.origin, turn, wq_rotate(frame, at->move));
}
