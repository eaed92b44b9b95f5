#include "solve/narrow.h"

#include "base/error.h"

static bool within_reach(Vec3 a) {
    return f_abs(a.x) + f_abs(a.y) + f_abs(a.z) < SN_FARTHEST;
}

bool sn_check_joints(const Transform *joints, int count, const char *what, SinewError *error) {
    if (!joints)
        return sn_fail(error, SINEW_ERROR_INPUT, "%s is NULL", what);
    for (int j = 0; j < count; j++) {
        const Transform *joint = &joints[j];
        if (!within_reach(joint->translation) || !within_reach(joint->scale))
            return sn_fail(error, SINEW_ERROR_INPUT, "%s[%d] is not finite, or is beyond 1e15", what, j);
        if (!(f_abs(q_dot(joint->rotation, joint->rotation) - 1) < 0.01f))
            return sn_fail(error, SINEW_ERROR_INPUT,
                           "%s[%d] has a rotation that is not of unit length; normalise it", what, j);
    }
    return true;
}

bool sn_check_point(Vec3 point, const char *what, SinewError *error) {
    return within_reach(point) ||
           sn_fail(error, SINEW_ERROR_INPUT, "%s is not finite, or is beyond 1e15", what);
}

bool sn_check_rotation(Quat rotation, const char *what, SinewError *error) {
    float squared = q_dot(rotation, rotation);
    return (squared > SN_TINY && squared < SN_FARTHEST) ||
           sn_fail(error, SINEW_ERROR_INPUT, "%s is zero or not finite; give a unit quaternion", what);
}

bool sn_check_share(float share, const char *what, SinewError *error) {
    return (share >= 0 && share <= 1) || sn_fail(error, SINEW_ERROR_INPUT, "%s must be from 0 to 1", what);
}

bool sn_check_pole(const SinewPole *pole, SinewError *error) {
    if ((unsigned)pole->mode > SINEW_POLE_ANGLE)
        return sn_fail(error, SINEW_ERROR_INPUT, "the pole's mode is not a SinewPoleMode");
    if (pole->mode == SINEW_POLE_ANGLE && !(f_abs(pole->angle) <= 36000))
        return sn_fail(error, SINEW_ERROR_INPUT, "the pole's angle must be from -36000 to 36000 degrees");
    return pole->mode == SINEW_POLE_NONE || sn_check_point(pole->position, "the pole", error);
}
