#include "bake/shot/shot.h"

#include "bake/shot/cues.h"
#include "bake/shot/open.h"
#include "bake/shot/track.h"
#include "locomotion/route.h"
#include "math/geometry.h"
#include "text/number.h"

#include <string.h>

const char *const sn_shot_keys[] = {
    "version",      "model",     "rig",       "clip",           "clip_from",  "ground",
    "duration",     "fps",       "root",      "targets",        "parameters", "settings",
    "path",         "speed",     "walker",    "forward",        "up",         "with_ground",
    "ground_nodes", "library",   "clip_up",   "avatar_springs", "styles",     "styles_from",
    "name",         "tolerance", "footfalls", SN_CUE_KEYS,      NULL};

bool sn_read_axis(const char *text, SinewVec3 *axis, SinewError *error) {
    const char *letter = text + (*text == '-' || *text == '+');
    int index = (*letter | 0x20) - 'x';
    if (index < 0 || index > 2 || letter[1])
        return sn_fail(error, SINEW_ERROR_INPUT, "\"%s\" is not an axis; use +X, -X, +Y, -Y, +Z or -Z", text);
    float sign = *text == '-' ? -1.0f : 1.0f;
    *axis = v3(index == 0 ? sign : 0, index == 1 ? sign : 0, index == 2 ? sign : 0);
    return true;
}

/* Fails if the member is there and of another kind. */
static bool check_kind(const Value *tree, const char *key, ValueKind kind, SinewError *error) {
    const Value *member = sn_value_get(tree, key);
    return !member || sn_value_expect(member, kind, key, error);
}

static bool check_version(const Value *tree, SinewError *error) {
    const Value *version = sn_value_get(tree, "version");
    if (!version)
        return true;
    if (!sn_value_expect(version, VALUE_NUMBER, "version", error))
        return false;
    return version->number == 1 || sn_value_fail(version, error,
                                                 "this is a version %g shot, and Sinew " SINEW_VERSION
                                                 " reads version 1; use a newer Sinew",
                                                 version->number);
}

static bool is_absolute(const char *path) {
    return path[0] == '/' || (path[0] && path[1] == ':') || strcmp(path, SN_DEMO_CREATURE) == 0 ||
           strcmp(path, SN_DEMO_COURSE) == 0;
}

static bool read_file_name(const Value *name, const char *file, const char **path, Arena *arena,
                           SinewError *error) {
    if (!name)
        return true;
    if (!sn_value_expect(name, VALUE_TEXT, name->key, error))
        return false;
    if (!name->text[0])
        return sn_value_fail(name, error, "the name of the %s file is empty", name->key);
    const char *slash = file && !is_absolute(name->text) ? strrchr(file, '/') : NULL;
    size_t folder = slash ? (size_t)(slash + 1 - file) : 0, length = strlen(name->text);
    char *joined = SN_NEW(arena, char, folder + length + 1);
    if (!joined)
        return sn_fail_memory(error);
    if (folder)
        memcpy(joined, file, folder);
    /* A shot written on Windows still finds its files. */
    for (size_t i = 0; i < length; i++)
        joined[folder + i] = (char)(file && name->text[i] == '\\' ? '/' : name->text[i]);
    *path = joined;
    return true;
}

static bool read_files(Shot *shot, const char *file, Arena *arena, SinewError *error) {
    const Value *tree = shot->tree, *rig = sn_value_get(tree, "rig");
    if (!sn_value_get(tree, "model"))
        return sn_value_fail(
            tree, error, "the shot has no \"model\"; add the character's file, as \"model\": \"knight.glb\"");
    if (rig && rig->kind != VALUE_TEXT && rig->kind != VALUE_OBJECT)
        return sn_value_fail(rig, error, "rig must be a file's name in quotes, or the rig itself in { }");
    return read_file_name(sn_value_get(tree, "model"), file, &shot->model, arena, error) &&
           read_file_name(sn_value_get(tree, "library"), file, &shot->library, arena, error) &&
           read_file_name(sn_value_get(tree, "clip_from"), file, &shot->clip_from, arena, error) &&
           read_file_name(sn_value_get(tree, "ground"), file, &shot->ground, arena, error) &&
           (!rig || rig->kind == VALUE_OBJECT || read_file_name(rig, file, &shot->rig_path, arena, error));
}

