#include "processor/joint_limits.h"

#include "processor/names.h"
#include "processor/read.h"
#include "solve/limit.h"

typedef struct Setup {
    float type;
    Vec3 axis;
    float min, max, angle, soft, stiffness, preferred;
    Vec3 preferred_axis;
} Setup;

static const Setting rows[] = {
    {SETUP(Setup, type), CHOICE(SINEW_LIMIT_FREE, "free|hinge|cone|twist|fixed"), .main = true,
     .meaning = "How the joint may turn, measured from the rest pose."},
    {SETUP(Setup, axis), VECTOR(0, 0, 0, NULL), .main = true,
     .meaning =
         "A hinge's axis, in the joint's own axes. A cone or a twist takes the bone when it is absent."},
    {SETUP(Setup, min), NUMBER(-180, -360, 360, "degrees"), .main = true,
     .meaning = "The least turn about the axis: a hinge's bend, or the twist of the others."},
    {SETUP(Setup, max), NUMBER(180, -360, 360, "degrees"), .main = true,
     .meaning = "The greatest turn about the axis. A range of 360 is no limit."},
    {SETUP(Setup, angle), NUMBER(180, 0, 180, "degrees"), .main = true,
     .meaning = "How far a cone's axis may lean from rest, to any side."},
    {SETUP(Setup, soft), NUMBER(0, 0, 90, "degrees"),
     .meaning = "The joint eases to a stop this far beyond its limit."},
    {SETUP(Setup, stiffness), SHARE(0), .meaning = "The joint takes less of a chain's turn, and at 1 none."},
    {SETUP(Setup, preferred), NUMBER(0, -360, 360, "degrees"),
     .meaning = "The turn from rest that a chain can start from. It also picks a straight hinge's side."},
    {SETUP(Setup, preferred_axis), VECTOR(0, 0, 0, NULL),
     .meaning = "What the preferred turn is about; the axis when it is absent."},
};

const SettingTable sn_limit_table = {"limit", "How one joint may turn under IK.", TABLE_ROWS(rows),
                                     .setup_size = sizeof(Setup)};

Vec3 sn_bone_direction(const SinewSkeleton *skeleton, int joint) {
    const Transform *rest = &skeleton->rest[joint];
    Vec3 bone = q_unrotate(rest->rotation, rest->translation);
    int most = 0;
    for (int child = sn_first_child(skeleton, joint); child >= 0; child = sn_next_sibling(skeleton, child)) {
        Vec3 offset = v3_mul(rest->scale, skeleton->rest[child].translation);
        if (skeleton->subtree_size[child] > most && v3_dot(offset, offset) > SN_TINY) {
            most = skeleton->subtree_size[child];
            bone = offset;
        }
    }
    return v3_unit_or(bone, v3(0, 1, 0));
}

/* A number that the type would ignore is a mistake. */
static bool check_keys_suit_type(const Value *source, SinewLimitType type, SinewError *error) {
    bool ranged = type != SINEW_LIMIT_FREE && type != SINEW_LIMIT_FIXED;
    if (!ranged && (sn_value_get(source, "min") || sn_value_get(source, "max")))
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "\"min\" and \"max\" need a \"type\" of hinge, cone or twist");
    if (type != SINEW_LIMIT_CONE && sn_value_get(source, "angle"))
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "\"angle\" needs the \"type\" cone; a hinge or a twist has \"min\" and \"max\"");
    if (type == SINEW_LIMIT_CONE && !sn_value_get(source, "angle"))
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "a cone needs an \"angle\", the degrees that the bone may lean");
    return true;
}

static bool compile_limit(JointLimit *limit, const Setup *setup, const SinewSkeleton *skeleton, int joint,
                          SinewError *error) {
    SinewLimit given = {.type = (SinewLimitType)setup->type,
                        .rest = skeleton->rest[joint].rotation,
                        .axis = setup->axis,
                        .min = setup->min,
                        .max = setup->max,
                        .angle = setup->angle,
                        .soft = setup->soft,
                        .stiffness = setup->stiffness,
                        .preferred = setup->preferred,
                        .preferred_axis = setup->preferred_axis};
    bool along_bone = given.type == SINEW_LIMIT_CONE || given.type == SINEW_LIMIT_TWIST;
    if (along_bone && v3_dot(given.axis, given.axis) == 0)
        given.axis = sn_bone_direction(skeleton, joint);
    return sn_limit_compile(limit, &given, error);
}

