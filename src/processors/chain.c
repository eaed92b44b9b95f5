/* Iterative IK for a chain or a tree of joints, with limits and several goals. */
#include "chain/chain.h"
#include "chain/chain_setup.h"
#include "processor/joint_limits.h"
#include "processors/pole.h"

typedef ChainSetup Setup;

typedef struct GoalSettings {
    float weight, rotation_weight;
} GoalSettings;

typedef struct Settings {
    GoalSettings goal;
    float pole_angle, tolerance, root_mobility, max_speed;
} Settings;

/* What follows the chain's set-up in the processor's. */
typedef struct FullSetup {
    Setup chain;
    PoleRest rest;
} FullSetup;

static const Setting goal_rows[] = {
    {SETUP(GoalSetup, joint), .type = SETTING_JOINT, .required = true,
     .meaning = "The joint that has the goal."},
    {SETUP(GoalSetup, target), .type = SETTING_TARGET, .required = true,
     .meaning = "What it goes to, turns like or looks at."},
    {SETUP(GoalSetup, type), CHOICE(GOAL_POSITION, "position|rotation|look_at|pose"),
     .meaning = "What the joint takes from the target; a pose is position and rotation."},
    {SETUP(GoalSetup, name), .type = SETTING_TEXT, .meaning = "Its name in keys; the joint's when absent."},
    {SETUP(GoalSetup, axis), VECTOR(0, 0, 0, NULL),
     .meaning = "The joint's own axis that looks; its bone when absent."},
    {SETUP(GoalSetup, pull), NUMBER(1, 0.001f, 1000000, NULL),
     .meaning = "Its strength against goals on other branches."},
};

static const SettingTable goal_table = {"goal", "One goal of a chain.", TABLE_ROWS(goal_rows),
                                        .setup_size = sizeof(GoalSetup)};

static const Setting rows[] = {
    {SETUP(Setup, root), .type = SETTING_JOINT, .required = true, .meaning = "The topmost joint that turns."},
    {SETUP(Setup, goals), .type = SETTING_OBJECT, .table = &goal_table, .list = true, .has_parts = true,
     .main = true,
     .meaning = "The goals. One further from the root outranks one above it; those on different branches "
                "share joints."},
    {SETUP(Setup, tip), .type = SETTING_JOINT,
     .meaning = "With \"target\", short for a list of one position goal."},
    {SETUP(Setup, target), .type = SETTING_TARGET, .meaning = "Where \"tip\" goes."},
    {PART_ONLY(GoalSettings, weight), SHARE(1),
     .meaning = "Blends between the solves without and with this goal."},
    {PART(GoalSettings, rotation_weight), SHARE(1), .meaning = "Multiplies the weight of a goal's rotation."},
    POLE_ROWS(Setup, Settings),
    {SETUP(Setup, start), CHOICE(SINEW_START_POSE, "pose|preferred|mean|previous"), .main = true,
     .meaning =
         "Starts from the animated pose, the preferred angles, half way between those, or the last frame."},
    {SETUP(Setup, iterations), INTEGER(SN_CHAIN_ITERATIONS, 1, SN_CHAIN_MOST_TRIES),
     .meaning = "The most steps of one attempt."},
    {SETUP(Setup, restarts), INTEGER(0, 0, SN_CHAIN_MOST_TRIES),
     .meaning = "Further attempts from fixed poses. They reach more goals within limits, but can jump "
                "between frames."},
    {LIVE(Settings, tolerance), SHARE(SN_CHAIN_TOLERANCE),
     .meaning = "The miss that ends a solve: a share of the chain's length, and radians."},
    {LIVE(Settings, root_mobility), SHARE(0),
     .meaning = "How readily the root leaves its place; 0 holds it."},
    {LIVE(Settings, max_speed), NUMBER(0, 0, SN_HUGE, "degrees/s"),
     .meaning = "The fastest that a joint may turn; 0 is no cap."},
};

static const SettingTable table = {"chain",
                                   "Bends a chain or a tree of joints, within their limits, to meet goals.",
                                   TABLE_ROWS(rows),
                                   .setup_size = sizeof(FullSetup),
                                   .live_size = sizeof(Settings),
                                   .part_size = sizeof(GoalSettings)};

