/* A walker that has cycles: which are in use, and what they give when blended. */
#ifndef SN_WALK_MIX_H
#define SN_WALK_MIX_H

#include "walk/walk.h"

/* mix.c */
/* Chooses the cycles for the speed and direction, and blends their timing. */
void sn_mix_cycles(const Walk *walk, const SinewCharacter *character, Mix *mix);
/* The speed of the cycles that "auto" goes at. */
float sn_own_speed(const Walk *walk, const SinewCharacter *character);
/* Gives each cycle its weight, once the gait has said how long a stride they must make. */
void sn_weigh_cycles(const Walk *walk, Mix *mix);

/* mix_sample.c. A leg's time runs from 0 to 1 through its swing, and on to 2 through its stance. */
typedef struct LegTime {
    float time;
    int stride;
} LegTime;

/* `sole`, which may be NULL, takes the leg's contacts in the foot's axes. */
FootRow sn_mix_foot(const Walk *walk, int leg, LegTime time, Vec3 *sole);
/* From the middle of the hips, some seconds from now. */
Vec3 sn_mix_hip(const Walk *walk, int leg, float seconds);
/* Writes the joints that the cycles move, but for the layers that the incoming pose keeps. */
void sn_mix_pose(const Walk *walk, Transform *pose);

/* cycle_foot.c */
void sn_pose_cycle_foot(const Walk *walk, int leg, CycleFoot *own, FootPose *pose);
/* Some seconds from now. */
LegShape sn_cycle_shape_in(const Walk *walk, int leg, float seconds);
LegTime sn_leg_time_in(const Walk *walk, int leg, float seconds);

/* layers.c: how far the incoming pose has taken each part of the upper body. */
void sn_weigh_layers(const Walk *walk, const Transform *pose, Mix *mix);

static inline const CycleWeight *cycle_weights(const Walk *walk) {
    return (const CycleWeight *)(walk->mix->legs + walk->physique->leg_count);
}

static inline CycleWeight *cycle_weights_of(const Walk *walk, Mix *mix) {
    return (CycleWeight *)(mix->legs + walk->physique->leg_count);
}

#endif
