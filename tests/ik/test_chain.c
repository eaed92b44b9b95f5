/* One goal on one chain. */
#include "ik/bones.h"
#include "ik/panda.h"

static const Vec3 X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1};

static Bones pole_of(int count) {
    return straight(v3_zero(), count, v3(0, 1.0f / (float)count, 0));
}

static Bones arc_of(int count, float degrees) {
    Bones bones = pole_of(count);
    for (int j = 1; j < count; j++)
        bones.joints[j].rotation = about(Z, degrees / (float)(count - 1));
    return bones;
}

static SinewLimit hinge(Vec3 axis, float min, float max) {
    return (SinewLimit){SINEW_LIMIT_HINGE, .axis = axis, .min = min, .max = max};
}

static Vec3 bearing(float degrees, float distance) {
    return q_rotate(about(Z, degrees), v3(0, distance, 0));
}

/* Works the swing and the twist out from where the rotation sends the axes. */
static void assert_within_limits(const Bones *bones) {
    for (int j = 0; j < bones->count; j++) {
        const SinewLimit *limit = &bones->limits[j];
        if (limit->type == SINEW_LIMIT_FREE || limit->type == SINEW_LIMIT_FIXED)
            continue;
        Quat turn = q_mul(q_inverse(q_unit(limit->rest)), bones->joints[j].rotation);
        Vec3 axis = v3_unit(limit->axis), leaning = q_rotate(turn, axis);
        if (limit->type != SINEW_LIMIT_TWIST)
            assert_below(v3_angle(axis, leaning) * SN_DEGREES, limit->angle + 0.01);
        float middle = (limit->min + limit->max) / 2,
              twist = angle_about(q_mul(q_arc(leaning, axis), turn), axis);
        assert_between(middle + remainder(twist - middle, 360), limit->min - 0.02, limit->max + 0.02);
    }
}

TEST(a_hinge_is_measured_from_the_rest_pose) {
    const float targets[] = {-30, 70, -70}, answers[] = {-30, 45, -45};
    for (int variant = 0; variant < 4; variant++)
        for (int i = 0; i < 3; i++) {
            float rest = variant & 1 ? 180 : 0;
            Bones bones = pole_of(1);
            bones.limits[0] = hinge(Z, -45, 45);
            bones.limits[0].rest = about(Z, rest);
            bones.joints[0].rotation = about(Z, rest + (variant & 2 ? 40.0f : 0));
            assert_int_equal(reach(&bones, bearing(rest + targets[i], 1)).reached, i == 0);
            assert_vec3_near(tip_of(&bones), bearing(rest + answers[i], 1), 1e-4);
        }
}

TEST(a_straight_chain_reaches_a_goal_on_its_own_line) {
    Bones bones = pole_of(4);
    SinewGoal goal = position_goal(4, v3(0, 0.6f, 0));
    solve_chain(&bones, (SinewChain){.goals = &goal, .goal_count = 1, .iterations = 32}, NULL);
    assert_vec3_near(tip_of(&bones), goal.position, 1e-4);
    const float heights[] = {0.999f, 0.3f, 0, -0.3f, -0.9f};
    for (int i = 0; i < SN_COUNT(heights); i++) {
        bones = pole_of(4);
        assert_true(reach(&bones, v3(0, heights[i], 0)).reached);
    }
}

static int reach_legal_poses(int restarts) {
    Bones start = pole_of(4);
    for (int j = 0; j < 4; j++)
        start.limits[j] = hinge(j ? Z : Y, -90, 90);
    Random random = {6};
    int arrived = 0;
    for (int i = 0; i < 1000; i++) {
        Bones posed = start, bones = start, again = start;
        for (int j = 0; j < 4; j++)
            posed.joints[j].rotation = about(start.limits[j].axis, random_between(&random, -90, 90));
        SinewGoal goal = position_goal(4, tip_of(&posed));
        SinewChain chain = {.goals = &goal, .goal_count = 1, .restarts = restarts};
        SinewMiss miss;
        int iterations = solve_chain(&bones, chain, &miss);
        arrived += iterations <= 64 && v3_distance(tip_of(&bones), goal.position) < 1e-3f;
        assert_near(miss.distance, v3_distance(tip_of(&bones), goal.position), 1e-6);
        assert_int_equal(miss.reached, miss.distance <= 1e-4f);
        assert_within_limits(&bones);
        reach(&posed, random_vector(&random, 1));
        solve_chain(&again, chain, NULL);
        assert_memory_equal(&again, &bones, sizeof bones);
    }
    print_message("%d of 1000 within 1 mm in 64 iterations, with up to %d restarts\n", arrived, restarts);
    return arrived;
}

