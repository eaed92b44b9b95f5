#include "support/check.h"

#include <sinew/pose.h>

static SinewSkeleton *create(const int parents[3], const char *const names[3], SinewError *error) {
    Transform rest[3] = {transform_identity(), transform_identity(), transform_identity()};
    for (int joint = 0; joint < 3; joint++)
        rest[joint].translation.y = 1;
    SinewSkeletonDef def = {
        .size = sizeof def, .joint_count = 3, .parents = parents, .rest = rest, .names = names};
    return sinew_skeleton_create(&def, error);
}

TEST(children_may_come_before_their_parents) {
    SinewSkeleton *skeleton = create((int[]){1, 2, -1}, NULL, NULL);
    Matrix matrices[3];
    sinew_pose_matrices(skeleton, sinew_skeleton_rest(skeleton), matrices);
    assert_vec3_near(matrices[0].origin, v3(0, 3, 0), 0);
    sinew_skeleton_destroy(skeleton);
}

TEST(a_loop_of_parents_is_refused) {
    SinewError error;
    assert_null(create((int[]){-1, 2, 1}, NULL, &error));
    assert_contains(error.message, "loop");
}

TEST(joints_are_found_by_name_or_number) {
    SinewError error;
    SinewSkeleton *skeleton = create((int[]){-1, 0, 0}, (const char *[]){"pelvis", "foot", "foot"}, NULL);
    assert_int_equal(sinew_skeleton_find(skeleton, "pelvis", NULL), 0);
    assert_int_equal(sinew_skeleton_find(skeleton, "#2", NULL), 2);
    assert_int_equal(sinew_skeleton_find(skeleton, "foot", &error), -1);
    assert_contains(error.message, "\"#1\" or \"#2\"");
    assert_int_equal(sinew_skeleton_find(skeleton, "pelvs", &error), -1);
    assert_contains(error.message, "did you mean \"pelvis\"");
    sinew_skeleton_destroy(skeleton);
}

TEST_MAIN(cmocka_unit_test(children_may_come_before_their_parents),
          cmocka_unit_test(a_loop_of_parents_is_refused),
          cmocka_unit_test(joints_are_found_by_name_or_number))
