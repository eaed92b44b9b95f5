#include "spring/row.h"

#include "spring/constrain.h"

/* In place of the tip of a bone that was scaled away or not finite: it starts afresh when it is back. */
#define FORGOTTEN 1e30f

typedef struct WBoneState {
    WVec3 tip, motion;
    WQuat memory;
} WBoneState;

/* Constants in each copy of solve_row, so that a copy holds only its own work. */
typedef struct RowKind {
    bool one_character, vrm;
    bool plain; /* constrain_vrm does all that is needed */
} RowKind;

/* The same records, but unknown to the compiler, which would else hold all their pointers in registers from a
 * gather to the scatter. */
SN_INLINE void *const *afresh(void *const *records) {
#if defined(__GNUC__) && SN_WIDTH > 1
    __asm__ volatile("" : "+r"(records));
#endif
    return records;
}

/* A joint as the pose has it, in its parent's space. */
typedef struct Joint {
    WTransform local; /* its rotation is the one that the spring pulls towards */
    WQuat incoming;
    WVec3 tip;  /* in its own space */
    WVec3 span; /* from it to its tip */
} Joint;

SN_INLINE Joint read_joint(const Bundle *bundle, RowKind kind, const Row *row, const WBoneShape *shape,
                           WQuat memory) {
    Joint joint;
    WIDE_GATHER(row->transforms.records, row->transforms.offset, &joint.local);
    joint.incoming = joint.local.rotation;
    joint.tip = shape->tip;
    if (!kind.vrm && row->tips.records) {
        Wide four[4];
        wf_gather4(row->tips.records, row->tips.offset, four);
        joint.tip = wv3(four[0], four[1], four[2]);
    }
    WideMask early = bundle->pass.to < 1.0f;
    if (kind.vrm)
        joint.local.rotation = wq_select(shape->inverse_length > 0.0f, shape->rest, joint.incoming);
    else if (wf_any(early))
        joint.local.rotation =
            wq_select(early, wq_nlerp(memory, joint.incoming, bundle->pass.to), joint.incoming);
    joint.span = wq_rotate(joint.local.rotation, wv3_mul(joint.local.scale, joint.tip));
    return joint;
}

SN_INLINE WBone place_bone(const Bundle *bundle, RowKind kind, const Joint *joint, const WBoneShape *shape,
                           const WBoneState *state) {
    WBone bone;
    bone.restarts = (bundle->pass.restarts > 0.0f) | (state->tip.x == FORGOTTEN);
    bone.head = wm_point(&bundle->parent, joint->local.translation);
    bone.goal = wm_vector(&bundle->parent, joint->span);
    bone.length = wv3_length(bone.goal);
    bone.scale = bone.length * shape->inverse_length;
    bone.moves = (bone.scale > 1e-6f) & (bone.scale < 1e15f) & (bundle->pass.runs > 0.0f);
    bone.radius = bundle->feel.radius * shape->radius * bone.scale;
    bone.head_radius = bundle->feel.root_radius * shape->head_radius * bone.scale;
    bone.half_cone = wf_select(bundle->feel.angle_limit < 360.0f,
                               bundle->feel.angle_limit * shape->angle_limit * (SN_RADIANS / 2), wf_splat(4));
    bone.hinge = wv3_zero();
    if (!kind.plain && bundle->setup->hinged)
        bone.hinge = wv3_unit(wm_vector(&bundle->parent, wq_rotate(joint->local.rotation, shape->hinge)));
    if (kind.vrm) {
        /* three-vrm measures to where the child was before the bones above it moved in this step. */
        Wide measured = wv3_distance(wm_point(&bundle->anchor, wq_vector(state->memory)), bone.head);
        bone.length = wf_select((shape->remeasure > 0.0f) & wf_not(bone.restarts) & (measured > 0.0f),
                                measured, bone.length);
    }
    return bone;
}

