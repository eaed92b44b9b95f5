/* The web module's own strtod and vsnprintf, against this machine's. */
#include "../../web/native/text/text.h"
#include "support/check.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRIALS 3000

static const double edges[] = {
    0,   -0.0, 0.5,  1.5,     2.5,     0.125,   9.5,     999999.5,     0.0001,   0.00009999995, 100000,
    1e6, 1e22, 1e23, FLT_MAX, FLT_MIN, DBL_MAX, DBL_MIN, DBL_TRUE_MIN, INFINITY, -INFINITY,     NAN};

static uint64_t next_bits(void) {
    static uint64_t state = 1;
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

/* By turns: any double, a subnormal, and a short binary fraction, which often rounds as a tie. */
static double some_double(int trial) {
    uint64_t bits = next_bits() >> (trial % 3 == 1 ? 12 + trial % 50 : 0);
    double any;
    memcpy(&any, &bits, sizeof any);
    return trial % 3 == 2 || !isfinite(any) ? ldexp((double)(bits % 100000), -(trial % 20)) : any;
}

static void expect_format(size_t capacity, const char *format, ...) {
    char ours[400] = "untouched", theirs[400] = "untouched";
    va_list arguments;
    va_start(arguments, format);
    int length = web_vsnprintf(ours, capacity, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    int expected = vsnprintf(theirs, capacity, format, arguments);
    va_end(arguments);
    assert_string_equal(ours, theirs);
    assert_memory_equal(ours, theirs, sizeof ours);
    assert_int_equal(length, expected);
}

static void expect_reading(const char *text) {
    char *our_end, *their_end;
    double ours = web_strtod(text, &our_end), theirs = strtod(text, &their_end);
    if (ours != theirs || !signbit(ours) != !signbit(theirs) || our_end != their_end)
        fail_msg("%s is read as %a up to \"%s\", not as %a up to \"%s\"", text, ours, our_end, theirs,
                 their_end);
}

TEST(text_and_whole_numbers_are_written_as_libc_writes_them) {
    expect_format(400, "%s|%.*s|%.*s|%-6s|%6.2s|%c|100%%", "a", 2, "bcd", -1, "efg", "h", "ijk", 'l');
    expect_format(400, "%d|%i|%d|%+d|%5d|%-5d|%05d|%*d|%.3d|%.0d", 0, INT_MIN, INT_MAX, 1, -2, 3, -4, -4, 5,
                  6, 0);
    expect_format(400, "%u|%04x|%ld|%lu|%zu|%lld|%llx", UINT_MAX, 0xabu, LONG_MIN, ULONG_MAX, SIZE_MAX,
                  LLONG_MIN, ULLONG_MAX);
    for (size_t capacity = 0; capacity < 10; capacity++)
        expect_format(capacity, "a%sd%d", "bc", 123);
}

TEST(doubles_are_written_as_libc_writes_them) {
    for (int trial = 0; trial < TRIALS; trial++) {
        int count = (int)(sizeof edges / sizeof *edges), digits = trial / count % 19;
        double value = trial < 19 * count ? edges[trial % count] : some_double(trial);
        expect_format(400, "%g|%.*g|%.*e|%+012.3g|%-12g|", value, digits, value, digits, value, value, value);
        expect_format(400, "%.*f", digits, value);
    }
}

TEST(numbers_are_read_as_libc_reads_them) {
    static const char *const texts[] = {"",
                                        "-",
                                        ".",
                                        "e5",
                                        "-0",
                                        "+1.5x",
                                        "1e",
                                        "1e+",
                                        "1.2.3",
                                        ".5E1",
                                        "0e999",
                                        "1e-324",
                                        "3e-324",
                                        "1e309",
                                        "1e99999999999",
                                        "1e-99999999999",
                                        "9007199254740993",
                                        "9007199254740995",
                                        "9007199254740993.0000000000000000001",
                                        "1.7976931348623158e308",
                                        "1.7976931348623159e308",
                                        "2.2250738585072011e-308",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        expect_reading(texts[i]);
    char text[400];
    for (int power = -330; power <= 310; power++) {
        snprintf(text, sizeof text, "1e%d", power);
        expect_reading(text);
        snprintf(text, sizeof text, "9.%079de%d", 0, power);
        memset(text + 2, '9', 79);
        expect_reading(text);
    }
    for (int trial = 0; trial < TRIALS; trial++) {
        double value = some_double(trial);
        snprintf(text, sizeof text, "%.*g", 1 + trial % 20, value);
        expect_reading(text);
        /* Half way to the next double is the hardest to round. */
        snprintf(text, sizeof text, "%.*Le", 16 + trial % 60, ((long double)value + nextafter(value, 0)) / 2);
        expect_reading(text);
    }
}

TEST_MAIN(cmocka_unit_test(text_and_whole_numbers_are_written_as_libc_writes_them),
          cmocka_unit_test(doubles_are_written_as_libc_writes_them),
          cmocka_unit_test(numbers_are_read_as_libc_reads_them))
