#include "ik/bones.h"
#include "solve/two_bone.h"

static const Vec3 X = {1, 0, 0}, CROUCH = {0, 0.2f, 0}, AHEAD = {0, 0.5f, 1};

static Bones solved_leg(SinewLimbGoal goal) {
    Bones bones = leg();
    solve_limb(limb_of(&bones), goal);
    return bones;
}

TEST(a_full_circle_has_no_flip_of_roll) {
    Bones first = solved_leg(limb_goal(CROUCH, AHEAD)), last = first;
    Vec3 hip = v3(0, 1, 0);
    for (int step = 1; step <= 360; step++) {
        Quat turn = about(X, (float)step);
        Bones bones = solved_leg(limb_goal(v3_add(hip, q_rotate(turn, v3_sub(CROUCH, hip))),
                                           v3_add(hip, q_rotate(turn, v3_sub(AHEAD, hip)))));
        for (int j = 0; j < 2; j++)
            assert_near(degrees_between(rotation_of(&bones, j), rotation_of(&last, j)), 1, 0.05);
        assert_quat_near(bones.joints[1].rotation, about(X, 73.74f), 0.05);
        last = bones;
    }
    assert_quat_near(last.joints[0].rotation, first.joints[0].rotation, 0.05);
}

TEST(the_knee_points_at_the_pole_and_stays_there) {
    const Vec3 poles[] = {AHEAD, {1, 0.5f, 0}, {0, 0.5f, -1}},
               knees[] = {{0, 0.6f, 0.3f}, {0.3f, 0.6f, 0}, {0, 0.6f, -0.3f}};
    for (int i = 0; i < 3; i++) {
        Bones bones = solved_leg(limb_goal(CROUCH, poles[i])), again = bones;
        assert_vec3_near(place_of(&bones, 1), knees[i], 1e-4);
        assert_vec3_near(tip_of(&bones), CROUCH, 1e-4);
        solve_limb(limb_of(&again), limb_goal(CROUCH, poles[i]));
        for (int j = 0; j < 3; j++)
            assert_quat_near(again.joints[j].rotation, bones.joints[j].rotation, 0.05);
    }
}

TEST(a_pole_on_the_line_counts_as_none) {
    Bones bones = solved_leg(limb_goal(CROUCH, v3(0, -1, 0)));
    assert_vec3_near(tip_of(&bones), CROUCH, 1e-4);
    assert_vec3_near(place_of(&bones, 1), v3(0, 0.6f, 0.3f), 1e-4);
}

TEST(without_a_pole_a_bend_keeps_its_plane) {
    Bones start = solved_leg(limb_goal(v3(0, 0.05f, 0), v3(-1, 0.5f, -1)));
    Vec3 normal = v3_unit(v3(1, 0, -1));
    for (int degrees = 0; degrees < 360; degrees += 15) {
        Bones bones = start;
        SinewLimbGoal goal = sinew_limb_goal_default();
        goal.target = v3_add(v3(0, 1, 0), q_rotate(about(normal, (float)degrees), v3(0, -0.8f, 0)));
        assert_true(solve_limb(limb_of(&bones), goal).reached);
        assert_near(v3_dot(place_of(&bones, 1), normal), 0, 1e-4);
        assert_vec3_near(q_unrotate(bones.joints[0].rotation, normal),
                         q_unrotate(start.joints[0].rotation, normal), 1e-3);
    }
}

TEST(no_bone_axis_is_assumed) {
    const Vec3 plain[] = {{0, 1, 0}, {0, 0.5f, 0}, {0, 0, 0}};
    const Vec3 twisted[] = {{0, 1, 0}, {0, 0.75f, 0}, {0, 0.5f, 0}, {0, 0.25f, 0}, {0, 0, 0}};
    Random random = {3};
    for (int i = 0; i < 600; i++) {
        Bones bones = through(i % 2 ? twisted : plain, i % 2 ? 5 : 3, &random, (Scaling)(i / 2 % 3)),
              other = bones;
        solve_limb(limb_of(&bones), limb_goal(CROUCH, AHEAD));
        assert_vec3_near(place_of(&bones, bones.count / 2), v3(0, 0.6f, 0.3f), 1e-4);
        assert_vec3_near(tip_of(&bones), CROUCH, 1e-4);
        solve_limb(limb_of(&other), limb_goal(CROUCH, v3(1, 0.5f, 0)));
        assert_vec3_near(place_of(&other, other.count / 2), v3(0.3f, 0.6f, 0), 1e-4);
    }
}

