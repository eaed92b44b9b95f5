#include "math/finite.h"

#include "math/lane.h"

/* Zero times a number is zero only if that is finite. */
bool WIDE(sn_all_finite)(const void *floats, size_t size) {
    const float *at = floats, *end = at + size / sizeof(float);
    Wide even = wf_splat(0), odd = wf_splat(0);
    for (; end - at >= (ptrdiff_t)2 * SN_WIDTH; at += (ptrdiff_t)2 * SN_WIDTH) {
        even += wf_load(at) * 0.0f;
        odd += wf_load(at + SN_WIDTH) * 0.0f;
    }
    bool finite = !wf_any(even + odd != 0.0f);
    for (; at < end; at++)
        finite &= *at * 0.0f == 0;
    return finite;
}
