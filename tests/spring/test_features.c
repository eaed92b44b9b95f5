/* What each setting of a spring does, and how a wrong one is refused. */
#include "processor/compiled.h"
#include "spring/tail.h"

/* Where the end of the tail comes to rest. */
static Vec3 settled(const char *colliders, const char *keys) {
    Scene scene = spring_scene(tail_skeleton(), colliders, keys);
    run_frames(&scene, 900);
    Vec3 end = scene_position(&scene, "end");
    spring_scene_destroy(&scene);
    return end;
}

TEST(wind_and_force_push_along_the_worlds_axes) {
    Scene scene = spring_scene(bone_skeleton(), "", "'wind': [1, 0, 0]");
    sinew_character_set_root(scene.character, &(SinewPlacement){.rotation = {0, 1, 0, 0}, .scale = 1}, NULL);
    run_frames(&scene, 600);
    /* The pull is 30 times the distance from the goal, and the drag 6 times the wind. */
    assert_near(lean(&scene), -f_atan2(6 * (1 - 30 / 3600.0f), 30 * 0.4f) * SN_DEGREES, 0.05);
    spring_scene_destroy(&scene);
    assert_above(settled("", "'force': [0, 0, 2]").z, 0.2);
}

TEST(shapes_hold_the_tail_out_or_in) {
    static const char push[] = "'force': [9, 0, 0], 'radius': 0.01, 'damping': 0.3";
    assert_above(settled("", push).x, 0.3);
    assert_near(settled("{'type': 'plane', 'offset': [0.1, 0, 0], 'normal': [-2, 0, 0]}", push).x, 0.09,
                1e-3);
    assert_near(settled("{'type': 'box', 'offset': [0.6, 0.5, 0], 'size': [1, 3, 1]}", push).x, 0.09, 1e-3);
    assert_near(
        settled("{'type': 'box', 'size': [3, 0.2, 1], 'rotation': [0, 0, 1, 1], 'inside': true}", push).x,
        0.09, 1e-3);
    assert_near(settled("{'type': 'capsule', 'tail': [0, 2, 0], 'radius': 0.1, 'inside': true}", push).x,
                0.09, 1e-3);
    static const char walls[] =
        "{'type': 'plane', 'name': 'near', 'offset': [0.1, 0, 0], 'normal': [-1, 0, 0]},"
        "{'type': 'plane', 'offset': [0.2, 0, 0], 'normal': [-1, 0, 0]}";
    assert_near(settled(walls, "'force': [9, 0, 0], 'colliders': ['#1']").x, 0.2, 1e-3);
    assert_near(settled(walls, "'force': [9, 0, 0], 'colliders': 'near'").x, 0.1, 1e-3);
    assert_above(settled(walls, "'force': [9, 0, 0], 'iterations': 0").x, 0.3);
    assert_above(settled(walls, "'force': [9, 0, 0], 'colliders': []").x, 0.3);
    static const char own[] =
        "'force': [9, 0, 0], 'colliders': [{'type': 'plane', 'offset': [0.25, 0, 0], 'normal': [-1, 0, 0]}]";
    assert_near(settled(walls, own).x, 0.25, 1e-3);
}

TEST(a_bone_that_starts_within_a_collider_comes_to_rest) {
    Scene scene =
        spring_scene(tail_skeleton(), "{'type': 'sphere', 'offset': [0.05, 0.95, 0], 'radius': 0.1}",
                     "'radius': 0.01, 'gravity_multiply': 1");
    run_frames(&scene, 400);
    Vec3 end = scene_position(&scene, "end");
    run_frames(&scene, 1);
    assert_vec3_near(scene_position(&scene, "end"), end, 1e-4);
    assert_above(v3_distance(scene_position(&scene, "t1"), v3(0.05f, 0.95f, 0)), 0.1095);
    spring_scene_destroy(&scene);
}

