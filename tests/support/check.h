/* cmocka, with assertions for geometry. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/memory.h"
#include "math/geometry.h"
#include "math/random.h"

#include <string.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* The program's main, given cmocka_unit_test entries. It exits with 77 when a test was skipped. */
#define TEST_MAIN(...)                                                       \
    int main(void) {                                                         \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                     \
        return check_exit_status(cmocka_run_group_tests(tests, NULL, NULL)); \
    }
int check_exit_status(int failures);

/* A file of the shared test material, in a buffer that the next call reuses. Skips the test without it. */
const char *shared_path(const char *relative);

/* NaN fails all of these. */
#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_below(value, high) assert_between(value, -HUGE_VAL, high)
#define assert_above(value, low) assert_between(value, low, HUGE_VAL)
#define assert_near(value, expected, tolerance) \
    check_near(value, expected, tolerance, #value, __FILE__, __LINE__)
#define assert_vec3_near(value, expected, tolerance) \
    check_vec3_near(value, expected, tolerance, #value, __FILE__, __LINE__)
#define assert_quat_near(value, expected, degrees) assert_below(degrees_between(value, expected), degrees)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
/* Fails with the error's message. */
#define assert_done(done, error) check_done((done) ? true : false, error, __FILE__, __LINE__)

void check_between(double value, double low, double high, const char *what, const char *file, int line);
void check_near(double value, double expected, double tolerance, const char *what, const char *file,
                int line);
void check_vec3_near(Vec3 value, Vec3 expected, double tolerance, const char *what, const char *file,
                     int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_done(bool done, const SinewError *error, const char *file, int line);

float degrees_between(Quat a, Quat b);
/* Within a cube of half-side `extent`. */
Vec3 random_vector(Random *random, float extent);
Vec3 random_direction(Random *random);
Quat random_rotation(Random *random);

/* Counts what goes through its hooks, and fails allocation number `fail_at` (from 1) if that is set. */
typedef struct CountingAllocator {
    SinewAllocator hooks;
    int allocations, live, fail_at;
} CountingAllocator;
void counting_allocator_init(CountingAllocator *allocator);

#endif
