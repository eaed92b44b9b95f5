#include "processor/tick_output.h"

#include "pose/matrices.h"
#include "processor/tick.h"

#if SN_WIDTH == 16 && defined(SN_X86)
/* Twelve floats for every fourth record, from a quad of each of three rows. */
SN_INLINE void store_twelves(void *const *records, size_t offset, Wide a, Wide b, Wide c) {
    const __m512i low = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
    const __m512i high = _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15);
    Wide first = (Wide)_mm512_permutex2var_pd((__m512d)a, low, (__m512d)b);
    Wide second = (Wide)_mm512_permutex2var_pd((__m512d)a, high, (__m512d)b);
    _mm256_storeu_ps((float *)((char *)records[0] + offset), _mm512_castps512_ps256(first));
    quad_store(records[0], offset + 32, _mm512_castps512_ps128(c));
    _mm256_storeu_ps((float *)((char *)records[4] + offset), _mm512_extractf32x8_ps(first, 1));
    quad_store(records[4], offset + 32, _mm512_extractf32x4_ps(c, 1));
    _mm256_storeu_ps((float *)((char *)records[8] + offset), _mm512_castps512_ps256(second));
    quad_store(records[8], offset + 32, _mm512_extractf32x4_ps(c, 2));
    _mm256_storeu_ps((float *)((char *)records[12] + offset), _mm512_extractf32x8_ps(second, 1));
    quad_store(records[12], offset + 32, _mm512_extractf32x4_ps(c, 3));
}
#endif

/* WIDE_SCATTER for a matrix, which may then stay in registers. */
SN_INLINE void wm_scatter(void *const *records, size_t offset, const WMatrix *m) {
    Wide a[] = {m->x.x, m->x.y, m->x.z, m->y.x}, b[] = {m->y.y, m->y.z, m->z.x, m->z.y};
    Wide c[] = {m->z.z, m->origin.x, m->origin.y, m->origin.z};
#if SN_WIDTH == 16 && defined(SN_X86)
    Wide rows[3][4];
    wf_transpose_quads(a, rows[0]);
    wf_transpose_quads(b, rows[1]);
    wf_transpose_quads(c, rows[2]);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        store_twelves(records + i, offset, rows[0][i], rows[1][i], rows[2][i]);
#else
    wf_scatter4(records, offset, a);
    wf_scatter4(records, offset + 16, b);
    wf_scatter4(records, offset + 32, c);
#endif
}

SN_INLINE bool has_several_children(const SinewSkeleton *skeleton, int rank) {
    int size = skeleton->subtree_size[skeleton->order[rank]];
    return size > 2 && size > 1 + skeleton->subtree_size[skeleton->order[rank + 1]];
}

/* Depth first, a joint's parent is mostly the joint before, and still in registers. So only those with
 * several children go to the cache, which keeps most of it out of the processor's. */
void WIDE(sn_tick_write_matrices)(Tick *tick, void *const *matrices) {
    const SinewSkeleton *skeleton = tick->skeleton;
    WMatrix *cache = (WMatrix *)tick->model + 1, model = wm_identity();
    for (int rank = 0, before = -1; rank < skeleton->joint_count; rank++) {
        int joint = skeleton->order[rank], parent = skeleton->parents[joint];
        if (tick->cached[rank]) {
            model = cache[rank];
        } else {
            WMatrix local = tick_local_matrix(tick, joint);
            if (parent != before && parent >= 0)
                model = cache[skeleton->rank[parent]];
            model = parent < 0 ? local : wm_mul(&model, &local);
            if (has_several_children(skeleton, rank))
                cache[rank] = model;
        }
        wm_scatter(matrices, (size_t)joint * sizeof(Matrix), &model);
        before = joint;
    }
}

void WIDE(sn_tick_write_skin)(Tick *tick, const SinewSkin *skin, void *const *buffers) {
    const Wide zero = wf_splat(0), one = wf_splat(1);
    for (int i = 0; i < skin->joint_count; i++) {
        WMatrix unbind = wm_splat(&skin->inverse_binds[i]);
        WMatrix m = wm_mul(tick_model(tick, sn_skin_joint(skin, i)), &unbind);
        if (skin->layout == SINEW_ROWS_3X4) {
            WMatrix rows = {{m.x.x, m.y.x, m.z.x},
                            {m.origin.x, m.x.y, m.y.y},
                            {m.z.y, m.origin.y, m.x.z},
                            {m.y.z, m.z.z, m.origin.z}};
            wm_scatter(buffers, (size_t)i * sizeof(Matrix), &rows);
        } else {
            Wide columns[16] = {m.x.x, m.x.y, m.x.z, zero, m.y.x,      m.y.y,      m.y.z,      zero,
                                m.z.x, m.z.y, m.z.z, zero, m.origin.x, m.origin.y, m.origin.z, one};
            WIDE_SCATTER(buffers, (size_t)i * sizeof(float[16]), &columns);
        }
    }
}
