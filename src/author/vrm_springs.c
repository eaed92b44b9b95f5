/* VRMC_springBone 1.0 with its extended colliders, and VRM 0.x's secondaryAnimation. */
#include "author/vrm.h"

#include "settings/curve.h"
#include "spring/collider.h"

#include <stdio.h>
#include <string.h>

#define LEAF_LENGTH 0.07f /* of the bone that VRM 0.x gives a last joint */

typedef struct Springs {
    Vrm *vrm;
    RigDraft *draft;
    bool old; /* VRM 0.x */
    int group_count;
    bool *group_has_colliders;
    bool *swings, *carries_collider; /* by joint */
    Value *colliders;
    Value *chains[2]; /* those that carry colliders, which must run first, and the rest */
} Springs;

/* Bones that each aim at the next, on their way to becoming a chain. */
typedef struct Run {
    const Value *spring; /* that has the center and the collider groups */
    int count;
    int joints[SN_MAX_CURVE_POINTS + 1]; /* the last is only a tip, or -1 past a leaf */
    float damping[SN_MAX_CURVE_POINTS], elasticity[SN_MAX_CURVE_POINTS];
    float gravity[SN_MAX_CURVE_POINTS], radius[SN_MAX_CURVE_POINTS];
    Vec3 down;
} Run;

static Vec3 read_vector(const Value *value, Vec3 otherwise) {
    if (value && value->kind == VALUE_OBJECT)
        return v3(vrm_number(sn_value_get(value, "x"), 0), vrm_number(sn_value_get(value, "y"), 0),
                  vrm_number(sn_value_get(value, "z"), 0));
    if (!value || value->kind != VALUE_LIST || value->count != 3)
        return otherwise;
    return v3(vrm_number(value->first, 0), vrm_number(value->first->next, 0), vrm_number(value->last, 0));
}

static float read_size(const Value *object, const char *key, float otherwise) {
    return f_max(vrm_number(sn_value_get(object, key), otherwise), 0);
}

/* An array of a list's items, which is empty when memory runs out. */
static int index_list(Springs *springs, const Value *list, const Value ***items) {
    int count = 0;
    *items = SN_NEW(springs->draft->arena, const Value *, list ? list->count : 0);
    springs->draft->out_of_memory |= !*items;
    if (!*items)
        return 0;
    SN_EACH (item, list)
        (*items)[count++] = item;
    return count;
}

static void put_group_name(Springs *springs, Value *parent, const char *key, int group) {
    char name[24];
    snprintf(name, sizeof name, "vrm_%d", group);
    sn_draft_text(springs->draft, parent, key, name);
}

/* VRM's offsets grow with their node's scale, and a rig's are in model units. */
static void add_collider(Springs *springs, int group, int joint, const char *type, const Value *shape) {
    RigDraft *draft = springs->draft;
    const Matrix *rest = &draft->skeleton->rest_model[joint];
    Vec3 scale = v3(v3_length(rest->x), v3_length(rest->y), v3_length(rest->z));
    Vec3 offset = v3_mul(read_vector(sn_value_get(shape, "offset"), v3_zero()), scale);
    offset.z = springs->old ? 0 - offset.z : offset.z;
    Value *collider = sn_draft_object(draft, springs->colliders, NULL);
    sn_draft_text(draft, collider, "type", type);
    put_group_name(springs, collider, "name", group);
    sn_draft_joint(draft, collider, "joint", joint);
    sn_draft_vector(draft, collider, "offset", offset);
    if (strcmp(type, "plane") == 0) {
        Vec3 normal = read_vector(sn_value_get(shape, "normal"), v3(0, 0, 1));
        normal = v3_mul(normal, v3(scale.y * scale.z, scale.z * scale.x, scale.x * scale.y));
        sn_draft_vector(draft, collider, "normal", v3_unit_or(normal, v3(0, 0, 1)));
    } else {
        sn_draft_number(draft, collider, "radius", read_size(shape, "radius", 0));
    }
    if (strcmp(type, "capsule") == 0)
        sn_draft_vector(draft, collider, "tail",
                        v3_mul(read_vector(sn_value_get(shape, "tail"), v3_zero()), scale));
    const Value *inside = sn_value_get(shape, "inside");
    if (inside && inside->kind == VALUE_BOOL && inside->number != 0)
        sn_draft_put(draft, collider, "inside", sn_value_bool(draft->arena, true));
    springs->group_has_colliders[group] = true;
    for (; joint >= 0 && !springs->carries_collider[joint]; joint = draft->skeleton->parents[joint])
        springs->carries_collider[joint] = true;
}

