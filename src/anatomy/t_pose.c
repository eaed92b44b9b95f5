/* A person's T-pose from motion alone. Each joint's axes are told by what stays the same in them: the line of
 * the bone, the hinge of a knee or an elbow, and the floor under a planted foot. */
#include "anatomy/motion.h"

#define UPRIGHT_COSINE 0.85f /* a trunk within 32 degrees of upright stands */
#define SNAP_COSINE 0.92f /* a trunk's joint is taken to be built along an axis that is within 23 degrees */
#define HEAD_SNAP_COSINE 0.8f /* or 37 for the head, which may be held askew all through */
#define LEAST_BEND 0.05f      /* the mean sine that shows a hinge */

enum { UPPER, LOWER, END, DIGITS, LIMB_JOINTS };

typedef struct Person {
    SinewSkeleton *posed;
    const Motion *motion;
    int hips, head, legs[2][LIMB_JOINTS], arms[2][LIMB_JOINTS], index[2], little[2]; /* left, then right */
    bool chosen[SN_MOTION_FRAMES], stands;
    Vec3 up, left, forward;
} Person;

static Vec3 line(const Matrix *model, int from, int to) {
    return v3_unit(v3_sub(model[to].origin, model[from].origin));
}

static Vec3 in_joint(const Matrix *model, int joint, Vec3 direction) {
    return q_unrotate(m_rotation(&model[joint]), direction);
}

/* The mean direction from one joint to another in a joint's own axes; for `from` -1, the direction of up. */
static Vec3 seen(const Person *p, const bool *chosen, int joint, int from, int to) {
    Vec3 sum = v3_zero();
    for (int frame = 0; frame < p->motion->frame_count; frame++) {
        const Matrix *model = sn_motion_model(p->motion, frame);
        if (chosen[frame])
            sum = v3_add(sum, in_joint(model, joint,
                                       from >= 0   ? line(model, from, to)
                                       : p->stands ? p->up
                                                   : line(model, p->hips, p->head)));
    }
    return v3_unit(sum);
}

static Vec3 nearest_axis(Vec3 direction, float least_cosine) {
    const Vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < SN_COUNT(axes); i++)
        if (f_abs(v3_dot(direction, axes[i])) > least_cosine)
            return v3_scale(axes[i], f_sign(v3_dot(direction, axes[i])));
    return direction;
}

/* Points a joint's own direction `first` along `to`, and rolls its `second` towards `second_to`. Without a
 * second direction it takes the shortest way. */
static void orient(Person *p, int joint, Vec3 first, Vec3 to, Vec3 second, Vec3 second_to) {
    Quat now = m_rotation(&p->posed->rest_model[joint]);
    Quat turn = q_arc(v3_unit_or(q_rotate(now, first), to), to);
    Vec3 across = v3_reject(q_rotate(q_mul(turn, now), second), to);
    if (v3_length(across) > 0.1f)
        turn = q_mul(q_about(to, v3_angle_about(across, second_to, to)), turn);
    sn_turn_rest_joint(p->posed, joint, turn);
}

static void straighten_trunk(Person *p) {
    const SinewSkeleton *skeleton = p->posed;
    int chest = sn_common_ancestor(skeleton, p->arms[0][UPPER], p->arms[1][UPPER]);
    for (int joint = p->hips, next; joint >= 0; joint = next) {
        next = joint == p->head ? -1 : sn_first_child(skeleton, joint);
        while (next >= 0 && !sn_in_subtree(skeleton, next, p->head))
            next = sn_next_sibling(skeleton, next);
        Vec3 up = seen(p, p->chosen, joint, -1, -1);
        Vec3 bone = next < 0 || joint == p->hips ? up : seen(p, p->chosen, joint, joint, next);
        float snap = next < 0 ? HEAD_SNAP_COSINE : SNAP_COSINE;
        bool high = chest >= 0 && sn_in_subtree(skeleton, chest, joint);
        int left = (high ? p->arms : p->legs)[0][UPPER], right = (high ? p->arms : p->legs)[1][UPPER];
        orient(p, joint, nearest_axis(v3_dot(bone, up) > 0.5f ? bone : up, snap), p->up,
               nearest_axis(seen(p, p->chosen, joint, right, left), snap), p->left);
    }
}

/* Lays a limb along `along`, rolled so that it would bend towards `bend`. */
static void straighten_limb(Person *p, const int *limb, Vec3 along, Vec3 bend) {
    Vec3 hinge = v3_zero();
    for (int frame = 0; frame < p->motion->frame_count; frame++) {
        const Matrix *model = sn_motion_model(p->motion, frame);
        Vec3 normal = v3_cross(line(model, limb[UPPER], limb[LOWER]), line(model, limb[LOWER], limb[END]));
        hinge = v3_add_scaled(hinge, in_joint(model, limb[UPPER], normal), 1 / (float)p->motion->frame_count);
    }
    orient(p, limb[UPPER], seen(p, p->chosen, limb[UPPER], limb[UPPER], limb[LOWER]), along,
           v3_length(hinge) > LEAST_BEND ? v3_unit(hinge) : v3_zero(), v3_cross(along, bend));
    orient(p, limb[LOWER], seen(p, p->chosen, limb[LOWER], limb[LOWER], limb[END]), along, v3_zero(), bend);
}

