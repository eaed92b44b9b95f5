#include "math/placement.h"
#include "sets/figure.h"

#define FRAME (1.0f / 60)
#define LEGS                                                                                            \
    "'legs': [{'name': 'left', 'root': 'hip_l', 'tip': 'ankle_l'}, {'name': 'right', 'root': 'hip_r', " \
    "'tip': 'ankle_r'}]"
#define PLACE(more) ONE("{'type': 'foot_placement', " LEGS more "}")

enum { PELVIS, HIP, KNEE, ANKLE, COUNT = 7 };
static const TestJoint legs[COUNT] = {{"pelvis", -1, {0, 1.1f, 0}}, {"hip_l", 0, {0.1f, 0, 0}},
                                      {"knee_l", 1, {0, -0.5f, 0}}, {"ankle_l", 2, {0, -0.5f, 0}},
                                      {"hip_r", 0, {-0.1f, 0, 0}},  {"knee_r", 4, {0, -0.5f, 0}},
                                      {"ankle_r", 5, {0, -0.5f, 0}}};
static const Vec3 UP = {0, 1, 0};

/* A height over x and z, on a platform that may move. */
typedef struct Terrain {
    SinewGround ground;
    float slope, left_drop, stair;
    bool left_hole;
    SinewPlacement platform;
} Terrain;

static double height_at(const Terrain *terrain, SinewPoint at) {
    return terrain->platform.position.y + terrain->slope * at.z + terrain->stair * floor(at.z / 0.28) -
           (at.x > 0 ? terrain->left_drop : 0);
}

static void cast(void *context, const SinewRay *rays, SinewHit *hits, int count) {
    const Terrain *terrain = context;
    for (int i = 0; i < count; i++) {
        float distance = (float)(rays[i].origin.y - height_at(terrain, rays[i].origin));
        bool misses = distance > rays[i].length || (terrain->left_hole && rays[i].origin.x > 0);
        hits[i] = (SinewHit){misses ? -1 : distance, v3_unit(v3(0, 1, -terrain->slope)), 1};
    }
}

static bool place(void *context, uint32_t surface, SinewPlacement *placement) {
    *placement = ((const Terrain *)context)->platform;
    return surface == 1;
}

static Scene stand(Terrain *terrain, const char *rig) {
    Scene scene = scene_create(test_skeleton(legs, COUNT), rig);
    terrain->ground = (SinewGround){sizeof(SinewGround), terrain, cast, .place = place};
    terrain->platform = placement_identity();
    scene.frame.ground = &terrain->ground;
    return scene;
}

static void move_to(Scene *scene, SinewPoint position, float degrees) {
    assert_true(sinew_character_set_root(
        scene->character, &(SinewPlacement){position, q_about(UP, degrees * SN_RADIANS), 1}, NULL));
    scene_update(scene, FRAME);
}

static SinewPoint world(const Scene *scene, int joint) {
    SinewPlacement root = sinew_character_root(scene->character);
    return placement_to_world(&root, scene->matrices[joint].origin);
}

TEST(on_its_own_floor_a_pose_is_left_as_it_is) {
    Terrain terrain = {0};
    Scene scene = stand(&terrain, PLACE(""));
    for (int pass = 0; pass < 2; pass++) {
        run_for(&scene, 0.5f, 60);
        assert_vec3_near(scene.matrices[KNEE].origin, v3(0.1f, 0.6f, 0), 1e-3);
        assert_vec3_near(scene.matrices[ANKLE].origin, v3(0.1f, 0.1f, 0), 1e-5);
        scene.frame.ground = NULL;
    }
    figure_destroy(&scene);
}

TEST(soles_lie_on_a_slope_facing_up_or_down) {
    for (int way = 0; way < 4; way++) {
        Terrain terrain = {.slope = 0.36397f};
        Scene scene =
            stand(&terrain,
                  way < 2 ? PLACE("")
                          : "{'version': 1, 'soles': {'ankle_l': [[0.1, 0, -0.05], [0.1, 0, 0.2]]}, 'sets': "
                            "[{'name': 'A', 'processors': [{'type': 'foot_placement', " LEGS "}]}]}");
        for (int frame = 0; frame < 30; frame++)
            move_to(&scene, (SinewPoint){0}, way % 2 ? 180 : 0);
        Vec3 normal = v3_unit(v3(0, 1, -terrain.slope));
        for (int ankle = ANKLE; ankle < COUNT; ankle += 3) {
            assert_below(
                v3_angle(q_rotate(sinew_character_root(scene.character).rotation, scene.matrices[ankle].y),
                         normal) *
                    SN_DEGREES,
                0.05);
            assert_near(v3_dot(point_sub(world(&scene, ankle), (SinewPoint){0}), normal), 0.1, 1e-4);
        }
        figure_destroy(&scene);
    }
}

