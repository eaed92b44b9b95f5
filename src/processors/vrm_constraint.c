/* VRMC_node_constraint: turns a joint as another has turned, or towards it. */
#include "processor/draw.h"
#include "processor/tick.h"

typedef enum Kind { KIND_ROTATION, KIND_ROLL, KIND_AIM } Kind;

typedef struct Setup {
    int joint, source;
    float kind;
    Vec3 axis;
} Setup;

typedef struct Settings {
    float amount;
} Settings;

static const Setting rows[] = {
    {SETUP(Setup, joint), .type = SETTING_JOINT, .required = true, .meaning = "The joint to turn."},
    {SETUP(Setup, source), .type = SETTING_JOINT, .required = true, .meaning = "The joint that it follows."},
    {SETUP(Setup, kind), CHOICE(KIND_ROTATION, "rotation|roll|aim"),
     .meaning =
         "Copy the source's turn from rest, copy only its roll about the axis, or aim the axis at it."},
    {SETUP(Setup, axis), VECTOR(1, 0, 0, NULL), .meaning = "The joint's own axis to roll about or to aim."},
    {LIVE(Settings, amount), SHARE(1), .main = true,
     .meaning = "VRM's weight: how far the joint goes from its rest rotation."},
};

static const SettingTable table = {
    "vrm_constraint", "Turns a joint after another, as VRM's node constraints do.", TABLE_ROWS(rows),
    .setup_size = sizeof(Setup), .live_size = sizeof(Settings)};

static bool prepare(Preparation *preparation) {
    Setup *setup = preparation->setup;
    if (setup->source == setup->joint)
        return sn_prepare_fail(preparation, "source", "a joint cannot follow itself; name another");
    if (v3_dot(setup->axis, setup->axis) < 1e-12f)
        return sn_prepare_fail(preparation, "axis", "axis is all zeros; the joint's X axis is [1, 0, 0]");
    setup->axis = v3_unit(setup->axis);
    return sn_prepare_writes(preparation, setup->joint) && sn_prepare_reads(preparation, setup->source);
}

/* The turn from the joint's rest rotation, about its own axes. */
static WQuat turn_from_rest(Tick *tick, const Setup *setup, WQuat rest) {
    WVec3 axis = wv3_splat(setup->axis);
    if (setup->kind == KIND_AIM) {
        WVec3 source = tick_model(tick, setup->source)->origin;
        WMatrix to_parent = wm_inverse(tick_parent_model(tick, setup->joint));
        WVec3 towards = wv3_sub(wm_point(&to_parent, source), tick_translation(tick, setup->joint));
        return wq_arc(axis, wv3_unit_or(wq_unrotate(rest, towards), axis));
    }
    WQuat source = tick_rotation(tick, setup->source);
    WQuat undo = wq_splat(q_inverse(tick->skeleton->rest[setup->source].rotation));
    if (setup->kind == KIND_ROTATION)
        return wq_mul(undo, source);
    return wq_twist(wq_mul(wq_mul(wq_inverse(rest), wq_mul(source, undo)), rest), axis);
}

static void tick_constraint(Tick *tick) {
    const Setup *setup = tick->setup;
    WQuat rest = wq_splat(tick->skeleton->rest[setup->joint].rotation);
    WVec3 turn =
        wv3_scale(wq_to_turn(turn_from_rest(tick, setup, rest)), TICK_SETTING(tick, Settings, amount));
    tick_blend_rotation(tick, setup->joint, wq_unit(wq_mul(rest, wq_from_turn(turn))), tick_weight(tick));
}

static void draw(const Drawing *drawing) {
    const Setup *setup = drawing->setup;
    sn_draw_line(drawing, drawing->model[setup->joint].origin, drawing->model[setup->source].origin,
                 SINEW_LINE_GOAL);
}

DEFINE_PROCESSOR(vrm_constraint, tick_constraint, .settings = &table, .stage = SINEW_STAGE_SECONDARY,
                 .prepare = prepare, .draw = draw);
