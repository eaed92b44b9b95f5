/* The tree of a rig or shot file: JSON in which every value knows where it was written. */
#ifndef SN_TEXT_VALUE_H
#define SN_TEXT_VALUE_H

#include "base/error.h"
#include "base/memory.h"

#define SN_MAX_TEXT_BYTES (64 << 20)
#define SN_MAX_TEXT_DEPTH 64

typedef enum ValueKind {
    VALUE_NULL,
    VALUE_BOOL,
    VALUE_NUMBER,
    VALUE_TEXT,
    VALUE_LIST,
    VALUE_OBJECT
} ValueKind;

typedef struct Value {
    ValueKind kind;
    int line;           /* from 1, or 0 when it comes from no file */
    const char *source; /* the file's name, or NULL */
    const char *key;    /* within an object */
    const char *text;   /* of a text, or the spelling of a number */
    double number;      /* of a number, or 0 or 1 */
    int count;
    struct Value *first, *last, *next;
} Value;

/* Each item of a list or member of an object. NULL has none. */
#define SN_EACH(item, parent) for (Value *item = sn_value_first(parent); item; item = item->next)

static inline Value *sn_value_first(const Value *parent) {
    return parent ? parent->first : NULL;
}

/* Takes comments, trailing commas, any line ending and a byte-order mark, in UTF-8 or UTF-16. */
Value *sn_value_parse(Arena *arena, const void *text, size_t size, const char *source, SinewError *error);
/* A value as typed on a command line: a name needs no quotes, and a list of numbers no brackets. */
Value *sn_value_parse_loose(Arena *arena, const char *text, SinewError *error);

/* These give NULL when memory runs out. Texts are copied. */
Value *sn_value_new(Arena *arena, ValueKind kind);
Value *sn_value_bool(Arena *arena, bool truth);
Value *sn_value_text(Arena *arena, const char *text);
Value *sn_value_float(Arena *arena, float number);
Value *sn_value_floats(Arena *arena, const float *numbers, int count);
Value *sn_value_copy(Arena *arena, const Value *value);

/* Both return `item`, or NULL when it or its parent is NULL, so that a failure can be checked once. */
Value *sn_value_append(Value *list, Value *item);
/* Replaces a member that has that key. The key is not copied. */
Value *sn_value_put(Value *object, const char *key, Value *item);
void sn_value_remove(Value *parent, const Value *item);

/* NULL when there is no such member, or no object. */
Value *sn_value_get(const Value *object, const char *key);
/* A member's text, or `otherwise`. */
const char *sn_value_get_text(const Value *object, const char *key, const char *otherwise);

/* Puts a value's file and line before an error's message. Returns false. */
bool sn_value_locate(const Value *value, SinewError *error);
bool sn_value_fail(const Value *value, SinewError *error, const char *format, ...) SN_PRINTF(3);
/* Fails unless the value is of that kind. `what` names it in the message. */
bool sn_value_expect(const Value *value, ValueKind kind, const char *what, SinewError *error);
/* Fails on a member of an object that is not among `keys`, which end with NULL. "$schema" always passes. */
bool sn_value_check_keys(const Value *object, const char *const *keys, SinewError *error);
/* Reads a list of exactly `count` numbers. */
bool sn_value_numbers(const Value *list, double *numbers, int count, const char *what, SinewError *error);

#endif
