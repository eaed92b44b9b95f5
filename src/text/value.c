#include "text/value.h"

#include "base/suggest.h"
#include "text/number.h"

#include <string.h>

Value *sn_value_new(Arena *arena, ValueKind kind) {
    Value *value = SN_NEW(arena, Value, 1);
    if (value)
        value->kind = kind;
    return value;
}

Value *sn_value_bool(Arena *arena, bool truth) {
    Value *value = sn_value_new(arena, VALUE_BOOL);
    if (value)
        value->number = truth;
    return value;
}

Value *sn_value_text(Arena *arena, const char *text) {
    Value *value = sn_value_new(arena, VALUE_TEXT);
    if (value)
        value->text = sn_arena_text(arena, text, strlen(text));
    return value && value->text ? value : NULL;
}

Value *sn_value_float(Arena *arena, float number) {
    Value *value = sn_value_text(arena, sn_spell_float(number).text);
    if (value) {
        value->kind = VALUE_NUMBER;
        value->number = number;
    }
    return value;
}

Value *sn_value_floats(Arena *arena, const float *numbers, int count) {
    Value *list = sn_value_new(arena, VALUE_LIST);
    for (int i = 0; i < count; i++) {
        if (!sn_value_append(list, sn_value_float(arena, numbers[i])))
            return NULL;
    }
    return list;
}

static bool copy_text(Arena *arena, const char **text) {
    if (!*text)
        return true;
    *text = sn_arena_text(arena, *text, strlen(*text));
    return *text != NULL;
}

/* `parent` and its copy let a whole file share one copy of its name. */
static Value *copy_value(Arena *arena, const Value *value, const Value *parent, const Value *parent_copy) {
    Value *copy = sn_arena_copy(arena, value, 1, sizeof *value);
    if (!copy || !copy_text(arena, &copy->key) || !copy_text(arena, &copy->text))
        return NULL;
    if (parent && value->source == parent->source)
        copy->source = parent_copy->source;
    else if (!copy_text(arena, &copy->source))
        return NULL;
    copy->first = copy->last = copy->next = NULL;
    copy->count = 0;
    SN_EACH (item, value) {
        if (!sn_value_append(copy, copy_value(arena, item, value, copy)))
            return NULL;
    }
    return copy;
}

Value *sn_value_copy(Arena *arena, const Value *value) {
    return copy_value(arena, value, NULL, NULL);
}

Value *sn_value_append(Value *list, Value *item) {
    if (!list || !item)
        return NULL;
    item->next = NULL;
    *(list->last ? &list->last->next : &list->first) = item;
    list->last = item;
    list->count++;
    return item;
}

Value *sn_value_put(Value *object, const char *key, Value *item) {
    if (!object || !item)
        return NULL;
    item->key = key;
    for (Value **link = &object->first; *link; link = &(*link)->next) {
        if (strcmp((*link)->key, key) != 0)
            continue;
        if (object->last == *link)
            object->last = item;
        item->next = (*link)->next;
        return *link = item;
    }
    return sn_value_append(object, item);
}

void sn_value_remove(Value *parent, const Value *item) {
    Value *before = NULL;
    for (Value *other = parent->first; other; before = other, other = other->next) {
        if (other != item)
            continue;
        *(before ? &before->next : &parent->first) = other->next;
        if (parent->last == other)
            parent->last = before;
        parent->count--;
        return;
    }
}

Value *sn_value_get(const Value *object, const char *key) {
    if (!object || object->kind != VALUE_OBJECT)
        return NULL;
    SN_EACH (member, object) {
        if (strcmp(member->key, key) == 0)
            return member;
    }
    return NULL;
}

const char *sn_value_get_text(const Value *object, const char *key, const char *otherwise) {
    const Value *member = sn_value_get(object, key);
    return member && member->kind == VALUE_TEXT ? member->text : otherwise;
}

bool sn_value_locate(const Value *value, SinewError *error) {
    if (!value || !value->line)
        return false;
    if (value->source)
        return sn_error_prefix(error, "%s, line %d", value->source, value->line);
    return sn_error_prefix(error, "line %d", value->line);
}

bool sn_value_fail(const Value *value, SinewError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sn_fail_list(error, SINEW_ERROR_INPUT, format, arguments);
    va_end(arguments);
    return sn_value_locate(value, error);
}

bool sn_value_expect(const Value *value, ValueKind kind, const char *what, SinewError *error) {
    static const char *const kinds[] = {"null",           "true or false", "a number",
                                        "text in quotes", "a list in [ ]", "an object in { }"};
    return value->kind == kind ||
           sn_value_fail(value, error, "%s must be %s, not %s", what, kinds[kind], kinds[value->kind]);
}

bool sn_value_check_keys(const Value *object, const char *const *keys, SinewError *error) {
    SN_EACH (member, object) {
        const char *const *key = keys;
        while (*key && strcmp(*key, member->key) != 0)
            key++;
        if (*key || strcmp(member->key, "$schema") == 0)
            continue;
        Suggestion suggestion = sn_suggestion(member->key);
        for (key = keys; *key; key++)
            sn_suggestion_offer(&suggestion, *key);
        sn_value_fail(member, error, "unknown key \"%s\"", member->key);
        for (key = keys; *key && !suggestion.best; key++)
            sn_error_append(error, key == keys ? "; the keys here are %s" : ", %s", *key);
        return sn_suggestion_append(&suggestion, NULL, error);
    }
    return true;
}

bool sn_value_numbers(const Value *list, double *numbers, int count, const char *what, SinewError *error) {
    bool fits = list->kind == VALUE_LIST && list->count == count;
    for (const Value *item = list->first; fits && item; item = item->next) {
        fits = item->kind == VALUE_NUMBER;
        *numbers++ = item->number;
    }
    return fits || sn_value_fail(list, error, "%s must be a list of %d numbers", what, count);
}
