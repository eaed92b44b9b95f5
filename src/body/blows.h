/* What sinew_character_hit leaves for a hit_reaction's next tick. */
#ifndef SN_BODY_BLOWS_H
#define SN_BODY_BLOWS_H

#include "body/humanoid.h"

/* Where a blow can land. The ends of the limbs come first, by LimbId. */
enum { BLOW_HEAD = LIMB_COUNT, BLOW_HIPS, BLOW_LEFT_SHOULDER, BLOW_RIGHT_SHOULDER, BLOW_PLACES };

/* A hit_reaction's set-up is a Humanoid, and its state starts with this. */
typedef struct Blows {
    Vec3 speeds[BLOW_PLACES]; /* model units a second, in model space */
} Blows;

/* Shares a blow at any joint among the places next to it. */
void sn_blows_add(Blows *blows, const Humanoid *body, const SinewSkeleton *skeleton, int joint, Vec3 speed);

#endif