TEST(random_limbs_arrive_at_any_scale) {
    Random random = {4};
    for (int i = 0; i < 8000; i++) {
        Scaling scaling = (Scaling)(i % SCALINGS);
        Bones bones = random_chain(&random, 3, scaling), posed = bones;
        posed.joints[0].rotation = random_rotation(&random);
        posed.joints[1].rotation = random_rotation(&random);
        SinewLimbGoal goal = limb_goal(tip_of(&posed), random_vector(&random, 3));
        goal.rotation = random_rotation(&random);
        goal.rotation_weight = 1;
        SinewMiss miss = solve_limb(limb_of(&bones), goal);
        assert_near(miss.distance, v3_distance(tip_of(&bones), goal.target), 1e-5);
        assert_quat_near(rotation_of(&bones, 2), goal.rotation, 0.05);
        for (int j = 0; j < 3; j++)
            assert_memory_equal(&bones.joints[j].translation, &posed.joints[j].translation, sizeof(Vec3));
        /* Under uneven scale the plane of the bend changes the reach, so a pose's tip may be beyond it. */
        assert_below(miss.distance / length_of(&bones), scaling == UNEVEN ? 0.2 : 1e-5);
        assert_true(miss.reached || scaling == UNEVEN);
    }
}

TEST(uneven_scale_inside_a_limb_is_allowed_for) {
    Bones start = leg();
    start.joints[0].scale = v3(0.8f, 1.3f, 0.7f);
    for (int step = 0; step < 80; step++) {
        Bones bones = start;
        Vec3 target = v3(0.1f, 0.6f - 0.01f * (float)step, 0.2f);
        solve_limb(limb_of(&bones), limb_goal(target, AHEAD));
        assert_vec3_near(tip_of(&bones), target, 1e-4);
    }
}

TEST(a_far_target_is_reported_as_missed) {
    Bones bones = leg();
    SinewMiss miss = solve_limb(limb_of(&bones), limb_goal(v3(0, -0.5f, 0), AHEAD));
    assert_vec3_near(tip_of(&bones), v3_zero(), 1e-4);
    assert_false(miss.reached);
    assert_near(miss.distance, 0.5, 1e-4);
}

static float largest_knee_step(float soften) {
    float largest = 0;
    Vec3 last = {0};
    for (int step = 0; step <= 400; step++) {
        SinewLimbGoal goal = limb_goal(v3(0, 0.2f - 0.001f * (float)step, 0), AHEAD);
        goal.soften = soften;
        Bones bones = solved_leg(goal);
        largest = step ? f_max(largest, v3_distance(place_of(&bones, 1), last)) : 0;
        last = place_of(&bones, 1);
        if (step <= 100)
            assert_vec3_near(tip_of(&bones), goal.target, 1e-4);
    }
    return largest;
}

TEST(softening_removes_the_snap_at_full_reach) {
    assert_near(largest_knee_step(0), 0.022, 0.001);
    assert_below(largest_knee_step(0.1f), 0.002);
}

TEST(stretch_lengthens_the_bones_up_to_its_share) {
    SinewLimbGoal goal = limb_goal(v3(0, -0.1f, 0), AHEAD);
    goal.stretch = 0.2f;
    Bones bones = solved_leg(goal);
    assert_vec3_near(place_of(&bones, 1), v3(0, 0.45f, 0), 1e-4);
    assert_vec3_near(tip_of(&bones), goal.target, 1e-4);
    goal.soften = 0.1f;
    bones = solved_leg(goal);
    assert_vec3_near(tip_of(&bones), goal.target, 1e-4);
    assert_above(place_of(&bones, 1).z, 0.05);
    goal.target.y = -5;
    bones = solved_leg(goal);
    assert_near(length_of(&bones), 1.2, 1e-4);
}

TEST(degenerate_limbs_stay_finite) {
    for (int shape = 0; shape < 16; shape++) {
        Bones bones = leg();
        bones.joints[1].translation.y *= (float)(shape & 1);
        bones.joints[2].translation.y *= (float)(shape >> 1 & 1);
        bones.joints[0].scale.y = (float)(shape >> 2 & 1);
        Vec3 target = shape & 8 ? v3(0, 1, 0) : v3(0.5f, 1, 0);
        SinewMiss miss = solve_limb(limb_of(&bones), limb_goal(target, AHEAD));
        for (int j = 0; j < 3; j++)
            assert_near(q_dot(bones.joints[j].rotation, bones.joints[j].rotation), 1, 1e-5);
        assert_near(miss.distance, v3_distance(tip_of(&bones), target), 1e-6);
        if (shape == 5 || shape == 6 || shape == 7 || shape == 15)
            assert_below(miss.distance, 1e-4);
    }
}

