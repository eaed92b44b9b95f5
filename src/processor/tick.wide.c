#include "processor/tick.h"

#include "math/placement.h"

/* The cache is by rank, with the identity before the first. */
static WMatrix *cached_model(const Tick *tick, int joint) {
    return (WMatrix *)tick->model + (joint < 0 ? 0 : 1 + tick->skeleton->rank[joint]);
}

/* The parent's must be there. */
static void compute_model(Tick *tick, int joint) {
    int parent = tick->skeleton->parents[joint];
    WMatrix local = tick_local_matrix(tick, joint);
    *cached_model(tick, joint) = parent < 0 ? local : wm_mul(cached_model(tick, parent), &local);
    tick->cached[tick->skeleton->rank[joint]] = true;
}

const WMatrix *WIDE(sn_tick_model)(Tick *tick, int joint) {
    const SinewSkeleton *skeleton = tick->skeleton;
    if (joint < 0)
        *cached_model(tick, joint) = wm_identity();
    int missing = 0;
    for (int above = joint; above >= 0 && !tick->cached[skeleton->rank[above]];
         above = skeleton->parents[above])
        tick->path[missing++] = above;
    while (missing > 0)
        compute_model(tick, tick->path[--missing]);
    return cached_model(tick, joint);
}

static WTarget named_target(const Tick *tick, int id) {
    TargetPlaces places = sn_target_places(tick->characters[0]->rig, tick->processor->set, id);
    void *targets[SN_WIDTH], *roots[SN_WIDTH];
    float offsets[3][SN_WIDTH], present[SN_WIDTH], has_rotation[SN_WIDTH], scales[SN_WIDTH];
    for (int lane = 0; lane < SN_WIDTH; lane++) {
        const Target *target = sn_target_at(tick->characters[lane], places);
        SinewPlacement *root = roots[lane] = &tick->characters[lane]->root;
        Vec3 offset = target->present ? point_sub(target->position, root->position) : v3_zero();
        targets[lane] = (void *)target;
        offsets[0][lane] = offset.x;
        offsets[1][lane] = offset.y;
        offsets[2][lane] = offset.z;
        present[lane] = (float)target->present;
        has_rotation[lane] = (float)target->has_rotation;
        scales[lane] = root->scale;
    }
    WQuat rotation, root_rotation;
    WIDE_GATHER(targets, offsetof(Target, rotation), &rotation);
    WIDE_GATHER(roots, offsetof(SinewPlacement, rotation), &root_rotation);
    WVec3 offset = wv3(wf_load(offsets[0]), wf_load(offsets[1]), wf_load(offsets[2]));
    WideMask turned = wf_load(has_rotation) > 0.0f;
    return (WTarget){wv3_scale(wq_unrotate(root_rotation, offset), 1.0f / wf_load(scales)),
                     wq_select(turned, wq_mul(wq_inverse(root_rotation), rotation), wq_identity()),
                     wf_load(present) > 0.0f, turned};
}

WTarget WIDE(sn_tick_target)(Tick *tick, TargetRef target) {
    if (target.target >= 0)
        return named_target(tick, target.target);
    const WMatrix *model = tick_model(tick, target.joint);
    WideMask present = wf_splat((float)target.joint) >= 0.0f;
    return (WTarget){model->origin, wm_rotation(model), present, present};
}
