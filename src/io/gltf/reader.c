/* Buffer views and accessors: strided, sparse and normalised. */
#include "io/gltf/reader.h"

#include "io/gltf/parse.h"

#include <string.h>

/* Numbers that may be decoded: this many for any file, and this many more for each of its bytes. */
enum { FREE_NUMBERS = 1 << 24, NUMBERS_A_BYTE = 256, MOST_NUMBERS = 1 << 30 };

typedef struct Layout {
    const uint8_t *data;
    size_t type, stride;
} Layout;

bool sn_reader_begin(Reader *reader, const SinewModel *model, SinewError *error) {
    uint64_t allowance = FREE_NUMBERS + (uint64_t)NUMBERS_A_BYTE * model->own_bytes;
    *reader = (Reader){.model = model,
                       .root = model->root,
                       .arena = sn_arena(model->options.allocator),
                       .error = error,
                       .allowance = allowance < MOST_NUMBERS ? (size_t)allowance : MOST_NUMBERS,
                       .host = sn_float_mode_enter()};
    reader->views = SN_NEW(&reader->arena, Bytes, sn_json_count(model->root, "bufferViews"));
    reader->accessors = SN_NEW(&reader->arena, Accessor, sn_json_count(model->root, "accessors"));
    reader->decoded = SN_NEW(&reader->arena, const json_t *, sn_json_count(model->root, "bufferViews"));
    return (reader->views && reader->decoded && reader->accessors) || sn_fail_memory(error);
}

bool sn_reader_end(Reader *reader, bool done) {
    sn_arena_release(reader->arena);
    sn_float_mode_leave(reader->host);
    return done || sn_error_prefix(reader->error, "%s", reader->model->name);
}

void *sn_reader_allocate(Reader *reader, size_t count, size_t size) {
    void *memory = sn_arena_allocate(&reader->arena, count, size);
    if (!memory)
        sn_fail_memory(reader->error);
    return memory;
}

bool sn_reader_spend(Reader *reader, size_t count, size_t width) {
    if (width > 0 && count > reader->allowance / width)
        return sn_fail(
            reader->error, SINEW_ERROR_LIMIT,
            "it unpacks to more than the limit of %d numbers for each byte of the file, or %d in all",
            NUMBERS_A_BYTE, MOST_NUMBERS);
    reader->allowance -= count * width;
    return true;
}

bool sn_read_view(Reader *reader, int index, Bytes *bytes) {
    Bytes *known = &reader->views[index];
    if (!known->data) {
        const json_t *view = sn_json_item(reader->root, "bufferViews", index);
        BufferRange range;
        if (!sn_gltf_range(reader->model, view, &range, reader->error))
            return false;
        const uint8_t *data = reader->model->buffers[range.buffer].data;
        if (data)
            *known = (Bytes){data + range.offset, range.size};
        else if (!sn_meshopt_decode(reader, sn_gltf_meshopt(view), known))
            return sn_error_prefix(reader->error, "bufferViews[%d]", index);
    }
    *bytes = *known;
    return true;
}

static size_t component_size(size_t type) {
    if (type == GLTF_BYTE || type == GLTF_UNSIGNED_BYTE)
        return 1;
    if (type == GLTF_SHORT || type == GLTF_UNSIGNED_SHORT)
        return 2;
    return type == GLTF_UNSIGNED_INT || type == GLTF_FLOAT ? 4 : 0;
}

static int element_width(const char *type) {
    static const char *const names[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    for (int width = 1; width < SN_COUNT(names); width++) {
        if (names[width] && strcmp(names[width], type) == 0)
            return width;
    }
    return 0;
}

/* Finds `count` elements in the view that `object` names. */
static bool find_layout(Reader *reader, const json_t *object, size_t type, size_t count, int width,
                        Layout *layout) {
    SinewError *error = reader->error;
    size_t element = component_size(type) * (size_t)width, offset;
    int view;
    Bytes bytes;
    if (element == 0)
        return sn_fail(error, SINEW_ERROR_INPUT, "%zu is not a component type; export the file again", type);
    if (!sn_json_index(reader->root, "bufferViews", object, "bufferView", true, &view, error) ||
        !sn_json_size(object, "byteOffset", 0, &offset, error) || !sn_read_view(reader, view, &bytes) ||
        !sn_json_size(sn_json_item(reader->root, "bufferViews", view), "byteStride", 0, &layout->stride,
                      error))
        return false;
    layout->stride = layout->stride ? layout->stride : element;
    layout->type = type;
    if (layout->stride < element)
        return sn_fail(error, SINEW_ERROR_INPUT, "its elements overlap; export the file again");
    if (offset > bytes.size ||
        (count > 0 && (uint64_t)(count - 1) * layout->stride + element > bytes.size - offset))
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "it runs past the end of buffer view %d; export the file again", view);
    layout->data = bytes.data + offset;
    return true;
}