TEST(a_hinged_arm_reaches_its_legal_poses) {
    assert_above(reach_legal_poses(20), 990);
    assert_above(reach_legal_poses(0), 980);
}

TEST(the_panda_reaches_full_poses_within_its_limits) {
    Bones start = straight(v3_zero(), PANDA_HINGES, v3_zero());
    panda_build(start.joints, start.limits);
    Random random = {7};
    int arrived = 0;
    for (int i = 0; i < 4000; i++) {
        Bones posed = start, bones = start;
        for (int j = 0; j < PANDA_HINGES; j++)
            panda_turn(posed.joints, posed.limits, j,
                       random_between(&random, panda_rows[j].min, panda_rows[j].max));
        SinewGoal goals[] = {position_goal(7, tip_of(&posed)),
                             {SINEW_GOAL_ROTATION, 7, .rotation = rotation_of(&posed, 7), .weight = 1}};
        solve_chain(&bones,
                    (SinewChain){.goals = goals, .goal_count = 2, .restarts = 200, .tolerance = 7e-5f}, NULL);
        arrived += v3_distance(tip_of(&bones), goals[0].position) < 1e-4f &&
                   degrees_between(rotation_of(&bones, 7), goals[1].rotation) < 1e-4f * SN_DEGREES;
        assert_within_limits(&bones);
    }
    assert_above(arrived, 3996);
}

/* Gives a joint a random limit, and returns a turn that it allows. */
static Quat limit_at_random(Bones *bones, int j, Random *random) {
    Vec3 bone = v3_unit(v3_mul(bones->joints[j].scale, bones->joints[j + 1].translation)),
         any = random_direction(random);
    SinewLimit *limit = &bones->limits[j];
    *limit = (SinewLimit){(SinewLimitType)(random_bits(random) % 5), limit->rest, bone};
    limit->min = random_between(random, -120, 0);
    limit->max = random_between(random, 0, 120);
    limit->angle = limit->type == SINEW_LIMIT_CONE ? random_between(random, 0, 100) : 0;
    limit->axis = limit->type == SINEW_LIMIT_HINGE ? any : bone;
    Quat twist = about(limit->axis, random_between(random, limit->min, limit->max));
    float lean = random_between(random, 0, limit->type == SINEW_LIMIT_CONE ? limit->angle : 120);
    if (limit->type == SINEW_LIMIT_FIXED || limit->type == SINEW_LIMIT_HINGE)
        return limit->type == SINEW_LIMIT_FIXED ? q_identity() : twist;
    return q_mul(about(v3_unit(v3_reject(any, bone)), lean), twist);
}

TEST(random_chains_arrive_within_their_limits_at_any_scale) {
    Random random = {8};
    int arrived[2] = {0};
    for (int i = 0; i < 2000; i++) {
        Bones start = random_chain(&random, 3 + i / SCALINGS % 8, (Scaling)(i % SCALINGS)), posed = start;
        for (int j = 0; j < start.count - 1; j++)
            posed.joints[j].rotation = q_mul(start.joints[j].rotation, limit_at_random(&start, j, &random));
        SinewGoal goal = position_goal(start.count - 1, tip_of(&posed));
        for (int restarts = 0; restarts < 2; restarts++) {
            Bones bones = start;
            SinewMiss miss;
            solve_chain(&bones, (SinewChain){.goals = &goal, .goal_count = 1, .restarts = 30 * restarts},
                        &miss);
            assert_near(miss.distance, v3_distance(tip_of(&bones), goal.position), 1e-5);
            assert_within_limits(&bones);
            arrived[restarts] += miss.reached;
        }
    }
    print_message("of 2000, %d without restarts and %d with\n", arrived[0], arrived[1]);
    assert_above(arrived[0], 1900);
    assert_above(arrived[1], 1996);
}

