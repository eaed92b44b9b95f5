#include "chain/chain_setup.h"

#include "processor/joint_limits.h"
#include "processor/names.h"

#include <stdio.h>

/* Turns "tip" and "target" into a list of one goal. */
static bool gather_goals(Preparation *preparation, ChainSetup *setup) {
    bool has_tip = setup->tip >= 0, has_target = setup->target.target >= 0 || setup->target.joint >= 0;
    if (setup->goals.count > 0 && !has_tip && !has_target)
        return true;
    if (setup->goals.count > 0 || !has_tip || !has_target)
        return sn_prepare_fail(preparation, "goals",
                               "a chain needs either \"goals\": [{\"joint\": ..., \"target\": ...}], "
                               "or both \"tip\" and \"target\"");
    GoalSetup goal = {.joint = setup->tip, .target = setup->target, .pull = 1};
    setup->goals = (SettingList){1, true, sn_arena_copy(preparation->arena, &goal, 1, sizeof goal)};
    return setup->goals.items || sn_fail_memory(preparation->error);
}

static bool has_part(const Processor *processor, const char *name) {
    for (int part = 0; part < processor->part_count; part++)
        if (strcmp(processor->parts[part].name, name) == 0)
            return true;
    return false;
}

/* A second goal on one joint is called goal_2, or whatever its place in the list is. */
static bool add_part(Preparation *preparation, const ChainSetup *setup, int index) {
    const GoalSetup *goal = (const GoalSetup *)setup->goals.items + index;
    JointLabel label;
    const char *name = goal->name ? goal->name : sn_joint_label(preparation->skeleton, goal->joint, &label);
    if (!goal->name && has_part(preparation->processor, name)) {
        snprintf(label.text, sizeof label.text, "goal_%d", (index + 1) % 100);
        name = label.text;
    }
    if (has_part(preparation->processor, name))
        return sn_prepare_fail(preparation, "goals",
                               "two goals are called \"%s\"; give each its own \"name\"", name);
    return sn_prepare_part(preparation, name, setup->goals.sources ? setup->goals.sources[index] : NULL);
}

static bool check_goals(Preparation *preparation, const ChainSetup *setup, bool root_travels) {
    const GoalSetup *goals = setup->goals.items;
    int count = 0;
    for (int i = 0; i < setup->goals.count; i++) {
        count += goals[i].type == GOAL_POSE ? 2 : 1;
        if (count > SINEW_MAX_GOALS)
            return sn_prepare_fail(preparation, "goals",
                                   "a chain has at most %d goals, a pose counting as two; split it",
                                   SINEW_MAX_GOALS);
        bool turns = goals[i].type == GOAL_ROTATION || goals[i].type == GOAL_LOOK_AT;
        if (goals[i].joint == setup->root && !turns && !root_travels)
            return sn_prepare_fail(preparation, "goals",
                                   "no turn moves the root to a position; give the goal to a joint "
                                   "below it, or set \"root_mobility\"");
        if (goals[i].joint != setup->root &&
            !sn_prepare_expect_below(preparation, setup->tip >= 0 ? "tip" : "goals", setup->root,
                                     goals[i].joint))
            return false;
        if (!add_part(preparation, setup, i))
            return false;
    }
    return true;
}

static bool leads_to_goal(const SinewSkeleton *skeleton, const ChainSetup *setup, int joint) {
    for (int i = 0; i < setup->goals.count; i++)
        if (sn_in_subtree(skeleton, joint, ((const GoalSetup *)setup->goals.items)[i].joint))
            return true;
    return false;
}

