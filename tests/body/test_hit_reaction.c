#include "body/people.h"

static void hit(const Person *person, const char *joint, Vec3 impulse) {
    SinewError error;
    assert_done(sinew_character_hit(person->scene.character, joint_of(person, "", joint), impulse, &error),
                &error);
}

static bool is_untouched(const Person *person) {
    size_t size = (size_t)sinew_skeleton_joint_count(person->scene.skeleton) * sizeof(Transform);
    return memcmp(person->scene.pose, person->scene.input, size) == 0;
}

TEST(a_joint_gives_way_along_the_blow_and_the_clip_comes_back) {
    static const char *const joints[] = {"head",           "chest",      "hips",
                                         "left_upper_arm", "right_hand", "left_foot"};
    for (int i = 0; i < SN_COUNT(joints); i++) {
        Person person = person_load(MANNEQUIN, "Walk", NULL), spared = person_load(MANNEQUIN, "Walk", NULL);
        person_switch(&person, "Hit Reaction", SINEW_ENABLE);
        /* The root faces +X, so this blow comes from the front. */
        assert_true(sinew_character_set_root(
            person.scene.character,
            &(SinewPlacement){{5, 0, 0}, sinew_rig_heading(person.scene.rig, v3(1, 0, 0)), 1}, NULL));
        hit(&person, joints[i], v3(-3, 0, 0));
        for (int frame = 1; frame <= 60; frame++) {
            person_step(&person, FRAME);
            person_step(&spared, FRAME);
            Vec3 moved = v3_sub(place_of(&person, "", joints[i]), place_of(&spared, "", joints[i]));
            if (frame == 8)
                assert_between(moved.z, -0.3, -0.07);
            if (frame == 60)
                assert_below(v3_length(moved), 0.005);
            assert_vec3_near(place_of(&person, "right", "foot"), place_of(&spared, "right", "foot"), 2e-3);
        }
        person_run(&person, 1.5f);
        assert_true(is_untouched(&person));
        person_destroy(&person);
        person_destroy(&spared);
    }
}

TEST(the_hardest_blows_break_no_limit) {
    Person person = person_load(MANNEQUIN, NULL, NULL);
    Random random = {3};
    person_switch(&person, "Hit Reaction", SINEW_ENABLE);
    for (int frame = 0; frame < 300; frame++) {
        if (frame % 10 == 0)
            hit(&person, frame % 20 ? "head" : "left_lower_arm", random_vector(&random, 1000));
        person_step(&person, FRAME);
        assert_within_limits(&person);
    }
    person_destroy(&person);
}

TEST(the_frame_rate_changes_nothing) {
    Vec3 heads[2];
    for (int i = 0; i < 2; i++) {
        Person person = person_load(MANNEQUIN, NULL, NULL);
        person_switch(&person, "Hit Reaction", SINEW_ENABLE);
        hit(&person, "head", v3(2, 0, 1));
        for (int frame = 0; frame < (i ? 48 : 4); frame++)
            person_step(&person, i ? 1.0f / 240 : 1.0f / 20);
        heads[i] = place_of(&person, "", "head");
        person_destroy(&person);
    }
    assert_vec3_near(heads[0], heads[1], 1e-4);
    assert_above(heads[0].x, 0.03);
}

TEST(a_blow_while_it_is_off_is_not_saved_up) {
    Person person = person_load(MANNEQUIN, NULL, NULL);
    hit(&person, "head", v3(5, 0, 0));
    person_switch(&person, "Hit Reaction", SINEW_ENABLE);
    person_run(&person, 0.1f);
    assert_true(is_untouched(&person));
    person_destroy(&person);
}

TEST(bad_blows_are_refused) {
    SinewError error;
    Person person = person_load(MANNEQUIN, NULL, "{'version': 1, 'sets': []}");
    assert_false(sinew_character_hit(person.scene.character, 0, v3(1, 0, 0), &error));
    assert_contains(error.message, "no hit_reaction");
    assert_false(sinew_character_hit(person.scene.character, 99, v3(1, 0, 0), &error));
    assert_contains(error.message, "no joint 99");
    assert_false(sinew_character_hit(person.scene.character, 0, v3(NAN, 0, 0), &error));
    assert_contains(error.message, "not finite");
    person_destroy(&person);
}

TEST_MAIN(cmocka_unit_test(a_joint_gives_way_along_the_blow_and_the_clip_comes_back),
          cmocka_unit_test(the_hardest_blows_break_no_limit),
          cmocka_unit_test(the_frame_rate_changes_nothing),
          cmocka_unit_test(a_blow_while_it_is_off_is_not_saved_up), cmocka_unit_test(bad_blows_are_refused))
