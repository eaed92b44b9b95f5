/* Writes the built-in creature, its course and the course's route into the current folder, for the
 * playground. */
#include "bake/demo/demo.h"
#include "bake/demo/models.h"
#include "io/atomic.h"
#include "io/recording.h"

#include <stdio.h>

static bool save(SinewModel *model, const char *path, SinewError *error) {
    bool saved = model && sn_model_save(model, NULL, path, error);
    sinew_model_destroy(model);
    return saved;
}

static bool save_route(const char *path, SinewError *error) {
    Arena arena = sn_arena(NULL);
    DemoCourse course;
    bool made = sn_demo_course(&course, &arena, error);
    sn_arena_release(arena);
    char text[64 * SN_DEMO_ROUTE_POINTS];
    size_t length = 0;
    for (int i = 0; made && i < SN_DEMO_ROUTE_POINTS; i++) {
        SinewPoint at = course.route[i];
        length +=
            (size_t)snprintf(text + length, sizeof text - length, "%s{\"x\":%.4g,\"y\":%.4g,\"z\":%.4g}%s",
                             i ? "" : "[", at.x, at.y, at.z, i + 1 < SN_DEMO_ROUTE_POINTS ? "," : "]\n");
    }
    return made && sn_write_file(path, text, length, error);
}

int main(void) {
    SinewError error;
    if (save(sn_demo_creature_model(NULL, &error), "creature.glb", &error) &&
        save(sn_demo_course_model(NULL, &error), "course.glb", &error) && save_route("route.json", &error))
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