static bool read_limit(SinewRig *rig, const Value *source, SinewError *error) {
    int joint = sn_find_joint(rig, source->key, error);
    if (joint < 0)
        return sn_error_prefix(error, "limits") || sn_value_locate(source, error);
    Setup setup;
    if (!sn_check_keys(source, &sn_limit_table, NULL, error) ||
        !sn_read_settings(&(Reader){.rig = rig, .error = error}, &sn_limit_table, source, &setup, NULL))
        return sn_error_append(error, " (in the limit of \"%s\")", source->key);
    JointLimit *limit = SN_NEW(&rig->arena, JointLimit, 1);
    if (!limit)
        return sn_fail_memory(error);
    if (!check_keys_suit_type(source, (SinewLimitType)setup.type, error) ||
        !compile_limit(limit, &setup, rig->skeleton, joint, error))
        return sn_error_prefix(error, "limit of \"%s\"", source->key) || sn_value_locate(source, error);
    bool repeated = rig->limits[joint] != NULL;
    rig->limits[joint] = limit;
    return !repeated ||
           sn_rig_warn(rig, error, "the limit of \"%s\" replaces an earlier one of the same joint",
                       source->key);
}

bool sn_read_limits(SinewRig *rig, const Value *limits, SinewError *error) {
    if (!sn_value_first(limits))
        return true;
    rig->limits = SN_NEW(&rig->arena, const JointLimit *, rig->skeleton->joint_count);
    if (!rig->limits)
        return sn_fail_memory(error);
    SN_EACH (limit, limits) {
        if (!read_limit(rig, limit, error))
            return false;
    }
    return true;
}

enum { ARC_LINES = 24 };

/* Sweeps `spoke` about the limit's axis, all in the space that `frame` leads out of. */
static void draw_sweep(const Drawing *drawing, const Matrix *frame, Vec3 axis, Vec3 spoke, float low,
                       float high, int lines_between_spokes) {
    Vec3 last = frame->origin;
    for (int i = 0; i <= ARC_LINES; i++) {
        Vec3 point = m_point(frame, q_rotate(q_about(axis, f_lerp(low, high, (float)i / ARC_LINES)), spoke));
        if (i > 0)
            sn_draw_line(drawing, last, point, SINEW_LINE_LIMIT);
        if (i % lines_between_spokes == 0)
            sn_draw_line(drawing, frame->origin, point, SINEW_LINE_LIMIT);
        last = point;
    }
}

void sn_draw_limit(const Drawing *drawing, int joint, int child) {
    const SinewRig *rig = drawing->character->rig;
    const SinewSkeleton *skeleton = rig->skeleton;
    const JointLimit *limit = sn_rig_limit(rig, joint);
    if (!limit_bounds(limit))
        return;
    Matrix parent = skeleton->parents[joint] < 0 ? m_identity() : drawing->model[skeleton->parents[joint]];
    Matrix rest = m_rigid(limit->rest, v3_zero()), frame = m_mul(&parent, &rest);
    frame.origin = drawing->model[joint].origin;
    Vec3 bone =
        child < 0 ? v3_scale(sn_bone_direction(skeleton, joint), v3_length(skeleton->rest[joint].translation))
                  : v3_mul(skeleton->rest[joint].scale, skeleton->rest[child].translation);
    float radius = v3_length(bone) / 2;
    Vec3 across = v3_unit_or(v3_reject(bone, limit->axis), v3_perpendicular(limit->axis));
    if (v3_length(v3_reject(bone, limit->axis)) < 0.01f * radius)
        across = v3_perpendicular(limit->axis);
    if (limit->cone < SN_NO_LIMIT) {
        Vec3 rim = q_rotate(q_about(across, limit->cone), v3_scale(limit->axis, radius));
        draw_sweep(drawing, &frame, limit->axis, rim, 0, 2 * SN_PI, ARC_LINES / 4);
    }
    Vec3 spoke = v3_scale(across, limit->kind == JOINT_HINGE ? radius : radius / 2);
    if (limit->high < SN_NO_LIMIT)
        draw_sweep(drawing, &frame, limit->axis, spoke, limit->low, limit->high, ARC_LINES);
    else if (limit->kind == JOINT_HINGE)
        draw_sweep(drawing, &frame, limit->axis, spoke, 0, 2 * SN_PI, 2 * ARC_LINES);
}
