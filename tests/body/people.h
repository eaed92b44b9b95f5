/* Humanoids with the shipped library, and measures of their poses that come from joint positions alone. */
#ifndef TESTS_BODY_PEOPLE_H
#define TESTS_BODY_PEOPLE_H

#include "io/files.h"
#include "support/scene.h"

#include <sinew/io.h>
#include <stdio.h>
#include <stdlib.h>

#define MANNEQUIN SOURCE_DIR "/examples/mannequin.glb"
#define QUATERNIUS "assets/characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf"
#define FRAME (1.0f / 60)

/* The shared characters that have elbows and knees, each with its run if it has one. */
static const char *const characters[][2] = {{QUATERNIUS, "Jog_Fwd_Loop"},
                                            {"assets/characters/kaykit_knight.glb", "Running_A"},
                                            {"assets/characters/m2m_human_male.glb", NULL},
                                            {"assets/characters/mannequiny.glb", "run_root.001"},
                                            {"assets/characters/quaternius_knight.glb", "HumanArmature|Run"},
                                            {"assets/characters/robot_expressive.glb", "Robot_Running"}};

typedef struct Person {
    Scene scene;
    SinewClip *clip; /* may be NULL */
    float time;
    float arm, leg; /* lengths */
} Person;

static inline int joint_of(const Person *person, const char *side, const char *part) {
    char tag[40];
    snprintf(tag, sizeof tag, "%s%s%s", side, side[0] ? "_" : "", part);
    return scene_find(&person->scene, SINEW_JOINT, tag);
}

static inline Vec3 place_of(const Person *person, const char *side, const char *part) {
    return person->scene.matrices[joint_of(person, side, part)].origin;
}

static inline Vec3 bone_of(const Person *person, const char *side, const char *from, const char *to) {
    return v3_sub(place_of(person, side, to), place_of(person, side, from));
}

static inline void person_step(Person *person, float delta_time) {
    if (person->clip) {
        person->time = fmodf(person->time + delta_time, sinew_clip_duration(person->clip));
        sinew_clip_sample(person->clip, person->time, person->scene.input);
    }
    scene_update(&person->scene, delta_time);
}

static inline void person_run(Person *person, float seconds) {
    for (int frame = 0; frame < (int)(seconds / FRAME + 0.5f); frame++)
        person_step(person, FRAME);
}

static inline void person_switch(const Person *person, const char *sets, SinewSwitch change) {
    SinewError error;
    assert_done(sinew_character_switch(person->scene.character, sets, change, &error), &error);
}

static inline SinewOutcome outcome_of(const Person *person, const char *processor) {
    return sinew_character_outcome(person->scene.character,
                                   scene_find(&person->scene, SINEW_PROCESSOR, processor));
}

/* Takes over the skeleton and the clip. NULL for `rig` is the library. */
static inline Person person_of(SinewSkeleton *skeleton, SinewClip *clip, const char *rig) {
    SinewError error;
    Arena arena = sn_arena(NULL);
    Bytes text;
    assert_done(sn_read_file(SOURCE_DIR "/libraries/humanoid.json", 100000, &arena, &text, &error), &error);
    Person person = {
        scene_create(skeleton, rig ? rig : sn_arena_text(&arena, (const char *)text.data, text.size)), clip};
    sn_arena_release(arena);
    person_step(&person, 0);
    person.arm = v3_length(bone_of(&person, "left", "upper_arm", "lower_arm")) +
                 v3_length(bone_of(&person, "left", "lower_arm", "hand"));
    person.leg = v3_length(bone_of(&person, "left", "upper_leg", "lower_leg")) +
                 v3_length(bone_of(&person, "left", "lower_leg", "foot"));
    return person;
}

static inline Person person_load(const char *path, const char *clip_name, const char *rig) {
    SinewError error;
    SinewModel *model = sinew_model_load(path, NULL, &error);
    assert_done(model, &error);
    SinewSkeleton *skeleton = sinew_model_create_skeleton(model, &error);
    assert_done(skeleton, &error);
    SinewClip *clip = clip_name ? sinew_model_create_clip(model, skeleton, clip_name, &error) : NULL;
    assert_done(clip || !clip_name, &error);
    sinew_model_destroy(model);
    return person_of(skeleton, clip, rig);
}

static inline void person_destroy(Person *person) {
    scene_destroy(&person->scene);
    sinew_clip_destroy(person->clip);
    sinew_skeleton_destroy((SinewSkeleton *)person->scene.skeleton);
}

/* Where a direction that a joint had at rest points now. */
static inline Vec3 carried_by(const Person *person, const char *side, const char *part, Vec3 direction) {
    Matrix rest[256];
    int joint = joint_of(person, side, part);
    assert_below(sinew_skeleton_joint_count(person->scene.skeleton), SN_COUNT(rest));
    sinew_pose_matrices(person->scene.skeleton, sinew_skeleton_rest(person->scene.skeleton), rest);
    Matrix inward = m_inverse(&rest[joint]);
    return v3_unit(m_vector(&person->scene.matrices[joint], m_vector(&inward, direction)));
}

/* For a model that faces +Z, in a pose that came in upright. */
static inline void assert_within_limits(const Person *person) {
    const Vec3 left = {1, 0, 0}, up = {0, 1, 0}, ahead = {0, 0, 1};
    for (int i = 0; i < 2; i++) {
        const char *side = i ? "right" : "left";
        Vec3 thigh = bone_of(person, side, "upper_leg", "lower_leg"),
             shin = bone_of(person, side, "lower_leg", "foot");
        Vec3 upper = bone_of(person, side, "upper_arm", "lower_arm"),
             lower = bone_of(person, side, "lower_arm", "hand");
        assert_between(v3_angle_about(thigh, shin, carried_by(person, side, "foot", left)) * SN_DEGREES, -5,
                       150);
        assert_below(v3_angle(upper, lower) * SN_DEGREES, 150.5);
        assert_below(v3_angle(thigh, carried_by(person, "", "hips", v3_negate(up))) * SN_DEGREES, 140);
        assert_below(-v3_dot(v3_unit(shin), carried_by(person, side, "foot", ahead)), 0.77); /* 50 degrees */
    }
    assert_below(
        v3_angle(carried_by(person, "", "hips", up), carried_by(person, "", "chest", up)) * SN_DEGREES, 77);
}

#endif