static double component_at(const Layout *layout, size_t element, size_t component) {
    const uint8_t *at = layout->data + element * layout->stride + component * component_size(layout->type);
    switch (layout->type) {
    case GLTF_BYTE:
        return (int8_t)at[0];
    case GLTF_UNSIGNED_BYTE:
        return at[0];
    case GLTF_SHORT:
        return (int16_t)(at[0] | at[1] << 8);
    case GLTF_UNSIGNED_SHORT:
        return at[0] | at[1] << 8;
    default: {
        union {
            uint32_t integer;
            float real;
        } word = {at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24};
        return layout->type == GLTF_FLOAT ? (double)word.real : (double)word.integer;
    }
    }
}

/* What is negative or not a number becomes an index that nothing has. */
static uint32_t as_integer(double value) {
    return value >= 0 && value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

static void copy_element(const Layout *layout, size_t from, Accessor *into, size_t to) {
    size_t width = (size_t)into->width;
    for (size_t i = 0; i < width; i++) {
        double value = component_at(layout, from, i);
        if (into->floats)
            into->floats[to * width + i] = (float)value;
        else
            into->integers[to * width + i] = as_integer(value);
    }
}

static bool apply_sparse(Reader *reader, const json_t *sparse, size_t type, Accessor *into) {
    const json_t *indices = json_object_get(sparse, "indices");
    size_t count, index_type;
    Layout places = {0}, values = {0};
    if (!sn_json_size(sparse, "count", SN_REQUIRED, &count, reader->error) ||
        !sn_json_size(indices, "componentType", SN_REQUIRED, &index_type, reader->error) ||
        !sn_reader_spend(reader, count, (size_t)into->width) ||
        !find_layout(reader, indices, index_type, count, 1, &places) ||
        !find_layout(reader, json_object_get(sparse, "values"), type, count, into->width, &values))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t place = as_integer(component_at(&places, i, 0));
        if (place >= into->count)
            return sn_fail(reader->error, SINEW_ERROR_INPUT,
                           "index %zu is past the last element; export the file again", i);
        copy_element(&values, i, into, place);
    }
    return true;
}

void sn_normalise(float *values, size_t count, size_t type) {
    static const float largest[] = {127, 255, 32767, 65535};
    for (size_t i = 0; i < count && type >= GLTF_BYTE && type <= GLTF_UNSIGNED_SHORT; i++)
        values[i] = f_max(values[i] / largest[type - GLTF_BYTE], -1);
}

static bool decode(Reader *reader, const json_t *accessor, bool floats, Accessor *into) {
    const json_t *sparse = json_object_get(accessor, "sparse");
    bool dense = json_object_get(accessor, "bufferView") != NULL;
    size_t type, width = (size_t)into->width;
    Layout layout = {0};
    if (!sn_json_size(accessor, "count", SN_REQUIRED, &into->count, reader->error) ||
        !sn_json_size(accessor, "componentType", SN_REQUIRED, &type, reader->error) ||
        (dense && !find_layout(reader, accessor, type, into->count, into->width, &layout)) ||
        !sn_reader_spend(reader, into->count, width))
        return false;
    /* Floats that already lie as they are wanted are not copied, since they may be most of a large ground. */
    if (floats && dense && !sparse && type == GLTF_FLOAT && layout.stride == 4 * width &&
        (uintptr_t)layout.data % sizeof(float) == 0 && *(const uint8_t *)&(uint32_t){1}) {
        into->floats = (float *)layout.data;
        return true;
    }
    void *values = sn_reader_allocate(reader, into->count, 4 * width);
    if (!values)
        return false;
    into->floats = floats ? values : NULL;
    into->integers = floats ? NULL : values;
    for (size_t i = 0; dense && i < into->count; i++)
        copy_element(&layout, i, into, i);
    if (sparse && !apply_sparse(reader, sparse, type, into))
        return sn_error_prefix(reader->error, "sparse");
    if (floats && json_is_true(json_object_get(accessor, "normalized")))
        sn_normalise(into->floats, into->count * width, type);
    return true;
}

static const Accessor *read_accessor(Reader *reader, const json_t *object, const char *key, int width,
                                     bool floats) {
    int index;
    if (!sn_json_index(reader->root, "accessors", object, key, true, &index, reader->error))
        return NULL;
    const json_t *accessor = sn_json_item(reader->root, "accessors", index);
    Accessor *known = &reader->accessors[index],
             fresh = {.width = element_width(sn_json_text(accessor, "type"))};
    bool fits = fresh.width == width && (known->width == 0 || known->width == width);
    if (fits && (floats ? known->floats != NULL : known->integers != NULL))
        return known;
    if (fits && decode(reader, accessor, floats, &fresh) &&
        (known->width == 0 || known->count == fresh.count)) {
        *known = (Accessor){fresh.count, width, floats ? fresh.floats : known->floats,
                            floats ? known->integers : fresh.integers};
        return known;
    }
    if (!fits || (known->width != 0 && known->count != fresh.count))
        sn_fail(reader->error, SINEW_ERROR_INPUT,
                "its type or count does not suit its use; export the file again");
    sn_error_prefix(reader->error, "%s, accessors[%d]", key, index);
    return NULL;
}

const Accessor *sn_read_floats(Reader *reader, const json_t *object, const char *key, int width) {
    return read_accessor(reader, object, key, width, true);
}

const Accessor *sn_read_integers(Reader *reader, const json_t *object, const char *key, int width) {
    return read_accessor(reader, object, key, width, false);
}