TEST(bad_input_is_refused_and_the_pose_left_alone) {
    Bones bones = leg(), before = bones;
    SinewLimb limb = limb_of(&bones);
    SinewLimbGoal goal = limb_goal(v3(NAN, 0, 0), AHEAD);
    SinewError error;
    assert_false(sinew_limb_solve(&limb, &goal, NULL, &error));
    assert_contains(error.message, "target");
    goal = limb_goal(CROUCH, v3(0, INFINITY, 0));
    assert_false(sinew_limb_solve(&limb, &goal, NULL, &error));
    assert_contains(error.message, "pole");
    goal = limb_goal(CROUCH, AHEAD);
    limb.middle = 2;
    assert_false(sinew_limb_solve(&limb, &goal, NULL, &error));
    assert_contains(error.message, "middle");
    assert_false(sinew_limb_solve(NULL, &goal, NULL, NULL));
    assert_memory_equal(&bones, &before, sizeof bones);
}

TEST(weights_blend_rotations) {
    SinewLimbGoal goal = limb_goal(CROUCH, AHEAD);
    goal.weight = 0;
    goal.rotation_weight = goal.stretch = 1;
    Bones rest = leg(), bones = solved_leg(goal);
    assert_memory_equal(&bones, &rest, sizeof bones);
    goal.weight = 0.5f;
    bones = solved_leg(goal);
    assert_quat_near(bones.joints[1].rotation, about(X, 36.87f), 0.05);
    assert_vec3_near(tip_of(&bones), v3(0, 0.0513f, 0), 1e-4);
    goal.weight = 1;
    goal.rotation_weight = 0.5f;
    bones = solved_leg(goal);
    assert_quat_near(rotation_of(&bones, 2), about(X, 36.87f / 2), 0.05);
}

TEST(a_knee_locked_past_straight_still_bends_forwards) {
    for (int degrees = -12; degrees <= 12; degrees++) {
        Bones bones = leg();
        bones.joints[1].rotation = about(X, (float)degrees);
        Bones standing = bones, before = bones;
        SinewLimb limb = limb_of(&bones);
        limb.hinge = X;
        solve_limb(limb, limb_goal(CROUCH, AHEAD));
        assert_quat_near(bones.joints[0].rotation, about(X, -36.87f), 0.05);
        limb.joints = standing.joints;
        solve_limb(limb, limb_goal(tip_of(&before), AHEAD));
        assert_below(gap_between(&standing, &before), 5e-4);
    }
}

TEST(a_hinge_limit_holds_and_an_askew_one_still_arrives) {
    Bones bones = leg();
    Vec3 askew = v3_unit(v3(-1, 0.3f, 0.2f));
    bones.limits[1] = (SinewLimit){SINEW_LIMIT_HINGE, .axis = askew, .min = -100, .max = 5};
    SinewLimb limb = limb_of(&bones);
    limb.limits = bones.limits;
    assert_true(solve_limb(limb, limb_goal(CROUCH, AHEAD)).reached);
    assert_vec3_near(place_of(&bones, 1), v3(0, 0.6f, 0.3f), 0.05);
    assert_below(v3_length(v3_reject(q_vector(bones.joints[1].rotation), askew)), 1e-5);
    assert_false(solve_limb(limb, limb_goal(v3(0, 0.9f, 0), AHEAD)).reached);
    assert_quat_near(bones.joints[1].rotation, about(askew, -100), 0.05);
    assert_near(tip_of(&bones).z, 0, 1e-4);
}

TEST(matching_gives_the_goal_that_reproduces_a_pose) {
    Random random = {5};
    for (int i = 0; i < 2000; i++) {
        Bones posed = random_chain(&random, 3 + i / 8 % 3, (Scaling)(i % SCALINGS)), bones = posed;
        SinewLimb limb = limb_of(&bones);
        SinewLimbGoal goal = sinew_limb_goal_default();
        goal.rotation_weight = 1;
        if (i & 4)
            goal.pole = (SinewPole){SINEW_POLE_ANGLE, .angle = random_between(&random, -180, 180)};
        assert_true(sinew_limb_match(&limb, &goal, NULL));
        assert_true(solve_limb(limb, goal).reached);
        assert_below(gap_between(&bones, &posed), 2e-4);
        for (int j = 0; j < bones.count; j++)
            assert_quat_near(bones.joints[j].rotation, posed.joints[j].rotation, 0.05);
    }
}