static bool add_style_file(Shot *shot, const Value *name, bool is_style, const char *file, Arena *arena,
                           SinewError *error) {
    Value keyed = *name;
    keyed.key = "styles_from";
    shot->style_files =
        sn_arena_grow(arena, shot->style_files, (size_t)shot->style_file_count, sizeof(StyleFile));
    if (!shot->style_files)
        return sn_fail_memory(error);
    StyleFile *added = &shot->style_files[shot->style_file_count++];
    *added = (StyleFile){.name = name->text, .source = name, .is_style = is_style};
    return read_file_name(&keyed, file, &added->path, arena, error);
}

/* A lone item stands for a list of one. */
static const Value *next_item(const Value *list, const Value *item) {
    return !list ? NULL : list->kind != VALUE_LIST ? (item ? NULL : list) : item ? item->next : list->first;
}

/* Those of "styles_from", and the styles whose names end as a model's file does. */
static bool read_style_files(Shot *shot, const char *file, Arena *arena, SinewError *error) {
    const Value *files = sn_value_get(shot->tree, "styles_from"),
                *styles = sn_value_get(shot->tree, "styles");
    for (const Value *item = next_item(files, NULL); item; item = next_item(files, item)) {
        if (!add_style_file(shot, item, false, file, arena, error))
            return false;
    }
    for (const Value *item = next_item(styles, NULL); item; item = next_item(styles, item)) {
        const Value *clip = item->kind == VALUE_OBJECT ? sn_value_get(item, "clip") : item;
        if (clip && clip->kind == VALUE_TEXT && sn_names_a_model(clip->text) &&
            !add_style_file(shot, clip, true, file, arena, error))
            return false;
    }
    return true;
}

static bool read_timing(Shot *shot, SinewError *error) {
    const Value *fps = sn_value_get(shot->tree, "fps"), *duration = sn_value_get(shot->tree, "duration");
    if (!check_kind(shot->tree, "fps", VALUE_NUMBER, error) ||
        !check_kind(shot->tree, "duration", VALUE_NUMBER, error))
        return false;
    shot->fps = fps ? fps->number : 60;
    shot->duration = duration ? duration->number : -1;
    if (!(shot->fps >= 1 && shot->fps <= SN_MAX_FPS))
        return sn_value_fail(fps, error, "fps is %g; give from 1 to %d frames a second", shot->fps,
                             SN_MAX_FPS);
    if (duration && !(shot->duration >= 0))
        return sn_value_fail(duration, error, "duration is %g; give 0 or more seconds", shot->duration);
    if (shot->duration * shot->fps > SN_MAX_SHOT_FRAMES) {
        sn_fail(
            error, SINEW_ERROR_LIMIT,
            "%g seconds at %g fps is more than the limit of %d frames; shorten the duration or lower the fps",
            shot->duration, shot->fps, SN_MAX_SHOT_FRAMES);
        return sn_value_locate(duration, error);
    }
    return true;
}

bool sn_shot_read_output(Shot *shot, const Value *tree, SinewError *error) {
    const Value *name = sn_value_get(tree, "name"), *tolerance = sn_value_get(tree, "tolerance");
    if (!check_kind(tree, "name", VALUE_TEXT, error) || !check_kind(tree, "tolerance", VALUE_NUMBER, error))
        return false;
    if (name && !name->text[0])
        return sn_value_fail(name, error, "the animation's name is empty; give one, such as \"walk\"");
    if (tolerance && !(tolerance->number >= 0 && tolerance->number <= 1e15))
        return sn_value_fail(tolerance, error,
                             "tolerance is %g; give a distance such as 0.001, or 0 for every key",
                             tolerance->number);
    shot->name = name ? name->text : shot->name;
    shot->tolerance = tolerance ? tolerance->number : shot->tolerance;
    return true;
}

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t\r\n");
}

/* Reads "x,y,z", with or without brackets and spaces. Returns what follows, or NULL. */
static const char *read_point(const char *text, double values[3]) {
    for (int i = 0; i < 3; i++) {
        size_t length = sn_read_number(text, &values[i]);
        if (length == 0 || !(fabs(values[i]) <= 1e15))
            return NULL;
        const char *after = skip_spaces(text + length);
        if (i < 2 && *after != ',')
            return NULL;
        text = i < 2 ? skip_spaces(after + 1) : text + length;
    }
    return *text == 0 || strchr(" \t\r\n;)]", *text) || (text[0] == ',' && text[1] == ' ') ? text : NULL;
}

