#include "body/people.h"

static const Matrix *hand_of(const Person *person) {
    return &person->scene.matrices[joint_of(person, "right", "hand")];
}

/* A direction in the weapon hand's own axes. */
static Vec3 seen_by_hand(const Person *person, Vec3 direction) {
    Matrix inward = m_inverse(hand_of(person));
    return v3_unit(m_vector(&inward, direction));
}

static float degrees_off(const Person *person, Vec3 muzzle, Vec3 target) {
    return v3_angle(m_vector(hand_of(person), muzzle), v3_sub(target, hand_of(person)->origin)) * SN_DEGREES;
}

/* In arm lengths, in the weapon hand's axes. */
static Vec3 other_hand(const Person *person) {
    Vec3 gap = v3_sub(place_of(person, "left", "hand"), hand_of(person)->origin);
    return v3_scale(seen_by_hand(person, gap), v3_length(gap) / person->arm);
}

/* The target goes 80 degrees to either side, and 35 up and down. `muzzle` is fixed in the hand. */
static void follow_a_target(Person *person, Vec3 muzzle) {
    Vec3 grip = v3_zero();
    person_switch(person, "Aim Weapon", SINEW_ENABLE);
    for (int frame = 0; frame < 270; frame++) {
        float t = (float)frame * FRAME, yaw = 1.4f * f_sin(1.6f * t), pitch = 0.6f * f_sin(2.3f * t),
              run = 4 * person->leg * t;
        Vec3 way = v3(f_sin(yaw) * f_cos(pitch), f_sin(pitch), f_cos(yaw) * f_cos(pitch));
        Vec3 target = v3_add_scaled(v3(0, 1.6f * person->leg, 0), way, 8 * person->arm);
        assert_true(sinew_character_set_root(person->scene.character,
                                             &(SinewPlacement){{0, 0, run}, {0, 0, 0, 1}, 1}, NULL));
        scene_set_target(&person->scene, "aim", v3_add(target, v3(0, 0, run)));
        person_step(person, FRAME);
        grip = frame == 30 ? other_hand(person) : grip;
        if (frame < 30)
            continue;
        assert_below(degrees_off(person, muzzle, target), 0.2);
        assert_below(outcome_of(person, "weapon_aim").turn_miss, 0.2);
        assert_vec3_near(other_hand(person), grip, 0.05);
    }
}

static void run_and_aim(const char *path, const char *clip) {
    Person person = person_load(path, NULL, NULL);
    Vec3 fingers = seen_by_hand(&person, bone_of(&person, "right", "lower_arm", "hand"));
    person_destroy(&person);
    person = person_load(path, clip, NULL);
    follow_a_target(&person, fingers);
    person_destroy(&person);
}

TEST(the_running_mannequin_raises_its_arms_and_hits) {
    run_and_aim(MANNEQUIN, "Run");
}

TEST(every_shared_humanoid_hits_while_it_runs) {
    for (int i = 0; i < SN_COUNT(characters); i++)
        run_and_aim(shared_path(characters[i][0]), characters[i][1]);
}

TEST(a_pistol_pose_keeps_its_own_muzzle_and_grip) {
    Person person = person_load(shared_path(QUATERNIUS), "Pistol_Aim_Neutral", NULL);
    Vec3 muzzle = seen_by_hand(&person, v3(0, 0, 1)), wrist = hand_of(&person)->origin,
         grip = other_hand(&person);
    scene_set_target(&person.scene, "aim", v3_add(wrist, v3(0, 0, 10)));
    person_switch(&person, "Aim Weapon", SINEW_ENABLE_NOW);
    person_run(&person, 0.5f);
    for (int joint = 0; joint < sinew_skeleton_joint_count(person.scene.skeleton); joint++)
        assert_quat_near(person.scene.pose[joint].rotation, person.scene.input[joint].rotation, 1);
    follow_a_target(&person, muzzle);
    assert_vec3_near(other_hand(&person), grip, 0.005);
    person_destroy(&person);
}

