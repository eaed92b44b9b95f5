/* Godot's Variant as a plain value, and calls by name, for the work that is not done every frame.
 *
 * Every Var and text that these functions return is borrowed from the thread's pool, and lasts until
 * pool_release. Whatever the engine calls marks the pool first and releases it last. `keep` holds one longer.
 */
#ifndef GODOT_ENGINE_VARIANT_H
#define GODOT_ENGINE_VARIANT_H

#include "engine/api.h"
#include "engine/xform.h"

#define PRINTF(index) __attribute__((format(__printf__, index, index + 1)))

/* All zeros is null. */
typedef struct Var {
    uint64_t opaque[3];
} Var;

#define NIL ((Var){{0}})

size_t pool_mark(void);
void pool_release(size_t mark);
/* Zeroed memory in the pool. */
void *temporary(size_t count, size_t size);
const char *format(const char *pattern, ...) PRINTF(1);
/* One of the core's messages, with a full stop unless it asks a question. */
const char *sentence(const char *message);
/* Takes over a Variant that the engine has just made. */
Var pooled(Var value);
/* Replaces what `slot` owns with a copy. Keep NIL to let go. */
void keep(Var *slot, Var value);

/* From the engine's own layout of a type. */
Var v_from(Type type, const void *raw);
/* An empty one, such as an Array; or one made from another value. */
Var v_new(Type type);
Var v_convert(Type type, Var value);
Var v_bool(bool value);
Var v_int(int64_t value);
Var v_float(double value);
Var v_text(const char *text);
Var v_vec3(SinewVec3 value);
Var v_point(SinewPoint value);
Var v_quat(SinewQuat value);
Var v_xform(Xform value);
Var v_object(Object object);
Var v_bytes(const void *bytes, size_t size);
Var v_callable(Object object, const char *method);
Var singleton(const char *name);
Var instantiate(const char *class);

Type type_of(Var value);
const char *type_name(Type type);
bool is_nil(Var value);
bool is_number(Var value);
bool is_text(Var value);
/* Whether it is a live object of that class, or of one derived from it. */
bool is_a(Var value, const char *class);
/* Deep for arrays and dictionaries; objects are equal to themselves alone. */
bool equal(Var a, Var b);

/* Each gives zero for a value of another type, but any value has a truth and a text. */
bool as_bool(Var value);
int64_t as_int(Var value);
double as_float(Var value);
const char *as_text(Var value);
SinewVec3 as_vec3(Var value);
SinewQuat as_quat(Var value);
Xform as_xform(Var value);
Object as_object(Var value);
/* The contents of a packed array of any type. */
const void *as_bytes(Var packed, size_t *size);

/* A StringName or a String, as the C interface takes them. */
void *raw_name(const char *text);
void *raw_text(const char *text);

/* Calls on null give null. */
Var call_with(Var self, const char *method, const Var *arguments, int count);
#define CALL(self, method, ...)                         \
    call_with(self, method, (const Var[]){__VA_ARGS__}, \
              (int)(sizeof((const Var[]){__VA_ARGS__}) / sizeof(Var)))
Var ask(Var self, const char *method);

/* A dictionary's entry or an object's property; null where there is none. */
Var get(Var self, const char *key);
void put(Var self, const char *key, Var value);
int size_of(Var collection);
Var item(Var array, int index);
void append(Var array, Var value);

#endif
