/* Values that follow a goal as a critically damped spring does, at any frame rate. */
#ifndef SN_MATH_EASE_H
#define SN_MATH_EASE_H

#include "math/geometry.h"

typedef struct Eased {
    float value, rate;
} Eased;

typedef struct EasedVec3 {
    Vec3 value, rate;
} EasedVec3;

/* One time step of such a spring: what the gap to the goal and its rate become. */
typedef struct Easing {
    float gap_by_gap, gap_by_rate, rate_by_gap, rate_by_rate;
} Easing;

/* Rounds off the corner where the two are within `width` of each other. */
static inline float smooth_min(float a, float b, float width) {
    float overlap = f_max(width - f_abs(a - b), 0);
    return f_min(a, b) - overlap * overlap / (4 * width);
}

/* Near to e^-x, and falling to zero for any x that is not negative. */
static inline float decay_of(float x) {
    return 1 / (1 + x * (1 + x * (0.48f + x * 0.235f)));
}

/* `lag` is the seconds that it trails a goal which moves steadily. */
static inline Easing easing(float lag, float delta_time) {
    float stiffness = 2 / f_max(lag, 1e-4f), x = stiffness * delta_time, decay = decay_of(x);
    return (Easing){(1 + x) * decay, delta_time * decay, -stiffness * x * decay, (1 - x) * decay};
}

static inline float ease(Eased *eased, float goal, Easing by) {
    float gap = eased->value - goal;
    eased->value = goal + gap * by.gap_by_gap + eased->rate * by.gap_by_rate;
    eased->rate = gap * by.rate_by_gap + eased->rate * by.rate_by_rate;
    return eased->value;
}

/* A goal whose `velocity` is known is followed without lag. */
static inline Vec3 ease_moving(EasedVec3 *eased, Vec3 goal, Vec3 velocity, float delta_time, Easing by) {
    Vec3 gap = v3_add_scaled(v3_sub(eased->value, goal), velocity, delta_time),
         rate = v3_sub(eased->rate, velocity);
    eased->value = v3_add_scaled(v3_add_scaled(goal, gap, by.gap_by_gap), rate, by.gap_by_rate);
    eased->rate = v3_add_scaled(v3_add_scaled(velocity, gap, by.rate_by_gap), rate, by.rate_by_rate);
    return eased->value;
}

static inline Vec3 ease_vec3(EasedVec3 *eased, Vec3 goal, Easing by) {
    return ease_moving(eased, goal, v3_zero(), 0, by);
}

#endif
