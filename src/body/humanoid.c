#include "body/humanoid.h"

#include "processor/frames.h"
#include "processor/names.h"

#include <stdio.h>

/* What arms, or legs, have in common. Angles are in degrees, near the ends of a supple adult's range. */
typedef struct LimbKind {
    const char *tags[3];
    Vec3 point;  /* where the middle joint points in a straight limb, as out, up and forward */
    Vec3 centre; /* of the upper bone's cone, likewise */
    float root_cone, most_bend, end_cone, end_twist;
} LimbKind;

static const LimbKind arm_kind = {
    {"upper_arm", "lower_arm", "hand"}, {0, -0.05f, -1}, {0.75f, -0.25f, 0.6f}, 105, 150, 75, 100};
/* This cone lets a thigh go 133 degrees forward and 27 back. */
static const LimbKind leg_kind = {
    {"upper_leg", "lower_leg", "foot"}, {0, 0, 1}, {0.15f, -0.6f, 0.785f}, 80, 145, 50, 40};

#define CLEAR_BEND 0.34f /* the sine of 20 degrees: a smaller bend at rest may be the model's shape alone */

static BodyJoint body_joint(const SinewSkeleton *skeleton, int id) {
    return (BodyJoint){id, q_inverse(m_rotation(&skeleton->rest_model[id]))};
}

static bool is_below(const SinewSkeleton *skeleton, int above, int joint) {
    return above >= 0 && joint >= 0 && above != joint && sn_in_subtree(skeleton, above, joint);
}

typedef struct Finder {
    const SinewRig *rig;
    int untagged[LIMB_COUNT]; /* a middle joint that no tag gave, or -1 */
    char tag[32];             /* the last that was looked for */
} Finder;

static int find_sided(Finder *finder, LimbId id, const char *part) {
    snprintf(finder->tag, sizeof finder->tag, "%s_%s", id % 2 ? "right" : "left", part);
    return sn_find_joint(finder->rig, finder->tag, NULL);
}

static void shape_limb(const SinewSkeleton *skeleton, const Humanoid *body, BodyLimb *limb,
                       const LimbKind *kind) {
    Vec3 root = sn_rest_position(skeleton, limb->root.id),
         middle = sn_rest_position(skeleton, limb->middle.id);
    Vec3 upper = v3_sub(middle, root), lower = v3_sub(sn_rest_position(skeleton, limb->end.id), middle);
    limb->length = v3_length(upper) + v3_length(lower);
    upper = v3_unit(upper);
    lower = v3_unit(lower);
    Vec3 bend = v3_cross(upper, lower), centre = kind->centre;
    if (v3_length(bend) < CLEAR_BEND)
        bend = v3_cross(q_rotate(body->frame, kind->point), upper);
    limb->hinge = v3_unit_or(bend, v3_perpendicular(upper));
    limb->most_bend = kind->most_bend * SN_RADIANS;
    centre.x *= limb->out;
    limb->root_range = (BallRange){q_rotate(body->frame, v3_unit(centre)), kind->root_cone * SN_RADIANS};
    limb->end_range = (BallRange){v3_unit_or(lower, body->axes.y), kind->end_cone * SN_RADIANS,
                                  kind->end_twist * SN_RADIANS};
}

/* For a rig that tags only the ends of a limb: the joint between them that is most nearly half way, or -1. */
static int find_middle(const SinewSkeleton *skeleton, int root, int end) {
    int middle = -1;
    float least = 0;
    for (int joint = end; is_below(skeleton, root, joint); joint = skeleton->parents[joint]) {
        Vec3 at = sn_rest_position(skeleton, joint);
        float uneven = f_abs(v3_distance(at, sn_rest_position(skeleton, root)) -
                             v3_distance(at, sn_rest_position(skeleton, end)));
        if (joint != end && (middle < 0 || uneven < least))
            middle = joint, least = uneven;
    }
    return middle;
}

