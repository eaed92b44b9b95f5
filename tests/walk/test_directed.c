/* Footfalls that a host directs, and routes with times and pauses. */
#include "support/cycles.h"

#define FLOOR SWEPT({-30, 0}, {90, 0})
#define MOST_STEPS 8

typedef struct Step {
    int leg;
    float time;
    SinewPoint position;
} Step;

/* What happened in a run. */
typedef struct Take {
    SinewPoint stood[MOST_STEPS]; /* each step's foot, at its time */
    float arrival;
    SinewPoint ground[1200]; /* under the hips, on each frame */
    int landings[1200];      /* of the first leg, so far */
} Take;

/* Each leg is told of a step once, when its last is over. Without a route, the host moves the root at
 * `speed`. */
static void play(Trial *trial, SinewRoute *route, float speed, const Step *steps, int count, Take *take) {
    SinewCharacter *character = trial->scene.character;
    bool told[MOST_STEPS] = {0}, busy[MOST_TEST_LEGS] = {0};
    *take = (Take){0};
    if (route)
        assert_true(sinew_walker_start(character, trial->walker, trial->scene.frame.ground, route, NULL));
    for (int frame = 0; frame < SN_COUNT(take->ground); frame++) {
        for (int i = 0; i < count; i++) {
            if (told[i] || busy[steps[i].leg])
                continue;
            told[i] = busy[steps[i].leg] = true;
            assert_true(sinew_walker_direct_foot(character, trial->walker, steps[i].leg, &steps[i].position,
                                                 steps[i].time - (float)frame * FRAME, NULL));
        }
        if (!route)
            trial_set_root(trial, v3(0, 0, speed * (float)frame * FRAME), 0);
        else if (sinew_walker_follow(character, trial->walker, route) && take->arrival == 0)
            take->arrival = (float)frame * FRAME;
        trial_step(trial, FRAME);
        take->ground[frame] = trial->body.ground;
        take->landings[frame] = trial->figures.footfalls[0];
        for (int i = 0; i < count; i++) {
            if (frame + 1 != (int)f_round(steps[i].time / FRAME))
                continue;
            busy[steps[i].leg] = false;
            take->stood[i] =
                trial->feet[steps[i].leg].planted ? trial->feet[steps[i].leg].contact : (SinewPoint){NAN};
        }
    }
}

/* A sole's lowest point is its heel or its toe, so along the foot it may be that far off. */
static void assert_stands_on(SinewPoint stood, SinewPoint spot) {
    assert_near(stood.x, spot.x, 0.04);
    assert_near(stood.y, spot.y, 0.01);
    assert_near(stood.z, spot.z, 0.13);
}

/* Where a leg's foot is at rest, under a base that has gone `z`, and then moved aside. */
static Step step_near(Creature creature, int leg, float time, float z, float aside) {
    Trial trial;
    trial_begin(&trial, creature, NULL, "");
    trial_step(&trial, 0);
    Vec3 rest = point_sub(trial.feet[leg].contact, trial.body.ground);
    trial_end(&trial);
    return (Step){leg, time, {rest.x + aside, 0, rest.z + z}};
}

#define STRAIGHT(length)                                                 \
    &(SinewRoute) {                                                      \
        sizeof(SinewRoute), (SinewPoint[]){{0, 0, 0}, {0, 0, length}}, 2 \
    }

TEST(a_foot_stands_on_its_spot_at_any_point_of_the_stride_and_the_walk_goes_on) {
    static Take plain, take;
    for (Creature creature = HEXAPOD; creature <= QUADRUPED; creature++) {
        Trial trial;
        trial_begin(&trial, creature, FLOOR, ", 'speed': 1.2");
        play(&trial, STRAIGHT(12), 0, NULL, 0, &plain);
        float jolt = trial.figures.jolt;
        for (int i = 0; i < 6; i++) {
            int frame = 240 + 11 * i;
            Step step =
                step_near(creature, i % 2, (float)frame * FRAME,
                          (float)plain.ground[frame].z + 0.2f * (float)(i - 2), i % 3 ? 0.35f : -0.35f);
            trial_end(&trial);
            trial_begin(&trial, creature, FLOOR, ", 'speed': 1.2");
            play(&trial, STRAIGHT(12), 0, &step, 1, &take);
            assert_int_equal(trial.figures.missed_footfalls, 0);
            assert_stands_on(take.stood[0], step.position);
            assert_above((take.ground[frame].x - plain.ground[frame].x) * (i % 3 ? 1 : -1), 0.1);
            assert_below(v3_length(point_sub(take.ground[540], plain.ground[540])), 0.05);
            assert_below(trial.figures.slip, 0.03);
            assert_below(trial.figures.jolt, jolt + 0.008);
        }
        trial_end(&trial);
    }
}

