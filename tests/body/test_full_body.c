#include "body/people.h"

/* The middle of a box whose sides are 0.35 arm lengths high, on the floor ahead. */
static Vec3 floor_box(const Person *person) {
    return v3(0, 0.175f * person->arm, 0.8f * person->arm);
}

static Vec3 between(const Person *person, const char *part) {
    return v3_lerp(place_of(person, "left", part), place_of(person, "right", part), 0.5f);
}

/* By Dempster's shares of a body's mass. */
static Vec3 centre_of_mass(const Person *person) {
    static const struct {
        const char *part;
        float share;
    } masses[] = {{"upper_leg", 0.36f}, {"lower_leg", 0.14f},  {"foot", 0.07f},
                  {"upper_arm", 0.28f}, {"lower_arm", 0.045f}, {"hand", 0.025f}};
    Vec3 centre = v3_scale(place_of(person, "", "head"), 0.08f);
    for (int i = 0; i < SN_COUNT(masses); i++)
        centre = v3_add_scaled(centre, between(person, masses[i].part), masses[i].share);
    return centre;
}

static void pick_up_from_the_floor(Person *person) {
    Vec3 feet[] = {place_of(person, "left", "foot"), place_of(person, "right", "foot")},
         box = floor_box(person);
    Vec3 toes = carried_by(person, "left", "foot", v3(0, 0, 1)), standing = centre_of_mass(person);
    float hips = between(person, "upper_leg").y;
    scene_set_target(&person->scene, "box", box);
    person_switch(person, "Pick Up", SINEW_ENABLE);
    for (int frame = 0; frame < 50; frame++) {
        person_step(person, FRAME);
        assert_vec3_near(place_of(person, "left", "foot"), feet[0], 1e-3f * person->leg);
        assert_vec3_near(place_of(person, "right", "foot"), feet[1], 1e-3f * person->leg);
        assert_vec3_near(carried_by(person, "left", "foot", v3(0, 0, 1)), toes, 1e-3);
        assert_within_limits(person);
    }
    /* A wrist is a palm's depth out from the box's side, and a palm's length back along the fingers. */
    for (int i = 0; i < 2; i++)
        assert_vec3_near(place_of(person, i ? "right" : "left", "hand"),
                         v3_add_scaled(box, v3(i ? -0.39f : 0.39f, 0.094f, -0.075f), person->arm),
                         0.02f * person->arm);
    SinewOutcome outcome = outcome_of(person, "Pick Up.full_body");
    assert_below(outcome.miss, 0.02f * person->arm);
    assert_below(outcome.turn_miss, 1);
    assert_below(between(person, "upper_leg").y, hips - 0.1f * person->leg);
    assert_between((centre_of_mass(person).z - standing.z) / person->leg, -0.05, 0.16);
}

TEST(the_mannequin_picks_up_a_box) {
    Person person = person_load(MANNEQUIN, NULL, NULL);
    pick_up_from_the_floor(&person);
    person_destroy(&person);
}

TEST(every_shared_humanoid_picks_up_a_box) {
    for (int i = 0; i < SN_COUNT(characters); i++) {
        Person person = person_load(shared_path(characters[i][0]), NULL, NULL);
        pick_up_from_the_floor(&person);
        person_destroy(&person);
    }
}

TEST(without_goals_a_clip_is_left_as_it_is) {
    Person person = person_load(MANNEQUIN, "Run", NULL);
    person_switch(&person, "Full Body", SINEW_ENABLE_NOW);
    for (int frame = 0; frame < 45; frame++) {
        person_step(&person, FRAME);
        for (int joint = 0; joint < sinew_skeleton_joint_count(person.scene.skeleton); joint++) {
            assert_quat_near(person.scene.pose[joint].rotation, person.scene.input[joint].rotation, 0.1);
            assert_vec3_near(person.scene.pose[joint].translation, person.scene.input[joint].translation,
                             1e-4);
        }
    }
    person_destroy(&person);
}

