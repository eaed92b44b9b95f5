#include "support/trial.h"

static void assert_good_footing(const Trial *trial) {
    assert_below(trial->figures.slip, 0.01);
    assert_below(trial->figures.miss, 0.01);
    assert_below(trial->figures.sink, 0.02);
    assert_below(trial->figures.jolt, 0.015 * trial->body.leg_length);
}

TEST(a_climber_goes_up_a_wall_and_across_a_ceiling) {
    Trial trial;
    trial_begin(&trial, HEXAPOD, SWEPT({-5, 0}, {3, 0}, {3, 4}, {-5, 4}), "");
    assert_true(FOLLOW(&trial, {0, 0, 0}, {0, 2, 3}, {1, 4, 0}));
    assert_vec3_near(trial_hips(&trial), v3(1, 3.6f, 0), 0.06);
    assert_vec3_near(trial_axis(&trial, v3(0, 1, 0)), v3(0, -1, 0), 0.02);
    assert_vec3_near(trial.last_event.normal, v3(0, -1, 0), 1e-4);
    assert_near(trial.last_event.point.y, 4, 1e-4);
    assert_good_footing(&trial);
    trial_end(&trial);
}

TEST(a_climber_finds_its_way_over_a_block_at_any_angle) {
    for (int aside = 0; aside <= 8; aside += 4) {
        Trial trial;
        trial_begin(&trial, HEXAPOD, SWEPT({-5, 0}, {3, 0}, {3, 2}, {6, 2}, {6, 0}, {15, 0}), "");
        assert_true(FOLLOW(&trial, {0, 0, 0}, {aside, 0, 9}));
        assert_vec3_near(trial_hips(&trial), v3((float)aside, 0.4f, 9), 0.06);
        assert_good_footing(&trial);
        trial_end(&trial);
    }
}

TEST(a_climber_can_start_on_a_wall) {
    Trial trial;
    trial_begin(&trial, HEXAPOD, SWEPT({-5, 0}, {3, 0}, {3, 9}), "");
    assert_true(FOLLOW(&trial, {0, 3, 2.5}, {0, 0, 0}));
    assert_vec3_near(trial_hips(&trial), v3(0, 0.4f, 0), 0.06);
    assert_good_footing(&trial);
    trial_end(&trial);
}

TEST(a_wall_or_a_ledge_blocks_a_walker_that_does_not_climb) {
    for (int i = 0; i < 9; i++) {
        Trial trial;
        SinewMesh *mesh = i / 3 == 0   ? SWEPT({-5, 0}, {4, 0}, {4, 3}, {9, 3})
                          : i / 3 == 1 ? SWEPT({-5, 0}, {4, 0}, {4, -3}, {9, -3})
                                       : SWEPT({-5, 0}, {4, 0});
        trial_begin(&trial, (Creature)(i % 3), mesh, ", 'climb': 'off'");
        scene_set_target(&trial.scene, "goal", v3(0, 0, 8));
        trial_run(&trial, 9);
        assert_true(trial.body.blocked && trial.body.standing);
        for (int leg = 0; leg < trial.leg_count; leg++)
            assert_between(trial.feet[leg].contact.z, 2, 4);
        assert_good_footing(&trial);
        scene_set_target(&trial.scene, "goal", v3(0, 0, 0));
        trial_run(&trial, 10);
        assert_false(trial.body.blocked);
        assert_near(trial.body.position.z, 0, 0.1);
        trial_end(&trial);
    }
}

TEST(air_walk_goes_on_past_the_end_of_the_ground) {
    Trial trial;
    trial_begin(&trial, BIPED, SWEPT({-5, 0}, {2, 0}), ", 'air_walk': true");
    scene_set_target(&trial.scene, "goal", v3(0, 0, 6));
    trial_run(&trial, 9);
    assert_vec3_near(trial_hips(&trial), v3(0, 1, 6), 0.06);
    assert_above(trial.last_event.point.z, 5);
    trial_end(&trial);
}

