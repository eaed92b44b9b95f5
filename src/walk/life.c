#include "walk/life.h"

#include "runtime/names.h"

#define LEAST_ARM_SPLAY 0.14f /* radians from straight down */
#define ARM_THICKNESS 0.06f
#define LOWEST_HAND 0.62f
#define FINGER_CURL 0.35f
#define TAIL_DROOP 1.2f

typedef struct Rigging {
    Life *life;
    const Stance *stance;
    Preparation *preparation;
    bool failed;
} Rigging;

static Vec3 joint_position(const Rigging *rigging, int joint) {
    return sn_stance_joint(&rigging->stance->space, rigging->preparation->skeleton, joint);
}

/* `turn` is in stance axes. Terms of one joint that follow each other share a drive unless `apart`. */
static void drive(Rigging *rigging, int joint, Channel channel, Vec3 turn, bool apart) {
    Life *life = rigging->life;
    Preparation *preparation = rigging->preparation;
    Drive *last = life->drive_count ? &life->drives[life->drive_count - 1] : NULL;
    if (!last || apart || last->joint != joint || last->count == SN_DRIVE_TERMS) {
        Drive *drives =
            sn_arena_grow(preparation->arena, life->drives, (size_t)life->drive_count, sizeof *drives);
        rigging->failed |= !drives || !sn_prepare_writes(preparation, joint);
        if (rigging->failed)
            return;
        life->drives = drives;
        last = &drives[life->drive_count++];
        *last = (Drive){.joint = joint};
    }
    last->channels[last->count] = channel;
    last->turns[last->count++] =
        q_rotate(sn_stance_to_parent(&rigging->stance->space, preparation->skeleton, joint), turn);
}

static bool carries_leg(const Rigging *rigging, int joint, int row) {
    const Stance *stance = rigging->stance;
    for (const Leg *leg = stance->legs; leg < stance->legs + stance->leg_count; leg++) {
        if (leg->row == row && sn_in_subtree(rigging->preparation->skeleton, joint, leg->joints[0].joint))
            return true;
    }
    return false;
}

/* Only the joints beyond the hind hips, so that the pelvis keeps the body's own turn. */
static void rig_spine(Rigging *rigging, const JointChain *spine) {
    const Stance *stance = rigging->stance;
    int first = 0;
    while (first < spine->count && carries_leg(rigging, spine->joints[first], stance->row_count - 1))
        first++;
    for (int i = first; i < spine->count && stance->row_count <= 2 && !stance->sprawled; i++) {
        float share = 1.0f / (float)(spine->count - first);
        drive(rigging, spine->joints[i], CHANNEL_SPINE_YAW, v3(0, share, 0), false);
        drive(rigging, spine->joints[i], CHANNEL_SPINE_ROLL, v3(0, 0, share), false);
        rigging->life->long_spine |= stance->row_count == 2 && carries_leg(rigging, spine->joints[i], 0);
    }
}

static void rig_neck(Rigging *rigging, const JointChain *neck) {
    for (int i = 0; i < neck->count; i++) {
        float share = 1.0f / (float)neck->count;
        if (carries_leg(rigging, neck->joints[i], 0))
            continue;
        drive(rigging, neck->joints[i], CHANNEL_HEAD_YAW, v3(0, share, 0), false);
        drive(rigging, neck->joints[i], CHANNEL_HEAD_PITCH, v3(share, 0, 0), false);
        drive(rigging, neck->joints[i], CHANNEL_HEAD_ROLL, v3(0, 0, share), false);
    }
}

/* The angle from straight down at which an arm of `length` clears the trunk and thighs. */
static float arm_splay(const Rigging *rigging, int top, float length) {
    const SinewSkeleton *skeleton = rigging->preparation->skeleton;
    Vec3 shoulder = joint_position(rigging, top);
    float splay = LEAST_ARM_SPLAY;
    for (const SinewSkinVertex *vertex = skeleton->vertices;
         vertex < skeleton->vertices + skeleton->vertex_count; vertex++) {
        Vec3 offset = v3_sub(sn_to_stance(&rigging->stance->space, vertex->position), shoulder);
        bool beside = -offset.y > 0.45f * length && v3_length(offset) < 1.1f * length &&
                      f_abs(offset.z) < 0.25f * length;
        if (beside && sn_subtree_weight(skeleton, vertex, top) < 0.05f)
            splay = f_max(splay, f_atan2(offset.x * f_sign(shoulder.x) + ARM_THICKNESS, -offset.y));
    }
    return f_min(splay, 0.7f);
}

static void note_arm(Rigging *rigging, int top) {
    Preparation *preparation = rigging->preparation;
    rigging->failed |= !sn_int_list_add(&rigging->life->arms, top, preparation->arena, preparation->error);
}