static void set_vector(const Person *person, const char *key, Vec3 value) {
    assert_true(sinew_character_set(person->scene.character, scene_find(&person->scene, SINEW_SETTING, key),
                                    (const float *)&value, 3, NULL));
}

TEST(a_rifle_has_its_own_axis_and_fore_grip) {
    Person person = person_load(MANNEQUIN, "Walk", NULL);
    Vec3 axis = v3_unit(v3(0, -1, 0.3f));
    set_vector(&person, "weapon_aim.axis", axis);
    set_vector(&person, "weapon_aim.fore_grip", v3(0.1f, 0, 0.4f));
    follow_a_target(&person, axis);
    assert_near(v3_dot(other_hand(&person), axis), 0.4, 0.02);
    person_destroy(&person);
}

TEST(running_arms_rise_smoothly_at_any_point_of_the_stride) {
    for (int start = 0; start < 5; start++) {
        Person person = person_load(MANNEQUIN, "Run", NULL);
        scene_set_target(&person.scene, "aim", v3(1, 1.5f, 6));
        person_run(&person, 0.14f * (float)start);
        person_switch(&person, "Aim Weapon", SINEW_ENABLE);
        for (int frame = 0; frame < 60; frame++) {
            Quat before = m_rotation(hand_of(&person));
            person_step(&person, FRAME);
            assert_quat_near(m_rotation(hand_of(&person)), before, 15);
        }
        person_destroy(&person);
    }
}

TEST(a_limit_shows_in_the_miss) {
    Person person = person_load(MANNEQUIN, NULL, NULL);
    scene_set(&person.scene, "weapon_aim.max_yaw", 60);
    scene_set_target(&person.scene, "aim", v3(1000, 1.4f, 0));
    person_switch(&person, "Aim Weapon", SINEW_ENABLE_NOW);
    person_step(&person, FRAME);
    assert_near(outcome_of(&person, "weapon_aim").turn_miss, 30, 0.2);
    person_destroy(&person);
}

TEST(a_shot_lifts_the_muzzle_and_it_settles_at_any_frame_rate) {
    for (int rate = 30; rate <= 240; rate *= 2) {
        Person person = person_load(MANNEQUIN, NULL, NULL);
        scene_set_target(&person.scene, "aim", v3(0, 1.4f, 50));
        person_switch(&person, "Aim Weapon", SINEW_ENABLE_NOW);
        person_step(&person, FRAME);
        float ahead = hand_of(&person)->origin.z;
        assert_true(sinew_character_set_parameter(
            person.scene.character, scene_find(&person.scene, SINEW_PARAMETER, "fire"), 1, NULL));
        for (int frame = 1; frame <= rate / 2; frame++) {
            person_step(&person, 1 / (float)rate);
            if (frame != rate / 15)
                continue;
            assert_near(outcome_of(&person, "weapon_aim").turn_miss, 7.6, 0.2);
            assert_above(m_vector(hand_of(&person), v3(0, -1, 0)).y, 0.1);
            assert_below(hand_of(&person)->origin.z, ahead - 0.04f);
        }
        assert_below(outcome_of(&person, "weapon_aim").turn_miss, 0.1);
        person_destroy(&person);
    }
}

TEST_MAIN(cmocka_unit_test(the_running_mannequin_raises_its_arms_and_hits),
          cmocka_unit_test(every_shared_humanoid_hits_while_it_runs),
          cmocka_unit_test(a_pistol_pose_keeps_its_own_muzzle_and_grip),
          cmocka_unit_test(a_rifle_has_its_own_axis_and_fore_grip),
          cmocka_unit_test(running_arms_rise_smoothly_at_any_point_of_the_stride),
          cmocka_unit_test(a_limit_shows_in_the_miss),
          cmocka_unit_test(a_shot_lifts_the_muzzle_and_it_settles_at_any_frame_rate))
