#include "runtime/step.h"

#include "math/placement.h"

/* The cache is by rank, with the identity before the first. */
static WMatrix *cached_model(const Step *step, int joint) {
    return (WMatrix *)step->model + (joint < 0 ? 0 : 1 + step->skeleton->rank[joint]);
}

/* The parent's must be there. */
static void compute_model(Step *step, int joint) {
    int parent = step->skeleton->parents[joint];
    WTransform transform = step_local(step, joint);
    WMatrix local = wm_from_transform(&transform);
    *cached_model(step, joint) = parent < 0 ? local : wm_mul(cached_model(step, parent), &local);
    step->cached[step->skeleton->rank[joint]] = true;
}

const WMatrix *WIDE(sn_step_model)(Step *step, int joint) {
    const SinewSkeleton *skeleton = step->skeleton;
    if (joint < 0)
        *cached_model(step, joint) = wm_identity();
    int missing = 0;
    for (int above = joint; above >= 0 && !step->cached[skeleton->rank[above]];
         above = skeleton->parents[above])
        step->path[missing++] = above;
    while (missing > 0)
        compute_model(step, step->path[--missing]);
    return cached_model(step, joint);
}

static WTarget named_target(const Step *step, int id) {
    struct {
        Vec3 offset;
        Quat rotation, root_rotation;
        float root_scale, present, has_rotation;
    } lanes[SN_WIDTH];
    struct {
        WVec3 offset;
        WQuat rotation, root_rotation;
        Wide root_scale, present, has_rotation;
    } wide;
    void *records[SN_WIDTH];
    for (int lane = 0; lane < SN_WIDTH; lane++) {
        const SinewPlacement *root = &step->characters[lane]->root;
        const Target *target = sn_set_target(step->characters[lane], step->processor->set, id);
        lanes[lane].offset = target->present ? point_sub(target->position, root->position) : v3_zero();
        lanes[lane].rotation = target->rotation;
        lanes[lane].root_rotation = root->rotation;
        lanes[lane].root_scale = root->scale;
        lanes[lane].present = (float)target->present;
        lanes[lane].has_rotation = (float)target->has_rotation;
        records[lane] = &lanes[lane];
    }
    WIDE_GATHER(records, 0, &wide);
    WideMask turned = wide.has_rotation > 0.0f;
    return (WTarget){wv3_scale(wq_unrotate(wide.root_rotation, wide.offset), 1.0f / wide.root_scale),
                     wq_select(turned, wq_mul(wq_inverse(wide.root_rotation), wide.rotation), wq_identity()),
                     wide.present > 0.0f, turned};
}

WTarget WIDE(sn_step_target)(Step *step, TargetRef target) {
    if (target.target >= 0)
        return named_target(step, target.target);
    const WMatrix *model = step_model(step, target.joint);
    WideMask present = wf_splat((float)target.joint) >= 0.0f;
    return (WTarget){model->origin, wm_rotation(model), present, present};
}
