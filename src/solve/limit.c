#include "solve/limit.h"

#include "base/error.h"

JointLimit sn_limit_free(Quat rest) {
    return (JointLimit){.kind = JOINT_FREE,
                        .rest = rest,
                        .preferred = rest,
                        .axis = {0, 1, 0},
                        .low = -SN_NO_LIMIT,
                        .high = SN_NO_LIMIT,
                        .cone = SN_NO_LIMIT,
                        .mobility = 1};
}

static bool check_range(float value, float low, float high, const char *name, SinewError *error) {
    return (value >= low && value <= high) ||
           sn_fail(error, SINEW_ERROR_INPUT, "\"%s\" must be from %d to %d", name, (int)low, (int)high);
}

static bool check_numbers(const SinewLimit *given, SinewError *error) {
    if ((unsigned)given->type > SINEW_LIMIT_FIXED)
        return sn_fail(error, SINEW_ERROR_INPUT, "the limit's type is not a SinewLimitType");
    if (!q_finite(given->rest) || !v3_finite(given->axis) || !v3_finite(given->preferred_axis))
        return sn_fail(error, SINEW_ERROR_INPUT, "the limit's rest rotation and axes must be finite");
    if (!check_range(given->min, -360, 360, "min", error) ||
        !check_range(given->max, -360, 360, "max", error) ||
        !check_range(given->angle, 0, 180, "angle", error) ||
        !check_range(given->soft, 0, 90, "soft", error) ||
        !check_range(given->stiffness, 0, 1, "stiffness", error) ||
        !check_range(given->preferred, -360, 360, "preferred", error))
        return false;
    return given->min <= given->max ||
           sn_fail(error, SINEW_ERROR_INPUT,
                   "the limit's minimum is above its maximum; swap \"min\" and \"max\"");
}

static bool has_direction(Vec3 a) {
    return v3_dot(a, a) > SN_TINY;
}

static bool set_preferred(JointLimit *limit, const SinewLimit *given, SinewError *error) {
    if (given->preferred == 0)
        return true;
    Vec3 axis = has_direction(given->preferred_axis) ? given->preferred_axis : given->axis;
    if (!has_direction(axis))
        return sn_fail(error, SINEW_ERROR_INPUT,
                       "a preferred angle needs a \"preferred_axis\" to turn about");
    limit->preferred = q_mul(limit->rest, q_about(v3_unit(axis), given->preferred * SN_RADIANS));
    limit->side = f_sign(given->preferred * v3_dot(axis, limit->axis));
    return true;
}

bool sn_limit_compile(JointLimit *limit, const SinewLimit *given, SinewError *error) {
    static const JointKind kinds[] = {JOINT_FREE, JOINT_HINGE, JOINT_BALL, JOINT_BALL, JOINT_FIXED};
    if (!check_numbers(given, error))
        return false;
    *limit = sn_limit_free(q_unit(given->rest));
    limit->kind = kinds[given->type];
    limit->mobility = limit->kind == JOINT_FIXED ? 0 : 1 - given->stiffness;
    if (limit_bounds(limit)) {
        if (!has_direction(given->axis))
            return sn_fail(error, SINEW_ERROR_INPUT,
                           "the limit needs an \"axis\" that is not zero, such as [1, 0, 0]");
        limit->axis = v3_unit(given->axis);
        limit->outer_axis = q_rotate(limit->rest, limit->axis);
        limit->half_turned = q_mul(limit->rest, q_make(limit->axis, 0));
        limit->soft = given->soft * SN_RADIANS;
        if (given->max - given->min < 360) {
            limit->low = given->min * SN_RADIANS;
            limit->high = given->max * SN_RADIANS;
        }
        if (given->type == SINEW_LIMIT_CONE && given->angle < 180)
            limit->cone = given->angle * SN_RADIANS;
        /* A hinge with over twice the room one way is an elbow. */
        limit->side = (float)(limit->high > -2 * limit->low) - (float)(-limit->low > 2 * limit->high);
    }
    return set_preferred(limit, given, error);
}