/* How far the tip goes in a whole step, by boneDynamicsNode's equations. */
SN_INLINE WVec3 step_bone(const Bundle *bundle, const WBone *bone, const WBoneShape *shape, WVec3 tip,
                          WVec3 coast) {
    const SpringSetup *setup = bundle->setup;
    const WFeel *feel = &bundle->feel;
    float squared_step = 1 / (setup->rate * setup->rate);
    Wide give = squared_step / wf_max(feel->mass * shape->mass, wf_splat(0.001f));
    WVec3 stretch = wv3_sub(wv3_add(bone->head, bone->goal), wv3_add(tip, coast));
    Wide pull = feel->elasticity * shape->elasticity * give;
    if (setup->elastic_function > 0) {
        Wide growth = wv3_length(stretch) / (setup->elastic_length * bone->scale) + 1.0f;
        pull = pull * (setup->elastic_function > 1 ? growth * growth : growth);
    }
    WVec3 move = wv3_add_scaled(coast, stretch, wf_min(pull, wf_splat(1)));
    move = wv3_add_scaled(move, feel->gravity, shape->gravity * squared_step);
    move = wv3_add_scaled(move, bundle->pass.force, give);
    return wv3_scale(move, 1.0f - wf_min(feel->stiffness * shape->stiffness, wf_splat(1)));
}

/* The same by VRM's, in which forces are speeds. */
SN_INLINE WVec3 step_vrm(const Bundle *bundle, const WBone *bone, const WBoneShape *shape, WVec3 coast) {
    const WFeel *feel = &bundle->feel;
    Wide pull = feel->elasticity * shape->elasticity * shape->inverse_length / bone->scale;
    WVec3 speed =
        wv3_add_scaled(wv3_add_scaled(bundle->pass.force, feel->gravity, shape->gravity), bone->goal, pull);
    return wv3_add_scaled(coast, speed, wf_splat(1 / bundle->setup->rate));
}

/* The local rotation that points the bone at its tip, with the pose's own twist. It is found in the parent's
 * space, so that scale and mirrors above do no harm. */
SN_INLINE WQuat aim(const WMatrix *parent, const Joint *joint, const WBone *bone) {
    WVec3 span = wv3_sub(bone->tip, bone->head), yz = wv3_cross(parent->y, parent->z);
    WVec3 wanted = wv3(wv3_dot(yz, span), wv3_dot(wv3_cross(parent->z, parent->x), span),
                       wv3_dot(wv3_cross(parent->x, parent->y), span));
    wanted = wv3_scale(wanted, 1.0f / wv3_dot(parent->x, yz));
    Wide lengths = wf_sqrt(wv3_dot(joint->span, joint->span) * wv3_dot(wanted, wanted));
    WQuat turn = wq_make(wv3_cross(joint->span, wanted), lengths + wv3_dot(joint->span, wanted));
    WideMask delicate =
        bone->moves & wf_not((turn.w > 1e-3f * lengths) & (lengths > 1e-12f) & (lengths < 1e18f));
    if (wf_any(delicate))
        turn = wq_select(delicate, wq_arc(wv3_unit(joint->span), wv3_unit(wanted)), turn);
    turn = wq_mul(turn, joint->local.rotation);
    Wide squared = wq_dot(turn, turn);
    return wq_select(bone->moves & (squared > SN_TINY), wq_scale(turn, 1.0f / wf_sqrt(squared)),
                     joint->local.rotation);
}

SN_INLINE WQuat limit_joint(const Bundle *bundle, const Joint *joint, WBone *bone, WQuat rotation) {
    WQuat pulled_to = joint->local.rotation;
    WideMask limited = WIDE(sn_spring_joint_limits)(bundle, &pulled_to, &rotation);
    WVec3 span = wm_vector(&bundle->parent, wq_rotate(rotation, wv3_mul(joint->local.scale, joint->tip)));
    bone->tip = wv3_select(limited, bone_fitted(bone, wv3_add(bone->head, span)), bone->tip);
    return wq_select(bone->moves, rotation, pulled_to);
}

SN_INLINE void write_rotation(const Bundle *bundle, const Row *row, const Joint *joint, WideMask moves) {
    Wide weight = bundle->pass.weight;
    WideMask writes = moves & (weight > 0.0f), partial = writes & (weight < 1.0f);
    if (!wf_any(writes))
        return;
    WQuat rotation = wq_select(writes, joint->local.rotation, joint->incoming);
    if (wf_any(partial))
        rotation = wq_select(partial, wq_slerp(joint->incoming, rotation, weight), rotation);
    WIDE_SCATTER(afresh(row->transforms.records), row->transforms.offset + offsetof(Transform, rotation),
                 &rotation);
}

/* Rounds to a step far below sight, so that a swing that dies away never reaches the slow denormals. */
SN_INLINE WVec3 coarsen(WVec3 a, Wide length) {
    Wide bias = length * (1.0f / 1024);
    return wv3((a.x + bias) - bias, (a.y + bias) - bias, (a.z + bias) - bias);
}