TEST(the_pelvis_drops_to_the_lower_foot_and_returns_when_its_probe_misses) {
    Terrain terrain = {.left_drop = 0.2f};
    Scene scene = stand(&terrain, PLACE(""));
    run_for(&scene, 1, 60);
    assert_near(scene.matrices[PELVIS].origin.y, 0.9, 1e-4);
    assert_vec3_near(scene.matrices[ANKLE].origin, v3(0.1f, -0.1f, 0), 1e-4);
    assert_vec3_near(scene.matrices[ANKLE + 3].origin, v3(-0.1f, 0.1f, 0), 1e-4);
    assert_above(scene.matrices[KNEE + 3].origin.z, 0.29);
    terrain.left_hole = true;
    run_for(&scene, 0.5f, 60);
    assert_near(scene.matrices[PELVIS].origin.y, 1.1, 1e-3);
    terrain.left_hole = false;
    terrain.left_drop = 0.9f;
    run_for(&scene, 0.5f, 60);
    assert_near(scene.matrices[PELVIS].origin.y, 1.1, 1e-3);
    figure_destroy(&scene);
}

TEST(a_straight_knee_bends_the_way_that_the_clip_last_bent_it) {
    Terrain terrain = {.left_drop = -0.2f};
    Scene scene = stand(&terrain, PLACE(""));
    scene.input[KNEE].rotation = q_about(v3(1, 0, 0), -0.6f);
    scene_update(&scene, FRAME);
    scene.input[KNEE].rotation = q_identity();
    run_for(&scene, 1, 60);
    assert_below(scene.matrices[KNEE].origin.z, -0.1);
    figure_destroy(&scene);
}

TEST(it_recovers_from_a_pose_that_is_not_finite) {
    Terrain terrain = {.left_drop = 0.2f};
    Scene scene = stand(&terrain, PLACE(""));
    scene_update(&scene, FRAME);
    scene.input[PELVIS].translation.x = NAN;
    SinewJob job = {sizeof job, scene.character, FRAME, .input = scene.input, .pose = scene.pose};
    assert_false(sinew_update(&scene.frame, &job, 1, NULL));
    scene.input[PELVIS].translation.x = 0;
    run_for(&scene, 1, 60);
    assert_vec3_near(scene.matrices[ANKLE].origin, v3(0.1f, -0.1f, 0), 1e-4);
    figure_destroy(&scene);
}

TEST(stairs_move_the_pelvis_smoothly_whether_or_not_the_root_snaps) {
    for (int kind = 0; kind < 4; kind++) {
        Terrain terrain = {.stair = kind % 2 ? 0.17f : -0.17f};
        Scene scene = stand(&terrain, PLACE(""));
        double last = 0;
        for (int frame = 0; frame < 300; frame++) {
            SinewPoint at = {0, 0, 0.01 + frame / 60.0};
            at.y = kind < 2 ? height_at(&terrain, at) : terrain.stair * (at.z / 0.28 - 0.5);
            move_to(&scene, at, 0);
            if (frame > 0)
                assert_near(world(&scene, PELVIS).y, last, 0.02);
            last = world(&scene, PELVIS).y;
            assert_near(last, at.y + 1, 0.45);
        }
        figure_destroy(&scene);
    }
}

TEST(a_locked_foot_stays_as_the_body_turns_also_on_a_moving_platform) {
    for (int moving = 0; moving < 2; moving++) {
        Terrain terrain = {0};
        Scene scene = stand(&terrain, PLACE(""));
        for (int frame = 0; frame <= 60; frame++) {
            float spin = (float)(moving * frame) * 2;
            terrain.platform = (SinewPlacement){{moving * (20000 + frame * 0.1), moving * frame * 0.05, 0},
                                                q_about(UP, spin * SN_RADIANS),
                                                1};
            move_to(&scene, terrain.platform.position, spin + 0.75f * (float)frame);
            assert_vec3_near(placement_to_local(&terrain.platform, world(&scene, ANKLE)), v3(0.1f, 0.1f, 0),
                             2e-4);
        }
        assert_vec3_near(scene.matrices[ANKLE].z, v3_unit(v3(-1, 0, 1)), 1e-3);
        figure_destroy(&scene);
    }
}

