#include "support/cycles.h"

#include <stdio.h>
#include <stdlib.h>

#define KEYS_PER_STRIDE 48
#define MOST_KEYS (4 * KEYS_PER_STRIDE + 1)
#define MOST_CYCLES 32
#define ANKLE_HEIGHT 0.1f
#define LEG_REACH 0.88f
#define STEP_HEIGHT 0.12f
#define ARM_SWING 0.4f /* radians */

static bool is_named(const SinewSkeleton *skeleton, int joint, const char *part) {
    return strstr(sinew_skeleton_name(skeleton, joint), part) != NULL;
}

/* From under the hip, with the root's travel taken out. The foot lifts at phase 0. */
static Vec3 foot_at(TestCycle cycle, float phase) {
    phase -= f_floor(phase);
    float swing = phase / (1 - cycle.duty + 1e-6f);
    float along = cycle.speed * cycle.period * (f_smoothstep(swing) - phase - 0.5f * cycle.duty);
    float lift = cycle.speed > 0 && swing < 1 ? STEP_HEIGHT * f_sin(SN_PI * swing) : 0;
    return v3(along * f_sin(cycle.direction), lift, along * f_cos(cycle.direction));
}

static void bend_leg(const Transform *rest, int thigh, Vec3 ankle, Transform *pose) {
    Vec3 upper = rest[thigh + 1].translation, lower = rest[thigh + 2].translation;
    float out = f_safe_sqrt(v3_dot(upper, upper) - 0.25f * v3_dot(ankle, ankle));
    Vec3 knee =
        v3_add_scaled(v3_scale(ankle, 0.5f), v3_unit(v3_reject(v3(0, 0, upper.z), v3_unit(ankle))), out);
    Quat shin = q_arc(v3_unit(lower), v3_unit(v3_sub(ankle, knee)));
    pose[thigh].rotation = q_arc(v3_unit(upper), v3_unit(knee));
    pose[thigh + 1].rotation = q_mul(q_inverse(pose[thigh].rotation), shin);
    pose[thigh + 2].rotation = q_inverse(shin);
}

static void pose_at(const SinewSkeleton *skeleton, TestCycle cycle, float phase, Transform *pose) {
    const Transform *rest = sinew_skeleton_rest(skeleton);
    float half = 0.55f * cycle.speed * cycle.period * cycle.duty, wave = f_cos(2 * SN_PI * phase);
    float height = f_sqrt(LEG_REACH * LEG_REACH - half * half) - cycle.crouch - 0.005f * (1 + wave);
    for (int joint = 0; joint < sinew_skeleton_joint_count(skeleton); joint++)
        pose[joint] = rest[joint];
    if (cycle.travels)
        pose[0].translation = v3_scale(v3(f_sin(cycle.direction), 0, f_cos(cycle.direction)),
                                       cycle.speed * cycle.period * phase);
    pose[1].translation.y = cycle.floor + ANKLE_HEIGHT + height;
    for (int joint = 0; joint < sinew_skeleton_joint_count(skeleton); joint++) {
        bool right = is_named(skeleton, joint, "_r");
        float own = phase - (right ? 0.5f : 0) - (is_named(skeleton, joint, "front") ? cycle.row_lag : 0);
        if (is_named(skeleton, joint, "thigh"))
            bend_leg(rest, joint, v3_sub(foot_at(cycle, own), v3(0, height, 0)), pose);
        /* An arm is ahead as the foot on its side leaves the ground behind. */
        if (is_named(skeleton, joint, "upper_arm"))
            pose[joint].rotation = q_mul(q_about(v3(0, 1, 0), cycle.speed > 0 ? -ARM_SWING * wave : 0),
                                         q_about(v3(0, 0, 1), right ? -cycle.arm : cycle.arm));
    }
}

SinewClip *cycle_clip(const SinewSkeleton *skeleton, TestCycle cycle) {
    static float times[MOST_KEYS];
    static Quat rotations[MOST_TEST_JOINTS][MOST_KEYS];
    static Vec3 moves[2][MOST_KEYS];
    int keys = i_max(cycle.strides, 1) * KEYS_PER_STRIDE + 1, joints = sinew_skeleton_joint_count(skeleton);
    for (int key = 0; key < keys; key++) {
        Transform pose[MOST_TEST_JOINTS] = {0};
        pose_at(skeleton, cycle, (float)key / KEYS_PER_STRIDE, pose);
        times[key] = cycle.period * (float)key / KEYS_PER_STRIDE;
        for (int joint = 0; joint < joints; joint++)
            rotations[joint][key] = pose[joint].rotation;
        for (int joint = 0; joint < 2; joint++)
            moves[joint][key] = pose[joint].translation;
    }
    SinewChannel channels[MOST_TEST_JOINTS + 2];
    for (int joint = 0; joint < joints; joint++)
        channels[joint] =
            (SinewChannel){joint, SINEW_ROTATION, SINEW_LINEAR, keys, times, &rotations[joint]->x};
    for (int joint = 0; joint < 2; joint++)
        channels[joints + joint] =
            (SinewChannel){joint, SINEW_TRANSLATION, SINEW_LINEAR, keys, times, &moves[joint]->x};
    SinewError error;
    SinewClip *clip =
        sinew_clip_create(&(SinewClipDef){sizeof(SinewClipDef), skeleton, joints + 2, channels}, &error);
    assert_done(clip, &error);
    return clip;
}

SinewRig *cycle_rig(const SinewSkeleton *skeleton, const TestCycle *cycles, const char *settings,
                    SinewError *error) {
    SinewClip *clips[MOST_CYCLES];
    SinewBuilder *builder = test_builder(walker_text(settings).text, error);
    int count = 0;
    for (; builder && cycles[count].name; count++) {
        clips[count] = cycle_clip(skeleton, cycles[count]);
        assert_done(sinew_builder_add_clip(builder, cycles[count].name, clips[count], error), error);
    }
    SinewRig *rig = builder ? sinew_rig_create(builder, skeleton, error) : NULL;
    sinew_builder_destroy(builder);
    while (count > 0)
        sinew_clip_destroy(clips[--count]);
    return rig;
}

void trial_begin_cycles(Trial *trial, Creature creature, SinewMesh *mesh, const TestCycle *cycles,
                        const char *settings) {
    SinewError error;
    SinewSkeleton *skeleton = creature_skeleton(creature);
    SinewRig *rig = cycle_rig(skeleton, cycles, settings, &error);
    assert_done(rig, &error);
    trial_begin_rig(trial, skeleton, rig, mesh);
}
