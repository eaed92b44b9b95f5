#include "body/hand.h"

#include "processor/frames.h"

#define MOST_PHALANGES 32
#define FINGER_HALF_WIDTH 0.015f /* arm lengths, from a finger's bones to its skin */
#define KNUCKLE_START 0.3f       /* a joint nearer the wrist than this share of its digit lies in the palm */
#define MOST_CURL (90 * SN_RADIANS)
#define THUMB_CURL 0.4f /* of a finger's: it lies along a handle more than it wraps it */

/* From the wrist to the second joint of each finger, as seen along the forearm. Returns how many. */
static int find_digits(const SinewSkeleton *skeleton, const Hand *hand, Vec3 along,
                       Vec3 digits[SN_MOST_PALM_BONES]) {
    int count = 0, tip = hand->joint;
    for (int i = -1; i < hand->palm_bone_count; i++) {
        int bone = i < 0 ? tip : hand->palm_bones[i];
        for (int finger = sn_first_child(skeleton, bone); finger >= 0 && count < SN_MOST_PALM_BONES;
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
static Vec3 thumb_side(const SinewSkeleton *skeleton, const Hand *hand, Vec3 along, float arm_length,
                       Vec3 forward) {
    Vec3 digits[SN_MOST_PALM_BONES], across = v3_zero(), middle = v3_zero();
    int count = find_digits(skeleton, hand, along, digits);
    for (int i = 1; i < count; i++) {
        for (int other = 1; other < i; other++) {
            Vec3 gap = v3_sub(digits[i], digits[other]);
            if (v3_length(gap) > v3_length(across)) {
                across = gap;
                middle = v3_lerp(digits[i], digits[other], 0.5f);
            }
        }
    }
    if (v3_length(across) < 0.02f * arm_length)
        return forward;
    return v3_scale(v3_unit(across), f_sign(v3_dot(across, v3_sub(digits[0], middle))));
}

static bool find_palm_bones(Preparation *preparation, Hand *hand, float arm_length) {
    const SinewSkeleton *skeleton = preparation->skeleton;
    Vec3 wrist = sn_rest_position(skeleton, hand->joint);
    for (int joint = sn_first_child(skeleton, skeleton->parents[hand->joint]); joint >= 0;
         joint = sn_next_sibling(skeleton, joint)) {
        bool at_wrist = v3_distance(sn_rest_position(skeleton, joint), wrist) < 0.2f * arm_length;
        if (joint == hand->joint || !at_wrist || skeleton->subtree_size[joint] < 2 ||
            hand->palm_bone_count == SN_MOST_PALM_BONES)
            continue;
        hand->palm_bones[hand->palm_bone_count++] = joint;
        if (!sn_prepare_writes(preparation, joint))
            return false;
    }
    return true;
}

/* The hand at rest, in model space, and the circle that the bones of its fingers are to lie round. */
typedef struct Grasp {
    Vec3 wrist, fingers, palm, thumb;
    float radius;
} Grasp;

static Vec3 bone_to(const SinewSkeleton *skeleton, int joint) {
    return v3_sub(sn_rest_position(skeleton, joint), sn_rest_position(skeleton, skeleton->parents[joint]));
}

/* Closes a run of joints that does not fork, from `first` down to `last`. */
static bool add_digit(Preparation *preparation, Hand *hand, const Grasp *grasp, int first, int last) {
    const SinewSkeleton *skeleton = preparation->skeleton;
    Vec3 whole = v3_sub(sn_rest_position(skeleton, last), grasp->wrist);
    Vec3 start = v3_sub(sn_rest_position(skeleton, sn_first_child(skeleton, first)), grasp->wrist);
    /* Of the digits, only a thumb sets off at more than 25 degrees to that side. */
    bool thumb = v3_dot(v3_unit(start), grasp->thumb) > 0.42f;
    Vec3 before = thumb ? v3_unit(start) : grasp->fingers;
    Vec3 axis = v3_unit(v3_cross(before, thumb ? v3_sub(grasp->palm, grasp->thumb) : grasp->palm));
    for (int joint = first; joint >= 0 && hand->phalanx_count < MOST_PHALANGES;) {
        int next = sn_first_child(skeleton, joint);
        Vec3 bone = bone_to(skeleton, next >= 0 ? next : joint);
        float out = v3_distance(sn_rest_position(skeleton, joint), grasp->wrist);
        if (out > KNUCKLE_START * v3_length(whole) && skeleton->skinned[joint] == skeleton->skinned[first]) {
            /* Bones that touch a circle meet at this angle. */
            float curl = f_min(2 * f_atan2(v3_length(bone), 2 * grasp->radius), MOST_CURL);
            float turn = (thumb ? THUMB_CURL : 1) * curl - v3_angle_about(before, bone, axis);
            float mirror = f_sign(m_determinant(&skeleton->rest_model[joint]));
            Quat bend = q_about(rest_direction_in(skeleton, joint, axis), turn * mirror);
            hand->phalanges[hand->phalanx_count++] =
                (Phalanx){joint, q_mul(skeleton->rest[joint].rotation, bend)};
            if (!sn_prepare_writes(preparation, joint))
                return false;
            before = bone;
        } else if (thumb) {
            before = bone;
        }
        joint = next;
    }
    return true;
}

/* A digit is a run of two joints or more that ends in a leaf. A socket has no joint of the skin below it. */
static bool add_digits(Preparation *preparation, Hand *hand, const Grasp *grasp, int top) {
    const SinewSkeleton *skeleton = preparation->skeleton;
    for (int i = top == hand->joint; i < skeleton->subtree_size[top]; i++) {
        int rank = skeleton->rank[top] + i, first = skeleton->order[rank],
            size = skeleton->subtree_size[first];
        bool digit = size > 1 && skeleton->skinned[first] == skeleton->skinned[hand->joint] &&
                     skeleton->skinned[skeleton->order[rank + 1]] == skeleton->skinned[first];
        for (int k = 1; k < size && digit; k++)
            digit = skeleton->subtree_size[skeleton->order[rank + k]] == size - k;
        if (digit && !add_digit(preparation, hand, grasp, first, skeleton->order[rank + size - 1]))
            return false;
        i += digit ? size - 1 : 0;
    }
    return true;
}

bool sn_hand_prepare(Preparation *preparation, Hand *hand, const HandDef *def) {
    const SinewSkeleton *skeleton = preparation->skeleton;
    Matrix axes = character_axes(preparation->rig);
    hand->joint = def->joint;
    if (!sn_prepare_writes(preparation, def->joint) || !find_palm_bones(preparation, hand, def->arm_length))
        return false;
    Grasp grasp = {sn_rest_position(skeleton, def->joint)};
    grasp.fingers = v3_unit_or(v3_sub(grasp.wrist, sn_rest_position(skeleton, def->elbow)), axes.z);
    grasp.thumb = thumb_side(skeleton, hand, grasp.fingers, def->arm_length, axes.z);
    grasp.palm = v3_scale(v3_cross(grasp.fingers, grasp.thumb), def->side * m_determinant(&axes));
    if (!(v3_length(grasp.palm) > 0.4f))
        grasp.palm = v3_reject(v3_negate(axes.y), grasp.fingers);
    grasp.palm = v3_unit_or(grasp.palm, v3_perpendicular(grasp.fingers));
    hand->rest_frame = q_from_axes(v3_cross(grasp.palm, grasp.fingers), grasp.palm, grasp.fingers);
    if (def->thickness == 0)
        return true;
    grasp.radius = (def->thickness / 2 + FINGER_HALF_WIDTH) * def->arm_length;
    hand->phalanges = SN_NEW(preparation->arena, Phalanx, MOST_PHALANGES);
    bool done = hand->phalanges || sn_fail_memory(preparation->error);
    for (int i = -1; i < hand->palm_bone_count && done; i++)
        done = add_digits(preparation, hand, &grasp, i < 0 ? hand->joint : hand->palm_bones[i]);
    return done;
}