TEST(the_body_moves_smoothly_with_its_goal) {
    Person person = person_load(MANNEQUIN, NULL, NULL);
    Vec3 last[32] = {0};
    person_switch(&person, "Pick Up", SINEW_ENABLE_NOW);
    /* About a millimetre a step: overhead, to the floor, to both sides, and out of reach. */
    for (int i = 0; i < 6000; i++) {
        float t = (float)i * 4e-4f;
        scene_set_target(
            &person.scene, "box",
            v3(0.8f * f_sin(2.9f * t), 1 + 0.95f * f_cos(3.3f * t), 0.75f - 0.4f * f_cos(2 * t)));
        person_step(&person, FRAME);
        for (int joint = 0; joint < sinew_skeleton_joint_count(person.scene.skeleton); joint++) {
            if (i > 0)
                assert_vec3_near(person.scene.matrices[joint].origin, last[joint], 0.012);
            last[joint] = person.scene.matrices[joint].origin;
        }
        if (i % 50 == 0)
            assert_within_limits(&person);
    }
    person_destroy(&person);
}

/* The mannequin with other bone axes, in a space that `space` leads to from its own. */
static Person transplanted(const Person *plain, const Matrix *space, Vec3 top_scale) {
    const SinewSkeleton *source = plain->scene.skeleton;
    int count = sinew_skeleton_joint_count(source), parents[32];
    const char *names[32];
    Transform rest[32];
    Matrix model[32];
    Random random = {7};
    for (int joint = 0; joint < count; joint++) {
        int parent = parents[joint] = sinew_skeleton_parent(source, joint);
        Matrix above = parent < 0 ? m_identity() : model[parent], inward = m_inverse(&above);
        names[joint] = sinew_skeleton_name(source, joint);
        rest[joint] = (Transform){m_point(&inward, m_point(space, plain->scene.matrices[joint].origin)),
                                  random_rotation(&random), parent < 0 ? top_scale : v3(1, 1, 1)};
        Matrix local = m_from_transform(&rest[joint]);
        model[joint] = m_mul(&above, &local);
    }
    SinewError error;
    SinewSkeleton *skeleton = sinew_skeleton_create(
        &(SinewSkeletonDef){sizeof(SinewSkeletonDef), count, parents, rest, names, .up = v3_unit(space->y),
                            .forward = v3_unit(space->z), .left_handed = m_determinant(space) < 0},
        &error);
    assert_done(skeleton, &error);
    return person_of(skeleton, NULL, NULL);
}

TEST(bone_axes_units_facing_and_handedness_change_nothing) {
    static const Matrix spaces[] = {{{0, 100, 0}, {0, 0, 100}, {100, 0, 0}},
                                    {{-0.01f, 0, 0}, {0, 0.01f, 0}, {0, 0, 0.01f}}};
    static const Vec3 scales[] = {{-2, 2, 2}, {300, 300, 300}};
    static const char *const sets[] = {"Pick Up", "Aim Weapon", "Hit Reaction"};
    for (int i = 0; i < 2 * SN_COUNT(sets); i++) {
        const Matrix own = m_identity(), *space = &spaces[i % 2];
        Person people[2] = {person_load(MANNEQUIN, NULL, NULL)};
        people[1] = transplanted(&people[0], space, scales[i % 2]);
        for (int k = 0; k < 2; k++) {
            scene_set_target(&people[k].scene, "box", m_point(k ? space : &own, v3(0.2f, 0.2f, 0.5f)));
            scene_set_target(&people[k].scene, "aim", m_point(k ? space : &own, v3(-3, 2, 1)));
            person_switch(&people[k], sets[i / 2], SINEW_ENABLE_NOW);
            assert_true(sinew_character_hit(people[k].scene.character,
                                            joint_of(&people[k], "left", "lower_arm"),
                                            m_vector(k ? space : &own, v3(1, 0, -3)), NULL));
            person_run(&people[k], 0.1f);
        }
        for (int joint = 0; joint < sinew_skeleton_joint_count(people[0].scene.skeleton); joint++)
            assert_vec3_near(people[1].scene.matrices[joint].origin,
                             m_point(space, people[0].scene.matrices[joint].origin),
                             1e-3f * v3_length(space->x));
        person_destroy(&people[0]);
        person_destroy(&people[1]);
    }
}

