#include "math/widths.h"

int sn_widest_width(void) {
#if SN_WIDEST > 4 && !defined(SN_EMULATE_LANES)
    if (SN_WIDEST == 16 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
        return 16;
    return __builtin_cpu_supports("avx2") ? 8 : 4;
#else
    return SN_WIDEST;
#endif
}
