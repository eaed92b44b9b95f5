/* KHR_draco_mesh_compression. Only what places vertices is decoded. */
#include "io/gltf/reader.h"

#ifdef SN_WITH_DRACO

#include "io/gltf/draco_shim.h"

#include <string.h>

static bool fail_damaged(Reader *reader) {
    return sn_fail(reader->error, SINEW_ERROR_INPUT, "its Draco data is damaged; export the file again");
}

static bool take_attribute(Reader *reader, const DracoMesh *mesh, size_t points, const json_t *primitive,
                           const char *key, const json_t *id) {
    bool joints = strncmp(key, "JOINTS_", 7) == 0;
    int width = strcmp(key, "POSITION") == 0 ? 3 : joints || strncmp(key, "WEIGHTS_", 8) == 0 ? 4 : 0, index;
    if (!sn_json_index(reader->root, "accessors", json_object_get(primitive, "attributes"), key, false,
                       &index, reader->error))
        return false;
    if (width == 0 || index < 0)
        return true;
    const json_t *accessor = sn_json_item(reader->root, "accessors", index);
    size_t count = points * (size_t)width, type;
    if (!sn_reader_spend(reader, points, (size_t)width) ||
        !sn_json_size(accessor, "componentType", SN_REQUIRED, &type, reader->error))
        return false;
    float *values = sn_reader_allocate(reader, count, sizeof(float));
    uint32_t *integers = joints ? sn_reader_allocate(reader, count, sizeof(uint32_t)) : NULL;
    if (!values || (joints && !integers))
        return false;
    if (!sn_draco_values(mesh, (uint32_t)sn_json_as_index(id, INT32_MAX), width, values))
        return fail_damaged(reader);
    for (size_t i = 0; joints && i < count; i++)
        integers[i] = (uint32_t)f_min(f_max(values[i] + 0.5f, 0), 1e9f);
    if (json_is_true(json_object_get(accessor, "normalized")))
        sn_normalise(values, count, type);
    reader->accessors[index] = (Accessor){points, width, values, integers};
    return true;
}

static bool take_mesh(Reader *reader, const DracoMesh *mesh, size_t points, size_t faces,
                      const json_t *primitive, const json_t *extension, int indices) {
    const char *key;
    json_t *id;
    json_object_foreach(json_object_get(extension, "attributes"), key, id) {
        if (!take_attribute(reader, mesh, points, primitive, key, id))
            return false;
    }
    uint32_t *corners =
        sn_reader_spend(reader, faces, 3) ? sn_reader_allocate(reader, faces, 3 * sizeof(uint32_t)) : NULL;
    if (!corners)
        return false;
    sn_draco_indices(mesh, corners);
    reader->accessors[indices] = (Accessor){3 * faces, 1, NULL, corners};
    return true;
}

bool sn_draco_decode(Reader *reader, const json_t *primitive, const json_t *extension) {
    int view, indices;
    Bytes bytes;
    if (!sn_json_index(reader->root, "bufferViews", extension, "bufferView", true, &view, reader->error) ||
        !sn_json_index(reader->root, "accessors", primitive, "indices", true, &indices, reader->error) ||
        !sn_read_view(reader, view, &bytes))
        return false;
    if (reader->decoded[view] == primitive)
        return true;
    size_t points, faces;
    sn_model_guard(reader->model, 16 * bytes.size + 1); /* about what it unpacks to */
    DracoMesh *mesh = sn_draco_open(bytes.data, bytes.size, &points, &faces);
    sn_model_guard(reader->model, 0);
    bool done =
        mesh ? take_mesh(reader, mesh, points, faces, primitive, extension, indices) : fail_damaged(reader);
    sn_draco_close(mesh);
    reader->decoded[view] = primitive;
    return done;
}

#else

bool sn_draco_decode(Reader *reader, const json_t *primitive, const json_t *extension) {
    (void)primitive;
    (void)extension;
    return sn_fail(reader->error, SINEW_ERROR_INPUT,
                   "it is compressed with Draco, and this build of Sinew is without it; install libdraco-dev "
                   "and build again, or export the file without compression");
}

#endif
