#include "io/gltf/fields.h"

#include <string.h>

/* Some exporters write whole numbers as 3.0. */
static bool is_whole_below(const json_t *value, double end) {
    double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number < end && number == floor(number);
}

int sn_json_as_index(const json_t *value, int count) {
    return is_whole_below(value, count) ? (int)json_number_value(value) : -1;
}

bool sn_json_index(const json_t *root, const char *list, const json_t *object, const char *key, bool required,
                   int *index, SinewError *error) {
    const json_t *value = json_object_get(object, key);
    *index = sn_json_as_index(value, sn_json_count(root, list));
    if (*index >= 0 || (!required && (!value || json_is_null(value))))
        return true;
    if (!value)
        return sn_fail(error, SINEW_ERROR_INPUT, "\"%s\" is missing; export the file again", key);
    return sn_fail(error, SINEW_ERROR_INPUT, "\"%s\" is not one of the file's %d %s; export the file again",
                   key, sn_json_count(root, list), list);
}

bool sn_json_size(const json_t *object, const char *key, size_t fallback, size_t *size, SinewError *error) {
    const json_t *value = json_object_get(object, key);
    *size = fallback;
    if (!value && fallback != SN_REQUIRED)
        return true;
    if (!is_whole_below(value, UINT32_MAX))
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "\"%s\" must be a whole number from 0 to 4 billion; export the file again", key);
    *size = (size_t)json_number_value(value);
    return true;
}

bool sn_json_numbers(const json_t *object, const char *key, int count, double *numbers, SinewError *error) {
    const json_t *array = json_object_get(object, key);
    for (int i = 0; array && i < count; i++) {
        const json_t *value = json_array_get(array, (size_t)i);
        numbers[i] = json_number_value(value);
        if (json_array_size(array) != (size_t)count || !json_is_number(value) || fabs(numbers[i]) > 1e30)
            return sn_fail(error, SINEW_ERROR_INPUT,
                           "\"%s\" must be %d finite numbers; export the file again", key, count);
    }
    return true;
}

static bool is_utf8(const uint8_t *text) {
    while (*text) {
        int more = *text < 0x80 ? 0 : *text < 0xc2 ? -1 : *text < 0xe0 ? 1 : *text < 0xf0 ? 2 : 3;
        uint32_t code = more > 0 ? *text & (0x7fu >> more) : *text;
        for (int i = 1; i <= more; i++) {
            if ((text[i] & 0xc0) != 0x80)
                return false;
            code = code << 6 | (text[i] & 63u);
        }
        if (more < 0 || (more > 1 && code < (more == 2 ? 0x800u : 0x10000u)) || code > 0x10ffff ||
            (code >= 0xd800 && code < 0xe000))
            return false;
        text += more + 1;
    }
    return true;
}

json_t *sn_json_string(const char *text, Arena *arena) {
    if (is_utf8((const uint8_t *)text))
        return json_string(text);
    char *wide = SN_NEW(arena, char, 2 * strlen(text) + 1), *next = wide;
    for (const uint8_t *c = (const uint8_t *)text; wide && *c; c++) {
        if (*c >= 0x80)
            *next++ = (char)(0xc0 | *c >> 6);
        *next++ = (char)(*c >= 0x80 ? 0x80 | (*c & 63) : *c);
    }
    return json_string(wide);
}

json_t *sn_json_floats(const float *values, int count) {
    json_t *array = json_array();
    for (int i = 0; i < count; i++) {
        if (json_array_append_new(array, json_real(values[i])) != 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

bool sn_json_set(json_t *object, const char *key, json_t *value) {
    return json_object_set_new(object, key, value) == 0;
}

bool sn_json_set_size(json_t *object, const char *key, size_t size) {
    return sn_json_set(object, key, json_integer((json_int_t)size));
}

bool sn_json_append(json_t *object, const char *list, json_t *value) {
    if (!json_is_array(json_object_get(object, list)) && !sn_json_set(object, list, json_array())) {
        json_decref(value);
        return false;
    }
    return json_array_append_new(json_object_get(object, list), value) == 0;
}

/* Jansson's own deep copy leaves out what it cannot allocate, and does not say so. */
json_t *sn_json_copy(const json_t *value) {
    if (!json_is_object(value) && !json_is_array(value))
        return json_incref((json_t *)value);
    json_t *copy = json_is_object(value) ? json_object() : json_array(), *member;
    bool done = copy != NULL;
    const char *key;
    json_object_foreach((json_t *)value, key, member) done =
        done && sn_json_set(copy, key, sn_json_copy(member));
    for (size_t i = 0; done && i < json_array_size(value); i++)
        done = json_array_append_new(copy, sn_json_copy(json_array_get(value, i))) == 0;
    if (done)
        return copy;
    json_decref(copy);
    return NULL;
}
