/* Poses that Blender solved, to the tolerances that their file states. */
#include "ik/bones.h"

#include <stdio.h>

typedef struct Case {
    Bones bones;
    Vec3 target, pole, joints[3];
    Quat rotations[2];
    float angle, rest_angle;
    bool reachable;
} Case;

static void read_numbers(const char *line, const char *key, void *out, size_t size) {
    char *at = strstr(line, key);
    assert_non_null(at);
    for (size_t done = 0; done < size; done += sizeof(float)) {
        float value = strtof(at + strcspn(at, "-0123456789"), &at);
        memcpy((char *)out + done, &value, sizeof value);
    }
}

static Case read_case(const char *line) {
    Case c = {.reachable = strstr(line, "\"reachable\": true") != NULL};
    Vec3 places[3];
    Quat turns[2];
    read_numbers(line, "\"joints\"", places, sizeof places);
    read_numbers(line, "\"rotations\"", turns, sizeof turns);
    read_numbers(line, "\"target\"", &c.target, sizeof c.target);
    read_numbers(line, "\"pole\"", &c.pole, sizeof c.pole);
    read_numbers(line, "\"pole_angle_deg\"", &c.angle, sizeof c.angle);
    read_numbers(line, "\"rest_pole_angle_deg\"", &c.rest_angle, sizeof c.rest_angle);
    read_numbers(line, "\"expected_joints\"", c.joints, sizeof c.joints);
    read_numbers(line, "\"expected_rotations\"", c.rotations, sizeof c.rotations);
    add_joint(&c.bones, -1, places[0]);
    for (int j = 0; j < 2; j++)
        add_joint(&c.bones, j, q_unrotate(turns[j], v3_sub(places[j + 1], places[j])));
    c.bones.joints[0].rotation = turns[0];
    c.bones.joints[1].rotation = q_mul(q_inverse(turns[0]), turns[1]);
    return c;
}

static void for_each_case(void (*check)(Case *)) {
    FILE *file = fopen(shared_path("cases/pole_cases.json"), "r");
    assert_non_null(file);
    int count = 0;
    for (char line[4096]; fgets(line, sizeof line, file);)
        if (strncmp(line, "{\"joints\"", 9) == 0) {
            Case c = read_case(line);
            check(&c);
            count++;
        }
    fclose(file);
    assert_int_equal(count, 120);
}

static void compare(const Case *c) {
    for (int j = 0; j < 3; j++)
        assert_vec3_near(place_of(&c->bones, j), c->joints[j], c->reachable ? 5e-4 : 1e-2);
    for (int j = 0; j < 2; j++)
        assert_quat_near(rotation_of(&c->bones, j), c->rotations[j], c->reachable ? 0.05 : 1);
}

static void check_limb(Case *c) {
    SinewLimbGoal goal = limb_goal(c->target, c->pole);
    goal.pole = (SinewPole){SINEW_POLE_ANGLE, c->pole, c->angle};
    assert_int_equal(solve_limb(limb_of(&c->bones), goal).reached, c->reachable);
    compare(c);
}

static void check_chain(Case *c) {
    SinewGoal goal = position_goal(2, c->target);
    SinewPole pole = {SINEW_POLE_ANGLE, c->pole, c->angle};
    solve_chain(&c->bones, (SinewChain){.goals = &goal, .goal_count = 1, .pole = pole}, NULL);
    compare(c);
}

static void check_rest_angle(Case *c) {
    float angle;
    assert_true(sinew_pole_angle(c->bones.joints, 3, c->pole, &angle, NULL));
    assert_near(remainder(angle - c->rest_angle, 360), 0, 0.05);
    Bones rest = c->bones;
    SinewLimbGoal goal = limb_goal(tip_of(&rest), c->pole);
    goal.pole = (SinewPole){SINEW_POLE_ANGLE, c->pole, angle};
    solve_limb(limb_of(&c->bones), goal);
    assert_below(gap_between(&rest, &c->bones), 1e-4);
}

TEST(a_limb_matches_blender) {
    for_each_case(check_limb);
}

TEST(a_chain_matches_blender) {
    for_each_case(check_chain);
}

TEST(the_rest_angle_matches_blender_and_moves_nothing) {
    for_each_case(check_rest_angle);
}

TEST_MAIN(cmocka_unit_test(a_limb_matches_blender), cmocka_unit_test(a_chain_matches_blender),
          cmocka_unit_test(the_rest_angle_matches_blender_and_moves_nothing))
