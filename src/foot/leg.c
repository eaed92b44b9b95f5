#include "foot/leg.h"

/* A joint that stands this far off the line between its neighbours, in leg lengths, shows which way it bends.
 */
#define CLEAR_BEND 0.025f
#define SHORTEST_FOOT_BONE 0.15f
/* Radians. */
#define INVENTED_ARCH 1.8f
#define INVENTED_ZIGZAG 0.12f
#define CLOSED_BEND 2.8f
#define CLOSED_KNEE 2.9f
#define SPRAWLED_KNEE_RANGE 1.5f /* past its natural bend */
#define STRAIGHT_WRIST 0.25f
#define LEAST_KNEE_BEND 0.16f
#define SHORT_KNEE_BEND 0.008f /* over the square of the knee's lever, up to the next */
#define MOST_KEPT_BEND 0.45f
#define MOST_NATURAL_BEND 1.2f /* that a knee keeps a share of */
#define SPRAWLED_EXTRA_BEND 0.45f
/* The shares of its natural bend that a knee keeps at full reach. */
#define SPRAWLED_KEPT_BEND 0.35f
#define UPRIGHT_KEPT_BEND 0.55f
#define KNEE_LENGTH_BIAS 0.02f /* among straight joints, the one between the longest bones is the knee */
/* Cosines. */
#define COS_GIRDLE 0.3f
#define COS_OPPOSED (-0.5f)
/* Shares of the leg's natural length. */
#define LONGEST_NATURAL 0.995f /* of its reach */
#define LEAST_TIGHTEST 0.15f
#define MOST_TIGHTEST 0.6f
#define MOST_CLOSED_ZIGZAG 0.7f
#define SOFT_FOLD 0.13f /* between the shortest exact length and the tightest */
/* Of the difference between the two sides of the knee: how short two bones can get, and more. */
#define TWO_BONE_FOLD 1.1f
#define MANY_BONE_FOLD 0.5f

/* The leg's joints and its end, in character space. */
typedef struct LegLine {
    int count;
    int joints[SN_MAX_LEG_JOINTS];
    Vec3 points[SN_MAX_LEG_JOINTS + 1];
} LegLine;

static Vec3 bone_of(const LegLine *outline, int index) {
    return v3_sub(outline->points[index + 1], outline->points[index]);
}

static float offset_from_line(Vec3 point, Vec3 from, Vec3 to) {
    return v3_length(v3_reject(v3_sub(point, from), v3_unit(v3_sub(to, from))));
}

/* A first bone that leads away from the foot, such as a collar, is part of the trunk. */
static bool is_girdle(const LegLine *outline) {
    Vec3 line = v3_unit(v3_sub(outline->points[outline->count], outline->points[0]));
    return outline->count > 2 && v3_dot(v3_unit(bone_of(outline, 0)), line) < COS_GIRDLE;
}

static void drop_joint(LegLine *outline, int index) {
    for (int i = index; i < outline->count; i++) {
        outline->joints[i] = i + 1 < outline->count ? outline->joints[i + 1] : -1;
        outline->points[i] = outline->points[i + 1];
    }
    outline->count--;
}

static LegLine trace_outline(const Leg *leg, const SinewSkeleton *skeleton, const AnatomyLeg *anatomy,
                             const CharacterSpace *space) {
    LegLine outline = {0};
    for (; outline.count < anatomy->bones.count; outline.count++)
        outline.joints[outline.count] = anatomy->bones.joints[outline.count];
    float foot_length = v3_distance(sn_rest_point(space, skeleton, leg->foot), leg->end);
    if (!leg->flat && !leg->detached && (foot_length > SHORTEST_FOOT_BONE || outline.count < 2))
        outline.joints[outline.count++] = leg->foot;
    for (int i = 0; i < outline.count; i++)
        outline.points[i] = sn_rest_point(space, skeleton, outline.joints[i]);
    outline.points[outline.count] = leg->end;
    for (int i = outline.count - 1; i >= 0 && outline.count > 1; i--) {
        if (v3_length(bone_of(&outline, i)) < 1e-3f)
            drop_joint(&outline, i);
    }
    while (!leg->sprawled && is_girdle(&outline))
        drop_joint(&outline, 0);
    return outline;
}