TEST(it_crosses_stepping_stones_in_its_own_gait_and_in_a_style) {
    static Take take;
    for (int styled = 0; styled < 2; styled++) {
        Step steps[MOST_STEPS];
        for (int i = 0; i < MOST_STEPS; i++)
            steps[i] = step_near(BIPED, i % 2, 3 + 0.6f * (float)i, 2.7f + 0.6f * (float)i,
                                 i % 4 < 2 ? 0.1f : -0.05f);
        Trial trial;
        trial_begin_cycles(&trial, BIPED, FLOOR, CYCLES(TEST_WALK),
                           styled ? ", 'speed': 1, 'styles': 'auto'" : ", 'speed': 1");
        play(&trial, STRAIGHT(10), 0, steps, MOST_STEPS, &take);
        assert_int_equal(trial.figures.missed_footfalls, 0);
        for (int i = 0; i < MOST_STEPS; i++)
            assert_stands_on(take.stood[i], steps[i].position);
        assert_above(trial.figures.fewest_down, 1);
        trial_end(&trial);
    }
}

TEST(under_a_hosts_root_it_steps_aside_and_holds_a_spot_that_it_is_given_again) {
    static Take take;
    for (int speed = 0; speed <= 3; speed += 3) {
        Step steps[] = {step_near(BIPED, 0, 2, 2.1f * (float)speed + 0.2f, 0.25f), {0}};
        steps[1] = (Step){0, 8, steps[0].position};
        Trial trial;
        trial_begin(&trial, BIPED, FLOOR, "");
        play(&trial, NULL, (float)speed, steps, 2, &take);
        assert_stands_on(take.stood[0], steps[0].position);
        assert_int_equal(trial.figures.missed_footfalls, speed > 0);
        if (speed == 0) {
            assert_stands_on(take.stood[1], steps[0].position);
            assert_int_equal(take.landings[479], take.landings[120]);
            assert_true(trial.body.standing);
        }
        assert_near(trial.body.ground.x, 0, 0.01);
        trial_end(&trial);
    }
}

TEST(the_nearest_that_it_reports_for_a_missed_spot_can_be_reached) {
    static const Vec3 offsets[] = {{1e9f, 0, 0}, {-3, 0, 1}, {0, 0, 6}, {1, 0, -3}};
    static Take take;
    for (Creature creature = HEXAPOD; creature <= QUADRUPED; creature++) {
        for (int i = 0; i < SN_COUNT(offsets); i++) {
            Step usual = step_near(creature, 0, 5, 4.5f, 0), step = usual;
            step.position = point_add(usual.position, offsets[i]);
            for (int missed = 1; missed >= 0; missed--) {
                Trial trial;
                trial_begin(&trial, creature, FLOOR, ", 'speed': 1");
                play(&trial, STRAIGHT(12), 0, &step, 1, &take);
                assert_int_equal(trial.figures.missed_footfalls, missed);
                step.position = missed ? trial.last_miss.point : step.position;
                assert_stands_on(take.stood[0], step.position);
                assert_above(v3_dot(point_sub(step.position, usual.position), v3_unit(offsets[i])), 0.6);
                assert_above(take.arrival, 1);
                trial_end(&trial);
            }
        }
    }
}

TEST(a_spot_beyond_a_ledge_does_not_draw_it_over) {
    static Take take;
    Trial trial;
    trial_begin(&trial, BIPED, SWEPT({-5, 0}, {0.6f, 0}, {0.6f, -20}, {9, -20}), "");
    play(&trial, NULL, 0, &(Step){0, 3, {0.1, 0, 1.5}}, 1, &take);
    assert_int_equal(trial.figures.missed_footfalls, 1);
    assert_near(trial.last_miss.point.y, 0, 0.02);
    assert_int_equal(trial.figures.takeoffs, 0);
    assert_below(take.ground[180].z, 0.5);
    trial_end(&trial);
}