TEST(every_creature_steps_across_a_gap) {
    for (int i = 0; i < 12; i++) {
        Trial trial;
        int shift = i / 3;
        float near = 3 + 0.23f * (float)shift, far = near + 0.28f;
        trial_begin(&trial, (Creature)(i % 3),
                    SWEPT({-5, 0}, {near, 0}, {near, -9}, {far, -9}, {far, 0}, {12, 0}), "");
        assert_true(FOLLOW(&trial, {0, 0, 0}, {0, 0, 7}));
        assert_good_footing(&trial);
        assert_below(trial.time, 7 / trial.body.leg_length + 4);
        trial_end(&trial);
    }
}

static SinewMesh *stairs(float rise, float run) {
    float outline[36][2] = {{-9, 0}};
    for (int i = 0; i < 16; i++) {
        int tread = i / 2, height = (i + 1) / 2;
        outline[1 + i][0] = 2 + run * (float)tread;
        outline[1 + i][1] = outline[32 - i][1] = rise * (float)height;
        outline[32 - i][0] = 12 - outline[1 + i][0];
    }
    outline[33][0] = 25;
    return swept_ground((const float(*)[2])outline, 34);
}

TEST(every_creature_takes_stairs_of_any_pitch_also_aslant) {
    static const float flights[][3] = {
        {0.17f, 0.28f, 0}, {0.1f, 0.5f, 0}, {0.25f, 0.5f, 0}, {0.17f, 0.4f, 9}};
    for (int i = 0; i < 3 * SN_COUNT(flights); i++) {
        const float *flight = flights[i / 3];
        Trial trial;
        trial_begin(&trial, (Creature)(i % 3), stairs(flight[0], flight[1]), "");
        assert_true(FOLLOW(&trial, {0, 0, 0}, {flight[2], 0, 13}));
        assert_good_footing(&trial);
        trial_end(&trial);
    }
}

TEST(a_climber_that_starts_by_a_riser_stands_on_the_tread) {
    Trial trial;
    trial_begin(&trial, HEXAPOD, SWEPT({-5, 0}, {3, 0}, {3, 0.2f}, {12, 0.2f}), "");
    assert_true(FOLLOW(&trial, {0, 0.15, 2.95}, {3, 0.2, 7}));
    assert_above(trial_axis(&trial, v3(0, 1, 0)).y, 0.99);
    assert_near(trial.body.position.z, 7, 0.1);
    trial_end(&trial);
}

/* The least height of a joint over the ground, on a walk up a slope of 0.4 from z = `start` to `end`. */
static float least_height_on_slope(const Joints *joints, const char *name, float start, float end,
                                   const char *settings) {
    Trial trial;
    trial_begin_with(&trial, test_skeleton(joints->joints, joints->count),
                     SWEPT({-5, 0}, {start, 0}, {end, 0.4f * (end - start)}), settings);
    scene_set_target(&trial.scene, "goal", v3(0, 0, 7));
    float lowest = INFINITY;
    for (int frame = 0; frame < 480; frame++) {
        trial_step(&trial, FRAME);
        Vec3 joint = trial_joint(&trial, name);
        lowest = f_min(lowest, joint.y - 0.4f * f_max(joint.z - start, 0));
    }
    trial_end(&trial);
    return lowest;
}

TEST(a_tail_rises_clear_of_the_slope_behind_it) {
    Joints joints;
    creature_joints(&joints, QUADRUPED);
    assert_below(least_height_on_slope(&joints, "tail_4", 3, 9, ", 'tail_lift': 0"), -0.05);
    assert_above(least_height_on_slope(&joints, "tail_4", 3, 9, ""), 0);
}

TEST(a_low_head_rises_clear_of_the_slope_ahead) {
    Joints joints;
    creature_joints(&joints, QUADRUPED);
    for (int i = 0; i < joints.count; i++) {
        if (strcmp(joints.names[i], "head") == 0)
            joints.joints[i].translation = v3(0, -0.6f, 1.8f);
    }
    assert_below(least_height_on_slope(&joints, "head", 4, 14, ", 'tail_lift': 0"), -0.05);
    assert_above(least_height_on_slope(&joints, "head", 4, 14, ""), 0);
}