/* On failure, the finder has the tag that is absent or out of place. */
static bool find_limb(Finder *finder, Humanoid *body, LimbId id) {
    const SinewSkeleton *skeleton = finder->rig->skeleton;
    const LimbKind *kind = id < LEFT_LEG ? &arm_kind : &leg_kind;
    BodyLimb *limb = &body->limbs[id];
    int joints[3];
    for (int i = 0; i < 3; i++) {
        int end = i == 1 ? find_sided(finder, id, kind->tags[2]) : -1;
        joints[i] = find_sided(finder, id, kind->tags[i]);
        if (i == 1 && !is_below(skeleton, joints[0], joints[1]))
            joints[1] = finder->untagged[id] = find_middle(skeleton, joints[0], end);
        if (joints[i] < 0)
            return false;
        limb->detached = i > 0 && !is_below(skeleton, joints[i - 1], joints[i]);
        if (limb->detached && (i < 2 || id < LEFT_LEG || sn_in_subtree(skeleton, joints[2], joints[1])))
            return false;
    }
    limb->root = body_joint(skeleton, joints[0]);
    limb->middle = body_joint(skeleton, joints[1]);
    limb->end = body_joint(skeleton, joints[2]);
    limb->out = (id % 2 ? -1 : 1) * f_sign(m_determinant(&body->axes));
    shape_limb(skeleton, body, limb, kind);
    if (!(limb->length > 0))
        return false;
    int extra = find_sided(finder, id, id < LEFT_LEG ? "shoulder" : "toes");
    limb->collar = id < LEFT_LEG && is_below(skeleton, extra, joints[0]) ? extra : -1;
    limb->toes = id >= LEFT_LEG && is_below(skeleton, joints[2], extra) ? extra : -1;
    return true;
}

static bool fail_tag(const Preparation *preparation, const char *tag) {
    return sn_prepare_fail(preparation, NULL,
                           "it needs a humanoid, and this skeleton has no fitting joint for the tag \"%s\"; "
                           "`sinew inspect` lists the tags that were found, and a rig's \"tags\" can add one",
                           tag);
}

/* The spine is those of its tags that carry both arms and the head, and no leg. */
static bool find_trunk(const Preparation *preparation, Humanoid *body) {
    static const char *const tags[SN_SPINE_JOINTS] = {"spine", "chest", "upper_chest"};
    const SinewSkeleton *skeleton = preparation->skeleton;
    const SinewRig *rig = preparation->rig;
    int head = sn_find_joint(rig, "head", NULL), neck = sn_find_joint(rig, "neck", NULL);
    body->hips = sn_find_joint(rig, "hips", NULL);
    if (head < 0 || body->hips < 0)
        return fail_tag(preparation, head < 0 ? "head" : "hips");
    int last = -1, pelvis = body->hips;
    for (int i = 0; i < SN_SPINE_JOINTS; i++) {
        int joint = sn_find_joint(rig, tags[i], NULL);
        bool fits = is_below(skeleton, joint, head) && (last < 0 || is_below(skeleton, last, joint));
        for (int limb = 0; limb < body->limb_count; limb++)
            fits &= is_below(skeleton, joint, body->limbs[limb].root.id) == (limb < LEFT_LEG);
        if (fits)
            last = body->spine[body->spine_count++] = joint;
    }
    if (last < 0)
        return fail_tag(preparation, tags[0]);
    pelvis = sn_common_ancestor(skeleton, pelvis, body->spine[0]);
    for (int limb = LEFT_LEG; limb < body->limb_count && pelvis >= 0; limb++)
        pelvis = sn_common_ancestor(skeleton, pelvis, body->limbs[limb].root.id);
    if (pelvis < 0)
        return fail_tag(preparation, "hips");
    body->pelvis = body_joint(skeleton, pelvis);
    body->chest = body_joint(skeleton, last);
    body->head = body_joint(skeleton, head);
    body->neck = is_below(skeleton, last, neck) && is_below(skeleton, neck, head) ? neck : -1;
    Vec3 shoulders = v3_lerp(sn_rest_position(skeleton, body->limbs[LEFT_ARM].root.id),
                             sn_rest_position(skeleton, body->limbs[RIGHT_ARM].root.id), 0.5f);
    /* A body that is all head still has a lever to lean by. */
    body->trunk_length = f_max(v3_distance(shoulders, sn_rest_position(skeleton, body->hips)),
                               0.3f * body->limbs[LEFT_ARM].length);
    return true;
}