/* An extended shape replaces the plain one, which is only there for readers that do not know it. */
static void add_modern_collider(Springs *springs, int group, const Value *collider) {
    static const char *const types[] = {"sphere", "capsule", "plane"};
    const Value *holders[] = {
        sn_value_get(sn_value_get(collider, "extensions"), "VRMC_springBone_extended_collider"), collider};
    int joint = vrm_node(springs->vrm, sn_value_get(collider, "node"));
    for (int i = 0; i < 2 * SN_COUNT(types) && joint >= 0; i++) {
        const char *type = types[i % SN_COUNT(types)];
        const Value *shape = sn_value_get(sn_value_get(holders[i / SN_COUNT(types)], "shape"), type);
        if (shape) {
            add_collider(springs, group, joint, type, shape);
            return;
        }
    }
}

static void add_groups(Springs *springs, const Value *extension) {
    const Value **shared;
    int shared_count = index_list(springs, vrm_list(extension, "colliders"), &shared), index = 0;
    SN_EACH (group, vrm_list(extension, "colliderGroups")) {
        int joint = vrm_node(springs->vrm, sn_value_get(group, "node"));
        SN_EACH (collider, vrm_list(group, "colliders")) {
            int place = vrm_index(collider, shared_count);
            if (springs->old && joint >= 0)
                add_collider(springs, index, joint, "sphere", collider);
            else if (!springs->old && place >= 0)
                add_modern_collider(springs, index, shared[place]);
        }
        index++;
    }
}

static void end_run(Springs *springs, Run *run) {
    RigDraft *draft = springs->draft;
    if (run->count == 0)
        return;
    Value *chain = sn_draft_object(draft, springs->chains[!springs->carries_collider[run->joints[0]]], NULL);
    Value *joints = sn_draft_list(draft, chain, "joints");
    for (int i = 0; i <= run->count && run->joints[i] >= 0; i++)
        sn_draft_joint(draft, joints, NULL, run->joints[i]);
    if (run->joints[run->count] < 0)
        sn_draft_number(
            draft, chain, "extend",
            f_clamp(LEAF_LENGTH * sn_frame_size(&draft->skeleton->rest_model[run->joints[run->count - 1]]),
                    1e-9f, SN_HUGE));
    sn_draft_along(draft, chain, "damping", "damping_curve", run->damping, run->count);
    sn_draft_along(draft, chain, "elasticity", "elasticity_curve", run->elasticity, run->count);
    sn_draft_along(draft, chain, "radius", "radius_curve", run->radius, run->count);
    sn_draft_along(draft, chain, "gravity_multiply", "gravity_curve", run->gravity, run->count);
    sn_draft_vector(draft, chain, "gravity", run->down);
    int center = vrm_node(springs->vrm, sn_value_get(run->spring, "center"));
    if (center >= 0)
        sn_draft_joint(draft, chain, "center", center);
    Value *colliders = sn_draft_list(draft, chain, "colliders");
    SN_EACH (listed, vrm_list(run->spring, "colliderGroups")) {
        int group = vrm_index(listed, springs->group_count);
        if (group >= 0 && springs->group_has_colliders[group])
            put_group_name(springs, colliders, NULL, group);
    }
    run->count = 0;
}

/* A joint swings in the first spring that names it. A run ends where one chain cannot say what follows. */
static void add_bone(Springs *springs, Run *run, int joint, int tip, const Value *settings) {
    float power = vrm_number(sn_value_get(settings, "gravityPower"), 0);
    Vec3 down = read_vector(sn_value_get(settings, "gravityDir"), v3(0, -1, 0));
    down = power < 0 ? v3_sub(v3_zero(), down) : down;
    if (springs->swings[joint])
        return;
    if (run->count == SN_MAX_CURVE_POINTS || run->joints[run->count] != joint ||
        v3_distance(down, run->down) > 0)
        end_run(springs, run);
    int i = run->count++;
    springs->swings[joint] = true;
    run->joints[i] = joint;
    run->joints[i + 1] = tip;
    run->down = down;
    run->damping[i] = f_min(read_size(settings, "dragForce", 0.4f), 1);
    run->elasticity[i] = read_size(settings, springs->old ? "stiffiness" : "stiffness", 1);
    run->radius[i] = read_size(settings, "hitRadius", 0);
    run->gravity[i] = f_abs(power);
}