/* An insect's straight leg arches. An upright one zigzags, each joint against the one before. */
static Vec3 invented_hinge(const Leg *leg, const LegLine *outline, int index, bool knee_forward) {
    Vec3 along = v3_unit(bone_of(outline, index - 1));
    if (leg->sprawled)
        return v3_unit_or(v3_cross(AXIS_UP, along), v3_perpendicular(along));
    bool forward = index == 1 ? knee_forward : leg->joints[index - 1].hinge.x < 0;
    return v3_unit_or(v3_reject(v3(forward ? 1.0f : -1.0f, 0, 0), along), v3_perpendicular(along));
}

/* Leaves bones and hinges in character space. */
static void find_hinges(Leg *leg, const LegLine *outline, bool knee_forward) {
    bool any_clear = false;
    for (int i = 0; i < leg->count; i++) {
        LegJoint *joint = &leg->joints[i];
        *joint = (LegJoint){.joint = outline->joints[i], .bone = bone_of(outline, i)};
        if (i == 0)
            continue;
        Vec3 above = bone_of(outline, i - 1);
        bool clear =
            offset_from_line(outline->points[i], outline->points[i - 1], outline->points[i + 1]) > CLEAR_BEND;
        joint->hinge =
            clear ? v3_unit(v3_cross(above, joint->bone)) : invented_hinge(leg, outline, i, knee_forward);
        joint->rest_bend = v3_angle_about(above, joint->bone, joint->hinge);
        joint->bend = f_max(joint->rest_bend, 0);
        any_clear |= clear;
    }
    for (int i = 1; i < leg->count && !any_clear; i++)
        leg->joints[i].bend = leg->sprawled ? INVENTED_ARCH / (float)(leg->count - 1) : INVENTED_ZIGZAG;
    /* A sprawled leg's hinges are not parallel, so folding them all far would wring it. */
    for (LegJoint *joint = leg->joints; joint < leg->joints + leg->count; joint++)
        joint->most_bend =
            f_max(f_min(leg->sprawled ? joint->bend + SPRAWLED_EXTRA_BEND : SN_MOST_BEND, SN_MOST_BEND),
                  joint->bend);
}

/* From the joint `first` to the joint `last`, or to the end, with each joint between at `fold` of its natural
 * bend. `turn` gathers their rotations. */
static Vec3 folded_span(const Leg *leg, int first, int last, float fold, Quat *turn) {
    Vec3 span = q_rotate(*turn, leg->joints[first].bone);
    for (int i = first + 1; i < last; i++) {
        const LegJoint *joint = &leg->joints[i];
        *turn = q_mul(*turn, q_about(joint->hinge, joint->bend * fold - joint->rest_bend));
        span = v3_add(span, q_rotate(*turn, joint->bone));
    }
    return span;
}

/* The two straight lines that meet at a joint, as that joint sees them. */
static void spans_at(const Leg *leg, int index, float fold, Vec3 *upper, Vec3 *lower) {
    Quat above = q_identity(), below = q_identity();
    *upper = folded_span(leg, 0, index, fold, &above);
    *upper = q_unrotate(above, *upper);
    *lower = folded_span(leg, index, leg->count, fold, &below);
}

/* The knee is the joint with the most hold over the leg's length. */
static void choose_knee(Leg *leg) {
    float best = -INFINITY;
    for (int i = 1; i < leg->count; i++) {
        const LegJoint *joint = &leg->joints[i];
        Vec3 upper, lower;
        spans_at(leg, i, 1, &upper, &lower);
        lower = q_rotate(q_about(joint->hinge, joint->bend - joint->rest_bend), lower);
        float hold = v3_dot(v3_cross(upper, lower), joint->hinge) +
                     KNEE_LENGTH_BIAS * v3_length(upper) * v3_length(lower);
        if (hold > best) {
            best = hold;
            leg->knee = i;
        }
    }
}

