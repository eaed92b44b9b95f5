/* What an update reports: each job's status, and the sized forms of outcomes and events. */
#include "support/scene.h"

enum { JOBS = 6 };
static const TestJoint joints[] = {{"root", -1, {0, 0, 0}}, {"hand", 0, {0, 1, 0}}};
static const char rig_text[] = "{'version': 1, 'sets': [{'name': 'A', 'active': false, 'processors': "
                               "[{'type': 'copy_transform', 'joint': 'hand', 'target': 'cup'}]}]}";
static SinewError error;

static void enable(SinewCharacter *character) {
    assert_done(sinew_character_switch(character, "A", SINEW_ENABLE, &error) &&
                    sinew_character_set_target(character, 0, &(SinewPoint){1, 1, 0}, NULL, &error),
                &error);
}

TEST(each_job_is_told_what_became_of_it) {
    SinewSkeleton *skeleton = test_skeleton(joints, SN_COUNT(joints));
    Scene scene = scene_create(skeleton, rig_text);
    SinewJob jobs[JOBS];
    SinewJobStatus found[JOBS];
    for (int i = 0; i < JOBS; i++) {
        jobs[i] =
            (SinewJob){sizeof(SinewJob), sinew_character_create(scene.rig, NULL), 0.1f, .status = &found[i]};
        enable(jobs[i].character);
        found[i] = i ? SINEW_JOB_DONE : SINEW_JOB_REFUSED;
    }
    jobs[1].delta_time = -1;
    jobs[2].interval = 2;
    jobs[2].phase = 1;
    const SinewPlacement overflowing = {{1e14, 0, 0}, q_identity(), 1e-30f};
    sinew_character_set_root(jobs[3].character, &overflowing, NULL);
    sinew_character_set_root(jobs[4].character, &overflowing, NULL);
    jobs[5].delta_time = NAN;
    assert_false(sinew_update(&scene.frame, jobs, JOBS, NULL));
    const SinewJobStatus expected[JOBS] = {SINEW_JOB_DONE,       SINEW_JOB_REFUSED,    SINEW_JOB_NOT_DUE,
                                           SINEW_JOB_OVERFLOWED, SINEW_JOB_OVERFLOWED, SINEW_JOB_REFUSED};
    assert_memory_equal(found, expected, sizeof found);

    scene.frame.lane_width = 3;
    assert_false(sinew_update(&scene.frame, jobs, JOBS, NULL));
    for (int i = 0; i < JOBS; i++)
        assert_int_equal(found[i], SINEW_JOB_REFUSED);

    /* A program built before `status` existed has something else there. */
    scene.frame.lane_width = 0;
    jobs[0].size = offsetof(SinewJob, status);
    assert_done(sinew_update(&scene.frame, jobs, 1, &error), &error);
    assert_int_equal(found[0], SINEW_JOB_REFUSED);
    for (int i = 0; i < JOBS; i++)
        sinew_character_destroy(jobs[i].character);
    scene_destroy(&scene);
    sinew_skeleton_destroy(skeleton);
}

TEST(the_sized_forms_give_what_the_plain_ones_do) {
    SinewSkeleton *skeleton = test_skeleton(joints, SN_COUNT(joints));
    Scene scene = scene_create(skeleton, rig_text);
    enable(scene.character);
    scene_update(&scene, 0.1f);
    SinewProcessorStatus status = {0};
    assert_false(sinew_character_status_of_processor(scene.character, 0, &status, &error));
    assert_contains(error.message, "sizeof(SinewProcessorStatus)");
    status.size = sizeof status;
    assert_false(sinew_character_status_of_processor(scene.character, 1, &status, &error));
    assert_contains(error.message, "no processor 1");
    assert_done(sinew_character_status_of_processor(scene.character, 0, &status, &error), &error);
    assert_near(status.outcome.weight, 1, 0);

    SinewEventInfo info = {0};
    SinewEvent event;
    assert_int_equal(sinew_character_next_event(scene.character, &info, &error), -1);
    assert_contains(error.message, "sizeof(SinewEventInfo)");
    info.size = sizeof info;
    assert_int_equal(sinew_character_next_event(scene.character, &info, &error), 1);
    assert_true(info.size == sizeof info && info.event.type == SINEW_EVENT_ENABLED);
    assert_true(sinew_character_poll(scene.character, &event) && event.type == SINEW_EVENT_WEIGHT_CHANGED);
    assert_int_equal(sinew_character_next_event(scene.character, &info, &error), 0);
    scene_destroy(&scene);
    sinew_skeleton_destroy(skeleton);
}

TEST_MAIN(cmocka_unit_test(each_job_is_told_what_became_of_it),
          cmocka_unit_test(the_sized_forms_give_what_the_plain_ones_do))
