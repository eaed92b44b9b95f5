/* The members of a glTF document, checked. Every function accepts NULL for an object that is absent. Messages
 * name the member; callers put the object's place before that. */
#ifndef SN_IO_GLTF_FIELDS_H
#define SN_IO_GLTF_FIELDS_H

#include "io/model.h"

enum {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE,
    GLTF_SHORT,
    GLTF_UNSIGNED_SHORT,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT
};
enum { GLB_MAGIC = 0x46546c67, GLB_JSON = 0x4e4f534a, GLB_BIN = 0x004e4942 };

#define SN_REQUIRED SIZE_MAX

static inline int sn_json_count(const json_t *object, const char *list) {
    return (int)json_array_size(json_object_get(object, list));
}

static inline json_t *sn_json_item(const json_t *object, const char *list, int index) {
    return index < 0 ? NULL : json_array_get(json_object_get(object, list), (size_t)index);
}

static inline json_t *sn_json_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

/* "" for what is not a string. */
static inline const char *sn_json_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Whether a node is the top of a ground that was saved with a character. */
static inline bool sn_json_is_ground(const json_t *node) {
    return json_is_true(json_object_get(json_object_get(node, "extras"), "sinew_ground"));
}

/* A value as an index below `count`, or -1. */
int sn_json_as_index(const json_t *value, int count);
/* A member that is an index into the document's `list`. An optional one that is absent gives -1. */
bool sn_json_index(const json_t *root, const char *list, const json_t *object, const char *key, bool required,
                   int *index, SinewError *error);
/* A whole number below 2^32. `fallback` may be SN_REQUIRED. */
bool sn_json_size(const json_t *object, const char *key, size_t fallback, size_t *size, SinewError *error);
/* An array of finite numbers. They are left as they are when it is absent. */
bool sn_json_numbers(const json_t *object, const char *key, int count, double *numbers, SinewError *error);

/* NULL when memory runs out. Bytes that are not UTF-8 are read as Latin-1. */
json_t *sn_json_string(const char *text, Arena *arena);
json_t *sn_json_floats(const float *values, int count);
json_t *sn_json_copy(const json_t *value);
/* These take over `value`, and are false when it is NULL or memory runs out. */
bool sn_json_set(json_t *object, const char *key, json_t *value);
bool sn_json_set_size(json_t *object, const char *key, size_t size);
/* Adds to a list, which is made if need be. */
bool sn_json_append(json_t *object, const char *list, json_t *value);

#endif
