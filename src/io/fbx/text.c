/* A text record is `Name: value, value { records }`, and an array is `Name: *3 { a: 1,2,3 }`. */
#include "io/fbx/records.h"

#include <string.h>

#define WORD_ENDS " \t\r\n,:{};\""

typedef struct Scanner {
    FbxFile *file;
    const char *start, *at;
} Scanner;

static const char *skip_blanks(const char *at) {
    for (at += strspn(at, " \t\r\n"); *at == ';'; at += strspn(at, " \t\r\n"))
        at += strcspn(at, "\r\n");
    return at;
}

static bool expected(Scanner *scanner, const char *what) {
    int line = 1;
    for (const char *c = scanner->start; c < scanner->at; c++)
        line += *c == '\n';
    return sn_fbx_damaged(scanner->file, "line %d: expected %s", line, what);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* strtod would follow the host's locale. What is no number, as "nan" or "1.#INF", gives NAN. */
static double read_number(const char *at, size_t length, int64_t *whole) {
    const char *end = at + length;
    bool negative = *at == '-', fraction = false, has_digits = false;
    uint64_t digits = 0;
    int exponent = 0;
    for (at += negative || *at == '+'; at < end && (is_digit(*at) || (*at == '.' && !fraction)); at++) {
        bool fits = digits <= (UINT64_MAX - 9) / 10;
        has_digits |= *at != '.';
        if (*at == '.')
            fraction = true;
        else if (fits)
            digits = digits * 10 + (uint64_t)(*at - '0'), exponent -= fraction;
        else
            exponent += !fraction;
    }
    *whole = (int64_t)(negative ? 0 - digits : digits);
    if (at < end && (*at | 32) == 'e') {
        int sign = at[1] == '-' ? -1 : 1, power = 0;
        for (at += at[1] == '-' || at[1] == '+' ? 2 : 1; at < end && is_digit(*at); at++)
            power = i_min(power * 10 + (*at - '0'), 1000);
        exponent = i_max(i_min(exponent, 1000), -1000) + sign * power;
    }
    double scale = 1, size = (double)digits;
    for (int i = i_min(exponent < 0 ? -exponent : exponent, 300); i > 0; i--)
        scale *= 10;
    size = exponent < 0 ? size / scale : size * scale;
    return at != end || !has_digits ? NAN : negative ? -size : size;
}

static bool keep_text(Scanner *scanner, const char *text, size_t length, Bytes *bytes) {
    *bytes = (Bytes){(const uint8_t *)sn_arena_text(&scanner->file->arena, text, length), length};
    return bytes->data || sn_fail_memory(scanner->file->error);
}

/* The numbers are left as text until they are asked for. */
static bool take_array(Scanner *scanner, FbxValue *value) {
    const char *at = skip_blanks(scanner->at + strcspn(scanner->at, WORD_ENDS));
    const char *end = *at == '{' ? strchr(at, '}') : NULL;
    if (!end)
        return expected(scanner, "an array in { and }");
    at = skip_blanks(at + 1);
    at += strncmp(at, "a:", 2) == 0 ? 2 : 0;
    *value = (FbxValue){'t', .bytes = {(const uint8_t *)at, at < end ? (size_t)(end - at) : 0}};
    scanner->at = end + 1;
    return true;
}

static bool take_value(Scanner *scanner, FbxValue *value) {
    const char *at = scanner->at;
    if (*at == '*')
        return take_array(scanner, value);
    bool quoted = *at == '"';
    size_t length = quoted ? strcspn(++at, "\"") : strcspn(at, WORD_ENDS);
    if (quoted ? !at[length] : length == 0)
        return expected(scanner, quoted ? "the end of this string" : "a value");
    scanner->at = at + length + quoted;
    value->type = !quoted && (is_digit(*at) || strchr("+-.", *at)) ? 'N' : 'S';
    if (value->type == 'N')
        value->number = read_number(at, length, &value->id);
    return value->type == 'N' || keep_text(scanner, at, length, &value->bytes);
}

static bool at_record_end(const char *at) {
    return !*at || *at == '{' || *at == '}' || (*at != '"' && at[strcspn(at, WORD_ENDS)] == ':');
}

static bool take_values(Scanner *scanner, FbxRecord *record) {
    for (;;) {
        while (*(scanner->at = skip_blanks(scanner->at)) == ',')
            scanner->at++;
        if (at_record_end(scanner->at))
            return true;
        record->values = sn_fbx_grow(scanner->file, record->values, record->count, sizeof(FbxValue));
        if (!record->values || !take_value(scanner, &record->values[record->count++]))
            return false;
    }
}

static bool take_records(Scanner *scanner, FbxRecord **link, int depth) {
    FbxFile *file = scanner->file;
    while (*(scanner->at = skip_blanks(scanner->at)) != (depth ? '}' : 0)) {
        size_t length = strcspn(scanner->at, WORD_ENDS);
        if (scanner->at[length] != ':' || depth > FBX_DEEPEST)
            return expected(scanner, depth ? "a name and a colon, or }" : "a name and a colon");
        FbxRecord *record = *link = FBX_NEW(file, FbxRecord, 1);
        Bytes name;
        if (!record || !keep_text(scanner, scanner->at, length, &name))
            return false;
        record->name = (const char *)name.data;
        scanner->at += length + 1;
        if (!take_values(scanner, record))
            return false;
        if (*scanner->at == '{') {
            scanner->at++;
            if (!take_records(scanner, &record->child, depth + 1))
                return false;
            scanner->at++;
        }
        if (depth == 0 && sn_fbx_child(record, "FBXVersion"))
            file->version =
                (int)sn_fbx_index(sn_fbx_number(sn_fbx_child(record, "FBXVersion"), 0, 0), 0xffff);
        if (depth == 0 && file->version < FBX_FIRST_VERSION)
            return true;
        link = &record->next;
    }
    return true;
}

bool sn_fbx_read_text(FbxFile *file, Bytes bytes) {
    const char *start = (const char *)bytes.data, *at = start + strspn(start, "\xef\xbb\xbf");
    file->is_text = true;
    /* The oldest files state their version only in their first comment. */
    file->version =
        strncmp(at, "; FBX ", 6) == 0 && is_digit(at[6]) ? 1000 * (at[6] - '0') : FBX_FIRST_VERSION;
    return take_records(&(Scanner){file, start, at}, &file->root.child, 0);
}

bool sn_fbx_unpack_text(FbxFile *file, FbxValue *array) {
    const char *end = (const char *)array->bytes.data + array->bytes.size;
    double *numbers = NULL;
    for (int pass = 0; pass < 2; pass++) {
        numbers = pass ? FBX_NEW(file, double, array->count) : NULL;
        if (pass && !numbers)
            return false;
        array->count = 0;
        for (const char *at = (const char *)array->bytes.data; (at = skip_blanks(at)) < end;) {
            size_t length = strcspn(at, WORD_ENDS);
            int64_t whole;
            if (length > 0 && pass)
                numbers[array->count] = read_number(at, length, &whole);
            array->count += length > 0;
            at += length ? length : 1;
        }
    }
    array->numbers = numbers;
    return true;
}
