/* Leading a walker along a path. */
#include "support/trial.h"

static void start(Trial *trial, SinewRoute *route) {
    SinewError error;
    trial_begin(trial, BIPED, NULL, "");
    assert_done(sinew_walker_start(trial->scene.character, trial->walker, NULL, route, &error), &error);
}

TEST(a_closed_route_is_walked_lap_after_lap_without_a_stop) {
    SinewPoint points[] = {{0, 0, 0}, {0, 0, 4}, {4, 0, 4}, {4, 0, 0}};
    SinewRoute route = {sizeof route, points, SN_COUNT(points), .closed = true};
    Trial trial;
    start(&trial, &route);
    int corners = 0;
    for (int frame = 0; frame < 3600; frame++) {
        int before = route.next;
        bool arrived;
        assert_true(sinew_walker_advance(trial.scene.character, trial.walker, &route, &arrived, NULL));
        trial_step(&trial, FRAME);
        assert_false(arrived || (frame > 60 && trial.body.standing));
        if (route.next == before)
            continue;
        assert_int_equal(route.next, (before + 1) % SN_COUNT(points));
        assert_below(v3_length(point_sub(trial.body.ground, points[before])), 0.6);
        corners++;
    }
    assert_above(corners, 12);
    trial_end(&trial);
}

TEST(a_route_of_the_first_release_is_open) {
    SinewPoint points[] = {{0, 0, 0}, {0, 0, 2}};
    SinewRoute route = {offsetof(SinewRoute, closed), points, SN_COUNT(points), .closed = true};
    Trial trial;
    start(&trial, &route);
    while (!sinew_walker_follow(trial.scene.character, trial.walker, &route) && trial.time < 10)
        trial_step(&trial, FRAME);
    assert_below(trial.time, 10);
    assert_near(trial.body.ground.z, 2, 0.05);
    trial_end(&trial);
}

TEST(a_bad_walker_or_route_is_an_error_and_no_arrival) {
    SinewRoute route = {sizeof route, (SinewPoint[]){{0, 0, 0}}, 1};
    Trial trial;
    SinewError error;
    bool arrived = true;
    start(&trial, &route);
    assert_false(sinew_walker_advance(trial.scene.character, 7, &route, &arrived, &error));
    assert_contains(error.message, "processor 7 is not a walker");
    assert_false(arrived);
    route.closed = true;
    assert_false(sinew_walker_advance(trial.scene.character, trial.walker, &route, NULL, &error));
    assert_contains(error.message, "at least two points");
    trial_end(&trial);
}

TEST_MAIN(cmocka_unit_test(a_closed_route_is_walked_lap_after_lap_without_a_stop),
          cmocka_unit_test(a_route_of_the_first_release_is_open),
          cmocka_unit_test(a_bad_walker_or_route_is_an_error_and_no_arrival))