static void choose_wrist(Leg *leg) {
    for (int i = 1; i < leg->count && !leg->sprawled; i++) {
        Vec3 upper, lower;
        spans_at(leg, i, 1, &upper, &lower);
        float arm = v3_length(upper) * v3_length(lower) / (v3_length(upper) + v3_length(lower));
        if (i != leg->knee && leg->joints[i].bend < STRAIGHT_WRIST && arm > leg->wrist_arm) {
            leg->wrist = i;
            leg->wrist_arm = arm;
        }
    }
}

/* Three bones in a Z, as a dog's hind leg has. */
static bool is_zigzag(const Leg *leg) {
    return !leg->sprawled && leg->count == 3 &&
           v3_dot(leg->joints[1].hinge, leg->joints[2].hinge) < COS_OPPOSED &&
           f_min(leg->joints[1].rest_bend, leg->joints[2].rest_bend) > STRAIGHT_WRIST;
}

/* The length below which the bones of a Z would cross, or 0 for another shape. */
static float closed_zigzag(const Leg *leg) {
    if (!is_zigzag(leg))
        return 0;
    Leg closed = *leg;
    Quat turn = q_identity();
    closed.joints[1].bend = closed.joints[2].bend = CLOSED_BEND;
    return v3_length(folded_span(&closed, 0, leg->count, 1, &turn));
}

/* `unit` is a leg length in the space that the bones are in. */
static void measure_reach(Leg *leg, float unit) {
    Quat turn = q_identity();
    leg->natural = leg->reach = v3_length(folded_span(leg, 0, leg->count, 1, &turn));
    leg->tightest = LEAST_TIGHTEST * leg->natural;
    leg->shortest = 2 * leg->tightest;
    if (leg->count < 2)
        return;
    const LegJoint *knee = &leg->joints[leg->knee];
    Vec3 upper, lower;
    spans_at(leg, leg->knee, SN_LEAST_FOLD, &upper, &lower);
    /* A short bone whips round as the knee straightens, so such a knee keeps more of a bend. */
    float arm = v3_length(upper) * v3_length(lower) / ((v3_length(upper) + v3_length(lower)) * unit);
    float least = f_max(f_clamp(SHORT_KNEE_BEND / (arm * arm), LEAST_KNEE_BEND, MOST_KEPT_BEND),
                        (leg->sprawled ? SPRAWLED_KEPT_BEND : UPRIGHT_KEPT_BEND) *
                            f_min(knee->bend, MOST_NATURAL_BEND));
    Quat straighten = q_about(knee->hinge, least - v3_angle_about(upper, lower, knee->hinge));
    leg->reach = v3_length(v3_add(upper, q_rotate(straighten, lower)));
    leg->natural = f_min(leg->natural, LONGEST_NATURAL * leg->reach);
    float unfoldable =
        f_abs(v3_length(upper) - v3_length(lower)) * (leg->count == 2 ? TWO_BONE_FOLD : MANY_BONE_FOLD);
    leg->tightest = f_clamp(unfoldable, LEAST_TIGHTEST * leg->natural, MOST_TIGHTEST * leg->natural);
    leg->tightest = f_max(leg->tightest, f_min(closed_zigzag(leg), MOST_CLOSED_ZIGZAG * leg->natural) -
                                             SOFT_FOLD * leg->natural);
    leg->shortest = leg->tightest + SOFT_FOLD * leg->natural;
}

static void measure_authored(Leg *leg, const LegLine *outline) {
    float to_end = 0;
    for (int i = 0; i < leg->count; i++)
        to_end += v3_length(bone_of(outline, i));
    leg->authored_end = leg->detached ? leg->foot_position : leg->end;
    Vec3 last = outline->points[leg->count - 1];
    leg->straight_length = to_end - v3_distance(last, leg->end) + v3_distance(last, leg->authored_end);
    leg->authored_length = leg->length * leg->straight_length / to_end;
}