TEST(free_chains_always_arrive_in_position_and_rotation) {
    Random random = {9};
    for (int i = 0; i < 2000; i++) {
        Bones bones = random_chain(&random, 2 + i / 3 % 30, (Scaling)(i % 3)), posed = bones;
        int tip = bones.count - 1;
        for (int j = 0; j < tip; j++)
            posed.joints[j].rotation = random_rotation(&random);
        SinewGoal goals[] = {position_goal(tip, tip_of(&posed)),
                             {SINEW_GOAL_ROTATION, tip, .rotation = random_rotation(&random), .weight = 1}};
        solve_chain(&bones, (SinewChain){.goals = goals, .goal_count = 2}, NULL);
        assert_vec3_near(tip_of(&bones), goals[0].position, 1e-4 * length_of(&bones));
        assert_quat_near(rotation_of(&bones, tip), goals[1].rotation, 0.05);
    }
}

TEST(a_goal_out_of_reach_leaves_no_shiver) {
    Random random = {10};
    for (int i = 0; i < 600; i++) {
        Bones bones = random_chain(&random, 3 + i / 2 % 12, UNSCALED), other = bones;
        float length = length_of(&bones),
              distance = length * (i % 2 ? random_between(&random, 1.05f, 4) : 0.1f);
        SinewGoal goal = position_goal(
            bones.count - 1, v3_add_scaled(place_of(&bones, 0), random_direction(&random), distance));
        SinewMiss miss;
        solve_chain(&bones, (SinewChain){.goals = &goal, .goal_count = 1, .iterations = 64}, &miss);
        solve_chain(&other, (SinewChain){.goals = &goal, .goal_count = 1, .iterations = 65}, NULL);
        assert_below(gap_between(&bones, &other), 2e-3 * length);
        if (i % 2)
            assert_near(miss.distance, distance - length, 2e-3 * length);
    }
}

TEST(a_chain_moves_smoothly_with_its_goal) {
    const int counts[] = {2, 4, 8, 24};
    for (int i = 0; i < 2 * SN_COUNT(counts); i++) {
        Bones start = arc_of(counts[i / 2], 40), last = start;
        for (int step = 0; step <= 1000; step++) {
            float t = (float)step / 1000;
            Bones bones = start;
            assert_true(reach(&bones, i % 2 ? bearing(280 * t - 140, 0.6f)
                                            : q_rotate(about(Y, 360 * t), v3(0.4f, 0.6f, 0)))
                            .reached);
            assert_below(step ? gap_between(&bones, &last) : 0, 0.01); /* the goal moves 0.003 */
            last = bones;
        }
    }
}

TEST(a_goal_that_is_met_changes_nothing) {
    Random random = {11};
    for (int i = 0; i < 200; i++) {
        Bones bones = i % 2 ? pole_of(2 + i % 9) : random_chain(&random, 6, EVEN), before = bones;
        reach(&bones, tip_of(&before));
        assert_below(gap_between(&bones, &before), 1e-4);
    }
}

TEST(a_flat_chain_stays_in_its_plane) {
    Random random = {12};
    for (int i = 0; i < 600; i++) {
        Quat tilt = i % 2 ? random_rotation(&random) : q_identity();
        Bones bones = arc_of(3 + i % 7, i % 3 ? random_between(&random, -150, 150) : 0);
        bones.joints[0].rotation = tilt;
        float degrees = random_between(&random, -180, 180);
        reach(&bones, q_rotate(tilt, bearing(degrees, random_between(&random, 0.2f, 1.5f))));
        for (int j = 0; j < bones.count; j++)
            assert_near(q_unrotate(tilt, place_of(&bones, j)).z, 0, 1e-4);
    }
}

TEST(a_pole_turns_a_long_chain) {
    for (int degrees = 0; degrees < 720; degrees += 30) {
        Bones bones = arc_of(5, degrees < 360 ? 0 : 50);
        Vec3 side = q_rotate(about(Y, (float)degrees), X);
        SinewGoal goal = position_goal(5, v3(0, 0.7f, 0));
        solve_chain(&bones, (SinewChain){.goals = &goal, .goal_count = 1, .pole = {SINEW_POLE_POINT, side}},
                    NULL);
        assert_vec3_near(tip_of(&bones), goal.position, 1e-4);
        for (int j = 1; j < 5; j++)
            assert_vec3_near(v3_unit(v3_reject(place_of(&bones, j), Y)), side, 1e-3);
    }
}

