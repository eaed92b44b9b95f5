/* Placing a hand by its palm and fingers, which grip and reach share. Nothing here depends on bone axes. */
#ifndef SN_PROCESSORS_HAND_H
#define SN_PROCESSORS_HAND_H

#include "body/hand.h"
#include "processor/draw.h"
#include "processor/frames.h"
#include "processor/joint_limits.h"
#include "solve/limb.h"

typedef struct Arm {
    Limb limb;
    int joints[SN_LIMB_JOINTS];
    Matrix axes;  /* the character's */
    float length; /* at rest, in model units */
    float side;   /* 1 for a left arm, -1 for a right one */
    Hand hand;
} Arm;

/* In model space. */
typedef struct WHandGoal {
    WVec3 position; /* of the middle of the palm */
    WVec3 palm, fingers, elbow;
    Wide palm_length, palm_depth; /* from the wrist to there, in arm lengths */
    Wide weight, rotation_weight;
} WHandGoal;

#define ARM_ROWS(Setup)                                                                           \
    {SETUP(Setup, root), .type = SETTING_JOINT, .required = true, .meaning = "The upper arm."}, { \
        SETUP(Setup, tip), .type = SETTING_JOINT, .required = true, .meaning = "The hand."        \
    }

#define HAND_ROWS(Settings)                                                                           \
    {LIVE(Settings, elbow), VECTOR(0, 0, 0, NULL),                                                    \
     .meaning = "The way that the elbow points, as left, up and forward; down and out when absent."}, \
        {LIVE(Settings, palm_length), NUMBER(SN_PALM_LENGTH, 0, 10, "arm lengths"),                   \
         .meaning = "From the wrist to the middle of the palm."},                                     \
        {LIVE(Settings, palm_depth), NUMBER(SN_PALM_DEPTH, 0, 10, "arm lengths"),                     \
         .meaning = "From the hand's bones to the skin of the palm."},                                \
    {                                                                                                 \
        LIVE(Settings, rotation_weight), SHARE(1),                                                    \
            .meaning = "How far the hand is turned. At 0 the wrist itself goes to the goal."          \
    }

#define ARM_SCRATCH (SN_LIMB_JOINTS * sizeof(Transform) * SN_WIDEST)

static inline bool prepare_arm(Preparation *preparation, Arm *arm, int root, int tip, float thickness) {
    const SinewSkeleton *skeleton = preparation->skeleton;
    const SinewRig *rig = preparation->rig;
    Limb *limb = &arm->limb;
    JointLabel labels[2];
    if (!sn_prepare_expect_below(preparation, "tip", root, tip))
        return false;
    limb->count = list_run(skeleton, root, tip, arm->joints, SN_LIMB_JOINTS);
    if (limb->count < 3 || limb->count > SN_LIMB_JOINTS)
        return sn_prepare_fail(
            preparation, "tip",
            "from \"%s\" to \"%s\" there are %d joints, and an arm has 3 to %d; choose another root or tip",
            sn_joint_label(skeleton, root, &labels[0]), sn_joint_label(skeleton, tip, &labels[1]),
            limb->count, SN_LIMB_JOINTS);
    Transform rest[SN_LIMB_JOINTS];
    for (int j = 0; j < limb->count; j++)
        rest[j] = skeleton->rest[arm->joints[j]];
    limb->middle = sn_limb_find_middle(rest, limb->count);
    int middle = arm->joints[limb->middle];
    limb->root_limit = sn_rig_limit(rig, root);
    limb->middle_limit = sn_rig_limit(rig, middle);
    limb->tip_limit = sn_rig_limit(rig, tip);
    arm->axes = character_axes(rig);
    sn_limb_find_hinge(limb, rest,
                       rest_direction_in(skeleton, skeleton->parents[root], v3_negate(arm->axes.z)), false);
    Vec3 shoulder = sn_rest_position(skeleton, root), elbow = sn_rest_position(skeleton, middle),
         wrist = sn_rest_position(skeleton, tip);
    Vec3 centre = rig->anatomy.spine.count > 0 ? sn_rest_position(skeleton, rig->anatomy.spine.joints[0])
                                               : sn_rest_parent(skeleton, root).origin;
    arm->length = v3_distance(shoulder, elbow) + v3_distance(elbow, wrist);
    arm->side = f_sign(v3_dot(v3_sub(elbow, centre), arm->axes.x));
    preparation->scratch_size = ARM_SCRATCH;
    return sn_prepare_writes(preparation, root) && sn_prepare_writes(preparation, middle) &&
           sn_hand_prepare(preparation, &arm->hand,
                           &(HandDef){middle, tip, arm->length, arm->side, thickness});
}