static void add_rider(const SinewSkeleton *skeleton, Humanoid *body, int joint) {
    bool apart =
        !sn_in_subtree(skeleton, body->pelvis.id, joint) && !sn_in_subtree(skeleton, joint, body->pelvis.id);
    for (int i = 0; i < body->rider_count; i++)
        apart &= !sn_in_subtree(skeleton, body->riders[i], joint);
    if (apart && body->rider_count < SN_MOST_RIDERS)
        body->riders[body->rider_count++] = joint;
}

static bool claim(Preparation *preparation, const int *joints, int count) {
    for (int i = 0; i < count; i++) {
        if (joints[i] >= 0 && !sn_prepare_writes(preparation, joints[i]))
            return false;
    }
    return true;
}

bool sn_humanoid_prepare(Preparation *preparation, Humanoid *body, float thickness) {
    const SinewSkeleton *skeleton = preparation->skeleton;
    const Anatomy *anatomy = &preparation->rig->anatomy;
    Finder finder = {preparation->rig, {-1, -1, -1, -1}};
    Matrix axes = body->axes = character_axes(preparation->rig);
    body->frame = q_from_axes(v3_cross(axes.y, axes.z), axes.y, axes.z);
    if (!find_limb(&finder, body, LEFT_ARM) || !find_limb(&finder, body, RIGHT_ARM))
        return fail_tag(preparation, finder.tag);
    bool has_legs = find_limb(&finder, body, LEFT_LEG) && find_limb(&finder, body, RIGHT_LEG);
    body->limb_count = has_legs ? LIMB_COUNT : LEFT_LEG;
    if (!find_trunk(preparation, body) ||
        (!has_legs &&
         !sn_prepare_warn(preparation, "no joint fits the tag \"%s\", so the hips and legs stay as they are",
                          finder.tag)))
        return false;
    for (int id = 0; id < body->limb_count; id++) {
        BodyLimb *limb = &body->limbs[id];
        JointLabel label;
        if (finder.untagged[id] >= 0 &&
            !sn_prepare_warn(preparation, "no joint fits the tag \"%s_%s\", so \"%s\" is taken for it",
                             id % 2 ? "right" : "left", (id < LEFT_LEG ? arm_kind : leg_kind).tags[1],
                             sn_joint_label(skeleton, limb->middle.id, &label)))
            return false;
        HandDef hand = {limb->middle.id, limb->end.id, limb->length, id == LEFT_ARM ? 1 : -1, thickness};
        if (!claim(preparation,
                   (int[]){limb->collar, limb->root.id, limb->middle.id, limb->end.id, limb->toes}, 5) ||
            (id < LEFT_LEG && !sn_hand_prepare(preparation, &limb->hand, &hand)))
            return false;
        /* Whatever the rest pose, a forearm is half way through its twist with the thumb towards the
         * shoulder. */
        if (id < LEFT_LEG)
            limb->end_range.neutral = v3_angle_about(q_rotate(limb->hand.rest_frame, v3(0, 1, 0)),
                                                     v3_scale(limb->hinge, limb->out), limb->end_range.axis);
        add_rider(skeleton, body, limb->end.id);
    }
    for (int i = 1; i < anatomy->carrier_count; i++)
        add_rider(skeleton, body, anatomy->carriers[i]);
    return claim(preparation, (int[]){has_legs ? body->pelvis.id : -1, body->neck, body->head.id}, 3) &&
           claim(preparation, body->spine, body->spine_count) &&
           claim(preparation, body->riders, body->rider_count);
}

static void draw_bone(const Drawing *drawing, int from, int to) {
    sn_draw_line(drawing, drawing->model[from].origin, drawing->model[to].origin, SINEW_LINE_BONE);
}

void sn_humanoid_draw(const Drawing *drawing, const Humanoid *body) {
    for (int i = 0; i <= body->spine_count; i++)
        draw_bone(drawing, i ? body->spine[i - 1] : body->hips,
                  i < body->spine_count ? body->spine[i] : body->head.id);
    for (const BodyLimb *limb = body->limbs; limb < body->limbs + body->limb_count; limb++) {
        draw_bone(drawing, limb->root.id, limb->middle.id);
        draw_bone(drawing, limb->middle.id, limb->end.id);
    }
}
