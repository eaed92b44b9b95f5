#include "support/check.h"

#include "text/number.h"
#include "text/write.h"

#include <locale.h>

static const char clean[] = "{\n  \"name\": \"h\xc3\xa4nd \xf0\x9f\x96\x90\",\n  \"at\": [1, -0.5, 2e3]\n}\n";

static const char *rewritten(const void *text, size_t size) {
    static char buffer[sizeof(SinewError)];
    Arena arena = sn_arena(NULL);
    SinewError error;
    Value *value = sn_value_parse(&arena, text, size, "a.json", &error);
    Writer writer = sn_writer(buffer, sizeof buffer);
    if (value)
        sn_write_value(&writer, value);
    else
        sn_write(&writer, error.message);
    sn_arena_release(arena);
    return buffer;
}

static const char *rewritten_text(const char *text) {
    return rewritten(text, strlen(text));
}

TEST(text_as_people_type_it_reads_as_clean_text) {
    assert_string_equal(rewritten_text(clean), clean);
    assert_string_equal(
        rewritten_text("\xef\xbb\xbf// a hand\r\n{\"name\": \"h\\u00e4nd \\ud83d\\udd90\", /* x\r y */"
                       "\xc2\xa0\"at\": [+1., -.5, 02e3,],\r\n}"),
        clean);
}

TEST(utf16_reads_in_both_orders_with_or_without_a_mark) {
    static const uint16_t units[] = u"\ufeff{\"name\": \"h\u00e4nd \U0001f590\", \"at\": [1, -0.5, 2e3]}";
    for (int big = 0; big < 2; big++) {
        unsigned char bytes[sizeof units];
        for (int i = 0; i < SN_COUNT(units); i++) {
            bytes[2 * i + big] = (unsigned char)units[i];
            bytes[2 * i + 1 - big] = (unsigned char)(units[i] >> 8);
        }
        assert_string_equal(rewritten(bytes, sizeof bytes - 2), clean);
        assert_string_equal(rewritten(bytes + 2, sizeof bytes - 4), clean);
    }
}

TEST(errors_give_the_line_and_the_cause) {
    static const char *const cases[][2] = {
        {"{\r\n\"a\": 1\r\n\"b\": 2}", "a.json, line 3: expected a comma or }"},
        {"{\"a\": 1,\n\"a\": 2}", "line 2: \"a\" is given twice; it is also on line 1"},
        {"{\"a\": [1, 2", "is it cut short?"},
        {"{'a': 1}", "use straight double quotes"},
        {"{\"a\": \"C:\\models\"}", "use / in a path"},
        {"{\"a\": \"h\xe4nd\"}", "save the file as UTF-8"},
        {"{\"a\": 1e999}", "too large"},
        {"{\"a\": NaN}", "expected a value"},
        {"/* open", "never ends"},
        {" ", "empty"},
    };
    for (int i = 0; i < SN_COUNT(cases); i++)
        assert_contains(rewritten_text(cases[i][0]), cases[i][1]);
    char deep[1000];
    memset(deep, '[', sizeof deep);
    assert_contains(rewritten(deep, sizeof deep), "nest more than 64");
}

TEST(every_float_reads_back_from_its_spelling) {
    Random random = {5};
    setlocale(LC_ALL, "de_DE.UTF-8");
    for (int i = 0; i < 20000; i++) {
        uint32_t bits = (uint32_t)random_bits(&random) & 0xfeffffffu;
        float number;
        double back = 0;
        memcpy(&number, &bits, sizeof number);
        Spelling spelling = sn_spell_float(number);
        assert_int_equal(sn_read_number(spelling.text, &back), strlen(spelling.text));
        assert_true((float)back == number);
    }
    assert_string_equal(sn_spell_float(0.1f).text, "0.1");
    setlocale(LC_ALL, "C");
}

TEST(a_command_line_value_needs_no_quotes_or_brackets) {
    Arena arena = sn_arena(NULL);
    assert_int_equal(sn_value_parse_loose(&arena, "1, 2, 3", NULL)->count, 3);
    assert_int_equal(sn_value_parse_loose(&arena, "true", NULL)->kind, VALUE_BOOL);
    assert_string_equal(sn_value_parse_loose(&arena, "2nd hand.L", NULL)->text, "2nd hand.L");
    assert_null(sn_value_parse_loose(&arena, "[1, 2", NULL));
    sn_arena_release(arena);
}

TEST_MAIN(cmocka_unit_test(text_as_people_type_it_reads_as_clean_text),
          cmocka_unit_test(utf16_reads_in_both_orders_with_or_without_a_mark),
          cmocka_unit_test(errors_give_the_line_and_the_cause),
          cmocka_unit_test(every_float_reads_back_from_its_spelling),
          cmocka_unit_test(a_command_line_value_needs_no_quotes_or_brackets))