TEST(the_rest_angle_holds_a_long_chain_still) {
    Random random = {13};
    for (int i = 0; i < 300; i++) {
        Bones bones = random_chain(&random, 6, (Scaling)(i % SCALINGS)), rest = bones;
        SinewGoal goal = position_goal(5, tip_of(&rest));
        SinewPole pole = {SINEW_POLE_ANGLE, random_vector(&random, 3)};
        assert_true(sinew_pole_angle(bones.joints, 6, pole.position, &pole.angle, NULL));
        solve_chain(&bones, (SinewChain){.goals = &goal, .goal_count = 1, .pole = pole}, NULL);
        assert_below(gap_between(&bones, &rest), 2e-4 * length_of(&rest));
    }
}

TEST(looking_is_shared_along_the_chain) {
    for (int count = 0; count < 5; count += 4) {
        Bones bones = straight(v3_zero(), count, v3(0, 0.25f, 0));
        SinewGoal goal = {SINEW_GOAL_LOOK_AT, count, bearing(60, 100), .axis = Y, .weight = 1};
        SinewMiss miss;
        solve_chain(&bones, (SinewChain){.goals = &goal, .goal_count = 1}, &miss);
        assert_true(miss.reached);
        assert_vec3_near(q_rotate(rotation_of(&bones, count), Y),
                         v3_unit(v3_sub(goal.position, tip_of(&bones))), 1e-4);
        for (int j = 0; j <= count; j++)
            assert_near(angle_about(bones.joints[j].rotation, Z), 60.0 / (count + 1), 0.3);
    }
}

TEST(a_stiff_joint_takes_less_of_the_turn) {
    Bones bones = pole_of(2);
    bones.limits[0].stiffness = 1;
    bones.limits[1].stiffness = 0.75f;
    SinewGoal goal = {SINEW_GOAL_ROTATION, 2, .rotation = about(Z, 50), .weight = 1};
    solve_chain(&bones, (SinewChain){.goals = &goal, .goal_count = 1}, NULL);
    const float shares[] = {0, 10, 40};
    for (int j = 0; j < 3; j++)
        assert_near(angle_about(bones.joints[j].rotation, Z), shares[j], 0.3);
}

TEST(position_wins_over_rotation_at_a_limited_tip) {
    Bones bones = arc_of(2, 30);
    bones.limits[2] = (SinewLimit){SINEW_LIMIT_CONE, .axis = Y, .angle = 10};
    SinewGoal goals[] = {position_goal(2, v3(0, 0.8f, 0)),
                         {SINEW_GOAL_ROTATION, 2, .rotation = about(Z, 120), .weight = 1}};
    SinewMiss misses[2];
    solve_chain(&bones, (SinewChain){.goals = goals, .goal_count = 2}, misses);
    assert_true(misses[0].reached);
    assert_near(misses[1].angle, 120 - 36.87 - 10, 0.1);
}

TEST(a_soft_limit_is_met_without_a_kink) {
    float last = 0, last_step = 0.5f;
    for (int step = 1; step <= 180; step++) {
        Bones bones = pole_of(1);
        bones.limits[0] = hinge(Z, -45, 45);
        bones.limits[0].soft = 10;
        reach(&bones, bearing((float)step / 2, 1));
        float angle = angle_about(bones.joints[0].rotation, Z);
        assert_near(angle - last, last_step, 0.02);
        if (step <= 90)
            assert_near(angle, step / 2.0, 0.01);
        last_step = angle - last;
        last = angle;
    }
    assert_near(last, 55, 0.01);
}

TEST(the_start_decides_which_solution_is_found) {
    Bones start = arc_of(2, 20);
    start.limits[1] = (SinewLimit){.preferred = -60, .preferred_axis = Z};
    const float sides[] = {1, -1, -1};
    SinewGoal goal = position_goal(2, v3(0, 0.8f, 0));
    for (int mode = SINEW_START_POSE; mode <= SINEW_START_MEAN; mode++) {
        Bones bones = start;
        solve_chain(&bones, (SinewChain){.goals = &goal, .goal_count = 1, .start = (SinewStart)mode}, NULL);
        assert_vec3_near(place_of(&bones, 1), v3(0.3f * sides[mode], 0.4f, 0), 1e-4);
    }
    Bones bones = arc_of(2, 80);
    bones.limits[1] = start.limits[1];
    solve_chain(&bones, (SinewChain){.goals = &goal, .goal_count = 1, .start = SINEW_START_MEAN}, NULL);
    assert_vec3_near(place_of(&bones, 1), v3(0.3f, 0.4f, 0), 1e-4);
}