TEST(a_lifted_foot_moves_the_weight_over_the_other) {
    Person person = person_load(MANNEQUIN, NULL, NULL);
    Vec3 planted = place_of(&person, "right", "foot"), goal = {0.12f, 0.55f, 0.35f};
    scene_set_target(&person.scene, "left_foot", goal);
    person_switch(&person, "Full Body", SINEW_ENABLE_NOW);
    person_step(&person, FRAME);
    assert_vec3_near(place_of(&person, "left", "foot"), goal, 1e-3);
    assert_vec3_near(place_of(&person, "right", "foot"), planted, 1e-3);
    assert_near(centre_of_mass(&person).x, planted.x, 0.04);
    assert_within_limits(&person);
    person_destroy(&person);
}

TEST(low_hips_lean_the_trunk_and_lift_the_heels) {
    Person person = person_load(MANNEQUIN, NULL, NULL);
    Vec3 goal = {0, 0.45f, -0.05f};
    scene_set_target(&person.scene, "hips", goal);
    person_switch(&person, "Full Body", SINEW_ENABLE_NOW);
    person_step(&person, FRAME);
    assert_vec3_near(place_of(&person, "", "hips"), goal, 1e-3);
    assert_above(place_of(&person, "", "head").z, 0);
    assert_above(place_of(&person, "left", "foot").y, 0.09); /* 0.08 at rest */
    assert_within_limits(&person);
    person_destroy(&person);
}

TEST(a_head_two_hands_and_a_walker_make_an_avatar) {
    Person person = person_load(MANNEQUIN, NULL,
                                "{'version': 1, 'sets': [{'name': 'Avatar', 'processors': [{'type': "
                                "'walker'}, {'type': 'full_body'}]}]}");
    SinewCharacter *character = person.scene.character;
    int steps = 0;
    for (int frame = 0; frame < 360; frame++) {
        float t = (float)frame * FRAME, z = 3 * f_smoothstep(t / 4);
        Quat look = q_about(v3(0, 1, 0), 0.7f * f_sin(2 * t));
        Vec3 head = {0, 1.5f - 0.45f * f_smoothstep(t - 4.5f), z + 0.05f};
        SinewPoint at = {head.x, head.y, head.z};
        assert_true(sinew_character_set_root(character, &(SinewPlacement){{0, 0, z}, {0, 0, 0, 1}, 1}, NULL));
        assert_true(sinew_character_set_target(character, scene_find(&person.scene, SINEW_TARGET, "head"),
                                               &at, &look, NULL));
        scene_set_target(&person.scene, "left_hand",
                         v3_add(head, v3(0.25f, -0.4f, 0.25f + 0.1f * f_sin(3 * t))));
        scene_set_target(&person.scene, "right_hand", v3_add(head, v3(-0.2f, -0.2f + 0.2f * f_sin(t), 0.3f)));
        person_step(&person, FRAME);
        assert_below(outcome_of(&person, "full_body").miss, 0.02);
        assert_below(outcome_of(&person, "full_body").turn_miss, 1);
        assert_vec3_near(place_of(&person, "", "head"), v3(0, head.y, 0.05f), 0.02);
        for (SinewEvent event; sinew_character_poll(character, &event);)
            steps += event.type == SINEW_EVENT_FOOTFALL;
    }
    assert_above(steps, 3);
    person_destroy(&person);
}

TEST(a_limit_of_the_rig_holds_and_shows_in_the_miss) {
    Person person =
        person_load(MANNEQUIN, NULL,
                    "{'version': 1, 'limits': {'left_lower_arm': {'type': 'hinge', 'axis': [-1, 0, 0], "
                    "'min': 0, 'max': 30}}, 'sets': [{'name': 'A', 'processors': [{'type': 'full_body'}]}]}");
    Vec3 goal = {0.2f, 1.35f, 0.25f};
    scene_set_target(&person.scene, "left_hand", goal);
    person_step(&person, FRAME);
    assert_near(v3_angle(bone_of(&person, "left", "upper_arm", "lower_arm"),
                         bone_of(&person, "left", "lower_arm", "hand")) *
                    SN_DEGREES,
                30, 0.1);
    assert_near(outcome_of(&person, "full_body").miss, v3_distance(place_of(&person, "left", "hand"), goal),
                1e-5);
    assert_above(outcome_of(&person, "full_body").miss, 0.1);
    person_destroy(&person);
}