static bool prepare_pole(const Preparation *preparation, FullSetup *full) {
    const Setup *setup = &full->chain;
    const Settings *settings = preparation->settings;
    SinewError why;
    if (pole_is_given(setup->pole) && !sn_chain_takes_pole(&setup->plan, &why))
        return sn_prepare_fail(preparation, "pole", "%s", why.message);
    int tip = setup->joints[setup->plan.goals[i_max(setup->plan.lead, 0)].joint];
    return pole_prepare(preparation, &full->rest, setup->root, tip, setup->pole, setup->pole_rest,
                        settings->pole_angle);
}

static bool prepare(Preparation *preparation) {
    Setup *setup = preparation->setup;
    const Settings *settings = preparation->settings;
    if (!sn_chain_prepare(preparation, setup, settings->root_mobility > 0) ||
        !prepare_pole(preparation, preparation->setup))
        return false;
    const GoalSetup *goals = setup->goals.items;
    for (int i = 0; i < setup->goals.count; i++)
        if (!warn_of_chasing(preparation, setup->root, goals[i].target))
            return false;
    size_t pose = (size_t)setup->plan.joint_count * sizeof(Transform);
    /* The state is the pole's, and then the last solve. */
    preparation->state_size = sizeof(PoleState) + pose;
    preparation->scratch_size =
        SN_WIDEST * (2 * pose + sn_chain_work_size(setup->plan.joint_count, setup->plan.goal_count));
    return true;
}

static WChainGoal read_goal(const Tick *tick, int g, const WTarget *target, const WMatrix *inward) {
    const Setup *setup = tick->setup;
    size_t settings = sn_part_offset(tick->processor, setup->parts[g]);
    WChainGoal goal = {wm_point(inward, target->position), wq_identity(),
                       wf_gather(tick->settings, settings + offsetof(GoalSettings, weight))};
    WideMask present = target->present;
    if (setup->plan.goals[g].type == SINEW_GOAL_ROTATION) {
        goal.rotation = waim_rotation_within(inward, target->rotation);
        goal.weight *= wf_gather(tick->settings, settings + offsetof(GoalSettings, rotation_weight));
        present &= target->has_rotation;
    }
    goal.weight = wf_select(present, goal.weight, wf_splat(0));
    return goal;
}

static WChainOptions read_options(Tick *tick, const WMatrix *inward, const WTransform *previous) {
    const FullSetup *full = tick->setup;
    const Setup *setup = &full->chain;
    Wide speed = TICK_SETTING(tick, Settings, max_speed);
    return (WChainOptions){
        .pole = tick_pole(tick, setup->pole, &full->rest, TICK_SETTING(tick, Settings, pole_angle), inward),
        .tolerance = TICK_SETTING(tick, Settings, tolerance),
        .root_mobility = TICK_SETTING(tick, Settings, root_mobility),
        .max_turn = wf_select(speed > 0.0f, speed * SN_RADIANS * tick_delta_time(tick), wf_splat(-1)),
        .previous = previous,
        .start = (SinewStart)setup->start,
        .iterations = (int)setup->iterations,
        .restarts = (int)setup->restarts};
}

SN_INLINE size_t remembered(int j) {
    return sizeof(PoleState) + (size_t)j * sizeof(Transform);
}

static void load_joints(Tick *tick, WTransform *joints, WTransform *previous) {
    const Setup *setup = tick->setup;
    WideMask fresh = tick_fresh(tick);
    for (int j = 0; j < setup->plan.joint_count; j++) {
        joints[j] = tick_local(tick, setup->joints[j]);
        WIDE_GATHER(tick->states, remembered(j), &previous[j]);
        previous[j].translation = wv3_select(fresh, joints[j].translation, previous[j].translation);
        /* A rotation of huge length in one pose must not be remembered for good. */
        WideMask usable = wq_dot(previous[j].rotation, previous[j].rotation) < 4.0f;
        previous[j].rotation = wq_select(usable, previous[j].rotation, joints[j].rotation);
        previous[j].rotation = wq_select(fresh, joints[j].rotation, previous[j].rotation);
    }
}