/* A floor at y = 0 behind z = 2, and beyond it a platform that is surface 7. */
typedef struct Ferry {
    SinewPlacement placement;
    uint32_t filter_seen;
} Ferry;

static void cast_ferry(void *context, const SinewRay *rays, SinewHit *hits, int count) {
    Ferry *ferry = context;
    for (int i = 0; i < count; i++) {
        bool aboard = rays[i].origin.z > 2;
        float height = (float)(rays[i].origin.y - (aboard ? ferry->placement.position.y : 0));
        float distance = rays[i].direction.y < 0 ? height / -rays[i].direction.y : -1;
        hits[i] = (SinewHit){distance <= rays[i].length ? distance : -1, {0, 1, 0}, aboard ? 7 : 0};
        ferry->filter_seen = rays[i].filter;
    }
}

static bool place_ferry(void *context, uint32_t surface, SinewPlacement *placement) {
    *placement = ((Ferry *)context)->placement;
    return surface == 7;
}

TEST(a_walker_rides_a_moving_platform_without_a_step) {
    for (Creature creature = HEXAPOD; creature <= QUADRUPED; creature++) {
        Trial trial;
        Ferry ferry = {{{0, 0, 6}, {0, 0, 0, 1}, 1}};
        trial_begin(&trial, creature, NULL, "");
        trial.scene.frame.ground = &(SinewGround){sizeof(SinewGround), &ferry, cast_ferry, NULL, place_ferry};
        sinew_character_set_filter(trial.scene.character, 42);
        assert_true(FOLLOW(&trial, {0, 0, 0}, {0, 0, 7}));
        assert_int_equal(trial.last_event.surface, 7);
        assert_int_equal(ferry.filter_seen, 42);
        Vec3 foot = placement_to_local(&ferry.placement, trial.feet[0].contact);
        Vec3 goal = placement_to_local(&ferry.placement, trial.body.ground);
        SinewPlacement start = ferry.placement, root = sinew_character_root(trial.scene.character);
        trial_reset_figures(&trial);
        for (int frame = 1; frame <= 240; frame++) {
            float time = (float)frame * FRAME;
            ferry.placement =
                (SinewPlacement){{5 * time, 0.5f * f_sin(time), 6}, q_about(v3(0, 1, 0), 0.6f * time), 1};
            /* First it steers itself, and then a host carries its root. */
            SinewPoint target = placement_to_world(&ferry.placement, goal);
            SinewPlacement carried = placement_carry(&root, &start, &ferry.placement);
            sinew_character_set_target(trial.scene.character, 0, frame < 120 ? &target : NULL, NULL, NULL);
            if (frame >= 120)
                sinew_character_set_root(trial.scene.character, &carried, NULL);
            trial_step(&trial, FRAME);
            assert_vec3_near(placement_to_local(&ferry.placement, trial.feet[0].contact), foot, 1e-3);
        }
        assert_int_equal(trial.figures.fewest_down, trial.leg_count);
        trial_end(&trial);
    }
}

TEST_MAIN(cmocka_unit_test(a_climber_goes_up_a_wall_and_across_a_ceiling),
          cmocka_unit_test(a_climber_finds_its_way_over_a_block_at_any_angle),
          cmocka_unit_test(a_climber_can_start_on_a_wall),
          cmocka_unit_test(a_wall_or_a_ledge_blocks_a_walker_that_does_not_climb),
          cmocka_unit_test(air_walk_goes_on_past_the_end_of_the_ground),
          cmocka_unit_test(every_creature_steps_across_a_gap),
          cmocka_unit_test(every_creature_takes_stairs_of_any_pitch_also_aslant),
          cmocka_unit_test(a_climber_that_starts_by_a_riser_stands_on_the_tread),
          cmocka_unit_test(a_tail_rises_clear_of_the_slope_behind_it),
          cmocka_unit_test(a_low_head_rises_clear_of_the_slope_ahead),
          cmocka_unit_test(a_walker_rides_a_moving_platform_without_a_step))
