/* A walker with no legs. */
#include "support/trial.h"

#include <stdio.h>

#define BONES 16
#define BONE 0.25f

/* From its head, link 0, to its tail. The joints hang from the link `top`. */
static SinewSkeleton *snake(int top) {
    static char names[BONES + 1][16];
    TestJoint joints[BONES + 2] = {{"root", -1}};
    for (int i = 0; i <= BONES; i++) {
        int link = i <= top ? top - i : i;
        snprintf(names[link], sizeof names[0], link ? "link_%d" : "head_%d", link);
        joints[i + 1] = (TestJoint){names[link],
                                    i == top + 1 ? 1 : i,
                                    {0, 0,
                                     i == 0       ? -BONE * (float)top
                                     : link < top ? BONE
                                                  : -BONE}};
    }
    return test_skeleton(joints, BONES + 2);
}

static Vec3 link_at(const Trial *trial, int link) {
    char name[16];
    snprintf(name, sizeof name, link ? "link_%d" : "head_%d", link);
    return trial_joint(trial, name);
}

TEST(its_tail_goes_where_its_head_went_however_its_joints_hang) {
    for (int top = 0; top <= BONES; top += BONES / 2) {
        Trial trial;
        trial_begin_with(&trial, snake(top), NULL, "");
        assert_int_equal(trial.leg_count, 0);
        static Vec3 track[1200];
        float widest = 0;
        for (int frame = 0; frame < SN_COUNT(track); frame++) {
            scene_set_target(&trial.scene, "goal", frame < 360 ? v3(0, 0, 30) : v3(10, 0, 7));
            trial_step(&trial, FRAME);
            track[frame] = link_at(&trial, 3);
            widest = frame < 360 ? f_max(widest, f_abs(track[frame].x)) : widest;
            float nearest = frame < 300 ? 0 : INFINITY;
            for (int before = 0; before < frame; before++)
                nearest = f_min(nearest, v3_distance(track[before], link_at(&trial, BONES)));
            assert_below(nearest, 0.02);
            for (int link = 0; link < BONES; link++)
                assert_near(v3_distance(link_at(&trial, link), link_at(&trial, link + 1)), BONE, 0.05 * BONE);
        }
        assert_between(widest, 0.15, 0.25);
        assert_true(trial.body.standing);
        assert_near(trial.body.ground.x, 10, 0.05);
        trial_end(&trial);
    }
}

TEST(it_lies_over_steps_and_stops_at_a_cliff) {
    Trial trial;
    trial_begin_with(&trial, snake(0),
                     SWEPT({-9, 0}, {3, 0}, {3, 0.2f}, {4, 0.2f}, {4, 0.4f}, {12, 0.4f}, {12, -5}, {30, -5}),
                     "");
    scene_set_target(&trial.scene, "goal", v3(0, 0, 20));
    for (int frame = 0; frame < 900; frame++) {
        trial_step(&trial, FRAME);
        for (int link = 0; link <= BONES; link++) {
            Vec3 at = link_at(&trial, link);
            assert_between(at.y - (at.z < 3 ? 0 : at.z < 4 ? 0.2f : 0.4f), -0.03, 0.3);
        }
    }
    assert_true(trial.body.blocked && trial.body.standing);
    assert_near(link_at(&trial, BONES).y, 0.4, 1e-3);
    trial_end(&trial);
}

TEST(it_jumps_is_hit_and_follows_a_host) {
    Trial trial;
    trial_begin_with(&trial, snake(0), SWEPT({-9, 0}, {6, 0}, {6, -2}, {40, -2}),
                     ", 'max_jump': 3, 'speed': 3");
    assert_true(FOLLOW(&trial, {0, 0, 0}, {0, -2, 16}));
    assert_int_equal(trial.figures.landings, 1);
    assert_true(sinew_character_hit(trial.scene.character, 1, v3(1, 0, 0), NULL));
    assert_true(sinew_walker_set_velocity(trial.scene.character, trial.walker, v3(0, 0, 3), NULL));
    trial_run(&trial, 1);
    assert_near(link_at(&trial, BONES).y, -2, 0.01);
    trial_end(&trial);
    trial_begin_with(&trial, snake(0), NULL, "");
    for (int frame = 0; frame <= 600; frame++) {
        trial_set_root(&trial, v3(0, 0, 0.05f * (float)frame), 0);
        trial_step(&trial, FRAME);
    }
    assert_near(link_at(&trial, 0).z, 30, 0.05);
    assert_between(link_at(&trial, BONES).z, 26.2, 27);
    trial_end(&trial);
}

TEST(a_chain_that_stands_up_is_no_snake) {
    static const TestJoint arm[] = {{"a", -1},
                                    {"b", 0, {0, 1, 0}},
                                    {"c", 1, {0, 1, 0.2f}},
                                    {"d", 2, {0, 1, 0}},
                                    {"e", 3, {0, 1, 0.2f}},
                                    {"f", 4, {0, 1, 0}},
                                    {"g", 5, {0, 1, 0.2f}},
                                    {"h", 6, {0, 1, 0}}};
    SinewError error;
    SinewSkeleton *skeleton = test_skeleton(arm, SN_COUNT(arm));
    SinewBuilder *builder = test_builder(walker_text("").text, &error);
    assert_null(sinew_rig_create(builder, skeleton, &error));
    assert_contains(error.message, "found no legs");
    sinew_builder_destroy(builder);
    sinew_skeleton_destroy(skeleton);
}

TEST(a_chain_with_limbs_is_no_snake) {
    TestJoint joints[12] = {{"a", -1}};
    for (int i = 1; i < SN_COUNT(joints); i++)
        joints[i] = (TestJoint){"b", i == 8 || i == 10 ? 3 : i - 1,
                                i < 8 ? v3(0, 0, -1) : v3(i < 10 ? 1.5f : -1.5f, 0.5f, 0)};
    SinewError error;
    SinewSkeleton *skeleton = test_skeleton(joints, SN_COUNT(joints));
    SinewBuilder *builder = test_builder(walker_text("").text, &error);
    assert_null(sinew_rig_create(builder, skeleton, &error));
    assert_contains(error.message, "found no legs");
    sinew_builder_destroy(builder);
    sinew_skeleton_destroy(skeleton);
}

TEST_MAIN(cmocka_unit_test(a_chain_with_limbs_is_no_snake),
          cmocka_unit_test(its_tail_goes_where_its_head_went_however_its_joints_hang),
          cmocka_unit_test(it_lies_over_steps_and_stops_at_a_cliff),
          cmocka_unit_test(it_jumps_is_hit_and_follows_a_host),
          cmocka_unit_test(a_chain_that_stands_up_is_no_snake))