/* The plan's joints are in depth-first order, so their ranks rise. */
static int index_of(const SinewSkeleton *skeleton, const ChainSetup *setup, int joint) {
    int low = 0, high = setup->plan.joint_count - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        if (skeleton->rank[setup->joints[middle]] < skeleton->rank[joint])
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool says_twist(const char *name) {
    for (; *name; name++)
        if (!strncmp(name, "twist", 5) || !strncmp(name, "Twist", 5) || !strncmp(name, "TWIST", 5))
            return true;
    return false;
}

/* A plain node between skin joints, or a twist joint part of the way along a bone, is no place to bend. */
static bool is_inside_a_bone(const SinewSkeleton *skeleton, const ChainSetup *setup, int j) {
    int joint = setup->joints[j];
    if (j == 0 || j + 1 == setup->plan.joint_count || skeleton->parents[setup->joints[j + 1]] != joint)
        return false;
    if (!skeleton->skinned[joint] && skeleton->skinned[setup->root] &&
        skeleton->skinned[setup->joints[j + 1]])
        return true;
    Vec3 place = sn_rest_position(skeleton, joint);
    Vec3 in = v3_sub(place, sn_rest_position(skeleton, skeleton->parents[joint]));
    Vec3 out = v3_sub(sn_rest_position(skeleton, setup->joints[j + 1]), place);
    return says_twist(skeleton->names[joint]) && v3_angle(in, out) < 5 * SN_RADIANS;
}

static bool list_joints(const Preparation *preparation, ChainSetup *setup) {
    const SinewSkeleton *skeleton = preparation->skeleton;
    const int *subtree = skeleton->order + skeleton->rank[setup->root];
    int count = 0, size = skeleton->subtree_size[setup->root];
    for (int i = 0; i < size; i++)
        count += leads_to_goal(skeleton, setup, subtree[i]);
    int *parents = SN_NEW(preparation->arena, int, count);
    JointLimit *limits = SN_NEW(preparation->arena, JointLimit, count);
    setup->joints = SN_NEW(preparation->arena, int, count);
    setup->plan =
        (Chain){.parents = parents, .limits = limits, .serves = SN_NEW(preparation->arena, GoalSet, count)};
    if (!parents || !limits || !setup->joints || !setup->plan.serves)
        return sn_fail_memory(preparation->error);
    for (int i = 0; i < size; i++)
        if (leads_to_goal(skeleton, setup, subtree[i]))
            setup->joints[setup->plan.joint_count++] = subtree[i];
    for (int j = 0; j < count; j++) {
        int joint = setup->joints[j];
        const JointLimit *limit = sn_rig_limit(preparation->rig, joint);
        parents[j] = j ? index_of(skeleton, setup, skeleton->parents[joint]) : -1;
        limits[j] = limit ? *limit : sn_limit_free(skeleton->rest[joint].rotation);
        if (!limit && is_inside_a_bone(skeleton, setup, j))
            limits[j].mobility = 0;
    }
    return true;
}

static bool list_goals(const Preparation *preparation, ChainSetup *setup) {
    Chain *plan = &setup->plan;
    plan->goals = SN_NEW(preparation->arena, ChainGoal, 2 * setup->goals.count);
    if (!plan->goals)
        return sn_fail_memory(preparation->error);
    for (int i = 0; i < setup->goals.count; i++) {
        const GoalSetup *goal = (const GoalSetup *)setup->goals.items + i;
        Vec3 scale = preparation->skeleton->rest[goal->joint].scale;
        Vec3 bone = v3_mul(sn_bone_direction(preparation->skeleton, goal->joint),
                           v3(scale.y * scale.z, scale.z * scale.x, scale.x * scale.y));
        bone = v3_scale(v3_unit(bone), f_sign(scale.x * scale.y * scale.z)); /* as it was before the scale */
        ChainGoal entry = {goal->type == GOAL_POSE ? SINEW_GOAL_POSITION : (SinewGoalType)goal->type,
                           index_of(preparation->skeleton, setup, goal->joint), v3_unit_or(goal->axis, bone),
                           goal->pull};
        for (int copy = 0; copy < (goal->type == GOAL_POSE ? 2 : 1); copy++) {
            setup->parts[plan->goal_count] = i;
            plan->goals[plan->goal_count++] = entry;
            entry.type = SINEW_GOAL_ROTATION;
        }
    }
    return true;
}

/* With one target between them, the goals stand or fall with it. */
static bool note_sole_target(const Preparation *preparation, const ChainSetup *setup) {
    const GoalSetup *goals = setup->goals.items;
    for (int i = 0; i < setup->goals.count; i++)
        if (goals[i].target.target < 0 || goals[i].target.target != goals[0].target.target)
            return true;
    return sn_int_list_add(&preparation->processor->needed_targets, goals[0].target.target,
                           preparation->arena, preparation->error);
}

bool sn_chain_prepare(Preparation *preparation, ChainSetup *setup, bool root_travels) {
    if (!gather_goals(preparation, setup) || !check_goals(preparation, setup, root_travels) ||
        !list_joints(preparation, setup) || !list_goals(preparation, setup) ||
        !note_sole_target(preparation, setup))
        return false;
    sn_chain_plan(&setup->plan);
    /* Joints held inside the chain count too, so that whatever else turns one runs in list order. */
    for (int j = 0; j < setup->plan.joint_count; j++)
        if ((j == 0 || setup->plan.serves[j] || chain_turns(&setup->plan, j)) &&
            !sn_prepare_writes(preparation, setup->joints[j]))
            return false;
    return true;
}