/* The far end of a chain: its last joint, or the skin of one that has a single joint. */
static Vec3 chain_end(const Rigging *rigging, const JointChain *chain) {
    const SinewSkeleton *skeleton = rigging->preparation->skeleton;
    Vec3 root = joint_position(rigging, chain->joints[0]),
         end = joint_position(rigging, chain->joints[chain->count - 1]);
    for (int i = 0; i < skeleton->vertex_count && chain->count == 1; i++) {
        Vec3 point = sn_to_stance(&rigging->stance->space, skeleton->vertices[i].position);
        if (sn_in_subtree(skeleton, chain->joints[0], skeleton->vertices[i].joints[0]) &&
            v3_distance(point, root) > v3_distance(end, root))
            end = point;
    }
    return end;
}

/* How far the skin of an arm, and what it holds, reaches from the shoulder: along the arm, and forward. */
static void measure_arm(const Rigging *rigging, int top, Vec3 along, float *length, float *ahead) {
    const SinewSkeleton *skeleton = rigging->preparation->skeleton;
    Vec3 shoulder = joint_position(rigging, top);
    for (int i = 0; i < skeleton->vertex_count; i++) {
        if (!sn_in_subtree(skeleton, top, skeleton->vertices[i].joints[0]))
            continue;
        Vec3 offset = v3_sub(sn_to_stance(&rigging->stance->space, skeleton->vertices[i].position), shoulder);
        *length = f_max(*length, v3_dot(offset, along));
        *ahead = f_max(*ahead, offset.z);
    }
}

/* Fingers that are spread flat, palm down, close a little. The thumb is the one that points ahead. */
static void relax_fingers(Rigging *rigging, int hand, Vec3 along) {
    const SinewSkeleton *skeleton = rigging->preparation->skeleton;
    for (int i = 1; i < skeleton->subtree_size[hand]; i++) {
        int joint = skeleton->order[skeleton->rank[hand] + i], child = sn_first_child(skeleton, joint);
        if (child < 0 || skeleton->subtree_size[hand] < 7 || sn_next_sibling(skeleton, child) >= 0)
            continue;
        Vec3 bone = v3_unit(v3_sub(joint_position(rigging, child), joint_position(rigging, joint)));
        if (v3_dot(bone, along) > 0.85f)
            drive(rigging, joint, CHANNEL_ARMS_DOWN, v3_scale(v3_cross(AXIS_UP, bone), FINGER_CURL), true);
    }
}

static void rig_arm(Rigging *rigging, const JointChain *arm) {
    int top = arm->joints[0];
    Vec3 shoulder = joint_position(rigging, top), line = v3_sub(chain_end(rigging, arm), shoulder),
         along = v3_unit(line);
    float length = v3_length(line), ahead = 0;
    measure_arm(rigging, top, along, &length, &ahead);
    /* Arms that would drag on the ground are held out, and bent. */
    float held_up = f_acos(f_saturate((shoulder.y - LOWEST_HAND) / f_max(length, 0.01f)));
    float side = f_sign(shoulder.x), splay = f_max(arm_splay(rigging, top, v3_length(line)),
                                                   f_min((arm->count > 1 ? 0.6f : 1) * held_up, 1));
    Vec3 hanging = v3(side * f_sin(splay), -f_cos(splay), 0);
    bool held_out = along.x * side > f_abs(along.z) && along.y > hanging.y;
    Quat lower = held_out ? q_arc(along, hanging) : q_identity();
    note_arm(rigging, top);
    drive(rigging, top, CHANNEL_ARMS_DOWN, q_to_turn(lower), true);
    drive(rigging, top, CHANNEL_ARM_SWING,
          v3(side * (along.z > 0.5f ? 0.3f : 1 / f_max(f_max(length, 2 * ahead), 1)), 0, 0), true);
    if (arm->count < 2 || along.z > 0.5f)
        return;
    Vec3 bend = v3_unit(v3_cross(along, AXIS_FORWARD));
    drive(rigging, arm->joints[1], side > 0 ? CHANNEL_ELBOW_PLUS : CHANNEL_ELBOW_MINUS, bend, true);
    drive(rigging, arm->joints[1], CHANNEL_ARMS_DOWN,
          v3_scale(bend, held_out && ahead < 0.5f * length ? f_min(held_up, 1) : 0), false);
    if (arm->count > 2 && held_out)
        relax_fingers(rigging, arm->joints[2], along);
}

/* A spread wing is laid back along the flank, with its trailing edge up. */
static void rig_wing(Rigging *rigging, const JointChain *wing) {
    int top = wing->joints[0];
    Vec3 shoulder = joint_position(rigging, top), along = v3_unit(v3_sub(chain_end(rigging, wing), shoulder));
    float side = f_sign(along.x);
    if (f_abs(along.x) < 0.7f)
        return;
    Vec3 folded = v3_unit(v3(0.2f * side, 0.12f, -1));
    Quat fold = q_mul(q_about(folded, side * 1.1f), q_arc(along, folded));
    note_arm(rigging, top);
    drive(rigging, top, CHANNEL_ARMS_DOWN, q_to_turn(fold), true);
}

