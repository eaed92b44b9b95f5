#include "settings/curve.h"

#include "settings/setting.h"

static bool read_points(Curve *curve, const Value *list, const char *name, SinewError *error) {
    SN_EACH (item, list) {
        double point[2] = {(double)curve->count / i_max(list->count - 1, 1), item->number};
        if (item->kind != VALUE_NUMBER && !sn_value_numbers(item, point, 2, "a point of a curve", error))
            return false;
        if (fabs(point[0]) > SN_HUGE || fabs(point[1]) > SN_HUGE)
            return sn_value_fail(item, error, "a point of %s is too large", name);
        if (curve->count > 0 && (float)point[0] <= curve->points[curve->count - 1][0])
            return sn_value_fail(item, error, "the points of %s must go from left to right", name);
        curve->points[curve->count][0] = (float)point[0];
        curve->points[curve->count++][1] = (float)point[1];
    }
    return true;
}

bool sn_curve_read(Curve *curve, const Value *value, const char *name, Arena *arena, SinewError *error) {
    if (value->kind == VALUE_TEXT) {
        float word;
        if (!sn_setting_read_floats(&(Setting){.name = name, CHOICE(0, SN_CURVE_WORDS)}, value, &word, error))
            return sn_error_append(error, "; a list of points will also do");
        *curve = (Curve){.shape = (CurveShape)(CURVE_LINEAR + (int)word)};
        return true;
    }
    if (value->kind != VALUE_LIST || value->count < 1 || value->count > SN_MAX_CURVE_POINTS)
        return sn_value_fail(value, error,
                             "%s must be a word such as \"smooth\", or 1 to %d values or [x, y] points", name,
                             SN_MAX_CURVE_POINTS);
    *curve = (Curve){CURVE_POINTS, 0, sn_arena_allocate(arena, (size_t)value->count, sizeof *curve->points)};
    return curve->points ? read_points(curve, value, name, error) : sn_fail_memory(error);
}

static float between_points(const Curve *curve, float x) {
    if (!(x > curve->points[0][0]))
        return curve->points[0][1];
    for (int i = 1; i < curve->count; i++) {
        const float *left = curve->points[i - 1], *right = curve->points[i];
        if (x < right[0])
            return f_lerp(left[1], right[1], (x - left[0]) / (right[0] - left[0]));
    }
    return curve->points[curve->count - 1][1];
}

float sn_curve_at(const Curve *curve, float x) {
    float t = f_saturate(x);
    switch (curve->shape) {
    case CURVE_LINEAR:
        return t;
    case CURVE_SMOOTH:
        return f_smoothstep(t);
    case CURVE_EASE_IN:
        return t * t;
    case CURVE_EASE_OUT:
        return t * (2 - t);
    case CURVE_POINTS:
        return between_points(curve, x);
    default:
        return x;
    }
}
