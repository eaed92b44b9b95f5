#include "runtime/step_output.h"

#include "pose/matrices.h"
#include "runtime/step.h"

SN_INLINE bool has_several_children(const SinewSkeleton *skeleton, int rank) {
    int size = skeleton->subtree_size[skeleton->order[rank]];
    return size > 2 && size > 1 + skeleton->subtree_size[skeleton->order[rank + 1]];
}

/* Depth first, a joint's parent is mostly the joint before, and still in registers. So only those with
 * several children go to the cache, which keeps most of it out of the processor's. */
void WIDE(sn_step_write_matrices)(Step *step, void *const *matrices) {
    const SinewSkeleton *skeleton = step->skeleton;
    WMatrix *cache = (WMatrix *)step->model + 1, model = wm_identity();
    for (int rank = 0, before = -1; rank < skeleton->joint_count; rank++) {
        int joint = skeleton->order[rank], parent = skeleton->parents[joint];
        if (step->cached[rank]) {
            model = cache[rank];
        } else {
            WTransform transform = step_local(step, joint);
            WMatrix local = wm_from_transform(&transform);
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

void WIDE(sn_step_write_skin)(Step *step, const SinewSkin *skin, void *const *buffers) {
    const Wide zero = wf_splat(0), one = wf_splat(1);
    for (int i = 0; i < skin->joint_count; i++) {
        WMatrix unbind = wm_splat(&skin->inverse_binds[i]);
        WMatrix m = wm_mul(step_model(step, sn_skin_joint(skin, i)), &unbind);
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