/* The lowest skin in each third of a tail's length, the last favouring its tip. */
static void find_tail_probes(const Rigging *rigging, const JointChain *chain, Tail *tail) {
    const SinewSkeleton *skeleton = rigging->preparation->skeleton;
    Vec3 root = joint_position(rigging, chain->joints[0]), end = chain_end(rigging, chain);
    Vec3 along = v3_unit(v3_reject(v3_sub(end, root), AXIS_UP));
    float length = f_max(v3_distance(end, root), 0.01f);
    for (int probe = 0; probe < SN_TAIL_PROBES; probe++)
        tail->probes[probe] = v3_lerp(root, end, (float)(probe + 1) / SN_TAIL_PROBES);
    for (const SinewSkinVertex *vertex = skeleton->vertices;
         vertex < skeleton->vertices + skeleton->vertex_count; vertex++) {
        if (!sn_in_subtree(skeleton, chain->joints[0], vertex->joints[0]))
            continue;
        Vec3 point = sn_to_stance(&rigging->stance->space, vertex->position);
        int probe =
            (int)f_clamp(v3_distance(point, root) / length * SN_TAIL_PROBES - 0.5f, 0, SN_TAIL_PROBES - 1);
        Vec3 change = v3_sub(point, tail->probes[probe]);
        if (change.y < 0.6f * v3_dot(change, along))
            tail->probes[probe] = point;
    }
    tail->root = v3_add_scaled(root, AXIS_UP, -rigging->stance->rest_height);
    for (int probe = 0; probe < SN_TAIL_PROBES; probe++)
        tail->probes[probe].y -= rigging->stance->rest_height;
}

/* A short tail that sticks straight out behind four legs has been modelled so, as arms are in a T. Longer
 * ones and those of bipeds are carried for balance. */
static void droop_tail(Rigging *rigging, const JointChain *chain, Tail *tail) {
    Vec3 root = joint_position(rigging, chain->joints[0]), line = v3_sub(chain_end(rigging, chain), root);
    if (rigging->stance->biped || rigging->stance->sprawled || chain->count < 3 ||
        v3_length(line) > 1.2f * root.y || f_abs(line.y) > -0.15f * line.z)
        return;
    int count = i_min(chain->count - 1, 3);
    note_arm(rigging, chain->joints[0]);
    for (int i = 0; i < count; i++)
        drive(rigging, chain->joints[i], CHANNEL_ARMS_DOWN, v3(-TAIL_DROOP / (float)count, 0, 0), true);
    for (int probe = 0; probe < SN_TAIL_PROBES; probe++) {
        Quat droop = q_about(AXIS_SIDE, -TAIL_DROOP * (0.45f + 0.17f * (float)probe));
        tail->probes[probe] = v3_add(tail->root, q_rotate(droop, v3_sub(tail->probes[probe], tail->root)));
    }
}

static void rig_tail(Rigging *rigging, const JointChain *chain, bool antenna) {
    static const float shares[][3] = {{1}, {0.8f, 0.3f}, {0.6f, 0.35f, 0.2f}};
    Life *life = rigging->life;
    if (life->tail_count == SN_MAX_TAILS ||
        carries_leg(rigging, chain->joints[0], rigging->stance->row_count - 1))
        return;

    Tail *tail = &life->tails[life->tail_count];
    find_tail_probes(rigging, chain, tail);
    Vec3 axis =
        v3_unit_or(v3_cross(v3_sub(tail->probes[SN_TAIL_PROBES - 1], tail->root), AXIS_UP), AXIS_SIDE);
    droop_tail(rigging, chain, tail);
    int count = i_max(i_min(chain->count - 1, 3), 1);
    for (int i = 0; i < count; i++) {
        float share = shares[count - 1][i];
        drive(rigging, chain->joints[i], (Channel)(CHANNEL_TAIL_LIFT + life->tail_count),
              v3_scale(axis, share), true);
        if (!antenna)
            drive(rigging, chain->joints[i], CHANNEL_TAIL_YAW, v3(0, share, 0), false);
    }
    life->tail_count++;
}

bool sn_life_prepare(Life *life, const Stance *stance, const Anatomy *anatomy, Preparation *preparation) {
    Rigging rigging = {life, stance, preparation, false};
    rig_spine(&rigging, &anatomy->spine);
    rig_neck(&rigging, &anatomy->neck);
    for (int i = 0; i < anatomy->appendage_count; i++) {
        const Appendage *appendage = &anatomy->appendages[i];
        if (appendage->kind == APPENDAGE_ARM && !stance->sprawled)
            rig_arm(&rigging, &appendage->chain);
        else if (appendage->kind == APPENDAGE_WING)
            rig_wing(&rigging, &appendage->chain);
        else if (appendage->kind == APPENDAGE_TAIL ||
                 (appendage->kind == APPENDAGE_ANTENNA && stance->sprawled))
            rig_tail(&rigging, &appendage->chain, appendage->kind == APPENDAGE_ANTENNA);
    }
    return !rigging.failed || sn_fail_memory(preparation->error);
}
