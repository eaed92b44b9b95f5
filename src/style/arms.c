/* Brings arms and wings down from the pose that they were modelled in. */
#include "style/drives.h"

/* Leg lengths. */
#define ARM_THICKNESS 0.06f
#define LOWEST_HAND 0.5f
/* Radians. */
#define LEAST_ARM_SPLAY 0.14f
#define FULL_ELBOW 1.5f
#define CARRYING_BEND 0.45f /* which keeps a long blade off the ground */
#define FINGER_CURL 0.35f
#define WING_LEAN 0.7f
#define MOST_ARM_SPLAY 0.7f
#define WING_ROLL 1.1f /* of one that is laid back whole */
/* Shares of the arm's length: the skin that a hanging forearm must clear lies this far below the shoulder,
 * within that distance of it, and that near fore and aft. */
#define BESIDE_BELOW 0.45f
#define BESIDE_WITHIN 1.1f
#define BESIDE_DEPTH 0.25f
#define NOT_OF_ARM 0.05f    /* of a vertex's weight */
#define SHOULDER_SHARE 0.6f /* of holding a long arm up; the elbow does the rest */
#define HELD_AHEAD_SWING 0.3f
#define CURL_BY_ELBOW 0.45f
#define FINGER_GATHERING 0.6f /* of the way to the line of the arm */
#define MOST_FINGER_JOINTS 4
#define FEWEST_HAND_JOINTS 7 /* of one that has fingers */
/* Cosines. */
#define COS_ALONG_ARM 0.85f
#define COS_HELD_AHEAD 0.5f
#define COS_SPREAD_WING 0.7f
/* A folded wing's elbow and wrist, in shares of its span, and the ways that its three parts then point. */
#define WING_ELBOW 0.2f
#define WING_WRIST 0.4f
static const Vec3 folded_wing[] = {{0.3f, 0.25f, -1}, {0.25f, 0.2f, 1}, {0, -0.02f, -1}};
static const Vec3 laid_back_wing = {0.2f, 0.12f, -1};

/* The angle from straight down at which an arm of `length` clears the trunk and thighs. */
static float arm_splay(const Rigging *rigging, int top, float length) {
    const SinewSkeleton *skeleton = rigging->preparation->skeleton;
    Vec3 shoulder = joint_position(rigging, top);
    float splay = LEAST_ARM_SPLAY;
    for (const SinewSkinVertex *vertex = skeleton->vertices;
         vertex < skeleton->vertices + skeleton->vertex_count; vertex++) {
        Vec3 offset = v3_sub(sn_to_character(&rigging->physique->space, vertex->position), shoulder);
        bool beside = -offset.y > BESIDE_BELOW * length && v3_length(offset) < BESIDE_WITHIN * length &&
                      f_abs(offset.z) < BESIDE_DEPTH * length;
        if (beside && sn_subtree_weight(skeleton, vertex, top) < NOT_OF_ARM)
            splay = f_max(splay, f_atan2(offset.x * f_sign(shoulder.x) + ARM_THICKNESS, -offset.y));
    }
    return f_min(splay, MOST_ARM_SPLAY);
}

/* How far the skin of an arm, and what it holds, reaches from the shoulder: along the arm, and forward. */
static void measure_arm(const Rigging *rigging, int top, Vec3 along, float *length, float *ahead) {
    const SinewSkeleton *skeleton = rigging->preparation->skeleton;
    Vec3 shoulder = joint_position(rigging, top);
    for (int i = 0; i < skeleton->vertex_count; i++) {
        if (!sn_in_subtree(skeleton, top, skeleton->vertices[i].joints[0]))
            continue;
        Vec3 offset =
            v3_sub(sn_to_character(&rigging->physique->space, skeleton->vertices[i].position), shoulder);
        *length = f_max(*length, v3_dot(offset, along));
        *ahead = f_max(*ahead, offset.z);
    }
}

/* Fingers that are spread flat, palm down, draw together and close a little, and close further as the elbow
 * bends for a run. The thumb is the one that points ahead. */
