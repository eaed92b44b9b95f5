#include "support/trial.h"

#include <stdio.h>

static void read_walker(Trial *trial) {
    SinewError error;
    trial->body.size = sizeof trial->body;
    assert_done(sinew_walker_body(trial->scene.character, trial->walker, &trial->body, &error), &error);
    trial->leg_count = trial->body.leg_count;
    for (int leg = 0; leg < trial->leg_count; leg++) {
        trial->feet[leg].size = sizeof trial->feet[leg];
        assert_done(sinew_walker_foot(trial->scene.character, trial->walker, leg, &trial->feet[leg], &error),
                    &error);
    }
}

void trial_reset_figures(Trial *trial) {
    trial->figures = (Figures){.fewest_down = trial->leg_count};
}

RigText walker_text(const char *settings) {
    RigText rig;
    snprintf(rig.text, sizeof rig.text,
             "{'version': 1, 'sets': [{'name': 'Walk', 'processors': [{'type': 'walker'%s}]}]}", settings);
    return rig;
}

void trial_begin_with(Trial *trial, SinewSkeleton *skeleton, SinewMesh *mesh, const char *settings) {
    SinewError error;
    SinewRig *rig = test_rig(skeleton, walker_text(settings).text, &error);
    assert_done(rig, &error);
    trial_begin_rig(trial, skeleton, rig, mesh);
}

void trial_begin_rig(Trial *trial, SinewSkeleton *skeleton, SinewRig *rig, SinewMesh *mesh) {
    *trial = (Trial){scene_of_rig(skeleton, rig), skeleton, mesh};
    trial->scene.frame.ground = mesh ? sinew_mesh_ground(mesh) : NULL;
    read_walker(trial);
    for (int leg = 0; leg < trial->leg_count; leg++) {
        int *tip = &trial->tips[leg];
        *tip = trial->feet[leg].joint;
        while (sinew_skeleton_parent(skeleton, *tip + 1) == *tip)
            ++*tip;
    }
    trial_reset_figures(trial);
}

void trial_begin(Trial *trial, Creature creature, SinewMesh *mesh, const char *settings) {
    trial_begin_with(trial, creature_skeleton(creature), mesh, settings);
}

void trial_end(Trial *trial) {
    scene_destroy(&trial->scene);
    sinew_skeleton_destroy(trial->skeleton);
    sinew_mesh_destroy(trial->mesh);
}

static SinewPoint world_position(const Trial *trial, int joint) {
    SinewPlacement root = sinew_character_root(trial->scene.character);
    return placement_to_world(&root, trial->scene.matrices[joint].origin);
}

/* Negative inside the ground. */
static float height_above_mesh(const Trial *trial, SinewPoint point) {
    const SinewGround *ground = sinew_mesh_ground(trial->mesh);
    SinewNearest found;
    ground->nearest(ground->context, &(SinewSphere){point, trial->body.leg_length}, &found, 1);
    return found.hit.distance < 0 ? 0 : -f_sign(v3_dot(found.offset, found.hit.normal)) * found.hit.distance;
}

static void judge_foot(Trial *trial, int leg, bool was_planted) {
    Figures *figures = &trial->figures;
    SinewPoint tip = world_position(trial, trial->tips[leg]);
    assert_true(point_finite(tip));
    float height = trial->mesh ? height_above_mesh(trial, tip) : (float)tip.y;
    figures->sink = f_max(figures->sink, -height);
    figures->clearance = f_max(figures->clearance, height);
    figures->airborne_frames[leg] += !trial->feet[leg].planted;
    /* A toe comes down after its heel. */
    if (!was_planted || figures->frames == 0 || !trial->feet[leg].planted || height > 1e-4f)
        trial->stood_at[leg] = tip;
    figures->slip = f_max(figures->slip, v3_length(point_sub(tip, trial->stood_at[leg])));
}

static void judge_body(Trial *trial) {
    Figures *figures = &trial->figures;
    Vec3 move = point_sub(trial->body.position, trial->hips_were[0]);
    if (figures->frames >= 2)
        figures->jolt =
            f_max(figures->jolt, v3_distance(move, point_sub(trial->hips_were[0], trial->hips_were[1])));
    trial->hips_were[1] = trial->hips_were[0];
    trial->hips_were[0] = trial->body.position;
    figures->miss = f_max(figures->miss, sinew_character_outcome(trial->scene.character, trial->walker).miss);
}

void trial_step(Trial *trial, float delta_time) {
    Figures *figures = &trial->figures;
    bool were_planted[MOST_TEST_LEGS] = {false};
    for (int leg = 0; leg < trial->leg_count; leg++)
        were_planted[leg] = trial->feet[leg].planted;
    scene_update(&trial->scene, delta_time);
    trial->time += delta_time;
    read_walker(trial);
    for (SinewEventInfo info = {sizeof info};
         sinew_character_next_event(trial->scene.character, &info, NULL) > 0;) {
        SinewEvent event = info.event;
        figures->takeoffs += event.type == SINEW_EVENT_TAKEOFF;
        figures->landings += event.type == SINEW_EVENT_LANDING;
        trial->landing_speed = event.type == SINEW_EVENT_LANDING ? info.speed : trial->landing_speed;
        figures->missed_footfalls += event.type == SINEW_EVENT_FOOTFALL_MISSED;
        figures->missed_waypoints += event.type == SINEW_EVENT_WAYPOINT_MISSED;
        trial->last_miss = event.type >= SINEW_EVENT_FOOTFALL_MISSED ? event : trial->last_miss;
        if (event.type != SINEW_EVENT_FOOTFALL)
            continue;
        trial->last_event = event;
        figures->footfalls[event.leg]++;
        figures->last_footfall = trial->time;
        were_planted[event.leg] = false;
    }
    int down = 0;
    for (int leg = 0; leg < trial->leg_count; leg++) {
        judge_foot(trial, leg, were_planted[leg]);
        down += trial->feet[leg].planted;
    }
    figures->fewest_down = i_min(figures->fewest_down, down);
    figures->most_down = i_max(figures->most_down, down);
    judge_body(trial);
    figures->frames++;
}

void trial_run(Trial *trial, float seconds) {
    for (int frame = 0; frame < (int)(seconds / FRAME + 0.5f); frame++)
        trial_step(trial, FRAME);
}

void trial_set_root(Trial *trial, Vec3 position, float degrees) {
    SinewPlacement root = {
        {position.x, position.y, position.z}, q_about(v3(0, 1, 0), degrees * SN_RADIANS), 1};
    assert_true(sinew_character_set_root(trial->scene.character, &root, NULL));
}

bool trial_follow(Trial *trial, SinewPoint *points, int count, float delta_time) {
    SinewError error;
    SinewRoute route = {sizeof route, points, count};
    assert_done(
        sinew_walker_start(trial->scene.character, trial->walker, trial->scene.frame.ground, &route, &error),
        &error);
    for (float end = trial->time + 60; trial->time < end && !(trial->body.blocked && trial->body.standing);) {
        if (sinew_walker_follow(trial->scene.character, trial->walker, &route))
            return true;
        trial_step(trial, delta_time);
    }
    return false;
}

Vec3 trial_joint(const Trial *trial, const char *name) {
    return point_sub(world_position(trial, scene_find(&trial->scene, SINEW_JOINT, name)), (SinewPoint){0});
}

Vec3 trial_hips(const Trial *trial) {
    return point_sub(trial->body.position, (SinewPoint){0});
}

Vec3 trial_axis(const Trial *trial, Vec3 axis) {
    return q_rotate(trial->body.rotation, axis);
}
