#include "io/shot/open.h"

#include "io/demo/glb.h"
#include "io/files.h"
#include "text/value.h"

#include <string.h>

SinewModel *sn_open_model(const char *path, const SinewModelOptions *options, SinewError *error) {
    bool creature = strcmp(path, SN_DEMO_CREATURE) == 0;
    if (!creature && strcmp(path, SN_DEMO_COURSE) != 0)
        return sinew_model_load(path, options, error);
    Arena arena = sn_arena(NULL);
    DemoFile file;
    bool made = (creature ? sn_demo_creature_file : sn_demo_course_file)(&file, &arena, error);
    SinewModel *model = made ? sinew_model_load_memory(file.bytes, file.size, path, options, error) : NULL;
    sn_arena_release(arena);
    return model;
}

bool sn_open_text(const char *path, Bytes *bytes, Arena *arena, SinewError *error) {
    if (!sn_read_file(path, SN_MAX_TEXT_BYTES, arena, bytes, error))
        return sn_error_prefix(error, "%s", path);
    return bytes->size < 4 || memcmp(bytes->data, "glTF", 4) != 0 ||
           sn_fail(error, SINEW_ERROR_INPUT,
                   "%s: this is a model, where a JSON file is wanted; a shot names it as its \"model\"",
                   path);
}