static void relax_fingers(Rigging *rigging, int hand, Vec3 along, Channel elbow) {
    const SinewSkeleton *skeleton = rigging->preparation->skeleton;
    for (int i = 1; i < skeleton->subtree_size[hand]; i++) {
        int joint = skeleton->order[skeleton->rank[hand] + i], child = sn_first_child(skeleton, joint);
        if (child < 0 || skeleton->subtree_size[hand] < FEWEST_HAND_JOINTS ||
            sn_next_sibling(skeleton, child) >= 0)
            continue;
        Vec3 bone = v3_unit(v3_sub(joint_position(rigging, child), joint_position(rigging, joint)));
        Vec3 inward = v3_cross(AXIS_UP, bone);
        bool finger = v3_dot(bone, along) > COS_ALONG_ARM;
        /* A bone of the palm has a finger's three and its tip below it. */
        if (finger && skeleton->subtree_size[joint] <= MOST_FINGER_JOINTS) {
            sn_drive(rigging, joint, CHANNEL_ARMS_DOWN, v3_scale(inward, FINGER_CURL), true);
            sn_drive(rigging, joint, elbow, v3_scale(inward, CURL_BY_ELBOW), false);
        }
        if (skeleton->parents[joint] == hand)
            sn_drive(rigging, joint, CHANNEL_ARMS_DOWN,
                     v3_scale(AXIS_UP, FINGER_GATHERING * v3_dot(v3_cross(bone, along), AXIS_UP)), !finger);
    }
}

static void raise_and_spread(Rigging *rigging, int top, float freedom) {
    sn_drive(rigging, top, CHANNEL_ARM_SPREAD, v3(0, 0, f_sign(joint_position(rigging, top).x) * freedom),
             true);
    sn_drive(rigging, top, CHANNEL_ARM_RAISE, v3(-freedom, 0, 0), false);
}

void sn_rig_authored_arm(Rigging *rigging, const JointChain *arm) {
    raise_and_spread(rigging, arm->joints[0], 1);
}

void sn_rig_arm(Rigging *rigging, const JointChain *arm) {
    int top = arm->joints[0];
    Vec3 shoulder = joint_position(rigging, top), line = v3_sub(sn_chain_end(rigging, arm), shoulder),
         along = v3_unit(line);
    float length = v3_length(line), ahead = 0;
    measure_arm(rigging, top, along, &length, &ahead);
    /* Arms that would drag on the ground are held out, and bent. */
    float held_up = f_acos(f_saturate((shoulder.y - LOWEST_HAND) / f_max(length, 0.01f)));
    float side = f_sign(shoulder.x), splay = f_max(arm_splay(rigging, top, v3_length(line)),
                                                   f_min((arm->count > 1 ? SHOULDER_SHARE : 1) * held_up, 1));
    Vec3 hanging = v3(side * f_sin(splay), -f_cos(splay), 0);
    bool held_out = along.x * side > f_abs(along.z) && along.y > hanging.y;
    Quat lower = held_out ? q_arc(along, hanging) : q_identity();
    sn_yield_to_clip(rigging, top);
    sn_drive(rigging, top, CHANNEL_ARMS_DOWN, q_to_turn(lower), true);
    float freedom =
        along.z > COS_HELD_AHEAD ? HELD_AHEAD_SWING : 1 / f_max(f_max(f_sqrt(length), 2 * ahead), 1);
    raise_and_spread(rigging, top, freedom);
    sn_drive(rigging, top, CHANNEL_ARM_SWING, v3(side * freedom, 0, 0), false);
    sn_lift_if_low(rigging, arm, lower, 0, 1);
    if (arm->count < 2 || along.z > COS_HELD_AHEAD)
        return;
    Vec3 bend = v3_unit(v3_cross(along, AXIS_FORWARD));
    /* A bent elbow would bring what the hand carries across the face, as it would a hand that is held up
     * already. */
    float held = held_out && ahead < 0.5f * length ? f_min(held_up, 1) : 0;
    sn_drive(rigging, arm->joints[1], side > 0 ? CHANNEL_ELBOW_PLUS : CHANNEL_ELBOW_MINUS,
             v3_scale(bend, (1 - held / FULL_ELBOW) / f_max(2 * ahead, 1)), true);
    sn_drive(rigging, arm->joints[1], CHANNEL_ARMS_DOWN,
             v3_scale(bend, held + CARRYING_BEND * (1 - 1 / f_max(2 * ahead, 1))), false);
    if (arm->count > 2 && held_out)
        relax_fingers(rigging, arm->joints[2], along, side > 0 ? CHANNEL_ELBOW_PLUS : CHANNEL_ELBOW_MINUS);
}

