/* A binary record is the offset of its end, its values, and then records of its own. */
#include "io/fbx/records.h"

#include <string.h>

#ifdef SN_WITH_ZLIB
#include <zlib.h>
#endif

enum { HEADER_SIZE = 27, WIDE_OFFSETS_VERSION = 7500, BEST_DEFLATION = 1032 };

typedef struct Cursor {
    FbxFile *file;
    const uint8_t *start;
    size_t at, end;
} Cursor;

static uint64_t unsigned_at(const FbxFile *file, const uint8_t *bytes, size_t size) {
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[file->big_endian ? i : size - 1 - i];
    return number;
}

/* Of a number or an array's element; 0 for another type. */
static size_t size_of(int type) {
    type |= 32;
    return type == 'b' || type == 'c' || type == 'z' ? 1
           : type == 'y'                             ? 2
           : type == 'i' || type == 'f'              ? 4
           : type == 'l' || type == 'd'              ? 8
                                                     : 0;
}

static double number_of(uint64_t bits, int type) {
    uint32_t low = (uint32_t)bits;
    float single;
    double number;
    memcpy(&single, &low, sizeof single);
    memcpy(&number, &bits, sizeof number);
    switch (type | 32) {
    case 'f':
        return single;
    case 'd':
        return number;
    case 'y':
        return (int16_t)bits;
    case 'i':
        return (int32_t)bits;
    default:
        return (double)(int64_t)bits;
    }
}

static bool take_bytes(Cursor *cursor, uint64_t size, Bytes *bytes) {
    if (size > cursor->end - cursor->at)
        return sn_fbx_damaged(cursor->file, "what starts at byte %zu runs past its end", cursor->at);
    *bytes = (Bytes){cursor->start + cursor->at, (size_t)size};
    cursor->at += (size_t)size;
    return true;
}

static bool take_unsigned(Cursor *cursor, size_t size, uint64_t *number) {
    Bytes bytes = {0};
    bool done = take_bytes(cursor, size, &bytes);
    *number = unsigned_at(cursor->file, bytes.data, bytes.size);
    return done;
}

static bool take_string(Cursor *cursor, size_t length_size, Bytes *text) {
    uint64_t length;
    if (!take_unsigned(cursor, length_size, &length) || !take_bytes(cursor, length, text))
        return false;
    text->data = (const uint8_t *)sn_arena_text(&cursor->file->arena, (const char *)text->data, text->size);
    return text->data || sn_fail_memory(cursor->file->error);
}

static bool take_value(Cursor *cursor, FbxValue *value) {
    uint64_t type, bits, encoding, size;
    if (!take_unsigned(cursor, 1, &type))
        return false;
    value->type = (char)type;
    if (type == 'S')
        return take_string(cursor, 4, &value->bytes);
    if (type == 'R')
        return take_unsigned(cursor, 4, &size) && take_bytes(cursor, size, &value->bytes);
    if (size_of((int)type) == 0)
        return sn_fbx_damaged(cursor->file, "byte %zu is no type of value", cursor->at - 1);
    if (!take_unsigned(cursor, type >= 'a' ? 4 : size_of((int)type), &bits))
        return false;
    if (type < 'a') {
        *value = (FbxValue){'N', .id = (int64_t)bits, .number = number_of(bits, (int)type)};
        return true;
    }
    value->count = (size_t)bits;
    bool done = take_unsigned(cursor, 4, &encoding) && take_unsigned(cursor, 4, &size) &&
                take_bytes(cursor, size, &value->bytes);
    value->deflated = encoding != 0;
    return done;
}

/* A list ends with its holder, or with a record of zeros. */
static bool take_records(Cursor *cursor, FbxRecord **link, int depth) {
    FbxFile *file = cursor->file;
    size_t width = file->version >= WIDE_OFFSETS_VERSION ? 8 : 4;
    while (cursor->at < cursor->end) {
        uint64_t end, count, values_size;
        if (!take_unsigned(cursor, width, &end) || !take_unsigned(cursor, width, &count) ||
            !take_unsigned(cursor, width, &values_size))
            return false;
        if (end == 0)
            return true;
        if (end < cursor->at || end > cursor->end || count > end - cursor->at || depth > FBX_DEEPEST)
            return sn_fbx_damaged(file, "the record at byte %zu does not fit", cursor->at - 3 * width);
        Cursor inner = {file, cursor->start, cursor->at, (size_t)end};
        FbxRecord *record = *link = FBX_NEW(file, FbxRecord, 1);
        FbxValue *values = record ? FBX_NEW(file, FbxValue, count) : NULL;
        Bytes name = {0};
        if (!values || !take_string(&inner, 1, &name))
            return false;
        *record = (FbxRecord){(const char *)name.data, (size_t)count, values};
        for (size_t i = 0; i < count; i++)
            if (!take_value(&inner, &values[i]))
                return false;
        if (!take_records(&inner, &record->child, depth + 1))
            return false;
        cursor->at = inner.end;
        link = &record->next;
    }
    return true;
}

bool sn_fbx_read_binary(FbxFile *file, Bytes bytes) {
    if (bytes.size < HEADER_SIZE)
        return sn_fbx_damaged(file, "it ends in its header");
    file->big_endian = bytes.data[22] != 0;
    file->version = (int)(unsigned_at(file, bytes.data + 23, 4) & 0xffff);
    return file->version < FBX_FIRST_VERSION ||
           take_records(&(Cursor){file, bytes.data, HEADER_SIZE, bytes.size}, &file->root.child, 0);
}

static bool inflate_into(FbxFile *file, uint8_t *into, size_t size, Bytes packed) {
#ifdef SN_WITH_ZLIB
    uLongf got = (uLongf)size;
    int status = uncompress(into, &got, packed.data, (uLong)packed.size);
    if (status == Z_MEM_ERROR)
        return sn_fail_memory(file->error);
    return (status == Z_OK && got == size) || sn_fbx_damaged(file, "its numbers cannot be unpacked");
#else
    (void)into, (void)size, (void)packed;
    return sn_fail(
        file->error, SINEW_ERROR_INPUT,
        "binary FBX needs zlib, and this build of Sinew is without it; install zlib1g-dev and build "
        "again, or export the file as glTF");
#endif
}

bool sn_fbx_unpack_binary(FbxFile *file, FbxValue *array) {
    size_t size = size_of(array->type);
    if ((uint64_t)array->count * size > (uint64_t)array->bytes.size * (array->deflated ? BEST_DEFLATION : 1))
        return sn_fbx_damaged(file, "it has too few bytes for its %zu numbers", array->count);
    double *numbers = FBX_NEW(file, double, array->count);
    if (!numbers || (array->deflated && array->count > 0 &&
                     !inflate_into(file, (uint8_t *)numbers, array->count * size, array->bytes)))
        return false;
    /* From the end, since inflated elements widen in place. */
    const uint8_t *bytes = array->deflated ? (const uint8_t *)numbers : array->bytes.data;
    for (size_t i = array->count; i-- > 0;)
        numbers[i] = number_of(unsigned_at(file, bytes + i * size, size), array->type);
    array->numbers = numbers;
    return true;
}
