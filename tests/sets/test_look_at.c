#include "sets/figure.h"

#define LOOK(settings) ONE("{'type': 'look_at', 'tip': 'head', 'target': 't', " settings "}")
#define FRAME (1.0f / 60)

static Vec3 gaze(const Scene *scene) {
    return carried_direction(scene, "head", v3(0, 0, 1));
}

static float yaw(const Scene *scene) {
    return f_atan2(gaze(scene).x, gaze(scene).z) * SN_DEGREES;
}

static float roll(const Scene *scene) {
    return f_abs(carried_direction(scene, "head", v3(1, 0, 0)).y) * SN_DEGREES;
}

static void look_towards(Scene *scene, float degrees) {
    scene_set_target(scene, "t", v3(f_sin(degrees * SN_RADIANS), 1.6f, f_cos(degrees * SN_RADIANS)));
    scene_update(scene, FRAME);
}

TEST(it_keeps_its_limits_and_its_speed_whatever_the_bone_axes) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        Scene scene = scene_create(figure_with(seed, v3(1, 1, 1)),
                                   seed % 2 ? LOOK("'max_yaw': 60, 'max_speed': 180")
                                            : LOOK("'max_yaw': 60, 'max_speed': 180, 'root': 'spine'"));
        look_towards(&scene, 45);
        assert_near(yaw(&scene), 3, 0.01);
        run_for(&scene, 1, 60);
        assert_near(yaw(&scene), 45, 0.01);
        look_towards(&scene, 90);
        run_for(&scene, 1, 60);
        assert_near(yaw(&scene), 60, 0.01);
        float least = 0;
        for (int frame = 0; frame < 480; frame++) {
            float before = yaw(&scene);
            look_towards(&scene, 90 + 1.5f * (float)frame);
            assert_between(yaw(&scene), -60.01, 60.01);
            assert_near(yaw(&scene), before, 3.001);
            assert_below(roll(&scene), 0.01);
            least = f_min(least, yaw(&scene));
        }
        assert_near(least, -60, 0.01);
        figure_destroy(&scene);
    }
}

TEST(a_target_dithering_behind_never_changes_the_shoulder) {
    const char *rigs[] = {LOOK("'max_yaw': 60, 'max_speed': 180"), LOOK("'max_yaw': 60")};
    for (int i = 0; i < 4; i++) {
        Scene scene = figure_scene(rigs[i % 2]);
        float side = i < 2 ? 1 : -1;
        for (int frame = 0; frame < 200; frame++) {
            look_towards(&scene, side * (frame % 2 ? 181 : 179));
            assert_above(yaw(&scene) * side, 2.9);
        }
        assert_near(yaw(&scene), 60 * side, 0.01);
        figure_destroy(&scene);
    }
}

TEST(with_no_speed_cap_it_still_never_snaps_behind_or_overhead) {
    Scene scene = figure_scene(LOOK("'root': 'spine'"));
    for (int lap = 0; lap < 2; lap++) {
        for (int frame = 0; frame <= 720; frame++) {
            float angle = 0.5f * (float)frame * SN_RADIANS;
            Quat before = m_rotation(&scene.matrices[4]);
            scene_set_target(
                &scene, "t",
                v3(lap ? 0.02f : 3 * f_sin(angle), 1.6f + (lap ? 3 * f_sin(angle) : 0), 3 * f_cos(angle)));
            scene_update(&scene, FRAME);
            if (frame > 0)
                assert_quat_near(m_rotation(&scene.matrices[4]), before, lap ? 12 : 6.1);
        }
    }
    figure_destroy(&scene);
}

TEST(it_hits_near_targets_under_mirrors_and_uneven_scale) {
    const Vec3 scales[] = {{1, 1, 1}, {-1, 1, 1}, {1.3f, 0.9f, 1.1f}, {0.01f, 0.01f, 0.01f}};
    Random random = {7};
    for (int i = 0; i < 40; i++) {
        Scene scene = scene_create(figure_with((uint64_t)i, scales[i % 4]), LOOK("'root': 'spine'"));
        scene.input[3].rotation = q_mul(scene.input[3].rotation, q_about(random_direction(&random), 0.3f));
        Vec3 target = v3_add(
            v3(0, 1, 0), v3_scale(v3_add(v3(0, 0.6f, 0.8f), random_vector(&random, 0.35f)), scales[i % 4].y));
        scene_set_target(&scene, "t", target);
        scene_update(&scene, FRAME);
        assert_below(v3_angle(gaze(&scene), v3_sub(target, scene_position(&scene, "head"))) * SN_DEGREES,
                     0.05);
        assert_below(v3_angle(carried_direction(&scene, "left_eye", v3(0, 0, 1)),
                              v3_sub(target, scene_position(&scene, "left_eye"))) *
                         SN_DEGREES,
                     0.05);
        figure_destroy(&scene);
    }
}

TEST(joints_share_the_turn_and_weight_blends_it) {
    Scene scene = figure_scene(LOOK("'root': 'chest', 'share': 1, 'overrides': {'neck': {'share': 0}}"));
    look_towards(&scene, 60);
    assert_quat_near(scene.pose[2].rotation, q_about(v3(0, 1, 0), 30 * SN_RADIANS), 0.01);
    assert_quat_near(scene.pose[3].rotation, q_identity(), 0.01);
    scene_set(&scene, "A.weight", 0.5f);
    look_towards(&scene, 60);
    assert_near(yaw(&scene), 30, 0.01);
    scene_set_target(&scene, "t", v3(0, 1.6f, 0));
    scene_update(&scene, FRAME);
    assert_true(v3_finite(gaze(&scene)));
    figure_destroy(&scene);
}

TEST(eyes_go_on_where_the_head_stops) {
    Scene scene = figure_scene(LOOK("'max_yaw': 20, 'eye_limit': 15"));
    look_towards(&scene, 80);
    assert_near(v3_angle(carried_direction(&scene, "left_eye", v3(0, 0, 1)), gaze(&scene)) * SN_DEGREES, 15,
                0.01);
    figure_destroy(&scene);
    assert_contains(figure_refusal(LOOK("'root': 'left_hand'")), "\"head\" is not below \"left_hand\"");
    assert_contains(figure_refusal(LOOK("'eyes': 'neck'")), "\"neck\" is not below \"head\"");
}

TEST_MAIN(cmocka_unit_test(it_keeps_its_limits_and_its_speed_whatever_the_bone_axes),
          cmocka_unit_test(a_target_dithering_behind_never_changes_the_shoulder),
          cmocka_unit_test(with_no_speed_cap_it_still_never_snaps_behind_or_overhead),
          cmocka_unit_test(it_hits_near_targets_under_mirrors_and_uneven_scale),
          cmocka_unit_test(joints_share_the_turn_and_weight_blends_it),
          cmocka_unit_test(eyes_go_on_where_the_head_stops))
