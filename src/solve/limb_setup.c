/* What a limb's pose says about its elbow. */
#include "solve/limb_bones.h"
#include "solve/narrow.h"

/* A rest pose is often bent a little by accident. Trust a clear bend, or a slight one to the expected side.
 */
#define CLEAR_SINE 0.17f
#define SLIGHT_SINE 0.03f
#define MOST_IGNORED_SINE 0.12f

static Matrix follow(const Matrix *parent, const Transform *joint) {
    Matrix local = m_from_transform(joint);
    return m_mul(parent, &local);
}

float sn_run_length(const Transform *joints, int count) {
    Matrix at = m_from_transform(&joints[0]);
    float length = 0;
    for (int j = 1; j < count; j++) {
        length += v3_length(m_vector(&at, joints[j].translation));
        at = follow(&at, &joints[j]);
    }
    return length;
}

int sn_limb_find_middle(const Transform *joints, int count) {
    if (count == 3)
        return 1;
    Matrix at = m_identity();
    for (int j = 0; j < count; j++)
        at = follow(&at, &joints[j]);
    Vec3 root = joints[0].translation, span = v3_sub(at.origin, root), along = v3_unit(span);
    float length = sn_run_length(joints, count), best = -HUGE_VALF;
    int middle = 1;
    at = m_from_transform(&joints[0]);
    for (int j = 1; j < count - 1; j++) {
        at = follow(&at, &joints[j]);
        Vec3 offset = v3_sub(at.origin, root);
        float off_centre = f_abs(v3_dot(offset, along) - v3_length(span) / 2);
        /* Centrality decides only between joints that are about as far from the line. Of joints in one
         * place, the last wins: plain nodes sit above the joints that they position. */
        float score = v3_length(v3_reject(offset, along)) - 0.02f * off_centre;
        if (score > best - 1e-6f * length) {
            best = f_max(score, best);
            middle = j;
        }
    }
    return middle;
}

static WLimbBones bones_of(const Limb *limb, const Transform *joints) {
    WTransform wide[SN_LIMB_JOINTS];
    for (int j = 0; j < limb->count; j++)
        wide[j] = widen(&joints[j]);
    return wlimb_bones(limb, wide);
}

/* Points the axis the way that has more room to bend. */
static void hinge_from_limit(Limb *limb, Vec3 upper, Vec3 forearm) {
    const JointLimit *limit = limb->middle_limit;
    Vec3 axis = limit->outer_axis;
    float bend = v3_angle_about(upper, q_rotate(limit->rest, forearm), axis);
    float ahead = f_min(bend + limit->high, SN_PI), behind = f_min(-bend - limit->low, SN_PI);
    limb->two_way = f_min(ahead, behind) > 0.5f * f_max(ahead, behind);
    float side = !limb->two_way ? ahead - behind : limit->side != 0 ? limit->side : v3_dot(axis, limb->hinge);
    limb->hinge = v3_scale(axis, f_sign(side));
    limb->hinge_trusted = true;
}

void sn_limb_find_hinge(Limb *limb, const Transform *joints, Vec3 side, bool told) {
    WLimbBones parts = bones_of(limb, joints);
    Vec3 upper = wv3_lane(parts.upper, 0), forearm = wv3_lane(parts.forearm, 0), along = v3_unit(upper);
    Vec3 own = v3_cross(along, v3_unit(q_rotate(joints[limb->middle].rotation, forearm)));
    Matrix outward = wm_lane(&parts.outward, 0), inward = m_inverse(&outward);
    Vec3 guess = v3_cross(v3_unit(m_vector(&inward, side)), along);
    limb->hinge_trusted = told || v3_length(own) > CLEAR_SINE || v3_dot(own, v3_unit(guess)) > SLIGHT_SINE;
    limb->ignored_sine = told ? f_min(v3_length(own), MOST_IGNORED_SINE) : 0;
    limb->hinge = v3_unit_or(!told && v3_length(own) > SN_STRAIGHT_SINE / 10 ? own : guess, v3(1, 0, 0));
    if (limb_is_hinged(limb))
        hinge_from_limit(limb, upper, forearm);
}

/* The distance that softening shortens to `span`. */
static float unsoften(float span, float reach, float share) {
    float near = span, far = reach * (1 + 16 * share);
    if (span <= reach * (1 - share) || share == 0)
        return span;
    for (int halving = 0; halving < 28; halving++) {
        float middle = (near + far) / 2;
        *(wbones_soften(middle, reach, share) < span ? &near : &far) = middle;
    }
    return far;
}

LimbMatch sn_limb_match(const Limb *limb, const Transform *joints, Vec3 facing, float soften) {
    WLimbBones parts = bones_of(limb, joints);
    WTransform root = widen(&joints[0]);
    WVec3 lower = wq_rotate(wq_splat(joints[limb->middle].rotation), parts.forearm);
    WBones bones;
    WHinge hinge = wlimb_hinge(limb, parts.upper, lower, &bones);
    WVec3 span = wv3_unit(wlimb_span(parts.upper, lower, &bones, hinge.axis));
    WChord chord = wlimb_chord(&parts, span, hinge.axis);
    WVec3 side = waim_across(wpole_from_root_axes(&root, wv3_splat(facing)), chord.along, chord.side);
    Wide level = wv3_dot(wm_vector(&parts.outward, parts.upper), chord.along);
    WVec3 foot = wv3_add_scaled(root.translation, chord.along, level);
    float distance = wv3_length(wv3_add(parts.upper, lower));
    distance = unsoften(distance, bones.upper_length + bones.lower_length, soften);
    WVec3 target = wv3_add_scaled(root.translation, wm_vector(&parts.outward, span), distance);
    return (LimbMatch){wv3_lane(target, 0),
                       wv3_lane(wv3_add_scaled(foot, side, sn_run_length(joints, limb->count)), 0)};
}