TEST(fingers_close_towards_the_palm_round_what_is_gripped) {
    static const char *const sets[] = {"Carry", "Grip"};
    Person person = person_load(shared_path("assets/characters/m2m_human_male.glb"), NULL, NULL);
    scene_set_target(&person.scene, "box", v3(0, 1.2f, 0.35f));
    scene_set_target(&person.scene, "grip", v3(-0.1f, 1.2f, 0.3f));
    for (int i = 0; i < 2; i++) {
        person_switch(&person, sets[i], SINEW_ENABLE_NOW);
        person_step(&person, FRAME);
        /* In both sets the right palm faces +X. */
        Vec3 first = bone_of(&person, "right", "middle_proximal", "middle_intermediate");
        Vec3 second = bone_of(&person, "right", "middle_intermediate", "middle_distal");
        assert_between(v3_angle(first, second) * SN_DEGREES, i ? 45 : 0, i ? 90 : 15);
        assert_between(v3_unit(first).x, i ? 0.7 : -0.3, i ? 1 : 0.3);
        person_switch(&person, sets[i], SINEW_DISABLE_NOW);
    }
    person_destroy(&person);
}

TEST(an_elbow_needs_no_tag) {
    Person person = person_load(MANNEQUIN, NULL,
                                "{'version': 1, 'tags': {'right_lower_arm': 'head'}, 'sets': [{'name': 'A', "
                                "'processors': [{'type': 'full_body'}]}]}");
    assert_contains(sinew_rig_warning(person.scene.rig, 0), "no joint fits the tag \"right_lower_arm\"");
    scene_set_target(&person.scene, "right_hand", v3(-0.2f, 1.3f, 0.3f));
    person_step(&person, FRAME);
    assert_vec3_near(place_of(&person, "right", "hand"), v3(-0.2f, 1.3f, 0.3f), 1e-3);
    person_destroy(&person);
}

TEST(what_is_no_humanoid_and_no_goal_is_refused) {
    static const TestJoint snake[] = {{"a", -1, {0, 0, 0}}, {"b", 0, {0, 0, 1}}, {"c", 1, {0, 0, 1}}};
    SinewError error;
    SinewSkeleton *skeleton = test_skeleton(snake, SN_COUNT(snake));
    assert_null(test_rig(
        skeleton, "{'version': 1, 'sets': [{'name': 'A', 'processors': [{'type': 'full_body'}]}]}", &error));
    assert_contains(error.message, "A.full_body: it needs a humanoid");
    assert_contains(error.message, "\"left_upper_arm\"");
    sinew_skeleton_destroy(skeleton);
    Person person = person_load(MANNEQUIN, NULL, NULL);
    assert_false(sinew_character_set_target(person.scene.character,
                                            scene_find(&person.scene, SINEW_TARGET, "head"),
                                            &(SinewPoint){0, NAN, 0}, NULL, &error));
    assert_contains(error.message, "\"head\" is not finite");
    person_destroy(&person);
}

TEST_MAIN(cmocka_unit_test(the_mannequin_picks_up_a_box),
          cmocka_unit_test(every_shared_humanoid_picks_up_a_box),
          cmocka_unit_test(without_goals_a_clip_is_left_as_it_is),
          cmocka_unit_test(the_body_moves_smoothly_with_its_goal),
          cmocka_unit_test(bone_axes_units_facing_and_handedness_change_nothing),
          cmocka_unit_test(a_lifted_foot_moves_the_weight_over_the_other),
          cmocka_unit_test(low_hips_lean_the_trunk_and_lift_the_heels),
          cmocka_unit_test(a_head_two_hands_and_a_walker_make_an_avatar),
          cmocka_unit_test(a_limit_of_the_rig_holds_and_shows_in_the_miss),
          cmocka_unit_test(fingers_close_towards_the_palm_round_what_is_gripped),
          cmocka_unit_test(an_elbow_needs_no_tag),
          cmocka_unit_test(what_is_no_humanoid_and_no_goal_is_refused))
