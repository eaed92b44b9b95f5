#include "text/value.h"

#include "base/hash.h"
#include "text/encoding.h"
#include "text/number.h"

#include <math.h>
#include <string.h>

#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct Parser {
    Arena *arena;
    const char *at;
    const char *source;
    int line, depth;
    SinewError *error;
} Parser;

static bool fail_here(const Parser *parser, const char *problem) {
    return sn_value_fail(&(Value){.line = parser->line, .source = parser->source}, parser->error, "%s",
                         problem);
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* For what other languages and editors leave in a file. */
static const char *cure_for(const char *at) {
    static const char quotes[] = "; use straight double quotes", finite[] = "; a number must be finite",
                      words[] = "; write true, false and null in small letters";
    static const char *const cures[][2] = {{"'", quotes},
                                           {"\xe2\x80\x9c", quotes},
                                           {"\xe2\x80\x9d", quotes},
                                           {"NaN", finite},
                                           {"Infinity", finite},
                                           {"-Infinity", finite},
                                           {"True", words},
                                           {"False", words},
                                           {"None", words},
                                           {"#", "; start a comment with //"},
                                           {"```", "; delete the lines of backticks round the text"}};
    for (int i = 0; i < SN_COUNT(cures); i++) {
        if (starts_with(at, cures[i][0]))
            return cures[i][1];
    }
    return "";
}

static bool fail_expecting(const Parser *parser, const char *expected) {
    const char *at = parser->at;
    fail_here(parser, "expected ");
    if (!*at)
        return sn_error_append(parser->error, "%s, but the text ends; is it cut short?", expected);
    int length = 1;
    while (at[length] && ((at[length] & 0xc0) == 0x80 || (length < 16 && at[length] != '\n')))
        length++;
    return sn_error_append(parser->error, "%s, not `%.*s`%s", expected, length, at, cure_for(at));
}

static bool skip_blanks(Parser *parser) {
    for (;;) {
        const char *at = parser->at;
        if (*at == ' ' || *at == '\t' || *at == '\n') {
            parser->line += *parser->at++ == '\n';
        } else if (starts_with(at, NO_BREAK_SPACE)) {
            parser->at += strlen(NO_BREAK_SPACE);
        } else if (starts_with(at, "//")) {
            parser->at += strcspn(at, "\n");
        } else if (starts_with(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            if (!end)
                return fail_here(parser, "this comment never ends; close it with */");
            while (parser->at < end + 2)
                parser->line += *parser->at++ == '\n';
        } else {
            return true;
        }
    }
}

/* The code in \uXXXX, or 0. */
static uint32_t escaped_unit(const char *at) {
    uint32_t code = 0;
    if (!starts_with(at, "\\u"))
        return 0;
    for (int i = 2; i < 6; i++) {
        static const char digits[] = "0123456789abcdefABCDEF";
        const char *digit = at[i] ? strchr(digits, at[i]) : NULL;
        if (!digit)
            return 0;
        code = code * 16 + (uint32_t)(digit - digits < 16 ? digit - digits : digit - digits - 6);
    }
    return code;
}

/* Passes the escape at the cursor and returns its code point, or 0 for a bad one. */
static uint32_t read_escape(Parser *parser) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = strchr(letters, parser->at[1]);
    if (letter) {
        parser->at += 2;
        return (uint32_t)meanings[letter - letters];
    }
    uint32_t code = escaped_unit(parser->at);
    if (!code || sn_is_low_surrogate(code))
        return 0;
    parser->at += 6;
    if (!sn_is_high_surrogate(code))
        return code;
    uint32_t low = escaped_unit(parser->at);
    if (!sn_is_low_surrogate(low))
        return 0;
    parser->at += 6;
    return sn_join_surrogates(code, low);
}

static bool read_text(Parser *parser, const char **text) {
    const char *end = ++parser->at;
    while (*end && *end != '"' && *end != '\n')
        end += *end == '\\' && end[1] && end[1] != '\n' ? 2 : 1;
    if (*end != '"')
        return fail_here(parser, "this text has no closing quote on its line");
    char *out = SN_NEW(parser->arena, char, end - parser->at + 1);
    if (!out)
        return sn_fail_memory(parser->error);
    *text = out;
    while (parser->at < end) {
        if (*parser->at != '\\') {
            *out++ = *parser->at++;
            continue;
        }
        uint32_t code = read_escape(parser);
        if (!code)
            return fail_here(parser,
                             "this text has a bad escape; write a backslash as \\\\, or use / in a path");
        out = sn_put_utf8(out, code);
    }
    parser->at++;
    return true;
}

static bool check_distinct_keys(const Parser *parser, const Value *object) {
    const Value *few[64] = {0}, **table = few;
    size_t size = 2 * (size_t)object->count + 1;
    if (size > SN_COUNT(few))
        table = SN_NEW(parser->arena, const Value *, size);
    if (!table)
        return sn_fail_memory(parser->error);
    SN_EACH (member, object) {
        size_t slot = (size_t)(sn_hash(SN_HASH_START, member->key, strlen(member->key)) % size);
        for (; table[slot]; slot = (slot + 1) % size) {
            if (strcmp(table[slot]->key, member->key) == 0)
                return sn_value_fail(member, parser->error, "\"%s\" is given twice; it is also on line %d",
                                     member->key, table[slot]->line);
        }
        table[slot] = member;
    }
    return true;
}

static bool read_key(Parser *parser, const char **key) {
    if (*parser->at != '"')
        return fail_expecting(parser, "a key in quotes, or }");
    if (!read_text(parser, key) || !skip_blanks(parser))
        return false;
    if (*parser->at != ':')
        return fail_expecting(parser, "a colon after the key");
    parser->at++;
    return true;
}

static bool read_value(Parser *parser, Value *value);

static bool read_items(Parser *parser, Value *parent) {
    bool object = *parser->at++ == '{';
    char closer = object ? '}' : ']';
    parent->kind = object ? VALUE_OBJECT : VALUE_LIST;
    if (++parser->depth > SN_MAX_TEXT_DEPTH) {
        sn_fail(parser->error, SINEW_ERROR_LIMIT, "brackets nest more than %d deep", SN_MAX_TEXT_DEPTH);
        return sn_value_locate(parent, parser->error);
    }
    while (skip_blanks(parser)) {
        if (*parser->at == closer) {
            parser->at++;
            parser->depth--;
            return !object || check_distinct_keys(parser, parent);
        }
        Value *item = sn_value_append(parent, sn_value_new(parser->arena, VALUE_NULL));
        if (!item)
            return sn_fail_memory(parser->error);
        if ((object && !read_key(parser, &item->key)) || !read_value(parser, item) || !skip_blanks(parser))
            return false;
        if (*parser->at == ',')
            parser->at++;
        else if (*parser->at != closer)
            return fail_expecting(parser, object ? "a comma or }" : "a comma or ]");
    }
    return false;
}

static bool read_number(Parser *parser, Value *value) {
    size_t length = sn_read_number(parser->at, &value->number);
    if (!length)
        return fail_expecting(parser, "a value (a number, text in quotes, true, false, [ or {)");
    if (!isfinite(value->number))
        return fail_here(parser, "this number is too large");
    value->kind = VALUE_NUMBER;
    value->text = sn_arena_text(parser->arena, parser->at, length);
    parser->at += length;
    return value->text || sn_fail_memory(parser->error);
}

static bool read_value(Parser *parser, Value *value) {
    static const char *const words[] = {"false", "true", "null"};
    if (!skip_blanks(parser))
        return false;
    value->line = parser->line;
    value->source = parser->source;
    if (*parser->at == '{' || *parser->at == '[')
        return read_items(parser, value);
    if (*parser->at == '"') {
        value->kind = VALUE_TEXT;
        return read_text(parser, &value->text);
    }
    for (int word = 0; word < SN_COUNT(words); word++) {
        if (starts_with(parser->at, words[word])) {
            parser->at += strlen(words[word]);
            value->kind = word < 2 ? VALUE_BOOL : VALUE_NULL;
            value->number = word == 1;
            return true;
        }
    }
    return read_number(parser, value);
}

static bool read_whole(Parser *parser, Value *value) {
    if (!skip_blanks(parser))
        return false;
    if (!*parser->at)
        return fail_here(parser, "the text is empty");
    return read_value(parser, value) && skip_blanks(parser) &&
           (!*parser->at || fail_expecting(parser, "nothing after the last bracket"));
}

Value *sn_value_parse(Arena *arena, const void *bytes, size_t size, const char *source, SinewError *error) {
    if (size > SN_MAX_TEXT_BYTES) {
        sn_fail(error, SINEW_ERROR_LIMIT, "%s is larger than the limit of %d MB",
                source ? source : "the text", SN_MAX_TEXT_BYTES >> 20);
        return NULL;
    }
    Parser parser = {.arena = arena, .line = 1, .error = error};
    Value *value = sn_value_new(arena, VALUE_NULL);
    parser.source = source ? sn_arena_text(arena, source, strlen(source)) : NULL;
    if (!value || (source && !parser.source)) {
        sn_fail_memory(error);
        return NULL;
    }
    Value place = {.source = source};
    char *text = sn_decode_text(&arena->allocator, bytes ? bytes : "", bytes ? size : 0, &place.line, error);
    if (!text) {
        sn_value_locate(&place, error);
        return NULL;
    }
    parser.at = text;
    bool read = read_whole(&parser, value);
    sn_release(&arena->allocator, text);
    return read ? value : NULL;
}

Value *sn_value_parse_loose(Arena *arena, const char *text, SinewError *error) {
    size_t length = strlen(text);
    char *bracketed = SN_NEW(arena, char, length + 3);
    Value *list = sn_value_new(arena, VALUE_NULL);
    if (!bracketed || !list) {
        sn_fail_memory(error);
        return NULL;
    }
    bracketed[0] = '[';
    memcpy(bracketed + 1, text, length + 1);
    bracketed[length + 1] = ']';
    SinewError failure = {0};
    Parser parser = {.arena = arena, .at = bracketed, .error = &failure};
    if (read_whole(&parser, list) && list->count > 0)
        return list->count == 1 ? list->first : list;
    if (failure.status == SINEW_ERROR_MEMORY || (length > 0 && strchr("[{\"", text[0]))) {
        sn_fail(error, failure.status, "%s", failure.message);
        return NULL;
    }
    Value *name = sn_value_text(arena, text);
    if (!name)
        sn_fail_memory(error);
    return name;
}
