/* Moves a whole humanoid to meet goals for its hands, feet, head and hips. */
#include "body/posture.h"

typedef struct Setup {
    TargetRef left_hand, right_hand, left_foot, right_foot, head, hips; /* in the order of the goals */
    float thickness;
    Humanoid body;
} Setup;

typedef struct GoalSettings {
    float position_weight, rotation_weight;
    Vec3 offset, palm, fingers;
} GoalSettings;

typedef struct WGoalSettings {
    Wide position_weight, rotation_weight;
    WVec3 offset, palm, fingers;
} WGoalSettings;

typedef struct Settings {
    GoalSettings goal;
    float squat, balance;
} Settings;

#define FLAT_SHIN_LEAN 0.7f /* the sine of 45 degrees: a shin that leans further lifts its heel */
#define UNLOCKED 0.996f     /* of a leg's length: a straighter knee would jump as the hips began to sink */
#define BALL_AHEAD 0.15f    /* leg lengths from the ankle to the ball of a foot that has no toes */

#define GOAL_ROW(goal, text) \
    { SETUP(Setup, goal), .type = SETTING_TARGET, .initial_name = #goal, .main = true, .meaning = text }

static const Setting rows[] = {
    GOAL_ROW(left_hand, "Where the left wrist goes, or with \"palm\" its palm."),
    GOAL_ROW(right_hand, "The same for the right."),
    GOAL_ROW(left_foot, "Where the left ankle goes. Without it the foot stays where the pose has it."),
    GOAL_ROW(right_foot, "The same for the right."),
    GOAL_ROW(head, "Where the head's joint goes. It outranks the hands."),
    GOAL_ROW(hips, "Where the hips' joint goes. It outranks the head."),
    {LIVE(Settings, squat), SHARE(0.5f), .main = true,
     .meaning = "How a low goal is reached: 0 bends the back alone, and 1 prefers the knees."},
    {LIVE(Settings, balance), SHARE(1), .meaning = "How far the weight is kept over the feet."},
    THICKNESS_ROW(Setup, 0),
    {PART(GoalSettings, position_weight), SHARE(1), .meaning = "How far a goal's position is followed."},
    {PART(GoalSettings, rotation_weight), SHARE(1), .meaning = "How far its rotation is, if it has one."},
    {PART_ONLY(GoalSettings, offset), VECTOR(0, 0, 0, "arm lengths"),
     .meaning = "From the target to the goal, as the target's left, up and forward."},
    {PART_ONLY(GoalSettings, palm), VECTOR(0, 0, 0, NULL),
     .meaning = "The way that a palm faces, in the same axes; inward when absent."},
    {PART_ONLY(GoalSettings, fingers), VECTOR(0, 0, 0, NULL),
     .meaning = "The way that the fingers point; forward when absent."},
};

static const SettingTable table = {"full_body",
                                   "Moves a whole humanoid to meet goals, on its feet and in balance.",
                                   TABLE_ROWS(rows),
                                   .setup_size = sizeof(Setup),
                                   .live_size = sizeof(Settings),
                                   .part_size = sizeof(GoalSettings)};

static TargetRef target_of(const Setup *setup, int goal) {
    return *(const TargetRef *)((const char *)setup + rows[goal].offset);
}

static bool prepare(Preparation *preparation) {
    Setup *setup = preparation->setup;
    for (int goal = 0; goal < BODY_GOAL_COUNT; goal++) {
        if (!sn_prepare_part(preparation, rows[goal].name, NULL))
            return false;
    }
    return sn_humanoid_prepare(preparation, &setup->body, setup->thickness);
}

/* The joint whose rotation a goal is for. */
static const BodyJoint *turned_joint(const Humanoid *body, int goal) {
    return goal == GOAL_HIPS ? &body->pelvis : goal == GOAL_HEAD ? &body->head : &body->limbs[goal].end;
}

static int placed_joint(const Humanoid *body, int goal) {
    return goal == GOAL_HIPS ? body->hips : turned_joint(body, goal)->id;
}

static bool has_part(const Humanoid *body, int goal) {
    return goal < body->limb_count || goal >= LIMB_COUNT;
}

/* The goal as its target gives it: not yet blended by its weight. */
static void read_goal(Tick *tick, int id, WBodyGoal *goal) {
    const Setup *setup = tick->setup;
    const Humanoid *body = &setup->body;
    TargetRef given = target_of(setup, id);
    WTarget target = tick_target(tick, given);
    WGoalSettings settings;
    WIDE_GATHER(tick->settings, sn_part_offset(tick->processor, id), &settings);
    goal->change = target.rotation;
    if (given.joint >= 0)
        goal->change =
            wq_mul(goal->change, wq_splat(q_inverse(m_rotation(&tick->skeleton->rest_model[given.joint]))));
    WMatrix turn = wm_rigid(goal->change, target.position), own = wm_splat(&body->axes),
            axes = wm_mul(&turn, &own);
    Wide arm = wf_splat(body->limbs[LEFT_ARM].length);
    goal->position = wm_point(&axes, wv3_scale(settings.offset, arm));
    if (id < LEFT_LEG) {
        WideMask by_palm = wv3_dot(settings.palm, settings.palm) > 0.0f;
        WVec3 palm =
            wm_vector(&axes, wv3_unit_or(settings.palm, wv3_splat(v3(id == LEFT_ARM ? -1 : 1, 0, 0))));
        WVec3 fingers = wm_vector(&axes, wv3_unit_or(settings.fingers, wv3_splat(v3(0, 0, 1))));
        goal->change =
            wq_mul(hand_frame(&palm, &fingers), wq_splat(q_inverse(body->limbs[id].hand.rest_frame)));
        WVec3 inset =
            wv3_add_scaled(wv3_scale(fingers, wf_splat(SN_PALM_LENGTH)), palm, wf_splat(SN_PALM_DEPTH));
        goal->position = wv3_add_scaled(goal->position, inset, wf_select(by_palm, -arm, wf_splat(0)));
        target.has_rotation |= by_palm;
    }
    goal->weight = wf_select(target.present, settings.position_weight, wf_splat(0));
    goal->turning = wf_select(target.present & target.has_rotation, settings.rotation_weight, wf_splat(0));
}

/* A squat that the ankle cannot follow rolls the foot onto its ball. Returns the foot's turn. */
static WQuat lift_heel(const Poser *poser, const BodyLimb *leg, const WLimbPose *before, Wide weight) {
    const Humanoid *body = poser->body;
    WVec3 ankle = poser_position(poser, leg->end.id);
    WQuat foot = poser_change(poser, &leg->end);
    WVec3 toward = wq_rotate(foot, wv3_splat(body->axes.z)), up = wq_rotate(foot, wv3_splat(body->axes.y));
    Wide lean = wv3_dot(wv3_unit(wv3_sub(poser_position(poser, leg->middle.id), ankle)), toward);
    Wide was = wv3_dot(wv3_unit(wv3_sub(before->middle, before->end)),
                       wq_rotate(before->change, wv3_splat(body->axes.z)));
    Wide excess = wf_acos(wf_max(was, wf_splat(FLAT_SHIN_LEAN))) - wf_acos(lean);
    return wq_about(wv3_cross(up, toward), wf_max(excess, wf_splat(0)) * weight);
}

static void place_leg(Poser poser, const WPostureTask *task, int id) {
    const BodyLimb *leg = &poser.body->limbs[id];
    const WLimbPose *before = &task->limbs[id];
    const WBodyGoal *goal = &task->goals[id];
    Wide moved = goal->weight * task->weight, turning = goal->turning * task->weight;
    WVec3 ankle = wv3_lerp(before->end, goal->position, task->weight);
    WQuat change = wq_nlerp(before->change, goal->change, turning);
    WIDE(sn_poser_place_foot)(&poser, leg, before, ankle, change, moved);

    /* Hands alone never need a heel, as the posture keeps the hips back for them. */
    Wide pressed = wf_max(task->goals[GOAL_HEAD].weight, task->goals[GOAL_HIPS].weight) * (1.0f - moved);
    WQuat lift = wf_any(pressed > 0.0f) ? lift_heel(&poser, leg, before, pressed) : wq_identity();
    poser.lanes = lift.w < 1.0f;
    if (wf_any(poser.lanes)) {
        WVec3 ball = leg->toes >= 0
                         ? poser_position(&poser, leg->toes)
                         : wv3_add(ankle, wq_rotate(change, wv3_splat(v3_scale(poser.body->axes.z,
                                                                               BALL_AHEAD * leg->length))));
        WIDE(sn_poser_place_foot)
        (&poser, leg, before, wv3_add(ball, wq_rotate(lift, wv3_sub(ankle, ball))), wq_mul(lift, change),
         moved);
        if (leg->toes >= 0)
            WIDE(sn_poser_turn)(&poser, leg->toes, wq_inverse(lift));
    }

    poser.lanes = moved + turning > 0.0f;
    if (wf_any(poser.lanes))
        WIDE(sn_poser_limit_ankle)(&poser, leg, wf_max(moved, turning));
}

static void place_arm(Poser poser, const WPostureTask *task, int id) {
    const BodyLimb *arm = &poser.body->limbs[id];
    const WBodyGoal *goal = &task->goals[id];
    Wide moved = goal->weight * task->weight, turning = goal->turning * task->weight;
    poser.lanes = moved + turning > 0.0f;
    if (!wf_any(poser.lanes))
        return;
    /* Until the trunk has nearly arrived the goal is out of reach, and an elbow that locked would snap back.
     */
    WVec3 shoulder = poser_position(&poser, arm->root.id);
    Wide late = moved * moved * moved * moved;
    WVec3 way =
        wv3_limit(wv3_sub(goal->position, shoulder), (0.9f + 0.35f * late * late * late) * arm->length);
    WVec3 wrist = WIDE(sn_poser_wrist_path)(&poser, arm, wv3_add(shoulder, way), moved);
    WIDE(sn_poser_place_hand)(&poser, arm, wrist, goal->change, moved, turning);
    WIDE(sn_hand_close)(poser.tick, &arm->hand, moved);
}

static void solve(const Poser *poser, const WBodyGoal *goals) {
    const Humanoid *body = poser->body;
    WPostureTask task;
    task.squat = TICK_SETTING(poser->tick, Settings, squat);
    task.balance = TICK_SETTING(poser->tick, Settings, balance);
    task.weight = tick_weight(poser->tick);
    Wide busy = wf_splat(0);
    for (int id = 0; id < BODY_GOAL_COUNT; id++) {
        task.goals[id] = goals[id];
        busy = wf_max(busy, goals[id].weight * task.weight);
    }
    for (int id = 0; id < body->limb_count; id++) {
        WLimbPose *limb = &task.limbs[id];
        WIDE(sn_poser_read_limb)(poser, &body->limbs[id], limb);
        if (id < LEFT_LEG)
            continue;
        task.goals[id].position = wv3_lerp(limb->end, goals[id].position, goals[id].weight);
        Wide unlocked = wf_min(limb->longest, (limb->upper + limb->lower) * UNLOCKED);
        limb->longest = wf_lerp(limb->longest, unlocked, busy * busy);
    }
    WIDE(sn_posture_solve)(poser, &task);
    for (int id = 0; id < body->limb_count; id++)
        (id < LEFT_LEG ? place_arm : place_leg)(*poser, &task, id);
}

static void tick_full_body(Tick *tick) {
    const Humanoid *body = &((const Setup *)tick->setup)->body;
    Poser poser = {tick, body, tick_weight(tick) > 0.0f};
    WBodyGoal goals[BODY_GOAL_COUNT];
    WVec3 hips = poser_position(&poser, body->hips);
    WVec3 positions[BODY_GOAL_COUNT];
    for (int id = 0; id < BODY_GOAL_COUNT; id++) {
        read_goal(tick, id, &goals[id]);
        positions[id] = goals[id].position;
        /* Nothing changes beyond this, and squares of such lengths are safe. */
        goals[id].position =
            wv3_add(hips, wv3_limit(wv3_sub(positions[id], hips), wf_splat(20 * body->trunk_length)));
    }
    if (!tick->measuring)
        solve(&poser, goals);
    Wide miss = wf_splat(0), turn_miss = miss;
    for (int id = 0; id < BODY_GOAL_COUNT; id++) {
        if (!has_part(body, id))
            continue;
        Wide distance = wv3_distance(poser_position(&poser, placed_joint(body, id)), positions[id]);
        Wide angle = wq_angle_between(poser_change(&poser, turned_joint(body, id)), goals[id].change);
        miss = wf_select(goals[id].weight > 0.0f, wf_max(miss, distance), miss);
        turn_miss = wf_select(goals[id].turning > 0.0f, wf_max(turn_miss, angle), turn_miss);
    }
    tick_report_miss(tick, miss);
    tick_report_turn_miss(tick, turn_miss);
}

static void draw(const Drawing *drawing) {
    const Setup *setup = drawing->setup;
    sn_humanoid_draw(drawing, &setup->body);
    for (int goal = 0; goal < BODY_GOAL_COUNT; goal++) {
        Vec3 target;
        if (!has_part(&setup->body, goal) || !sn_drawing_target(drawing, target_of(setup, goal), &target))
            continue;
        sn_draw_line(drawing, drawing->model[placed_joint(&setup->body, goal)].origin, target,
                     SINEW_LINE_GOAL);
        sn_draw_cross(drawing, target, 0.05f * setup->body.trunk_length, SINEW_LINE_GOAL);
    }
}

DEFINE_PROCESSOR(full_body, tick_full_body, .settings = &table, .stage = SINEW_STAGE_IK, .measures = true,
                 .prepare = prepare, .draw = draw);