/* The solve is remembered before the processor's weight, so that a fade does not feed back into it. */
static void store_joints(Tick *tick, const WTransform *joints, WTransform *previous) {
    const Setup *setup = tick->setup;
    WideMask passed = tick_delta_time(tick) > 0.0f;
    Wide weight = tick_weight(tick);
    for (int j = 0; j < setup->plan.joint_count; j++) {
        previous[j].translation = wv3_select(passed, joints[j].translation, previous[j].translation);
        previous[j].rotation = wq_select(passed, joints[j].rotation, previous[j].rotation);
        WIDE_SCATTER(tick->states, remembered(j), &previous[j]);
        int joint = setup->joints[j];
        if (chain_turns(&setup->plan, j))
            tick_write_rotation(
                tick, joint,
                wlimit_blend(&setup->plan.limits[j], tick_rotation(tick, joint), joints[j].rotation, weight));
    }
    WVec3 place = tick_translation(tick, setup->root);
    Wide travel = wf_select(TICK_SETTING(tick, Settings, root_mobility) > 0.0f, weight, wf_splat(0));
    tick_write_translation(tick, setup->root, wv3_blend(place, joints[0].translation, travel));
}

/* Of the goals whose targets are marked present. */
static void report_misses(Tick *tick, const WTarget *targets) {
    const Setup *setup = tick->setup;
    Wide distance = wf_splat(0), angle = wf_splat(0);
    for (int g = 0; g < setup->plan.goal_count; g++) {
        const ChainGoal *plan = &setup->plan.goals[g];
        const WMatrix *model = tick_model(tick, setup->joints[plan->joint]);
        WVec3 toward = wv3_sub(targets[g].position, model->origin);
        Wide miss = plan->type == SINEW_GOAL_POSITION ? wv3_length(toward)
                    : plan->type == SINEW_GOAL_ROTATION
                        ? wq_angle_between(wm_rotation(model), targets[g].rotation)
                        : wv3_angle(wm_vector(model, wv3_splat(plan->axis)), toward);
        Wide *worst = plan->type == SINEW_GOAL_POSITION ? &distance : &angle;
        *worst = wf_select(targets[g].present, wf_max(*worst, miss), *worst);
    }
    tick_report_miss(tick, distance);
    tick_report_turn_miss(tick, angle);
}

static void tick_chain(Tick *tick) {
    const Setup *setup = tick->setup;
    const Chain *plan = &setup->plan;
    WTransform *joints = tick->scratch, *previous = joints + plan->joint_count;
    WMatrix inward = wm_inverse(tick_parent_model(tick, setup->root));
    WTarget targets[SINEW_MAX_GOALS];
    WChainGoal goals[SINEW_MAX_GOALS];
    for (int g = 0; g < plan->goal_count; g++) {
        targets[g] = tick_target(tick, ((const GoalSetup *)setup->goals.items)[setup->parts[g]].target);
        goals[g] = read_goal(tick, g, &targets[g], &inward);
        targets[g].present = goals[g].weight > 0.0f;
        WideMask usable = target_is_usable(&inward, &goals[g].position);
        goals[g].weight = wf_select(usable, goals[g].weight, wf_splat(0));
    }
    if (!tick->measuring) {
        load_joints(tick, joints, previous);
        WChainOptions options = read_options(tick, &inward, previous);
        WIDE(sn_chain_solve)(plan, joints, goals, &options, NULL, previous + plan->joint_count);
        store_joints(tick, joints, previous);
    }
    report_misses(tick, targets);
}

static void draw(const Drawing *drawing) {
    const Setup *setup = drawing->setup;
    const Chain *plan = &setup->plan;
    float size = 0;
    for (int j = 0; j < plan->joint_count; j++) {
        Vec3 place = drawing->model[setup->joints[j]].origin;
        bool leads_on = j + 1 < plan->joint_count && plan->parents[j + 1] == j;
        if (j > 0)
            sn_draw_line(drawing, drawing->model[setup->joints[plan->parents[j]]].origin, place,
                         SINEW_LINE_BONE);
        if (chain_turns(plan, j))
            sn_draw_limit(drawing, setup->joints[j], leads_on ? setup->joints[j + 1] : -1);
        size = f_max(size, 0.04f * v3_distance(place, drawing->model[setup->root].origin));
    }
    const GoalSetup *goals = setup->goals.items;
    for (int i = 0; i < setup->goals.count; i++)
        draw_pull(drawing, goals[i].joint, goals[i].target, size, SINEW_LINE_GOAL);
    draw_pull(drawing, setup->joints[plan->joint_count / 2], setup->pole, size, SINEW_LINE_POLE);
}

DEFINE_PROCESSOR(chain, tick_chain, .settings = &table, .stage = SINEW_STAGE_IK, .measures = true,
                 .prepare = prepare, .draw = draw);
