/* FK to IK matching for a character. */
#include "math/float_mode.h"
#include "math/placement.h"
#include "processors/two_bone.h"
#include "solve/narrow.h"

extern const ProcessorType sn_two_bone_processor;

static Matrix model_of(const SinewSkeleton *skeleton, const Transform *pose, int joint) {
    Matrix model = m_identity();
    for (; joint >= 0; joint = skeleton->parents[joint]) {
        Matrix local = m_from_transform(&pose[joint]);
        model = m_mul(&local, &model);
    }
    return model;
}

/* A resting angle that still waits for its pole takes the one that suits the rest pose's bend. */
static Vec3 facing_of(SinewCharacter *character, const Processor *processor, float angle) {
    const TwoBoneSetup *setup = processor->setup;
    if (angle != POLE_ANGLE_REST)
        return sn_is_word(angle) ? v3_zero() : wv3_lane(wpole_facing(angle * SN_RADIANS), 0);
    if (v3_dot(setup->rest.facing, setup->rest.facing) > 0)
        return setup->rest.facing;
    PoleState *state = sn_character_at(character, processor->state_at);
    if (v3_dot(state->facing, state->facing) == 0) {
        Transform rest[SN_LIMB_JOINTS];
        for (int j = 0; j < setup->limb.count; j++)
            rest[j] = character->rig->skeleton->rest[setup->joints[j]];
        WTransform root = widen(&rest[0]);
        LimbMatch match = sn_limb_match(&setup->limb, rest, v3_zero(), 0);
        state->facing =
            wv3_lane(wpole_resting_facing(&root, wv3_splat(match.target), wv3_splat(match.pole)), 0);
    }
    return state->facing;
}

static bool match(SinewCharacter *character, const Processor *processor, const Transform *pose,
                  SinewError *error) {
    const SinewSkeleton *skeleton = character->rig->skeleton;
    const TwoBoneSetup *setup = processor->setup;
    const TwoBoneSettings *settings = sn_character_at(character, processor->settings_at);
    Matrix parent = model_of(skeleton, pose, skeleton->parents[setup->root]),
           tip = model_of(skeleton, pose, setup->tip);
    if (!v3_finite(tip.origin) || !isfinite(m_determinant(&tip)))
        return sn_fail(error, SINEW_ERROR_INPUT, "%s: the pose is not finite", processor->key);
    Transform joints[SN_LIMB_JOINTS];
    for (int j = 0; j < setup->limb.count; j++)
        joints[j] = pose[setup->joints[j]];
    LimbMatch found =
        sn_limb_match(&setup->limb, joints, facing_of(character, processor, settings->pole_angle),
                      settings->stretch > 0 ? 0 : settings->soften);
    SinewPoint target = placement_to_world(&character->root, m_point(&parent, found.target));
    SinewPoint pole = placement_to_world(&character->root, m_point(&parent, found.pole));
    Quat rotation = q_mul(character->root.rotation, m_rotation(&tip));
    return sinew_character_set_target(character, setup->target.target, &target, &rotation, error) &&
           (setup->pole.target < 0 ||
            sinew_character_set_target(character, setup->pole.target, &pole, NULL, error));
}

bool sinew_character_match(SinewCharacter *character, int id, const SinewTransform *pose, SinewError *error) {
    if (!character || !pose || id < 0 || id >= character->rig->processor_count)
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "matching needs a character, one of its processors and a pose");
    const Processor *processor = &character->rig->processors[id];
    if (processor->type != &sn_two_bone_processor)
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "%s is not a two_bone; for a chain, put each target on its joint", processor->key);
    const TwoBoneSetup *setup = processor->setup;
    if (setup->target.joint >= 0 || setup->pole.joint >= 0)
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "%s follows a joint, which matching cannot move; use named targets", processor->key);
    FloatMode host = sn_float_mode_enter();
    bool done = match(character, processor, pose, error);
    sn_float_mode_leave(host);
    return done;
}