TEST(a_pole_angle_that_does_not_exist_is_explained) {
    Bones bones = leg();
    SinewError error;
    float angle;
    assert_false(sinew_pole_angle(bones.joints, 3, v3(0, 5, 0), &angle, &error));
    assert_contains(error.message, "on the line");
    bones = straight(v3_zero(), 2, X);
    assert_false(sinew_pole_angle(bones.joints, 3, v3(1, 1, 0), &angle, &error));
    assert_contains(error.message, "right angles");
}

TEST(the_kernel_works_on_vectors_alone) {
    WVec3 bone = wv3(0, -0.5f, 0);
    WTwoBoneTurns turns = wtwo_bone(bone, bone, wv3(0, -0.8f, 0), wv3(1, 0, 0), wv3(1, 0, 0), false);
    turns = (WTwoBoneTurns){wq_unit(turns.middle), wq_unit(turns.root)};
    WVec3 tip = wq_rotate(turns.root, wv3_add(bone, wq_rotate(turns.middle, bone)));
    assert_vec3_near(wv3_lane(wq_rotate(turns.root, bone), 0), v3(0.3f, -0.4f, 0), 1e-5);
    assert_vec3_near(wv3_lane(tip, 0), v3(0, -0.8f, 0), 1e-5);
}

/* A limit that limits nothing sends a limb the general way. */
TEST(a_plain_limb_is_solved_as_any_other) {
    Random random = {7};
    const SinewLimit unlimited[3] = {0};
    for (int trial = 0; trial < 3000; trial++) {
        Transform plain[3], general[3];
        float size = trial % 3 ? 1 : trial % 2 ? 1e-4f : 300;
        for (int j = 0; j < 3; j++)
            general[j] = plain[j] =
                (Transform){v3_scale(random_direction(&random), size * random_between(&random, 0.3f, 1)),
                            random_rotation(&random),
                            {1, 1, 1}};
        SinewLimbGoal goal = sinew_limb_goal_default();
        goal.target = random_vector(&random, 1.5f * size);
        goal.pole =
            (SinewPole){trial % 5 ? SINEW_POLE_POINT : SINEW_POLE_NONE, random_vector(&random, 3 * size)};
        SinewMiss plain_miss, general_miss;
        assert_true(sinew_limb_solve(&(SinewLimb){sizeof(SinewLimb), plain, 3}, &goal, &plain_miss, NULL));
        assert_true(sinew_limb_solve(&(SinewLimb){sizeof(SinewLimb), general, 3, .limits = unlimited}, &goal,
                                     &general_miss, NULL));
        assert_near(plain_miss.distance, general_miss.distance, 1e-5 * size);
        for (int j = 0; j < 3; j++)
            assert_quat_near(plain[j].rotation, general[j].rotation, 0.05);
    }
}

TEST_MAIN(cmocka_unit_test(a_plain_limb_is_solved_as_any_other),
          cmocka_unit_test(a_full_circle_has_no_flip_of_roll),
          cmocka_unit_test(the_knee_points_at_the_pole_and_stays_there),
          cmocka_unit_test(a_pole_on_the_line_counts_as_none),
          cmocka_unit_test(without_a_pole_a_bend_keeps_its_plane), cmocka_unit_test(no_bone_axis_is_assumed),
          cmocka_unit_test(random_limbs_arrive_at_any_scale),
          cmocka_unit_test(uneven_scale_inside_a_limb_is_allowed_for),
          cmocka_unit_test(a_far_target_is_reported_as_missed),
          cmocka_unit_test(softening_removes_the_snap_at_full_reach),
          cmocka_unit_test(stretch_lengthens_the_bones_up_to_its_share),
          cmocka_unit_test(degenerate_limbs_stay_finite),
          cmocka_unit_test(bad_input_is_refused_and_the_pose_left_alone),
          cmocka_unit_test(weights_blend_rotations),
          cmocka_unit_test(a_knee_locked_past_straight_still_bends_forwards),
          cmocka_unit_test(a_hinge_limit_holds_and_an_askew_one_still_arrives),
          cmocka_unit_test(matching_gives_the_goal_that_reproduces_a_pose),
          cmocka_unit_test(a_pole_angle_that_does_not_exist_is_explained),
          cmocka_unit_test(the_kernel_works_on_vectors_alone))