/* From the character's axes to model space. */
SN_INLINE WVec3 arm_vector(const Arm *arm, WVec3 vector) {
    WMatrix axes = wm_splat(&arm->axes);
    return wm_vector(&axes, vector);
}

static inline WVec3 elbow_way(const Arm *arm, WVec3 given) {
    return arm_vector(arm, wv3_unit_or(given, wv3_splat(v3_unit(v3(0.5f * arm->side, -1, -0.35f)))));
}

static inline void solve_arm(Tick *tick, const Arm *arm, const WHandGoal *hand, WVec3 wrist, WQuat rotation) {
    const Limb *limb = &arm->limb;
    int root = arm->joints[0], tip = arm->hand.joint;
    WVec3 shoulder = tick_model(tick, root)->origin;
    WVec3 span = wv3_limit(wv3_sub(wrist, shoulder), wf_splat(100 * arm->length));
    WMatrix inward = wm_inverse(tick_parent_model(tick, root));
    WLimbGoal goal = {
        .target = wm_point(&inward, wv3_add(shoulder, span)),
        .pole = {hand->weight >= 0.0f,
                 wm_point(&inward, wv3_add_scaled(shoulder, hand->elbow, wf_splat(arm->length))), wv3_zero()},
        .rotation = waim_rotation_within(&inward, rotation),
        .weight = wf_select(wv3_dot(inward.x, inward.x) > 0.0f, hand->weight, wf_splat(0)),
        .rotation_weight = hand->rotation_weight};
    WTransform *joints = tick->scratch;
    for (int j = 0; j < limb->count; j++)
        joints[j] = tick_local(tick, arm->joints[j]);
    WIDE(sn_limb_solve)(limb, joints, &goal);
    tick_write_rotation(tick, root, joints[0].rotation);
    tick_write_rotation(tick, arm->joints[limb->middle], joints[limb->middle].rotation);
    WIDE(sn_hand_carry_palm)(tick, &arm->hand, joints[limb->count - 1].rotation, goal.weight > 0.0f);
    tick_write_rotation(tick, tip, joints[limb->count - 1].rotation);
}

static inline void place_hand(Tick *tick, const Arm *arm, WHandGoal *hand) {
    WQuat turn = wq_mul(hand_frame(&hand->palm, &hand->fingers), wq_splat(q_inverse(arm->hand.rest_frame)));
    WVec3 inset = wv3_add_scaled(wv3_scale(hand->fingers, hand->palm_length), hand->palm, hand->palm_depth);
    WVec3 wrist = wv3_add_scaled(hand->position, inset, hand->rotation_weight * -arm->length);
    WQuat rotation = wq_mul(turn, wq_splat(m_rotation(&tick->skeleton->rest_model[arm->hand.joint])));
    if (!tick->measuring)
        solve_arm(tick, arm, hand, wrist, rotation);
    const WMatrix *placed = tick_model(tick, arm->hand.joint);
    tick_report_miss(tick, wf_select(hand->weight > 0.0f, wv3_distance(placed->origin, wrist), wf_splat(0)));
    tick_report_turn_miss(tick, wf_select(hand->weight * hand->rotation_weight > 0.0f,
                                          wq_angle_between(wm_rotation(placed), rotation), wf_splat(0)));
}

static inline void draw_arm(const Drawing *drawing, const Arm *arm) {
    Vec3 elbow = drawing->model[arm->joints[arm->limb.middle]].origin;
    sn_draw_line(drawing, drawing->model[arm->joints[0]].origin, elbow, SINEW_LINE_BONE);
    sn_draw_line(drawing, elbow, drawing->model[arm->joints[arm->limb.count - 1]].origin, SINEW_LINE_BONE);
}

#endif
