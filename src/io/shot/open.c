#include "io/shot/open.h"

#include "io/files.h"
#include "text/value.h"

#include <string.h>

SinewModel *sn_open_model(const char *path, const SinewModelOptions *options, SinewError *error) {
    if (strcmp(path, SN_DEMO_CREATURE) == 0)
        return sn_demo_creature_model(options, error);
    if (strcmp(path, SN_DEMO_COURSE) == 0)
        return sn_demo_course_model(options, error);
    return sinew_model_load(path, options, error);
}

bool sn_open_text(const char *path, Bytes *bytes, Arena *arena, SinewError *error) {
    if (!sn_read_file(path, SN_MAX_TEXT_BYTES, arena, bytes, error))
        return sn_error_prefix(error, "%s", path);
    return bytes->size < 4 || memcmp(bytes->data, "glTF", 4) != 0 ||
           sn_fail(error, SINEW_ERROR_INPUT,
                   "%s: this is a model, where a JSON file is wanted; a shot names it as its \"model\"",
                   path);
}
