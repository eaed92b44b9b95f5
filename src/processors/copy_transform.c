/* Gives a joint the position and rotation of a target or of another joint. */
#include "processor/draw.h"
#include "processor/frames.h"
#include "solve/aim.h"

typedef enum Mode { MODE_MATCH, MODE_FOLLOW, MODE_LOCAL } Mode;

typedef struct Setup {
    int joint;
    TargetRef target;
    float mode;
    Matrix from_rest; /* for "follow": from model space at rest to the target's */
    Quat rest_turn;   /* the joint's rest rotation, as the target sees it */
} Setup;

typedef struct Settings {
    float position_weight, rotation_weight;
} Settings;

static const Setting rows[] = {
    {SETUP(Setup, joint), .type = SETTING_JOINT, .required = true, .meaning = "The joint to move."},
    {SETUP(Setup, target), .type = SETTING_TARGET, .required = true, .main = true,
     .meaning = "What it copies."},
    {SETUP(Setup, mode), CHOICE(MODE_MATCH, "match|follow|local"),
     .meaning = "\"match\" puts it on the target; \"follow\" keeps their rest offset, as a child would; "
                "\"local\" repeats a joint's change from rest."},
    {LIVE(Settings, position_weight), SHARE(1), .main = true,
     .meaning = "How much of the position is copied."},
    {LIVE(Settings, rotation_weight), SHARE(1), .main = true,
     .meaning = "How much of the rotation is copied, if the target has one."},
};

static const SettingTable table = {
    "copy_transform", "Gives a joint the position and rotation of a target or another joint.",
    TABLE_ROWS(rows), .setup_size = sizeof(Setup), .live_size = sizeof(Settings)};

static bool prepare(Preparation *preparation) {
    Setup *setup = preparation->setup;
    const SinewSkeleton *skeleton = preparation->skeleton;
    int source = setup->target.joint;
    JointLabel label;
    if (setup->mode == MODE_LOCAL && source < 0)
        return sn_prepare_fail(preparation, "mode",
                               "\"local\" copies from a joint; give the target as {\"joint\": NAME}");
    if (source == setup->joint)
        return sn_prepare_fail(preparation, "target", "\"%s\" copies itself; name another joint",
                               sn_joint_label(skeleton, source, &label));
    setup->rest_turn = q_identity();
    if (setup->mode == MODE_FOLLOW) {
        /* A named target rests unturned, on the joint. */
        Matrix rest = source < 0 ? m_rigid(q_identity(), sn_rest_position(skeleton, setup->joint))
                                 : skeleton->rest_model[source];
        setup->from_rest = m_inverse(&rest);
        setup->rest_turn =
            q_mul(q_inverse(m_rotation(&rest)), m_rotation(&skeleton->rest_model[setup->joint]));
    }
    return sn_prepare_writes(preparation, setup->joint);
}

/* The source's change from rest, in the joint's own axes as they lie at rest. */
static WTransform repeated_change(Tick *tick, const Setup *setup) {
    const SinewSkeleton *skeleton = tick->skeleton;
    const Transform *rest = &skeleton->rest[setup->joint],
                    *source_rest = &skeleton->rest[setup->target.joint];
    Matrix parent = sn_rest_parent(skeleton, setup->joint), inward = m_inverse(&parent);
    Matrix source_parent = sn_rest_parent(skeleton, setup->target.joint), back = m_inverse(&source_parent);
    Matrix between = m_mul(&inward, &source_parent), reverse = m_mul(&back, &parent);
    WMatrix across = wm_splat(&between), space = wm_splat(&reverse);
    WTransform source = tick_local(tick, setup->target.joint);
    WVec3 move = wm_vector(&across, wv3_sub(source.translation, wv3_splat(source_rest->translation)));
    WQuat turn = turn_within(&space, wq_mul(source.rotation, wq_splat(q_inverse(source_rest->rotation))));
    return (WTransform){wv3_add(wv3_splat(rest->translation), move),
                        wq_unit(wq_mul(turn, wq_splat(rest->rotation))), source.scale};
}

static WTransform placed_on(Tick *tick, const Setup *setup, const WTarget *target) {
    WTransform local = tick_local(tick, setup->joint);
    WVec3 position = target->position;
    if (setup->mode == MODE_FOLLOW && setup->target.joint >= 0) {
        Vec3 offset = m_point(&setup->from_rest, sn_rest_position(tick->skeleton, setup->joint));
        position = wm_point(tick_model(tick, setup->target.joint), wv3_splat(offset));
    }
    WQuat rotation = wq_mul(target->rotation, wq_splat(setup->rest_turn));
    return (WTransform){translation_to(tick, setup->joint, position),
                        waim_orient(tick_parent_model(tick, setup->joint), local.scale, rotation),
                        local.scale};
}

static void tick_copy_transform(Tick *tick) {
    const Setup *setup = tick->setup;
    WTarget target = tick_target(tick, setup->target);
    WTransform copy =
        setup->mode == MODE_LOCAL ? repeated_change(tick, setup) : placed_on(tick, setup, &target);
    Wide turning = wf_select(target.has_rotation, TICK_SETTING(tick, Settings, rotation_weight), wf_splat(0));
    tick_blend_translation(tick, setup->joint, copy.translation,
                           tick_weight(tick) * TICK_SETTING(tick, Settings, position_weight));
    tick_blend_rotation(tick, setup->joint, copy.rotation, tick_weight(tick) * turning);
}

static void draw(const Drawing *drawing) {
    const Setup *setup = drawing->setup;
    Vec3 target;
    if (!sn_drawing_target(drawing, setup->target, &target))
        return;
    sn_draw_line(drawing, drawing->model[setup->joint].origin, target, SINEW_LINE_GOAL);
    sn_draw_cross(drawing, target, 0.02f * drawing->character->rig->size, SINEW_LINE_GOAL);
}

DEFINE_PROCESSOR(copy_transform, tick_copy_transform, .settings = &table, .stage = SINEW_STAGE_IK,
                 .prepare = prepare, .draw = draw);