static bool read_typed_path(Shot *shot, const Value *path, Arena *arena, SinewError *error) {
    static const char between[] = " \t\r\n;,()[]";
    SinewPoint *points = SN_NEW(arena, SinewPoint, strlen(path->text) / 5 + 1);
    if (!points)
        return sn_fail_memory(error);
    shot->path = points;
    for (const char *text = path->text; *(text += strspn(text, between));) {
        double values[3];
        const char *after = read_point(text, values);
        if (!after)
            return sn_value_fail(path, error,
                                 "point %d of the path, at \"%.24s\", is not three finite numbers; write the "
                                 "path as \"x,y,z x,y,z ...\"",
                                 shot->path_count + 1, text);
        points[shot->path_count++] = (SinewPoint){values[0], values[1], values[2]};
        text = after;
    }
    return true;
}

/* Leaves `seconds` alone when the point lacks the key. */
static bool read_timing_of(const Value *point, const char *key, float *seconds, SinewError *error) {
    const Value *given = sn_value_get(point, key);
    double number = 0;
    if (!given || given->kind == VALUE_NULL)
        return true;
    if (!sn_read_seconds(given, &number, error))
        return false;
    *seconds = (float)number;
    return true;
}

/* Its position, once its time and its pause are read; NULL after a failure. */
static const Value *read_waypoint(const Value *point, int index, float *time, float *pause,
                                  SinewError *error) {
    static const char *const keys[] = {"position", "time", "pause", NULL};
    if (!sn_value_check_keys(point, keys, error) || !read_timing_of(point, "time", time, error) ||
        !read_timing_of(point, "pause", pause, error))
        return NULL;
    const Value *position = sn_value_get(point, "position"), *given = sn_value_get(point, "time");
    if (!position)
        sn_value_fail(point, error, "this point of the path has no \"position\"");
    else if (index > 0 && given && given->kind == VALUE_NUMBER && *time == 0)
        sn_value_fail(given, error, "only the first point of the path can have the time 0");
    else
        return position;
    return NULL;
}

static bool read_listed_path(Shot *shot, const Value *path, Arena *arena, SinewError *error) {
    if (path->kind != VALUE_LIST)
        return sn_value_fail(path, error, "path must be a list of points [x, y, z], or \"auto\"");
    SinewPoint *points = SN_NEW(arena, SinewPoint, path->count);
    float *times = SN_NEW(arena, float, path->count), *pauses = SN_NEW(arena, float, path->count);
    if (!points || !times || !pauses)
        return sn_fail_memory(error);
    shot->path = points;
    SN_EACH (item, path) {
        const Value *point = item;
        int index = shot->path_count++;
        double values[3];
        if (item->kind == VALUE_OBJECT) {
            point = read_waypoint(item, index, &times[index], &pauses[index], error);
            shot->times = times;
            shot->pauses = pauses;
        }
        if (!point || !sn_value_numbers(point, values, 3, "a point of the path", error))
            return false;
        if (!(fabs(values[0]) + fabs(values[1]) + fabs(values[2]) <= 1e15))
            return sn_value_fail(point, error, "this point of the path is beyond the limit of 1e15");
        points[index] = (SinewPoint){values[0], values[1], values[2]};
    }
    SinewRoute route = {.count = shot->path_count, .times = shot->times, .pauses = shot->pauses};
    return sn_check_timetable(&route, error) || sn_value_locate(path, error);
}

static bool read_walk(Shot *shot, Arena *arena, SinewError *error) {
    const Value *path = sn_value_get(shot->tree, "path"), *speed = sn_value_get(shot->tree, "speed");
    if (!path)
        return !speed || sn_value_fail(speed, error,
                                       "there is a speed but no \"path\"; add one, or \"path\": \"auto\"");
    if (sn_value_get(shot->tree, "root"))
        return sn_value_fail(path, error, "\"path\" and \"root\" both move the character; keep one");
    shot->walks = shot->needs_walker = true;
    if (speed && !(speed->kind == VALUE_TEXT && strcmp(speed->text, "auto") == 0)) {
        if (!sn_value_expect(speed, VALUE_NUMBER, "speed", error))
            return false;
        shot->speed = speed->number;
        if (!(shot->speed > 1e-15 && shot->speed <= 1e15))
            return sn_value_fail(speed, error, "speed is %g; give a number of units a second above 0",
                                 shot->speed);
    }
    if (path->kind == VALUE_TEXT && strcmp(path->text, "auto") == 0)
        return true;
    if (!(path->kind == VALUE_TEXT ? read_typed_path : read_listed_path)(shot, path, arena, error))
        return false;
    return shot->path_count >= 2 ||
           sn_value_fail(path, error, "the path needs at least two points, a start and an end, and has %d",
                         shot->path_count);
}

