#include "bake/shot/open.h"

#include "io/files.h"
#include "io/model.h"
#include "text/value.h"

#include <string.h>

SinewModel *sn_open_model(const char *path, const SinewModelOptions *options, SinewError *error) {
    if (strcmp(path, SN_DEMO_CREATURE) == 0)
        return sn_demo_creature_model(options, error);
    if (strcmp(path, SN_DEMO_COURSE) == 0)
        return sn_demo_course_model(options, error);
    return sinew_model_load(path, options, error);
}

bool sn_names_a_model(const char *path) {
    static const char *const endings[] = {".glb", ".vrm", ".vrma", ".gltf", ".bvh",
                                          ".fbx", ".dae", ".obj",  ".stl",  ".ply"};
    for (int i = 0; i < SN_COUNT(endings); i++) {
        if (sn_has_ending(path, endings[i]))
            return true;
    }
    return false;
}

static bool is_model(const char *path, Bytes bytes) {
    return sn_names_a_model(path) || (bytes.size >= 4 && memcmp(bytes.data, "glTF", 4) == 0);
}

bool sn_open_text(const char *path, Bytes *bytes, Arena *arena, SinewError *error) {
    if (!sn_read_file(path, SN_MAX_TEXT_BYTES, arena, bytes, error))
        return sn_error_prefix(error, "%s", path);
    return !is_model(path, *bytes) ||
           sn_fail(error, SINEW_ERROR_INPUT,
                   "%s: this is a model, where a shot or a rig is wanted; a shot names it as its \"model\"",
                   path);
}
