/* Placing a hand by its palm and fingers, which grip and reach share. Nothing here depends on bone axes. */
#ifndef SN_PROCESSORS_HAND_H
#define SN_PROCESSORS_HAND_H

#include "processor/draw.h"
#include "processor/joint_limits.h"
#include "processors/frames.h"
#include "solve/limb.h"

#define MOST_PALM_BONES 8

typedef struct Arm {
    Limb limb;
    int joints[SN_LIMB_JOINTS];
    Matrix axes;     /* the character's */
    float length;    /* at rest, in model units */
    float side;      /* 1 for a left arm, -1 for a right one */
    Quat rest_frame; /* of the hand at rest, as hand_frame gives it */
    /* Some skeletons have no one hand, but a bone for each finger at the wrist. They turn with the tip. */
    int palm_bone_count;
    int palm_bones[MOST_PALM_BONES];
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
        {LIVE(Settings, palm_length), NUMBER(0.12f, 0, 10, "arm lengths"),                            \
         .meaning = "From the wrist to the middle of the palm."},                                     \
        {LIVE(Settings, palm_depth), NUMBER(0.04f, 0, 10, "arm lengths"),                             \
         .meaning = "From the hand's bones to the skin of the palm."},                                \
    {                                                                                                 \
        LIVE(Settings, rotation_weight), SHARE(1),                                                    \
            .meaning = "How far the hand is turned. At 0 the wrist itself goes to the goal."          \
    }

#define ARM_SCRATCH (SN_LIMB_JOINTS * sizeof(Transform) * SN_WIDEST)

/* Also makes the two of unit length and at right angles. */
static inline WQuat hand_frame(WVec3 *palm, WVec3 *fingers) {
    *palm = wv3_unit_or(*palm, wv3_splat(v3(0, -1, 0)));
    *fingers = waim_across(*fingers, *palm, wv3_perpendicular(*palm));
    return wq_from_axes(wv3_cross(*palm, *fingers), *palm, *fingers);
}

/* From the wrist to the second joint of each finger, as seen along the forearm. Returns how many. */
static inline int find_digits(const SinewSkeleton *skeleton, const Arm *arm, int tip, Vec3 along,
                              Vec3 digits[MOST_PALM_BONES]) {
    int count = 0;
    for (int i = -1; i < arm->palm_bone_count; i++) {
        int bone = i < 0 ? tip : arm->palm_bones[i];
        for (int finger = sn_first_child(skeleton, bone); finger >= 0 && count < MOST_PALM_BONES;
             finger = sn_next_sibling(skeleton, finger)) {
            int second = sn_first_child(skeleton, finger);
            if (second >= 0)
                digits[count++] = v3_sub(sn_rest_position(skeleton, second), sn_rest_position(skeleton, tip));
        }
    }
    /* The thumb, which is the least far along, goes first. */
    for (int i = 1; i < count; i++) {
        Vec3 digit = digits[i];
        if (v3_dot(v3_unit(digit), along) < v3_dot(v3_unit(digits[0]), along)) {
            digits[i] = digits[0];
            digits[0] = digit;
        }
    }
    for (int i = 0; i < count; i++)
        digits[i] = v3_reject(digits[i], along);
    return count;
}

/* Across the knuckles, towards the thumb. A hand without fingers is taken to rest with its thumb forward. */
static inline Vec3 thumb_side(const SinewSkeleton *skeleton, const Arm *arm, int tip, Vec3 along) {
    Vec3 digits[MOST_PALM_BONES], across = v3_zero(), middle = v3_zero();
    int count = find_digits(skeleton, arm, tip, along, digits);
    for (int i = 1; i < count; i++) {
        for (int other = 1; other < i; other++) {
            Vec3 gap = v3_sub(digits[i], digits[other]);
            if (v3_length(gap) > v3_length(across)) {
                across = gap;
                middle = v3_lerp(digits[i], digits[other], 0.5f);
            }
        }
    }
    if (v3_length(across) < 0.02f * arm->length)
        return arm->axes.z;
    return v3_scale(v3_unit(across), f_sign(v3_dot(across, v3_sub(digits[0], middle))));
}

static inline Quat rest_hand_frame(const SinewSkeleton *skeleton, const Arm *arm, int tip, Vec3 forearm) {
    Vec3 fingers = v3_unit_or(forearm, arm->axes.z);
    Vec3 palm = v3_scale(v3_cross(fingers, thumb_side(skeleton, arm, tip, fingers)),
                         arm->side * m_determinant(&arm->axes));
    palm = v3_length(palm) > 0.4f ? palm : v3_reject(v3_negate(arm->axes.y), fingers);
    WVec3 wide_palm = wv3_splat(palm), wide_fingers = wv3_splat(fingers);
    return wq_lane(hand_frame(&wide_palm, &wide_fingers), 0);
}

static inline bool find_palm_bones(Preparation *preparation, Arm *arm, int tip) {
    const SinewSkeleton *skeleton = preparation->skeleton;
    for (int joint = sn_first_child(skeleton, skeleton->parents[tip]); joint >= 0;
         joint = sn_next_sibling(skeleton, joint)) {
        bool at_wrist = v3_distance(sn_rest_position(skeleton, joint), sn_rest_position(skeleton, tip)) <
                        0.2f * arm->length;
        if (joint == tip || !at_wrist || skeleton->subtree_size[joint] < 2 ||
            arm->palm_bone_count == MOST_PALM_BONES)
            continue;
        arm->palm_bones[arm->palm_bone_count++] = joint;
        if (!sn_prepare_writes(preparation, joint))
            return false;
    }
    return true;
}

static inline bool prepare_arm(Preparation *preparation, Arm *arm, int root, int tip) {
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
    if (!find_palm_bones(preparation, arm, tip))
        return false;
    arm->rest_frame = rest_hand_frame(skeleton, arm, tip, v3_sub(wrist, elbow));
    preparation->scratch_size = ARM_SCRATCH;
    return sn_prepare_writes(preparation, root) && sn_prepare_writes(preparation, middle) &&
           sn_prepare_writes(preparation, tip);
}

/* From the character's axes to model space. */
SN_INLINE WVec3 arm_vector(const Arm *arm, WVec3 vector) {
    WMatrix axes = wm_splat(&arm->axes);
    return wm_vector(&axes, vector);
}

static inline WVec3 elbow_way(const Arm *arm, WVec3 given) {
    return arm_vector(arm, wv3_unit_or(given, wv3_splat(v3_unit(v3(0.5f * arm->side, -1, -0.35f)))));
}

/* Call it before the tip's new rotation is written. */
static inline void turn_palm_bones(Step *step, const Arm *arm, int tip, WQuat rotation, WideMask lanes) {
    for (int i = 0; i < arm->palm_bone_count; i++) {
        WTransform wrist = step_local(step, tip), bone = step_local(step, arm->palm_bones[i]);
        WQuat turn = wq_mul(rotation, wq_inverse(wrist.rotation));
        WVec3 moved =
            wv3_add(wrist.translation, wq_rotate(turn, wv3_sub(bone.translation, wrist.translation)));
        step_write_translation(step, arm->palm_bones[i], wv3_select(lanes, moved, bone.translation));
        step_write_rotation(step, arm->palm_bones[i],
                            wq_select(lanes, wq_unit(wq_mul(turn, bone.rotation)), bone.rotation));
    }
}

static inline void place_hand(Step *step, const Arm *arm, WHandGoal *hand) {
    const Limb *limb = &arm->limb;
    int root = arm->joints[0], tip = arm->joints[limb->count - 1];
    WQuat turn = wq_mul(hand_frame(&hand->palm, &hand->fingers), wq_splat(q_inverse(arm->rest_frame)));
    WVec3 inset = wv3_add_scaled(wv3_scale(hand->fingers, hand->palm_length), hand->palm, hand->palm_depth);
    WVec3 wrist = wv3_add_scaled(hand->position, inset, hand->rotation_weight * -arm->length);
    WVec3 shoulder = step_model(step, root)->origin;
    WVec3 span = wv3_limit(wv3_sub(wrist, shoulder), wf_splat(100 * arm->length));
    WMatrix inward = wm_inverse(step_parent_model(step, root));
    WQuat rotation = wq_mul(turn, wq_splat(m_rotation(&step->skeleton->rest_model[tip])));
    WLimbGoal goal = {
        .target = wm_point(&inward, wv3_add(shoulder, span)),
        .pole = {hand->weight >= 0.0f,
                 wm_point(&inward, wv3_add_scaled(shoulder, hand->elbow, wf_splat(arm->length))), wv3_zero()},
        .rotation = waim_rotation_within(&inward, rotation),
        .weight = wf_select(wv3_dot(inward.x, inward.x) > 0.0f, hand->weight, wf_splat(0)),
        .rotation_weight = hand->rotation_weight};
    WTransform *joints = step->scratch;
    for (int j = 0; j < limb->count; j++)
        joints[j] = step_local(step, arm->joints[j]);
    WIDE(sn_limb_solve)(limb, joints, &goal);
    step_write_rotation(step, root, joints[0].rotation);
    step_write_rotation(step, arm->joints[limb->middle], joints[limb->middle].rotation);
    turn_palm_bones(step, arm, tip, joints[limb->count - 1].rotation, goal.weight > 0.0f);
    step_write_rotation(step, tip, joints[limb->count - 1].rotation);
    step_report_miss(step, wf_select(hand->weight > 0.0f, wv3_distance(step_model(step, tip)->origin, wrist),
                                     wf_splat(0)));
}

static inline void draw_arm(const Drawing *drawing, const Arm *arm) {
    Vec3 elbow = drawing->model[arm->joints[arm->limb.middle]].origin;
    sn_draw_line(drawing, drawing->model[arm->joints[0]].origin, elbow, SINEW_LINE_BONE);
    sn_draw_line(drawing, elbow, drawing->model[arm->joints[arm->limb.count - 1]].origin, SINEW_LINE_BONE);
}

#endif
