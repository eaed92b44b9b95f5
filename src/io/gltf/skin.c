/* A skin's joints and inverse bind matrices, for a host that draws the mesh. */
#include "io/gltf/reader.h"

static bool read_skin(Reader *reader, int index, int *joints, Matrix *inverse_binds, int capacity,
                      int *count) {
    const json_t *skin = sn_json_item(reader->root, "skins", index);
    if (!skin)
        return sn_fail(reader->error, SINEW_ERROR_INPUT, "there is no skin %d; it has %d", index,
                       sn_json_count(reader->root, "skins"));
    *count = sn_json_count(skin, "joints");
    const Accessor *binds = NULL;
    if (json_object_get(skin, "inverseBindMatrices")) {
        binds = sn_read_floats(reader, skin, "inverseBindMatrices", 16);
        if (!binds)
            return false;
        if (binds->count < (size_t)*count)
            return sn_fail(reader->error, SINEW_ERROR_INPUT,
                           "skin %d has fewer inverseBindMatrices than joints; export the file again", index);
    }
    for (int i = 0; i < *count && i < capacity; i++) {
        joints[i] = sn_json_as_index(sn_json_item(skin, "joints", i), sn_json_count(reader->root, "nodes"));
        if (joints[i] < 0)
            return sn_fail(reader->error, SINEW_ERROR_INPUT,
                           "joint %d of skin %d is not a node; export the file again", i, index);
        const float *m = binds ? binds->floats + 16 * (size_t)i : NULL;
        inverse_binds[i] =
            m ? (Matrix){{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}}
              : m_identity();
    }
    return true;
}

int sinew_model_skin(const SinewModel *model, int skin, int *joints, SinewMatrix *inverse_binds, int capacity,
                     SinewError *error) {
    if (!model || (capacity > 0 && (!joints || !inverse_binds))) {
        sn_fail(error, SINEW_ERROR_INPUT,
                "reading a skin needs a model, and both arrays unless the capacity is 0");
        return -1;
    }
    Reader reader;
    int count = 0;
    bool done = sn_reader_begin(&reader, model, error) &&
                read_skin(&reader, skin, joints, inverse_binds, capacity, &count);
    return sn_reader_end(&reader, done) ? count : -1;
}
