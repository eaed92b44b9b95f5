/* What a game takes from a loaded model: its skin, its own rig and its facing. */
#include "support/scene.h"

#include <sinew/io.h>

TEST(a_skin_undoes_the_pose_that_it_was_bound_in) {
    SinewError error;
    SinewModel *model = sinew_model_load(SOURCE_DIR "/examples/mannequin.glb", NULL, &error);
    assert_done(model, &error);
    SinewSkeleton *skeleton = sinew_model_create_skeleton(model, &error);
    int joints[17];
    Matrix inverse_binds[17], rest[18];
    assert_int_equal(sinew_model_skin(model, 0, joints, inverse_binds, 2, &error), 17);
    assert_int_equal(sinew_model_skin(model, 0, joints, inverse_binds, 17, &error), 17);
    sinew_pose_matrices(skeleton, sinew_skeleton_rest(skeleton), rest);
    for (int i = 0; i < 17; i++)
        assert_vec3_near(m_point(&inverse_binds[i], rest[joints[i]].origin), v3_zero(), 1e-6);
    assert_int_equal(sinew_model_skin(model, 1, NULL, NULL, 0, &error), -1);
    assert_contains(error.message, "there is no skin 1; it has 1");
    sinew_skeleton_destroy(skeleton);
    sinew_model_destroy(model);
}

TEST(an_avatar_gives_its_rig_and_the_rig_its_facing) {
    SinewError error;
    SinewModel *model = sinew_model_load(shared_path("assets/vrm/godette.vrm"), NULL, &error);
    assert_done(model, &error);
    SinewSkeleton *skeleton = sinew_model_create_skeleton(model, &error);
    SinewBuilder *builder = sinew_builder_create(NULL, &error);
    assert_done(sinew_model_add_rig(model, skeleton, builder, &error), &error);
    SinewRig *rig = sinew_rig_create(builder, skeleton, &error);
    assert_done(rig, &error);
    assert_int_equal(sinew_rig_find(rig, SINEW_SET, "VRM", NULL), 0);
    assert_above(sinew_rig_count(rig, SINEW_PROCESSOR), 1);
    assert_vec3_near(sinew_rig_forward(rig), v3(0, 0, -1), 1e-6);
    assert_vec3_near(q_rotate(sinew_rig_heading(rig, v3(3, 7, 0)), v3(0, 0, -1)), v3(1, 0, 0), 1e-6);
    assert_vec3_near(q_rotate(sinew_rig_heading(rig, v3(0, 0, 1)), v3(0, 1, -1)), v3(0, 1, 1), 1e-6);
    sinew_rig_destroy(rig);
    sinew_builder_destroy(builder);
    sinew_skeleton_destroy(skeleton);
    sinew_model_destroy(model);
}

TEST_MAIN(cmocka_unit_test(a_skin_undoes_the_pose_that_it_was_bound_in),
          cmocka_unit_test(an_avatar_gives_its_rig_and_the_rig_its_facing))
