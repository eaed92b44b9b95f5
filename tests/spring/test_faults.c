/* Frame rate, scale, starts and teleports, and missed collisions. */
#include "processor/compiled.h"
#include "spring/tail.h"

#include <stdlib.h>

#define SAMPLES 19

static void sway_at(int rate, const char *keys, double away, Vec3 tips[SAMPLES]) {
    Scene scene = spring_scene(tail_skeleton(), "", keys);
    for (int frame = 0; frame <= 3 * rate; frame++) {
        place_root(&scene, away + sway((double)frame / rate), 0, away, 1);
        scene_update(&scene, frame ? 1.0f / (float)rate : 0);
        if (frame % (rate / 6) == 0)
            tips[frame / (rate / 6)] = scene_position(&scene, "end");
        assert_near(v3_distance(scene_position(&scene, "t4"), scene_position(&scene, "end")), 0.1, 1e-5);
    }
    spring_scene_destroy(&scene);
}

TEST(every_frame_rate_gives_the_same_swing) {
    static const char *const kinds[] = {"", "'integrator': 'vrm', 'elasticity': 1, 'damping': 0.4",
                                        "'preset': 'hair'"};
    for (int kind = 0; kind < SN_COUNT(kinds); kind++) {
        Vec3 expected[SAMPLES], tips[SAMPLES];
        sway_at(60, kinds[kind], 0, expected);
        assert_above(f_abs(expected[2].x) + f_abs(expected[3].x), 0.02);
        static const int rates[] = {30, 144, 240};
        for (int i = 0; i < SN_COUNT(rates); i++) {
            sway_at(rates[i], kinds[kind], 0, tips);
            for (int sample = 0; sample < SAMPLES; sample++)
                assert_vec3_near(tips[sample], expected[sample], 0.005);
        }
    }
}

TEST(frames_between_steps_move_smoothly) {
    Scene scene = spring_scene(tail_skeleton(), "", "");
    Vec3 last = v3_zero(), last_move = v3_zero();
    for (int frame = 0; frame < 480; frame++) {
        place_root(&scene, sway(frame / 240.0), 0, 0, 1);
        scene_update(&scene, frame ? 1.0f / 240 : 0);
        Vec3 tip = scene_position(&scene, "end"), move = v3_sub(tip, last);
        if (frame > 60) /* a held or a jumping frame would differ by about 5 mm */
            assert_below(v3_distance(move, last_move), 0.001);
        last = tip;
        last_move = move;
    }
    spring_scene_destroy(&scene);
}

TEST(an_animated_pose_is_followed_alike_at_any_rate) {
    Vec3 tips[2];
    for (int i = 0, rate = 30; i < 2; i++, rate *= 2) {
        Scene scene = spring_scene(tail_skeleton(), "", "");
        for (int frame = 0; frame <= rate / 2; frame++) {
            scene.input[1].rotation = q_about(v3(0, 0, 1), 2.0f * (float)frame / (float)rate);
            scene_update(&scene, 1.0f / (float)rate);
        }
        tips[i] = scene_position(&scene, "end");
        spring_scene_destroy(&scene);
    }
    assert_above(v3_distance(tips[0], v3(0, 0.5f, 0)), 0.02);
    assert_vec3_near(tips[0], tips[1], 1e-4);
}

TEST(a_zero_step_changes_no_state) {
    Scene scene = spring_scene(tail_skeleton(), "", "'turbulence': 1");
    run_swaying(&scene, 20);
    scene_update(&scene, 0.007f);
    size_t size = scene.rig->character_size;
    void *before = memcpy(malloc(size), scene.character, size);
    Vec3 tip = scene_position(&scene, "end");
    scene_update(&scene, 0);
    assert_memory_equal(before, scene.character, size);
    assert_vec3_near(scene_position(&scene, "end"), tip, 1e-6);
    free(before);
    spring_scene_destroy(&scene);
}

static SinewPoint world_tip(const Scene *scene) {
    SinewPlacement root = sinew_character_root(scene->character);
    return placement_to_world(&root, scene_position(scene, "end"));
}

static void count_queries(void *context, const SinewRay *rays, SinewHit *hits, int count) {
    (void)rays;
    *(int *)context += count;
    for (int i = 0; i < count; i++)
        hits[i].distance = -1;
}