TEST(a_route_keeps_its_times_and_pauses) {
    static Take take;
    SinewPoint points[] = {{0, 0, 0}, {0, 0, 5}, {1, 0, 6}, {4, 0, 6}, {4, 0, 9}};
    static const float times[] = {1, 4, 0, 10, 16}, pauses[] = {0, 0, 1.5f, 2, 1};
    for (Creature creature = HEXAPOD; creature <= QUADRUPED; creature++) {
        SinewRoute route = {sizeof route, points, SN_COUNT(points), .times = times, .pauses = pauses};
        Trial trial;
        trial_begin(&trial, creature, FLOOR, "");
        play(&trial, &route, 0, NULL, 0, &take);
        assert_int_equal(trial.figures.missed_waypoints, 0);
        static const struct {
            int frame, point;
            float within;
        } checks[] = {{58, 0, 0.01f}, {240, 1, 0.35f}, {600, 3, 0.1f}, {718, 3, 0.04f}, {960, 4, 0.1f}};
        for (int i = 0; i < SN_COUNT(checks); i++)
            assert_below(v3_length(point_sub(take.ground[checks[i].frame], points[checks[i].point])),
                         checks[i].within);
        assert_above(v3_length(point_sub(take.ground[540], points[3])), 0.4);
        int paused = 0;
        for (int frame = 0; frame < SN_COUNT(take.ground); frame++)
            paused += v3_length(point_sub(take.ground[frame], points[2])) < 0.04f;
        assert_between((float)paused * FRAME, 1.5, 2.3);
        assert_between(take.arrival, 17, 18.5);
        trial_end(&trial);
    }
}

TEST(a_time_that_it_cannot_keep_is_reported_and_bad_input_is_refused) {
    static Take take;
    SinewPoint points[] = {{0, 0, 0}, {0, 0, 20}, {0, 0, 22}};
    SinewRoute route = {sizeof route, points, SN_COUNT(points), .times = (float[]){0, 1, 0}};
    SinewError error;
    Trial trial;
    trial_begin(&trial, BIPED, FLOOR, "");
    SinewCharacter *character = trial.scene.character;
    play(&trial, &route, 0, NULL, 0, &take);
    assert_int_equal(trial.last_miss.leg, 1);
    assert_near(trial.last_miss.point.z, take.ground[60].z, 0.4);

    route.times = (float[]){0, 3, 4};
    route.pauses = (float[]){0, 2, 0};
    assert_false(sinew_walker_start(character, trial.walker, NULL, &route, &error));
    assert_contains(error.message, "until 5 s");
    route.closed = true;
    assert_false(sinew_walker_start(character, trial.walker, NULL, &route, &error));
    assert_contains(error.message, "no times");
    assert_false(sinew_walker_direct_foot(character, trial.walker, 2, points, 1, &error));
    assert_contains(error.message, "no leg 2");
    assert_false(sinew_walker_direct_foot(character, trial.walker, 0, points, -1, &error));
    assert_false(sinew_walker_direct_foot(character, trial.walker, 0, &(SinewPoint){NAN}, 1, &error));
    assert_contains(error.message, "finite");
    trial_end(&trial);
}

TEST(a_spot_moves_with_the_world_and_can_be_cleared) {
    Step step = step_near(BIPED, 0, 2, 0.2f, 0.2f);
    for (int cleared = 0; cleared < 2; cleared++) {
        Trial trial;
        trial_begin(&trial, BIPED, NULL, "");
        SinewCharacter *character = trial.scene.character;
        trial_step(&trial, FRAME);
        assert_true(sinew_walker_direct_foot(character, trial.walker, 0, &step.position, 2, NULL));
        assert_true(sinew_character_shift(character, (SinewPoint){500, 0, 0}, NULL));
        assert_true(!cleared || sinew_walker_direct_foot(character, trial.walker, 0, NULL, 0, NULL));
        trial_run(&trial, 2);
        assert_near(trial.feet[0].contact.x - 500, step.position.x - 0.2 * cleared, 0.04);
        assert_int_equal(trial.figures.missed_footfalls, 0);
        trial_end(&trial);
    }
}

TEST_MAIN(cmocka_unit_test(a_foot_stands_on_its_spot_at_any_point_of_the_stride_and_the_walk_goes_on),
          cmocka_unit_test(it_crosses_stepping_stones_in_its_own_gait_and_in_a_style),
          cmocka_unit_test(under_a_hosts_root_it_steps_aside_and_holds_a_spot_that_it_is_given_again),
          cmocka_unit_test(the_nearest_that_it_reports_for_a_missed_spot_can_be_reached),
          cmocka_unit_test(a_spot_beyond_a_ledge_does_not_draw_it_over),
          cmocka_unit_test(a_route_keeps_its_times_and_pauses),
          cmocka_unit_test(a_time_that_it_cannot_keep_is_reported_and_bad_input_is_refused),
          cmocka_unit_test(a_spot_moves_with_the_world_and_can_be_cleared))
