/* Several goals on one chain, and on a tree. */
#include "ik/bones.h"

static Bones arm(int count) {
    Bones bones = straight(v3_zero(), count, v3(0, 1.0f / (float)count, 0));
    for (int j = 1; j < count; j++)
        bones.joints[j].rotation = about(v3(0, 0, 1), -40.0f / (float)count);
    return bones;
}

static Bones solved(Bones bones, const SinewGoal *goals, int count, float root_mobility) {
    solve_chain(&bones, (SinewChain){.goals = goals, .goal_count = count, .root_mobility = root_mobility},
                NULL);
    return bones;
}

TEST(the_end_goal_is_met_and_the_middle_one_takes_what_is_left) {
    Random random = {20};
    float worst = 0;
    for (int i = 0; i < 500; i++) {
        Vec3 end = v3_scale(random_direction(&random), 0.7f), middle = random_vector(&random, 2);
        Bones bones = solved(arm(6), (SinewGoal[]){position_goal(3, middle), position_goal(6, end)}, 2, 0);
        assert_vec3_near(tip_of(&bones), end, 1e-4);
        /* The middle joint can be anywhere within 0.5 of both the root and the end. */
        Vec3 along = v3_unit(end), rim = v3_add_scaled(v3_scale(end, 0.5f), v3_unit(v3_reject(middle, along)),
                                                       f_sqrt(0.25f - 0.1225f));
        Vec3 near_root = v3_limit(middle, 0.5f), near_end = v3_add(end, v3_limit(v3_sub(middle, end), 0.5f));
        Vec3 best = v3_distance(near_root, end) <= 0.5f ? near_root
                    : v3_length(near_end) <= 0.5f       ? near_end
                                                        : rim;
        worst = f_max(worst, v3_distance(place_of(&bones, 3), middle) - v3_distance(best, middle));
    }
    print_message("the middle joint ends at most %g short of the best\n", worst);
    assert_below(worst, 0.02);
}

TEST(goals_that_agree_are_all_met) {
    Random random = {21};
    int met = 0;
    for (int i = 0; i < 500; i++) {
        Bones posed = arm(9);
        for (int j = 0; j < 9; j++)
            posed.joints[j].rotation = q_from_turn(random_vector(&random, 0.7f));
        SinewGoal goals[] = {position_goal(9, tip_of(&posed)), position_goal(3, place_of(&posed, 3)),
                             position_goal(6, place_of(&posed, 6))};
        Bones bones = solved(arm(9), goals, 3, 0);
        assert_vec3_near(tip_of(&bones), goals[0].position, 1e-4);
        met += v3_distance(place_of(&bones, 3), goals[1].position) < 1e-3f &&
               v3_distance(place_of(&bones, 6), goals[2].position) < 1e-3f;
    }
    print_message("%d of 500\n", met);
    assert_above(met, 495);
}

TEST(an_end_goal_out_of_reach_leaves_nothing) {
    Bones bones = solved(
        arm(6), (SinewGoal[]){position_goal(3, v3(-1, 0, 0)), position_goal(6, v3(1.2f, 0.9f, 0))}, 2, 0);
    assert_vec3_near(tip_of(&bones), v3(0.8f, 0.6f, 0), 1e-3);
}

TEST(a_middle_goal_fades_without_moving_the_end) {
    SinewGoal goals[] = {position_goal(6, v3(0.4f, 0.5f, 0)), position_goal(3, v3(0, 0.3f, 0.6f))};
    Bones alone = solved(arm(6), goals, 1, 0), last = alone;
    float last_miss = HUGE_VALF;
    for (int step = 0; step <= 100; step++) {
        goals[1].weight = (float)step / 100;
        Bones bones = solved(arm(6), goals, 2, 0);
        assert_vec3_near(tip_of(&bones), goals[0].position, 1e-4);
        assert_below(gap_between(&bones, &last), step ? 0.01 : 1e-4);
        float miss = v3_distance(place_of(&bones, 3), goals[1].position);
        assert_below(miss, last_miss);
        last_miss = miss;
        last = bones;
    }
}

TEST(a_middle_goal_rules_once_the_end_goal_has_faded) {
    SinewGoal goals[] = {position_goal(6, v3(0.8f, 0.5f, 0)), position_goal(3, v3(-0.3f, 0.3f, 0))};
    Bones start = arm(6), last = solved(start, goals, 2, 0);
    for (int step = 99; step >= 0; step--) {
        goals[0].weight = (float)step / 100;
        Bones bones = solved(start, goals, 2, 0);
        assert_below(gap_between(&bones, &last), 0.03);
        last = bones;
    }
    assert_vec3_near(place_of(&last, 3), goals[1].position, 1e-4);
    assert_memory_equal(&last.joints[3], &start.joints[3], 4 * sizeof(Transform));
}

