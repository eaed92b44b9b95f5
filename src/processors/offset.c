/* Adds a fixed move and turn to a joint. */
#include "runtime/step.h"

typedef enum Space { SPACE_MODEL, SPACE_JOINT } Space;

typedef struct Setup {
    int joint;
    float space;
} Setup;

typedef struct Settings {
    Vec3 position;
    Quat rotation;
} Settings;

static const Setting rows[] = {
    {SETUP(Setup, joint), .type = SETTING_JOINT, .required = true, .meaning = "The joint to move."},
    {SETUP(Setup, space), CHOICE(SPACE_MODEL, "model|joint"),
     .meaning = "The axes of the move and the turn."},
    {LIVE(Settings, position), VECTOR(0, 0, 0, "model units"), .main = true, .meaning = "The move to add."},
    {LIVE(Settings, rotation), ROTATION, .main = true, .meaning = "The turn to add, about the joint."},
};

static const SettingTable table = {"offset", "Adds a move and a turn to a joint.", TABLE_ROWS(rows),
                                   .setup_size = sizeof(Setup), .live_size = sizeof(Settings)};

static bool prepare(Preparation *preparation) {
    const Setup *setup = preparation->setup;
    return sn_prepare_writes(preparation, setup->joint);
}

static void step_offset(Step *step) {
    const Setup *setup = step->setup;
    struct {
        WVec3 position;
        WQuat rotation;
    } offset;
    WIDE_GATHER(step->settings, 0, &offset);
    WTransform local = step_local(step, setup->joint);
    const WMatrix *parent = step_parent_model(step, setup->joint);
    WQuat parent_rotation = wm_rotation(parent);
    /* From the offset's axes to the parent's. */
    WQuat axes = setup->space == SPACE_JOINT ? local.rotation : wq_inverse(parent_rotation);
    WQuat turn = wq_mul(wq_mul(axes, offset.rotation), wq_inverse(axes));
    WVec3 move = wq_rotate(wq_mul(parent_rotation, axes), offset.position);
    WMatrix to_parent = wm_inverse(parent);
    step_blend_translation(step, setup->joint, wv3_add(local.translation, wm_vector(&to_parent, move)),
                           step_weight(step));
    step_blend_rotation(step, setup->joint, wq_unit(wq_mul(turn, local.rotation)), step_weight(step));
}

DEFINE_PROCESSOR(offset, step_offset, .settings = &table, .stage = SINEW_STAGE_IK, .prepare = prepare);