TEST(contacts_can_be_supplied_and_a_teleport_takes_the_locks) {
    Terrain terrain = {0};
    Scene scene = stand(&terrain, PLACE(", 'overrides': {'right': {'contact': 0}}"));
    for (int frame = 0; frame <= 20; frame++)
        move_to(&scene, (SinewPoint){0, 0, frame * 0.01}, 0);
    assert_near(world(&scene, ANKLE).z, 0, 1e-4);
    assert_near(world(&scene, ANKLE + 3).z, 0.2, 1e-4);
    Vec3 before = scene.matrices[ANKLE].origin;
    assert_true(
        sinew_character_teleport(scene.character, &(SinewPlacement){{100, 0, 7}, q_about(UP, 2), 1}, NULL));
    scene_set(&scene, "right.contact", 1);
    scene_update(&scene, FRAME);
    assert_vec3_near(scene.matrices[ANKLE].origin, before, 1e-4);
    SinewEvent event;
    int footfalls = 0;
    while (sinew_character_poll(scene.character, &event))
        footfalls += event.type == SINEW_EVENT_FOOTFALL && event.leg == 1 && event.surface == 1;
    assert_int_equal(footfalls, 1);
    figure_destroy(&scene);
}

#define STATEFUL                                                           \
    "{'name': 'A', 'processors': [{'type': 'walker', 'weight': 0.5, " LEGS \
    "}, {'type': 'foot_placement', " LEGS "}, {'type': 'spring', 'root': 'hip_r'}]}"

TEST(steps_locks_and_springs_go_on_to_the_bit_after_a_restore_or_a_rebind) {
    Terrain terrain = {.slope = 0.2f};
    Scene scenes[] = {stand(&terrain, RIG(STATEFUL)), stand(&terrain, RIG(STATEFUL)),
                      stand(&terrain, RIG("{'name': 'New'}," STATEFUL))};
    for (int frame = 0; frame < 50; frame++)
        move_to(&scenes[0], (SinewPoint){0, frame * 0.003, frame * 0.015}, (float)frame);
    static char snapshot[16384];
    assert_true(sinew_character_save(scenes[0].character, snapshot, sizeof snapshot, NULL));
    assert_true(sinew_character_restore(scenes[1].character, snapshot, sizeof snapshot, NULL));
    sinew_character_destroy(scenes[2].character);
    scenes[2].character = sinew_character_rebind(scenes[0].character, scenes[2].rig, NULL);
    for (int frame = 50; frame < 150; frame++) {
        for (int i = 0; i < SN_COUNT(scenes); i++) {
            move_to(&scenes[i], (SinewPoint){0, frame * 0.003, frame * 0.015}, (float)frame);
            assert_memory_equal(scenes[i].pose, scenes[0].pose, COUNT * sizeof(Transform));
        }
    }
    for (int i = 0; i < SN_COUNT(scenes); i++)
        figure_destroy(&scenes[i]);
}

TEST(locks_outlast_a_change_of_rig) {
    Terrain terrain = {0};
    Scene old = stand(&terrain, PLACE(""));
    Scene next = scene_create(old.skeleton,
                              RIG("{'name': 'New', 'processors': [{'type': 'offset', 'joint': 'pelvis'}]}, "
                                  "{'name': 'A', 'processors': [{'type': 'foot_placement', " LEGS "}]}"));
    for (int frame = 0; frame <= 20; frame++)
        move_to(&old, (SinewPoint){0, 0, frame * 0.01}, 0);
    sinew_character_destroy(next.character);
    next.character = sinew_character_rebind(old.character, next.rig, NULL);
    next.frame.ground = old.frame.ground;
    move_to(&next, (SinewPoint){0, 0, 0.21}, 0);
    assert_near(world(&next, ANKLE).z, 0, 1e-4);
    scene_destroy(&next);
    figure_destroy(&old);
}

TEST_MAIN(cmocka_unit_test(on_its_own_floor_a_pose_is_left_as_it_is),
          cmocka_unit_test(soles_lie_on_a_slope_facing_up_or_down),
          cmocka_unit_test(the_pelvis_drops_to_the_lower_foot_and_returns_when_its_probe_misses),
          cmocka_unit_test(a_straight_knee_bends_the_way_that_the_clip_last_bent_it),
          cmocka_unit_test(it_recovers_from_a_pose_that_is_not_finite),
          cmocka_unit_test(stairs_move_the_pelvis_smoothly_whether_or_not_the_root_snaps),
          cmocka_unit_test(a_locked_foot_stays_as_the_body_turns_also_on_a_moving_platform),
          cmocka_unit_test(contacts_can_be_supplied_and_a_teleport_takes_the_locks),
          cmocka_unit_test(steps_locks_and_springs_go_on_to_the_bit_after_a_restore_or_a_rebind),
          cmocka_unit_test(locks_outlast_a_change_of_rig))
