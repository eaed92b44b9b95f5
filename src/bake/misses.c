#include "bake/misses.h"

#include "io/model.h"

static SN_PRINTF(3) void warn_at(const Scene *scene, const Value *source, const char *format, ...) {
    SinewError located;
    va_list arguments;
    va_start(arguments, format);
    sn_fail_list(&located, SINEW_ERROR_INPUT, format, arguments);
    va_end(arguments);
    sn_value_locate(source, &located);
    if (scene->options.warn)
        scene->options.warn(scene->options.context, located.message);
}

static const char *leg_of(const Footfall *footfall) {
    return sn_value_get_text(footfall->source, "leg", "");
}

static const Value *path_point(const Scene *scene, int index) {
    const Value *point = sn_value_first(sn_value_get(scene->shot->tree, "path"));
    for (; index > 0; index--)
        point = point->next;
    return point;
}

static void warn_of_events(const Scene *scene) {
    for (SinewEvent event; sinew_character_poll(scene->character, &event);) {
        SinewPoint at = event.point;
        if (event.type == SINEW_EVENT_FOOTFALL_MISSED) {
            const Footfall *footfall = scene->footfalls.legs[event.leg].next;
            warn_at(scene, footfall->source,
                    "leg \"%s\" cannot reach this footfall at %g s; the nearest that it can is [%.6g, %.6g, "
                    "%.6g]",
                    leg_of(footfall), footfall->time, at.x, at.y, at.z);
        } else if (event.type == SINEW_EVENT_WAYPOINT_MISSED) {
            warn_at(scene, path_point(scene, event.leg),
                    "the walker cannot be at point %d of the path at %g s; it is then at [%.6g, %.6g, %.6g]",
                    event.leg + 1, scene->shot->times[event.leg], at.x, at.y, at.z);
        }
    }
}

void sn_review_directions(Scene *scene, double time) {
    warn_of_events(scene);
    for (int leg = 0; leg < scene->footfalls.leg_count; leg++) {
        const Footfall *due = sn_footfall_due(&scene->footfalls.legs[leg], time);
        if (due && sinew_character_outcome(scene->character, scene->walker).weight < 1)
            warn_at(scene, due->source,
                    "the walker is not fully on at %g s, so leg \"%s\" may miss this footfall", due->time,
                    leg_of(due));
        if (due)
            scene->footfalls.legs[leg].next++;
    }
}

void sn_warn_of_unplayed(const Scene *scene, double end) {
    const Shot *shot = scene->shot;
    for (int i = 0; shot->times && i < shot->path_count; i++) {
        if (shot->times[i] > (float)end)
            warn_at(scene, path_point(scene, i),
                    "the shot ends at %g s, before the time of point %d of the path", end, i + 1);
    }
    if (shot->times && shot->speed > 0 && shot->times[shot->path_count - 1] > 0)
        warn_at(scene, sn_value_get(shot->tree, "speed"),
                "the speed has no effect, since the path's last point has a time");
    for (int leg = 0; leg < scene->footfalls.leg_count; leg++) {
        const LegFootfalls *own = &scene->footfalls.legs[leg];
        for (const Footfall *footfall = own->next; footfall != own->end; footfall++)
            warn_at(scene, footfall->source,
                    "this footfall of leg \"%s\" is left out, since the shot ends at %g s", leg_of(footfall),
                    end);
    }
}
