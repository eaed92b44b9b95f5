#ifndef SN_MATH_FINITE_H
#define SN_MATH_FINITE_H

#include "math/widths.h"

#include <stdbool.h>
#include <stddef.h>

/* Whether `size` bytes of floats are all finite. */
typedef bool FiniteTest(const void *floats, size_t size);
FiniteTest SN_EACH_WIDTH(sn_all_finite);

static inline bool sn_all_finite(const void *floats, size_t size, int width) {
    static FiniteTest *const tests[] = {SN_EACH_WIDTH(sn_all_finite)};
    return tests[sn_width_index(width)](floats, size);
}

#endif
