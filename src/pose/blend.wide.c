#include "pose/blend.h"

#include "math/wide.h"

SN_INLINE WQuat blend(const Wide from[4], const Wide to[4], float weight) {
    return wq_nlerp((WQuat){from[0], from[1], from[2], from[3]}, (WQuat){to[0], to[1], to[2], to[3]},
                    wf_splat(weight));
}

void WIDE(sn_blend_rotations)(char *rotations, const char *towards, size_t stride, int count, float weight) {
    Wide from[4], to[4];
    int first = 0;
    for (; stride == sizeof(Quat) && first + SN_WIDTH <= count; first += SN_WIDTH) {
        size_t at = (size_t)first * sizeof(Quat);
        wf_unpack4(rotations + at, from);
        wf_unpack4(towards + at, to);
        WQuat q = blend(from, to, weight);
        wf_pack4(rotations + at, (Wide[]){q.x, q.y, q.z, q.w});
    }
    for (; first < count; first += SN_WIDTH) {
        void *own[SN_WIDTH], *others[SN_WIDTH];
        for (int lane = 0; lane < SN_WIDTH; lane++) {
            size_t at = (size_t)i_min(first + lane, count - 1) * stride;
            own[lane] = rotations + at;
            others[lane] = (void *)(towards + at);
        }
        wf_gather4(own, 0, from);
        wf_gather4(others, 0, to);
        WQuat q = blend(from, to, weight);
        wf_scatter4(own, 0, (Wide[]){q.x, q.y, q.z, q.w});
    }
}