/* A foot is flat when its ankle and its toes are both at their lowest. */
static void flatten_foot(Person *p, const int *leg) {
    const Motion *motion = p->motion;
    int foot = leg[END], toes = leg[DIGITS] < 0 ? foot : leg[DIGITS];
    float heights[SN_MOTION_FRAMES], least = INFINITY;
    bool planted[SN_MOTION_FRAMES];
    for (int frame = 0; frame < motion->frame_count; frame++) {
        const Matrix *model = sn_motion_model(motion, frame);
        heights[frame] = v3_dot(v3_lerp(model[foot].origin, model[toes].origin, 0.4f), p->up);
        least = p->chosen[frame] ? f_min(least, heights[frame]) : least;
    }
    float length = v3_distance(sn_rest_position(p->posed, leg[UPPER]), sn_rest_position(p->posed, foot));
    for (int frame = 0; frame < motion->frame_count; frame++)
        planted[frame] = p->chosen[frame] && (!p->stands || heights[frame] <= least + 0.015f * length);
    orient(p, foot, seen(p, planted, foot, -1, -1), p->up, seen(p, planted, foot, foot, toes), p->forward);
    if (toes != foot)
        orient(p, toes, seen(p, planted, toes, -1, -1), p->up, seen(p, planted, toes, foot, toes),
               p->forward);
}

static void turn_palm_down(Person *p, int side, Vec3 along) {
    int hand = p->arms[side][END], middle = p->arms[side][DIGITS];
    if (middle >= 0 && p->index[side] >= 0 && p->little[side] >= 0)
        orient(p, hand, seen(p, p->chosen, hand, hand, middle), along,
               seen(p, p->chosen, hand, p->little[side], p->index[side]), p->forward);
}

static bool find_joints(Person *p, const TagList *tags) {
    static const char *const sides[] = {"left", "right"};
    static const char *const legs[] = {"upper_leg", "lower_leg", "foot", "toes"};
    static const char *const arms[] = {"upper_arm", "lower_arm", "hand", "middle_proximal"};
    p->hips = sn_tagged(tags, NULL, "hips");
    p->head = sn_tagged(tags, NULL, "head");
    bool whole = p->hips >= 0 && p->head >= 0 && sn_in_subtree(p->posed, p->hips, p->head) &&
                 p->posed->subtree_size[p->hips] <= 4096; /* each step works out every matrix */
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < LIMB_JOINTS; i++) {
            p->legs[side][i] = sn_tagged(tags, sides[side], legs[i]);
            p->arms[side][i] = sn_tagged(tags, sides[side], arms[i]);
            whole &= i == DIGITS || (p->legs[side][i] >= 0 && p->arms[side][i] >= 0);
        }
        p->index[side] = sn_tagged(tags, sides[side], "index_proximal");
        p->little[side] = sn_tagged(tags, sides[side], "little_proximal");
    }
    return whole;
}

/* The frames that stand, or all when none does. The pose faces along the axis nearest to the first of them.
 */
static void choose_frames(Person *p) {
    int count = p->motion->frame_count, first = 0;
    for (int frame = count - 1; frame >= 0; frame--) {
        const Matrix *model = sn_motion_model(p->motion, frame);
        p->chosen[frame] = v3_dot(line(model, p->hips, p->head), p->up) > UPRIGHT_COSINE;
        first = p->chosen[frame] ? frame : first;
        p->stands |= p->chosen[frame];
    }
    for (int frame = 0; frame < count; frame++)
        p->chosen[frame] |= !p->stands;
    Vec3 left = line(sn_motion_model(p->motion, first), p->legs[1][UPPER], p->legs[0][UPPER]);
    left = nearest_axis(v3_unit(v3_reject(left, p->up)), 0.7071f);
    p->left = v3_unit_or(v3_reject(left, p->up), v3_perpendicular(p->up));
    p->forward = v3_scale(v3_cross(p->left, p->up), p->posed->left_handed ? -1 : 1);
}

bool sn_derive_t_pose(SinewSkeleton *posed, const Motion *motion, const TagList *tags) {
    Person p = {posed, motion, .up = posed->up};
    if (motion->frame_count == 0 || !find_joints(&p, tags))
        return false;
    choose_frames(&p);
    sn_motion_mean(motion, p.chosen, posed->rest);
    sinew_pose_matrices(posed, posed->rest, posed->rest_model);
    straighten_trunk(&p);
    for (int side = 0; side < 2; side++) {
        Vec3 outward = side ? v3_negate(p.left) : p.left;
        straighten_limb(&p, p.legs[side], v3_negate(p.up), v3_negate(p.forward));
        flatten_foot(&p, p.legs[side]);
        straighten_limb(&p, p.arms[side], outward, p.forward);
        turn_palm_down(&p, side, outward);
    }
    return true;
}
