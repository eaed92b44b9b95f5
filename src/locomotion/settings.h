/* The walker's settings that steer it and say what ground it can pass. walk/settings.c says what each means.
 */
#ifndef SN_LOCOMOTION_SETTINGS_H
#define SN_LOCOMOTION_SETTINGS_H

#include "settings/setting.h"

typedef struct MoverSettings {
    float speed, acceleration, turn_speed, facing_angle, direct_control;
    float stop_distance, slow_distance, stop_angle, slow_angle;
    float max_step, max_drop, max_gap, max_slope, air_walk;
    float max_jump, gravity, airborne;
    float wall_probe_height, ground_probe_height, air_probe_depth;
    float surface_samples, surface_radius;
} MoverSettings;

static inline float or_auto(float setting, float automatic) {
    return sn_is_word(setting) ? automatic : setting;
}

#endif