TEST(a_long_frame_does_bounded_work_and_gives_no_kick) {
    int queries = 0;
    Scene scene = spring_scene(tail_skeleton(), "", "'ground': 'mesh'");
    scene.frame.ground = &(SinewGround){sizeof(SinewGround), &queries, count_queries};
    float peak = 0;
    scene_update(&scene, 0);
    for (int frame = 1; frame <= 180; frame++) {
        SinewPoint before = world_tip(&scene);
        place_root(&scene, sway(frame / 60.0), 0, 0, 1);
        queries = 0;
        scene_update(&scene, FRAME);
        peak = f_max(peak, v3_length(point_sub(world_tip(&scene), before)));
    }
    int in_a_step = queries;
    queries = 0;
    place_root(&scene, 2, 0, 0, 1);
    scene_update(&scene, 5);
    assert_between(queries, 1, 16 * in_a_step);
    SinewPoint before = world_tip(&scene);
    scene_update(&scene, FRAME);
    assert_below(v3_length(point_sub(world_tip(&scene), before)), peak);
    scene_update(&scene, 1e30f);
    assert_true(v3_finite(scene_position(&scene, "end")));
    spring_scene_destroy(&scene);
}

TEST(a_scaled_character_swings_the_same) {
    static const char ball[] = "{'type': 'sphere', 'offset': [0.12, 0.8, 0], 'radius': 0.05}";
    static const char keys[] = "'gravity_multiply': 0.2, 'radius': 0.01";
    static const float scales[] = {0.01f, 0.2f, 8, 100};
    for (int i = 0; i < SN_COUNT(scales); i++) {
        Scene scenes[] = {spring_scene(tail_skeleton(), ball, keys),
                          spring_scene(tail_skeleton(), ball, keys), spring_scene(tail_skeleton(), "", keys)};
        float deflection = 0;
        for (int frame = 0; frame <= 180; frame++) {
            for (int k = 0; k < 3; k++) {
                float scale = k == 1 ? scales[i] : 1;
                place_root(&scenes[k], scale * sway(frame / 60.0), 0, 0, scale);
                scene_update(&scenes[k], FRAME);
            }
            for (int joint = 1; joint <= 5; joint++)
                assert_quat_near(scenes[1].pose[joint].rotation, scenes[0].pose[joint].rotation, 0.5);
            deflection = f_max(deflection, f_abs(lean(&scenes[0]) - lean(&scenes[2])));
        }
        assert_above(deflection, 3);
        for (int k = 0; k < 3; k++)
            spring_scene_destroy(&scenes[k]);
    }
}

TEST(a_start_gives_no_kick) {
    static const char *const colliders[] = {"",
                                            "{'type': 'sphere', 'offset': [0.03, 0.7, 0], 'radius': 0.05}"};
    for (int i = 0; i < 2; i++) {
        Scene scene =
            spring_scene(tail_skeleton(), colliders[i], i ? "'warm_up': 4" : "'gravity_multiply': 1");
        run_swaying(&scene, 20);
        scene_set(&scene, "reset", 1);
        place_root(&scene, 3, 2, 1, 1);
        scene_update(&scene, FRAME);
        scene_set(&scene, "reset", 0);
        Vec3 tip = scene_position(&scene, "end");
        scene_update(&scene, FRAME);
        assert_vec3_near(scene_position(&scene, "end"), tip, 1e-4);
        spring_scene_destroy(&scene);
    }
}

TEST(a_teleport_changes_no_rotation) {
    for (int told = 0; told < 2; told++) {
        Scene stays = spring_scene(tail_skeleton(), "", ""), jumps = spring_scene(tail_skeleton(), "", "");
        run_swaying(&stays, 20);
        run_swaying(&jumps, 20);
        SinewPlacement far = {{100, 0, 0}, {0, 1, 0, 0}, 1};
        assert_true(
            (told ? sinew_character_teleport : sinew_character_set_root)(jumps.character, &far, NULL));
        for (int frame = 0; frame < 30; frame++) {
            scene_update(&stays, FRAME);
            scene_update(&jumps, FRAME);
            for (int joint = 1; joint <= 5; joint++)
                assert_quat_near(jumps.pose[joint].rotation, stays.pose[joint].rotation, 0.05);
        }
        spring_scene_destroy(&stays);
        spring_scene_destroy(&jumps);
    }
}