TEST(a_capped_hinge_goes_round_the_way_that_is_open) {
    Bones previous = pole_of(1);
    previous.limits[0] = hinge(Z, -170, 170);
    previous.joints[0].rotation = about(Z, 160);
    Bones bones = pole_of(1);
    bones.limits[0] = previous.limits[0];
    SinewGoal goal = position_goal(1, bearing(-160, 1));
    solve_chain(&bones,
                (SinewChain){.goals = &goal, .goal_count = 1, .previous = previous.joints, .max_turn = 15},
                NULL);
    assert_near(angle_about(bones.joints[0].rotation, Z), 145, 0.01);
}

TEST(bad_input_is_refused_and_the_pose_left_alone) {
    Bones bones = pole_of(3);
    SinewGoal goal = position_goal(3, v3(0, NAN, 0));
    SinewChain chain = {.goals = &goal, .goal_count = 1};
    SinewError error;
    assert_int_equal(try_chain(&bones, chain, NULL, &error), -1);
    assert_contains(error.message, "goals[0]: its position");
    goal = position_goal(4, X);
    assert_int_equal(try_chain(&bones, chain, NULL, &error), -1);
    assert_contains(error.message, "its joint is 4");
    goal.joint = 3;
    bones.limits[1] = hinge(Z, 10, -10);
    assert_int_equal(try_chain(&bones, chain, NULL, &error), -1);
    assert_contains(error.message, "limits[1]: the limit's minimum is above");
    bones.parents[1] = 2;
    assert_int_equal(try_chain(&bones, chain, NULL, &error), -1);
    assert_contains(error.message, "parents[1]");
    chain = (SinewChain){sizeof chain, bones.joints, 4, .goals = &goal, .goal_count = 1};
    assert_int_equal(sinew_chain_solve(&chain, NULL, &error), -1);
    assert_int_equal(error.status, SINEW_ERROR_MEMORY);
    Bones rest = pole_of(3);
    assert_memory_equal(bones.joints, rest.joints, sizeof rest.joints);
}

TEST(degenerate_chains_stay_finite) {
    for (int shape = 0; shape < 64; shape++) {
        Bones bones = pole_of(3);
        for (int j = 1; j < 4; j++)
            bones.joints[j].translation.y *= (float)(shape >> (j - 1) & 1);
        bones.joints[1].scale = shape & 8 ? v3_zero() : v3(1, 1, 1);
        Vec3 target = shape & 16 ? v3_zero() : v3(0, shape & 32 ? 1e12f : -0.2f, 0);
        SinewMiss miss = reach(&bones, target);
        assert_near(miss.distance, v3_distance(tip_of(&bones), target), 1e-6 * (1 + v3_length(target)));
        for (int j = 0; j < 4; j++)
            assert_near(q_dot(bones.joints[j].rotation, bones.joints[j].rotation), 1, 1e-5);
    }
}

TEST_MAIN(cmocka_unit_test(a_hinge_is_measured_from_the_rest_pose),
          cmocka_unit_test(a_straight_chain_reaches_a_goal_on_its_own_line),
          cmocka_unit_test(a_hinged_arm_reaches_its_legal_poses),
          cmocka_unit_test(the_panda_reaches_full_poses_within_its_limits),
          cmocka_unit_test(random_chains_arrive_within_their_limits_at_any_scale),
          cmocka_unit_test(free_chains_always_arrive_in_position_and_rotation),
          cmocka_unit_test(a_goal_out_of_reach_leaves_no_shiver),
          cmocka_unit_test(a_chain_moves_smoothly_with_its_goal),
          cmocka_unit_test(a_goal_that_is_met_changes_nothing),
          cmocka_unit_test(a_flat_chain_stays_in_its_plane), cmocka_unit_test(a_pole_turns_a_long_chain),
          cmocka_unit_test(the_rest_angle_holds_a_long_chain_still),
          cmocka_unit_test(looking_is_shared_along_the_chain),
          cmocka_unit_test(a_stiff_joint_takes_less_of_the_turn),
          cmocka_unit_test(position_wins_over_rotation_at_a_limited_tip),
          cmocka_unit_test(a_soft_limit_is_met_without_a_kink),
          cmocka_unit_test(the_start_decides_which_solution_is_found),
          cmocka_unit_test(a_capped_hinge_goes_round_the_way_that_is_open),
          cmocka_unit_test(bad_input_is_refused_and_the_pose_left_alone),
          cmocka_unit_test(degenerate_chains_stay_finite))
