#include "io/gltf/reader.h"

bool sn_draco_decode(Reader *reader, const json_t *primitive, const json_t *extension) {
    (void)primitive;
    (void)extension;
    return sn_fail(reader->error, SINEW_ERROR_INPUT,
                   "it is compressed with Draco, and this build of Sinew is without it; install libdraco-dev "
                   "and build again, or export the file without compression");
}
