#include "text/write.h"

#include <stdio.h>
#include <string.h>

#define LINE_WIDTH 100

Writer sn_writer(char *buffer, size_t capacity) {
    if (buffer && capacity > 0)
        buffer[0] = 0;
    return (Writer){buffer, buffer ? capacity : 0, 0};
}

static void write_char(Writer *writer, char c) {
    if (++writer->length < writer->capacity) {
        writer->buffer[writer->length - 1] = c;
        writer->buffer[writer->length] = 0;
    }
}

void sn_write(Writer *writer, const char *text) {
    while (*text)
        write_char(writer, *text++);
}

void sn_write_quoted(Writer *writer, const char *text, size_t length) {
    write_char(writer, '"');
    for (size_t i = 0; i < length; i++) {
        char escape[8];
        if ((unsigned char)text[i] < 0x20) {
            snprintf(escape, sizeof escape, "\\u%04x", (unsigned)text[i]);
            sn_write(writer, escape);
            continue;
        }
        if (text[i] == '"' || text[i] == '\\')
            write_char(writer, '\\');
        write_char(writer, text[i]);
    }
    write_char(writer, '"');
}

/* Keeps the author's digits, less what strict JSON forbids: +1, 01, .5 and 5. */
static void write_number(Writer *writer, const char *spelling) {
    if (*spelling == '-')
        write_char(writer, '-');
    spelling += strspn(spelling, "+-");
    spelling += strspn(spelling, "0");
    if (*spelling < '1' || *spelling > '9')
        write_char(writer, '0');
    for (; *spelling; spelling++) {
        if (*spelling != '.' || (spelling[1] >= '0' && spelling[1] <= '9'))
            write_char(writer, *spelling);
    }
}

static void write_break(Writer *writer, int depth) {
    write_char(writer, '\n');
    for (int i = 0; i < depth; i++)
        sn_write(writer, "  ");
}

static void write_value(Writer *writer, const Value *value, int depth, bool one_line);

static bool fits_a_line(const Value *value, int depth) {
    if (depth == 0 || value->count > LINE_WIDTH)
        return value->count == 0;
    Writer measure = sn_writer(NULL, 0);
    write_value(&measure, value, depth, true);
    return measure.length + 2 * (size_t)depth + (value->key ? strlen(value->key) : 0) <= LINE_WIDTH;
}

static void write_items(Writer *writer, const Value *parent, int depth, bool one_line) {
    bool object = parent->kind == VALUE_OBJECT;
    write_char(writer, object ? '{' : '[');
    SN_EACH (item, parent) {
        if (!one_line)
            write_break(writer, depth + 1);
        if (object) {
            sn_write_quoted(writer, item->key, strlen(item->key));
            sn_write(writer, ": ");
        }
        write_value(writer, item, depth + 1, one_line);
        if (item->next)
            sn_write(writer, one_line ? ", " : ",");
    }
    if (!one_line)
        write_break(writer, depth);
    write_char(writer, object ? '}' : ']');
}

static void write_value(Writer *writer, const Value *value, int depth, bool one_line) {
    if (value->kind == VALUE_LIST || value->kind == VALUE_OBJECT)
        write_items(writer, value, depth, one_line || fits_a_line(value, depth));
    else if (value->kind == VALUE_TEXT)
        sn_write_quoted(writer, value->text, strlen(value->text));
    else if (value->kind == VALUE_NUMBER)
        write_number(writer, value->text);
    else
        sn_write(writer, value->kind == VALUE_NULL ? "null" : value->number != 0 ? "true" : "false");
}

void sn_write_value(Writer *writer, const Value *value) {
    write_value(writer, value, 0, false);
    write_char(writer, '\n');
}
