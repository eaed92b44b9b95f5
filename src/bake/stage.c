#include "bake/stage.h"

#include "bake/demo/demo.h"
#include "bake/route.h"
#include "bake/shot/open.h"
#include "io/files.h"
#include "math/placement.h"
#include "processor/compiled.h"

#include <string.h>

static bool set_route(Scene *scene, const SinewPoint *points, int count, SinewError *error) {
    SinewPoint *copy = sn_arena_copy(scene->arena, points, (size_t)count, sizeof *points);
    scene->pilot.route = (SinewRoute){.size = sizeof(SinewRoute),
                                      .points = copy,
                                      .count = count,
                                      .times = scene->shot->times,
                                      .pauses = scene->shot->pauses};
    return copy || sn_fail_memory(error);
}

/* Straight ahead, and then a turn to the left. */
static bool set_floor_route(Scene *scene, float leg_length, SinewError *error) {
    Vec3 ahead = v3_scale(scene->rig->anatomy.forward, leg_length), left = v3_cross(v3(0, 1, 0), ahead);
    SinewPoint points[3] = {{0}};
    points[1] = point_add(points[0], v3_scale(ahead, 8));
    points[2] = point_add(points[1], v3_scale(v3_add(ahead, left), 4));
    return set_route(scene, points, SN_COUNT(points), error);
}

static bool set_course_route(Scene *scene, SinewError *error) {
    DemoCourse course;
    return sn_demo_course(&course, scene->arena, error) &&
           set_route(scene, course.route, SN_DEMO_ROUTE_POINTS, error);
}

static void include_point(SinewPoint *low, SinewPoint *high, SinewPoint point, double margin) {
    low->x = point.x - margin < low->x ? point.x - margin : low->x;
    low->z = point.z - margin < low->z ? point.z - margin : low->z;
    high->x = point.x + margin > high->x ? point.x + margin : high->x;
    high->z = point.z + margin > high->z ? point.z + margin : high->z;
}

static float model_radius(const SinewSkeleton *skeleton) {
    float radius = 0;
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        radius = f_max(radius, v3_distance(sn_rest_position(skeleton, joint), sn_rest_position(skeleton, 0)));
    return radius;
}

/* At the height of the route's start, with room to spare all round. */
static bool lay_floor(Scene *scene, float leg_length, SinewError *error) {
    const SinewRoute *route = &scene->pilot.route;
    SinewPoint low = route->points[0], high = low;
    double margin = (double)(4 * leg_length + model_radius(scene->skeleton));
    for (int i = 0; i < route->count; i++)
        include_point(&low, &high, route->points[i], margin);
    scene->ground_model = sn_demo_floor_model(low, high, error);
    return scene->ground_model != NULL;
}

/* A large file makes room for the mesh's tree, unless it is to be saved. */
static bool close_ground_model(Scene *scene, SinewError *error) {
    if (scene->shot->with_ground)
        return true;
    bool done = sn_adopt_companions(scene->model, scene->ground_model, error);
    sinew_model_destroy(scene->ground_model);
    scene->ground_model = NULL;
    return done;
}

static bool make_mesh(Scene *scene, SinewPoint *low, SinewPoint *high, SinewError *error) {
    const char *nodes =
        scene->shot->ground ? sn_value_get_text(scene->shot->tree, "ground_nodes", NULL) : NULL;
    Arena arena = sn_arena(NULL);
    Triangles triangles;
    if (sn_model_triangles(scene->ground_model, nodes, &triangles, &arena, error) &&
        close_ground_model(scene, error)) {
        *low = point_add(triangles.origin, triangles.low);
        *high = point_add(triangles.origin, triangles.high);
        scene->mesh = sn_triangles_mesh(&triangles, NULL, error);
        if (!scene->mesh)
            sn_error_prefix(error, "%s", scene->shot->ground ? scene->shot->ground : "the floor");
    }
    sn_arena_release(arena);
    scene->ground = scene->mesh ? sinew_mesh_ground(scene->mesh) : NULL;
    return scene->mesh != NULL;
}

static bool plan_walk(Scene *scene, SinewPoint low, SinewPoint high, SinewError *error) {
    const Shot *shot = scene->shot;
    SinewBody body = {.size = sizeof body};
    if (!sinew_walker_body(scene->character, scene->walker, &body, error) ||
        (shot->path_count > 0 && !set_route(scene, shot->path, shot->path_count, error)))
        return false;
    if (!shot->ground)
        return (shot->path_count > 0 || set_floor_route(scene, body.leg_length, error)) &&
               lay_floor(scene, body.leg_length, error) && make_mesh(scene, &low, &high, error);
    if (shot->path_count > 0)
        return true;
    if (strcmp(shot->ground, SN_DEMO_COURSE) == 0)
        return set_course_route(scene, error);
    return sn_route_find(&scene->pilot.route, scene->ground, low, high, body.leg_length, scene->arena,
                         error) ||
           sn_error_prefix(error, "%s", shot->ground);
}

bool sn_stage_set(Scene *scene, SinewError *error) {
    const Shot *shot = scene->shot;
    SinewPoint low = {0}, high = {0};
    if (shot->ground) {
        SinewModelOptions options = scene->options;
        options.up = shot->ground_up;
        scene->ground_model = sn_open_model(shot->ground, &options, error);
        if (!scene->ground_model || !make_mesh(scene, &low, &high, error))
            return sn_value_locate(sn_value_get(shot->tree, "ground"), error);
    }
    if (!shot->walks)
        return true;
    /* The keys at time 0 apply first, since they may change how the walker stands. */
    if (!plan_walk(scene, low, high, error) ||
        !sn_timeline_apply(&scene->timeline, scene->character, 0, error))
        return false;
    if (sn_pilot_start(&scene->pilot, scene->ground, error))
        return true;
    if (!shot->ground)
        return sn_error_append(error, "; with no ground given, there is a flat floor at y = %g",
                               scene->pilot.route.points[0].y);
    sn_error_append(error, "; the ground spans %.4g,%.4g,%.4g to %.4g,%.4g,%.4g", low.x, low.y, low.z, high.x,
                    high.y, high.z);
    return sn_error_prefix(error, "%s", shot->ground);
}