TEST(the_centers_travel_causes_no_swing) {
    static const char *const keys[] = {"'center_weight': 1", "'center': 'body'",
                                       "'center': 'body', 'integrator': 'vrm'", "'center_weight': 0.5"};
    for (int i = 0; i < 2 * SN_COUNT(keys); i++) {
        Scene scene = spring_scene(tail_skeleton(), "", keys[i / 2]);
        float step = i % 2 ? 1.0f / 144 : FRAME, most = 0;
        for (int frame = 0; frame < 120; frame++) {
            place_root(&scene, 10.0 * frame * step, 0, 0, 1);
            scene_update(&scene, step);
            most = f_max(most, f_abs(lean(&scene)));
        }
        assert_between(most, i / 2 == 3 ? 30 : 0, i / 2 == 3 ? 180 : 0.05);
        spring_scene_destroy(&scene);
    }
}

TEST(far_from_the_origin_is_the_same) {
    Vec3 expected[SAMPLES], tips[SAMPLES];
    sway_at(60, "", 0, expected);
    sway_at(60, "", 10000, tips);
    for (int sample = 0; sample < SAMPLES; sample++)
        assert_vec3_near(tips[sample], expected[sample], 1e-4);
}

static const char ball_beside[] =
    "{'type': 'sphere', 'joint': 'ball', 'offset': [0.03, -0.2, 0], 'radius': 0.05}";

static void assert_rests(Scene *scene) {
    for (int frame = 0; frame < 60; frame++) {
        Vec3 tip = scene_position(scene, "end");
        scene_update(scene, FRAME);
        assert_vec3_near(scene_position(scene, "end"), tip, 1e-4);
    }
}

TEST(the_middle_of_a_bone_collides_and_rests) {
    Scene scene = spring_scene(bone_skeleton(), ball_beside, "'radius': 0.01");
    run_frames(&scene, 1);
    assert_rests(&scene);
    assert_between(lean(&scene), -8.8, -8.7);
    spring_scene_destroy(&scene);
}

TEST(a_fast_collider_still_hits) {
    static const char *const shapes[] = {
        "{'type': 'sphere', 'joint': 'ball', 'offset': [0, -0.2, 0], 'radius': 0.05}",
        "{'type': 'capsule', 'joint': 'ball', 'offset': [0, -0.2, -1], 'tail': [0, -0.2, 1], 'radius': 0.02}",
        "{'type': 'box', 'joint': 'ball', 'offset': [0, -0.2, 0], 'size': [0.04, 0.1, 0.3]}"};
    static const int rates[] = {30, 60, 144};
    for (int i = 0; i < 90; i++) {
        Scene scene = spring_scene(bone_skeleton(), shapes[i % 3], "'radius': 0.01");
        float step = 1.0f / (float)rates[i / 3 % 3], least = 0, start = 1 + (float)i / 540;
        for (int frame = 0; (float)frame * step < 0.25f; frame++) {
            scene.input[3].translation.x = start - 10 * (float)frame * step;
            scene_update(&scene, step);
            if (least > -20)
                assert_below(lean(&scene), 0.05);
            least = f_min(least, lean(&scene));
        }
        assert_below(least, -20);
        spring_scene_destroy(&scene);
    }
}

TEST(the_limit_wins_over_a_collider_without_flicker) {
    Scene scene = spring_scene(bone_skeleton(), ball_beside, "'radius': 0.01, 'angle_limit': 10");
    run_frames(&scene, 1);
    assert_rests(&scene);
    assert_near(lean(&scene), -5, 0.05);
    spring_scene_destroy(&scene);
}

TEST_MAIN(cmocka_unit_test(every_frame_rate_gives_the_same_swing),
          cmocka_unit_test(frames_between_steps_move_smoothly),
          cmocka_unit_test(an_animated_pose_is_followed_alike_at_any_rate),
          cmocka_unit_test(a_zero_step_changes_no_state),
          cmocka_unit_test(a_long_frame_does_bounded_work_and_gives_no_kick),
          cmocka_unit_test(a_scaled_character_swings_the_same), cmocka_unit_test(a_start_gives_no_kick),
          cmocka_unit_test(a_teleport_changes_no_rotation),
          cmocka_unit_test(the_centers_travel_causes_no_swing),
          cmocka_unit_test(far_from_the_origin_is_the_same),
          cmocka_unit_test(the_middle_of_a_bone_collides_and_rests),
          cmocka_unit_test(a_fast_collider_still_hits),
          cmocka_unit_test(the_limit_wins_over_a_collider_without_flicker))
