#include "engine/variant.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 8, FIRST_CAPACITY = 32 };

typedef struct Borrowed {
    Var value;
    void *memory;
} Borrowed;

/* Scenes are loaded, and may be processed, on any thread. */
static _Thread_local struct {
    Borrowed *items;
    size_t count, capacity;
} pool;

size_t pool_mark(void) {
    return pool.count;
}

void pool_release(size_t mark) {
    while (pool.count > mark) {
        /* A copy, since freeing an object may come back here. */
        Borrowed last = pool.items[--pool.count];
        gd.variant_destroy(&last.value);
        free(last.memory);
    }
    if (pool.count == 0 && pool.items) {
        free(pool.items);
        pool.items = NULL;
        pool.capacity = 0;
    }
}

static void lend(Borrowed borrowed) {
    if (pool.count == pool.capacity) {
        pool.capacity = pool.capacity ? 2 * pool.capacity : FIRST_CAPACITY;
        pool.items = reallocate(pool.items, pool.capacity, sizeof borrowed);
    }
    pool.items[pool.count++] = borrowed;
}

void *temporary(size_t count, size_t size) {
    void *memory = allocate(count, size);
    lend((Borrowed){.memory = memory});
    return memory;
}

const char *format(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    size_t size = (size_t)vsnprintf(NULL, 0, pattern, arguments) + 1;
    va_end(arguments);
    char *text = temporary(size, 1);
    va_start(arguments, pattern);
    vsnprintf(text, size, pattern, arguments);
    va_end(arguments);
    return text;
}

const char *sentence(const char *message) {
    return format("%s%s", message, message[0] && message[strlen(message) - 1] == '?' ? "" : ".");
}

Var pooled(Var value) {
    Type type = type_of(value);
    if (type > TYPE(FLOAT) && type != TYPE(VECTOR3) && type != TYPE(QUATERNION))
        lend((Borrowed){value});
    return value;
}

void keep(Var *slot, Var value) {
    Var old = *slot;
    gd.variant_new_copy(slot, &value);
    gd.variant_destroy(&old);
}

Var v_from(Type type, const void *raw) {
    Var value = NIL;
    if (type == TYPE(NIL))
        gd.variant_new_copy(&value, raw);
    else
        gd.get_variant_from_type_constructor(type)(&value, (void *)raw);
    return pooled(value);
}

static Var construct(Type type, const Var *first, const Var *second) {
    Var value = NIL;
    GDExtensionCallError error;
    gd.variant_construct(type, &value, (const void *const[]){first, second}, !!first + !!second, &error);
    return pooled(value);
}

Var v_new(Type type) {
    return construct(type, NULL, NULL);
}

Var v_convert(Type type, Var value) {
    return type_of(value) == type ? value : construct(type, &value, NULL);
}

Var v_bool(bool value) {
    return v_from(TYPE(BOOL), &(GDExtensionBool){value});
}

Var v_int(int64_t value) {
    return v_from(TYPE(INT), &value);
}

Var v_float(double value) {
    return v_from(TYPE(FLOAT), &value);
}

/* From a String or a StringName, which it destroys. */
static Var consume(Type type, void *raw) {
    Var value = v_from(type, raw);
    gd.variant_get_ptr_destructor(type)(raw);
    return value;
}

Var v_text(const char *text) {
    void *raw = NULL;
    gd.string_new_with_utf8_chars(&raw, text);
    return consume(TYPE(STRING), &raw);
}

Var v_vec3(SinewVec3 value) {
    return v_from(TYPE(VECTOR3), &value);
}

Var v_point(SinewPoint value) {
    return v_vec3(to_vec3(value));
}

Var v_quat(SinewQuat value) {
    return v_from(TYPE(QUATERNION), &value);
}

Var v_xform(Xform value) {
    return v_from(TYPE(TRANSFORM3D), &value);
}

Var v_object(Object object) {
    return object ? v_from(TYPE(OBJECT), &object) : NIL;
}

/* Where a Variant of that type holds its value. */
static void *inside(Var *value, Type type) {
    return gd.variant_get_ptr_internal_getter(type)(value);
}

static void *first_byte(Var bytes) {
    return gd.packed_byte_array_operator_index(inside(&bytes, TYPE(PACKED_BYTE_ARRAY)), 0);
}

Var v_bytes(const void *bytes, size_t size) {
    Var array = v_new(TYPE(PACKED_BYTE_ARRAY));
    CALL(array, "resize", v_int((int64_t)size));
    if (size)
        memcpy(first_byte(array), bytes, size);
    return array;
}

Var v_callable(Object object, const char *method) {
    Var receiver = v_object(object), name = v_from(TYPE(STRING_NAME), raw_name(method));
    return construct(TYPE(CALLABLE), &receiver, &name);
}

Var singleton(const char *name) {
    return v_object(gd.global_get_singleton(raw_name(name)));
}

Var instantiate(const char *class) {
    return CALL(singleton("ClassDB"), "instantiate", v_text(class));
}

