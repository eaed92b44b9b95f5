/* Adds a fixed move and turn to a joint. */
#include "processor/frames.h"

typedef enum Space { SPACE_MODEL, SPACE_JOINT, SPACE_CHARACTER } Space;

typedef struct Setup {
    int joint;
    float space;
    Matrix axes; /* the character's */
    float size;
} Setup;

typedef struct Settings {
    Vec3 position;
    Quat rotation;
    Vec3 angles;
} Settings;

typedef struct WSettings {
    WVec3 position;
    WQuat rotation;
    WVec3 angles;
} WSettings;

static const Setting rows[] = {
    {SETUP(Setup, joint), .type = SETTING_JOINT, .required = true, .meaning = "The joint to move."},
    {SETUP(Setup, space), CHOICE(SPACE_MODEL, "model|joint|character"),
     .meaning = "The axes of the move and the turn. The character's are left, up and forward, and their unit "
                "is its size."},
    {LIVE(Settings, position), VECTOR(0, 0, 0, "model units"), .main = true, .meaning = "The move to add."},
    {LIVE(Settings, rotation), ROTATION, .meaning = "The turn to add, about the joint."},
    {LIVE(Settings, angles), VECTOR(0, 0, 0, "degrees"), .main = true,
     .meaning = "A further turn about each of the axes: the third first, then the first, then the second."},
};

static const SettingTable table = {"offset", "Adds a move and a turn to a joint.", TABLE_ROWS(rows),
                                   .setup_size = sizeof(Setup), .live_size = sizeof(Settings)};

static bool prepare(Preparation *preparation) {
    Setup *setup = preparation->setup;
    setup->axes = character_axes(preparation->rig);
    setup->size = preparation->rig->size;
    return sn_prepare_writes(preparation, setup->joint);
}

static WQuat whole_turn(const WSettings *offset) {
    WideMask angled = wv3_dot(offset->angles, offset->angles) > 0.0f;
    if (!wf_any(angled))
        return offset->rotation;
    WMatrix axes = wm_identity();
    WVec3 angles = wv3_scale(offset->angles, wf_splat(SN_RADIANS));
    WQuat turn =
        wq_mul(wq_about(axes.y, angles.y), wq_mul(wq_about(axes.x, angles.x), wq_about(axes.z, angles.z)));
    return wq_select(angled, wq_mul(turn, offset->rotation), offset->rotation);
}

static void tick_offset(Tick *tick) {
    const Setup *setup = tick->setup;
    WSettings offset;
    WIDE_GATHER(tick->settings, 0, &offset);
    WQuat turn = whole_turn(&offset);
    WVec3 move = offset.position;
    if (setup->space == SPACE_CHARACTER) {
        WMatrix axes = wm_splat(&setup->axes);
        move = wv3_scale(wm_vector(&axes, move), wf_splat(setup->size));
        turn = wq_make(wv3_scale(wm_vector(&axes, wq_vector(turn)), wm_determinant(&axes)), turn.w);
    } else if (setup->space == SPACE_JOINT) {
        const WMatrix *own = tick_model(tick, setup->joint);
        WMatrix axes = {wv3_unit(own->x), wv3_unit(own->y), wv3_unit(own->z), wv3_zero()};
        move = wm_vector(&axes, move);
    }
    WQuat rotation = setup->space == SPACE_JOINT ? wq_unit(wq_mul(tick_rotation(tick, setup->joint), turn))
                                                 : turned_rotation(tick, setup->joint, turn);
    WMatrix inward = wm_inverse(tick_parent_model(tick, setup->joint));
    WVec3 translation = wv3_add(tick_translation(tick, setup->joint), wm_vector(&inward, move));
    tick_blend_translation(tick, setup->joint, translation, tick_weight(tick));
    tick_blend_rotation(tick, setup->joint, rotation, tick_weight(tick));
}

DEFINE_PROCESSOR(offset, tick_offset, .settings = &table, .stage = SINEW_STAGE_IK, .prepare = prepare);
