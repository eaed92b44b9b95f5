/* A function of one number, as a rig gives it: a word, values spread evenly over 0 to 1, or [x, y] points. */
#ifndef SN_SETTINGS_CURVE_H
#define SN_SETTINGS_CURVE_H

#include "text/value.h"

#define SN_CURVE_WORDS "linear|smooth|ease_in|ease_out"
#define SN_MAX_CURVE_POINTS 256

typedef enum CurveShape {
    CURVE_ABSENT,
    CURVE_LINEAR,
    CURVE_SMOOTH,
    CURVE_EASE_IN,
    CURVE_EASE_OUT,
    CURVE_POINTS
} CurveShape;

typedef struct Curve {
    CurveShape shape;
    int count;
    float (*points)[2];
} Curve;

bool sn_curve_read(Curve *curve, const Value *value, const char *name, Arena *arena, SinewError *error);
/* Straight between points and level beyond them. An absent curve gives `x` back. */
float sn_curve_at(const Curve *curve, float x);

#endif
