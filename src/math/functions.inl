/* Functions of one number, written once for floats (geometry.h) and lanes (wide.h). libm's trigonometry
 * differs between platforms, so nothing in the core may call it. */

SN_INLINE Real M(f_clamp)(Real a, Real low, Real high) {
    return M(f_min)(M(f_max)(a, low), high);
}

/* Clamped to 0..1. NaN gives 0. */
SN_INLINE Real M(f_saturate)(Real a) {
    return M(f_clamp)(a, M(f_splat)(0), M(f_splat)(1));
}

SN_INLINE Real M(f_lerp)(Real a, Real b, Real t) {
    return a + (b - a) * t;
}

/* -1 or 1, never 0. */
SN_INLINE Real M(f_sign)(Real a) {
    return M(f_select)(a < 0.0f, M(f_splat)(-1), M(f_splat)(1));
}

/* The square root of a number that rounding may have left just below zero. */
SN_INLINE Real M(f_safe_sqrt)(Real a) {
    return M(f_sqrt)(M(f_max)(a, M(f_splat)(0)));
}

/* 0 to 1 as `t` goes from 0 to 1, level at both ends. */
SN_INLINE Real M(f_smoothstep)(Real t) {
    t = M(f_saturate)(t);
    return t * t * (3.0f - 2.0f * t);
}

/* To the nearest whole number, for |a| below 2^22: the sum has no bits left for a fraction. */
SN_INLINE Real M(f_round)(Real a) {
    return (a + 12582912.0f) - 12582912.0f;
}

SN_INLINE Real M(f_floor)(Real a) {
    Real nearest = M(f_round)(a);
    return M(f_select)(nearest > a, nearest - 1.0f, nearest);
}

/* Radians, within 2e-7 for angles up to a few thousand. */
SN_INLINE void M(f_sincos)(Real angle, Real *sine, Real *cosine) {
    /* Take off whole quarter turns, with pi/2 in three parts so that the products are exact. */
    Real quarters = M(f_round)(angle * 0.63661977f);
    Real x = angle - quarters * 1.5703125f - quarters * 4.837512969970703e-4f - quarters * 7.54979e-8f;
    Real xx = x * x;
    Real s = x + x * xx * (-1.0f / 6 + xx * (1.0f / 120 + xx * (-1.0f / 5040 + xx * (1.0f / 362880))));
    Real c = 1.0f + xx * (-0.5f + xx * (1.0f / 24 + xx * (-1.0f / 720 + xx * (1.0f / 40320))));
    Real quadrant = quarters - 4.0f * M(f_round)(quarters * 0.25f); /* -2 to 2 */
    Mask odd = M(f_abs)(quadrant) == 1.0f;
    Real odd_s = M(f_select)(odd, c, s), odd_c = M(f_select)(odd, s, c);
    *sine = M(f_select)((quadrant < 0.0f) | (quadrant > 1.0f), -odd_s, odd_s);
    *cosine = M(f_select)((quadrant > 0.0f) | (quadrant < -1.0f), -odd_c, odd_c);
}

SN_INLINE Real M(f_sin)(Real angle) {
    Real sine, cosine;
    M(f_sincos)(angle, &sine, &cosine);
    return sine;
}

SN_INLINE Real M(f_cos)(Real angle) {
    Real sine, cosine;
    M(f_sincos)(angle, &sine, &cosine);
    return cosine;
}

/* Radians, within 4e-7. Gives 0 at the origin. */
static inline Real M(f_atan2)(Real y, Real x) {
    Real ax = M(f_abs)(x), ay = M(f_abs)(y);
    Real small = M(f_min)(ax, ay), large = M(f_max)(M(f_max)(ax, ay), M(f_splat)(1e-37f));
    /* Beyond tan(pi/8), measure from the diagonal, where the series is short. */
    Mask diagonal = small > large * 0.41421356f;
    Real t = M(f_select)(diagonal, small - large, small) / M(f_select)(diagonal, small + large, large);
    Real tt = t * t;
    Real tail = 1.0f / 9 + tt * (-1.0f / 11 + tt * (1.0f / 13 + tt * (-1.0f / 17.25f)));
    Real angle = t + t * tt * (-1.0f / 3 + tt * (1.0f / 5 + tt * (-1.0f / 7 + tt * tail)));
    angle = M(f_select)(diagonal, angle + SN_PI / 4, angle);
    angle = M(f_select)(ay > ax, SN_PI / 2 - angle, angle);
    angle = M(f_select)(x < 0.0f, SN_PI - angle, angle);
    return M(f_select)(y < 0.0f, -angle, angle);
}

/* Clamps its argument to -1..1. */
SN_INLINE Real M(f_acos)(Real a) {
    return M(f_atan2)(M(f_safe_sqrt)((1.0f - a) * (1.0f + a)), a);
}

/* 1 - e^-x for x of 0 or more: the share of a gap that closes in x time constants. */
static inline Real M(f_approach)(Real x) {
    Real y = M(f_min)(x, M(f_splat)(20)) * (1.0f / 64);
    Real share = y * (1.0f + y * (-0.5f + y * (1.0f / 6 + y * (-1.0f / 24 + y * (1.0f / 120)))));
    for (int doubling = 0; doubling < 6; doubling++)
        share = share * (2.0f - share);
    return share;
}