TEST(collider_lengths_ignore_rest_scale_and_follow_animated_scale) {
    Transform rest[] = {transform_identity(), transform_identity(), transform_identity()};
    rest[0].scale = v3(0.01f, 0.01f, 0.01f);
    rest[2].translation.y = -40;
    SinewSkeletonDef def = {sizeof def, 3, (int[]){-1, 0, 1}, rest, (const char *[]){"body", "t0", "end"}};
    Scene scene = spring_scene(
        sinew_skeleton_create(&def, NULL),
        "{'type': 'sphere', 'joint': 'body', 'offset': [0.03, -0.2, 0], 'radius': 0.05}", "'radius': 0.01");
    run_frames(&scene, 60);
    assert_near(lean(&scene), -8.73, 0.05);
    scene.input[0].scale = v3(0.03f, 0.03f, 0.03f);
    run_frames(&scene, 300);
    assert_near(lean(&scene), -8.73, 0.05);
    assert_near(v3_length(scene_position(&scene, "end")), 1.2, 1e-4);
    spring_scene_destroy(&scene);
}

TEST(hinges_and_the_rigs_limits_keep_a_bone_in_its_plane) {
    Vec3 end = settled("", "'force': [5, 0, 5], 'hinge': [0, 0, 1], 'angle_limit': 10");
    assert_near(end.z, 0, 1e-5);
    assert_near(end.x, 0.1 * (0.08716 + 0.17365 + 0.25882 + 0.34202 + 0.42262), 1e-4);
    Scene scene = scene_create(
        bone_skeleton(),
        "{'version': 1, 'limits': {'t0': {'type': 'hinge', 'axis': [0, 0, 1], 'min': -3, 'max': 8}},"
        "'sets': [{'name': 'S', 'processors': [{'type': 'spring', 'root': 't0', 'force': [9, 0, 9]}]}]}");
    run_frames(&scene, 100);
    assert_near(lean(&scene), 8, 0.05);
    assert_near(scene_position(&scene, "end").z, 0, 1e-5);
    spring_scene_destroy(&scene);
}

TEST(a_curve_varies_a_setting_along_the_chain) {
    Scene scene = spring_scene(tail_skeleton(), "",
                               "'force': [50, 0, 0], 'angle_limit': 20, 'angle_limit_curve': [0, 1]");
    run_frames(&scene, 300);
    for (int bone = 0; bone < 5; bone++)
        assert_near(degrees_between(scene.pose[1 + bone].rotation, q_identity()), 2.5 * bone, 0.05);
    spring_scene_destroy(&scene);
}

TEST(the_pose_is_the_target_and_its_twist_is_instant) {
    Scene scene = spring_scene(bone_skeleton(), "", "");
    run_frames(&scene, 2);
    scene.input[1].rotation = q_about(v3(0, 1, 0), 1);
    run_frames(&scene, 1);
    assert_quat_near(scene.pose[1].rotation, scene.input[1].rotation, 0.01);
    scene.input[1].rotation = q_about(v3(0, 0, 1), 40 * SN_RADIANS);
    run_frames(&scene, 1);
    assert_below(lean(&scene), 1);
    scene_set(&scene, "spring.weight", 0.5f);
    run_frames(&scene, 1);
    assert_near(lean(&scene), 20.5, 0.5);
    scene_set(&scene, "spring.weight", 1);
    run_frames(&scene, 300);
    assert_near(lean(&scene), 40, 0.05);
    spring_scene_destroy(&scene);
}

TEST(a_pause_holds_the_swing_while_the_body_moves) {
    Scene scene = spring_scene(tail_skeleton(), "", ""), twin = spring_scene(tail_skeleton(), "", "");
    run_swaying(&scene, 10);
    run_swaying(&twin, 10);
    scene_set(&scene, "paused", 1);
    place_root(&scene, 1, 1, 0, 1);
    run_frames(&scene, 30);
    assert_vec3_near(scene_position(&scene, "end"), scene_position(&twin, "end"), 1e-5);
    scene_set(&scene, "paused", 0);
    run_frames(&scene, 10);
    run_frames(&twin, 10);
    assert_vec3_near(scene_position(&scene, "end"), scene_position(&twin, "end"), 1e-4);
    spring_scene_destroy(&scene);
    spring_scene_destroy(&twin);
}