static bool read_axis(const Value *tree, const char *key, SinewVec3 *axis, SinewError *error) {
    const Value *given = sn_value_get(tree, key);
    if (!given)
        return true;
    if (!sn_value_expect(given, VALUE_TEXT, key, error))
        return false;
    if (sn_read_axis(given->text, axis, error))
        return true;
    sn_error_prefix(error, "%s", key);
    return sn_value_locate(given, error);
}

static bool check_tracks(const Value *tree, const char *key, const char *const *fields, SinewError *error) {
    if (!check_kind(tree, key, VALUE_OBJECT, error))
        return false;
    SN_EACH (keys, sn_value_get(tree, key)) {
        if (!sn_track_check(keys, fields, error))
            return false;
    }
    return true;
}

static bool check_timeline(const Value *tree, SinewError *error) {
    static const char *const root_fields[] = {"time", "position", "rotation", "scale", NULL};
    static const char *const target_fields[] = {"time", "position", "rotation", NULL};
    static const char *const value_fields[] = {"time", "value", NULL};
    const Value *root = sn_value_get(tree, "root");
    return (!root || sn_track_check(root, root_fields, error)) &&
           check_tracks(tree, "targets", target_fields, error) &&
           check_tracks(tree, "parameters", value_fields, error) &&
           check_tracks(tree, "settings", value_fields, error);
}

/* As in a rig, null stands for a default. The copy shares all but the members themselves. */
static const Value *without_nulls(const Value *tree, Arena *arena) {
    Value *copy = sn_arena_copy(arena, tree, 1, sizeof *tree);
    if (!copy || tree->kind != VALUE_OBJECT)
        return copy;
    *copy = (Value){VALUE_OBJECT, tree->line, tree->source};
    SN_EACH (member, tree) {
        if (member->kind == VALUE_NULL)
            continue;
        Value *kept = sn_arena_copy(arena, member, 1, sizeof *member);
        if (!kept)
            return NULL;
        kept->next = NULL;
        sn_value_append(copy, kept);
    }
    return copy;
}

bool sn_shot_read(Shot *shot, const Value *given, const char *file, Arena *arena, SinewError *error) {
    const Value *tree = without_nulls(given, arena);
    *shot = (Shot){.tree = tree};
    if (!tree)
        return sn_fail_memory(error);
    if (sn_value_get(tree, "sets") && !sn_value_get(tree, "model"))
        return sn_value_fail(
            tree, error, "this is a rig, not a shot; name it as the \"rig\" of a shot that has a \"model\"");
    if (!sn_value_expect(tree, VALUE_OBJECT, "a shot", error) || !check_version(tree, error) ||
        !sn_value_check_keys(given, sn_shot_keys, error) || !check_kind(tree, "clip", VALUE_TEXT, error) ||
        !check_kind(tree, "ground_nodes", VALUE_TEXT, error) ||
        !check_kind(tree, "walker", VALUE_TEXT, error) ||
        !check_kind(tree, "with_ground", VALUE_BOOL, error) ||
        !check_kind(tree, "avatar_springs", VALUE_BOOL, error))
        return false;
    const Value *with_ground = sn_value_get(tree, "with_ground");
    shot->with_ground = with_ground && with_ground->number != 0;
    return read_files(shot, file, arena, error) && read_style_files(shot, file, arena, error) &&
           read_timing(shot, error) && sn_shot_read_output(shot, tree, error) &&
           read_walk(shot, arena, error) && read_axis(tree, "forward", &shot->forward, error) &&
           read_axis(tree, "up", &shot->ground_up, error) &&
           read_axis(tree, shot->ground || sn_value_get(tree, "clip_up") ? "clip_up" : "up", &shot->clip_up,
                     error) &&
           check_timeline(tree, error);
}

bool sn_shot_load(Shot *shot, const char *file, Arena *arena, SinewError *error) {
    Bytes text;
    const Value *tree = sn_open_text(file, &text, arena, error)
                            ? sn_value_parse(arena, text.data, text.size, file, error)
                            : NULL;
    return tree && sn_shot_read(shot, tree, file, arena, error);
}
