/* Between a setting's floats or text, and the Variant that scripts, keys and the inspector see. */
#include "rig/catalogue.h"

#include <math.h>
#include <string.h>

static Var word(const Entry *entry, float index) {
    return item(get(entry->row, "words"), (int)roundf(index));
}

static Var from_floats(const Entry *entry, const float *floats) {
    switch (entry->form) {
    case FORM_SWITCH:
        return v_bool(floats[0] != 0);
    case FORM_CHOICE:
        return word(entry, floats[0]);
    case FORM_VECTOR:
        return v_from(TYPE(VECTOR3), floats);
    case FORM_ROTATION:
        return v_from(TYPE(QUATERNION), floats);
    default:
        if (floats[0] >= SINEW_WORD(0))
            return word(entry, floats[0] / SINEW_WORD(0) - 1);
        return entry->form == FORM_INTEGER ? v_int((int64_t)floats[0]) : v_float(floats[0]);
    }
}

Var entry_read(const Entry *entry, const SinewCharacter *character, int id) {
    float floats[4] = {0};
    sinew_character_get(character, id, floats);
    return from_floats(entry, floats);
}

Var entry_written(const Entry *entry) {
    Var value = is_nil(entry->written) ? get(entry->row, "default") : entry->written;
    if (entry->form == FORM_TEXT)
        return is_nil(value) ? v_text("") : v_text(rig_text_of(value));
    if (type_of(value) != TYPE(ARRAY))
        return entry->form == FORM_INTEGER && is_number(value) ? v_convert(TYPE(INT), value) : value;
    float floats[4];
    for (int i = 0; i < COUNT(floats); i++)
        floats[i] = i < size_of(value) ? (float)as_float(item(value, i)) : 0;
    return from_floats(entry, floats);
}

static int word_or_number(const Entry *entry, Var value, float *number, const char **expected) {
    Var words = get(entry->row, "words");
    int64_t index = is_text(value) ? as_int(CALL(words, "find", v_text(as_text(value)))) : -1;
    if (index >= 0)
        *number = entry->form == FORM_CHOICE ? (float)index : SINEW_WORD(index);
    else
        *number = (float)as_float(value);
    if (index >= 0 || is_number(value))
        return 1;
    const char *list = as_text(CALL(v_text(", "), "join", words));
    *expected = entry->form == FORM_CHOICE ? format("one of %s", list)
                                           : format("a number%s%s", list[0] ? " or " : "", list);
    return 0;
}

int entry_floats(const Entry *entry, Var value, float floats[4], const char **expected) {
    SinewVec3 vector = as_vec3(value);
    SinewQuat rotation = as_quat(value);
    switch (entry->form) {
    case FORM_SWITCH:
        floats[0] = as_bool(value);
        *expected = "true or false";
        return type_of(value) == TYPE(BOOL) || is_number(value);
    case FORM_VECTOR:
        memcpy(floats, &vector, sizeof vector);
        *expected = "a Vector3";
        return type_of(value) == TYPE(VECTOR3) ? 3 : 0;
    case FORM_ROTATION:
        memcpy(floats, &rotation, sizeof rotation);
        *expected = "a Quaternion";
        return type_of(value) == TYPE(QUATERNION) ? 4 : 0;
    default:
        return word_or_number(entry, value, floats, expected);
    }
}

const char *rig_text_of(Var value) {
    if (is_text(value))
        return as_bool(value) ? as_text(value) : "null";
    if (type_of(value) == TYPE(VECTOR3) || type_of(value) == TYPE(QUATERNION)) {
        Var list = v_new(TYPE(ARRAY));
        for (int i = 0; i < (type_of(value) == TYPE(VECTOR3) ? 3 : 4); i++)
            append(list, item(value, i));
        value = list;
    }
    return as_text(CALL(instantiate("JSON"), "stringify", value, v_text(""), v_bool(false)));
}