TEST(a_broken_or_collapsed_pose_leaves_no_trace) {
    static const float bad[] = {NAN, INFINITY, 0};
    for (int i = 0; i < 2 * SN_COUNT(bad); i++) {
        Scene scene = spring_scene(tail_skeleton(), "",
                                   i % 2 ? "'integrator': 'vrm', 'elasticity': 1" : "'center': 'body'");
        run_swaying(&scene, 10);
        scene.input[0].scale = v3(bad[i / 2], bad[i / 2], bad[i / 2]);
        SinewJob job = {sizeof job, scene.character, 1.0f / 60, .input = scene.input, .pose = scene.pose};
        for (int frame = 0; frame < 2; frame++)
            assert_int_equal(sinew_update(&scene.frame, &job, 1, NULL), bad[i / 2] == 0);
        scene.input[0].scale = v3(1, 1, 1);
        run_frames(&scene, 900);
        assert_vec3_near(scene_position(&scene, "end"), v3(0, 0.5f, 0), 1e-3);
        spring_scene_destroy(&scene);
    }
}

static const TestJoint fork_joints[] = {{"body", -1},
                                        {"t0", 0, {0, 1, 0}},
                                        {"short", 1, {0.1f, -0.1f, 0}},
                                        {"short_end", 2, {0, -0.1f, 0}},
                                        {"long", 1, {0, -0.1f, 0}},
                                        {"mid", 4, {0, -0.1f, 0}},
                                        {"end", 5, {0, -0.1f, 0}}};

TEST(root_tip_exclude_and_extend_choose_what_swings) {
    static const struct {
        const char *keys, *swings;
    } cases[] = {{"", "0110110"},
                 {"'extend': 0.1", "0111111"},
                 {"'tip': 'mid'", "0100100"},
                 {"'exclude': ['short', 'mid']", "0100100"},
                 {"'exclude': 'long', 'extend': 0.1", "0111000"}};
    for (int i = 0; i < SN_COUNT(cases); i++) {
        char keys[200];
        snprintf(keys, sizeof keys, "'force': [0, 0, 1], %s", cases[i].keys);
        Scene scene = spring_scene(test_skeleton(fork_joints, SN_COUNT(fork_joints)), "", keys);
        run_frames(&scene, 60);
        for (int joint = 0; joint < SN_COUNT(fork_joints); joint++)
            assert_int_equal(degrees_between(scene.pose[joint].rotation, q_identity()) > 0.1f,
                             cases[i].swings[joint] == '1');
        spring_scene_destroy(&scene);
    }
}

/* A knee comes forward between two strips of a skirt, touching neither. Returns how far they give way. */
static float skirt_gives(const char *links) {
    static const TestJoint joints[] = {
        {"hips", -1},           {"a", 0, {-0.1f, 1, 0}},     {"a_end", 1, {0, -0.3f, 0}},
        {"b", 0, {0.1f, 1, 0}}, {"b_end", 3, {0, -0.3f, 0}}, {"knee", 0, {0, 0.7f, -0.2f}}};
    char text[500];
    snprintf(text, sizeof text,
             "{'version': 1, 'colliders': [{'type': 'capsule', 'joint': 'knee', 'tail': [0, 0.2, -0.1], "
             "'radius': 0.06}],"
             "'sets': [{'name': 'S', 'processors': [{'type': 'spring', 'preset': 'cloth', 'links': '%s',"
             "'chains': [{'root': 'a'}, {'root': 'b'}]}]}]}",
             links);
    Scene scene = scene_create(test_skeleton(joints, SN_COUNT(joints)), text);
    for (int frame = 0; frame < 200; frame++) {
        scene.input[5].translation.z = f_min(-0.2f + 0.01f * (float)frame, 0.05f);
        run_frames(&scene, 1);
    }
    float gives = f_min(scene_position(&scene, "a_end").z, scene_position(&scene, "b_end").z);
    scene_set(&scene, "spring.a.gravity_multiply", 0);
    scene_set(&scene, "spring.b.elasticity", 1);
    assert_near(scene_get(&scene, "spring.a.elasticity"), 120, 0);
    spring_scene_destroy(&scene);
    return gives;
}

TEST(links_keep_a_leg_inside_a_skirt) {
    assert_near(skirt_gives("none"), 0, 1e-5);
    assert_above(skirt_gives("open"), 0.1);
}

/* A floor at 0.45 with a step up to 0.6 from x = 1 on, and a thin wall at x = -0.5. */
static SinewMesh *stair_mesh(void) {
    static const float outline[][2] = {{-0.5f, 9}, {-0.5f, 0.45f}, {1, 0.45f}, {1, 0.6f}, {9, 0.6f}};
    Vec3 corners[24];
    for (int i = 0; i < 24; i++) {
        static const int far[] = {0, 0, 1, 0, 1, 1}, left[] = {0, 1, 1, 0, 1, 0};
        const float *point = outline[i / 6 + far[i % 6]];
        corners[i] = v3(point[0], point[1], left[i % 6] ? 5 : -5);
    }
    return sinew_mesh_create(&(SinewMeshDef){sizeof(SinewMeshDef), 24, corners, 8}, NULL);
}

