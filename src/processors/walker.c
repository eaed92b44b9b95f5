/* Walks a character: a plan for each lane, which asks the ground only when a foot lifts or the body has moved
 * on, and then one wide pose. src/walk has the parts. */
#include "math/placement.h"
#include "processor/tick.h"
#include "walk/pose/posing.h"
#include "walk/setup.h"
#include "walk/walk.h"

static void plan_lanes(Tick *tick) {
    const Walker *walker = tick->setup;
    for (int lane = 0; lane < tick->count; lane++) {
        /* A crowd's state is larger than the caches, and a plan reads nearly all of one's. */
        if (lane + 1 < tick->count)
            sn_prefetch_all(tick->states[lane + 1],
                            tick->processor->overridden_at - tick->processor->state_at);
        SinewCharacter *character = tick->characters[lane];
        Target target = {0};
        if (walker->target.joint >= 0) {
            Vec3 position = wv3_lane(tick_model(tick, walker->target.joint)->origin, lane);
            target = (Target){placement_to_world(&character->root, position), .present = true};
        } else {
            target = *sn_set_target(character, tick->processor->set, walker->target.target);
        }
        WalkInput input = {tick->poses[lane], target.present ? &target : NULL, tick->delta_times[lane],
                           tick->fresh[lane]};
        sn_walk_plan(character, tick->processor, tick->ground, &input);
    }
}

/* Of the leg's own pose against the incoming one. */
static Wide leg_share(const Tick *tick, int leg) {
    return wf_smoothstep(2.0f * wf_gather(tick->settings, sn_part_offset(tick->processor, leg) +
                                                              offsetof(LegSettings, leg_weight)));
}

static void blend_with(Tick *tick, const WTransform *incoming) {
    const Physique *physique = &((const Walker *)tick->setup)->physique;
    const IntList *writes = &tick->processor->writes;
    for (int i = 0; i < writes->count; i++) {
        int leg = sn_leg_of(physique, tick->skeleton, writes->items[i]);
        Wide weight = leg < 0 ? tick_weight(tick) : tick_weight(tick) * leg_share(tick, leg);
        WideMask partial = weight < 1.0f;
        WTransform local = tick_local(tick, writes->items[i]);
        local.translation = wv3_select(partial, wv3_lerp(incoming[i].translation, local.translation, weight),
                                       local.translation);
        local.rotation =
            wq_select(partial, wq_slerp(incoming[i].rotation, local.rotation, weight), local.rotation);
        local.scale = wv3_select(partial, wv3_lerp(incoming[i].scale, local.scale, weight), local.scale);
        tick_write_local(tick, writes->items[i], &local);
    }
}

static void walk(Tick *tick) {
    const IntList *writes = &tick->processor->writes;
    WTransform *incoming = tick->scratch;
    bool partial = wf_any(tick_weight(tick) < 1.0f);
    for (int leg = 0; leg < tick->processor->part_count; leg++)
        partial |= wf_any(leg_share(tick, leg) < 1.0f);
    for (int i = 0; i < writes->count && partial; i++)
        incoming[i] = tick_local(tick, writes->items[i]);
    plan_lanes(tick);
    const Walker *walker = tick->setup;
    (slithers(walker) ? WIDE(sn_serpent_pose)
     : walker->mix_at ? WIDE(sn_cycle_pose)
                      : WIDE(sn_walk_pose))(tick);
    if (partial)
        blend_with(tick, incoming);
}

/* Only planted feet count. */
static void measure_feet(Tick *tick) {
    const Physique *physique = &((const Walker *)tick->setup)->physique;
    Wide miss = wf_splat(0);
    for (int leg = 0; leg < physique->leg_count; leg++) {
        Wide own =
            measure_foot_miss(tick, foot_offset(leg, offsetof(FootPose, wanted)), physique->legs[leg].foot);
        WideMask lifted = wf_gather(tick->states, foot_offset(leg, offsetof(FootPose, goal.grip))) < 1.0f;
        miss = wf_max(miss, wf_select(lifted, wf_splat(0), own));
    }
    tick_report_miss(tick, miss);
}

static void tick_walker(Tick *tick) {
    (tick->measuring ? measure_feet : walk)(tick);
}

DEFINE_PROCESSOR(walker, tick_walker, .settings = &sn_walker_table, .stage = SINEW_STAGE_BODY,
                 .whole_poses = true, .measures = true, .prepare = sn_walker_prepare,
                 .carry = sn_walker_carry, .inherit = sn_walker_inherit, .shove = sn_walker_shove,
                 .draw = sn_walker_draw);
