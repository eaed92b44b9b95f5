#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>

static bool skipped;

int check_exit_status(int failures) {
    return failures ? 1 : skipped ? 77 : 0;
}

const char *shared_path(const char *relative) {
    static char path[4096];
    const char *folder = getenv("SINEW_SHARED");
    folder = folder ? folder : SOURCE_DIR "/../shared";
    snprintf(path, sizeof path, "%s/cases/legs.json", folder);
    FILE *marker = fopen(path, "rb");
    if (marker) {
        fclose(marker);
    } else {
        skipped = true;
        skip();
    }
    snprintf(path, sizeof path, "%s/%s", folder, relative);
    return path;
}

void check_between(double value, double low, double high, const char *what, const char *file, int line) {
    if (value >= low && value <= high)
        return;
    print_error("%s is %.9g, outside %.9g to %.9g\n", what, value, low, high);
    _fail(file, line);
}

void check_near(double value, double expected, double tolerance, const char *what, const char *file,
                int line) {
    check_between(value, expected - tolerance, expected + tolerance, what, file, line);
}

void check_vec3_near(Vec3 value, Vec3 expected, double tolerance, const char *what, const char *file,
                     int line) {
    if (v3_distance(value, expected) <= tolerance)
        return;
    print_error("%s is (%.7g, %.7g, %.7g), over %g from (%.7g, %.7g, %.7g)\n", what, value.x, value.y,
                value.z, tolerance, expected.x, expected.y, expected.z);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" is not in \"%s\"\n", part, text ? text : "(null)");
    _fail(file, line);
}

void check_done(bool done, const SinewError *error, const char *file, int line) {
    if (done)
        return;
    print_error("%s\n", error->message);
    _fail(file, line);
}

float degrees_between(Quat a, Quat b) {
    return v3_length(q_to_turn(q_mul(q_inverse(a), b))) * SN_DEGREES;
}

Vec3 random_vector(Random *random, float extent) {
    float x = random_between(random, -extent, extent);
    float y = random_between(random, -extent, extent);
    return v3(x, y, random_between(random, -extent, extent));
}

Vec3 random_direction(Random *random) {
    for (;;) {
        Vec3 vector = random_vector(random, 1);
        if (v3_length(vector) > 0.1f && v3_length(vector) < 1)
            return v3_unit(vector);
    }
}

Quat random_rotation(Random *random) {
    Vec3 axis = random_direction(random);
    return q_about(axis, random_between(random, -SN_PI, SN_PI));
}

static void *counted_allocate(void *context, size_t size) {
    CountingAllocator *allocator = context;
    if (++allocator->allocations == allocator->fail_at)
        return NULL;
    allocator->live++;
    return malloc(size);
}

static void counted_release(void *context, void *memory) {
    ((CountingAllocator *)context)->live--;
    free(memory);
}

void counting_allocator_init(CountingAllocator *allocator) {
    *allocator = (CountingAllocator){.hooks = {counted_allocate, counted_release, allocator}};
}