TEST(a_dragged_tail_stays_out_of_stairs_and_walls) {
    SinewMesh *mesh = stair_mesh();
    for (int rays_only = 0; rays_only < 2; rays_only++) {
        SinewGround ground = *sinew_mesh_ground(mesh);
        ground.nearest = rays_only ? NULL : ground.nearest;
        Scene scene =
            spring_scene(tail_skeleton(), "", "'ground': 'mesh', 'radius': 0.02, 'gravity_multiply': 1");
        scene.frame.ground = &ground;
        for (int frame = 0; frame < 480; frame++) {
            float x = frame < 200 ? 0.01f * (float)frame : f_max(2 - 0.03f * (float)(frame - 200), -0.4f);
            place_root(&scene, x, frame < 200 ? 0 : -0.1 * f_saturate((float)(frame - 200) / 50), 0, 1);
            if (frame == 300)
                sinew_character_set(scene.character, scene_find(&scene, SINEW_SETTING, "force"),
                                    (float[]){-200, 0, 0}, 3, NULL);
            run_frames(&scene, 1);
            SinewPlacement root = sinew_character_root(scene.character);
            for (int joint = 1; joint <= 6; joint++) {
                SinewPoint at = placement_to_world(&root, scene.matrices[joint].origin);
                double clear = fmin(fmin(at.y - 0.45, at.x + 0.5), fmax(at.y - 0.6, 1 - at.x));
                assert_above(clear, rays_only ? -1e-3 : 0.01);
            }
        }
        spring_scene_destroy(&scene);
    }
    sinew_mesh_destroy(mesh);
}

TEST(without_a_ground_the_floor_is_at_the_root) {
    Scene scene = spring_scene(bone_skeleton(), "", "'ground': 'mesh', 'radius': 0.02");
    scene.input[1].translation.y = 0.22f;
    place_root(&scene, 5, 5, 5, 2);
    run_frames(&scene, 30);
    assert_near(scene_position(&scene, "end").y, 0.02, 1e-4);
    spring_scene_destroy(&scene);
}

static void count_line(void *context, const SinewPoint *from, const SinewPoint *to, SinewLineKind kind) {
    assert_true(point_finite(*from));
    ((int *)context)[kind]++;
    /* A cone of 60 degrees round a bone of 0.4 that hangs from the origin. */
    if (kind == SINEW_LINE_LIMIT)
        assert_near(to->y, -0.4 * 0.8660254, 1e-5);
}

TEST(bones_limits_and_colliders_are_drawn) {
    Scene scene =
        spring_scene(bone_skeleton(), "{'type': 'box', 'offset': [1, 0, 0], 'size': [0.1, 0.1, 0.1]}",
                     "'angle_limit': 60");
    run_swaying(&scene, 30);
    place_root(&scene, 0, 0, 0, 1);
    int counts[SINEW_LINE_GATE + 1] = {0};
    sinew_character_draw(scene.character, scene.matrices, -1, count_line, counts);
    assert_int_equal(counts[SINEW_LINE_BONE], 1);
    assert_int_equal(counts[SINEW_LINE_COLLIDER], 12);
    assert_above(counts[SINEW_LINE_LIMIT], 8);
    spring_scene_destroy(&scene);
}

