#include "io/fbx/records.h"

#include <string.h>

bool sn_fbx_spend(FbxFile *file, size_t count, size_t each) {
    if (each > 0 && count > file->allowance / each)
        return sn_fail(file->error, SINEW_ERROR_LIMIT,
                       "it unpacks to more than the limit for a file of its size; export it again, with its "
                       "animation baked");
    file->allowance -= count * each;
    return true;
}

void *sn_fbx_allocate(FbxFile *file, size_t count, size_t size) {
    if (!sn_fbx_spend(file, count, (size + 7) / 8))
        return NULL;
    void *memory = sn_arena_allocate(&file->arena, count, size);
    if (!memory)
        sn_fail_memory(file->error);
    return memory;
}

void *sn_fbx_grow(FbxFile *file, void *items, size_t count, size_t size) {
    if (!sn_fbx_spend(file, 2, (size + 7) / 8))
        return NULL;
    void *memory = sn_arena_grow(&file->arena, items, count, size);
    if (!memory)
        sn_fail_memory(file->error);
    return memory;
}

bool sn_fbx_damaged(FbxFile *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sn_fail_list(file->error, SINEW_ERROR_INPUT, format, arguments);
    va_end(arguments);
    sn_error_prefix(file->error, "it is damaged or cut short");
    return sn_error_append(file->error, "; copy or export it again");
}

FbxRecord *sn_fbx_child(const FbxRecord *record, const char *name) {
    FbxRecord *child = record ? record->child : NULL;
    while (child && strcmp(child->name, name) != 0)
        child = child->next;
    return child;
}

const char *sn_fbx_text(const FbxRecord *record, size_t index) {
    bool found = record && index < record->count && record->values[index].type == 'S';
    return found ? (const char *)record->values[index].bytes.data : "";
}

double sn_fbx_number(const FbxRecord *record, size_t index, double fallback) {
    bool found = record && index < record->count && record->values[index].type == 'N';
    return found && isfinite(record->values[index].number) ? record->values[index].number : fallback;
}

bool sn_fbx_array(FbxFile *file, const FbxRecord *record, const char *name, FbxArray *array) {
    const FbxRecord *child = sn_fbx_child(record, name);
    *array = (FbxArray){0};
    if (!child || child->count == 0 || child->values->type < 'a')
        return true;
    FbxValue *value = child->values;
    if (!value->numbers && !(file->is_text ? sn_fbx_unpack_text : sn_fbx_unpack_binary)(file, value))
        return sn_error_prefix(file->error, "%s", name);
    *array = (FbxArray){value->count, value->numbers};
    return true;
}
