/* Parts that stick out from the body, and are lifted clear of the ground. */
#include "style/drives.h"

#define TAIL_DROOP 1.2f /* radians */
#define FREE_FALL 0.7f  /* radians */
#define MOST_LIFTING_JOINTS 3
#define TIP_BIAS 0.6f /* how much being further out counts, against being lower */
/* A tail droops when it is no longer than this times its height, and within this slope of level. */
#define SHORT_TAIL 1.2f
#define LEVEL_TAIL 0.15f
/* The share of the droop that the first probe has, and how much more each further one. */
#define FIRST_PROBE_DROOP 0.45f
#define PROBE_DROOP 0.17f

/* The lowest skin in each third of a chain's length, the last favouring its tip, once it is turned by
 * `posed`. */
static Extremity measure_extremity(const Rigging *rigging, const JointChain *chain, Quat posed) {
    const SinewSkeleton *skeleton = rigging->preparation->skeleton;
    Vec3 root = joint_position(rigging, chain->joints[0]),
         end = v3_add(root, q_rotate(posed, v3_sub(sn_chain_end(rigging, chain), root)));
    Vec3 along = v3_unit(v3_reject(v3_sub(end, root), AXIS_UP));
    float length = f_max(v3_distance(end, root), 0.01f);
    Extremity extremity = {root};
    for (int probe = 0; probe < SN_EXTREMITY_PROBES; probe++)
        extremity.probes[probe] = v3_lerp(root, end, (float)(probe + 1) / SN_EXTREMITY_PROBES);
    for (const SinewSkinVertex *vertex = skeleton->vertices;
         vertex < skeleton->vertices + skeleton->vertex_count; vertex++) {
        if (!sn_in_subtree(skeleton, chain->joints[0], vertex->joints[0]))
            continue;
        Vec3 point = sn_to_character(&rigging->physique->space, vertex->position);
        point = v3_add(root, q_rotate(posed, v3_sub(point, root)));
        int probe = (int)f_clamp(v3_distance(point, root) / length * SN_EXTREMITY_PROBES - 0.5f, 0,
                                 SN_EXTREMITY_PROBES - 1);
        Vec3 change = v3_sub(point, extremity.probes[probe]);
        if (change.y < TIP_BIAS * v3_dot(change, along))
            extremity.probes[probe] = point;
    }
    extremity.root.y -= rigging->physique->rest_height;
    for (int probe = 0; probe < SN_EXTREMITY_PROBES; probe++)
        extremity.probes[probe].y -= rigging->physique->rest_height;
    return extremity;
}

static void turn_probe(Extremity *extremity, int probe, Quat turn) {
    extremity->probes[probe] =
        v3_add(extremity->root, q_rotate(turn, v3_sub(extremity->probes[probe], extremity->root)));
}

static Vec3 lifting_axis(const Extremity *extremity) {
    Vec3 line = v3_sub(extremity->probes[SN_EXTREMITY_PROBES - 1], extremity->root);
    return v3_unit_or(v3_cross(line, AXIS_UP), AXIS_SIDE);
}

/* 1 for a part that can pitch freely, and less for one that is long for its height. */
static float room_to_fall(const Rigging *rigging, const Extremity *extremity) {
    float room = 1;
    for (const Vec3 *probe = extremity->probes; probe < extremity->probes + SN_EXTREMITY_PROBES; probe++)
        room = f_min(room, (probe->y + rigging->physique->height) /
                               f_max(FREE_FALL * f_abs(probe->z - extremity->root.z), SN_TINY));
    return f_saturate(room);
}

/* Shares its lift among the chain's first `count` joints. */
static void add_extremity(Rigging *rigging, const JointChain *chain, const Extremity *extremity, Vec3 axis,
                          int count, bool wags) {
    static const float shares[][MOST_LIFTING_JOINTS] = {{1}, {0.8f, 0.3f}, {0.6f, 0.35f, 0.2f}};
    UpperBody *upper = rigging->upper;
    if (upper->extremity_count == SN_MAX_EXTREMITIES)
        return;
    float room = room_to_fall(rigging, extremity);
    count = i_max(i_min(count, MOST_LIFTING_JOINTS), 1);
    for (int i = 0; i < count; i++) {
        float share = shares[count - 1][i];
        sn_drive(rigging, chain->joints[i], (Channel)(CHANNEL_LIFT + upper->extremity_count),
                 v3_scale(axis, share), true);
        if (!wags)
            continue;
        sn_drive(rigging, chain->joints[i], CHANNEL_TAIL_YAW, v3(0, share, 0), false);
        sn_drive(rigging, chain->joints[i], CHANNEL_TAIL_RAISE, v3(share * room, 0, 0), false);
        sn_drive(rigging, chain->joints[i], CHANNEL_TAIL_LEVEL, v3(i == 0 ? 1 - room : 0, 0, 0), false);
    }
    upper->extremities[upper->extremity_count++] = *extremity;
}

/* A short tail that sticks straight out behind four legs has been modelled so, as arms are in a T. Longer
 * ones and those of bipeds are carried for balance. */
static void droop_tail(Rigging *rigging, const JointChain *chain, Extremity *tail) {
    Vec3 root = joint_position(rigging, chain->joints[0]), line = v3_sub(sn_chain_end(rigging, chain), root);
    if (rigging->authored || rigging->physique->plan != BODY_QUADRUPED || chain->count < 3 ||
        v3_length(line) > SHORT_TAIL * root.y || f_abs(line.y) > -LEVEL_TAIL * line.z)
        return;
    int count = i_min(chain->count - 1, 3);
    sn_yield_to_clip(rigging, chain->joints[0]);
    for (int i = 0; i < count; i++)
        sn_drive(rigging, chain->joints[i], CHANNEL_ARMS_DOWN, v3(-TAIL_DROOP / (float)count, 0, 0), true);
    for (int probe = 0; probe < SN_EXTREMITY_PROBES; probe++)
        turn_probe(tail, probe,
                   q_about(AXIS_SIDE, -TAIL_DROOP * (FIRST_PROBE_DROOP + PROBE_DROOP * (float)probe)));
}

void sn_rig_tail(Rigging *rigging, const JointChain *chain) {
    Extremity tail = measure_extremity(rigging, chain, q_identity());
    Vec3 axis = lifting_axis(&tail);
    droop_tail(rigging, chain, &tail);
    add_extremity(rigging, chain, &tail, axis, chain->count - 1, true);
}

void sn_rig_antenna(Rigging *rigging, const JointChain *chain) {
    Extremity antenna = measure_extremity(rigging, chain, q_identity());
    add_extremity(rigging, chain, &antenna, lifting_axis(&antenna), chain->count - 1, false);
}

void sn_lift_if_low(Rigging *rigging, const JointChain *chain, Quat posed, float shrink, int count) {
    Extremity extremity = measure_extremity(rigging, chain, posed);
    /* A clip may let it hang. */
    Vec3 hanging = v3_add_scaled(extremity.root, AXIS_UP,
                                 -v3_distance(extremity.root, extremity.probes[SN_EXTREMITY_PROBES - 1]));
    bool low = rigging->authored && sn_may_touch_ground(rigging->physique, hanging);
    for (int probe = 0; probe < SN_EXTREMITY_PROBES; probe++) {
        extremity.probes[probe] = v3_lerp(extremity.probes[probe], extremity.root, shrink);
        low |= sn_may_touch_ground(rigging->physique, extremity.probes[probe]);
    }
    if (low)
        add_extremity(rigging, chain, &extremity, lifting_axis(&extremity), count, false);
}