static void move_to_parent_space(Leg *leg, const SinewSkeleton *skeleton, const CharacterSpace *space) {
    int hip = leg->joints[0].joint;
    Matrix parent = sn_rest_parent(skeleton, hip), to_parent = m_inverse(&parent);
    Matrix to_model = m_from_transform(
        &(Transform){space->origin, space->axes, {space->length, space->length, space->length}});
    Matrix from_character = m_mul(&to_parent, &to_model);
    leg->from_character = sn_character_to_parent(space, skeleton, hip);
    leg->up = q_rotate(leg->from_character, AXIS_UP);
    leg->aim = v3_unit_or(m_vector(&from_character, v3_sub(leg->end, leg->hip)), v3_negate(leg->up));
    leg->outward = v3_unit_or(v3_reject(leg->aim, leg->up), v3_perpendicular(leg->up));
    leg->end_holder = leg->detached ? leg->joints[leg->count - 1].joint : leg->foot;
    Matrix to_holder = m_inverse(&skeleton->rest_model[leg->end_holder]);
    leg->held_end = m_point(&to_holder, sn_from_character(space, leg->authored_end));
    leg->foot_from_end =
        m_vector(&from_character, v3_sub(sn_rest_point(space, skeleton, leg->foot), leg->end));
    for (LegJoint *joint = leg->joints; joint < leg->joints + leg->count; joint++) {
        joint->bone = m_vector(&from_character, joint->bone);
        joint->local_hinge = q_rotate(sn_character_to_parent(space, skeleton, joint->joint), joint->hinge);
        joint->hinge = q_rotate(leg->from_character, joint->hinge);
    }
    Quat to_character = q_inverse(leg->from_character);
    leg->to_foot_parent = q_mul(sn_character_to_parent(space, skeleton, leg->foot), to_character);
    leg->to_foot = q_mul(q_inverse(skeleton->rest[leg->foot].rotation), leg->to_foot_parent);
    if (leg->toe >= 0)
        leg->toe_hinge = q_rotate(sn_character_to_parent(space, skeleton, leg->toe), AXIS_SIDE);
}

bool sn_leg_prepare(Leg *leg, const SinewSkeleton *skeleton, const AnatomyLeg *anatomy,
                    const CharacterSpace *space, bool sprawled, bool knee_forward) {
    *leg = (Leg){.name = anatomy->name,
                 .side = anatomy->side,
                 .row = anatomy->row,
                 .foot = anatomy->foot,
                 .detached = anatomy->detached,
                 .sprawled = sprawled};
    leg->sole = sn_find_sole(skeleton, anatomy, space, sprawled && anatomy->pointed);
    leg->flat = !anatomy->pointed && (anatomy->bones.count > 1 || anatomy->detached);
    leg->toe = leg->flat ? anatomy->toe : -1;
    leg->end = leg->flat ? sn_rest_point(space, skeleton, leg->foot) : leg->sole.centre;
    leg->foot_position = sn_rest_point(space, skeleton, leg->foot);
    leg->toe_position = leg->toe < 0 ? leg->end : sn_rest_point(space, skeleton, leg->toe);
    LegLine outline = trace_outline(leg, skeleton, anatomy, space);
    leg->count = outline.count;
    leg->hip = outline.points[0];
    find_hinges(leg, &outline, knee_forward);
    if (is_zigzag(leg))
        leg->joints[1].most_bend = leg->joints[2].most_bend = CLOSED_BEND;
    choose_knee(leg);
    leg->most_knee_bend =
        f_min(leg->joints[leg->knee].bend + (sprawled ? SPRAWLED_KNEE_RANGE : SN_PI), CLOSED_KNEE);
    measure_reach(leg, 1);
    leg->length = leg->reach;
    measure_authored(leg, &outline);
    float first_bone = v3_length(leg->joints[0].bone);
    move_to_parent_space(leg, skeleton, space);
    measure_reach(leg, v3_length(leg->joints[0].bone) / first_bone);
    choose_wrist(leg);
    return leg->length > 1e-3f && leg->reach > 0 && isfinite(leg->reach);
}
