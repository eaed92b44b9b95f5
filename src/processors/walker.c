/* Walks a character: a plan for each lane, which asks the ground only when a foot lifts or the body has moved
 * on, and then one wide pose. src/walk has the parts. */
#include "math/placement.h"
#include "processor/step.h"
#include "walk/posing.h"
#include "walk/setup.h"
#include "walk/walk.h"

static void plan_lanes(Step *step) {
    const Walker *walker = step->setup;
    for (int lane = 0; lane < step->count; lane++) {
        /* A crowd's state is larger than the caches, and a plan reads nearly all of one's. */
        if (lane + 1 < step->count)
            sn_prefetch_all(step->states[lane + 1],
                            step->processor->overridden_at - step->processor->state_at);
        SinewCharacter *character = step->characters[lane];
        Target target = {0};
        if (walker->target.joint >= 0) {
            Vec3 position = wv3_lane(step_model(step, walker->target.joint)->origin, lane);
            target = (Target){placement_to_world(&character->root, position), .present = true};
        } else {
            target = *sn_set_target(character, step->processor->set, walker->target.target);
        }
        WalkInput input = {step->poses[lane], target.present ? &target : NULL, step->delta_times[lane],
                           step->fresh[lane]};
        sn_walk_plan(character, step->processor, step->ground, &input);
    }
}

static void blend_with(Step *step, const WTransform *incoming) {
    const IntList *writes = &step->processor->writes;
    Wide weight = step_weight(step);
    WideMask partial = weight < 1.0f;
    for (int i = 0; i < writes->count; i++) {
        WTransform local = step_local(step, writes->items[i]);
        local.translation = wv3_select(partial, wv3_lerp(incoming[i].translation, local.translation, weight),
                                       local.translation);
        local.rotation =
            wq_select(partial, wq_slerp(incoming[i].rotation, local.rotation, weight), local.rotation);
        local.scale = wv3_select(partial, wv3_lerp(incoming[i].scale, local.scale, weight), local.scale);
        step_write_local(step, writes->items[i], &local);
    }
}

static void step_walker(Step *step) {
    const IntList *writes = &step->processor->writes;
    WTransform *incoming = step->scratch;
    bool partial = wf_any(step_weight(step) < 1.0f);
    for (int i = 0; i < writes->count && partial; i++)
        incoming[i] = step_local(step, writes->items[i]);
    plan_lanes(step);
    (((const Walker *)step->setup)->mix_at ? WIDE(sn_cycle_pose) : WIDE(sn_walk_pose))(step);
    if (partial)
        blend_with(step, incoming);
}

DEFINE_PROCESSOR(walker, step_walker, .settings = &sn_walker_table, .stage = SINEW_STAGE_BODY,
                 .whole_poses = true, .prepare = sn_walker_prepare, .carry = sn_walker_carry,
                 .draw = sn_walker_draw);
