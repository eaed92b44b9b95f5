/* Lays a hand on something that is held. */
#include "processors/hand.h"

typedef struct Setup {
    int root, tip;
    TargetRef target;
    float thickness;
    Arm arm;
} Setup;

typedef struct Settings {
    Vec3 offset, palm, fingers, elbow;
    float palm_length, palm_depth, rotation_weight;
} Settings;

typedef struct WSettings {
    WVec3 offset, palm, fingers, elbow;
    Wide palm_length, palm_depth, rotation_weight;
} WSettings;

static const Setting rows[] = {
    ARM_ROWS(Setup),
    {SETUP(Setup, target), .type = SETTING_TARGET, .required = true, .main = true,
     .meaning = "What is held. Unturned, or for a joint at rest, its axes are the character's: left, up and "
                "forward."},
    {LIVE(Settings, offset), VECTOR(0, 0, 0, "arm lengths"), .main = true,
     .meaning = "Where the palm goes, in the target's axes."},
    {LIVE(Settings, palm), VECTOR(0, -1, 0, NULL), .main = true,
     .meaning = "The way that the palm faces, in the target's axes."},
    {LIVE(Settings, fingers), VECTOR(0, 0, 1, NULL),
     .meaning = "The way that the fingers point, in the target's axes."},
    HAND_ROWS(Settings),
    THICKNESS_ROW(Setup, 0),
};

static const SettingTable table = {"grip", "Lays a palm on a target, in the same way on any humanoid.",
                                   TABLE_ROWS(rows), .setup_size = sizeof(Setup),
                                   .live_size = sizeof(Settings)};

static bool prepare(Preparation *preparation) {
    Setup *setup = preparation->setup;
    return prepare_arm(preparation, &setup->arm, setup->root, setup->tip, setup->thickness);
}

static void tick_grip(Tick *tick) {
    const Setup *setup = tick->setup;
    const Arm *arm = &setup->arm;
    WSettings settings;
    WIDE_GATHER(tick->settings, 0, &settings);
    WTarget target = tick_target(tick, setup->target);
    WQuat turn = target.rotation;
    if (setup->target.joint >= 0)
        turn =
            wq_mul(turn, wq_splat(q_inverse(m_rotation(&tick->skeleton->rest_model[setup->target.joint]))));
    WVec3 offset = wq_rotate(turn, arm_vector(arm, settings.offset));
    place_hand(tick, arm,
               &(WHandGoal){wv3_add_scaled(target.position, offset, wf_splat(arm->length)),
                            wq_rotate(turn, arm_vector(arm, settings.palm)),
                            wq_rotate(turn, arm_vector(arm, settings.fingers)),
                            elbow_way(arm, settings.elbow), settings.palm_length, settings.palm_depth,
                            tick_weight(tick), settings.rotation_weight});
    if (!tick->measuring)
        WIDE(sn_hand_close)(tick, &arm->hand, tick_weight(tick));
}

static void draw(const Drawing *drawing) {
    const Setup *setup = drawing->setup;
    Vec3 target;
    draw_arm(drawing, &setup->arm);
    if (!sn_drawing_target(drawing, setup->target, &target))
        return;
    sn_draw_line(drawing, drawing->model[setup->tip].origin, target, SINEW_LINE_GOAL);
    sn_draw_cross(drawing, target, 0.05f * setup->arm.length, SINEW_LINE_GOAL);
}

DEFINE_PROCESSOR(grip, tick_grip, .settings = &table, .stage = SINEW_STAGE_IK, .measures = true,
                 .prepare = prepare, .draw = draw);