SN_INLINE void keep_state(const Bundle *bundle, RowKind kind, const Row *row, const Joint *joint,
                          const WBone *bone, WBoneState state, WVec3 start, WVec3 motion) {
    const WPass *pass = &bundle->pass;
    WideMask carried = pass->keeps_carry > 0.0f;
    WideMask stepped = (pass->keeps_step > 0.0f) | (carried & (bone->restarts | wf_not(bone->moves)));
    WVec3 tip = wv3_select(bone->moves, coarsen(bone->tip, bone->length), wv3_splat(v3(FORGOTTEN, 0, 0)));
    WVec3 moved = wv3_sub(tip, start);
    moved =
        wv3_select(bone->moves & wf_not(bone->restarts) & (wv3_dot(moved, moved) < 1e30f), moved, wv3_zero());
    if (wf_any(wf_not(stepped))) {
        tip = wv3_select(stepped, tip, wv3_select(carried, start, state.tip));
        moved = wv3_select(stepped, moved, wv3_select(carried, motion, state.motion));
    }
    WQuat memory = joint->incoming;
    if (kind.vrm)
        memory = wq_make(wm_point(&bundle->to_anchor, wm_point(&bundle->parent, joint->tip)), wf_splat(0));
    WideMask remembers = kind.vrm ? stepped : carried & (pass->to == 1.0f);
    state = (WBoneState){tip, moved, wq_select(remembers, memory, state.memory)};
    WIDE_SCATTER(afresh(row->states.records), row->states.offset, &state);
}

SN_INLINE void solve_row(Bundle *bundle, RowKind kind, const Row *row) {
    const WPass *pass = &bundle->pass;
    WBoneShape shape;
    WBoneState state;
    SPREAD((void *const *)bundle->bones, offsetof(SpringBone, shape), !kind.one_character, &shape);
    WIDE_GATHER(row->states.records, row->states.offset, &state);
    Joint joint = read_joint(bundle, kind, row, &shape, state.memory);
    WBone bone = place_bone(bundle, kind, &joint, &shape, &state);

    WVec3 start = wm_point(bundle->carry_tip, state.tip),
          motion = wm_vector(bundle->carry_motion, state.motion);
    WVec3 coast = wv3_lerp(motion, pass->wind, wf_min(bundle->feel.damping * shape.damping, wf_splat(1)));
    WVec3 move =
        kind.vrm ? step_vrm(bundle, &bone, &shape, coast) : step_bone(bundle, &bone, &shape, start, coast);
    WideMask restarts = bone.restarts;
    bone.tip =
        wv3_select(restarts, wv3_add(bone.head, bone.goal), wv3_add_scaled(start, move, pass->fraction));

    /* A start leaves the colliders at once, to take no kick from them later. VRM's own start does not. */
    WideMask collides = bone.moves & (kind.vrm ? pass->fraction > 0.0f : restarts | (pass->fraction > 0.0f));
    if (kind.plain) {
        constrain_vrm(bundle, &bone, collides);
    } else {
        WBone held = bone;
        held.last_tip = wv3_select(restarts, bone.tip, wm_point(&bundle->carry_uncentered, state.tip));
        held.coasting = wv3_add_scaled(start, motion, pass->fraction);
        WIDE(sn_spring_constrain)(bundle, &held, collides);
        bone.tip = held.tip;
        bundle->head_motion =
            wv3_select(bone.moves & wf_not(restarts), wv3_sub(held.tip, held.last_tip), bundle->head_motion);
    }

    WQuat rotation = aim(&bundle->parent, &joint, &bone);
    joint.local.rotation = !kind.plain && bundle->setup->has_joint_limits
                               ? limit_joint(bundle, &joint, &bone, rotation)
                               : rotation;
    write_rotation(bundle, row, &joint, bone.moves);
    WMatrix local = wm_from_transform(&joint.local);
    bundle->parent = wm_mul(&bundle->parent, &local);
    keep_state(bundle, kind, row, &joint, &bone, state, start, motion);
}

void WIDE(sn_spring_row)(Bundle *bundle, const Row *row) {
    if (!only_vrm_constraints(bundle))
        solve_row(bundle, (RowKind){bundle->one_character, bundle->vrm, false}, row);
    else if (bundle->one_character)
        solve_row(bundle, (RowKind){true, true, true}, row);
    else
        solve_row(bundle, (RowKind){false, true, true}, row);
}