TEST(one_goal_s_weight_blends_rotations) {
    SinewGoal goal = position_goal(6, v3(0.3f, 0.2f, 0.4f));
    Bones start = arm(6), full = solved(start, &goal, 1, 0);
    goal.weight = 0.25f;
    Bones part = solved(start, &goal, 1, 0);
    for (int j = 0; j < 6; j++)
        assert_quat_near(part.joints[j].rotation,
                         q_slerp(start.joints[j].rotation, full.joints[j].rotation, 0.25f), 0.01);
    goal.weight = 0;
    Bones none = solved(start, &goal, 1, 1);
    assert_memory_equal(&none, &start, sizeof start);
}

typedef struct Body {
    Bones bones;
    SinewGoal goals[5]; /* hands, feet and head, each where it stands */
} Body;

static Body body(void) {
    Body body = {straight(v3(0, 1, 0), 2, v3(0, 0.25f, 0))};
    Bones *bones = &body.bones;
    int ends[5];
    for (int i = 0; i < 2; i++) {
        float side = i ? -1 : 1;
        ends[i] = add_run(bones, add_joint(bones, 2, v3(0.2f * side, 0, 0)), 2, v3(0.3f * side, 0, 0));
        ends[2 + i] = add_run(bones, add_joint(bones, 0, v3(0.1f * side, 0, 0)), 2, v3(0, -0.5f, 0));
        bones->limits[ends[2 + i] - 1] = (SinewLimit){SINEW_LIMIT_HINGE, .axis = {1, 0, 0}, .max = 150};
    }
    ends[4] = add_run(bones, 2, 2, v3(0, 0.1f, 0));
    for (int g = 0; g < 5; g++)
        body.goals[g] = position_goal(ends[g], place_of(bones, ends[g]));
    return body;
}

TEST(a_body_crouches_to_reach_with_its_feet_planted) {
    Body b = body();
    b.goals[0].position = v3(0.2f, 0.5f, 0.6f);
    b.goals[1].position = v3(-0.2f, 0.5f, 0.6f);
    b.goals[4].position = v3(0, 1, 0.4f);
    Bones bones = solved(b.bones, b.goals, 5, 1);
    for (int g = 0; g < 5; g++)
        assert_vec3_near(place_of(&bones, b.goals[g].joint), b.goals[g].position, 1e-4);
    assert_below(place_of(&bones, 0).y, 0.9);
    bones = solved(b.bones, b.goals, 5, 0);
    assert_vec3_near(place_of(&bones, 0), v3(0, 1, 0), 0);
}

TEST(branches_share_joints_by_weight_and_by_pull) {
    Body b = body();
    b.goals[0].position = v3(1.2f, 1.3f, 0);
    b.goals[1].position = v3(-1.2f, 1.3f, 0);
    Bones last = solved(b.bones, b.goals, 2, 0);
    assert_near(place_of(&last, 2).x, 0, 1e-3);
    b.goals[0].pull = 10;
    Bones pulled = solved(b.bones, b.goals, 2, 0);
    assert_above(place_of(&pulled, 2).x, 0.2);
    b.goals[0].pull = 1;
    for (int step = 99; step >= 0; step--) {
        b.goals[1].weight = (float)step / 100;
        Bones bones = solved(b.bones, b.goals, 2, 0);
        assert_below(gap_between(&bones, &last), 0.02);
        last = bones;
    }
    assert_vec3_near(place_of(&last, b.goals[0].joint), b.goals[0].position, 1e-4);
}

TEST(strong_feet_stay_while_a_hand_strains) {
    Body b = body();
    b.goals[0].position = v3(3, 1, 1);
    b.goals[2].pull = b.goals[3].pull = 10000;
    b.goals[1].weight = b.goals[4].weight = 0;
    Bones bones = solved(b.bones, b.goals, 5, 1);
    for (int g = 2; g < 4; g++)
        assert_vec3_near(place_of(&bones, b.goals[g].joint), b.goals[g].position, 2e-3);
    assert_above(place_of(&bones, b.goals[0].joint).x, 1.5);
}

TEST_MAIN(cmocka_unit_test(the_end_goal_is_met_and_the_middle_one_takes_what_is_left),
          cmocka_unit_test(goals_that_agree_are_all_met),
          cmocka_unit_test(an_end_goal_out_of_reach_leaves_nothing),
          cmocka_unit_test(a_middle_goal_fades_without_moving_the_end),
          cmocka_unit_test(a_middle_goal_rules_once_the_end_goal_has_faded),
          cmocka_unit_test(one_goal_s_weight_blends_rotations),
          cmocka_unit_test(a_body_crouches_to_reach_with_its_feet_planted),
          cmocka_unit_test(branches_share_joints_by_weight_and_by_pull),
          cmocka_unit_test(strong_feet_stay_while_a_hand_strains))
