/* EXT_meshopt_compression and KHR_meshopt_compression, through meshoptimizer. */
#include "io/gltf/parse.h"
#include "io/gltf/reader.h"

#ifdef SN_WITH_MESHOPT

#include <meshoptimizer.h>
#include <string.h>

static bool is(const json_t *extension, const char *key, const char *value) {
    return strcmp(sn_json_text(extension, key), value) == 0;
}

/* The library asserts what is checked here, so nothing else may reach it. */
static bool decode(const json_t *extension, void *out, size_t count, size_t stride, Bytes in) {
    bool index_sized = stride == 2 || stride == 4;
    if (is(extension, "mode", "TRIANGLES"))
        return index_sized && count % 3 == 0 &&
               meshopt_decodeIndexBuffer(out, count, stride, in.data, in.size) == 0;
    if (is(extension, "mode", "INDICES"))
        return index_sized && meshopt_decodeIndexSequence(out, count, stride, in.data, in.size) == 0;
    if (!is(extension, "mode", "ATTRIBUTES") || stride % 4 != 0 || stride == 0 || stride > 256 ||
        meshopt_decodeVertexBuffer(out, count, stride, in.data, in.size) != 0)
        return false;
    if (is(extension, "filter", "OCTAHEDRAL") && stride <= 8)
        meshopt_decodeFilterOct(out, count, stride);
    else if (is(extension, "filter", "QUATERNION") && stride == 8)
        meshopt_decodeFilterQuat(out, count, stride);
    else if (is(extension, "filter", "EXPONENTIAL"))
        meshopt_decodeFilterExp(out, count, stride);
#if MESHOPTIMIZER_VERSION >= 250
    else if (is(extension, "filter", "COLOR") && stride <= 8)
        meshopt_decodeFilterColor(out, count, stride);
#endif
    else
        return is(extension, "filter", "") || is(extension, "filter", "NONE");
    return true;
}

/* The low bits of the first byte of vertex data are its version. */
static bool is_too_new(const json_t *extension, Bytes in) {
    bool second_version = is(extension, "mode", "ATTRIBUTES") && in.size > 0 && in.data[0] == 0xa1;
    return (second_version && MESHOPTIMIZER_VERSION < 230) ||
           (is(extension, "filter", "COLOR") && MESHOPTIMIZER_VERSION < 250);
}

bool sn_meshopt_decode(Reader *reader, const json_t *extension, Bytes *bytes) {
    BufferRange range;
    size_t count, stride;
    if (!sn_gltf_range(reader->model, extension, &range, reader->error) ||
        !sn_json_size(extension, "count", SN_REQUIRED, &count, reader->error) ||
        !sn_json_size(extension, "byteStride", SN_REQUIRED, &stride, reader->error) ||
        !sn_reader_spend(reader, count, (stride + 3) / 4))
        return false;
    uint8_t *out = sn_reader_allocate(reader, count, stride);
    if (!out)
        return false;
    Bytes in = {reader->model->buffers[range.buffer].data + range.offset, range.size};
    if (is_too_new(extension, in))
        return sn_fail(
            reader->error, SINEW_ERROR_INPUT,
            "its compression is newer than this build's meshoptimizer; run gltfpack with -c or -cc, and "
            "without -cz or -ce khr, or build Sinew with meshoptimizer 0.25 or later");
    if (!decode(extension, out, count, stride, in))
        return sn_fail(reader->error, SINEW_ERROR_INPUT,
                       "its meshopt data is damaged; export the file again");
    *bytes = (Bytes){out, count * stride};
    return true;
}

#else

bool sn_meshopt_decode(Reader *reader, const json_t *extension, Bytes *bytes) {
    (void)extension;
    (void)bytes;
    return sn_fail(reader->error, SINEW_ERROR_INPUT,
                   "it is compressed with meshopt, and this build of Sinew is without meshoptimizer; install "
                   "libmeshoptimizer-dev and build again, or export the file without compression");
}

#endif