static Vec3 bone_from(const Rigging *rigging, int joint, int next) {
    return v3_sub(joint_position(rigging, next), joint_position(rigging, joint));
}

/* Turns a joint so that, with all above it turned by `above`, it is turned by `turn`. */
static void pose_joint(Rigging *rigging, int joint, Quat above, Quat turn) {
    sn_drive(rigging, joint, CHANNEL_ARMS_DOWN, q_to_turn(q_mul(q_inverse(above), turn)), true);
}

/* Points the feathers that branch from a wing's joint backwards. Counts them, and with no `turn` does only
 * that. */
static int trail_feathers(Rigging *rigging, const JointChain *wing, int index, Quat lean, const Quat *turn) {
    const SinewSkeleton *skeleton = rigging->preparation->skeleton;
    int count = 0;
    for (int child = sn_first_child(skeleton, wing->joints[index]); child >= 0;
         child = sn_next_sibling(skeleton, child)) {
        if (sn_in_subtree(skeleton, child, wing->joints[index + 1]) || skeleton->subtree_size[child] < 2)
            continue;
        int tip = skeleton->order[skeleton->rank[child] + skeleton->subtree_size[child] - 1];
        if (turn)
            pose_joint(rigging, child, *turn,
                       q_mul(lean, q_arc(v3_unit(bone_from(rigging, child, tip)), v3(0, 0, -1))));
        count++;
    }
    return count;
}

/* As a bird's: back to the elbow, forward to the wrist, and back again, leaning down over the flank. */
static void fold_wing(Rigging *rigging, const JointChain *wing, float side, float span) {
    Quat lean = q_about(AXIS_FORWARD, -side * WING_LEAN), above = q_identity();
    for (int i = 0; i + 1 < wing->count; i++) {
        Vec3 bone = bone_from(rigging, wing->joints[i], wing->joints[i + 1]);
        float out = f_abs(bone_from(rigging, wing->joints[0], wing->joints[i]).x + 0.5f * bone.x) / span;
        Vec3 folded = v3_mul(folded_wing[(out >= WING_ELBOW) + (out >= WING_WRIST)], v3(side, 1, 1));
        Quat turn = q_mul(lean, q_arc(v3_unit(bone), v3_unit(folded)));
        pose_joint(rigging, wing->joints[i], above, turn);
        trail_feathers(rigging, wing, i, lean, &turn);
        above = turn;
    }
}

void sn_rig_wing(Rigging *rigging, const JointChain *wing) {
    int top = wing->joints[0], feathers = 0;
    Vec3 line = v3_sub(sn_chain_end(rigging, wing), joint_position(rigging, top)), along = v3_unit(line);
    float side = f_sign(along.x);
    if (f_abs(along.x) < COS_SPREAD_WING)
        return;
    sn_yield_to_clip(rigging, top);
    for (int i = 0; i + 1 < wing->count; i++)
        feathers += trail_feathers(rigging, wing, i, q_identity(), NULL);
    if (feathers > 1 && wing->count > 3) {
        fold_wing(rigging, wing, side, f_abs(line.x));
        sn_lift_if_low(rigging, wing,
                       q_mul(q_about(AXIS_FORWARD, -side * WING_LEAN), q_arc(along, v3_unit(folded_wing[2]))),
                       WING_ELBOW, 1);
        return;
    }
    /* One without feather bones would crumple, so it is laid back whole, with its trailing edge up. */
    Vec3 back = v3_unit(v3_mul(laid_back_wing, v3(side, 1, 1)));
    Quat turn = q_mul(q_about(back, side * WING_ROLL), q_arc(along, back));
    pose_joint(rigging, top, q_identity(), turn);
    sn_lift_if_low(rigging, wing, turn, 0, 1);
}