Type type_of(Var value) {
    return gd.variant_get_type(&value);
}

const char *type_name(Type type) {
    void *raw = NULL;
    gd.variant_get_type_name(type, &raw);
    return as_text(consume(TYPE(STRING), &raw));
}

bool is_nil(Var value) {
    return type_of(value) == TYPE(NIL) || (type_of(value) == TYPE(OBJECT) && !as_object(value));
}

bool is_number(Var value) {
    return type_of(value) == TYPE(INT) || type_of(value) == TYPE(FLOAT);
}

bool is_text(Var value) {
    return type_of(value) == TYPE(STRING) || type_of(value) == TYPE(STRING_NAME);
}

bool is_a(Var value, const char *class) {
    return as_object(value) && as_bool(CALL(value, "is_class", v_text(class)));
}

bool equal(Var a, Var b) {
    return gd.variant_hash_compare(&a, &b);
}

static bool unwrap(Var value, Type type, void *raw) {
    if (type_of(value) != type)
        return false;
    gd.get_variant_to_type_constructor(type)(raw, &value);
    return true;
}

bool as_bool(Var value) {
    return gd.variant_booleanize(&value);
}

int64_t as_int(Var value) {
    int64_t number = 0;
    unwrap(value, TYPE(INT), &number);
    return number;
}

double as_float(Var value) {
    double number = 0;
    return unwrap(value, TYPE(FLOAT), &number) ? number : (double)as_int(value);
}

const char *as_text(Var value) {
    void *raw = NULL;
    gd.variant_stringify(&value, &raw);
    GDExtensionInt length = gd.string_to_utf8_chars(&raw, NULL, 0);
    char *text = temporary((size_t)length + 1, 1);
    gd.string_to_utf8_chars(&raw, text, length);
    gd.variant_get_ptr_destructor(TYPE(STRING))(&raw);
    return text;
}

SinewVec3 as_vec3(Var value) {
    SinewVec3 vector = {0};
    unwrap(value, TYPE(VECTOR3), &vector);
    return vector;
}

SinewQuat as_quat(Var value) {
    SinewQuat rotation = {0};
    unwrap(value, TYPE(QUATERNION), &rotation);
    return rotation;
}

Xform as_xform(Var value) {
    Xform transform = {0};
    unwrap(value, TYPE(TRANSFORM3D), &transform);
    return transform;
}

Object as_object(Var value) {
    return type_of(value) == TYPE(OBJECT) ? object_of(gd.variant_get_object_instance_id(&value)) : NULL;
}

const void *as_bytes(Var packed, size_t *size) {
    Var bytes = type_of(packed) == TYPE(PACKED_BYTE_ARRAY) ? packed : ask(packed, "to_byte_array");
    *size = (size_t)size_of(bytes);
    return *size ? first_byte(bytes) : "";
}

/* The pool moves as it grows, so the pointer is into a copy. */
static void *raw(Var value) {
    Var *copy = temporary(1, sizeof *copy);
    *copy = value;
    return inside(copy, type_of(value));
}

void *raw_name(const char *text) {
    void *name = NULL;
    gd.string_name_new_with_utf8_chars(&name, text);
    return raw(consume(TYPE(STRING_NAME), &name));
}

void *raw_text(const char *text) {
    return raw(v_text(text));
}

Var call_with(Var self, const char *method, const Var *arguments, int count) {
    if (is_nil(self))
        return NIL;
    const void *pointers[MOST_ARGUMENTS] = {0};
    for (int i = 0; i < count; i++)
        pointers[i] = &arguments[i];
    Var result = NIL;
    GDExtensionCallError error = {0};
    void *name = NULL;
    gd.string_name_new_with_utf8_chars(&name, method);
    gd.variant_call(&self, &name, pointers, count, &result, &error);
    gd.variant_get_ptr_destructor(TYPE(STRING_NAME))(&name);
    if (error.error != GDEXTENSION_CALL_OK)
        gd.print_error(format("Sinew could not call %s on %s.", method, type_name(type_of(self))), __func__,
                       __FILE__, __LINE__, false);
    return pooled(result);
}

Var ask(Var self, const char *method) {
    return call_with(self, method, NULL, 0);
}

static Var look_up(Var self, Var key) {
    Var value = NIL;
    GDExtensionBool valid = false;
    if (!is_nil(self))
        gd.variant_get(&self, &key, &value, &valid);
    return pooled(value);
}

Var get(Var self, const char *key) {
    return look_up(self, v_text(key));
}

void put(Var self, const char *key, Var value) {
    Var name = v_text(key);
    GDExtensionBool valid = false;
    gd.variant_set(&self, &name, &value, &valid);
}

int size_of(Var collection) {
    return (int)as_int(ask(collection, "size"));
}

Var item(Var array, int index) {
    return look_up(array, v_int(index));
}

void append(Var array, Var value) {
    CALL(array, "append", value);
}