static void add_modern_spring(Springs *springs, Run *run) {
    SN_EACH (entry, vrm_list(run->spring, "joints")) {
        int joint = vrm_node(springs->vrm, sn_value_get(entry, "node"));
        int tip = vrm_node(springs->vrm, sn_value_get(entry->next, "node"));
        if (joint >= 0 && tip >= 0 && tip != joint && sn_in_subtree(springs->draft->skeleton, joint, tip))
            add_bone(springs, run, joint, tip, entry);
    }
}

/* In the file's order, which need not be the skeleton's. */
static int first_child(const Springs *springs, int joint) {
    const SinewSkeleton *skeleton = springs->draft->skeleton;
    int child = vrm_node(springs->vrm, sn_value_first(vrm_list(springs->vrm->nodes[joint], "children")));
    return child >= 0 && skeleton->parents[child] == joint ? child : sn_first_child(skeleton, joint);
}

static void add_old_spring(Springs *springs, Run *run) {
    const SinewSkeleton *skeleton = springs->draft->skeleton;
    SN_EACH (listed, vrm_list(run->spring, "bones")) {
        int root = vrm_node(springs->vrm, listed);
        for (int below = 0; root >= 0 && below < skeleton->subtree_size[root]; below++) {
            int joint = skeleton->order[skeleton->rank[root] + below];
            for (; joint >= 0 && !springs->swings[joint]; joint = first_child(springs, joint))
                add_bone(springs, run, joint, first_child(springs, joint), run->spring);
        }
    }
}

static void add_processor(Springs *springs, Value *chains, const char *name, int depth) {
    RigDraft *draft = springs->draft;
    if (!sn_value_first(chains))
        return;
    Value *processor = sn_draft_object(draft, springs->vrm->processors, NULL);
    sn_draft_text(draft, processor, "type", "spring");
    if (name)
        sn_draft_text(draft, processor, "name", name);
    sn_draft_number(draft, processor, "depth", (float)depth);
    sn_draft_text(draft, processor, "integrator", "vrm");
    sn_draft_text(draft, processor, "collide", "tip");
    sn_draft_put(draft, processor, "chains", chains);
}

void sn_vrm_add_springs(Vrm *vrm) {
    RigDraft *draft = &vrm->draft;
    const Value *modern = sn_value_get(vrm->extensions, "VRMC_springBone");
    const Value *extension =
        modern ? modern : sn_value_get(sn_value_get(vrm->extensions, "VRM"), "secondaryAnimation");
    const Value *groups = vrm_list(extension, "colliderGroups");
    Springs springs = {vrm, draft, !modern, groups ? groups->count : 0};
    springs.group_has_colliders = SN_NEW(draft->arena, bool, springs.group_count);
    springs.swings = SN_NEW(draft->arena, bool, draft->skeleton->joint_count);
    springs.carries_collider = SN_NEW(draft->arena, bool, draft->skeleton->joint_count);
    Run *run = SN_NEW(draft->arena, Run, 1);
    draft->out_of_memory |=
        !springs.group_has_colliders || !springs.swings || !springs.carries_collider || !run;
    if (draft->out_of_memory)
        return;
    springs.colliders = sn_value_new(draft->arena, VALUE_LIST);
    springs.chains[0] = sn_value_new(draft->arena, VALUE_LIST);
    springs.chains[1] = sn_value_new(draft->arena, VALUE_LIST);
    add_groups(&springs, extension);
    SN_EACH (spring, vrm_list(extension, modern ? "springs" : "boneGroups")) {
        run->spring = spring;
        (modern ? add_modern_spring : add_old_spring)(&springs, run);
        end_run(&springs, run);
    }
    if (sn_value_first(springs.colliders))
        sn_draft_put(draft, vrm->rig, "colliders", springs.colliders);
    /* Constraints have depth 0. */
    add_processor(&springs, springs.chains[0], "carriers", 1);
    add_processor(&springs, springs.chains[1], NULL, 2);
}