TEST(a_wrong_spring_is_refused_with_its_cause) {
    static const char *const cases[][3] = {
        {"", "", "\"root\" is missing"},
        {"", "'root': 'end'", "\"end\" has no joint below it"},
        {"", "'root': 't3', 'tip': 't1'", "swap them"},
        {"", "'root': 't0', 'exclude': 't0'", "is excluded"},
        {"", "'joints': ['t0', 'ball']", "\"ball\" is not below \"t0\""},
        {"", "'chains': [{'root': 't0'},\n{'root': 't2'}]", "test.json, line 2"},
        {"", "'chains': [{'root': 't0'}, {'root': 't2'}]", "is in two chains"},
        {"", "'root': 't0', 'colliders': [0]", "a name in quotes"},
        {"", "'chains': []", "is empty"},
        {"", "'root': 't0', 'links': 'ring'", "two or more"},
        {"{'type': 'sphere', 'name': 'skull'}", "'root': 't0', 'colliders': 'skul'",
         "did you mean \"skull\""},
        {"{'type': 'sphere', 'joint': 'bal'}", "'root': 't0'", "did you mean \"ball\""},
        {"{'type': 'sphere', 'tail': [0, 1, 0]}", "'root': 't0'", "only a capsule"},
        {"{'type': 'box'}", "'root': 't0'", "needs a \"size\""},
        {"{'type': 'sphere', 'radius': -1}", "'root': 't0'", "radius must be"}};
    SinewSkeleton *skeleton = tail_skeleton();
    for (int i = 0; i < SN_COUNT(cases); i++) {
        char text[400];
        SinewError error;
        snprintf(text, sizeof text,
                 "{'version': 1, 'colliders': [%s], 'sets': [{'name': 'S', 'processors': [{'type': 'spring', "
                 "%s}]}]}",
                 cases[i][0], cases[i][1]);
        assert_null(test_rig(skeleton, text, &error));
        assert_contains(error.message, cases[i][2]);
    }
    sinew_skeleton_destroy(skeleton);
}

TEST(reading_a_vrm_survives_every_failed_allocation) {
    static const char json[] = "{\"nodes\": [{}, {}, {}, {}, {}, {}, {}, {}], \"extensions\": {\"VRM\": "
                               "{\"humanoid\": {\"humanBones\": [{\"bone\": "
                               "\"hips\", \"node\": 0}]}, \"secondaryAnimation\": {\"colliderGroups\": "
                               "[{\"node\": 7, \"colliders\": [{}]}], "
                               "\"boneGroups\": [{\"bones\": [1], \"colliderGroups\": [0]}]}}}}";
    SinewSkeleton *skeleton = tail_skeleton();
    bool made = false;
    for (int fail_at = 1; !made; fail_at++) {
        CountingAllocator allocator;
        counting_allocator_init(&allocator);
        allocator.fail_at = fail_at;
        SinewError error;
        SinewBuilder *builder = sinew_builder_create(&allocator.hooks, &error);
        bool read =
            builder && sinew_builder_read_vrm(builder, skeleton, json, sizeof json - 1, "a.vrm", &error);
        SinewRig *rig = read ? sinew_rig_create(builder, skeleton, &error) : NULL;
        made = rig != NULL;
        if (made)
            assert_int_equal(rig->processors[0].writes.count, 6);
        else
            assert_int_equal(error.status, SINEW_ERROR_MEMORY);
        sinew_rig_destroy(rig);
        sinew_builder_destroy(builder);
        assert_int_equal(allocator.live, 0);
    }
    sinew_skeleton_destroy(skeleton);
}

TEST_MAIN(cmocka_unit_test(wind_and_force_push_along_the_worlds_axes),
          cmocka_unit_test(shapes_hold_the_tail_out_or_in),
          cmocka_unit_test(a_bone_that_starts_within_a_collider_comes_to_rest),
          cmocka_unit_test(collider_lengths_ignore_rest_scale_and_follow_animated_scale),
          cmocka_unit_test(hinges_and_the_rigs_limits_keep_a_bone_in_its_plane),
          cmocka_unit_test(a_curve_varies_a_setting_along_the_chain),
          cmocka_unit_test(the_pose_is_the_target_and_its_twist_is_instant),
          cmocka_unit_test(a_pause_holds_the_swing_while_the_body_moves),
          cmocka_unit_test(a_broken_or_collapsed_pose_leaves_no_trace),
          cmocka_unit_test(root_tip_exclude_and_extend_choose_what_swings),
          cmocka_unit_test(links_keep_a_leg_inside_a_skirt),
          cmocka_unit_test(a_dragged_tail_stays_out_of_stairs_and_walls),
          cmocka_unit_test(without_a_ground_the_floor_is_at_the_root),
          cmocka_unit_test(bones_limits_and_colliders_are_drawn),
          cmocka_unit_test(a_wrong_spring_is_refused_with_its_cause),
          cmocka_unit_test(reading_a_vrm_survives_every_failed_allocation))
